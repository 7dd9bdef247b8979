// StretchRect at work in a 3D frame. It turns NV12 video into a texture, resolves a multisampled scene and
// its reflection, and shrinks the scene step by step; blurred and added back, the small copies are its bloom.
// Usage: bloom [OUT.bmp]
#include <array>

#include "bloom_scene.h"
#include "support/assembler.h"

namespace {

constexpr SIZE kPicture{960, 540}, kDrawn{1920, 1080};
constexpr D3DFORMAT kLight = D3DFMT_A16B16G16R16F;

// A Gaussian of nine texels in five filtered taps. c0 is the step from one texel to the next.
constexpr const char* kBlur = R"(ps_2_0
  def c1, 1.3846, 3.2308, 0, 0
  def c2, 0.22703, 0.31622, 0.07027, 0
  dcl t0.xy
  dcl_2d s0
  mov r0, c0
  mad r1.xy, r0, c1.x, t0 | mad r2.xy, r0, -c1.x, t0 | mad r3.xy, r0, c1.y, t0 | mad r4.xy, r0, -c1.y, t0
  texld r0, t0, s0 | texld r1, r1, s0 | texld r2, r2, s0 | texld r3, r3, s0 | texld r4, r4, s0
  add r1, r1, r2 | add r3, r3, r4
  mul r0, r0, c2.x | mad r0, r1, c2.y, r0 | mad r0, r3, c2.z, r0
  mov oC0, r0)";

constexpr const char* kScale = R"(ps_2_0
  dcl t0.xy
  dcl_2d s0
  texld r0, t0, s0
  mul r0, r0, c0
  mov oC0, r0)";

// The square root of 1 - 2^(-1.4 x) brings any brightness into range, with gamma.
constexpr const char* kToneMap = R"(ps_2_0
  def c0, -1.4, 1, 0.5, 0
  dcl t0.xy
  dcl_2d s0
  texld r0, t0, s0
  mul r0, r0, c0.x | exp r0.x, r0.x | exp r0.y, r0.y | exp r0.z, r0.z | add r1, c0.y, -r0
  pow r0.x, r1.x, c0.z | pow r0.y, r1.y, c0.z | pow r0.z, r1.z, c0.z | mov r0.w, c0.y
  mov oC0, r0)";

// A texture that can be drawn on and stretched to.
struct Layer {
  Layer(IDirect3DDevice9& device, LONG width, LONG height, D3DFORMAT format = kLight)
      : size{width, height},
        texture(obtain<IDirect3DTexture9>([&](auto out) {
          return device.CreateTexture(width, height, 1, D3DUSAGE_RENDERTARGET, format, D3DPOOL_DEFAULT, out,
                                      nullptr);
        })),
        surface(obtain<IDirect3DSurface9>([&](auto out) { return texture->GetSurfaceLevel(0, out); })) {}

  SIZE size;
  Com<IDirect3DTexture9> texture;
  Com<IDirect3DSurface9> surface;
};

void stretch(IDirect3DDevice9& device, IDirect3DSurface9& from, const Layer& to) {
  check(device.StretchRect(&from, nullptr, to.surface.get(), nullptr, D3DTEXF_LINEAR));
}

void set_pixel_shader(IDirect3DDevice9& device, const char* text) {
  const auto shader = obtain<IDirect3DPixelShader9>(
      [&](auto out) { return device.CreatePixelShader(assemble(text).data(), out); });
  check(device.SetPixelShader(shader.get()));
}

void set_constant(IDirect3DDevice9& device, UINT index, const std::array<float, 4>& value) {
  check(device.SetPixelShaderConstantF(index, value.data(), 1));
}

void set_texture(IDirect3DDevice9& device, DWORD sampler, const Layer& layer,
                 DWORD address = D3DTADDRESS_CLAMP) {
  check(device.SetTexture(sampler, layer.texture.get()));
  for (const auto type : {D3DSAMP_MINFILTER, D3DSAMP_MAGFILTER})
    device.SetSamplerState(sampler, type, D3DTEXF_LINEAR);
  for (const auto type : {D3DSAMP_ADDRESSU, D3DSAMP_ADDRESSV}) device.SetSamplerState(sampler, type, address);
}

// Covers a surface with a layer, through a pixel shader.
void filter(IDirect3DDevice9& device, const Layer& from, IDirect3DSurface9& to, const char* shader) {
  D3DSURFACE_DESC desc;
  check(to.GetDesc(&desc));
  const float right = static_cast<float>(desc.Width) - 0.5F, bottom = static_cast<float>(desc.Height) - 0.5F;
  const float corners[4][6] = {{-0.5F, -0.5F, 0, 1, 0, 0},
                               {right, -0.5F, 0, 1, 1, 0},
                               {-0.5F, bottom, 0, 1, 0, 1},
                               {right, bottom, 0, 1, 1, 1}};
  check(device.SetRenderTarget(0, &to));
  check(device.SetDepthStencilSurface(nullptr));
  check(device.SetVertexShader(nullptr));
  check(device.SetFVF(D3DFVF_XYZRHW | D3DFVF_TEX1));
  set_texture(device, 0, from);
  set_pixel_shader(device, shader);
  check(device.DrawPrimitiveUP(D3DPT_TRIANGLESTRIP, 2, corners, sizeof corners[0]));
}

