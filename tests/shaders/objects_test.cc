// Shaders and their constants as state of the device.
#include "shaders/shading.h"

namespace {

class ShaderState : public Shading {
 protected:
  // One float, integer and boolean constant of each stage, as the number that set_all was given.
  using Numbers = std::array<int, 6>;
  void set_all(UINT index, int number) {
    const int integers[4] = {number};
    const BOOL truth = number % 2;
    set_vs_constants(index, {splat(number)});
    set_ps_constants(index, {splat(number)});
    EXPECT_OK(device->SetVertexShaderConstantI(index, integers, 1));
    EXPECT_OK(device->SetPixelShaderConstantI(index, integers, 1));
    EXPECT_OK(device->SetVertexShaderConstantB(index, &truth, 1));
    EXPECT_OK(device->SetPixelShaderConstantB(index, &truth, 1));
  }
  Numbers get_all(UINT index) {
    Vec4 vertex_floats = splat(-1), pixel_floats = splat(-1);
    int vertex_integers[4] = {-1}, pixel_integers[4] = {-1};
    BOOL vertex_truth = -1, pixel_truth = -1;
    EXPECT_OK(device->GetVertexShaderConstantF(index, vertex_floats.data(), 1));
    EXPECT_OK(device->GetVertexShaderConstantI(index, vertex_integers, 1));
    EXPECT_OK(device->GetVertexShaderConstantB(index, &vertex_truth, 1));
    EXPECT_OK(device->GetPixelShaderConstantF(index, pixel_floats.data(), 1));
    EXPECT_OK(device->GetPixelShaderConstantI(index, pixel_integers, 1));
    EXPECT_OK(device->GetPixelShaderConstantB(index, &pixel_truth, 1));
    return {static_cast<int>(vertex_floats[3]), vertex_integers[0], vertex_truth,
            static_cast<int>(pixel_floats[3]),  pixel_integers[0],  pixel_truth};
  }
  static Numbers numbers(int vertex, int pixel) {
    return {vertex, vertex, vertex % 2, pixel, pixel, pixel % 2};
  }

  std::pair<VertexShader, PixelShader> bound() {
    std::pair<VertexShader, PixelShader> shaders;
    EXPECT_OK(device->GetVertexShader(shaders.first.out()));
    EXPECT_OK(device->GetPixelShader(shaders.second.out()));
    return shaders;
  }

