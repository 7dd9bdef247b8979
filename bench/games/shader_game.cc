// A game of 2006: 2,700 draws of 200,000 triangles, with 15 MB of mipmapped DXT. A shadow map, splatted
// terrain, normal-mapped props, skinned figures, alpha-tested grass, a sky, smoke, bloom and a HUD.
#include "games/world.h"

namespace bench {
namespace {

constexpr Size kShadowSize{1024, 1024}, kBloomSize{320, 180};

// Between the two of the bones from c16 on that are nearest in height.
constexpr const char* kSkinning = R"(
  mul r7.x, v3.y, c13.x
  frc r7.y, r7.x
  add r7.x, r7.x, -r7.y
  mul r7.x, r7.x, c13.y
  mova a0.x, r7.x
  m4x3 r3.xyz, v0, c16[a0.x] | m4x3 r4.xyz, v0, c19[a0.x] | lrp r0.xyz, r7.y, r4, r3
  m3x3 r3.xyz, v1, c16[a0.x] | m3x3 r4.xyz, v1, c19[a0.x] | lrp r1.xyz, r7.y, r4, r3
  m3x3 r3.xyz, v2, c16[a0.x] | m3x3 r4.xyz, v2, c19[a0.x] | lrp r2.xyz, r7.y, r4, r3
)";

// Two filtered comparisons, whose mean is left in r3.x.
constexpr const char* kShadowed = R"(
  add r2, v5, c5
  texldp r3, r2, s4
  add r2, v5, -c5
  texldp r4, r2, s4
  lrp r3.x, c3.w, r3.x, r4.x
)";

// c0 points at the sun, c1 to c3 are the sun's, the ambient and the fog's colours, and c4 is the eye.
constexpr const char* kSunlit = R"(
  dp3_sat r2.x, r1, c0
  mul r2.x, r2.x, r3.x
  mov r4.xyz, c1
  mad r4.xyz, r2.x, r4, c2
  mul r0.xyz, r0, r4
)";
constexpr const char* kGlossy = R"(
  add r2.xyz, c4, -v4
  nrm r4.xyz, r2
  add r2.xyz, r4, c0
  nrm r4.xyz, r2
  dp3_sat r2.y, r1, r4
  pow r4.x, r2.y, c20.z
  mul r4.x, r4.x, r1.w
  mul r4.x, r4.x, r3.x
  mad r0.xyz, r4.x, c1, r0
)";
constexpr const char* kFogged = R"(
  mov_sat r1.x, v0.z
  lrp r2.xyz, r1.x, r0, c3
  mov oC0.xyz, r2
  mov oC0.w, r0.w)";

constexpr const char* kSplatted = R"(ps_3_0
  def c20, 0.00625, 0.5, 0, 0
  dcl_texcoord0 v0.xyz | dcl_texcoord3 v3.xyz | dcl_texcoord4 v4.xyz | dcl_texcoord5 v5
  dcl_2d s0 | dcl_2d s1 | dcl_2d s2 | dcl_2d s3 | dcl_2d s4
  mad r3.xy, v4.xzzz, c20.x, c20.yzzz
  texld r3, r3, s3
  texld r0, v0, s0
  texld r1, v0, s1
  texld r2, v0, s2
  lrp r4, r3.x, r1, r0
  lrp r0, r3.y, r2, r4
  nrm r1.xyz, v3
)";

constexpr const char* kGrass = R"(ps_3_0
  dcl_texcoord0 v0.xyz | dcl_texcoord5 v5 | dcl_2d s0 | dcl_2d s4
  texld r0, v0, s0
  texldp r3, v5, s4
  mov r4.xyz, c1
  mad r4.xyz, r3.x, r4, c2
  mul r0.xyz, r0, r4
)";

constexpr const char* kSkyShader =
    "ps_3_0 | dcl_texcoord0 v0.xy | dcl_2d s0 | texld r0, v0, s0 | mov oC0, r0";
constexpr const char* kDepthOnly = "ps_3_0 | mov oC0, c0";

constexpr const char* kBright = R"(ps_2_0 | def c0, -0.6, 1.5, 0, 0 | dcl t0.xy | dcl_2d s0
  texld r0, t0, s0 | add r0, r0, c0.x | mul_sat r0, r0, c0.y | mov oC0, r0)";
constexpr const char* kBloomed = R"(ps_2_0 | dcl t0.xy | dcl_2d s0 | dcl_2d s1
  texld r0, t0, s0 | texld r1, t0, s1 | add r0, r0, r1 | mov oC0, r0)";

// Seven taps that are c0 apart.
std::string blur_shader() {
  std::string text =
      "ps_2_0 | def c1, -3, 0.142857, 0, 0 | dcl t0.xy | dcl_2d s0 | mov r3, c0 | mad r2.xy, r3, c1.x, t0 | "
      "texld r0, r2, s0";
  for (int tap = 1; tap < 7; ++tap) text += "| add r2.xy, r2, c0 | texld r1, r2, s0 | add r0, r0, r1";
  return text + "| mul r0, r0, c1.y | mov oC0, r0";
}

