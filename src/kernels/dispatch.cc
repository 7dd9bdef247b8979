// Gathers each instruction set's kernels, and finds those that the processor runs.
#include "instruction_sets.h"
#include "kernels/kernels.h"

#if defined(__x86_64__) || defined(__i386__)
#include <cpuid.h>
#endif

namespace soft9 {

// The build defines SOFT9_INSTRUCTION_SETS as X(namespace, level) for each set that it compiled, best last.
#define X(set, level)                                                           \
  namespace set {                                                               \
  CopyKernels copy_kernels();                                                   \
  ScaleKernels scale_kernels();                                                 \
  YuvKernels yuv_kernels();                                                     \
  ConvertKernels convert_kernels();                                             \
  FloatKernels float_kernels();                                                 \
  DrawKernels draw_kernels();                                                   \
  static Kernels all_kernels() {                                                \
    return {#set,          SimdLevel::level,  copy_kernels(),  scale_kernels(), \
            yuv_kernels(), convert_kernels(), float_kernels(), draw_kernels()}; \
  }                                                                             \
  }
SOFT9_INSTRUCTION_SETS
#undef X

#ifdef SOFT9_HAS_BYTE_PERMUTES
namespace avx512_vbmi {
ScaleKernels scale_kernels();
}
#endif

namespace {

#if defined(__x86_64__) || defined(__i386__)
// Highway's own detection lives in its library, which MinGW lacks.
SimdLevel processor_level() {
  __builtin_cpu_init();
  unsigned eax = 0, ebx = 0, ecx = 0, edx = 0;
  const bool f16c = __get_cpuid(1, &eax, &ebx, &ecx, &edx) && (ecx & bit_F16C);
  if (!__builtin_cpu_supports("ssse3") || !__builtin_cpu_supports("sse4.2")) return SimdLevel::Scalar;
  if (!__builtin_cpu_supports("avx2") || !__builtin_cpu_supports("bmi2") || !__builtin_cpu_supports("fma") ||
      !f16c)
    return SimdLevel::Vector128;
  if (!__builtin_cpu_supports("avx512vl") || !__builtin_cpu_supports("avx512dq") ||
      !__builtin_cpu_supports("avx512bw"))
    return SimdLevel::Avx2;
  return SimdLevel::Avx512;
}

// Intel and AMD describe each cache alike, under different leaves.
size_t largest_cache() {
  size_t largest = 0;
  for (const unsigned leaf : {4U, 0x8000001DU}) {
    unsigned type = 0, shape = 0, sets = 0, flags = 0;
    for (unsigned index = 0;
         index < 8 && __get_cpuid_count(leaf, index, &type, &shape, &sets, &flags) && type & 31; ++index) {
      const size_t ways = (shape >> 22) + 1, partitions = (shape >> 12 & 1023) + 1, line = (shape & 4095) + 1;
      largest = std::max(largest, ways * partitions * line * (sets + 1));
    }
  }
  return largest;
}
#else
size_t largest_cache() { return 0; }
SimdLevel processor_level() { return SimdLevel::Vector128; }  // every AArch64 processor has NEON
#endif

struct RunnableKernels {
  std::array<Kernels, 5> sets{};
  size_t count = 0;

  // A set's own code may run only once its level is known to be there.
  RunnableKernels() {
#define X(set, level) \
  if (SimdLevel::level <= processor_level()) sets.at(count++) = set::all_kernels();
    SOFT9_INSTRUCTION_SETS
#undef X
#ifdef SOFT9_HAS_BYTE_PERMUTES
    // The later AVX-512 processors can permute bytes across a whole vector, which only scaling has a use for.
    if (processor_level() == SimdLevel::Avx512 && __builtin_cpu_supports("avx512vbmi2") &&
        __builtin_cpu_supports("avx512bitalg")) {
      sets.at(count) = sets.at(count - 1);
      sets.at(count++).scale = avx512_vbmi::scale_kernels();
    }
#endif
  }
};

}  // namespace

std::span<const Kernels> runnable_kernels() {
  static const RunnableKernels runnable;
  return {runnable.sets.data(), runnable.count};
}

std::string processor_name() {
#if defined(__x86_64__) || defined(__i386__)
  std::array<unsigned, 13> brand{};
  for (unsigned part = 0; part < 3; ++part) {
    unsigned* const words = &brand[size_t{4} * part];
    __get_cpuid(0x80000002 + part, &words[0], &words[1], &words[2], &words[3]);
  }
  const std::string name = reinterpret_cast<const char*>(brand.data());
  const size_t first = std::min(name.find_first_not_of(' '), name.size());
  return name.substr(first, name.find_last_not_of(' ') + 1 - first);
#else
  return "AArch64";
#endif
}

size_t last_cache_bytes() {
  static const size_t bytes = largest_cache();
  return bytes;
}

const Kernels& best_kernels(SimdLevel limit) {
  std::span<const Kernels> sets = runnable_kernels();
  while (sets.size() > 1 && sets.back().level > limit) sets = sets.first(sets.size() - 1);
  return sets.back();
}

}  // namespace soft9
