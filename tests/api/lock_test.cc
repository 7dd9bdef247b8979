// LockRect, UnlockRect, and the rules of GetDC and ReleaseDC.
#include "support/api.h"

namespace {

class Locks : public Api {
 protected:
  void expect_lockable(IDirect3DSurface9* surface, bool lockable) {
    const HRESULT result = lockable ? D3D_OK : D3DERR_INVALIDCALL;
    EXPECT_FAILS(surface->LockRect(&locked, nullptr, 0), result, lockable ? "" : "not-lockable");
    EXPECT_FAILS(surface->UnlockRect(), result, lockable ? "" : "not-lockable");
  }

  static void expect_dc(IDirect3DSurface9* surface, const char* reason) {
    HDC dc = marker<HDC__>();
    EXPECT_FAILS(surface->GetDC(&dc), *reason ? D3DERR_INVALIDCALL : D3D_OK, reason);
    EXPECT_EQ(dc == marker<HDC__>(), *reason != 0);
    EXPECT_FAILS(surface->ReleaseDC(dc), *reason ? D3DERR_INVALIDCALL : D3D_OK, *reason ? "wrong-dc" : "");
  }

  static ptrdiff_t offset(IDirect3DSurface9* from, IDirect3DSurface9* to, const RECT* rect = nullptr) {
    const uint8_t* const start = Locked(from).row();
    return Locked(to, rect).row() - start;
  }

