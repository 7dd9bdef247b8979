// Binding targets, and the scenes that draw to them.
#include "support/api.h"

namespace {

using Bindings = Api;

TEST_F(Bindings, TargetsAndDepthBuffers) {
  EXPECT_REFUSED(device->SetRenderTarget(0, nullptr), "null-argument");
  EXPECT_REFUSED(device->SetRenderTarget(0, plain(8, 8)), "not-render-target");
  EXPECT_REFUSED(device->SetRenderTarget(4, target(8, 8)), "bad-argument");
  EXPECT_REFUSED(device->SetDepthStencilSurface(target(8, 8)), "not-depth-stencil");
  auto* s = marker<IDirect3DSurface9>();
  EXPECT_FAILS(device->GetRenderTarget(1, &s), D3DERR_NOTFOUND, "nothing-there");
  EXPECT_EQ(std::exchange(s, marker<IDirect3DSurface9>()), nullptr);
  EXPECT_FAILS(device->GetDepthStencilSurface(&s), D3DERR_NOTFOUND, "nothing-there");
  EXPECT_EQ(s, nullptr);

  D3DVIEWPORT9 viewport{1, 2, 3, 4, 0.25F, 0.5F};
  RECT scissor{1, 2, 3, 4};
  device->SetViewport(&viewport);
  device->SetScissorRect(&scissor);
  ASSERT_OK(device->SetRenderTarget(0, back_buffer()));
  device->GetViewport(&viewport);
  device->GetScissorRect(&scissor);
  EXPECT_EQ(std::tuple(viewport.X, viewport.Height, viewport.MinZ, viewport.MaxZ, scissor.top, scissor.right),
            std::tuple(0U, 64U, 0.0F, 1.0F, 0, 64));

  const Surface foreign = target(8, 8);
  open();
  EXPECT_REFUSED(device->SetRenderTarget(0, foreign), "other-device");
}

TEST_F(Bindings, Scenes) {
  open("documented");
  EXPECT_REFUSED(device->EndScene(), "outside-scene");
  EXPECT_OK(device->BeginScene());
  EXPECT_REFUSED(device->BeginScene(), "inside-scene");
  EXPECT_REFUSED(device->Present(nullptr, nullptr, nullptr, nullptr), "inside-scene");
  EXPECT_OK(device->SetRenderTarget(0, target(8, 8)));
  EXPECT_OK(device->Present(nullptr, nullptr, nullptr, nullptr));
  EXPECT_OK(device->EndScene());
  for (const bool extended : {false, true}) {
    open("windows", extended);
    device->BeginScene();
    ASSERT_OK(device->Reset(&parameters));
    EXPECT_RESULT(device->EndScene(), extended ? D3D_OK : D3DERR_INVALIDCALL);
  }
}

}  // namespace
