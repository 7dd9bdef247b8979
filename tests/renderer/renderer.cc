#include "renderer/renderer.h"

#include <sstream>
#include <stdexcept>

#include "renderer/primitives.h"
#include "renderer/shader.h"

namespace renderer {
namespace {

// Half a step for the target, and a quarter for what a device rounds on the way, such as the level of detail.
constexpr double kRoundingSteps = 0.75;

// A channel's error is measured in steps. It is decided if its bound, plus rounding, is within the tolerance.
struct Scale {
  double step;
  double tolerance;
};

Scale scale_of(const Target& target, int channel, double value) {
  const int bits = target.format->fields[channel].bits;
  if (target.is_float()) return {std::max(1.0, std::abs(value)) / 255, 2};
  return bits < 8 ? Scale{1.0 / ((1 << bits) - 1), 1} : Scale{1.0 / 255, 2};
}

std::string fault_at(size_t index, size_t width, const std::string& what, double got, Real wanted) {
  std::ostringstream text;
  text << "at " << index % width << "," << index / width << " " << what << " is " << got << ", not "
       << wanted.value << " +- " << wanted.error;
  return text.str();
}

}  // namespace

template <class Function>
bool Renderer::with_target(size_t index, Function function) const {
  IDirect3DSurface9* surface = nullptr;
  if (FAILED(device_->GetRenderTarget(static_cast<DWORD>(index), &surface)) || !surface) return false;
  D3DSURFACE_DESC desc{};
  D3DLOCKED_RECT locked{};
  surface->GetDesc(&desc);
  if (FAILED(surface->LockRect(&locked, nullptr, D3DLOCK_READONLY))) throw std::runtime_error("LockRect");
  function(model::Picture{model::find_spec(desc.Format), static_cast<int>(desc.Width),
                          static_cast<int>(desc.Height), static_cast<size_t>(locked.Pitch),
                          static_cast<uint8_t*>(locked.pBits)});
  surface->UnlockRect();
  surface->Release();
  return true;
}

Renderer::Renderer(IDirect3DDevice9* device) : device_(device) {
  const auto load = [&](const model::Picture& picture) {
    width_ = picture.width;
    height_ = picture.height;
    pixels_.resize(static_cast<size_t>(width_) * height_);
    for (int i = 0; i < std::ssize(pixels_); ++i) {
      const model::Rgba colour = picture.colour(i % width_, i / width_);
      pixels_[i].colours[targets_.size()] = each([&](int c) { return rounded(colour[c]); });
    }
    const auto format = static_cast<D3DFORMAT>(picture.format->id);
    targets_.push_back(
        {picture.format, is_supported(device, format, D3DUSAGE_QUERY_SRGBWRITE, D3DRTYPE_TEXTURE)});
  };
  for (size_t i = 0; i < 4; ++i)
    if (!with_target(i, load)) break;

  IDirect3DSurface9* depth = nullptr;
  if (FAILED(device->GetDepthStencilSurface(&depth)) || !depth) return;
  D3DSURFACE_DESC desc{};
  depth->GetDesc(&desc);
  depth->Release();
  has_stencil_ = desc.Format == D3DFMT_D24S8;
  if (desc.Format == D3DFMT_D16 || desc.Format == D3DFMT_D16_LOCKABLE) depth_step_ = 1.0 / 65535;
}

void Renderer::clear_depth_stencil(const RECT& rect, float depth, uint8_t stencil) {
  for (LONG y = rect.top; y < rect.bottom; ++y) {
    for (LONG x = rect.left; x < rect.right; ++x) {
      pixels_.at(y * width_ + x).depth = {depth, depth_step_};
      pixels_.at(y * width_ + x).stencil = stencil;
    }
  }
}

void Renderer::draw(const Geometry& geometry) {
  const State state(device_);
  if (state[D3DRS_FILLMODE] != D3DFILL_SOLID) throw std::runtime_error("the renderer fills only solidly");
  std::vector<ShadedVertex> vertices;
  for (size_t at = 0; at < geometry.vertices.size(); at += geometry.stride)
    vertices.push_back(shade_vertex(state, &geometry.vertices[at]));

  const D3DVIEWPORT9& v = state.viewport;
  RECT area{static_cast<LONG>(v.X), static_cast<LONG>(v.Y), std::min<LONG>(v.X + v.Width, width_),
            std::min<LONG>(v.Y + v.Height, height_)};
  if (state[D3DRS_SCISSORTESTENABLE])
    area = {std::max(area.left, state.scissor.left), std::max(area.top, state.scissor.top),
            std::min(area.right, state.scissor.right), std::min(area.bottom, state.scissor.bottom)};

  const QuadSink sink = [&](const Quad<Fragment>& quad) {
    const Quad<ShadedPixel> shaded =
        state.pixel_shader ? run_pixel_shader(state, quad) : run_stages(state, quad);
    for (int p = 0; p < 4; ++p) merge(state, quad[p], shaded[p]);
  };
  const auto vertex = [&](size_t i) { return vertices.at(geometry.indices[i]); };
  const auto triangle = [&](size_t a, size_t b, size_t c) {
    rasterise_triangle(state, area, {vertex(a), vertex(b), vertex(c)}, sink);
  };
  const size_t count = geometry.indices.size();
  switch (geometry.type) {
    case D3DPT_POINTLIST:
      for (size_t i = 0; i < count; ++i) rasterise_point(state, area, vertex(i), sink);
      break;
    case D3DPT_TRIANGLELIST:
      for (size_t i = 0; i + 2 < count; i += 3) triangle(i, i + 1, i + 2);
      break;
    case D3DPT_TRIANGLESTRIP:
      for (size_t i = 0; i + 2 < count; ++i) triangle(i, i + 1 + i % 2, i + 2 - i % 2);
      break;
    case D3DPT_TRIANGLEFAN:
      for (size_t i = 1; i + 1 < count; ++i) triangle(i, i + 1, 0);
      break;
    default: throw std::runtime_error("the renderer does not draw lines");
  }
}

std::string Renderer::judge_colours(Tally& tally) const {
  std::string first_fault;
  int faults = 0;
  for (size_t t = 0; t < targets_.size(); ++t) {
    with_target(t, [&](const model::Picture& picture) {
      for (int i = 0; i < std::ssize(pixels_); ++i) {
        const Pixel& pixel = pixels_[i];
        ++tally.pixels;
        tally.drawn += pixel.is_drawn || pixel.is_undecided;
        if (pixel.is_undecided) continue;
        const model::Rgba got = picture.colour(i % width_, i / width_);
        bool is_decided = true;
        for (int c = 0; c < 4; ++c) {
          if (picture.format->fields[c].bits == 0) continue;
          const Real wanted = pixel.colours[t][c];
          const auto [step, tolerance] = scale_of(targets_[t], c, wanted.value);
          if (wanted.error / step + kRoundingSteps > tolerance) {
            is_decided = false;
            continue;
          }
          const double error = (got[c] - wanted.value) / step;
          const bool is_right = std::abs(error) <= (pixel.is_drawn ? tolerance : 0.001);
          if (!is_right && faults++ == 0)
            first_fault = fault_at(i, width_, "255 x target " + std::to_string(t) + "'s " + "RGBA"[c],
                                   got[c] * 255, wanted * 255);
          if (!is_right || !pixel.is_drawn || wanted.value == 0 || wanted.value == 1) continue;
          ++tally.midtones[c];
          tally.errors[c] += error;
        }
        tally.decided += pixel.is_drawn && is_decided;
      }
    });
  }
  return faults ? std::to_string(faults) + " channels are wrong; " + first_fault : "";
}

std::string Renderer::judge_depths(std::span<const double> depths) const {
  for (size_t i = 0; i < pixels_.size(); ++i)
    if (!pixels_[i].is_undecided && equal(depths[i], widened(pixels_[i].depth, 0x1p-16)) == Truth::No)
      return fault_at(i, width_, "depth", depths[i], pixels_[i].depth);
  return "";
}

std::string Renderer::judge_stencils(std::span<const uint8_t> stencils) const {
  for (size_t i = 0; i < pixels_.size(); ++i)
    if (!pixels_[i].is_undecided && stencils[i] != pixels_[i].stencil)
      return fault_at(i, width_, "stencil", stencils[i], pixels_[i].stencil);
  return "";
}

}  // namespace renderer
