// Software and mixed vertex processing, and ProcessVertices.
#include "shaders/shading.h"

namespace {

class SoftwareVertices : public Shading {
 protected:
  static std::string showing(const std::string& body, const std::string& version = "vs_2_0") {
    return version + "| dcl_position v0 | mov oPos, v0 |" + body + "| mov oD0, r0";
  }
};

TEST_F(SoftwareVertices, HaveMoreConstants) {
  reopen(D3DCREATE_SOFTWARE_VERTEXPROCESSING);
  EXPECT_TRUE(device->GetSoftwareVertexProcessing());
  const int three[4] = {3};
  const BOOL yes = TRUE;
  EXPECT_OK(device->SetVertexShaderConstantI(2047, three, 1));
  EXPECT_OK(device->SetVertexShaderConstantB(2047, &yes, 1));
  EXPECT_RESULT(device->SetVertexShaderConstantF(8192, kOnes.data(), 1), D3DERR_INVALIDCALL);
  EXPECT_RESULT(device->SetVertexShaderConstantI(2048, three, 1), D3DERR_INVALIDCALL);
  EXPECT_RESULT(device->SetVertexShaderConstantB(2048, &yes, 1), D3DERR_INVALIDCALL);
  EXPECT_RESULT(device->SetPixelShaderConstantF(224, kOnes.data(), 1), D3DERR_INVALIDCALL);

  for (const UINT index : {256, 2047, 2048, 4096, 8191}) {
    const Vec4 value = splat(index / 32768.0);
    set_vs_constants(index, {value});
    set_vs_constants(0, {splat(index)});
    use(showing("mov r0, c" + std::to_string(index)), "");
    EXPECT_TRUE(drawn().is(value)) << index;
    use(showing("mova a0.x, c0.x | mov r0, c[a0.x]"), "");
    EXPECT_TRUE(drawn().is(value)) << index;
  }
  use(showing("mov r0, c1 | if b2047 | rep i2047 | add r0, r0, c4096 | endrep | endif", "vs_2_sw"), "");
  EXPECT_TRUE(drawn().is(splat(0.375)));
}

TEST_F(SoftwareVertices, RunTheSoftwareVersions) {
  reopen(D3DCREATE_SOFTWARE_VERTEXPROCESSING);
  use("vs_3_sw | def c8000, 0.5, 0, 0, 0 | defi i100, 1000, 0, 0, 0 | dcl_position v0 | dcl_position o15 |"
      "dcl_texcoord o14 | mov o15, v0 | mov r0, c0 | rep i100 | add r0, r0, c8000.x | endrep | mov o14, r0",
      kShowTexcoord3);
  EXPECT_TRUE(drawn().is(splat(500)));
}

TEST_F(SoftwareVertices, AreNeededForTheSoftwareVersions) {
  reopen(D3DCREATE_MIXED_VERTEXPROCESSING);
  use("vs_2_sw | dcl_position v0 | mov oPos, v0", "");
  DWORD passes = 0;
  EXPECT_REFUSED(device->ValidateDevice(&passes), "needs-software");
  ASSERT_OK(device->SetSoftwareVertexProcessing(TRUE));
  EXPECT_OK(device->ValidateDevice(&passes));
}

TEST_F(SoftwareVertices, KeepTheirConstantsInStateBlocks) {
  reopen(D3DCREATE_SOFTWARE_VERTEXPROCESSING);
  set_vs_constants(8191, {splat(0.5)});
  Com<IDirect3DStateBlock9> block;
  ASSERT_OK(device->CreateStateBlock(D3DSBT_VERTEXSTATE, block.out()));
  set_vs_constants(8191, {kOnes});
  ASSERT_OK(block->Apply());
  use(showing("mov r0, c8191"), "");
  EXPECT_TRUE(drawn().is(splat(0.5)));
}

TEST_F(SoftwareVertices, AreNotOfferedByAHardwareDevice) {
  VertexShader shader;
  EXPECT_RESULT(device->CreateVertexShader(assemble(showing("mov r0, c256")).data(), shader.out()),
                D3DERR_INVALIDCALL);
  EXPECT_RESULT(device->SetSoftwareVertexProcessing(TRUE), D3DERR_INVALIDCALL);
  EXPECT_FALSE(device->GetSoftwareVertexProcessing());
}

TEST_F(SoftwareVertices, AMixedDeviceHasTheLimitsOfItsMode) {
  reopen(D3DCREATE_MIXED_VERTEXPROCESSING);
  EXPECT_FALSE(device->GetSoftwareVertexProcessing());
  set_vs_constants(0, {splat(300)});
  set_vs_constants(300, {splat(0.5)});
  use(showing("mova a0.x, c0.x | mov r0, c[a0.x]"), "");
  EXPECT_TRUE(drawn().is(kZeros));
  ASSERT_OK(device->SetSoftwareVertexProcessing(TRUE));
  EXPECT_TRUE(drawn().is(splat(0.5)));
  use(showing("mov r0, c300"), "");
  EXPECT_TRUE(drawn().is(splat(0.5)));
}

TEST_F(SoftwareVertices, InHardwareModeTheirShaderFailsOnceAndThenGivesWayToFixedFunction) {
  reopen(D3DCREATE_MIXED_VERTEXPROCESSING);
  use(showing("mov r0, c300"), "");
  clear();
  EXPECT_RESULT(try_draw({position()}), D3DERR_INVALIDCALL);
  EXPECT_TRUE(result().is(kCleared));
  EXPECT_TRUE(drawn({position(), colour(0, splat(0.25))}).is(splat(0.25)));
}

TEST_F(SoftwareVertices, ProcessVerticesRunsTheShader) {
  reopen(D3DCREATE_SOFTWARE_VERTEXPROCESSING);
  struct Processed {
    Vec4 place;
    D3DCOLOR diffuse;
    std::array<float, 2> coordinates;
  };
  Com<IDirect3DVertexBuffer9> output;
  ASSERT_OK(device->CreateVertexBuffer(2 * sizeof(Processed), 0, D3DFVF_XYZRHW | D3DFVF_DIFFUSE | D3DFVF_TEX1,
                                       D3DPOOL_SYSTEMMEM, output.out(), nullptr));
  ASSERT_OK(device->SetStreamSource(0, vertex_buffer<Vec4>({kZeros, {0.5, 0.25, 0.25, 1}}, D3DPOOL_SYSTEMMEM),
                                    0, 16));
  declare({{0, 0, D3DDECLTYPE_FLOAT4, 0, D3DDECLUSAGE_POSITION, 0}});
  set_vs_constants(0, {kCleared});
  use("vs_2_0 | dcl_position v0 | add oPos, v0, v0 | mov oD0, c0 | mov oT0, -v0", "");
  ASSERT_OK(device->ProcessVertices(1, 1, 1, output, nullptr, 0));

  void* data = nullptr;
  ASSERT_OK(output->Lock(0, 0, &data, D3DLOCK_READONLY));
  const Processed vertex = static_cast<const Processed*>(data)[1];
  output->Unlock();
  EXPECT_EQ(vertex.place, (Vec4{6, 3, 0.25, 0.5}));
  EXPECT_COLOUR(vertex.diffuse, 0x336699CC, 0);
  EXPECT_EQ(vertex.coordinates, (std::array<float, 2>{-0.5, -0.25}));
}

TEST_F(SoftwareVertices, ReportTheirConstantsInTheDevicesCaps) {
  reopen(D3DCREATE_MIXED_VERTEXPROCESSING);
  EXPECT_EQ(caps().MaxVertexShaderConst, 256U);
  device->SetSoftwareVertexProcessing(TRUE);
  EXPECT_EQ(caps().MaxVertexShaderConst, 8192U);
  reopen(D3DCREATE_SOFTWARE_VERTEXPROCESSING);
  EXPECT_EQ(caps().MaxVertexShaderConst, 8192U);
}

TEST_F(SoftwareVertices, DivideAStreamsFrequencyInModel3WithoutIndices) {
  reopen(D3DCREATE_SOFTWARE_VERTEXPROCESSING);
  Places row;
  for (const float x : {0, 1, 2, 3, 4, 5, 6, 7}) row.push_back({x, 1});
  declare({{0, 0, D3DDECLTYPE_FLOAT4, 0, D3DDECLUSAGE_POSITION, 0},
           {1, 0, D3DDECLTYPE_FLOAT1, 0, D3DDECLUSAGE_TEXCOORD, 0}});
  device->SetStreamSource(0, vertex_buffer(vertices({position()}, row)), 0, sizeof(Vec4));
  device->SetStreamSource(1, vertex_buffer(std::vector<float>{10, 11, 12, 13, 14, 15, 16, 17}), 0,
                          sizeof(float));
  ASSERT_OK(device->SetStreamSourceFreq(1, 3));
  for (const auto& [shader, divider] : {std::pair{kShowTexcoord3, 3}, {kShowTexcoord, 1}}) {
    use_pixel_shader(shader);
    ASSERT_OK(device->DrawPrimitive(D3DPT_POINTLIST, 0, 3));
    ASSERT_OK(device->DrawPrimitive(D3DPT_POINTLIST, 3, 5));
    const Image got = result();
    for (int x = 0; x < 8; ++x) EXPECT_EQ(static_cast<int>(got(x, 1)[0]), 10 + x / divider) << shader;
  }
}

}  // namespace
