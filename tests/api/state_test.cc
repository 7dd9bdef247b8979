// State, its defaults, and state blocks.
#include "support/api.h"

namespace {

class States : public Api {
 protected:
  DWORD render(D3DRENDERSTATETYPE type) {
    DWORD value = 0xDEAD;
    EXPECT_OK(device->GetRenderState(type, &value));
    return value;
  }
  DWORD stage(DWORD index, D3DTEXTURESTAGESTATETYPE type) {
    DWORD value = 0xDEAD;
    EXPECT_OK(device->GetTextureStageState(index, type, &value));
    return value;
  }
  DWORD sampler(DWORD index, D3DSAMPLERSTATETYPE type) {
    DWORD value = 0xDEAD;
    EXPECT_OK(device->GetSamplerState(index, type, &value));
    return value;
  }
  D3DMATRIX transform(D3DTRANSFORMSTATETYPE type) {
    D3DMATRIX matrix{};
    EXPECT_OK(device->GetTransform(type, &matrix));
    return matrix;
  }
};

TEST_F(States, Defaults) {
  const std::pair<D3DRENDERSTATETYPE, DWORD> defaults[] = {{D3DRS_ZENABLE, 0},
                                                           {D3DRS_FILLMODE, 3},
                                                           {D3DRS_SHADEMODE, 2},
                                                           {D3DRS_ZWRITEENABLE, 1},
                                                           {D3DRS_SRCBLEND, 2},
                                                           {D3DRS_DESTBLEND, 1},
                                                           {D3DRS_CULLMODE, 3},
                                                           {D3DRS_ZFUNC, 4},
                                                           {D3DRS_ALPHAFUNC, 8},
                                                           {D3DRS_ALPHABLENDENABLE, 0},
                                                           {D3DRS_LIGHTING, 1},
                                                           {D3DRS_COLORWRITEENABLE, 15},
                                                           {D3DRS_TEXTUREFACTOR, 0xFFFFFFFF},
                                                           {D3DRS_POINTSIZE, 0x3F800000},
                                                           {D3DRS_STENCILPASS, 1},
                                                           {D3DRS_BLENDOP, 1}};
  for (const auto& [type, value] : defaults) EXPECT_EQ(render(type), value) << type;
  EXPECT_EQ(std::tuple(stage(0, D3DTSS_COLOROP), stage(0, D3DTSS_ALPHAOP), stage(1, D3DTSS_COLOROP),
                       stage(5, D3DTSS_TEXCOORDINDEX), stage(0, D3DTSS_COLORARG1)),
            std::tuple(4U, 2U, 1U, 5U, 2U));
  EXPECT_EQ(std::tuple(sampler(0, D3DSAMP_ADDRESSU), sampler(15, D3DSAMP_MAGFILTER),
                       sampler(D3DVERTEXTEXTURESAMPLER3, D3DSAMP_MIPFILTER)),
            std::tuple(1U, 1U, 0U));
  EXPECT_TRUE(transform(D3DTS_WORLD)._33 == 1 && transform(D3DTS_TEXTURE7)._12 == 0);
  parameters.EnableAutoDepthStencil = TRUE;
  parameters.AutoDepthStencilFormat = D3DFMT_D16;
  open();
  EXPECT_EQ(render(D3DRS_ZENABLE), 1U);
}

TEST_F(States, AreReadBack) {
  D3DMATRIX scale = transform(D3DTS_VIEW), move = scale;
  scale._11 = 2;
  move._41 = 5;
  ASSERT_OK(device->SetTransform(D3DTS_VIEW, &scale));
  ASSERT_OK(device->MultiplyTransform(D3DTS_VIEW, &move));
  EXPECT_EQ(transform(D3DTS_VIEW)._41, 10);

  const Cube faces = cube(4);
  Com<IDirect3DBaseTexture9> bound;
  ASSERT_OK(device->SetTexture(3, faces));
  ASSERT_OK(device->GetTexture(3, bound.out()));
  EXPECT_EQ(bound.get(), faces.get());

  D3DLIGHT9 light{};
  EXPECT_REFUSED(device->GetLight(7, &light), "bad-argument");
  ASSERT_OK(device->LightEnable(7, TRUE));
  ASSERT_OK(device->GetLight(7, &light));
  EXPECT_EQ(light.Type, D3DLIGHT_DIRECTIONAL);

  const D3DMATERIAL9 material{.Emissive = {0.25F, 0.5F, 0.75F, 1}, .Power = 9};
  D3DMATERIAL9 material_back{};
  ASSERT_OK(device->SetMaterial(&material));
  ASSERT_OK(device->GetMaterial(&material_back));
  EXPECT_EQ(std::pair(material_back.Emissive.b, material_back.Power), std::pair(0.75F, 9.0F));

  EXPECT_REFUSED(device->SetViewport(nullptr), "null-argument");
}

TEST_F(States, AnFvfIsADeclaration) {
  constexpr DWORD kFvf = D3DFVF_XYZB2 | D3DFVF_LASTBETA_UBYTE4 | D3DFVF_NORMAL | D3DFVF_SPECULAR |
                         D3DFVF_TEX2 | D3DFVF_TEXCOORDSIZE1(0);
  ASSERT_OK(device->SetFVF(kFvf));
  Com<IDirect3DVertexDeclaration9> declaration;
  ASSERT_OK(device->GetVertexDeclaration(declaration.out()));
  std::array<D3DVERTEXELEMENT9, 16> elements{};
  UINT count = 0;
  ASSERT_OK(declaration->GetDeclaration(elements.data(), &count));
  std::vector<int> offsets;
  for (UINT i = 0; i + 1 < count; ++i) offsets.push_back(elements[i].Offset);
  EXPECT_EQ(offsets, (std::vector{0, 12, 16, 20, 32, 36, 40}));
  DWORD fvf = 0;
  device->GetFVF(&fvf);
  EXPECT_EQ(fvf, kFvf);
  elements[1].Offset = 13;
  EXPECT_FAILS(device->CreateVertexDeclaration(elements.data(), declaration.out()), E_FAIL,
               "bad-declaration");
}

TEST_F(States, BlocksOfEachTypeRestoreTheirShare) {
  for (const D3DSTATEBLOCKTYPE type : {D3DSBT_ALL, D3DSBT_PIXELSTATE, D3DSBT_VERTEXSTATE}) {
    open();
    Com<IDirect3DStateBlock9> block;
    ASSERT_OK(device->CreateStateBlock(type, block.out()));
    const D3DMATRIX zero{};
    device->SetRenderState(D3DRS_ZFUNC, 1);
    device->SetRenderState(D3DRS_CULLMODE, 1);
    device->SetRenderState(D3DRS_SHADEMODE, 1);
    device->SetSamplerState(2, D3DSAMP_MINFILTER, 2);
    device->SetTextureStageState(0, D3DTSS_TEXCOORDINDEX, 1);
    device->SetTransform(D3DTS_WORLD, &zero);
    device->SetTexture(0, texture(4, 4));
    ASSERT_OK(block->Apply());
    Com<IDirect3DBaseTexture9> bound;
    device->GetTexture(0, bound.out());
    EXPECT_EQ(render(D3DRS_ZFUNC) == 4, type != D3DSBT_VERTEXSTATE);
    EXPECT_EQ(sampler(2, D3DSAMP_MINFILTER) == 1, type != D3DSBT_VERTEXSTATE);
    EXPECT_EQ(render(D3DRS_CULLMODE) == 3, type != D3DSBT_PIXELSTATE);
    EXPECT_TRUE(render(D3DRS_SHADEMODE) == 2 && stage(0, D3DTSS_TEXCOORDINDEX) == 0);
    EXPECT_EQ(transform(D3DTS_WORLD)._11 == 1, type == D3DSBT_ALL);
    EXPECT_EQ(bound.get() == nullptr, type == D3DSBT_ALL);
  }
}

TEST_F(States, RecordedBlocks) {
  Com<IDirect3DStateBlock9> block;
  EXPECT_REFUSED(device->EndStateBlock(block.out()), "not-recording");
  ASSERT_OK(device->BeginStateBlock());
  EXPECT_REFUSED(device->BeginStateBlock(), "recording");
  EXPECT_REFUSED(device->CreateStateBlock(D3DSBT_ALL, block.out()), "recording");
  device->SetRenderState(D3DRS_ALPHAREF, 7);
  ASSERT_OK(device->EndStateBlock(block.out()));
  EXPECT_EQ(render(D3DRS_ALPHAREF), 0U);
  device->SetRenderState(D3DRS_STENCILREF, 3);
  ASSERT_OK(block->Apply());
  EXPECT_TRUE(render(D3DRS_ALPHAREF) == 7 && render(D3DRS_STENCILREF) == 3);
  device->SetRenderState(D3DRS_ALPHAREF, 8);
  ASSERT_OK(block->Capture());
  device->SetRenderState(D3DRS_ALPHAREF, 9);
  device->SetRenderState(D3DRS_STENCILREF, 4);
  ASSERT_OK(block->Apply());
  EXPECT_TRUE(render(D3DRS_ALPHAREF) == 8 && render(D3DRS_STENCILREF) == 4);
}

TEST_F(States, ARecordedBlockHoldsALightsSwitchAndParametersApart) {
  const D3DLIGHT9 spot{.Type = D3DLIGHT_SPOT}, point{.Type = D3DLIGHT_POINT};
  const auto light_at = [&](DWORD index) {
    D3DLIGHT9 light{};
    BOOL enabled = FALSE;
    EXPECT_OK(device->GetLight(index, &light));
    EXPECT_OK(device->GetLightEnable(index, &enabled));
    return std::pair(light.Type, enabled != FALSE);
  };
  device->SetLight(0, &spot);
  device->LightEnable(1, TRUE);
  Com<IDirect3DStateBlock9> block;
  device->BeginStateBlock();
  device->LightEnable(0, TRUE);
  device->SetLight(1, &point);
  device->LightEnable(2, TRUE);
  ASSERT_OK(device->EndStateBlock(block.out()));
  EXPECT_EQ(light_at(0), std::pair(D3DLIGHT_SPOT, false));

  ASSERT_OK(block->Apply());
  EXPECT_EQ(light_at(0), std::pair(D3DLIGHT_SPOT, true));
  EXPECT_EQ(light_at(1), std::pair(D3DLIGHT_POINT, true));
  EXPECT_EQ(light_at(2), std::pair(D3DLIGHT_DIRECTIONAL, true));

  device->LightEnable(0, FALSE);
  ASSERT_OK(block->Capture());
  device->SetLight(0, &point);
  device->LightEnable(0, TRUE);
  ASSERT_OK(block->Apply());
  EXPECT_EQ(light_at(0), std::pair(D3DLIGHT_POINT, false));
}

}  // namespace
