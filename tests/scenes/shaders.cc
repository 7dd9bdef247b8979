// Each shader model, alone and mixed with fixed function.
#include <cstdio>
#include <cstdlib>

#include "kit.h"
#include "support/assembler.h"

namespace {

// Null leaves that half to fixed function.
void use_shaders(const char* vertex_text, const char* pixel_text) {
  IDirect3DVertexShader9* vertex = nullptr;
  IDirect3DPixelShader9* pixel = nullptr;
  if ((vertex_text && FAILED(g_device->CreateVertexShader(assemble(vertex_text).data(), &vertex))) ||
      (pixel_text && FAILED(g_device->CreatePixelShader(assemble(pixel_text).data(), &pixel)))) {
    std::puts("A shader was refused.");
    std::exit(1);
  }
  g_device->SetVertexShader(vertex);
  g_device->SetPixelShader(pixel);
  if (vertex) vertex->Release();
  if (pixel) pixel->Release();

  // c0 to c3 are a camera 3 in front of the origin, and c4 points at the light.
  const float constants[] = {2.4F,  0,    0, 0, 0, 2.4F, 0,      0,    0,      0,
                             1.05F, 2.1F, 0, 0, 1, 3,    -0.48F, 0.6F, -0.64F, 0};
  g_device->SetVertexShaderConstantF(0, constants, 5);
  g_device->SetPixelShaderConstantF(4, &constants[16], 1);
  bind_texture(0, D3DTEXF_LINEAR);
  bind_texture(1, D3DTEXF_LINEAR);
}

constexpr const char* kVertexLit = R"(vs_1_1
  def c5, 0.2, 0.4, 8, 1
  dcl_position v0 | dcl_normal v1 | dcl_texcoord v2
  m4x4 oPos, v0, c0
  dp3 r0.xy, v1, c4 | mov r0.zw, c5.z | lit r1, r0
  add oD0, r1.y, c5.x | mul oD1, r1.z, c5.y
  mov oT0.xy, v2 | mov oT1.xy, v2.yxxx
  mad oFog, v0.y, c5.y, c5.y)";

void fogged_model_1() {
  use_shaders(
      kVertexLit,
      "ps_1_1 | tex t0 | tex t1 | lrp r0, t0.a, t0, t1 | mad_sat r0.rgb, r0, v0, v1 | +mov r0.a, 1-t1.a");
  set(D3DRS_FOGENABLE, TRUE);
  set(D3DRS_FOGCOLOR, 0xA0C0E0);
  ball();
}

void two_phases() {
  use_shaders(kVertexLit, R"(ps_1_4
    def c0, 0.1, 0.1, 0, 0
    texld r0, t0 | texcrd r1.rgb, t1
    mad r1.rgb, r0_bx2, c0, r1
    phase
    texld r1, r1
    mul_x2 r0, r1, v0)");
  ball();
}

void lit_per_pixel() {
  use_shaders(R"(vs_2_0
    dcl_position v0 | dcl_normal v1 | dcl_texcoord v2
    m4x4 oPos, v0, c0 | mov oT0.xy, v2 | mov oT1.xyz, v1)",
              R"(ps_2_0
    def c0, 0.4, -0.2, 16, 1
    dcl t0.xy | dcl t1.xyz | dcl_2d s0 | dcl_2d s1
    texld r0, t0, s0 | texld r1, t0, s1
    mad r1.xyz, r1, c0.x, c0.y | add r1.xyz, r1, t1 | nrm r2.xyz, r1
    dp3_sat r2.x, r2, c4 | pow r1.x, r2.x, c0.z
    mul r1.x, r1.x, c0.x | mad r0.xyz, r0, r2.x, r1.x
    mov oC0, r0)");
  ball();
}

void loops_and_branches() {
  use_shaders(R"(vs_3_0
    def c5, 5, 0.08, 1, 0
    dcl_position v0 | dcl_texcoord v1 | dcl_position o0 | dcl_texcoord o1.xy
    mul r0.x, v0.y, c5.x | sincos r1.y, r0.x
    mov r0, v0 | mad r0.x, r1.y, c5.y, r0.x
    m4x4 o0, r0, c0 | mov o1.xy, v1)",
              R"(ps_3_0
    def c0, 0, 0.2, 0.07, 0.004
    def c1, 100.5, 1, 0, 0
    defi i0, 5, 0, 0, 0
    dcl_texcoord v0.xy | dcl vPos.xy | dcl vFace | dcl_2d s0
    mov r0, c0.x | mov r1, c0.x | mov r1.xy, v0
    rep i0
      texldl r2, r1, s0 | mad r0, r2, c0.y, r0 | add r1.x, r1.x, c0.z
    endrep
    if_lt vPos.x, c1.x
      mul r0.z, vPos.y, c0.w
    else
      cmp r0.y, vFace, r0.y, c1.y
    endif
    mov oC0, r0)");
  ball();
}

void killed_pixels() {
  use_shaders(nullptr, R"(ps_2_0
    def c0, -0.3, 0, 0, 0
    dcl v0 | dcl t0.xy | dcl_2d s0
    texld r0, t0, s0 | add r1, v0.w, c0.x | texkill r1
    mul r0, r0, v0 | mov oC0, r0)");
  blend();
  triangles();
}

void vertex_shader_with_stages() {
  use_shaders(kVertexLit, nullptr);
  set(1, D3DTSS_COLOROP, D3DTOP_MODULATE2X);
  set(D3DRS_SPECULARENABLE, TRUE);
  ball();
}

}  // namespace

std::vector<Scene> shader_scenes() {
  return {{"vs_1_1 and ps_1_1 in fog", fogged_model_1},
          {"ps_1_4 with a dependent read", two_phases},
          {"model 2, lit per pixel", lit_per_pixel},
          {"model 3 with a loop and branches", loops_and_branches},
          {"ps_2_0 behind fixed function, with texkill", killed_pixels},
          {"vs_1_1 in front of texture stages", vertex_shader_with_stages}};
}
