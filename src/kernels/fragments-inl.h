// Shared by the drawing kernels. Included once for each instruction set.
#if defined(SOFT9_KERNELS_FRAGMENTS_INL_H) == defined(HWY_TARGET_TOGGLE)
#ifdef SOFT9_KERNELS_FRAGMENTS_INL_H
#undef SOFT9_KERNELS_FRAGMENTS_INL_H
#else
#define SOFT9_KERNELS_FRAGMENTS_INL_H
#endif

#include "kernels/pixels-inl.h"

HWY_BEFORE_NAMESPACE();
namespace soft9::HWY_NAMESPACE {

class GradientLanes {
 public:
  explicit GradientLanes(const Gradient& g)
      : at_origin_(all(g.at_origin)), across_(all(g.across)), down_(all(g.down)) {}
  [[nodiscard]] HWY_INLINE F32 at(F32 x, F32 y) const { return at_origin_ + x * across_ + y * down_; }

 private:
  F32 at_origin_, across_, down_;
};

}  // namespace soft9::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();
#endif
