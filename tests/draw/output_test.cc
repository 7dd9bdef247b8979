// Tests and blending on the way to the target.
#include "support/draw.h"

namespace {

bool passes(DWORD comparison, double a, double b) {
  const bool results[] = {false, (a < b), a == b, a <= b, (a > b), a != b, a >= b, true};
  return results[comparison - 1];
}

TEST_F(Draw, EveryBlendFactorAndOperation) {
  constexpr D3DCOLOR kSource = 0x90C04020, kTarget = 0xB03090F0, kConstant = 0x30E01070;
  const model::Rgba s = channels(kSource), d = channels(kTarget), k = channels(kConstant);
  const auto factor = [&](DWORD which, int c) {
    const double values[] = {0,
                             1,
                             s[c],
                             1 - s[c],
                             s[3],
                             1 - s[3],
                             d[3],
                             1 - d[3],
                             d[c],
                             1 - d[c],
                             c == 3 ? 1 : std::min(s[3], 1 - d[3]),
                             s[3],
                             1 - s[3],
                             k[c],
                             1 - k[c]};
    return values[which - 1];
  };
  const auto blended = [&](DWORD op, DWORD source, DWORD keep, int c) {
    const double a = s[c] * factor(source, c),
                 b = d[c] * (source == 12 || source == 13 ? 1 - factor(source, c) : factor(keep, c));
    const double values[] = {a + b, a - b, b - a, std::min(s[c], d[c]), std::max(s[c], d[c])};
    return values[op - 1];
  };
  device->SetRenderTarget(0, target(2, 2));
  set({{D3DRS_ALPHABLENDENABLE, TRUE},
       {D3DRS_BLENDFACTOR, kConstant},
       {D3DRS_SRCBLENDALPHA, 8},
       {D3DRS_DESTBLENDALPHA, 5},
       {D3DRS_BLENDOPALPHA, 3}});
  for (DWORD op = 1; op <= 5; ++op) {
    for (DWORD source = 1; source <= 15; ++source) {
      for (const DWORD keep : {1, 2, 3, 4, 5, 6, 7, 8, 9, 10, 11, 14, 15}) {
        const bool separate = (source + keep) % 3 == 0;
        clear(kTarget);
        set({{D3DRS_BLENDOP, op},
             {D3DRS_SRCBLEND, source},
             {D3DRS_DESTBLEND, keep},
             {D3DRS_SEPARATEALPHABLENDENABLE, separate}});
        fill(kSource);
        EXPECT_COLOUR(result()(1, 1), colour_of([&](int c) {
                        return separate && c == 3 ? blended(3, 8, 5, c) : blended(op, source, keep, c);
                      }),
                      1)
            << op << " " << source << " " << keep;
      }
    }
  }
}

// Such a blend can double an error that the last one left.
TEST_F(Draw, BlendsThatMultiplyColoursRoundToTheNearestCode) {
  struct Case {
    DWORD op, source, keep;
    double (*result)(double s, double d);
  };
  const Case cases[] = {
      {D3DBLENDOP_ADD, D3DBLEND_DESTCOLOR, D3DBLEND_ZERO, [](double s, double d) { return s * d; }},
      {D3DBLENDOP_ADD, D3DBLEND_DESTCOLOR, D3DBLEND_ONE, [](double s, double d) { return s * d + d; }},
      {D3DBLENDOP_ADD, D3DBLEND_DESTCOLOR, D3DBLEND_SRCCOLOR, [](double s, double d) { return 2 * s * d; }},
      {D3DBLENDOP_ADD, D3DBLEND_INVDESTCOLOR, D3DBLEND_INVSRCCOLOR,
       [](double s, double d) { return s + d - 2 * s * d; }},
      {D3DBLENDOP_SUBTRACT, D3DBLEND_INVDESTCOLOR, D3DBLEND_ONE,
       [](double s, double d) { return s - s * d - d; }},
      {D3DBLENDOP_ADD, D3DBLEND_DESTCOLOR, D3DBLEND_SRCALPHA, [](double s, double d) { return 2 * s * d; }},
      {D3DBLENDOP_ADD, D3DBLEND_SRCALPHA, D3DBLEND_SRCCOLOR,
       [](double s, double d) { return s * s + s * d; }}};
  const Texture across = painted(256, 1, [](int x, int) { return 0x01010101U * x; }),
                down = painted(1, 256, [](int, int y) { return 0x01010101U * y; });
  device->SetRenderTarget(0, target(256, 256));
  for (const auto& [op, source, keep, exact] : cases) {
    set({{D3DRS_BLENDOP, op}, {D3DRS_SRCBLEND, source}, {D3DRS_DESTBLEND, keep}});
    for (const bool blends : {false, true}) {
      set({{D3DRS_ALPHABLENDENABLE, blends}});
      device->SetTexture(0, blends ? across : down);
      fill(kWhite, 0.5F, {0, 0, 256, 256});
    }
    const Pixels got = result();
    double worst = 0;
    for (int d = 0; d < 256; ++d)
      for (int s = 0; s < 256; ++s)
        for (const double channel : channels(got(s, d)))
          worst = std::max(worst, std::abs(channel - std::clamp(exact(s / 255.0, d / 255.0), 0.0, 1.0)));
    EXPECT_LT(worst * 255, 0.55) << op << " " << source << " " << keep;
  }
}

TEST_F(Draw, EveryRenderableFormatBlendsAndMasks) {
  set({{D3DRS_ALPHABLENDENABLE, TRUE}, {D3DRS_DESTBLEND, D3DBLEND_ONE}, {D3DRS_COLORWRITEENABLE, 0xD}});
  const Surface expected = plain(1, 1);
  paint(expected, 0xFF6600FF);
  for (const model::Spec& spec : model::colour_formats()) {
    if (!spec.renderable) continue;
    const Surface dst = target(21, 3, static_cast<D3DFORMAT>(spec.id));
    device->SetRenderTarget(0, dst);
    clear(0xFF0000FF);
    fill(0x0066FF00);
    EXPECT_EQ(
        model::judge({Locked(expected).picture(), {0, 0, 1, 1}, Locked(dst).picture(), {0, 0, 21, 3}, true})
            .first_fault,
        "")
        << spec.name;
  }
}

TEST_F(Draw, AlphaTestAndScissor) {
  device->SetTexture(0, painted(64, 1, [](int x, int) { return D3DCOLOR_ARGB(x, 1, 1, 1); }));
  device->SetScissorRect(Area(-5, 10, 50, 13));
  for (DWORD comparison = 1; comparison <= 8; ++comparison) {
    clear();
    set({{D3DRS_ALPHATESTENABLE, TRUE},
         {D3DRS_ALPHAFUNC, comparison},
         {D3DRS_ALPHAREF, 33},
         {D3DRS_SCISSORTESTENABLE, TRUE}});
    fill();
    expect_pixels(
        [&](int x, int y) {
          return x < 50 && y >= 10 && y < 13 && passes(comparison, x, 33) ? D3DCOLOR_ARGB(x, 1, 1, 1) : 0;
        },
        0);
  }
}

TEST_F(Draw, DepthTestsInEveryFormat) {
  for (const D3DFORMAT format : {D3DFMT_D16, D3DFMT_D15S1, D3DFMT_D24S8, D3DFMT_D24X8, D3DFMT_D24X4S4,
                                 D3DFMT_D24FS8, D3DFMT_D32, D3DFMT_D32F_LOCKABLE}) {
    device->SetDepthStencilSurface(depth(64, 64, format));
    for (DWORD comparison = 1; comparison <= 8; ++comparison) {
      for (const float z : {0.1F, 0.7F, 1.0F}) {
        device->Clear(0, nullptr, D3DCLEAR_TARGET | D3DCLEAR_ZBUFFER, 0, 0.7F, 0);
        set({{D3DRS_ZENABLE, TRUE}, {D3DRS_ZFUNC, comparison}, {D3DRS_ZWRITEENABLE, comparison % 2}});
        fill(1, z);
        set({{D3DRS_ZFUNC, D3DCMP_EQUAL}});
        const bool passed = passes(comparison, z, 0.7F);
        fill(2, passed && comparison % 2 ? z : 0.7F, {0, 0, 1, 1});
        EXPECT_EQ(std::pair(result()(5, 5), result()(0, 0)), std::pair(D3DCOLOR{passed}, D3DCOLOR{2}))
            << format << " " << comparison << " " << z;
      }
    }
  }
}

TEST_F(Draw, ARectangleOverNearerEqualAndFurtherRowsIsTestedAgainstEach) {
  device->SetDepthStencilSurface(depth(64, 64));
  const auto stored = [](int y) { return 0.25F * static_cast<float>(1 + y / 2 % 3); };
  for (DWORD comparison = 1; comparison <= 8; ++comparison) {
    set({{D3DRS_ZENABLE, TRUE}, {D3DRS_ZFUNC, D3DCMP_ALWAYS}});
    for (int y = 0; y < 64; ++y) fill(0, stored(y), {0, y, 64, y + 1});
    set({{D3DRS_ZFUNC, comparison}});
    fill(1, 0.5F);
    expect_pixels([&](int, int y) { return D3DCOLOR{passes(comparison, 0.5F, stored(y))}; }, 0);
  }
}

TEST_F(Draw, AlphaTestedPrimitivesSeeTheDepthsOfEarlierOnesInTheirDraw) {
  constexpr D3DCOLOR kFirst = 0xFFFF0000, kSecond = 0xFF00FF00;
  device->SetDepthStencilSurface(depth(64, 64));
  ASSERT_OK(device->Clear(0, nullptr, D3DCLEAR_ZBUFFER, 0, 1, 0));
  set({{D3DRS_ZENABLE, TRUE},
       {D3DRS_ZFUNC, D3DCMP_NOTEQUAL},
       {D3DRS_ALPHATESTENABLE, TRUE},
       {D3DRS_ALPHAFUNC, D3DCMP_GREATER}});
  draw(D3DPT_POINTLIST,
       {{.x = 3, .y = 3, .z = 0.5F, .diffuse = kFirst}, {.x = 3, .y = 3, .z = 1, .diffuse = kSecond}});
  EXPECT_COLOUR(result()(3, 3), kSecond, 0);
}

TEST_F(Draw, DepthIsInterpolatedBiasedAndScaledByTheViewport) {
  const Surface z = depth(64, 64, D3DFMT_D32F_LOCKABLE);
  device->SetDepthStencilSurface(z);
  device->SetFVF(D3DFVF_XYZW | kAttributesFvf);
  const D3DVIEWPORT9 viewport{0, 0, 64, 64, 0.25F, 0.75F};
  device->SetViewport(&viewport);
  set({{D3DRS_ZENABLE, TRUE},
       {D3DRS_ZFUNC, D3DCMP_ALWAYS},
       {D3DRS_DEPTHBIAS, 0x3E000000},
       {D3DRS_SLOPESCALEDEPTHBIAS, 0x40000000}});  // 1/8 and 2
  draw(D3DPT_TRIANGLESTRIP, {{-1, 1, 0}, {1, 1, 1}, {-1, -1, 0}, {1, -1, 1}});
  EXPECT_FLOAT_EQ(Locked(z).row<float>(9)[16], 0.25F + 0.125F + 0.125F + 2 * 0.5F / 64);
}

class Stencil : public Draw {
 protected:
  Stencil() {
    device->SetDepthStencilSurface(depth(64, 64));
    set({{D3DRS_STENCILENABLE, TRUE}, {D3DRS_ZENABLE, TRUE}});
  }

