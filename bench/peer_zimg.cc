// zimg works on planes alone. As its manual intends, callbacks unpack and pack each row while it is in the
// cache; they use libyuv's row loops.
#include <libyuv.h>

#include <zimg++.hpp>

#include "peers.h"

namespace bench {
namespace {

bool is_rgb(D3DFORMAT format) { return format == D3DFMT_X8R8G8B8 || format == D3DFMT_A2R10G10B10; }
bool is_ten_bits(D3DFORMAT format) { return format == kP010 || format == D3DFMT_A2R10G10B10; }

zimgxx::zimage_format format_of(const Picture& p) {
  zimgxx::zimage_format f;
  f.width = p.size.width;
  f.height = p.size.height;
  f.pixel_type = is_ten_bits(p.format) ? ZIMG_PIXEL_WORD : ZIMG_PIXEL_BYTE;
  f.depth = is_ten_bits(p.format) ? 10 : 8;
  f.color_family = is_rgb(p.format) ? ZIMG_COLOR_RGB : ZIMG_COLOR_YUV;
  f.matrix_coefficients = is_rgb(p.format) ? ZIMG_MATRIX_RGB : ZIMG_MATRIX_ST170_M;
  f.pixel_range = is_rgb(p.format) ? ZIMG_RANGE_FULL : ZIMG_RANGE_LIMITED;
  if (is_rgb(p.format)) return f;
  // Subsampled sides must be even: an odd one is a crop of the next larger.
  f.subsample_w = 1;
  f.subsample_h = p.format == D3DFMT_YUY2 ? 0 : 1;
  f.active_region = {0, 0, 1.0 * f.width, 1.0 * f.height};
  f.width += f.width % 2;
  f.height += f.height % 2 * f.subsample_h;
  return f;
}

// Three planes, of as many rows as zimg needs at once.
struct RowBuffer {
  RowBuffer(const zimgxx::zimage_format& format, unsigned rows) {
    const unsigned mask = zimg_select_buffer_mask(rows);
    const unsigned height = mask == ZIMG_BUFFER_MAX ? format.height : mask + 1;
    for (unsigned p = 0; p < 3; ++p) {
      planes[p] =
          Picture::allocate(D3DFMT_R5G6B5, {static_cast<int>(format.width), static_cast<int>(height)});
      buffer.data(p) = planes[p].planes[0];
      buffer.stride(p) = planes[p].pitches[0];
      buffer.mask(p) = mask;
    }
  }

  template <class T = uint8_t>
  [[nodiscard]] T* at(unsigned plane, unsigned row, unsigned x) const {
    return static_cast<T*>(buffer.line_at(row, plane)) + x;
  }

  std::array<Picture, 3> planes;
  zimgxx::zimage_buffer buffer;
};

struct Transfer {
  const Picture& picture;
  const RowBuffer& rows;
};

// Two rows at a time for 4:2:0.
int unpack(void* context, unsigned y, unsigned left, unsigned right) {
  const auto& [p, to] = *static_cast<const Transfer*>(context);
  left -= left % 2;
  const int n = static_cast<int>(right - left), pairs = (n + 1) / 2;
  const auto from = [&, &p = p](int plane, size_t row, size_t byte) {
    return p.planes[plane] + row * p.pitches[plane] + byte;
  };
  if (p.format == D3DFMT_X8R8G8B8) {
    libyuv::SplitARGBPlane(from(0, y, size_t{4} * left), 0, to.at(0, y, left), 0, to.at(1, y, left), 0,
                           to.at(2, y, left), 0, nullptr, 0, n, 1);
    return 0;
  }
  if (p.format == D3DFMT_YUY2)
    return libyuv::YUY2ToI422(from(0, y, size_t{2} * left), 0, to.at(0, y, left), 0, to.at(1, y, left / 2), 0,
                              to.at(2, y, left / 2), 0, n, 1);
  const auto pitch = static_cast<int>(to.buffer.stride(0));
  if (p.format == kP010) {
    const auto words = [&](int plane, size_t row) {
      return reinterpret_cast<const uint16_t*>(from(plane, row, size_t{2} * left));
    };
    return libyuv::P010ToI010(words(0, y), p.pitches[0] / 2, words(1, y / 2), 0, to.at<uint16_t>(0, y, left),
                              pitch / 2, to.at<uint16_t>(1, y / 2, left / 2), 0,
                              to.at<uint16_t>(2, y / 2, left / 2), 0, n, 2);
  }
  libyuv::CopyPlane(from(0, y, left), p.pitches[0], to.at(0, y, left), pitch, n, 2);
  if (p.format == kNv12) {
    libyuv::SplitUVPlane(from(1, y / 2, left), 0, to.at(1, y / 2, left / 2), 0, to.at(2, y / 2, left / 2), 0,
                         pairs, 1);
  } else {
    for (const int c : {1, 2})
      libyuv::CopyPlane(from(c, y / 2, left / 2), 0, to.at(c, y / 2, left / 2), 0, pairs, 1);
  }
  return 0;
}

int pack(void* context, unsigned y, unsigned left, unsigned right) {
  const auto& [p, from] = *static_cast<const Transfer*>(context);
  uint8_t* const to = p.planes[0] + static_cast<size_t>(y) * p.pitches[0] + size_t{4} * left;
  const auto n = static_cast<int>(right - left);
  if (is_ten_bits(p.format)) {
    libyuv::MergeXR30Plane(from.at<uint16_t>(0, y, left), 0, from.at<uint16_t>(1, y, left), 0,
                           from.at<uint16_t>(2, y, left), 0, to, 0, n, 1, 10);
  } else {
    libyuv::MergeARGBPlane(from.at(0, y, left), 0, from.at(1, y, left), 0, from.at(2, y, left), 0, nullptr, 0,
                           to, 0, n, 1);
  }
  return 0;
}

struct Graph {
  Graph(const Picture& a, const Picture& b, const zimgxx::zfilter_graph_builder_params& parameters)
      : size(b.size),
        graph(zimgxx::FilterGraph::build(format_of(a), format_of(b), &parameters)),
        input(format_of(a), graph.get_input_buffering()),
        output(format_of(b), graph.get_output_buffering()),
        working(Picture::allocate(kNv12, {static_cast<int>(graph.get_tmp_size()), 1})) {}

  Size size;
  zimgxx::FilterGraph graph;
  RowBuffer input, output;
  Picture working;
};

}  // namespace

Routes zimg_routes(const Task& task) {
  if (task.src.format == D3DFMT_R5G6B5) return {};
  zimgxx::zfilter_graph_builder_params parameters;
  parameters.resample_filter = parameters.resample_filter_uv =
      task.linear && task.scales() ? ZIMG_RESIZE_BILINEAR : ZIMG_RESIZE_POINT;
  parameters.cpu_type = ZIMG_CPU_AUTO_64B;
  return {{"zimg", [parameters, kept = std::shared_ptr<Graph>()](const Picture& a, const Picture& b) mutable {
             try {
               if (!kept || kept->size != b.size) kept = std::make_shared<Graph>(a, b, parameters);
               Transfer in{a, kept->input}, out{b, kept->output};
               kept->graph.process(in.rows.buffer.as_const(), out.rows.buffer, kept->working.planes[0],
                                   unpack, &in, pack, &out);
             } catch (const zimgxx::zerror& error) {
               throw std::runtime_error(error.msg);
             }
           }}};
}

}  // namespace bench
