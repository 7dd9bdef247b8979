// A 64x64 target, cleared to 0, with lighting and culling off.
#pragma once

#include <algorithm>
#include <cmath>

#include "support/api.h"

struct Vertex {
  float x, y;
  float z = 0.5F;
  float w = 1;  // RHW, unless the test sets a transformed FVF
  D3DCOLOR diffuse = 0xFFFFFFFF;
  D3DCOLOR specular = 0;
  std::array<float, 3> first{};
  std::array<float, 2> second{};
};
inline constexpr DWORD kAttributesFvf =
    D3DFVF_DIFFUSE | D3DFVF_SPECULAR | D3DFVF_TEX2 | D3DFVF_TEXCOORDSIZE3(0);
inline constexpr D3DCOLOR kWhite = 0xFFFFFFFF;

// In 0..1, red first.
inline model::Rgba channels(D3DCOLOR c) {
  return {(c >> 16 & 255) / 255.0, (c >> 8 & 255) / 255.0, (c & 255) / 255.0, (c >> 24) / 255.0};
}

inline D3DCOLOR colour_of(const std::function<double(int)>& channel) {
  const auto code = [&](int c) {
    return static_cast<DWORD>(std::lround(std::clamp(channel(c), 0.0, 1.0) * 255));
  };
  return D3DCOLOR_ARGB(code(3), code(0), code(1), code(2));
}

class Draw : public Api {
 protected:
  Draw() { prepare(); }

  void prepare() {
    device->SetFVF(D3DFVF_XYZRHW | kAttributesFvf);
    set({{D3DRS_LIGHTING, FALSE}, {D3DRS_CULLMODE, D3DCULL_NONE}});
  }

  void set(std::initializer_list<std::pair<D3DRENDERSTATETYPE, DWORD>> states) {
    for (const auto& [type, value] : states) EXPECT_OK(device->SetRenderState(type, value));
  }
  void set_stage(DWORD stage, std::initializer_list<std::pair<D3DTEXTURESTAGESTATETYPE, DWORD>> states) {
    for (const auto& [type, value] : states) EXPECT_OK(device->SetTextureStageState(stage, type, value));
  }
  void set_sampler(std::initializer_list<std::pair<D3DSAMPLERSTATETYPE, DWORD>> states) {
    for (const auto& [type, value] : states) EXPECT_OK(device->SetSamplerState(0, type, value));
  }
  void set_filter(DWORD filter) { set_sampler({{D3DSAMP_MAGFILTER, filter}, {D3DSAMP_MINFILTER, filter}}); }

  void clear(D3DCOLOR colour = 0) { EXPECT_OK(device->Clear(0, nullptr, D3DCLEAR_TARGET, colour, 1, 0)); }

  void draw(D3DPRIMITIVETYPE type, const std::vector<Vertex>& v) {
    EXPECT_OK(device->DrawPrimitiveUP(type, primitives_of(type, v.size()), v.data(), sizeof(Vertex)));
  }

  // A strip over just those pixels, with texture coordinates from `from` to `to` on both stages.
  static std::vector<Vertex> quad(const RECT& r, D3DCOLOR colour = kWhite, float z = 0.5F,
                                  std::array<float, 2> from = {0, 0}, std::array<float, 2> to = {1, 1}) {
    std::vector<Vertex> v;
    for (int i = 0; i < 4; ++i) {
      const bool is_right = i % 2, is_bottom = i / 2;
      const float s = is_right ? to[0] : from[0], t = is_bottom ? to[1] : from[1];
      v.push_back({.x = static_cast<float>(is_right ? r.right : r.left) - 0.5F,
                   .y = static_cast<float>(is_bottom ? r.bottom : r.top) - 0.5F,
                   .z = z,
                   .diffuse = colour,
                   .first = {s, t},
                   .second = {s, t}});
    }
    return v;
  }
  void fill(D3DCOLOR colour = kWhite, float z = 0.5F, const RECT& r = {0, 0, 64, 64}) {
    draw(D3DPT_TRIANGLESTRIP, quad(r, colour, z));
  }

  Texture painted(UINT width, UINT height, const std::function<D3DCOLOR(int, int)>& colour) {
    Texture t = texture(width, height, 1, 0, D3DPOOL_MANAGED);
    paint(level_of(t), colour);
    return t;
  }
  Texture solid(D3DCOLOR colour) {
    return painted(1, 1, [=](int, int) { return colour; });
  }
  Texture noise(UINT width, UINT height) {
    return painted(width, height, [this](int, int) { return static_cast<D3DCOLOR>(random()); });
  }

  Pixels result() {
    Surface bound;
    device->GetRenderTarget(0, bound.out());
    return read(bound);
  }

  // Every pixel of the target.
  void expect_pixels(const std::function<D3DCOLOR(int, int)>& expected, int tolerance) {
    const Pixels got = result();
    for (int i = 0; i < std::ssize(got.values); ++i) {
      const int x = i % got.width, y = i / got.width;
      if (distance(got(x, y), expected(x, y)) <= tolerance) continue;
      EXPECT_COLOUR(got(x, y), expected(x, y), tolerance) << "at " << x << "," << y;
      return;
    }
  }

  float between(float low, float high) {
    return low + (high - low) * static_cast<float>(random() % 4096) / 4096;
  }

  std::mt19937 random{1};
};
