#include <cfloat>

#include "shaders/shading.h"

namespace {

class ShaderCaps : public Shading {
 protected:
  D3DCAPS9 caps() {
    D3DCAPS9 of_adapter{}, of_device{};
    EXPECT_OK(d3d->GetDeviceCaps(0, D3DDEVTYPE_HAL, &of_adapter));
    EXPECT_OK(device->GetDeviceCaps(&of_device));
    EXPECT_EQ(of_adapter.VertexShaderVersion, of_device.VertexShaderVersion);
    EXPECT_EQ(of_adapter.PixelShaderVersion, of_device.PixelShaderVersion);
    return of_device;
  }
  void open_with_model(int model) {
    ASSERT_OK(soft9_set_setting("shader_model", std::to_string(model).c_str()));
    open();
    prepare();
  }
};

TEST_F(ShaderCaps, AreThoseOfAModel3Card) {
  const D3DCAPS9 c = caps();
  EXPECT_EQ(c.VertexShaderVersion, 0xFFFE0300);
  EXPECT_EQ(c.PixelShaderVersion, 0xFFFF0300);
  EXPECT_EQ(c.MaxVertexShaderConst, 256U);
  EXPECT_EQ(c.PixelShader1xMaxValue, FLT_MAX);
  const D3DVSHADERCAPS2_0& vs = c.VS20Caps;
  const D3DPSHADERCAPS2_0& ps = c.PS20Caps;
  EXPECT_EQ(std::tuple(vs.Caps, vs.DynamicFlowControlDepth, vs.NumTemps, vs.StaticFlowControlDepth),
            std::tuple(1U, 24, 32, 4));
  EXPECT_EQ(std::tuple(ps.Caps, ps.DynamicFlowControlDepth, ps.NumTemps, ps.StaticFlowControlDepth,
                       ps.NumInstructionSlots),
            std::tuple(0x1FU, 24, 32, 4, 512));
  EXPECT_EQ(c.MaxVertexShader30InstructionSlots, 32768U);
  EXPECT_EQ(c.MaxPixelShader30InstructionSlots, 32768U);
  EXPECT_GE(c.MaxVShaderInstructionsExecuted, 65535U);
  EXPECT_GE(c.MaxPShaderInstructionsExecuted, 65535U);
  EXPECT_EQ(c.NumSimultaneousRTs, 4U);
  EXPECT_EQ(c.MaxStreams, 16U);
  EXPECT_EQ(c.DeclTypes, 0x3FFU);
  EXPECT_EQ(c.VertexTextureFilterCaps & 0x03000300, 0x03000300U);
  const DWORD misc = D3DPMISCCAPS_INDEPENDENTWRITEMASKS | D3DPMISCCAPS_MRTINDEPENDENTBITDEPTHS |
                     D3DPMISCCAPS_MRTPOSTPIXELSHADERBLENDING | D3DPMISCCAPS_FOGANDSPECULARALPHA;
  EXPECT_EQ(c.PrimitiveMiscCaps & misc, misc);
  const DWORD streams = D3DDEVCAPS2_STREAMOFFSET | D3DDEVCAPS2_VERTEXELEMENTSCANSHARESTREAMOFFSET;
  EXPECT_EQ(c.DevCaps2 & streams, streams);
}

TEST_F(ShaderCaps, TheSettingLowersThemAndWhatIsCreatedAlike) {
  const DWORD vertex_versions[] = {0, 0x101, 0x200, 0x300}, pixel_versions[] = {0, 0x104, 0x200, 0x300};
  const char* const pixel_texts[] = {"ps_1_4 | mov r0, c0", kShowConstant, "ps_3_0 | mov oC0, c0"};
  const char* const vertex_names[] = {"vs_1_1", "vs_2_0", "vs_3_0"};
  for (int model = 0; model <= 3; ++model) {
    open_with_model(model);
    EXPECT_EQ(caps().VertexShaderVersion & 0xFFFF, vertex_versions[model]);
    EXPECT_EQ(caps().PixelShaderVersion & 0xFFFF, pixel_versions[model]);
    EXPECT_EQ(caps().MaxPixelShader30InstructionSlots > 0, model == 3);
    EXPECT_EQ(caps().MaxVertexShader30InstructionSlots > 0, model == 3);
    EXPECT_EQ(caps().PS20Caps.NumTemps > 0, model >= 2);
    EXPECT_TRUE(drawn().is(kOnes));
    for (int i = 0; i < 3; ++i) {
      const std::string vertex_text = passing_shader(vertex_names[i]);
      if (i < model) {
        use(vertex_text, pixel_texts[i]);
        EXPECT_TRUE(drawn().is(kZeros)) << model << " " << i;
        continue;
      }
      VertexShader vertex;
      PixelShader pixel;
      EXPECT_REFUSED(device->CreateVertexShader(assemble(vertex_text).data(), vertex.out()),
                     "above-shader-model")
          << model;
      EXPECT_REFUSED(device->CreatePixelShader(assemble(pixel_texts[i]).data(), pixel.out()),
                     "above-shader-model")
          << model;
    }
  }
}

TEST_F(ShaderCaps, SoftwareVertexProcessingHasShadersWhateverTheySay) {
  open_with_model(0);
  reopen(D3DCREATE_SOFTWARE_VERTEXPROCESSING);
  set_vs_constants(0, {splat(0.5)});
  use(passing_shader("vs_2_0") + "| mov oD0, c0", "");
  EXPECT_TRUE(drawn().is(splat(0.5)));
}

TEST_F(ShaderCaps, TheSettingTakesOnlyModels) {
  testing::internal::CaptureStderr();
  for (const char* value : {"4", "-1", "two"})
    EXPECT_RESULT(soft9_set_setting("shader_model", value), D3DERR_INVALIDCALL) << value;
  EXPECT_NE(testing::internal::GetCapturedStderr().find("two"), std::string::npos);
  char value[8] = "";
  EXPECT_OK(soft9_get_setting("SOFT9_SHADER_MODEL", value, sizeof value));
  EXPECT_STREQ(value, "3");
}

}  // namespace
