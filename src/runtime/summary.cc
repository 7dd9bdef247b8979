#include "runtime/summary.h"

#include <cmath>

#include "base/process.h"
#include "base/tally.h"
#include "pipeline/routes.h"

namespace soft9 {
namespace {

// Each class is 1% longer than the one before, from 10 microseconds on.
class FrameTimes {
 public:
  void add(double milliseconds) {
    const double place = std::log(std::max(milliseconds / kShortest, 1.0)) / std::log(kStep);
    ++counts_[std::min<size_t>(std::lround(place), counts_.size() - 1)];
    ++count;
    worst = std::max(worst, milliseconds);
  }

  [[nodiscard]] double median() const {
    size_t place = 0;
    for (uint64_t below = counts_[0]; 2 * below < count; below += counts_[++place]) {
    }
    return std::min(kShortest * std::pow(kStep, static_cast<double>(place)), worst);
  }

  uint64_t count = 0;
  double worst = 0;

 private:
  static constexpr double kShortest = 0.01, kStep = 1.01;
  std::array<uint32_t, 1536> counts_{};
};

// The tally's sums, which never go back to 0.
struct Sums {
  uint64_t draws = 0, primitives = 0, texel_cache_restarts = 0;
  std::array<Ticks, kStageNames.size()> stages{};
  Ticks in_calls = 0, waiting = 0, working = 0, sleeping = 0;

  static Sums since(const Sums& before) {
    const Tally& t = g_tally;
    Sums now{t.draws - before.draws,
             t.primitives - before.primitives,
             t.texel_cache_restarts - before.texel_cache_restarts,
             {},
             t.in_calls - before.in_calls,
             t.waiting - before.waiting,
             t.working - before.working,
             t.sleeping - before.sleeping};
    for (size_t i = 0; i < now.stages.size(); ++i) now.stages[i] = t.stages[i] - before.stages[i];
    return now;
  }
};

// It has no destructor, since it is read as the process ends.
constinit struct {
  Moment start;
  Sums before;
  FrameTimes frames;
  int threads = 0, cores = 0, max_fps = 0, texel_cache_mb = 0;
  bool limits_simd = false;
} g_run;

std::string_view explanation_of(std::string_view reason) {
  if (reason == kForRefresh || reason == kForFrameLimit) return ", asleep";
  if (reason.starts_with("Present")) return ", for frames to be drawn and shown";
  if (reason.starts_with("Draw")) return ", for room to record more, or a shared surface";
  if (reason.starts_with("Lock") || reason == "GetDC") return ", for work on what the program wants to touch";
  return reason == "GetData" ? ", for the work before a query" : ", for earlier work";
}

class Summary {
 public:
  void write() {
    write_frames();
    write_stages();
    write_waits();
    write_accounts("programs", g_tally.programs, 4);
    write_accounts("targets", g_tally.targets, 3);
    write_advice();
  }

 private:
  [[nodiscard]] double milliseconds(Ticks ticks) const { return static_cast<double>(ticks) * a_tick_; }
  [[nodiscard]] Tenths a_frame(Ticks ticks) const {
    return {milliseconds(ticks) / static_cast<double>(frames_)};
  }
  [[nodiscard]] Ticks stage(Stage which) const { return sums_.stages[static_cast<size_t>(which)]; }
  static Ticks less(Ticks whole, Ticks part) { return whole - std::min(whole, part); }

  void write_frames() const {
    const FrameTimes& frames = g_run.frames;
    Text line;
    line << "Summary of " << Tenths{milliseconds(run_) / 1000} << " s: " << frames.count << " frames";
    if (frames.count > 0)
      line << ", median " << Tenths{frames.median()} << " ms (" << Tenths{1000 / frames.median()}
           << " a second), worst " << Tenths{frames.worst} << " ms";
    log_line(line);
    log_line(Text() << (frames.count ? "In the mean frame: " : "In all: ") << sums_.draws / frames_
                    << " draws of " << sums_.primitives / frames_ << " primitives; "
                    << a_frame(less(run_, sums_.in_calls)) << " ms in the program, "
                    << a_frame(less(sums_.in_calls, sums_.sleeping)) << " in soft9 and "
                    << a_frame(sums_.sleeping) << " asleep");
  }

  void write_stages() const {
    Text line;
    line << "Time by stage, in ms on all threads: calls "
         << a_frame(less(sums_.in_calls, sums_.waiting + sums_.working + sums_.sleeping));
    for (size_t i = 0; i < kStageNames.size(); ++i)
      line << ", " << kStageNames[i] << " " << a_frame(sums_.stages[i]);
    log_line(line);
  }

  void write_waits() const {
    constexpr size_t kMost = 6;
    auto waits = g_tally.waits();
    std::ranges::sort(waits, std::greater(), &Wait::ticks);
    log_line(Text() << (waits[0].reason ? "Waits, in ms, during which the caller helps with the work:"
                                        : "No waits"));
    for (const auto& [reason, ticks] : std::span(waits).first(kMost))
      if (reason) log_line(Text() << "  " << a_frame(ticks) << "  " << reason << explanation_of(reason));
  }

