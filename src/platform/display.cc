#include "platform/display.h"

#include <cstdlib>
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
  std::vector<DisplayMode> modes = real_modes();
  modes.push_back(real_mode());
  const int desktop_hertz = desktop_mode().hertz;
  const Size largest = largest_scaled_size();
  for (const Size size : kCustomarySizes) {
    if (!Rect::of(size).inside(largest)) continue;
    // Programs ask for the first two without looking.
    for (const int hertz : {60, 75, desktop_hertz}) modes.push_back({size, hertz});
  }
  std::ranges::sort(modes, {},
                    [](const DisplayMode& m) { return std::tuple(m.size.width, m.size.height, m.hertz); });
  modes.erase(std::unique(modes.begin(), modes.end()), modes.end());
  return modes;
}

std::optional<DisplayMode> find_mode(const std::vector<DisplayMode>& modes, const DisplayMode& wanted) {
  const int hertz = wanted.hertz ? wanted.hertz : desktop_mode().hertz;
  std::optional<DisplayMode> nearest;
  for (const DisplayMode& mode : modes) {
    if (mode.size != wanted.size || (wanted.hertz && mode.hertz != hertz)) continue;
    if (!nearest || std::abs(mode.hertz - hertz) < std::abs(nearest->hertz - hertz)) nearest = mode;
  }
  return nearest;
}

}  // namespace soft9
