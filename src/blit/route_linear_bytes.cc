// LINEAR between RGB formats of up to 8 bits a channel, as four interleaved narrow values a pixel.
#include "blit/routes.h"
#include "blit/row_converter.h"
#include "blit/tables.h"

namespace soft9 {
namespace {

// Halves round up. But where a channel was rounded on its way to 8 bits, halves are that rounding's doing,
// and always going up would be a bias: there every other pixel goes down. A missing alpha is made to
// overflow.
Rounding rounding_for(const Format& from, const Format& layout) {
  constexpr int16_t kHalf = 1 << (kNarrowShift - 1);
  Rounding rounding{};
  for (int c = 0; c < 4; ++c) {
    const Channel channel = from.channels[c];
    const int byte = c == kAlpha ? 3 : layout.channels[c].shift / 8;
    rounding[byte] = c == kAlpha && !channel.present() ? 255 << kNarrowShift : kHalf;
    rounding[4 + byte] =
        static_cast<int16_t>(rounding[byte] - (channel.present() && 255 % channel.largest() != 0));
  }
  return rounding;
}

class LinearBytesPlan final : public Plan {
 public:
  LinearBytesPlan(const BlitKey& key, const Kernels& kernels)
      : key_(key),
        kernels_(kernels),
        sink_(*key.to, kernels),
        input_(key.from->is_8888() ? *key.from : kA8R8G8B8),
        expander_(*key.from, input_, kernels),
        // Each source row serves about one destination row, so keeping it filtered would not pay.
        fused_(2 * key.src_size.height >= 3 * key.placement.whole.height),
        rounding_(rounding_for(*key.from, sink_.layout())) {
    std::array<int, 4> order{0, 1, 2, 3};
    for (int c = 0; c < 3; ++c) order[sink_.layout().channels[c].shift / 8] = input_.channels[c].shift / 8;

    const Axis columns = Axis::columns(key);
    for (const Range pixels :
         cut_strips(key, fused_ ? PixelSink::kWidest : kStrip, expands() ? kSpan : kMaxSide)) {
      const SampleLayout layout{4, 4, expands() ? columns.span(pixels) : Range{0, columns.samples()}};
      strips_.push_back({pixels, layout, ByteFilterTable(columns, pixels, layout, order)});
    }
  }

  void run(const Region& src, const Region& dst, Range rows, Scratch scratch) const override {
    for (const Strip& strip : strips_) run_strip(strip, src.pixels(), dst.pixels(), rows, scratch);
  }

 private:
  static constexpr int kStrip = 512;
  static constexpr int kSpan = 2048;

  struct Strip {
    Range pixels;
    SampleLayout layout;
    ByteFilterTable table;
  };

  [[nodiscard]] bool expands() const { return &input_ != key_.from; }

  void run_strip(const Strip& strip, const Plane& from, const Plane& to, Range rows, Scratch scratch) const {
    auto& expanded = scratch.take<std::array<Row<uint8_t, size_t{4} * kSpan>, 2>>();
    std::array<ShortRow, 2> short_rows;
    const auto source = [&](int row) {
      const Range span = strip.layout.present;
      const uint8_t* pixels = from.row(row) + static_cast<size_t>(span.begin) * key_.from->bytes;
      if (expands()) {
        expander_.convert(pixels, expanded[RowCache::slot(row)].data(), span.size());
        pixels = expanded[RowCache::slot(row)].data();
      }
      return short_rows[RowCache::slot(row)].readable(pixels, strip.layout.row_bytes());
    };

    std::array<const uint8_t*, 2> unfiltered{};
    auto& filtered = scratch.take<std::array<Row<int16_t, size_t{4} * kStrip>, 2>>();
    RowCache cache;
    const Axis axis = Axis::rows(key_);
    const ByteFilter filter = strip.table.view();
    const size_t count = strip.pixels.size();
    const size_t src_ahead = expands() ? 0 : rows_ahead(key_, from);
    for (int y = rows.begin; y < rows.end;) {
      // Destination rows between the same two source rows are made together.
      Tap tap = axis.tap(y);
      std::array<Weight, 4> weights{tap.weight()};
      int together = 1;
      for (; !fused_ && together < sink_.rows_at_once(4) && y + together < rows.end; ++together) {
        const Tap next = axis.tap(y + together);
        if (next.first != tap.first) break;
        tap.second = std::max(tap.second, next.second);
        weights[together] = next.weight();
      }

      NarrowBatch batch;
      cache.require(tap, [&](int row) {
        const int slot = RowCache::slot(row);
        unfiltered[slot] = source(row);
        batch.add(unfiltered[slot], filtered[slot].data());
      });
      const int first = RowCache::slot(tap.first);
      const int second = RowCache::slot(tap.second);
      sink_.write(to, strip.pixels.begin, y, count, [&](uint8_t* out, size_t pitch) {
        if (fused_) {
          kernels_.narrow.filter_blend_8888(filter, unfiltered[first], unfiltered[second], weights[0],
                                            rounding_, out, count, {src_ahead, pitch});
          return;
        }
        if (batch.rows)
          kernels_.narrow.filter_bytes(filter, batch, 4 * round_up(count, 8), {.src = src_ahead});
        kernels_.narrow.blend_8888(filtered[first].data(), filtered[second].data(),
                                   std::span(weights).first(together), rounding_, {out, pitch}, count);
      });
      y += together;
    }
  }

  BlitKey key_;
  const Kernels& kernels_;
  PixelSink sink_;
  const Format& input_;  // what the filter reads
  RowConverter expander_;
  bool fused_;
  Rounding rounding_;
  std::vector<Strip> strips_;
};

class HalvePlan final : public Plan {
 public:
  HalvePlan(const BlitKey& key, const Kernels& kernels)
      : kernels_(kernels), converter_(*key.from, *key.to, kernels) {}

  void run(const Region& src, const Region& dst, Range rows, Scratch /*scratch*/) const override {
    const Plane from = src.pixels();
    for (int y = rows.begin; y < rows.end; ++y) {
      uint8_t* const out = dst.pixels().row(y);
      kernels_.narrow.halve_8888(from.row(2 * y), from.pitch, out, dst.rect.width());
      if (src.format() != dst.format()) converter_.convert(out, out, dst.rect.width());
    }
  }

 private:
  const Kernels& kernels_;
  RowConverter converter_;
};

}  // namespace

OwnedPlan plan_halve(const BlitKey& key, const Kernels& kernels) {
  return std::make_unique<HalvePlan>(key, kernels);
}

OwnedPlan plan_linear_bytes(const BlitKey& key, const Kernels& kernels) {
  return std::make_unique<LinearBytesPlan>(key, kernels);
}

}  // namespace soft9
