// A second opinion. `scenes write FILE` saves a set of scenes as Wine's own d3d9 draws them, and
// `scenes compare FILE` demands that soft9 agrees within 3 a channel on 99.5% of each one's pixels.
#include <d3d9.h>

#include <algorithm>
#include <cmath>
#include <cstdio>
#include <fstream>
#include <functional>
#include <random>
#include <string_view>
#include <vector>

namespace {

constexpr int kSide = 256;

struct Vertex {
  float x, y, z, w;
  D3DCOLOR colour;
  float u, v, r;
};
constexpr DWORD kAttributes = D3DFVF_DIFFUSE | D3DFVF_TEX1 | D3DFVF_TEXCOORDSIZE3(0);

IDirect3DDevice9* g_device = nullptr;
std::mt19937 g_random;

float between(float low, float high) {
  return low + (high - low) * static_cast<float>(g_random() % 1024) / 1024;
}
void set(D3DRENDERSTATETYPE type, DWORD value) { g_device->SetRenderState(type, value); }
void set(D3DSAMPLERSTATETYPE type, DWORD value) { g_device->SetSamplerState(0, type, value); }
void set(DWORD stage, D3DTEXTURESTAGESTATETYPE type, DWORD value) {
  g_device->SetTextureStageState(stage, type, value);
}

void paint(const D3DLOCKED_RECT& locked, int side, int shift) {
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

void bind_texture(DWORD stage, DWORD filter) {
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

void blend() {
  set(D3DRS_ALPHABLENDENABLE, TRUE);
  set(D3DRS_SRCBLEND, D3DBLEND_SRCALPHA);
  set(D3DRS_DESTBLEND, D3DBLEND_INVSRCALPHA);
}

void random_primitives(D3DPRIMITIVETYPE type, UINT count, bool perspective = false) {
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

void triangles() { random_primitives(D3DPT_TRIANGLELIST, 12); }

void sprites() {
  bind_texture(0, D3DTEXF_POINT);
  blend();
  set(0, D3DTSS_ALPHAOP, D3DTOP_MODULATE);
  for (int i = 0; i < 30; ++i) {
    const float x = std::floor(between(-20, 220)) - 0.5F, y = std::floor(between(-20, 220)) - 0.5F;
    const auto colour = static_cast<D3DCOLOR>(g_random());
    const Vertex v[] = {{x, y, 0, 1, colour, 0, 0},
                        {x + 64, y, 0, 1, colour, 1, 0},
                        {x, y + 64, 0, 1, colour, 0, 1},
                        {x + 64, y + 64, 0, 1, colour, 1, 1}};
    g_device->DrawPrimitiveUP(D3DPT_TRIANGLESTRIP, 2, v, sizeof(Vertex));
  }
}

void floor_in_perspective() {
  bind_texture(0, D3DTEXF_LINEAR);
  set(D3DSAMP_MIPFILTER, D3DTEXF_LINEAR);
  g_device->SetFVF(D3DFVF_XYZW | kAttributes);
  const D3DMATRIX projection{{{1, 0, 0, 0, 0, 1, 0, 0, 0, 0, 1.01F, 1, 0, 0, -0.2F, 0}}};
  g_device->SetTransform(D3DTS_PROJECTION, &projection);
  const Vertex v[] = {{-9, -1, 5, 1, ~0U, -3, 2},
                      {9, -1, 5, 1, ~0U, 3, 2},
                      {-9, -1, -5, 1, ~0U, -3, -2},
                      {9, -1, -5, 1, ~0U, 3, -2}};
  g_device->DrawPrimitiveUP(D3DPT_TRIANGLESTRIP, 2, v, sizeof(Vertex));
}

void cube_map() {
  IDirect3DCubeTexture9* cube = nullptr;
  g_device->CreateCubeTexture(64, 1, 0, D3DFMT_A8R8G8B8, D3DPOOL_MANAGED, &cube, nullptr);
  for (int face = 0; face < 6; ++face) {
    D3DLOCKED_RECT locked;
    cube->LockRect(static_cast<D3DCUBEMAP_FACES>(face), 0, &locked, nullptr, 0);
    paint(locked, 64, face);
    cube->UnlockRect(static_cast<D3DCUBEMAP_FACES>(face), 0);
  }
  bind_texture(0, D3DTEXF_POINT);
  g_device->SetTexture(0, cube);
  cube->Release();
  triangles();
}

void depth_and_stencil() {
  set(D3DRS_ZENABLE, TRUE);
  set(D3DRS_STENCILENABLE, TRUE);
  set(D3DRS_STENCILZFAIL, D3DSTENCILOP_INCR);
  set(D3DRS_STENCILFUNC, D3DCMP_GREATER);
  set(D3DRS_STENCILREF, 1);
  triangles();
}

const std::pair<const char*, std::function<void()>> kScenes[] = {
    {"Gouraud triangles", triangles},
    {"flat, culled strip",
     [] {
       set(D3DRS_SHADEMODE, D3DSHADE_FLAT), set(D3DRS_CULLMODE, D3DCULL_CW),
           random_primitives(D3DPT_TRIANGLESTRIP, 9);
     }},
    {"blended fan", [] { blend(), random_primitives(D3DPT_TRIANGLEFAN, 9, true); }},
    {"lines and points",
     [] { random_primitives(D3DPT_LINESTRIP, 12), random_primitives(D3DPT_POINTLIST, 200); }},
    {"sprites", sprites},
    {"mirror and border",
     [] {
       bind_texture(0, D3DTEXF_LINEAR), set(D3DSAMP_ADDRESSU, D3DTADDRESS_MIRROR),
           set(D3DSAMP_ADDRESSV, D3DTADDRESS_BORDER), triangles();
     }},
    {"two stages",
     [] {
       bind_texture(0, D3DTEXF_LINEAR), bind_texture(1, D3DTEXF_LINEAR), set(1, D3DTSS_TEXCOORDINDEX, 0),
           set(1, D3DTSS_COLOROP, D3DTOP_ADDSIGNED), triangles();
     }},
    {"alpha test",
     [] {
       set(D3DRS_ALPHATESTENABLE, TRUE), set(D3DRS_ALPHAFUNC, D3DCMP_GREATER), set(D3DRS_ALPHAREF, 128),
           triangles();
     }},
    {"floor with mips", floor_in_perspective},
    {"cube map", cube_map},
    {"depth and stencil", depth_and_stencil},
};

std::vector<BYTE> render(const std::function<void()>& scene, D3DPRESENT_PARAMETERS parameters) {
  g_device->Reset(&parameters);
  g_random.seed(1);
  g_device->SetFVF(D3DFVF_XYZRHW | kAttributes);
  for (const D3DRENDERSTATETYPE off : {D3DRS_LIGHTING, D3DRS_ZENABLE}) set(off, FALSE);
  set(D3DRS_CULLMODE, D3DCULL_NONE);
  g_device->Clear(0, nullptr, D3DCLEAR_TARGET | D3DCLEAR_ZBUFFER | D3DCLEAR_STENCIL, 0xFF203040, 1, 0);
  g_device->BeginScene();
  scene();
  g_device->EndScene();

  IDirect3DSurface9* target = nullptr;
  D3DLOCKED_RECT locked;
  g_device->GetRenderTarget(0, &target);
  target->LockRect(&locked, nullptr, D3DLOCK_READONLY);
  std::vector<BYTE> bytes;
  for (int y = 0; y < kSide; ++y)
    std::copy_n(&static_cast<BYTE*>(locked.pBits)[ptrdiff_t{y} * locked.Pitch], 4 * kSide,
                std::back_inserter(bytes));
  target->UnlockRect();
  target->Release();
  return bytes;
}

double agreement(const std::vector<BYTE>& a, const std::vector<BYTE>& b) {
  int agreeing = 0;
  for (size_t at = 0; at < a.size(); at += 4)
    agreeing += std::equal(&a[at], &a[at] + 4, &b[at], [](int x, int y) { return std::abs(x - y) <= 3; });
  return 100.0 * agreeing / (kSide * kSide);
}

}  // namespace

int main(int argc, char** argv) {
  const bool comparing = argc == 3 && argv[1] == std::string_view("compare");
  IDirect3D9* const direct3d = Direct3DCreate9(D3D_SDK_VERSION);
  D3DADAPTER_IDENTIFIER9 adapter{};
  D3DPRESENT_PARAMETERS parameters{
      kSide,
      kSide,
      D3DFMT_A8R8G8B8,
      1,
      D3DMULTISAMPLE_NONE,
      0,
      D3DSWAPEFFECT_DISCARD,
      CreateWindowA("static", "", WS_POPUP, 0, 0, kSide, kSide, nullptr, nullptr, nullptr, nullptr),
      TRUE,
      TRUE,
      D3DFMT_D24S8,
      D3DPRESENTFLAG_LOCKABLE_BACKBUFFER};
  if (argc != 3 || !direct3d || FAILED(direct3d->GetAdapterIdentifier(0, 0, &adapter)) ||
      (adapter.Driver == std::string_view("soft9")) != comparing ||
      FAILED(direct3d->CreateDevice(0, D3DDEVTYPE_HAL, nullptr, D3DCREATE_HARDWARE_VERTEXPROCESSING,
                                    &parameters, &g_device))) {
    std::puts("usage: scenes write FILE on Wine's d3d9, then scenes compare FILE on soft9's");
    return 2;
  }

  std::fstream file(argv[2], std::ios::binary | (comparing ? std::ios::in : std::ios::out));
  bool good = true;
  for (const auto& [name, scene] : kScenes) {
    std::vector<BYTE> ours = render(scene, parameters), theirs(ours.size());
    if (!comparing) {
      file.write(reinterpret_cast<char*>(ours.data()), std::ssize(ours));
      continue;
    }
    file.read(reinterpret_cast<char*>(theirs.data()), std::ssize(theirs));
    std::printf("%7.3f%% of pixels agree: %s\n", agreement(ours, theirs), name);
    good &= agreement(ours, theirs) >= 99.5;
  }
  g_device->Release();
  return good && file.flush() ? 0 : 1;
}
