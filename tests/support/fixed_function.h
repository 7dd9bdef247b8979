// What the tests of fixed function share: untransformed vertices, layouts, buffers and volumes.
#pragma once

#include <bit>

#include "support/draw.h"

struct ModelVertex {
  D3DVECTOR position{0, 0, 0.5F};
  D3DVECTOR normal{0, 0, -1};
  D3DCOLOR diffuse = kWhite;
  D3DCOLOR specular = 0;
  std::array<float, 4> coordinates{};
};

class FixedFunction : public Draw {
 protected:
  using Declaration = Com<IDirect3DVertexDeclaration9>;
  using VertexBuffer = Com<IDirect3DVertexBuffer9>;
  using VolumeTexture = Com<IDirect3DVolumeTexture9>;

  static constexpr D3DCOLOR kRed = 0xFFFF0000, kGreen = 0xFF00FF00, kBlue = 0xFF0000FF, kBlack = 0xFF000000;
  static constexpr DWORD kModelFvf =
      D3DFVF_XYZ | D3DFVF_NORMAL | D3DFVF_DIFFUSE | D3DFVF_SPECULAR | D3DFVF_TEX1 | D3DFVF_TEXCOORDSIZE4(0);
  // A projection that puts every vertex on pixel 32,32, for tests of what happens in eye space.
  static constexpr D3DMATRIX kOntoTheCentre{{{0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0.5F, 1}}};

  static DWORD bits(float value) { return std::bit_cast<DWORD>(value); }
  static D3DMATRIX scaling(float x, float y, float z) {
    return {{{x, 0, 0, 0, 0, y, 0, 0, 0, 0, z, 0, 0, 0, 0, 1}}};
  }
  static D3DMATRIX translation(float x, float y, float z) {
    return {{{1, 0, 0, 0, 0, 1, 0, 0, 0, 0, 1, 0, x, y, z, 1}}};
  }
  static D3DCOLOR rgb(double red, double green, double blue, double alpha = 1) {
    return colour_of([&](int c) { return model::Rgba{red, green, blue, alpha}[c]; });
  }
  static D3DCOLOR grey(double level) { return rgb(level, level, level); }

  void transform(D3DTRANSFORMSTATETYPE type, const D3DMATRIX& matrix) {
    EXPECT_OK(device->SetTransform(type, &matrix));
  }

  bool offers(D3DFORMAT format, DWORD usage, D3DRESOURCETYPE type = D3DRTYPE_TEXTURE) {
    return d3d->CheckDeviceFormat(0, D3DDEVTYPE_HAL, D3DFMT_X8R8G8B8, usage, type, format) == D3D_OK;
  }

  void open_with_software_vertex_processing() {
    ASSERT_OK(d3d->CreateDevice(0, D3DDEVTYPE_HAL, nullptr, D3DCREATE_SOFTWARE_VERTEXPROCESSING, &parameters,
                                device.out()));
    prepare();
  }

  // Bound, enabled, and cleared to 1.
  Surface use_depth(D3DFORMAT format = D3DFMT_D24S8, UINT side = 64, int samples = 0) {
    Surface surface = depth(side, side, format, samples);
    EXPECT_OK(device->SetDepthStencilSurface(surface));
    EXPECT_OK(device->Clear(0, nullptr, D3DCLEAR_ZBUFFER, 0, 1, 0));
    set({{D3DRS_ZENABLE, TRUE}});
    return surface;
  }

  struct Element {
    WORD offset;
    BYTE type, usage;
    BYTE index = 0;
    WORD stream = 0;
  };
  HRESULT try_to_declare(const std::vector<Element>& layout, Declaration& declaration) {
    std::vector<D3DVERTEXELEMENT9> elements;
    elements.reserve(layout.size() + 1);
    for (const Element& e : layout) elements.push_back({e.stream, e.offset, e.type, 0, e.usage, e.index});
    elements.push_back(D3DDECL_END());
    return device->CreateVertexDeclaration(elements.data(), declaration.out());
  }
  void declare(const std::vector<Element>& layout) {
    Declaration declaration;
    ASSERT_OK(try_to_declare(layout, declaration));
    EXPECT_OK(device->SetVertexDeclaration(declaration));
  }

  template <class T>
  VertexBuffer vertex_buffer(const std::vector<T>& items, D3DPOOL pool = D3DPOOL_MANAGED, DWORD usage = 0,
                             DWORD fvf = 0) {
    VertexBuffer buffer;
    if (FAILED(device->CreateVertexBuffer(static_cast<UINT>(items.size() * sizeof(T)), usage, fvf, pool,
                                          buffer.out(), nullptr)))
      throw std::runtime_error("CreateVertexBuffer failed");
    overwrite(buffer.get(), items);
    return buffer;
  }
  Com<IDirect3DIndexBuffer9> index_buffer(const std::vector<WORD>& items, D3DPOOL pool = D3DPOOL_MANAGED) {
    Com<IDirect3DIndexBuffer9> buffer;
    if (FAILED(device->CreateIndexBuffer(static_cast<UINT>(items.size() * 2), 0, D3DFMT_INDEX16, pool,
                                         buffer.out(), nullptr)))
      throw std::runtime_error("CreateIndexBuffer failed");
    overwrite(buffer.get(), items);
    return buffer;
  }
  template <class Buffer, class T>
  static void overwrite(Buffer* buffer, const std::vector<T>& items, DWORD flags = 0) {
    void* data = nullptr;
    ASSERT_OK(buffer->Lock(0, 0, &data, flags));
    std::memcpy(data, items.data(), items.size() * sizeof(T));
    EXPECT_OK(buffer->Unlock());
  }