  template <class Shader>
  void expect_function(Shader* shader, const std::vector<DWORD>& code) {
    UINT size = 0;
    ASSERT_OK(shader->GetFunction(nullptr, &size));
    ASSERT_EQ(size, 4 * code.size());
    std::vector<DWORD> copied(code.size());
    EXPECT_OK(shader->GetFunction(copied.data(), &size));
    EXPECT_EQ(copied, code);
    size -= 4;
    EXPECT_RESULT(shader->GetFunction(copied.data(), &size), D3DERR_INVALIDCALL);
    EXPECT_RESULT(shader->GetFunction(nullptr, nullptr), D3DERR_INVALIDCALL);
  }
};

TEST_F(ShaderState, GetFunctionGivesEveryTokenUpToTheEnd) {
  const std::string vertex_text = "vs_1_1 | 0x0002FFFE, 0x0000FFFF, 0x1 | mov oPos, c0 | 0x0000FFFE";
  const std::string pixel_text = "ps_2_0 | 0x0001FFFE, 0x0000FFFF | mov oC0, c0";
  expect_function(vertex_shader(vertex_text).get(), assemble(vertex_text));
  expect_function(pixel_shader(pixel_text + "| 0x0000FFFF | nop").get(), assemble(pixel_text));
}

TEST_F(ShaderState, ShadersAreChildrenOfTheDevice) {
  const ULONG before = references(device);
  VertexShader vertex = vertex_shader(passing_shader("vs_1_1"));
  PixelShader pixel = pixel_shader(kShowTexcoord);
  EXPECT_EQ(references(device), before + 2);
  Com<IDirect3DDevice9> owner;
  EXPECT_OK(pixel->GetDevice(owner.out()));
  EXPECT_EQ(owner.get(), device.get());
  EXPECT_OK(vertex->GetDevice(owner.out()));
  EXPECT_EQ(owner.get(), device.get());
  owner.reset();
  Com<IUnknown> other;
  EXPECT_OK(vertex->QueryInterface(IID_IDirect3DVertexShader9, other.out_void()));
  EXPECT_OK(pixel->QueryInterface(IID_IDirect3DPixelShader9, other.out_void()));
  EXPECT_RESULT(pixel->QueryInterface(IID_IDirect3DVertexShader9, other.out_void()), E_NOINTERFACE);

  EXPECT_OK(device->SetVertexShader(vertex));
  EXPECT_OK(device->SetPixelShader(pixel));
  const IUnknown* const addresses[] = {vertex, pixel};
  EXPECT_EQ(vertex.reset(), 0U);
  EXPECT_EQ(pixel.reset(), 0U);
  EXPECT_EQ(references(device), before);
  EXPECT_EQ(bound().first.get(), addresses[0]);
  EXPECT_EQ(bound().second.get(), addresses[1]);
  EXPECT_TRUE(drawn({position(), texcoord(0, splat(3))}).is(splat(3)));
}

TEST_F(ShaderState, NullArgumentsAndStrangersAreRefused) {
  const std::vector<DWORD> code = assemble(kShowConstant);
  PixelShader pixel;
  VertexShader vertex;
  EXPECT_REFUSED(device->CreatePixelShader(nullptr, pixel.out()), "null-argument");
  EXPECT_REFUSED(device->CreatePixelShader(code.data(), nullptr), "null-argument");
  EXPECT_REFUSED(device->CreateVertexShader(nullptr, vertex.out()), "null-argument");
  EXPECT_REFUSED(device->GetPixelShader(nullptr), "null-argument");
  EXPECT_REFUSED(device->SetVertexShaderConstantF(0, nullptr, 1), "null-argument");
  EXPECT_REFUSED(device->GetPixelShaderConstantI(0, nullptr, 1), "null-argument");

  pixel = pixel_shader(kShowConstant);
  reopen(D3DCREATE_HARDWARE_VERTEXPROCESSING);
  EXPECT_REFUSED(device->SetPixelShader(pixel), "other-device");
}

TEST_F(ShaderState, ConstantsEndWhereTheCapsSay) {
  float floats[8]{};
  int integers[8]{};
  const std::pair<std::function<HRESULT(UINT, UINT)>, UINT> calls[] = {
      {[&](UINT first, UINT n) { return device->SetVertexShaderConstantF(first, floats, n); }, 256},
      {[&](UINT first, UINT n) { return device->GetVertexShaderConstantF(first, floats, n); }, 256},
      {[&](UINT first, UINT n) { return device->SetPixelShaderConstantF(first, floats, n); }, 224},
      {[&](UINT first, UINT n) { return device->GetPixelShaderConstantF(first, floats, n); }, 224},
      {[&](UINT first, UINT n) { return device->SetVertexShaderConstantI(first, integers, n); }, 16},
      {[&](UINT first, UINT n) { return device->GetVertexShaderConstantI(first, integers, n); }, 16},
      {[&](UINT first, UINT n) { return device->SetPixelShaderConstantI(first, integers, n); }, 16},
      {[&](UINT first, UINT n) { return device->GetPixelShaderConstantI(first, integers, n); }, 16},
      {[&](UINT first, UINT n) { return device->SetVertexShaderConstantB(first, integers, n); }, 16},
      {[&](UINT first, UINT n) { return device->GetVertexShaderConstantB(first, integers, n); }, 16},
      {[&](UINT first, UINT n) { return device->SetPixelShaderConstantB(first, integers, n); }, 16},
      {[&](UINT first, UINT n) { return device->GetPixelShaderConstantB(first, integers, n); }, 16}};
  for (size_t i = 0; i < std::size(calls); ++i) {
    const auto& [call, count] = calls[i];
    EXPECT_OK(call(count - 2, 2)) << i;
    EXPECT_OK(call(0, 0)) << i;
    EXPECT_RESULT(call(count, 1), D3DERR_INVALIDCALL) << i;
    EXPECT_RESULT(call(0xFFFFFFFF, 2), D3DERR_INVALIDCALL) << i;
    if (count > 16) {
      EXPECT_RESULT(call(count - 1, 2), D3DERR_INVALIDCALL) << i;
    }
  }
}

TEST_F(ShaderState, DefinitionsBelongToTheirShader) {
  set_all(0, 5);
  use("vs_2_0 | def c0, 1, 1, 1, 1 | defi i0, 1, 1, 1, 0 | defb b0, false | dcl_position v0 | mov oPos, v0 | "
      "mov oT0, c0",
      "ps_2_0 | def c0, 2, 2, 2, 2 | dcl t0 | add r0, t0, c0 | mov oC0, r0");
  EXPECT_EQ(get_all(0), numbers(5, 5));
  set_all(0, 7);
  EXPECT_TRUE(drawn().is(splat(3)));
  use_pixel_shader(kShowConstant);
  EXPECT_TRUE(drawn().is(splat(7)));
}

TEST_F(ShaderState, QueuedDrawsKeepTheirShadersAndConstants) {
  soft9_hold_queue(device, TRUE);
  for (int x = 0; x < kSide; ++x) {
    if (x % 4 == 0)
      use("vs_1_1 | dcl_position v0 | mov oPos, v0 | mov oT0, c9",
          "ps_2_0 | def c0, " + std::to_string(x) +
              ", 0, 0, 0 | dcl t0 | mov r0, t0 | mov r0.y, c9 | mov r0.z, c0.x | mov oC0, r0");
    set_vs_constants(9, {splat(x)});
    set_ps_constants(9, {splat(-x)});
    draw({position()}, corners(static_cast<float>(x) - 0.5F));
  }
  use("", "");
  set_all(9, 99);
  EXPECT_TRUE(result().is([](float x, float) { return vec(x, -x, x < 4 ? 0 : 4, x); }));
}

TEST_F(ShaderState, EachKindOfBlockRestoresItsOwnStage) {
  for (const D3DSTATEBLOCKTYPE type : {D3DSBT_ALL, D3DSBT_VERTEXSTATE, D3DSBT_PIXELSTATE}) {
    use_pixel_shader(kShowConstant);
    set_all(15, 3);
    Com<IDirect3DStateBlock9> block;
    ASSERT_OK(device->CreateStateBlock(type, block.out()));
    use("", "");
    set_all(15, 4);
    ASSERT_OK(block->Apply());
    const bool vertex = type != D3DSBT_PIXELSTATE, pixel = type != D3DSBT_VERTEXSTATE;
    EXPECT_EQ(get_all(15), numbers(vertex ? 3 : 4, pixel ? 3 : 4)) << type;
    EXPECT_EQ(bound().first != nullptr, vertex) << type;
    EXPECT_EQ(bound().second != nullptr, pixel) << type;
  }
}

TEST_F(ShaderState, ARecordedBlockHoldsJustTheRegistersThatWereSet) {
  Com<IDirect3DStateBlock9> block;
  ASSERT_OK(device->BeginStateBlock());
  use_pixel_shader("ps_2_0 | mov oC0, c2");
  set_all(2, 3);
  set_all(4, 3);
  ASSERT_OK(device->EndStateBlock(block.out()));
  EXPECT_EQ(get_all(2), numbers(0, 0));
  EXPECT_TRUE(drawn().is(kOnes));

  set_all(3, 5);
  ASSERT_OK(block->Apply());
  EXPECT_EQ(get_all(3), numbers(5, 5));
  EXPECT_EQ(get_all(4), numbers(3, 3));
  EXPECT_TRUE(drawn().is(splat(3)));

  set_all(2, 6);
  ASSERT_OK(block->Capture());
  set_all(2, 7);
  set_all(3, 8);
  EXPECT_TRUE(drawn().is(splat(7)));
  ASSERT_OK(block->Apply());
  EXPECT_EQ(get_all(2), numbers(6, 6));
  EXPECT_EQ(get_all(3), numbers(8, 8));
  EXPECT_TRUE(drawn().is(splat(6)));
}

TEST_F(ShaderState, ABlockOfAllStateHoldsVertexSamplers) {
  const Texture bound_texture = solid(kOnes);
  bind(D3DVERTEXTEXTURESAMPLER3, bound_texture);
  Com<IDirect3DStateBlock9> block;
  ASSERT_OK(device->CreateStateBlock(D3DSBT_ALL, block.out()));
  bind(D3DVERTEXTEXTURESAMPLER3, nullptr, D3DTEXF_POINT);
  ASSERT_OK(block->Apply());
  Com<IDirect3DBaseTexture9> found;
  DWORD filter = 0;
  EXPECT_OK(device->GetTexture(D3DVERTEXTEXTURESAMPLER3, found.out()));
  EXPECT_OK(device->GetSamplerState(D3DVERTEXTEXTURESAMPLER3, D3DSAMP_MAGFILTER, &filter));
  EXPECT_EQ(found.get(), bound_texture.get());
  EXPECT_EQ(filter, DWORD{D3DTEXF_LINEAR});
}

TEST_F(ShaderState, ResetUnbindsShadersButLeavesThemUsable) {
  use_pixel_shader(kShowTexcoord);
  const auto [vertex, pixel] = bound();
  set_all(1, 3);
  ASSERT_OK(device->SetRenderTarget(1, target(kSide, kSide)));
  ASSERT_OK(device->Reset(&parameters));
  EXPECT_EQ(bound().first.get(), nullptr);
  EXPECT_EQ(bound().second.get(), nullptr);
  EXPECT_EQ(get_all(1), numbers(0, 0));
  Surface second;
  EXPECT_RESULT(device->GetRenderTarget(1, second.out()), D3DERR_NOTFOUND);
  prepare();
  ASSERT_OK(device->SetVertexShader(vertex));
  ASSERT_OK(device->SetPixelShader(pixel));
  EXPECT_TRUE(drawn({position(), texcoord(0, splat(3))}).is(splat(3)));
}

TEST_F(Shading, ARefusedVertexShaderLeavesTheOutputAlone) {
  const DWORD tokens[] = {D3DVS_VERSION(2, 0), 0x1234, D3DSIO_END};
  IDirect3DVertexShader9* made = marker<IDirect3DVertexShader9>();
  EXPECT_REFUSED(device->CreateVertexShader(tokens, &made), "bad-shader");
  EXPECT_EQ(made, marker<IDirect3DVertexShader9>());
}

}  // namespace
