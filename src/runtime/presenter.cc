#include "runtime/presenter.h"

#include "runtime/refusal.h"

namespace soft9 {
namespace {

// The pixels of `to` that a change in `changed` can reach when `from` is stretched onto it.
Rect reach_of(const Rect& changed, const Rect& from, const Rect& to) {
  const Rect part = intersection(changed, from).moved(-from.left, -from.top);
  if (intersection(changed, from).empty()) return {};
  if (from.size() == to.size()) return part.moved(to.left, to.top);
  const auto before = [](int edge, int source, int target) {
    return std::max(2 * edge - 1, 0) * target / (2 * source);
  };
  const auto after = [](int edge, int source, int target) {
    return std::min(divide_up((2 * edge + 1) * target, 2 * source), target);
  };
  return Rect{before(part.left, from.width(), to.width()), before(part.top, from.height(), to.height()),
              after(part.right, from.width(), to.width()), after(part.bottom, from.height(), to.height())}
      .moved(to.left, to.top);
}

void apply_gamma(const GammaRamp& ramp, const Region& pixels) {
  for (int y = 0; y < pixels.rect.height(); ++y) {
    uint8_t* pixel = pixels.pixels().row(y);
    for (int x = 0; x < pixels.rect.width(); ++x, pixel += 4)
      for (int c = 0; c < 3; ++c) pixel[2 - c] = static_cast<uint8_t>(ramp[c][pixel[2 - c]] >> 8);
  }
}

}  // namespace

GammaRamp identity_ramp() {
  GammaRamp ramp{};
  for (auto& channel : ramp)
    for (size_t i = 0; i < channel.size(); ++i) channel[i] = static_cast<uint16_t>(i * 257);
  return ramp;
}

void check_present(const PresentRequest& request) {
  for (const std::optional<Rect>& rect : {request.src_rect, request.dst_rect})
    if (rect) require(!rect->inverted(), rule::kRectInverted, *rect);
  if (const auto& to = request.dst_rect)
    require(int64_t{to->right} - to->left <= kMaxSide && int64_t{to->bottom} - to->top <= kMaxSide,
            rule::kBadSize, *to);
}

void present(Engine& engine, const Surface& back_buffer, Window& window, const PresentRequest& request) {
  const Rect client = intersection(Rect::of(window.client_size()), Rect::of({kMaxSide, kMaxSide}));
  const Rect from = intersection(request.src_rect.value_or(back_buffer.bounds()), back_buffer.bounds());
  const Rect to = request.dst_rect.value_or(client);
  const Rect visible = intersection(to, client);
  if (from.empty() || visible.empty()) {
    engine.queue().finish_all();
    return;
  }

  // `frame` has the size of `to`, of which only the visible rows are made.
  Region frame{back_buffer.image(), from};
  const bool as_it_is = (frame.format() == kX8R8G8B8 || frame.format() == kA8R8G8B8) &&
                        frame.image.samples == 1 && from.size() == to.size() && !request.gamma;
  if (!as_it_is) {
    const Operand staging = engine.staging(kX8R8G8B8, to.size());
    engine.blit({back_buffer, from}, staging, Filter::Linear,
                Range{visible.top - to.top, visible.bottom - to.top});
    frame = staging.region;
  }
  engine.queue().finish_all();

  const auto part_for = [&](const Rect& area) {
    return Region{frame.image, area.moved(frame.rect.left - to.left, frame.rect.top - to.top)};
  };
  if (request.gamma) apply_gamma(*request.gamma, part_for(visible));
  for (const Rect& changed : request.dirty.value_or(std::span(&from, 1))) {
    const Rect area = intersection(reach_of(changed, from, to), visible);
    if (!area.empty()) window.show(part_for(area), area.origin());
  }
}

double RefreshClock::fraction_scanned() const {
  return std::chrono::duration<double>((Clock::now() - start_) % period_) / period_;
}

void RefreshClock::wait_for_frame(int interval) {
  sleep_until(due(interval));
  last_ = std::max(last_ + interval, refreshes());
}

}  // namespace soft9
