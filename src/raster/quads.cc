#include "raster/quads.h"

#include <cmath>

namespace soft9 {
namespace {

using Corners = std::array<Corner, 3>;

// The triangle from its right angle on, in its own order.
std::optional<std::array<const Corner*, 3>> from_right_angle(const Corners& t) {
  for (size_t i = 0; i < 3; ++i) {
    const std::array order{&t[i], &t[(i + 1) % 3], &t[(i + 2) % 3]};
    const Point at = order[0]->at, next = order[1]->at, last = order[2]->at;
    if ((at.x == next.x && at.y == last.y) || (at.y == next.y && at.x == last.x)) return order;
  }
  return std::nullopt;
}

// How a quad's pixels lie on its texture along one direction: the centre of pixel i is at texel start + i *
// step.
struct Mapping {
  double start, step;
};

struct Upright {
  const Sampler& sampler;
  const SimpleTexturing& simple;
  Mapping across, down;
  uint32_t colour;  // that the texture is multiplied by
};

// If the texture is upright too, and the colour is one.
std::optional<Upright> upright(const Program& program, std::span<const Gradient> gradients) {
  const std::optional<Sampler>& sampler = program.state.stages[0].sampler;
  if (!program.simple || !sampler || !program.uses(kTextureCoordinates) || sampler->levels.begin != 0)
    return std::nullopt;
  const Gradient* const uvw = &gradients[program.gradient_of(kTextureCoordinates)];
  if (uvw[0].down != 0 || uvw[1].across != 0 || !uvw[2].constant() || uvw[2].at_origin != 1)
    return std::nullopt;

  uint32_t colour = 0;
  for (const int c : std::array<int, 4>{kAlpha, kRed, kGreen, kBlue}) {
    const bool modulates =
        (c == kAlpha ? program.simple->modulates_alpha : program.simple->modulates_colour) &&
        program.uses(kDiffuse + c);
    const Gradient diffuse = modulates ? gradients[program.gradient_of(kDiffuse + c)] : Gradient{1};
    if (!diffuse.constant()) return std::nullopt;
    colour = colour << 8 | static_cast<uint32_t>(std::lround(diffuse.at_origin * 255));
  }
  const double width = sampler->size.width, height = sampler->size.height;
  return Upright{*sampler,
                 *program.simple,
                 {uvw[0].at_origin * width, uvw[0].across * width},
                 {uvw[1].at_origin * height, uvw[1].down * height},
                 colour};
}

// The whole number in 0..most that a position is, as far as the sampler can tell.
std::optional<int> whole(double position, int most) {
  const double nearest = std::round(position);
  return std::abs(position - nearest) < 1.0 / 512 && nearest >= 0 && nearest <= most
             ? std::optional(static_cast<int>(nearest))
             : std::nullopt;
}

// The texels whose outer edges are those of `count` pixels.
std::optional<Range> covered(Mapping m, int count, int texels) {
  const std::optional<int> begin = whole(m.start - m.step / 2, texels);
  const std::optional<int> end = whole(m.start + m.step * (count - 0.5), texels);
  return begin && end && *begin < *end ? std::optional(Range{*begin, *end}) : std::nullopt;
}

// The first of `count` texels that as many pixels show unfiltered.
std::optional<int> one_for_one(Mapping m, int count, int texels, bool linear) {
  if (!linear) m.start = std::floor(m.start + 1.0 / 512) + 0.5;
  const std::optional<Range> range = covered(m, count, texels);
  return range && range->size() == count ? std::optional(range->begin) : std::nullopt;
}

}  // namespace

bool is_half_quad(const Corners& t) {
  return t[0].inverse_w == t[1].inverse_w && t[0].inverse_w == t[2].inverse_w && from_right_angle(t);
}

bool completes_quad(const Corners& first, const Corners& second, uint32_t attributes) {
  const auto one = from_right_angle(first);
  const auto other = from_right_angle(second);
  if (!one || !other || !is_half_quad(second)) return false;
  const auto [a, b, c] = *one;
  const auto [d, c_again, b_again] = *other;
  if (b->at != b_again->at || c->at != c_again->at || a->at == d->at) return false;
  for (; attributes; attributes &= attributes - 1) {
    const auto of = [index = std::countr_zero(attributes)](const Corner* corner) {
      return corner->attributes[index];
    };
    if (of(b) != of(b_again) || of(c) != of(c_again) || of(d) - of(b) != of(c) - of(a)) return false;
  }
  return true;
}

std::optional<QuadBlit> as_blit(const Program& program, std::span<const Gradient> gradients,
                                const Rect& pixels) {
  constexpr int kWorthAPlan = 256 * 256;
  const std::optional<Upright> quad =
      pixels.size().area() >= kWorthAPlan ? upright(program, gradients) : std::nullopt;
  if (!quad || quad->colour != 0xFFFFFFFF || quad->simple.times_alpha ||
      quad->simple.keep != SpriteBlend::Keep::Nothing)
    return std::nullopt;
  const bool alpha_is_the_textures = quad->simple.textured_alpha || program.state.stages[0].opaque_texture;
  if (quad->sampler.floats || (!alpha_is_the_textures && program.state.target->channels[kAlpha].present()))
    return std::nullopt;

  const std::optional<Range> columns = covered(quad->across, pixels.width(), quad->sampler.size.width);
  const std::optional<Range> rows = covered(quad->down, pixels.height(), quad->sampler.size.height);
  if (!columns || !rows) return std::nullopt;
  const bool shrinks = columns->size() > pixels.width() || rows->size() > pixels.height();
  if (quad->sampler.level_bias != 0 || (shrinks && quad->sampler.picks_levels())) return std::nullopt;

  const bool linear = shrinks ? quad->sampler.minify_linear : quad->sampler.magnify_linear;
  // The pixels at each end that lie beyond the centre of the last texel.
  const auto fringe = [&](int count, Range texels) {
    return linear && count > texels.size() ? std::min(divide_up(count, 2 * texels.size()), count / 2) : 0;
  };
  const int x = fringe(pixels.width(), *columns), y = fringe(pixels.height(), *rows);
  return QuadBlit{{columns->begin, rows->begin, columns->end, rows->end},
                  linear ? Filter::Linear : Filter::Point,
                  {pixels.left + x, pixels.top + y, pixels.right - x, pixels.bottom - y}};
}

std::optional<Sprite> as_sprite(const Program& program, std::span<const Gradient> gradients, Size size) {
  const Format& target = *program.state.target;
  const std::optional<Upright> quad =
      target == kA8R8G8B8 || target == kX8R8G8B8 ? upright(program, gradients) : std::nullopt;
  if (!quad || quad->sampler.floats || quad->sampler.level_bias != 0) return std::nullopt;
  const Sampler& sampler = quad->sampler;
  const std::optional<int> left =
      one_for_one(quad->across, size.width, sampler.size.width, sampler.magnify_linear);
  const std::optional<int> top =
      one_for_one(quad->down, size.height, sampler.size.height, sampler.magnify_linear);
  if (!left || !top) return std::nullopt;

  const size_t pitch = row_bytes(kA8R8G8B8, sampler.size.width);
  return Sprite{{quad->colour, quad->simple.textured_alpha ? 0 : 0xFF000000, quad->simple.times_alpha,
                 quad->simple.keep},
                sampler.texels + *top * pitch + size_t{4} * *left,
                pitch};
}

}  // namespace soft9
