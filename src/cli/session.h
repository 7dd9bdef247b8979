// The command is a client of the public API like any other.
#pragma once

#include <soft9/soft9.h>

#include <memory>
#include <string>

#include "cli/error.h"
#include "format/image.h"

namespace soft9::cli {

struct Releaser {
  void operator()(IUnknown* object) const { object->Release(); }
};
template <class T>
using Com = std::unique_ptr<T, Releaser>;
using Surface = Com<IDirect3DSurface9>;

inline void check(HRESULT result) {
  if (FAILED(result)) fail(soft9_last_refusal_message(), " [", soft9_last_refusal_id(), "]");
}

inline D3DMULTISAMPLE_TYPE multisample_type(int samples) {
  static_assert(D3DMULTISAMPLE_NONE == 0 && D3DMULTISAMPLE_2_SAMPLES == 2 && D3DMULTISAMPLE_8_SAMPLES == 8);
  return static_cast<D3DMULTISAMPLE_TYPE>(samples);
}

inline D3DFORMAT id_of(const Format& format) { return static_cast<D3DFORMAT>(format.id); }

struct Shape {
  const Format* format = nullptr;
  Size size;
  friend bool operator==(Shape, Shape) = default;
};
Shape shape_of(IDirect3DSurface9& surface);

inline RECT rect_of(Size size) { return {0, 0, size.width, size.height}; }
inline Size size_of(const RECT& rect) { return {rect.right - rect.left, rect.bottom - rect.top}; }

struct Placed {
  IDirect3DSurface9& surface;
  RECT rect;
};
inline Placed whole_of(IDirect3DSurface9& surface) { return {surface, rect_of(shape_of(surface).size)}; }

// An empty name leaves the environment's.
void apply_profile(const std::string& name);
std::string current_setting(const char* name);
inline bool has_linear_filter() { return current_setting("profile") != "dx8"; }

enum class Api { Direct3D9, Direct3D9Ex };

class Session {
 public:
  explicit Session(D3DPRESENT_PARAMETERS wanted = {1, 1}, Api api = Api::Direct3D9);

  [[nodiscard]] Surface plain(const Format& format, Size size, D3DPOOL pool = D3DPOOL_DEFAULT) const;
  [[nodiscard]] Surface target(const Format& format, Size size, int samples = 0) const;
  [[nodiscard]] Surface back_buffer() const;
  void stretch(Placed from, Placed to, D3DTEXTUREFILTERTYPE filter) const;
  void resize_back_buffer(Size size);

  Com<IDirect3D9> direct3d;
  Com<IDirect3DDevice9> device;

 private:
  D3DPRESENT_PARAMETERS parameters_;
};

class LockedSurface {
 public:
  explicit LockedSurface(IDirect3DSurface9& surface);
  LockedSurface(const LockedSurface&) = delete;
  LockedSurface& operator=(const LockedSurface&) = delete;
  ~LockedSurface() { surface_.UnlockRect(); }

  Image image;

 private:
  IDirect3DSurface9& surface_;
};

// A render target that is made anew only when another format or size is asked for.
class ScratchTarget {
 public:
  IDirect3DSurface9& get(const Session& session, const Format& format, Size size);

 private:
  Surface surface_;
};

using FloatPixel = std::array<float, 4>;

// The surface is A32B32G32R32F.
template <class Change>
void for_each_float_pixel(IDirect3DSurface9& surface, const Change& change) {
  const LockedSurface locked(surface);
  for (int y = 0; y < locked.image.size.height; ++y)
    std::for_each_n(reinterpret_cast<FloatPixel*>(locked.image.plane(0).row(y)), locked.image.size.width,
                    change);
}

// Gives a call its output pointer.
template <class T, class Call>
Com<T> obtain(const Call& call) {
  T* object = nullptr;
  check(call(&object));
  return Com<T>(object);
}

}  // namespace soft9::cli
