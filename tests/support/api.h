// What the API tests share. They use only the public headers.
#pragma once

#include <gtest/gtest.h>
#include <soft9/soft9.h>

#include <algorithm>
#include <cstring>
#include <functional>
#include <string>
#include <string_view>
#include <utility>
#include <vector>

#include "model/model.h"

#define EXPECT_OK(...) EXPECT_EQ(Result{(__VA_ARGS__)}, Result{D3D_OK})
#define ASSERT_OK(...) ASSERT_EQ(Result{(__VA_ARGS__)}, Result{D3D_OK})
#define EXPECT_RESULT(call, result) EXPECT_EQ(Result{call}, Result{result})
// The call must fail with this result, for this reason.
#define EXPECT_FAILS(call, result, reason) \
  EXPECT_EQ((soft9_clear_last_refusal(), explained(call)), (Result{result, reason}))
#define EXPECT_REFUSED(call, reason) EXPECT_FAILS(call, D3DERR_INVALIDCALL, reason)

struct Result {
  HRESULT code;
  const char* reason = "";
  friend bool operator==(const Result& a, const Result& b) {
    return a.code == b.code && !std::strcmp(a.reason, b.reason);
  }
};
void PrintTo(const Result& result, std::ostream* out);
Result explained(HRESULT code);

template <class T>
class Com {
 public:
  Com() = default;
  explicit Com(T* object) : object_(object) {}
  Com(Com&& other) noexcept : object_(std::exchange(other.object_, nullptr)) {}
  Com& operator=(Com&& other) noexcept {
    std::swap(object_, other.object_);
    other.reset();
    return *this;
  }
  ~Com() { reset(); }

  ULONG reset() { return object_ ? std::exchange(object_, nullptr)->Release() : 0; }
  T** out() {
    reset();
    return &object_;
  }
  void** out_void() { return reinterpret_cast<void**>(out()); }
  [[nodiscard]] T* get() const { return object_; }
  operator T*() const { return object_; }
  T* operator->() const { return object_; }

 private:
  T* object_ = nullptr;
};
using Surface = Com<IDirect3DSurface9>;
using Texture = Com<IDirect3DTexture9>;
using Cube = Com<IDirect3DCubeTexture9>;

// Settings under which the same calls must give the same bytes: an instruction set and a thread count.
inline constexpr std::pair<const char*, const char*> kMachines[] = {
    {"avx512", "1"}, {"avx2", "2"}, {"sse4", "3"}, {"scalar", "8"}};

// A pointer that a call must overwrite, or must leave alone.
template <class T>
T* marker() {
  static int place;
  return reinterpret_cast<T*>(&place);
}

// So that a rectangle can be written where its address is wanted.
struct Area : RECT {
  Area(LONG l, LONG t, LONG r, LONG b) : RECT{l, t, r, b} {}
  operator const RECT*() const { return this; }
};

constexpr D3DFORMAT four_cc(const char* s) {
  return static_cast<D3DFORMAT>(MAKEFOURCC(s[0], s[1], s[2], s[3]));
}
inline constexpr D3DFORMAT kArgb = D3DFMT_A8R8G8B8;
inline constexpr const char* kProfiles[] = {"windows", "wine", "documented", "dx9.0", "dx8"};
constexpr bool follows_windows(std::string_view profile) { return profile == "windows" || profile == "wine"; }

ULONG references(IUnknown* object);
D3DSURFACE_DESC describe(IDirect3DSurface9* surface);
Surface level_of(IDirect3DTexture9* texture, UINT level = 0);
Surface face_of(IDirect3DCubeTexture9* cube, int face, UINT level = 0);

// How many primitives so many vertices make.
UINT primitives_of(D3DPRIMITIVETYPE type, size_t vertices);

// The largest difference between two colours' bytes.
int distance(D3DCOLOR a, D3DCOLOR b);
#define EXPECT_COLOUR(got, want, tolerance) EXPECT_PRED3(within, Hex{got}, Hex{want}, tolerance)
struct Hex {
  D3DCOLOR value;
};
void PrintTo(Hex hex, std::ostream* out);
inline bool within(Hex a, Hex b, int tolerance) { return distance(a.value, b.value) <= tolerance; }

