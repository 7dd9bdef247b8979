// ps_1_1 to ps_1_4.
#include "shaders/shading.h"

namespace {

struct Combination {
  int first, last;  // minor versions
  const char* body;
  Vec4 expected;
};

class ModelOne : public Shading {
 protected:
  // Two colours, and six sets of coordinates.
  static constexpr Vec4 kV0 = {0.25, 0.5, 0.75, 1}, kV1 = {0.5, 0.125, 1, 0.25};
  std::array<Vec4, 6> sets{};

  ModelOne() {
    set_ps_constants(
        0, {{0.5, -0.25, 0, -1}, {0.125, 0.25, 0.375, 0.75}, {3, -3, 0.5, 1.5}, {0.5, 0.75, 0.25, 0.5}});
    set_ps_constants(6, {splat(1.0 / 16), splat(0.5)});
  }

  // The result is drawn at a sixteenth of its size, since cards clamp what these shaders put out.
  Image run(int minor, const std::string& body) {
    std::string vertex_text = passing_shader("vs_1_1", 6) + "| mov oD0, v7 | mov oD1, v8";
    vertex_text.insert(vertex_text.find('|'), "| dcl_color0 v7 | dcl_color1 v8");
    use(vertex_text, "ps_1_" + std::to_string(minor) + "|" + body + "| mad r0, r0, c6, c7");
    Attributes attributes = {position(), colour(0, kV0), colour(1, kV1)};
    for (BYTE i = 0; i < 6; ++i) attributes.push_back(texcoord(i, sets[i]));
    Image image = drawn(attributes);
    for (Vec4& pixel : image.values)
      for (float& channel : pixel) channel = (channel - 0.5F) * 16;
    return image;
  }
  void expect_results(const std::vector<Combination>& rows, double tolerance = kFiltered) {
    for (const Combination& row : rows)
      for (int minor = row.first; minor <= row.last; ++minor)
        EXPECT_TRUE(run(minor, row.body).is(row.expected, tolerance)) << "ps_1_" << minor << "| " << row.body;
  }
  void set_bump_matrix(DWORD stage, float m00, float m01, float m10, float m11) {
    set_stage(stage, {{D3DTSS_BUMPENVMAT00, bits(m00)},
                      {D3DTSS_BUMPENVMAT01, bits(m01)},
                      {D3DTSS_BUMPENVMAT10, bits(m10)},
                      {D3DTSS_BUMPENVMAT11, bits(m11)}});
  }
  bool is_killed(int minor, const std::string& body) {
    use_pixel_shader("ps_1_" + std::to_string(minor) + "|" + body + "| mov r0, c7", 2);
    const Image image = drawn({position(), texcoord(0, sets[0]), texcoord(1, sets[1])});
    EXPECT_TRUE(image.is(kCleared) || image.is(splat(0.5)));
    return image.is(kCleared);
  }
};

TEST_F(ModelOne, Arithmetic) {
  expect_results({
      {1, 4, "mov r0, v0 | nop", kV0},
      {1, 4, "mov r0, v1", kV1},
      {1, 4, "add r0, v0, v1", {0.75, 0.625, 1.75, 1.25}},
      {1, 4, "sub r0, v0, v1", {-0.25, 0.375, -0.25, 0.75}},
      {1, 4, "mul r0, v0, c0", {0.125, -0.125, 0, -1}},
      {1, 4, "mad r0, v0, v1, c0", {0.625, -0.1875, 0.75, -0.75}},
      {1, 4, "lrp r0, v0, v1, c1", {0.21875, 0.1875, 0.84375, 0.25}},
      {1, 4, "dp3 r0, v0, v1", splat(0.9375)},
      {1, 4, "mov r0, c1 | dp3 r0.rgb, v0, v1", {0.9375, 0.9375, 0.9375, 0.75}},
      {2, 4, "dp4 r0, v0, v1", splat(1.1875)},
      {2, 4, "cmp r0, c0, v0, v1", {0.25, 0.125, 0.75, 0.25}},
      {1, 4, "mov r0, c1 | cnd r0, r0.a, v0, v1", kV0},
      {1, 4, "mov r0, c3 | cnd r0, r0.a, v0, v1", kV1},
      {4, 4, "cnd r0, c3, v0, v1", {0.5, 0.5, 1, 0.25}},
      {1, 3, "mov t3, v0 | mov r1, v1 | sub r0, t3, r1", {-0.25, 0.375, -0.25, 0.75}},
      {4, 4, "mov r5, v0 | mov r4, v1 | sub r0, r5, r4", {-0.25, 0.375, -0.25, 0.75}},
  });
}

TEST_F(ModelOne, Modifiers) {
  expect_results({
      {1, 4, "mov r0, -v0", {-0.25, -0.5, -0.75, -1}},
      {1, 4, "mov r0, 1-v0", {0.75, 0.5, 0.25, 0}},
      {1, 4, "mov r0, v0_bias", {-0.25, 0, 0.25, 0.5}},
      {1, 4, "mov r0, -v0_bias", {0.25, 0, -0.25, -0.5}},
      {1, 4, "mov r0, v0_bx2", {-0.5, 0, 0.5, 1}},
      {1, 4, "mov r0, -v0_bx2", {0.5, 0, -0.5, -1}},
      {4, 4, "mov r0, v0_x2", {0.5, 1, 1.5, 2}},
      {4, 4, "mov r0, -v0_x2", {-0.5, -1, -1.5, -2}},
      {1, 4, "mov r0, 1-v1.a", splat(0.75)},
      {1, 4, "mov r0.rgb, v0 | mov r0.a, v0.b", {0.25, 0.5, 0.75, 0.75}},
      {4, 4, "add r0, v0.r, v1.g", splat(0.375)},
      {4, 4, "mov r0, v0 | mov r0.ga, v1", {0.25, 0.125, 0.75, 0.25}},
      {1, 4, "mov_x2 r0, v0", {0.5, 1, 1.5, 2}},
      {1, 4, "mov_x4 r0, v0", {1, 2, 3, 4}},
      {4, 4, "mov_x8 r0, v0", {2, 4, 6, 8}},
      {1, 4, "mov_d2 r0, v0", {0.125, 0.25, 0.375, 0.5}},
      {4, 4, "mov_d4 r0, v0", {0.0625, 0.125, 0.1875, 0.25}},
      {4, 4, "mov_d8 r0, v0", {0.03125, 0.0625, 0.09375, 0.125}},
      {1, 4, "add_sat r0, c0, v1", {1, 0, 1, 0}},
      {1, 4, "sub_x2_sat r0, v0, v1", {0, 0.75, 0, 1}},
      {1, 4, "add_d2_sat r0, v0, v1", {0.375, 0.3125, 0.875, 0.625}},
  });
}

TEST_F(ModelOne, ClampsConstantsButNotTemporaries) {
  expect_results({
      {1, 4, "mov r0, c2", {1, -1, 0.5, 1}},
      {1, 4, "def c1, -2, 0.25, 5, -0.5 | mov r0, c1", {-1, 0.25, 1, -0.5}},
      {1, 4, "add_x2 r1, v0, v0 | mul r0, r1, c7", {0.5, 1, 1.5, 2}},
  });
  use_pixel_shader("ps_2_0 | mov oC0, c2");
  EXPECT_TRUE(drawn().is(Vec4{3, -3, 0.5, 1.5}));
}

TEST_F(ModelOne, CoIssuedInstructionsReadBeforeEitherWrites) {
  expect_results({
      {1, 4, "mul r0.rgb, v0, v1 | +add r0.a, v0, v1", {0.125, 0.0625, 0.75, 1.25}},
      {1, 4, "mov r0, v0 | mov r0.rgb, r0.a | +mov r0.a, r0.b", {1, 1, 1, 0.75}},
      {1, 4, "mov r0, v0 | mov r0.a, r0.b | +mov r0.rgb, r0.a", {1, 1, 1, 0.75}},
      {1, 4, "dp3_d2 r0.rgb, v0, v1 | +mov_x2 r0.a, v1", {0.46875, 0.46875, 0.46875, 0.5}},
  });
}

// r0.a starts at 0.25, so a comparison picks v1.
TEST_F(ModelOne, CoIssuedCndOfColourDoesNotCompareBeforeVersion4) {
  expect_results({
      {1, 3, "mov r0, v1 | mov r0.a, c1 | mov r0.a, v1 | +cnd r0.rgb, r0.a, v0, v1", {0.25, 0.5, 0.75, 0.25}},
      {4, 4, "mov r0, v1 | mov r0.a, v1 | +cnd r0.rgb, r0.a, v0, v1", kV1},
      {1, 4, "mov r0, v1 | mov r0.rgb, v0 | +cnd r0.a, r0.a, v0, v1", {0.25, 0.5, 0.75, 0.25}},
      {1, 4, "mov r0, v1 | cnd r0.rgb, r0.a, v0, v1", kV1},
  });
}

TEST_F(ModelOne, SamplesAndReadsCoordinates) {
  sets = {{{0.25, 0.5, 2, 4},
           {0.75, 0.125, 0.5, 2},
           {-1, 0.25, 1.5, 0.5},
           {1, 0.5, -0.25, 1},
           {},
           {0.375, 0.625, 0, 1}}};
  bind(0, ramp(0.125));
  bind(1, volume_ramp());
  bind(3, cube_ramp());
  bind(5, ramp(0.625));
  expect_results({
      {1, 3, "tex t0 | mov r0, t0", {0.25, 0.5, 0.125, 1}},
      {1, 3, "tex t1 | mov r0, t1", {0.75, 0.125, 0.5, 1}},
      {1, 3, "tex t2 | mov r0, t2", {0, 0, 0, 1}},
      {1, 3, "tex t3 | mov r0, t3", {0.625, 0.25, 0, 1}},
      {1, 3, "texcoord t2 | mov r0, t2", {0, 0.25, 1, 1}},
      {4, 4, "texld r0, t5", {0.375, 0.625, 0.125, 1}},
      {4, 4, "texld r5, t0 | mov r0, r5", {0.25, 0.5, 0.625, 1}},
      {4, 4, "texld r1, t1.xyz | mov r0, r1", {0.75, 0.125, 0.5, 1}},
      {4, 4, "texld r1, t2.xyw | mov r0, r1", {0.0625, 0.25, 0.5, 1}},
      {4, 4, "texld r3, t3 | mov r0, r3", {0.625, 0.25, 0, 1}},
      {4, 4, "texld r0, t1_dw.xyw", {0.375, 0.0625, 0.125, 1}},
      {4, 4, "texcrd r0.rgb, t2 | mov r0.a, c7", {-1, 0.25, 1.5, 0.5}},
      {4, 4, "texcrd r0.rgb, t0.xyw | mov r0.a, c7", {0.25, 0.5, 4, 0.5}},
      {4, 4, "texcrd r0.rg, t2_dw.xyw | mov r0.ba, c7", {-2, 0.5, 0.5, 0.5}},
      {4, 4, "texcrd r0.rg, t4_dw.xyw | mov r0.ba, c7", {1, 1, 0.5, 0.5}},
      {4, 4, "texcrd r2.rgb, t0 | phase | texld r0, r2_dz", {0.125, 0.25, 0.125, 1}},
      {4,
       4,
       "texld r0, t0 | add r2.rgb, r0, c1 | phase | texld r5, r2 | mul r0, r5, v0",
       {0.09375, 0.375, 0.46875, 1}},
      {4, 4, "texld r0, t0 | phase | mov r0.a, v1", {0.25, 0.5, 0.125, 0.25}},
  });
}

TEST_F(ModelOne, ProjectsByTheStageFlagBeforeVersion4) {
  sets[0] = {0.5, 0.75, 0, 2};
  sets[1] = {1, 0.5, -0.25, -1};
  sets[2] = {0.5, 0.75, 0, 0};
  bind(0, ramp());
  bind(1, cube_ramp());
  bind(2, ramp());
  for (const DWORD stage : {0, 1, 2}) set_stage(stage, {{D3DTSS_TEXTURETRANSFORMFLAGS, D3DTTFF_PROJECTED}});
  expect_results({
      {1, 3, "tex t0 | mov r0, t0", {0.25, 0.375, 0, 1}},
      {1, 3, "tex t1 | mov r0, t1", {0.625, 0.25, 0, 1}},
      {1, 3, "tex t2 | mov r0, t2", {0.03125, 0.03125, 0, 1}},
      {4, 4, "texld r0, t0", {0.5, 0.75, 0, 1}},
  });
}

TEST_F(ModelOne, SamplesAtAColour) {
  bind(0, solid({0.25, 0.625, 0.75, 0.375}));
  bind(1, ramp());
  bind(2, volume_ramp());
  sets[1] = sets[3] = {0.5, -0.25, 1, 9};
  expect_results({
      {1, 3, "tex t0 | texreg2ar t1, t0 | mov r0, t1", {0.375, 0.25, 0, 1}},
      {2, 3, "tex t0 | texreg2gb t1, t0 | mov r0, t1", {0.625, 0.75, 0, 1}},
      {2, 3, "tex t0 | texreg2rgb t2, t0 | mov r0, t2", {0.25, 0.625, 0.75, 1}},
      {2, 3, "tex t0 | texreg2rgb t2, t0_bx2 | mov r0, t2", {0.0625, 0.25, 0.5, 1}},
      {2, 3, "tex t0 | texdp3 t3, t0 | mov r0, t3", splat(0.71875)},
      {2, 3, "tex t0 | texdp3 t3, t0_bx2 | mov r0, t3", splat(0.1875)},
      {2, 3, "tex t0 | texdp3tex t1, t0 | mov r0, t1", {0.71875, 0.03125, 0, 1}},
  });
}

// The three rows take t0 to (1, 0.25, 0.5), and t0_bx2 to (0.5, -0.5, 0).
TEST_F(ModelOne, MultipliesByAMatrixOfCoordinates) {
  bind(0, solid({0.5, 0.25, 1, 0}));
  sets = {{{}, {1, -1, 0.75, 1}, {0.25, 0.5, 0, 0}, {-1, 2, 0.5, 0.5}}};
  bind(2, ramp());
  bind(3, cube_ramp());
  expect_results({
      {1, 3, "tex t0 | texm3x2pad t1, t0 | texm3x2tex t2, t0 | mov r0, t2", {0.96875, 0.25, 0, 1}},
      {2,
       3,
       "tex t0 | texm3x3pad t1, t0 | texm3x3pad t2, t0 | texm3x3 t3, t0 | mov r0, t3",
       {1, 0.25, 0.5, 1}},
      {2,
       3,
       "tex t0 | texm3x3pad t1, t0_bx2 | texm3x3pad t2, t0_bx2 | texm3x3 t3, t0_bx2 | mov r0, t3",
       {1.25, -0.25, -0.5, 1}},
      {1,
       3,
       "tex t0 | texm3x3pad t1, t0 | texm3x3pad t2, t0 | texm3x3tex t3, t0 | mov r0, t3",
       {0.25, 0.375, 0, 1}},
      // 2 N (N.E) / (N.N) - E is (31, -18.5, 15.5) / 42 for c3, and (19, 10, 9.5) / 21 for the rows' w.
      {1, 3, "tex t0 | texm3x3pad t1, t0 | texm3x3pad t2, t0 | texm3x3spec t3, t0, c3 | mov r0, t3",
       vec(0.25, 0.5 + 18.5 / 31 / 2, 0, 1)},
      {1, 3, "tex t0 | texm3x3pad t1, t0 | texm3x3pad t2, t0 | texm3x3vspec t3, t0 | mov r0, t3",
       vec(0.25, 0.5 - 10.0 / 19 / 2, 0, 1)},
  });
}

TEST_F(ModelOne, BumpsByTheDestinationsMatrix) {
  bind(0, solid({0.25, -0.5, 0.5, 1}));
  bind(1, ramp(0.5));
  bind(2, ramp(0.5));
  sets[1] = sets[2] = {0.5, 0.25, 0, 2};
  set_bump_matrix(0, 9, 9, 9, 9);
  set_bump_matrix(1, 0.5, 0.25, -0.125, -0.5);
  set_bump_matrix(2, -1, 0, 0, -1);
  set_stage(1, {{D3DTSS_BUMPENVLSCALE, bits(0.5)}, {D3DTSS_BUMPENVLOFFSET, bits(0.25)}});
  expect_results({
      {1, 3, "tex t0 | texbem t1, t0 | mov r0, t1", {0.6875, 0.5625, 0.5, 1}},
      {1, 3, "tex t0 | texbem t1, t0 | texbem t2, t0 | sub r0, t1, t2", {0.4375, -0.1875, 0, 0}},
      {1, 3, "tex t0 | texbeml t1, t0 | mov r0, t1", {0.34375, 0.28125, 0.25, 0.5}},
      {4,
       4,
       "texld r0, t0 | texcrd r2.rgb, t1 | bem r1.rg, r2, r0 | phase | mov r0.rg, r1 | mov r0.ba, c7",
       {0.6875, 0.5625, 0.5, 0.5}},
  });
  set_stage(1, {{D3DTSS_TEXTURETRANSFORMFLAGS, D3DTTFF_PROJECTED}});
  expect_results({{1, 3, "tex t0 | texbem t1, t0 | mov r0, t1", {0.4375, 0.4375, 0.5, 1}}});
}

TEST_F(ModelOne, KillsByThreeComponents) {
  for (size_t c = 0; c < 4; ++c) {
    sets[1] = kZeros;
    sets[1][c] = -0.25;
    for (const int minor : {1, 2, 3, 4})
      EXPECT_EQ(is_killed(minor, "texkill t1"), c < 3) << minor << " " << c;
    EXPECT_EQ(is_killed(4, "texcrd r3.rgb, t1 | phase | texkill r3"), c < 3) << c;
    EXPECT_FALSE(is_killed(1, "texkill t0"));
  }
}

TEST_F(ModelOne, ReplacesDepth) {
  const std::pair<const char*, float> shaders[] = {
      {"ps_1_3 | texcoord t0 | texm3x2pad t1, t0 | texm3x2depth t2, t0 | mov r0, c7", 0.25},
      {"ps_1_3 | texcoord t0 | texm3x2pad t2, t0 | texm3x2depth t3, t0 | mov r0, c7", 1},
      {"ps_1_4 | texcrd r5.rgb, t1 | phase | texdepth r5 | mov r0, c7", 0.5},
      {"ps_1_4 | texcrd r5.rgb, t3 | phase | texdepth r5 | mov r0, c7", 1}};
  set({{D3DRS_ZFUNC, D3DCMP_ALWAYS}});
  for (const auto& [text, z] : shaders) {
    const Texture depths = use_depth_texture();
    clear_depth(0);
    use_pixel_shader(text, 4);
    draw({position(0.125), texcoord(0, Vec4{1, 0.5, 0, 0}), texcoord(1, Vec4{0.25, 0.5, 0, 0}),
          texcoord(2, Vec4{1, 2, 0, 0}), texcoord(3, Vec4{0, 0, 1, 0})});
    EXPECT_TRUE(sampled(depths).is(splat(z))) << text;
  }
}

}  // namespace
