// Scenes that a careless design would make far slower than their twins, which draw as much.
#include "games/world.h"

namespace bench {
namespace {

constexpr int kSmallDraws = 200;

void draw_square(IDirect3DDevice9& device, int number, float side) {
  const auto left = static_cast<float>(number % 20 * 48), top = static_cast<float>(number / 20 % 20 * 48);
  std::array<FlatVertex, 4> corners{};
  for (int i = 0; i < 4; ++i) {
    const float x = left + (i & 1 ? side : 0), y = top + (i & 2 ? side : 0);
    corners[i] = {x - 0.5F, y - 0.5F, 0, 1, 0xFFC0C0C0, (x + 24) / 1024, (y + 24) / 1024};
  }
  device.SetFVF(FlatVertex::kFvf);
  check(device.DrawPrimitiveUP(D3DPT_TRIANGLESTRIP, 2, corners.data(), sizeof(FlatVertex)),
        "DrawPrimitiveUP");
}

// 3,000 draws take turns with so many shaders of 200 instructions.
Frame many_shaders(IDirect3DDevice9& device, int count) {
  const auto effects = std::make_shared<std::vector<Effect>>();
  for (int i = 0; i < count; ++i) {
    std::string text =
        "ps_2_x | def c0, 0.5, 0.25, 0.125, " + std::to_string(i) + " | dcl t0.xy | mov r0, t0.xyxy";
    for (int step = 0; step < 99; ++step) text += "| mad r1, r0.yzwx, c0, c1 | lrp r0, c2, r1, r1.wxyz";
    effects->emplace_back(device, "", text + "| mov oC0, r0");
  }
  return [&device, effects](size_t) {
    for (int draw = 0; draw < 3000; ++draw) {
      (*effects)[draw % effects->size()].use();
      draw_square(device, draw, 8);
    }
  };
}

Frame listed(IDirect3DDevice9& device, DWORD fvf, UINT stride, std::vector<float> vertices) {
  device.SetFVF(fvf);
  device.SetRenderState(D3DRS_CULLMODE, D3DCULL_NONE);
  device.SetRenderState(D3DRS_LIGHTING, FALSE);
  return [&device, stride, vertices = std::move(vertices)](size_t) {
    check(device.DrawPrimitiveUP(D3DPT_TRIANGLELIST, static_cast<UINT>(vertices.size() * 4 / stride / 3),
                                 vertices.data(), stride),
          "DrawPrimitiveUP");
  };
}

// 1,000 pixels long and 2 wide at one end, turned by an angle.
Frame slivers(IDirect3DDevice9& device, float angle) {
  const float across = std::cos(angle), down = std::sin(angle);
  std::vector<float> vertices;
  for (int row = 0; row < 40; ++row) {
    for (int column = 0; column < 25; ++column) {
      const float x = static_cast<float>(column) * 36 + 2,
                  y = static_cast<float>(row) * (1070 - 1000 * down) / 40;
      vertices.insert(vertices.end(), {x, y, 0, 1, x - 2 * down, y + 2 * across, 0, 1, x + 1000 * across,
                                       y + 1000 * down, 0, 1});
    }
  }
  return listed(device, D3DFVF_XYZRHW, 16, std::move(vertices));
}

// They run on to `reach` times the way to the far plane, and so all cover the same pixels.
Frame shadow_sides(IDirect3DDevice9& device, float reach) {
  device.SetRenderState(D3DRS_COLORWRITEENABLE, 0);
  device.SetRenderState(D3DRS_ZWRITEENABLE, FALSE);
  device.SetRenderState(D3DRS_STENCILENABLE, TRUE);
  device.SetRenderState(D3DRS_STENCILPASS, D3DSTENCILOP_INCR);
  std::vector<float> vertices;
  for (int i = 0; i < 4000; ++i) {
    const float x = static_cast<float>(i % 100) / 100 - 0.9F,
                y = static_cast<float>(i / 100) / 40 - 0.9F;  // NOLINT(bugprone-integer-division)
    for (const int corner : {0, 1, 2, 2, 1, 3}) {
      const float along = corner & 2 ? reach : 0;
      vertices.insert(vertices.end(), {x + (corner & 1 ? 0.005F : 0) + 0.3F * along, y + 0.6F * along,
                                       0.1F + 0.8999F * along});
    }
  }
  return listed(device, D3DFVF_XYZ, 12, std::move(vertices));
}

Frame sampling_a_target(IDirect3DDevice9& device, bool is_own) {
  const auto targets = std::make_shared<std::array<Target, 2>>(std::array{
      Target(device, {1024, 1024}, D3DFMT_A8R8G8B8), Target(device, {1024, 1024}, D3DFMT_A8R8G8B8)});
  device.SetRenderTarget(0, (*targets)[0].surface.get());
  device.SetTexture(0, (*targets)[is_own ? 0 : 1].texture.get());
  return [&device, targets](size_t) {
    for (int draw = 0; draw < kSmallDraws; ++draw) draw_square(device, draw, 32);
  };
}

Frame locking(IDirect3DDevice9& device, DWORD usage) {
  const std::shared_ptr<IDirect3DTexture9> texture =
      create<IDirect3DTexture9>("CreateTexture", [&](auto out) {
        return device.CreateTexture(1024, 1024, 0, usage, D3DFMT_A8R8G8B8, D3DPOOL_MANAGED, out, nullptr);
      });
  device.SetTexture(0, texture.get());
  set_filters(device, 0, D3DTEXF_LINEAR, D3DTEXF_LINEAR);
  return [&device, texture](size_t) {
    for (int draw = 0; draw < kSmallDraws; ++draw) {
      const RECT part{draw % 20 * 47, draw / 20 * 47, draw % 20 * 47 + 16, draw / 20 * 47 + 16};
      D3DLOCKED_RECT locked{};
      check(texture->LockRect(0, &locked, &part, 0), "LockRect");
      for (ptrdiff_t y = 0; y < 16; ++y)
        std::fill_n(static_cast<char*>(locked.pBits) + y * locked.Pitch, 64, draw);
      texture->UnlockRect(0);
      draw_square(device, draw, 32);
    }
  };
}

}  // namespace

std::vector<Scene> cliffs() {
  std::vector<Scene> scenes;
  const auto add = [&](const std::string& name, auto prepare, auto steep, auto level,
                       D3DFORMAT depth = D3DFMT_UNKNOWN) {
    scenes.push_back(
        {.name = name, .prepare = [=](auto& device) { return prepare(device, steep); }, .depth = depth});
    scenes.push_back({.name = name + " [twin]",
                      .prepare = [=](auto& device) { return prepare(device, level); },
                      .depth = depth});
  };
  add("600 shaders of 200 instructions, beside 100", many_shaders, 600, 100);
  add("3,000 such shaders, beside 100", many_shaders, 3000, 100);
  add("Thin diagonal triangles, beside level ones", slivers, 0.7854F, 0.0F);
  add("4,000 shadow sides cut by the far plane, beside uncut ones", shadow_sides, 2.0F, 1.0F, D3DFMT_D24S8);
  add("200 small draws that sample their own target, beside another", sampling_a_target, true, false);
  add("200 small locks with automatic mips, beside none", locking, DWORD{D3DUSAGE_AUTOGENMIPMAP}, DWORD{0});
  return scenes;
}

}  // namespace bench
