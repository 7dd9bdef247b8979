// Two ways to have several lights: a pass for each, behind stencil shadow volumes; and deferred shading.
#include "games/world.h"

namespace bench {
namespace {

// With the normal in r1 and the gloss in r1.w, the place in r5, the light's place and the reciprocal of its
// squared reach in c0, its colour in c1 and the eye in c4: lights the colour in r0.
constexpr const char* kPointLight = R"(
  add r2.xyz, c0, -r5
  dp3 r2.w, r2, r2
  mad_sat r3.w, r2.w, -c0.w, -c20.y
  nrm r3.xyz, r2
  add r2.xyz, c4, -r5
  nrm r4.xyz, r2
  add r2.xyz, r4, r3
  nrm r4.xyz, r2
  dp3_sat r2.x, r1, r3
  dp3_sat r2.y, r1, r4
  pow r4.x, r2.y, c20.z
  mul r4.x, r4.x, r1.w
  mad r0.xyz, r0, r2.x, r4.x
  mul r0.xyz, r0, r3.w
  mul oC0, r0, c1)";

class RockyGame : public Game {
 protected:
  RockyGame(IDirect3DDevice9& owner, size_t count, float size)
      : Game(owner), rocks(scatter(count, 5, size, 7)) {}

  void look_from(const Camera& camera) const {
    set_matrix(0, camera.view * camera.projection);
    set_pixel_constant(4, {camera.eye.x, camera.eye.y, camera.eye.z, 0});
  }

  void draw_surfaces() const {
    const auto place = [&](const Mesh& mesh, const D3DMATRIX& world, const Material& material) {
      bind(0, material.colours, D3DTEXF_LINEAR);
      bind(1, material.normals, D3DTEXF_LINEAR);
      set_matrix(4, world, 3);
      mesh.bind();
      mesh.draw();
    };
    for (const Mesh& part : terrain) place(part, scaling(1), materials.back());
    for (const Prop& prop : rocks) place(rock, prop.world, materials[prop.material]);
  }

  std::vector<Material> materials = make_materials(device, 6);
  std::vector<Mesh> terrain = make_terrain(device);
  Mesh rock = make_rock(device, {12, 8});
  std::vector<Prop> rocks;
};

// The side that is turned from the light in c7 is pushed away from it.
constexpr const char* kExtruded = R"(vs_2_0
  def c12, 0, 40, 1, 0.05
  dcl_position v0 | dcl_normal v1
  m4x3 r0.xyz, v0, c4
  m3x3 r1.xyz, v1, c4
  add r2.xyz, r0, -c7
  nrm r3.xyz, r2
  dp3 r1.x, r1, r3
  sge r1.x, r1.x, c12.x
  mad r1.x, r1.x, c12.y, c12.w
  mad r0.xyz, r3, r1.x, r0
  mov r0.w, c12.z
  m4x4 oPos, r0, c0)";

constexpr const char* kAmbient =
    "ps_3_0 | dcl_texcoord0 v0.xy | dcl_2d s0 | texld r0, v0, s0 | mul oC0, r0, c1";

class ShadowVolumeGame final : public RockyGame {
 public:
  explicit ShadowVolumeGame(IDirect3DDevice9& owner) : RockyGame(owner, 120, 1.8F) {
    // Where the depth test fails, back faces count up and front faces down.
    set({{D3DRS_STENCILZFAIL, D3DSTENCILOP_DECR}, {D3DRS_CCW_STENCILZFAIL, D3DSTENCILOP_INCR}});
  }

