// Vertex inputs, blending, tweening, points, and the buffers that vertices come from.
#include "support/fixed_function.h"

namespace {

class VertexInput : public FixedFunction {
 protected:
  // The column in which a point lands.
  template <class T>
  int column_of(const T& vertex) {
    point_in_layout(vertex);
    const Pixels pixels = result();
    for (int x = 0; x < 64; ++x)
      if (pixels(x, 32)) return x;
    return -1;
  }
};

TEST_F(VertexInput, TheFourthComponentOfAPositionIsIgnored) {
  const float position[] = {0.5F, 0, 0.5F, 4};
  device->SetFVF(D3DFVF_XYZW);
  EXPECT_EQ(column_of(position), 48);
  declare({{0, D3DDECLTYPE_FLOAT4, D3DDECLUSAGE_POSITION}});
  EXPECT_EQ(column_of(position), 48);
}

// Applied one after the other, these matrices would round the position away.
TEST_F(VertexInput, TheThreeMatricesAreMultipliedFirst) {
  transform(D3DTS_WORLD, translation(1 << 24, 0, 0));
  transform(D3DTS_VIEW, translation(-(1 << 24), 0, 0));
  device->SetFVF(D3DFVF_XYZ);
  EXPECT_EQ(column_of(D3DVECTOR{0.25F, 0, 0.5F}), 40);
}

TEST_F(VertexInput, AbsentColoursAreWhiteAndBlack) {
  device->SetFVF(D3DFVF_XYZ);
  EXPECT_COLOUR(point_in_layout(D3DVECTOR{}), kWhite, 0);
  select_argument(0, D3DTA_SPECULAR);
  set_stage(0, {{D3DTSS_ALPHAARG1, D3DTA_DIFFUSE}});
  EXPECT_COLOUR(point_in_layout(D3DVECTOR{}), kBlack, 0);
}

TEST_F(VertexInput, AColourWhoseStreamHasNoBufferIsBlack) {
  declare(
      {{0, D3DDECLTYPE_FLOAT4, D3DDECLUSAGE_POSITIONT}, {0, D3DDECLTYPE_D3DCOLOR, D3DDECLUSAGE_COLOR, 0, 1}});
  device->SetStreamSource(0, vertex_buffer(quad({0, 0, 64, 64})), 0, sizeof(Vertex));
  clear(kRed);
  EXPECT_OK(device->DrawPrimitive(D3DPT_TRIANGLESTRIP, 0, 2));
  EXPECT_COLOUR(result()(32, 32) | kBlack, kBlack, 0);
}

TEST_F(VertexInput, TheTypeAloneDecidesOrderAndScale) {
  const struct {
    D3DVECTOR position;
    DWORD bytes;
  } vertex{{0, 0, 0.5F}, 0x01000001};
  const auto as = [&](BYTE type, BYTE usage) {
    declare({{0, D3DDECLTYPE_FLOAT3, D3DDECLUSAGE_POSITION}, {12, type, usage}});
    return point_in_layout(vertex);
  };
  EXPECT_COLOUR(as(D3DDECLTYPE_D3DCOLOR, D3DDECLUSAGE_COLOR), 0x01000001, 0);
  EXPECT_COLOUR(as(D3DDECLTYPE_UBYTE4N, D3DDECLUSAGE_COLOR), 0x01010000, 0);
  EXPECT_COLOUR(as(D3DDECLTYPE_UBYTE4, D3DDECLUSAGE_COLOR), kRed, 0);

  device->SetTexture(0, painted(256, 256, position_colour));
  declare(
      {{0, D3DDECLTYPE_FLOAT3, D3DDECLUSAGE_POSITION}, {12, D3DDECLTYPE_D3DCOLOR, D3DDECLUSAGE_TEXCOORD}});
  EXPECT_COLOUR(point_in_layout(decltype(vertex){vertex.position, 0x00406080}), position_colour(0x40, 0x60),
                0);
}

TEST_F(VertexInput, TheLastBlendWeightIsWhatTheOthersLeave) {
  for (int i = 0; i < 4; ++i)
    transform(D3DTS_WORLDMATRIX(i), translation(0.25F * static_cast<float>(i) - 0.5F, 0, 0));
  const float vertex[] = {0, 0, 0.5F, 0.5F, 0.125F, 0.125F};
  device->SetFVF(D3DFVF_XYZB3);
  for (const auto& [mode, column] : {std::pair<DWORD, int>{D3DVBF_DISABLE, 16},
                                     {D3DVBF_1WEIGHTS, 20},
                                     {D3DVBF_2WEIGHTS, 23},
                                     {D3DVBF_3WEIGHTS, 25}}) {
    set({{D3DRS_VERTEXBLEND, mode}});
    EXPECT_EQ(column_of(vertex), column) << mode;
  }
}

TEST_F(VertexInput, IndicesChooseTheMatricesToBlend) {
  struct Skinned {
    D3DVECTOR position;
    float weight;
    DWORD indices;
  };
  for (const bool software : {false, true}) {
    if (software) open_with_software_vertex_processing();
    const DWORD last = caps().MaxVertexBlendMatrixIndex;
    ASSERT_GE(last, software ? 255U : 8U);
    transform(D3DTS_WORLDMATRIX(last), translation(0.5F, 0, 0));
    transform(D3DTS_WORLDMATRIX(3), translation(-0.5F, 0, 0));
    device->SetFVF(D3DFVF_XYZB2 | D3DFVF_LASTBETA_UBYTE4);
    set({{D3DRS_INDEXEDVERTEXBLENDENABLE, TRUE}, {D3DRS_VERTEXBLEND, D3DVBF_1WEIGHTS}});
    EXPECT_EQ(column_of(Skinned{{0, 0, 0.5F}, 0.75F, last | 3 << 8}), 40);
    set({{D3DRS_VERTEXBLEND, D3DVBF_0WEIGHTS}});
    EXPECT_EQ(column_of(Skinned{{0, 0, 0.5F}, 0.75F, last | 3 << 8}), 48);
  }
}

TEST_F(VertexInput, NormalsAreBlendedAndTweenedToo) {
  const D3DLIGHT9 light{.Type = D3DLIGHT_DIRECTIONAL, .Diffuse = {1, 1, 1}, .Direction = {0, 0, 1}};
  const D3DMATERIAL9 material{.Diffuse = {1, 1, 1, 1}};
  device->SetLight(0, &light);
  device->LightEnable(0, TRUE);
  device->SetMaterial(&material);
  set({{D3DRS_LIGHTING, TRUE}, {D3DRS_VERTEXBLEND, D3DVBF_1WEIGHTS}});
  transform(D3DTS_WORLDMATRIX(1), scaling(-1, 1, -1));
  device->SetFVF(D3DFVF_XYZB1 | D3DFVF_NORMAL);
  const float blended[] = {0, 0, 0.5F, 0.8F, 0, 0, -1};
  EXPECT_COLOUR(point_in_layout(blended), grey(0.6), 1);

  set({{D3DRS_VERTEXBLEND, D3DVBF_TWEENING}, {D3DRS_TWEENFACTOR, bits(0.25F)}});
  declare({{0, D3DDECLTYPE_FLOAT3, D3DDECLUSAGE_POSITION},
           {12, D3DDECLTYPE_FLOAT3, D3DDECLUSAGE_NORMAL},
           {24, D3DDECLTYPE_FLOAT3, D3DDECLUSAGE_POSITION, 1},
           {36, D3DDECLTYPE_FLOAT3, D3DDECLUSAGE_NORMAL, 1}});
  const D3DVECTOR tweened[] = {{-0.25F, 0, 0.5F}, {0, 0, -1}, {0.75F, 0, 0.5F}, {1, 0, 0}};
  EXPECT_COLOUR(point_in_layout(tweened), grey(0.75), 1);
}

class PointSizes : public FixedFunction {
 protected:
  // The side of the square that a point 3 from the eye covers.
  double side(DWORD fvf = D3DFVF_XYZ, float own_size = 0) {
    transform(D3DTS_PROJECTION, kOntoTheCentre);
    device->SetFVF(fvf);
    point_in_layout(std::array<float, 4>{1, 2, 2, own_size});
    return std::sqrt(result().count(kWhite));
  }
};

TEST_F(PointSizes, AVertexsOwnSizeWins) {
  set({{D3DRS_POINTSIZE, bits(5)}});
  EXPECT_EQ(side(), 5);
  EXPECT_EQ(side(D3DFVF_XYZ | D3DFVF_PSIZE, 9), 9);
}

TEST_F(PointSizes, ScalingTakesTheDistanceAndTheViewportsHeight) {
  const D3DVIEWPORT9 viewport{0, 16, 64, 32, 0, 1};
  device->SetViewport(&viewport);
  set({{D3DRS_POINTSIZE, bits(0.625F)},
       {D3DRS_POINTSCALEENABLE, TRUE},
       {D3DRS_POINTSCALE_A, bits(1)},
       {D3DRS_POINTSCALE_B, bits(2)},
       {D3DRS_POINTSCALE_C, bits(1)}});
  EXPECT_EQ(side(), 5);  // 32 * 0.625 / sqrt(1 + 6 + 9)
  EXPECT_EQ(side(D3DFVF_XYZ | D3DFVF_PSIZE, 1.125F), 9);
}

TEST_F(PointSizes, TheLimitsApplyWithoutScaling) {
  set({{D3DRS_POINTSIZE_MIN, bits(3)}, {D3DRS_POINTSIZE_MAX, bits(7)}});
  EXPECT_EQ(side(), 3);
  EXPECT_EQ(side(D3DFVF_XYZ | D3DFVF_PSIZE, 1), 3);
  set({{D3DRS_POINTSIZE, bits(20)}});
  EXPECT_EQ(side(), 7);
}

TEST_F(PointSizes, ASizeOfZeroDrawsNothing) {
  set({{D3DRS_POINTSIZE, bits(0)}, {D3DRS_POINTSIZE_MIN, bits(0)}});
  EXPECT_EQ(side(), 0);
}

TEST_F(PointSizes, ASizeWhoseStreamHasNoBufferIsNotTheRenderState) {
  set({{D3DRS_POINTSIZE, bits(9)}, {D3DRS_POINTSIZE_MIN, bits(3)}});
  declare(
      {{0, D3DDECLTYPE_FLOAT3, D3DDECLUSAGE_POSITION}, {0, D3DDECLTYPE_FLOAT1, D3DDECLUSAGE_PSIZE, 0, 1}});
  point_in_layout(D3DVECTOR{});
  EXPECT_EQ(result().count(kWhite), 3 * 3);
}

TEST_F(PointSizes, ASpriteReplacesEvenCoordinatesThatTheVertexLacks) {
  set({{D3DRS_POINTSIZE, bits(15)}, {D3DRS_POINTSPRITEENABLE, TRUE}});
  device->SetTexture(0, painted(15, 15, [](int x, int) { return D3DCOLOR_XRGB(0, 0, x); }));
  device->SetTexture(1, painted(15, 15, [](int, int y) { return D3DCOLOR_XRGB(0x40, y, 0); }));
  set_stage(1, {{D3DTSS_COLOROP, D3DTOP_ADD}});
  device->SetFVF(D3DFVF_XYZ | D3DFVF_TEX1);
  point_in_layout(std::array<float, 5>{0, 0, 0.5F, 0.3F, 0.3F});
  expect_pixels(
      [](int x, int y) {
        return std::abs(x - 32) <= 7 && std::abs(y - 32) <= 7 ? position_colour(x - 25, y - 25) : 0;
      },
      0);
}

TEST_F(PointSizes, ASpritesThirdCoordinateIsZero) {
  const VolumeTexture volume = volume_texture(1, 1, 4);
  paint_volume(volume, [](int, int, int z) { return z ? kRed : kGreen; });
  device->SetTexture(0, volume);
  set({{D3DRS_POINTSIZE, bits(5)}, {D3DRS_POINTSPRITEENABLE, TRUE}});
  EXPECT_COLOUR(point({.coordinates = {0.6F, 0.6F, 0.6F, 1}}), kGreen, 0);
}

using BufferUse = FixedFunction;

TEST_F(BufferUse, ALockedBufferDrawsWhatHasBeenWrittenSoFar) {
  for (const auto& [pool, usage] : {std::pair<D3DPOOL, DWORD>{D3DPOOL_DEFAULT, D3DUSAGE_DYNAMIC},
                                    {D3DPOOL_MANAGED, 0},
                                    {D3DPOOL_SYSTEMMEM, 0}}) {
    const VertexBuffer buffer = vertex_buffer(std::vector<Vertex>(8), pool, usage);
    device->SetStreamSource(0, buffer, 0, sizeof(Vertex));
    Vertex* data = nullptr;
    ASSERT_OK(buffer->Lock(0, 0, reinterpret_cast<void**>(&data), 0));
    std::ranges::copy(quad({0, 0, 16, 64}), data);
    EXPECT_OK(device->DrawPrimitive(D3DPT_TRIANGLESTRIP, 0, 2));
    std::ranges::copy(quad({32, 0, 40, 64}), data + 4);
    EXPECT_OK(device->DrawPrimitive(D3DPT_TRIANGLESTRIP, 4, 2));
    EXPECT_EQ(eighths(), "##..#...") << pool;
    EXPECT_OK(buffer->Unlock());
  }
}

TEST_F(BufferUse, ALockedIndexBufferDraws) {
  device->SetStreamSource(0, vertex_buffer(quad({0, 0, 32, 64})), 0, sizeof(Vertex));
  const auto indices = index_buffer({0, 0, 0, 0});
  device->SetIndices(indices);
  WORD* data = nullptr;
  ASSERT_OK(indices->Lock(0, 0, reinterpret_cast<void**>(&data), 0));
  for (WORD i = 0; i < 4; ++i) data[i] = i;
  EXPECT_OK(device->DrawIndexedPrimitive(D3DPT_TRIANGLESTRIP, 0, 0, 4, 0, 2));
  EXPECT_EQ(eighths(), "####....");
  EXPECT_OK(indices->Unlock());
}

TEST_F(BufferUse, PlainAndDiscardingLocksLeaveAPendingDrawItsData) {
  const VertexBuffer buffer = vertex_buffer(quad({0, 0, 8, 64}), D3DPOOL_DEFAULT, D3DUSAGE_DYNAMIC);
  device->SetStreamSource(0, buffer, 0, sizeof(Vertex));
  soft9_hold_queue(device, TRUE);
  LONG left = 0;
  for (const DWORD flags : {0, D3DLOCK_DISCARD, D3DLOCK_DISCARD, 0}) {
    EXPECT_OK(device->DrawPrimitive(D3DPT_TRIANGLESTRIP, 0, 2));
    left += 16;
    overwrite(buffer.get(), quad({left, 0, left + 8, 64}), flags);
  }
  EXPECT_EQ(eighths(), "#.#.#.#.");
}

TEST_F(BufferUse, NoOverwriteDoesNotWaitAndWinsOverDiscard) {
  const VertexBuffer buffer = vertex_buffer(quad({0, 0, 8, 64}), D3DPOOL_DEFAULT, D3DUSAGE_DYNAMIC);
  const Surface surface = target(512, 512);
  device->SetRenderTarget(0, surface);
  device->SetStreamSource(0, buffer, 0, sizeof(Vertex));
  void *before = nullptr, *after = nullptr;
  ASSERT_OK(buffer->Lock(0, 0, &before, 0));
  buffer->Unlock();
  soft9_hold_queue(device, TRUE);
  EXPECT_OK(device->DrawPrimitive(D3DPT_TRIANGLESTRIP, 0, 2));
  for (const DWORD flags : {D3DLOCK_NOOVERWRITE, D3DLOCK_NOOVERWRITE | D3DLOCK_DISCARD}) {
    ASSERT_OK(buffer->Lock(0, 0, &after, flags));
    buffer->Unlock();
    EXPECT_EQ(after, before);
  }
  D3DLOCKED_RECT locked{};
  EXPECT_RESULT(surface->LockRect(&locked, nullptr, D3DLOCK_DONOTWAIT), D3DERR_WASSTILLDRAWING);
}

TEST_F(BufferUse, NoDirtyUpdateHidesNothing) {
  const VertexBuffer buffer = vertex_buffer(std::vector<Vertex>(4));
  overwrite(buffer.get(), quad({0, 0, 32, 64}), D3DLOCK_NO_DIRTY_UPDATE);
  device->SetStreamSource(0, buffer, 0, sizeof(Vertex));
  EXPECT_OK(device->DrawPrimitive(D3DPT_TRIANGLESTRIP, 0, 2));
  EXPECT_EQ(eighths(), "####....");
}

TEST_F(BufferUse, SystemMemoryDrawsAndManagedMemorySurvivesEviction) {
  for (const D3DPOOL pool : {D3DPOOL_SYSTEMMEM, D3DPOOL_MANAGED}) {
    device->SetStreamSource(0, vertex_buffer(quad({0, 0, 32, 64}), pool), 0, sizeof(Vertex));
    device->SetIndices(index_buffer({0, 1, 2, 3}, pool));
    for (int round = 0; round < 2; ++round) {
      EXPECT_OK(device->DrawIndexedPrimitive(D3DPT_TRIANGLESTRIP, 0, 0, 4, 0, 2));
      EXPECT_EQ(eighths(), "####....") << pool;
      EXPECT_OK(device->EvictManagedResources());
    }
  }
}

}  // namespace
