// Built twice: SOFT9_FUZZED_READER is open_source or open_dds.
#include <sys/mman.h>
#include <unistd.h>

#include <stdexcept>
#include <vector>

#include "cli/libav.h"
#include "cli/source.h"

namespace {

// The name of a file in memory that holds the bytes.
std::string file_of(const uint8_t* data, size_t size) {
  static const int descriptor = memfd_create("input", 0);
  if (ftruncate(descriptor, 0) != 0 || pwrite(descriptor, data, size, 0) != static_cast<ssize_t>(size))
    std::abort();
  return "/proc/self/fd/" + std::to_string(descriptor);
}

}  // namespace

extern "C" int LLVMFuzzerTestOneInput(const uint8_t* data, size_t size) try {
  using namespace soft9;
  // A few bytes can ask a decoder for gigabytes.
  av_max_alloc(1 << 24);
  av_log_set_callback(cli::keep_av_error);
  cli::Input input(file_of(data, size));
  const auto source = cli::SOFT9_FUZZED_READER(input);
  for (int frames = 0; frames < 8 && source->advance(); ++frames) {
    const Format& format = *source->info.format;
    const Size surface = source->info.surface_size();
    if (surface.area() > 1 << 18) break;
    // Without the slack of a real surface, so that any overrun shows.
    const size_t pitch = standard_pitch(format, surface.width);
    std::vector<uint8_t> pixels(image_bytes(format, pitch, surface.height));
    source->copy_to({&format, surface, pixels.data(), pitch});
  }
  return 0;
} catch (const std::runtime_error&) {
  return 0;  // a message is the right answer to a bad file
} catch (const std::bad_alloc&) {
  return 0;
}
