#include "base/settings.h"

#include <cstdlib>
#include <mutex>
#include <span>

#include "base/thread.h"

namespace soft9 {
namespace {

// Every setting is a number: one of a range, or the value of one of a few words.
struct Word {
  std::string_view text;
  int value;
  template <class Enum>
  constexpr Word(std::string_view word, Enum meaning) : text(word), value(static_cast<int>(meaning)) {}
};

constexpr Word kProfiles[] = {{"windows", ProfileId::Windows},
                              {"documented", ProfileId::Documented},
                              {"dx9.0", ProfileId::Dx9},
                              {"dx8", ProfileId::Dx8}};
constexpr Word kSimdLevels[] = {{"scalar", SimdLevel::Portable}, {"portable", SimdLevel::Portable},
                                {"sse4", SimdLevel::Vector128},  {"neon", SimdLevel::Vector128},
                                {"avx2", SimdLevel::Avx2},       {"avx512", SimdLevel::Avx512}};
constexpr Word kMatrices[] = {{"bt601", YuvMatrix::Bt601},          {"bt709", YuvMatrix::Bt709},
                              {"bt2020", YuvMatrix::Bt2020},        {"bt601-full", YuvMatrix::Bt601Full},
                              {"bt709-full", YuvMatrix::Bt709Full}, {"bt2020-full", YuvMatrix::Bt2020Full}};
constexpr Word kLogLevels[] = {
    {"off", LogLevel::Off}, {"refusals", LogLevel::Refusals}, {"calls", LogLevel::Calls}};

struct Variable {
  std::string_view name;
  std::span<const Word> words;  // if empty, a number from 1 to `most`
  int most;
  int (*get)(const Settings&);
  void (*set)(Settings&, int);
};

template <auto kMember>
constexpr Variable variable(std::string_view name, std::span<const Word> words, int most = 0) {
  return {
      name, words, most, [](const Settings& s) { return static_cast<int>(s.*kMember); },
      [](Settings& s, int value) { s.*kMember = static_cast<std::decay_t<decltype(s.*kMember)>>(value); }};
}

constexpr std::string_view kPrefix = "SOFT9_";
constexpr std::array kVariables{
    variable<&Settings::profile>("SOFT9_PROFILE", kProfiles),
    variable<&Settings::threads>("SOFT9_THREADS", {}, kMaxThreads),
    variable<&Settings::simd>("SOFT9_SIMD", kSimdLevels),
    variable<&Settings::yuv>("SOFT9_YUV", kMatrices),
    variable<&Settings::memory_mb>("SOFT9_MEMORY_MB", {}, 1 << 20),
    variable<&Settings::log>("SOFT9_LOG", kLogLevels),
};

Mutex g_overrides_mutex;
std::array<std::optional<int>, kVariables.size()> g_overrides;

bool same_letters(std::string_view a, std::string_view b) {
  const auto lower = [](char c) { return c >= 'A' && c <= 'Z' ? c - 'A' + 'a' : c; };
  return std::ranges::equal(a, b, {}, lower, lower);
}

// cmd.exe keeps the space in "set SOFT9_LOG=calls && app", and scripts saved on Windows keep a CR.
std::string_view trimmed(std::string_view text) {
  constexpr std::string_view kBlanks = " \t\r\n";
  text.remove_prefix(std::min(text.find_first_not_of(kBlanks), text.size()));
  return text.substr(0, text.find_last_not_of(kBlanks) + 1);
}

const Variable* find_variable(std::string_view name) {
  for (const Variable& v : kVariables)
    if (same_letters(name, v.name) || same_letters(name, v.name.substr(kPrefix.size()))) return &v;
  return nullptr;
}

std::optional<int> parse(const Variable& variable, std::string_view text) {
  text = trimmed(text);
  for (const Word& word : variable.words)
    if (same_letters(text, word.text)) return word.value;

  int number = 0;
  const char* const end = text.data() + text.size();
  if (std::from_chars(text.data(), end, number).ptr == end && number >= 1 && number <= variable.most)
    return number;

  Text complaint;
  complaint << "ignoring " << variable.name << "=" << text.substr(0, 80) << ": expected";
  if (variable.words.empty()) complaint << " a number from 1 to " << variable.most;
  for (const Word& word : variable.words)
    complaint << (&word == variable.words.data() ? " " : ", ") << word.text;
  log_line(complaint);
  return std::nullopt;
}

Settings read_settings(std::span<const Variable> variables) {
  Settings settings{.threads = std::clamp(usable_cores(), 1, 8)};
  const std::lock_guard lock(g_overrides_mutex);
  for (const Variable& variable : variables) {
    std::optional<int> value = g_overrides[&variable - kVariables.data()];
    const char* const from_environment = std::getenv(variable.name.data());
    if (!value && from_environment && *from_environment) value = parse(variable, from_environment);
    if (value) variable.set(settings, *value);
  }
  return settings;
}

}  // namespace

Settings current_settings() { return read_settings(kVariables); }

LogLevel current_log_level() { return read_settings({find_variable("log"), 1}).log; }

bool override_setting(std::string_view name, std::optional<std::string_view> value) {
  const Variable* const variable = find_variable(name);
  if (!variable) {
    log_line(Text() << "there is no setting named " << name);
    return false;
  }
  const std::optional<int> parsed = value ? parse(*variable, *value) : std::nullopt;
  if (value && !parsed) return false;
  const std::lock_guard lock(g_overrides_mutex);
  g_overrides[variable - kVariables.data()] = parsed;
  return true;
}

std::optional<Text> describe_setting(std::string_view name) {
  const Variable* const variable = find_variable(name);
  if (!variable) return std::nullopt;
  const int value = variable->get(read_settings({variable, 1}));
  const auto word = std::ranges::find(variable->words, value, &Word::value);
  return word == variable->words.end() ? Text() << value : Text() << word->text;
}

}  // namespace soft9
