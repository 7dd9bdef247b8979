#pragma once

#include <d3d9.h>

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

}  // namespace bench
