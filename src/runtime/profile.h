// The reference pages disagree with each other and with Windows. A profile is one row of answers.
#pragma once

#include <array>

#include "base/settings.h"

namespace soft9 {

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

struct Profile {
  bool direct3d9_driver;     // picks the table; also CAN_STRETCHRECT_FROM_TEXTURES, and so depth copies
  bool linear_filter;        // in StretchRectFilterCaps
  bool copy_within_surface;  // unstretched
  bool multisampled_source;
  bool copy_automatic_depth;
  bool empty_rect_is_no_op;
  bool yuv_to_small_channels;  // under 8 bits
  bool dc_on_alpha_formats;
  bool container_gives_no_interface;  // rather than INVALIDCALL
  bool more_lockable_depth;           // than D16_LOCKABLE

  [[nodiscard]] constexpr Allowed allows(SurfaceKind from, SurfaceKind to) const {
    const KindTable& table = direct3d9_driver ? kind_tables::kDirect3D9Driver : kind_tables::kDirectX8Driver;
    return table[static_cast<size_t>(from)][static_cast<size_t>(to)];
  }
};

// clang-format off
inline constexpr std::array<Profile, 4> kProfiles{{
    //                driver linear within resolve auto-Z empty  yuv565 alphaDC no-iid D32F
    /* windows */    {true,  true,  true,  true,   true,  true,  true,  true,   true,  true},
    /* documented */ {true,  true,  true,  true,   true,  false, false, false,  false, false},
    /* dx9.0 */      {true,  true,  false, false,  false, false, false, false,  false, false},
    /* dx8 */        {false, false, false, false,  false, false, false, false,  false, false},
}};
// clang-format on

constexpr const Profile& profile_of(ProfileId id) { return kProfiles[static_cast<size_t>(id)]; }

}  // namespace soft9
