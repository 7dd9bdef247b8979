// The programs that were used last. It grows only when one that it has just dropped is wanted again, and has
// a limit even then.
#pragma once

#include <list>
#include <memory>
#include <string>
#include <unordered_map>

#include "pipeline/link.h"

namespace soft9 {

class ProgramCache {
 public:
  explicit ProgramCache(SimdLevel level) : level_(level) {}

  // Links the program if it is not here.
  std::shared_ptr<const LinkedProgram> find(const ProgramKey& key);

 private:
  struct Entry {
    std::string key;
    std::shared_ptr<const LinkedProgram> program;
    uint64_t used_at = 0;
  };

  struct Dropped {
    size_t hash = 0;  // of its key
    uint64_t at = 0;
  };

  Dropped& place_among_dropped(size_t hash) { return dropped_[hash % dropped_.size()]; }
  void drop(std::list<Entry>::iterator entry);
  void make_room();

  SimdLevel level_;
  std::list<Entry> recent_;  // the latest first
  std::unordered_map<std::string_view, std::list<Entry>::iterator> by_key_;
  std::string sought_;
  std::vector<Dropped> dropped_;
  size_t bytes_ = 0, extra_bytes_ = 0;  // in use, and allowed beyond the usual
  uint64_t searches_ = 0;
};

}  // namespace soft9
