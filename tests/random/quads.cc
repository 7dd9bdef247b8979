// What 2D programs draw, and the narrow path is for.
#include "random/program.h"

namespace {

struct Span {
  float from, to;                  // in pixels
  float texture_from, texture_to;  // in 0..1, or beyond
};

Span random_span(Scene& s, int pixels, int texels, bool is_texel_for_pixel) {
  // Whole and half pixels put many samples exactly between two texels.
  const float offset = s.pick({-0.5F, -0.5F, -0.5F, 0.0F, 0.25F, s.between(-1, 1)});
  const bool leaves_texture = s.chance(25);
  const int first = leaves_texture ? s.from_to(-texels, texels) : s.below(texels / 2 + 1);
  const int count =
      leaves_texture ? s.from_to(texels, 3 * texels) : s.from_to((texels - first + 1) / 2, texels - first);
  const int length = is_texel_for_pixel ? count
                                        : s.pick({2 * count, 3 * count, (count + 1) / 2, (2 * count + 2) / 3,
                                                  pixels, s.from_to(pixels / 2, pixels + 10)});
  const int start = s.from_to(-length / 4, std::max(pixels - length * 3 / 4, 0));
  const auto size = static_cast<float>(texels);
  const float shift = s.chance(15) ? s.between(-1, 1) : 0;
  Span span{static_cast<float>(start) + offset, static_cast<float>(start + length) + offset,
            (static_cast<float>(first) + shift) / size, (static_cast<float>(first + count) + shift) / size};
  if (s.chance(20)) std::swap(span.texture_from, span.texture_to);
  return span;
}

Mesh random_quad(Scene& s, const std::array<int, 3>& texels) {
  const bool is_texel_for_pixel = s.chance(30);
  const Span x = random_span(s, s.width, texels[0], is_texel_for_pixel);
  const Span y = random_span(s, s.height, texels[1], is_texel_for_pixel);
  const Floats tint = s.pick({Floats{1, 1, 1, 1}, Floats{1, 1, 1, s.between(0, 1)}, s.floats(0, 1)});
  // Each channel of a gradient changes across, or down, or at one corner alone.
  const bool is_shaded = !s.chance(75);
  const Floats far_tint = is_shaded ? s.floats(0, 1) : tint;
  const uint32_t down = is_shaded ? s.bits() : 0;
  const bool is_at_corner = is_shaded && s.chance(20);
  const auto colour = [&](const Floats& at) {
    Floats own = tint;
    for (size_t c = 0; c < 4; ++c)
      if (is_at_corner ? at[0] * at[1] > 0 : at[down >> c & 1] > 0) own[c] = far_tint[c];
    return own;
  };
  const float slant = s.chance(15) ? s.between(-9, 9) : 0, z = s.between(0.2F, 0.8F);
  Layout layout{
      {{D3DDECLUSAGE_POSITIONT},
       D3DDECLTYPE_FLOAT4,
       [&](const Floats& at) {
         return Floats{at[0] > 0 ? x.to : x.from, (at[1] > 0 ? y.to : y.from) + at[0] * slant, z, 1};
       }},
      {renderer::kDiffuse, D3DDECLTYPE_D3DCOLOR, colour},
      {renderer::texcoord(0), D3DDECLTYPE_FLOAT2, [&](const Floats& at) {
         return Floats{at[0] > 0 ? x.texture_to : x.texture_from, at[1] > 0 ? y.texture_to : y.texture_from};
       }}};
  if (is_shaded)
    layout.push_back({renderer::kSpecular, D3DDECLTYPE_D3DCOLOR, [&](const Floats& at) {
                        const Floats crossed = colour({at[1], at[0]});
                        return Floats{crossed[1], crossed[2], crossed[3], crossed[0]};
                      }});
  const Floats a{0, 0}, b{1, 0}, c{1, 1}, d{0, 1};
  switch (s.below(4)) {
    case 0: return make_mesh(D3DPT_TRIANGLESTRIP, layout, {a, b, d, c});
    case 1: return make_mesh(D3DPT_TRIANGLEFAN, layout, {a, b, c, d});
    case 2: return make_mesh(D3DPT_TRIANGLELIST, layout, {a, d, b, b, d, c});
    default: {
      Mesh mesh = make_mesh(D3DPT_TRIANGLELIST, layout, {a, b, c, d});
      mesh.indices = {0, 1, 2, 0, 2, 3};
      return mesh;
    }
  }
}

void random_quad_texture(Scene& s, DWORD stage, const std::array<int, 3>& texels) {
  const bool has_mips = s.chance(25);
  bind_noise(s, stage, D3DRTYPE_TEXTURE, s.chance(40) ? kArgb : random_texture_format(s), texels,
             has_mips ? 0 : 1);
  if (has_mips) s.set_sampler(stage, NAMED(D3DSAMP_MIPFILTER), s.pick({D3DTEXF_POINT, D3DTEXF_LINEAR}));
  const DWORD filter = s.pick({D3DTEXF_POINT, D3DTEXF_LINEAR});
  s.set_sampler(stage, NAMED(D3DSAMP_MAGFILTER), filter);
  s.set_sampler(stage, NAMED(D3DSAMP_MINFILTER),
                s.chance(90) ? filter : D3DTEXF_POINT + D3DTEXF_LINEAR - filter);
  if (s.chance(70)) random_addressing(s, stage);
  s.set_stage(stage, NAMED(D3DTSS_TEXCOORDINDEX), 0);
}

}  // namespace

