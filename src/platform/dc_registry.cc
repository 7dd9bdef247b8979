#include "platform/dc_registry.h"

#include <atomic>
#include <utility>
#include <vector>

#include "base/process.h"

namespace soft9 {
namespace {

class RegisteredDc;

RegisteredDc* g_newest = nullptr;

// Handles are never used twice, so a stale one finds nothing. soft9-gdi's own handles are odd.
std::atomic<uintptr_t> g_last_handle = 0x10000;

class RegisteredDc final : public DeviceContext {
 public:
  explicit RegisteredDc(const Image& pixels) : image(pixels) {
    const std::lock_guard lock(process_mutex(ProcessTable::DeviceContexts));
    older_ = std::exchange(g_newest, this);
  }

  ~RegisteredDc() override {
    {
      const std::lock_guard lock(process_mutex(ProcessTable::DeviceContexts));
      link_to(handle_) = older_;
    }
    for (const auto& hook : hooks) hook();
  }

  [[nodiscard]] DcHandle handle() const override { return handle_; }

  // The pointer in the list that leads to a handle's context, or the null one at its end.
  static RegisteredDc*& link_to(DcHandle handle) {
    RegisteredDc** link = &g_newest;
    while (*link && (*link)->handle_ != handle) link = &(*link)->older_;
    return *link;
  }

  Image image;
  std::vector<std::function<void()>> hooks;

 private:
  DcHandle handle_{g_last_handle += 2};
  RegisteredDc* older_;
};

}  // namespace

std::unique_ptr<DeviceContext> open_device_context(const Image& image) {
  return std::make_unique<RegisteredDc>(image);
}

std::optional<Image> image_of_dc(DcHandle handle) {
  const std::lock_guard lock(process_mutex(ProcessTable::DeviceContexts));
  const RegisteredDc* const dc = RegisteredDc::link_to(handle);
  return dc ? std::optional(dc->image) : std::nullopt;
}

bool on_dc_release(DcHandle handle, std::function<void()> hook) {
  const std::lock_guard lock(process_mutex(ProcessTable::DeviceContexts));
  RegisteredDc* const dc = RegisteredDc::link_to(handle);
  if (dc) dc->hooks.push_back(std::move(hook));
  return dc != nullptr;
}

}  // namespace soft9
