// Harmless mistakes pass under `windows` and `wine`, and are refused under the stricter profiles. Others are
// always refused.
#include "support/api.h"

namespace {

class Mistakes : public Api, public testing::WithParamInterface<const char*> {
 protected:
  Mistakes() { open(GetParam()); }

  static bool forgives() { return follows_windows(GetParam()); }
  static Result outcome(HRESULT result) { return SUCCEEDED(result) ? Result{result} : explained(result); }
  static Result verdict(const char* reason, HRESULT refusal = D3DERR_INVALIDCALL) {
    return forgives() ? Result{D3D_OK} : Result{refusal, reason};
  }
};
INSTANTIATE_TEST_SUITE_P(Profiles, Mistakes, testing::ValuesIn(kProfiles));

// The call must pass if the profile forgives it, and otherwise fail for this reason.
#define EXPECT_MISTAKE(call, ...) EXPECT_EQ((soft9_clear_last_refusal(), outcome(call)), verdict(__VA_ARGS__))

TEST_P(Mistakes, StatesThatDoNotExist) {
  const auto no_state = static_cast<D3DRENDERSTATETYPE>(999);
  const D3DMATRIX matrix{};
  const float plane[4] = {};
  DWORD value = 1;
  EXPECT_MISTAKE(device->SetRenderState(no_state, 5), "bad-argument");
  EXPECT_REFUSED(device->GetRenderState(no_state, &value), "bad-argument");
  EXPECT_EQ(value, 1U);
  EXPECT_MISTAKE(device->SetSamplerState(16, D3DSAMP_ADDRESSU, 1), "bad-argument");
  EXPECT_MISTAKE(device->SetTexture(16, nullptr), "bad-argument");
  EXPECT_MISTAKE(device->SetTextureStageState(8, D3DTSS_COLOROP, 1), "bad-argument");
  EXPECT_MISTAKE(device->SetTransform(static_cast<D3DTRANSFORMSTATETYPE>(4), &matrix), "bad-argument");
  EXPECT_MISTAKE(device->SetClipPlane(6, plane), "bad-argument");
  EXPECT_REFUSED(device->SetCurrentTexturePalette(3), "bad-argument");
}

TEST_P(Mistakes, StreamsThatDoNotExist) {
  Com<IDirect3DVertexBuffer9> buffer;
  ASSERT_OK(device->CreateVertexBuffer(16, 0, 0, D3DPOOL_MANAGED, buffer.out(), nullptr));
  UINT offset = 0, stride = 0, frequency = 0;
  EXPECT_REFUSED(device->SetStreamSource(16, buffer, 0, 16), "bad-argument");
  EXPECT_REFUSED(device->GetStreamSource(16, buffer.out(), &offset, &stride), "bad-argument");
  EXPECT_REFUSED(device->SetStreamSourceFreq(16, 2), "bad-argument");
  EXPECT_REFUSED(device->GetStreamSourceFreq(16, &frequency), "bad-argument");
  EXPECT_EQ(frequency, 0U);
}

TEST_P(Mistakes, TooManyCoordinatesAndPatchesThatTheCapsDeny) {
  EXPECT_REFUSED(device->SetFVF(D3DFVF_XYZ | D3DFVF_TEX1 | D3DFVF_TEX8), "bad-declaration");
  EXPECT_EQ(explained(device->SetNPatchMode(4)), (Result{D3DERR_NOTAVAILABLE, "unsupported"}));
  EXPECT_EQ(device->GetNPatchMode(), 0);
  EXPECT_OK(device->SetNPatchMode(0));
}

TEST_P(Mistakes, ValidatingWhatTheCapsDeny) {
  DWORD passes = 0;
  device->SetRenderState(D3DRS_ZENABLE, D3DZB_USEW);
  EXPECT_EQ(explained(device->ValidateDevice(&passes)), (Result{D3DERR_NOTAVAILABLE, "draw-ignores"}));
}

TEST_P(Mistakes, OptionsThatMeanNothing) {
  Surface s;
  EXPECT_MISTAKE(device->CreateRenderTarget(4, 4, kArgb, D3DMULTISAMPLE_NONE, 1, FALSE, s.out(), nullptr),
                 "bad-multisample");
  EXPECT_REFUSED(device->CreateDepthStencilSurface(4, 4, D3DFMT_D16_LOCKABLE, D3DMULTISAMPLE_NONE, 0, TRUE,
                                                   s.out(), nullptr),
                 "bad-format");
  D3DLOCKED_RECT locked{};
  EXPECT_REFUSED(plain(4, 4)->LockRect(&locked, nullptr, D3DLOCK_DISCARD | D3DLOCK_READONLY), "lock-flags");
  device->SetDepthStencilSurface(depth(64, 64, D3DFMT_D16));
  EXPECT_MISTAKE(device->Clear(0, nullptr, D3DCLEAR_STENCIL, 0, 0, 0), "no-depth-buffer");

  Com<IDirect3DQuery9> event;
  ASSERT_OK(device->CreateQuery(D3DQUERYTYPE_EVENT, event.out()));
  EXPECT_MISTAKE(event->Issue(D3DISSUE_BEGIN), "bad-argument");
  EXPECT_REFUSED(event->GetData(nullptr, 4, 0), "null-argument");
}

TEST_P(Mistakes, UpdatesThatCopyNothing) {
  const Texture src = texture(4, 4, 1, 0, D3DPOOL_SYSTEMMEM);
  paint(level_of(src), 0xFFFFFFFF);
  const Surface dst = plain(4, 4);
  EXPECT_REFUSED(device->UpdateSurface(level_of(src), Area(1, 1, 1, 2), dst, nullptr), "rect-empty");
  EXPECT_EQ(read(dst).count(0), 16);

  const Texture grey = texture(4, 4, 1, D3DUSAGE_DYNAMIC, D3DPOOL_DEFAULT, D3DFMT_L8);
  EXPECT_REFUSED(device->UpdateTexture(src, grey), "no-conversion");
  EXPECT_EQ(Locked(level_of(grey)).row()[0], 0);
}

TEST_P(Mistakes, FillingAndReadingBackWhileLocked) {
  const Surface from = target(4, 4), to = plain(4, 4, kArgb, D3DPOOL_SYSTEMMEM);
  const Locked source(from), destination(to);
  EXPECT_REFUSED(device->ColorFill(from, nullptr, 0x11223344), "surface-locked");
  EXPECT_EQ(source.row<D3DCOLOR>(3)[3], 0U);
  EXPECT_REFUSED(device->GetRenderTargetData(from, to), "surface-locked");
  EXPECT_EQ(destination.row<D3DCOLOR>(3)[3], 0U);
}

TEST_P(Mistakes, ReadingBackWhatIsNoRenderTarget) {
  const Surface from = plain(4, 4), to = plain(4, 4, kArgb, D3DPOOL_SYSTEMMEM);
  paint(from, 0x11223344);
  EXPECT_REFUSED(device->GetRenderTargetData(from, to), "not-render-target");
  EXPECT_EQ(read(to).count(0x11223344), 0);
}

TEST_P(Mistakes, QuestionsAboutOddDisplayFormats) {
  EXPECT_RESULT(d3d->CheckDepthStencilMatch(0, D3DDEVTYPE_HAL, kArgb, kArgb, D3DFMT_D24S8),
                D3DERR_NOTAVAILABLE);
}

}  // namespace
