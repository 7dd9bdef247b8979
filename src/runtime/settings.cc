#include "runtime/settings.h"

#include <span>
#include <utility>

#include "base/process.h"

namespace soft9 {
namespace {

bool same_letters(std::string_view a, std::string_view b) {
  const auto lower = [](char c) { return c >= 'A' && c <= 'Z' ? c - 'A' + 'a' : c; };
  return std::ranges::equal(a, b, {}, lower, lower);
}

// cmd.exe keeps the space in "set SOFT9_LOG=calls && app" and the quotes around a value, and scripts saved
// on Windows keep a CR.
std::string_view trimmed(std::string_view text) {
  constexpr std::string_view kBlanks = " \t\r\n";
  text.remove_prefix(std::min(text.find_first_not_of(kBlanks), text.size()));
  text = text.substr(0, text.find_last_not_of(kBlanks) + 1);
  if (text.size() >= 2 && text.front() == '"' && text.back() == '"') return text.substr(1, text.size() - 2);
  return text;
}

template <class Enum>
struct Word {
  std::string_view text;
  Enum value;
};

constexpr Word<ProfileId> kProfileWords[] = {{"windows", ProfileId::Windows},
                                             {"wine", ProfileId::Wine},
                                             {"documented", ProfileId::Documented},
                                             {"dx9.0", ProfileId::Dx9},
                                             {"dx8", ProfileId::Dx8}};
constexpr Word<SimdLevel> kSimdWords[] = {{"scalar", SimdLevel::Portable}, {"portable", SimdLevel::Portable},
                                          {"sse4", SimdLevel::Vector128},  {"neon", SimdLevel::Vector128},
                                          {"avx2", SimdLevel::Avx2},       {"avx512", SimdLevel::Avx512}};
constexpr Word<YuvMatrix> kMatrixWords[] = {{"bt601", YuvMatrix::Bt601},
                                            {"bt709", YuvMatrix::Bt709},
                                            {"bt2020", YuvMatrix::Bt2020},
                                            {"bt601-full", YuvMatrix::Bt601Full},
                                            {"bt709-full", YuvMatrix::Bt709Full},
                                            {"bt2020-full", YuvMatrix::Bt2020Full},
                                            {"auto", YuvMatrix::Auto}};
constexpr Word<LogLevel> kLogWords[] = {{"off", LogLevel::Off},
                                        {"refusals", LogLevel::Refusals},
                                        {"calls", LogLevel::Calls},
                                        {"programs", LogLevel::Programs}};
constexpr Word<DrawRoutes> kRoutesWords[] = {{"all", DrawRoutes::All}, {"general", DrawRoutes::General}};

struct Variable {
  std::string_view name;
  // Either sets the member, or says what it expected.
  std::optional<Text> (*parse)(std::string_view text, Settings&);
  std::string (*describe)(const Settings&);
};

template <auto kMember, const auto& kWords>
constexpr Variable one_of(std::string_view name) {
  const auto parse = [](std::string_view text, Settings& settings) -> std::optional<Text> {
    Text expected;
    for (const auto& word : kWords) {
      if (same_letters(text, word.text)) {
        settings.*kMember = word.value;
        return std::nullopt;
      }
      expected << (expected.empty() ? "" : ", ") << word.text;
    }
    return expected;
  };
  const auto describe = [](const Settings& settings) {
    const auto is_it = [&](const auto& word) { return word.value == settings.*kMember; };
    return std::string(std::ranges::find_if(kWords, is_it)->text);
  };
  return {name, parse, describe};
}

template <auto kMember, int kLeast, int kMost>
constexpr Variable number(std::string_view name) {
  const auto parse = [](std::string_view text, Settings& settings) -> std::optional<Text> {
    int value = -1;
    const char* const end = text.data() + text.size();
    if (std::from_chars(text.data(), end, value).ptr != end || value < kLeast || value > kMost)
      return Text() << "a number from " << kLeast << " to " << kMost;
    settings.*kMember = value;
    return std::nullopt;
  };
  return {name, parse, [](const Settings& settings) { return std::to_string(settings.*kMember); }};
}

// Naming a file asks for a log, unless SOFT9_LOG, which is read later, says otherwise.
std::optional<Text> parse_log_file(std::string_view text, Settings& settings) {
  settings.log_file = text;
  if (!text.empty()) settings.log = LogLevel::Refusals;
  return std::nullopt;
}

constexpr std::string_view kPrefix = "SOFT9_";
constexpr size_t kLogVariables = 2;  // the first ones
constexpr std::array kVariables{
    Variable{"SOFT9_LOG_FILE", parse_log_file, [](const Settings& settings) { return settings.log_file; }},
    one_of<&Settings::log, kLogWords>("SOFT9_LOG"),
    one_of<&Settings::profile, kProfileWords>("SOFT9_PROFILE"),
    number<&Settings::threads, 1, kMaxThreads>("SOFT9_THREADS"),
    one_of<&Settings::simd, kSimdWords>("SOFT9_SIMD"),
    one_of<&Settings::yuv, kMatrixWords>("SOFT9_YUV"),
    number<&Settings::memory_mb, 1, 1 << 20>("SOFT9_MEMORY_MB"),
    number<&Settings::texel_cache_mb, 0, 2048>("SOFT9_TEXEL_CACHE_MB"),
    number<&Settings::shader_model, 0, 3>("SOFT9_SHADER_MODEL"),
    one_of<&Settings::routes, kRoutesWords>("SOFT9_ROUTES"),
};

// Plain pointers, which outlive a program's own static destructors.
std::array<const std::string*, kVariables.size()> g_overrides;

const Variable* find_variable(std::string_view name) {
  for (const Variable& v : kVariables)
    if (same_letters(name, v.name) || same_letters(name, v.name.substr(kPrefix.size()))) return &v;
  return nullptr;
}

std::string text_of(const Variable& variable) {
  const std::lock_guard lock(process_mutex(ProcessTable::Settings));
  const std::string* const overridden = g_overrides[&variable - kVariables.data()];
  return overridden ? *overridden : environment_variable(variable.name.data());
}

enum class BadValues { Complain, Ignore };

bool parse(const Variable& variable, std::string_view text, Settings& settings, BadValues bad_values) {
  const std::optional<Text> expected = variable.parse(trimmed(text), settings);
  if (expected && bad_values == BadValues::Complain)
    complain(Text() << "ignoring " << variable.name << "=" << trimmed(text).substr(0, 80) << ": expected "
                    << *expected);
  return !expected;
}

Settings read_settings(Settings settings, std::span<const Variable> variables, BadValues bad_values) {
  for (const Variable& variable : variables)
    if (const std::string text = text_of(variable); !text.empty())
      parse(variable, text, settings, bad_values);
  return settings;
}

Settings default_settings() {
  return {.profile = runs_under_wine() ? ProfileId::Wine : ProfileId::Windows,
          .threads = std::clamp(usable_cores(), 1, kMaxThreads)};
}

}  // namespace

Settings current_settings() { return read_settings(default_settings(), kVariables, BadValues::Complain); }

void apply_log_settings() {
  const Settings settings = read_settings({}, std::span(kVariables).first(kLogVariables), BadValues::Ignore);
  configure_log(settings.log, settings.log_file);
}

bool override_setting(std::string_view name, std::optional<std::string_view> value) {
  const Variable* const variable = find_variable(name);
  if (!variable) {
    complain(Text() << "there is no setting named " << name);
    return false;
  }
  Settings trial;
  if (value && !parse(*variable, *value, trial, BadValues::Complain)) return false;
  const std::string* const text = value ? new std::string(*value) : nullptr;
  const std::lock_guard lock(process_mutex(ProcessTable::Settings));
  delete std::exchange(g_overrides[variable - kVariables.data()], text);
  return true;
}

std::optional<std::string> describe_setting(std::string_view name) {
  const Variable* const variable = find_variable(name);
  if (!variable) return std::nullopt;
  return variable->describe(read_settings(default_settings(), kVariables, BadValues::Ignore));
}

}  // namespace soft9
