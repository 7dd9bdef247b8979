// YUV to RGB of up to 10 bits a channel, or to half floats, in one pass.
#include <cmath>

#include "blit/routes.h"
#include "blit/yuv_rows.h"

namespace soft9 {
namespace {

YuvOutput output_for(const Format& to) {
  if (to.family != Family::Half) return to.fits_bytes() ? YuvOutput::Bytes : YuvOutput::TenBits;
  if (to.bytes == 8) return YuvOutput::FourHalves;
  return to.bytes == 4 ? YuvOutput::TwoHalves : YuvOutput::OneHalf;
}

PixelSink sink_for(const Format& to, const Kernels& kernels) {
  return to.fits_bytes() ? PixelSink::of_8888(to, kernels) : PixelSink(to, to, kernels);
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
    const double unit = std::ldexp(1, 14 - bits), full = full_intensity(output_for(made));
    const double wanted_gain = full * m.luma / unit * 32768, gain = rounded(wanted_gain);
    // The gain has few bits. Words are scaled to make up for that, which cuts off part of a unit. What error
    // is left is made none at middle grey, by moving black.
    const auto word_scale = static_cast<uint16_t>(std::lround(16384 * wanted_gain / gain));
    const double scale = bits > 8 ? word_scale / 16384.0 : 1, cut_off = bits > 8 ? 0.375 : 0;
    const double per_chroma = wanted_gain / gain / m.luma / 2 * 32768;
    matrix = {
        .black = rounded(unit * (m.black * scale + (scale - wanted_gain / gain) / m.luma / 2) - cut_off),
        .low = rounded(by_chroma[low] * per_chroma),
        .high = rounded(by_chroma[high] * per_chroma),
        .middle_by_low = rounded(green_by[low] / by_chroma[low] * 32768),
        .middle_by_high = rounded(green_by[high] / by_chroma[high] * 32768),
        .gain = rounded(wanted_gain),
        .alpha_gain = rounded(full / (std::ldexp(1, 14) - unit) * 32768),
        .word_mask = static_cast<uint16_t>(bits > 8 ? 0xFFFF << (16 - bits) : 0),
        .word_scale = word_scale};
  }
};

class UnscaledPlan final : public Plan {
 public:
  UnscaledPlan(const BlitKey& key, const Kernels& kernels)
      : key_(key),
        kernels_(kernels),
        sink_(sink_for(*key.to, kernels)),
        conversion_(key, sink_.made()),
        chroma_rows_(key.dst_size.height) {
    const Axis axis = Axis::chroma_rows(key);
    for (int y = 0; y < key.dst_size.height; ++y) chroma_rows_[y] = axis.tap(y).first;
  }

  void run(const BlitRows& job, Scratch scratch) const override {
    const YuvPlanes planes(job.src, conversion_.low, conversion_.high);
    const Channels& channels = key_.from->channels;
    const int lead = key_.chroma_phase.x;
    // From the first pixel of a pair.
    const auto convert = [&](int y, ptrdiff_t x, const RowOutput& out, size_t count) {
      kernels_.yuv.unscaled(
          {key_.from, conversion_.matrix, output_for(sink_.made()), &chroma_rows_[y]},
          planes.from(y, 0, x * channels[kLuma].stride, (x + lead) / 2 * channels[kChromaU].stride), out,
          count);
    };
    sink_.write_rows(job, {0, lead}, scratch, [&](Range rows, Range, const RowOutput& out) {
      for (int y = 0; y < out.rows; ++y) {
        std::array<uint8_t, 8> pair{};
        convert(rows.begin + y, -1, {pair.data()}, 2);
        std::memcpy(out.row(y).data, &pair[4], 4);
      }
    });
    sink_.write_rows(job, {lead, key_.dst_size.width}, scratch,
                     [&](Range rows, Range pixels, const RowOutput& out) {
                       convert(rows.begin, pixels.begin, out, pixels.size());
                     });
  }

 private:
  BlitKey key_;
  const Kernels& kernels_;
  PixelSink sink_;
  Conversion conversion_;
  std::vector<int> chroma_rows_;
};

class YuvRowsPlan final : public Plan {
 public:
  YuvRowsPlan(const BlitKey& key, const Kernels& kernels)
      : kernels_(kernels),
        conversion_(key, *key.to),
        luma_rows_(row_taps(Axis::rows(key), key.dst_size.height)),
        chroma_rows_(row_taps(Axis::chroma_rows(key), key.dst_size.height)) {}

  void run(const BlitRows& job, Scratch scratch) const override {
    uint8_t* const rows = scratch.take<Row<uint8_t, BlendedYuv::kRows * BlendedYuv::kRowBytes>>().data();
    const Plane to = job.dst.pixels();
    const int y = job.rows.begin;
    kernels_.yuv.blend_to_8888(
        {&job.src.format(), conversion_.matrix, &luma_rows_[y], &chroma_rows_[y], rows},
        YuvPlanes(job.src, conversion_.low, conversion_.high).from(0, 0),
        {to.row(y), to.pitch, job.stores, job.rows.size()}, job.dst.rect.width());
  }