  VolumeTexture volume_texture(UINT width, UINT height, UINT slices, UINT levels = 1,
                               D3DPOOL pool = D3DPOOL_MANAGED, D3DFORMAT format = kArgb, DWORD usage = 0) {
    VolumeTexture volume;
    if (FAILED(device->CreateVolumeTexture(width, height, slices, levels, usage, format, pool, volume.out(),
                                           nullptr)))
      throw std::runtime_error("CreateVolumeTexture failed");
    return volume;
  }
  static void paint_volume(IDirect3DVolumeTexture9* volume,
                           const std::function<D3DCOLOR(int, int, int)>& colour, UINT level = 0,
                           DWORD flags = 0) {
    D3DVOLUME_DESC desc{};
    D3DLOCKED_BOX box{};
    ASSERT_OK(volume->GetLevelDesc(level, &desc));
    ASSERT_OK(volume->LockBox(level, &box, nullptr, flags));
    for (int z = 0; z < static_cast<int>(desc.Depth); ++z)
      for (int y = 0; y < static_cast<int>(desc.Height); ++y)
        for (int x = 0; x < static_cast<int>(desc.Width); ++x)
          static_cast<D3DCOLOR*>(box.pBits)[(z * box.SlicePitch + y * box.RowPitch) / 4 + x] =
              colour(x, y, z);
    EXPECT_OK(volume->UnlockBox(level));
  }

  // A texture of one texel, in a format of so many bytes.
  Texture one_texel(D3DFORMAT format, uint64_t texel, size_t bytes) {
    Texture t = texture(1, 1, 1, 0, D3DPOOL_MANAGED, format);
    std::memcpy(Locked(level_of(t)).row(), &texel, bytes);
    return t;
  }

  void select_argument(DWORD stage, DWORD argument) {
    set_stage(stage, {{D3DTSS_COLOROP, D3DTOP_SELECTARG1},
                      {D3DTSS_COLORARG1, argument},
                      {D3DTSS_ALPHAOP, D3DTOP_SELECTARG1},
                      {D3DTSS_ALPHAARG1, argument}});
  }

  // Clears the target, draws one point in the layout that is set, and reads pixel 32,32.
  template <class T>
  D3DCOLOR point_in_layout(const T& vertex) {
    clear();
    EXPECT_OK(device->DrawPrimitiveUP(D3DPT_POINTLIST, 1, &vertex, sizeof vertex));
    return result()(32, 32);
  }
  D3DCOLOR point(const ModelVertex& vertex = {}) {
    device->SetFVF(kModelFvf);
    return point_in_layout(vertex);
  }

  // The same with a pre-transformed quad over the whole target, whose corners differ only in position.
  D3DCOLOR flat_quad(Vertex corner = {}) {
    std::vector<Vertex> corners = quad({0, 0, 64, 64});
    for (Vertex& v : corners) {
      corner.x = v.x;
      corner.y = v.y;
      v = corner;
    }
    clear();
    device->SetFVF(D3DFVF_XYZRHW | kAttributesFvf);
    draw(D3DPT_TRIANGLESTRIP, corners);
    return result()(32, 32);
  }
  D3DCOLOR texel_at(float u, float v, float w = 0) { return flat_quad({.first = {u, v, w}}); }

  // An untransformed strip from -1 to 1 in x and y.
  static std::vector<ModelVertex> square(float left_z = 0.5F, float right_z = 0.5F,
                                         D3DCOLOR colour = kWhite) {
    std::vector<ModelVertex> v;
    for (const D3DVECTOR& position :
         {D3DVECTOR{-1, 1, left_z}, {1, 1, right_z}, {-1, -1, left_z}, {1, -1, right_z}})
      v.push_back({.position = position, .diffuse = colour});
    return v;
  }
  void draw_model(const std::vector<ModelVertex>& strip) {
    device->SetFVF(kModelFvf);
    EXPECT_OK(device->DrawPrimitiveUP(D3DPT_TRIANGLESTRIP, static_cast<UINT>(strip.size() - 2), strip.data(),
                                      sizeof(ModelVertex)));
  }

  // Which eighths of the middle row have been drawn on, as in "..####..". Clears the target.
  std::string eighths() {
    const Pixels pixels = result();
    std::string row;
    for (int x = 4; x < 64; x += 8) row += pixels(x, 32) ? '#' : '.';
    clear();
    return row;
  }
};
