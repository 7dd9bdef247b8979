// A contact sheet of a video, with no window and no display. Usage: thumbnailer [OUT.bmp]
#include "common.h"

int main(int argc, char** argv) {
  constexpr LONG kWidth = 320, kHeight = 180, kGap = 8;
  const auto device = create_device(nullptr, {3 * (kWidth + kGap) + kGap, 2 * (kHeight + kGap) + kGap});
  const auto video = create_video_surface(*device);
  const auto sheet = back_buffer(*device);

  check(device->ColorFill(sheet.get(), nullptr, D3DCOLOR_XRGB(32, 32, 32)));
  for (int i = 0; i < 6; ++i) {
    const LONG left = kGap + i % 3 * (kWidth + kGap), top = kGap + i / 3 * (kHeight + kGap);
    const RECT cell{left, top, left + kWidth, top + kHeight};
    decode_frame(*video, 45 * i);
    check(device->StretchRect(video.get(), nullptr, sheet.get(), &cell, D3DTEXF_LINEAR));
  }
  save(*sheet, argc > 1 ? argv[1] : "thumbnails.bmp");
}
