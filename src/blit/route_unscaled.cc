// Routes that keep the size of an image that is not converted from YUV.
#include "blit/routes.h"
#include "blit/row_converter.h"

namespace soft9 {
namespace {

class CopyPlan final : public Plan {
 public:
  CopyPlan(const BlitKey& key, const Kernels& kernels)
      : kernels_(kernels),
        row_bytes_(row_bytes(*key.from, key.src_size.width)),
        planes_(key.from->planes()) {}

  void run(const BlitRows& job, Scratch /*scratch*/) const override {
    const auto& [src, dst, rows, stores] = job;
    const int block = src.format().block.height;
    copy(src.pixels(), dst.pixels(), stores, row_bytes_,
         block == 1 ? rows : Range{divide_up(rows.begin, block), divide_up(rows.end, block)});
    if (planes_ == 1) return;

    const Rect from = src.chroma_rect();
    const Rect to = dst.own_chroma_rect();
    const size_t stride = src.format().channels[kChromaU].stride;
    const Range chroma_rows{divide_up(rows.begin, 2),
                            std::min({divide_up(rows.end, 2), from.height(), to.height()})};
    if (chroma_rows.size() > 0) {
      for (int p = 1; p < planes_; ++p) {
        const auto corner = [&](const Region& region, const Rect& rect) {
          const Plane plane = region.image.plane(p);
          return Plane{plane.row(rect.top) + rect.left * stride, plane.pitch};
        };
        copy(corner(src, from), corner(dst, to), stores, from.width() * stride, chroma_rows);
      }
    }
  }

 private:
  void copy(const Plane& from, const Plane& to, Stores stores, size_t bytes, Range rows) const {
    kernels_.copy.copy({from.row(rows.begin), from.pitch},
                       {to.row(rows.begin), to.pitch, stores, rows.size()}, bytes);
  }

  const Kernels& kernels_;
  size_t row_bytes_;
  int planes_;
};

class ConvertPlan final : public Plan {
 public:
  ConvertPlan(const BlitKey& key, const Kernels& kernels) : converter_(*key.from, *key.to, kernels) {}

  void run(const BlitRows& job, Scratch /*scratch*/) const override {
    const auto& [src, dst, rows, stores] = job;
    const Plane from = src.pixels();
    const Plane to = dst.pixels();
    converter_.convert({from.row(rows.begin), from.pitch},
                       {to.row(rows.begin), to.pitch, stores, rows.size()}, src.rect.width());
  }

 private:
  RowConverter converter_;
};

class ResolvePlan final : public Plan {
 public:
  ResolvePlan(const BlitKey& key, const Kernels& kernels)
      : kernels_(kernels), converter_(*key.from, *key.to, kernels) {}

  void run(const BlitRows& job, Scratch /*scratch*/) const override {
    const auto& [src, dst, rows, stores] = job;
    const size_t width = src.rect.width();
    for (int y = rows.begin; y < rows.end; ++y) {
      uint8_t* const out = dst.pixels().row(y);
      kernels_.copy.average_bytes(src.pixels().row(y), src.image.sample_stride, src.image.samples, out,
                                  4 * width);
      if (src.format() != dst.format()) converter_.convert({out}, {out}, width);
    }
  }

 private:
  const Kernels& kernels_;
  RowConverter converter_;
};

class DecodePlan final : public Plan {
 public:
  DecodePlan(const BlitKey& key, const Kernels& kernels)
      : kernels_(kernels), converter_(kA8R8G8B8, *key.to, kernels) {}

  void run(const BlitRows& job, Scratch scratch) const override {
    const Region& src = job.src;
    const Region& dst = job.dst;
    const Range rows = job.rows;
    constexpr int kPiece = 512;
    constexpr size_t kPitch = size_t{4} * (kPiece + 2 * kRowPadding);
    auto& decoded = scratch.take<Row<uint8_t, 4 * kPitch>>();
    const int lead = src.rect.left % 4;
    for (int y = rows.begin; y < rows.end;) {
      const int row_in_block = (src.rect.top + y) % 4;
      const int count = std::min(4 - row_in_block, rows.end - y);
      for_each_piece(src.rect.width(), kPiece, [&](size_t x, size_t n) {
        const uint8_t* const blocks = src.image.at({src.rect.left + static_cast<int>(x), src.rect.top + y});
        kernels_.convert.decode_dxt(src.format(), blocks, decoded.data(), kPitch, divide_up(lead + n, 4));
        const Plane to = dst.pixels();
        converter_.convert({decoded.data() + row_in_block * kPitch + size_t{4} * lead, kPitch},
                           {to.row(y) + x * dst.format().bytes, to.pitch, Stores::Cached, count}, n);
      });
      y += count;
    }
  }

 private:
  const Kernels& kernels_;
  RowConverter converter_;
};

}  // namespace

OwnedPlan plan_copy(const BlitKey& key, const Kernels& kernels) {
  return std::make_unique<CopyPlan>(key, kernels);
}
OwnedPlan plan_convert(const BlitKey& key, const Kernels& kernels) {
  return std::make_unique<ConvertPlan>(key, kernels);
}
OwnedPlan plan_resolve(const BlitKey& key, const Kernels& kernels) {
  return std::make_unique<ResolvePlan>(key, kernels);
}
OwnedPlan plan_decode(const BlitKey& key, const Kernels& kernels) {
  return std::make_unique<DecodePlan>(key, kernels);
}

}  // namespace soft9
