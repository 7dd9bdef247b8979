// Gives a kernel the rows of a YUV source.
#pragma once

#include <cassert>

#include "blit/band_reader.h"

namespace soft9 {

// Each channel's plane, from the channel's own first byte. FixedMatrix says which chroma is low.
struct YuvPlanes {
  Plane luma, low, high, alpha;

  YuvPlanes(const Region& src, int low_channel, int high_channel)
      : luma(of(src, kLuma)),
        low(of(src, low_channel)),
        high(of(src, high_channel)),
        alpha(of(src, kAlpha)) {}

  [[nodiscard]] YuvRows from(int luma_row, int chroma_row, ptrdiff_t luma_at = 0,
                             ptrdiff_t chroma_at = 0) const {
    return {{luma.row(luma_row) + luma_at, luma.pitch},
            {low.row(chroma_row) + chroma_at, low.pitch},
            {high.row(chroma_row) + chroma_at, high.pitch}};
  }

 private:
  static Plane of(const Region& src, int channel) {
    const Plane plane = src.channel_plane(channel);
    return {plane.data + src.format().channels[channel].shift / 8, plane.pitch};
  }
};

// The rows of two channels that lie alike, a constant distance apart: luma and alpha, or U and V. Those that
// are too short to shuffle are copied.
class ChannelRows {
 public:
  ChannelRows(const Plane& first, const Plane& second, const SampleLayout& layout)
      : first_{first.data + static_cast<size_t>(layout.present.begin) * layout.stride, first.pitch},
        distance_(second.data - first.data),
        bytes_(layout.row_bytes()) {}

  [[nodiscard]] ptrdiff_t to_second() const {
    return too_short() && distance_ ? Shuffle::kWidestWindow : distance_;
  }

  const uint8_t* row(int y) {
    if (!too_short()) return first_.row(y);
    return copies_.get(y, [&](uint8_t* copy) {
      std::memcpy(copy, first_.row(y), bytes_);
      std::memcpy(copy + Shuffle::kWidestWindow, first_.row(y) + distance_, bytes_);
    });
  }

  void look_ahead(const RowTaps& taps, Range band, bool apart, Upcoming& upcoming) const {
    add_upcoming(taps, band, first_, bytes_, upcoming);
    if (apart) add_upcoming(taps, band, {first_.data + distance_, first_.pitch}, bytes_, upcoming);
  }

 private:
  [[nodiscard]] bool too_short() const { return bytes_ < Shuffle::kWidestWindow; }

  Plane first_;
  ptrdiff_t distance_;
  size_t bytes_;
  static constexpr size_t kCopy = size_t{2} * Shuffle::kWidestWindow;
  RecentRows<kCopy> copies_{kCopy};
};

class RowsInPlace {
 public:
  RowsInPlace(const BlitKey& key, const YuvPlanes& planes, const SampleLayout& luma,
              const SampleLayout& chroma)
      : luma_(planes.luma, keeps_alpha(key) ? planes.alpha : planes.luma, luma),
        chroma_(planes.low, planes.high, chroma),
        planes_(key.from->planes()) {}

  const uint8_t* luma(int y) { return luma_.row(y); }
  const uint8_t* chroma(int y) { return chroma_.row(y); }
  [[nodiscard]] ptrdiff_t to_alpha() const { return luma_.to_second(); }
  [[nodiscard]] ptrdiff_t to_high_chroma() const { return chroma_.to_second(); }

  void look_ahead(const RowTaps& luma, const RowTaps& chroma, Range band, Upcoming& upcoming) const {
    luma_.look_ahead(luma, band, false, upcoming);
    if (planes_ > 1) chroma_.look_ahead(chroma, band, planes_ > 2, upcoming);
  }

 private:
  static bool keeps_alpha(const BlitKey& key) {
    return key.from->channels[kAlpha].present() && key.to->channels[kAlpha].present();
  }

  ChannelRows luma_, chroma_;
  int planes_;
};

// Copies of packed 4:2:2 with their channels apart, luma first. Narrow windows then hold two or four times
// the samples.
class SplitRows {
 public:
  static constexpr int kWidest = 7936;  // pixels

  static bool suits(const Format& from, VectorShape shape) {
    return from.planes() == 1 && from.chroma.width == 2 && shape.style != ShuffleStyle::Bytes;
  }

  // `pairs` are the chroma samples that are read, and they cover the `luma` ones.
  SplitRows(const BlitKey& key, const YuvPlanes& planes, Range luma, Range pairs, const YuvKernels& kernels)
      : format_(*key.from),
        kernels_(kernels),
        pairs_(pairs.size()),
        room_(static_cast<ptrdiff_t>(round_up(pairs_, Shuffle::kWidestWindow / 2))),
        low_is_first_(planes.low.data < planes.high.data),
        packed_{planes.luma.data - key.from->channels[kLuma].shift / 8 +
                    (ptrdiff_t{4} * pairs.begin - ptrdiff_t{2} * key.chroma_phase.x),
                planes.luma.pitch},
        first_luma_(luma.begin + key.chroma_phase.x - 2 * pairs.begin),
        copies_(copy_bytes()) {
    assert(first_luma_ >= 0 && first_luma_ + luma.size() <= 2 * pairs.size());
    assert(copy_bytes() <= kWideRow);
  }

  const uint8_t* luma(int y) { return split(y) + first_luma_; }
  const uint8_t* chroma(int y) { return split(y) + (low_is_first_ ? 2 : 3) * room_; }
  [[nodiscard]] static ptrdiff_t to_alpha() { return 0; }
  [[nodiscard]] ptrdiff_t to_high_chroma() const { return low_is_first_ ? room_ : -room_; }

  void look_ahead(const RowTaps& luma, const RowTaps& /*chroma*/, Range band, Upcoming& upcoming) const {
    add_upcoming(luma, band, packed_, 4 * pairs_, upcoming);
  }

 private:
  [[nodiscard]] size_t copy_bytes() const { return 4 * room_ + Shuffle::kWidestWindow; }

  const uint8_t* split(int y) {
    return copies_.get(y, [&](uint8_t* copy) {
      kernels_.split_pairs(format_, packed_.row(y), {copy, copy + 2 * room_, copy + 3 * room_}, pairs_);
    });
  }

  const Format& format_;
  const YuvKernels& kernels_;
  size_t pairs_;
  ptrdiff_t room_;  // for each chroma channel, and twice over for luma
  bool low_is_first_;
  Plane packed_;
  int first_luma_;
  RecentRows<kWideRow> copies_;
};

}  // namespace soft9
