// One triangle drawn with 1 and with 8 samples, each resolved and enlarged by a single StretchRect. The right
// one's edges have in-between colours. Usage: resolve [OUT.bmp]
#include "common.h"

int main(int argc, char** argv) {
  constexpr LONG kSide = 40, kZoom = 8;
  const auto device = create_device(nullptr, {2 * kSide * kZoom, kSide * kZoom});
  const auto sheet = back_buffer(*device);
  const struct {
    float x, y, z, rhw;
    D3DCOLOR colour;
  } corners[] = {{3, 8, 0, 1, 0xFFFFD040}, {37, 2, 0, 1, 0xFFFFD040}, {24, 37, 0, 1, 0xFFFFD040}};

  RECT half{0, 0, kSide * kZoom, kSide * kZoom};
  for (const D3DMULTISAMPLE_TYPE samples : {D3DMULTISAMPLE_NONE, D3DMULTISAMPLE_8_SAMPLES}) {
    const auto target = obtain<IDirect3DSurface9>([&](auto out) {
      return device->CreateRenderTarget(kSide, kSide, D3DFMT_X8R8G8B8, samples, 0, FALSE, out, nullptr);
    });
    check(device->SetRenderTarget(0, target.get()));
    check(device->Clear(0, nullptr, D3DCLEAR_TARGET, D3DCOLOR_XRGB(16, 32, 64), 1, 0));
    check(device->SetFVF(D3DFVF_XYZRHW | D3DFVF_DIFFUSE));
    check(device->BeginScene());
    check(device->DrawPrimitiveUP(D3DPT_TRIANGLELIST, 1, corners, sizeof corners[0]));
    check(device->EndScene());
    check(device->StretchRect(target.get(), nullptr, sheet.get(), &half, D3DTEXF_POINT));
    OffsetRect(&half, kSide * kZoom, 0);
  }
  save(*sheet, argc > 1 ? argv[1] : "resolve.bmp");
}