// One draw, since differences of 1 could add up over several.
void draw_quads(Scene& s) {
  s.width = s.chance(15) ? s.from_to(65, 150) : s.from_to(18, 40);
  s.height = s.chance(10) ? s.from_to(65, 80) : s.from_to(18, 28);
  const D3DFORMAT rare = s.pick({D3DFMT_A8B8G8R8, D3DFMT_X1R5G5B5, D3DFMT_A1R5G5B5, D3DFMT_A4R4G4B4});
  const D3DFORMAT depth = s.chance(50) ? D3DFMT_D24S8 : D3DFMT_D16_LOCKABLE;
  const bool tests_depth = s.chance(20);
  s.bind_targets(s.pick({kArgb, kArgb, kArgb, D3DFMT_X8R8G8B8, D3DFMT_R5G6B5, rare}), 1,
                 tests_depth ? depth : D3DFMT_UNKNOWN);
  if (tests_depth) random_depth_and_stencil(s);
  s.set(NAMED(D3DRS_CULLMODE), D3DCULL_NONE);
  if (s.chance(15)) random_viewport(s, false);

  const std::array texels{s.pick({16, 32, s.from_to(1, 70)}), s.pick({16, 32, s.from_to(1, 40)}), 1};
  const bool has_texture = s.chance(88);
  if (has_texture) random_quad_texture(s, 0, texels);
  s.set_stage(0, NAMED(D3DTSS_COLOROP), s.pick({D3DTOP_MODULATE, D3DTOP_MODULATE, D3DTOP_SELECTARG1}));
  s.set_stage(0, NAMED(D3DTSS_ALPHAOP), s.pick({D3DTOP_MODULATE, D3DTOP_SELECTARG1, D3DTOP_SELECTARG2}));
  s.set(NAMED(D3DRS_TEXTUREFACTOR), s.bits());
  if (s.chance(35)) random_stage_functions(s, 0, has_texture);
  if (s.chance(20)) {
    random_quad_texture(s, 1, s.chance(50) ? texels : std::array{16, 8, 1});
    random_stage_functions(s, 1, /*has_texture=*/true);
  } else if (has_texture && s.chance(20)) {
    bind_ps_1_1_for_sprites(s);
  }
  if (s.chance(60)) random_blending(s);
  if (s.chance(20)) random_alpha_test(s);
  if (s.chance(40)) s.set(NAMED(D3DRS_ALPHAREF), s.pick({0, 1, 255}));
  random_sample_states(s);
  s.draw(random_quad(s, texels));
}

void draw_ps_2_quads(Scene& s) {
  ProgramWriter program(s, ShaderKind::Pixel, 0x200);
  const auto number = [&] { return std::to_string(s.between(0, 0.6F)); };
  program.line("def", {"c0", number(), number(), number(), number()});
  program.line("dcl t0.xy | dcl v0 | dcl_2d s0 | texld r0, t0, s0");
  program.line("mul", {"r2", "r0", s.pick({"v0", "v0", "t0.y"})});
  for (int i = s.below(3); i > 0; --i) {
    program.line("sub", {"r1", s.pick({"r0", "r0.w", "r2", "v0", "c0.wzyx"}), s.pick({"c0", "c0.y"})});
    program.line("texkill r1");
  }
  program.line("mov", {"oC0", s.pick({"r0", "r2"})});
  program.bind();
  draw_quads(s);
}
