// POINT between RGB formats: pick whole pixels, and convert on whichever side has fewer.
#include "blit/band_reader.h"
#include "blit/routes.h"

namespace soft9 {
namespace {

class PointPlan final : public Plan {
 public:
  PointPlan(const BlitKey& key, const Kernels& kernels)
      : kernels_(kernels),
        reader_(key, key.src_size.width < key.placement.whole.width ? *key.to : *key.from, kernels),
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

}  // namespace

OwnedPlan plan_point(const BlitKey& key, const Kernels& kernels) {
  return std::make_unique<PointPlan>(key, kernels);
}

}  // namespace soft9
