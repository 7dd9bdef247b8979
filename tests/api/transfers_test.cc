// UpdateSurface, UpdateTexture and GetRenderTargetData.
#include "support/api.h"

namespace {

class Transfers : public Api {
 protected:
  Texture system_texture(UINT side, UINT levels = 1, D3DFORMAT format = kArgb) {
    return texture(side, side, levels, 0, D3DPOOL_SYSTEMMEM, format);
  }
  Surface system(UINT width, UINT height, D3DFORMAT format = kArgb) {
    return plain(width, height, format, D3DPOOL_SYSTEMMEM);
  }
  HRESULT update(IDirect3DSurface9* from, IDirect3DSurface9* to, const RECT* rect = nullptr, POINT at = {}) {
    return device->UpdateSurface(from, rect, to, &at);
  }
};

TEST_F(Transfers, UpdateSurfaceCopiesIntoAnyKind) {
  const Surface src = system(8, 8);
  paint(src, position_colour, D3DLOCK_NO_DIRTY_UPDATE);
  for (const Surface& dst : {plain(9, 9), target(9, 9), level_of(texture(9, 9)), back_buffer()}) {
    ASSERT_OK(update(src, dst, Area(2, 3, 5, 5), {6, 1}));
    const Pixels pixels = read(dst);
    EXPECT_EQ(pixels(8, 2), position_colour(4, 4));
    EXPECT_EQ(std::ssize(pixels.values) - pixels.count(0), 6);
    EXPECT_OK(device->UpdateSurface(src, nullptr, dst, nullptr));
  }
}

TEST_F(Transfers, UpdateSurfaceRules) {
  const Surface src = system(8, 8), dst = plain(8, 8);
  EXPECT_REFUSED(update(nullptr, dst), "null-argument");
  EXPECT_REFUSED(update(plain(8, 8), dst), "not-system-pool");
  EXPECT_REFUSED(update(src, system(8, 8)), "not-default-pool");
  EXPECT_REFUSED(update(src, plain(8, 8, D3DFMT_X8R8G8B8)), "formats-differ");
  EXPECT_REFUSED(update(src, target(8, 8, kArgb, 2)), "multisampled");
  EXPECT_REFUSED(update(src, plain(4, 8)), "rect-outside");
  EXPECT_REFUSED(update(src, dst, Area(0, 0, 9, 1)), "rect-outside");
  for (const POINT at : {POINT{-1, 0}, POINT{0, 1}, POINT{INT32_MAX, 0}})
    EXPECT_REFUSED(update(src, dst, nullptr, at), "rect-outside");
  EXPECT_REFUSED(update(system(4, 4, D3DFMT_D16_LOCKABLE), depth(4, 4, D3DFMT_D16_LOCKABLE)), "depth-format");

  const Texture chain = system_texture(8, 2);
  const Locked locked(level_of(chain, 1));
  EXPECT_REFUSED(update(level_of(chain, 1), dst), "surface-locked");
  EXPECT_OK(update(level_of(chain, 0), dst));

  const Texture a = system_texture(4, 2, D3DFMT_DXT1), b = texture(4, 4, 2, 0, D3DPOOL_DEFAULT, D3DFMT_DXT1);
  EXPECT_OK(update(level_of(a, 1), level_of(b, 1)));
  EXPECT_REFUSED(update(level_of(a, 1), level_of(b, 0)), "rect-off-grid");
  EXPECT_REFUSED(update(level_of(a, 0), level_of(b, 1), Area(0, 0, 2, 2)), "rect-off-grid");

  open_ex();
  EXPECT_OK(update(system(4, 4, D3DFMT_D16_LOCKABLE), depth(4, 4, D3DFMT_D16)));
}

TEST_F(Transfers, UpdateTextureRules) {
  for (const D3DPOOL from : {D3DPOOL_DEFAULT, D3DPOOL_MANAGED, D3DPOOL_SYSTEMMEM, D3DPOOL_SCRATCH}) {
    for (const D3DPOOL to : {D3DPOOL_DEFAULT, D3DPOOL_MANAGED, D3DPOOL_SYSTEMMEM, D3DPOOL_SCRATCH}) {
      const Texture src = texture(4, 4, 1, from == D3DPOOL_DEFAULT ? D3DUSAGE_DYNAMIC : 0, from),
                    dst = texture(4, 4, 1, 0, to);
      paint(level_of(src), 0xFF00FF00);
      const char* const reason = from != D3DPOOL_SYSTEMMEM ? "not-system-pool"
                                 : to != D3DPOOL_DEFAULT   ? "not-default-pool"
                                                           : "";
      EXPECT_FAILS(device->UpdateTexture(src, dst), *reason ? D3DERR_INVALIDCALL : D3D_OK, reason);
      EXPECT_EQ(read(level_of(dst))(3, 3), *reason ? 0 : 0xFF00FF00);
    }
  }
  const Texture src = system_texture(4);
  EXPECT_REFUSED(device->UpdateTexture(src, nullptr), "null-argument");
  EXPECT_REFUSED(device->UpdateTexture(src, cube(4, 1, 0, D3DPOOL_DEFAULT)), "textures-differ");
  const Locked locked(level_of(src));
  EXPECT_OK(device->UpdateTexture(src, texture(4, 4)));
}

TEST_F(Transfers, UpdateTextureMatchesLevelsBySize) {
  const auto updated = [&](UINT src_side, UINT src_levels, UINT side, UINT levels, D3DFORMAT format = kArgb) {
    const Texture src = system_texture(src_side, src_levels),
                  dst = texture(side, side, levels, 0, D3DPOOL_DEFAULT, format);
    for (UINT i = 0; i < src_levels; ++i) paint(level_of(src, i), 0xFF000000 | (src_side >> i) << 3);
    EXPECT_OK(device->UpdateTexture(src, dst));
    std::vector<DWORD> sides;
    for (UINT i = 0; i < levels; ++i) sides.push_back((read(level_of(dst, i))(0, 0) & 255) >> 3);
    return sides;
  };
  using Sides = std::vector<DWORD>;
  EXPECT_EQ(updated(8, 4, 2, 2), (Sides{2, 1}));
  EXPECT_EQ(updated(8, 4, 4, 2), (Sides{4, 2}));
  EXPECT_EQ(updated(8, 4, 8, 1), (Sides{8}));
  EXPECT_EQ(updated(8, 1, 8, 4), (Sides{8, 0, 0, 0}));
  EXPECT_EQ(updated(4, 1, 8, 1), (Sides{4}));
  EXPECT_EQ(updated(8, 1, 4, 1), (Sides{8}));
  EXPECT_EQ(updated(8, 1, 8, 1, D3DFMT_X8R8G8B8), (Sides{8}));
  EXPECT_EQ(updated(8, 1, 8, 1, D3DFMT_R5G6B5), (Sides{8}));
}

TEST_F(Transfers, OnlyTheSourcesDirtyAreaIsCopied) {
  const Texture src = system_texture(16, 2);
  const Surface top = level_of(src), lower = level_of(src, 1);
  paint(top, 0xFFFFFFFF, D3DLOCK_NO_DIRTY_UPDATE);
  paint(lower, 0xFFFFFFFF);
  const auto copied = [&] {
    const Texture dst = texture(16, 16, 2);
    EXPECT_OK(dst->AddDirtyRect(nullptr));
    EXPECT_OK(device->UpdateTexture(src, dst));
    return std::pair<int, int>(read(level_of(dst)).count(0xFFFFFFFF),
                               read(level_of(dst, 1)).count(0xFFFFFFFF));
  };
  EXPECT_EQ(copied(), std::pair(256, 64));
  EXPECT_EQ(copied(), std::pair(0, 0));
  for (const DWORD flags : {D3DLOCK_READONLY, D3DLOCK_NO_DIRTY_UPDATE}) paint(top, 0xFFFFFFFF, flags);
  paint(lower, 0xFFFFFFFF);
  EXPECT_EQ(copied(), std::pair(0, 0));
  { const Locked part(top, Area(1, 1, 4, 3)); }
  EXPECT_EQ(copied(), std::pair(6, 4));
  {
    const Locked held(top, nullptr, D3DLOCK_READONLY);
    EXPECT_OK(src->AddDirtyRect(Area(8, 8, 12, 12)));
  }
  EXPECT_EQ(copied(), std::pair(16, 4));
  HDC dc = nullptr;
  ASSERT_OK(top->GetDC(&dc));
  ASSERT_OK(top->ReleaseDC(dc));
  EXPECT_EQ(copied(), std::pair(256, 64));

  EXPECT_REFUSED(src->AddDirtyRect(Area(1, 1, 1, 1)), "rect-empty");
  EXPECT_REFUSED(src->AddDirtyRect(Area(4, 4, 2, 2)), "rect-inverted");
  EXPECT_REFUSED(src->AddDirtyRect(Area(0, 0, 17, 1)), "rect-outside");
}

TEST_F(Transfers, EachFaceHasItsOwnDirtyArea) {
  const Cube src = cube(4, 1, 0, D3DPOOL_SYSTEMMEM), dst = cube(4, 1, 0, D3DPOOL_DEFAULT);
  ASSERT_OK(device->UpdateTexture(src, dst));
  for (int face = 0; face < 6; ++face) paint(face_of(src, face), 1, D3DLOCK_NO_DIRTY_UPDATE);
  ASSERT_OK(src->AddDirtyRect(D3DCUBEMAP_FACE_POSITIVE_Z, nullptr));
  ASSERT_OK(device->UpdateTexture(src, dst));
  for (int face = 0; face < 6; ++face) EXPECT_EQ(read(face_of(dst, face)).count(1), face == 4 ? 16 : 0);
}

TEST_F(Transfers, GetRenderTargetData) {
  for (const Surface& from :
       {target(64, 64), back_buffer(), level_of(texture(64, 64, 1, D3DUSAGE_RENDERTARGET))}) {
    ASSERT_OK(device->ColorFill(from, nullptr, 0x11223344));
    for (const Surface& to : {system(64, 64), level_of(system_texture(64))}) {
      ASSERT_OK(device->GetRenderTargetData(from, to));
      EXPECT_EQ(read(to).count(0x11223344), 64 * 64);
    }
  }
  const Surface from = target(8, 8), to = system(8, 8);
  EXPECT_REFUSED(device->GetRenderTargetData(nullptr, to), "null-argument");
  EXPECT_REFUSED(device->GetRenderTargetData(from, nullptr), "null-argument");
  EXPECT_REFUSED(device->GetRenderTargetData(target(8, 8, kArgb, 2), to), "multisampled");
  EXPECT_REFUSED(device->GetRenderTargetData(system(8, 8), to), "not-render-target");
  EXPECT_REFUSED(device->GetRenderTargetData(from, plain(8, 8)), "not-system-pool");
  EXPECT_REFUSED(device->GetRenderTargetData(from, system(8, 9)), "sizes-differ");
  EXPECT_REFUSED(device->GetRenderTargetData(from, system(8, 8, D3DFMT_X8R8G8B8)), "formats-differ");
}

}  // namespace
