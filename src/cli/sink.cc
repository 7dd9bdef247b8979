#include "cli/sink.h"

#include <unistd.h>

#include <iostream>
#include <set>

#include "cli/encode.h"
#include "cli/error.h"
#include "cli/words.h"

namespace soft9::cli {

Sink::Sink(const std::string& name)
    : name_(name), extension_(lower_case(std::filesystem::path(name).extension().string())) {
  const std::set<std::string> pictures{".png", ".jpg", ".bmp", ".tga", ".dds"};
  if (name == "-" || extension_ == ".bin" || (extension_.empty() && std::filesystem::is_other(name)))
    extension_ = ".raw";
  if (extension_ == ".jpeg") extension_ = ".jpg";
  if (!is_raw() && !pictures.contains(extension_))
    fail("cannot tell what to write to ", name,
         ": name it .png, .jpg, .bmp, .tga, .dds or .raw. For video, pipe raw frames to FFmpeg:\n",
         "  soft9 stretch IN - --size WxH | ffmpeg -f rawvideo -pix_fmt bgr0 -s WxH -i - ",
         shell_quoted(name));
  if (name == "-" && isatty(STDOUT_FILENO)) fail("raw frames are not for a terminal: pipe or redirect them");

  if (const std::optional<NumberedName> numbered = as_numbered_name(name)) {
    name_ = numbered->before;
    after_number_ = numbered->after;
    digits_ = numbered->digits;
  }
}

const Format& Sink::format_for(const Format& made) const {
  if (is_raw() || is_dds()) return made;
  return *find_format(made.channels[kAlpha].present() && extension_ != ".jpg" ? "A8B8G8R8" : "X8B8G8R8");
}

void Sink::write(const Image& frame) {
  if (++frames_ == 2 && !digits_ && !is_raw())
    fail(
        "the input has more than one frame: put %03d in the output's name to number them, or add --frames 1");
  const std::string bytes = is_raw()   ? encode_raw(frame)
                            : is_dds() ? encode_dds(frame)
                                       : encode_picture(frame, extension_);
  if (!digits_) {
    (file_ ? *file_ : file_.emplace(name_, is_raw())).write(bytes);
    return;
  }
  const std::string number = std::to_string(frames_);
  OutputFile file(name_ + std::string(*digits_ - std::min(*digits_, number.size()), '0') + number +
                  after_number_);
  file.write(bytes);
  file.commit();
}

void Sink::finish() {
  if (file_) file_->commit();
}

void Sink::salvage() {
  const std::filesystem::path kept = file_ && is_raw() ? file_->salvage() : "";
  if (!kept.empty()) std::cerr << "soft9: the whole frames so far are in " << kept.string() << '\n';
}

}  // namespace soft9::cli
