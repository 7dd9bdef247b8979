#include <cstdio>
#include <map>

#include "suites.h"

namespace bench {
namespace {

Contender stretching(const Ring& ring) {
  return {"soft9", [&ring](size_t turn) { ring.run(turn); }};
}

using Ratios = std::vector<std::pair<double, std::string>>;

void print_ratios(const char* what, Ratios ratios, const Options& options) {
  if (ratios.empty()) return;
  std::ranges::sort(ratios, std::greater());
  std::printf("%zu %s, as multiples of XRGB's time: median %.2fx; worst %.2fx, %s.\n", ratios.size(), what,
              ratios[ratios.size() / 2].first, ratios[0].first, ratios[0].second.c_str());
  for (const auto& [ratio, name] : ratios)
    if (options.verbose) std::printf("- %s: %.2fx\n", name.c_str(), ratio);
  std::printf("\n");
}

}  // namespace

void format_pairs(const Options& options) {
  constexpr size_t kFrames = 4;
  std::map<std::string, D3DFORMAT> formats;
#define NAMED(name) formats[#name] = D3DFMT_##name
  NAMED(A8R8G8B8), NAMED(X8R8G8B8), NAMED(A8B8G8R8), NAMED(X8B8G8R8), NAMED(R8G8B8), NAMED(R5G6B5),
      NAMED(X1R5G5B5);
  NAMED(A1R5G5B5), NAMED(A4R4G4B4), NAMED(A2R10G10B10), NAMED(A2B10G10R10), NAMED(G16R16),
      NAMED(A16B16G16R16);
  NAMED(R16F), NAMED(G16R16F), NAMED(A16B16G16R16F), NAMED(R32F), NAMED(G32R32F), NAMED(R3G3B2), NAMED(A8);
  NAMED(A8R3G3B2), NAMED(X4R4G4B4), NAMED(L8), NAMED(A8L8), NAMED(A4L4), NAMED(L16);
  for (const std::string name : {"YUY2", "UYVY", "NV12", "YV12", "I420", "AYUV", "P010", "P016"})
    formats[name] = static_cast<D3DFORMAT>(MAKEFOURCC(name[0], name[1], name[2], name[3]));

  const auto device = device_with_threads("1");
  const Com<IDirect3D9> direct3d(Direct3DCreate9(D3D_SDK_VERSION));
  Workload w = twelve_workloads()[1];
  const Ring reference(device.get(), w, kFrames);
  Ratios all, yuv_to_halves;
  for (const auto& [from_name, from] : formats) {
    for (const auto& [to_name, to] : formats) {
      const std::string name = std::string(from_name).append(" to ").append(to_name);
      if (name.find(options.match) == std::string::npos ||
          FAILED(direct3d->CheckDeviceFormatConversion(0, D3DDEVTYPE_HAL, from, to)) ||
          FAILED(direct3d->CheckDeviceFormat(0, D3DDEVTYPE_HAL, D3DFMT_X8R8G8B8, D3DUSAGE_RENDERTARGET,
                                             D3DRTYPE_SURFACE, to)))
        continue;
      w.from = from;
      w.to = to;
      const Ring ring(device.get(), w, kFrames);
      Contender pair = stretching(ring), xrgb = stretching(reference);
      race({&pair, &xrgb}, kFrames, 1);
      all.emplace_back(pair.seconds / xrgb.seconds, name);
      if (from > 255 && to_name.ends_with("16F")) yuv_to_halves.push_back(all.back());
    }
  }
  print_ratios("format pairs", all, options);
  print_ratios("pairs from YUV to half floats", yuv_to_halves, options);
}

void small_copy(const Options& options) {
  constexpr int kCalls = 2000;
  const auto device = device_with_threads("2");
  // As part of a larger surface, and as a whole one, which libyuv copies as a single row.
  for (const POINT at : {POINT{96, 0}, POINT{0, 0}}) {
    const Ring ring(device.get(),
                    {"", D3DFMT_X8R8G8B8, {32, 32}, {32, 32}, D3DTEXF_NONE, D3DFMT_X8R8G8B8, at, at}, 1);
    const Task task = task_for(ring, 0);
    const RECT rect = ring.src_rect();
    Contender soft9{"soft9", [&, src = ring.frame(0).src.get(), dst = ring.frame(0).dst.get()](size_t) {
                      for (int i = 0; i < kCalls; ++i)
                        check(device->StretchRect(src, &rect, dst, &rect, D3DTEXF_NONE), "StretchRect");
                    }};
    Contender libyuv{"libyuv", [&, copy = libyuv_routes(task)[0].run](size_t) {
                       for (int i = 0; i < kCalls; ++i) copy(task.src, task.dst);
                     }};
    race({&soft9, &libyuv}, 1, 5 * options.rounds);
    std::printf("A 32x32 copy, %s: soft9 %.0f ns, libyuv %.0f ns; %.2f times its time.\n",
                at.x ? "sub-rect" : "whole surface", soft9.seconds / kCalls * 1e9,
                libyuv.seconds / kCalls * 1e9, soft9.seconds / libyuv.seconds);
  }
  std::printf("\n");
}

void growth(const Options& options) {
  const auto device = device_with_threads("1");
  std::printf("| At ten times the pixels | soft9 grows | The floor grows | Ratio |\n|---|--:|--:|--:|\n");
  for (const size_t index : {1, 2, 6, 9}) {
    Workload w = twelve_workloads()[index];
    std::array<double, 2> times{}, floors{};
    for (size_t large = 0; large < 2; ++large) {
      const Ring ring(device.get(), w, options.frames);
      floors[large] = HUGE_VAL;
      for (const Route& route : floor_routes(task_for(ring, 0))) {
        Contender soft9 = stretching(ring), floor{route.name, [&](size_t turn) {
                                                    const Task task = task_for(ring, turn);
                                                    route.run(task.src, task.dst);
                                                  }};
        race({&soft9, &floor}, options.frames, 3);
        times[large] = soft9.seconds;
        floors[large] = std::min(floors[large], floor.seconds);
      }
      for (int* side : {&w.src.width, &w.src.height, &w.dst.width, &w.dst.height})
        *side = static_cast<int>(*side * std::sqrt(10.0) / 2) * 2;
    }
    std::printf("| %s | %.1fx | %.1fx | %.2f |\n", w.name.c_str(), times[1] / times[0], floors[1] / floors[0],
                times[1] / times[0] / (floors[1] / floors[0]));
  }
  std::printf("\n");
}

}  // namespace bench
