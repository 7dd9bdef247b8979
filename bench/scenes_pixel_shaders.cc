// One full-screen quad through a pixel shader: what players, emulators and post-processing draw.
#include <array>

#include "scene.h"
#include "textures.h"

namespace bench {
namespace {

constexpr const char* kYuvToRgb = R"(ps_2_0
  def c0, -0.0627451, -0.5019608, -0.5019608, 1
  def c1, 1.1644, 0, 1.7927, 0
  def c2, 1.1644, -0.2132, -0.5329, 0
  def c3, 1.1644, 2.1124, 0, 0
  dcl t0.xy
  dcl v0
  dcl_2d s0
  dcl_2d s1
  dcl_2d s2
  texld r0, t0, s0
  texld r1, t0, s1
  texld r2, t0, s2
  mov r0.y, r1.x
  mov r0.z, r2.x
  add r0.xyz, r0, c0
  dp3 r1.x, r0, c1
  dp3 r1.y, r0, c2
  dp3 r1.z, r0, c3
  mov r1.w, c0.w
  mul r0, r1, v0
  mov oC0, r0)";

constexpr const char* kPalette = R"(ps_2_0
  def c0, 0.99609375, 0.001953125, 0, 0
  dcl t0.xy
  dcl_2d s0
  dcl_2d s1
  texld r0, t0, s0
  mad r0.x, r0.x, c0.x, c0.y
  mov r0.y, c0.z
  texld r0, r0, s1
  mov oC0, r0)";

// c0 to c8 hold each tap's offset in xy, and its weight in w.
constexpr const char* kBlur = R"(ps_2_0
  dcl t0.xy
  dcl_2d s0
  add r0.xy, t0, c0 | add r1.xy, t0, c1 | add r2.xy, t0, c2
  add r3.xy, t0, c3 | add r4.xy, t0, c4 | add r5.xy, t0, c5
  add r6.xy, t0, c6 | add r7.xy, t0, c7 | add r8.xy, t0, c8
  texld r0, r0, s0 | texld r1, r1, s0 | texld r2, r2, s0
  texld r3, r3, s0 | texld r4, r4, s0 | texld r5, r5, s0
  texld r6, r6, s0 | texld r7, r7, s0 | texld r8, r8, s0
  mul r0, r0, c0.w | mad r0, r1, c1.w, r0 | mad r0, r2, c2.w, r0
  mad r0, r3, c3.w, r0 | mad r0, r4, c4.w, r0 | mad r0, r5, c5.w, r0
  mad r0, r6, c6.w, r0 | mad r0, r7, c7.w, r0 | mad r0, r8, c8.w, r0
  mov oC0, r0)";

constexpr const char* kPassOn = R"(vs_3_0
  dcl_position v0
  dcl_texcoord v1
  dcl_position o0
  dcl_texcoord o1.xy
  mov o0, v0
  mov o1.xy, v1)";

// The Mandelbrot set: r0.xy is the point, r1.xy its orbit and r1.z the steps taken.
constexpr const char* kLoop = R"(ps_3_0
  def c1, 0, 4, 2, 1
  def c2, 0.03, 0.06, 0.12, 0
  defi i0, 32, 0, 0, 0
  dcl_texcoord v0.xy
  mad r0.xy, v0, c0, c0.zwzw
  mov r1.xyz, c1.x
  rep i0
    mul r2.xyz, r1.xyxw, r1.xyyw
    add r2.w, r2.x, r2.y
    break_gt r2.w, c1.y
    add r2.x, r2.x, -r2.y
    add r1.x, r2.x, r0.x
    mad r1.y, r2.z, c1.z, r0.y
    add r1.z, r1.z, c1.w
  endrep
  mul oC0.xyz, r1.z, c2
  mov oC0.w, c1.w)";

void bind_clamped(IDirect3DDevice9& device, DWORD sampler, const Texture& texture, DWORD filter) {
  device.SetTexture(sampler, texture.get());
  set_filters(device, sampler, filter);
  device.SetSamplerState(sampler, D3DSAMP_ADDRESSU, D3DTADDRESS_CLAMP);
  device.SetSamplerState(sampler, D3DSAMP_ADDRESSV, D3DTADDRESS_CLAMP);
}

