// An 8x8 target of floats, shaders from text, and vertices described by what each pixel should be given.
#pragma once

#include <algorithm>
#include <array>
#include <bit>
#include <cmath>
#include <limits>
#include <sstream>

#include "support/api.h"
#include "support/assembler.h"

using Vec4 = std::array<float, 4>;
using Field = std::function<Vec4(float x, float y)>;  // of a place in pixels, whose centres are whole numbers
using VertexShader = Com<IDirect3DVertexShader9>;
using PixelShader = Com<IDirect3DPixelShader9>;

inline constexpr int kSide = 8;
inline constexpr D3DFORMAT kFloats = D3DFMT_A32B32G32R32F;
inline constexpr float kAny = std::numeric_limits<float>::quiet_NaN();  // matches every value
inline constexpr Vec4 kCleared = {0.4F, 0.6F, 0.8F, 0.2F};
inline constexpr Vec4 kZeros = {0, 0, 0, 0}, kOnes = {1, 1, 1, 1};
inline constexpr double kByte = 1.01 / 255;     // a tolerance: one step of an 8-bit channel
inline constexpr double kFiltered = 1.0 / 512;  // another: what 8-bit filter weights may add

inline Vec4 vec(double x, double y, double z, double w) {
  return {static_cast<float>(x), static_cast<float>(y), static_cast<float>(z), static_cast<float>(w)};
}
inline Vec4 splat(double value) { return vec(value, value, value, value); }
inline Field uniform(Vec4 value) {
  return [=](float, float) { return value; };
}
inline DWORD bits(float value) { return std::bit_cast<DWORD>(value); }

struct Attribute {
  Attribute(BYTE its_usage, BYTE its_index, Field its_value)
      : usage(its_usage), index(its_index), value(std::move(its_value)) {}
  Attribute(BYTE its_usage, BYTE its_index, Vec4 constant)
      : Attribute(its_usage, its_index, uniform(constant)) {}
  BYTE usage, index;
  Field value;
};
using Attributes = std::vector<Attribute>;

inline Attribute position(float z = 0.5F, float w = 1) {
  return {D3DDECLUSAGE_POSITION, 0,
          [=](float x, float y) { return vec((2 * x / kSide - 1) * w, (1 - 2 * y / kSide) * w, z * w, w); }};
}
inline Attribute transformed(float z = 0.5F, float rhw = 1) {
  return {D3DDECLUSAGE_POSITIONT, 0, [=](float x, float y) { return vec(x, y, z, rhw); }};
}
inline Attribute colour(BYTE index, Vec4 value) { return {D3DDECLUSAGE_COLOR, index, value}; }
inline Attribute texcoord(BYTE index, Vec4 value) { return {D3DDECLUSAGE_TEXCOORD, index, value}; }
inline Attribute texcoord(BYTE index, const Field& value) { return {D3DDECLUSAGE_TEXCOORD, index, value}; }
inline Vec4 pixel_place(float x, float y) { return {x, y, 0, 1}; }
inline Vec4 unit_square(float x, float y) { return vec((x + 0.5) / kSide, (y + 0.5) / kSide, 0, 1); }

struct Image {
  int width = 0;
  std::vector<Vec4> values;

  Vec4 operator()(int x, int y) const { return values.at(static_cast<size_t>(y) * width + x); }

  // The tolerance is absolute up to 1, and relative above it.
  testing::AssertionResult is(const Field& expected, double tolerance = 1e-5) const {
    for (int i = 0; i < std::ssize(values); ++i) {
      const int x = i % width, y = i / width;
      const Vec4 want = expected(static_cast<float>(x), static_cast<float>(y)), got = (*this)(x, y);
      for (size_t c = 0; c < 4; ++c)
        if (!std::isnan(want[c]) &&
            !(std::abs(got[c] - want[c]) <= tolerance * std::max(1.0F, std::abs(want[c]))))
          return testing::AssertionFailure()
                 << "pixel " << x << "," << y << " is " << testing::PrintToString(got) << ", not "
                 << testing::PrintToString(want);
    }
    return testing::AssertionSuccess();
  }
  testing::AssertionResult is(Vec4 expected, double tolerance = 1e-5) const {
    return is(uniform(expected), tolerance);
  }
};

inline constexpr const char* kShowTexcoord = "ps_2_0 | dcl t0 | mov oC0, t0";
inline constexpr const char* kShowTexcoord3 = "ps_3_0 | dcl_texcoord v0 | mov oC0, v0";
inline constexpr const char* kShowDiffuse = "ps_2_0 | dcl v0 | mov oC0, v0";
inline constexpr const char* kShowConstant = "ps_2_0 | mov oC0, c0";
inline constexpr const char* kShowTexel = "ps_2_0 | dcl t0 | dcl_2d s0 | texld r0, t0, s0 | mov oC0, r0";

