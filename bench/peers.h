// Other libraries doing a workload, each in every way that it offers.
#pragma once

#include <array>
#include <cstdint>
#include <functional>
#include <memory>
#include <stdexcept>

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
  static Picture in(const D3DLOCKED_RECT& locked, D3DFORMAT format, int surface_height, const RECT& rect);
  static Picture allocate(D3DFORMAT format, Size size);

  [[nodiscard]] Size plane_size(int plane) const;  // in bytes and rows
  [[nodiscard]] Picture sized(Size smaller) const;
  [[nodiscard]] Picture rows(int first, int end) const;  // from an even one
};

struct Task {
  Picture src, dst;
  bool linear;
  int threads = 1;
  [[nodiscard]] bool scales() const { return src.size != dst.size; }
};

// Throws if the library reports a failure.
using Step = std::function<void(const Picture& from, const Picture& to)>;

inline void succeeds(bool success, const char* function) {
  if (!success) throw std::runtime_error(std::string(function) + " failed");
}

// A way to do a task, and any other of the same formats that is no larger.
struct Route {
  std::string name;
  Step run;
};
using Routes = std::vector<Route>;

// What a library can do with a task's formats, from which its routes are put together. Any may be empty.
struct Abilities {
  std::string library;
  Step convert;       // at equal size
  Step scale_rgb;     // in the destination's format
  Step scale_source;  // in the source's format
};
Routes routes_of(const Abilities& abilities, const Task& task);

Routes libyuv_routes(const Task& task);
Routes pixman_routes(const Task& task);
Routes swscale_routes(const Task& task);
Routes opencv_routes(const Task& task);
Routes sdl_routes(const Task& task);
Routes zimg_routes(const Task& task);

// On two threads. Each half is stretched by itself, which moves the seam by less than a row.
Routes in_two_bands(Routes (*routes_for)(const Task&), const Task& task);

// Every library's. On two threads, OpenCV and libswscale use their own, and the others get half the rows
// each.
Routes peer_routes(const Task& task);

// Reads the source once and writes the destination once, in each of a few ways.
Routes floor_routes(const Task& task);

}  // namespace bench
