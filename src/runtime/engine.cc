#include "runtime/engine.h"

#include "base/log.h"

namespace soft9 {
namespace {

// Below this many bytes of traffic, a job is over before another thread could have joined in.
constexpr int64_t kSmallJobBytes = 512 << 10;

[[gnu::always_inline]] inline int64_t traffic(const Region& region) {
  const Format& format = region.format();
  const int64_t bytes = region.rect.size().area() * format.bytes * region.image.samples;
  if (format.block.width == 1) return bytes;
  return bytes / format.block.area() * (format.planes() > 1 ? 3 : 2) / 2;
}

// Bands long enough to outweigh their start, and whole blocks of every format.
int grain_for(const Region& dst) { return round_up(std::max(16384 / dst.rect.width(), 16), 4); }

void log_blit(const Blit& blit, Clock::duration time) {
  log_line(Text() << "blit " << blit.src.format().name << " " << blit.src.rect.size() << " to "
                  << blit.dst.format().name << " " << blit.dst.rect.size() << ": route " << blit.plan->route
                  << ", " << std::chrono::duration_cast<std::chrono::microseconds>(time).count() << " us");
}

}  // namespace

Engine::Engine(const Settings& settings, bool extended)
    : support_{profile_of(settings.profile), extended},
      matrix_(settings.yuv),
      allocator_(support_, uint64_t{1 << 20} * settings.memory_mb, [this] { queue().finish_all(); }),
      blitter_(best_kernels(settings.simd), settings.yuv),
      texel_cache_(static_cast<uint32_t>(settings.texel_cache_mb) << 20),
      recorder_(queue_, kernels().draw),
      queue_(settings.threads) {}

void Engine::blit(const Operand& src, const Operand& dst, Filter filter,
                  const std::optional<Placement>& placement) {
  if (lost) return;
  const bool timed = logs(LogLevel::Calls);
  if (timed) queue().finish_all();
  const Clock::time_point start = timed ? Clock::now() : Clock::time_point();

  recorder_.flush_for(*src.storage, false);
  recorder_.flush_for(*dst.storage, true);
  Blit blit = blitter_.prepare(src.region, dst.region, filter, placement);
  const Range band{0, dst.region.rect.height()};
  const bool small = traffic(src.region) + traffic(dst.region) < kSmallJobBytes;
  if (!small)
    blit.stores =
        cache_guess_.note_blit(*src.storage, traffic(src.region), *dst.storage, traffic(dst.region));
  if (small && queue_.idle()) {
    blit.run(band, queue_.scratch());
  } else {
    queue_.submit({blit, band, grain_for(dst.region), blitter_.last_plan()},
                  {{{src.storage, false}, {dst.storage, true}}}, small);
    if (timed || src.exposed || dst.exposed) finish(*dst.storage);
  }
  if (timed) log_blit(blit, Clock::now() - start);
}

void Engine::fill(const Fill& command, const Operand& dst) {
  if (lost) return;
  queue_for(*dst.storage)
      .submit({command, {0, dst.region.rect.height()}, grain_for(dst.region)}, {{{dst.storage, true}}},
              traffic(dst.region) < kSmallJobBytes);
  if (dst.exposed) finish(*dst.storage);
}

void Engine::fill_colour(const Operand& dst, uint32_t argb, bool encode_srgb) {
  const auto matrix = support_.profile.fill_converts_to_yuv ? std::optional(matrix_) : std::nullopt;
  fill(Fill::with_colour(dst.region, argb, matrix, encode_srgb, kernels()), dst);
}

void Engine::fill_depth(const Operand& dst, std::optional<float> depth, std::optional<uint32_t> stencil) {
  fill(Fill::with_depth(dst.region, depth, stencil, kernels()), dst);
}

void Engine::refresh_mips(Resource& texture) {
  if (!texture.description().usage.automatic_mips || lost) return;
  for (int face = 0; face < texture.description().faces(); ++face) {
    Rect changed = texture.storage->exposed() ? texture.surface().bounds() : texture.stale_mips[face];
    if (texture.locks == 0) texture.stale_mips[face] = {};
    for (int level = 1; level < texture.stored_levels() && !changed.empty(); ++level) {
      const Surface& above = texture.surface(face, level - 1);
      const Surface& below = texture.surface(face, level);
      // Along a side that is just halved, a texel is made from two. Along another it may straddle more.
      const auto reach = [](Range part, int from, int to) {
        if (from == 2 * to) return Range{part.begin / 2, divide_up(part.end, 2)};
        return Range{std::max(part.begin / 2 - 1, 0), std::min(divide_up(part.end, 2) + 1, to)};
      };
      const Range across = reach({changed.left, changed.right}, above.size.width, below.size.width),
                  down = reach({changed.top, changed.bottom}, above.size.height, below.size.height);
      changed = {across.begin, down.begin, across.end, down.end};
      if (above.size == Size{2 * below.size.width, 2 * below.size.height}) {
        blit({above, {2 * changed.left, 2 * changed.top, 2 * changed.right, 2 * changed.bottom}},
             {below, changed}, texture.mip_filter);
      } else {
        blit({above, above.bounds()}, {below, changed}, texture.mip_filter,
             Placement{below.size, changed.origin()});
      }
      texture.outdate_copies(below, changed);
    }
  }
}

}  // namespace soft9