  void draw(size_t frame) override {
    const Camera camera(frame);
    set_targets(back_buffer.get(), depth.get());
    device.Clear(0, nullptr, D3DCLEAR_TARGET | D3DCLEAR_ZBUFFER | D3DCLEAR_STENCIL, 0xFF101828, 1, 0);
    look_from(camera);
    ambient_.use();
    set_pixel_constant(1, {0.15F, 0.15F, 0.2F, 1});
    draw_surfaces();
    set({{D3DRS_ZWRITEENABLE, FALSE},
         {D3DRS_STENCILENABLE, TRUE},
         {D3DRS_SRCBLEND, D3DBLEND_ONE},
         {D3DRS_DESTBLEND, D3DBLEND_ONE}});
    add_light({-25, 22, 30, 1 / 9000.0F}, {1, 0.8F, 0.5F, 0});
    device.Clear(0, nullptr, D3DCLEAR_STENCIL, 0, 1, 0);
    add_light({30, 25, 70, 1 / 9000.0F}, {0.4F, 0.5F, 0.9F, 0});
    set({{D3DRS_STENCILENABLE, FALSE}, {D3DRS_ZFUNC, D3DCMP_LESSEQUAL}});
    draw_hud();
  }

 private:
  void add_light(const Floats& place, const Floats& colour) const {
    set({{D3DRS_COLORWRITEENABLE, 0},
         {D3DRS_ALPHABLENDENABLE, FALSE},
         {D3DRS_CULLMODE, D3DCULL_NONE},
         {D3DRS_ZFUNC, D3DCMP_LESS},
         {D3DRS_TWOSIDEDSTENCILMODE, TRUE},
         {D3DRS_STENCILFUNC, D3DCMP_ALWAYS},
         {D3DRS_STENCILWRITEMASK, 255}});
    extruded_.use();
    set_vertex_constant(7, place);
    rock.bind();
    for (const Prop& prop : rocks) {
      set_matrix(4, prop.world, 3);
      rock.draw();
    }
    set({{D3DRS_COLORWRITEENABLE, 15},
         {D3DRS_ALPHABLENDENABLE, TRUE},
         {D3DRS_CULLMODE, D3DCULL_CCW},
         {D3DRS_ZFUNC, D3DCMP_EQUAL},
         {D3DRS_TWOSIDEDSTENCILMODE, FALSE},
         {D3DRS_STENCILFUNC, D3DCMP_EQUAL},
         {D3DRS_STENCILWRITEMASK, 0}});
    lit_.use();
    set_pixel_constant(0, place);
    set_pixel_constant(1, colour);
    draw_surfaces();
  }

  Effect ambient_{device, surface_shader(), kAmbient}, extruded_{device, kExtruded, "ps_2_0 | mov oC0, c0"};
  Effect lit_{device, surface_shader(), std::string(kBumpedSurface) + "mov r5.xyz, v4" + kPointLight};
};

// Finds the pixel's colour, normal and place again, for kPointLight. c5 to c8 undo the view and projection.
constexpr const char* kFromBuffers = R"(ps_3_0
  def c20, 2, -1, 24, 0
  def c21, 0.00078125, 0.00138889, 0.5, 0
  def c22, 2, -2, -1, 1
  dcl vPos.xy | dcl_2d s0 | dcl_2d s1 | dcl_2d s2
  add r6.xy, vPos, c21.z
  mul r6.xy, r6, c21
  texld r0, r6, s0
  texld r1, r6, s1
  texld r2, r6, s2
  mad r6.xy, r6, c22, c22.zwww
  mov r6.z, r2.x
  mov r6.w, c22.w
  m4x4 r5, r6, c5
  rcp r5.w, r5.w
  mul r5.xyz, r5, r5.w
)";

constexpr const char* kSunOnBuffers = R"(ps_2_0 | dcl t0.xy | dcl_2d s0 | dcl_2d s1
  texld r0, t0, s0 | texld r1, t0, s1 | dp3_sat r1.x, r1, c0 | mov r2, c1 | mad r1, r1.x, r2, c2 | mul r0, r0, r1 | mov oC0, r0)";

constexpr const char* kToneMapped = R"(ps_2_0 | def c0, 0.6, 0, 0, 0 | dcl t0.xy | dcl_2d s0
  texld r0, t0, s0 | add r1, r0, c0.x | rcp r1.x, r1.x | rcp r1.y, r1.y | rcp r1.z, r1.z | mul r0, r0, r1 | mov oC0, r0)";

class DeferredGame final : public RockyGame {
 public:
  explicit DeferredGame(IDirect3DDevice9& owner) : RockyGame(owner, 500, 1.2F) {}

