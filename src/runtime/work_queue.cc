#include "runtime/work_queue.h"

#include <bit>

#include "base/float_mode.h"

namespace soft9 {
namespace {

// Waking a thread costs about this much, so a thread that runs out of work looks for more for this long.
constexpr std::chrono::microseconds kSpin{60};

template <class Visit>
void for_each_bit(uint32_t bits, const Visit& visit) {
  for (; bits; bits &= bits - 1) visit(std::countr_zero(bits));
}

}  // namespace

void Job::run(Range band, Scratch scratch) const {
  if (const auto* blit = std::get_if<Blit>(&work)) blit->run(band, scratch);
  if (const auto* fill = std::get_if<Fill>(&work)) fill->run(band);
  if (const auto* task = std::get_if<Task*>(&work)) (*task)->run(band, scratch);
}

WorkQueue::WorkQueue(int threads) : threads_(threads) {
  for (Slot& slot : slots_) slot.accesses.reserve(2);
}

// Jobs that are left have no one to see their results.
WorkQueue::~WorkQueue() {
  const Lock lock(mutex_);
  stopping_ = true;
  announce_change();
}

template <class Predicate>
WorkQueue::Slots WorkQueue::pending_where(const Predicate& predicate) const {
  Slots found = 0;
  for_each_bit(pending_, [&](int index) {
    if (predicate(slots_[index])) found |= (1U << index) | slots_[index].blockers;
  });
  return found;
}

WorkQueue::Slots WorkQueue::users_of(const Storage& storage, bool readers_too) const {
  return pending_where([&](const Slot& slot) {
    return std::ranges::any_of(slot.accesses, [&](const Access& a) {
      return a.storage.get() == &storage && (a.writes || readers_too);
    });
  });
}

WorkQueue::Slots WorkQueue::before(Fence fence) const {
  return pending_where([&](const Slot& slot) { return Fence{slot.number} <= fence; });
}

void WorkQueue::start_workers() {
  try {
    while (std::ssize(workers_) + 1 < threads_) workers_.emplace_back(*this);
  } catch (const std::exception&) {
    threads_ = static_cast<int>(workers_.size()) + 1;  // the results are the same with fewer
  }
}

bool WorkQueue::submit(Job job, std::span<const Access> accesses, bool small) {
  Lock lock(mutex_);
  Slots blockers = accesses.empty() ? pending_.load() : 0;
  for (const Access& access : accesses) blockers |= users_of(*access.storage, access.writes);
  const bool run_here = small && !blockers && !held_;
  if (!run_here) start_workers();
  if (run_here || (workers_.empty() && !blockers)) {
    lock.unlock();
    job.run(job.rows, scratch());
    return true;
  }

  if (pending_ == kAllSlots) {
    const auto oldest = std::ranges::min_element(slots_, {}, &Slot::number) - slots_.begin();
    complete(lock, 1U << oldest);
  }
  const int index = std::countr_one(pending_.load());
  Slot& slot = slots_[index];
  slot.accesses.assign(accesses.begin(), accesses.end());
  slot.job = std::move(job);
  slot.number = ++submitted_;
  slot.blockers = blockers & pending_;
  pending_ |= 1U << index;
  if (!slot.blockers) announce_change();
  if (workers_.empty()) complete(lock, kAllSlots);
  return false;
}

// Takes a band of the oldest job that can run. Bands shrink as a job nears its end, so threads end together.
bool WorkQueue::run_one_band(Lock& lock, Slots candidates, End end, Scratch scratch) {
  Slot* slot = nullptr;
  for_each_bit(candidates & pending_, [&](int index) {
    Slot& other = slots_[index];
    if (!other.blockers && other.job.rows.size() > 0 && (!slot || other.number < slot->number)) slot = &other;
  });
  if (!slot) return false;

  Range& left = slot->job.rows;
  const int size =
      round_up(std::min(divide_up(left.size(), 2 * threads_), slot->job.most_at_once), slot->job.grain);
  Range band = left;
  if (end == End::Top) {
    left.begin = band.end = std::min(left.begin + size, left.end);
  } else {
    left.end = band.begin = left.begin + round_up(std::max(left.size() - size, 0), slot->job.grain);
  }
  ++slot->running;
  lock.unlock();
  slot->job.run(band, scratch);
  lock.lock();
  if (--slot->running > 0 || left.size() > 0) return true;

  slot->accesses.clear();
  slot->job = {};
  const Slots others = ~(1U << (slot - slots_.data()));
  for (Slot& other : slots_) other.blockers &= others;
  pending_ &= others;
  announce_change();
  return true;
}

void WorkQueue::work(Scratch scratch) {
  const DefaultFloatMode mode;
  Lock lock(mutex_);
  while (!stopping_)
    if (held_ || forking_ || !run_one_band(lock, kAllSlots, End::Bottom, scratch)) await_change(lock);
}

void WorkQueue::complete(Lock& lock, Slots jobs, Clock::time_point deadline) {
  while (jobs & pending_ && Clock::now() < deadline) {
    if (run_one_band(lock, jobs, End::Top, scratch())) continue;
    if (other_threads_are_gone()) {
      pending_ = 0;  // their bands will never end
      return;
    }
    await_change(lock);
  }
}

void WorkQueue::await_change(Lock& lock) {
  const uint32_t seen = changes_;
  lock.unlock();
  for (const auto end = Clock::now() + kSpin;
       changes_.load(std::memory_order_relaxed) == seen && Clock::now() < end;)
    relax_cpu();
  lock.lock();
  while (changes_ == seen) changed_.wait(lock);
}

void WorkQueue::announce_change() {
  ++changes_;
  changed_.notify_all();
}

bool WorkQueue::uses(const Storage& storage) {
  const Lock lock(mutex_);
  if (pending_) start_workers();  // after a fork, nobody else would end the caller's polling
  return (users_of(storage, true) & ~before(excused_)) != 0;
}

bool WorkQueue::reached(Fence fence) {
  const Lock lock(mutex_);
  if (pending_) start_workers();
  return before(fence) == 0;
}

void WorkQueue::finish(const Storage& storage) {
  if (idle()) return;
  Lock lock(mutex_);
  complete(lock, users_of(storage, true));
}

void WorkQueue::finish(Fence fence) {
  Lock lock(mutex_);
  complete(lock, before(fence));
}

void WorkQueue::finish_all() {
  Lock lock(mutex_);
  complete(lock, kAllSlots);
}

void WorkQueue::help_until(Fence fence, Clock::time_point deadline) {
  Lock lock(mutex_);
  if (!held_) complete(lock, before(fence), deadline);
}

void WorkQueue::hold(bool held) {
  const Lock lock(mutex_);
  held_ = held;
  announce_change();
}

bool WorkQueue::pause_for_fork(Clock::time_point deadline) {
  forking_ = true;
  const bool paused = keep_trying(deadline, [&] {
    Lock lock(mutex_, std::try_to_lock);
    if (!lock || std::ranges::any_of(slots_, &Slot::running)) return false;
    lock.release();  // resume_after_fork unlocks it
    return true;
  });
  if (!paused) forking_ = false;  // a worker that has dozed off meanwhile wakes with the next job
  return paused;
}

void WorkQueue::resume_after_fork(ForkSide side) {
  if (side == ForkSide::Child) {
    for (Worker& worker : workers_) worker.thread.forget();
    workers_.clear();
    std::construct_at(&changed_);  // the old one counts waiters that do not exist here
  }
  forking_ = false;
  announce_change();
  mutex_.unlock();
}

}  // namespace soft9
