// The arithmetic of vertex shaders, and of pixel shaders from model 2.
#include <numbers>

#include "shaders/versions.h"

namespace {

struct Sum {
  Versions versions;
  const char* body;
  Vec4 expected;
  double tolerance = 1e-5;
};

constexpr const char* kSinCosConstants =
    "def c8, -0.0000015500992, -0.000021701389, 0.0026041667, 0.00026041668 |"
    "def c9, -0.020833334, -0.125, 1, 0.5";

class Arithmetic : public EachVersion {
 protected:
  // Each body starts with these in r0 to r3.
  static constexpr Vec4 kR0 = {10, 20, 30, 40}, kR1 = {1.5, -2.25, 3, 0.5}, kR2 = {4, 0.5, -2, 0.5},
                        kR3 = {0.25, -1, 2, 0};

  // An engine may work out at three different times what comes from vertices, constants and definitions.
  void expect_sums(const std::vector<Sum>& sums) {
    const std::pair<std::string, std::string> operands[] = {
        {"", "mov r1, $1 | mov r2, $2 | mov r3, $3 |"},
        {"", "mov r1, c1 | mov r2, c2 | mov r3, c3 |"},
        {"| def c21, 1.5, -2.25, 3, 0.5 | def c22, 4, 0.5, -2, 0.5 | def c23, 0.25, -1, 2, 0",
         "mov r1, c21 | mov r2, c22 | mov r3, c23 |"}};
    set_constants(0, {kR0, kR1, kR2, kR3, {1, 2, 3, 4}, {-1, 0, 2, 1}, {0, 4, -1, 2}, {2, 1, 0, -3}});
    set_constants(10, {splat(0x1p-126), {200, -200, 1.01F, 0}});
    for (const Sum& sum : sums)
      for (const std::string& version : names_of(sum.versions))
        for (const auto& [head, moves] : operands) {
          use_body(version, kSinCosConstants + head, "mov r0, c0 |" + moves + sum.body);
          const Image image = drawn({position(), texcoord(0, kR1), texcoord(1, kR2), texcoord(2, kR3)});
          const testing::AssertionResult same = image.is(sum.expected, sum.tolerance);
          EXPECT_TRUE(same) << version << "| " << moves << " " << sum.body;
          if (!same) break;
        }
  }
};

TEST_F(Arithmetic, ByComponent) {
  expect_sums({
      {kEvery, "nop", {10, 20, 30, 40}},
      {kEvery, "mov r0, r1", {1.5, -2.25, 3, 0.5}},
      {kEvery, "add r0, r1, r2", {5.5, -1.75, 1, 1}},
      {kEvery, "sub r0, r1, r2", {-2.5, -2.75, 5, 0}},
      {kEvery, "mul r0, r1, r2", {6, -1.125, -6, 0.25}},
      {kEvery, "mad r0, r1, r2, r3", {6.25, -2.125, -4, 0.25}},
      {kEvery, "min r0, r1, r2", {1.5, -2.25, -2, 0.5}},
      {kEvery, "max r0, r1, r2", {4, 0.5, 3, 0.5}},
      {kEvery, "frc r0.xy, r1", {0.5, 0.75, 30, 40}},
      {kFrom20, "frc r0, -r1", {0.5, 0.25, 0, 0.5}},
      {kFrom20, "frc r0, c10", {0, 0, 0, 0}},
      {kFrom20, "abs r0, r1", {1.5, 2.25, 3, 0.5}},
      {kFrom20, "lrp r0, r3, r1, r2", {3.375, 3.25, 8, 0.5}},
      {kEveryVs, "slt r0, r1, r2", {1, 1, 0, 0}},
      {kEveryVs, "sge r0, r1, r2", {0, 0, 1, 1}},
      {kEveryVs, "slt r0, -r3, r3", {1, 0, 1, 0}},
      {kFromVs20, "sgn r0, r3, r4, r5", {1, -1, 1, 0}},
      {kFromVs20, "sgn r0, -r3, r4, r5", {-1, 1, -1, 0}},
      {kFromPs20, "cmp r0, r3.wzyx, r1, r2", {1.5, -2.25, -2, 0.5}},
      {kFromPs20, "cmp r0, -r3.wzyx, r1, r2", {1.5, 0.5, 3, 0.5}},
  });
}

TEST_F(Arithmetic, OfVectors) {
  expect_sums({
      {kEvery, "dp3 r0, r1, r2", splat(-1.125)},
      {kEvery, "dp4 r0, r1, r2", splat(-0.875)},
      {kEvery, "dp3 r0.w, r1, r2", {10, 20, 30, -1.125}},
      {kFromPs20, "dp2add r0, r1, r2, r3.z", splat(6.875)},
      {kFrom20, "crs r0.xyz, r1, r2", {3, 15, 9.75, 40}},
      {kFrom20, "crs r0.y, r2, r1", {10, -15, 30, 40}},
      {kFrom20, "nrm r0, r2", vec(4 / 4.5, 0.5 / 4.5, -2 / 4.5, 0.5 / 4.5)},
      {kFrom20, "nrm r0.xyz, -r2", vec(-4 / 4.5, -0.5 / 4.5, 2 / 4.5, 40)},
      {kEveryVs, "dst r0, r1, r3", {1, 2.25, 3, 0}},
      {kEveryVs, "lit r0, r2.xyzx", {1, 4, 0.0625, 1}, 0.002},
      {kEveryVs, "lit r0, r1", {1, 1.5, 0, 1}},
      {kEveryVs, "lit r0, r2.zyxx", {1, 0, 0, 1}},
      {kEveryVs, "lit r0, c11.zzwx", vec(1, 1.01, std::pow(1.01, 127.9961), 1), 0.005},
      {kEveryVs, "lit r0, c11.zzwy", vec(1, 1.01, std::pow(1.01, -127.9961), 1), 0.005},
  });
}

TEST_F(Arithmetic, OfMatrices) {
  expect_sums({
      {kEvery, "m4x4 r0, r1, c4", {8, 5, -11, -0.75}},
      {kEvery, "m4x3 r0.xyz, r1, c4", {8, 5, -11, 40}},
      {kEvery, "m3x4 r0, r1, c4", {6, 4.5, -12, 0.75}},
      {kEvery, "m3x3 r0.xyz, r1, c4", {6, 4.5, -12, 40}},
      {kEvery, "m3x2 r0.xy, r1, c4", {6, 4.5, 30, 40}},
      {kEvery, "m3x2 r0.xy, r1, r2", {-1.125, 8.625, 30, 40}},
      {kEvery, "m4x4 r0, -r1.wzyx, c4", {-5.75, 3.5, -17.25, 0.5}},
  });
}

TEST_F(Arithmetic, OfScalars) {
  const double power = std::exp2(-2.25);
  expect_sums({
      {kEvery, "rcp r0, r1.y", splat(-1 / 2.25)},
      {kEvery, "rcp r0.yw, r2.x", {10, 0.25, 30, 0.25}},
      {kEvery, "rsq r0, r1.y", splat(1 / 1.5)},
      {kEvery, "rcp r0, -r3.y", kOnes, 0},
      {kEvery, "rsq r0, r3.y", kOnes, 0},
      {kEvery, "exp r0, r1.z", splat(8)},
      {kEvery, "exp r0, r1.y", splat(power)},
      {kEvery, "log r0, r1.z", splat(std::log2(3))},
      {kEvery, "log r0, r2.z", kOnes},
      {kVs11, "expp r0, r1.y", vec(0.125, 0.75, power, 1), 0.001},
      {kFromVs20, "expp r0, r1.y", splat(power), 0.001},
      {kEveryVs, "logp r0, r1.y", splat(std::log2(2.25)), 0.001},
      {kFrom20, "pow r0, r1.y, r2.y", splat(1.5), 1e-4},
      {kFrom20, "pow r0, r1.x, r2.z", splat(1 / 2.25), 1e-4},
      {kFrom20, "pow r0, r2.z, r1.z", splat(8), 1e-4},
      {kFrom20 & ~kModel3, "sincos r0.xy, r1.y, c8, c9", vec(std::cos(2.25), -std::sin(2.25), kAny, 40),
       0.002},
      {kFrom20 & ~kModel3, "sincos r0.x, r1.x, c8, c9", vec(std::cos(1.5), kAny, kAny, 40), 0.002},
      {kFrom20 & ~kModel3, "sincos r0.y, r1.z, c8, c9", vec(kAny, std::sin(3), kAny, 40), 0.002},
      {kModel3, "sincos r0.xy, r1.y", vec(std::cos(2.25), -std::sin(2.25), 30, 40), 0.002},
      {kModel3, "sincos r0.x, r1.x", vec(std::cos(1.5), 20, 30, 40), 0.002},
      {kModel3, "sincos r0.y, r1.z", vec(10, std::sin(3), 30, 40), 0.002},
  });
}

// The largest float times c10 is 4.
TEST_F(Arithmetic, AtSingularities) {
  expect_sums({
      {kEvery, "rcp r0, r3.w | mul r0, r0, c10", splat(4)},
      {kEvery, "rsq r0, r3.w | mul r0, r0, c10", splat(4)},
      {kEvery, "rsq r0, -r3.w | mul r0, r0, c10", splat(4)},
      {kEvery, "log r0, r3.w | mul r0, r0, c10", splat(-4)},
      {kEvery, "log r0, -r3.w | mul r0, r0, c10", splat(-4)},
      {kEveryVs, "logp r0, r3.w | mul r0, r0, c10", splat(-4)},
      {kEvery, "rcp r0, r3.w | mul r0, r0, r3.w", kZeros},
      {kEvery, "rcp r0, -r3.w | mad r0, r3.w, r0, r1", kR1},
      {kEvery, "rsq r0, r3.w | dp3 r0, r0, r3.w", kZeros},
      {kEvery, "log r0, r3.w | dp4 r0, r0, r3.w", kZeros},
      {kEvery, "exp r0, c11.x | mul r0, r0, r3.w", kZeros},
      {kEvery, "exp r0, c11.y", kZeros},
      {kEvery, "log r0, r3.w | exp r0, r0.x", kZeros},
      {kFrom20, "pow r0, r3.w, r3.w", kOnes},
      {kFrom20, "pow r0, r1.y, r3.w", kOnes},
      {kFrom20, "pow r0, r3.w, r3.z", kZeros},
      {kFrom20, "mov r4, r3.w | nrm r0, r4", kZeros},
      {kEveryVs, "lit r0, r3.w", {1, 0, 0, 1}},
  });
}

TEST_F(Arithmetic, WithModifiers) {
  expect_sums({
      {kEvery, "mad r0, -r1, r2, -r3", {-6.25, 2.125, 4, -0.25}},
      {kEvery, "add r0, r1.x, r2.z", splat(-0.5)},
      {kEvery, "add r0, r1.yzxw, r2.zxyw", {-4.25, 7, 2, 1}},
      {kEvery & ~kPs20, "mov r0, r1.zx", {3, 1.5, 1.5, 1.5}},
      {kEvery, "mov r0.xz, r1 | mov r0.w, r2.z", {1.5, 20, 3, -2}},
      {kEvery, "mov r0.yw, -r1.wzyx", {10, -3, 30, -1.5}},
      {kModel3, "add r0, r1_abs, -r2_abs", {-2.5, 1.75, 1, 0}},
      {kModel3, "mov r0, -r3_abs.zyxx", {-2, -1, -0.25, -0.25}},
      {kModel3 | kFromPs20, "mov_sat r0, r1", {1, 0, 1, 0.5}},
      {kModel3 | kFromPs20, "mad_sat r0.yw, r1, r2, r3", {10, 0, 30, 0.25}},
      {kModel3 | kFromPs20, "dp4_sat r0, r1, -r2", splat(0.875)},
      {kModel3 | kFromPs20, "m4x4_sat r0, r1, c4", {1, 1, 0, 0}},
      {kFromPs20, "mul_pp r0, r1, r2", {6, -1.125, -6, 0.25}},
      {kFromPs20, "mul_sat_pp r0, r1, r2", {1, 0, 0, 0.25}},
  });
}

TEST_F(Arithmetic, ReadsItsSourcesBeforeWriting) {
  expect_sums({
      {kEvery, "mov r0, r0.wzyx", {40, 30, 20, 10}},
      {kEvery, "add r0, r0.yzxw, r0", {30, 50, 40, 80}},
      {kEvery, "mad r0, r0.x, r3, r0.wzyx", {42.5, 20, 40, 10}},
      {kEvery, "dp3 r0, r0, r3", splat(42.5)},
      {kEvery, "rcp r0, r0.x", splat(0.1)},
      {kEvery, "mov r4, r0 | mov r0.x, r4.y | mov r0.y, r4.x", {20, 10, 30, 40}},
      {kEveryVs, "dst r0, r0.wzxy, r0.wxzy", {1, 300, 10, 20}},
      {kEveryVs, "mov r0, r2.xyzx | lit r0, r0", {1, 4, 0.0625, 1}, 0.002},
      {kFromPs20, "mov r0, r3 | cmp r0, r0.wzyx, -r0, r1", {-0.25, 1, 3, 0}},
  });
}

TEST_F(Arithmetic, HasEveryRegister) {
  set_constants(31, {{31, 0, 0, 0}});
  set_constants(223, {{0, 223, 0, 0}});
  set_vs_constants(255, {{0, 0, 255, 0}});
  expect_sums({
      {kEvery, "mov r11, r1 | mov r10, r2 | add r0, r11, r10", {5.5, -1.75, 1, 1}},
      {kFrom2x, "mov r31, r1 | mov r15, r2 | add r0, r31, r15", {5.5, -1.75, 1, 1}},
      {kEvery, "mov r0, c31", {31, 0, 0, 0}},
      {kEvery, "mov r0, c30", kZeros},
      {kEveryVs | kPs30, "mov r0, c223", {0, 223, 0, 0}},
      {kEveryVs, "mov r0, c255", {0, 0, 255, 0}},
  });
}

TEST_F(Arithmetic, HasEverySwizzleAndMask) {
  set_constants(0, {kR0});
  for (const std::string& version : names_of(kVs11 | kPs30))
    for (size_t swizzle = 0; swizzle < 256; ++swizzle) {
      const size_t mask = swizzle % 15 + 1;
      std::string written, picked;
      Vec4 expected = kR0;
      for (size_t c = 0; c < 4; ++c) {
        const size_t from = swizzle >> 2 * c & 3;
        picked += "xyzw"[from];
        if (!(mask >> c & 1)) continue;
        written += "xyzw"[c];
        expected[c] = kR1[from];
      }
      const std::string body =
          std::string("mov r0, c0 | mov r0.").append(written).append(", $1.").append(picked);
      use_body(version, "", body);
      ASSERT_TRUE(drawn({position(), texcoord(0, kR1)}).is(expected)) << version << "| " << body;
    }
}

TEST_F(Arithmetic, MeetsTheReferencesPrecision) {
  struct Function {
    const char* body;
    double low, high;
    int precise_bits;
    double (*exact)(double x, double y);
  };
  const Function functions[] = {
      {"rcp r0, $1.x", 1, 2, 22, [](double x, double) { return 1 / x; }},
      {"rcp r0, $1.x", -0.01, -0.0001, 22, [](double x, double) { return 1 / x; }},
      {"rsq r0, $1.x", 1, 4, 22, [](double x, double) { return 1 / std::sqrt(x); }},
      {"exp r0, $1.x", -1, 1, 21, [](double x, double) { return std::exp2(x); }},
      {"exp r0, $1.x", 0, 120, 21, [](double x, double) { return std::exp2(x); }},
      {"log r0, $1.x", 0.5, 2, 21, [](double x, double) { return std::log2(x); }},
      {"log r0, $1.x", 1e20, 1e30, 21, [](double x, double) { return std::log2(x); }},
      {"pow r0, $1.x, $1.y", 0.1, 12, 15, [](double x, double y) { return std::pow(x, y); }},
      {"sincos r0.x, $1.x", -std::numbers::pi, std::numbers::pi, 9,
       [](double x, double) { return std::cos(x); }},
      {"sincos r0.y, $1.x | mov r0.x, r0.y", -std::numbers::pi, std::numbers::pi, 9,
       [](double x, double) { return std::sin(x); }},
  };
  std::mt19937 random(1);
  for (const Function& function : functions)
    for (const std::string& version : names_of(kModel3)) {
      use_body(version, "", std::string("mov r0, c0 |") + function.body);
      for (int round = 0; round < 8; ++round) {
        const auto any = [&] { return function.low + (function.high - function.low) * (random() * 0x1p-32); };
        Image inputs{kSide};
        for (int i = 0; i < kSide * kSide; ++i) {
          const double x = any();
          inputs.values.push_back(vec(x, any(), 0, 0));
        }
        const Field input = [&](float x, float y) {
          return inputs(static_cast<int>(x), static_cast<int>(y));
        };
        const Field exact = [&](float x, float y) {
          return vec(function.exact(input(x, y)[0], input(x, y)[1]), kAny, kAny, kAny);
        };
        EXPECT_TRUE(
            drawn_as_points({position(), texcoord(0, input)}).is(exact, std::exp2(-function.precise_bits)))
            << version << "| " << function.body;
      }
    }
}

TEST_F(Arithmetic, RunsWithDefinitionsThatAreNotFinite) {
  for (const std::string& version : names_of(kEvery)) {
    use_body(version, "def c0, nan, inf, -inf, 0.75", "mov r0, c0 | add r0, r0, r0 | mov r0, r0.w");
    EXPECT_TRUE(drawn().is(splat(1.5))) << version;
  }
}

TEST_F(Arithmetic, GivesTheSameBitsOnEveryMachine) {
  const char* const body =
      "add r1, $1, c0 | rcp r0.x, r1.x | rsq r0.y, r1.y | exp r0.z, r1.x | log r0.w, r1.y | nrm r2, r0 |"
      "pow r3, r2.x, r1.y | sincos r4.xy, r2.z | mad r2, r2, r3, r0 | lrp r0, r4.xyxy, r2, r1 | dp4 r0.w, "
      "r0, r2";
  for (const std::string& version : names_of(kModel3)) {
    std::vector<Vec4> first;
    for (const auto& [simd, threads] : kMachines) {
      open_on(simd, threads);
      prepare();
      ASSERT_OK(device->SetRenderTarget(0, target(197, 131, kFloats)));
      set_constants(0, {{0.3F, 0.7F, 1.1F, 0}});
      use_body(version, "", body);
      const Image image = drawn({position(), texcoord(0, unit_square)});
      ASSERT_NE(image(10, 10), image(11, 10));
      if (first.empty()) first = image.values;
      EXPECT_TRUE(image.values == first) << version << " on " << simd;
    }
  }
}

TEST_F(Arithmetic, ZeroWinsWhateverMadeTheOtherFactor) {
  constexpr float kInfinity = std::numeric_limits<float>::infinity();
  set_ps_constants(0, {splat(0.5), {kInfinity, -kInfinity, std::nanf(""), kInfinity}, kZeros});
  // t0 is 0 in each pixel, and c2 for the whole draw.
  for (const std::string zero : {"t0", "c2"}) {
    for (const char* const body :
         {"mad r0, r1, r2, r3", "mad r0, r2, r1, r3", "mul r0, r1, r2 | add r0, r0, r3",
          "dp3 r0, r1, r2 | add r0, r0, r3", "dp4 r0, r2, r1 | add r0, r0, r3", "lrp r0, r1, r2, r3",
          "dp2add r0, r1, r2, r3.x", "rcp r4, r1.x | add r4, r4, r4 | mad r0, r1, r4, r3",
          "add r4, r2, t0 | mad r0, r4, r1, r3"}) {
      use_pixel_shader("ps_2_0 | dcl t0 | mov r1, " + zero + "| mov r2, c1 | mov r3, c0 |" + body +
                       "| mov oC0, r0");
      EXPECT_TRUE(drawn({position(), texcoord(0, kZeros)}).is(splat(0.5))) << zero << ": " << body;
    }
  }
}

}  // namespace
