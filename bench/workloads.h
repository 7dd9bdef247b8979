#pragma once

#include <d3d9.h>

#include <random>
#include <string>
#include <vector>

namespace bench {

inline constexpr auto kNv12 = static_cast<D3DFORMAT>(MAKEFOURCC('N', 'V', '1', '2'));
inline constexpr auto kYv12 = static_cast<D3DFORMAT>(MAKEFOURCC('Y', 'V', '1', '2'));
inline constexpr auto kP010 = static_cast<D3DFORMAT>(MAKEFOURCC('P', '0', '1', '0'));

struct Size {
  int width = 0;
  int height = 0;
  friend bool operator==(Size, Size) = default;
};

struct Workload {
  std::string name;
  D3DFORMAT from;
  Size src;
  Size dst;
  D3DTEXTUREFILTERTYPE filter = D3DTEXF_LINEAR;
  D3DFORMAT to = D3DFMT_X8R8G8B8;
  POINT src_at{};  // where the rectangles start in surfaces that much larger
  POINT dst_at{};
  bool resizing = false;  // each blit has another destination size
};

inline std::vector<Workload> twelve_workloads() {
  constexpr Size k720{1280, 720}, k1080{1920, 1080}, k2160{3840, 2160};
  return {
      {"XRGB copy 1080p", D3DFMT_X8R8G8B8, k1080, k1080},
      {"XRGB linear 720p to 1080p", D3DFMT_X8R8G8B8, k720, k1080},
      {"XRGB linear 1080p to 1366x768", D3DFMT_X8R8G8B8, k1080, {1366, 768}},
      {"XRGB linear 2160p to 1080p", D3DFMT_X8R8G8B8, k2160, k1080},
      {"XRGB point 320x240 to 1440x1080", D3DFMT_X8R8G8B8, {320, 240}, {1440, 1080}, D3DTEXF_POINT},
      {"R5G6B5 linear 256x224 to 1280x960", D3DFMT_R5G6B5, {256, 224}, {1280, 960}},
      {"NV12 1080p unscaled", kNv12, k1080, k1080},
      {"NV12 linear 1080p to 2160p", kNv12, k1080, k2160},
      {"NV12 linear 2160p to 1080p", kNv12, k2160, k1080},
      {"YV12 linear 720x480 to 1080p", kYv12, {720, 480}, k1080},
      {"YUY2 linear 1080p to 720p", D3DFMT_YUY2, k1080, k720},
      {"P010 linear 1080p to 1440p, 10-bit", kP010, k1080, {2560, 1440}, D3DTEXF_LINEAR, D3DFMT_A2R10G10B10},
  };
}

inline Workload named(const char* format_name, D3DFORMAT from, Size src, Size dst,
                      D3DTEXTUREFILTERTYPE filter) {
  const auto text = [](Size s) { return std::to_string(s.width) + "x" + std::to_string(s.height); };
  return {format_name + std::string(filter == D3DTEXF_POINT ? " point " : " linear ") + text(src) + " to " +
              text(dst),
          from, src, dst, filter};
}

// What players and emulators show: the usual frames, on the usual screens and in windows.
inline std::vector<Workload> common_workloads() {
  using Sizes = std::initializer_list<std::pair<Size, Size>>;
  std::vector<Workload> result;
  const auto add = [&](const char* name, D3DFORMAT from, D3DTEXTUREFILTERTYPE filter, Sizes sizes) {
    for (const auto& [src, dst] : sizes) result.push_back(named(name, from, src, dst, filter));
  };
  constexpr Size kVga{640, 480}, k720{1280, 720}, kLaptop{1366, 768}, k1080{1920, 1080}, k1440{2560, 1440},
      k2160{3840, 2160}, kPillared{1440, 1080};
  add("XRGB", D3DFMT_X8R8G8B8, D3DTEXF_LINEAR,
      {{{320, 240}, kPillared},
       {kVga, kPillared},
       {{800, 600}, {1171, 878}},
       {k720, kLaptop},
       {k1080, k720},
       {k1080, k1440},
       {k1440, k1080}});
  add("XRGB", D3DFMT_X8R8G8B8, D3DTEXF_POINT, {{{256, 224}, {1024, 896}}, {kVga, {1171, 878}}});
  add("R5G6B5", D3DFMT_R5G6B5, D3DTEXF_LINEAR, {{{240, 160}, {1620, 1080}}, {kVga, kPillared}});
  add("R5G6B5", D3DFMT_R5G6B5, D3DTEXF_POINT, {{{320, 240}, {1280, 960}}});
  add("NV12", kNv12, D3DTEXF_LINEAR,
      {{{854, 480}, kLaptop},
       {k720, k1080},
       {k1080, k720},
       {k1080, kLaptop},
       {k1080, k1440},
       {k2160, k1440},
       {k2160, k720}});
  add("YV12", kYv12, D3DTEXF_LINEAR,
      {{{352, 288}, kPillared}, {{720, 576}, {1171, 659}}, {k1080, {1600, 900}}});
  add("YUY2", D3DFMT_YUY2, D3DTEXF_LINEAR, {{kVga, kPillared}, {k720, k1080}});
  return result;
}

// Where a peer has a special loop: no scaling, one direction only, and exactly twice or half the size.
inline std::vector<Workload> simple_workloads() {
  constexpr Size kVga{640, 480}, k720{1280, 720}, k1080{1920, 1080};
  const std::pair<Size, Size> sizes[] = {
      {kVga, kVga}, {k720, k720}, {{1920, 1088}, k1080}, {kVga, {1280, 960}}, {k1080, {960, 540}}};
  std::vector<Workload> result;
  for (const auto& [name, format] : {std::pair{"XRGB", D3DFMT_X8R8G8B8},
                                     {"R5G6B5", D3DFMT_R5G6B5},
                                     {"NV12", kNv12},
                                     {"YUY2", D3DFMT_YUY2},
                                     {"P010", kP010}})
    for (const auto& [src, dst] : sizes) {
      result.push_back(named(name, format, src, dst, D3DTEXF_LINEAR));
      if (format == kP010) result.back().to = D3DFMT_A2R10G10B10;
    }
  return result;
}

// Peers can start a YUV rectangle only on a chroma sample, so those are even.
inline std::vector<Workload> odd_workloads(uint32_t seed) {
  const std::pair<const char*, D3DFORMAT> formats[] = {{"XRGB", D3DFMT_X8R8G8B8}, {"NV12", kNv12},
                                                       {"R5G6B5", D3DFMT_R5G6B5}, {"YV12", kYv12},
                                                       {"XRGB", D3DFMT_X8R8G8B8}, {"YUY2", D3DFMT_YUY2}};
  std::mt19937 random(seed);
  const auto between = [&](int low, int high) { return low + static_cast<int>(random() % (high - low)); };
  std::vector<Workload> result;
  for (size_t i = 0; i < 30; ++i) {
    const auto& [name, format] = formats[i % std::size(formats)];
    const int step = format > 255 ? 2 : 1;
    const Size src{between(200, 2600) | 1, between(150, 1500) | 1},
        dst{between(200, 2600) | 1, between(150, 1500) | 1};
    Workload w = named(name, format, src, dst, i % 5 == 4 ? D3DTEXF_POINT : D3DTEXF_LINEAR);
    w.src_at = {between(1, 9) * step, between(1, 9) * step};
    w.dst_at = {between(1, 17), between(1, 17)};
    result.push_back(w);
  }
  return result;
}

inline std::vector<Workload> resizing_workloads() {
  return {{.name = "XRGB 720p to a new size near 1080p",
           .from = D3DFMT_X8R8G8B8,
           .src = {1280, 720},
           .dst = {1920, 1080},
           .resizing = true},
          {.name = "NV12 1080p to a new size near 720p",
           .from = kNv12,
           .src = {1920, 1080},
           .dst = {1280, 720},
           .resizing = true}};
}

}  // namespace bench
