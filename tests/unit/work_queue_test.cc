#include "runtime/work_queue.h"

#include <gtest/gtest.h>

#include "blit/blit.h"
#include "blit/fill.h"

namespace soft9 {
namespace {

struct Canvas {
  SharedStorage storage = std::make_shared<Storage>(size_t{64} * 64 * 4);
  Region region{{&kA8R8G8B8, {64, 64}, storage->data(), 256}, {0, 0, 64, 64}};
  [[nodiscard]] uint8_t last_byte() const { return storage->data()[storage->bytes() - 1]; }
};

void submit_fill(WorkQueue& queue, const Canvas& canvas, uint32_t argb) {
  const Fill fill =
      Fill::with_colour(canvas.region, argb, YuvMatrix::Bt601, false, runnable_kernels().back());
  queue.submit({[fill](Range rows, Scratch) { fill.run(rows); }, Stage::Blits, {0, 64}, 4},
               Accesses().add(canvas.storage, Access::Write));
}

TEST(WorkQueue, WaitingRunsOnlyTheJobsThatTheStorageNeeds) {
  const Canvas unrelated, source, target;
  Blitter blitter(runnable_kernels().back(), YuvMatrix::Bt601);
  WorkQueue queue(2);
  queue.hold(true);
  submit_fill(queue, unrelated, 0x11000000);
  submit_fill(queue, source, 0x22000000);
  const Blit blit = blitter.prepare(source.region, target.region, Filter::Point);
  queue.submit({[blit](Range rows, Scratch scratch) { blit.run(rows, scratch); }, Stage::Blits, {0, 64}},
               Accesses().add(source.storage, Access::Read).add(target.storage, Access::Write));
  submit_fill(queue, source, 0x33000000);

  queue.finish(*target.storage);
  EXPECT_EQ(target.last_byte(), 0x22);
  EXPECT_TRUE(queue.delays(*unrelated.storage, Access::Read));
  EXPECT_TRUE(queue.delays(*source.storage, Access::Read));
  queue.finish_all();
  EXPECT_EQ(unrelated.last_byte(), 0x11);
  EXPECT_EQ(source.last_byte(), 0x33);
}

TEST(WorkQueue, IsBoundedAndKeepsStorageAlive) {
  WorkQueue queue(2);
  queue.hold(true);
  std::vector<std::weak_ptr<Storage>> submitted;
  for (int i = 0; i < 300; ++i) {
    const Canvas canvas;
    submit_fill(queue, canvas, 0);
    submitted.push_back(canvas.storage);
  }
  EXPECT_EQ(std::ranges::count(submitted, false, &std::weak_ptr<Storage>::expired), 128);
  queue.finish_all();
  EXPECT_TRUE(submitted.back().expired());
}

}  // namespace
}  // namespace soft9
