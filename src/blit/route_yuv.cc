// YUV to RGB of up to 10 bits a channel, in one pass: luma and chroma are filtered at their own
// resolutions, and the vertical blend, the matrix and the store share a kernel.
#include <cmath>
#include <variant>

#include "blit/routes.h"
#include "blit/row_converter.h"
#include "blit/tables.h"

namespace soft9 {
namespace {

// The matrix, and which chroma channel feeds the lowest and the highest bits of a pixel.
struct Conversion {
  NarrowMatrix matrix{};
  int low = kChromaU;
  int high = kChromaV;

  Conversion(const BlitKey& key, const Format& layout) {
    const int bits = key.from->widest_channel();
    const auto m = yuv_coefficients<double>(key.matrix, bits);
    double by_chroma[] = {0, m.blue_u, m.red_v};
    double green_by[] = {0, m.green_u, m.green_v};
    if (layout.channels[kRed].shift < layout.channels[kBlue].shift) std::swap(low, high);

    // Inputs are narrow, whatever their depth; the 10-bit kernel widens them and centres chroma.
    const bool ten_bits = layout.widest_channel() == 10;
    const double per_code = std::ldexp(1, 8 + kNarrowShift - bits);
    const double luma_unit = per_code * (ten_bits ? 2 : 1);
    const double chroma_unit = per_code * (ten_bits ? 4 : 1);
    const double output_unit = 16.0 * layout.channels[kRed].largest();
    const auto factor = [&](double coefficient, double unit) {
      return static_cast<int16_t>(std::lround(coefficient * output_unit / unit * 32768));
    };
    matrix = {factor(m.luma, luma_unit),
              factor(by_chroma[low], chroma_unit),
              factor(green_by[low], chroma_unit),
              factor(green_by[high], chroma_unit),
              factor(by_chroma[high], chroma_unit),
              {}};

    // Offsets cancel exactly what the kernel's own rounded products make of black and of neutral chroma.
    const auto product = [](double value, int by) { return (static_cast<int>(value) * by + 0x4000) >> 15; };
    const double neutral = ten_bits ? 0 : m.neutral * chroma_unit;
    const auto offset = [&](int by, int also_by) {
      return static_cast<int16_t>(8 - product(m.black * luma_unit, matrix.luma) - product(neutral, by) -
                                  product(neutral, also_by));
    };
    matrix.offsets = {offset(matrix.low, 0), offset(matrix.middle_by_low, matrix.middle_by_high),
                      offset(matrix.high, 0)};
  }
};

// A channel's plane, from the channel's own first byte.
Plane channel_bytes(const Region& region, int channel) {
  const Plane plane = region.channel_plane(channel);
  return {plane.data + region.format().channels[channel].shift / 8, plane.pitch};
}

class UnscaledPlan final : public Plan {
 public:
  UnscaledPlan(const BlitKey& key, const Kernels& kernels)
      : key_(key), kernels_(kernels), sink_(*key.to, kernels), conversion_(key, sink_.layout()) {}

  void run(const Region& src, const Region& dst, Range rows, Scratch /*scratch*/) const override {
    const Axis chroma_rows = Axis::chroma_rows(key_);
    const Plane luma = channel_bytes(src, kLuma);
    const Plane low = channel_bytes(src, conversion_.low);
    const Plane high = channel_bytes(src, conversion_.high);
    const Plane to = dst.pixels();
    const Channels& channels = key_.from->channels;
    const int lead = key_.chroma_phase.x;

    for (int y = rows.begin; y < rows.end; ++y) {
      const int chroma_row = chroma_rows.tap(y).first;
      const auto convert = [&](size_t pair, uint8_t* out, size_t count, size_t ahead) {
        const size_t chroma_at = pair * channels[kChromaU].stride;
        const YuvRow row{luma.row(y) - static_cast<size_t>(lead) * channels[kLuma].stride +
                             2 * pair * channels[kLuma].stride,
                         low.row(chroma_row) + chroma_at, high.row(chroma_row) + chroma_at};
        kernels_.yuv.unscaled_to_8888(*key_.from, row, conversion_.matrix, out, count, {luma.pitch, ahead});
      };
      if (lead) {  // the first pixel is the second of its pair
        sink_.write(to, 0, y, 1, [&](uint8_t* out, size_t) {
          std::array<uint8_t, 8> pair{};
          convert(0, pair.data(), 2, 0);
          std::memcpy(out, &pair[4], 4);
        });
      }
      for_each_piece(key_.dst_size.width - lead, PixelSink::kWidest, [&](size_t x, size_t count) {
        sink_.write(to, x + lead, y, count,
                    [&](uint8_t* out, size_t ahead) { convert(x / 2 + lead, out, count, ahead); });
      });
    }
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

  void run(const Region& src, const Region& dst, Range rows, Scratch /*scratch*/) const override {
    const Plane luma = channel_bytes(src, kLuma);
    const Plane low = channel_bytes(src, conversion_.low);
    const Plane high = channel_bytes(src, conversion_.high);
    const Plane to = dst.pixels();
    for (int y = rows.begin; y < rows.end; ++y)
      kernels_.yuv.halve_to_8888(src.format(), {luma.row(2 * y), low.row(y), high.row(y)}, luma.pitch,
                                 conversion_.matrix, to.row(y), dst.rect.width(), {.dst = to.pitch});
  }

 private:
  const Kernels& kernels_;
  Conversion conversion_;
};

// Filters rows of one channel, or of U and V alike, whether samples are bytes or words.
class ChannelFilter {
 public:
  ChannelFilter(const Axis& axis, Range pixels, Channel channel)
      : layout_{channel.stride, channel.bits > 8 ? 2 : 1, {0, axis.samples()}},
        mask_(static_cast<uint16_t>(channel.largest() << (16 - channel.bits))),
        table_(layout_.bytes == 1 ? Table(ByteFilterTable(axis, pixels, layout_, std::array{0}))
                                  : Table(TapTable<int16_t>(axis, pixels, layout_))) {}

