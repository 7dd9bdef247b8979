// Sampling, and texture stages.
#include "support/draw.h"

namespace {

// One coordinate's texel, or -1 for the border.
int addressed(DWORD mode, int texel, int size) {
  const int period = ((texel % (2 * size)) + 2 * size) % (2 * size);
  if (mode == D3DTADDRESS_WRAP) return period % size;
  if (mode == D3DTADDRESS_MIRROR) return std::min(period, 2 * size - 1 - period);
  if (mode == D3DTADDRESS_MIRRORONCE) return std::min(std::max(texel, -1 - texel), size - 1);
  if (mode == D3DTADDRESS_BORDER && (texel < 0 || texel >= size)) return -1;
  return std::clamp(texel, 0, size - 1);
}

constexpr D3DCOLOR kBorder = 0x80FF4020;

D3DCOLOR sampled(const Pixels& texels, double u, double v, bool linear, DWORD across, DWORD down) {
  const int width = texels.width, height = static_cast<int>(texels.values.size()) / width;
  const double x = linear ? u * width - 0.5 : std::floor(u * width + 0.002),
               y = linear ? v * height - 0.5 : std::floor(v * height + 0.002);
  model::Rgba sum{};
  for (int corner = 0; corner < 4; ++corner) {
    const int column = static_cast<int>(std::floor(x)) + corner % 2,
              row = static_cast<int>(std::floor(y)) + corner / 2;
    const int i = addressed(across, column, width), j = addressed(down, row, height);
    for (int c = 0; c < 4; ++c)
      sum[c] += (1 - std::abs(x - column)) * (1 - std::abs(y - row)) *
                channels(i < 0 || j < 0 ? kBorder : texels(i, j))[c];
  }
  return colour_of([&](int c) { return sum[c]; });
}

TEST_F(Draw, AQuadOffsetByHalfAPixelReproducesItsTexture) {
  for (const auto& [width, height] : {std::pair<LONG, LONG>{37, 21}, {4099, 17}}) {
    const Texture t = noise(width, height);
    device->SetTexture(0, t);
    for (int variant = 0; variant < 4; ++variant) {
      device->SetRenderTarget(0, target(width, height));
      set_filter(variant % 2 ? D3DTEXF_LINEAR : D3DTEXF_POINT);
      set({{D3DRS_ALPHATESTENABLE, variant / 2}, {D3DRS_ALPHAFUNC, D3DCMP_GREATEREQUAL}});
      fill(kWhite, 0, {0, 0, width, height});
      EXPECT_TRUE(result().values == read(level_of(t)).values) << width << " " << variant;
    }
  }
}

TEST_F(Draw, FiltersAndAddressModes) {
  const Texture t = noise(5, 3);
  const Pixels texels = read(level_of(t));
  device->SetTexture(0, t);
  for (DWORD mode = 0; mode < 10; ++mode) {
    const DWORD across = 1 + mode % 5, down = 1 + (mode + 2) % 5;
    SCOPED_TRACE(mode);
    set_filter(mode / 5 ? D3DTEXF_LINEAR : D3DTEXF_POINT);
    set_sampler({{D3DSAMP_ADDRESSU, across}, {D3DSAMP_ADDRESSV, down}, {D3DSAMP_BORDERCOLOR, kBorder}});
    draw(D3DPT_TRIANGLESTRIP, quad({0, 0, 64, 64}, kWhite, 0, {-2, 2.5F}, {2, -1.5F}));
    expect_pixels(
        [&](int x, int y) {
          return sampled(texels, -2 + (x + 0.5) / 16, 2.5 - (y + 0.5) / 16, mode / 5, across, down);
        },
        1);
  }
}

TEST_F(Draw, AScaledQuadTakesTheNarrowPathAndStillObeysTheSampler) {
  const Texture t = noise(40, 40);
  const Pixels texels = read(level_of(t));
  device->SetTexture(0, t);
  device->SetRenderTarget(0, target(290, 250));
  set_filter(D3DTEXF_LINEAR);
  for (const float end : {1.0F, 0.5F}) {
    soft9_set_setting("log", "calls");
    testing::internal::CaptureStderr();
    draw(D3DPT_TRIANGLESTRIP, quad({0, 0, 290, 250}, kWhite, 0, {0, 0}, {end, end}));
    soft9_set_setting("log", nullptr);
    EXPECT_NE(testing::internal::GetCapturedStderr().find("route narrow-upright"), std::string::npos);
    expect_pixels(
        [&](int x, int y) {
          return sampled(texels, (x + 0.5) / 290 * end, (y + 0.5) / 250 * end, true, D3DTADDRESS_WRAP,
                         D3DTADDRESS_WRAP);
        },
        1);
  }
}

TEST_F(Draw, SpritesBlendLikeAnythingElse) {
  const Texture t = noise(64, 64);
  const Pixels texels = read(level_of(t));
  device->SetTexture(0, t);
  set_stage(0, {{D3DTSS_ALPHAOP, D3DTOP_MODULATE}});
  constexpr D3DCOLOR kTint = 0xC080FF40, kBelow = 0x90205070;
  for (const DWORD source : {D3DBLEND_ONE, D3DBLEND_SRCALPHA}) {
    for (const DWORD keep : {D3DBLEND_ZERO, D3DBLEND_ONE, D3DBLEND_INVSRCALPHA}) {
      clear(kBelow);
      set({{D3DRS_ALPHABLENDENABLE, TRUE}, {D3DRS_SRCBLEND, source}, {D3DRS_DESTBLEND, keep}});
      fill(kTint, 0, {-3, 5, 61, 69});
      expect_pixels(
          [&](int x, int y) {
            if (x >= 61 || y < 5) return kBelow;
            const auto tinted = [&](int c) { return channels(texels(x + 3, y - 5))[c] * channels(kTint)[c]; };
            return colour_of([&](int c) {
              return tinted(c) * (source == D3DBLEND_ONE ? 1 : tinted(3)) +
                     channels(kBelow)[c] *
                         (keep == D3DBLEND_INVSRCALPHA ? 1 - tinted(3) : keep == D3DBLEND_ONE);
            });
          },
          1);
    }
  }
}

TEST_F(Draw, EveryReadableFormat) {
  set_filter(D3DTEXF_LINEAR);
  for (const model::Spec& spec : model::colour_formats()) {
    if (spec.kind == model::Kind::Yuv) continue;
    const Texture t = texture(8, 8, 1, 0, D3DPOOL_MANAGED, static_cast<D3DFORMAT>(spec.id));
    const Surface dst = target(8, 8);
    device->SetRenderTarget(0, dst);
    device->SetTexture(0, t);
    for (int round = 0; round < 2; ++round) {  // the second shows that a change is seen
      Locked(level_of(t), nullptr, round ? D3DLOCK_READONLY : 0).picture().randomise(random);
      fill(kWhite, 0, {0, 0, 8, 8});
      EXPECT_EQ(model::judge({Locked(level_of(t), nullptr, D3DLOCK_READONLY).picture(),
                              {0, 0, 8, 8},
                              Locked(dst).picture(),
                              {0, 0, 8, 8},
                              false})
                    .first_fault,
                "")
          << spec.name;
    }
  }
}

TEST_F(Draw, MipSelection) {
  const Texture t = texture(64, 64, 0, 0, D3DPOOL_MANAGED);
  for (UINT level = 0; level < 7; ++level) paint(level_of(t, level), 32 * level);
  device->SetTexture(0, t);
  const auto level_at = [&](float texels_a_pixel) {
    draw(D3DPT_TRIANGLESTRIP, quad({0, 0, 64, 64}, kWhite, 0, {0, 0}, {1, texels_a_pixel}));
    return result()(20, 20) / 32.0;
  };
  EXPECT_EQ(level_at(4), 0);
  set_sampler({{D3DSAMP_MIPFILTER, D3DTEXF_POINT}});
  for (const auto& [step, level] : {std::pair{0.5F, 0}, {1.3F, 0}, {1.5F, 1}, {4, 2}, {999, 6}})
    EXPECT_EQ(level_at(step), level);
  set_sampler({{D3DSAMP_MIPFILTER, D3DTEXF_LINEAR}});
  EXPECT_NEAR(level_at(3), std::log2(3), 0.03);
  set_sampler({{D3DSAMP_MIPMAPLODBIAS, 0xBF800000}});  // -1.0
  EXPECT_EQ(level_at(8), 2);
  set_sampler({{D3DSAMP_MAXMIPLEVEL, 3}});
  EXPECT_EQ(level_at(1), 3);
  t->SetLOD(5);
  EXPECT_EQ(level_at(1), 5);
}

TEST_F(Draw, MinifyingAndMagnifyingHaveTheirOwnFilters) {
  device->SetTexture(0, painted(2, 1, [](int x, int) { return x ? kWhite : 0; }));
  set_sampler({{D3DSAMP_MINFILTER, D3DTEXF_LINEAR}});
  fill();
  EXPECT_EQ(result().count(0) + result().count(kWhite), 64 * 64);
  draw(D3DPT_TRIANGLESTRIP, quad({0, 0, 64, 64}, kWhite, 0, {0, 0}, {64, 1}));
  EXPECT_EQ(result().count(0x80808080), 64 * 64);
}

TEST_F(Draw, AutomaticMipsFollowEveryKindOfWrite) {
  const Texture rendered = texture(8, 8, 0, D3DUSAGE_AUTOGENMIPMAP | D3DUSAGE_RENDERTARGET);
  const Texture managed = texture(8, 8, 0, D3DUSAGE_AUTOGENMIPMAP, D3DPOOL_MANAGED);
  set_sampler({{D3DSAMP_MIPFILTER, D3DTEXF_POINT}, {D3DSAMP_MAXMIPLEVEL, 3}});
  const auto smallest_level = [&](IDirect3DTexture9* t) {
    device->SetRenderTarget(0, back_buffer());
    device->SetTexture(0, t);
    fill();
    return result()(0, 0);
  };
  paint(level_of(managed), [](int x, int) { return x < 2 ? 200U : 0; });
  EXPECT_EQ(smallest_level(managed), 50U);

  const Texture system = texture(8, 8, 1, 0, D3DPOOL_SYSTEMMEM);
  paint(level_of(system), 1);
  ASSERT_OK(device->UpdateTexture(system, rendered));
  EXPECT_EQ(smallest_level(rendered), 1U);
  ASSERT_OK(device->StretchRect(plain(2, 2), nullptr, level_of(rendered), nullptr, D3DTEXF_POINT));
  EXPECT_EQ(smallest_level(rendered), 0U);
  device->SetRenderTarget(0, level_of(rendered));
  clear(3);
  EXPECT_EQ(smallest_level(rendered), 3U);
  device->SetTexture(0, nullptr);
  device->SetRenderTarget(0, level_of(rendered));
  fill(43, 0, {0, 0, 8, 4});
  EXPECT_EQ(smallest_level(rendered), 23U);
}

TEST_F(Draw, AutomaticMipsAreTheSameWhenMadeInParts) {
  for (const auto& [width, height] : {std::pair(64, 64), std::pair(61, 38), std::pair(48, 3)}) {
    const Texture in_parts = texture(width, height, 0, D3DUSAGE_AUTOGENMIPMAP | D3DUSAGE_RENDERTARGET),
                  whole = texture(width, height, 0, D3DUSAGE_AUTOGENMIPMAP | D3DUSAGE_RENDERTARGET);
    const auto level = [&](IDirect3DTexture9* t, DWORD number) {
      device->SetRenderTarget(0, back_buffer());
      device->SetTexture(0, t);
      set_sampler({{D3DSAMP_MIPFILTER, D3DTEXF_POINT}, {D3DSAMP_MAXMIPLEVEL, number}});
      fill();
      device->SetTexture(0, nullptr);
      return result().values;
    };
    for (int step = 0; step < 40; ++step) {
      const auto x = static_cast<LONG>(random() % width), y = static_cast<LONG>(random() % height);
      device->SetRenderTarget(0, level_of(in_parts));
      fill(static_cast<D3DCOLOR>(random()), 0.5F, {x, y, x + 1 + step % 7, y + 1 + step % 5});
      level(in_parts, 1);
    }
    ASSERT_OK(copy(level_of(in_parts), level_of(whole)));
    for (DWORD number = 1; number < 6; ++number)
      EXPECT_TRUE(level(in_parts, number) == level(whole, number)) << width << " wide, level " << number;
  }
}

TEST_F(Draw, AutomaticMipsFollowAnotherDevicesWrites) {
  HANDLE shared = nullptr;
  std::array<Texture, 2> textures;
  std::array<Com<IDirect3DDevice9>, 2> owners;
  for (size_t i = 0; i < 2; ++i) {
    open_ex();
    ASSERT_OK(device->CreateTexture(8, 8, 0, D3DUSAGE_AUTOGENMIPMAP | D3DUSAGE_RENDERTARGET, kArgb,
                                    D3DPOOL_DEFAULT, textures[i].out(), &shared));
    textures[i]->GetDevice(owners[i].out());
  }
  ASSERT_OK(owners[0]->ColorFill(level_of(textures[0]), nullptr, 7));
  prepare();
  set_sampler({{D3DSAMP_MIPFILTER, D3DTEXF_POINT}, {D3DSAMP_MAXMIPLEVEL, 3}});
  device->SetTexture(0, textures[1]);
  fill();
  EXPECT_EQ(result()(0, 0), 7U);
}

TEST_F(Draw, CubeFacesAndTheirOrientation) {
  const Cube faces = cube(2);
  for (int face = 0; face < 6; ++face)
    paint(face_of(faces, face), [&](int x, int y) { return static_cast<D3DCOLOR>(face << 8 | y << 4 | x); });
  device->SetTexture(0, faces);
  // Each direction is towards the top right of its face.
  const std::array<float, 3> directions[] = {{2, 1, -1}, {-2, 1, 1}, {1, 2, -1},
                                             {1, -2, 1}, {1, 1, 2},  {-1, 1, -2}};
  for (D3DCOLOR face = 0; face < 6; ++face) {
    draw(D3DPT_POINTLIST, {{0, 0, 0, 1, kWhite, 0, directions[face]}});
    EXPECT_EQ(result()(0, 0), face << 8 | 1);
  }
}

TEST_F(Draw, TextureCoordinatesArePerspectiveCorrectTransformedAndProjected) {
  device->SetTexture(0, painted(256, 1, position_colour));
  std::vector<Vertex> v = quad({0, 0, 64, 64});
  v[1].w = v[3].w = 0.25F;
  draw(D3DPT_TRIANGLESTRIP, v);
  expect_pixels(
      [](int x, int) {
        const double t = (x + 0.5) / 64;
        return position_colour(static_cast<int>(256 * t / 4 / (1 - t + t / 4)), 0);
      },
      1);

  device->SetFVF(D3DFVF_XYZW | kAttributesFvf);
  const D3DMATRIX matrix{{{0.5F, 0, 0, 0, 0, 1, 0, 0, 0.125F, 0, 2, 0, 0, 0, 0, 1}}};
  device->SetTransform(D3DTS_TEXTURE0, &matrix);
  for (const auto& [flags, texel] :
       {std::pair<DWORD, int>{D3DTTFF_COUNT2, 96}, {D3DTTFF_COUNT3 | D3DTTFF_PROJECTED, 48}}) {
    set_stage(0, {{D3DTSS_TEXCOORDINDEX, 1}, {D3DTSS_TEXTURETRANSFORMFLAGS, flags}});
    draw(D3DPT_POINTLIST, {{0, 0, 0, 1, kWhite, 0, {}, {0.5F, 0}}});
    EXPECT_EQ(result()(32, 32), position_colour(texel, 0));
  }
}

TEST_F(Draw, EveryStageOperation) {
  constexpr D3DCOLOR kTexture = 0x60C04020, kDiffuse = 0xA03090F0, kFactor = 0x30E01070;
  const model::Rgba a = channels(kTexture), b = channels(kDiffuse), f = channels(kFactor);
  const auto mix = [&](int c, double share) { return a[c] * share + b[c] * (1 - share); };
  const auto dot = [&](int c) { return 4 * (a[c] - 0.5) * (b[c] - 0.5); };
  const std::pair<DWORD, std::function<double(int)>> operations[] = {
      {D3DTOP_SELECTARG1, [&](int c) { return a[c]; }},
      {D3DTOP_SELECTARG2, [&](int c) { return b[c]; }},
      {D3DTOP_MODULATE, [&](int c) { return a[c] * b[c]; }},
      {D3DTOP_MODULATE2X, [&](int c) { return 2 * a[c] * b[c]; }},
      {D3DTOP_MODULATE4X, [&](int c) { return 4 * a[c] * b[c]; }},
      {D3DTOP_ADD, [&](int c) { return a[c] + b[c]; }},
      {D3DTOP_ADDSIGNED, [&](int c) { return a[c] + b[c] - 0.5; }},
      {D3DTOP_ADDSIGNED2X, [&](int c) { return 2 * (a[c] + b[c] - 0.5); }},
      {D3DTOP_SUBTRACT, [&](int c) { return a[c] - b[c]; }},
      {D3DTOP_ADDSMOOTH, [&](int c) { return a[c] + b[c] - a[c] * b[c]; }},
      {D3DTOP_BLENDDIFFUSEALPHA, [&](int c) { return mix(c, b[3]); }},
      {D3DTOP_BLENDTEXTUREALPHA, [&](int c) { return mix(c, a[3]); }},
      {D3DTOP_BLENDFACTORALPHA, [&](int c) { return mix(c, f[3]); }},
      {D3DTOP_BLENDTEXTUREALPHAPM, [&](int c) { return a[c] + b[c] * (1 - a[3]); }},
      {D3DTOP_BLENDCURRENTALPHA, [&](int c) { return mix(c, b[3]); }},
      {D3DTOP_MODULATEALPHA_ADDCOLOR, [&](int c) { return a[c] + a[3] * b[c]; }},
      {D3DTOP_MODULATECOLOR_ADDALPHA, [&](int c) { return a[c] * b[c] + a[3]; }},
      {D3DTOP_MODULATEINVALPHA_ADDCOLOR, [&](int c) { return a[c] + (1 - a[3]) * b[c]; }},
      {D3DTOP_MODULATEINVCOLOR_ADDALPHA, [&](int c) { return (1 - a[c]) * b[c] + a[3]; }},
      {D3DTOP_MULTIPLYADD, [&](int c) { return f[c] + a[c] * b[c]; }},
      {D3DTOP_LERP, [&](int c) { return mix(c, f[c]); }},
  };
  device->SetTexture(0, solid(kTexture));
  set({{D3DRS_TEXTUREFACTOR, kFactor}});
  set_stage(0, {{D3DTSS_COLORARG0, D3DTA_TFACTOR}, {D3DTSS_ALPHAARG0, D3DTA_TFACTOR}});
  for (const auto& [op, value] : operations) {
    set_stage(0, {{D3DTSS_COLOROP, op}, {D3DTSS_ALPHAOP, op}});
    fill(kDiffuse);
    EXPECT_COLOUR(result()(7, 7), colour_of(value), 1) << op;
  }
  set_stage(0, {{D3DTSS_COLOROP, D3DTOP_DOTPRODUCT3}, {D3DTSS_COLORARG1, D3DTA_TEXTURE | D3DTA_COMPLEMENT}});
  fill(kDiffuse);
  EXPECT_COLOUR(result()(7, 7), colour_of([&](int) { return -dot(0) - dot(1) - dot(2); }), 1);
}

TEST_F(Draw, TwoStagesAndTheirArguments) {
  device->SetTexture(0, solid(0x80402010));
  device->SetTexture(1, painted(2, 1, [](int x, int) { return x ? 0x01010101U : 0; }));
  std::vector<Vertex> v = quad({0, 0, 64, 64}, 0x11223344);
  for (Vertex& vertex : v) vertex.specular = 0x05060708;
  const auto drawn = [&] {
    draw(D3DPT_TRIANGLESTRIP, v);
    return result()(60, 0);
  };
  set_stage(1, {{D3DTSS_COLOROP, D3DTOP_ADD}, {D3DTSS_ALPHAOP, D3DTOP_ADD}});
  for (const auto& [argument, colour] :
       {std::pair<DWORD, D3DCOLOR>{D3DTA_TEXTURE, 0x402010},
        {D3DTA_DIFFUSE, 0x223344},
        {D3DTA_SPECULAR, 0x060708},
        {D3DTA_CONSTANT, 0x0A0B0C},
        {D3DTA_TEMP, 0},
        {D3DTA_TEXTURE | D3DTA_ALPHAREPLICATE, 0x808080},
        {D3DTA_DIFFUSE | D3DTA_ALPHAREPLICATE | D3DTA_COMPLEMENT, 0xEEEEEE}}) {
    set_stage(
        0, {{D3DTSS_COLOROP, D3DTOP_SELECTARG1}, {D3DTSS_COLORARG1, argument}, {D3DTSS_CONSTANT, 0x0A0B0C}});
    EXPECT_EQ(drawn(), 0x81010101 + colour);
  }
  set_stage(0, {{D3DTSS_COLORARG1, D3DTA_TEXTURE}, {D3DTSS_RESULTARG, D3DTA_TEMP}});
  set_stage(1, {{D3DTSS_COLORARG1, D3DTA_TEMP}});
  set({{D3DRS_SPECULARENABLE, TRUE}});
  EXPECT_EQ(drawn(), 0x11223344U + 0x01402010 + 0x060708);
}

TEST_F(Draw, ATextureThatIsAlsoTheTargetIsReadAsItWas) {
  const Texture t = texture(200, 200, 1, D3DUSAGE_RENDERTARGET);
  const Surface pattern = plain(200, 200);
  paint(pattern, position_colour);
  ASSERT_OK(copy(pattern, level_of(t)));
  device->SetTexture(0, t);
  device->SetRenderTarget(0, level_of(t));
  draw(D3DPT_TRIANGLESTRIP, quad({0, 0, 200, 200}, kWhite, 0, {0, 1}, {1, 0}));
  draw(D3DPT_TRIANGLESTRIP, quad({0, 0, 200, 200}, kWhite, 0, {1, 0}, {0, 1}));
  expect_pixels([](int x, int y) { return position_colour(199 - x, 199 - y); }, 0);
}

TEST_F(Draw, Srgb) {
  device->SetTexture(0, solid(0xBCBC8040));
  set_sampler({{D3DSAMP_SRGBTEXTURE, TRUE}});
  fill();
  EXPECT_COLOUR(result()(0, 0), 0xBC80370D, 1);
  set({{D3DRS_SRGBWRITEENABLE, TRUE}});
  fill();
  EXPECT_COLOUR(result()(0, 0), 0xBCBC8040, 1);
}

}  // namespace
