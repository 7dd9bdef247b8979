#include <thread>

#include "support/fixed_function.h"

namespace {

class Queries : public FixedFunction {
 protected:
  using Query = Com<IDirect3DQuery9>;

  Query query(D3DQUERYTYPE type = D3DQUERYTYPE_OCCLUSION) {
    Query made;
    if (FAILED(device->CreateQuery(type, made.out()))) throw std::runtime_error("CreateQuery failed");
    return made;
  }

  template <class T = DWORD>
  static T answer(IDirect3DQuery9* asked) {
    T value{0x5555};
    HRESULT state = S_FALSE;
    while ((state = asked->GetData(&value, sizeof value, D3DGETDATA_FLUSH)) == S_FALSE)
      std::this_thread::yield();
    EXPECT_OK(state);
    return value;
  }

  DWORD counted(const std::function<void()>& work) {
    const Query counter = query();
    EXPECT_OK(counter->Issue(D3DISSUE_BEGIN));
    work();
    EXPECT_OK(counter->Issue(D3DISSUE_END));
    return answer(counter);
  }
  DWORD counted_fill(const RECT& rect = {0, 0, 64, 64}) {
    return counted([&] { fill(kWhite, 0.5F, rect); });
  }
};

TEST_F(Queries, TellTheirTypeAndSize) {
  for (const auto& [type, size] : {std::pair<D3DQUERYTYPE, DWORD>{D3DQUERYTYPE_OCCLUSION, 4},
                                   {D3DQUERYTYPE_TIMESTAMP, 8},
                                   {D3DQUERYTYPE_TIMESTAMPDISJOINT, 4},
                                   {D3DQUERYTYPE_TIMESTAMPFREQ, 8}}) {
    EXPECT_OK(device->CreateQuery(type, nullptr));
    EXPECT_EQ(query(type)->GetType(), type);
    EXPECT_EQ(query(type)->GetDataSize(), size);
  }
}

TEST_F(Queries, AFailedCreationLeavesThePointerAlone) {
  for (const D3DQUERYTYPE type : {D3DQUERYTYPE_VERTEXSTATS, static_cast<D3DQUERYTYPE>(1)}) {
    IDirect3DQuery9* made = marker<IDirect3DQuery9>();
    EXPECT_RESULT(device->CreateQuery(type, &made), D3DERR_NOTAVAILABLE);
    EXPECT_EQ(made, marker<IDirect3DQuery9>());
  }
}

TEST_F(Queries, OcclusionCountsEveryKindOfDrawAndNothingElse) {
  EXPECT_EQ(counted_fill({3, 5, 14, 12}), 11U * 7);
  EXPECT_EQ(counted([&] { draw(D3DPT_TRIANGLELIST, {{8, 8}, {40, 8}, {8, 40}}); }), 32U * 33 / 2);
  EXPECT_EQ(counted([&] { draw(D3DPT_LINELIST, {{2, 2}, {11, 5}}); }), 10U);
  EXPECT_EQ(counted([&] { draw(D3DPT_POINTLIST, {{2, 2}, {2, 2}, {99, 2}}); }), 2U);
  device->SetTexture(0, noise(64, 64));
  EXPECT_EQ(counted_fill(), 64U * 64);
  EXPECT_EQ(counted_fill({-9, -9, 200, 200}), 64U * 64);
  EXPECT_EQ(counted([&] {
              clear();
              copy(plain(64, 64), back_buffer());
            }),
            0U);
}

TEST_F(Queries, OcclusionCountsWhatPassesEveryTest) {
  use_depth();
  fill(kWhite, 0.25F, {0, 0, 16, 64});
  EXPECT_EQ(counted_fill(), 48U * 64);

  const D3DRECT top{0, 0, 64, 8};
  device->Clear(1, &top, D3DCLEAR_STENCIL, 0, 1, 1);
  set({{D3DRS_STENCILENABLE, TRUE}, {D3DRS_STENCILFUNC, D3DCMP_EQUAL}});
  EXPECT_EQ(counted_fill(), 48U * 56);

  device->SetTexture(0, painted(64, 1, [](int x, int) { return x % 2 ? kWhite : 0; }));
  set({{D3DRS_ALPHATESTENABLE, TRUE}, {D3DRS_ALPHAFUNC, D3DCMP_GREATER}});
  EXPECT_EQ(counted_fill(), 24U * 56);

  device->SetScissorRect(Area(0, 0, 64, 18));
  set({{D3DRS_SCISSORTESTENABLE, TRUE}});
  EXPECT_EQ(counted_fill(), 24U * 10);

  set({{D3DRS_COLORWRITEENABLE, 0}, {D3DRS_ZWRITEENABLE, FALSE}});
  EXPECT_EQ(counted_fill(), 24U * 10);
}

TEST_F(Queries, OcclusionCountsADrawThatWritesNothing) {
  set({{D3DRS_COLORWRITEENABLE, 0}});
  EXPECT_EQ(counted_fill(), 64U * 64);
}

TEST_F(Queries, OcclusionCountsSamples) {
  device->SetRenderTarget(0, target(64, 64, kArgb, 4));
  EXPECT_EQ(counted_fill({0, 0, 10, 10}), 400U);
}

TEST_F(Queries, OcclusionAddsUpAcrossTargetsReadsAndThreads) {
  for (const char* threads : {"1", "2", "8"}) {
    soft9_set_setting("threads", threads);
    open();
    prepare();
    EXPECT_EQ(counted([&] {
                fill();
                result();
                device->SetRenderTarget(0, target(700, 500));
                for (int i = 0; i < 3; ++i) fill(kWhite, 0, {0, 0, 700, 500});
                device->Present(nullptr, nullptr, nullptr, nullptr);
              }),
              64U * 64 + 3 * 700 * 500);
  }
}

TEST_F(Queries, BracketsMayOverlapAndRestart) {
  const Query first = query(), second = query();
  const auto pixels = [&](LONG count) { fill(kWhite, 0, {0, 0, count, 1}); };
  soft9_hold_queue(device, TRUE);
  first->Issue(D3DISSUE_BEGIN);
  pixels(1);
  first->Issue(D3DISSUE_BEGIN);
  pixels(2);
  second->Issue(D3DISSUE_BEGIN);
  pixels(4);
  first->Issue(D3DISSUE_END);
  pixels(8);
  second->Issue(D3DISSUE_END);
  pixels(16);
  soft9_hold_queue(device, FALSE);
  EXPECT_EQ(answer(second), 12U);
  EXPECT_EQ(answer(first), 6U);
  EXPECT_EQ(answer(first), 6U);
}

TEST_F(Queries, AnAnswerWaitsForItsDrawsAndAnAbandonedOneIsForgotten) {
  const Query counter = query();
  device->SetRenderTarget(0, target(512, 512));
  soft9_hold_queue(device, TRUE);
  for (const LONG side : {512, 300}) {
    counter->Issue(D3DISSUE_BEGIN);
    fill(kWhite, 0, {0, 0, side, side});
    EXPECT_NE(counter->GetData(nullptr, 0, 0), S_OK);
    counter->Issue(D3DISSUE_END);
    EXPECT_RESULT(counter->GetData(nullptr, 0, 0), S_FALSE);
  }
  soft9_hold_queue(device, FALSE);
  EXPECT_EQ(answer(counter), 300U * 300);
}

TEST_F(Queries, OneMayBeReleasedWhileItCounts) {
  soft9_hold_queue(device, TRUE);
  {
    const Query counter = query();
    counter->Issue(D3DISSUE_BEGIN);
    fill();
  }
  fill(kGreen);
  soft9_hold_queue(device, FALSE);
  EXPECT_EQ(counted_fill({0, 0, 3, 3}), 9U);
}

TEST_F(Queries, TimestampsAreInOrderAndHaveAFrequency) {
  const Query disjoint = query(D3DQUERYTYPE_TIMESTAMPDISJOINT), frequency = query(D3DQUERYTYPE_TIMESTAMPFREQ);
  const Query before = query(D3DQUERYTYPE_TIMESTAMP), after = query(D3DQUERYTYPE_TIMESTAMP);
  device->SetRenderTarget(0, target(512, 512));
  EXPECT_OK(disjoint->Issue(D3DISSUE_BEGIN));
  EXPECT_OK(before->Issue(D3DISSUE_END));
  fill(kWhite, 0, {0, 0, 512, 512});
  EXPECT_OK(after->Issue(D3DISSUE_END));
  EXPECT_OK(frequency->Issue(D3DISSUE_END));
  EXPECT_OK(disjoint->Issue(D3DISSUE_END));

  const auto later = answer<UINT64>(after);  // read first: a stamp is not the time of asking
  EXPECT_LT(answer<UINT64>(before), later);
  EXPECT_EQ(answer<UINT64>(after), later);
  EXPECT_GE(answer<UINT64>(frequency), 1000000U);
  EXPECT_EQ(answer<BOOL>(disjoint), FALSE);
}

TEST_F(Queries, OneFromAnEarlierFrameIsReadyWhateverHasBeenDrawnSince) {
  open_on("avx512", "2");
  prepare();
  const Query counter = query();
  counter->Issue(D3DISSUE_BEGIN);
  fill();
  counter->Issue(D3DISSUE_END);
  for (int frame = 0; frame < 3; ++frame) {
    fill();
    ASSERT_OK(device->Present(nullptr, nullptr, nullptr, nullptr));
  }
  soft9_hold_queue(device, TRUE);
  fill();
  DWORD samples = 0;
  EXPECT_OK(counter->GetData(&samples, sizeof samples, 0));
  EXPECT_EQ(samples, 64U * 64);
}

TEST_F(Queries, OneThatWasNeverIssuedGivesWindowsFiller) {
  EXPECT_EQ(answer(query()), 0xDDDDDDDD);
  EXPECT_EQ(answer<uint64_t>(query(D3DQUERYTYPE_TIMESTAMP)), 0xDDDDDDDDDDDDDDDD);
}

TEST_F(Queries, AnOcclusionCountFillsEightBytesToo) {
  const Query counter = query();
  counter->Issue(D3DISSUE_BEGIN);
  fill();
  counter->Issue(D3DISSUE_END);
  answer(counter);
  uint64_t samples = UINT64_MAX;
  EXPECT_OK(counter->GetData(&samples, sizeof samples, 0));
  EXPECT_EQ(samples, 64U * 64);
}

}  // namespace
