// Gathers each instruction set's kernels, and finds those that the processor runs.
#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "kernels/dispatch.cc"
#include <hwy/foreach_target.h>
#include <hwy/highway.h>

#include "kernels/kernels.h"

namespace soft9::HWY_NAMESPACE {

CopyKernels copy_kernels();
NarrowKernels narrow_kernels();
YuvKernels yuv_kernels();
IntegerKernels integer_kernels();
FloatKernels float_kernels();
ShadingKernels shading_kernels();

static Kernels all_kernels(std::string_view name, SimdLevel level) {
  return {name,
          level,
          copy_kernels(),
          narrow_kernels(),
          yuv_kernels(),
          integer_kernels(),
          float_kernels(),
          shading_kernels()};
}

}  // namespace soft9::HWY_NAMESPACE

#if HWY_ONCE
#if HWY_ARCH_X86
#include <cpuid.h>
#endif

namespace soft9 {
namespace {

#if HWY_ARCH_X86
// Highway's own detection lives in its library, which MinGW lacks.
SimdLevel processor_level() {
  __builtin_cpu_init();
  unsigned eax = 0, ebx = 0, ecx = 0, edx = 0;
  const bool f16c = __get_cpuid(1, &eax, &ebx, &ecx, &edx) && (ecx & bit_F16C);
  if (!__builtin_cpu_supports("ssse3") || !__builtin_cpu_supports("sse4.2")) return SimdLevel::Portable;
  if (!__builtin_cpu_supports("avx2") || !__builtin_cpu_supports("bmi2") || !__builtin_cpu_supports("fma") ||
      !f16c)
    return SimdLevel::Vector128;
  if (!__builtin_cpu_supports("avx512vl") || !__builtin_cpu_supports("avx512dq") ||
      !__builtin_cpu_supports("avx512bw"))
    return SimdLevel::Avx2;
  return SimdLevel::Avx512;
}
#else
SimdLevel processor_level() { return SimdLevel::Vector128; }  // every AArch64 processor has NEON
#endif

struct RunnableKernels {
  std::array<Kernels, 4> sets{};
  size_t count = 0;

  // A set's own code may run only once its level is known to be there.
  void add(Kernels (*build)(std::string_view, SimdLevel), std::string_view name, SimdLevel level) {
    if (level <= processor_level()) sets[count++] = build(name, level);
  }

  RunnableKernels() {
#if HWY_TARGETS & HWY_EMU128
    add(N_EMU128::all_kernels, "scalar", SimdLevel::Portable);
#endif
#if HWY_TARGETS & HWY_NEON
    add(N_NEON::all_kernels, "neon", SimdLevel::Vector128);
#endif
#if HWY_TARGETS & HWY_SSE4
    add(N_SSE4::all_kernels, "sse4", SimdLevel::Vector128);
#endif
#if HWY_TARGETS & HWY_AVX2
    add(N_AVX2::all_kernels, "avx2", SimdLevel::Avx2);
#endif
#if HWY_TARGETS & HWY_AVX3
    add(N_AVX3::all_kernels, "avx512", SimdLevel::Avx512);
#endif
  }
};

}  // namespace

std::span<const Kernels> runnable_kernels() {
  static const RunnableKernels runnable;
  return {runnable.sets.data(), runnable.count};
}

const Kernels& best_kernels(SimdLevel limit) {
  std::span<const Kernels> sets = runnable_kernels();
  while (sets.size() > 1 && sets.back().level > limit) sets = sets.first(sets.size() - 1);
  return sets.back();
}

}  // namespace soft9
#endif
