// From a vertex's bytes to its position and the attributes that pixels interpolate.
#pragma once

#include "renderer/state.h"

namespace renderer {

inline constexpr Semantic kPosition{D3DDECLUSAGE_POSITION};
inline constexpr Semantic kDiffuse{D3DDECLUSAGE_COLOR, 0};
inline constexpr Semantic kSpecular{D3DDECLUSAGE_COLOR, 1};
inline constexpr Semantic kFog{D3DDECLUSAGE_FOG};
inline constexpr Semantic kPointSize{D3DDECLUSAGE_PSIZE};
constexpr Semantic texcoord(int index) { return {D3DDECLUSAGE_TEXCOORD, index}; }

struct Attributes {
  std::vector<std::pair<Semantic, Vec>> values;

  [[nodiscard]] bool has(Semantic semantic) const {
    return std::ranges::any_of(values, [&](const auto& entry) { return entry.first == semantic; });
  }
  [[nodiscard]] Vec get(Semantic semantic, const Vec& missing = {}) const {
    for (const auto& [name, value] : values)
      if (name == semantic) return value;
    return missing;
  }
  void set(Semantic semantic, const Vec& value) {
    remove(semantic);
    values.emplace_back(semantic, value);
  }
  void remove(Semantic semantic) {
    std::erase_if(values, [&](const auto& entry) { return entry.first == semantic; });
  }
};

struct ShadedVertex {
  Vec clip;
  Real x, y;                    // on the target, where w is positive
  std::vector<Real> distances;  // from each plane that clips it; negative is outside
  Real point_size;
  Attributes attributes;
};

ShadedVertex shade_vertex(const State& state, const uint8_t* bytes);

// Lit colours for a position and a normal in eye space.
void light(const State& state, const Attributes& inputs, const Vec& position, const Vec& normal,
           Attributes& outputs);

// The share of the unfogged colour, not yet clamped.
Real fog_formula(const State& state, DWORD mode, Real depth);

}  // namespace renderer
