#pragma once

#include "base/geometry.h"
#include "base/scratch.h"

namespace soft9 {

// Work in numbered parts, any of which can run on any thread, and several at once. It must not throw.
class Task {
 public:
  Task() = default;
  Task(const Task&) = delete;
  Task& operator=(const Task&) = delete;
  virtual ~Task() = default;

  virtual void run(Range parts, Scratch scratch) = 0;
};

}  // namespace soft9
