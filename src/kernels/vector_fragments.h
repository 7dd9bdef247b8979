// Shared by the drawing kernels.
#pragma once

#include "kernels/shading.h"
#include "kernels/vector_pixels.h"

HWY_BEFORE_NAMESPACE();
namespace soft9::SOFT9_ISA {

class GradientLanes {
 public:
  explicit GradientLanes(const Gradient& g)
      : at_origin_(all(g.at_origin)), across_(all(g.across)), down_(all(g.down)) {}
  [[nodiscard]] HWY_INLINE F32 at(F32 x, F32 y) const { return at_origin_ + x * across_ + y * down_; }

 private:
  F32 at_origin_, across_, down_;
};

}  // namespace soft9::SOFT9_ISA
HWY_AFTER_NAMESPACE();
