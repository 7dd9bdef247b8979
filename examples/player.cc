// A video player: StretchRect keeps the aspect ratio as the window is resized, GDI writes a caption, and a
// blended quad shows a subtitle. Usage: player [FRAMES [WIDTH HEIGHT]]
// With a size, it plays raw NV12 frames from standard input: ffmpeg -i CLIP -pix_fmt nv12 -f rawvideo -
#include <algorithm>
#include <iostream>
#include <string>
#include <vector>

#include "common.h"
#include "window.h"

namespace {

constexpr LONG kSubtitleWidth = 512, kSubtitleHeight = 48;

void write(IDirect3DSurface9& surface, const std::string& text, RECT area, int height, UINT format) {
  HDC dc = nullptr;
  check(surface.GetDC(&dc));
  HFONT font = CreateFontA(height, 0, 0, 0, FW_BOLD, 0, 0, 0, DEFAULT_CHARSET, 0, 0, ANTIALIASED_QUALITY,
                           FF_SWISS, "DejaVu Sans");
  HGDIOBJ before = SelectObject(dc, font);
  SetBkMode(dc, TRANSPARENT);
  SetTextColor(dc, RGB(255, 255, 255));
  DrawTextA(dc, text.c_str(), -1, &area, format | DT_SINGLELINE);
  DeleteObject(SelectObject(dc, before));
  check(surface.ReleaseDC(dc));
}

// White text on a half-transparent black bar, with premultiplied alpha. A managed texture survives Reset.
Com<IDirect3DTexture9> create_subtitle(IDirect3DDevice9& device, const std::string& text) {
  auto texture = obtain<IDirect3DTexture9>([&](auto out) {
    return device.CreateTexture(kSubtitleWidth, kSubtitleHeight, 1, 0, D3DFMT_A8R8G8B8, D3DPOOL_MANAGED, out,
                                nullptr);
  });
  write(*obtain<IDirect3DSurface9>([&](auto out) { return texture->GetSurfaceLevel(0, out); }), text,
        {0, 0, kSubtitleWidth, kSubtitleHeight}, 30, DT_CENTER | DT_VCENTER);
  D3DLOCKED_RECT locked;
  check(texture->LockRect(0, &locked, nullptr, 0));
  for (int y = 0; y < kSubtitleHeight; ++y)
    for (int x = 0; x < kSubtitleWidth; ++x) {
      BYTE* const texel = &static_cast<BYTE*>(locked.pBits)[y * locked.Pitch + 4 * x];
      texel[3] = 128 + texel[1] / 2;
    }
  check(texture->UnlockRect(0));
  return texture;
}

void draw_subtitle(IDirect3DDevice9& device, IDirect3DTexture9& subtitle, const RECT& picture) {
  const auto width = static_cast<float>(picture.right - picture.left);
  const float left = static_cast<float>(picture.left) + 0.2F * width, right = left + 0.6F * width;
  const float bottom = static_cast<float>(picture.bottom) - 0.04F * width,
              top = bottom - (right - left) * kSubtitleHeight / kSubtitleWidth;
  const float corners[4][6] = {{left, top, 0, 1, 0, 0},
                               {right, top, 0, 1, 1, 0},
                               {left, bottom, 0, 1, 0, 1},
                               {right, bottom, 0, 1, 1, 1}};
  device.SetTexture(0, &subtitle);
  device.SetSamplerState(0, D3DSAMP_MAGFILTER, D3DTEXF_LINEAR);
  device.SetSamplerState(0, D3DSAMP_MINFILTER, D3DTEXF_LINEAR);
  device.SetRenderState(D3DRS_ALPHABLENDENABLE, TRUE);
  device.SetRenderState(D3DRS_DESTBLEND, D3DBLEND_INVSRCALPHA);
  device.SetFVF(D3DFVF_XYZRHW | D3DFVF_TEX1);
  check(device.BeginScene());
  check(device.DrawPrimitiveUP(D3DPT_TRIANGLESTRIP, 2, corners, sizeof corners[0]));
  check(device.EndScene());
}

// False at the end of the input.
bool read_frame(IDirect3DSurface9& video, SIZE size) {
  std::vector<uint8_t> planes(static_cast<size_t>(size.cx) * size.cy * 3 / 2);
  if (!std::cin.read(reinterpret_cast<char*>(planes.data()), std::ssize(planes))) return false;
  fill_video(video, [&](int x, int y) {
    const uint8_t* const chroma = &planes[(size.cy + y / 2) * size.cx + x / 2 * 2];
    return Yuv{planes[y * size.cx + x], chroma[0], chroma[1]};
  });
  return true;
}

RECT widescreen_in(SIZE window) {
  const LONG width = std::clamp<LONG>(window.cy * 16 / 9, 1, window.cx);
  const LONG height = std::clamp<LONG>(window.cx * 9 / 16, 1, window.cy);
  return {(window.cx - width) / 2, (window.cy - height) / 2, (window.cx + width) / 2,
          (window.cy + height) / 2};
}

}  // namespace

int main(int argc, char** argv) {
  const auto number = [&](int i) { return static_cast<LONG>(std::strtol(argv[i], nullptr, 10)); };
  const LONG frames = argc > 1 ? number(1) : -1;
  const bool has_input = argc > 3;
  const SIZE clip = has_input ? SIZE{number(2), number(3)} : SIZE{kVideoWidth, kVideoHeight};
  if (clip.cx % 2 || clip.cy % 2) {
    std::cerr << "NV12 frames have even sides\n";
    return 1;
  }
  SIZE size{800, 600};
  HWND window = create_window("soft9 player", size.cx, size.cy);
  const auto device = create_device(window, size);
  const auto subtitle = create_subtitle(*device, "A subtitle, blended on top");
  auto video = create_video_surface(*device, clip);

  SIZE wanted = size;
  for (int frame = 0; frame != frames && poll_window(window, wanted); ++frame) {
    if (wanted.cx != size.cx || wanted.cy != size.cy) {
      video.reset();  // Reset wants D3DPOOL_DEFAULT empty
      size = wanted;
      D3DPRESENT_PARAMETERS parameters = windowed(window, size);
      check(device->Reset(&parameters));
      video = create_video_surface(*device, clip);
    }
    if (!has_input) decode_frame(*video, frame);
    if (has_input && !read_frame(*video, clip)) break;
    const auto target = back_buffer(*device);
    const RECT picture = widescreen_in(size);
    check(device->ColorFill(target.get(), nullptr, D3DCOLOR_XRGB(0, 0, 0)));
    check(device->StretchRect(video.get(), nullptr, target.get(), &picture, D3DTEXF_LINEAR));
    draw_subtitle(*device, *subtitle, picture);
    write(*target, "Frame " + std::to_string(frame), {10, 8, size.cx, size.cy}, 20, DT_LEFT);
    check(device->Present(nullptr, nullptr, nullptr, nullptr));
  }
}
