// The Win32 functions that drawing code uses. Expected values are from Microsoft's reference.
#include <Windows.h>
#include <mmsystem.h>
#include <strsafe.h>
#include <wrl/client.h>

#include <array>
#include <chrono>
#include <thread>

#include "support/api.h"

namespace {

using Microsoft::WRL::ComPtr;
using Sides = std::array<LONG, 4>;

// What a function of two rectangles writes over its first argument.
Sides combined(BOOL (*combine)(RECT*, const RECT*, const RECT*), RECT a, RECT b) {
  const BOOL has_area = combine(&a, &a, &b);
  EXPECT_EQ(has_area, a.left != a.right);
  return {a.left, a.top, a.right, a.bottom};
}

TEST(Rectangles, Combine) {
  EXPECT_EQ(combined(IntersectRect, {0, 1, 10, 11}, {5, -3, 20, 7}), (Sides{5, 1, 10, 7}));
  EXPECT_EQ(combined(IntersectRect, {5, -3, 20, 7}, {0, 1, 10, 11}), (Sides{5, 1, 10, 7}));
  EXPECT_EQ(combined(IntersectRect, {0, 1, 10, 11}, {10, 1, 20, 11}), Sides{});
  EXPECT_EQ(combined(UnionRect, {0, 1, 10, 11}, {5, -3, 20, 7}), (Sides{0, -3, 20, 11}));
  EXPECT_EQ(combined(UnionRect, {5, -3, 20, 7}, {0, 1, 10, 11}), (Sides{0, -3, 20, 11}));
  EXPECT_EQ(combined(UnionRect, {50, 50, 50, 60}, {1, 2, 3, 4}), (Sides{1, 2, 3, 4}));
  EXPECT_EQ(combined(UnionRect, {1, 2, 3, 4}, {50, 50, 50, 60}), (Sides{1, 2, 3, 4}));
  EXPECT_EQ(combined(UnionRect, {9, 9, 1, 1}, {50, 50, 50, 60}), Sides{});
  const RECT whole{10, 10, 100, 100};
  EXPECT_EQ(combined(SubtractRect, whole, {50, 50, 150, 150}), (Sides{10, 10, 100, 100}));
  EXPECT_EQ(combined(SubtractRect, whole, {50, 10, 150, 150}), (Sides{10, 10, 50, 100}));
  EXPECT_EQ(combined(SubtractRect, whole, {0, 0, 50, 150}), (Sides{50, 10, 100, 100}));
  EXPECT_EQ(combined(SubtractRect, whole, {0, 0, 150, 30}), (Sides{10, 30, 100, 100}));
  EXPECT_EQ(combined(SubtractRect, whole, {0, 30, 150, 150}), (Sides{10, 10, 100, 30}));
  EXPECT_EQ(combined(SubtractRect, whole, {40, 0, 50, 150}), (Sides{10, 10, 100, 100}));
  EXPECT_EQ(combined(SubtractRect, whole, whole), Sides{});
}

TEST(Rectangles, HoldTheirLeftAndTopEdgesOnly) {
  RECT rect{3, 5, 8, 7};
  InflateRect(&rect, 2, 3);
  EXPECT_TRUE(PtInRect(&rect, {1, 2}) && PtInRect(&rect, {9, 9}));
  for (const POINT outside : {POINT{0, 2}, POINT{1, 1}, POINT{10, 9}, POINT{9, 10}})
    EXPECT_FALSE(PtInRect(&rect, outside));
}

using Screen = Api;

TEST_F(Screen, IsTheAdapters) {
  RECT desktop{};
  EXPECT_TRUE(GetClientRect(GetDesktopWindow(), &desktop) && EqualRect(&desktop, Area(0, 0, 1920, 1080)));
  EXPECT_EQ(std::pair(GetSystemMetrics(SM_CXSCREEN), GetSystemMetrics(SM_CYSCREEN)), std::pair(1920, 1080));
  EXPECT_EQ(MonitorFromWindow(nullptr, MONITOR_DEFAULTTOPRIMARY), d3d->GetAdapterMonitor(0));
  EXPECT_FALSE(GetClientRect(marker<int>(), &desktop));
}

TEST(Modules, OnlyDirect3DLoads) {
  const HMODULE library = LoadLibrary("d3d9.dll");
  EXPECT_EQ(GetProcAddress(library, "Direct3DCreate9Ex"), reinterpret_cast<FARPROC>(Direct3DCreate9Ex));
  EXPECT_EQ(GetProcAddress(library, "Direct3DCreate8"), nullptr);
  EXPECT_EQ(GetProcAddress(library, reinterpret_cast<LPCSTR>(16)), nullptr);
  EXPECT_EQ(LoadLibraryExW(L"C:\\Windows\\System32\\D3D9", nullptr, 0), library);
  EXPECT_EQ(LoadLibrary("myd3d9.dll"), nullptr);
  EXPECT_EQ(GetProcAddress(LoadLibrary("dxva2.dll"), "Direct3DCreate9"), nullptr);
}

TEST(Arithmetic, IsWindows) {
  EXPECT_EQ(RGB(1, 2, 3), 0x030201U);
  EXPECT_EQ(mmioFOURCC('Y', 'V', '1', '2'), 0x32315659U);
  EXPECT_EQ(HRESULT_FROM_WIN32(14), E_OUTOFMEMORY);
  EXPECT_EQ(MulDiv(2000000000, 3, 4), 1500000000);
  EXPECT_EQ((std::array{MulDiv(5, 1, 2), MulDiv(-5, 1, 2), MulDiv(5, 1, -2), MulDiv(4, 1, 3)}),
            (std::array{3, -3, -3, 1}));
  EXPECT_EQ(std::pair(MulDiv(1, 1, 0), MulDiv(2000000000, 2, 1)), std::pair(-1, -1));
  EXPECT_EQ(min(3, 2.5) + max(1.0F, 4), 6.5);
}

TEST(Threads, ACriticalSectionIsHeldUntilItsOwnerHasLeftAsOftenAsItEntered) {
  CRITICAL_SECTION section;
  InitializeCriticalSection(&section);
  const auto free_for_others = [&] {
    BOOL entered = FALSE;
    std::thread([&] {
      entered = TryEnterCriticalSection(&section);
      if (entered) LeaveCriticalSection(&section);
    }).join();
    return entered;
  };
  EnterCriticalSection(&section);
  ASSERT_TRUE(TryEnterCriticalSection(&section));
  LeaveCriticalSection(&section);
  EXPECT_FALSE(free_for_others());
  LeaveCriticalSection(&section);
  EXPECT_TRUE(free_for_others());
  DeleteCriticalSection(&section);
}

TEST(Threads, InterlockedFunctionsGiveTheOldValueOrTheNew) {
  volatile LONG value = 5;
  EXPECT_EQ(InterlockedIncrement(&value), 6);
  EXPECT_EQ(InterlockedExchangeAdd(&value, 10), 6);
  EXPECT_EQ(InterlockedCompareExchange(&value, 1, 99), 16);
  EXPECT_EQ(InterlockedCompareExchange(&value, 2, 16), 16);
  EXPECT_EQ(InterlockedExchange(&value, 8), 2);
  EXPECT_EQ(InterlockedDecrement(&value), 7);
}

// Only the order of readings is checked, which no load can change.
TEST(Timers, ReadTheMonotonicClockInTheirUnits) {
  using std::chrono::steady_clock;
  const auto now = [] { return std::chrono::nanoseconds(steady_clock::now().time_since_epoch()).count(); };
  LARGE_INTEGER count, frequency;
  const int64_t before = now();
  Sleep(3);
  QueryPerformanceCounter(&count);
  const DWORD milliseconds = timeGetTime();
  const int64_t after = now();
  QueryPerformanceFrequency(&frequency);
  EXPECT_EQ(frequency.QuadPart, 1'000'000'000);
  EXPECT_GE(count.QuadPart, before + 3'000'000);
  EXPECT_LE(count.QuadPart, after);
  EXPECT_LE(milliseconds - static_cast<DWORD>(before / 1'000'000), after / 1'000'000 - before / 1'000'000);
}

TEST(Strings, AreCutToFitAndEnded) {
  char text[6];
  size_t length = 0;
  EXPECT_OK(StringCchCopy(text, 6, "abcde"));
  EXPECT_RESULT(StringCchLength(text, 5, &length), STRSAFE_E_INVALID_PARAMETER);
  EXPECT_RESULT(StringCchCopy(text, 0, "x"), STRSAFE_E_INVALID_PARAMETER);
  EXPECT_OK(StringCchCopyN(text, 6, "uvwxyz!", 3));
  EXPECT_RESULT(StringCchCat(text, 6, "123"), STRSAFE_E_INSUFFICIENT_BUFFER);
  EXPECT_STREQ(text, "uvw12");
  EXPECT_RESULT(StringCchPrintf(text, 6, "%d", 123456), STRSAFE_E_INSUFFICIENT_BUFFER);
  EXPECT_STREQ(text, "12345");

  WCHAR wide[4];
  EXPECT_RESULT(StringCbPrintfW(wide, sizeof wide, L"%d", 1234), STRSAFE_E_INSUFFICIENT_BUFFER);
  EXPECT_STREQ(wide, L"123");
  EXPECT_OK(StringCbLengthW(wide, sizeof wide, &length));
  EXPECT_EQ(length, 3 * sizeof(WCHAR));
}

TEST(Strings, FormatsAreReadAsOnWindows) {
  char text[80];
  EXPECT_OK(StringCchPrintfA(text, 80, "%s %S %ws %ld %08lX %I64d %.1lf %%s", "one", L"two", L"six", LONG{-2},
                             E_FAIL, LONGLONG{1} << 40, 0.5));
  EXPECT_STREQ(text, "one two six -2 80004005 1099511627776 0.5 %s");
  WCHAR wide[80];
  EXPECT_OK(
      StringCchPrintfW(wide, 80, L"%s %S %hs %-*.2s|%c", L"\u0416ar", "two", "six", 4, L"four", L'\u0416'));
  EXPECT_STREQ(wide, L"\u0416ar two six fo  |\u0416");
}

TEST(Strings, NarrowOnesAreUtf8InTheCLocale) {
  char text[16];
  EXPECT_OK(StringCchPrintfA(text, 16, "%d %S!", 7, L"caf\u00E9"));
  EXPECT_STREQ(text, "7 caf\xC3\xA9!");
  WCHAR wide[16];
  EXPECT_OK(StringCchPrintfW(wide, 16, L"%d %S!", 7, "caf\xC3\xA9"));
  EXPECT_STREQ(wide, L"7 caf\u00E9!");
  testing::internal::CaptureStderr();
  OutputDebugStringW(wide);
  EXPECT_EQ(testing::internal::GetCapturedStderr(), text);
  EXPECT_EQ(MB_CUR_MAX, 1U) << "the locale is the program's again";
}

using ComPointers = Api;

TEST_F(ComPointers, HoldOneReferenceEach) {
  const Surface surface = plain(1, 1);
  {
    ComPtr<IDirect3DSurface9> first = surface.get();
    ComPtr<IUnknown> base = first;
    EXPECT_EQ(references(surface), 3U);
    EXPECT_TRUE(first == base && first != nullptr);
    const ComPtr<IDirect3DSurface9> moved = std::move(first);
    base = nullptr;
    EXPECT_TRUE(!base && base == nullptr);
    EXPECT_EQ(references(surface), 2U);
    ComPtr<IDirect3DSurface9> copy;
    moved.CopyTo(&copy);
    EXPECT_EQ(references(surface), 3U);
    ASSERT_OK(device->GetRenderTarget(0, &copy));  // lets go of what it held
    EXPECT_EQ(references(surface), 2U);
  }
  EXPECT_EQ(references(surface), 1U);
}

TEST_F(ComPointers, AskForInterfacesByType) {
  const Texture whole = texture(4, 4);
  ComPtr<IDirect3DSurface9> level;
  ASSERT_OK(whole->GetSurfaceLevel(0, level.GetAddressOf()));
  ComPtr<IDirect3DTexture9> container;
  ComPtr<IDirect3DResource9> resource;
  ASSERT_OK(level->GetContainer(IID_PPV_ARGS(&container)));
  EXPECT_EQ(container.Get(), whole.get());
  EXPECT_OK(level.As(&resource));
  EXPECT_RESULT(level.As(&container), E_NOINTERFACE);
  EXPECT_FALSE(container);
  EXPECT_EQ(references(whole), 3U);

  IDirect3DSurface9* const pointer = nullptr;
  EXPECT_TRUE(__uuidof(pointer) == IID_IDirect3DSurface9 && __uuidof(*pointer) == IID_IDirect3DSurface9);
  EXPECT_TRUE(__uuidof(const IDirect3DTexture9*) == IID_IDirect3DTexture9);
}

}  // namespace
