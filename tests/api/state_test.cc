// State, its defaults, and state blocks.
#include <bit>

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

// The renderer reads its state from the device, so it cannot tell that a default is wrong.
TEST_F(States, RenderDefaults) {
  const auto expect = [&](DWORD value, std::initializer_list<D3DRENDERSTATETYPE> types) {
    for (const D3DRENDERSTATETYPE type : types) EXPECT_EQ(render(type), value) << "state " << type;
  };
  expect(TRUE, {D3DRS_ZWRITEENABLE, D3DRS_LASTPIXEL, D3DRS_CLIPPING, D3DRS_LIGHTING, D3DRS_COLORVERTEX,
                D3DRS_LOCALVIEWER, D3DRS_MULTISAMPLEANTIALIAS});
  expect(FALSE, {D3DRS_ZENABLE, D3DRS_ALPHATESTENABLE, D3DRS_ALPHABLENDENABLE, D3DRS_SEPARATEALPHABLENDENABLE,
                 D3DRS_DITHERENABLE, D3DRS_FOGENABLE, D3DRS_RANGEFOGENABLE, D3DRS_SPECULARENABLE,
                 D3DRS_STENCILENABLE, D3DRS_TWOSIDEDSTENCILMODE, D3DRS_NORMALIZENORMALS,
                 D3DRS_POINTSPRITEENABLE, D3DRS_POINTSCALEENABLE, D3DRS_INDEXEDVERTEXBLENDENABLE,
                 D3DRS_SCISSORTESTENABLE, D3DRS_SRGBWRITEENABLE});
  expect(0, {D3DRS_ALPHAREF, D3DRS_STENCILREF, D3DRS_AMBIENT, D3DRS_FOGCOLOR, D3DRS_FOGSTART, D3DRS_WRAP0,
             D3DRS_WRAP15, D3DRS_CLIPPLANEENABLE, D3DRS_POINTSCALE_B, D3DRS_POINTSCALE_C, D3DRS_TWEENFACTOR,
             D3DRS_DEPTHBIAS, D3DRS_SLOPESCALEDEPTHBIAS});
  expect(std::bit_cast<DWORD>(1.0F),
         {D3DRS_FOGEND, D3DRS_FOGDENSITY, D3DRS_POINTSIZE, D3DRS_POINTSIZE_MIN, D3DRS_POINTSCALE_A});
  expect(std::bit_cast<DWORD>(caps().MaxPointSize), {D3DRS_POINTSIZE_MAX});
  expect(0xFFFFFFFF, {D3DRS_TEXTUREFACTOR, D3DRS_BLENDFACTOR, D3DRS_STENCILMASK, D3DRS_STENCILWRITEMASK,
                      D3DRS_MULTISAMPLEMASK});
  expect(0xF,
         {D3DRS_COLORWRITEENABLE, D3DRS_COLORWRITEENABLE1, D3DRS_COLORWRITEENABLE2, D3DRS_COLORWRITEENABLE3});
  expect(D3DFILL_SOLID, {D3DRS_FILLMODE});
  expect(D3DSHADE_GOURAUD, {D3DRS_SHADEMODE});
  expect(D3DCULL_CCW, {D3DRS_CULLMODE});
  expect(D3DVBF_DISABLE, {D3DRS_VERTEXBLEND});
  expect(D3DFOG_NONE, {D3DRS_FOGVERTEXMODE, D3DRS_FOGTABLEMODE});
  expect(D3DMCS_COLOR1, {D3DRS_DIFFUSEMATERIALSOURCE});
  expect(D3DMCS_COLOR2, {D3DRS_SPECULARMATERIALSOURCE});
  expect(D3DMCS_MATERIAL, {D3DRS_AMBIENTMATERIALSOURCE, D3DRS_EMISSIVEMATERIALSOURCE});
  expect(D3DCMP_LESSEQUAL, {D3DRS_ZFUNC});
  expect(D3DCMP_ALWAYS, {D3DRS_ALPHAFUNC, D3DRS_STENCILFUNC, D3DRS_CCW_STENCILFUNC});
  expect(D3DSTENCILOP_KEEP, {D3DRS_STENCILFAIL, D3DRS_STENCILZFAIL, D3DRS_STENCILPASS, D3DRS_CCW_STENCILFAIL,
                             D3DRS_CCW_STENCILZFAIL, D3DRS_CCW_STENCILPASS});
  expect(D3DBLEND_ONE, {D3DRS_SRCBLEND, D3DRS_SRCBLENDALPHA});
  expect(D3DBLEND_ZERO, {D3DRS_DESTBLEND, D3DRS_DESTBLENDALPHA});
  expect(D3DBLENDOP_ADD, {D3DRS_BLENDOP, D3DRS_BLENDOPALPHA});

  parameters.EnableAutoDepthStencil = TRUE;
  parameters.AutoDepthStencilFormat = D3DFMT_D16;
  open();
  expect(D3DZB_TRUE, {D3DRS_ZENABLE});
}

