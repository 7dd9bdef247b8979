#include "support/fixed_function.h"

namespace {

class ProcessedVertices : public FixedFunction {
 protected:
  struct Output {
    float x = -1, y = -1, z = -1, rhw = -1;
    D3DCOLOR diffuse = 0x01020304, specular = 0x01020304;
    std::array<float, 2> coordinates{-1, -1};
    friend bool operator==(const Output&, const Output&) = default;
  };
  static constexpr DWORD kOutputFvf = D3DFVF_XYZRHW | D3DFVF_DIFFUSE | D3DFVF_SPECULAR | D3DFVF_TEX1;

  void source(const std::vector<ModelVertex>& v) {
    device->SetFVF(kModelFvf);
    device->SetStreamSource(0, vertex_buffer(v, D3DPOOL_SYSTEMMEM), 0, sizeof(ModelVertex));
  }
  VertexBuffer destination(size_t count) {
    return vertex_buffer(std::vector<Output>(count), D3DPOOL_SYSTEMMEM, 0, kOutputFvf);
  }

  template <class T = Output>
  static T item(IDirect3DVertexBuffer9* buffer, size_t index) {
    T value{};
    void* data = nullptr;
    EXPECT_OK(buffer->Lock(0, 0, &data, D3DLOCK_READONLY));
    if (data) value = static_cast<const T*>(data)[index];
    buffer->Unlock();
    return value;
  }

