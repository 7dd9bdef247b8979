#pragma once

#include <optional>
#include <string>

#include "cli/output_file.h"
#include "cli/picture_encoder.h"
#include "cli/source.h"

namespace soft9::cli {

// Where frames go, as the name says: a stream, one picture, or files numbered from 1 at a %d or %03d.
class Sink {
 public:
  enum class Kind { Raw, Y4m, Dds, Picture };

  // With `y4m`, the name's extension does not count.
  Sink(const std::string& name, bool y4m);
  Sink(const Sink&) = delete;
  Sink& operator=(const Sink&) = delete;

  [[nodiscard]] Kind kind() const { return kind_; }
  [[nodiscard]] bool holds_any_format() const { return kind_ == Kind::Raw || kind_ == Kind::Dds; }
  // The format that write() needs for frames that were made in `made`.
  [[nodiscard]] const Format& format_for(const Format& made) const;

  void write(const Image& frame, AVRational rate);
  void finish();
  // After a failure: keeps the whole frames so far, and says where a stream's are.
  void salvage();

 private:
  [[nodiscard]] bool is_stream() const { return kind_ == Kind::Raw || kind_ == Kind::Y4m; }
  void store(std::string_view bytes);

  std::string name_;
  Kind kind_ = Kind::Raw;
  AVCodecID codec_ = AV_CODEC_ID_NONE;  // of a picture
  bool numbered_;
  std::optional<PictureEncoder> encoder_;
  std::optional<OutputFile> file_;  // unless frames are numbered
  int64_t frames_ = 0;
  int64_t stored_ = 0;
  bool storing_ = false;  // stays set if that fails
};

}  // namespace soft9::cli
