#include <windows.h>
#include <windowsx.h>

#include <atomic>
#include <utility>

#include "base/process.h"
#include "platform/full_screen.h"

namespace soft9 {
namespace {

struct Placement {
  LONG style = 0;
  LONG extended_style = 0;
  RECT rect{};
};

// The system changes these by itself.
constexpr LONG kStateStyles = WS_VISIBLE | WS_MINIMIZE | WS_DISABLED | WS_CLIPSIBLINGS;
constexpr LONG kStateExtendedStyles = WS_EX_TOPMOST | WS_EX_WINDOWEDGE;

Placement placement_of(HWND window) {
  Placement placement{GetWindowLongW(window, GWL_STYLE), GetWindowLongW(window, GWL_EXSTYLE)};
  GetWindowRect(window, &placement.rect);
  return placement;
}

void move_window(HWND window, const RECT& rect, UINT flags) {
  SetWindowPos(window, HWND_TOP, rect.left, rect.top, rect.right - rect.left, rect.bottom - rect.top,
               SWP_FRAMECHANGED | flags);
}

// In the calling thread's coordinates, which are not pixels if it is unaware of DPI.
RECT monitor_rect() {
  MONITORINFO info{sizeof info};
  GetMonitorInfoW(reinterpret_cast<HMONITOR>(primary_monitor()), &info);
  return info.rcMonitor;
}

// One device's hold on the display. The window's thread uses it too, from the hooks.
class Tenancy {
 public:
  Tenancy(const FullScreenRequest& request, const Tenancy* earlier)
      : window_(reinterpret_cast<HWND>(request.window)),
        request_(request),
        windowed_(earlier && earlier->window_ == window_ ? earlier->placement_to_restore()
                                                         : placement_of(window_)),
        active_(!earlier || earlier->window_ != window_ || earlier->active_) {}

  [[nodiscard]] HWND window() const { return window_; }
  [[nodiscard]] Size mode_size() const { return request_.mode.size; }

  void begin(bool mode_is_changed) {
    mode_is_changed_ = mode_is_changed;
    if (active_) take_display();
    if (ended_ || !request_.may_change_window) return;
    const Placement now = placement_of(window_);
    set_own(GWL_STYLE, (now.style & ~WS_OVERLAPPEDWINDOW) | WS_POPUP);
    set_own(GWL_EXSTYLE, now.extended_style & ~WS_EX_OVERLAPPEDWINDOW);
    if (active_ && !ended_) cover_monitor(SWP_SHOWWINDOW);
  }

  // For each WM_STYLECHANGING, which is sent even if the style stays the same.
  void note_style_change(int index) {
    if (own_change_.exchange(0) == index) return;
    if (index == GWL_STYLE) {
      program_set_style_ = true;
    } else {
      program_set_extended_style_ = true;
    }
  }

  // Says whether the mode is still changed.
  bool hand_over() {
    ended_ = true;
    return mode_is_changed_.exchange(false);
  }

  void end() {
    if (ended_.exchange(true)) return;
    const Placement restored = placement_to_restore();  // a change of mode may move the window
    give_display_back();
    restore_window(restored);
  }

  void restore_window(const Placement& to) const {
    if (!request_.may_change_window) return;
    SetWindowLongW(window_, GWL_STYLE, to.style);
    SetWindowLongW(window_, GWL_EXSTYLE, to.extended_style);
    WINDOWPLACEMENT minimised{sizeof minimised};
    if (IsIconic(window_) && GetWindowPlacement(window_, &minimised)) {
      minimised.rcNormalPosition = to.rect;
      SetWindowPlacement(window_, &minimised);
    } else {
      move_window(window_, to.rect, SWP_NOZORDER | SWP_NOACTIVATE);
    }
  }

  // As it was in a window, except for what the program has set since.
  [[nodiscard]] Placement placement_to_restore() const {
    Placement p = placement_of(window_);
    if (!request_.may_change_window) return p;
    if (!program_set_style_) p.style = (windowed_.style & ~kStateStyles) | (p.style & kStateStyles);
    if (!program_set_extended_style_)
      p.extended_style = (windowed_.extended_style & ~WS_EX_TOPMOST) | (p.extended_style & WS_EX_TOPMOST);
    // The system moves windows too, so only a frameless style tells that covering the monitor is meant.
    const bool borderless = program_set_style_ && !(p.style & WS_CAPTION);
    const RECT monitor = monitor_rect();
    const bool covers = !covering_ || EqualRect(&p.rect, &*covering_) || EqualRect(&p.rect, &monitor);
    if (IsIconic(window_) || (covers && !borderless)) p.rect = windowed_.rect;
    return p;
  }

  void set_active(bool active) {
    if (ended_ || active_.exchange(active) == active) return;
    if (active) {
      take_display();
      if (ended_ || !request_.may_change_window) return;
      if (IsIconic(window_)) ShowWindow(window_, SW_RESTORE);
      cover_monitor(SWP_NOACTIVATE | SWP_NOZORDER);
    } else if (give_display_back() && !ended_ && request_.may_change_window) {
      ShowWindow(window_, SW_SHOWMINNOACTIVE);  // it no longer covers anything
    }
  }

 private:
  void take_display() {
    const std::optional<DisplayMode> real = find_mode(real_modes(), request_.mode);
    if (real && *real != real_mode()) {
      mode_is_changed_ = true;  // already, for whoever takes over when the window hears of it
      DEVMODEW mode{};
      mode.dmSize = sizeof mode;
      mode.dmFields = DM_PELSWIDTH | DM_PELSHEIGHT | DM_DISPLAYFREQUENCY;
      mode.dmPelsWidth = real->size.width;
      mode.dmPelsHeight = real->size.height;
      mode.dmDisplayFrequency = real->hertz;
      ChangeDisplaySettingsW(&mode, CDS_FULLSCREEN);
    }
    if (ended_) return;  // by the window's procedure, meanwhile
    if (!real || *real != real_mode()) {
      give_display_back();
      pretend_mode(with_real_rate(request_.mode));
    } else {
      pretend_mode(std::nullopt);
    }
  }