// A vertex shader that hands on the position and the first few sets of texture coordinates.
inline std::string passing_shader(const std::string& version, int sets = 1) {
  const bool model_3 = version == "vs_3_0";
  std::ostringstream declarations, moves;
  declarations << version << "| dcl_position v0" << (model_3 ? "| dcl_position o10" : "");
  moves << (model_3 ? "| mov o10, v0" : "| mov oPos, v0");
  for (int i = 0; i < sets; ++i) {
    declarations << "| dcl_texcoord" << i << " v" << i + 1;
    if (model_3) declarations << "| dcl_texcoord" << i << " o" << i;
    moves << (model_3 ? "| mov o" : "| mov oT") << i << ", v" << i + 1;
  }
  return declarations.str() + moves.str();
}

class Shading : public Api {
 protected:
  Shading() { prepare(); }
  ~Shading() override { soft9_set_setting("shader_model", nullptr); }

  void prepare() {
    use_target(kFloats);
    set({{D3DRS_LIGHTING, FALSE}, {D3DRS_CULLMODE, D3DCULL_NONE}});
  }
  void reopen(DWORD vertex_processing) {
    ASSERT_OK(d3d->CreateDevice(0, D3DDEVTYPE_HAL, nullptr, vertex_processing, &parameters, device.out()));
    prepare();
  }
  void use_target(D3DFORMAT format, int samples = 0) {
    EXPECT_OK(device->SetRenderTarget(0, target(kSide, kSide, format, samples)));
  }
  HRESULT offered(D3DFORMAT format, DWORD usage, D3DRESOURCETYPE type = D3DRTYPE_TEXTURE) {
    return d3d->CheckDeviceFormat(0, D3DDEVTYPE_HAL, D3DFMT_X8R8G8B8, usage, type, format);
  }

  void set(std::initializer_list<std::pair<D3DRENDERSTATETYPE, DWORD>> states) {
    for (const auto& [type, value] : states) EXPECT_OK(device->SetRenderState(type, value));
  }
  void set_stage(DWORD stage, std::initializer_list<std::pair<D3DTEXTURESTAGESTATETYPE, DWORD>> states) {
    for (const auto& [type, value] : states) EXPECT_OK(device->SetTextureStageState(stage, type, value));
  }
  void set_sampler(DWORD sampler, std::initializer_list<std::pair<D3DSAMPLERSTATETYPE, DWORD>> states) {
    for (const auto& [type, value] : states) EXPECT_OK(device->SetSamplerState(sampler, type, value));
  }
  void bind(DWORD sampler, IDirect3DBaseTexture9* bound, DWORD filter = D3DTEXF_LINEAR) {
    EXPECT_OK(device->SetTexture(sampler, bound));
    set_sampler(sampler, {{D3DSAMP_MAGFILTER, filter},
                          {D3DSAMP_MINFILTER, filter},
                          {D3DSAMP_ADDRESSU, D3DTADDRESS_CLAMP},
                          {D3DSAMP_ADDRESSV, D3DTADDRESS_CLAMP},
                          {D3DSAMP_ADDRESSW, D3DTADDRESS_CLAMP}});
  }
  void set_vs_constants(UINT first, const std::vector<Vec4>& values) {
    EXPECT_OK(device->SetVertexShaderConstantF(first, values[0].data(), static_cast<UINT>(values.size())));
  }
  void set_ps_constants(UINT first, const std::vector<Vec4>& values) {
    EXPECT_OK(device->SetPixelShaderConstantF(first, values[0].data(), static_cast<UINT>(values.size())));
  }

  static const char* last_message() {
    const char* const message = soft9_last_refusal_message();
    return message ? message : "";
  }
  // An empty text stands for fixed function.
  VertexShader vertex_shader(const std::string& text) {
    VertexShader shader;
    if (text.empty()) return shader;
    EXPECT_OK(device->CreateVertexShader(assemble(text).data(), shader.out())) << last_message() << "\n"
                                                                               << text;
    return shader;
  }
  PixelShader pixel_shader(const std::string& text) {
    PixelShader shader;
    if (text.empty()) return shader;
    EXPECT_OK(device->CreatePixelShader(assemble(text).data(), shader.out())) << last_message() << "\n"
                                                                              << text;
    return shader;
  }
  void use(const std::string& vertex_text, const std::string& pixel_text) {
    EXPECT_OK(device->SetVertexShader(vertex_shader(vertex_text)));
    EXPECT_OK(device->SetPixelShader(pixel_shader(pixel_text)));
  }
  // With a vertex shader of the matching model, which hands on the texture coordinates.
  void use_pixel_shader(const std::string& text, int sets = 1) {
    use(passing_shader(text.starts_with("ps_3") ? "vs_3_0" : "vs_1_1", sets), text);
  }

