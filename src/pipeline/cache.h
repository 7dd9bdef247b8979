// The programs that were used last. It is small unless the frames need more, and then has a limit too.
#pragma once

#include <list>
#include <memory>
#include <string>
#include <unordered_map>

#include "pipeline/link.h"

namespace soft9 {

class ProgramCache {
 public:
  // Links the program if it is not here. With SOFT9_LOG=programs, that prints it.
  std::shared_ptr<const LinkedProgram> find(const ProgramKey& key);

 private:
  struct Entry {
    std::string key;
    std::shared_ptr<const LinkedProgram> program;
    uint64_t used_at = 0;
  };

  void drop(std::list<Entry>::iterator entry);
  void make_room();

  std::list<Entry> recent_;  // the latest first
  std::unordered_map<std::string_view, std::list<Entry>::iterator> by_key_;
  std::string sought_;
  size_t bytes_ = 0;
  uint64_t searches_ = 0;
};

}  // namespace soft9