D3DCOLOR sky(float u, float v) {
  const float white = clouds(u, v) * clouds(u, v);
  return opaque(0.4F + white, 0.55F + 0.8F * white, 0.9F);
}

class ShaderGame final : public Game {
 public:
  ShaderGame(IDirect3DDevice9& owner, DWORD most_probes, bool is_srgb) : Game(owner) {
    anisotropy = most_probes;
    srgb = is_srgb;
  }

  void draw(size_t frame) override {
    const Camera camera(frame);
    draw_shadows(frame);
    draw_world(camera, frame);
    draw_bloom();
    draw_hud();
  }

 private:
  static D3DMATRIX to_sun() {
    const D3DMATRIX box{{{1 / 90.0F, 0, 0, 0, 0, 1 / 75.0F, 0, 0, 0, 0, 1 / 200.0F, 0, 0, 0, 0.5F, 1}}};
    return translation({0, 0, -60}) * rotation_y(0.7854F) * rotation_x(-0.7854F) * box;
  }

  void use_colours(DWORD sampler, const Texture& texture) const {
    bind(sampler, texture, D3DTEXF_LINEAR);
    device.SetSamplerState(sampler, D3DSAMP_SRGBTEXTURE, srgb);
  }

  void use_material(const Prop& prop) const {
    use_colours(0, materials_[prop.material].colours);
    bind(1, materials_[prop.material].normals, D3DTEXF_LINEAR);
  }

  void draw_rock(const Prop& prop) const {
    set_matrix(4, prop.world, 3);
    rock_.bind();
    rock_.draw();
  }

  void draw_figure(const Prop& prop, size_t frame) const {
    for (UINT bone = 0; bone < 9; ++bone) {
      const float bend =
          0.03F * static_cast<float>(8 - bone) * std::sin(prop.at.x + static_cast<float>(frame % 16) / 3);
      set_matrix(16 + 3 * bone, rotation_x(bend) * prop.world, 3);
    }
    figure_.bind();
    figure_.draw();
  }

  void draw_shadows(size_t frame) const {
    set_targets(unused_colours_.surface.get(), shadows_.surface.get());
    device.Clear(0, nullptr, D3DCLEAR_ZBUFFER, 0, 1, 0);
    set({{D3DRS_COLORWRITEENABLE, 0}, {D3DRS_CULLMODE, D3DCULL_CW}});
    set_matrix(0, to_sun());
    rigid_depth_.use();
    for (const Prop& prop : rocks_) draw_rock(prop);
    skinned_depth_.use();
    for (const Prop& prop : figures_) draw_figure(prop, frame);
    set({{D3DRS_COLORWRITEENABLE, 15}});
  }

  void draw_world(const Camera& camera, size_t frame) {
    set_targets(scene_.surface.get(), depth.get());
    device.Clear(0, nullptr, D3DCLEAR_TARGET | D3DCLEAR_ZBUFFER | D3DCLEAR_STENCIL, kSky, 1, 0);
    set({{D3DRS_SRGBWRITEENABLE, srgb}});
    set_matrix(0, camera.view * camera.projection);
    set_matrix(8,
               to_sun() * D3DMATRIX{{{0.5F, 0, 0, 0, 0, -0.5F, 0, 0, 0, 0, 1, 0, 0.5F, 0.5F, -0.001F, 1}}});
    set_pixel_constant(0, {kToSun.x, kToSun.y, kToSun.z, 0});
    set_pixel_constant(1, {0.9F, 0.85F, 0.7F, 0});
    set_pixel_constant(2, {0.3F, 0.33F, 0.4F, 0});
    set_pixel_constant(3, {0.6F, 0.7F, 0.85F, 0.5F});
    set_pixel_constant(4, {camera.eye.x, camera.eye.y, camera.eye.z, 0});
    set_pixel_constant(5, {0.0005F, 0.0005F, 0, 0});
    bind_flat(4, shadows_);

    splatted_.use();
    set_matrix(4, scaling(1), 3);
    for (DWORD layer = 0; layer < 3; ++layer) use_colours(layer, layers_[layer]);
    bind(3, splats_, D3DTEXF_LINEAR);
    for (const Mesh& part : terrain_) {
      part.bind();
      part.draw();
    }
    for (const DWORD sampler : {1, 2}) device.SetSamplerState(sampler, D3DSAMP_SRGBTEXTURE, FALSE);

    rigid_.use();
    for (const Prop& prop : rocks_) {
      use_material(prop);
      draw_rock(prop);
    }
    skinned_.use();
    for (const Prop& prop : figures_) {
      use_material(prop);
      draw_figure(prop, frame);
    }

    grass_.use();
    set({{D3DRS_ALPHATESTENABLE, TRUE}, {D3DRS_CULLMODE, D3DCULL_NONE}});
    use_colours(0, blades_);
    tuft_.bind();
    for (const Prop& prop : tufts_) {
      set_matrix(4, prop.world, 3);
      tuft_.draw();
    }
    set({{D3DRS_ALPHATESTENABLE, FALSE}});

    sky_effect_.use();
    use_colours(0, sky_);
    set_matrix(4, scaling(190) * translation({0, -110, 0}), 3);
    dome_.bind();
    dome_.draw();
    draw_smoke(camera, frame);
    set({{D3DRS_SRGBWRITEENABLE, FALSE}});
    device.SetSamplerState(0, D3DSAMP_SRGBTEXTURE, FALSE);
  }

