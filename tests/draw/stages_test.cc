// The cascade of texture stages, bump mapping, and texture coordinates.
#include "support/fixed_function.h"

namespace {

using Cascade = FixedFunction;

TEST_F(Cascade, StageZeroWithNoTextureGivesTheDiffuseColour) {
  select_argument(0, D3DTA_TEXTURE);
  EXPECT_COLOUR(flat_quad({.diffuse = 0x12345678}), 0x12345678, 0);
}

TEST_F(Cascade, AColourOperationThatReadsAMissingTextureEndsIt) {
  set({{D3DRS_TEXTUREFACTOR, kBlue}});
  select_argument(1, D3DTA_TFACTOR);
  EXPECT_COLOUR(flat_quad({.diffuse = kGreen}), kGreen, 0);
  set_stage(0, {{D3DTSS_COLOROP, D3DTOP_SELECTARG2}});  // the texture is still argument 1, but unread
  EXPECT_COLOUR(flat_quad({.diffuse = kGreen}), kBlue, 0);
  set_stage(
      0,
      {{D3DTSS_COLOROP, D3DTOP_ADD}, {D3DTSS_COLORARG0, D3DTA_TEXTURE}, {D3DTSS_COLORARG1, D3DTA_DIFFUSE}});
  EXPECT_COLOUR(flat_quad({.diffuse = kGreen}), kBlue, 0);
  set_stage(0, {{D3DTSS_COLOROP, D3DTOP_LERP}});
  EXPECT_COLOUR(flat_quad({.diffuse = kGreen}), kGreen, 0);
}

TEST_F(Cascade, AnAlphaOperationThatIsOffOrLacksItsTexturePassesAlphaOn) {
  set({{D3DRS_TEXTUREFACTOR, 0x40102030}});
  select_argument(0, D3DTA_TFACTOR);
  for (const DWORD operation : {D3DTOP_DISABLE, D3DTOP_SELECTARG1, D3DTOP_ADD}) {
    set_stage(1,
              {{D3DTSS_COLOROP, D3DTOP_ADD}, {D3DTSS_COLORARG1, D3DTA_CURRENT}, {D3DTSS_ALPHAOP, operation}});
    EXPECT_COLOUR(flat_quad({.diffuse = 0x80000000}), 0x40204060, 0) << operation;
  }
}

TEST_F(Cascade, AnImplicitUseOfAMissingTextureDoesNotEndIt) {
  set({{D3DRS_TEXTUREFACTOR, kBlue}});
  set_stage(0, {{D3DTSS_COLOROP, D3DTOP_BLENDTEXTUREALPHA}, {D3DTSS_COLORARG1, D3DTA_DIFFUSE}});
  select_argument(1, D3DTA_TFACTOR);
  EXPECT_COLOUR(flat_quad({.diffuse = kGreen}), kBlue, 0);
}

TEST_F(Cascade, TheLastStageWritesCurrentWhateverItIsTold) {
  set({{D3DRS_TEXTUREFACTOR, kBlue}});
  select_argument(0, D3DTA_TFACTOR);
  set_stage(0, {{D3DTSS_RESULTARG, D3DTA_TEMP}});
  EXPECT_COLOUR(flat_quad({.diffuse = kGreen}), kBlue, 0);
}

TEST_F(Cascade, EachStagesResultIsClamped) {
  set_stage(0, {{D3DTSS_COLOROP, D3DTOP_ADD}, {D3DTSS_COLORARG1, D3DTA_DIFFUSE}});
  set_stage(1, {{D3DTSS_COLOROP, D3DTOP_MODULATE}, {D3DTSS_COLORARG1, D3DTA_TFACTOR}});
  set({{D3DRS_TEXTUREFACTOR, 0xFF808080}});
  EXPECT_COLOUR(flat_quad({.diffuse = 0xFFC04000}), 0xFF804000, 1);
}

TEST_F(Cascade, PremodulateMultipliesTheNextStagesCurrentByItsTexture) {
  device->SetTexture(0, solid(0xFFFF8040));
  device->SetTexture(1, solid(0xFF80FF80));
  set_stage(0, {{D3DTSS_COLOROP, D3DTOP_PREMODULATE}});
  set_stage(1, {{D3DTSS_COLOROP, D3DTOP_SELECTARG2}});
  EXPECT_COLOUR(flat_quad({.diffuse = kRed}), 0xFF808020, 1);
}

TEST_F(Cascade, HasEightStagesWithTheirOwnTexturesAndCoordinates) {
  ASSERT_GE(caps().MaxSimultaneousTextures, 8U);
  std::array<float, 4 + 2 * 8> vertex{32, 32, 0, 1};
  for (int stage = 0; stage < 8; ++stage) {
    const int coordinates = 7 - stage;
    device->SetTexture(
        stage, painted(8, 1, [&](int x, int) { return x == coordinates ? kBlack | 1U << stage : kRed; }));
    set_stage(stage, {{D3DTSS_COLOROP, stage ? D3DTOP_ADD : D3DTOP_SELECTARG1},
                      {D3DTSS_TEXCOORDINDEX, coordinates}});
    vertex[4 + 2 * coordinates] = (static_cast<float>(coordinates) + 0.5F) / 8;
  }
  device->SetFVF(D3DFVF_XYZRHW | D3DFVF_TEX8);
  EXPECT_COLOUR(point_in_layout(vertex), kBlue, 0);
}

// Stage 0 holds the bump map, and stage 1 a picture whose texels tell their positions.
class BumpMapping : public FixedFunction {
 protected:
  BumpMapping() {
    device->SetTexture(1, painted(256, 256, position_colour));
    select_argument(1, D3DTA_TEXTURE);
    set_stage(1, {{D3DTSS_BUMPENVMAT00, bits(9)}, {D3DTSS_BUMPENVLSCALE, bits(9)}});  // not the ones to use
  }
  D3DCOLOR from_the_middle(D3DCOLOR diffuse = kWhite) {
    return flat_quad({.diffuse = diffuse, .second = {128.5F / 256, 128.5F / 256}});
  }
};

TEST_F(BumpMapping, TheBumpStagesMatrixMovesTheNextStagesCoordinates) {
  device->SetTexture(0, one_texel(D3DFMT_V8U8, 0xC07F, 2));  // du = 1, dv = -64 / 127
  set_stage(0, {{D3DTSS_COLOROP, D3DTOP_BUMPENVMAP},
                {D3DTSS_BUMPENVMAT00, bits(10.0F / 256)},
                {D3DTSS_BUMPENVMAT01, bits(40.0F / 256)},
                {D3DTSS_BUMPENVMAT10, bits(-6.0F / 256)},
                {D3DTSS_BUMPENVMAT11, bits(16.0F / 256)}});
  EXPECT_COLOUR(from_the_middle(), position_colour(128 + 10 + 3, 128 + 40 - 8), 0);
}

TEST_F(BumpMapping, LuminanceIsScaledOffsetAndThenClamped) {
  device->SetTexture(0, one_texel(D3DFMT_X8L8V8U8, 0x330000, 4));  // L = 0.2
  for (const auto& [scale, offset, factor] :
       {std::tuple{2.0F, 0.1F, 0.5}, {10, -1.75F, 0.25}, {4, 0.5F, 1}, {1, -1, 0}}) {
    set_stage(0, {{D3DTSS_COLOROP, D3DTOP_BUMPENVMAPLUMINANCE},
                  {D3DTSS_BUMPENVLSCALE, bits(scale)},
                  {D3DTSS_BUMPENVLOFFSET, bits(offset)}});
    EXPECT_COLOUR(from_the_middle() | kBlack, rgb(factor * 64 / 255, factor * 128 / 255, factor * 128 / 255),
                  1)
        << scale;
  }
}

TEST_F(BumpMapping, ABumpStageLeavesCurrentAndTempAlone) {
  device->SetTexture(0, one_texel(D3DFMT_V8U8, 0x7F7F, 2));
  set({{D3DRS_TEXTUREFACTOR, kRed}});
  set_stage(0, {{D3DTSS_COLOROP, D3DTOP_BUMPENVMAP}, {D3DTSS_ALPHAARG1, D3DTA_TFACTOR}});
  select_argument(1, D3DTA_CURRENT);
  EXPECT_COLOUR(from_the_middle(0x12345678), 0x12345678, 0);
  set_stage(0, {{D3DTSS_RESULTARG, D3DTA_TEMP}});
  select_argument(1, D3DTA_TEMP);
  EXPECT_COLOUR(from_the_middle(0x12345678), 0, 0);
}

// A volume whose colour tells where it was sampled.
class Coordinates : public FixedFunction {
 protected:
  Coordinates() {
    const VolumeTexture volume = volume_texture(32, 32, 32);
    paint_volume(volume, [](int x, int y, int z) { return D3DCOLOR_XRGB(8 * x, 8 * y, 8 * z); });
    device->SetTexture(0, volume);
    set_filter(D3DTEXF_LINEAR);
    for (const D3DSAMPLERSTATETYPE axis : {D3DSAMP_ADDRESSU, D3DSAMP_ADDRESSV, D3DSAMP_ADDRESSW})
      set_sampler({{axis, D3DTADDRESS_CLAMP}});
  }
  static D3DCOLOR place(double u, double v, double w) {
    const auto ramp = [](double t) { return std::clamp(32 * t - 0.5, 0.0, 31.0) * 8 / 255; };
    return rgb(ramp(u), ramp(v), ramp(w));
  }
  static constexpr D3DMATRIX kMixer{
      {{0.5F, 0.1F, 0, 0.2F, 0.1F, 0.9F, 0.3F, 0, 0.2F, 0.3F, 0.8F, 0.7F, 0.05F, 0.1F, 0.2F, 0.9F}}};
};

TEST_F(Coordinates, EveryCountOfEveryInputSize) {
  const std::array<float, 7> vertex{0, 0, 0.5F, 0.2F, 0.4F, 0.6F, 0.8F};
  transform(D3DTS_TEXTURE0, kMixer);
  for (int size = 1; size <= 4; ++size) {
    declare({{0, D3DDECLTYPE_FLOAT3, D3DDECLUSAGE_POSITION},
             {12, static_cast<BYTE>(D3DDECLTYPE_FLOAT1 + size - 1), D3DDECLUSAGE_TEXCOORD}});
    for (const DWORD count : {0, 1, 2, 3, 4, 5}) {
      const bool multiplies = count >= 2 && count <= 4;
      const int kept = multiplies ? static_cast<int>(count) : size;
      std::array<double, 4> in{}, out{};
      std::copy_n(&vertex[3], size, in.begin());
      if (size < 4) in[size] = 1;
      for (int i = 0; i < kept; ++i)
        for (int k = 0; k < 4; ++k) out[i] += in[k] * (multiplies ? kMixer.m[k][i] : k == i);

      set_stage(0, {{D3DTSS_TEXTURETRANSFORMFLAGS, count}});
      EXPECT_COLOUR(point_in_layout(vertex), place(out[0], out[1], out[2]), 2) << size << " " << count;
      set_stage(0, {{D3DTSS_TEXTURETRANSFORMFLAGS, count | D3DTTFF_PROJECTED}});
      const double w = out[kept - 1];
      EXPECT_COLOUR(point_in_layout(vertex), place(out[0] / w, out[1] / w, out[2] / w), 2)
          << size << " " << count;
    }
  }
}

TEST_F(Coordinates, AnyFlagsReadBack) {
  DWORD flags = 0;
  set_stage(0, {{D3DTSS_TEXTURETRANSFORMFLAGS, 0xDEADBEEF}});
  EXPECT_OK(device->GetTextureStageState(0, D3DTSS_TEXTURETRANSFORMFLAGS, &flags));
  EXPECT_EQ(flags, 0xDEADBEEF);
}

TEST_F(Coordinates, ADivisorOfZeroSamplesTheOrigin) {
  set_stage(0, {{D3DTSS_TEXTURETRANSFORMFLAGS, D3DTTFF_COUNT4 | D3DTTFF_PROJECTED}});
  EXPECT_COLOUR(point({.coordinates = {0.5F, 0.5F, 0, 0}}), place(0, 0, 0), 0);
}

TEST_F(Coordinates, ASetThatTheVertexLacksIsZero) {
  set_stage(0, {{D3DTSS_TEXCOORDINDEX, 5}});
  EXPECT_COLOUR(point({.coordinates = {0.5F, 0.5F, 0.5F, 1}}), place(0, 0, 0), 0);
}

TEST_F(Coordinates, ScreenVerticesTakeNoMatrixAndNoCountButAreProjected) {
  transform(D3DTS_TEXTURE0, kMixer);
  set_stage(0, {{D3DTSS_TEXTURETRANSFORMFLAGS, D3DTTFF_COUNT2}});
  EXPECT_COLOUR(texel_at(0.2F, 0.4F, 0.8F), place(0.2, 0.4, 0.8), 2);
  for (const auto& [count, divisor] : {std::pair<DWORD, double>{0, 0.8}, {2, 0.4}, {3, 0.8}, {4, 1}}) {
    set_stage(0, {{D3DTSS_TEXTURETRANSFORMFLAGS, count | D3DTTFF_PROJECTED}});
    EXPECT_COLOUR(texel_at(0.2F, 0.4F, 0.8F), place(0.2 / divisor, 0.4 / divisor, 0.8 / divisor), 2) << count;
  }
}

TEST_F(Coordinates, ProjectionDividesAtEachPixel) {
  set_stage(0, {{D3DTSS_TEXTURETRANSFORMFLAGS, D3DTTFF_COUNT4 | D3DTTFF_PROJECTED}});
  std::vector<ModelVertex> v = square();
  for (size_t i = 0; i < 4; ++i) v[i].coordinates = {1, 0.5F, 0, i % 2 ? 5.0F : 1};
  draw_model(v);
  expect_pixels([](int x, int) { return place(1 / (1 + x / 16.0), 0.5 / (1 + x / 16.0), 0); }, 2);
}

TEST_F(Coordinates, AreGeneratedInEyeSpace) {
  transform(D3DTS_PROJECTION, kOntoTheCentre);
  transform(D3DTS_WORLD, translation(0.1F, 0, 0));
  transform(D3DTS_VIEW, translation(0, 0, 0.3F));
  const ModelVertex vertex{.position = {0.5F, 0, 0.5F}, .normal = {0, 0.6F, -0.8F}};  // at 0.6, 0, 0.8
  set_stage(0, {{D3DTSS_TEXCOORDINDEX, D3DTSS_TCI_CAMERASPACEPOSITION}});
  EXPECT_COLOUR(point(vertex), place(0.6, 0, 0.8), 2);

  transform(D3DTS_TEXTURE0, {{{0.5F, 0, 0, 0, 0, 0.5F, 0, 0, 0, 0, 0.5F, 0, 0.5F, 0.5F, 0.5F, 1}}});
  set_stage(0, {{D3DTSS_TEXCOORDINDEX, D3DTSS_TCI_CAMERASPACENORMAL},
                {D3DTSS_TEXTURETRANSFORMFLAGS, D3DTTFF_COUNT3}});
  EXPECT_COLOUR(point(vertex), place(0.5, 0.8, 0.1), 2);
  set_stage(0, {{D3DTSS_TEXCOORDINDEX, D3DTSS_TCI_CAMERASPACEREFLECTIONVECTOR}});
  EXPECT_COLOUR(point(vertex), place(0.8, 0.884, 0.388), 2);  // R = 0.6, 0.768, -0.224
  set({{D3DRS_LOCALVIEWER, FALSE}});
  EXPECT_COLOUR(point(vertex), place(0.5, 0.98, 0.36), 2);  // R = 0, 0.96, -0.28
}

TEST_F(Coordinates, WrappingTakesTheShortWayRound) {
  device->SetTexture(0, painted(256, 256, position_colour));
  set_filter(D3DTEXF_POINT);
  set_sampler({{D3DSAMP_ADDRESSU, D3DTADDRESS_WRAP}, {D3DSAMP_ADDRESSV, D3DTADDRESS_WRAP}});
  for (const DWORD wrap : {D3DWRAP_U, D3DWRAP_V}) {
    set({{D3DRS_WRAP0, wrap}});
    draw(D3DPT_TRIANGLESTRIP, quad({0, 0, 64, 64}, kWhite, 0, {0.875F, 0.875F}, {0.125F, 0.125F}));
    const auto texel = [](int pixel, bool wraps) { return wraps ? (224 + pixel) % 256 : 222 - 3 * pixel; };
    expect_pixels(
        [&](int x, int y) {
          return position_colour(texel(x, wrap == D3DWRAP_U), texel(y, wrap == D3DWRAP_V));
        },
        0);
  }
}

}  // namespace
