#include "cli/source.h"

#include "cli/error.h"
#include "cli/words.h"

namespace soft9::cli {
namespace {

class RawSource final : public Source {
 public:
  RawSource(Input& input, const Format& format, Size size) : input_(input) { info = {&format, size}; }

  bool read(const Image& frame) override {
    if (input_.at_end()) return false;
    ++frames_;
    for_each_stored_row(frame, info.size,
                        [&](std::span<uint8_t> row) { read_frame_part(input_, row, frames_); });
    return true;
  }

 private:
  Input& input_;
  int64_t frames_ = 0;
};

}  // namespace

void read_frame_part(Input& input, std::span<uint8_t> row, int64_t number) {
  if (input.read(row) < row.size()) fail(input.name(), " is truncated: it ends inside frame ", number);
}

std::unique_ptr<Source> open_raw(Input& input, const Format& format, Size size) {
  return std::make_unique<RawSource>(input, format, size);
}

std::unique_ptr<Source> open_source(Input& input) {
  if (input.at_end()) fail(input.name(), " is empty");
  if (input.peek(9) == "YUV4MPEG2") return open_y4m(input);
  if (input.peek(4) == "DDS ") return open_dds(input);
  if (auto picture = open_picture(input)) return picture;
  fail(input.name(),
       " is not PNG, JPEG, BMP, TGA, DDS or Y4M. For raw frames give --in-format and --in-size; for anything "
       "else try:\n",
       "  ffmpeg -i ", input.name() == "standard input" ? "INPUT" : shell_quoted(input.name()),
       " -pix_fmt yuv420p -f yuv4mpegpipe - | soft9 stretch - 'out/%05d.png'");
}

}  // namespace soft9::cli