  bool holds(DWORD value) {
    clear();
    set({{D3DRS_STENCILFUNC, D3DCMP_EQUAL}, {D3DRS_STENCILREF, value}, {D3DRS_STENCILWRITEMASK, 0}});
    fill(kWhite, 0);
    set({{D3DRS_STENCILFUNC, D3DCMP_ALWAYS}, {D3DRS_STENCILWRITEMASK, 255}});
    return result().count(kWhite) == 64 * 64L;
  }
};

TEST_F(Stencil, EveryOperationOnEveryOutcome) {
  for (const D3DRENDERSTATETYPE outcome : {D3DRS_STENCILFAIL, D3DRS_STENCILZFAIL, D3DRS_STENCILPASS}) {
    for (DWORD op = 1; op <= 8; ++op) {
      for (const DWORD old : {0, 77, 255}) {
        device->Clear(0, nullptr, D3DCLEAR_ZBUFFER | D3DCLEAR_STENCIL, 0, 0.5F, old);
        set({{outcome, op},
             {D3DRS_STENCILREF, 9},
             {D3DRS_STENCILFUNC, outcome == D3DRS_STENCILFAIL ? D3DCMP_NEVER : D3DCMP_ALWAYS}});
        fill(kWhite, outcome == D3DRS_STENCILZFAIL ? 0.9F : 0.1F);
        const DWORD results[] = {old,
                                 0,
                                 9,
                                 std::min<DWORD>(old + 1, 255),
                                 std::max<DWORD>(old, 1) - 1,
                                 255 - old,
                                 (old + 1) % 256,
                                 (old + 255) % 256};
        EXPECT_TRUE(holds(results[op - 1]) && !holds(results[op - 1] ^ 1))
            << outcome << " " << op << " " << old;
      }
    }
    set({{outcome, D3DSTENCILOP_KEEP}});
  }
}

TEST_F(Stencil, ADrawWithoutColourCountsOnEitherOutcomeOfEveryDepthTest) {
  constexpr DWORD kWriteMask = 0xF7;
  for (const DWORD op : {D3DSTENCILOP_INCRSAT, D3DSTENCILOP_DECRSAT, D3DSTENCILOP_INCR, D3DSTENCILOP_DECR}) {
    const bool goes_up = op == D3DSTENCILOP_INCRSAT || op == D3DSTENCILOP_INCR;
    for (DWORD comparison = D3DCMP_NEVER; comparison <= D3DCMP_ALWAYS; ++comparison) {
      for (int number = 0; number < 18; ++number) {
        const bool on_pass = number % 2;
        const int old = std::array{0, 0x27, 255}[number / 2 % 3], moved = old + (goes_up ? 1 : -1);
        const float z = std::array{0.0F, 0.5F, 1.0F}[number / 6];
        device->Clear(0, nullptr, D3DCLEAR_ZBUFFER | D3DCLEAR_STENCIL, 0, 0.5F, old);
        set({{D3DRS_ALPHABLENDENABLE, TRUE},
             {D3DRS_SRCBLEND, D3DBLEND_ZERO},
             {D3DRS_DESTBLEND, D3DBLEND_ONE},
             {D3DRS_ZWRITEENABLE, FALSE},
             {D3DRS_ZFUNC, comparison},
             {D3DRS_STENCILWRITEMASK, kWriteMask},
             {D3DRS_STENCILPASS, on_pass ? op : DWORD{D3DSTENCILOP_KEEP}},
             {D3DRS_STENCILZFAIL, on_pass ? DWORD{D3DSTENCILOP_KEEP} : op}});
        fill(kWhite, z);
        set({{D3DRS_ALPHABLENDENABLE, FALSE}, {D3DRS_ZFUNC, D3DCMP_ALWAYS}});
        const DWORD counted = passes(comparison, z, 0.5) != on_pass ? old
                              : op >= D3DSTENCILOP_INCR             ? moved & 255
                                                                    : std::clamp(moved, 0, 255);
        EXPECT_TRUE(holds((counted & kWriteMask) | (old & ~kWriteMask)))
            << op << " " << comparison << " " << number;
      }
    }
  }
}

TEST_F(Stencil, MasksSidesAndPartialClears) {
  device->Clear(0, nullptr, D3DCLEAR_STENCIL, 0, 0, 0x35);
  device->Clear(0, nullptr, D3DCLEAR_ZBUFFER, 0, 1, 0);
  set({{D3DRS_STENCILFUNC, D3DCMP_LESS},
       {D3DRS_STENCILREF, 0xF4},
       {D3DRS_STENCILMASK, 0x0F},
       {D3DRS_STENCILPASS, D3DSTENCILOP_REPLACE},
       {D3DRS_STENCILWRITEMASK, 0xC0}});
  fill();
  set({{D3DRS_STENCILMASK, 255}});
  EXPECT_TRUE(holds(0xF5));

  device->Clear(0, nullptr, D3DCLEAR_ZBUFFER, 0, 1, 0);
  set({{D3DRS_TWOSIDEDSTENCILMODE, TRUE}, {D3DRS_CCW_STENCILPASS, D3DSTENCILOP_DECR}});
  fill(kWhite, 0, {64, 0, 0, 64});
  EXPECT_TRUE(holds(0xF4));
}

TEST_F(Stencil, DrawingAfterADepthCopySeesIt) {
  for (const int samples : {0, 4}) {
    const Surface drawn_depth = depth(64, 64, D3DFMT_D24S8, samples), copied = depth(64, 64);
    device->SetRenderTarget(0, target(64, 64, kArgb, samples));
    device->SetDepthStencilSurface(drawn_depth);
    device->Clear(0, nullptr, D3DCLEAR_ZBUFFER | D3DCLEAR_STENCIL, 0, 0.2F, 7);
    // Only sample 0 is drawn, and only it is copied.
    set({{D3DRS_MULTISAMPLEMASK, 1},
         {D3DRS_ZFUNC, D3DCMP_ALWAYS},
         {D3DRS_STENCILFUNC, D3DCMP_ALWAYS},
         {D3DRS_STENCILPASS, D3DSTENCILOP_REPLACE},
         {D3DRS_STENCILREF, 7}});
    fill(0, 0.8F, {0, 0, 30, 64});
    set({{D3DRS_STENCILREF, 8}});
    fill(0, 0.8F, {0, 20, 64, 64});
    ASSERT_OK(copy(drawn_depth, copied));

    device->SetRenderTarget(0, back_buffer());
    device->SetDepthStencilSurface(copied);
    clear();
    set({{D3DRS_ZFUNC, D3DCMP_LESS}, {D3DRS_STENCILFUNC, D3DCMP_EQUAL}, {D3DRS_STENCILREF, 7}});
    fill();
    expect_pixels([](int x, int y) { return x < 30 && y < 20 ? kWhite : 0; }, 0);
  }
}

TEST_F(Draw, TheSameOnEveryInstructionSetAndThreadCount) {
  std::vector<D3DCOLOR> first;
  for (const auto& [simd, threads] : kMachines) {
    open_on(simd, threads);
    prepare();
    random.seed(2);
    const Texture t = texture(50, 30, 0, D3DUSAGE_AUTOGENMIPMAP, D3DPOOL_MANAGED);
    Locked(level_of(t)).picture().randomise(random);
    device->SetRenderTarget(0, target(300, 300));
    device->SetTexture(0, t);
    set({{D3DRS_ALPHABLENDENABLE, TRUE},
         {D3DRS_SRCBLEND, D3DBLEND_SRCALPHA},
         {D3DRS_DESTBLEND, D3DBLEND_INVSRCALPHA}});
    set_filter(D3DTEXF_LINEAR);
    for (LONG i = 0; i < 30; ++i) {
      std::vector<Vertex> v(3);
      for (Vertex& c : v)
        c = {between(0, 300),
             between(0, 300),
             0,
             between(0.2F, 1),
             static_cast<D3DCOLOR>(random()),
             0,
             {between(-4, 4), between(-4, 4)}};
      set_sampler({{D3DSAMP_MIPFILTER, i % 3}, {D3DSAMP_ADDRESSU, 1 + i % 5}});
      draw(D3DPT_TRIANGLELIST, v);
      fill(0x80FF8040, 0, {8 * i, 9 * i, 8 * i + 50, 9 * i + 30});
    }
    if (first.empty()) first = result().values;
    EXPECT_TRUE(result().values == first) << simd;
  }
}

}  // namespace
