// A query is signalled once the work that was queued before its end is done.
#include "d3d9/objects/query.h"

#include <cstring>

#include "runtime/engine.h"

namespace soft9::d3d9 {
namespace {

using Nanoseconds = std::chrono::nanoseconds;

using Timestamp = std::atomic<uint64_t>;

class Query final : public ChildShell<IDirect3DQuery9> {
 public:
  Query(Parent& parent, D3DQUERYTYPE type, SampleCounts& counts)
      : ChildShell(parent, BlocksReset::No), type_(type), counts_(counts) {}
  ~Query() override { counts_.end(samples_); }

  D3DQUERYTYPE WINAPI GetType() noexcept override { return type_; }
  DWORD WINAPI GetDataSize() noexcept override { return data_size(); }

  HRESULT WINAPI Issue(DWORD flags) noexcept override {
    return call([&] {
      const bool has_beginning = type_ == D3DQUERYTYPE_OCCLUSION || type_ == D3DQUERYTYPE_TIMESTAMPDISJOINT;
      parent().engine.support().tolerate(flags == D3DISSUE_END || has_beginning, reason::kBadArgument,
                                         "the query has only an end");
      if (flags & D3DISSUE_BEGIN && has_beginning) begin();
      if (flags & D3DISSUE_END) end();
    });
  }

  HRESULT WINAPI GetData(void* data, DWORD size, DWORD flags) noexcept override {
    return call([&] {
      Engine& engine = parent().engine;
      require(data || size == 0, reason::kNullArgument);
      if (is_running_) return S_FALSE;
      if (!end_) {
        constexpr int kNeverIssued = 0xDD;  // as Windows has it
        if (data) std::memset(data, kNeverIssued, size);
        return S_OK;
      }
      const Recorder::Mark end = end_;
      const Fence fence = engine.recorder().fence_of(*end);
      if (flags & D3DGETDATA_FLUSH) {
        require(!engine.lost || engine.support().extended, reason::kDeviceLost);
        // The caller is one of the threads, and has nothing better to do than ask again.
        engine.help_until(fence, Clock::now() + std::chrono::milliseconds(2));
      }
      const bool done = end == end_ && !is_running_ && engine.queue().reached(fence);
      const uint64_t value = done ? result() : 0;
      if (data && (done || type_ == D3DQUERYTYPE_EVENT))
        std::memcpy(data, &value,
                    std::min<size_t>(size, type_ == D3DQUERYTYPE_OCCLUSION ? sizeof value : data_size()));
      return done ? S_OK : S_FALSE;
    });
  }

 private:
  [[nodiscard]] DWORD data_size() const {
    return type_ == D3DQUERYTYPE_TIMESTAMP || type_ == D3DQUERYTYPE_TIMESTAMPFREQ ? 8 : 4;
  }

  void begin() {
    counts_.end(samples_);
    if (type_ == D3DQUERYTYPE_OCCLUSION) samples_ = counts_.begin();
    is_running_ = true;
  }

  void end() {
    Engine& engine = parent().engine;
    // Programs end hundreds of occlusion queries in one pass, which need not end it before one is read.
    if (type_ != D3DQUERYTYPE_OCCLUSION) engine.flush();
    if (type_ == D3DQUERYTYPE_TIMESTAMP) {
      timestamp_ = std::make_shared<Timestamp>();
      const auto stamp = [ticks = timestamp_.get()](Range, Scratch) {
        *ticks = std::chrono::duration_cast<Nanoseconds>(Clock::now().time_since_epoch()).count();
      };
      engine.queue().submit({.work = stamp, .owner = timestamp_, .is_small = true, .follows_all = true},
                            nullptr, nullptr);
    }
    is_running_ = false;
    end_ = engine.recorder().mark();
    if (!counts_.end(samples_)) samples_.reset();
  }

  [[nodiscard]] uint64_t result() const {
    switch (type_) {
      case D3DQUERYTYPE_OCCLUSION: return samples_ ? std::min<uint64_t>(*samples_, UINT32_MAX) : 0;
      case D3DQUERYTYPE_TIMESTAMP: return timestamp_ ? timestamp_->load() : 0;
      case D3DQUERYTYPE_TIMESTAMPFREQ: return Nanoseconds::period::den;
      case D3DQUERYTYPE_TIMESTAMPDISJOINT: return FALSE;
      default: return TRUE;
    }
  }

  D3DQUERYTYPE type_;
  SampleCounts& counts_;
  bool is_running_ = false;
  Recorder::Mark end_;  // null until it is issued
  std::shared_ptr<SampleCount> samples_;
  std::shared_ptr<Timestamp> timestamp_;
};

}  // namespace

bool offers_query(D3DQUERYTYPE type) {
  return type >= D3DQUERYTYPE_EVENT && type <= D3DQUERYTYPE_TIMESTAMPFREQ;
}

IDirect3DQuery9* make_query(Parent& parent, D3DQUERYTYPE type, SampleCounts& counts) {
  return referenced(new Query(parent, type, counts));
}

}  // namespace soft9::d3d9
