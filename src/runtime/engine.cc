#include "runtime/engine.h"

#include "base/log.h"
#include "runtime/access.h"
#include "runtime/summary.h"
#include "runtime/traffic.h"

namespace soft9 {
namespace {

void run_timed(const Blit& blit, Range rows, Scratch scratch, BlitTiming* timing) {
  const Clock::time_point start = timing ? Clock::now() : Clock::time_point();
  blit.run(rows, scratch);
  if (timing) timing->add(rows.size(), Clock::now() - start);
}

void log_blit(const Blit& blit, Clock::duration time) {
  log_line(Text() << "blit " << blit.src.format().name << " " << blit.src.rect.size() << " to "
                  << blit.dst.format().name << " " << blit.dst.rect.size() << ": route " << blit.plan->route
                  << ", " << std::chrono::duration_cast<std::chrono::microseconds>(time).count() << " us");
}

}  // namespace

Engine::Engine(const Settings& settings, bool extended, bool multithreaded)
    : lock(multithreaded),
      settings_(settings),
      support_{profile_of(settings.profile), extended, settings.max_samples, settings.max_anisotropy},
      allocator_(support_, uint64_t{1 << 20} * settings.memory_mb, [this] { finish_all(); }),
      blitter_(best_kernels(settings.simd), settings.yuv),
      texel_cache_(static_cast<uint32_t>(settings.texel_cache_mb) << 20),
      recorder_(queue_, kernels().draw),
      queue_(settings.threads, multithreaded) {
  note_device(settings);
}

void Engine::blit(const HeldRegion& src, const HeldRegion& dst, Filter filter,
                  const std::optional<Placement>& placement) {
  if (lost) return;
  const bool timed = logs(LogLevel::Calls);
  if (timed) finish_all();
  const Clock::time_point start = timed ? Clock::now() : Clock::time_point();

  recorder_.flush_for(*src.storage, Access::Read);
  recorder_.flush_for(*dst.storage, Access::Write);
  Blit blit = blitter_.prepare(src.region, dst.region, filter, placement);
  const Range band{0, dst.region.rect.height()};
  const bool small = traffic(src.region) + traffic(dst.region) < kSmallJobBytes;
  const StoreChooser::Choice choice =
      small ? StoreChooser::Choice{}
            : store_chooser_.choose(blit.plan, *src.storage, traffic(src.region), *dst.storage,
                                    traffic(dst.region));
  blit.stores = choice.stores;
  if (small && queue_.idle()) {
    const Stopwatch watch(Stage::Blits, &g_tally.working);
    blit.run(band, queue_.scratch());
  } else {
    queue_.submit({.work = [blit, timing = choice.timing](
                               Range rows, Scratch scratch) { run_timed(blit, rows, scratch, timing); },
                   .rows = band,
                   .grain = grain_for(dst.region),
                   .owner = blitter_.last_plan(),
                   .is_small = small},
                  src.storage, dst.storage);
    if (timed || src.exposed || dst.exposed) finish(*dst.storage);
  }
  if (timed) log_blit(blit, Clock::now() - start);
}

void Engine::fill_colour(const HeldRegion& dst, uint32_t argb) {
  if (lost) return;
  const auto matrix = support_.profile.fill_converts_to_yuv ? std::optional(settings_.yuv) : std::nullopt;
  recorder_.flush_for(*dst.storage, Access::Write);
  submit_fill(queue_, Fill::with_colour(dst.region, argb, matrix, /*encode_srgb=*/false, kernels()),
              dst.storage);
  if (dst.exposed) finish(*dst.storage);
}

void Engine::clear(const Fill& command, const HeldRegion& dst) {
  if (lost) return;
  recorder_.record_clear(command, dst.storage);
  if (dst.exposed) finish(*dst.storage);
}

void Engine::clear_colour(const HeldRegion& dst, uint32_t argb, bool encode_srgb) {
  clear(Fill::with_colour(dst.region, argb, std::nullopt, encode_srgb, kernels()), dst);
}

void Engine::clear_depth(const HeldRegion& dst, std::optional<float> depth, std::optional<uint32_t> stencil) {
  clear(Fill::with_depth(dst.region, depth, stencil, kernels()), dst);
}

// NOLINTNEXTLINE(performance-unnecessary-value-param): another thread may take the resource's away
void Engine::await(SharedStorage storage) {
  if (!delays(*storage, Access::Write)) return;
  recorder_.flush_for(*storage, Access::Write);
  const DeviceLock::Lent lent(lock);
  queue_.finish(*storage);
}

void Engine::await(Fence fence) {
  if (queue_.idle()) return;
  const DeviceLock::Lent lent(lock);
  queue_.finish(fence);
}

void Engine::help_until(Fence fence, Clock::time_point deadline) {
  if (queue_.idle()) return;
  const DeviceLock::Lent lent(lock);
  queue_.help_until(fence, deadline);
}

void Engine::note_drawn(const Surface& surface) {
  const Rect drawn = surface.drawn;
  if (drawn.empty()) return;
  note_written(surface, intersection(drawn, recorder_.flush_for_area(surface.drawn_in).value_or(drawn)));
  surface.drawn = {};
}

void Engine::refresh_mips(Resource& texture) {
  if (!texture.description().usage.automatic_mips || lost) return;
  for (int face = 0; face < texture.description().faces(); ++face) {
    note_drawn(texture.surface(face));
    Rect changed = texture.storage->exposed() ? texture.surface().bounds() : texture.stale_mips[face];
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
    if (texture.locks == 0) texture.stale_mips[face] = {};
  }
}

}  // namespace soft9