// Holds a lock for as long as it lives.
class Locked {
 public:
  explicit Locked(IDirect3DSurface9* surface, const RECT* rect = nullptr, DWORD flags = 0);
  Locked(const Locked&) = delete;
  Locked& operator=(const Locked&) = delete;
  ~Locked() { surface_->UnlockRect(); }

  template <class T = uint8_t>
  [[nodiscard]] T* row(int y = 0) const {
    return reinterpret_cast<T*>(static_cast<uint8_t*>(locked_.pBits) +
                                static_cast<ptrdiff_t>(y) * locked_.Pitch);
  }
  [[nodiscard]] int pitch() const { return locked_.Pitch; }
  [[nodiscard]] model::Picture picture() const;

 private:
  IDirect3DSurface9* surface_;
  D3DLOCKED_RECT locked_{};
};

// For lockable 32-bit surfaces.
void paint(IDirect3DSurface9* surface, const std::function<D3DCOLOR(int x, int y)>& colour, DWORD flags = 0);
void paint(IDirect3DSurface9* surface, D3DCOLOR colour, DWORD flags = 0);
inline D3DCOLOR position_colour(int x, int y) { return D3DCOLOR_ARGB(255, 0x40, y, x); }

// The first pixel that is not what the model says of such a StretchRect, or nothing. Locks both surfaces.
std::string blit_fault(IDirect3DSurface9* src, const RECT* from, IDirect3DSurface9* dst, const RECT* to,
                       D3DTEXTUREFILTERTYPE filter, model::Matrix matrix = {});

struct Pixels {
  int width = 0;
  std::vector<D3DCOLOR> values;
  D3DCOLOR operator()(int x, int y) const { return values.at(static_cast<size_t>(y) * width + x); }
  [[nodiscard]] ptrdiff_t count(D3DCOLOR colour) const;
};

// A headless device with a 64x64 A8R8G8B8 back buffer, which a test may open again in another way.
class Api : public testing::Test {
 protected:
  Api();
  ~Api() override;

  static D3DPRESENT_PARAMETERS usual_parameters();
  void open(const char* profile = "windows", bool extended = false, DWORD flags = 0);
  void open_on(const char* simd, const char* threads);
  void open_ex() { open("windows", true); }
  HRESULT try_parameters(D3DPRESENT_PARAMETERS wanted);  // in a second device

  Surface plain(UINT width, UINT height, D3DFORMAT format = kArgb, D3DPOOL pool = D3DPOOL_DEFAULT);
  // Lockable, unless it is multisampled.
  Surface target(UINT width, UINT height, D3DFORMAT format = kArgb, int samples = 0);
  Surface depth(UINT width, UINT height, D3DFORMAT format = D3DFMT_D24S8, int samples = 0,
                BOOL discard = FALSE);
  Texture texture(UINT width, UINT height, UINT levels = 1, DWORD usage = 0, D3DPOOL pool = D3DPOOL_DEFAULT,
                  D3DFORMAT format = kArgb);
  Cube cube(UINT edge, UINT levels = 1, DWORD usage = 0, D3DPOOL pool = D3DPOOL_MANAGED);
  Surface back_buffer(UINT index = 0);
  Com<IDirect3DSwapChain9> swap_chain();
  D3DCAPS9 caps();

  HRESULT copy(IDirect3DSurface9* from, IDirect3DSurface9* to) {
    return device->StretchRect(from, nullptr, to, nullptr, D3DTEXF_NONE);
  }
  // As A8R8G8B8, from any surface that can be locked or stretched.
  Pixels read(IDirect3DSurface9* surface);
  Pixels front_buffer();

  // Asks what programs ask only to learn that the answer is no.
  void probe(IDirect3DTexture9* one_level);

  D3DPRESENT_PARAMETERS parameters = usual_parameters();
  Com<IDirect3D9> d3d;
  Com<IDirect3DDevice9> device;
  Com<IDirect3DDevice9Ex> device_ex;
};
