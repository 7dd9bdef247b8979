#include <gtest/gtest.h>

#include <filesystem>
#include <fstream>
#include <map>

#include "base/cores_posix.h"

namespace soft9 {
namespace {

std::optional<int> quota_with(const std::map<std::string, std::string>& files) {
  std::string root = testing::TempDir() + "soft9-cgroup-XXXXXX";
  root = std::string(mkdtemp(root.data())) + "/";
  for (const auto& [name, text] : files) {
    std::filesystem::create_directories(std::filesystem::path(root + name).parent_path());
    std::ofstream(root + name) << text;
  }
  const std::optional<int> quota = cpu_quota(root);
  std::filesystem::remove_all(root);
  return quota;
}

TEST(Cores, AContainersQuotaIsRoundedUp) {
  EXPECT_EQ(quota_with({{"proc/self/cgroup", "0::/\n"}, {"sys/fs/cgroup/cpu.max", "150000 100000\n"}}), 2);
  EXPECT_EQ(quota_with({{"proc/self/cgroup", "5:cpuset:/x\n4:cpu,cpuacct:/docker/1f\n"},
                        {"sys/fs/cgroup/cpu/cpu.cfs_quota_us", "50000\n"},
                        {"sys/fs/cgroup/cpu/cpu.cfs_period_us", "100000\n"}}),
            1);
}

TEST(Cores, TheTightestGroupAboveCounts) {
  EXPECT_EQ(quota_with({{"proc/self/cgroup", "0::/pods/one/app\n"},
                        {"sys/fs/cgroup/pods/cpu.max", "800000 100000\n"},
                        {"sys/fs/cgroup/pods/one/cpu.max", "300000 100000\n"},
                        {"sys/fs/cgroup/pods/one/app/cpu.max", "max 100000\n"}}),
            3);
}

TEST(Cores, ThereMayBeNoQuota) {
  EXPECT_EQ(quota_with({}), std::nullopt);
  EXPECT_EQ(quota_with({{"proc/self/cgroup", "4:cpu:/\n"},
                        {"sys/fs/cgroup/cpu/cpu.cfs_quota_us", "-1\n"},
                        {"sys/fs/cgroup/cpu/cpu.cfs_period_us", "100000\n"}}),
            std::nullopt);
}

}  // namespace
}  // namespace soft9
