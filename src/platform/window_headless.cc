#include <cstring>

#include "base/memory.h"
#include "platform/window.h"

namespace soft9 {
namespace {

class HeadlessWindow final : public Window {
 public:
  explicit HeadlessWindow(Size size) : frame_{&kX8R8G8B8, size, nullptr, row_bytes(kX8R8G8B8, size.width)} {}

  Size client_size() override { return frame_.size; }

  void show(const Region& pixels, Point at) override {
    if (!frame_.data) {
      memory_ = PixelMemory(image_bytes(kX8R8G8B8, frame_.pitch, frame_.size.height));
      frame_.data = memory_.data();
    }
    copy_clipped(pixels, frame_, at);
  }

  void capture_desktop(const Image& out) override {
    if (frame_.data) copy_clipped({frame_, frame_.bounds()}, out, {});
  }

 private:
  PixelMemory memory_;
  Image frame_;
};

}  // namespace

std::unique_ptr<Window> open_headless_window(Size size) { return std::make_unique<HeadlessWindow>(size); }

void copy_clipped(const Region& pixels, const Image& to, Point at) {
  const Rect area = intersection(Rect::of(pixels.rect.size(), at), to.bounds());
  const Rect from = area.moved(pixels.rect.left - at.x, pixels.rect.top - at.y);
  for (int y = 0; y < area.height(); ++y)
    std::memcpy(to.at({area.left, area.top + y}), pixels.image.at({from.left, from.top + y}),
                row_bytes(kX8R8G8B8, area.width()));
}

}  // namespace soft9
