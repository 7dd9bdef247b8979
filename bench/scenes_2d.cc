// Pre-transformed vertices and fixed function: what players, emulators and user interfaces draw.
#include <cmath>

#include "scene.h"
#include "textures.h"

namespace bench {
namespace {

struct Vertex {
  float x, y, z, rhw;
  D3DCOLOR colour;
  float u, v;
};
using Vertices = std::vector<Vertex>;

// Two triangles about a centre.
void add_quad(Vertices& out, float x, float y, float width, float height, float angle, D3DCOLOR colour) {
  for (const int corner : {0, 1, 2, 2, 1, 3}) {
    const float u = corner & 1 ? 1 : 0, v = corner & 2 ? 1 : 0;
    const float dx = (u - 0.5F) * width, dy = (v - 0.5F) * height;
    out.push_back({x + dx * std::cos(angle) - dy * std::sin(angle) - 0.5F,
                   y + dx * std::sin(angle) + dy * std::cos(angle) - 0.5F, 0, 1, colour, u, v});
  }
}

Vertices quad(float x, float y, float width, float height, D3DCOLOR colour = 0xFFFFFFFF) {
  Vertices vertices;
  add_quad(vertices, x, y, width, height, 0, colour);
  return vertices;
}

struct Crowds {
  Vertices upright, rotated, triangles;
};

Crowds crowds() {
  std::mt19937 random(1);
  const auto below = [&](unsigned limit) { return static_cast<float>(random() % limit); };
  Crowds c;
  for (int i = 0; i < 2000; ++i) {
    const float x = 48 + below(1824), y = 48 + below(984);
    add_quad(c.upright, x, y, 64, 64, 0, random());
    const D3DCOLOR colour = random();
    add_quad(c.rotated, x, y, 64, 64, below(628) / 100, colour);
  }
  for (int i = 0; i < 20000; ++i) {
    const float x = 10 + below(1900), y = 10 + below(1060), angle = below(628) / 100;
    for (const float turn : {0.0F, 2.094F, 4.189F})  // 10 from the centre makes 130 pixels
      c.triangles.push_back({x + 10 * std::cos(angle + turn), y + 10 * std::sin(angle + turn), 0, 1,
                             static_cast<D3DCOLOR>(random()), 0, 0});
  }
  return c;
}

void set_state(IDirect3DDevice9& device, IDirect3DTexture9* texture, DWORD filter, BOOL blends) {
  device.SetFVF(D3DFVF_XYZRHW | D3DFVF_DIFFUSE | D3DFVF_TEX1);
  device.SetRenderState(D3DRS_CULLMODE, D3DCULL_NONE);
  device.SetRenderState(D3DRS_ALPHABLENDENABLE, blends);
  device.SetRenderState(D3DRS_SRCBLEND, D3DBLEND_SRCALPHA);
  device.SetRenderState(D3DRS_DESTBLEND, D3DBLEND_INVSRCALPHA);
  device.SetTextureStageState(0, D3DTSS_ALPHAOP, D3DTOP_MODULATE);
  device.SetTexture(0, texture);
  set_filters(device, 0, filter);
}

void draw(IDirect3DDevice9& device, const Vertices& vertices) {
  check(device.DrawPrimitiveUP(D3DPT_TRIANGLELIST, static_cast<UINT>(vertices.size() / 3), vertices.data(),
                               sizeof(Vertex)),
        "DrawPrimitiveUP");
}

Frame crowd(IDirect3DDevice9& device, const Vertices& vertices, bool textured, DWORD filter) {
  set_state(device, textured ? random_texture(device, 64, 64).get() : nullptr, filter, TRUE);
  return [&device, vertices](size_t) { draw(device, vertices); };
}

Frame picture(IDirect3DDevice9& device, const Vertices& vertices) {
  set_state(device, random_texture(device, 1280, 720).get(), D3DTEXF_LINEAR, FALSE);
  return [&device, vertices](size_t) { draw(device, vertices); };
}

// As VLC shows a frame: a texel for each pixel, with an alpha test that none fails.
Frame video(IDirect3DDevice9& device, BOOL tests_alpha) {
  set_state(device, painted_texture(device, {1920, 1080}, 1, D3DFMT_A8R8G8B8, landscape).get(),
            D3DTEXF_LINEAR, FALSE);
  device.SetRenderState(D3DRS_ALPHATESTENABLE, tests_alpha);
  device.SetRenderState(D3DRS_ALPHAFUNC, D3DCMP_GREATER);
  return [&device, vertices = quad(960, 540, 1920, 1080)](size_t) { draw(device, vertices); };
}

// The depth buffer holds a slanted wall, from 0.4 to 0.6, that was drawn in an earlier frame.
Frame picture_at_depth(IDirect3DDevice9& device, float z) {
  Vertices wall = quad(960, 540, 1920, 1080, 0xFF806040), front = quad(960, 540, 1920, 1080);
  for (Vertex& corner : wall) corner.z = 0.4F + 0.15F * corner.u + 0.05F * corner.v;
  for (Vertex& corner : front) corner.z = z;
  set_state(device, nullptr, D3DTEXF_POINT, FALSE);
  device.BeginScene();
  draw(device, wall);
  device.EndScene();
  return picture(device, front);
}

// As a chart draws them: each is 1,900 pixels long, and rises or falls by up to 500.
Frame shallow_lines(IDirect3DDevice9& device) {
  std::mt19937 random(1);
  Vertices ends;
  for (int i = 0; i < 1000; ++i)
    ends.push_back({i % 2 ? 1910.0F : 10.0F, static_cast<float>(290 + random() % 500), 0, 1,
                    static_cast<D3DCOLOR>(random()), 0, 0});
  set_state(device, nullptr, D3DTEXF_POINT, FALSE);
  return [&device, ends](size_t) {
    check(device.DrawPrimitiveUP(D3DPT_LINELIST, 500, ends.data(), sizeof(Vertex)), "DrawPrimitiveUP");
  };
}

// As a glyph is added to an atlas, and drawn.
Frame small_update(IDirect3DDevice9& device, D3DFORMAT format, int rows, int bytes_in_row) {
  const std::shared_ptr<IDirect3DTexture9> atlas = random_texture(device, 2048, 2048, format);
  set_state(device, atlas.get(), D3DTEXF_LINEAR, TRUE);
  return [=, &device](size_t turn) {
    const auto left = static_cast<LONG>(turn * 148 % 2000), top = static_cast<LONG>(turn * 52 % 2000);
    const RECT rect{left, top, left + 4, top + 4};
    D3DLOCKED_RECT locked{};
    check(atlas->LockRect(0, &locked, &rect, 0), "LockRect");
    for (ptrdiff_t y = 0; y < rows; ++y)
      std::fill_n(static_cast<uint8_t*>(locked.pBits) + y * locked.Pitch, bytes_in_row, 255 - turn % 256);
    atlas->UnlockRect(0);

    Vertices glyph = quad(960, 540, 32, 32);
    for (Vertex& corner : glyph) {
      corner.u = (static_cast<float>(left) + 32 * corner.u) / 2048;
      corner.v = (static_cast<float>(top) + 32 * corner.v) / 2048;
    }
    draw(device, glyph);
  };
}

}  // namespace

std::vector<Scene> scenes_2d() {
  return {
      {"Draw: full-screen bilinear quad from 720p",
       [](auto& d) { return picture(d, quad(960, 540, 1920, 1080)); }},
      {"Draw: 2,000 modulated, blended 64x64 sprites",
       [](auto& d) { return crowd(d, crowds().upright, true, D3DTEXF_POINT); }},
      {"Draw: the same, rotated and filtered",
       [](auto& d) { return crowd(d, crowds().rotated, true, D3DTEXF_LINEAR); }},
      {"Draw: 20,000 blended Gouraud triangles",
       [](auto& d) { return crowd(d, crowds().triangles, false, D3DTEXF_POINT); }},
      {"Lines: 500 long, shallow ones", shallow_lines},
      {"Quad: 1:1", [](auto& d) { return video(d, FALSE); }},
      {"Quad: 1:1, alpha-tested", [](auto& d) { return video(d, TRUE); }},
      {"Quad: tinted", [](auto& d) { return picture(d, quad(960, 540, 1920, 1080, 0xFFE0A060)); }},
      {"Quad: flipped", [](auto& d) { return picture(d, quad(960, 540, -1920, -1080)); }},
      {"Quad: unaligned", [](auto& d) { return picture(d, quad(960.3F, 540.7F, 1921.3F, 1081.9F)); }},
      {.name = "Quad: depth-tested, visible",
       .prepare = [](auto& d) { return picture_at_depth(d, 0.25F); },
       .depth = D3DFMT_D24S8},
      {.name = "Quad: depth-tested, hidden",
       .prepare = [](auto& d) { return picture_at_depth(d, 0.75F); },
       .depth = D3DFMT_D24S8},
      {"Update: 4x4 of 2048x2048 A8R8G8B8", [](auto& d) { return small_update(d, D3DFMT_A8R8G8B8, 4, 16); }},
      {"Update: 4x4 of 2048x2048 A8", [](auto& d) { return small_update(d, D3DFMT_A8, 4, 4); }},
      {"Update: 4x4 of 2048x2048 R5G6B5", [](auto& d) { return small_update(d, D3DFMT_R5G6B5, 4, 8); }},
      {"Update: 4x4 of 2048x2048 DXT1", [](auto& d) { return small_update(d, D3DFMT_DXT1, 1, 8); }},
  };
}

}  // namespace bench