  void run(NarrowBatch batch, size_t count, size_t ahead, const Kernels& kernels) const {
    if (batch.rows == 0) return;
    std::array<ShortRow, 4> short_rows;
    for (int r = 0; r < batch.rows; ++r)
      batch.in[r] = short_rows[r].readable(batch.in[r], layout_.row_bytes());
    if (const auto* bytes = std::get_if<ByteFilterTable>(&table_)) {
      kernels.narrow.filter_bytes(bytes->view(), batch, count, {.src = ahead});
    } else if (const auto* words = std::get_if<TapTable<int16_t>>(&table_)) {
      kernels.narrow.filter_words(words->view(), mask_, batch, count, {.src = ahead});
    }
  }

 private:
  using Table = std::variant<ByteFilterTable, TapTable<int16_t>>;
  SampleLayout layout_;
  uint16_t mask_;
  Table table_;
};

class ScaledPlan final : public Plan {
 public:
  ScaledPlan(const BlitKey& key, const Kernels& kernels)
      : key_(key),
        kernels_(kernels),
        sink_(*key.to, kernels),
        conversion_(key, sink_.layout()),
        blend_(key.to->fits_bytes() ? kernels.yuv.blend_to_8888 : kernels.yuv.blend_to_2101010) {
    const Channels& channels = key.from->channels;
    for (const Range pixels : cut_strips(key, kStrip))
      strips_.push_back({pixels, ChannelFilter(Axis::columns(key), pixels, channels[kLuma]),
                         ChannelFilter(Axis::chroma_columns(key), pixels, channels[kChromaU])});
  }

  void run(const Region& src, const Region& dst, Range rows, Scratch scratch) const override {
    for (const Strip& strip : strips_) run_strip(strip, src, dst.pixels(), rows, scratch);
  }

 private:
  static constexpr int kStrip = PixelSink::kWidest;

  struct Strip {
    Range pixels;
    ChannelFilter luma, chroma;
  };

  // One channel's plane, and two filtered rows of it.
  struct Source {
    Plane plane;
    std::array<Row<int16_t, kStrip>, 2> filtered;

    explicit Source(const Plane& from) : plane(from) {}
    void add(int row, NarrowBatch& batch) { batch.add(plane.row(row), filtered[RowCache::slot(row)].data()); }
    NarrowRows rows(const Tap& tap) {
      return {filtered[RowCache::slot(tap.first)].data(), filtered[RowCache::slot(tap.second)].data(),
              tap.weight()};
    }
  };

  void run_strip(const Strip& strip, const Region& src, const Plane& to, Range rows, Scratch scratch) const {
    auto& luma = scratch.take<Source>(channel_bytes(src, kLuma));
    auto& low = scratch.take<Source>(channel_bytes(src, conversion_.low));
    auto& high = scratch.take<Source>(channel_bytes(src, conversion_.high));
    RowCache luma_cache;
    RowCache chroma_cache;
    const Axis luma_rows = Axis::rows(key_);
    const Axis chroma_rows = Axis::chroma_rows(key_);
    const size_t count = strip.pixels.size();
    const size_t luma_ahead = rows_ahead(key_, luma.plane);
    const size_t chroma_ahead =
        low.plane.pitch * divide_up(key_.chroma_size.height, key_.placement.whole.height);

    for (int y = rows.begin; y < rows.end; ++y) {
      const Tap luma_tap = luma_rows.tap(y);
      NarrowBatch luma_batch;
      luma_cache.require(luma_tap, [&](int row) { luma.add(row, luma_batch); });
      strip.luma.run(luma_batch, count, luma_ahead, kernels_);

      const Tap chroma_tap = chroma_rows.tap(y);
      NarrowBatch chroma_batch;
      chroma_cache.require(chroma_tap, [&](int row) {
        low.add(row, chroma_batch);
        high.add(row, chroma_batch);
      });
      strip.chroma.run(chroma_batch, count, chroma_ahead, kernels_);

      sink_.write(to, strip.pixels.begin, y, count, [&](uint8_t* out, size_t ahead) {
        blend_({luma.rows(luma_tap), low.rows(chroma_tap), high.rows(chroma_tap)}, conversion_.matrix, out,
               count, {.dst = ahead});
      });
    }
  }

  BlitKey key_;
  const Kernels& kernels_;
  PixelSink sink_;
  Conversion conversion_;
  decltype(YuvKernels::blend_to_8888) blend_;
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
