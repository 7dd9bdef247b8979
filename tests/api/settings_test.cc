// soft9_set_setting and soft9_get_setting.
#include "support/api.h"

namespace {

using Settings = Api;

TEST_F(Settings, BadValuesAreReportedAndIgnored) {
  std::array<char, 16> value{};
  ASSERT_OK(soft9_set_setting("Profile", " DX9.0\r"));
  testing::internal::CaptureStderr();
  EXPECT_REFUSED(soft9_set_setting("SOFT9_PROFILE", "dx7"), "bad-argument");
  for (const char* bad : {"0", "-1", "2x", "99999999999", ""})
    EXPECT_REFUSED(soft9_set_setting("threads", bad), "bad-argument");
  EXPECT_REFUSED(soft9_set_setting("colour", "red"), "bad-argument");
  EXPECT_NE(testing::internal::GetCapturedStderr().find(
                "ignoring SOFT9_PROFILE=dx7: expected windows, wine, documented, dx9.0, dx8"),
            std::string::npos);
  ASSERT_OK(soft9_get_setting("profile", value.data(), value.size()));
  EXPECT_STREQ(value.data(), "dx9.0");
  EXPECT_RESULT(soft9_get_setting("profile", value.data(), 5), D3DERR_MOREDATA);
}

TEST_F(Settings, TheAdapterCanBeAnother) {
  soft9_set_setting("adapter_vendor", "0x10DE");
  soft9_set_setting("adapter_device", "0041");
  soft9_set_setting("adapter_description", "Card 100%s");
  open();
  D3DADAPTER_IDENTIFIER9 adapter{};
  ASSERT_OK(d3d->GetAdapterIdentifier(0, 0, &adapter));
  EXPECT_EQ(adapter.VendorId, 0x10DEU);
  EXPECT_EQ(adapter.DeviceId, 0x41U);
  EXPECT_STREQ(adapter.Description, "Card 100%s");
}

TEST_F(Settings, LowerTheCaps) {
  const auto offers = [&](D3DMULTISAMPLE_TYPE type) {
    return SUCCEEDED(d3d->CheckDeviceMultiSampleType(0, D3DDEVTYPE_HAL, kArgb, TRUE, type, nullptr));
  };
  EXPECT_TRUE(offers(D3DMULTISAMPLE_8_SAMPLES));
  EXPECT_EQ(caps().MaxAnisotropy, 16U);
  soft9_set_setting("max_samples", "2");
  soft9_set_setting("max_anisotropy", "3");
  open();
  EXPECT_TRUE(offers(D3DMULTISAMPLE_2_SAMPLES));
  EXPECT_FALSE(offers(D3DMULTISAMPLE_4_SAMPLES));
  EXPECT_EQ(caps().MaxAnisotropy, 3U);
}

TEST_F(Settings, ShaderModel0HasNoShaders) {
  soft9_set_setting("shader_model", "0");
  open();
  Com<IDirect3DPixelShader9> pixel_shader;
  Com<IDirect3DVertexShader9> vertex_shader;
  const DWORD code[] = {D3DPS_VERSION(1, 1), D3DPS_END()};
  const float constant[4] = {};
  EXPECT_REFUSED(device->CreatePixelShader(code, pixel_shader.out()), "above-shader-model");
  EXPECT_REFUSED(device->CreatePixelShader(nullptr, pixel_shader.out()), "above-shader-model");
  EXPECT_REFUSED(device->CreateVertexShader(code, vertex_shader.out()), "above-shader-model");
  EXPECT_REFUSED(device->SetPixelShaderConstantF(0, constant, 1), "above-shader-model");
  EXPECT_OK(device->SetPixelShader(nullptr));
  EXPECT_OK(device->SetVertexShader(nullptr));
  EXPECT_EQ((caps().PixelShaderVersion | caps().VertexShaderVersion) & 0xFFFF, 0U);
}

}  // namespace
