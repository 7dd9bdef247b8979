// IDirect3D9: the adapter, what it offers, and devices.
#include "d3d9/direct3d.h"

#include "d3d9/caps.h"
#include "d3d9/device.h"

namespace soft9::d3d9 {
namespace {

void check_adapter(UINT adapter) { require(adapter == D3DADAPTER_DEFAULT, rule::kBadAdapter, adapter); }

void check_device(UINT adapter, D3DDEVTYPE type) {
  check_adapter(adapter);
  require(type >= D3DDEVTYPE_HAL && type <= D3DDEVTYPE_NULLREF, rule::kBadArgument, "device type ",
          static_cast<DWORD>(type));
  require(type == D3DDEVTYPE_HAL || type == D3DDEVTYPE_REF, rule::kBadDeviceType);
}

// "No" is an answer to a Check call, not a refusal of it.
HRESULT answer(bool yes) { return yes ? D3D_OK : D3DERR_NOTAVAILABLE; }

bool displays(D3DFORMAT id) {
  const Format* const format = find_format(id);
  return format && is_display_format(*format);
}

bool passes_queries(const Format& format, D3DRESOURCETYPE type, DWORD usage) {
  const auto unless_asked = [&](DWORD query, bool supported) { return supported || !(usage & query); };
  const bool samples = format.is_rgb() || format.is_dxt();
  const bool drawn_to = format.renderable() && (type != D3DRTYPE_SURFACE || (usage & D3DUSAGE_RENDERTARGET));
  return unless_asked(D3DUSAGE_QUERY_LEGACYBUMPMAP | D3DUSAGE_QUERY_VERTEXTEXTURE | D3DUSAGE_DMAP, false) &&
         unless_asked(D3DUSAGE_QUERY_FILTER | D3DUSAGE_QUERY_WRAPANDMIP, samples) &&
         unless_asked(D3DUSAGE_QUERY_SRGBREAD, has_srgb(format)) &&
         unless_asked(D3DUSAGE_QUERY_SRGBWRITE, has_srgb(format) && drawn_to) &&
         unless_asked(D3DUSAGE_QUERY_POSTPIXELSHADER_BLENDING, format.renderable()) &&
         unless_asked(D3DUSAGE_DYNAMIC, !(usage & (D3DUSAGE_RENDERTARGET | D3DUSAGE_DEPTHSTENCIL)));
}

class Direct3D final : public IDirect3D9Ex {
 public:
  explicit Direct3D(bool extended)
      : settings_(current_settings()), driver_{profile_of(settings_.profile), extended} {
    g_log_level = settings_.log;
  }

  HRESULT WINAPI QueryInterface(REFIID iid, void** out) noexcept override {
    return answer_query(this, iid == IID_IDirect3D9 || (iid == __uuidof(IDirect3D9Ex) && driver_.extended),
                        iid, out);
  }
  ULONG WINAPI AddRef() noexcept override { return ++references_; }
  ULONG WINAPI Release() noexcept override {
    const ULONG count = --references_;
    if (count == 0) delete this;
    return count;
  }

  HRESULT WINAPI RegisterSoftwareDevice(void* /*initialize*/) noexcept override {
    return report(__func__, rule::kUnsupported);
  }

  UINT WINAPI GetAdapterCount() noexcept override { return 1; }

  HRESULT WINAPI GetAdapterIdentifier(UINT adapter, DWORD /*flags*/,
                                      D3DADAPTER_IDENTIFIER9* out) noexcept override {
    return guarded([&] {
      check_adapter(adapter);
      required(out) = {"soft9", "soft9 software adapter"};
      display_device_name().copy(out->DeviceName, sizeof out->DeviceName - 1);
      out->DriverVersion.QuadPart = LONGLONG{SOFT9_VERSION_MAJOR} << 48 | LONGLONG{SOFT9_VERSION_MINOR} << 32;
      out->DeviceIdentifier = {0x50F79D3D, 0x0009, 0x4C0B, {0x9A, 0x11, 's', 'o', 'f', 't', '9', 0}};
    });
  }

  HMONITOR WINAPI GetAdapterMonitor(UINT adapter) noexcept override {
    return adapter == D3DADAPTER_DEFAULT ? reinterpret_cast<HMONITOR>(primary_monitor()) : nullptr;
  }

