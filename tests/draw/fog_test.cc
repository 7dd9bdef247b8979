#include "support/fixed_function.h"

namespace {

// Red things in blue fog, which is linear from 0 to 1 until a test says otherwise.
class Fog : public FixedFunction {
 protected:
  static constexpr double kTwoSteps = 2.0 / 255;
  // Depth is 1 - 0.5 / z, and w is z.
  static constexpr D3DMATRIX kPerspective{{{1, 0, 0, 0, 0, 1, 0, 0, 0, 0, 1, 1, 0, 0, -0.5F, 0}}};

  Fog() { set({{D3DRS_FOGENABLE, TRUE}, {D3DRS_FOGCOLOR, kBlue}}); }

  void range(float start, float end) { set({{D3DRS_FOGSTART, bits(start)}, {D3DRS_FOGEND, bits(end)}}); }

  // The share of the unfogged colour.
  static double share(D3DCOLOR pixel) {
    EXPECT_NEAR(channels(pixel)[0] + channels(pixel)[2], 1, kTwoSteps);
    return channels(pixel)[0];
  }
  double share_at(D3DVECTOR position, D3DCOLOR specular = 0x33000000) {
    return share(point({.position = position, .diffuse = kRed, .specular = specular}));
  }
  double share_on_screen(float z, float rhw = 1) {
    return share(flat_quad({.z = z, .w = rhw, .diffuse = kRed, .specular = 0x33000000}));
  }
};

TEST_F(Fog, EachFormulaByVertexAndByPixel) {
  range(0.25F, 1.25F);
  set({{D3DRS_FOGDENSITY, bits(1.5F)}});
  for (const D3DRENDERSTATETYPE state : {D3DRS_FOGVERTEXMODE, D3DRS_FOGTABLEMODE}) {
    for (const float z : {0.125F, 0.5F, 0.875F}) {
      for (const auto& [mode, expected] : {std::pair<DWORD, double>{D3DFOG_LINEAR, std::min(1.25 - z, 1.0)},
                                           {D3DFOG_EXP, std::exp(-1.5 * z)},
                                           {D3DFOG_EXP2, std::exp(-2.25 * z * z)}}) {
        set({{state, mode}});
        EXPECT_NEAR(share_at({0, 0, z}), expected, kTwoSteps) << state << " " << mode << " " << z;
      }
    }
  }
  set({{D3DRS_FOGENABLE, FALSE}});
  EXPECT_EQ(share_at({0, 0, 0.9F}), 1);
}

TEST_F(Fog, TableFogOverridesEveryOtherSource) {
  transform(D3DTS_PROJECTION, kOntoTheCentre);
  set({{D3DRS_FOGTABLEMODE, D3DFOG_LINEAR}, {D3DRS_FOGVERTEXMODE, D3DFOG_EXP}, {D3DRS_RANGEFOGENABLE, TRUE}});
  EXPECT_NEAR(share_at({3, 0, 4}), 0.5, kTwoSteps);
  EXPECT_NEAR(share_on_screen(0.25F), 0.75, kTwoSteps);
}

TEST_F(Fog, SpecularAlphaServesWhenNothingElseDoes) {
  EXPECT_NEAR(share_at({0, 0, 0.5F}), 0.2, kTwoSteps);
  set({{D3DRS_FOGVERTEXMODE, D3DFOG_LINEAR}});
  EXPECT_NEAR(share_on_screen(0.5F), 0.2, kTwoSteps);
}

TEST_F(Fog, ALitVertexKeepsItsSpecularAlpha) {
  const D3DMATERIAL9 material{.Specular = {0, 0, 0, 1}, .Emissive = {1, 0, 0}};
  device->SetMaterial(&material);
  for (const DWORD specular : {FALSE, TRUE}) {
    set({{D3DRS_LIGHTING, TRUE}, {D3DRS_SPECULARENABLE, specular}});
    EXPECT_NEAR(share_at({0, 0, 0.5F}), 0.2, kTwoSteps) << specular;
  }
}

TEST_F(Fog, AVertexWithNoSpecularColourIsClear) {
  device->SetFVF(D3DFVF_XYZRHW | D3DFVF_DIFFUSE);
  EXPECT_COLOUR(point_in_layout(Vertex{32, 32, 0.5F, 1, kRed}), kRed, 0);
  device->SetFVF(D3DFVF_XYZ | D3DFVF_NORMAL | D3DFVF_DIFFUSE);
  EXPECT_COLOUR(point_in_layout(ModelVertex{.diffuse = kRed}), kRed, 0);
}

TEST_F(Fog, VertexFogTakesTheSizeOfEyeZOrTheDistance) {
  transform(D3DTS_PROJECTION, kOntoTheCentre);
  transform(D3DTS_VIEW, translation(0, 0, 1));
  set({{D3DRS_FOGVERTEXMODE, D3DFOG_LINEAR}});
  range(0, 10);
  EXPECT_NEAR(share_at({3, 0, 3}), 0.6, kTwoSteps);
  EXPECT_NEAR(share_at({3, 0, -5}), 0.6, kTwoSteps);
  set({{D3DRS_RANGEFOGENABLE, TRUE}});
  EXPECT_NEAR(share_at({3, 0, 3}), 0.5, kTwoSteps);
}

TEST_F(Fog, EyeZIsNotDividedByEyeW) {
  transform(D3DTS_VIEW, {{{1, 0, 0, 0, 0, 1, 0, 0, 0, 0, 1, 0, 0, 0, 0, 2}}});
  set({{D3DRS_FOGVERTEXMODE, D3DFOG_LINEAR}});
  EXPECT_NEAR(share_at({0, 0, 0.8F}), 0.2, kTwoSteps);
}

TEST_F(Fog, TheProjectionChoosesBetweenZAndWEvenForScreenVertices) {
  set({{D3DRS_FOGTABLEMODE, D3DFOG_LINEAR}});
  range(0, 5);
  transform(D3DTS_PROJECTION, scaling(1, 1, 0.25F));
  EXPECT_NEAR(share_at({0, 0, 2}), 0.9, kTwoSteps);
  EXPECT_NEAR(share_on_screen(0.5F, 0.25F), 0.9, kTwoSteps);
  transform(D3DTS_PROJECTION, kPerspective);
  EXPECT_NEAR(share_at({0, 0, 2}), 0.6, kTwoSteps);
  EXPECT_NEAR(share_on_screen(0.5F, 0.25F), 0.2, kTwoSteps);
  transform(D3DTS_PROJECTION, {{{1, 0, 0, 0, 0, 1, 0, 0, 0, 0, 1, 0, 0, 0, 0, 1.01F}}});
  EXPECT_NEAR(share_at({0, 0, 0.25F}), 1 - 1.01 / 5, kTwoSteps);
  EXPECT_NEAR(share_on_screen(0.5F, 0.25F), 0.2, kTwoSteps);
}

TEST_F(Fog, TableFogIsWorkedOutForEachPixel) {
  set({{D3DRS_FOGTABLEMODE, D3DFOG_EXP}});
  transform(D3DTS_PROJECTION, kPerspective);
  std::vector<Vertex> v = quad({0, 0, 64, 64}, kRed);
  v[0].w = v[2].w = 4;
  v[1].w = v[3].w = 0.25F;
  draw(D3DPT_TRIANGLESTRIP, v);
  expect_pixels(
      [](int x, int) {
        const double clear_share = std::exp(-1 / std::lerp(4.0, 0.25, (x + 0.5) / 64));
        return rgb(clear_share, 0, 1 - clear_share);
      },
      2);
}

TEST_F(Fog, TableFogSeesTheDepthBias) {
  use_depth();
  set({{D3DRS_FOGTABLEMODE, D3DFOG_LINEAR}, {D3DRS_DEPTHBIAS, bits(0.25F)}, {D3DRS_ZFUNC, D3DCMP_ALWAYS}});
  EXPECT_NEAR(share_on_screen(0.5F), 0.25, kTwoSteps);
}

TEST_F(Fog, TableFogKeepsTheSignOfDepthAndAnyRange) {
  set({{D3DRS_FOGTABLEMODE, D3DFOG_LINEAR}});
  range(-1, 3);
  EXPECT_NEAR(share_on_screen(-0.5F), 0.875, kTwoSteps);
  EXPECT_NEAR(share_on_screen(2), 0.25, kTwoSteps);
}

TEST_F(Fog, EqualEndsHideEverythingByVertexAndMakeAStepByPixel) {
  range(0.5F, 0.5F);
  set({{D3DRS_FOGVERTEXMODE, D3DFOG_LINEAR}});
  for (const float z : {0.25F, 0.5F, 0.75F}) EXPECT_EQ(share_at({0, 0, z}), 0) << z;
  set({{D3DRS_FOGTABLEMODE, D3DFOG_LINEAR}});
  EXPECT_EQ(share_at({0, 0, 0.25F}), 1);
  EXPECT_EQ(share_at({0, 0, 0.75F}), 0);
}

TEST_F(Fog, AReversedRangeFogsNearThings) {
  range(1, 0);
  for (const D3DRENDERSTATETYPE state : {D3DRS_FOGVERTEXMODE, D3DRS_FOGTABLEMODE}) {
    set({{state, D3DFOG_LINEAR}});
    EXPECT_NEAR(share_at({0, 0, 0.25F}), 0.25, kTwoSteps) << state;
  }
}

TEST_F(Fog, VertexFogIsClampedForEachPixel) {
  set({{D3DRS_FOGVERTEXMODE, D3DFOG_LINEAR}});
  range(0.25F, 0.75F);
  draw_model(square(0, 1, kRed));
  expect_pixels([](int x, int) { return rgb(1.5 - x / 32.0, 0, x / 32.0 - 0.5); }, 2);
}

TEST_F(Fog, NaNMeansClear) {
  range(NAN, NAN);
  for (const D3DRENDERSTATETYPE state : {D3DRS_FOGVERTEXMODE, D3DRS_FOGTABLEMODE}) {
    set({{state, D3DFOG_LINEAR}});
    EXPECT_EQ(share_at({0, 0, 0.5F}), 1) << state;
  }
}

TEST_F(Fog, FollowsTheSpecularAddAndLeavesAlphaAlone) {
  set({{D3DRS_SPECULARENABLE, TRUE}});
  EXPECT_COLOUR(flat_quad({.diffuse = 0x40FF0000, .specular = 0x3300FF00}), 0x403333CC, 1);
}

}  // namespace
