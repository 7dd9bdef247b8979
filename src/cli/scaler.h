#pragma once

#include "cli/session.h"

namespace soft9::cli {

// One StretchRect, or several where one would alias or leave a fringe.
class Scaler {
 public:
  // A filter's name, or "smooth"; or nothing, for the best that the profile has.
  explicit Scaler(const std::string& filter) : smooth_(plain_word(filter) == "smooth") {
    if (!smooth_ && !filter.empty()) filter_ = parse_filter(filter, "smooth, ");
  }

  // With `by_alpha`, each pixel's colour counts as much as it is opaque.
  void stretch(const Session& session, Placed from, Placed to, bool by_alpha) {
    const bool mixes = filter_ == D3DTEXF_LINEAR && size_of(from.rect) != size_of(to.rect);
    if (!mixes || !by_alpha || is_opaque(*from.surface)) return in_steps(session, from, to);
    const Placed weighted = whole_of(weighted_.get(session, kA32B32G32R32F, size_of(from.rect)));
    const Placed scaled = whole_of(scaled_.get(session, kA32B32G32R32F, size_of(to.rect)));
    // Never quite zero, so that a texture keeps the colours under its transparent parts.
    constexpr float kLeastWeight = 0x1p-20F;
    session.stretch(from, weighted, D3DTEXF_POINT);
    scale_colours(*weighted.surface, [](float alpha) { return alpha + kLeastWeight; });
    in_steps(session, weighted, scaled);
    scale_colours(*scaled.surface, [](float alpha) { return 1 / (alpha + kLeastWeight); });
    session.stretch(scaled, to, D3DTEXF_POINT);
  }

 private:
  // Many files have a channel of alpha that is opaque throughout.
  static bool is_opaque(IDirect3DSurface9& surface) {
    const LockedSurface locked(surface);
    const std::span pixels(reinterpret_cast<const D3DCOLOR*>(locked.image.data), locked.image.size.area());
    return locked.image.format->is_8888() &&
           std::ranges::all_of(pixels, [](D3DCOLOR pixel) { return pixel >> 24 == 255; });
  }

  // Every step but the first halves exactly, and so takes the mean of whole pixels.
  void in_steps(const Session& session, Placed from, Placed to, size_t step = 0) {
    const auto doubled = [](int side, int limit) { return 2 * side < limit ? 2 * side : side; };
    const Size start = size_of(from.rect), end = size_of(to.rect);
    if (const Size larger{doubled(end.width, start.width), doubled(end.height, start.height)};
        smooth_ && larger != end) {
      const Format& format = shape_of(*to.surface).format->fits_bytes() ? kA8R8G8B8 : kA32B32G32R32F;
      const Placed between = whole_of(steps_.at(step).get(session, format, larger));
      in_steps(session, std::exchange(from, between), between, step + 1);
    }
    session.stretch(from, to, filter_);
  }

  bool smooth_;
  D3DTEXTUREFILTERTYPE filter_ = smooth_ || has_linear_filter() ? D3DTEXF_LINEAR : D3DTEXF_POINT;
  std::array<ScratchTarget, std::bit_width(unsigned{kMaxSide})> steps_;
  ScratchTarget weighted_, scaled_;
};

}  // namespace soft9::cli