  void write_accounts(std::string_view kind, Accounts& accounts, size_t most) const {
    const Account* last = nullptr;
    const auto cost = [](const Account* account) { return std::pair(account->ticks.load(), account->id); };
    for (size_t place = 0; place < most; ++place) {
      const Account* next = nullptr;
      for (const Account& account : accounts.all())
        if (account.ticks > 0 && (!last || cost(&account) < cost(last)) &&
            (!next || cost(&account) > cost(next)))
          next = &account;
      if (!next) return;
      if (!std::exchange(last, next)) log_line(Text() << "The costliest " << kind << ", in ms of pixels:");
      Text line;
      line << "  " << a_frame(next->ticks) << "  " << next->name;
      if (next->anisotropy > 1) line << ", " << next->anisotropy.load() << "x anisotropic";
      std::string_view before = "; not narrow for ";
      for (size_t obstacle = 0; obstacle < kObstacleNames.size(); ++obstacle)
        if (next->obstacles >> obstacle & 1) line << std::exchange(before, "; ") << kObstacleNames[obstacle];
      log_line(line << (next->obstacles ? "" : "; narrow"));
    }
  }

  // In hundredths of all pixels' time.
  template <class Holds>
  [[nodiscard]] uint64_t percent_where(Accounts& accounts, const Holds& holds) const {
    Ticks ticks = 0;
    for (const Account& account : accounts.all()) ticks += holds(account) ? account.ticks.load() : 0;
    return std::min<uint64_t>(100 * ticks / std::max<Ticks>(stage(Stage::Pixels), 1), 100);
  }

  void write_advice() {
    const double median = g_run.frames.median();
    const auto advise = [&](const Text& advice) {
      if (!std::exchange(has_advised_, true)) log_line(Text() << "What might help, in soft9.conf:");
      log_line(Text() << "  " << advice);
    };
    if (median > 0 && median < 7 && g_run.max_fps == 0)
      return advise(Text() << "max_fps = 60 would spare the processor frames that nobody sees");
    if (sums_.sleeping > run_ / 4 || sums_.in_calls < run_ / 4) return;  // soft9 is not what holds it up

    if (g_run.threads < g_run.cores) advise(Text() << "threads = " << g_run.cores << " would use every core");
    if (g_run.limits_simd)
      advise(Text() << "without simd, soft9 would use this processor's best instructions");
    if (sums_.texel_cache_restarts > frames_ / 20 + 8)
      advise(Text() << "a texel_cache_mb above " << g_run.texel_cache_mb << ": the cache was emptied "
                    << sums_.texel_cache_restarts << " times");
    if (stage(Stage::Pixels) < run_ / 4) return;
    const auto advise_of = [&](std::string_view setting, uint64_t percent, std::string_view what) {
      if (percent >= 20)
        advise(Text() << setting << ": " << percent << "% of the pixels' time went to " << what);
    };
    advise_of("max_samples = 1",
              percent_where(g_tally.targets, [](const Account& a) { return a.samples > 1; }),
              "multisampled targets");
    advise_of("max_anisotropy = 1",
              percent_where(g_tally.programs, [](const Account& a) { return a.anisotropy > 1; }),
              "programs with anisotropic filters");
    advise_of("shader_model = 2, if the game can do without",
              percent_where(g_tally.programs, [](const Account& a) { return a.shader_model == 3; }),
              "model 3 shaders");
    advise_of("routes = all",
              percent_where(
                  g_tally.programs,
                  [](const Account& a) { return a.obstacles >> static_cast<int>(Obstacle::Setting) & 1; }),
              "programs that were kept off the narrow path");
    log_line(
        Text()
        << "Most of the time goes to pixels, so a smaller window or mode in the program itself would help");
  }

  Moment end_ = Moment::now();
  Ticks run_ = end_.ticks - g_run.start.ticks;
  double a_tick_ = end_.milliseconds_a_tick(g_run.start);
  Sums sums_ = Sums::since(g_run.before);
  uint64_t frames_ = std::max<uint64_t>(g_run.frames.count, 1);
  bool has_advised_ = false;
};

}  // namespace

void begin_summary() {
  g_tally.forget_waits();
  for (Accounts* const accounts : {&g_tally.programs, &g_tally.targets})
    for (Account& account : accounts->all())
      if (account.id != 0) account.ticks = account.obstacles = 0;
  const std::lock_guard lock(process_mutex(ProcessTable::Log));
  g_run.start = Moment::now();
  g_run.before = Sums::since({});
  g_run.frames = {};
  ++g_tally.listeners;
}

void note_device(const Settings& settings) {
  const int cores = usable_cores();
  const std::lock_guard lock(process_mutex(ProcessTable::Log));
  g_run.threads = settings.threads;
  g_run.cores = std::min(cores, kMaxThreads);
  g_run.max_fps = settings.max_fps;
  g_run.texel_cache_mb = settings.texel_cache_mb;
  g_run.limits_simd = best_kernels(settings.simd).level < runnable_kernels().back().level;
}

void note_frame(Clock::duration since_last) {
  const std::lock_guard lock(process_mutex(ProcessTable::Log));
  g_run.frames.add(std::chrono::duration<double, std::milli>(since_last).count());
}

void log_summary() {
  --g_tally.listeners;
  Summary().write();
}

}  // namespace soft9
