// Work in rows or other numbered parts, any of which can run on any thread, and several at once.
#pragma once

#include <array>
#include <memory>
#include <span>

#include "base/scratch.h"
#include "base/tally.h"

namespace soft9 {

// Names a job, and with it all that were submitted before.
enum class Fence : uint64_t {};

// Holds a function of (Range, Scratch), which must not throw, without allocating.
class Work {
 public:
  Work() = default;
  template <class Function>
  Work(const Function& function)
      : run_([](const Work& own, Range band, Scratch scratch) {
          (*std::launder(reinterpret_cast<const Function*>(own.function_.data())))(band, scratch);
        }) {
    static_assert(std::is_trivially_copy_constructible_v<Function> &&
                  std::is_trivially_destructible_v<Function> && sizeof function <= sizeof function_ &&
                  alignof(Function) <= alignof(Work));
    new (function_.data()) Function(function);
  }

  void operator()(Range band, Scratch scratch) const { run_(*this, band, scratch); }

 private:
  void (*run_)(const Work&, Range, Scratch) = nullptr;
  // Not std::max_align_t: in 32-bit MinGW that depends on which header a unit includes first.
  alignas(uint64_t) std::array<std::byte, 480> function_;
};

struct Job {
  Work work;
  Stage stage = Stage::Blits;
  Range rows{0, 1};
  int grain = 1;                      // bands are multiples of this many rows
  std::shared_ptr<const void> owner;  // of what `work` points to
  int most_at_once = INT32_MAX;       // for rows whose costs differ widely
  bool is_small = false;              // it is over before another thread could have joined in
  bool follows_all = false;           // that were submitted before it
  std::span<const Fence> follows;     // these jobs, whatever its accesses
};

}  // namespace soft9
