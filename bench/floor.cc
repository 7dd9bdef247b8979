#include <cstring>

#ifdef __SSE2__
#include <emmintrin.h>
#endif

#include "peers.h"

namespace bench {
namespace {

// One byte of each cache line brings in all of it.
void read_row(const uint8_t* row, size_t bytes) {
  for (size_t x = 0; x < bytes; x += 64) static_cast<void>(*static_cast<const volatile uint8_t*>(row + x));
}

void write_row(uint8_t* row, size_t bytes) { std::memset(row, 0x55, bytes); }

void stream_row(uint8_t* row, size_t bytes) {
#ifdef __SSE2__
  for (size_t x = -reinterpret_cast<uintptr_t>(row) % 16; x + 16 <= bytes; x += 16)
    _mm_stream_si128(reinterpret_cast<__m128i*>(row + x), _mm_set1_epi8(0x55));
#else
  write_row(row, bytes);
#endif
}

// Moves down both pictures together, as a one-pass blitter does.
template <void (*kWrite)(uint8_t*, size_t)>
void touch_once(const Picture& src, const Picture& dst) {
  const Size out = dst.plane_size(0);
  std::array<int, 3> next{};
  for (int y = 0; y < out.height; ++y) {
    for (int p = 0; p < 3 && src.planes[p]; ++p) {
      const Size in = src.plane_size(p);
      for (; next[p] < (y + 1) * in.height / out.height; ++next[p])
        read_row(src.planes[p] + static_cast<size_t>(next[p]) * src.pitches[p], in.width);
    }
    kWrite(dst.planes[0] + static_cast<size_t>(y) * dst.pitches[0], out.width);
  }
}

void copy_whole(const Picture& src, const Picture& dst) {
  std::memcpy(dst.planes[0], src.planes[0],
              static_cast<size_t>(src.pitches[0]) * (src.size.height - 1) + src.plane_size(0).width);
}

}  // namespace

Routes floor_routes(const Task& task) {
  Routes routes{{"floor, stored", touch_once<write_row>}, {"floor, streamed", touch_once<stream_row>}};
  if (task.src.format == task.dst.format && !task.scales() && task.src.pitches[0] == task.dst.pitches[0])
    routes.push_back({"floor, memcpy", copy_whole});
  return routes;
}

}  // namespace bench
