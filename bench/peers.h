// Other libraries doing a workload, each in every way that it offers.
#pragma once

#include <array>
#include <cstdint>
#include <memory>

#include "timing.h"
#include "workloads.h"

namespace bench {

// Planar chroma is U, then V.
struct Picture {
  D3DFORMAT format{};
  Size size;
  std::array<uint8_t*, 3> planes{};
  std::array<int, 3> pitches{};
  std::shared_ptr<uint8_t> memory;  // of an intermediate picture

  // A rectangle of a locked surface that has `surface_height` rows.
  static Picture in(const D3DLOCKED_RECT& locked, D3DFORMAT format, int surface_height, POINT at, Size size);
  static Picture allocate(D3DFORMAT format, Size size);

  [[nodiscard]] Size plane_size(int plane) const;  // in bytes and rows
};

struct Task {
  Picture src, dst;
  bool linear;
  [[nodiscard]] bool scales() const { return src.size != dst.size; }
};

using Step = std::function<void(const Picture& from, const Picture& to)>;

// What a library can do with a task's formats, from which its routes are put together. Any may be empty.
struct Abilities {
  std::string library;
  Step convert;       // at equal size
  Step scale_rgb;     // in the destination's format
  Step scale_source;  // in the source's format
};
void add_routes(const Abilities& abilities, const Task& task, std::vector<Contender>& out);

void add_libyuv(const Task& task, std::vector<Contender>& out);
void add_pixman(const Task& task, std::vector<Contender>& out);
void add_swscale(const Task& task, std::vector<Contender>& out);
void add_opencv(const Task& task, std::vector<Contender>& out);
void add_sdl(const Task& task, std::vector<Contender>& out);

// Reads the source once and writes the destination once, in each of a few ways.
void add_floors(const Task& task, std::vector<Contender>& out);

}  // namespace bench
