// A real GDI device context on the surface's own memory, which CreateDIBSection cannot give.
#include <windows.h>

#include <cstring>
#include <new>

#include "base/memory.h"
#include "platform/device_context.h"

// gdi32 exports these, but only the driver kit declares them.
extern "C" {
struct CreateDcFromMemory {
  void* memory;
  UINT format;
  UINT width;
  UINT height;
  UINT pitch;
  HDC device_dc;
  PALETTEENTRY* colour_table;
  HDC dc;
  HANDLE bitmap;
};
struct DestroyDcFromMemory {
  HDC dc;
  HANDLE bitmap;
};
LONG WINAPI D3DKMTCreateDCFromMemory(CreateDcFromMemory* request);
LONG WINAPI D3DKMTDestroyDCFromMemory(const DestroyDcFromMemory* request);
}

namespace soft9 {
namespace {

class GdiDc final : public DeviceContext {
 public:
  explicit GdiDc(const Image& image) : surface_(image), drawn_(image) {
    // GDI's rows are multiples of 4 bytes, which the caller's own memory need not be.
    if (image.pitch % 4 != 0) {
      drawn_.pitch = round_up(image.pitch, 4);
      shadow_ = PixelMemory(image_bytes(*image.format, drawn_.pitch, image.size.height));
      drawn_.data = shadow_.data();
      copy_rows(surface_, drawn_);
    }
    CreateDcFromMemory request{.memory = drawn_.data,
                               .format = static_cast<UINT>(image.format->id),
                               .width = static_cast<UINT>(image.size.width),
                               .height = static_cast<UINT>(image.size.height),
                               .pitch = static_cast<UINT>(drawn_.pitch),
                               .device_dc = CreateCompatibleDC(nullptr)};
    const LONG status = D3DKMTCreateDCFromMemory(&request);
    DeleteDC(request.device_dc);
    if (status != 0) throw std::bad_alloc();
    handles_ = {request.dc, request.bitmap};
  }

  ~GdiDc() override {
    GdiFlush();
    D3DKMTDestroyDCFromMemory(&handles_);
    if (shadow_.data()) copy_rows(drawn_, surface_);
  }

  [[nodiscard]] DcHandle handle() const override {
    return DcHandle{reinterpret_cast<uintptr_t>(handles_.dc)};
  }

 private:
  void copy_rows(const Image& from, const Image& to) const {
    for (int y = 0; y < from.size.height; ++y) std::memcpy(to.at({0, y}), from.at({0, y}), surface_.pitch);
  }

  Image surface_;
  Image drawn_;
  PixelMemory shadow_;
  DestroyDcFromMemory handles_{};
};

}  // namespace

std::unique_ptr<DeviceContext> open_device_context(const Image& image) {
  return std::make_unique<GdiDc>(image);
}

}  // namespace soft9
