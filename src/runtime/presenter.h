// Takes a swap chain's back buffer to a window.
#pragma once

#include <optional>
#include <span>

#include "platform/window.h"
#include "runtime/engine.h"
#include "runtime/hud.h"
#include "runtime/overlays.h"

namespace soft9 {

struct PresentRequest {
  std::optional<Rect> src_rect;
  std::optional<Rect> dst_rect;
  std::span<const Rect> dirty;       // in the back buffer; none means all
  const GammaRamp* gamma = nullptr;  // this and the cursor are for full screen
  const Cursor* cursor = nullptr;
  const Hud* hud = nullptr;
  bool outlives_back_buffer = false;  // other threads may draw on that before the frame is shown
  bool may_show_later = false;        // than Present returns
};

inline constexpr size_t kMostFrameLatency = 30;

// Refuses rectangles that cannot be presented.
void check_present(const PresentRequest& request);

// Ready to be shown, whatever happens to the swap chain meanwhile.
struct Frame {
  std::shared_ptr<Window> window;
  std::optional<Region> pixels;  // unless they are on the window's canvas
  SharedStorage storage;         // of the pixels
  Point at;
  std::vector<Rect> areas;  // of the window
  SharedStorage room;       // for pixels that had to be made
  std::optional<Image> hud;
  std::vector<uint32_t> room_for_hud;
  bool may_show_later = false;

  void show();
};

class Presenter {
 public:
  // A headless or full-screen swap chain has a `screen`: the size that Present's rectangles are in, at which
  // the frame is kept if no window shows it just as it is.
  Presenter(Engine& engine, std::shared_ptr<Window> window, std::optional<Size> screen);

  [[nodiscard]] const std::shared_ptr<Window>& window() const { return window_; }  // null if headless

  // What must be done before the next frame, so that no more than `ahead` are under way after it.
  [[nodiscard]] Fence backlog(size_t ahead) const { return ends_[ahead - 1]; }

  // Queues the frame's own work. Leaves the rest of the window, and the back buffer, alone.
  std::shared_ptr<Frame> prepare(const Surface& back_buffer, const std::shared_ptr<Window>& window_override,
                                 const PresentRequest& request);
  void show(const std::shared_ptr<Frame>& frame);

  // Shows the screen's last frame with another gamma ramp or cursor.
  void show_again(const PresentRequest& request);

  // In place of those: the finished back buffer as 32-bit pixels, which are its own if they can be.
  struct Pixels {
    Image image;
    SharedStorage storage;
  };
  Pixels finished_pixels(const Surface& back_buffer, const GammaRamp* gamma);

  void finish_showing() { engine_->finish(*engine_->windows); }

  // The desktop or the screen, from its corner, as far as it fits into an A8R8G8B8 surface.
  void read_front_buffer(const Surface& dst);

 private:
  std::shared_ptr<Frame> next_frame(std::shared_ptr<Window> window, const PresentRequest& request);
  void note_end();
  void fill_frame(Frame& frame, const HeldRegion& source, const PresentRequest& request);
  void fill_frame_from_screen(Frame& frame, const PresentRequest& request);

  Engine* engine_;
  std::shared_ptr<Window> window_;
  std::unique_ptr<Resource> screen_;
  SharedStorage converted_;        // for finished_pixels
  bool screen_is_window_ = false;  // the last frame went straight to a window that covers the desktop
  std::vector<std::shared_ptr<Frame>> frames_;   // for their allocations
  std::array<Fence, kMostFrameLatency> ends_{};  // of frames, the latest first
};

}  // namespace soft9
