// Built twice: SOFT9_FUZZED_READER is open_y4m or open_dds.
#include <sstream>
#include <vector>

#include "cli/source.h"

extern "C" int LLVMFuzzerTestOneInput(const uint8_t* data, size_t size) try {
  using namespace soft9;
  std::istringstream stream(std::string(reinterpret_cast<const char*>(data), size));
  cli::Input input(stream, "input");
  const auto source = cli::SOFT9_FUZZED_READER(input);
  const Format& format = *source->info.format;
  const Size surface = source->info.surface_size();
  if (surface.area() > 1 << 18) return 0;
  // Without the slack of a real surface, so that any overrun shows.
  const size_t pitch = standard_pitch(format, surface.width);
  std::vector<uint8_t> pixels(image_bytes(format, pitch, surface.height));
  while (source->read({&format, surface, pixels.data(), pitch})) {
  }
  return 0;
} catch (const std::runtime_error&) {
  return 0;  // a message is the right answer to a bad file
}
