// Fixed function in three dimensions: lights, fog, clip planes, blending and generated coordinates.
#include <bit>

#include "kit.h"

namespace {

void set_float(D3DRENDERSTATETYPE type, float value) { set(type, std::bit_cast<DWORD>(value)); }

void place(D3DTRANSFORMSTATETYPE type, float x, float y, float z, float height = 1) {
  const D3DMATRIX matrix{{{1, 0, 0, 0, 0, height, 0, 0, 0, 0, 1, 0, x, y, z, 1}}};
  g_device->SetTransform(type, &matrix);
}

void shine(DWORD index, const D3DLIGHT9& light) {
  g_device->SetLight(index, &light);
  g_device->LightEnable(index, TRUE);
}

// A camera 3 in front of the origin, a material, and a light from the top left.
void studio() {
  const D3DMATRIX projection{{{2.4F, 0, 0, 0, 0, 2.4F, 0, 0, 0, 0, 1.05F, 1, 0, 0, -1.05F, 0}}};
  const D3DMATERIAL9 material{
      {0.9F, 0.8F, 0.7F, 0.6F}, {1, 1, 1, 1}, {0.8F, 0.8F, 0.8F, 1}, {0.05F, 0, 0.1F, 0}, 12};
  g_device->SetTransform(D3DTS_PROJECTION, &projection);
  g_device->SetMaterial(&material);
  place(D3DTS_VIEW, 0, 0, 3);
  set(D3DRS_LIGHTING, TRUE);
  set(D3DRS_AMBIENT, 0x101820);
  shine(0, {.Type = D3DLIGHT_DIRECTIONAL,
            .Diffuse = {0.7F, 0.7F, 0.6F},
            .Specular = {1, 1, 1},
            .Direction = {1, -1, 2}});
}

void three_kinds_of_light() {
  studio();
  shine(1, {.Type = D3DLIGHT_POINT,
            .Diffuse = {1, 0.2F, 0},
            .Ambient = {0.1F, 0, 0},
            .Position = {2, -1, -1},
            .Range = 9,
            .Attenuation0 = 0.5F,
            .Attenuation1 = 0.2F,
            .Attenuation2 = 0.1F});
  shine(2, {.Type = D3DLIGHT_SPOT,
            .Diffuse = {0, 0.4F, 1},
            .Position = {-1, -2, -3},
            .Direction = {0.267F, 0.535F, 0.802F},
            .Range = 9,
            .Falloff = 1.5F,
            .Attenuation0 = 1,
            .Theta = 0.2F,
            .Phi = 0.6F});
  ball();
}

void highlight_on_a_texture() {
  studio();
  bind_texture(0, D3DTEXF_LINEAR);
  place(D3DTS_WORLD, 0.1F, 0, 0, 0.6F);
  set(D3DRS_NORMALIZENORMALS, TRUE);
  set(D3DRS_SPECULARENABLE, TRUE);
  ball();
}

void row_in_fog(D3DRENDERSTATETYPE kind, D3DFOGMODE mode, BOOL by_range = FALSE) {
  studio();
  set(D3DRS_FOGENABLE, TRUE);
  set(D3DRS_FOGCOLOR, 0xA0C0E0);
  set(kind, mode);
  set(D3DRS_RANGEFOGENABLE, by_range);
  set_float(D3DRS_FOGSTART, 1);
  set_float(D3DRS_FOGEND, 16);
  set_float(D3DRS_FOGDENSITY, 0.15F);
  for (const float z : {1.0F, 4.0F, 7.0F, 10.0F}) {
    place(D3DTS_WORLD, 0.5F * z - 1.2F, 0.3F * z - 0.9F, z);
    ball();
  }
}

void clip_planes() {
  const float planes[2][4] = {{0.3F, 0.2F, 1, 0.6F}, {-1, 1, 0, 0.7F}};
  studio();
  for (DWORD i = 0; i < 2; ++i) g_device->SetClipPlane(i, planes[i]);
  set(D3DRS_CLIPPLANEENABLE, 3);
  ball();
}

void generated_coordinates(DWORD source) {
  studio();
  bind_texture(0, D3DTEXF_LINEAR);
  place(D3DTS_TEXTURE0, 0.3F, 0.1F, 0, 0.5F);
  set(0, D3DTSS_TEXCOORDINDEX, source);
  set(0, D3DTSS_TEXTURETRANSFORMFLAGS, D3DTTFF_COUNT2);
  ball();
}

void blended_vertices() {
  std::vector<float> v;
  for (int i = 0; i < 34; ++i) {
    const int step = i / 2;
    const float t = static_cast<float>(step) / 16;
    v.insert(v.end(), {i % 2 ? 0.4F : -0.4F, 2 * t - 1, 0, t * t, 0, 0, -1});
  }
  studio();
  place(D3DTS_WORLDMATRIX(0), 0.7F, 0, 0.5F, 0.8F);
  place(D3DTS_WORLDMATRIX(1), -0.5F, 0, 0);
  set(D3DRS_VERTEXBLEND, D3DVBF_1WEIGHTS);
  g_device->SetFVF(D3DFVF_XYZB1 | D3DFVF_NORMAL);
  g_device->DrawPrimitiveUP(D3DPT_TRIANGLESTRIP, 32, v.data(), 7 * sizeof(float));
}

void volume() {
  IDirect3DVolumeTexture9* texture = nullptr;
  D3DLOCKED_BOX box;
  g_device->CreateVolumeTexture(32, 32, 8, 1, 0, D3DFMT_A8R8G8B8, D3DPOOL_MANAGED, &texture, nullptr);
  texture->LockBox(0, &box, nullptr, 0);
  for (int z = 0; z < 8; ++z)
    paint({box.RowPitch, &static_cast<BYTE*>(box.pBits)[ptrdiff_t{z} * box.SlicePitch]}, 32, z);
  texture->UnlockBox(0);
  bind_texture(0, D3DTEXF_LINEAR);
  g_device->SetTexture(0, texture);
  texture->Release();
  triangles();
}

}  // namespace

std::vector<Scene> lit_scenes() {
  return {
      {"three kinds of light", three_kinds_of_light},
      {"highlight on a texture", highlight_on_a_texture},
      {"linear vertex fog by range", [] { row_in_fog(D3DRS_FOGVERTEXMODE, D3DFOG_LINEAR, TRUE); }},
      {"exponential vertex fog", [] { row_in_fog(D3DRS_FOGVERTEXMODE, D3DFOG_EXP); }},
      {"squared table fog", [] { row_in_fog(D3DRS_FOGTABLEMODE, D3DFOG_EXP2); }},
      {"clip planes", clip_planes},
      {"coordinates from positions", [] { generated_coordinates(D3DTSS_TCI_CAMERASPACEPOSITION); }},
      {"coordinates from reflections", [] { generated_coordinates(D3DTSS_TCI_CAMERASPACEREFLECTIONVECTOR); }},
      {"blended vertices", blended_vertices},
      {"volume texture", volume}};
}