  void declare(std::vector<D3DVERTEXELEMENT9> elements) {
    elements.push_back(D3DDECL_END());
    Com<IDirect3DVertexDeclaration9> declaration;
    EXPECT_OK(device->CreateVertexDeclaration(elements.data(), declaration.out()));
    EXPECT_OK(device->SetVertexDeclaration(declaration));
  }
  template <class T>
  Com<IDirect3DVertexBuffer9> vertex_buffer(const std::vector<T>& contents, D3DPOOL pool = D3DPOOL_MANAGED) {
    const UINT size = static_cast<UINT>(contents.size() * sizeof(T));
    Com<IDirect3DVertexBuffer9> buffer;
    void* data = nullptr;
    if (FAILED(device->CreateVertexBuffer(size, 0, 0, pool, buffer.out(), nullptr)) ||
        FAILED(buffer->Lock(0, 0, &data, 0)))
      throw std::runtime_error("no vertex buffer");
    std::memcpy(data, contents.data(), size);
    buffer->Unlock();
    return buffer;
  }

  using Places = std::vector<std::array<float, 2>>;
  static Places corners(float left = -0.5F, float top = -0.5F, float right = 7.5F, float bottom = 7.5F) {
    return {{left, top}, {right, top}, {left, bottom}, {right, bottom}};  // a clockwise strip
  }
  static std::vector<Vec4> vertices(const Attributes& attributes, const Places& places = corners()) {
    std::vector<Vec4> all;
    for (const auto& [x, y] : places)
      for (const Attribute& attribute : attributes) all.push_back(attribute.value(x, y));
    return all;
  }
  HRESULT try_draw(const Attributes& attributes, const Places& places = corners(),
                   D3DPRIMITIVETYPE type = D3DPT_TRIANGLESTRIP) {
    std::vector<D3DVERTEXELEMENT9> elements;
    for (const Attribute& a : attributes)
      elements.push_back(
          {0, static_cast<WORD>(elements.size() * 16), D3DDECLTYPE_FLOAT4, 0, a.usage, a.index});
    declare(elements);
    const size_t count = places.size() - (type == D3DPT_POINTLIST ? 0 : 2);
    return device->DrawPrimitiveUP(type, static_cast<UINT>(count), vertices(attributes, places).data(),
                                   static_cast<UINT>(attributes.size() * 16));
  }
  void draw(const Attributes& attributes, const Places& places = corners(),
            D3DPRIMITIVETYPE type = D3DPT_TRIANGLESTRIP) {
    EXPECT_OK(try_draw(attributes, places, type)) << last_message();
  }
  void clear(D3DCOLOR value = 0x336699CC) {
    EXPECT_OK(device->Clear(0, nullptr, D3DCLEAR_TARGET, value, 1, 0));
  }
  void clear_depth(float z) { EXPECT_OK(device->Clear(0, nullptr, D3DCLEAR_ZBUFFER, 0, z, 0)); }

  Image drawn(const Attributes& attributes = {position()}, const Places& places = corners(),
              D3DPRIMITIVETYPE type = D3DPT_TRIANGLESTRIP) {
    clear();
    draw(attributes, places, type);
    return result();
  }
  // Each pixel is a vertex of its own, so its attributes need not be linear.
  Image drawn_as_points(const Attributes& attributes) {
    Places places;
    for (int y = 0; y < kSide; ++y)
      for (int x = 0; x < kSide; ++x) places.push_back({static_cast<float>(x), static_cast<float>(y)});
    return drawn(attributes, places, D3DPT_POINTLIST);
  }

  Image result(DWORD index = 0) {
    Surface surface;
    EXPECT_OK(device->GetRenderTarget(index, surface.out()));
    const D3DSURFACE_DESC desc = describe(surface);
    if (desc.MultiSampleType != D3DMULTISAMPLE_NONE) {
      Surface resolved = target(desc.Width, desc.Height, desc.Format);
      EXPECT_OK(copy(surface, resolved));
      surface = std::move(resolved);
    }
    const Surface copied = plain(desc.Width, desc.Height, desc.Format, D3DPOOL_SYSTEMMEM);
    EXPECT_OK(device->GetRenderTargetData(surface, copied));
    const Locked locked(copied);
    const model::Picture picture = locked.picture();
    Image image{picture.width};
    for (int y = 0; y < picture.height; ++y)
      for (int x = 0; x < picture.width; ++x) {
        const model::Rgba c = picture.colour(x, y);
        image.values.push_back(vec(c[0], c[1], c[2], c[3]));
      }
    return image;
  }

