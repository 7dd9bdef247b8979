// Harmless mistakes pass under `windows` and `wine`, and are refused under the stricter profiles.
#include "support/api.h"

namespace {

class Mistakes : public Api, public testing::WithParamInterface<const char*> {
 protected:
  Mistakes() { open(GetParam()); }

  static bool forgives() { return GetParam() == std::string("windows") || GetParam() == std::string("wine"); }
  // For EXPECT_EQ, with what verdict() gives.
  static Result outcome(HRESULT result) { return SUCCEEDED(result) ? Result{result} : explained(result); }
  static Result verdict(const char* reason, HRESULT refusal = D3DERR_INVALIDCALL) {
    return forgives() ? Result{D3D_OK} : Result{refusal, reason};
  }
};
INSTANTIATE_TEST_SUITE_P(Profiles, Mistakes,
                         testing::Values("windows", "wine", "documented", "dx9.0", "dx8"));

TEST_P(Mistakes, StatesThatDoNotExist) {
  const Result expected = verdict("bad-argument");
  const auto no_state = static_cast<D3DRENDERSTATETYPE>(999);
  const D3DMATRIX matrix{};
  const float plane[4] = {};
  DWORD value = 1;
  EXPECT_EQ(outcome(device->SetRenderState(no_state, 5)), expected);
  EXPECT_EQ(outcome(device->GetRenderState(no_state, &value)), expected);
  EXPECT_EQ(value, forgives() ? 0U : 1U);
  EXPECT_EQ(outcome(device->SetSamplerState(16, D3DSAMP_ADDRESSU, 1)), expected);
  EXPECT_EQ(outcome(device->SetTexture(16, nullptr)), expected);
  EXPECT_EQ(outcome(device->SetTextureStageState(8, D3DTSS_COLOROP, 1)), expected);
  EXPECT_EQ(outcome(device->SetTransform(static_cast<D3DTRANSFORMSTATETYPE>(4), &matrix)), expected);
  EXPECT_EQ(outcome(device->SetClipPlane(6, plane)), expected);
  EXPECT_EQ(outcome(device->SetCurrentTexturePalette(3)), expected);
}

TEST_P(Mistakes, StreamsThatDoNotExist) {
  const Result expected = verdict("bad-argument");
  Com<IDirect3DVertexBuffer9> buffer;
  ASSERT_OK(device->CreateVertexBuffer(16, 0, 0, D3DPOOL_MANAGED, buffer.out(), nullptr));
  UINT offset = 0, stride = 0, frequency = 0;
  EXPECT_EQ(outcome(device->SetStreamSource(16, buffer, 0, 16)), expected);
  EXPECT_EQ(outcome(device->GetStreamSource(16, buffer.out(), &offset, &stride)), expected);
  EXPECT_EQ(buffer.get(), nullptr);
  EXPECT_EQ(outcome(device->SetStreamSourceFreq(16, 2)), expected);
  EXPECT_EQ(outcome(device->GetStreamSourceFreq(16, &frequency)), expected);
  EXPECT_EQ(frequency, forgives() ? 1U : 0U);
}

TEST_P(Mistakes, TooManyCoordinatesAndPatchesThatTheCapsDeny) {
  EXPECT_EQ(outcome(device->SetFVF(D3DFVF_XYZ | D3DFVF_TEX1 | D3DFVF_TEX8)), verdict("bad-declaration"));
  EXPECT_EQ(outcome(device->SetNPatchMode(4)), verdict("unsupported", D3DERR_NOTAVAILABLE));
  EXPECT_EQ(device->GetNPatchMode(), 0);
  EXPECT_OK(device->SetNPatchMode(0));
}

TEST_P(Mistakes, ValidatingWhatTheCapsDeny) {
  DWORD passes = 0;
  device->SetRenderState(D3DRS_ZENABLE, D3DZB_USEW);
  soft9_clear_last_refusal();
  EXPECT_EQ(outcome(device->ValidateDevice(&passes)), verdict("draw-ignores", D3DERR_NOTAVAILABLE));
  EXPECT_STREQ(soft9_last_refusal_id(), "draw-ignores");
}

TEST_P(Mistakes, OptionsThatMeanNothing) {
  Surface s;
  EXPECT_EQ(outcome(device->CreateRenderTarget(4, 4, kArgb, D3DMULTISAMPLE_NONE, 1, FALSE, s.out(), nullptr)),
            verdict("bad-multisample"));
  EXPECT_EQ(outcome(device->CreateDepthStencilSurface(4, 4, D3DFMT_D16_LOCKABLE, D3DMULTISAMPLE_NONE, 0, TRUE,
                                                      s.out(), nullptr)),
            verdict("bad-format"));
  D3DLOCKED_RECT locked{};
  EXPECT_EQ(outcome(plain(4, 4)->LockRect(&locked, nullptr, D3DLOCK_DISCARD | D3DLOCK_READONLY)),
            verdict("lock-flags"));
  device->SetDepthStencilSurface(depth(64, 64, D3DFMT_D16));
  EXPECT_EQ(outcome(device->Clear(0, nullptr, D3DCLEAR_STENCIL, 0, 0, 0)), verdict("no-depth-buffer"));

  Com<IDirect3DQuery9> event;
  ASSERT_OK(device->CreateQuery(D3DQUERYTYPE_EVENT, event.out()));
  EXPECT_EQ(outcome(event->Issue(D3DISSUE_BEGIN)), verdict("bad-argument"));
  EXPECT_EQ(outcome(event->GetData(nullptr, 4, 0)), verdict("null-argument"));
}

TEST_P(Mistakes, UpdatesThatCopyNothing) {
  const Texture src = texture(4, 4, 1, 0, D3DPOOL_SYSTEMMEM);
  paint(level_of(src), 0xFFFFFFFF);
  const Surface dst = plain(4, 4);
  EXPECT_EQ(outcome(device->UpdateSurface(level_of(src), Area(1, 1, 1, 2), dst, nullptr)),
            verdict("rect-empty"));
  EXPECT_EQ(read(dst).count(0), 16);

  const Texture grey = texture(4, 4, 1, D3DUSAGE_DYNAMIC, D3DPOOL_DEFAULT, D3DFMT_L8);
  soft9_clear_last_refusal();
  EXPECT_EQ(outcome(device->UpdateTexture(src, grey)), verdict("no-conversion"));
  EXPECT_STREQ(soft9_last_refusal_id(), "no-conversion");
  EXPECT_EQ(Locked(level_of(grey)).row()[0], 0);
}

TEST_P(Mistakes, FillingAndReadingBackWhileLocked) {
  const Surface from = target(4, 4), to = plain(4, 4, kArgb, D3DPOOL_SYSTEMMEM);
  const Locked source(from), destination(to);
  const D3DCOLOR expected = forgives() ? 0x11223344 : 0;
  EXPECT_EQ(outcome(device->ColorFill(from, nullptr, 0x11223344)), verdict("surface-locked"));
  EXPECT_EQ(source.row<D3DCOLOR>(3)[3], expected);
  EXPECT_EQ(outcome(device->GetRenderTargetData(from, to)), verdict("surface-locked"));
  EXPECT_EQ(destination.row<D3DCOLOR>(3)[3], expected);
}

TEST_P(Mistakes, ReadingBackWhatIsNoRenderTarget) {
  const Surface from = plain(4, 4), to = plain(4, 4, kArgb, D3DPOOL_SYSTEMMEM);
  paint(from, 0x11223344);
  EXPECT_EQ(outcome(device->GetRenderTargetData(from, to)), verdict("not-render-target"));
  EXPECT_EQ(read(to).count(0x11223344), forgives() ? 16 : 0);
}

TEST_P(Mistakes, QuestionsAboutOddDisplayFormats) {
  D3DDISPLAYMODE mode{};
  EXPECT_EQ(outcome(d3d->EnumAdapterModes(0, D3DFMT_X1R5G5B5, 0, &mode)), verdict("bad-argument"));
  EXPECT_RESULT(d3d->CheckDepthStencilMatch(0, D3DDEVTYPE_HAL, kArgb, kArgb, D3DFMT_D24S8),
                forgives() ? D3D_OK : D3DERR_NOTAVAILABLE);
}

}  // namespace
