// Between Direct3D's types and soft9's own.
#pragma once

#include <d3d9.h>

#include <bit>
#include <optional>

#include "platform/window.h"
#include "runtime/access.h"

namespace soft9::d3d9 {

// For the static_asserts of enums that are cast to and from Direct3D's values.
template <auto kOwn, DWORD kDirect3d>
inline constexpr bool kMirrors = static_cast<DWORD>(kOwn) == kDirect3d;

inline Rect to_rect(const RECT& r) { return {r.left, r.top, r.right, r.bottom}; }
inline std::optional<Rect> to_rect(const RECT* r) { return r ? std::optional(to_rect(*r)) : std::nullopt; }

inline int to_int(UINT value) { return static_cast<int>(std::min<UINT>(value, INT32_MAX)); }
inline Size to_size(UINT width, UINT height) { return {to_int(width), to_int(height)}; }

inline std::optional<Box> to_box(const RECT* r) { return r ? std::optional(Box{to_rect(*r)}) : std::nullopt; }
inline std::optional<Box> to_box(const D3DBOX* box) {
  if (!box) return std::nullopt;
  const auto [left, top, right, bottom, front, back] = std::bit_cast<std::array<int, 6>>(*box);
  return Box{{left, top, right, bottom}, {front, back}};
}

inline LockFlags to_lock_flags(DWORD flags) {
  return {.read_only = (flags & D3DLOCK_READONLY) != 0,
          .discard = (flags & D3DLOCK_DISCARD) != 0,
          .do_not_wait = (flags & D3DLOCK_DONOTWAIT) != 0,
          .no_dirty_update = (flags & D3DLOCK_NO_DIRTY_UPDATE) != 0};
}

inline float as_float(DWORD state) { return std::bit_cast<float>(state); }

inline const Format* find_format(D3DFORMAT format) {
  return soft9::find_format(FormatId{static_cast<uint32_t>(format)});
}
inline D3DFORMAT to_d3d(const Format& format) { return static_cast<D3DFORMAT>(format.id); }

// For messages: its name, or its four letters, or its number.
inline Text name_of(D3DFORMAT format) {
  if (const Format* const known = find_format(format)) return Text() << known->name;
  const auto letters = std::bit_cast<std::array<char, 4>>(format);
  if (std::ranges::all_of(letters, [](char c) { return c >= ' ' && c <= '~'; }))
    return Text() << std::string_view(letters.data(), letters.size());
  return Text() << "format "
                << (Text() << static_cast<uint32_t>(format)).view();  // as a word, not a quantity
}

inline const Format& known_format(D3DFORMAT format) {
  const Format* const found = find_format(format);
  if (!found) refuse(reason::kBadFormat, name_of(format));
  return *found;
}

inline void require_index_format(D3DFORMAT format) {
  if (format != D3DFMT_INDEX16 && format != D3DFMT_INDEX32) refuse(reason::kBadFormat, name_of(format));
}

static_assert(kMirrors<Pool::Default, D3DPOOL_DEFAULT> && kMirrors<Pool::Managed, D3DPOOL_MANAGED> &&
              kMirrors<Pool::SystemMemory, D3DPOOL_SYSTEMMEM> && kMirrors<Pool::Scratch, D3DPOOL_SCRATCH>);

inline Pool to_pool(D3DPOOL pool) {
  require(static_cast<DWORD>(pool) <= D3DPOOL_SCRATCH, reason::kBadPool, static_cast<DWORD>(pool));
  return static_cast<Pool>(pool);
}

inline Usage to_usage(DWORD usage) {
  return {.render_target = (usage & D3DUSAGE_RENDERTARGET) != 0,
          .depth_stencil = (usage & D3DUSAGE_DEPTHSTENCIL) != 0,
          .dynamic = (usage & D3DUSAGE_DYNAMIC) != 0,
          .automatic_mips = (usage & D3DUSAGE_AUTOGENMIPMAP) != 0};
}

struct Multisampling {
  D3DMULTISAMPLE_TYPE type = D3DMULTISAMPLE_NONE;
  DWORD quality = 0;

  // NONMASKABLE's three qualities are 2, 4 and 8 samples. 0: the type is not offered.
  [[nodiscard]] DWORD qualities() const {
    if (type == D3DMULTISAMPLE_NONMASKABLE) return 3;
    const bool offered = type == D3DMULTISAMPLE_NONE || type == D3DMULTISAMPLE_2_SAMPLES ||
                         type == D3DMULTISAMPLE_4_SAMPLES || type == D3DMULTISAMPLE_8_SAMPLES;
    return offered ? 1 : 0;
  }

  void check(const Profile& profile) const {
    require(quality < qualities() || (type == D3DMULTISAMPLE_NONE && profile.forgives_mistakes),
            reason::kBadMultisample, "type ", static_cast<DWORD>(type), ", quality ", quality);
  }

  // Of those, the ones that have at most so many samples.
  [[nodiscard]] DWORD qualities_within(int most) const {
    DWORD count = qualities();
    while (count > 0 && Multisampling{type, count - 1}.samples(INT32_MAX) > most) --count;
    return count;
  }

  [[nodiscard]] int samples(int most) const {
    return std::min(type == D3DMULTISAMPLE_NONMASKABLE ? 2 << quality : std::max<int>(type, 1), most);
  }
};

inline WindowHandle to_handle(HWND window) { return WindowHandle{reinterpret_cast<uintptr_t>(window)}; }

inline D3DDISPLAYMODE to_d3d(const DisplayMode& mode, D3DFORMAT format) {
  return {static_cast<UINT>(mode.size.width), static_cast<UINT>(mode.size.height),
          static_cast<UINT>(mode.hertz), format};
}

// The outputs of the several Get...DisplayModeEx methods, both optional.
inline void write_mode_ex(const D3DDISPLAYMODE& mode, D3DDISPLAYMODEEX* out, D3DDISPLAYROTATION* rotation) {
  require(!out || out->Size == sizeof *out, reason::kBadArgument, "the structure's Size");
  if (out)
    *out = {sizeof *out,      mode.Width,  mode.Height,
            mode.RefreshRate, mode.Format, D3DSCANLINEORDERING_PROGRESSIVE};
  if (rotation) *rotation = D3DDISPLAYROTATION_IDENTITY;
}

}  // namespace soft9::d3d9
