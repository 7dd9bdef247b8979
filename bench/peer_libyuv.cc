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

void convert(In a, In b) {
  if (a.format == D3DFMT_X8R8G8B8) libyuv::ARGBCopy(ONE_PLANE(a), ONE_PLANE(b), SIZE(a));
  if (a.format == D3DFMT_R5G6B5) libyuv::RGB565ToARGB(ONE_PLANE(a), ONE_PLANE(b), SIZE(a));
  if (a.format == D3DFMT_YUY2) libyuv::YUY2ToARGB(ONE_PLANE(a), ONE_PLANE(b), SIZE(a));
  if (a.format == kNv12) libyuv::NV12ToARGB(TWO_PLANES(a), ONE_PLANE(b), SIZE(a));
  if (a.format == kYv12) libyuv::I420ToARGB(THREE_PLANES(a), ONE_PLANE(b), SIZE(a));
  if (a.format == kP010)
    libyuv::P010ToAR30Matrix(TWO_WORD_PLANES(a), ONE_PLANE(b), &libyuv::kYuvI601Constants, SIZE(a));
}

// Three planes of `bytes` a sample, with room for 4:2:2.
Picture planar(Size size, int bytes) {
  Picture picture = Picture::allocate(kYv12, {(size.width + 1) * bytes, 2 * size.height + 2});
  picture.size = size;
  return picture;
}

// libyuv scales most YUV formats only as three planes.
void add_by_way_of_planes(const Task& task, libyuv::FilterMode filter, std::vector<Contender>& out) {
  const int bytes = task.src.format == kP010 ? 2 : 1;
  const auto run = [filter, a = task.src, b = planar(task.src.size, bytes), c = planar(task.dst.size, bytes),
                    d = task.dst] {
    if (a.format == kP010) {
      libyuv::P010ToI010(TWO_WORD_PLANES(a), THREE_WORD_PLANES(b), SIZE(a));
      libyuv::I420Scale_12(THREE_WORD_PLANES(b), SIZE(b), THREE_WORD_PLANES(c), SIZE(c), filter);
      libyuv::I010ToAR30(THREE_WORD_PLANES(c), ONE_PLANE(d), SIZE(d));
    } else if (a.format == kNv12) {
      libyuv::SplitUVPlane(a.planes[1], a.pitches[1], b.planes[1], b.pitches[1], b.planes[2], b.pitches[2],
                           (a.size.width + 1) / 2, (a.size.height + 1) / 2);
      libyuv::I420Scale(ONE_PLANE(a), b.planes[1], b.pitches[1], b.planes[2], b.pitches[2], SIZE(a),
                        THREE_PLANES(c), SIZE(c), filter);
      libyuv::I420ToARGB(THREE_PLANES(c), ONE_PLANE(d), SIZE(d));
    } else {
      libyuv::YUY2ToI422(ONE_PLANE(a), THREE_PLANES(b), SIZE(a));
      libyuv::I422Scale(THREE_PLANES(b), SIZE(b), THREE_PLANES(c), SIZE(c), filter);
      libyuv::I422ToARGB(THREE_PLANES(c), ONE_PLANE(d), SIZE(d));
    }
  };
  out.push_back({"libyuv, as planes", run});
}

}  // namespace

void add_libyuv(const Task& task, std::vector<Contender>& out) {
  const libyuv::FilterMode filter = task.linear ? libyuv::kFilterBilinear : libyuv::kFilterNone;
  const D3DFORMAT format = task.src.format;
  Abilities can{"libyuv", convert};
  if (task.dst.format == D3DFMT_X8R8G8B8)
    can.scale_rgb = [=](In a, In b) {
      libyuv::ARGBScale(ONE_PLANE(a), SIZE(a), ONE_PLANE(b), SIZE(b), filter);
    };
  if (format == kNv12)
    can.scale_source = [=](In a, In b) {
      libyuv::NV12Scale(TWO_PLANES(a), SIZE(a), TWO_PLANES(b), SIZE(b), filter);
    };
  if (format == kYv12)
    can.scale_source = [=](In a, In b) {
      libyuv::I420Scale(THREE_PLANES(a), SIZE(a), THREE_PLANES(b), SIZE(b), filter);
    };
  add_routes(can, task, out);
  if (task.scales() && (format == kNv12 || format == kP010 || format == D3DFMT_YUY2))
    add_by_way_of_planes(task, filter, out);
}

}  // namespace bench
