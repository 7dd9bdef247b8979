// The fixed stages that follow shaders: fog, and the growing of points.
#include "shaders/shading.h"

namespace {

// White pixels in black fog, so that red shows the share of the unfogged colour.
class ShaderFog : public Shading {
 protected:
  ShaderFog() {
    set({{D3DRS_FOGENABLE, TRUE}, {D3DRS_FOGCOLOR, 0}, {D3DRS_FOGSTART, bits(0)}, {D3DRS_FOGEND, bits(4)}});
    set_vs_constants(0, {splat(0.25), splat(0.625), splat(-1), splat(3)});
    set_ps_constants(0, {kOnes});
  }
  static std::string vertex_text(const std::string& writes, const std::string& version = "vs_1_1") {
    return version + "| dcl_position v0 | mov oPos, v0" + writes;
  }
  void expect_share(const std::string& vertex, const Attributes& attributes, double share) {
    for (const char* pixel : {"", "ps_1_1 | mov r0, c0", "ps_1_4 | mov r0, c0", kShowConstant}) {
      use(vertex, pixel);
      EXPECT_TRUE(drawn(attributes).is(vec(share, share, share, 1), 1e-3)) << vertex << " and " << pixel;
    }
  }
};

TEST_F(ShaderFog, ComesFromTheFogOutputOrElseFromSpecularAlpha) {
  for (const DWORD mode : {D3DFOG_NONE, D3DFOG_LINEAR, D3DFOG_EXP})
    for (const char* version : {"vs_1_1", "vs_2_0"}) {
      set({{D3DRS_FOGVERTEXMODE, mode}});
      expect_share(vertex_text("| mov oFog, c0.x | mov oD1, c1", version), {position()}, 0.25);
      expect_share(vertex_text("| mov oD1, c1", version), {position()}, 0.625);
      expect_share(vertex_text("", version), {position()}, 0);
    }
  expect_share(vertex_text("| mov oFog, c2.x"), {position()}, 0);
  expect_share(vertex_text("| mov oFog, c3.x"), {position()}, 1);
}

TEST_F(ShaderFog, ComesFromFixedFunctionVertices) {
  const Attribute specular = colour(1, {0, 0, 0, 0.375});
  expect_share("", {position(), specular}, 0.375);
  set({{D3DRS_FOGVERTEXMODE, D3DFOG_LINEAR}});
  expect_share("", {position(), specular}, 0.875);
  expect_share(vertex_text("| mov oFog, c0.x"), {transformed(), specular}, 0.375);
}

TEST_F(ShaderFog, AFogElementTakesThePlaceOfSpecularAlpha) {
  const Attribute specular = colour(1, {0, 0, 0, 0.375}), fog{D3DDECLUSAGE_FOG, 0, splat(0.75)};
  expect_share("", {position(), specular, fog}, 0.75);
  expect_share("", {transformed(), specular, fog}, 0.75);
  set({{D3DRS_FOGVERTEXMODE, D3DFOG_LINEAR}});
  expect_share("", {transformed(), fog}, 0.75);
}

TEST_F(ShaderFog, TheTableTakesDepthOrWByTheProjection) {
  set({{D3DRS_FOGTABLEMODE, D3DFOG_LINEAR}});
  const std::string vertex = vertex_text("| mov oFog, c0.x");
  expect_share(vertex, {position(0.5, 3)}, 0.875);
  expect_share("", {transformed(0.5, 0.5)}, 0.875);

  D3DMATRIX projection{};
  projection.m[0][0] = projection.m[1][1] = projection.m[2][2] = 1;
  projection.m[3][3] = 1.01F;
  ASSERT_OK(device->SetTransform(D3DTS_PROJECTION, &projection));
  expect_share(vertex, {position(0.5, 3)}, 0.25);
  expect_share("", {transformed(0.5, 0.5)}, 0.5);
  set({{D3DRS_FOGTABLEMODE, D3DFOG_EXP}, {D3DRS_FOGDENSITY, bits(0.5)}});
  expect_share(vertex, {position(0.5, 3)}, std::exp(-1.5));
  set({{D3DRS_FOGTABLEMODE, D3DFOG_EXP2}});
  expect_share(vertex, {position(0.5, 3)}, std::exp(-2.25));
}

TEST_F(ShaderFog, IsLeftToModel3) {
  set({{D3DRS_FOGTABLEMODE, D3DFOG_LINEAR}});
  use_pixel_shader("ps_3_0 | mov oC0, c0");
  EXPECT_TRUE(drawn().is(kOnes));
}

class ShaderPoints : public Shading {
 protected:
  Image point(Attributes attributes = {}) {
    attributes.push_back(position());
    return drawn(attributes, {{3.5, 3.5}}, D3DPT_POINTLIST);
  }
  static Field square(float size, const Field& inside = uniform(kZeros)) {
    return [=](float x, float y) {
      return std::max(std::abs(x - 3.5), std::abs(y - 3.5)) < size / 2 ? inside(x, y) : kCleared;
    };
  }
};

TEST_F(ShaderPoints, TakeTheirSizeFromTheShaderOrElseFromTheState) {
  set({{D3DRS_POINTSIZE, bits(2)}, {D3DRS_POINTSCALEENABLE, TRUE}, {D3DRS_POINTSCALE_A, bits(9)}});
  const std::pair<const char*, const char*> sizing[] = {
      {"vs_1_1 | dcl_position v0 | mov oPos, v0 | mov oPts, c0.y", kShowConstant},
      {"vs_3_0 | dcl_position v0 | dcl_position o0 | dcl_psize o1 | mov o0, v0 | mov o1, c0.y",
       "ps_3_0 | mov oC0, c0"}};
  for (const auto& [vertex_text, pixel_text] : sizing) {
    use_pixel_shader(pixel_text);
    set({{D3DRS_POINTSIZE_MIN, bits(0)}, {D3DRS_POINTSIZE_MAX, bits(6)}});
    EXPECT_TRUE(point({{D3DDECLUSAGE_PSIZE, 0, splat(6)}}).is(square(2))) << pixel_text;

    use(vertex_text, pixel_text);
    for (const float size : {0.0F, 4.0F, 8.0F}) {
      set_vs_constants(0, {{1, size, 1, 1}});
      EXPECT_TRUE(point().is(square(std::min(size, 6.0F)))) << vertex_text << ", size " << size;
    }
    set({{D3DRS_POINTSIZE_MIN, bits(4)}});
    set_vs_constants(0, {splat(2)});
    EXPECT_TRUE(point().is(square(4))) << vertex_text;
  }
}

TEST_F(ShaderPoints, SpritesReplaceEverySetOfCoordinates) {
  set({{D3DRS_POINTSIZE, bits(4)}, {D3DRS_POINTSPRITEENABLE, TRUE}});
  bind(3, ramp());
  const std::pair<const char*, float> shaders[] = {{"ps_1_1 | tex t3 | mov r0, t3", 1},
                                                   {"ps_1_4 | texld r3, t5 | mov r0, r3", 1},
                                                   {kShowTexcoord, 0},
                                                   {"ps_2_0 | dcl t7 | mov oC0, t7", 0},
                                                   {"ps_3_0 | dcl_texcoord4 v1 | mov oC0, v1", 0}};
  for (const auto& [text, w] : shaders) {
    const Field expected =
        square(4, [w = w](float x, float y) { return vec((x - 1.5) / 4, (y - 1.5) / 4, 0, w); });
    use_pixel_shader(text);
    EXPECT_TRUE(point({texcoord(0, kOnes)}).is(expected, kFiltered)) << text;
    if (text[3] == '3') continue;
    use("", text);
    EXPECT_TRUE(point({texcoord(0, kOnes)}).is(expected, kFiltered)) << text << " after fixed function";
  }
}

}  // namespace