 private:
  const Kernels& kernels_;
  Conversion conversion_;
  RowTaps luma_rows_, chroma_rows_;
};

// Each destination row lies between two luma rows, and with 4:2:0 exactly on a chroma row.
class HalveYuvPlan final : public Plan {
 public:
  HalveYuvPlan(const BlitKey& key, const Kernels& kernels) : kernels_(kernels), conversion_(key, *key.to) {}

  void run(const BlitRows& job, Scratch /*scratch*/) const override {
    const YuvPlanes planes(job.src, conversion_.low, conversion_.high);
    const Plane to = job.dst.pixels();
    const int y = job.rows.begin;
    kernels_.yuv.halve_to_8888(job.src.format(), planes.from(2 * y, y), conversion_.matrix,
                               {to.row(y), to.pitch, job.stores, job.rows.size()}, job.dst.rect.width());
  }

 private:
  const Kernels& kernels_;
  Conversion conversion_;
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
        sink_(sink_for(*key.to, kernels)),
        conversion_(key, sink_.made()),
        luma_rows_(row_taps(Axis::rows(key), key.dst_size.height)),
        chroma_rows_(row_taps(Axis::chroma_rows(key), key.dst_size.height)),
        splits_(SplitRows::suits(*key.from, kernels.scale.shape)) {
    Channel luma = key.from->channels[kLuma], chroma = key.from->channels[kChromaU];
    if (splits_) luma.stride = chroma.stride = 1;
    for (const Range pixels : cut_strips(key, sink_.widest(), splits_ ? SplitRows::kWidest : kMaxSide))
      strips_.push_back({pixels,
                         {Axis::columns(key), pixels, luma, kLumaUnit, kernels.scale.shape},
                         {Axis::chroma_columns(key), pixels, chroma, kChromaUnit, kernels.scale.shape}});
  }

  void run(const BlitRows& job, Scratch scratch) const override {
    const YuvPlanes planes(job.src, conversion_.low, conversion_.high);
    for (const Strip& strip : strips_) {
      Scratch rest = scratch;
      const SampleLayout &luma = strip.luma.layout, &chroma = strip.chroma.layout;
      if (splits_) {
        auto& source = rest.take<SplitRows>(key_, planes, luma.present, chroma.present, kernels_.yuv);
        run_strip(job, strip, source, rest);
      } else {
        auto& source = rest.take<RowsInPlace>(key_, planes, luma, chroma);
        run_strip(job, strip, source, rest);
      }
    }
  }

 private:
  struct Strip {
    Range pixels;
    ChannelColumns luma, chroma;
  };

  template <class Source>
  void run_strip(const BlitRows& job, const Strip& strip, Source& source, Scratch scratch) const {
    const YuvFilters filters{.luma = strip.luma.table.view(),
                             .chroma = strip.chroma.table.view(),
                             .to_high_chroma = source.to_high_chroma(),
                             .to_alpha = source.to_alpha(),
                             .picks = key_.filter == Filter::Point};
    auto& band = scratch.take<BandMemory>();
    const auto look_ahead = [&](Range rows) {
      source.look_ahead(luma_rows_, chroma_rows_, rows, band.upcoming);
    };
    band.for_each_band(key_, job.rows, look_ahead, [&](Range rows) {
      RowCursor luma(luma_rows_), chroma(chroma_rows_);
      for (int y = rows.begin; y < rows.end; ++y) {
        const BandRow::Weights weights{twice(luma.move_to(y)), twice(chroma.move_to(y))};
        for (bool writes = false; !writes;) {
          const uint8_t* const luma_row = luma.read([&](int row) { return source.luma(row); });
          const uint8_t* const chroma_row = chroma.read([&](int row) { return source.chroma(row); });
          writes = !luma.lacks_rows() && !chroma.lacks_rows();
          band.schedule.rows[band.schedule.count++] = {luma_row, chroma_row, weights, writes};
        }
      }
      sink_.write(job, strip.pixels, rows, scratch, [&](const RowOutput& out) {
        kernels_.scale.yuv(filters, band.schedule, conversion_.matrix, output_for(sink_.made()),
                           band.lent_to(out, row_bytes(sink_.made(), strip.pixels.size())));
      });
    });
  }

  BlitKey key_;
  const Kernels& kernels_;
  PixelSink sink_;
  Conversion conversion_;
  RowTaps luma_rows_, chroma_rows_;
  bool splits_;
  std::vector<Strip> strips_;
};

}  // namespace

OwnedPlan plan_yuv_unscaled(const BlitKey& key, const Kernels& kernels) {
  return std::make_unique<UnscaledPlan>(key, kernels);
}
OwnedPlan plan_yuv_rows(const BlitKey& key, const Kernels& kernels) {
  return std::make_unique<YuvRowsPlan>(key, kernels);
}
OwnedPlan plan_yuv_halve(const BlitKey& key, const Kernels& kernels) {
  return std::make_unique<HalveYuvPlan>(key, kernels);
}
OwnedPlan plan_yuv_scaled(const BlitKey& key, const Kernels& kernels) {
  return std::make_unique<ScaledPlan>(key, kernels);
}

}  // namespace soft9
