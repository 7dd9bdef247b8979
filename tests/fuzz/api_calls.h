// Turns any bytes into a sequence of API calls. Pointers are always good; everything else is wild.
#pragma once

#include <soft9/soft9.h>

#include <array>
#include <cstdint>
#include <memory>
#include <span>

class ApiCalls {
 public:
  ApiCalls(bool extended, const char* profile, const char* threads);

  // Says how many calls were made.
  size_t run(std::span<const uint8_t> bytes);

  // As a well-behaved program does.
  HRESULT recover();

  [[nodiscard]] IDirect3DDevice9& device() const { return *device_; }

 private:
  struct Releaser {
    void operator()(IUnknown* object) const { object->Release(); }
  };
  template <class T>
  using Com = std::unique_ptr<T, Releaser>;

  // Stores what a creating call gives.
  template <class T, class Call>
  static void replace(Com<T>& slot, const Call& call) {
    T* object = nullptr;
    call(&object);
    slot.reset(object);
  }

  uint8_t byte();
  DWORD word();
  DWORD small(DWORD limit);  // usually under the limit
  UINT side();
  float number();
  D3DFORMAT format();
  const RECT* rect();
  template <class Enum>
  Enum choice(DWORD limit) {
    return static_cast<Enum>(small(limit));
  }
  template <class T>
  Com<T>& any(std::array<Com<T>, 4>& slots) {
    return slots[byte() % slots.size()];
  }
  IDirect3DSurface9* surface() { return any(surfaces_).get(); }

  void create();
  void touch_surface();
  void copy();
  void set_state();
  void draw();
  void control_device();
  void touch_volume();
  void set_lighting();
  void set_shader_state();
  void use_query();
  void process_vertices();

  std::span<const uint8_t> rest_;
  std::array<RECT, 4> rects_{};
  size_t next_rect_ = 0;
  Com<IDirect3DDevice9> device_;
  std::array<Com<IDirect3DSurface9>, 4> surfaces_;
  std::array<Com<IDirect3DBaseTexture9>, 4> textures_;
  Com<IDirect3DVertexBuffer9> vertices_;
  Com<IDirect3DIndexBuffer9> indices_;
  std::array<Com<IDirect3DQuery9>, 4> queries_;
  Com<IDirect3DStateBlock9> block_;
  Com<IDirect3DSwapChain9> chain_;
};
