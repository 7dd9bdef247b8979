#pragma once

#include <optional>
#include <string>

#include "cli/output_file.h"
#include "format/image.h"

namespace soft9::cli {

// Where frames go, as the name says: a raw stream, one picture, or pictures numbered from 1 at a %d or %03d.
class Sink {
 public:
  explicit Sink(const std::string& name);

  [[nodiscard]] bool is_raw() const { return extension_ == ".raw"; }
  [[nodiscard]] bool is_dds() const { return extension_ == ".dds"; }

  // The format that write() needs for frames that were made in `made`.
  [[nodiscard]] const Format& format_for(const Format& made) const;

  void write(const Image& frame);
  void finish();
  // After a failure; says where the whole frames of a raw stream are.
  void salvage();

 private:
  std::string name_;  // or the part before the number
  std::string after_number_;
  std::optional<size_t> digits_;
  std::string extension_;
  std::optional<OutputFile> file_;  // unless frames are numbered
  int64_t frames_ = 0;
};

}  // namespace soft9::cli
