#include "peers.h"

#include <sys/mman.h>

#include <cstring>

#ifdef __SSE2__
#include <emmintrin.h>
#endif

#include "rig.h"

namespace bench {
namespace {

int pixel_bytes(D3DFORMAT format) {
  if (format == kNv12 || format == kYv12) return 1;
  return format == D3DFMT_R5G6B5 || format == D3DFMT_YUY2 || format == kP010 ? 2 : 4;
}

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
void touch_once(const Task& task, void (*write)(uint8_t*, size_t)) {
  const Size out = task.dst.plane_size(0);
  std::array<int, 3> next{};
  for (int y = 0; y < out.height; ++y) {
    for (int p = 0; p < 3 && task.src.planes[p]; ++p) {
      const Size in = task.src.plane_size(p);
      for (; next[p] < (y + 1) * in.height / out.height; ++next[p])
        read_row(task.src.planes[p] + static_cast<size_t>(next[p]) * task.src.pitches[p], in.width);
    }
    write(task.dst.planes[0] + static_cast<size_t>(y) * task.dst.pitches[0], out.width);
  }
}

}  // namespace

Size Picture::plane_size(int plane) const {
  const int bytes = size.width * pixel_bytes(format);
  return plane == 0 ? Size{bytes, size.height} : Size{format == kYv12 ? bytes / 2 : bytes, size.height / 2};
}

Picture Picture::in(const D3DLOCKED_RECT& locked, D3DFORMAT format, int surface_height, POINT at, Size size) {
  auto* const base = static_cast<uint8_t*>(locked.pBits);
  const ptrdiff_t pitch = locked.Pitch;
  const ptrdiff_t left = ptrdiff_t{at.x} * pixel_bytes(format);
  Picture picture{format, size, {base + at.y * pitch + left}, {locked.Pitch}};
  uint8_t* const chroma = base + pitch * surface_height;
  if (format == kYv12) {
    picture.planes[2] = chroma + at.y / 2 * (pitch / 2) + left / 2;
    picture.planes[1] = picture.planes[2] + pitch / 2 * (surface_height / 2);
    picture.pitches[1] = picture.pitches[2] = locked.Pitch / 2;
  } else if (is_planar(format)) {
    picture.planes[1] = chroma + at.y / 2 * pitch + left;
    picture.pitches[1] = locked.Pitch;
  }
  return picture;
}

// Aligned and on huge pages, as soft9's surfaces are.
Picture Picture::allocate(D3DFORMAT format, Size size) {
  constexpr size_t kHugePage = 2 << 20;
  const int pitch = (size.width * pixel_bytes(format) + 127) / 128 * 128;
  const int rows = (size.height + 1) / 2 * 2;
  const size_t bytes = (size_t{2} * pitch * rows / kHugePage + 1) * kHugePage;
  const std::shared_ptr<uint8_t> memory(static_cast<uint8_t*>(std::aligned_alloc(kHugePage, bytes)),
                                        std::free);
  madvise(memory.get(), bytes, MADV_HUGEPAGE);
  Picture picture = in({pitch, memory.get()}, format, rows, {}, size);
  picture.memory = memory;
  return picture;
}

void add_routes(const Abilities& can, const Task& task, std::vector<Contender>& out) {
  const auto add = [&](const std::string& how, const Step& first, const Step& second, D3DFORMAT format,
                       Size size) {
    if (!first || !second) return;
    out.push_back({can.library + how, [=, between = Picture::allocate(format, size)] {
                     first(task.src, between);
                     second(between, task.dst);
                   }});
  };
  if (!task.scales() || task.src.format == task.dst.format) {
    if (const Step step = task.scales() ? can.scale_rgb : can.convert)
      out.push_back({can.library, [=] { step(task.src, task.dst); }});
    return;
  }
  add(", convert first", can.convert, can.scale_rgb, task.dst.format, task.src.size);
  add(", scale first", can.scale_source, can.convert, task.src.format, task.dst.size);
}

void add_floors(const Task& task, std::vector<Contender>& out) {
  out.push_back({"floor", [=] { touch_once(task, write_row); }});
  out.push_back({"floor", [=] { touch_once(task, stream_row); }});
  if (task.src.format == task.dst.format && !task.scales() && task.src.pitches[0] == task.dst.pitches[0]) {
    const size_t bytes =
        static_cast<size_t>(task.src.pitches[0]) * (task.src.size.height - 1) + task.src.plane_size(0).width;
    out.push_back({"floor", [=] { std::memcpy(task.dst.planes[0], task.src.planes[0], bytes); }});
  }
}

}  // namespace bench