TEST_F(States, StageDefaults) {
  for (DWORD i = 0; i < 8; ++i) {
    const auto expect = [&](DWORD value, std::initializer_list<D3DTEXTURESTAGESTATETYPE> types) {
      for (const D3DTEXTURESTAGESTATETYPE type : types)
        EXPECT_EQ(stage(i, type), value) << "stage " << i << ", state " << type;
    };
    expect(i == 0 ? D3DTOP_MODULATE : D3DTOP_DISABLE, {D3DTSS_COLOROP});
    expect(i == 0 ? D3DTOP_SELECTARG1 : D3DTOP_DISABLE, {D3DTSS_ALPHAOP});
    expect(D3DTA_TEXTURE, {D3DTSS_COLORARG1, D3DTSS_ALPHAARG1});
    expect(D3DTA_CURRENT,
           {D3DTSS_COLORARG0, D3DTSS_COLORARG2, D3DTSS_ALPHAARG0, D3DTSS_ALPHAARG2, D3DTSS_RESULTARG});
    expect(i, {D3DTSS_TEXCOORDINDEX});
    expect(D3DTTFF_DISABLE, {D3DTSS_TEXTURETRANSFORMFLAGS});
    expect(0, {D3DTSS_BUMPENVMAT00, D3DTSS_BUMPENVMAT11, D3DTSS_BUMPENVLSCALE, D3DTSS_BUMPENVLOFFSET});
  }
}

TEST_F(States, SamplerDefaults) {
  for (const DWORD i : {0, 15, D3DVERTEXTEXTURESAMPLER3}) {
    const auto expect = [&](DWORD value, std::initializer_list<D3DSAMPLERSTATETYPE> types) {
      for (const D3DSAMPLERSTATETYPE type : types)
        EXPECT_EQ(sampler(i, type), value) << "sampler " << i << ", state " << type;
    };
    expect(D3DTADDRESS_WRAP, {D3DSAMP_ADDRESSU, D3DSAMP_ADDRESSV, D3DSAMP_ADDRESSW});
    expect(D3DTEXF_POINT, {D3DSAMP_MAGFILTER, D3DSAMP_MINFILTER});
    expect(D3DTEXF_NONE, {D3DSAMP_MIPFILTER});
    expect(1, {D3DSAMP_MAXANISOTROPY});
    expect(0, {D3DSAMP_BORDERCOLOR, D3DSAMP_MIPMAPLODBIAS, D3DSAMP_MAXMIPLEVEL, D3DSAMP_SRGBTEXTURE});
  }
}

