#include "cli/unpacker.h"

#include <cstring>

namespace soft9::cli {
namespace {

const Format& rgb_format_for(const FrameInfo& info) {
  if (info.premultiplied || info.format->is_float()) return kA32B32G32R32F;
  if (info.format->widest_channel() > 8) return *find_format("A16B16G16R16");
  return info.has_alpha() ? kA8R8G8B8 : kX8R8G8B8;
}

void divide_by_alpha(FloatPixel& pixel) {
  if (pixel[kAlpha] <= 0) return;
  for (const int c : {kRed, kGreen, kBlue}) pixel[c] /= pixel[kAlpha];
}

void turn_upright(const Image& from, const Image& to, Orientation orientation) {
  const size_t bytes = to.format->bytes;
  for (int y = 0; y < to.size.height; ++y) {
    const int down = orientation.mirrored_down ? to.size.height - 1 - y : y;
    for (int x = 0; x < to.size.width; ++x) {
      const int across = orientation.mirrored_across ? to.size.width - 1 - x : x;
      std::memcpy(to.at({x, y}), from.at(orientation.transposed ? Point{down, across} : Point{across, down}),
                  bytes);
    }
  }
}

}  // namespace

IDirect3DSurface9& Unpacker::load(const Session& session, Source& source) {
  const FrameInfo& info = source.info;
  make_stored(session, info);
  source.copy_to(LockedSurface(*stored_).image);
  if (texture_) return draw_texture(session, info);

  if (info.chroma_block && info.chroma_block->area() > 1)
    smooth_chroma(session, info.surface_size(), *info.chroma_block);

  const bool is_upright = info.orientation == Orientation{};
  // StretchRect decodes DXTn, or stretches, but not both.
  const bool is_ready =
      !info.format->is_dxt() && !info.chroma_block && !info.premultiplied && info.repeat == Size{1, 1};
  if (is_ready && is_upright) return *stored_;
  IDirect3DSurface9& rgb = to_rgb(session, info);
  if (is_upright) return rgb;
  IDirect3DSurface9& upright = upright_.get(session, rgb_format_for(info), info.upright_size());
  turn_upright(LockedSurface(rgb).image, LockedSurface(upright).image, info.orientation);
  return upright;
}

void Unpacker::make_stored(const Session& session, const FrameInfo& info) {
  const Size size = info.surface_size();
  if (stored_ && shape_of(*stored_) == Shape{info.format, size}) return;
  stored_.reset();
  if (info.format->family == Family::Ati) {
    texture_ = obtain<IDirect3DTexture9>([&](auto out) {
      return session.device->CreateTexture(size.width, size.height, 1, D3DUSAGE_DYNAMIC, id_of(*info.format),
                                           D3DPOOL_DEFAULT, out, nullptr);
    });
    stored_ = obtain<IDirect3DSurface9>([&](auto out) { return texture_->GetSurfaceLevel(0, out); });
  } else {
    stored_ = session.plain(*info.format, size);
  }
}

// StretchRect takes subsampled chroma to lie on the left columns, as in video. Stretched as colours, it is
// centred.
void Unpacker::smooth_chroma(const Session& session, Size size, Size block) {
  constexpr size_t kChromaBytes = 2;  // AYUV's first, where X8R8G8B8 has blue and green
  const Size samples{divide_up(size.width, block.width), divide_up(size.height, block.height)};
  IDirect3DSurface9& small = small_chroma_.get(session, kX8R8G8B8, samples);
  IDirect3DSurface9& large =
      large_chroma_.get(session, kX8R8G8B8, {samples.width * block.width, samples.height * block.height});
  const auto copy_chroma = [](const Image& from, Size step, const Image& to) {
    for (int y = 0; y < to.size.height; ++y) {
      const uint8_t* const in = from.plane(0).row(y * step.height);
      uint8_t* const out = to.plane(0).row(y);
      for (int x = 0; x < to.size.width; ++x) std::memcpy(out + 4 * x, in + 4 * x * step.width, kChromaBytes);
    }
  };
  copy_chroma(LockedSurface(*stored_).image, block, LockedSurface(small).image);
  session.stretch(whole_of(small), whole_of(large), has_linear_filter() ? D3DTEXF_LINEAR : D3DTEXF_POINT);
  copy_chroma(LockedSurface(large).image, {1, 1}, LockedSurface(*stored_).image);
}

IDirect3DSurface9& Unpacker::to_rgb(const Session& session, const FrameInfo& info) {
  const bool in_blocks = info.format->is_dxt();
  const RECT from = rect_of(in_blocks ? info.surface_size() : info.repeated_size());
  IDirect3DSurface9& rgb =
      rgb_.get(session, rgb_format_for(info), in_blocks ? info.surface_size() : info.size);
  // Linear fills in the chroma between columns. Where columns are repeated, each has its own already.
  const bool fills_in = info.format->is_yuv() && info.repeat.width == 1 && has_linear_filter();
  session.stretch({*stored_, from}, whole_of(rgb), fills_in ? D3DTEXF_LINEAR : D3DTEXF_POINT);
  if (info.premultiplied) for_each_float_pixel(rgb, divide_by_alpha);
  return rgb;
}

IDirect3DSurface9& Unpacker::draw_texture(const Session& session, const FrameInfo& info) {
  IDirect3DDevice9& device = *session.device;
  const Size size = info.surface_size();
  IDirect3DSurface9& rgb = rgb_.get(session, kX8R8G8B8, size);
  const float right = static_cast<float>(size.width) - 0.5F;
  const float bottom = static_cast<float>(size.height) - 0.5F;
  const float corners[][6] = {{-0.5F, -0.5F, 0, 1, 0, 0},
                              {right, -0.5F, 0, 1, 1, 0},
                              {-0.5F, bottom, 0, 1, 0, 1},
                              {right, bottom, 0, 1, 1, 1}};
  check(device.SetRenderTarget(0, &rgb));
  check(device.SetTexture(0, texture_.get()));
  check(device.SetFVF(D3DFVF_XYZRHW | D3DFVF_TEX1));
  check(device.BeginScene());
  check(device.DrawPrimitiveUP(D3DPT_TRIANGLESTRIP, 2, corners, sizeof corners[0]));
  check(device.EndScene());

  if (info.format->compression == Compression::Ati1) {  // its one channel is sampled as red
    const LockedSurface locked(rgb);
    for_each_stored_row(locked.image, size, [](std::span<uint8_t> row) {
      for (size_t i = 0; i < row.size(); i += 4) row[i] = row[i + 1] = row[i + 2];
    });
  }
  return rgb;
}

}  // namespace soft9::cli
