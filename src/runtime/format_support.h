#pragma once

#include "runtime/description.h"
#include "runtime/refusal.h"

namespace soft9 {

inline constexpr int kMaxVolumeSide = 8192;

// What is on offer. Whatever the Check* calls report can be created.
struct FormatSupport {
  const Profile& profile;
  bool extended;  // Direct3D 9Ex
  // Beyond these nothing is offered, and a program that asks anyway gets these.
  int most_samples, most_anisotropy;

  [[nodiscard]] bool offers(const Format& format, Shape shape, Usage usage) const;
  [[nodiscard]] bool advertises(const Format& format, Shape shape, Usage usage) const;  // a part of those
  [[nodiscard]] bool offers_multisampling(const Format& format) const;
  [[nodiscard]] bool converts(const Format& from, const Format& to) const;
  [[nodiscard]] bool offers_dc(const Format& format) const;

  // Refuses a resource that cannot exist.
  void check(const Description& resource) const;

  // Gives the condition. A mistake that Windows lets pass is refused only by the stricter profiles.
  template <class... Values>
  bool tolerate(bool condition, const Reason& why, const Values&... values) const {
    require(condition || profile.forgives_mistakes, why, values...);
    return condition;
  }
};

bool has_srgb(const Format& format);

}  // namespace soft9
