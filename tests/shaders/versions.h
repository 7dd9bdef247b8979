// Runs one piece of assembly in every shader version that should have it.
#pragma once

#include "shaders/shading.h"

using Versions = unsigned;
inline constexpr Versions kVs11 = 1, kVs20 = 2, kVs2x = 4, kVs30 = 8, kPs20 = 16, kPs2x = 32, kPs30 = 64;
inline constexpr Versions kFromVs20 = kVs20 | kVs2x | kVs30, kEveryVs = kVs11 | kFromVs20;
inline constexpr Versions kFromPs20 = kPs20 | kPs2x | kPs30, kEvery = kEveryVs | kFromPs20;
inline constexpr Versions kFrom20 = kFromVs20 | kFromPs20, kModel3 = kVs30 | kPs30;
inline constexpr Versions kFrom2x = kVs2x | kPs2x | kModel3;

inline std::vector<std::string> names_of(Versions versions) {
  std::vector<std::string> names;
  for (const char* name : {"vs_1_1", "vs_2_0", "vs_2_x", "vs_3_0", "ps_2_0", "ps_2_x", "ps_3_0"}) {
    if (versions & 1) names.emplace_back(name);
    versions >>= 1;
  }
  return names;
}

class EachVersion : public Shading {
 protected:
  void set_constants(UINT first, const std::vector<Vec4>& values) {
    set_vs_constants(first, values);
    set_ps_constants(first, values);
  }

  // The body finds three inputs as $1 to $3, and leaves its result in r0 at its first ret or its end.
  // Definitions go in `head`.
  void use_body(const std::string& version, const std::string& head, std::string body) {
    const bool vertex = version[0] == 'v', model_3 = version[3] == '3';
    std::ostringstream text;
    text << version << "|" << head;
    for (int i = 1; i <= 3; ++i) {
      if (vertex || model_3)
        text << "| dcl_texcoord" << i - 1 << " v" << i;
      else
        text << "| dcl t" << i - 1;
      const std::string name = vertex || model_3 ? "v" + std::to_string(i) : "t" + std::to_string(i - 1);
      for (size_t at = 0; (at = body.find("$" + std::to_string(i))) != std::string::npos;)
        body.replace(at, 2, name);
    }
    const char* ending = "| mov oC0, r0 ";
    if (vertex) {
      text << "| dcl_position v0" << (model_3 ? "| dcl_position o0 | dcl_texcoord o1" : "");
      ending = model_3 ? "| mov o0, v0 | mov o1, r0 " : "| mov oPos, v0 | mov oT0, r0 ";
    }
    body.insert(std::min(body.find("| ret"), body.size()), ending);
    text << "|" << body;
    if (vertex)
      use(text.str(), model_3 ? kShowTexcoord3 : kShowTexcoord);
    else
      use_pixel_shader(text.str(), 3);
  }
};
