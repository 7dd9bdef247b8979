// A model of more cores than the machine has. It times every job of some frames on one thread, with the
// caller's own time between them, and replays those by the queue's rules. It knows nothing of caches or of
// memory's bandwidth.
#include <cstdio>
#include <ctime>

#include "games/world.h"
#include "runtime/settings.h"
#include "runtime/work_queue.h"

namespace bench {
namespace {

using soft9::Fence;

constexpr size_t kSettling = 3, kTimed = 8;
constexpr double kLookAgain = 5e-6;  // as a thread that spins, or is woken, does
constexpr double kTakingABand = 1e-6;

struct Job {
  Fence number;
  soft9::Accesses accesses;
  std::vector<size_t> blockers;
  std::vector<double> grains;  // their times
  size_t most_at_once;
  bool is_small;
};

// After so much time of its own, the caller submits a job or waits for some.
struct Step {
  double own_time;
  std::optional<size_t> job;
  std::vector<size_t> awaited;
};

class Trace final : public soft9::QueueObserver {
 public:
  Trace() { lap(); }

  void run(Fence number, const soft9::Job& job, const soft9::Accesses& accesses,
           soft9::Scratch scratch) override {
    steps.push_back({lap(), jobs.size()});
    Job timed{.number = number,
              .accesses = accesses,
              .blockers = jobs_where([&](const Job& earlier) {
                return job.follows_all || earlier.accesses.conflict_with(accesses) ||
                       std::ranges::count(job.follows, earlier.number) > 0;
              }),
              .most_at_once = static_cast<size_t>(job.most_at_once),
              .is_small = job.is_small};
    for (int row = job.rows.begin; row < job.rows.end; row += job.grain) {
      lap();
      job.work({row, std::min(row + job.grain, job.rows.end)}, scratch);
      timed.grains.push_back(lap());
    }
    jobs.push_back(std::move(timed));
    lap();
  }
  void note_wait(Fence fence) override {
    wait_for([&](const Job& job) { return job.number <= fence; });
  }
  void note_wait(const soft9::Storage& storage) override {
    wait_for([&](const Job& job) { return job.accesses.conflict_with(storage, soft9::Access::Write); });
  }

  std::vector<Job> jobs;
  std::vector<Step> steps;

 private:
  // The thread's own time, so that other programs do not count.
  double lap() {
    timespec time{};
    clock_gettime(CLOCK_THREAD_CPUTIME_ID, &time);
    const double now = static_cast<double>(time.tv_sec) + 1e-9 * static_cast<double>(time.tv_nsec);
    return now - std::exchange(since_, now);
  }
  [[nodiscard]] std::vector<size_t> jobs_where(const std::function<bool(const Job&)>& holds) const {
    std::vector<size_t> found;
    for (size_t i = 0; i < jobs.size(); ++i)
      if (holds(jobs[i])) found.push_back(i);
    return found;
  }
  void wait_for(const std::function<bool(const Job&)>& holds) {
    steps.push_back({lap(), std::nullopt, jobs_where(holds)});
    lap();
  }

  double since_ = 0;
};

class Replay {
 public:
  Replay(const Trace& trace, size_t threads) : trace_(trace), clocks_(threads), states_(trace.jobs.size()) {}

  double seconds() {
    for (const Step& step : trace_.steps) {
      clocks_[0] += step.own_time;
      catch_up();
      if (step.job) submitted_ = *step.job + 1;
      if (step.job && trace_.jobs[*step.job].is_small && is_ready(*step.job, clocks_[0]))
        take(*step.job, SIZE_MAX, clocks_[0]);
      for (const size_t job : step.awaited) {
        for (; !is_done(job, clocks_[0]); catch_up()) work(clocks_[0], step.awaited.back() + 1);
      }
    }
    return clocks_[0];
  }

 private:
  struct State {
    size_t taken = 0;
    double end = 0;
  };

  [[nodiscard]] bool is_done(size_t job, double now) const {
    return states_[job].taken == trace_.jobs[job].grains.size() && states_[job].end <= now;
  }
  [[nodiscard]] bool is_ready(size_t job, double now) const {
    return states_[job].taken < trace_.jobs[job].grains.size() &&
           std::ranges::all_of(trace_.jobs[job].blockers, [&](size_t other) { return is_done(other, now); });
  }

  void take(size_t job, size_t grains, double& clock) {
    State& state = states_[job];
    for (; grains > 0 && state.taken < trace_.jobs[job].grains.size(); --grains)
      clock += trace_.jobs[job].grains[state.taken++];
    state.end = std::max(state.end, clock += kTakingABand);
  }

  void work(double& clock, size_t end) {
    while (oldest_ < end && states_[oldest_].taken == trace_.jobs[oldest_].grains.size()) ++oldest_;
    for (size_t job = oldest_; job < end; ++job) {
      if (!is_ready(job, clock)) continue;
      const size_t left = trace_.jobs[job].grains.size() - states_[job].taken;
      return take(job, std::min(soft9::divide_up(left, 2 * clocks_.size()), trace_.jobs[job].most_at_once),
                  clock);
    }
    clock += kLookAgain;
  }

  // Brings the workers up to the caller's time.
  void catch_up() {
    for (auto next = std::ranges::min_element(clocks_); *next < clocks_[0];
         next = std::ranges::min_element(clocks_))
      work(*next, submitted_);
  }

  const Trace& trace_;
  std::vector<double> clocks_;  // the caller's first
  std::vector<State> states_;
  size_t submitted_ = 0, oldest_ = 0;
};

void model(const GameScene& scene) {
  const auto device = make_device(nullptr, kGameSize);
  const std::unique_ptr<Game> game = scene.start(*device);
  for (size_t frame = 0; frame < kSettling; ++frame) game->present(frame);
  Trace trace;
  soft9::g_queue_observer = &trace;
  for (size_t frame = 0; frame < kTimed; ++frame) game->present(kSettling + frame);
  soft9::g_queue_observer = nullptr;
  trace.note_wait(trace.jobs.back().number);

  double own = 0;
  for (const Step& step : trace.steps) own += step.own_time;
  const double alone = Replay(trace, 1).seconds();
  std::printf("| %s | %.0f | %.1f%% |", scene.name.c_str(), alone * 1e3 / kTimed, 100 * own / alone);
  for (const size_t threads : {2, 8, 16}) std::printf(" %.1fx |", alone / Replay(trace, threads).seconds());
  std::puts("");
}

}  // namespace
}  // namespace bench

int main() {
  soft9::override_setting("THREADS", "1");
  std::puts(
      "| Frame | One thread, ms | The caller's share | Model of 2 threads | Of 8 | Of 16 "
      "|\n|---|--:|--:|--:|--:|--:|");
  for (const bench::GameScene& scene : bench::games()) bench::model(scene);
}
