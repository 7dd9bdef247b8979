#include <libyuv.h>

#include "peers.h"

namespace bench {
namespace {

using In = const Picture&;

uint16_t* words(In picture, int plane) { return reinterpret_cast<uint16_t*>(picture.planes[plane]); }

// libyuv's argument lists, with the pitches of 16-bit planes in samples.
#define ONE_PLANE(p) (p).planes[0], (p).pitches[0]
#define TWO_PLANES(p) ONE_PLANE(p), (p).planes[1], (p).pitches[1]
#define THREE_PLANES(p) TWO_PLANES(p), (p).planes[2], (p).pitches[2]
#define TWO_WORD_PLANES(p) words(p, 0), (p).pitches[0] / 2, words(p, 1), (p).pitches[1] / 2
#define THREE_WORD_PLANES(p) TWO_WORD_PLANES(p), words(p, 2), (p).pitches[2] / 2
#define SIZE(p) (p).size.width, (p).size.height
#define LIBYUV(function, ...) succeeds(libyuv::function(__VA_ARGS__) == 0, #function)

void convert(In a, In b) {
  if (a.format == D3DFMT_X8R8G8B8) LIBYUV(ARGBCopy, ONE_PLANE(a), ONE_PLANE(b), SIZE(a));
  if (a.format == D3DFMT_R5G6B5) LIBYUV(RGB565ToARGB, ONE_PLANE(a), ONE_PLANE(b), SIZE(a));
  if (a.format == D3DFMT_YUY2) LIBYUV(YUY2ToARGB, ONE_PLANE(a), ONE_PLANE(b), SIZE(a));
  if (a.format == kNv12) LIBYUV(NV12ToARGB, TWO_PLANES(a), ONE_PLANE(b), SIZE(a));
  if (a.format == kYv12) LIBYUV(I420ToARGB, THREE_PLANES(a), ONE_PLANE(b), SIZE(a));
  if (a.format == kP010)
    LIBYUV(P010ToAR30Matrix, TWO_WORD_PLANES(a), ONE_PLANE(b), &libyuv::kYuvI601Constants, SIZE(a));
}

// Three planes of `bytes` a sample, with room for 4:2:2.
Picture planar(Size size, int bytes) {
  Picture picture = Picture::allocate(kYv12, {(size.width + 1) * bytes, 2 * size.height + 2});
  picture.size = size;
  return picture;
}

// libyuv scales most YUV formats only as three planes.
Route by_way_of_planes(const Task& task, libyuv::FilterMode filter) {
  const int bytes = task.src.format == kP010 ? 2 : 1;
  const auto run = [filter, before = planar(task.src.size, bytes), after = planar(task.dst.size, bytes)](
                       In a, In d) {
    const Picture b = before.sized(a.size), c = after.sized(d.size);
    if (a.format == kP010) {
      LIBYUV(P010ToI010, TWO_WORD_PLANES(a), THREE_WORD_PLANES(b), SIZE(a));
      LIBYUV(I420Scale_12, THREE_WORD_PLANES(b), SIZE(b), THREE_WORD_PLANES(c), SIZE(c), filter);
      LIBYUV(I010ToAR30, THREE_WORD_PLANES(c), ONE_PLANE(d), SIZE(d));
    } else if (a.format == kNv12) {
      libyuv::SplitUVPlane(a.planes[1], a.pitches[1], b.planes[1], b.pitches[1], b.planes[2], b.pitches[2],
                           (a.size.width + 1) / 2, (a.size.height + 1) / 2);
      LIBYUV(I420Scale, ONE_PLANE(a), b.planes[1], b.pitches[1], b.planes[2], b.pitches[2], SIZE(a),
             THREE_PLANES(c), SIZE(c), filter);
      LIBYUV(I420ToARGB, THREE_PLANES(c), ONE_PLANE(d), SIZE(d));
    } else {
      LIBYUV(YUY2ToI422, ONE_PLANE(a), THREE_PLANES(b), SIZE(a));
      LIBYUV(I422Scale, THREE_PLANES(b), SIZE(b), THREE_PLANES(c), SIZE(c), filter);
      LIBYUV(I422ToARGB, THREE_PLANES(c), ONE_PLANE(d), SIZE(d));
    }
  };
  return {"libyuv, as planes", run};
}

}  // namespace

Routes libyuv_routes(const Task& task) {
  const libyuv::FilterMode filter = task.linear ? libyuv::kFilterBilinear : libyuv::kFilterNone;
  const D3DFORMAT format = task.src.format;
  Abilities can{"libyuv", convert};
  if (task.dst.format == D3DFMT_X8R8G8B8)
    can.scale_rgb = [=](In a, In b) {
      LIBYUV(ARGBScale, ONE_PLANE(a), SIZE(a), ONE_PLANE(b), SIZE(b), filter);
    };
  if (format == kNv12)
    can.scale_source = [=](In a, In b) {
      LIBYUV(NV12Scale, TWO_PLANES(a), SIZE(a), TWO_PLANES(b), SIZE(b), filter);
    };
  if (format == kYv12)
    can.scale_source = [=](In a, In b) {
      LIBYUV(I420Scale, THREE_PLANES(a), SIZE(a), THREE_PLANES(b), SIZE(b), filter);
    };
  Routes routes = routes_of(can, task);
  if (task.scales() && (format == kNv12 || format == kP010 || format == D3DFMT_YUY2))
    routes.push_back(by_way_of_planes(task, filter));
  return routes;
}

}  // namespace bench
