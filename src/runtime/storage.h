// Pixel memory, counted apart from the objects that the program sees: queued work keeps it alive.
#pragma once

#include <atomic>
#include <cassert>
#include <memory>

#include "base/memory.h"

namespace soft9 {

class VideoMemory {
 public:
  explicit VideoMemory(uint64_t budget) : budget_(budget) {}

  [[nodiscard]] uint64_t budget() const { return budget_; }
  [[nodiscard]] uint64_t available() const { return budget_ - used_; }

 private:
  friend class Storage;
  uint64_t budget_;
  std::atomic<uint64_t> used_ = 0;
};

class Storage {
 public:
  // Counts against `account`, if there is one, for as long as it lives.
  explicit Storage(uint64_t bytes, std::shared_ptr<VideoMemory> account = nullptr)
      : memory_(bytes), data_(memory_.data()), bytes_(bytes), account_(std::move(account)) {
    if (account_) account_->used_ += bytes_;
  }
  explicit Storage(uint8_t* callers_memory) : data_(callers_memory), exposed_(true) {}
  Storage(const Storage&) = delete;
  Storage& operator=(const Storage&) = delete;
  ~Storage() {
    assert(!account_ || account_->used_ >= bytes_);
    if (account_) account_->used_ -= bytes_;
  }

  [[nodiscard]] uint8_t* data() const { return data_; }
  [[nodiscard]] uint64_t bytes() const { return bytes_; }

  [[nodiscard]] bool has_slack() const { return memory_.data() != nullptr; }  // a caller's memory has none

  // Whether it can be reached without a lock on this device, so that work on it must finish at once.
  [[nodiscard]] bool exposed() const { return exposed_; }
  void expose() { exposed_ = true; }

  // For StoreChooser. Two devices may share a Storage.
  std::atomic<uint32_t> cached_blits = 0, streamed_blits = 0;  // in a row, up to the last
  std::atomic<uint64_t> used_at = 0;

 private:
  PixelMemory memory_;
  uint8_t* data_;
  uint64_t bytes_ = 0;
  std::shared_ptr<VideoMemory> account_;
  bool exposed_ = false;
};

using SharedStorage = std::shared_ptr<Storage>;

}  // namespace soft9
