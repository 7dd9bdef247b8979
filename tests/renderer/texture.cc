#include "renderer/texture.h"

#include <cstring>
#include <stdexcept>

namespace renderer {
namespace {

struct SignedFormat {
  D3DFORMAT id;
  int bytes;
  int signed_channels;
  std::array<model::Field, 4> fields;
};

constexpr SignedFormat kSignedFormats[] = {
    {D3DFMT_V8U8, 2, 2, {{{0, 8}, {8, 8}}}},
    {D3DFMT_L6V5U5, 2, 2, {{{0, 5}, {5, 5}, {10, 6}}}},
    {D3DFMT_X8L8V8U8, 4, 2, {{{0, 8}, {8, 8}, {16, 8}}}},
    {D3DFMT_Q8W8V8U8, 4, 4, {{{0, 8}, {8, 8}, {16, 8}, {24, 8}}}},
    {D3DFMT_V16U16, 4, 2, {{{0, 16}, {16, 16}}}},
    {D3DFMT_A2W10V10U10, 4, 3, {{{0, 10}, {10, 10}, {20, 10}, {30, 2}}}},
    {D3DFMT_Q16W16V16U16, 8, 4, {{{0, 16}, {16, 16}, {32, 16}, {48, 16}}}},
};

model::Rgba signed_texel(const SignedFormat& format, const uint8_t* row, ptrdiff_t x) {
  uint64_t word = 0;
  std::memcpy(&word, row + x * format.bytes, format.bytes);
  model::Rgba texel{1, 1, 1, 1};
  for (int c = 0; c < 4 && format.fields[c].bits; ++c) {
    const int codes = 1 << format.fields[c].bits, half = codes / 2;
    const auto code = static_cast<double>(word >> format.fields[c].shift & (codes - 1));
    if (c >= format.signed_channels) {
      texel[c] = code / (codes - 1);
    } else if (code < half) {
      texel[c] = code / (half - 1);
    } else {
      texel[c] = std::max((code - codes) / (format.id == D3DFMT_L6V5U5 ? half : half - 1), -1.0);
    }
  }
  return texel;
}

struct Decoder {
  D3DFORMAT format;
  bool srgb;
  std::array<PALETTEENTRY, 256> palette{};

  [[nodiscard]] model::Rgba texel(uint8_t* slice, ptrdiff_t pitch, int x, int y) const {
    const uint8_t* const row = slice + y * pitch;
    if (format == D3DFMT_P8) {
      const PALETTEENTRY entry = palette[row[x]];
      return {entry.peRed / 255.0, entry.peGreen / 255.0, entry.peBlue / 255.0, entry.peFlags / 255.0};
    }
    for (const SignedFormat& candidate : kSignedFormats)
      if (candidate.id == format) return signed_texel(candidate, row, x);
    const model::Spec* const spec = model::find_spec(format);
    if (!spec) throw std::runtime_error("the renderer does not know this texture format");
    model::Picture picture{spec, x + 1, y + 1, static_cast<size_t>(pitch)};
    picture.data = slice;
    return picture.colour(x, y);
  }

  [[nodiscard]] Level decode(const D3DLOCKED_BOX& box, UINT width, UINT height, UINT depth) const {
    Level level{{static_cast<int>(width), static_cast<int>(height), static_cast<int>(depth)}};
    for (ptrdiff_t z = 0; z < level.size[2]; ++z)
      for (int y = 0; y < level.size[1]; ++y)
        for (int x = 0; x < level.size[0]; ++x)
          level.texels.push_back(
              texel(static_cast<uint8_t*>(box.pBits) + z * box.SlicePitch, box.RowPitch, x, y));
    if (srgb)
      for (model::Rgba& colour : level.texels)
        for (int c = 0; c < 3; ++c) colour[c] = to_linear(colour[c]).value;
    return level;
  }
};

Decoder decoder_for(IDirect3DDevice9* device, const Sampler& sampler, D3DFORMAT format) {
  Decoder decoder{format, (sampler.states[D3DSAMP_SRGBTEXTURE] & 1) &&
                              is_supported(device, format, D3DUSAGE_QUERY_SRGBREAD, sampler.type)};
  UINT palette = 0;
  if (format == D3DFMT_P8 && SUCCEEDED(device->GetCurrentTexturePalette(&palette)))
    device->GetPaletteEntries(palette, decoder.palette.data());
  return decoder;
}

Level read_level(IDirect3DDevice9* device, const Sampler& sampler, IDirect3DBaseTexture9* texture, int face,
                 UINT index) {
  if (sampler.type == D3DRTYPE_VOLUMETEXTURE) {
    auto* const volume = static_cast<IDirect3DVolumeTexture9*>(texture);
    D3DVOLUME_DESC desc{};
    D3DLOCKED_BOX box{};
    volume->GetLevelDesc(index, &desc);
    if (FAILED(volume->LockBox(index, &box, nullptr, D3DLOCK_READONLY))) throw std::runtime_error("LockBox");
    Level level = decoder_for(device, sampler, desc.Format).decode(box, desc.Width, desc.Height, desc.Depth);
    volume->UnlockBox(index);
    return level;
  }
  IDirect3DSurface9* surface = nullptr;
  if (sampler.type == D3DRTYPE_CUBETEXTURE) {
    static_cast<IDirect3DCubeTexture9*>(texture)->GetCubeMapSurface(static_cast<D3DCUBEMAP_FACES>(face),
                                                                    index, &surface);
  } else {
    static_cast<IDirect3DTexture9*>(texture)->GetSurfaceLevel(index, &surface);
  }
  surface->Release();  // its texture keeps it
  D3DSURFACE_DESC desc{};
  D3DLOCKED_RECT rect{};
  surface->GetDesc(&desc);
  if (FAILED(surface->LockRect(&rect, nullptr, D3DLOCK_READONLY))) throw std::runtime_error("LockRect");
  Level level = decoder_for(device, sampler, desc.Format)
                    .decode({rect.Pitch, 0, rect.pBits}, desc.Width, desc.Height, 1);
  surface->UnlockRect();
  return level;
}

}  // namespace

bool is_supported(IDirect3DDevice9* device, D3DFORMAT format, DWORD usage, D3DRESOURCETYPE type) {
  IDirect3D9* d3d = nullptr;
  device->GetDirect3D(&d3d);
  const HRESULT answer = d3d->CheckDeviceFormat(0, D3DDEVTYPE_HAL, D3DFMT_X8R8G8B8, usage, type, format);
  d3d->Release();
  return SUCCEEDED(answer);
}

Sampler read_sampler(IDirect3DDevice9* device, DWORD index) {
  Sampler sampler;
  IDirect3DBaseTexture9* texture = nullptr;
  if (FAILED(device->GetTexture(index, &texture)) || !texture) return sampler;
  for (DWORD type = D3DSAMP_ADDRESSU; type < sampler.states.size(); ++type)
    device->GetSamplerState(index, static_cast<D3DSAMPLERSTATETYPE>(type), &sampler.states[type]);
  sampler.type = texture->GetType();
  sampler.lod = static_cast<int>(texture->GetLOD());
  sampler.faces.resize(sampler.type == D3DRTYPE_CUBETEXTURE ? 6 : 1);
  for (int face = 0; face < std::ssize(sampler.faces); ++face)
    for (UINT level = 0; level < texture->GetLevelCount(); ++level)
      sampler.faces[face].push_back(read_level(device, sampler, texture, face, level));
  texture->Release();
  return sampler;
}

}  // namespace renderer