// With XYZW the corners are in clip space, for a vertex shader.
Frame full_screen(IDirect3DDevice9& device, DWORD position = D3DFVF_XYZRHW) {
  struct Vertex {
    float x, y, z, w;
    D3DCOLOR colour;
    float u, v;
  };
  std::array<Vertex, 4> corners{};
  for (int i = 0; i < 4; ++i) {
    const float u = i & 1 ? 1 : 0, v = i & 2 ? 1 : 0;
    corners[i] = {1920 * u - 0.5F, 1080 * v - 0.5F, 0, 1, 0xFFFFFFFF, u, v};
    if (position == D3DFVF_XYZRHW) continue;
    corners[i].x = corners[i].x / 960 - 1;
    corners[i].y = 1 - corners[i].y / 540;
  }
  device.SetFVF(position | D3DFVF_DIFFUSE | D3DFVF_TEX1);
  return [&device, corners](size_t) {
    check(device.DrawPrimitiveUP(D3DPT_TRIANGLESTRIP, 2, corners.data(), sizeof(Vertex)), "DrawPrimitiveUP");
  };
}

// 4:2:0 at 1080p, filtered, as a player has it.
Frame yuv_planes(IDirect3DDevice9& device) {
  constexpr float kFromRgb[3][4] = {
      {0.1826F, 0.6142F, 0.062F, 16}, {-0.1006F, -0.3386F, 0.4392F, 128}, {0.4392F, -0.3989F, -0.0403F, 128}};
  for (DWORD plane = 0; plane < 3; ++plane) {
    const auto painter = [&](float u, float v) {
      const D3DCOLOR colour = landscape(u, v);
      float sum = kFromRgb[plane][3];
      for (int i = 0; i < 3; ++i)
        sum += kFromRgb[plane][i] * static_cast<float>(colour >> (16 - 8 * i) & 255);
      return static_cast<D3DCOLOR>(sum);
    };
    const Size size = plane == 0 ? Size{1920, 1080} : Size{960, 540};
    bind_clamped(device, plane, painted_texture(device, size, 1, D3DFMT_L8, painter), D3DTEXF_LINEAR);
  }
  return full_screen(device);
}

// An old game's 640x480 screen of indices.
Frame palette(IDirect3DDevice9& device) {
  const auto index = [](float u, float v) { return opaque(0, 0, clouds(u, v)); };
  const auto entry = [](float u, float) { return opaque(2.2F * u - 0.3F, 2 * u * u, 1 - 1.5F * u); };
  bind_clamped(device, 0, painted_texture(device, {640, 480}, 1, D3DFMT_L8, index), D3DTEXF_POINT);
  bind_clamped(device, 1, painted_texture(device, {256, 1}, 1, D3DFMT_A8R8G8B8, entry), D3DTEXF_POINT);
  return full_screen(device);
}

// The taps lie between texels, so that each is a real bilinear sample.
Frame blur(IDirect3DDevice9& device) {
  bind_clamped(device, 0, painted_texture(device, {1920, 1080}, 1, D3DFMT_A8R8G8B8, landscape),
               D3DTEXF_LINEAR);
  UINT tap = 0;
  for (const float y : {-1.4F, 0.0F, 1.4F}) {
    for (const float x : {-1.4F, 0.0F, 1.4F}) {
      const float constant[] = {x / 1920, y / 1080, 0, (x == 0 ? 0.4F : 0.3F) * (y == 0 ? 0.4F : 0.3F)};
      device.SetPixelShaderConstantF(tap++, constant, 1);
    }
  }
  return full_screen(device);
}

Frame mandelbrot(IDirect3DDevice9& device) {
  const float scale_and_corner[] = {3.84F, 2.16F, -2.5F, -1.08F};
  device.SetPixelShaderConstantF(0, scale_and_corner, 1);
  return full_screen(device, D3DFVF_XYZW);
}

}  // namespace

std::vector<Scene> scenes_of_pixel_shaders() {
  const auto scene = [](const char* name, auto prepare, const char* ps, const char* vs = nullptr) {
    return Scene{
        .name = name, .prepare = prepare, .clears = D3DCLEAR_TARGET, .vertex_shader = vs, .pixel_shader = ps};
  };
  return {scene("Shader: three-plane YUV to RGB", yuv_planes, kYuvToRgb),
          scene("Shader: palette look-up", palette, kPalette), scene("Shader: nine-tap blur", blur, kBlur),
          scene("Shader: loop with an early break", mandelbrot, kLoop, kPassOn)};
}

}  // namespace bench
