#include "cli/repack.h"

#include <bit>
#include <cstring>
#include <vector>

#include "cli/error.h"

namespace soft9::cli {
namespace {

bool is_grey(const AVPixFmtDescriptor& layout) { return layout.nb_components < 3; }
bool has_alpha(const AVPixFmtDescriptor& layout) { return layout.nb_components % 2 == 0; }

const uint8_t* row_of(const AVFrame& frame, int plane, int y) {
  return frame.data[plane] + ptrdiff_t{frame.linesize[plane]} * y;
}

// Calls visit(x, y, colour) with each pixel's D3DCOLOR.
template <class Visit>
void for_each_palette_pixel(const AVFrame& frame, const Visit& visit) {
  std::array<uint32_t, AVPALETTE_COUNT> palette{};
  std::memcpy(palette.data(), frame.data[1], sizeof palette);
  for (int y = 0; y < frame.height; ++y)
    for (int x = 0; x < frame.width; ++x) visit(x, y, palette[row_of(frame, 0, y)[x]]);
}

void choose_yuv(const AVPixFmtDescriptor& layout, FrameInfo& info) {
  const bool halves_across = is_grey(layout) || layout.log2_chroma_w > 0;
  const bool halves_down = is_grey(layout) || layout.log2_chroma_h > 0;
  // The only deep formats are 4:2:0. They hold more chroma if each luma sample is there twice, or four times.
  const Size repeat{halves_across ? 1 : 2, halves_down ? 1 : 2};
  const bool fits =
      info.size.width * repeat.width <= kMaxSide && info.size.height * repeat.height <= kMaxSide;
  if (layout.comp[0].depth > 8 && !has_alpha(layout) && fits) {
    info.format = find_format(layout.comp[0].depth <= 10 ? "P010" : "P016");
    info.repeat = repeat;
  } else if (has_alpha(layout) || !halves_across) {
    info.format = find_format("AYUV");
  } else {
    info.format = find_format(halves_down ? "I420" : "YUY2");
  }
}

std::string_view rgb_format_name(const AVPixFmtDescriptor& layout) {
  const int depth = std::ranges::max(layout.comp, {}, &AVComponentDescriptor::depth).depth;
  if (layout.flags & AV_PIX_FMT_FLAG_FLOAT) return depth == 16 ? "A16B16G16R16F" : "A32B32G32R32F";
  return depth > 8 ? "A16B16G16R16" : "A8R8G8B8";
}

// One channel's way from a frame to an image.
class ChannelCopy {
 public:
  ChannelCopy(const AVFrame& frame, const AVPixFmtDescriptor& layout, const FrameInfo& info, int index)
      : frame_(frame),
        layout_(layout),
        format_(*info.format),
        repeat_(info.repeat),
        index_(index),
        to_(format_.channels[index]) {
    const bool is_chroma = format_.is_yuv() && (index == kChromaU || index == kChromaV);
    if (is_chroma) {
      step_ = format_.chroma;
      their_step_ = {1 << layout.log2_chroma_w, 1 << layout.log2_chroma_h};
    }
    count_ = {divide_up(info.repeated_size().width, step_.width),
              divide_up(info.repeated_size().height, step_.height)};
    if (index == kAlpha) {
      if (has_alpha(layout)) component_ = layout.nb_components - 1;
    } else if (!is_grey(layout)) {
      component_ = index;
    } else if (!is_chroma) {
      component_ = 0;
    }
  }

  // A Sample is the smallest integer that holds the image's channel.
  template <class Sample>
  void run(const Image& out) const {
    constexpr int kBits = 8 * sizeof(Sample);
    const size_t width = count_.width;
    const size_t stride = to_.stride;
    const int shift = to_.shift % kBits;
    std::vector<uint32_t> values(std::max<size_t>(width, frame_.width), component_ ? 0 : neutral());
    for (int y = 0; y < count_.height; ++y) {
      uint8_t* const row = out.plane(to_.plane).row(y) + to_.shift / kBits * sizeof(Sample);
      const int their_y = y * step_.height / (repeat_.height * their_step_.height);
      if (component_ && sizeof(Sample) == 1 && copy_bytes(their_y, row)) continue;
      if (component_) read_row(their_y, values);
      const uint32_t* const from = values.data();
      for (size_t x = 0; x < width; ++x) {
        const auto sample = static_cast<Sample>(from[x] << shift);
        std::memcpy(row + x * stride, &sample, sizeof sample);
      }
    }
  }

 private:
  // Opaque, or without colour.
  [[nodiscard]] uint32_t neutral() const {
    constexpr uint32_t kHalfOne = 0x3C00;
    constexpr uint32_t kFloatOne = 0x3F800000;
    if (format_.is_float()) return to_.bits == 16 ? kHalfOne : kFloatOne;
    return index_ == kAlpha ? to_.largest() : 1U << (to_.bits - 1);
  }

  // How many samples of a row each of the frame's becomes: 1, 2 or 4.
  [[nodiscard]] int copies() const { return repeat_.width * their_step_.width / step_.width; }

