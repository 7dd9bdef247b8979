#include "d3d9/query.h"

#include <cstring>

#include "runtime/engine.h"

namespace soft9::d3d9 {
namespace {

class EventQuery final : public ChildShell<IDirect3DQuery9> {
 public:
  explicit EventQuery(Parent& parent) : ChildShell(parent, false) {}

  D3DQUERYTYPE WINAPI GetType() noexcept override { return D3DQUERYTYPE_EVENT; }
  DWORD WINAPI GetDataSize() noexcept override { return sizeof(BOOL); }

  HRESULT WINAPI Issue(DWORD flags) noexcept override {
    return call([&] {
      require(flags == D3DISSUE_END, rule::kBadArgument, "an event has only an end");
      fence_ = parent().engine.queue().fence();
    });
  }

  HRESULT WINAPI GetData(void* data, DWORD size, DWORD flags) noexcept override {
    return call([&] {
      require(data || size == 0, rule::kNullArgument);
      WorkQueue& queue = parent().engine.queue();
      if (flags & D3DGETDATA_FLUSH) {
        require(!parent().engine.lost || parent().engine.driver().extended, rule::kDeviceLost);
        // The caller is one of the threads, and has nothing better to do than ask again.
        queue.help_until(fence_, Clock::now() + std::chrono::milliseconds(2));
      }
      const BOOL done = queue.reached(fence_);
      if (data) std::memcpy(data, &done, std::min<size_t>(size, sizeof done));
      return done ? S_OK : S_FALSE;
    });
  }

 private:
  WorkQueue::Fence fence_{};
};

}  // namespace

IDirect3DQuery9* make_event_query(Parent& parent) { return referenced(new EventQuery(parent)); }

}  // namespace soft9::d3d9
