// Times work on a device up to the moment when it is done, and prints "milliseconds<TAB>name" lines.
#pragma once

#include <cstdio>
#include <thread>

#include "rig.h"
#include "timing.h"

namespace bench {

inline constexpr size_t kFrames = 4;

class Timer {
 public:
  explicit Timer(IDirect3DDevice9& device)
      : event_(create<IDirect3DQuery9>(
            "CreateQuery", [&](auto out) { return device.CreateQuery(D3DQUERYTYPE_EVENT, out); })) {}

  // Both sides are asked again at once, by a thread that gives way to any other that can run.
  void wait() const {
    event_->Issue(D3DISSUE_END);
    while (event_->GetData(nullptr, 0, D3DGETDATA_FLUSH) == S_FALSE) std::this_thread::yield();
  }

  // The median, after kFrames turns that settle the caches.
  void time(const std::string& name, const std::function<void(size_t turn)>& work) const {
    size_t turn = 0;
    const auto run = [&] {
      work(turn++);
      wait();
    };
    while (turn < kFrames) run();
    std::vector<double> times;
    for (double spent = 0; times.size() < 5 || spent < 0.15; spent += times.back())
      times.push_back(seconds_for(run));
    print(name, median(times));
  }

  // The same for frames that follow each other without a wait, as a game's do.
  void time_frames(const std::string& name, const std::function<void(size_t turn)>& work,
                   size_t frames = kFrames) const {
    size_t turn = 0;
    const auto run = [&] {
      for (size_t i = 0; i < frames; ++i) work(turn++);
      wait();
    };
    run();
    print(name, median({seconds_for(run), seconds_for(run), seconds_for(run)}) / static_cast<double>(frames));
  }

  void time_once(const std::string& name, const std::function<void()>& work) const {
    wait();
    print(name, seconds_for([&] {
            work();
            wait();
          }));
  }

  static void print(const std::string& name, double seconds) {
    std::printf("%.4f\t%s\n", seconds * 1e3, name.c_str());
    std::fflush(stdout);
  }

 private:
  Com<IDirect3DQuery9> event_;
};

// Wine's own d3d9 needs a window.
inline Com<IDirect3DDevice9> make_hidden_device(Size size = {1920, 1080}, DWORD flags = 0) {
  HWND window = nullptr;
#ifdef _WIN32
  window = CreateWindowA("static", "", WS_POPUP, 0, 0, 64, 64, nullptr, nullptr, nullptr, nullptr);
#endif
  return make_device(window, size, flags);
}

}  // namespace bench