  // The usual case.
  bool copy_bytes(int y, uint8_t* out) const {
    const AVComponentDescriptor from = layout_.comp[*component_];
    if (from.depth != 8 || from.shift != 0 || copies() != 1) return false;
    const uint8_t* const in = row_of(frame_, from.plane, y) + from.offset;
    const size_t width = count_.width;
    const size_t stride = to_.stride;
    if (from.step == 1 && stride == 1) {
      std::memcpy(out, in, width);
    } else {
      for (size_t x = 0; x < width; ++x) out[x * stride] = in[x * from.step];
    }
    return true;
  }

  void read_row(int y, std::vector<uint32_t>& values) const {
    const std::span row(values.data(), divide_up(frame_.width, their_step_.width));
    const uint8_t* planes[] = {frame_.data[0], frame_.data[1], frame_.data[2], frame_.data[3]};
    av_read_image_line2(row.data(), planes, frame_.linesize, &layout_, 0, y, *component_,
                        static_cast<int>(row.size()), 0, sizeof(uint32_t));
    if (frame_.format == AV_PIX_FMT_MONOWHITE)
      for (uint32_t& value : row) value ^= 1;
    change_depth(row, layout_.comp[*component_].depth);
    if (const int shift = std::countr_zero(static_cast<unsigned>(copies())); shift > 0)
      for (int x = count_.width - 1; x > 0; --x) values[x] = values[x >> shift];
  }

  // YUV codes of different depths differ by a shift; all others are fractions of their largest.
  void change_depth(std::span<uint32_t> row, int depth) const {
    const int bits = to_.bits;
    const uint32_t largest = to_.largest();
    if (depth == bits) return;
    if (!format_.is_yuv() || index_ == kAlpha) {
      const uint64_t their_largest = (uint64_t{1} << depth) - 1;
      for (uint32_t& value : row) value = (uint64_t{value} * largest + their_largest / 2) / their_largest;
    } else if (depth < bits) {
      for (uint32_t& value : row) value <<= bits - depth;
    } else {
      for (uint32_t& value : row) value = std::min(((value >> (depth - bits - 1)) + 1) / 2, largest);
    }
  }

  const AVFrame& frame_;
  const AVPixFmtDescriptor& layout_;
  const Format& format_;
  Size repeat_;
  int index_;
  Channel to_;
  std::optional<int> component_;  // the frame's, if it has the channel
  Size step_{1, 1};               // pixels that share a sample
  Size their_step_{1, 1};
  Size count_;
};

}  // namespace

FrameInfo surface_for(const AVFrame& frame, const AVPixFmtDescriptor& layout, FrameKind kind) {
  const bool is_rgb = layout.flags & AV_PIX_FMT_FLAG_RGB;
  const bool is_float = layout.flags & AV_PIX_FMT_FLAG_FLOAT;
  const bool is_yuv = is_grey(layout) ? kind.grey_is_luma && !is_float && layout.comp[0].depth >= 8 : !is_rgb;
  const std::string_view name = layout.name;
  // The descriptor of uyyvyy411 does not give its layout.
  if (layout.flags & (AV_PIX_FMT_FLAG_BAYER | AV_PIX_FMT_FLAG_HWACCEL) || name.starts_with("xyz") ||
      name == "uyyvyy411")
    fail("frames in the format ", name, " cannot be converted; FFmpeg can make them rgb24");

  FrameInfo info{.size = {frame.width, frame.height}, .opaque = !has_alpha(layout)};
  if (layout.flags & AV_PIX_FMT_FLAG_PAL) {
    info.format = &kA8R8G8B8;
    for_each_palette_pixel(frame, [&](int, int, uint32_t colour) { info.opaque &= colour >> 24 == 255; });
  } else if (!is_yuv) {
    info.format = find_format(rgb_format_name(layout));
  } else if (kind.is_photograph && layout.comp[0].depth == 8) {
    info.format = find_format("AYUV");
    info.chroma_block = {1 << layout.log2_chroma_w, 1 << layout.log2_chroma_h};
  } else {
    choose_yuv(layout, info);
  }
  return info;
}

void repack(const AVFrame& frame, const AVPixFmtDescriptor& layout, const FrameInfo& info, const Image& out) {
  if (layout.flags & AV_PIX_FMT_FLAG_PAL) {
    for_each_palette_pixel(frame, [&](int x, int y, uint32_t colour) {
      std::memcpy(out.at({x, y}), &colour, 4);
    });
    return;
  }
  for (int index = 0; index < 4; ++index) {
    const int bits = info.format->channels[index].bits;
    if (bits == 0) continue;
    const ChannelCopy copy(frame, layout, info, index);
    if (bits <= 8) {
      copy.run<uint8_t>(out);
    } else if (bits <= 16) {
      copy.run<uint16_t>(out);
    } else {
      copy.run<uint32_t>(out);
    }
  }
}

}  // namespace soft9::cli
