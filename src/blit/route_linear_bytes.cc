// LINEAR between RGB formats of up to 8 bits a channel, as four interleaved narrow values a pixel.
#include "blit/routes.h"
#include "blit/row_converter.h"
#include "blit/tables.h"

namespace soft9 {
namespace {

class LinearBytesPlan final : public Plan {
 public:
  LinearBytesPlan(const BlitKey& key, const Kernels& kernels)
      : key_(key),
        kernels_(kernels),
        sink_(*key.to, kernels),
        input_(key.from->is_8888() ? *key.from : kA8R8G8B8),
        expander_(*key.from, input_, kernels),
        // Each source row serves about one destination row, so keeping it filtered would not pay.
        fused_(4 * key.src_size.height >= 5 * key.dst_size.height) {
    std::array<int, 4> order{0, 1, 2, 3};
    for (int c = 0; c < 3; ++c) order[sink_.layout().channels[c].shift / 8] = input_.channels[c].shift / 8;
    if (!input_.channels[kAlpha].present() || !sink_.layout().channels[kAlpha].present()) ones_ = 0xFF000000;

    const Axis columns = Axis::columns(key);
    for (const Range pixels : cut_strips(key.dst_size.width, fused_ ? PixelSink::kWidest : kStrip,
                                         expands() ? key.src_size.width : 0, kSpan)) {
      const SampleLayout layout{4, 4, expands() ? columns.span(pixels) : Range{0, columns.samples()}};
      strips_.push_back({pixels, layout, ByteFilterTable(columns, pixels, layout, order)});
    }
  }

  void run(const Region& src, const Region& dst, Range rows) const override {
    for (const Strip& strip : strips_) run_strip(strip, src.pixels(), dst.pixels(), rows);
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

  void run_strip(const Strip& strip, const Plane& from, const Plane& to, Range rows) const {
    std::array<Row<uint8_t, size_t{4} * kSpan>, 2> expanded;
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
    std::array<Row<int16_t, size_t{4} * kStrip>, 2> filtered;
    RowCache cache;
    const Axis axis = Axis::rows(key_);
    const ByteFilter filter = strip.table.view();
    const size_t count = strip.pixels.size();
    const size_t src_ahead = expands() ? 0 : rows_ahead(key_, from);
    for (int y = rows.begin; y < rows.end; ++y) {
      const Tap tap = axis.tap(y);
      const int first = RowCache::slot(tap.first);
      const int second = RowCache::slot(tap.second);
      NarrowBatch batch;
      cache.require(tap, [&](int row) {
        const int slot = RowCache::slot(row);
        unfiltered[slot] = source(row);
        batch.add(unfiltered[slot], filtered[slot].data());
      });
      sink_.write(to, strip.pixels.begin, y, count, [&](uint8_t* out, size_t dst_ahead) {
        const Ahead ahead{src_ahead, dst_ahead};
        if (fused_) {
          kernels_.narrow.filter_blend_8888(filter, unfiltered[first], unfiltered[second], tap.weight(), ones_, out, count, ahead);
          return;
        }
        if (batch.rows) kernels_.narrow.filter_bytes(filter, batch, 4 * count, ahead);
        kernels_.narrow.blend_8888({filtered[first].data(), filtered[second].data(), tap.weight()}, ones_, out, count, ahead);
      });
    }
  }

  BlitKey key_;
  const Kernels& kernels_;
  PixelSink sink_;
  const Format& input_;  // what the filter reads
  RowConverter expander_;
  bool fused_;
  uint32_t ones_ = 0;
  std::vector<Strip> strips_;
};

}  // namespace

OwnedPlan plan_linear_bytes(const BlitKey& key, const Kernels& kernels) {
  return std::make_unique<LinearBytesPlan>(key, kernels);
}

}  // namespace soft9
