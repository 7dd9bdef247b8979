// Reset and lost devices.
#include <thread>

#include "support/api.h"

namespace {

class Resets : public Api {
 protected:
  HRESULT reset() { return device->Reset(&parameters); }
  HRESULT present() { return device->Present(nullptr, nullptr, nullptr, nullptr); }

  // Takes the last reference to the only object that is held.
  template <class T>
  void expect_to_block(const char* what, Com<T> held) {
    SCOPED_TRACE(what);
    EXPECT_REFUSED(reset(), "resources-held");
    EXPECT_RESULT(device->TestCooperativeLevel(), D3DERR_DEVICENOTRESET);
    held.reset();
    EXPECT_OK(reset());
    EXPECT_OK(device->TestCooperativeLevel());
  }
};

TEST_F(Resets, WhatBlocksIt) {
  expect_to_block("an off-screen surface", plain(4, 4));
  Surface level = level_of(texture(4, 4));
  expect_to_block("a texture's level", std::move(level));
  expect_to_block("the back buffer", back_buffer());
  Com<IDirect3DSwapChain9> chain;
  ASSERT_OK(device->CreateAdditionalSwapChain(&parameters, chain.out()));
  expect_to_block("a swap chain", std::move(chain));
  Com<IDirect3DStateBlock9> block;
  ASSERT_OK(device->CreateStateBlock(D3DSBT_ALL, block.out()));
  expect_to_block("a state block", std::move(block));
  Com<IDirect3DIndexBuffer9> indices;
  ASSERT_OK(device->CreateIndexBuffer(6, 0, D3DFMT_INDEX16, D3DPOOL_DEFAULT, indices.out(), nullptr));
  expect_to_block("an index buffer", std::move(indices));
}

TEST_F(Resets, WhatSurvivesIt) {
  const Texture managed = texture(4, 4, 1, 0, D3DPOOL_MANAGED);
  paint(level_of(managed), 0x12345678);
  const Surface system = plain(4, 4, kArgb, D3DPOOL_SYSTEMMEM), scratch = plain(4, 4, kArgb, D3DPOOL_SCRATCH);
  const Locked locked(system);
  device->SetRenderTarget(0, target(8, 8));
  device->SetRenderTarget(1, target(8, 8));
  device->SetDepthStencilSurface(depth(8, 8));
  ASSERT_OK(reset());
  EXPECT_EQ(read(level_of(managed)).count(0x12345678), 16);
  Surface s;
  EXPECT_RESULT(device->GetRenderTarget(1, s.out()), D3DERR_NOTFOUND);
  EXPECT_RESULT(device->GetDepthStencilSurface(s.out()), D3DERR_NOTFOUND);
}

TEST_F(Resets, StateAfterwards) {
  for (const bool extended : {false, true}) {
    parameters = usual_parameters();
    open("windows", extended);
    D3DVIEWPORT9 viewport{1, 1, 2, 2, 0.25F, 0.5F};
    device->SetViewport(&viewport);
    device->SetRenderState(D3DRS_LIGHTING, FALSE);
    parameters.BackBufferWidth = 100;
    parameters.EnableAutoDepthStencil = TRUE;
    parameters.AutoDepthStencilFormat = D3DFMT_D24S8;
    ASSERT_OK(reset());
    DWORD lighting = 9;
    device->GetRenderState(D3DRS_LIGHTING, &lighting);
    device->GetViewport(&viewport);
    EXPECT_EQ(std::tuple(lighting, viewport.X, viewport.Width, viewport.MinZ),
              std::tuple(DWORD{!extended}, 0U, 100U, extended ? 0.25F : 0));
    Surface s;
    ASSERT_OK(device->GetRenderTarget(0, s.out()));
    EXPECT_EQ(s.get(), back_buffer().get());
    ASSERT_OK(device->GetDepthStencilSurface(s.out()));
    EXPECT_EQ(describe(s).Width, 100U);
  }
}

TEST_F(Resets, AFailedOneCanBeTriedAgain) {
  soft9_set_setting("memory_mb", "1");
  for (const bool extended : {false, true}) {
    open("windows", extended);
    parameters.BackBufferWidth = 16000;
    EXPECT_FAILS(reset(), D3DERR_OUTOFVIDEOMEMORY, "over-budget");
    EXPECT_RESULT(device->TestCooperativeLevel(), extended ? D3D_OK : D3DERR_DEVICENOTRESET);
    EXPECT_RESULT(present(), extended ? D3D_OK : D3DERR_DEVICELOST);
    EXPECT_OK(device->Clear(0, nullptr, D3DCLEAR_TARGET, 0, 0, 0));
    parameters.BackBufferWidth = 64;
    EXPECT_OK(reset());
    EXPECT_OK(present());
  }
  EXPECT_REFUSED(device->Reset(nullptr), "null-argument");
  std::thread([&] { EXPECT_REFUSED(reset(), "wrong-thread"); }).join();
}

TEST_F(Resets, OnExAnOldBackBufferLivesOn) {
  open_ex();
  const Surface old = back_buffer(), other = target(4, 4);
  const Com<IDirect3DSwapChain9> before = swap_chain();
  parameters.BackBufferWidth = 32;
  ASSERT_OK(reset());
  EXPECT_EQ(swap_chain().get(), before.get());
  EXPECT_EQ(describe(old).Width, 64U);
  Com<IDirect3DDevice9> container;
  EXPECT_OK(old->GetContainer(IID_IDirect3DDevice9, container.out_void()));
  EXPECT_OK(copy(old, back_buffer()));
}

TEST_F(Resets, LosingADevice) {
  ASSERT_OK(soft9_lose_device(device));
  EXPECT_RESULT(device->TestCooperativeLevel(), D3DERR_DEVICELOST);
  EXPECT_FAILS(present(), D3DERR_DEVICELOST, "device-lost");
  EXPECT_FAILS(reset(), D3DERR_DEVICELOST, "device-lost");
  {
    const Surface s = target(4, 4), system = plain(4, 4, kArgb, D3DPOOL_SYSTEMMEM);
    EXPECT_OK(device->ColorFill(s, nullptr, 1));
    EXPECT_EQ(Locked(s).row<DWORD>()[0], 0U);
    EXPECT_RESULT(device->GetRenderTargetData(s, system), D3DERR_DEVICELOST);
    EXPECT_RESULT(device->GetFrontBufferData(0, system), D3DERR_DEVICELOST);
  }
  ASSERT_OK(soft9_restore_device(device));
  EXPECT_RESULT(device->TestCooperativeLevel(), D3DERR_DEVICENOTRESET);
  EXPECT_RESULT(present(), D3DERR_DEVICELOST);
  EXPECT_OK(reset());
  EXPECT_OK(present());

  open_ex();
  ASSERT_OK(soft9_lose_device(device));
  EXPECT_OK(device->TestCooperativeLevel());
  EXPECT_OK(reset());
  EXPECT_RESULT(present(), S_PRESENT_OCCLUDED);
  EXPECT_RESULT(device_ex->CheckDeviceState(nullptr), S_PRESENT_OCCLUDED);
  ASSERT_OK(soft9_restore_device(device));
  EXPECT_OK(present());
}

}  // namespace