  Output processed(const ModelVertex& vertex, DWORD flags = 0) {
    source({vertex});
    const VertexBuffer out = destination(1);
    EXPECT_OK(device->ProcessVertices(0, 0, 1, out, nullptr, flags));
    return item(out, 0);
  }
};

TEST_F(ProcessedVertices, AreInTheViewportsPixelsAndDepthRange) {
  for (const bool software : {false, true}) {
    if (software) open_with_software_vertex_processing();
    const D3DVIEWPORT9 viewport{8, 4, 40, 20, 0.25F, 0.75F};
    device->SetViewport(&viewport);
    transform(D3DTS_WORLD, translation(0, 0, 1));
    transform(D3DTS_PROJECTION, {{{1, 0, 0, 0, 0, 1, 0, 0, 0, 0, 1, 1, 0, 0, -1, 0}}});
    const Output got = processed({.position = {1, 2, 3}});
    EXPECT_FLOAT_EQ(got.x, 33);
    EXPECT_FLOAT_EQ(got.y, 9);
    EXPECT_FLOAT_EQ(got.z, 0.625F);
    EXPECT_FLOAT_EQ(got.rhw, 0.25F);
  }
}

TEST_F(ProcessedVertices, CarryColoursAndCoordinatesUnlessToldNotTo) {
  const ModelVertex vertex{.diffuse = 0x11223344, .specular = 0x55667788, .coordinates = {0.25F, 7}};
  EXPECT_EQ(processed(vertex), (Output{32, 32, 0.5F, 1, 0x11223344, 0x55667788, {0.25F, 7}}));
  EXPECT_EQ(processed(vertex, D3DPV_DONOTCOPYDATA), (Output{32, 32, 0.5F, 1}));
}

TEST_F(ProcessedVertices, AreLitAndHoldFogInSpecularAlpha) {
  const D3DLIGHT9 light{
      .Type = D3DLIGHT_DIRECTIONAL, .Diffuse = {1, 1, 1}, .Specular = {0, 1, 0}, .Direction = {0, 3, 4}};
  const D3DMATERIAL9 material{.Specular = {1, 1, 1}, .Power = 2};
  device->SetLight(0, &light);
  device->LightEnable(0, TRUE);
  device->SetMaterial(&material);
  set({{D3DRS_LIGHTING, TRUE},
       {D3DRS_SPECULARENABLE, TRUE},
       {D3DRS_SPECULARMATERIALSOURCE, D3DMCS_MATERIAL},
       {D3DRS_FOGENABLE, TRUE},
       {D3DRS_FOGVERTEXMODE, D3DFOG_LINEAR}});
  for (const DWORD flags : {0, D3DPV_DONOTCOPYDATA}) {
    const Output got = processed({.position = {0, 0, 0.25F}, .diffuse = 0x80FF00FF}, flags);
    EXPECT_COLOUR(got.diffuse, 0x80CC00CC, 1);
    EXPECT_COLOUR(got.specular, rgb(0, 0.9, 0, 0.75), 1);
  }
}

TEST_F(ProcessedVertices, HaveTransformedCoordinates) {
  transform(D3DTS_TEXTURE0, scaling(2, 3, 1));
  set_stage(0, {{D3DTSS_TEXTURETRANSFORMFLAGS, D3DTTFF_COUNT2}});
  for (const DWORD flags : {0, D3DPV_DONOTCOPYDATA})
    EXPECT_EQ(processed({.coordinates = {0.25F, 7}}, flags).coordinates, (std::array{0.5F, 21.0F}));
}

TEST_F(ProcessedVertices, FillOnlyTheirRange) {
  std::vector<ModelVertex> v(200);
  for (size_t i = 0; i < v.size(); ++i) v[i].diffuse = static_cast<D3DCOLOR>(i);
  source(v);
  const VertexBuffer out = destination(140);
  ASSERT_OK(device->ProcessVertices(50, 3, 131, out, nullptr, 0));
  for (size_t i = 0; i < 140; ++i)
    ASSERT_EQ(item(out, i).diffuse, i >= 3 && i < 134 ? i + 47 : Output{}.diffuse) << i;
}

TEST_F(ProcessedVertices, DrawAsTheOriginalsDo) {
  std::vector<ModelVertex> v = square(0.25F, 0.75F);
  for (ModelVertex& corner : v) corner.diffuse = static_cast<D3DCOLOR>(random());
  transform(D3DTS_PROJECTION, {{{0.75F, 0, 0, 0, 0, 0.75F, 0, 0, 0, 0, 1, 1, 0, 0, 0, 0.75F}}});
  draw_model(v);
  const Pixels direct = result();
  ASSERT_LT(direct.count(0), 3000);

  clear();
  source(v);
  const VertexBuffer out = destination(4);
  ASSERT_OK(device->ProcessVertices(0, 0, 4, out, nullptr, 0));
  device->SetFVF(kOutputFvf);
  device->SetStreamSource(0, out, 0, sizeof(Output));
  soft9_hold_queue(device, TRUE);
  ASSERT_OK(device->DrawPrimitive(D3DPT_TRIANGLESTRIP, 0, 2));
  source(square());  // the pending draw must not see these
  ASSERT_OK(device->ProcessVertices(0, 0, 4, out, nullptr, 0));
  expect_pixels(direct, 1);
}

TEST_F(ProcessedVertices, PastTheirSourceAreMadeOfZeros) {
  source(square());
  const VertexBuffer out = destination(2);
  ASSERT_OK(device->ProcessVertices(3, 0, 2, out, nullptr, 0));
  EXPECT_EQ(item(out, 0).x, 64);
  EXPECT_EQ(item(out, 1), (Output{32, 32, 0, 1, 0, 0, {0, 0}}));
  EXPECT_REFUSED(device->ProcessVertices(0, 1, 2, out, nullptr, 0), "past-buffer");
}

TEST_F(ProcessedVertices, AreRefusedOutsideTheirBuffers) {
  open("documented");
  prepare();
  source(square());
  const VertexBuffer out = destination(8);
  EXPECT_RESULT(device->ProcessVertices(0, 0, 4, nullptr, nullptr, 0), D3DERR_INVALIDCALL);
  for (const auto& [from, to, count] : {std::tuple<UINT, UINT, UINT>{0, 5, 4},
                                        {0, 0xFFFFFFFF, 2},
                                        {0, 0, 0xFFFFFFFF},
                                        {0xFFFFFFFF, 0, 2},
                                        {2, 0, 6}})
    EXPECT_RESULT(device->ProcessVertices(from, to, count, out, nullptr, 0), D3DERR_INVALIDCALL)
        << from << " " << to << " " << count;
  for (size_t i = 0; i < 8; ++i) EXPECT_EQ(item(out, i), Output{});
  EXPECT_RESULT(
      device->ProcessVertices(0, 0, 4, vertex_buffer(std::vector<Output>(4), D3DPOOL_SYSTEMMEM), nullptr, 0),
      D3DERR_INVALIDCALL);  // it has no FVF
}

TEST_F(ProcessedVertices, AreClippedWhenTheyAreDrawn) {
  // A floor that runs from in front of the eye to behind it.
  const D3DMATRIX projection{{{1, 0, 0, 0, 0, 1, 0, 0, 0, 0, 1, 1, 0, 0, -0.25F, 0}}};
  transform(D3DTS_PROJECTION, projection);
  const std::vector<ModelVertex> floor{{{-1, -0.7F, 3}}, {{1, -0.7F, 3}}, {{0, -0.7F, -3}}};
  source(floor);
  ASSERT_OK(device->DrawPrimitive(D3DPT_TRIANGLELIST, 0, 1));
  const ptrdiff_t direct = result().count(kWhite);
  const VertexBuffer out = destination(3);
  ASSERT_OK(device->ProcessVertices(0, 0, 3, out, nullptr, 0));
  clear();
  device->SetFVF(kOutputFvf);
  device->SetStreamSource(0, out, 0, sizeof(Output));
  ASSERT_OK(device->DrawPrimitive(D3DPT_TRIANGLELIST, 0, 1));
  EXPECT_GT(direct, 500);
  EXPECT_LE(std::abs(result().count(kWhite) - direct), 4);
}

TEST_F(ProcessedVertices, UpdateTheClipStatus) {
  const float below_the_middle[] = {0, -1, 0, 0};
  device->SetClipPlane(2, below_the_middle);
  set({{D3DRS_CLIPPLANEENABLE, D3DCLIPPLANE2}});
  source({{{-2, 0.5F, 0.5F}}, {{-2, -2, 2}}});
  ASSERT_OK(device->ProcessVertices(0, 0, 2, destination(2), nullptr, 0));
  D3DCLIPSTATUS9 status{};
  device->GetClipStatus(&status);
  EXPECT_EQ(status.ClipUnion, DWORD{D3DCS_LEFT | D3DCS_BOTTOM | D3DCS_BACK | D3DCS_PLANE2});
  EXPECT_EQ(status.ClipIntersection, DWORD{D3DCS_LEFT});
}

}  // namespace
