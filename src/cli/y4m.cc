// YUV4MPEG2: a line of tags, then frames of planar Y, U and V, each after a line of its own.
#include <charconv>
#include <cstring>
#include <vector>

#include "cli/error.h"
#include "cli/source.h"
#include "cli/words.h"

namespace soft9::cli {
namespace {

struct ColourSpace {
  std::string_view tag;
  std::string_view format;  // of the surface that holds it
  int planes = 3;
  int bits = 8;
};

// Every 4:2:0 siting is treated as MPEG-2's.
constexpr ColourSpace kColourSpaces[] = {
    {"420jpeg", "I420"},      {"420", "I420"},           {"420mpeg2", "I420"},      {"420paldv", "I420"},
    {"422", "YUY2"},          {"444", "AYUV"},           {"444alpha", "AYUV", 4},   {"mono", "I420", 1},
    {"420p9", "P010", 3, 9},  {"420p10", "P010", 3, 10}, {"420p12", "P016", 3, 12}, {"420p14", "P016", 3, 14},
    {"420p16", "P016", 3, 16}};

class Y4mSource final : public Source {
 public:
  explicit Y4mSource(Input& input) : input_(input) {
    std::istringstream tags(read_line("its header"));
    std::string tag;
    tags >> tag;
    int64_t width = 0;
    int64_t height = 0;
    while (tags >> tag) {
      const std::string value = lower_case(tag.substr(1));
      if (tag[0] == 'W') width = number(value, tag);
      if (tag[0] == 'H') height = number(value, tag);
      if (tag[0] == 'F') info.frames_a_second = ratio(value, tag).value_or(info.frames_a_second);
      if (tag[0] == 'A') info.pixel_aspect = ratio(value, tag).value_or(1);
      if (tag[0] == 'C') space_ = &colour_space(value);
      if (tag[0] == 'X' && value.starts_with("colorrange=")) info.full_range = value.ends_with("=full");
    }
    check_size(width, height, "the size in the header of " + input.name());
    info.size = {static_cast<int>(width), static_cast<int>(height)};
    info.format = find_format(space_->format);
    row_.resize(2 * width);
  }

  bool read(const Image& frame) override {
    if (input_.at_end()) return false;
    const std::string where = "frame " + std::to_string(++frames_);
    if (!std::string_view("FRAME").starts_with(input_.peek(5)))
      fail(input_.name(), " is damaged: ", where, " does not start with FRAME",
           space_->bits > 8 && info.size.width % 2
               ? "; FFmpeg 5 writes such streams wrongly at odd widths, so use an even one"
               : "");
    read_line(where);
    for (int c = 0; c < 4; ++c)
      if (frame.format->channels[c].present()) read_channel(frame, c);
    return true;
  }

 private:
  std::string read_line(const std::string& where) {
    constexpr size_t kLongest = 4096;
    std::string line;
    for (uint8_t c = 0; c != '\n'; line.push_back(static_cast<char>(c))) {
      if (input_.read({&c, 1}) == 0) fail(input_.name(), " is truncated: it ends inside ", where);
      if (line.size() == kLongest)
        fail(input_.name(), " is damaged: ", where, " has a line of over ", kLongest, " bytes");
    }
    return line;
  }

  [[nodiscard]] int64_t number(std::string_view text, const std::string& tag) const {
    int64_t value = 0;
    const auto [end, error] = std::from_chars(text.data(), text.data() + text.size(), value);
    if (error != std::errc() || end != text.data() + text.size() || value < 0)
      fail(input_.name(), " has a bad tag in its header: ", tag);
    return value;
  }

  // Nothing for 0:0, which means unknown.
  [[nodiscard]] std::optional<double> ratio(std::string_view text, const std::string& tag) const {
    const size_t colon = text.find(':');
    const int64_t above = number(text.substr(0, colon), tag);
    const int64_t below = colon == std::string_view::npos ? 1 : number(text.substr(colon + 1), tag);
    return above && below ? std::optional(static_cast<double>(above) / static_cast<double>(below))
                          : std::nullopt;
  }

  [[nodiscard]] const ColourSpace& colour_space(const std::string& tag) const {
    for (const ColourSpace& space : kColourSpaces)
      if (space.tag == tag) return space;
    fail(input_.name(), " has the colour space C", tag,
         ", which soft9 does not read; have FFmpeg write it with -pix_fmt yuv444p or yuv420p10le");
  }

  // Moves a plane to where the format keeps its channel. One that the file lacks is neutral, or opaque.
  void read_channel(const Image& frame, int index) {
    const Channel channel = frame.format->channels[index];
    const Size step = index == kChromaU || index == kChromaV ? frame.format->chroma : Size{1, 1};
    const size_t count = divide_up(info.size.width, step.width);
    const size_t bytes = space_->bits > 8 ? 2 : 1;
    for (int y = 0; y < divide_up(info.size.height, step.height); ++y) {
      uint8_t* const out = frame.plane(channel.plane).row(y) + channel.shift / 8;
      const std::span<uint8_t> row(channel.stride == 1 ? out : row_.data(), count * bytes);
      if (index < space_->planes) {
        read_frame_part(input_, row, frames_);
      } else {
        std::ranges::fill(row, index == kAlpha ? 255 : 128);
      }
      if (bytes == 2) {
        for (size_t x = 0; x < count; ++x) {
          const auto sample =
              static_cast<uint16_t>((row[2 * x] | row[2 * x + 1] << 8) << (16 - space_->bits));
          std::memcpy(out + x * channel.stride, &sample, 2);
        }
      } else if (channel.stride > 1) {
        for (size_t x = 0; x < count; ++x) out[x * channel.stride] = row[x];
      }
    }
  }

  Input& input_;
  const ColourSpace* space_ = kColourSpaces;
  std::vector<uint8_t> row_;
  int64_t frames_ = 0;
};

}  // namespace

std::unique_ptr<Source> open_y4m(Input& input) { return std::make_unique<Y4mSource>(input); }

}  // namespace soft9::cli
