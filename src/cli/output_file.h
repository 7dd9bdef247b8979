#pragma once

#include <filesystem>
#include <string_view>

namespace soft9::cli {

// The reader of a pipe has gone, which ends the command quietly.
struct ClosedPipe : std::exception {};

// Has Ctrl-C and other requests to stop wait for a piece that is being written, and remove NAME.partial. Must
// come before any thread starts. There may then be only one OutputFile at a time.
void tidy_up_on_interrupt();

// Written as NAME.partial until it is complete, so that a failure never damages a file that was there. "-",
// pipes and devices are written directly.
class OutputFile {
 public:
  // Part of a `stream` is useful too, even after Ctrl-C, so it takes its own name if that is free.
  explicit OutputFile(const std::filesystem::path& name, bool stream = false);
  OutputFile(const OutputFile&) = delete;
  OutputFile& operator=(const OutputFile&) = delete;
  ~OutputFile();

  // A piece that cannot be written whole is taken back.
  void write(std::string_view piece);
  void commit();
  // After a failure: keeps the pieces so far, if there are any, and says where.
  std::filesystem::path salvage();

 private:
  std::filesystem::path name_;
  std::filesystem::path temporary_;
  int descriptor_ = -1;
  bool is_regular_ = false;
  off_t written_ = 0;
};

}  // namespace soft9::cli