  HRESULT WINAPI GetAdapterLUID(UINT adapter, LUID* out) noexcept override {
    return guarded([&] {
      check_adapter(adapter);
      required(out) = {0x50F79, 0};
    });
  }

  UINT WINAPI GetAdapterModeCount(UINT adapter, D3DFORMAT format) noexcept override {
    UINT count = 0;
    if (adapter == D3DADAPTER_DEFAULT && displays(format))
      guarded([&] { count = static_cast<UINT>(display_modes().size()); });
    return count;
  }

  UINT WINAPI GetAdapterModeCountEx(UINT adapter, const D3DDISPLAYMODEFILTER* filter) noexcept override {
    return filter && filter->ScanLineOrdering != D3DSCANLINEORDERING_INTERLACED
               ? GetAdapterModeCount(adapter, filter->Format)
               : 0;
  }

  HRESULT WINAPI EnumAdapterModes(UINT adapter, D3DFORMAT format, UINT index,
                                  D3DDISPLAYMODE* out) noexcept override {
    return guarded([&] { required(out) = mode_at(adapter, format, index); });
  }

  HRESULT WINAPI EnumAdapterModesEx(UINT adapter, const D3DDISPLAYMODEFILTER* filter, UINT index,
                                    D3DDISPLAYMODEEX* out) noexcept override {
    return guarded([&] {
      require(required(filter).ScanLineOrdering != D3DSCANLINEORDERING_INTERLACED, rule::kBadArgument,
              "no mode is interlaced");
      const D3DDISPLAYMODE mode = mode_at(adapter, filter->Format, index);
      required(out).Size = sizeof *out;
      write_mode_ex(mode, out, nullptr);
    });
  }

  HRESULT WINAPI GetAdapterDisplayMode(UINT adapter, D3DDISPLAYMODE* out) noexcept override {
    return guarded([&] {
      check_adapter(adapter);
      required(out) = to_d3d(desktop_mode(), D3DFMT_X8R8G8B8);
    });
  }

  HRESULT WINAPI GetAdapterDisplayModeEx(UINT adapter, D3DDISPLAYMODEEX* out,
                                         D3DDISPLAYROTATION* rotation) noexcept override {
    return guarded([&] {
      check_adapter(adapter);
      write_mode_ex(to_d3d(desktop_mode(), D3DFMT_X8R8G8B8), out, rotation);
    });
  }

  HRESULT WINAPI GetDeviceCaps(UINT adapter, D3DDEVTYPE type, D3DCAPS9* out) noexcept override {
    return guarded([&] {
      check_device(adapter, type);
      required(out) = device_caps(driver_.profile, type, driver_.extended);
    });
  }

  HRESULT WINAPI CheckDeviceType(UINT adapter, D3DDEVTYPE type, D3DFORMAT display, D3DFORMAT back_buffer,
                                 BOOL windowed) noexcept override {
    return guarded([&] {
      check_device(adapter, type);
      if (!displays(display)) return answer(false);
      if (!windowed) return answer(without_alpha(back_buffer) == display);
      const Format* const format = find_format(back_buffer == D3DFMT_UNKNOWN ? display : back_buffer);
      return answer(display != D3DFMT_A2R10G10B10 && format && format->renderable());
    });
  }

  HRESULT WINAPI CheckDeviceFormat(UINT adapter, D3DDEVTYPE type, D3DFORMAT display, DWORD usage,
                                   D3DRESOURCETYPE resource, D3DFORMAT id) noexcept override {
    return guarded([&] {
      check_device(adapter, type);
      require(display != D3DFMT_UNKNOWN, rule::kBadArgument, "an UNKNOWN adapter format");
      require(resource >= D3DRTYPE_SURFACE && resource <= D3DRTYPE_CUBETEXTURE, rule::kBadArgument,
              "resource type ", static_cast<DWORD>(resource));
      const Format* const format = find_format(id);
      if (!format || !displays(display) || resource == D3DRTYPE_VOLUME || resource == D3DRTYPE_VOLUMETEXTURE)
        return answer(false);

      const Shape shape = resource == D3DRTYPE_SURFACE ? Shape::Surface : Shape::Texture;
      if (!driver_.offers(*format, shape, to_usage(usage)) || !passes_queries(*format, resource, usage))
        return answer(false);
      if (!(usage & D3DUSAGE_AUTOGENMIPMAP)) return D3D_OK;
      return format->renderable() || shape == Shape::Surface ? answer(shape != Shape::Surface)
                                                             : D3DOK_NOAUTOGEN;
    });
  }