  // Says whether that took a change of mode.
  bool give_display_back() {
    pretend_mode(std::nullopt);
    if (!mode_is_changed_.exchange(false)) return false;
    ChangeDisplaySettingsW(nullptr, 0);
    return true;
  }

  void set_own(int index, LONG style) {
    own_change_ = index;
    if (!ended_) SetWindowLongW(window_, index, style);
    own_change_ = 0;
  }

  void cover_monitor(UINT flags) {
    move_window(window_, monitor_rect(), flags);
    covering_ = placement_of(window_).rect;
  }

  HWND window_;
  FullScreenRequest request_;
  Placement windowed_;
  std::optional<RECT> covering_;
  std::atomic<int> own_change_ = 0;
  std::atomic<bool> program_set_style_ = false;
  std::atomic<bool> program_set_extended_style_ = false;
  std::atomic<bool> mode_is_changed_ = false;
  std::atomic<bool> active_;
  std::atomic<bool> ended_ = false;
};

// Hooks on the window's thread, which unlike a replaced window procedure can be removed in any order.
class Watcher {
 public:
  Watcher() = default;
  Watcher(const Watcher&) = delete;
  Watcher& operator=(const Watcher&) = delete;
  ~Watcher() { unhook(); }  // the DLL may be unloaded under a device that was never released

  static std::shared_ptr<Tenancy> tenancy();

  void watch(const std::shared_ptr<Tenancy>& tenancy) {
    const std::lock_guard lock(process_mutex(ProcessTable::Display));
    unhook();
    tenancy_ = tenancy;
    if (const DWORD thread = GetWindowThreadProcessId(tenancy->window(), nullptr))
      hooks_ = {SetWindowsHookExW(WH_CALLWNDPROC, on_sent, nullptr, thread),
                SetWindowsHookExW(WH_GETMESSAGE, on_posted, nullptr, thread)};
  }

  void forget(const std::shared_ptr<Tenancy>& tenancy) {
    const std::lock_guard lock(process_mutex(ProcessTable::Display));
    if (tenancy_.lock() == tenancy) unhook();
  }

 private:
  static LRESULT CALLBACK on_sent(int code, WPARAM from_this_thread, LPARAM details) {
    const auto& message = *reinterpret_cast<const CWPSTRUCT*>(details);
    if (code == HC_ACTION && message.message == WM_ACTIVATEAPP) {
      try {
        if (const std::shared_ptr<Tenancy> held = tenancy()) held->set_active(message.wParam != FALSE);
      } catch (const std::bad_alloc&) {  // the mode stays as it is, and Present scales
      }
    } else if (code == HC_ACTION && message.message == WM_STYLECHANGING) {
      if (const std::shared_ptr<Tenancy> held = tenancy(); held && message.hwnd == held->window())
        held->note_style_change(static_cast<int>(message.wParam));
    }
    return CallNextHookEx(nullptr, code, from_this_thread, details);
  }

  static LRESULT CALLBACK on_posted(int code, WPARAM removal, LPARAM details) {
    auto& message = *reinterpret_cast<MSG*>(details);
    const bool has_position = (message.message >= WM_MOUSEFIRST && message.message <= WM_MOUSELAST) ||
                              message.message == WM_MOUSEHOVER;
    const std::shared_ptr<Tenancy> held = code == HC_ACTION && has_position ? tenancy() : nullptr;
    if (RECT client{}; held && message.hwnd == held->window() && GetClientRect(message.hwnd, &client)) {
      const Point at = map_point({GET_X_LPARAM(message.lParam), GET_Y_LPARAM(message.lParam)},
                                 {client.right, client.bottom}, held->mode_size());
      message.lParam = MAKELPARAM(at.x, at.y);
    }
    return CallNextHookEx(nullptr, code, removal, details);
  }

  void unhook() {
    for (HHOOK& hook : hooks_)
      if (hook) UnhookWindowsHookEx(std::exchange(hook, nullptr));
    tenancy_.reset();
  }

  std::weak_ptr<Tenancy> tenancy_;
  std::array<HHOOK, 2> hooks_{};
};

constinit Watcher g_watcher;

std::shared_ptr<Tenancy> Watcher::tenancy() {
  const std::lock_guard lock(process_mutex(ProcessTable::Display));
  return g_watcher.tenancy_.lock();
}

class Win32FullScreen final : public FullScreen {
 public:
  explicit Win32FullScreen(std::shared_ptr<Tenancy> tenancy) : tenancy_(std::move(tenancy)) {}

  ~Win32FullScreen() override {
    g_watcher.forget(tenancy_);
    tenancy_->end();
  }

 private:
  std::shared_ptr<Tenancy> tenancy_;
};

}  // namespace

std::unique_ptr<FullScreen> enter_full_screen(const FullScreenRequest& request) {
  const std::shared_ptr<Tenancy> earlier = Watcher::tenancy();
  const auto tenancy = std::make_shared<Tenancy>(request, earlier.get());
  auto full_screen = std::make_unique<Win32FullScreen>(tenancy);
  const bool mode_is_changed = earlier && earlier->hand_over();
  g_watcher.watch(tenancy);  // first, so that a Reset from the window's procedure takes over from this one
  if (earlier && earlier->window() != tenancy->window())
    earlier->restore_window(earlier->placement_to_restore());
  tenancy->begin(mode_is_changed);
  return full_screen;
}

}  // namespace soft9
