// <soft9/soft9.h>
#include <soft9/soft9.h>

#include "d3d9/device/device.h"

#ifndef _WIN32
#include "platform/dc_registry.h"
#endif

using namespace soft9;
using namespace soft9::d3d9;

namespace {
Device& device_of(IDirect3DDevice9* device) { return static_cast<Device&>(required(device)); }
}  // namespace

const char* soft9_version() { return SOFT9_VERSION; }

HRESULT soft9_set_setting(const char* name, const char* value) {
  return guarded([&] {
    const auto text = value ? std::optional<std::string_view>(value) : std::nullopt;
    require(override_setting(&required(name), text), reason::kBadArgument, name, "=", text.value_or(""));
    apply_log_settings();
  });
}

HRESULT soft9_get_setting(const char* name, char* value, size_t size) {
  return guarded([&] {
    const std::optional<std::string> text = describe_setting(&required(name));
    if (!text) refuse(reason::kBadArgument, name);
    const size_t bytes = text->size() + 1;
    require(bytes <= size, reason::kBufferTooSmall);
    std::copy_n(text->c_str(), bytes, &required(value));
  });
}

const char* soft9_last_refusal_id() { return last_refusal().id; }
const char* soft9_last_refusal_message() {
  return last_refusal().id ? last_refusal().message.c_str() : nullptr;
}
void soft9_clear_last_refusal() { forget_refusal(); }

HRESULT soft9_lose_device(IDirect3DDevice9* device) {
  return guarded([&] { return device_of(device).set_focus_lost(true); });
}

HRESULT soft9_restore_device(IDirect3DDevice9* device) {
  return guarded([&] { return device_of(device).set_focus_lost(false); });
}

HRESULT soft9_hold_queue(IDirect3DDevice9* device, BOOL hold) {
  return guarded([&] { return device_of(device).hold_queue(hold != FALSE); });
}

const char* soft9_instruction_set(IDirect3DDevice9* device) {
  return device ? device_of(device).kernels().name.data() : nullptr;
}

HRESULT soft9_set_present_callback(IDirect3DSwapChain9* swap_chain, soft9_present_callback callback,
                                   void* context) {
  return guarded(
      [&] { return static_cast<SwapChain&>(required(swap_chain)).set_present_callback(callback, context); });
}

#ifndef _WIN32
HRESULT soft9_get_dc_pixels(HDC dc, soft9_dc_pixels* pixels) {
  return guarded([&] {
    const std::optional<Image> image = image_of_dc(DcHandle{reinterpret_cast<uintptr_t>(dc)});
    if (!image) refuse(reason::kWrongDc);
    required(pixels) = {image->data, static_cast<int>(image->pitch), image->size.width, image->size.height,
                        to_d3d(*image->format)};
  });
}

HRESULT soft9_on_dc_release(HDC dc, void (*hook)(HDC dc, void* context), void* context) {
  return guarded([&] {
    require(hook != nullptr, reason::kNullArgument);
    require(on_dc_release(DcHandle{reinterpret_cast<uintptr_t>(dc)}, [=] { hook(dc, context); }),
            reason::kWrongDc);
  });
}
#endif
