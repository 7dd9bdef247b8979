// A second opinion. `scenes write FILE` saves a set of scenes as Wine's own d3d9 draws them, and
// `scenes compare FILE` demands that soft9 agrees within 3 a channel on 99.5% of each one's pixels.
#include <algorithm>
#include <cmath>
#include <cstdio>
#include <cstdlib>
#include <fstream>
#include <string_view>
#include <vector>

#include "kit.h"

namespace {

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

void flat_culled_strip() {
  set(D3DRS_SHADEMODE, D3DSHADE_FLAT);
  set(D3DRS_CULLMODE, D3DCULL_CW);
  random_primitives(D3DPT_TRIANGLESTRIP, 9);
}

void blended_fan() {
  blend();
  random_primitives(D3DPT_TRIANGLEFAN, 9, /*perspective=*/true);
}

void lines_and_points() {
  random_primitives(D3DPT_LINESTRIP, 12);
  random_primitives(D3DPT_POINTLIST, 200);
}

void mirror_and_border() {
  bind_texture(0, D3DTEXF_LINEAR);
  set(D3DSAMP_ADDRESSU, D3DTADDRESS_MIRROR);
  set(D3DSAMP_ADDRESSV, D3DTADDRESS_BORDER);
  triangles();
}

void two_stages() {
  bind_texture(0, D3DTEXF_LINEAR);
  bind_texture(1, D3DTEXF_LINEAR);
  set(1, D3DTSS_TEXCOORDINDEX, 0);
  set(1, D3DTSS_COLOROP, D3DTOP_ADDSIGNED);
  triangles();
}

void alpha_test() {
  set(D3DRS_ALPHATESTENABLE, TRUE);
  set(D3DRS_ALPHAFUNC, D3DCMP_GREATER);
  set(D3DRS_ALPHAREF, 128);
  triangles();
}

const Scene kScenes[] = {
    {"Gouraud triangles", triangles},
    {"flat, culled strip", flat_culled_strip},
    {"blended fan", blended_fan},
    {"lines and points", lines_and_points},
    {"sprites", sprites},
    {"mirror and border", mirror_and_border},
    {"two stages", two_stages},
    {"alpha test", alpha_test},
    {"floor with mips", floor_in_perspective},
    {"cube map", cube_map},
    {"depth and stencil", depth_and_stencil},
};

// On a device of its own, since Wine's lights go wrong after several Resets.
std::vector<BYTE> render(const std::function<void()>& scene, IDirect3D9& direct3d,
                         D3DPRESENT_PARAMETERS parameters) {
  if (FAILED(direct3d.CreateDevice(0, D3DDEVTYPE_HAL, nullptr, D3DCREATE_HARDWARE_VERTEXPROCESSING,
                                   &parameters, &g_device))) {
    std::puts("CreateDevice failed.");
    std::exit(1);
  }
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
  g_device->Release();
  return bytes;
}

// Two pictures of nothing would agree too.
bool is_blank(const std::vector<BYTE>& bytes) {
  return std::equal(bytes.begin() + 4, bytes.end(), bytes.begin());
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
  const D3DPRESENT_PARAMETERS parameters{
      .BackBufferWidth = kSide,
      .BackBufferHeight = kSide,
      .BackBufferFormat = D3DFMT_A8R8G8B8,
      .BackBufferCount = 1,
      .SwapEffect = D3DSWAPEFFECT_DISCARD,
      .hDeviceWindow =
          CreateWindowA("static", "", WS_POPUP, 0, 0, kSide, kSide, nullptr, nullptr, nullptr, nullptr),
      .Windowed = TRUE,
      .EnableAutoDepthStencil = TRUE,
      .AutoDepthStencilFormat = D3DFMT_D24S8,
      .Flags = D3DPRESENTFLAG_LOCKABLE_BACKBUFFER};
  if (argc != 3 || !direct3d || FAILED(direct3d->GetAdapterIdentifier(0, 0, &adapter)) ||
      (adapter.Driver == std::string_view("soft9")) != comparing) {
    std::puts("usage: scenes write FILE on Wine's d3d9, then scenes compare FILE on soft9's");
    return 2;
  }

  std::fstream file(argv[2], std::ios::binary | (comparing ? std::ios::in : std::ios::out));
  bool good = true;
  std::vector<Scene> scenes(std::begin(kScenes), std::end(kScenes));
  for (const auto& more : {lit_scenes(), shader_scenes()})
    scenes.insert(scenes.end(), more.begin(), more.end());
  for (const auto& [name, scene] : scenes) {
    std::vector<BYTE> ours = render(scene, *direct3d, parameters), theirs(ours.size());
    if (!comparing) {
      file.write(reinterpret_cast<char*>(ours.data()), std::ssize(ours));
      continue;
    }
    file.read(reinterpret_cast<char*>(theirs.data()), std::ssize(theirs));
    std::printf("%7.3f%% of pixels agree: %s\n", agreement(ours, theirs), name);
    if (is_blank(ours)) std::puts("It drew nothing.");
    good &= agreement(ours, theirs) >= 99.5 && !is_blank(ours);
  }
  return good && file.flush() ? 0 : 1;
}
