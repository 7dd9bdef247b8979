// The memory that a job reads and writes, which it keeps alive.
#pragma once

#include <algorithm>
#include <vector>

#include "runtime/storage.h"

namespace soft9 {

enum class Access : uint8_t { Read, Write };

class Accesses {
 public:
  // A blit's or a fill's then need no allocation.
  Accesses() {
    read_.reserve(1);
    written_.reserve(1);
  }

  Accesses& add(const SharedStorage& storage, Access access) {
    std::vector<SharedStorage>& list = access == Access::Write ? written_ : read_;
    const auto place = std::ranges::lower_bound(list, storage.get(), {}, &SharedStorage::get);
    if (place == list.end() || *place != storage) list.insert(place, storage);
    return *this;
  }

  void clear() {
    read_.clear();
    written_.clear();
  }
  [[nodiscard]] size_t size() const { return read_.size() + written_.size(); }

  // Whether the order of the two matters.
  [[nodiscard]] bool conflict_with(const Storage& storage, Access access) const {
    return has(written_, storage) || (access == Access::Write && has(read_, storage));
  }
  [[nodiscard]] bool conflict_with(const Accesses& other) const {
    return overwrite(other) || other.overwrite(*this);
  }

 private:
  static bool has(const std::vector<SharedStorage>& list, const Storage& storage) {
    return std::ranges::binary_search(list, &storage, {},
                                      [](const SharedStorage& own) -> const Storage* { return own.get(); });
  }
  [[nodiscard]] bool overwrite(const Accesses& other) const {
    return std::ranges::any_of(
        written_, [&](const SharedStorage& own) { return other.conflict_with(*own, Access::Write); });
  }

  std::vector<SharedStorage> read_, written_;  // in order of address
};

}  // namespace soft9