  D3DLOCKED_RECT locked{};
};

TEST_F(Locks, WhatCanBeLocked) {
  for (const D3DPOOL pool : {D3DPOOL_DEFAULT, D3DPOOL_SYSTEMMEM, D3DPOOL_SCRATCH})
    expect_lockable(plain(4, 4, kArgb, pool), true);
  for (const D3DPOOL pool : {D3DPOOL_DEFAULT, D3DPOOL_MANAGED, D3DPOOL_SYSTEMMEM, D3DPOOL_SCRATCH}) {
    expect_lockable(level_of(texture(4, 4, 1, 0, pool)), pool != D3DPOOL_DEFAULT);
    expect_lockable(face_of(cube(4, 1, 0, pool), 5), pool != D3DPOOL_DEFAULT);
  }
  expect_lockable(level_of(texture(4, 4, 1, D3DUSAGE_DYNAMIC)), true);
  expect_lockable(level_of(texture(4, 4, 1, D3DUSAGE_RENDERTARGET)), false);
  expect_lockable(level_of(texture(4, 4, 1, D3DUSAGE_DEPTHSTENCIL, D3DPOOL_DEFAULT, D3DFMT_D16_LOCKABLE)),
                  false);
  expect_lockable(target(4, 4), true);
  expect_lockable(target(4, 4, kArgb, 2), false);
  Surface unlockable;
  ASSERT_OK(
      device->CreateRenderTarget(4, 4, kArgb, D3DMULTISAMPLE_NONE, 0, FALSE, unlockable.out(), nullptr));
  expect_lockable(unlockable, false);
  expect_dc(unlockable, "not-lockable");
  expect_lockable(depth(4, 4), false);
  expect_lockable(depth(4, 4, D3DFMT_D16_LOCKABLE), true);
  expect_lockable(depth(4, 4, D3DFMT_D32F_LOCKABLE), true);
  expect_lockable(back_buffer(), false);
  expect_dc(back_buffer(), "not-lockable");

  parameters.Flags = D3DPRESENTFLAG_LOCKABLE_BACKBUFFER;
  open();
  expect_lockable(back_buffer(), true);
  expect_dc(back_buffer(), "");
  EXPECT_NO_THROW(Locked(back_buffer(), nullptr, D3DLOCK_DISCARD));
}

TEST_F(Locks, OneLockASurface) {
  const Texture chain = texture(8, 8, 2, 0, D3DPOOL_MANAGED);
  const Surface top = level_of(chain);
  const Locked first(top, Area(0, 0, 2, 2)), second(level_of(chain, 1));
  locked = {123, &locked};
  EXPECT_REFUSED(top->LockRect(&locked, Area(4, 4, 6, 6), D3DLOCK_READONLY), "surface-locked");
  EXPECT_REFUSED(chain->LockRect(0, &locked, nullptr, 0), "surface-locked");
  EXPECT_TRUE(locked.Pitch == 123 && locked.pBits == &locked);
  EXPECT_REFUSED(plain(4, 4)->LockRect(nullptr, nullptr, 0), "null-argument");
}

TEST_F(Locks, UnlockWithoutALock) {
  EXPECT_REFUSED(plain(4, 4)->UnlockRect(), "not-locked");
  EXPECT_REFUSED(face_of(cube(4), 0)->UnlockRect(), "not-locked");
  EXPECT_OK(cube(4)->UnlockRect(D3DCUBEMAP_FACE_NEGATIVE_Y, 0));
  EXPECT_OK(texture(4, 4, 1, 0, D3DPOOL_MANAGED)->UnlockRect(0));
  EXPECT_OK(level_of(texture(4, 4, 1, 0, D3DPOOL_MANAGED))->UnlockRect());
}

TEST_F(Locks, PitchesAndOffsets) {
  for (const auto& [format, width, pitch] : {std::tuple{D3DFMT_R5G6B5, 5, 12},
                                             {D3DFMT_L8, 33, 36},
                                             {D3DFMT_R8G8B8, 3, 12},
                                             {kArgb, 1001, 4004},
                                             {D3DFMT_DXT1, 12, 24},
                                             {D3DFMT_DXT3, 12, 48},
                                             {D3DFMT_YUY2, 3, 8},
                                             {four_cc("NV12"), 5, 8}})
    EXPECT_EQ(Locked(plain(width, 4, format, D3DPOOL_SYSTEMMEM)).pitch(), pitch);
  const Surface argb = plain(16, 16), dxt = plain(16, 16, D3DFMT_DXT1);
  EXPECT_EQ(offset(argb, argb, Area(3, 2, 8, 8)), 2 * 64 + 3 * 4);
  EXPECT_EQ(offset(dxt, dxt, Area(8, 4, 12, 8)), 32 + 2 * 8);

  const Texture chain = texture(8, 6, 0, 0, D3DPOOL_MANAGED);
  EXPECT_EQ(offset(level_of(chain, 0), level_of(chain, 2)), 8 * 6 * 4 + 4 * 3 * 4);
  const Cube faces = cube(2, 0);
  EXPECT_EQ(offset(face_of(faces, 0), face_of(faces, 0, 1)), 16);
  EXPECT_EQ(offset(face_of(faces, 0), face_of(faces, 3)), 3 * 32);
}

TEST_F(Locks, NewSurfacesAreZeroWithSlackAndStayPut) {
  for (int i = 0; i < 3; ++i) {
    const Surface s = plain(5, 5);
    EXPECT_EQ(read(s).count(0), 25);
    std::memset(Locked(s).row(), 0xEE, 5 * 5 * 4 + 64);  // AddressSanitizer watches
    EXPECT_EQ(offset(s, s), 0);
    EXPECT_EQ(read(s).count(0xEEEEEEEE), 25);
  }
}

TEST_F(Locks, Rectangles) {
  for (const D3DPOOL pool : {D3DPOOL_DEFAULT, D3DPOOL_SYSTEMMEM, D3DPOOL_SCRATCH}) {
    const bool strict = pool == D3DPOOL_DEFAULT;
    const auto lock = [&](D3DFORMAT format, const Area& rect) {
      return plain(8, 8, format, pool)->LockRect(&locked, rect, 0);
    };
    for (const auto& [rect, reason] : {std::pair{Area(4, 0, 2, 2), "rect-inverted"},
                                       {Area(-1, 0, 2, 2), "rect-outside"},
                                       {Area(0, 0, 2, 9), "rect-outside"},
                                       {Area(2, 2, 2, 4), "rect-empty"}})
      EXPECT_FAILS(lock(kArgb, rect), strict ? D3DERR_INVALIDCALL : D3D_OK, strict ? reason : "");
    for (const D3DFORMAT format : {D3DFMT_DXT1, D3DFMT_YUY2, D3DFMT_UYVY})
      for (const Area& rect : {Area(1, 0, 4, 4), Area(0, 0, 3, 4)})
        EXPECT_FAILS(lock(format, rect), strict ? D3DERR_INVALIDCALL : D3D_OK, strict ? "rect-off-grid" : "");
  }
  const Texture dxt = texture(4, 4, 2, D3DUSAGE_DYNAMIC, D3DPOOL_DEFAULT, D3DFMT_DXT1);
  EXPECT_NO_THROW(Locked(level_of(dxt, 1), Area(0, 0, 2, 2)));
  EXPECT_REFUSED(dxt->LockRect(1, &locked, Area(0, 0, 4, 4), 0), "rect-outside");
  EXPECT_OK(texture(4, 4, 1, 0, D3DPOOL_SYSTEMMEM)->LockRect(0, &locked, Area(0, 0, 5, 5), 0));
}

TEST_F(Locks, Flags) {
  for (const D3DPOOL pool : {D3DPOOL_SYSTEMMEM, D3DPOOL_SCRATCH})
    EXPECT_OK(plain(4, 4, kArgb, pool)->LockRect(&locked, nullptr, D3DLOCK_DISCARD));
  EXPECT_OK(plain(4, 4)->LockRect(&locked, nullptr, D3DLOCK_NOSYSLOCK | D3DLOCK_DONOTWAIT));
  const Surface system = plain(4, 4, kArgb, D3DPOOL_SYSTEMMEM);
  paint(system, 0x01020304, D3DLOCK_READONLY);
  EXPECT_EQ(read(system).count(0x01020304), 16);
}

TEST_F(Locks, FormatsAndPoolsWithADeviceContext) {
  for (const char* profile : kProfiles) {
    open(profile);
    const auto system = [&](D3DFORMAT format) { return plain(8, 8, format, D3DPOOL_SYSTEMMEM); };
    for (const D3DFORMAT format : {D3DFMT_R5G6B5, D3DFMT_X1R5G5B5, D3DFMT_R8G8B8, D3DFMT_X8R8G8B8})
      expect_dc(system(format), "");
    for (const D3DFORMAT format : {kArgb, D3DFMT_A1R5G5B5})
      expect_dc(system(format), follows_windows(profile) ? "" : "dc-format");
    for (const D3DFORMAT format : {D3DFMT_A2R10G10B10, D3DFMT_A8B8G8R8, D3DFMT_R3G3B2, D3DFMT_P8, D3DFMT_L8,
                                   D3DFMT_A8L8, D3DFMT_V8U8, D3DFMT_Q8W8V8U8, D3DFMT_DXT1, D3DFMT_DXT5})
      expect_dc(system(format), "dc-format");
  }
  open();
  expect_dc(plain(8, 8), "");
  expect_dc(target(8, 8), "");
  expect_dc(level_of(texture(8, 8, 2, D3DUSAGE_DYNAMIC), 1), "");
  expect_dc(level_of(texture(8, 8, 2, 0, D3DPOOL_SYSTEMMEM), 1), "");
  expect_dc(face_of(cube(8, 0), 4, 3), "");
  expect_dc(level_of(texture(8, 8)), "not-lockable");
  expect_dc(plain(8, 8, kArgb, D3DPOOL_SCRATCH), "dc-scratch");
  EXPECT_REFUSED(plain(8, 8)->GetDC(nullptr), "null-argument");
}

TEST_F(Locks, ADeviceContextLocksTheWholeTexture) {
  const Cube faces = cube(8, 2);
  const Surface a = face_of(faces, 0), b = face_of(faces, 1, 1);
  {
    const Locked held(b);
    expect_dc(a, "surface-locked");
    expect_dc(b, "surface-locked");
  }
  HDC dc = nullptr;
  ASSERT_OK(a->GetDC(&dc));
  expect_dc(a, "dc-outstanding");
  expect_dc(b, "dc-outstanding");
  EXPECT_REFUSED(a->LockRect(&locked, nullptr, 0), "dc-outstanding");
  EXPECT_REFUSED(b->LockRect(&locked, nullptr, 0), "dc-outstanding");
  EXPECT_OK(b->UnlockRect());
  EXPECT_REFUSED(b->ReleaseDC(dc), "wrong-dc");
  EXPECT_OK(a->ReleaseDC(dc));
  EXPECT_REFUSED(a->ReleaseDC(dc), "wrong-dc");
  EXPECT_REFUSED(b->UnlockRect(), "not-locked");
}

TEST_F(Locks, ACubeLocksTheFaceAndLevelThatItIsGiven) {
  const Cube faces = cube(8, 2);
  paint(face_of(faces, D3DCUBEMAP_FACE_NEGATIVE_Y, 1), position_colour);
  D3DLOCKED_RECT corner{};
  ASSERT_OK(faces->LockRect(D3DCUBEMAP_FACE_NEGATIVE_Y, 1, &corner, Area(2, 3, 4, 4), 0));
  EXPECT_EQ(*static_cast<const D3DCOLOR*>(corner.pBits), position_colour(2, 3));
  EXPECT_OK(faces->UnlockRect(D3DCUBEMAP_FACE_NEGATIVE_Y, 1));
}

TEST_F(Locks, CallsThatADeviceContextBans) {
  parameters.Flags = D3DPRESENTFLAG_LOCKABLE_BACKBUFFER;
  open();
  const Surface back = back_buffer();
  const Texture system = texture(64, 64, 1, 0, D3DPOOL_SYSTEMMEM);
  HDC dc = nullptr;
  ASSERT_OK(back->GetDC(&dc));
  EXPECT_REFUSED(device->ColorFill(back, nullptr, 0), "dc-outstanding");
  EXPECT_REFUSED(copy(plain(4, 4), back), "dc-outstanding");
  EXPECT_REFUSED(device->UpdateSurface(level_of(system), nullptr, back, nullptr), "dc-outstanding");
  EXPECT_REFUSED(device->Present(nullptr, nullptr, nullptr, nullptr), "dc-outstanding");
  ASSERT_OK(back->ReleaseDC(dc));
  ASSERT_OK(level_of(system)->GetDC(&dc));
  EXPECT_REFUSED(device->UpdateTexture(system, texture(64, 64)), "dc-outstanding");
}

TEST_F(Locks, OutsideDefaultAnyRectangleGivesTheAddressOfItsCorner) {
  const auto address = [](IDirect3DSurface9* s, const RECT* rect) {
    return reinterpret_cast<intptr_t>(Locked(s, rect).row());
  };
  for (const char* const profile : kProfiles) {
    open(profile);
    const Texture managed = texture(16, 16, 1, 0, D3DPOOL_MANAGED);
    for (const Surface& s : {level_of(managed), plain(16, 16, kArgb, D3DPOOL_SYSTEMMEM),
                             plain(16, 16, kArgb, D3DPOOL_SCRATCH)}) {
      for (const RECT r : {RECT{2, 3, 17, 4}, RECT{8, 8, 4, 4}, RECT{-4, -2, 0, 0}, RECT{20, 30, 40, 50}}) {
        D3DLOCKED_RECT held{};
        if (follows_windows(profile)) {
          EXPECT_EQ(address(s, &r) - address(s, nullptr), r.top * 64 + r.left * 4);
        } else {
          EXPECT_RESULT(s->LockRect(&held, &r, 0), D3DERR_INVALIDCALL);
        }
      }
    }
  }
}

TEST_F(Locks, TheDirtyAreaOfAnOversizedLockStaysInside) {
  const Texture from = texture(8, 8, 0, 0, D3DPOOL_SYSTEMMEM), to = texture(8, 8, 0);
  ASSERT_OK(device->UpdateTexture(from, to));
  Locked(level_of(from), Area(7, 7, 9, 8)).row<D3DCOLOR>()[0] = 0xFF123456;
  { const Locked far_outside(level_of(from), Area(-99, -99, INT32_MAX, 0)); }
  ASSERT_OK(device->UpdateTexture(from, to));
  EXPECT_EQ(read(level_of(to))(7, 7), 0xFF123456);
}

TEST_F(Locks, TexturesInVendorsFormatsNeedNotBeDynamic) {
  for (const char* const name : {"INTZ", "DF16", "DF24", "ATI1", "ATI2"}) {
    const Texture t =
        texture(8, 8, 1, name[0] == 'A' ? 0 : D3DUSAGE_DEPTHSTENCIL, D3DPOOL_DEFAULT, four_cc(name));
    D3DLOCKED_RECT held{};
    EXPECT_OK(t->LockRect(0, &held, nullptr, 0)) << name;
    EXPECT_NE(held.pBits, nullptr);
    EXPECT_OK(t->UnlockRect(0));
  }
}

TEST_F(Locks, AtiLevelsAndFacesFollowAtPitchTimesHeight) {
  for (const char* const name : {"ATI1", "ATI2"}) {
    for (const UINT edge : {16, 257}) {
      Cube faces;
      ASSERT_OK(
          device->CreateCubeTexture(edge, 0, 0, four_cc(name), D3DPOOL_SYSTEMMEM, faces.out(), nullptr));
      const uint8_t* const first = Locked(face_of(faces, 0)).row();
      ptrdiff_t offset = 0;
      for (int face = 0; face < 6; ++face, offset = (offset + 15) / 16 * 16) {
        for (UINT level = 0; level < faces->GetLevelCount(); ++level) {
          const Surface part = face_of(faces, face, level);
          const Locked held(part);
          EXPECT_EQ(held.row() - first, offset) << name << " " << edge << " " << face << " " << level;
          offset += held.pitch() * static_cast<ptrdiff_t>(edge >> level);
        }
      }
    }
  }
}

}  // namespace