  void filter(const Effect& effect, const Target& from, const Target& to, const Floats& step) const {
    set_targets(to.surface.get(), nullptr);
    effect.use();
    set_pixel_constant(0, step);
    bind_flat(0, from);
    cover(kBloomSize);
  }

  void draw_bloom() const {
    check(device.StretchRect(scene_.surface.get(), nullptr, bloom_[0].surface.get(), nullptr, D3DTEXF_LINEAR),
          "StretchRect");
    filter(bright_, bloom_[0], bloom_[1], {});
    filter(blur_, bloom_[1], bloom_[0], {1.5F / kBloomSize.width, 0, 0, 0});
    filter(blur_, bloom_[0], bloom_[1], {0, 1.5F / kBloomSize.height, 0, 0});
    set_targets(back_buffer.get(), nullptr);
    bloomed_.use();
    bind_flat(0, scene_);
    bind_flat(1, bloom_[1]);
    cover(kGameSize);
  }

  std::string lit_ = std::string(kBumpedSurface) + kShadowed + kSunlit + kGlossy + kFogged;
  Effect rigid_{device, surface_shader(), lit_}, skinned_{device, surface_shader(kSkinning), lit_};
  Effect rigid_depth_{device, surface_shader(), kDepthOnly},
      skinned_depth_{device, surface_shader(kSkinning), kDepthOnly};
  Effect splatted_{device, surface_shader(), std::string(kSplatted) + kShadowed + kSunlit + kFogged};
  Effect grass_{device, surface_shader(), std::string(kGrass) + kFogged},
      sky_effect_{device, surface_shader(), kSkyShader};
  Effect bright_{device, "", kBright}, blur_{device, "", blur_shader()}, bloomed_{device, "", kBloomed};

  Target shadows_{device, kShadowSize, D3DFMT_D16, D3DUSAGE_DEPTHSTENCIL};
  Target unused_colours_{device, kShadowSize, D3DFMT_R5G6B5}, scene_{device, kGameSize, D3DFMT_A8R8G8B8};
  std::array<Target, 2> bloom_{
      {{device, kBloomSize, D3DFMT_A8R8G8B8}, {device, kBloomSize, D3DFMT_A8R8G8B8}}};

  std::vector<Material> materials_ = make_materials(device, 11);
  std::array<Texture, 3> layers_{
      painted_texture(device, {1024, 1024}, 0, D3DFMT_DXT1, [](float u, float v) { return foliage(u, v); }),
      painted_texture(device, {1024, 1024}, 0, D3DFMT_DXT1, stones),
      painted_texture(device, {1024, 1024}, 0, D3DFMT_DXT1,
                      [](float u, float v) { return smoke(u, v) & 0xFFFFBF7F; })};
  Texture splats_ = painted_texture(device, {512, 512}, 0, D3DFMT_DXT1, [](float u, float v) {
    return opaque(5 * clouds(u, v) - 2.5F, 5 * clouds(v, u) - 2.8F, 0);
  });
  Texture blades_ = painted_texture(device, {512, 512}, 0, D3DFMT_DXT5, foliage);
  Texture sky_ = painted_texture(device, {1024, 1024}, 0, D3DFMT_DXT1, sky);

  std::vector<Mesh> terrain_ = make_terrain(device);
  Mesh rock_ = make_rock(device, {6, 4}), figure_ = make_figure(device, {24, 24}),
       tuft_ = make_tuft(device, 20);
  Mesh dome_ = make_rock(device, {32, 16});
  std::vector<Prop> rocks_ = scatter(1100, 10, 0.9F, 1), figures_ = scatter(20, 11, 2.5F, 2),
                    tufts_ = scatter(300, 1, 1.2F, 3);
};

}  // namespace

std::unique_ptr<Game> make_shader_game(IDirect3DDevice9& device, DWORD anisotropy, bool srgb) {
  return std::make_unique<ShaderGame>(device, anisotropy, srgb);
}

}  // namespace bench
