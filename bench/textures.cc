#include "textures.h"

#include <algorithm>
#include <array>
#include <cmath>
#include <cstring>
#include <optional>

namespace bench {
namespace {

struct Picture {
  int width, height;
  std::vector<D3DCOLOR> pixels;
  [[nodiscard]] D3DCOLOR at(int x, int y) const {
    return pixels[static_cast<size_t>(std::min(y, height - 1)) * width + std::min(x, width - 1)];
  }
};

float lattice(unsigned x, unsigned y, unsigned period) {
  unsigned hash = ((x & (period - 1)) * 73856093U) ^ ((y & (period - 1)) * 19349663U) ^ period;
  hash = (hash ^ hash >> 13) * 0x5BD1E995U;
  return static_cast<float>((hash ^ hash >> 15) & 0xFFFF) / 0xFFFF;
}

// The period is a power of two, and u and v are not negative.
float value_noise(float u, float v, unsigned period) {
  const float x = u * static_cast<float>(period), y = v * static_cast<float>(period);
  const auto column = static_cast<unsigned>(x), row = static_cast<unsigned>(y);
  const auto blend = [](float a, float b, float t) { return a + (b - a) * t * t * (3 - 2 * t); };
  const auto along = [&](unsigned r) {
    return blend(lattice(column, r, period), lattice(column + 1, r, period), x - static_cast<float>(column));
  };
  return blend(along(row), along(row + 1), y - static_cast<float>(row));
}

// Courses of rounded stones, with 0 in the joints.
float height_of_stones(float u, float v) {
  const auto fraction = [](float x) { return x - static_cast<float>(static_cast<int>(x)); };
  const float x = fraction(u * 4 + (static_cast<int>(v * 8) % 2 ? 0.5F : 0)), y = fraction(v * 8);
  const float edge = std::min({2 * x, 2 - 2 * x, y, 1 - y, 0.16F}) / 0.16F;
  return edge * (2 - edge) * (0.75F + 0.25F * value_noise(u, v, 64));
}

Picture halved(const Picture& from) {
  Picture to{std::max(from.width / 2, 1), std::max(from.height / 2, 1)};
  for (int y = 0; y < to.height; ++y) {
    for (int x = 0; x < to.width; ++x) {
      D3DCOLOR mean = 0;
      for (int shift = 0; shift < 32; shift += 8) {
        DWORD sum = 2;
        for (int i = 0; i < 4; ++i) sum += from.at(2 * x + i % 2, 2 * y + i / 2) >> shift & 255;
        mean |= sum / 4 << shift;
      }
      to.pixels.push_back(mean);
    }
  }
  return to;
}

// The block's brightest and darkest texels are its end points.
uint64_t dxt1_block(const Picture& picture, int left, int top) {
  const auto brightness = [](D3DCOLOR c) { return (c >> 16 & 255) + 2 * (c >> 8 & 255) + (c & 255); };
  const auto r5g6b5 = [](D3DCOLOR c) { return (c >> 8 & 0xF800) | (c >> 5 & 0x7E0) | (c >> 3 & 0x1F); };
  std::array<D3DCOLOR, 16> texels{};
  for (int i = 0; i < 16; ++i) texels[i] = picture.at(left + i % 4, top + i / 4);
  const auto [dark, bright] = std::ranges::minmax(texels, {}, brightness);
  uint64_t block = r5g6b5(bright) | r5g6b5(dark) << 16;
  if (r5g6b5(bright) <= r5g6b5(dark)) return block;  // this order would make one code transparent
  constexpr uint64_t kCodesFromDark[] = {1, 3, 2, 0};
  const DWORD range = brightness(bright) - brightness(dark) + 1;
  for (int i = 0; i < 16; ++i)
    block |= kCodesFromDark[4 * (brightness(texels[i]) - brightness(dark)) / range] << (32 + 2 * i);
  return block;
}

// Its most and its least opaque texels are its end points.
uint64_t dxt5_alpha_block(const Picture& picture, int left, int top) {
  std::array<DWORD, 16> alphas{};
  for (int i = 0; i < 16; ++i) alphas[i] = picture.at(left + i % 4, top + i / 4) >> 24;
  const auto [least, most] = std::ranges::minmax(alphas);
  constexpr uint64_t kCodesFromLeast[] = {1, 7, 6, 5, 4, 3, 2, 0};
  uint64_t block = most | least << 8;
  for (int i = 0; i < 16; ++i)
    block |= kCodesFromLeast[8 * (alphas[i] - least) / (most - least + 1)] << (16 + 3 * i);
  return block;
}

std::optional<uint16_t> in_16_bits(D3DCOLOR colour, D3DFORMAT format) {
  const auto packed = [&](std::array<int, 4> widths) {
    uint16_t texel = 0;
    for (int i = 0; i < 4; ++i)
      texel = texel << widths[i] | (colour >> (24 - 8 * i) & 255) >> (8 - widths[i]);
    return texel;
  };
  if (format == D3DFMT_A4R4G4B4) return packed({4, 4, 4, 4});
  if (format == D3DFMT_A1R5G5B5) return packed({1, 5, 5, 5});
  if (format == D3DFMT_R5G6B5) return packed({0, 5, 6, 5});
  return std::nullopt;
}

void store(const Picture& picture, D3DFORMAT format, const D3DLOCKED_RECT& locked) {
  const bool has_blocks = format == D3DFMT_DXT1 || format == D3DFMT_DXT5;
  const int step = has_blocks ? 4 : 1;
  for (int y = 0; y < picture.height; y += step) {
    auto* to = static_cast<uint8_t*>(locked.pBits) + ptrdiff_t{y / step} * locked.Pitch;
    const auto put = [&](uint64_t value, size_t bytes) {
      to = std::copy_n(reinterpret_cast<uint8_t*>(&value), bytes, to);
    };
    for (int x = 0; x < picture.width; x += step) {
      if (format == D3DFMT_DXT5) put(dxt5_alpha_block(picture, x, y), 8);
      if (has_blocks) put(dxt1_block(picture, x, y), 8);
      if (const std::optional<uint16_t> texel = in_16_bits(picture.at(x, y), format)) {
        put(*texel, 2);
      } else if (!has_blocks) {
        put(picture.at(x, y), format == D3DFMT_L8 ? 1 : 4);
      }
    }
  }
}

Texture managed_texture(IDirect3DDevice9& device, UINT width, UINT height, UINT levels, D3DFORMAT format) {
  return create<IDirect3DTexture9>("CreateTexture", [&](auto out) {
    return device.CreateTexture(width, height, levels, 0, format, D3DPOOL_MANAGED, out, nullptr);
  });
}

}  // namespace

D3DCOLOR opaque(float red, float green, float blue) {
  const auto code = [](float value) { return static_cast<DWORD>(std::clamp(value * 256, 0.0F, 255.0F)); };
  return D3DCOLOR_XRGB(code(red), code(green), code(blue));
}

float clouds(float u, float v) {
  return 0.55F * value_noise(u, v, 8) + 0.3F * value_noise(u, v, 32) + 0.15F * value_noise(u, v, 256);
}

D3DCOLOR landscape(float u, float v) {
  const float grain = clouds(u, v);
  if (v > 0.45F + 0.3F * value_noise(u, 0, 4)) return opaque(0.5F * grain, 0.2F + 0.6F * grain, 0.2F * grain);
  return opaque(grain * grain + 0.5F * v, 0.3F + 0.7F * grain, 0.7F + 0.3F * grain);
}

D3DCOLOR stones(float u, float v) {
  const float grain = clouds(u, v), light = (0.4F + 0.6F * height_of_stones(u, v)) * (0.55F + 0.7F * grain);
  return opaque(light, light * (0.65F + 0.4F * grain), light * 0.7F);
}

D3DCOLOR normals_of_stones(float u, float v) {
  constexpr float kStep = 1.0F / 1024, kSteepness = 12;
  const float here = height_of_stones(u, v);
  const float x = (here - height_of_stones(u + kStep, v)) * kSteepness;
  const float y = (here - height_of_stones(u, v + kStep)) * kSteepness;
  const float scale = 0.5F / std::sqrt(x * x + y * y + 1);
  return opaque(0.5F + x * scale, 0.5F + y * scale, 0.5F + scale);
}

D3DCOLOR foliage(float u, float v) {
  const float grain = clouds(u, v), height = value_noise(u, 0, 32);
  const float alpha = std::clamp((v - height) * 12, 0.0F, 1.0F);
  return (opaque(0.4F * grain, 0.3F + 0.6F * grain, 0.1F) & 0xFFFFFF) | opaque(0, 0, alpha) << 24;
}

D3DCOLOR smoke(float u, float v) {
  const float grain = clouds(u, v), alpha = (1 - 2 * std::hypot(u - 0.5F, v - 0.5F)) * grain;
  return (opaque(0.5F + grain, 0.4F + grain, 0.3F + grain) & 0xFFFFFF) | opaque(0, 0, alpha) << 24;
}

Texture painted_texture(IDirect3DDevice9& device, Size size, UINT levels, D3DFORMAT format,
                        const Painter& painter) {
  Picture picture{size.width, size.height};
  const auto centre = [](int i, int count) {
    return (static_cast<float>(i) + 0.5F) / static_cast<float>(count);
  };
  for (int y = 0; y < size.height; ++y)
    for (int x = 0; x < size.width; ++x)
      picture.pixels.push_back(painter(centre(x, size.width), centre(y, size.height)));

  Texture texture = managed_texture(device, size.width, size.height, levels, format);
  for (UINT level = 0; level < texture->GetLevelCount(); ++level) {
    if (level > 0) picture = halved(picture);
    D3DLOCKED_RECT locked{};
    check(texture->LockRect(level, &locked, nullptr, 0), "LockRect");
    store(picture, format, locked);
    texture->UnlockRect(level);
  }
  texture->PreLoad();  // so that a first frame does not pay for the upload
  return texture;
}

Texture random_texture(IDirect3DDevice9& device, UINT width, UINT height, D3DFORMAT format) {
  Texture texture = managed_texture(device, width, height, 1, format);
  fill_randomly(create<IDirect3DSurface9>("GetSurfaceLevel", [&](auto out) {
                  return texture->GetSurfaceLevel(0, out);
                }).get());
  return texture;
}

}  // namespace bench
