// Exactly which pixels a draw writes, and with what.
#include "support/fixed_function.h"

namespace {

class Writes : public FixedFunction {
 protected:
  ~Writes() override { soft9_set_setting("routes", nullptr); }

  bool passes_alpha_test(DWORD comparison, DWORD reference) {
    set({{D3DRS_ALPHATESTENABLE, TRUE}, {D3DRS_ALPHAFUNC, comparison}, {D3DRS_ALPHAREF, reference}});
    return flat_quad({.diffuse = 0x80FFFFFF}) != 0;
  }
};

TEST_F(Writes, EveryRoutePicksTheSameTexels) {
  const auto texel_colour = [](int x, int y) { return static_cast<D3DCOLOR>(0xFF000000 | y << 12 | x); };
  const auto drawn = [&](const char* routes, DWORD alpha_test) {
    soft9_set_setting("routes", routes);
    open();
    prepare();
    device->SetRenderTarget(0, target(1366, 768));
    device->SetTexture(0, painted(320, 240, texel_colour));
    set({{D3DRS_ALPHATESTENABLE, alpha_test}, {D3DRS_ALPHAFUNC, D3DCMP_GREATER}, {D3DRS_ALPHAREF, 1}});
    fill(kWhite, 0, {0, 0, 1366, 768});
    return result();
  };
  const Pixels pixels = drawn("all", FALSE);
  EXPECT_TRUE(pixels.values == drawn("all", TRUE).values);
  EXPECT_TRUE(pixels.values == drawn("general", FALSE).values);
  for (int x = 0; x < 1366; ++x) {
    const int y = x % 768;
    const double u = (x + 0.5) * 320 / 1366, v = (y + 0.5) * 240 / 768;
    if (std::ceil(u) - u < 1.0 / 256) continue;  // rounding to 8 bits may carry it over
    ASSERT_EQ(pixels(x, y), texel_colour(static_cast<int>(u), static_cast<int>(v))) << x;
  }
}

TEST_F(Writes, ValidateDeviceAndDrawsAgreeAboutVertexState) {
  open("documented");
  prepare();
  const auto ignores_something = [&] {
    DWORD passes = 0;
    device->SetFVF(kModelFvf);
    const bool invalid = FAILED(device->ValidateDevice(&passes));
    soft9_clear_last_refusal();
    device->DrawPrimitiveUP(D3DPT_TRIANGLESTRIP, 2, square().data(), sizeof(ModelVertex));
    EXPECT_EQ(soft9_last_refusal_id() != nullptr, invalid);
    return invalid;
  };
  device->LightEnable(0, TRUE);
  for (const auto& state : {std::pair<D3DRENDERSTATETYPE, DWORD>{D3DRS_LIGHTING, TRUE},
                            {D3DRS_CLIPPLANEENABLE, 1},
                            {D3DRS_VERTEXBLEND, D3DVBF_1WEIGHTS},
                            {D3DRS_POINTSCALEENABLE, TRUE},
                            {D3DRS_WRAP0, D3DWRAP_U}}) {
    set({state});
    EXPECT_FALSE(ignores_something()) << state.first;
  }
  for (DWORD light = 1; light <= caps().MaxActiveLights; ++light) device->LightEnable(light, TRUE);
  EXPECT_TRUE(ignores_something());
}

TEST_F(Writes, AllOfAThirtyTwoBitDepthIsWritten) {
  open_ex();
  prepare();
  const Surface buffer = use_depth(D3DFMT_D32_LOCKABLE);
  fill(kWhite, std::ldexp(float{0x123456}, -32));
  EXPECT_NEAR(Locked(buffer).row<DWORD>(9)[9], 0x123456, 1);
  fill(kWhite, 0);
  EXPECT_EQ(Locked(buffer).row<DWORD>(9)[9], 0U);
}

TEST_F(Writes, ALongShallowLineTakesOnePixelInEachColumn) {
  device->SetRenderTarget(0, target(2002, 256));
  draw(D3DPT_LINELIST, {{0, 3}, {2001, 253}});
  const Pixels pixels = result();
  EXPECT_EQ(pixels.count(kWhite), 2002);
  for (int x = 0; x < 2002; ++x) {
    const double y = 3 + x * 250.0 / 2001;
    if (std::abs(y - std::round(y)) > 0.49) continue;
    ASSERT_EQ(pixels(x, static_cast<int>(std::lround(y))), kWhite) << x;
  }
}

// Unused bits and NaN payloads would not survive being read and written back.
TEST_F(Writes, APixelThatFailsATestKeepsItsBytes) {
  device->SetTexture(0, painted(64, 1, [](int x, int) { return x % 4 == 1 ? 0 : kWhite; }));
  use_depth();
  for (LONG x = 2; x < 64; x += 4) fill(kWhite, 0, {x, 0, x + 1, 64});
  set({{D3DRS_ALPHATESTENABLE, TRUE},
       {D3DRS_ALPHAFUNC, D3DCMP_GREATER},
       {D3DRS_ALPHABLENDENABLE, TRUE},
       {D3DRS_DESTBLEND, D3DBLEND_ONE},
       {D3DRS_SRGBWRITEENABLE, TRUE}});
  for (const model::Spec& spec : model::colour_formats()) {
    if (!spec.renderable) continue;
    const Surface surface = target(64, 1, static_cast<D3DFORMAT>(spec.id));
    const size_t bytes = spec.row_bytes(1);
    std::vector<uint8_t> before(64 * bytes);
    for (size_t i = 0; i < before.size(); ++i)
      before[i] = static_cast<uint8_t>(random() | (i % 2 && i % 3 ? 0x7C : 0));
    std::ranges::copy(before, Locked(surface).row());
    device->SetRenderTarget(0, surface);
    fill(kWhite, 0.5F, {0, 0, 64, 1});
    const Locked after(surface);
    EXPECT_FALSE(std::equal(before.begin(), before.end(), after.row())) << spec.name;
    for (size_t x = 1; x < 64; x += 4)
      ASSERT_EQ(std::memcmp(after.row() + x * bytes, &before[x * bytes], 2 * bytes), 0)
          << spec.name << " " << x;
  }
}

TEST_F(Writes, SrgbAndBlendingWorkJustWhereTheQueriesSay) {
  for (const model::Spec& spec : model::colour_formats()) {
    if (!spec.renderable) continue;
    const auto format = static_cast<D3DFORMAT>(spec.id);
    const Surface surface = target(64, 64, format);
    const auto red = [&] { return Locked(surface).picture().colour(9, 9)[0]; };
    device->SetRenderTarget(0, surface);
    set({{D3DRS_SRGBWRITEENABLE, TRUE}, {D3DRS_ALPHABLENDENABLE, FALSE}});
    fill(0xFF333333);
    EXPECT_NEAR(red(), offers(format, D3DUSAGE_QUERY_SRGBWRITE) ? 0.4845 : 0.2, 0.04) << spec.name;
    set({{D3DRS_SRGBWRITEENABLE, FALSE}, {D3DRS_ALPHABLENDENABLE, TRUE}, {D3DRS_DESTBLEND, D3DBLEND_ONE}});
    clear(0xFF666666);
    fill(0xFF333333);
    EXPECT_NEAR(red(),
                offers(format, D3DUSAGE_RENDERTARGET | D3DUSAGE_QUERY_POSTPIXELSHADER_BLENDING) ? 0.6 : 0.2,
                0.04)
        << spec.name;
  }
}

TEST_F(Writes, TheAlphaTestTakesTheLowByteOfItsReference) {
  EXPECT_TRUE(passes_alpha_test(D3DCMP_EQUAL, 0x12345680));
  DWORD reference = 0;
  EXPECT_OK(device->GetRenderState(D3DRS_ALPHAREF, &reference));
  EXPECT_EQ(reference, 0x12345680U);
  EXPECT_FALSE(passes_alpha_test(D3DCMP_LESS, 0x17F));
}

TEST_F(Writes, AlphaIsRoundedToTheTargetsPrecisionBeforeItsTest) {
  device->SetTexture(0, solid(0x81FFFFFF));
  set_stage(0, {{D3DTSS_ALPHAOP, D3DTOP_MODULATE}});  // 64.75 in 255
  EXPECT_TRUE(passes_alpha_test(D3DCMP_EQUAL, 65));
  device->SetRenderTarget(0, target(64, 64, D3DFMT_A32B32G32R32F));
  EXPECT_TRUE(passes_alpha_test(D3DCMP_LESS, 65));
}

TEST_F(Writes, APixelThatReadsItsOwnTexelSeesEarlierDraws) {
  const Texture t = texture(64, 64, 1, D3DUSAGE_RENDERTARGET);
  device->SetRenderTarget(0, level_of(t));
  clear(kBlack);
  device->SetTexture(0, t);
  set_stage(0, {{D3DTSS_COLOROP, D3DTOP_ADD}});
  for (int i = 0; i < 5; ++i) fill(0x00010203);
  EXPECT_EQ(result().count(0xFF050A0F), 64 * 64);
}

}  // namespace
