#include "blit/plan.h"

#include "blit/routes.h"

namespace soft9 {
namespace {

bool is_copy(const BlitKey& k) { return k.from == k.to && !k.scales() && k.samples == 1; }

bool is_byte_resolve(const BlitKey& k) {
  return k.from->is_8888() && k.to->is_8888() && !k.scales() && k.samples > 1;
}

bool is_decode(const BlitKey& k) { return k.from->is_dxt(); }

bool is_rgb_point(const BlitKey& k) {
  return k.from->is_rgb() && k.filter == Filter::Point && k.samples == 1;
}

bool is_conversion(const BlitKey& k) { return is_rgb_point(k) && !k.scales(); }

bool is_linear_in_bytes(const BlitKey& k) {
  return k.from->fits_bytes() && k.to->fits_bytes() && k.samples == 1;
}

bool is_linear_from_five_bits(const BlitKey& k) {
  return is_linear_in_bytes(k) && k.from->is_five_bits() && (k.to->is_argb() || !k.to->is_8888());
}

// Where rows are enlarged, linear-five-bits is quicker: it takes each source row apart just once.
bool is_linear_between_rows(const BlitKey& k) {
  const bool blends_bytes = is_linear_in_bytes(k) && k.from->is_8888() && k.to->is_8888();
  return k.src_size.width == k.placement.whole.width &&
         (blends_bytes || (is_linear_from_five_bits(k) && !k.enlarges_rows()));
}

// 16-bit lanes have four bits to spare for a 10-bit channel, and three for a half float at 1.
bool is_fixed_point_yuv(const BlitKey& k) {
  return k.from->is_yuv() && (k.to->widest_channel() <= 10 || k.to->family == Family::Half);
}

bool is_unscaled_yuv(const BlitKey& k) {
  const int most_bits = k.from->widest_channel() > 8 ? 10 : 8;
  return k.from->is_yuv() && !k.scales() && k.from->chroma.width == 2 && k.to->widest_channel() <= most_bits;
}

// Where rows are enlarged, yuv-scaled is quicker: it prepares each source row just once.
bool is_yuv_between_rows(const BlitKey& k) {
  return k.from->chroma.width == 2 && k.from->widest_channel() == 8 && k.to->is_8888() &&
         k.filter == Filter::Linear && k.src_size.width == k.placement.whole.width &&
         k.src_size.width == k.dst_size.width && k.chroma_phase.x == 0 && !k.enlarges_rows();
}

bool halves_to_8888(const BlitKey& k) {
  return k.filter == Filter::Linear && k.src_size == Size{2 * k.dst_size.width, 2 * k.dst_size.height} &&
         k.dst_size == k.placement.whole && k.samples == 1 && k.to->is_8888();
}

bool is_halving(const BlitKey& k) { return halves_to_8888(k) && k.from->is_8888(); }

bool is_halving_yuv(const BlitKey& k) {
  return halves_to_8888(k) && k.from->chroma.width == 2 && k.from->widest_channel() == 8 &&
         k.chroma_phase == Point{};
}

bool is_anything(const BlitKey&) { return true; }

struct Route {
  std::string_view name;
  bool (*accepts)(const BlitKey&);
  OwnedPlan (*build)(const BlitKey&, const Kernels&);
};

// The first match wins. Routes may differ in their last bit, so the choice depends on the key alone.
constexpr Route kRoutes[] = {
    {"copy", is_copy, plan_copy},
    {"resolve", is_byte_resolve, plan_resolve},
    {"decode", is_decode, plan_decode},
    {"convert", is_conversion, plan_convert},
    {"point", is_rgb_point, plan_point},
    {"halve", is_halving, plan_halve},
    {"linear-rows", is_linear_between_rows, plan_linear_rows},
    {"linear-five-bits", is_linear_from_five_bits, plan_linear_five_bits},
    {"linear-bytes", is_linear_in_bytes, plan_linear_bytes},
    {"yuv-unscaled", is_unscaled_yuv, plan_yuv_unscaled},
    {"yuv-rows", is_yuv_between_rows, plan_yuv_rows},
    {"yuv-halve", is_halving_yuv, plan_yuv_halve},
    {"yuv-scaled", is_fixed_point_yuv, plan_yuv_scaled},
    {"general", is_anything, plan_general},
};

}  // namespace

BlitKey BlitKey::of(const Region& src, const Region& dst, const Placement& placement, Filter filter,
                    YuvMatrix matrix) {
  BlitKey key{.from = src.image.format,
              .to = dst.image.format,
              .src_size = src.rect.size(),
              .dst_size = dst.rect.size(),
              .placement = placement,
              .samples = src.image.samples};
  if (key.scales()) key.filter = filter;
  if (key.from->is_yuv()) {
    key.matrix = matrix_for(matrix, src.image.size);
    key.chroma_phase = {src.rect.left % key.from->chroma.width, src.rect.top % key.from->chroma.height};
    key.chroma_size = src.chroma_rect().size();
  }
  return key;
}

std::shared_ptr<const Plan> make_plan(const BlitKey& key, const Kernels& kernels) {
  const Route& route = *std::ranges::find_if(kRoutes, [&](const Route& r) { return r.accepts(key); });
  OwnedPlan plan = route.build(key, kernels);
  plan->route = route.name;
  return plan;
}

}  // namespace soft9
