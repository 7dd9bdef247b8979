// POINT between RGB formats: pick whole pixels, convert whichever row is shorter, and repeat finished rows.
#include "blit/routes.h"
#include "blit/row_converter.h"
#include "blit/tables.h"

namespace soft9 {
namespace {

class PointPlan final : public Plan {
 public:
  PointPlan(const BlitKey& key, const Kernels& kernels)
      : key_(key), kernels_(kernels), converter_(*key.from, *key.to, kernels) {
    const Axis columns = Axis::columns(key);
    const int bytes = converts_first() ? key.to->bytes : key.from->bytes;
    for (const Range pixels : cut_strips(key, kStripBytes / std::max(key.from->bytes, key.to->bytes))) {
      const Range span = converts_first() ? columns.span(pixels) : Range{0, columns.samples()};
      strips_.push_back({pixels, span, point_table(columns, pixels, {bytes, bytes, span})});
    }
  }

  void run(const Region& src, const Region& dst, Range rows, Scratch scratch) const override {
    const Axis axis = Axis::rows(key_);
    const Plane from = src.pixels();
    const Plane to = dst.pixels();
    for (const Strip& strip : strips_) {
      const size_t bytes = static_cast<size_t>(strip.pixels.size()) * key_.to->bytes;
      for (int y = rows.begin, previous = -1; y < rows.end; ++y) {
        const int source = axis.tap(y).first;
        uint8_t* const out = to.row(y) + static_cast<size_t>(strip.pixels.begin) * key_.to->bytes;
        if (source == previous) {
          kernels_.copy.copy(out - to.pitch, to.pitch, out, to.pitch, bytes, 1);
        } else {
          pick(strip, from.row(source) + static_cast<size_t>(strip.span.begin) * key_.from->bytes, out,
               scratch);
        }
        previous = source;
      }
    }
  }

 private:
  static constexpr int kStripBytes = 8192;

  struct Strip {
    Range pixels;
    Range span;
    ShuffleTable table;
  };

  [[nodiscard]] bool converts_first() const {
    return key_.from != key_.to && key_.src_size.width < key_.placement.whole.width;
  }

  void pick(const Strip& strip, const uint8_t* in, uint8_t* out, Scratch scratch) const {
    const size_t count = strip.pixels.size();
    auto& between = scratch.take<Row<uint8_t, kStripBytes>>();
    ShortRow short_row;
    if (converts_first()) {
      const size_t bytes = static_cast<size_t>(strip.span.size()) * key_.to->bytes;
      converter_.convert(in, between.data(), strip.span.size());
      kernels_.copy.shuffle(strip.table.view(), short_row.readable(between.data(), bytes), out,
                            count * key_.to->bytes);
      return;
    }
    in = short_row.readable(in, static_cast<size_t>(strip.span.size()) * key_.from->bytes);
    kernels_.copy.shuffle(strip.table.view(), in, key_.from == key_.to ? out : between.data(),
                          count * key_.from->bytes);
    if (key_.from != key_.to) converter_.convert(between.data(), out, count);
  }

  BlitKey key_;
  const Kernels& kernels_;
  RowConverter converter_;
  std::vector<Strip> strips_;
};

}  // namespace

OwnedPlan plan_point(const BlitKey& key, const Kernels& kernels) {
  return std::make_unique<PointPlan>(key, kernels);
}

}  // namespace soft9
