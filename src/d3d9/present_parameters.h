#pragma once

#include "d3d9/translate.h"
#include "platform/full_screen.h"
#include "runtime/format_support.h"

namespace soft9::d3d9 {

// A program's presentation parameters, checked and with nothing left to default.
struct Presentation {
  // Writes the size, format and count that it settles on back to `wanted`. A NULLREF device takes any
  // parameters, and has one pixel and no window.
  Presentation(D3DPRESENT_PARAMETERS& wanted, const D3DDEVICE_CREATION_PARAMETERS& creation,
               const FormatSupport& support);

  [[nodiscard]] Multisampling multisampling() const {
    return {parameters.MultiSampleType, parameters.MultiSampleQuality};
  }
  [[nodiscard]] Description back_buffer() const;
  [[nodiscard]] Description automatic_depth() const;
  [[nodiscard]] D3DDISPLAYMODE display_mode() const;

  // Nothing for a windowed or a headless one.
  [[nodiscard]] std::optional<FullScreenRequest> full_screen(
      const D3DDEVICE_CREATION_PARAMETERS& creation) const;

  // How many refreshes each frame stays for; 0 is as few as possible.
  [[nodiscard]] int interval() const;

  D3DPRESENT_PARAMETERS parameters;
  int samples = 1;
};

// The Ex calls take a mode just when they are for the full screen, and it must have the back buffer's size.
void check_mode_ex(const D3DPRESENT_PARAMETERS& parameters, const D3DDISPLAYMODEEX* mode);

// Refuses a handle that no window system knows.
std::unique_ptr<Window> open_known_window(HWND handle);

// As on Windows, X1R5G5B5 is a display format with none.
bool has_modes(D3DFORMAT display);

// The format that a back buffer's is displayed in: the same without alpha.
D3DFORMAT without_alpha(D3DFORMAT format);

}  // namespace soft9::d3d9
