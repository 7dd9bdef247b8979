// Expected colours are worked out from Microsoft's "Mathematics of Lighting".
#include "support/fixed_function.h"

namespace {

// A white material, and a vertex at the origin that faces the eye.
class Lighting : public FixedFunction {
 protected:
  static constexpr D3DCOLORVALUE kFull{1, 1, 1, 1};

  Lighting() { light_the_scene(); }

  void light_the_scene() {
    transform(D3DTS_PROJECTION, kOntoTheCentre);
    set({{D3DRS_LIGHTING, TRUE}, {D3DRS_COLORVERTEX, FALSE}});
    material({.Diffuse = kFull});
  }
  void material(const D3DMATERIAL9& value) { EXPECT_OK(device->SetMaterial(&value)); }
  void shine(const D3DLIGHT9& light, DWORD index = 0) {
    EXPECT_OK(device->SetLight(index, &light));
    EXPECT_OK(device->LightEnable(index, TRUE));
  }
  static D3DLIGHT9 sun(D3DVECTOR direction = {0, 0, 1}, float level = 1) {
    return {.Type = D3DLIGHT_DIRECTIONAL, .Diffuse = {level, level, level}, .Direction = direction};
  }
  static D3DLIGHT9 lamp(D3DVECTOR position) {
    return {.Type = D3DLIGHT_POINT, .Diffuse = kFull, .Position = position, .Range = 100, .Attenuation0 = 1};
  }
  D3DCOLOR lit(D3DVECTOR position = {}, D3DVECTOR normal = {0, 0, -1}) { return point({position, normal}); }
};

TEST_F(Lighting, ADirectionalLightFollowsTheCosine) {
  material({.Diffuse = {1, 0.5F, 0.25F, 1}});
  shine(sun({0, 3, 4}));
  EXPECT_COLOUR(lit(), rgb(0.8, 0.4, 0.2), 1);
  EXPECT_COLOUR(lit({}, {0, 0, 1}), kBlack, 0);
  EXPECT_OK(device->LightEnable(0, FALSE));
  EXPECT_COLOUR(lit(), kBlack, 0);
}

TEST_F(Lighting, APointLightIsAttenuatedAndEndsAtItsRange) {
  D3DLIGHT9 light = lamp({3, 0, -4});
  light.Ambient = {0.5F, 0, 0};
  light.Attenuation0 = 0.5F;
  light.Attenuation1 = 0.2F;
  light.Attenuation2 = 0.02F;
  light.Range = 5.1F;
  material({.Diffuse = kFull, .Ambient = kFull});
  shine(light);
  EXPECT_COLOUR(lit(), rgb(0.65, 0.4, 0.4), 1);  // 5 away, so the divisor is 2
  light.Range = 4.9F;
  shine(light);
  EXPECT_COLOUR(lit(), kBlack, 0);
}

TEST_F(Lighting, ASpotHasTwoConesAndNeedsNoUnitDirection) {
  D3DLIGHT9 light = lamp({0, 0, -1});
  light.Type = D3DLIGHT_SPOT;
  light.Direction = {0, 0, 7};
  light.Theta = 0.6F;
  light.Phi = 1.6F;
  for (const float falloff : {1.0F, 2.5F}) {
    light.Falloff = falloff;
    shine(light);
    for (const float angle : {0.0F, 0.25F, 0.45F, 0.65F, 0.85F}) {
      const double inside = (std::cos(angle) - std::cos(0.8)) / (std::cos(0.3) - std::cos(0.8));
      EXPECT_COLOUR(lit({std::tan(angle), 0, 0}),
                    grey(std::cos(angle) * std::pow(std::clamp(inside, 0.0, 1.0), falloff)), 1)
          << angle;
    }
  }
}

TEST_F(Lighting, EightLightsOfEachTypeAddUpAtAnyIndex) {
  ASSERT_GE(caps().MaxActiveLights, 8U);
  for (const D3DLIGHTTYPE type : {D3DLIGHT_POINT, D3DLIGHT_SPOT, D3DLIGHT_DIRECTIONAL}) {
    for (DWORD i = 0; i < 8; ++i) {
      const float level = static_cast<float>(1 << i) / 255;
      shine({.Type = type,
             .Diffuse = {level, level / 3, 0},
             .Position = {0, 0, -2},
             .Direction = {0, 0, 1},
             .Range = 9,
             .Falloff = 1,
             .Attenuation0 = 1,
             .Theta = 1,
             .Phi = 2},
            5 + 1000 * i);
    }
    EXPECT_COLOUR(lit(), 0xFFFF5500, 0) << type;
  }
}

TEST_F(Lighting, AmbientAndEmissiveLightNeedNoNormal) {
  D3DLIGHT9 light = sun();
  light.Ambient = {0.5F, 0, 0.25F};
  shine(light);
  set({{D3DRS_AMBIENT, 0x336600}});
  material({.Diffuse = kFull, .Ambient = {0.5F, 1, 1}, .Emissive = {0.125F, 0, 0.5F}});
  device->SetFVF(D3DFVF_XYZ);
  EXPECT_COLOUR(point_in_layout(D3DVECTOR{}), rgb(0.475, 0.4, 0.75), 1);
}

TEST_F(Lighting, SpecularLightUsesTheHalfwayVector) {
  set({{D3DRS_SPECULARENABLE, TRUE}});
  material({.Diffuse = {0, 0, 0, 1}, .Specular = {1, 0.5F, 0}, .Power = 10});
  D3DLIGHT9 light = sun();
  light.Specular = kFull;
  shine(light);
  const double highlight = std::pow(std::cos(std::acos(0.8) / 2), 10);
  EXPECT_COLOUR(lit({3, 0, 4}), rgb(highlight, highlight / 2, 0), 1);
  set({{D3DRS_LOCALVIEWER, FALSE}});
  EXPECT_COLOUR(lit({3, 0, 4}), rgb(1, 0.5, 0), 1);
  set({{D3DRS_SPECULARENABLE, FALSE}});
  EXPECT_COLOUR(lit({3, 0, 4}), kBlack, 0);
}

TEST_F(Lighting, ALightBehindTheSurfaceMakesNoHighlight) {
  set({{D3DRS_SPECULARENABLE, TRUE}});
  material({.Diffuse = {0, 0, 0, 1}, .Specular = kFull, .Power = 1});
  shine({.Type = D3DLIGHT_DIRECTIONAL, .Specular = kFull, .Direction = {1, 0, -0.1F}});
  EXPECT_COLOUR(lit({0, 0, 4}), kBlack, 0);
}

TEST_F(Lighting, EachMaterialColourHasItsOwnSource) {
  const ModelVertex vertex{.position = {0, 0, 1}, .diffuse = 0xFF800000, .specular = 0xFF008000};
  constexpr D3DCOLORVALUE kHalfBlue{0, 0, 0.5F, 1};
  const std::tuple<D3DRENDERSTATETYPE, D3DCOLORVALUE D3DMATERIAL9::*> terms[] = {
      {D3DRS_DIFFUSEMATERIALSOURCE, &D3DMATERIAL9::Diffuse},
      {D3DRS_AMBIENTMATERIALSOURCE, &D3DMATERIAL9::Ambient},
      {D3DRS_SPECULARMATERIALSOURCE, &D3DMATERIAL9::Specular},
      {D3DRS_EMISSIVEMATERIALSOURCE, &D3DMATERIAL9::Emissive}};
  shine({.Type = D3DLIGHT_DIRECTIONAL,
         .Diffuse = kFull,
         .Specular = kFull,
         .Ambient = kFull,
         .Direction = {0, 0, 1}});
  set({{D3DRS_SPECULARENABLE, TRUE}});
  for (const auto& [state, member] : terms) set({{state, D3DMCS_MATERIAL}});
  for (const auto& [state, member] : terms) {
    SCOPED_TRACE(state);
    D3DMATERIAL9 only_this{.Diffuse = {0, 0, 0, 1}, .Power = 1};
    only_this.*member = kHalfBlue;
    material(only_this);
    set({{D3DRS_COLORVERTEX, TRUE}, {state, D3DMCS_COLOR2}});
    EXPECT_COLOUR(point(vertex), 0xFF008000, 1);
    set({{state, D3DMCS_COLOR1}});
    EXPECT_COLOUR(point(vertex), 0xFF800000, 1);
    device->SetFVF(D3DFVF_XYZ | D3DFVF_NORMAL);  // a colour that the vertex lacks comes from the material
    EXPECT_COLOUR(point_in_layout(vertex), 0xFF000080, 1);
    set({{D3DRS_COLORVERTEX, FALSE}});
    EXPECT_COLOUR(point(vertex), 0xFF000080, 1);
    set({{state, D3DMCS_MATERIAL}});
  }
}

TEST_F(Lighting, AlphaIsTheDiffuseSourcesAlone) {
  material({.Diffuse = {0, 0, 0, 0.25F}, .Ambient = {0, 0, 0, 1}, .Emissive = {0, 0, 0, 1}});
  set({{D3DRS_AMBIENT, kWhite}});
  EXPECT_COLOUR(lit(), 0x40000000, 1);
  shine({.Type = D3DLIGHT_DIRECTIONAL, .Diffuse = {0, 0, 0, 0.5F}, .Ambient = kFull, .Direction = {0, 0, 1}});
  EXPECT_COLOUR(lit(), 0x40000000, 1);
  set({{D3DRS_COLORVERTEX, TRUE}});
  EXPECT_COLOUR(point({.diffuse = 0x99000000}), 0x99000000, 0);
}

TEST_F(Lighting, ANormalKeepsItsTransformedLengthUnlessNormalised) {
  shine(sun({0, 0, 1}, 0.2F));
  transform(D3DTS_WORLD, scaling(0.25F, 0.25F, 0.25F));
  EXPECT_COLOUR(lit(), grey(0.8), 1);
  set({{D3DRS_NORMALIZENORMALS, TRUE}});
  EXPECT_COLOUR(lit(), grey(0.2), 1);
}

TEST_F(Lighting, NormalsTakeTheTransposedInverse) {
  shine(sun({1, 0, 0}));
  transform(D3DTS_WORLD, {{{1, 0, -0.5F, 0, 0, 1, 0, 0, 0, 0, 1, 0, 0, 0, 0, 1}}});  // z' = z - x / 2
  EXPECT_COLOUR(lit(), grey(0.5), 1);
}

// The block for z and w is (1 1; 0.5 -1.5), whose inverse starts with 0.75; the 3x3 alone would give 1.
TEST_F(Lighting, TheWholeMatrixIsInvertedForNormals) {
  shine(sun());
  transform(D3DTS_WORLD, {{{1, 0, 0, 0, 0, 1, 0, 0, 0, 0, 1, 1, 0, 0, 0.5F, -1.5F}}});
  EXPECT_COLOUR(lit({0, 0, 2.5F}), grey(0.75), 1);
}

TEST_F(Lighting, ASingularMatrixLeavesNormalsAsTheyAre) {
  shine(sun({0, 3, 4}));
  transform(D3DTS_WORLD, scaling(2, 2, 0));
  EXPECT_COLOUR(lit(), grey(0.8), 1);
}

TEST_F(Lighting, LightsGoThroughTheViewAloneAndFollowIt) {
  shine(lamp({3, 0, -4}));
  transform(D3DTS_WORLD, translation(3, 0, 0));
  EXPECT_COLOUR(lit(), kWhite, 1);
  transform(D3DTS_VIEW, translation(9, 9, 9));
  EXPECT_COLOUR(lit(), kWhite, 1);
  shine(sun({0, 3, 4}));
  EXPECT_COLOUR(lit(), grey(0.8), 1);
  transform(D3DTS_VIEW, {{{1, 0, 0, 0, 0, 0, 1, 0, 0, -1, 0, 0, 0, 0, 0, 1}}});  // a quarter turn
  EXPECT_COLOUR(lit(), grey(0.8), 1);
}

TEST_F(Lighting, ZeroNormalsAndZeroAttenuationMakeNoNaN) {
  material({.Diffuse = {1, 0, 0, 1}, .Emissive = {0, 0.5F, 0}});
  D3DLIGHT9 light = lamp({0, 0, -1});
  shine(light);
  set({{D3DRS_NORMALIZENORMALS, TRUE}});
  EXPECT_COLOUR(lit({}, {}), 0xFF008000, 1);
  light.Attenuation0 = 0;
  shine(light);
  EXPECT_COLOUR(lit(), 0xFFFF8000, 1);
}

TEST_F(Lighting, PreTransformedVerticesAreNotLit) {
  shine(sun({0, 0, 1}, 0.5F));
  EXPECT_COLOUR(flat_quad({.diffuse = 0x12345678}), 0x12345678, 0);
}

TEST_F(Lighting, QueuedDrawsKeepTheLightsThatTheyWereMadeWith) {
  transform(D3DTS_PROJECTION, scaling(0.25F, 1, 1));
  soft9_hold_queue(device, TRUE);
  for (const float place : {0.0F, 1.0F, 2.0F, 3.0F}) {
    shine(sun({0, 0, 1}, 0.2F * (place + 1)));
    transform(D3DTS_WORLD, translation(2 * place - 3, 0, 0));
    draw_model(square());
  }
  const Pixels pixels = result();
  for (int i = 0; i < 4; ++i) EXPECT_COLOUR(pixels(8 + 16 * i, 32), grey(0.2 * (i + 1)), 1);
}

TEST_F(Lighting, ASoftwareDeviceHasLightsPlanesAndBlending) {
  open_with_software_vertex_processing();
  light_the_scene();
  shine(sun({0, 3, 4}));
  EXPECT_COLOUR(lit(), grey(0.8), 1);

  transform(D3DTS_PROJECTION, scaling(1, 1, 1));
  transform(D3DTS_WORLDMATRIX(1), translation(2, 0, 0));
  const float left_of_the_centre[] = {-1, 0, 0, 0};
  device->SetClipPlane(0, left_of_the_centre);
  set({{D3DRS_VERTEXBLEND, D3DVBF_1WEIGHTS}, {D3DRS_CLIPPLANEENABLE, 1}});
  const float corners[4][4] = {{-1, 1, 0, 0.75F}, {1, 1, 0, 0.75F}, {-1, -1, 0, 0.75F}, {1, -1, 0, 0.75F}};
  device->SetFVF(D3DFVF_XYZB1);
  clear();
  EXPECT_OK(device->DrawPrimitiveUP(D3DPT_TRIANGLESTRIP, 2, corners, sizeof corners[0]));
  EXPECT_EQ(eighths(), "..##....");
}

}  // namespace
