#include "runtime/store_choice.h"

#include <gtest/gtest.h>

#include <deque>

namespace soft9 {
namespace {

// Blits round a ring, on a made-up machine with 32 MiB of cache.
class StoreChoice : public testing::Test {
 protected:
  // Gives how many were streamed.
  int blit(int count, size_t frames, int cached_time, int streamed_time) {
    while (ring_.size() < frames) ring_.emplace_back(nullptr);
    int streamed = 0;
    for (int i = 0; i < count; ++i) {
      const auto [stores, timing] =
          chooser_.choose(nullptr, source_, 0, ring_[turn_++ % frames], frame_bytes_);
      streamed += stores == Stores::Streamed;
      if (timing) timing->add(100, Clock::duration(stores == Stores::Streamed ? streamed_time : cached_time));
    }
    return streamed;
  }

  uint64_t frame_bytes_ = 4 << 20;

 private:
  StoreChooser chooser_{32 << 20};
  Storage source_{nullptr};
  std::deque<Storage> ring_;
  size_t turn_ = 0;
};

TEST_F(StoreChoice, SoonUndoesWhatABusyMomentMadeItChoose) {
  blit(27, 3, 900, 400);
  blit(90, 3, 300, 400);
  EXPECT_EQ(blit(300, 3, 300, 400), 0);
}

TEST_F(StoreChoice, IsNotSwayedToAndFroByBusyMomentsThatKeepComing) {
  for (int i = 0; i < 70; ++i) {
    const int load = i % 29 < 9 ? 2 : 1;  // just as each trial begins
    blit(1, 1, 300 * load, 310 * load);
  }
  EXPECT_EQ(blit(100, 1, 300, 310), 0);
}

TEST_F(StoreChoice, WaitsForTheCacheToFill) {
  for (const int cached_time : {900, 900, 900, 900, 800, 700, 600, 300, 300}) blit(1, 1, cached_time, 400);
  blit(7, 1, 300, 400);
  EXPECT_EQ(blit(100, 1, 300, 400), 0);
}

TEST_F(StoreChoice, StreamsWhatBarelyFitsUnlessTheCacheClearlyWins) {
  blit(120, 6, 300, 315);
  EXPECT_EQ(blit(100, 6, 300, 315), 100);
  blit(600, 6, 300, 345);
  EXPECT_EQ(blit(100, 6, 300, 345), 0);
}

TEST_F(StoreChoice, KeepsWhatFillsLittleMoreThanHalfTheCacheUnlessStreamingWins) {
  blit(100, 5, 300, 300);
  EXPECT_EQ(blit(100, 5, 300, 300), 0);
  blit(600, 5, 300, 270);
  EXPECT_EQ(blit(100, 5, 300, 270), 100);
}

TEST_F(StoreChoice, TakesTheQuickerWayWhateverItGuessed) {
  blit(80, 4, 900, 300);
  EXPECT_EQ(blit(100, 4, 900, 300), 100);
  blit(120, 12, 300, 900);
  EXPECT_EQ(blit(100, 12, 300, 900), 0);
}

TEST_F(StoreChoice, ComesBackToTheCacheInALongRing) {
  frame_bytes_ = 1 << 20;
  blit(1000, 24, 900, 300);
  blit(1000, 24, 300, 900);
  EXPECT_LT(blit(1000, 24, 300, 900), 100);
}

TEST(StoreChoices, OfTwoBlitsToOneSurfaceDoNotStayOnTrial) {
  StoreChooser chooser(32 << 20);
  Storage source(nullptr), target(nullptr);
  struct Idle final : Plan {
    void run(const BlitRows& /*job*/, Scratch /*scratch*/) const override {}
  };
  const Idle video, overlay;
  int streamed = 0;
  for (int i = 0; i < 5000; ++i) {
    const auto [stores, timing] =
        chooser.choose(i > 50 && i % 2 ? &overlay : &video, source, 0, target, 4 << 20);
    streamed += stores == Stores::Streamed;
    if (timing) timing->add(100, Clock::duration(stores == Stores::Streamed ? 900 : 300));
  }
  EXPECT_LT(streamed, 600);
}

TEST_F(StoreChoice, KeepsOneFrameInTheCacheForASmallLoss) {
  blit(20, 1, 330, 300);
  EXPECT_EQ(blit(100, 1, 330, 300), 0);
}

TEST_F(StoreChoice, SeldomTriesTheOtherWayButNoticesAChange) {
  EXPECT_LT(blit(2000, 4, 300, 900), 50);
  blit(600, 4, 900, 300);
  EXPECT_GT(blit(2000, 4, 900, 300), 1900);
}

}  // namespace
}  // namespace soft9
