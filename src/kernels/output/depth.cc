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

}  // namespace

uint32_t test_any_block(const DepthStencilTest& test, const Image& image, BlockAt place, I32 codes,
                        uint32_t covered, bool is_back, bool writes) {
  const Format& format = *image.format;
  const U32 stored = load_any_block(image, place, covered);
  const Field depth(tested_depth_bits(format));
  const I32 old_depth = as_ints(depth.from(stored));
  if (const auto& bounds = test.bounds) {
    const I32 least = as_ints(words((*bounds)[0])), most = as_ints(words((*bounds)[1]));
    covered &= ~bits_of(hn::Or(hn::Lt(old_depth, least), hn::Gt(old_depth, most)));
  }
  uint32_t passed = covered & ~Comparer(test.comparison).failing(codes, old_depth);

  U32 result = stored;
  if (const auto& stencil = test.stencil) {
    const Channel bits = format.channels[kStencil];
    const StencilTest::Face& face = stencil->faces[is_back];
    const I32 largest = as_ints(words(bits.largest())), read_mask = as_ints(words(stencil->read_mask));
    const I32 old = as_ints(Field(bits).from(stored)),
              reference = as_ints(words(stencil->reference)) & largest;
    const uint32_t admitted =
        covered & ~Comparer(face.comparison).failing(reference & read_mask, old & read_mask);
    passed &= admitted;
    const auto outcome = [&](uint32_t pixels, StencilOp op, I32 otherwise) SOFT9_LAMBDA {
      return hn::IfThenElse(mask_of(pixels), after(op, old, reference, largest), otherwise);
    };
    const I32 changed =
        outcome(passed, face.pass, outcome(admitted, face.depth_fail, outcome(covered, face.fail, old)));
    result = result ^ Field(bits).placed(as_words(changed ^ old) & words(stencil->write_mask));
  }
  if (writes && test.writes_depth) {
    U32 replaced = (result & words(~format.channels[kDepth].mask())) | depth.placed(as_words(codes));
    if (has_finer_depth(format)) replaced = replaced | (as_words(codes) & words(1));
    result = as_words(hn::IfThenElse(mask_of(passed), as_ints(replaced), as_ints(result)));
  }
  if (!hn::AllTrue(du32, result == stored)) store_any_block(result, image, place, covered);
  return passed;
}

}  // namespace soft9::SOFT9_ISA
HWY_AFTER_NAMESPACE();