  static void fill(IDirect3DSurface9* surface, const Field& texel) {
    const D3DSURFACE_DESC desc = describe(surface);
    const Locked locked(surface);
    for (int y = 0; y < static_cast<int>(desc.Height); ++y)
      for (int x = 0; x < static_cast<int>(desc.Width); ++x) {
        const Vec4 value = texel(static_cast<float>(x), static_cast<float>(y));
        std::memcpy(locked.row(y) + 16 * x, &value, 16);
      }
  }
  Texture float_texture(UINT width, UINT height, const Field& texel) {
    Texture made = texture(width, height, 1, 0, D3DPOOL_MANAGED, kFloats);
    fill(level_of(made), texel);
    return made;
  }
  Texture solid(Vec4 texel) { return float_texture(1, 1, uniform(texel)); }
  // One row of texels, or of blocks.
  template <class T>
  Texture row_texture(D3DFORMAT format, UINT width, UINT height, const std::vector<T>& row) {
    Texture made = texture(width, height, 1, 0, D3DPOOL_MANAGED, format);
    std::memcpy(Locked(level_of(made)).row(), row.data(), row.size() * sizeof(T));
    return made;
  }

  // Filtered, these three give back where they were sampled. Here that is (u, v, tag, 1).
  Texture ramp(float tag = 0) {
    return float_texture(16, 16,
                         [=](float x, float y) { return vec((x + 0.5) / 16, (y + 0.5) / 16, tag, 1); });
  }
  // (u, v, face / 8, 1)
  Cube cube_ramp() {
    Cube made;
    EXPECT_OK(device->CreateCubeTexture(16, 1, 0, kFloats, D3DPOOL_MANAGED, made.out(), nullptr));
    for (int face = 0; made && face < 6; ++face)
      fill(face_of(made, face),
           [=](float x, float y) { return vec((x + 0.5) / 16, (y + 0.5) / 16, face / 8.0, 1); });
    return made;
  }
  // (u, v, w, 1)
  Com<IDirect3DVolumeTexture9> volume_ramp() {
    Com<IDirect3DVolumeTexture9> made;
    D3DLOCKED_BOX box{};
    if (FAILED(device->CreateVolumeTexture(8, 8, 8, 1, 0, kFloats, D3DPOOL_MANAGED, made.out(), nullptr)) ||
        FAILED(made->LockBox(0, &box, nullptr, 0)))
      throw std::runtime_error("no volume texture");
    for (int i = 0; i < 512; ++i) {
      const int x = i % 8, y = i / 8 % 8, z = i / 64;
      const Vec4 value = vec((x + 0.5) / 8, (y + 0.5) / 8, (z + 0.5) / 8, 1);
      std::memcpy(static_cast<char*>(box.pBits) + z * box.SlicePitch + y * box.RowPitch + x * 16, &value, 16);
    }
    made->UnlockBox(0);
    return made;
  }
  // 32x32 and its five smaller levels, each filled with its number.
  Texture numbered_levels() {
    Texture made = texture(32, 32, 6, 0, D3DPOOL_MANAGED, kFloats);
    for (UINT level = 0; level < 6; ++level) fill(level_of(made, level), uniform(splat(level)));
    return made;
  }

  // Binds a depth buffer that can be read back, and turns the test on.
  Texture use_depth_texture(D3DFORMAT format = four_cc("INTZ")) {
    Texture made = texture(kSide, kSide, 1, D3DUSAGE_DEPTHSTENCIL, D3DPOOL_DEFAULT, format);
    EXPECT_OK(device->SetDepthStencilSurface(level_of(made)));
    set({{D3DRS_ZENABLE, TRUE}});
    clear_depth(1);
    return made;
  }
  // Texel for pixel. It replaces the shaders and unbinds the depth buffer.
  Image sampled(IDirect3DTexture9* source) {
    EXPECT_OK(device->SetDepthStencilSurface(nullptr));
    use_pixel_shader(kShowTexel);
    bind(0, source, D3DTEXF_POINT);
    Image image = drawn({position(), texcoord(0, unit_square)});
    bind(0, nullptr);
    return image;
  }
};
