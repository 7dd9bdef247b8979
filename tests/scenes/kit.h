// What the scenes are made of: the device, seeded geometry and smooth textures.
#pragma once

#include <d3d9.h>

#include <cmath>
#include <functional>
#include <random>
#include <vector>

using Scene = std::pair<const char*, std::function<void()>>;

std::vector<Scene> lit_scenes();
std::vector<Scene> shader_scenes();

inline constexpr int kSide = 256;

struct Vertex {
  float x, y, z, w;
  D3DCOLOR colour;
  float u, v, r;
};
inline constexpr DWORD kAttributes = D3DFVF_DIFFUSE | D3DFVF_TEX1 | D3DFVF_TEXCOORDSIZE3(0);

inline IDirect3DDevice9* g_device = nullptr;
inline std::mt19937 g_random;

inline float between(float low, float high) {
  return low + (high - low) * static_cast<float>(g_random() % 1024) / 1024;
}
inline void set(D3DRENDERSTATETYPE type, DWORD value) { g_device->SetRenderState(type, value); }
inline void set(D3DSAMPLERSTATETYPE type, DWORD value) { g_device->SetSamplerState(0, type, value); }
inline void set(DWORD stage, D3DTEXTURESTAGESTATETYPE type, DWORD value) {
  g_device->SetTextureStageState(stage, type, value);
}

inline void paint(const D3DLOCKED_RECT& locked, int side, int shift) {
  for (int y = 0; y < side; ++y) {
    for (int x = 0; x < side; ++x) {
      const auto wave = [&](double fx, double fy) {
        return static_cast<int>(127.5 +
                                120 * std::sin((fx * (x + 0.5) + fy * (y + 0.5)) * 6.283 / side + shift));
      };
      static_cast<D3DCOLOR*>(locked.pBits)[y * locked.Pitch / 4 + x] =
          D3DCOLOR_ARGB(wave(1, -1), wave(1, 0), wave(0, 2), wave(2, 1));
    }
  }
}

inline void bind_texture(DWORD stage, DWORD filter) {
  IDirect3DTexture9* texture = nullptr;
  g_device->CreateTexture(64, 64, 4, 0, D3DFMT_A8R8G8B8, D3DPOOL_MANAGED, &texture, nullptr);
  for (int level = 0; level < 4; ++level) {
    D3DLOCKED_RECT locked;
    texture->LockRect(level, &locked, nullptr, 0);
    paint(locked, 64 >> level, static_cast<int>(stage));
    texture->UnlockRect(level);
  }
  g_device->SetTexture(stage, texture);
  g_device->SetSamplerState(stage, D3DSAMP_MAGFILTER, filter);
  g_device->SetSamplerState(stage, D3DSAMP_MINFILTER, filter);
  texture->Release();
}

inline void blend() {
  set(D3DRS_ALPHABLENDENABLE, TRUE);
  set(D3DRS_SRCBLEND, D3DBLEND_SRCALPHA);
  set(D3DRS_DESTBLEND, D3DBLEND_INVSRCALPHA);
}

inline void random_primitives(D3DPRIMITIVETYPE type, UINT count, bool perspective = false) {
  std::vector<Vertex> v(size_t{3} * count);
  for (Vertex& c : v)
    c = {between(0, kSide),
         between(0, kSide),
         between(0, 1),
         perspective ? between(0.3F, 1) : 1,
         static_cast<D3DCOLOR>(g_random()),
         between(-1, 2),
         between(-1, 2),
         between(-1, 1)};
  g_device->DrawPrimitiveUP(type, count, v.data(), sizeof(Vertex));
}

inline void triangles() { random_primitives(D3DPT_TRIANGLELIST, 12); }

// A ball at the origin with a normal and a pair of coordinates, drawn with whatever state is set.
inline void ball() {
  constexpr int kSteps = 24;
  std::vector<float> v;
  for (int cell = 0; cell < kSteps * kSteps; ++cell) {
    for (const int corner : {0, 1, 2, 2, 1, 3}) {
      const int column = cell % kSteps + corner % 2, row = cell / kSteps + corner / 2;
      const float s = static_cast<float>(column) / kSteps, t = static_cast<float>(row) / kSteps;
      const float ring = std::sin(3.1416F * t);
      const float x = ring * std::cos(6.2832F * s), y = std::cos(3.1416F * t),
                  z = ring * std::sin(6.2832F * s);
      v.insert(v.end(), {x, y, z, x, y, z, 2 * s, t});
    }
  }
  set(D3DRS_ZENABLE, TRUE);
  g_device->SetFVF(D3DFVF_XYZ | D3DFVF_NORMAL | D3DFVF_TEX1);
  g_device->DrawPrimitiveUP(D3DPT_TRIANGLELIST, 2 * kSteps * kSteps, v.data(), 8 * sizeof(float));
}