void blur(IDirect3DDevice9& device, const Layer& layer) {
  const Layer between(device, layer.size.cx, layer.size.cy);
  set_constant(device, 0, {1 / static_cast<float>(layer.size.cx), 0});
  filter(device, layer, *between.surface, kBlur);
  set_constant(device, 0, {0, 1 / static_cast<float>(layer.size.cy)});
  filter(device, between, *layer.surface, kBlur);
}

// As a decoder leaves it: BT.601 at studio range.
Yuv coded_sunset(int x, int y) {
  const Vector rgb = sunset(static_cast<float>(x) / kVideoWidth, static_cast<float>(y) / kVideoHeight);
  const float luma = 0.299F * rgb.x + 0.587F * rgb.y + 0.114F * rgb.z;
  const auto code = [](float value) { return static_cast<int>(std::lround(value)); };
  return {code(16 + 219 * luma), code(128 + 224 * ((rgb.z - luma) / 1.772F)),
          code(128 + 224 * ((rgb.x - luma) / 1.402F))};
}

// Draws multisampled, and has one StretchRect both resolve and shrink the result. With no reflection to put
// on the floor, it makes one: the view from below.
void draw_scene(IDirect3DDevice9& device, const Scene& scene, const Layer& film, const Layer* reflection,
                const Layer& result) {
  const auto target = obtain<IDirect3DSurface9>([&](auto out) {
    return device.CreateRenderTarget(kDrawn.cx, kDrawn.cy, kLight, D3DMULTISAMPLE_4_SAMPLES, 0, FALSE, out,
                                     nullptr);
  });
  const auto depth = obtain<IDirect3DSurface9>([&](auto out) {
    return device.CreateDepthStencilSurface(kDrawn.cx, kDrawn.cy, D3DFMT_D24X8, D3DMULTISAMPLE_4_SAMPLES, 0,
                                            TRUE, out, nullptr);
  });
  const auto camera = obtain<IDirect3DVertexShader9>(
      [&](auto out) { return device.CreateVertexShader(assemble(kCamera).data(), out); });
  const float eye_and_lens[] = {kEye.x, reflection ? kEye.y : -kEye.y, kEye.z, 0, 1.53F, 2.72F, 1, 1};
  check(device.SetRenderTarget(0, target.get()));
  check(device.SetDepthStencilSurface(depth.get()));
  check(device.Clear(0, nullptr, D3DCLEAR_TARGET | D3DCLEAR_ZBUFFER, 0, 1, 0));
  check(device.SetFVF(kVertexFvf));
  check(device.SetVertexShader(camera.get()));
  check(device.SetVertexShaderConstantF(0, eye_and_lens, 2));
  set_constant(device, 0, {kScreen.x, kScreen.y, kScreen.z});
  set_constant(device, 1, {1 / kScreenWidth, -1 / kScreenHeight});
  set_constant(device, 2, {1.0F / kDrawn.cx, 1.0F / kDrawn.cy});
  set_texture(device, 0, film, D3DTADDRESS_BORDER);

  const auto draw = [&](const Triangles& triangles, const char* shader) {
    set_pixel_shader(device, shader);
    check(device.DrawPrimitiveUP(D3DPT_TRIANGLELIST, static_cast<UINT>(triangles.size() / 3),
                                 triangles.data(), sizeof(Vertex)));
  };
  draw(scene.metal, kMetal);
  draw(scene.screen, kFilm);
  draw(scene.neon, kNeon);
  if (reflection) {
    set_texture(device, 1, *reflection);
    draw(scene.floor, kFloor);
  }
  stretch(device, *target, result);
}

void add_bloom(IDirect3DDevice9& device, const Layer& frame) {
  std::vector<Layer> halves;
  for (int level = 1; level <= 5; ++level) {
    Layer half(device, frame.size.cx >> level, frame.size.cy >> level);
    stretch(device, level == 1 ? *frame.surface : *halves.back().surface, half);
    blur(device, half);
    halves.push_back(std::move(half));
  }
  check(device.SetRenderState(D3DRS_ALPHABLENDENABLE, TRUE));
  check(device.SetRenderState(D3DRS_DESTBLEND, D3DBLEND_ONE));
  set_constant(device, 0, {0.055F, 0.055F, 0.055F});
  for (const Layer& half : halves) filter(device, half, *frame.surface, kScale);
  check(device.SetRenderState(D3DRS_ALPHABLENDENABLE, FALSE));
}

}  // namespace

int main(int argc, char** argv) {
  const auto owner = create_device(nullptr, kPicture);
  IDirect3DDevice9& device = *owner;
  const Scene scene = make_scene();
  const Layer film(device, 640, 360, D3DFMT_X8R8G8B8);
  const Layer reflection(device, kPicture.cx, kPicture.cy), frame(device, kPicture.cx, kPicture.cy);

  const auto video = create_video_surface(device);
  fill_video(*video, coded_sunset);
  stretch(device, *video, film);

  check(device.SetRenderState(D3DRS_ZENABLE, TRUE));
  check(device.SetRenderState(D3DRS_CULLMODE, D3DCULL_NONE));
  check(device.BeginScene());
  draw_scene(device, scene, film, nullptr, reflection);
  blur(device, reflection);
  draw_scene(device, scene, film, &reflection, frame);
  add_bloom(device, frame);
  filter(device, frame, *back_buffer(device), kToneMap);
  check(device.EndScene());
  save(*back_buffer(device), argc > 1 ? argv[1] : "bloom.bmp");
}
