// A game of 2002: DXT1 under lightmaps, fog, a 16-bit depth buffer, alpha-tested foliage, lit figures that
// the program animates into a dynamic buffer, smoke and a HUD.
#include <bit>

#include "games/world.h"

namespace bench {
namespace {

class FixedFunctionGame final : public Game {
 public:
  explicit FixedFunctionGame(IDirect3DDevice9& owner) : Game(owner, D3DFMT_D16) {
    const D3DLIGHT9 sun{.Type = D3DLIGHT_DIRECTIONAL,
                        .Diffuse = {1, 1, 0.9F, 1},
                        .Direction = {-kToSun.x, -kToSun.y, -kToSun.z}};
    const D3DLIGHT9 torch{.Type = D3DLIGHT_POINT,
                          .Diffuse = {1, 0.6F, 0.2F, 1},
                          .Position = {0, 5, 20},
                          .Range = 50,
                          .Attenuation1 = 0.1F};
    const D3DMATERIAL9 white{.Diffuse = {1, 1, 1, 1}, .Ambient = {1, 1, 1, 1}};
    device.SetLight(0, &sun);
    device.SetLight(1, &torch);
    for (const DWORD light : {0, 1}) device.LightEnable(light, TRUE);
    device.SetMaterial(&white);
    set({{D3DRS_AMBIENT, 0x404050},
         {D3DRS_NORMALIZENORMALS, TRUE},
         {D3DRS_FOGCOLOR, kSky},
         {D3DRS_FOGTABLEMODE, D3DFOG_LINEAR},
         {D3DRS_FOGSTART, std::bit_cast<DWORD>(30.0F)},
         {D3DRS_FOGEND, std::bit_cast<DWORD>(180.0F)}});
    const D3DMATRIX fifth = scaling(0.2F);
    device.SetTransform(D3DTS_TEXTURE1, &fifth);
    device.SetTextureStageState(1, D3DTSS_TEXTURETRANSFORMFLAGS, D3DTTFF_COUNT2);
    device.SetTextureStageState(1, D3DTSS_TEXCOORDINDEX, 0);
    for (D3DCOLOR i = 0; i < 16; ++i) {
      const D3DCOLOR tint = 0xFFFFFFFF - (i & 3) * 0x200000 - (i >> 2) * 0x2020;
      walls_.push_back(painted_texture(device, {256, 256}, 0, D3DFMT_DXT1,
                                       [&](float u, float v) { return stones(u, v) & tint; }));
      lightmaps_.push_back(painted_texture(device, {128, 128}, 1, D3DFMT_X8R8G8B8, [&](float u, float v) {
        const float light = 0.15F + 0.6F * clouds(u + static_cast<float>(i) / 16, v);
        return opaque(light, light, 0.9F * light);
      }));
    }
    for (int row = 0; row < 16; ++row) {
      for (int column = 0; column < 16; ++column) {
        for (const int corner : {0, 1, 2, 2, 1, 3}) {
          const float u = static_cast<float>(column + (corner & 1)) / 16,
                      v = static_cast<float>(row + (corner >> 1)) / 16;
          const Vector out{std::cos(6.2832F * u), 0, std::sin(6.2832F * u)};
          const float radius = 0.4F * std::sqrt(v);
          at_rest_.push_back({{radius * out.x, 2 - 2 * v, radius * out.z}, out, u, v});
        }
      }
    }
  }

  void draw(size_t frame) override {
    const Camera camera(frame);
    set_targets(back_buffer.get(), depth.get());
    device.Clear(0, nullptr, D3DCLEAR_TARGET | D3DCLEAR_ZBUFFER, kSky, 1, 0);
    device.SetTransform(D3DTS_VIEW, &camera.view);
    device.SetTransform(D3DTS_PROJECTION, &camera.projection);
    set({{D3DRS_FOGENABLE, TRUE}});

    device.SetTextureStageState(1, D3DTSS_COLOROP, D3DTOP_MODULATE2X);
    for (size_t i = 0; i < terrain_.size(); ++i) draw_lightmapped(terrain_[i], {{}, scaling(1), i % 3}, i);
    for (size_t i = 0; i < huts_.size(); ++i) draw_lightmapped(hut_, huts_[i], i);
    device.SetTextureStageState(1, D3DTSS_COLOROP, D3DTOP_DISABLE);

    set({{D3DRS_LIGHTING, TRUE}});
    for (const Prop& prop : figures_) draw_figure(prop, frame);
    set({{D3DRS_LIGHTING, FALSE}, {D3DRS_ALPHATESTENABLE, TRUE}, {D3DRS_CULLMODE, D3DCULL_NONE}});
    bind(0, leaves_, D3DTEXF_POINT);
    bush_.bind();
    for (const Prop& prop : bushes_) {
      device.SetTransform(D3DTS_WORLD, &prop.world);
      bush_.draw();
    }
    set({{D3DRS_ALPHATESTENABLE, FALSE}});
    draw_smoke(camera, frame);
    draw_hud();
  }

 private:
  struct Vertex {
    Vector position, normal;
    float u, v;
  };

  void draw_lightmapped(const Mesh& mesh, const Prop& prop, size_t number) const {
    device.SetTransform(D3DTS_WORLD, &prop.world);
    bind(0, walls_[prop.material], D3DTEXF_LINEAR);
    bind(1, lightmaps_[number % lightmaps_.size()], D3DTEXF_NONE);
    mesh.bind();
    mesh.draw();
  }

  void draw_figure(const Prop& prop, size_t frame) {
    const float sway = 0.1F * std::sin(prop.at.x + static_cast<float>(frame % 16) / 3);
    posed_ = at_rest_;
    for (Vertex& vertex : posed_) vertex.position.x += sway * vertex.position.y * vertex.position.y;
    device.SetTransform(D3DTS_WORLD, &prop.world);
    bind(0, walls_[prop.material], D3DTEXF_LINEAR);
    stream(D3DFVF_XYZ | D3DFVF_NORMAL | D3DFVF_TEX1, posed_);
  }

  std::vector<Texture> walls_, lightmaps_;
  Texture leaves_ = painted_texture(device, {256, 256}, 0, D3DFMT_DXT5, foliage);
  std::vector<Mesh> terrain_ = make_terrain(device);
  Mesh hut_ = make_rock(device, {4, 3}), bush_ = make_tuft(device, 6);
  std::vector<Vertex> at_rest_, posed_;
  std::vector<Prop> huts_ = scatter(150, 16, 2.5F, 4), figures_ = scatter(30, 16, 2.5F, 5),
                    bushes_ = scatter(400, 1, 1.6F, 6);
};

}  // namespace

std::unique_ptr<Game> make_fixed_function_game(IDirect3DDevice9& device) {
  return std::make_unique<FixedFunctionGame>(device);
}

}  // namespace bench