  HRESULT WINAPI CheckDeviceMultiSampleType(UINT adapter, D3DDEVTYPE type, D3DFORMAT id, BOOL /*windowed*/,
                                            D3DMULTISAMPLE_TYPE samples, DWORD* qualities) noexcept override {
    return guarded([&] {
      check_device(adapter, type);
      require(id != D3DFMT_UNKNOWN && static_cast<DWORD>(samples) <= D3DMULTISAMPLE_16_SAMPLES,
              rule::kBadArgument);
      const Format* const format = find_format(id);
      const bool possible =
          samples == D3DMULTISAMPLE_NONE || (format && driver_.offers_multisampling(*format));
      const DWORD offered = possible ? Multisampling{samples}.qualities() : 0;
      if (qualities) *qualities = std::max<DWORD>(offered, 1);
      return answer(offered > 0);
    });
  }

  HRESULT WINAPI CheckDepthStencilMatch(UINT adapter, D3DDEVTYPE type, D3DFORMAT display, D3DFORMAT target_id,
                                        D3DFORMAT depth_id) noexcept override {
    return guarded([&] {
      check_device(adapter, type);
      const Format* const target = find_format(target_id);
      const Format* const depth = find_format(depth_id);
      return answer(displays(display) && target && target->renderable() && depth && depth_id != D3DFMT_D32 &&
                    driver_.offers(*depth, Shape::Surface, {.depth_stencil = true}));
    });
  }

  HRESULT WINAPI CheckDeviceFormatConversion(UINT adapter, D3DDEVTYPE type, D3DFORMAT from_id,
                                             D3DFORMAT to_id) noexcept override {
    return guarded([&] {
      check_device(adapter, type);
      const Format* const from = find_format(from_id);
      const Format* const to = find_format(to_id);
      return answer(from_id == to_id || (from && to && driver_.converts(*from, *to)));
    });
  }

  HRESULT WINAPI CreateDevice(UINT adapter, D3DDEVTYPE type, HWND focus_window, DWORD flags,
                              D3DPRESENT_PARAMETERS* parameters, IDirect3DDevice9** out) noexcept override {
    return guarded([&] {
      cleared(out);
      *out = create_device({adapter, type, focus_window, flags}, required(parameters));
    });
  }

  HRESULT WINAPI CreateDeviceEx(UINT adapter, D3DDEVTYPE type, HWND focus_window, DWORD flags,
                                D3DPRESENT_PARAMETERS* parameters, D3DDISPLAYMODEEX* mode,
                                IDirect3DDevice9Ex** out) noexcept override {
    return guarded([&] {
      cleared(out);
      if (mode) check_mode_ex(required(parameters), mode);
      *out = create_device({adapter, type, focus_window, flags}, required(parameters));
    });
  }

 private:
  static D3DDISPLAYMODE mode_at(UINT adapter, D3DFORMAT format, UINT index) {
    check_adapter(adapter);
    const std::vector<DisplayMode> modes = display_modes();
    require(displays(format) && index < modes.size(), rule::kBadArgument, "mode ", index);
    return to_d3d(modes[index], format);
  }

  IDirect3DDevice9Ex* create_device(const D3DDEVICE_CREATION_PARAMETERS& creation,
                                    D3DPRESENT_PARAMETERS& parameters) {
    check_device(creation.AdapterOrdinal, creation.DeviceType);
    return new Device(*this, settings_, driver_.extended, creation,
                      Presentation(parameters, creation.hFocusWindow, driver_));
  }

  Settings settings_;
  Driver driver_;
  std::atomic<ULONG> references_ = 1;
};

}  // namespace

IDirect3D9Ex* make_direct3d(bool extended) { return new Direct3D(extended); }

}  // namespace soft9::d3d9
