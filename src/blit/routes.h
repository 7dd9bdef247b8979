// The routes, for the table in plan.cc.
#pragma once

#include "blit/plan.h"

namespace soft9 {

using OwnedPlan = std::unique_ptr<Plan>;

OwnedPlan plan_copy(const BlitKey&, const Kernels&);
OwnedPlan plan_resolve(const BlitKey&, const Kernels&);
OwnedPlan plan_decode(const BlitKey&, const Kernels&);
OwnedPlan plan_convert(const BlitKey&, const Kernels&);
OwnedPlan plan_point(const BlitKey&, const Kernels&);
OwnedPlan plan_halve(const BlitKey&, const Kernels&);
OwnedPlan plan_linear_rows(const BlitKey&, const Kernels&);
OwnedPlan plan_linear_five_bits(const BlitKey&, const Kernels&);
OwnedPlan plan_linear_bytes(const BlitKey&, const Kernels&);
OwnedPlan plan_yuv_unscaled(const BlitKey&, const Kernels&);
OwnedPlan plan_yuv_rows(const BlitKey&, const Kernels&);
OwnedPlan plan_yuv_halve(const BlitKey&, const Kernels&);
OwnedPlan plan_yuv_scaled(const BlitKey&, const Kernels&);
OwnedPlan plan_general(const BlitKey&, const Kernels&);

}  // namespace soft9
