#include "cli/session.h"

#include "cli/commands.h"
#include "cli/words.h"

namespace soft9::cli {

Shape shape_of(IDirect3DSurface9& surface) {
  D3DSURFACE_DESC desc{};
  check(surface.GetDesc(&desc));
  return {find_format(FormatId{desc.Format}), {static_cast<int>(desc.Width), static_cast<int>(desc.Height)}};
}

// The library would blame a bad name on the environment.
void apply_profile(const std::string& name) {
  if (name.empty()) return;
  const std::string word = plain_word(name);
  if (std::ranges::count(kProfileNames, word) == 0)
    fail("'", name, "' is not a value for --profile: choose ", kProfileHelp);
  check(soft9_set_setting("profile", word.c_str()));
}

std::string current_setting(const char* name) {
  std::array<char, 32> value{};
  check(soft9_get_setting(name, value.data(), value.size()));
  return value.data();
}

Session::Session(D3DPRESENT_PARAMETERS wanted, Api api) : parameters_(wanted) {
  direct3d = api == Api::Direct3D9Ex
                 ? obtain<IDirect3D9Ex>([](auto out) { return Direct3DCreate9Ex(D3D_SDK_VERSION, out); })
                 : Com<IDirect3D9>(Direct3DCreate9(D3D_SDK_VERSION));
  if (!direct3d) throw std::bad_alloc();
  parameters_.SwapEffect = D3DSWAPEFFECT_DISCARD;
  parameters_.Windowed = TRUE;
  device = obtain<IDirect3DDevice9>([&](auto out) {
    return direct3d->CreateDevice(0, D3DDEVTYPE_HAL, nullptr, D3DCREATE_SOFTWARE_VERTEXPROCESSING,
                                  &parameters_, out);
  });
}

Surface Session::plain(const Format& format, Size size, D3DPOOL pool) const {
  return obtain<IDirect3DSurface9>([&](auto out) {
    return device->CreateOffscreenPlainSurface(size.width, size.height, id_of(format), pool, out, nullptr);
  });
}

Surface Session::target(const Format& format, Size size, int samples) const {
  return obtain<IDirect3DSurface9>([&](auto out) {
    return device->CreateRenderTarget(size.width, size.height, id_of(format), multisample_type(samples), 0,
                                      samples == 0, out, nullptr);
  });
}

Surface Session::back_buffer() const {
  return obtain<IDirect3DSurface9>(
      [&](auto out) { return device->GetBackBuffer(0, 0, D3DBACKBUFFER_TYPE_MONO, out); });
}

void Session::stretch(Placed from, Placed to, D3DTEXTUREFILTERTYPE filter) const {
  check(device->StretchRect(&from.surface, &from.rect, &to.surface, &to.rect, filter));
}

void Session::resize_back_buffer(Size size) {
  if (shape_of(*back_buffer()).size == size) return;
  parameters_.BackBufferWidth = size.width;
  parameters_.BackBufferHeight = size.height;
  check(device->Reset(&parameters_));
}

IDirect3DSurface9& ScratchTarget::get(const Session& session, const Format& format, Size size) {
  if (!surface_ || shape_of(*surface_) != Shape{&format, size}) surface_ = session.target(format, size);
  return *surface_;
}

LockedSurface::LockedSurface(IDirect3DSurface9& surface) : surface_(surface) {
  const auto [format, size] = shape_of(surface);
  D3DLOCKED_RECT locked{};
  check(surface.LockRect(&locked, nullptr, 0));
  image = {format, size, static_cast<uint8_t*>(locked.pBits), static_cast<size_t>(locked.Pitch)};
  // Direct3D does not know that these are blocks, and gives a pitch for a byte a pixel.
  if (format->family == Family::Ati) image.pitch = row_bytes(*format, size.width);
}

}  // namespace soft9::cli
