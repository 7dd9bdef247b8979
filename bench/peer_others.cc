// pixman, OpenCV and SDL2.
#include <SDL.h>
#include <pixman.h>

#include <map>
#include <opencv2/imgproc.hpp>

#include "peers.h"

namespace bench {
namespace {

using In = const Picture&;

// Whether the planes follow each other as in a whole surface, which is all that some libraries take.
bool is_whole(In p) {
  const uint8_t* const chroma = p.format == kYv12 ? p.planes[2] : p.planes[1];
  return !chroma || (chroma == p.planes[0] + static_cast<size_t>(p.pitches[0]) * p.size.height &&
                     p.size.height % 2 == 0);
}

cv::Mat matrix(In p, int plane, int type) {
  const Size size = p.plane_size(plane);
  return {size.height, size.width / CV_ELEM_SIZE(type), type, p.planes[plane],
          static_cast<size_t>(p.pitches[plane])};
}

void opencv_convert(In a, In b) {
  cv::Mat to = matrix(b, 0, CV_8UC4);
  if (a.format == D3DFMT_X8R8G8B8) matrix(a, 0, CV_8UC4).copyTo(to);
  if (a.format == D3DFMT_R5G6B5) cv::cvtColor(matrix(a, 0, CV_8UC2), to, cv::COLOR_BGR5652BGRA);
  if (a.format == D3DFMT_YUY2) cv::cvtColor(matrix(a, 0, CV_8UC2), to, cv::COLOR_YUV2BGRA_YUY2);
  if (a.format != kNv12 && a.format != kYv12) return;
  const cv::Mat all(a.size.height * 3 / 2, a.size.width, CV_8UC1, a.planes[0], a.pitches[0]);
  cv::cvtColor(all, to, a.format == kNv12 ? cv::COLOR_YUV2BGRA_NV12 : cv::COLOR_YUV2BGRA_YV12);
}

}  // namespace

Routes pixman_routes(const Task& task) {
  const std::map<D3DFORMAT, pixman_format_code_t> formats{{D3DFMT_X8R8G8B8, PIXMAN_x8r8g8b8},
                                                          {D3DFMT_R5G6B5, PIXMAN_r5g6b5},
                                                          {D3DFMT_YUY2, PIXMAN_yuy2},
                                                          {kYv12, PIXMAN_yv12}};
  if (!formats.contains(task.src.format) || !is_whole(task.src)) return {};
  const Step composite = [=](In a, In b) {
    const auto wrap = [&](In p) {
      return pixman_image_create_bits_no_clear(formats.at(p.format), p.size.width, p.size.height,
                                               reinterpret_cast<uint32_t*>(p.planes[0]), p.pitches[0]);
    };
    pixman_image_t* const from = wrap(a);
    pixman_image_t* const to = wrap(b);
    succeeds(from && to, "pixman_image_create_bits_no_clear");
    pixman_transform_t scale;
    pixman_transform_init_scale(&scale, pixman_double_to_fixed(1.0 * a.size.width / b.size.width),
                                pixman_double_to_fixed(1.0 * a.size.height / b.size.height));
    pixman_image_set_transform(from, &scale);
    pixman_image_set_filter(from, task.linear ? PIXMAN_FILTER_BILINEAR : PIXMAN_FILTER_NEAREST, nullptr, 0);
    pixman_image_set_repeat(from, PIXMAN_REPEAT_PAD);
    pixman_image_composite32(PIXMAN_OP_SRC, from, nullptr, to, 0, 0, 0, 0, 0, 0, b.size.width, b.size.height);
    pixman_image_unref(from);
    pixman_image_unref(to);
  };
  Routes routes = routes_of({"pixman", composite, composite}, task);
  if (task.scales() && task.src.format != task.dst.format) routes.push_back({"pixman", composite});
  return routes;
}

Routes opencv_routes(const Task& task) {
  const D3DFORMAT format = task.src.format;
  const bool planar = format == kNv12 || format == kYv12;
  if (format == kP010 || !is_whole(task.src) ||
      ((planar || format == D3DFMT_YUY2) && task.src.size.width % 2))
    return {};
  const auto resize = [filter = task.linear ? cv::INTER_LINEAR : cv::INTER_NEAREST](In a, In b, int plane,
                                                                                    int type) {
    cv::Mat to = matrix(b, plane, type);
    cv::resize(matrix(a, plane, type), to, to.size(), 0, 0, filter);
  };
  Abilities can{"OpenCV", opencv_convert, [=](In a, In b) { resize(a, b, 0, CV_8UC4); }};
  if (planar && task.dst.size.width % 2 == 0 && task.dst.size.height % 2 == 0) {
    can.scale_source = [=](In a, In b) {
      for (int p = 0; p < 3 && a.planes[p]; ++p)
        resize(a, b, p, p == 1 && format == kNv12 ? CV_8UC2 : CV_8UC1);
    };
  }
  Routes routes = routes_of(can, task);
  for (Route& route : routes)
    route.run = [run = route.run, threads = task.threads](In a, In b) {
      if (cv::getNumThreads() != threads) cv::setNumThreads(threads);
      run(a, b);
    };
  return routes;
}

Routes sdl_routes(const Task& task) {
  const std::map<D3DFORMAT, Uint32> formats{{D3DFMT_X8R8G8B8, SDL_PIXELFORMAT_RGB888},
                                            {D3DFMT_R5G6B5, SDL_PIXELFORMAT_RGB565},
                                            {D3DFMT_YUY2, SDL_PIXELFORMAT_YUY2},
                                            {kYv12, SDL_PIXELFORMAT_YV12},
                                            {kNv12, SDL_PIXELFORMAT_NV12}};
  if (!formats.contains(task.src.format) || !is_whole(task.src)) return {};
  const auto convert = [=](In a, In b) {
    succeeds(SDL_ConvertPixels(a.size.width, a.size.height, formats.at(a.format), a.planes[0], a.pitches[0],
                               formats.at(b.format), b.planes[0], b.pitches[0]) == 0,
             "SDL_ConvertPixels");
  };
  const auto scale = [stretch = task.linear ? SDL_SoftStretchLinear : SDL_SoftStretch](In a, In b) {
    const auto wrap = [](In p) {
      return SDL_CreateRGBSurfaceWithFormatFrom(p.planes[0], p.size.width, p.size.height, 32, p.pitches[0],
                                                SDL_PIXELFORMAT_RGB888);
    };
    SDL_Surface* const from = wrap(a);
    SDL_Surface* const to = wrap(b);
    succeeds(stretch(from, nullptr, to, nullptr) == 0, "SDL_SoftStretch");
    SDL_FreeSurface(from);
    SDL_FreeSurface(to);
  };
  SDL_SetYUVConversionMode(SDL_YUV_CONVERSION_BT601);
  return routes_of({"SDL2", convert, scale}, task);
}

}  // namespace bench
