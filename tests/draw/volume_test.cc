#include "support/fixed_function.h"

namespace {

class Volumes : public FixedFunction {
 protected:
  using Volume = Com<IDirect3DVolume9>;

  static D3DCOLOR numbered(int x, int y, int z) { return D3DCOLOR_XRGB(16 * x, 16 * y, 16 * z); }
  static Volume volume_of(IDirect3DVolumeTexture9* t, UINT level = 0) {
    Volume volume;
    if (FAILED(t->GetVolumeLevel(level, volume.out()))) throw std::runtime_error("GetVolumeLevel failed");
    return volume;
  }
  static void paint_flat(IDirect3DVolumeTexture9* t, D3DCOLOR colour, UINT level = 0, DWORD flags = 0) {
    paint_volume(
        t, [=](int, int, int) { return colour; }, level, flags);
  }

  HRESULT try_volume(UINT width, UINT height, UINT slices, DWORD usage, D3DFORMAT format, D3DPOOL pool) {
    VolumeTexture t;
    return device->CreateVolumeTexture(width, height, slices, 1, usage, format, pool, t.out(), nullptr);
  }

  // Of a volume that is 8 a side.
  D3DCOLOR texel(IDirect3DVolumeTexture9* t, int x, int y, int z) {
    const auto centre = [](int i) { return (static_cast<float>(i) + 0.5F) / 8; };
    device->SetTexture(0, t);
    return texel_at(centre(x), centre(y), centre(z));
  }
};

TEST_F(Volumes, AreInTheCaps) {
  const DWORD both = D3DPTEXTURECAPS_VOLUMEMAP | D3DPTEXTURECAPS_MIPVOLUMEMAP;
  EXPECT_EQ(caps().TextureCaps & both, both);
  EXPECT_EQ(caps().VolumeTextureAddressCaps, 0x3FU);
  const UINT most = caps().MaxVolumeExtent;
  EXPECT_OK(try_volume(1, 1, most, 0, kArgb, D3DPOOL_MANAGED));
  EXPECT_RESULT(try_volume(1, 1, most + 1, 0, kArgb, D3DPOOL_MANAGED), D3DERR_INVALIDCALL);
}

TEST_F(Volumes, EachSideHalvesDownToOne) {
  const VolumeTexture t = volume_texture(5, 2, 12, 0, D3DPOOL_SYSTEMMEM, D3DFMT_R5G6B5);
  EXPECT_EQ(t->GetType(), D3DRTYPE_VOLUMETEXTURE);
  ASSERT_EQ(t->GetLevelCount(), 4U);
  const std::array<UINT, 3> sizes[] = {{5, 2, 12}, {2, 1, 6}, {1, 1, 3}, {1, 1, 1}};
  D3DVOLUME_DESC desc{};
  for (UINT level = 0; level < 4; ++level) {
    EXPECT_OK(volume_of(t, level)->GetDesc(&desc));
    EXPECT_EQ((std::array{desc.Width, desc.Height, desc.Depth}), sizes[level]);
    EXPECT_EQ(std::tuple(desc.Format, desc.Type, desc.Pool),
              std::tuple(D3DFMT_R5G6B5, D3DRTYPE_VOLUME, D3DPOOL_SYSTEMMEM));
  }
  Volume none;
  EXPECT_RESULT(t->GetLevelDesc(4, &desc), D3DERR_INVALIDCALL);
  EXPECT_RESULT(t->GetVolumeLevel(4, none.out()), D3DERR_INVALIDCALL);
}

TEST_F(Volumes, BadCreationsAreRefused) {
  EXPECT_RESULT(try_volume(4, 4, 0, 0, kArgb, D3DPOOL_MANAGED), D3DERR_INVALIDCALL);
  EXPECT_RESULT(try_volume(0, 4, 4, 0, kArgb, D3DPOOL_MANAGED), D3DERR_INVALIDCALL);
  EXPECT_RESULT(try_volume(4, 4, 4, D3DUSAGE_DYNAMIC, kArgb, D3DPOOL_MANAGED), D3DERR_INVALIDCALL);
  EXPECT_RESULT(try_volume(4, 4, 4, D3DUSAGE_DEPTHSTENCIL, D3DFMT_D24S8, D3DPOOL_DEFAULT),
                D3DERR_INVALIDCALL);
  for (const DWORD usage : {D3DUSAGE_RENDERTARGET, D3DUSAGE_AUTOGENMIPMAP})
    EXPECT_RESULT(try_volume(4, 4, 4, usage, kArgb, D3DPOOL_DEFAULT), D3DERR_INVALIDCALL) << usage;
  EXPECT_RESULT(device->CreateVolumeTexture(4, 4, 4, 1, 0, kArgb, D3DPOOL_MANAGED, nullptr, nullptr),
                D3DERR_INVALIDCALL);
  EXPECT_RESULT(try_volume(2048, 2048, 2048, 0, kArgb, D3DPOOL_DEFAULT), D3DERR_OUTOFVIDEOMEMORY);
}

TEST_F(Volumes, OneInTheDefaultPoolHoldsUpReset) {
  VolumeTexture t = volume_texture(4, 4, 4, 1, D3DPOOL_DEFAULT);
  EXPECT_REFUSED(device->Reset(&parameters), "resources-held");
  t.reset();
  EXPECT_OK(device->Reset(&parameters));
}

TEST_F(Volumes, ALevelBelongsToItsTextureAndCountsOnIt) {
  VolumeTexture t = volume_texture(4, 4, 4, 2);
  const Volume volume = volume_of(t, 1);
  EXPECT_EQ(references(t), 2U);
  EXPECT_EQ(volume_of(t, 1).get(), volume.get());
  for (const IID& iid :
       {IID_IUnknown, IID_IDirect3DResource9, IID_IDirect3DBaseTexture9, IID_IDirect3DVolumeTexture9}) {
    Com<IUnknown> found;
    EXPECT_OK(volume->GetContainer(iid, found.out_void()));
    EXPECT_EQ(found.get(), t.get());
    EXPECT_OK(t->QueryInterface(iid, found.out_void()));
  }
  Com<IUnknown> other;
  EXPECT_OK(volume->QueryInterface(IID_IDirect3DVolume9, other.out_void()));
  EXPECT_RESULT(volume->QueryInterface(IID_IDirect3DResource9, other.out_void()), E_NOINTERFACE);
  EXPECT_RESULT(volume->GetContainer(IID_IDirect3DTexture9, other.out_void()), E_NOINTERFACE);
  EXPECT_RESULT(t->QueryInterface(IID_IDirect3DTexture9, other.out_void()), E_NOINTERFACE);

  EXPECT_EQ(t.reset(), 1U);
  Com<IDirect3DDevice9> owner;
  EXPECT_OK(volume->GetDevice(owner.out()));
  EXPECT_EQ(owner.get(), device.get());
}

TEST_F(Volumes, ALevelHasPrivateDataOfItsOwn) {
  const VolumeTexture t = volume_texture(4, 4, 4);
  DWORD value = 77, size = sizeof value;
  EXPECT_OK(volume_of(t)->SetPrivateData(IID_IUnknown, &value, size, 0));
  value = 0;
  EXPECT_OK(volume_of(t)->GetPrivateData(IID_IUnknown, &value, &size));
  EXPECT_EQ(value, 77U);
  EXPECT_RESULT(t->GetPrivateData(IID_IUnknown, &value, &size), D3DERR_NOTFOUND);
  EXPECT_OK(volume_of(t)->FreePrivateData(IID_IUnknown));
  EXPECT_RESULT(volume_of(t)->FreePrivateData(IID_IUnknown), D3DERR_NOTFOUND);
}

TEST_F(Volumes, LocksGivePitchesAndTheBoxsCorner) {
  const D3DBOX box{4, 4, 8, 8, 2, 3};
  for (const auto& [format, width, row, slice, corner] :
       {std::tuple<D3DFORMAT, UINT, int, int, int>{kArgb, 8, 32, 256, 4 * 32 + 16},
        {D3DFMT_L8, 9, 12, 96, 4 * 12 + 4},
        {D3DFMT_DXT1, 8, 16, 32, 16 + 8}}) {
    const VolumeTexture t = volume_texture(width, 8, 3, 1, D3DPOOL_SCRATCH, format);
    D3DLOCKED_BOX whole{}, part{};
    ASSERT_OK(t->LockBox(0, &whole, nullptr, 0));
    EXPECT_EQ(std::pair(whole.RowPitch, whole.SlicePitch), std::pair(row, slice));
    EXPECT_EQ(std::count(static_cast<BYTE*>(whole.pBits), static_cast<BYTE*>(whole.pBits) + 3 * slice, 0),
              3 * slice);
    EXPECT_OK(volume_of(t)->UnlockBox());
    ASSERT_OK(volume_of(t)->LockBox(&part, &box, 0));
    EXPECT_EQ(static_cast<BYTE*>(part.pBits) - static_cast<BYTE*>(whole.pBits), 2 * slice + corner);
    EXPECT_OK(t->UnlockBox(0));
  }
}

TEST_F(Volumes, BadLocksAreRefused) {
  const VolumeTexture t = volume_texture(4, 4, 4, 2);
  D3DLOCKED_BOX locked{};
  for (const D3DBOX& box : {D3DBOX{0, 0, 5, 4, 0, 4},
                            {0, 0, 4, 5, 0, 4},
                            {0, 0, 4, 4, 0, 5},
                            {0, 0, 4, 4, 3, 2},
                            {3, 0, 2, 4, 0, 4},
                            {0, 0, 4, 4, 0xFFFFFFFF, 1}})
    EXPECT_RESULT(t->LockBox(0, &locked, &box, 0), D3DERR_INVALIDCALL);
  EXPECT_RESULT(t->LockBox(2, &locked, nullptr, 0), D3DERR_INVALIDCALL);
  EXPECT_RESULT(t->LockBox(0, nullptr, nullptr, 0), D3DERR_INVALIDCALL);
  ASSERT_OK(t->LockBox(0, &locked, nullptr, 0));
  EXPECT_RESULT(volume_of(t)->LockBox(&locked, nullptr, 0), D3DERR_INVALIDCALL);
  EXPECT_OK(t->LockBox(1, &locked, nullptr, 0));
  EXPECT_OK(t->UnlockBox(0));
  EXPECT_OK(t->UnlockBox(1));
  EXPECT_RESULT(volume_texture(4, 4, 4, 1, D3DPOOL_DEFAULT)->LockBox(0, &locked, nullptr, 0),
                D3DERR_INVALIDCALL);
}

TEST_F(Volumes, ALockLeavesAPendingDrawItsTexels) {
  const VolumeTexture t = volume_texture(8, 8, 8, 1, D3DPOOL_DEFAULT, kArgb, D3DUSAGE_DYNAMIC);
  device->SetTexture(0, t);
  soft9_hold_queue(device, TRUE);
  for (LONG i = 0; i < 4; ++i) {
    paint_flat(t, i + 1, 0, i % 2 ? D3DLOCK_DISCARD : 0);
    fill(kWhite, 0, {16 * i, 0, 16 * i + 16, 64});
  }
  expect_pixels([](int x, int) { return static_cast<D3DCOLOR>(x / 16 + 1); }, 0);
}

TEST_F(Volumes, UpdateTextureCopiesWhatIsDirty) {
  const VolumeTexture from = volume_texture(8, 8, 8, 1, D3DPOOL_SYSTEMMEM),
                      to = volume_texture(8, 8, 8, 1, D3DPOOL_DEFAULT);
  const auto updated = [&](int x, int y, int z) {
    EXPECT_OK(device->UpdateTexture(from, to));
    return texel(to, x, y, z);
  };
  paint_volume(from, numbered, 0, D3DLOCK_NO_DIRTY_UPDATE);
  EXPECT_COLOUR(updated(1, 6, 7), numbered(1, 6, 7), 0);  // a new texture is wholly dirty
  paint_flat(from, kGreen, 0, D3DLOCK_NO_DIRTY_UPDATE);
  EXPECT_COLOUR(updated(1, 2, 5), numbered(1, 2, 5), 0);

  const D3DBOX added{1, 2, 3, 4, 5, 7}, locked_box{6, 6, 8, 8, 0, 1};
  EXPECT_OK(from->AddDirtyBox(&added));
  EXPECT_COLOUR(updated(1, 2, 5), kGreen, 0);
  EXPECT_COLOUR(updated(2, 3, 6), kGreen, 0);
  EXPECT_COLOUR(updated(1, 2, 4), numbered(1, 2, 4), 0);
  EXPECT_COLOUR(updated(3, 2, 5), numbered(3, 2, 5), 0);

  D3DLOCKED_BOX locked{};
  ASSERT_OK(from->LockBox(0, &locked, &locked_box, 0));
  EXPECT_OK(from->UnlockBox(0));
  EXPECT_COLOUR(updated(7, 7, 0), kGreen, 0);
  EXPECT_COLOUR(updated(0, 0, 0), numbered(0, 0, 0), 0);
  EXPECT_OK(from->AddDirtyBox(nullptr));
  EXPECT_COLOUR(updated(0, 0, 0), kGreen, 0);

  for (const D3DBOX& box : {D3DBOX{0, 0, 8, 8, 0, 9}, {0, 0, 8, 8, 4, 4}, {5, 0, 4, 8, 0, 8}})
    EXPECT_RESULT(from->AddDirtyBox(&box), D3DERR_INVALIDCALL);
}

TEST_F(Volumes, UpdateTextureStartsAtTheLevelOfMatchingSize) {
  const VolumeTexture from = volume_texture(8, 8, 8, 4, D3DPOOL_SYSTEMMEM),
                      to = volume_texture(4, 4, 4, 2, D3DPOOL_DEFAULT);
  for (UINT level = 0; level < 4; ++level) paint_flat(from, kBlack + level, level);
  ASSERT_OK(device->UpdateTexture(from, to));
  EXPECT_COLOUR(texel(to, 7, 7, 7), kBlack + 1, 0);
  set_sampler({{D3DSAMP_MIPFILTER, D3DTEXF_POINT}, {D3DSAMP_MAXMIPLEVEL, 1}});
  EXPECT_COLOUR(texel(to, 7, 7, 7), kBlack + 2, 0);

  EXPECT_RESULT(device->UpdateTexture(from, texture(8, 8)), D3DERR_INVALIDCALL);
  EXPECT_RESULT(device->UpdateTexture(texture(4, 4, 2, 0, D3DPOOL_SYSTEMMEM), to), D3DERR_INVALIDCALL);
  EXPECT_RESULT(device->UpdateTexture(from, volume_texture(8, 8, 8)), D3DERR_INVALIDCALL);
}

TEST_F(Volumes, LinearFilteringBlendsEightTexels) {
  const std::array<int, 3> size{3, 4, 5};
  std::vector<D3DCOLOR> texels(60);
  for (D3DCOLOR& value : texels) value = static_cast<D3DCOLOR>(random());
  const auto wrapped = [&](int x, int y, int z) {
    return texels[((z + 5) % 5 * 4 + (y + 4) % 4) * 3 + (x + 3) % 3];
  };
  const VolumeTexture t = volume_texture(3, 4, 5);
  paint_volume(t, wrapped);
  device->SetTexture(0, t);
  set_filter(D3DTEXF_LINEAR);
  for (int round = 0; round < 50; ++round) {
    const std::array<float, 3> at{between(0, 1), between(0, 1), between(0, 1)};
    model::Rgba sum{};
    for (int corner = 0; corner < 8; ++corner) {
      std::array<int, 3> index{};
      double weight = 1;
      for (int axis = 0; axis < 3; ++axis) {
        const double position = at[axis] * static_cast<double>(size[axis]) - 0.5;
        index[axis] = static_cast<int>(std::floor(position)) + (corner >> axis & 1);
        weight *= 1 - std::abs(position - index[axis]);
      }
      for (int c = 0; c < 4; ++c) sum[c] += weight * channels(wrapped(index[0], index[1], index[2]))[c];
    }
    EXPECT_COLOUR(flat_quad({.first = at}), rgb(sum[0], sum[1], sum[2], sum[3]), 2) << round;
  }
}

TEST_F(Volumes, TheThirdAxisHasItsOwnAddressMode) {
  const VolumeTexture t = volume_texture(8, 8, 8);
  paint_volume(t, numbered);
  for (const auto& [mode, before, after] : {std::tuple<DWORD, int, int>{D3DTADDRESS_WRAP, 5, 1},
                                            {D3DTADDRESS_MIRROR, 2, 6},
                                            {D3DTADDRESS_CLAMP, 0, 7},
                                            {D3DTADDRESS_MIRRORONCE, 2, 7}}) {
    set_sampler({{D3DSAMP_ADDRESSW, mode}});
    EXPECT_COLOUR(texel(t, 9, 2, -3), numbered(1, 2, before), 0) << mode;
    EXPECT_COLOUR(texel(t, 9, 2, 9), numbered(1, 2, after), 0) << mode;
  }
  set_sampler({{D3DSAMP_ADDRESSW, D3DTADDRESS_BORDER}, {D3DSAMP_BORDERCOLOR, 0x12345678}});
  EXPECT_COLOUR(texel(t, 1, 2, 8), 0x12345678, 0);
  EXPECT_COLOUR(texel(t, 1, 2, 7), numbered(1, 2, 7), 0);
}

TEST_F(Volumes, TheThirdAxisCountsTowardsTheLevel) {
  const VolumeTexture t = volume_texture(4, 4, 64, 0);
  for (UINT level = 0; level < 7; ++level) paint_flat(t, 32 * level, level);
  device->SetTexture(0, t);
  set_sampler({{D3DSAMP_MIPFILTER, D3DTEXF_LINEAR}});
  std::vector<Vertex> v = quad({0, 0, 64, 64});
  v[1].first[2] = v[3].first[2] = 6;
  draw(D3DPT_TRIANGLESTRIP, v);
  EXPECT_NEAR(result()(20, 20) / 32.0, std::log2(6), 0.07);
}

TEST_F(Volumes, EveryOfferedFormatReadsAsItsSlicesDo) {
  int offered = 0;
  for (const model::Spec& spec : model::colour_formats()) {
    const auto format = static_cast<D3DFORMAT>(spec.id);
    if (!offers(format, 0, D3DRTYPE_VOLUMETEXTURE)) continue;
    ++offered;
    const VolumeTexture t = volume_texture(8, 8, 3, 1, D3DPOOL_MANAGED, format);
    D3DLOCKED_BOX box{};
    ASSERT_OK(t->LockBox(0, &box, nullptr, 0));
    std::vector<uint8_t> bytes(box.SlicePitch);
    const model::Picture slice{&spec, 8, 8, static_cast<size_t>(box.RowPitch), bytes.data()};
    slice.randomise(random);
    std::ranges::copy(bytes, static_cast<uint8_t*>(box.pBits) + box.SlicePitch);
    EXPECT_OK(t->UnlockBox(0));

    const Surface surface = target(8, 8);
    device->SetRenderTarget(0, surface);
    device->SetTexture(0, t);
    std::vector<Vertex> v = quad({0, 0, 8, 8});
    for (Vertex& corner : v) corner.first[2] = 0.5F;
    draw(D3DPT_TRIANGLESTRIP, v);
    EXPECT_EQ(model::judge({slice, {0, 0, 8, 8}, Locked(surface).picture(), {0, 0, 8, 8}, false}).first_fault,
              "")
        << spec.name;
  }
  EXPECT_GT(offered, 10);
}

}  // namespace
