// The tests in full: any format, stencil, depth bounds, and blocks at a surface's edge.
#include "kernels/output/depth.h"

HWY_BEFORE_NAMESPACE();
namespace soft9::SOFT9_ISA {
namespace {

HWY_INLINE I32 after(StencilOp op, I32 old, I32 reference, I32 largest) {
  switch (op) {
    case StencilOp::Zero: return ints(0);
    case StencilOp::Replace: return reference;
    case StencilOp::IncrSat: return hn::Min(old + ints(1), largest);
    case StencilOp::DecrSat: return hn::Max(old - ints(1), ints(0));
    case StencilOp::Invert: return old ^ largest;
    case StencilOp::Incr: return (old + ints(1)) & largest;
    case StencilOp::Decr: return (old - ints(1)) & largest;
    case StencilOp::Keep: break;
  }
  return old;
}

// Moves a vector's rows of pixels to and from a packed array. Of a block that is not whole, only some pixels exist.
template <size_t kBytes, bool kLoads>
HWY_INLINE void move_rows(uint8_t* rows, size_t pitch, uint8_t* packed, uint32_t pixels, bool is_whole) {
  const auto move = [&](size_t lane, size_t bytes) SOFT9_LAMBDA {
    uint8_t* const stored = rows + lane / 4 * pitch + lane % 4 * kBytes;
    std::memcpy(kLoads ? packed + lane * kBytes : stored, kLoads ? stored : packed + lane * kBytes, bytes);
  };
  if (is_whole) return unrolled<kBlocks>([&](auto row) SOFT9_LAMBDA { move(4 * row, 4 * kBytes); });
  for (; pixels; pixels &= pixels - 1) move(std::countr_zero(pixels), kBytes);
}

}  // namespace

uint32_t DepthTester::run_any(uint8_t* rows, I32 codes, uint32_t covered, bool is_back, bool is_whole) const {
  const Format& format = *image_.format;
  uint8_t packed[kVector] = {};
  U32 stored = words(0);
  with_constant<4, 2, 1>(format.bytes, [&](auto bytes) SOFT9_LAMBDA {
    if (bytes == 4 && is_whole) {
      stored = as_words(load_blocks([&](size_t row) SOFT9_LAMBDA { return rows + row * image_.pitch; }));
      return;
    }
    move_rows<bytes, true>(rows, image_.pitch, packed, covered, is_whole);
    stored = load_words<bytes>(packed).word[0];
  });

  const Field depth(bits_);
  const I32 old_depth = as_ints(depth.from(stored));
  if (const auto& bounds = test_.bounds)
    covered &= ~bits_of(hn::Or(old_depth < as_ints(words((*bounds)[0])), old_depth > as_ints(words((*bounds)[1]))));
  uint32_t passed = covered & passing(test_.comparison, codes, old_depth);

  U32 result = stored;
  if (const auto& stencil = test_.stencil) {
    const Channel bits = format.channels[kStencil];
    const StencilTest::Face& face = stencil->faces[is_back];
    const I32 largest = as_ints(words(bits.largest())), read_mask = as_ints(words(stencil->read_mask));
    const I32 old = as_ints(Field(bits).from(stored)), reference = as_ints(words(stencil->reference)) & largest;
    const uint32_t admitted = covered & passing(face.comparison, reference & read_mask, old & read_mask);
    passed &= admitted;
    const auto outcome = [&](uint32_t pixels, StencilOp op, I32 otherwise) SOFT9_LAMBDA {
      return hn::IfThenElse(mask_of(pixels), after(op, old, reference, largest), otherwise);
    };
    const I32 changed = outcome(passed, face.pass, outcome(admitted, face.depth_fail, outcome(covered, face.fail, old)));
    result = result ^ Field(bits).placed(as_words(changed ^ old) & words(stencil->write_mask));
  }
  if (writes_depth_) {
    U32 replaced = (result & words(~format.channels[kDepth].mask())) | depth.placed(as_words(codes));
    if (has_finer_depth(format)) replaced = replaced | hn::ShiftRight<16>(as_words(codes));
    result = as_words(hn::IfThenElse(mask_of(passed), as_ints(replaced), as_ints(result)));
  }
  if (hn::AllTrue(du32, result == stored)) return passed;
  with_constant<4, 2, 1>(format.bytes, [&](auto bytes) SOFT9_LAMBDA {
    store_words<bytes>({result}, packed);
    move_rows<bytes, false>(rows, image_.pitch, packed, covered, is_whole);
  });
  return passed;
}

}  // namespace soft9::SOFT9_ISA
HWY_AFTER_NAMESPACE();
