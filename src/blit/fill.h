#pragma once

#include <optional>

#include "format/image.h"
#include "kernels/kernels.h"

namespace soft9 {

// Sets some or all of the bits of every sample in a region.
class Fill {
 public:
  // The colour is A8R8G8B8. Formats that cannot hold a colour get its bits.
  // Without a matrix, the colour for a YUV surface is in YUV already.
  static Fill with_colour(const Region& dst, uint32_t argb, std::optional<YuvMatrix> matrix, bool encode_srgb,
                          const Kernels& kernels);
  static Fill with_depth(const Region& dst, std::optional<float> depth, std::optional<uint32_t> stencil,
                         const Kernels& kernels);

  [[nodiscard]] const Region& dst() const { return dst_; }
  void run(Range rows) const;
  // For a format without blocks.
  void run_within(const Rect& limit) const {
    Fill part = *this;
    part.dst_.rect = intersection(dst_.rect, limit);
    if (!part.dst_.rect.empty()) part.run({0, part.dst_.rect.height()});
  }

 private:
  Fill(const Region& dst, const Kernels& kernels) : dst_(dst), kernels_(&kernels) {}

  Region dst_;
  const Kernels* kernels_;
  FillPattern value_{};
  std::optional<FillPattern> mask_;
  std::array<FillPattern, 2> chroma_values_{};
};

}  // namespace soft9
