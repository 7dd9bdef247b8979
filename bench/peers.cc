#include "peers.h"

#include <sys/mman.h>

#include <atomic>
#include <chrono>
#include <thread>

#include "rig.h"

namespace bench {
namespace {

int pixel_bytes(D3DFORMAT format) {
  if (format == kNv12 || format == kYv12) return 1;
  return format == D3DFMT_R5G6B5 || format == D3DFMT_YUY2 || format == kP010 ? 2 : 4;
}

// Does half of a task while the caller does the other. Like soft9's workers, it spins briefly before it
// sleeps.
class SecondThread {
 public:
  SecondThread() {
    std::thread([this] { work(); }).detach();
  }

  void run(const std::function<void()>& mine, const std::function<void()>& its) {
    job_ = &its;
    job_.notify_one();
    mine();
    while (job_) std::this_thread::yield();
  }

 private:
  [[noreturn]] void work() {
    for (;;) {
      const auto patience = std::chrono::steady_clock::now() + std::chrono::microseconds(200);
      while (!job_ && std::chrono::steady_clock::now() < patience) {
      }
      job_.wait(nullptr);
      (*job_)();
      job_ = nullptr;
    }
  }

  std::atomic<const std::function<void()>*> job_ = nullptr;
};

}  // namespace

Size Picture::plane_size(int plane) const {
  const int bytes = size.width * pixel_bytes(format);
  return plane == 0 ? Size{bytes, size.height} : Size{format == kYv12 ? bytes / 2 : bytes, size.height / 2};
}

Picture Picture::in(const D3DLOCKED_RECT& locked, D3DFORMAT format, int surface_height, const RECT& rect) {
  const POINT at{rect.left, rect.top};
  const Size size{rect.right - rect.left, rect.bottom - rect.top};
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
  Picture picture = in({pitch, memory.get()}, format, rows, {0, 0, size.width, size.height});
  picture.memory = memory;
  return picture;
}

Picture Picture::sized(Size smaller) const { return {format, smaller, planes, pitches}; }

Picture Picture::rows(int first, int end) const {
  Picture part = sized({size.width, end - first});
  for (int p = 0; p < 3 && planes[p]; ++p)
    part.planes[p] += static_cast<ptrdiff_t>(p ? first / 2 : first) * pitches[p];
  return part;
}

Routes routes_of(const Abilities& can, const Task& task) {
  Routes routes;
  if (!task.scales() || task.src.format == task.dst.format) {
    if (const Step step = task.scales() ? can.scale_rgb : can.convert) routes.push_back({can.library, step});
    return routes;
  }
  const auto add = [&](const std::string& how, const Step& first, const Step& second, bool scales_first) {
    if (!first || !second) return;
    const Picture room = scales_first ? Picture::allocate(task.src.format, task.dst.size)
                                      : Picture::allocate(task.dst.format, task.src.size);
    routes.push_back({can.library + how, [=](const Picture& from, const Picture& to) {
                        const Picture between = room.sized(scales_first ? to.size : from.size);
                        first(from, between);
                        second(between, to);
                      }});
  };
  add(", convert first", can.convert, can.scale_rgb, false);
  add(", scale first", can.scale_source, can.convert, true);
  return routes;
}

Routes in_two_bands(Routes (*routes_for)(const Task&), const Task& task) {
  const auto half = [](const Picture& p, int which) {
    const int middle = p.size.height / 4 * 2;
    return which ? p.rows(middle, p.size.height) : p.rows(0, middle);
  };
  const auto routes = [&](int which) {
    return routes_for({half(task.src, which), half(task.dst, which), task.linear});
  };
  static SecondThread& second = *new SecondThread;
  const Routes upper = routes(0), lower = routes(1);
  Routes both;
  for (size_t i = 0; upper.size() == lower.size() && i < upper.size(); ++i)
    both.push_back({upper[i].name + ", in bands",
                    [=, top = upper[i].run, bottom = lower[i].run](const Picture& a, const Picture& b) {
                      second.run([&] { top(half(a, 0), half(b, 0)); },
                                 [&] { bottom(half(a, 1), half(b, 1)); });
                    }});
  return both;
}

Routes peer_routes(const Task& task) {
  Routes all;
  const auto add = [&](const Routes& some) { all.insert(all.end(), some.begin(), some.end()); };
  for (const auto routes : {swscale_routes, opencv_routes}) add(routes(task));
  for (const auto routes : {libyuv_routes, pixman_routes, sdl_routes, zimg_routes})
    add(task.threads == 1 ? routes(task) : in_two_bands(routes, task));
  return all;
}

}  // namespace bench
