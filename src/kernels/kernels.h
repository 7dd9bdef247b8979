// Row functions: the only code that knows about instruction sets. Every set gives the same bytes.
#pragma once

#include <span>
#include <string>
#include <string_view>

#include "kernels/convert.h"
#include "kernels/copy.h"
#include "kernels/output/fragments.h"
#include "kernels/rows_f32.h"
#include "kernels/scale.h"
#include "kernels/yuv.h"

namespace soft9 {

// In rising order: a limit allows everything up to itself. NEON stands beside SSE4.
enum class SimdLevel { Scalar, Vector128, Avx2, Avx512 };

struct Kernels {
  std::string_view name;
  SimdLevel level;
  CopyKernels copy;
  ScaleKernels scale;
  YuvKernels yuv;
  ConvertKernels convert;
  FloatKernels floats;
  DrawKernels draw;
};

// Every set that this machine can run, the best last.
std::span<const Kernels> runnable_kernels();

const Kernels& best_kernels(SimdLevel limit);

std::string processor_name();

// Of the largest cache that a core has to itself or shares; 0 where streamed stores are not known to pay.
size_t last_cache_bytes();

}  // namespace soft9
