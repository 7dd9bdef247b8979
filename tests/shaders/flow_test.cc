// Branches, loops, subroutines, predication and relative addressing.
#include "shaders/versions.h"

namespace {

struct Path {
  Versions versions;
  const char* body;
  Field expected;
};

constexpr Versions kStatic = kFromVs20 | kPs2x | kPs30, kWithLoop = kFromVs20 | kPs30;

// Each body starts with r0 = 0, r1 = the pixel's (x, y, 0, 1), and r2 = (1, 2, 3, 4). c[10 + k] is entry(k).
class Flow : public EachVersion {
 protected:
  Flow() {
    set_constants(0, {kZeros, {1, 2, 3, 4}, splat(0.5)});
    for (UINT k = 0; k < 20; ++k) set_constants(10 + k, {entry(k)});
    const int counts[][4] = {{3, 2, 4, 0},   {0, 5, 1, 0}, {4, 9, -2, 0},
                             {255, 0, 0, 0}, {8, 0, 1, 0}, {2, 0, 1, 0}};
    const BOOL truths[] = {TRUE, FALSE, 256};
    EXPECT_OK(device->SetVertexShaderConstantI(0, counts[0], 6));
    EXPECT_OK(device->SetPixelShaderConstantI(0, counts[0], 6));
    EXPECT_OK(device->SetVertexShaderConstantB(0, truths, 3));
    EXPECT_OK(device->SetPixelShaderConstantB(0, truths, 3));
  }

  static Vec4 entry(double k) { return vec(k, k * k, 1, -k); }
  static Field always(double value) { return uniform(splat(value)); }
  static Field each(const std::function<double(double x, double y)>& value) {
    return [=](float x, float y) { return splat(value(x, y)); };
  }