TEST_F(States, TransformsStartAsTheIdentity) {
  for (const D3DTRANSFORMSTATETYPE type :
       {D3DTS_WORLD, D3DTS_WORLD3, D3DTS_VIEW, D3DTS_PROJECTION, D3DTS_TEXTURE7})
    for (int row = 0; row < 4; ++row)
      for (int column = 0; column < 4; ++column)
        EXPECT_EQ(transform(type).m[row][column], row == column ? 1 : 0) << type;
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
    device->SetRenderState(D3DRS_ZFUNC, D3DCMP_NEVER);
    device->SetRenderState(D3DRS_CULLMODE, D3DCULL_NONE);
    device->SetRenderState(D3DRS_SHADEMODE, D3DSHADE_FLAT);
    device->SetSamplerState(2, D3DSAMP_MINFILTER, D3DTEXF_LINEAR);
    device->SetTextureStageState(0, D3DTSS_TEXCOORDINDEX, 1);
    device->SetTransform(D3DTS_WORLD, &zero);
    device->SetTexture(0, texture(4, 4));
    ASSERT_OK(block->Apply());
    Com<IDirect3DBaseTexture9> bound;
    device->GetTexture(0, bound.out());
    EXPECT_EQ(render(D3DRS_ZFUNC) == D3DCMP_LESSEQUAL, type != D3DSBT_VERTEXSTATE);
    EXPECT_EQ(sampler(2, D3DSAMP_MINFILTER) == D3DTEXF_POINT, type != D3DSBT_VERTEXSTATE);
    EXPECT_EQ(render(D3DRS_CULLMODE) == D3DCULL_CCW, type != D3DSBT_PIXELSTATE);
    EXPECT_TRUE(render(D3DRS_SHADEMODE) == D3DSHADE_GOURAUD && stage(0, D3DTSS_TEXCOORDINDEX) == 0);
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

TEST_F(States, BlendingFvfsHaveWindowsElements) {
  const auto types = [&](DWORD fvf) {
    Com<IDirect3DVertexDeclaration9> declaration;
    std::array<D3DVERTEXELEMENT9, 4> elements{};
    UINT count = 0;
    device->SetFVF(fvf);
    device->GetVertexDeclaration(declaration.out());
    declaration->GetDeclaration(elements.data(), &count);
    return std::pair<int, int>(elements[1].Type, elements[2].Type);
  };
  using Types = std::pair<int, int>;
  EXPECT_EQ(types(D3DFVF_XYZB2 | D3DFVF_LASTBETA_D3DCOLOR), Types(D3DDECLTYPE_D3DCOLOR, D3DDECLTYPE_UBYTE4));
  EXPECT_EQ(types(D3DFVF_XYZB3 | D3DFVF_LASTBETA_D3DCOLOR), Types(D3DDECLTYPE_FLOAT2, D3DDECLTYPE_D3DCOLOR));
  EXPECT_EQ(types(D3DFVF_XYZB5), Types(D3DDECLTYPE_FLOAT4, D3DDECLTYPE_FLOAT1));
  EXPECT_EQ(types(D3DFVF_XYZB5 | D3DFVF_LASTBETA_UBYTE4), Types(D3DDECLTYPE_FLOAT4, D3DDECLTYPE_UBYTE4));
}

TEST_F(States, ABlockThatCapturesNoDeclarationForgetsItsOld) {
  Com<IDirect3DStateBlock9> block;
  device->SetFVF(D3DFVF_XYZ);
  ASSERT_OK(device->CreateStateBlock(D3DSBT_VERTEXSTATE, block.out()));
  device->SetVertexDeclaration(nullptr);
  ASSERT_OK(block->Capture());
  device->SetFVF(D3DFVF_XYZRHW);
  ASSERT_OK(block->Apply());
  DWORD fvf = 0;
  device->GetFVF(&fvf);
  EXPECT_EQ(fvf, DWORD{D3DFVF_XYZRHW});
}

TEST_F(States, OnlyARecordedBlockCapturesStreamOffsetsAgain) {
  Com<IDirect3DVertexBuffer9> buffer, bound;
  ASSERT_OK(device->CreateVertexBuffer(64, 0, 0, D3DPOOL_MANAGED, buffer.out(), nullptr));
  Com<IDirect3DStateBlock9> all, recorded;
  device->SetStreamSource(0, buffer, 4, 12);
  ASSERT_OK(device->CreateStateBlock(D3DSBT_ALL, all.out()));
  device->BeginStateBlock();
  device->SetStreamSource(0, buffer, 4, 12);
  ASSERT_OK(device->EndStateBlock(recorded.out()));
  for (const auto& [block, offset] : {std::pair{all.get(), 4U}, {recorded.get(), 8U}}) {
    device->SetStreamSource(0, buffer, 8, 16);
    block->Capture();
    device->SetStreamSource(0, buffer, 0, 20);
    block->Apply();
    std::pair<UINT, UINT> got;
    device->GetStreamSource(0, bound.out(), &got.first, &got.second);
    EXPECT_EQ(got, std::pair(offset, 16U));
  }
}

}  // namespace
