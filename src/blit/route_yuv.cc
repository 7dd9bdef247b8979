// YUV to RGB of up to 10 bits a channel, or to half floats, in one pass.
#include <cmath>

#include "blit/band_reader.h"
#include "blit/routes.h"

namespace soft9 {
namespace {

YuvOutput output_for(const Format& to) {
  if (to.family != Family::Half) return to.fits_bytes() ? YuvOutput::Bytes : YuvOutput::TenBits;
  if (to.bytes == 8) return YuvOutput::FourHalves;
  return to.bytes == 4 ? YuvOutput::TwoHalves : YuvOutput::OneHalf;
}

// The matrix, and which chroma channel feeds the lowest and the highest bits of a pixel.
struct Conversion {
  FixedMatrix matrix{};
  int low = kChromaU;
  int high = kChromaV;

  Conversion(const BlitKey& key, const Format& made) {
    const int bits = key.from->widest_channel();
    const auto m = yuv_coefficients<double>(key.matrix, bits);
    const double by_chroma[] = {0, m.blue_u, m.red_v};
    const double green_by[] = {0, m.green_u, m.green_v};
    if (made.channels[kRed].shift == 0) std::swap(low, high);

    const auto rounded = [](double value) { return static_cast<int16_t>(std::lround(value)); };
    const double unit = std::ldexp(1, 14 - bits), white = unit / m.luma;
    const double full = full_intensity(output_for(made)), gain = full / white * 32768;
    // The gain has few bits. Black is moved so that its error is none at middle grey, and half at each end.
    matrix = {.black = rounded(m.black * unit + white / 2 * (1 - gain / rounded(gain))),
              .low = rounded(by_chroma[low] / m.luma / 2 * 32768),
              .high = rounded(by_chroma[high] / m.luma / 2 * 32768),
              .middle_by_low = rounded(green_by[low] / by_chroma[low] * 32768),
              .middle_by_high = rounded(green_by[high] / by_chroma[high] * 32768),
              .gain = rounded(gain),
              .alpha_gain = rounded(full / (std::ldexp(1, 14) - unit) * 32768)};
  }
};

// A channel's plane, from the channel's own first byte.
Plane channel_bytes(const Region& region, int channel) {
  const Plane plane = region.channel_plane(channel);
  return {plane.data + region.format().channels[channel].shift / 8, plane.pitch};
}

struct YuvPlanes {
  Plane luma, low, high;

  YuvPlanes(const Region& src, const Conversion& conversion)
      : luma(channel_bytes(src, kLuma)),
        low(channel_bytes(src, conversion.low)),
        high(channel_bytes(src, conversion.high)) {}

  [[nodiscard]] YuvRow row(int luma_row, int chroma_row, ptrdiff_t luma_at = 0,
                           ptrdiff_t chroma_at = 0) const {
    return {luma.row(luma_row) + luma_at, low.row(chroma_row) + chroma_at, high.row(chroma_row) + chroma_at,
            luma.pitch, low.pitch};
  }
};

class UnscaledPlan final : public Plan {
 public:
  UnscaledPlan(const BlitKey& key, const Kernels& kernels)
      : key_(key),
        kernels_(kernels),
        sink_(PixelSink::of_8888(*key.to, kernels)),
        conversion_(key, sink_.made()) {}

  void run(const BlitRows& job, Scratch scratch) const override {
    const Axis chroma_rows = Axis::chroma_rows(key_);
    const YuvPlanes planes(job.src, conversion_);
    const Channels& channels = key_.from->channels;
    const int lead = key_.chroma_phase.x;
    // From the first pixel of a pair.
    const auto convert = [&](int y, ptrdiff_t x, const RowOutput& out, size_t count) {
      const YuvRow row = planes.row(y, chroma_rows.tap(y).first, x * channels[kLuma].stride,
                                    (x + lead) / 2 * channels[kChromaU].stride);
      kernels_.yuv.unscaled_to_8888(*key_.from, row, conversion_.matrix, out, count);
    };
    sink_.write_each_row(job, {0, lead}, scratch, [&](int y, Range, const RowOutput& out) {
      std::array<uint8_t, 8> pair{};
      convert(y, -1, {pair.data()}, 2);
      std::memcpy(out.data, &pair[4], 4);
    });
    sink_.write_each_row(
        job, {lead, key_.dst_size.width}, scratch,
        [&](int y, Range pixels, const RowOutput& out) { convert(y, pixels.begin, out, pixels.size()); });
  }

 private:
  BlitKey key_;
  const Kernels& kernels_;
  PixelSink sink_;
  Conversion conversion_;
};

// Each destination row lies between two luma rows, and exactly on a chroma row.
class Halve420Plan final : public Plan {
 public:
  Halve420Plan(const BlitKey& key, const Kernels& kernels) : kernels_(kernels), conversion_(key, *key.to) {}

  void run(const BlitRows& job, Scratch /*scratch*/) const override {
    const YuvPlanes planes(job.src, conversion_);
    const Plane to = job.dst.pixels();
    for (int y = job.rows.begin; y < job.rows.end; ++y)
      kernels_.yuv.halve_to_8888(job.src.format(), planes.row(2 * y, y), conversion_.matrix,
                                 {to.row(y), to.pitch, job.stores}, job.dst.rect.width());
  }

 private:
  const Kernels& kernels_;
  Conversion conversion_;
};

// The rows of two channels that lie alike, a constant distance apart: luma and alpha, or U and V.
class ChannelRows {
 public:
  ChannelRows(const Plane& first, const Plane& second, const SampleLayout& layout)
      : first_{first.data + static_cast<size_t>(layout.present.begin) * layout.stride, first.pitch},
        distance_(second.data - first.data),
        bytes_(layout.row_bytes()) {}

