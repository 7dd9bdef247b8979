// Levels of detail, and the formats that are more than plain colours: palette, signed and depth.
#include "support/fixed_function.h"

namespace {

class Levels : public FixedFunction {
 protected:
  // Each level's blue is 32 times its number.
  Texture numbered_levels() {
    Texture t = texture(64, 64, 0, 0, D3DPOOL_MANAGED);
    for (UINT level = 0; level < 7; ++level) paint(level_of(t, level), 32 * level);
    device->SetTexture(0, t);
    return t;
  }
  void stretch(float across, float down) {
    draw(D3DPT_TRIANGLESTRIP, quad({0, 0, 64, 64}, kWhite, 0, {0, 0}, {across, down}));
  }
  // The steps are in texels a pixel.
  double level_at(float across, float down) {
    stretch(across, down);
    return result()(20, 20) / 32.0;
  }
  void filter_anisotropically(DWORD most) {
    set_sampler({{D3DSAMP_MINFILTER, D3DTEXF_ANISOTROPIC},
                 {D3DSAMP_MAGFILTER, D3DTEXF_LINEAR},
                 {D3DSAMP_MIPFILTER, D3DTEXF_LINEAR},
                 {D3DSAMP_MAXANISOTROPY, most}});
  }
};

TEST_F(Levels, WithoutAMipFilterOnlySetLodCounts) {
  const Texture t = numbered_levels();
  set_sampler({{D3DSAMP_MAXMIPLEVEL, 3}});
  EXPECT_EQ(level_at(32, 32), 0);
  t->SetLOD(2);
  EXPECT_EQ(level_at(32, 32), 2);
}

TEST_F(Levels, TheFinestIsTheCoarserOfTwoLimits) {
  const Texture t = numbered_levels();
  set_sampler({{D3DSAMP_MIPFILTER, D3DTEXF_POINT}});
  for (const auto& [state, lod, level] :
       {std::tuple<DWORD, DWORD, int>{3, 1, 3}, {1, 3, 3}, {99, 0, 6}, {0, 99, 6}}) {
    set_sampler({{D3DSAMP_MAXMIPLEVEL, state}});
    t->SetLOD(lod);
    EXPECT_EQ(level_at(1, 1), level) << state << " " << lod;
  }
}

TEST_F(Levels, EachOfTheLongestChainIsFound) {
  const Texture t = texture(16384, 2, 0, 0, D3DPOOL_MANAGED);
  ASSERT_EQ(t->GetLevelCount(), 15U);
  for (UINT level = 0; level < 15; ++level) paint(level_of(t, level), 16 * level);
  device->SetTexture(0, t);
  set_sampler({{D3DSAMP_MIPFILTER, D3DTEXF_POINT}});
  for (int level = 0; level < 15; ++level)
    EXPECT_EQ(level_at(std::ldexp(1.0F / 256, level), 0), level / 2.0) << level;
}

TEST_F(Levels, AnisotropyBuysFinerOnesUpToItsLimit) {
  ASSERT_GE(caps().MaxAnisotropy, 16U);
  ASSERT_TRUE(caps().TextureFilterCaps & D3DPTFILTERCAPS_MINFANISOTROPIC);
  numbered_levels();
  for (const auto& [most, level] : {std::pair<DWORD, int>{1, 4}, {2, 3}, {4, 2}, {8, 1}, {16, 1}}) {
    filter_anisotropically(most);
    EXPECT_NEAR(level_at(2, 16), level, 0.25) << most;
    EXPECT_NEAR(level_at(16, 2), level, 0.25) << most;
    EXPECT_NEAR(level_at(8, 8), 3, 0.25) << most;
  }
  set_sampler({{D3DSAMP_MINFILTER, D3DTEXF_LINEAR}});
  EXPECT_NEAR(level_at(2, 16), 4, 0.05);
}

TEST_F(Levels, AnisotropyAveragesAlongTheLongAxisOnly) {
  const Texture t = numbered_levels();
  paint(level_of(t), [](int x, int y) { return D3DCOLOR_XRGB(x % 2 * 255, y % 8 < 3 ? 255 : 0, 0); });
  filter_anisotropically(16);
  stretch(1, 8);
  expect_pixels([](int x, int) { return rgb(x % 2, 3.0 / 8, 0); }, 24);
}

TEST_F(Levels, AManagedTexturesFirstUseTakesEveryLevel) {
  const Texture t = texture(2, 2, 2, 0, D3DPOOL_MANAGED);
  paint(level_of(t, 1), kGreen, D3DLOCK_NO_DIRTY_UPDATE);
  device->SetTexture(0, t);
  set_sampler({{D3DSAMP_MIPFILTER, D3DTEXF_POINT}, {D3DSAMP_MAXMIPLEVEL, 1}});
  EXPECT_COLOUR(flat_quad(), kGreen, 0);
}

TEST_F(Levels, GeneratingThemBeforeTheFirstDrawSeesWhatWasWritten) {
  const Texture t = texture(64, 64, 0, D3DUSAGE_AUTOGENMIPMAP, D3DPOOL_MANAGED);
  paint(level_of(t), [](int x, int) { return x % 2 ? kRed : kBlue; });
  t->GenerateMipSubLevels();
  device->SetTexture(0, t);
  set_sampler({{D3DSAMP_MIPFILTER, D3DTEXF_POINT}});
  stretch(4, 4);
  EXPECT_COLOUR(result()(9, 9), 0xFF800080, 1);
}

using Texels = FixedFunction;

TEST_F(Texels, AManagedTextureSurvivesResetAndASystemOneCanBeSet) {
  const Texture t = solid(kGreen);
  device->SetTexture(0, t);
  fill();
  ASSERT_OK(device->Reset(&parameters));
  prepare();
  device->SetTexture(0, t);
  EXPECT_COLOUR(flat_quad(), kGreen, 0);

  EXPECT_OK(device->SetTexture(0, texture(4, 4, 1, 0, D3DPOOL_SYSTEMMEM)));
  const HRESULT drawn =
      device->DrawPrimitiveUP(D3DPT_TRIANGLESTRIP, 2, quad({0, 0, 8, 8}).data(), sizeof(Vertex));
  EXPECT_TRUE(drawn == D3D_OK || drawn == E_FAIL);
}

TEST_F(Texels, OnlyBitZeroOfSrgbTextureCounts) {
  device->SetTexture(0, solid(0xFFBCBCBC));
  for (const DWORD value : {2U, 3U, 0x7E41882AU, 0xFFFFFFFFU}) {
    set_sampler({{D3DSAMP_SRGBTEXTURE, value}});
    DWORD got = 0;
    EXPECT_OK(device->GetSamplerState(0, D3DSAMP_SRGBTEXTURE, &got));
    EXPECT_EQ(got, value);
    EXPECT_COLOUR(flat_quad(), value & 1 ? 0xFF808080 : 0xFFBCBCBC, 1);
  }
}

// A bump stage is the only part of fixed function that shows a negative value.
TEST_F(Texels, SignedFormatsKeepTheirSign) {
  const struct {
    D3DFORMAT format;
    size_t bytes;
    uint64_t texel;
    double du, dv;
  } cases[] = {{D3DFMT_V8U8, 2, 0x8040, 64 / 127.0, -1},
               {D3DFMT_V8U8, 2, 0x7F81, -1, 1},
               {D3DFMT_Q8W8V8U8, 4, 0x1122E020, 32 / 127.0, -32 / 127.0},
               {D3DFMT_X8L8V8U8, 4, 0x00FF20E0, -32 / 127.0, 32 / 127.0},
               {D3DFMT_V16U16, 4, 0x80002000, 0.25, -1},
               {D3DFMT_Q16W16V16U16, 8, 0x111122224000E000, -0.25, 0.5},
               {D3DFMT_A2W10V10U10, 4, 0x300 << 10 | 0x1FF, 1, -256 / 511.0},
               {D3DFMT_L6V5U5, 2, 0x10 << 5 | 0x0F, 1, -1},
               {D3DFMT_L6V5U5, 2, 0x11 << 5 | 0x05, 5 / 15.0, -15 / 16.0}};
  device->SetTexture(1, painted(256, 256, position_colour));
  select_argument(1, D3DTA_TEXTURE);
  set_stage(0, {{D3DTSS_COLOROP, D3DTOP_BUMPENVMAP},
                {D3DTSS_BUMPENVMAT00, bits(120.0F / 256)},
                {D3DTSS_BUMPENVMAT11, bits(120.0F / 256)}});
  for (const auto& c : cases) {
    EXPECT_TRUE(offers(c.format, D3DUSAGE_QUERY_LEGACYBUMPMAP)) << c.format;
    if (!offers(c.format, 0)) continue;
    device->SetTexture(0, one_texel(c.format, c.texel, c.bytes));
    const auto moved = [](double by) { return static_cast<int>(128.25 + 120 * by); };
    EXPECT_COLOUR(flat_quad({.second = {128.25F / 256, 128.25F / 256}}),
                  position_colour(moved(c.du), moved(c.dv)), 0)
        << c.format;
  }
}

TEST_F(Texels, SignedFormatsAreFilteredAsNumbers) {
  const Texture t = texture(2, 1, 1, 0, D3DPOOL_MANAGED, D3DFMT_Q8W8V8U8);
  std::ranges::copy(std::array<DWORD, 2>{0x7F7F7FC0, 0x7F00817F}, Locked(level_of(t)).row<DWORD>());
  device->SetTexture(0, t);
  set_filter(D3DTEXF_LINEAR);
  EXPECT_COLOUR(texel_at(0.5F, 0.5F), rgb(63 / 254.0, 0, 0.5), 1);
}

TEST_F(Texels, ADepthTextureIsCompared) {
  for (const D3DFORMAT format : {D3DFMT_D16, D3DFMT_D24X8, D3DFMT_D24S8}) {
    SCOPED_TRACE(format);
    ASSERT_TRUE(offers(format, D3DUSAGE_DEPTHSTENCIL));
    const Texture shadow = texture(64, 64, 1, D3DUSAGE_DEPTHSTENCIL, D3DPOOL_DEFAULT, format);
    device->SetTexture(0, nullptr);
    ASSERT_OK(device->SetDepthStencilSurface(level_of(shadow)));
    ASSERT_OK(device->Clear(0, nullptr, D3DCLEAR_ZBUFFER, 0, 1, 0));
    set({{D3DRS_ZENABLE, TRUE}});
    fill(kWhite, 0.5F, {0, 0, 32, 64});
    device->SetDepthStencilSurface(nullptr);
    device->SetTexture(0, shadow);
    set_filter(D3DTEXF_POINT);
    EXPECT_COLOUR(texel_at(0.25F, 0.5F, 0.49F), kWhite, 0);
    EXPECT_COLOUR(texel_at(0.25F, 0.5F, 0.51F), 0, 0);
    EXPECT_COLOUR(texel_at(0.75F, 0.5F, 7), kWhite, 0);  // the reference is clamped
    set_filter(D3DTEXF_LINEAR);
    EXPECT_COLOUR(texel_at(31.75F / 64, 0.5F, 0.6F), 0x40404040, 1);
  }
}

class Palettes : public FixedFunction {
 protected:
  // Entry i is i in the given channel.
  HRESULT set_palette(UINT number, BYTE PALETTEENTRY::*channel, BYTE alpha = 255) {
    std::array<PALETTEENTRY, 256> entries{};
    for (int i = 0; i < 256; ++i) {
      entries[i].*channel = static_cast<BYTE>(i);
      entries[i].peFlags = alpha;
    }
    return device->SetPaletteEntries(number, entries.data());
  }
};

TEST_F(Palettes, ReadBack) {
  ASSERT_OK(set_palette(300, &PALETTEENTRY::peGreen));
  ASSERT_OK(device->SetCurrentTexturePalette(300));
  std::array<PALETTEENTRY, 256> entries{};
  UINT current = 0;
  EXPECT_OK(device->GetPaletteEntries(300, entries.data()));
  EXPECT_OK(device->GetCurrentTexturePalette(&current));
  EXPECT_EQ(current, 300U);
  EXPECT_EQ(entries[77].peGreen, 77);
  EXPECT_RESULT(device->SetPaletteEntries(0, nullptr), D3DERR_INVALIDCALL);
}

TEST_F(Palettes, EachDrawUsesTheOneThatWasCurrent) {
  ASSERT_TRUE(offers(D3DFMT_P8, 0));
  device->SetTexture(0, one_texel(D3DFMT_P8, 0x55, 1));
  set_palette(0, &PALETTEENTRY::peRed);
  set_palette(1, &PALETTEENTRY::peGreen);
  soft9_hold_queue(device, TRUE);
  device->SetCurrentTexturePalette(0);
  fill(kWhite, 0, {0, 0, 16, 64});
  device->SetCurrentTexturePalette(1);
  fill(kWhite, 0, {16, 0, 32, 64});
  set_palette(1, &PALETTEENTRY::peBlue);
  fill(kWhite, 0, {32, 0, 64, 64});
  expect_pixels([](int x, int) { return x < 16 ? 0xFF550000 : x < 32 ? 0xFF005500 : 0xFF000055; }, 0);
}

TEST_F(Palettes, ColoursAreFilteredAndNotIndices) {
  std::array<PALETTEENTRY, 256> entries{};
  entries.fill({0, 255, 0, 255});
  entries[10] = {255, 0, 0, 255};
  entries[20] = {0, 0, 255, 255};
  device->SetPaletteEntries(0, entries.data());
  device->SetCurrentTexturePalette(0);
  const Texture t = texture(2, 1, 1, 0, D3DPOOL_MANAGED, D3DFMT_P8);
  Locked(level_of(t)).row<WORD>()[0] = 20 << 8 | 10;
  device->SetTexture(0, t);
  set_filter(D3DTEXF_LINEAR);
  EXPECT_COLOUR(texel_at(0.375F, 0.5F), rgb(0.75, 0, 0.25), 1);
}

TEST_F(Palettes, AlphaComesFromTheTexelOrWithTheCapFromTheEntry) {
  set_palette(0, &PALETTEENTRY::peRed);
  device->SetCurrentTexturePalette(0);
  device->SetTexture(0, one_texel(D3DFMT_A8P8, 0x4055, 2));
  EXPECT_COLOUR(flat_quad(), 0x40550000, 0);

  const bool has_alpha = caps().TextureCaps & D3DPTEXTURECAPS_ALPHAPALETTE;
  EXPECT_RESULT(set_palette(0, &PALETTEENTRY::peRed, 0x80), has_alpha ? D3D_OK : D3DERR_INVALIDCALL);
  device->SetTexture(0, one_texel(D3DFMT_P8, 0x55, 1));
  EXPECT_COLOUR(flat_quad(), has_alpha ? 0x80550000 : 0xFF550000, 0);
}

}  // namespace
