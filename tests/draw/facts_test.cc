// Calls that Windows lets pass, and that real programs therefore make.
#include "support/fixed_function.h"

namespace {

using Tolerated = FixedFunction;

TEST_F(Tolerated, AViewportWithNoDepthRangeStillSortsByDepth) {
  const Surface buffer = use_depth(D3DFMT_D24S8);
  for (const auto& [min_z, max_z] : {std::pair{0.0F, 0.0F}, {0.5F, 0.25F}}) {
    const D3DVIEWPORT9 viewport{0, 0, 64, 64, min_z, max_z};
    ASSERT_OK(device->SetViewport(&viewport));
    device->Clear(0, nullptr, D3DCLEAR_ZBUFFER, 0, 1, 0);
    draw_model(square(0.25F, 0.25F, kGreen));
    draw_model(square(0.75F, 0.75F, kRed));
    EXPECT_EQ(result().count(kGreen), 64 * 64) << min_z;
  }
}

TEST_F(Tolerated, AStagePastTheLastMeansTheLast) {
  DWORD value = 0;
  EXPECT_OK(device->SetTextureStageState(8, D3DTSS_COLOROP, D3DTOP_ADD));
  EXPECT_OK(device->GetTextureStageState(7, D3DTSS_COLOROP, &value));
  EXPECT_EQ(value, DWORD{D3DTOP_ADD});
  set_stage(7, {{D3DTSS_COLOROP, D3DTOP_SUBTRACT}});
  EXPECT_OK(device->GetTextureStageState(0xFFFFFFFF, D3DTSS_COLOROP, &value));
  EXPECT_EQ(value, DWORD{D3DTOP_SUBTRACT});
}

TEST_F(Tolerated, AClipPlanePastTheLastMeansTheLast) {
  const DWORD last = caps().MaxUserClipPlanes - 1;
  const std::array<float, 4> first{1, 2, 3, 4}, second{5, 6, 7, 8};
  std::array<float, 4> got{};
  EXPECT_OK(device->SetClipPlane(last + 1, first.data()));
  EXPECT_OK(device->GetClipPlane(last, got.data()));
  EXPECT_EQ(got, first);
  EXPECT_OK(device->SetClipPlane(last, second.data()));
  EXPECT_OK(device->GetClipPlane(0xFFFFFFFF, got.data()));
  EXPECT_EQ(got, second);
}

TEST_F(Tolerated, AnUnboundStreamIsStillReadUntilEndScene) {
  std::vector<Vertex> v(1);
  for (const Vertex& corner : quad({0, 0, 16, 64})) v.push_back(corner);
  for (const Vertex& corner : quad({48, 0, 64, 64})) v.push_back(corner);
  device->SetStreamSource(0, vertex_buffer(v), sizeof(Vertex), sizeof(Vertex));  // its only owner
  ASSERT_OK(device->BeginScene());
  EXPECT_OK(device->DrawPrimitive(D3DPT_TRIANGLESTRIP, 0, 2));
  EXPECT_OK(device->SetStreamSource(0, nullptr, 0, 0));

  VertexBuffer bound;
  UINT offset = 0, stride = 0;
  EXPECT_OK(device->GetStreamSource(0, bound.out(), &offset, &stride));
  EXPECT_EQ(bound.get(), nullptr);
  EXPECT_EQ(offset, sizeof(Vertex));
  EXPECT_EQ(stride, sizeof(Vertex));

  EXPECT_OK(device->DrawPrimitive(D3DPT_TRIANGLESTRIP, 4, 2));
  ASSERT_OK(device->EndScene());
  EXPECT_EQ(eighths(), "##....##");

  ASSERT_OK(device->BeginScene());
  device->DrawPrimitive(D3DPT_TRIANGLESTRIP, 0, 2);
  ASSERT_OK(device->EndScene());
  EXPECT_EQ(eighths(), "........");
}

TEST_F(Tolerated, DrawsFromTheCallersMemoryUnbindEvenWhenTheyFail) {
  const std::vector<Vertex> v = quad({0, 0, 64, 64});
  const WORD indices[] = {0, 1, 2};
  const auto bind_both = [&] {
    device->SetStreamSource(0, vertex_buffer(v), 0, sizeof(Vertex));
    device->SetIndices(index_buffer({0, 1, 2}));
  };
  VertexBuffer stream;
  Com<IDirect3DIndexBuffer9> bound_indices;
  UINT offset = 0, stride = 0;
  device->SetVertexDeclaration(nullptr);

  bind_both();
  EXPECT_RESULT(device->DrawPrimitiveUP(D3DPT_TRIANGLELIST, 1, v.data(), sizeof(Vertex)), D3DERR_INVALIDCALL);
  device->GetStreamSource(0, stream.out(), &offset, &stride);
  EXPECT_EQ(stream.get(), nullptr);

  bind_both();
  EXPECT_RESULT(device->DrawIndexedPrimitiveUP(D3DPT_TRIANGLELIST, 0, 3, 1, indices, D3DFMT_INDEX16, v.data(),
                                               sizeof(Vertex)),
                D3DERR_INVALIDCALL);
  device->GetStreamSource(0, stream.out(), &offset, &stride);
  device->GetIndices(bound_indices.out());
  EXPECT_EQ(stream.get(), nullptr);
  EXPECT_EQ(bound_indices.get(), nullptr);
}

TEST_F(Tolerated, AnIndexedDrawOfNoVerticesDoesNothing) {
  device->SetStreamSource(0, vertex_buffer(quad({0, 0, 64, 64})), 0, sizeof(Vertex));
  device->SetIndices(index_buffer({0, 1, 2, 3}));
  for (const UINT primitives : {2U, 4294967292U})
    EXPECT_OK(device->DrawIndexedPrimitive(D3DPT_TRIANGLESTRIP, 0, 0, 0, 0, primitives));
  EXPECT_EQ(result().count(0), 64 * 64);
}

TEST_F(Tolerated, ADeclarationMayBeLongerThanTheStride) {
  struct Short {
    float x, y, z, rhw;
    D3DCOLOR diffuse;
  };
  std::vector<Short> v;
  for (const Vertex& corner : quad({0, 0, 32, 64})) v.push_back({corner.x, corner.y, 0, 1, kGreen});
  v.shrink_to_fit();  // so that a sanitizer sees a read past the end
  device->SetFVF(D3DFVF_XYZRHW | D3DFVF_DIFFUSE | D3DFVF_SPECULAR);
  EXPECT_OK(device->DrawPrimitiveUP(D3DPT_TRIANGLESTRIP, 2, v.data(), sizeof(Short)));
  EXPECT_EQ(result().count(kGreen), 32 * 64);

  clear();
  device->SetStreamSource(0, vertex_buffer(v), 0, sizeof(Short));
  EXPECT_OK(device->DrawPrimitive(D3DPT_TRIANGLESTRIP, 0, 2));
  EXPECT_EQ(result().count(kGreen), 32 * 64);
}

TEST_F(Tolerated, WhatLiesPastTheVertexDataReadsAsZero) {
  const Vertex v{32, 32, 0, 1, kGreen};
  device->SetFVF(D3DFVF_XYZRHW | D3DFVF_DIFFUSE);
  clear(kRed);
  EXPECT_OK(device->DrawPrimitiveUP(D3DPT_POINTLIST, 1, &v, 16));
  EXPECT_COLOUR(result()(32, 32), 0, 0);
}

TEST_F(Tolerated, AMaskedTargetOfOnePixelDoesNotCropDepth) {
  const auto depths_written = [&](UINT side, DWORD colour_writes) {
    device->SetRenderTarget(0, target(32, 32));
    const Surface buffer = use_depth(D3DFMT_D16_LOCKABLE, 32);
    device->SetRenderTarget(0, target(side, side));
    const D3DVIEWPORT9 viewport{0, 0, 32, 32, 0, 1};
    EXPECT_OK(device->SetViewport(&viewport));
    set({{D3DRS_COLORWRITEENABLE, colour_writes}});
    draw_model(square());
    const Locked locked(buffer);
    return std::count_if(locked.row<WORD>(), locked.row<WORD>(32), [](WORD z) { return z != 0xFFFF; });
  };
  EXPECT_EQ(depths_written(1, 0), 32 * 32);
  EXPECT_EQ(depths_written(2, 0), 2 * 2);
  EXPECT_EQ(depths_written(1, 15), 1);
}

TEST_F(Tolerated, WithoutMultisamplingTheQualityIsIgnored) {
  Surface surface;
  EXPECT_OK(device->CreateDepthStencilSurface(64, 64, D3DFMT_D24S8, D3DMULTISAMPLE_NONE, 1, FALSE,
                                              surface.out(), nullptr));
  EXPECT_OK(device->CreateRenderTarget(64, 64, kArgb, D3DMULTISAMPLE_NONE, 1, FALSE, surface.out(), nullptr));
}

TEST_F(Tolerated, WithSpecularOffALitVertexKeepsItsSecondColour) {
  set({{D3DRS_LIGHTING, TRUE}});
  select_argument(0, D3DTA_SPECULAR);
  EXPECT_COLOUR(point({.specular = 0x80402010}), 0x80402010, 0);
}

TEST_F(Tolerated, ALineEndsWhereThreeVendorsEndIt) {
  draw(D3DPT_LINELIST, {{9.8F, 5}, {20.51F, 5}});
  expect_pixels([](int x, int y) { return y == 5 && x >= 10 && x <= 20 ? kWhite : 0; }, 0);
}

TEST_F(Tolerated, TheClipStatusReadsBack) {
  const D3DCLIPSTATUS9 status{D3DCS_LEFT | D3DCS_PLANE2, D3DCS_TOP};
  D3DCLIPSTATUS9 got{};
  EXPECT_OK(device->SetClipStatus(&status));
  EXPECT_OK(device->GetClipStatus(&got));
  EXPECT_EQ(got.ClipUnion, status.ClipUnion);
  EXPECT_EQ(got.ClipIntersection, status.ClipIntersection);
}

TEST_F(Tolerated, MisalignedAndUnusedElementsGiveEFail) {
  Declaration declaration;
  for (const WORD offset : {13, 14, 15})
    EXPECT_RESULT(try_to_declare({{0, D3DDECLTYPE_FLOAT3, D3DDECLUSAGE_POSITION},
                                  {offset, D3DDECLTYPE_D3DCOLOR, D3DDECLUSAGE_COLOR}},
                                 declaration),
                  E_FAIL);
  EXPECT_RESULT(try_to_declare({{0, D3DDECLTYPE_FLOAT3, D3DDECLUSAGE_POSITION},
                                {12, D3DDECLTYPE_UNUSED, D3DDECLUSAGE_COLOR}},
                               declaration),
                E_FAIL);
}

TEST_F(Tolerated, ADeclarationOfOnlyAPositionReadsBackAsAnFvf) {
  DWORD fvf = 0;
  declare({{0, D3DDECLTYPE_FLOAT3, D3DDECLUSAGE_POSITION}});
  EXPECT_OK(device->GetFVF(&fvf));
  EXPECT_EQ(fvf, DWORD{D3DFVF_XYZ});
  declare({{0, D3DDECLTYPE_FLOAT4, D3DDECLUSAGE_POSITIONT}});
  EXPECT_OK(device->GetFVF(&fvf));
  EXPECT_EQ(fvf, DWORD{D3DFVF_XYZRHW});
}

TEST_F(Tolerated, AStateBlockWithNoDeclarationLeavesTheDevicesAlone) {
  for (const D3DSTATEBLOCKTYPE type : {D3DSBT_ALL, D3DSBT_VERTEXSTATE}) {
    Com<IDirect3DStateBlock9> block;
    device->SetVertexDeclaration(nullptr);
    ASSERT_OK(device->CreateStateBlock(type, block.out()));
    device->SetFVF(D3DFVF_XYZRHW | kAttributesFvf);
    EXPECT_OK(block->Apply());
    fill();
    EXPECT_EQ(eighths(), "########");
  }
}

TEST_F(Tolerated, SetTextureDoesNotCallThroughTheVtable) {
  const Texture t = solid(kGreen);
  void* const empty_table[32] = {};
  void* const object = t.get();
  const void* original = nullptr;
  const void* const replacement = empty_table;
  std::memcpy(&original, object, sizeof original);
  std::memcpy(object, &replacement, sizeof replacement);
  EXPECT_OK(device->SetTexture(0, t));
  EXPECT_OK(device->SetTexture(0, nullptr));
  EXPECT_OK(device->SetTexture(0, t));
  std::memcpy(object, &original, sizeof original);
  EXPECT_COLOUR(flat_quad(), kGreen, 0);
}

TEST_F(Tolerated, ADynamicDepthTextureCanBeLocked) {
  for (const D3DFORMAT format : {D3DFMT_D16, D3DFMT_D24S8}) {
    const Texture t = texture(8, 8, 1, D3DUSAGE_DYNAMIC, D3DPOOL_DEFAULT, format);
    D3DLOCKED_RECT locked{};
    ASSERT_OK(t->LockRect(0, &locked, nullptr, 0));
    EXPECT_EQ(locked.Pitch, format == D3DFMT_D16 ? 16 : 32);
    EXPECT_OK(t->UnlockRect(0));
  }
}

TEST_F(Tolerated, ScratchHoldsAnyFormatInEveryKindOfTexture) {
  for (const D3DFORMAT format : {D3DFMT_R3G3B2, D3DFMT_A8P8, D3DFMT_CxV8U8, D3DFMT_DXT2, D3DFMT_YUY2,
                                 D3DFMT_UYVY, D3DFMT_R8G8_B8G8, D3DFMT_G8R8_G8B8}) {
    SCOPED_TRACE(format);
    Texture flat;
    Cube faces;
    VolumeTexture volume;
    EXPECT_OK(device->CreateTexture(8, 8, 1, 0, format, D3DPOOL_SCRATCH, flat.out(), nullptr));
    EXPECT_OK(device->CreateCubeTexture(8, 1, 0, format, D3DPOOL_SCRATCH, faces.out(), nullptr));
    EXPECT_OK(device->CreateVolumeTexture(8, 8, 2, 1, 0, format, D3DPOOL_SCRATCH, volume.out(), nullptr));
  }
}

class NullReference : public FixedFunction {
 protected:
  void open_null(D3DPRESENT_PARAMETERS wanted) {
    ASSERT_OK(d3d->CreateDevice(0, D3DDEVTYPE_NULLREF, nullptr, D3DCREATE_SOFTWARE_VERTEXPROCESSING, &wanted,
                                device.out()));
  }
};

TEST_F(NullReference, NeedsNoWindowAndNoValidParameters) {
  for (const D3DPRESENT_PARAMETERS& wanted : {D3DPRESENT_PARAMETERS{},
                                              {.Windowed = TRUE},
                                              {.BackBufferWidth = 1,
                                              .BackBufferHeight = 1,
                                              .BackBufferFormat = D3DFMT_DXT1,
                                              .BackBufferCount = 99}}) {
    ASSERT_NO_FATAL_FAILURE(open_null(wanted));
    D3DDEVICE_CREATION_PARAMETERS made{};
    EXPECT_OK(device->GetCreationParameters(&made));
    EXPECT_EQ(made.DeviceType, D3DDEVTYPE_NULLREF);
  }
}

TEST_F(NullReference, CreatesResourcesThatHoldTheirData) {
  ASSERT_NO_FATAL_FAILURE(open_null({}));
  for (const D3DPOOL pool : {D3DPOOL_SCRATCH, D3DPOOL_SYSTEMMEM, D3DPOOL_MANAGED}) {
    const Texture t = texture(8, 8, 0, 0, pool);
    paint(level_of(t), position_colour);
    EXPECT_EQ(read(level_of(t))(3, 5), position_colour(3, 5));
    EXPECT_EQ(cube(8, 0, 0, pool)->GetLevelCount(), 4U);
    EXPECT_EQ(volume_texture(8, 8, 8, 0, pool)->GetLevelCount(), 4U);
  }
  vertex_buffer(square(), D3DPOOL_SYSTEMMEM);
  index_buffer({0, 1, 2}, D3DPOOL_SYSTEMMEM);
}

TEST_F(NullReference, DrawsNothing) {
  ASSERT_NO_FATAL_FAILURE(open_null(parameters));
  prepare();
  const Surface surface = target(64, 64);
  paint(surface, kGreen);
  ASSERT_OK(device->SetRenderTarget(0, surface));
  fill();
  EXPECT_OK(device->Present(nullptr, nullptr, nullptr, nullptr));
  EXPECT_COLOUR(Locked(surface).row<D3DCOLOR>(9)[9], kGreen, 0);
}

#if defined(_WIN32) && defined(__i386__)
TEST_F(Tolerated, CreateDeviceSetsTheX87ToSinglePrecisionUnlessToldNotTo) {
  const auto word_after = [&](DWORD flags) {
    WORD word = 0x027B;  // double precision, and division by zero unmasked
    __asm__ volatile("fnclex; fldcw %0" : : "m"(word));
    open("windows", false, flags);
    __asm__ volatile("fnstcw %0; fninit" : "=m"(word));
    return word & 0x033F;
  };
  EXPECT_EQ(word_after(0), 0x003F);
  EXPECT_EQ(word_after(D3DCREATE_FPU_PRESERVE), 0x023B);
}
#endif

}  // namespace