  // Neighbouring vertices, like neighbouring pixels, take different paths.
  Image run(const std::string& version, const std::string& body, const std::string& head = "") {
    const bool vertex = version[0] == 'v';
    const std::string place = vertex ? "mov r1, $1 |" : "add r1, $1, c2 | frc r2, r1 | sub r1, r1, r2 |";
    use_body(version, head, place + "mov r0, c0 | mov r2, c1 |" + body);
    const Attributes attributes = {position(), texcoord(0, pixel_place)};
    return vertex ? drawn_as_points(attributes) : drawn(attributes);
  }
  void expect_paths(const std::vector<Path>& paths) {
    for (const Path& path : paths)
      for (const std::string& version : names_of(path.versions))
        EXPECT_TRUE(run(version, path.body).is(path.expected)) << version << "| " << path.body;
  }
};

TEST_F(Flow, BranchesOnConstants) {
  expect_paths({
      {kStatic, "if b0 | mov r0, r2.x | endif", always(1)},
      {kStatic, "if b1 | mov r0, r2.x | endif", always(0)},
      {kStatic, "if b2 | mov r0, r2.x | endif", always(1)},
      {kStatic, "if b15 | mov r0, r2.x | endif", always(0)},
      {kStatic, "if !b1 | mov r0, r2.x | endif", always(1)},
      {kStatic, "if b0 | mov r0, r2.x | else | mov r0, r2.y | endif", always(1)},
      {kStatic, "if b1 | mov r0, r2.x | else | mov r0, r2.y | endif", always(2)},
      {kStatic, "if b0 | else | endif | mov r0, r1", pixel_place},
      {kStatic, "if b0 | if b1 | mov r0, r2.x | else | mov r0, r2.y | endif | else | mov r0, r2.z | endif",
       always(2)},
      {kStatic, "if b1 | if b1 | mov r0, r2.x | else | mov r0, r2.y | endif | endif", always(0)},
  });
}

TEST_F(Flow, Repeats) {
  expect_paths({
      {kStatic, "rep i0 | add r0, r0, r1 | endrep", [](float x, float y) { return vec(3 * x, 3 * y, 0, 3); }},
      {kStatic, "rep i1 | add r0, r0, r2.x | endrep", always(0)},
      {kStatic, "rep i15 | add r0, r0, r2.x | endrep", always(0)},
      {kStatic, "rep i3 | add r0, r0, r2.x | endrep", always(255)},
      {kStatic, "rep i0 | mov r0, r2.wzyx | mov r2, r0 | endrep", uniform({4, 3, 2, 1})},
      {kStatic, "rep i0 | mov r0, r2 | add r2, r2, r2 | endrep", uniform({4, 8, 12, 16})},
      {kStatic, "rep i0 | mov r3, r2.x | mov r2.x, r2.y | mov r2.y, r3.x | endrep | mov r0, r2",
       uniform({2, 1, 3, 4})},
      {kStatic, "rep i0 | if b1 | add r0, r0, r2.x | else | add r0, r0, r2.y | endif | endrep", always(6)},
      {kStatic, "if b1 | rep i0 | add r0, r0, r2.x | endrep | endif", always(0)},
      {kFrom2x, "rep i0 | rep i2 | add r0, r0, r2.x | endrep | add r0, r0, c2 | endrep", always(13.5)},
      {kFrom2x, "rep i0 | rep i0 | rep i0 | rep i0 | add r0, r0, r2.x | endrep | endrep | endrep | endrep",
       always(81)},
      {kPs30, "loop aL, i2 | add r0, r0, r2.x | endloop", always(4)},
      {kWithLoop, "loop aL, i1 | add r0, r0, r2.x | endloop", always(0)},
  });
}

TEST_F(Flow, CountsInTheLoopRegister) {
  expect_paths({
      {kFromVs20, "loop aL, i0 | add r0, r0, c[aL + 10] | endloop", uniform({18, 140, 3, -18})},  // 2, 6, 10
      {kFromVs20, "loop aL, i2 | add r0, r0, c10[aL] | endloop", uniform({24, 164, 4, -24})},  // 9, 7, 5, 3
      {kFromVs20, "loop aL, i0 | call l0 | endloop | ret | label l0 | add r0, r0, c10[aL] | ret",
       uniform({18, 140, 3, -18})},
      {kVs2x | kVs30, "loop aL, i0 | rep i5 | add r0, r0, c10[aL] | endrep | endloop",
       uniform({36, 280, 6, -36})},
      {kVs2x | kVs30,
       "loop aL, i0 | loop aL, i5 | add r0.x, r0, c10[aL] | endloop | add r0.y, r0, c10[aL] | endloop",
       uniform({3, 140, 0, 0})},
      {kVs2x | kVs30, "loop aL, i4 | mov r0, c10[aL] | break_ge r0.x, r1.x | endloop",
       [](float x, float) { return entry(x); }},
  });
}

TEST_F(Flow, IndexesConstants) {
  const Field by_column = [](float x, float) { return entry(x); };
  expect_paths({
      {kVs11, "mov a0.x, r1.x | mov r0, c[a0.x + 10]", by_column},
      {kVs11, "mad r1, r1.w, c2, r1 | mad r1, -c2, c2, r1 | mov a0.x, r1.x | mov r0, c10[a0.x]", by_column},
      {kVs11, "mov a0.x, -r1.y | mov r0, -c20[a0.x].wzyx",
       [](float, float y) { return vec(10 - y, -1, -(10 - y) * (10 - y), y - 10); }},
      {kFromVs20, "mova a0.x, r1.x | mov r0, c[a0.x + 10]", by_column},
      {kFromVs20, "mova a0, r1.wzyx | mov r0, c10[a0.w] | mov r0.z, c10[a0.z].x | mov r0.w, c10[a0.x].x",
       [](float x, float y) { return vec(x, x * x, y, 1); }},
      {kFromVs20, "mova a0, r2 | mova a0.y, r1.x | mov r0, c10[a0.y] | mov r0.z, c10[a0.z].x",
       [](float x, float) { return vec(x, x * x, 3, -x); }},
      {kFromVs20, "mova a0.x, r1.x | m3x2 r0.xy, r2, c10[a0.x]",
       [](float x, float) { return vec(x + 2 * x * x + 3, x + 1 + 2 * (x + 1) * (x + 1) + 3, 0, 0); }},
      {kFromVs20, "rep i0 | mova a0.x, r1.x | add r0.x, r0, c10[a0.x] | add r1, r1, r2 | endrep",
       [](float x, float) { return vec(3 * x + 3, 0, 0, 0); }},
      {kVs2x | kVs30, "mova a0.x, r2.x | if_gt r1.x, r2.z | mova a0.x, r2.w | endif | mov r0, c10[a0.x]",
       [](float x, float) { return entry(x > 3 ? 4 : 1); }},
  });
}

TEST_F(Flow, RoundsAnAddressToTheNearest) {
  for (const float address : {-2.6F, -2.4F, -0.4F, 0.4F, 0.6F, 1.4F, 2.6F}) {
    set_vs_constants(3, {splat(address)});
    EXPECT_TRUE(run("vs_2_0", "mova a0.x, c3.x | mov r0, c15[a0.x]").is(entry(5 + std::round(address))))
        << address;
  }
}

TEST_F(Flow, ReadsZeroOutsideTheConstants) {
  set_vs_constants(255, {kOnes});
  for (const std::string& version : names_of(kEveryVs))
    for (const float address : {-11.0F, -1000.0F, 246.0F, 8192.0F, 65536.0F, 1e9F, -1e9F, 1e30F}) {
      set_vs_constants(3, {splat(address)});
      const std::string load = version == "vs_1_1" ? "mov" : "mova";
      EXPECT_TRUE(run(version, load + " a0.x, c3.x | mov r0, c10[a0.x]").is(kZeros))
          << version << " " << address;
    }
}

TEST_F(Flow, IndexesDefinitionsAmongTheConstants) {
  for (const std::string& version : names_of(kEveryVs)) {
    const std::string load = version == "vs_1_1" ? "mov" : "mova";
    EXPECT_TRUE(
        run(version, load + " a0.x, r1.x | mov r0, c10[a0.x]", "def c13, 7, 7, 7, 7").is([](float x, float) {
          return x == 3 ? splat(7) : entry(x);
        }))
        << version;
  }
}

TEST_F(Flow, IndexesInputsAndOutputs) {
  const Attributes attributes = {position(), texcoord(0, Vec4{1, 0, 0, 0}), texcoord(1, Vec4{0, 2, 0, 0}),
                                 texcoord(2, pixel_place)};
  const char* const weigh = "mov r0, c0 | loop aL, i5 | add r0, r0, r0 | add r0, r0, v2[aL] | endloop";
  for (const std::string& version : names_of(kModel3)) {
    use_body(version, "", weigh);
    EXPECT_TRUE(drawn(attributes).is([](float x, float y) { return vec(x, y + 4, 0, 1); })) << version;
  }
  use("vs_3_0 | dcl_position v0 | dcl_position o0 | dcl_texcoord0 o2 | dcl_texcoord1 o3 | mov o0, v0 |"
      "loop aL, i5 | mov o[aL + 2], c13[aL] | endloop",
      "ps_3_0 | dcl_texcoord0 v0 | dcl_texcoord1 v1 | mov oC0.xy, v0 | mov oC0.zw, v1.xyxy");
  EXPECT_TRUE(drawn().is(Vec4{3, 9, 4, 16}));
}

TEST_F(Flow, DefinitionsOverrideWhatWasSet) {
  for (const std::string& version : names_of(kStatic))
    EXPECT_TRUE(run(version,
                    "rep i0 | if b1 | add r0.x, r0, r2 | endif | if b0 | add r0.y, r0, r2 | endif | endrep",
                    "defi i0, 5, 0, 0, 0 | defb b0, false | defb b1, true")
                    .is(Vec4{5, 0, 0, 0}))
        << version;
  EXPECT_TRUE(run("vs_2_0", "loop aL, i15 | add r0, r0, c10[aL] | endloop", "defi i15, 2, 7, -3, 0")
                  .is(Vec4{11, 65, 2, -11}));
}

TEST_F(Flow, FollowsConstantsFromDrawToDraw) {
  for (const std::string& version : names_of(kStatic)) {
    use_body(version, "",
             "mov r0, c0 | rep i7 | if b7 | add r0, r0, c1.x | else | sub r0, r0, c1.x | endif | endrep");
    for (int x = 0; x < kSide; ++x) {
      const int count[4] = {x};
      const BOOL odd = x % 2;
      device->SetVertexShaderConstantI(7, count, 1);
      device->SetPixelShaderConstantI(7, count, 1);
      device->SetVertexShaderConstantB(7, &odd, 1);
      device->SetPixelShaderConstantB(7, &odd, 1);
      draw({position()}, corners(static_cast<float>(x) - 0.5F));
    }
    EXPECT_TRUE(result().is(each([](double x, double) { return std::fmod(x, 2) == 1 ? x : -x; }))) << version;
  }
}

TEST_F(Flow, Calls) {
  expect_paths({
      {kStatic, "mov r0, r2.x | ret", always(1)},
      {kStatic, "call l0 | add r0, r0, r0 | call l0 | ret | label l0 | add r0, r0, r2.x | ret", always(3)},
      {kStatic, "call l15 | ret | label l3 | mov r0, r2.x | ret | label l15 | mov r0, r2.y | ret", always(2)},
      {kModel3, "call l2047 | ret | label l2047 | mov r0, r1 | ret", pixel_place},
      {kStatic,
       "callnz l0, b0 | callnz l1, b1 | ret | label l0 | mov r0.x, r2 | ret | label l1 | mov r0.y, r2 | ret",
       uniform({1, 0, 0, 0})},
      {kStatic,
       "callnz l0, !b0 | callnz l1, !b1 | ret | label l0 | mov r0.x, r2 | ret | label l1 | mov r0.y, r2 | "
       "ret",
       uniform({0, 2, 0, 0})},
      {kStatic, "call l0 | ret | label l0 | rep i0 | add r0, r0, r2.x | endrep | ret", always(3)},
      {kFrom2x,
       "call l0 | ret | label l0 | call l1 | call l1 | ret | label l1 | call l2 | call l2 | ret |"
       "label l2 | call l3 | call l3 | ret | label l3 | add r0, r0, r2.x | ret",
       always(8)},
      {kFrom2x, "setp_gt p0, r1, r2 | callnz l0, p0.y | ret | label l0 | mov r0, r1.x | ret",
       each([](double x, double y) { return y > 2 ? x : 0; })},
      {kFrom2x, "setp_gt p0, r1, r2 | callnz l0, !p0.x | ret | label l0 | mov r0, r1.y | ret",
       each([](double x, double y) { return x > 1 ? 0 : y; })},
      {kFrom2x, "if_lt r1.x, r1.y | call l0 | endif | ret | label l0 | mov r0, r2.z | ret",
       each([](double x, double y) { return x < y ? 3 : 0; })},
  });
}

TEST_F(Flow, ComparesInSixWays) {
  const std::pair<std::string, std::function<bool(double, double)>> comparisons[] = {
      {"gt", std::greater()}, {"eq", std::equal_to()},     {"ge", std::greater_equal()},
      {"lt", std::less()},    {"ne", std::not_equal_to()}, {"le", std::less_equal()}};
  for (const auto& [name, holds] : comparisons)
    for (const std::string& body :
         {"if_" + name + " r1.x, r1.y | mov r0, r2.x | endif",
          "setp_" + name + " p0, r1.x, r1.y | (p0) mov r0, r2.x",
          "mov r0, r2.x | rep i0 | break_" + name + " r1.x, r1.y | mov r0, c0 | endrep"})
      expect_paths({{kFrom2x, body.c_str(), each(holds)}});
}

TEST_F(Flow, BranchesApart) {
  expect_paths({
      {kFrom2x, "if_gt r1.x, r2.y | mov r0, r1.y | else | mov r0, -r1.x | endif",
       each([](double x, double y) { return x > 2 ? y : -x; })},
      {kFrom2x, "if_lt r2.x, r2.y | mov r0, r1.y | else | mov r0, r1.x | endif",
       each([](double, double y) { return y; })},
      {kFrom2x, "if_gt -r1.x, r2.x | mov r0, r2.x | endif", always(0)},
      {kFrom2x, "if_gt r1.x, r2.y | mov r1.x, c0 | mov r0, r2.x | else | mov r0, r2.y | endif",
       each([](double x, double) { return x > 2 ? 1 : 2; })},
      {kFrom2x,
       "if_gt r1.x, r2.y | if_gt r1.y, r2.y | mov r0, r2.x | else | mov r0, r2.y | endif | add r0, r0, r0 |"
       "else | if_gt r1.y, r2.w | mov r0, r2.z | endif | endif",
       each([](double x, double y) { return x > 2 ? 4 - 2 * (y > 2) : 3 * (y > 4); })},
      {kFrom2x,
       "setp_lt p0, r1, r2.z | if p0.y | setp_lt p0, r2, c0 | mov r0, r2.x | else | mov r0, r2.y | endif",
       each([](double, double y) { return y < 3 ? 1 : 2; })},
      {kFrom2x, "setp_lt p0, r1, r2.z | if !p0.x | mov r0, r2.x | endif",
       each([](double x, double) { return x >= 3; })},
      {kFrom2x, "if_ge r1.x, r1.y | rep i0 | add r0, r0, r2.x | endrep | endif",
       each([](double x, double y) { return x >= y ? 3 : 0; })},
      {kFrom2x, "rep i4 | if_lt r0.x, r1.x | add r0, r0, r2.y | endif | endrep",
       each([](double x, double) { return 2 * std::ceil(x / 2); })},
  });
}

TEST_F(Flow, Breaks) {
  const Field column = each([](double x, double) { return x; });
  expect_paths({
      {kFrom2x, "rep i0 | add r0, r0, r2.x | break | add r0, r0, r2.y | endrep", always(1)},
      {kFrom2x, "rep i0 | add r0, r0, r2.x | if b0 | break | endif | endrep", always(1)},
      {kFrom2x, "rep i3 | break_ge r0.x, r1.x | add r0, r0, r2.x | endrep", column},
      {kVs2x | kModel3, "loop aL, i4 | break_ge r0.x, r1.x | add r0, r0, r2.x | endloop", column},
      {kFrom2x, "rep i4 | setp_ge p0, r0, r1 | breakp p0.x | add r0, r0, r2.x | endrep", column},
      {kFrom2x, "rep i4 | setp_lt p0, r0, r1.x | breakp !p0.z | add r0, r0, r2.x | endrep", column},
      {kFrom2x, "rep i4 | if_ge r0.x, r1.x | break | endif | add r0, r0, r2.x | endrep", column},
      {kFrom2x, "rep i4 | if_lt r0.x, r1.x | add r0, r0, r2.x | else | break | endif | endrep", column},
      {kFrom2x,
       "rep i4 | if_ge r0.x, r1.x | break_ne r2.x, -r2.x | mov r0, c2 | endif | add r0, r0, r2.x | endrep",
       column},
      {kFrom2x, "rep i0 | break_ge r0.x, r1.x | add r0, r0, r2.x | endrep | add r0, r0, c2",
       each([](double x, double) { return std::min(x, 3.0) + 0.5; })},
      // A value that is the same everywhere stops being so when some pixels leave early.
      {kFrom2x, "rep i4 | break_ge r0.x, r1.x | add r0, r0, r2.x | mov r2.y, r2.w | endrep | mov r0, r2.y",
       each([](double x, double) { return x > 0 ? 4 : 2; })},
      {kFrom2x,
       "mov r3, c0 | rep i4 | break_ge r3.y, r1.y | add r3.y, r3, r2.x | mov r3.x, c0 |"
       "rep i4 | break_ge r3.x, r1.x | add r3.x, r3, r2 | add r0, r0, r2.x | endrep | add r0, r0, c2 | "
       "endrep",
       each([](double x, double y) { return (x + 0.5) * y; })},
  });
}

TEST_F(Flow, Predicates) {
  expect_paths({
      {kFrom2x, "setp_ge p0, r1, r2 | (p0) mov r0, r2",
       [](float x, float y) { return vec(x >= 1, 2 * (y >= 2), 0, 0); }},
      {kFrom2x, "setp_ge p0, r1, r2 | (!p0) mov r0, r2",
       [](float x, float y) { return vec(x < 1, 2 * (y < 2), 3, 4); }},
      {kFrom2x, "setp_ge p0, r1, r2 | (p0.y) add r0.xw, r2, r2",
       [](float, float y) { return y >= 2 ? vec(2, 0, 0, 8) : kZeros; }},
      {kFrom2x, "setp_eq p0, r2, r2 | setp_gt p0.yw, r1.x, r2 | (p0) mov r0, r2.x",
       [](float x, float) { return vec(1, x > 2, 1, x > 4); }},
      {kFrom2x, "setp_gt p0, r1.x, r2 | (p0) dp4 r0, r2, r2",
       [](float x, float) { return vec(30 * (x > 1), 30 * (x > 2), 30 * (x > 3), 30 * (x > 4)); }},
      {kFrom2x, "setp_gt p0, r1.x, r2 | if_gt r1.y, r2.z | (p0.x) mov r0, r2.x | endif",
       each([](double x, double y) { return x > 1 && y > 3; })},
      {kFrom2x, "setp_lt p0, r2, c0 | if_gt r1.y, r2.z | setp_gt p0, r2, c0 | endif | (p0) mov r0, r2.x",
       each([](double, double y) { return y > 3; })},
  });
}

TEST_F(Flow, OnlyBranchesThatAreTakenCountTowardsTheInstructionLimit) {
  const auto turns_made = [&](const std::string& version, const std::string& comparison) {
    std::string body = "rep i3 | add r0.x, r0, r2 | if_" + comparison + " r1.x, -r2.x";
    for (int i = 0; i < 1000; ++i) body += "| add r0.y, r0, r1";
    return run(version, body + "| endif | endrep")(0, 0)[0];
  };
  for (const std::string& version : names_of(kVs30 | kPs30)) {
    EXPECT_EQ(turns_made(version, "lt"), 255) << version;
    EXPECT_NEAR(turns_made(version, "gt"), 131072 / 1000.0, 2) << version;
  }
}

TEST_F(Flow, ALongShaderThatComputesItsValuesTwiceIsDrawn) {
  std::string half = "| mov r2, r1";
  for (int i = 0; i < 600; ++i) half += "| add r2, r2, c1 | add r0, r0, r2";
  const std::string body = "nop" + half + half;
  constexpr double kSum = 600 * 601;
  expect_paths({{kVs30 | kPs30, body.c_str(), [](float x, float y) {
                   return vec(1200 * x + kSum, 1200 * y + 2 * kSum, 3 * kSum, 1200 + 4 * kSum);
                 }}});
}

TEST_F(Flow, EveryRegisterMayChangeAtEveryDepth) {
  std::string body = "mad r3, r1.x, r2.w, r1.y", sum;
  for (int r = 4; r < 30; ++r) {
    body += "| mov r" + std::to_string(r) + ", r1";
    sum += "| add r0, r0, r" + std::to_string(r);
  }
  std::string closing;
  for (int depth = 0; depth < 24; ++depth) {
    body += "| if_lt r0.x, r3.x | add r0, r0, r2.x";
    for (int r = 4; r < 30; ++r)
      body +=
          "| add r" + std::to_string(r) + ", r" + std::to_string(r) + ", r" + std::to_string(r - 1) + ".yzwx";
    closing += "| endif";
  }
  body += closing + sum;
  const auto expected = [](float x, float y) {
    std::array<std::array<float, 4>, 30> r{};
    r.fill({x, y, 0, 1});
    r[3].fill(4 * x + y);
    const double depths = std::min(4.0 * x + y, 24.0);
    for (int depth = 0; depth < depths; ++depth)
      for (int i = 4; i < 30; ++i)
        for (int c = 0; c < 4; ++c) r[i][c] += r[i - 1][(c + 1) % 4];
    std::array<float, 4> total{};
    total.fill(static_cast<float>(depths));
    for (int i = 4; i < 30; ++i)
      for (int c = 0; c < 4; ++c) total[c] += r[i][c];
    return vec(total[0], total[1], total[2], total[3]);
  };
  expect_paths({{kVs30 | kPs30, body.c_str(), expected}});
}

TEST_F(Flow, NestsBranchesAsDeepAsTheCapsSay) {
  std::string opening, closing;
  for (int depth = 0; depth < 24; ++depth) {
    opening += "if_lt r0.x, r3.x | add r0, r0, r2.x |";
    closing += "| endif";
  }
  const std::string body = "mad r3, r1.x, r2.w, r1.y |" + opening + closing;
  expect_paths({{kFrom2x, body.c_str(), each([](double x, double y) { return std::min(4 * x + y, 24.0); })}});
}

}  // namespace
