// The reference pages disagree with each other and with Windows. A profile is one row of answers.
#pragma once

#include <array>
#include <cstddef>
#include <cstdint>

namespace soft9 {

enum class ProfileId { Windows, Wine, Documented, Dx9, Dx8 };

// What StretchRect's tables call a surface. Cube faces are texture levels; back buffers are render targets.
enum class SurfaceKind : uint8_t { Texture, TargetTexture, Target, Plain };

enum class Allowed : uint8_t { No, Copy, Stretch };
using KindTable = std::array<std::array<Allowed, 4>, 4>;  // [source][destination]

namespace kind_tables {
using enum Allowed;
// clang-format off
inline constexpr KindTable kDirect3D9Driver{{
    // to:                Texture  TargetTexture  Target   Plain
    /* Texture */        {No,      Stretch,       Stretch, No},
    /* TargetTexture */  {No,      Stretch,       Stretch, No},
    /* Target */         {No,      Stretch,       Stretch, No},
    /* Plain */          {No,      Stretch,       Stretch, Copy},
}};
inline constexpr KindTable kDirectX8Driver{{
    /* Texture */        {No,      No,            No,      No},
    /* TargetTexture */  {No,      Copy,          Copy,    No},
    /* Target */         {No,      Stretch,       Stretch, No},
    /* Plain */          {Copy,    Stretch,       Stretch, Copy},
}};
// clang-format on
}  // namespace kind_tables

// The defaults are today's Windows.
struct Profile {
  bool direct3d9_driver = true;  // picks the table; also CAN_STRETCHRECT_FROM_TEXTURES, and so depth copies
  bool linear_filter = true;     // in StretchRectFilterCaps
  bool copy_within_surface = true;  // unstretched
  bool multisampled_source = true;
  bool copy_automatic_depth = true;
  bool empty_rect_is_no_op = true;
  bool yuv_to_small_channels = true;  // under 8 bits
  bool dc_on_alpha_formats = true;
  bool container_gives_no_interface = true;  // rather than INVALIDCALL
  bool more_lockable_depth = true;           // than D16_LOCKABLE
  bool forgives_mistakes = true;             // the harmless ones that Windows lets pass
  bool stretch_between_plain = false;
  bool fill_converts_to_yuv = false;  // rather than taking the colour's bytes for Y, U and V
  bool advertises_palettes = true;
  bool advertises_rare_formats = false;

  [[nodiscard]] constexpr Allowed allows(SurfaceKind from, SurfaceKind to) const {
    if (stretch_between_plain && from == SurfaceKind::Plain && to == from) return Allowed::Stretch;
    const KindTable& table = direct3d9_driver ? kind_tables::kDirect3D9Driver : kind_tables::kDirectX8Driver;
    return table[static_cast<size_t>(from)][static_cast<size_t>(to)];
  }
};

namespace profile_rows {

// Wine's dxva2 stretches between plain surfaces and fills them with RGB, and its D3DX cannot fill a palette
// texture.
inline constexpr Profile kWine{
    .stretch_between_plain = true, .fill_converts_to_yuv = true, .advertises_palettes = false};

inline constexpr Profile kDocumented{.empty_rect_is_no_op = false,
                                     .yuv_to_small_channels = false,
                                     .dc_on_alpha_formats = false,
                                     .container_gives_no_interface = false,
                                     .more_lockable_depth = false,
                                     .forgives_mistakes = false,
                                     .advertises_rare_formats = true};

inline constexpr Profile kDx9 = [] {
  Profile profile = kDocumented;
  profile.copy_within_surface = profile.multisampled_source = profile.copy_automatic_depth = false;
  return profile;
}();

inline constexpr Profile kDx8 = [] {
  Profile profile = kDx9;
  profile.direct3d9_driver = profile.linear_filter = false;
  return profile;
}();

inline constexpr std::array kById{Profile{}, kWine, kDocumented, kDx9, kDx8};

}  // namespace profile_rows

constexpr const Profile& profile_of(ProfileId id) { return profile_rows::kById[static_cast<size_t>(id)]; }

}  // namespace soft9
