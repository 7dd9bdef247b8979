// The programs that were used last, up to a total size.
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
  };

  std::list<Entry> recent_;  // the latest first
  std::unordered_map<std::string_view, std::list<Entry>::iterator> by_key_;
  std::string sought_;
  size_t bytes_ = 0;
};

}  // namespace soft9