  void draw(size_t frame) override {
    const Camera camera(frame);
    set_targets(colours_.surface.get(), depths_.surface.get());
    device.SetRenderTarget(1, normals_.surface.get());
    device.Clear(0, nullptr, D3DCLEAR_TARGET | D3DCLEAR_ZBUFFER | D3DCLEAR_STENCIL, 0x00203060, 1, 0);
    look_from(camera);
    to_buffers_.use();
    draw_surfaces();
    device.SetRenderTarget(1, nullptr);

    set_targets(light_.surface.get(), nullptr);
    bind_flat(0, colours_, D3DTEXF_POINT);
    bind_flat(1, normals_, D3DTEXF_POINT);
    bind_flat(2, depths_, D3DTEXF_POINT);
    sun_.use();
    set_pixel_constant(0, {kToSun.x, kToSun.y, kToSun.z, 0});
    set_pixel_constant(1, {0.3F, 0.3F, 0.35F, 0});
    set_pixel_constant(2, {0.1F, 0.1F, 0.15F, 0});
    cover(kGameSize);
    add_lamps(camera);

    set_targets(back_buffer.get(), nullptr);
    tone_mapped_.use();
    bind_flat(0, light_, D3DTEXF_POINT);
    cover(kGameSize);
    draw_hud();
  }

 private:
  static D3DMATRIX from_clip_space(const Camera& camera) {
    const D3DMATRIX& p = camera.projection;
    const D3DMATRIX unprojection{
        {{1 / p._11, 0, 0, 0, 0, 1 / p._22, 0, 0, 0, 0, 0, 1 / p._43, 0, 0, 1, -p._33 / p._43}}};
    return unprojection * transposed(translation(camera.eye) * camera.view) * translation(camera.eye);
  }

  void add_lamps(const Camera& camera) const {
    constexpr float kReach = 8;
    set({{D3DRS_ALPHABLENDENABLE, TRUE},
         {D3DRS_SRCBLEND, D3DBLEND_ONE},
         {D3DRS_DESTBLEND, D3DBLEND_ONE},
         {D3DRS_CULLMODE, D3DCULL_CW}});
    lamp_.use();
    device.SetPixelShaderConstantF(5, transposed(from_clip_space(camera)).m[0], 4);
    rock.bind();
    for (const Prop& lamp : lamps_) {
      const auto part = [&](size_t bit) { return lamp.material & bit ? 2.5F : 0.8F; };
      set_matrix(4,
                 translation({0, -0.5F, 0}) * scaling(1.25F * kReach) *
                     translation({lamp.at.x, lamp.at.y + 3, lamp.at.z}),
                 3);
      set_pixel_constant(0, {lamp.at.x, lamp.at.y + 3, lamp.at.z, 1 / (kReach * kReach)});
      set_pixel_constant(1, {part(1), part(2), part(4), 0});
      rock.draw();
    }
  }

  Effect to_buffers_{device, surface_shader(), std::string(kBumpedSurface) + "mov oC0, r0 | mov oC1, r1"};
  Effect sun_{device, "", kSunOnBuffers}, tone_mapped_{device, "", kToneMapped};
  Effect lamp_{device, surface_shader(), std::string(kFromBuffers) + kPointLight};
  Target colours_{device, kGameSize, D3DFMT_A8R8G8B8}, normals_{device, kGameSize, D3DFMT_A16B16G16R16F};
  Target light_{device, kGameSize, D3DFMT_A16B16G16R16F};
  Target depths_{device, kGameSize, static_cast<D3DFORMAT>(MAKEFOURCC('I', 'N', 'T', 'Z')),
                 D3DUSAGE_DEPTHSTENCIL};
  std::vector<Prop> lamps_ = scatter(24, 8, 1, 8);
};

}  // namespace

std::unique_ptr<Game> make_shadow_volume_game(IDirect3DDevice9& device) {
  return std::make_unique<ShadowVolumeGame>(device);
}

std::unique_ptr<Game> make_deferred_game(IDirect3DDevice9& device) {
  return std::make_unique<DeferredGame>(device);
}

}  // namespace bench
