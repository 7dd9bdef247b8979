#include "cli/scaler.h"

#include "cli/words.h"

namespace soft9::cli {
namespace {

// Never quite zero, so that a texture keeps the colours under its transparent parts.
float weight_of(const FloatPixel& pixel) { return pixel[kAlpha] + 0x1p-20F; }

void weigh(FloatPixel& pixel) {
  for (const int c : {kRed, kGreen, kBlue}) pixel[c] *= weight_of(pixel);
}

void unweigh(FloatPixel& pixel) {
  for (const int c : {kRed, kGreen, kBlue}) pixel[c] /= weight_of(pixel);
}

// Many files have a channel of alpha that is opaque throughout.
bool is_opaque(IDirect3DSurface9& surface) {
  const LockedSurface locked(surface);
  const Image& image = locked.image;
  if (!image.format->is_8888()) return false;
  for (int y = 0; y < image.size.height; ++y) {
    const uint8_t* const alphas = image.plane(0).row(y) + image.format->channels[kAlpha].shift / 8;
    for (int x = 0; x < image.size.width; ++x)
      if (alphas[4 * x] != 255) return false;
  }
  return true;
}

}  // namespace

Scaler::Scaler(const std::string& filter)
    : smooth_(plain_word(filter) == "smooth"),
      filter_(smooth_ ? D3DTEXF_LINEAR : parse_filter(filter, "smooth, ")) {}

void Scaler::stretch(const Session& session, Placed from, Placed to, bool by_alpha) {
  const bool mixes = filter_ == D3DTEXF_LINEAR && size_of(from.rect) != size_of(to.rect);
  if (!mixes || !by_alpha || is_opaque(from.surface)) {
    in_steps(session, from, to);
    return;
  }
  const Placed weighted = whole_of(weighted_.get(session, kA32B32G32R32F, size_of(from.rect)));
  const Placed scaled = whole_of(scaled_.get(session, kA32B32G32R32F, size_of(to.rect)));
  session.stretch(from, weighted, D3DTEXF_POINT);
  for_each_float_pixel(weighted.surface, weigh);
  in_steps(session, weighted, scaled);
  for_each_float_pixel(scaled.surface, unweigh);
  session.stretch(scaled, to, D3DTEXF_POINT);
}

// Every step but the first halves exactly, and so takes the mean of whole pixels.
void Scaler::in_steps(const Session& session, Placed from, Placed to) {
  const Size start = size_of(from.rect);
  const auto doubled = [](int side, int limit) { return 2 * side < limit ? 2 * side : side; };
  std::vector<Size> sizes;
  for (Size size = size_of(to.rect); smooth_;) {
    const Size larger{doubled(size.width, start.width), doubled(size.height, start.height)};
    if (larger == size) break;
    sizes.insert(sizes.begin(), larger);
    size = larger;
  }
  steps_.resize(sizes.size());

  const Format& format = shape_of(to.surface).format->fits_bytes() ? kA8R8G8B8 : kA32B32G32R32F;
  IDirect3DSurface9* last = &from.surface;
  RECT last_rect = from.rect;
  for (size_t i = 0; i < sizes.size(); ++i) {
    const Placed step = whole_of(steps_[i].get(session, format, sizes[i]));
    session.stretch({*last, last_rect}, step, filter_);
    last = &step.surface;
    last_rect = step.rect;
  }
  session.stretch({*last, last_rect}, to, filter_);
}

}  // namespace soft9::cli
