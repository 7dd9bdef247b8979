// POINT between RGB formats: pick whole pixels, and convert on whichever side has fewer.
#include "blit/band_reader.h"
#include "blit/routes.h"

namespace soft9 {
namespace {

const Format& picked_format(const BlitKey& key) {
  return key.src_size.width < key.placement.whole.width ? *key.to : *key.from;
}

class PointPlan final : public Plan {
 public:
  PointPlan(const BlitKey& key, const Kernels& kernels)
      : kernels_(kernels),
        reader_(key, picked_format(key), kernels),
        sink_(reader_.format(), *key.to, kernels) {
    for (const Columns& columns : reader_.strips(sink_.widest()))
      strips_.push_back({columns, point_table(columns)});
  }

  void run(const BlitRows& job, Scratch scratch) const override {
    for (const Strip& strip : strips_)
      reader_.run(job, strip.columns, sink_, scratch,
                  [&](const RowSchedule& schedule, const BandOutput& out) {
                    kernels_.scale.point(strip.table.view(), schedule, out);
                  });
  }

 private:
  struct Strip {
    Columns columns;
    ShuffleTable table;
  };

  const Kernels& kernels_;
  RgbReader reader_;
  PixelSink sink_;
  std::vector<Strip> strips_;
};

// Where a processor can permute whole vectors, pixels of four bytes need no table of shuffles.
class PointWordsPlan final : public Plan {
 public:
  static bool suits(const BlitKey& key, const ScaleKernels& kernels) {
    return kernels.point_words && picked_format(key).bytes == 4 &&
           window_for(key) <= WordPicks::kWidestWindow &&
           4 * span_of(key).size() >= window_for(key) * kernels.shape.bytes;
  }

  PointWordsPlan(const BlitKey& key, const Kernels& kernels)
      : key_(key),
        kernels_(kernels),
        converter_(*key.from, picked_format(key), kernels),
        sink_(picked_format(key), *key.to, kernels),
        span_(span_of(key)),
        sources_(key.dst_size.width + kRowPadding),
        windows_(sources_.size()) {
    const Axis columns = Axis::columns(key);
    const int last_window = span_.size() - kernels.scale.shape.bytes / 4 * window_for(key);
    for (int x = 0; x < std::ssize(sources_); ++x) {
      sources_[x] = columns.tap(std::min(x, key.dst_size.width - 1)).first - span_.begin;
      windows_[x] = std::min(sources_[x], last_window);
    }
  }

  void run(const BlitRows& job, Scratch scratch) const override {
    const Plane whole = job.src.pixels();
    const Plane from{whole.data + static_cast<size_t>(span_.begin) * key_.from->bytes, whole.pitch};
    uint8_t* const copy = scratch.take<Row<uint8_t, size_t{4} * kMaxSide>>().data();
    const bool converts = picked_format(key_) != *key_.from;
    const Axis rows = Axis::rows(key_);
    const int window = window_for(key_);
    int copied = -1;
    sink_.write_rows(
        job, {0, key_.dst_size.width}, scratch, [&](Range made, Range pixels, const RowOutput& out) {
          const WordPicks picks{&sources_[pixels.begin], &windows_[pixels.begin], window};
          for (int y = 0, previous = -1; y < out.rows; ++y) {
            const int row = rows.tap(made.begin + y).first, upcoming = rows.tap(made.begin + y + 2).first;
            if (std::exchange(previous, row) == row && out.stores == Stores::Cached) {
              kernels_.copy.copy({out.row(y - 1).data}, out.row(y), size_t{4} * pixels.size());
              continue;
            }
            if (converts && std::exchange(copied, row) != row)
              converter_.convert({from.row(row), from.pitch}, {copy}, span_.size());
            kernels_.scale.point_words(picks, converts ? copy : from.row(row), from.row(upcoming), out.row(y),
                                       pixels.size());
          }
        });
  }

 private:
  static Range span_of(const BlitKey& key) { return Axis::columns(key).span({0, key.dst_size.width}); }
  static int window_for(const BlitKey& key) {
    return divide_up(key.src_size.width, key.placement.whole.width);
  }

  BlitKey key_;
  const Kernels& kernels_;
  RowConverter converter_;
  PixelSink sink_;
  Range span_;
  std::vector<int32_t> sources_, windows_;
};

}  // namespace

OwnedPlan plan_point(const BlitKey& key, const Kernels& kernels) {
  if (PointWordsPlan::suits(key, kernels.scale)) return std::make_unique<PointWordsPlan>(key, kernels);
  return std::make_unique<PointPlan>(key, kernels);
}

}  // namespace soft9