  [[nodiscard]] ptrdiff_t to_second() const { return too_short() ? Shuffle::kWidestWindow : distance_; }

  const uint8_t* row(int y) {
    if (!too_short()) return first_.row(y);
    auto& copy = copies_[copied_++];
    std::memcpy(copy[0], first_.row(y), bytes_);
    std::memcpy(copy[1], first_.row(y) + distance_, bytes_);
    return copy[0];
  }

  void look_ahead(const Axis& axis, Range band, bool apart, Upcoming& upcoming) const {
    add_upcoming(axis, band, first_, bytes_, upcoming);
    if (apart) add_upcoming(axis, band, {first_.data + distance_, first_.pitch}, bytes_, upcoming);
  }

 private:
  [[nodiscard]] bool too_short() const { return bytes_ < Shuffle::kWidestWindow; }

  Plane first_;
  ptrdiff_t distance_;
  size_t bytes_;
  size_t copied_ = 0;
  uint8_t copies_[2 * kBandRows][2][Shuffle::kWidestWindow];
};

struct ChannelColumns {
  SampleLayout layout;
  FilterTable<int16_t> table;

  ChannelColumns(const Axis& axis, Range pixels, Channel channel, int byte_unit, VectorShape shape)
      : layout{channel.stride, divide_up<int>(channel.bits, 8), axis.span(pixels)},
        table(yuv_table({axis, pixels, layout, shape}, byte_unit)) {}
};

class ScaledPlan final : public Plan {
 public:
  ScaledPlan(const BlitKey& key, const Kernels& kernels)
      : key_(key),
        kernels_(kernels),
        sink_(key.to->fits_bytes() ? PixelSink::of_8888(*key.to, kernels)
                                   : PixelSink(*key.to, *key.to, kernels)),
        conversion_(key, sink_.made()) {
    const Channels& channels = key.from->channels;
    for (const Range pixels : cut_strips(key, sink_.widest()))
      strips_.push_back({pixels,
                         {Axis::columns(key), pixels, channels[kLuma], kLumaUnit, kernels.scale.shape},
                         {Axis::chroma_columns(key), pixels, channels[kChromaU], kChromaUnit, kernels.scale.shape}});
  }

  void run(const BlitRows& job, Scratch scratch) const override {
    for (const Strip& strip : strips_)
      for_each_band(job.rows, band_height(key_),
                    [&](Range band, Range next) { run_band(job, strip, band, next, scratch); });
  }

 private:
  struct Strip {
    Range pixels;
    ChannelColumns luma, chroma;
  };

  void run_band(const BlitRows& job, const Strip& strip, Range rows, Range next, Scratch scratch) const {
    const Format& from = *key_.from;
    const YuvPlanes planes(job.src, conversion_);
    const bool has_alpha = from.channels[kAlpha].present() && key_.to->channels[kAlpha].present();
    auto& luma = scratch.take<ChannelRows>(
        planes.luma, has_alpha ? channel_bytes(job.src, kAlpha) : planes.luma, strip.luma.layout);
    auto& chroma = scratch.take<ChannelRows>(planes.low, planes.high, strip.chroma.layout);
    const Axis luma_axis = Axis::rows(key_), chroma_axis = Axis::chroma_rows(key_);

    auto& schedule = scratch.take<RowSchedule>();
    RowCursor luma_cursor(luma_axis), chroma_cursor(chroma_axis);
    for (int y = rows.begin; y < rows.end; ++y) {
      luma_cursor.move_to(y);
      chroma_cursor.move_to(y);
      const std::array weights{twice(luma_cursor.blend().weight()),
                               twice(chroma_cursor.blend().weight())};
      for (bool writes = false; !writes;) {
        const uint8_t* const luma_row = luma_cursor.read([&](int row) { return luma.row(row); });
        const uint8_t* const chroma_row = chroma_cursor.read([&](int row) { return chroma.row(row); });
        writes = !luma_cursor.lacks_rows() && !chroma_cursor.lacks_rows();
        schedule.rows[schedule.count++] = {luma_row, chroma_row, weights, writes};
      }
    }

    auto& upcoming = scratch.take<Upcoming>();
    auto& band_scratch = scratch.take<BandScratch>();
    luma.look_ahead(luma_axis, next, false, upcoming);
    if (from.planes() > 1) chroma.look_ahead(chroma_axis, next, from.planes() > 2, upcoming);

    const int bits = from.widest_channel();
    const YuvFilters filters{.luma = strip.luma.table.view(),
                             .chroma = strip.chroma.table.view(),
                             .to_high_chroma = chroma.to_second(),
                             .to_alpha = has_alpha ? luma.to_second() : 0,
                             .word_mask = static_cast<uint16_t>(bits > 8 ? 0xFFFF << (16 - bits) : 0),
                             .picks = key_.filter == Filter::Point};
    sink_.write(job, strip.pixels, rows, scratch, [&](BandOutput out) {
      out.upcoming = &upcoming;
      out.scratch = &band_scratch;
      kernels_.scale.yuv(filters, schedule, conversion_.matrix, output_for(sink_.made()), out);
    });
  }

  BlitKey key_;
  const Kernels& kernels_;
  PixelSink sink_;
  Conversion conversion_;
  std::vector<Strip> strips_;
};

}  // namespace

OwnedPlan plan_yuv_unscaled(const BlitKey& key, const Kernels& kernels) {
  return std::make_unique<UnscaledPlan>(key, kernels);
}
OwnedPlan plan_yuv_halve(const BlitKey& key, const Kernels& kernels) {
  return std::make_unique<Halve420Plan>(key, kernels);
}
OwnedPlan plan_yuv_scaled(const BlitKey& key, const Kernels& kernels) {
  return std::make_unique<ScaledPlan>(key, kernels);
}

}  // namespace soft9
