#include "platform/display.h"

#include <tuple>

#include "base/process.h"

namespace soft9 {
namespace {

constexpr Size kCustomarySizes[] = {{640, 480},  {720, 480},  {720, 576},   {800, 600},
                                    {1024, 768}, {1280, 720}, {1280, 800},  {1280, 1024},
                                    {1366, 768}, {1600, 900}, {1680, 1050}, {1920, 1080}};

std::optional<DisplayMode> g_pretended;

}  // namespace

void pretend_mode(std::optional<DisplayMode> mode) {
  const std::lock_guard lock(process_mutex(ProcessTable::Display));
  g_pretended = mode;
}

DisplayMode current_mode() {
  const DisplayMode real = real_mode();
  const std::lock_guard lock(process_mutex(ProcessTable::Display));
  return g_pretended.value_or(real);
}

std::vector<DisplayMode> display_modes() {
  const DisplayMode real = real_mode();
  std::vector<DisplayMode> modes = real_modes();
  modes.push_back(real);
  const Size largest = largest_scaled_size();
  for (const Size size : kCustomarySizes) {
    if (!Rect::of(size).inside(largest)) continue;
    modes.push_back({size});  // programs ask for 60 Hz without looking
    modes.push_back({size, real.hertz});
  }
  std::ranges::sort(modes, {},
                    [](const DisplayMode& m) { return std::tuple(m.size.width, m.size.height, m.hertz); });
  modes.erase(std::unique(modes.begin(), modes.end()), modes.end());
  return modes;
}

DisplayMode with_real_rate(DisplayMode mode) {
  if (mode.hertz == 0) mode.hertz = real_mode().hertz;
  return mode;
}

std::optional<DisplayMode> find_mode(const std::vector<DisplayMode>& modes, const DisplayMode& wanted) {
  auto found = std::ranges::find(modes, with_real_rate(wanted));
  if (found == modes.end() && !wanted.hertz)
    found = std::ranges::find(modes, wanted.size, &DisplayMode::size);
  return found == modes.end() ? std::nullopt : std::optional(*found);
}

}  // namespace soft9
