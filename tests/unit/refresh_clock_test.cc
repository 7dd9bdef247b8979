#include "runtime/refresh_clock.h"

#include <gtest/gtest.h>

namespace soft9 {
namespace {

TEST(RefreshClock, TelevisionsRatesAreWholeOnesOverAThousandAndOne) {
  for (const auto& [reported, real] : {std::pair{59, 60 / 1.001},
                                       {29, 30 / 1.001},
                                       {23, 24 / 1.001},
                                       {119, 120 / 1.001},
                                       {60, 60},
                                       {50, 50},
                                       {75, 75}}) {
    const RefreshClock clock(reported);
    const std::chrono::duration<double> thousand =
        clock.time_of(RefreshClock::Refresh{1000}) - clock.time_of(RefreshClock::Refresh{0});
    EXPECT_NEAR(1000 / thousand.count(), real, 1e-4) << reported;
  }
}

}  // namespace
}  // namespace soft9
