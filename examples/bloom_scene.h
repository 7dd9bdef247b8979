// The scene of bloom.cc: metal and neon on a polished floor, in front of a screen. Colours are linear light,
// and go well above 1.
#pragma once

#include <algorithm>
#include <functional>
#include <numbers>
#include <vector>

#include "common.h"

struct Vector {
  float x, y, z;
  friend Vector operator+(Vector a, Vector b) { return {a.x + b.x, a.y + b.y, a.z + b.z}; }
  friend Vector operator-(Vector a, Vector b) { return {a.x - b.x, a.y - b.y, a.z - b.z}; }
  friend Vector operator*(Vector a, float k) { return {a.x * k, a.y * k, a.z * k}; }
};

inline Vector mix(Vector a, Vector b, float share) { return a + (b - a) * std::clamp(share, 0.0F, 1.0F); }

inline Vector unit_cross(Vector a, Vector b) {
  const Vector c{a.y * b.z - a.z * b.y, a.z * b.x - a.x * b.z, a.x * b.y - a.y * b.x};
  return c * (1 / std::hypot(c.x, c.y, c.z));
}

struct Vertex {
  Vector position, normal, colour;
};
inline constexpr DWORD kVertexFvf = D3DFVF_XYZ | D3DFVF_NORMAL | D3DFVF_TEX1 | D3DFVF_TEXCOORDSIZE3(0);
using Triangles = std::vector<Vertex>;

inline constexpr float kTurn = 2 * std::numbers::pi_v<float>;
inline constexpr Vector kEye{0, 1.7F, -8};

// The screen's top left corner and its size.
inline constexpr Vector kScreen{-1.3F, 4.75F, 4};
inline constexpr float kScreenWidth = 8, kScreenHeight = 4.5F;

// A grid over s and t in 0..1.
inline void add_surface(Triangles& out, int columns, int rows,
                        const std::function<Vertex(float s, float t)>& at) {
  for (int cell = 0; cell < columns * rows; ++cell) {
    for (const int corner : {0, 1, 2, 2, 1, 3}) {
      const int column = cell % columns + corner % 2, row = cell / columns + corner / 2;
      out.push_back(at(static_cast<float>(column) / static_cast<float>(columns),
                       static_cast<float>(row) / static_cast<float>(rows)));
    }
  }
}

inline void add_tube(Triangles& out, int steps, float radius, Vector colour,
                     const std::function<Vector(float)>& path) {
  add_surface(out, steps, 32, [&](float s, float t) {
    const Vector along = path(s + 1e-3F) - path(s - 1e-3F);
    const Vector side = unit_cross(along, {0.1F, 0.2F, 1}), up = unit_cross(side, along);
    const Vector normal = side * std::cos(kTurn * t) + up * std::sin(kTurn * t);
    return Vertex{path(s) + normal * radius, normal, colour};
  });
}

inline void add_bar(Triangles& out, Vector from, Vector to, float radius, Vector colour) {
  add_tube(out, 1, radius, colour, [=](float s) { return from + (to - from) * s; });
}

inline void add_ball(Triangles& out, float x, float z, float radius, Vector colour) {
  add_surface(out, 64, 32, [=](float s, float t) {
    const float ring = std::sin(kTurn * t / 2);
    const Vector normal{ring * std::cos(kTurn * s), std::cos(kTurn * t / 2), ring * std::sin(kTurn * s)};
    return Vertex{Vector{x, radius, z} + normal * radius, normal, colour};
  });
}

// One list of triangles for each pixel shader.
struct Scene {
  Triangles metal, neon, screen, floor;
};

inline Scene make_scene() {
  constexpr Vector kGold{1, 0.62F, 0.2F}, kSilver{0.8F, 0.85F, 0.95F}, kCopper{0.95F, 0.4F, 0.3F};
  constexpr Vector kCyan{0.3F, 2.6F, 7}, kPink{9, 0.4F, 3.5F}, kAmber{9, 3.5F, 0.6F}, kKnot{-2.3F, 1.95F, 0};
  Scene scene;
  add_tube(scene.metal, 400, 0.27F, kGold, [&](float s) {
    const float angle = kTurn * s, radius = 0.98F + 0.38F * std::cos(3 * angle);
    const Vector flat{radius * std::sin(2 * angle), radius * std::cos(2 * angle),
                      0.42F * std::sin(3 * angle)};
    return kKnot + Vector{0.97F * flat.x + 0.24F * flat.z, flat.y - 0.1F, 0.97F * flat.z - 0.24F * flat.x};
  });
  add_ball(scene.metal, 3.3F, -0.4F, 0.62F, kSilver);
  add_ball(scene.metal, 1.9F, -1.7F, 0.33F, kCopper);

  add_tube(scene.neon, 128, 0.034F, kCyan, [&](float s) {
    return kKnot + Vector{1.85F * std::cos(kTurn * s) - 0.3F, 1.85F * std::sin(kTurn * s), 1};
  });
  add_ball(scene.neon, 0.55F, -0.9F, 0.11F, kAmber);
  add_ball(scene.neon, -3.7F, -1.6F, 0.08F, kPink);
  for (int i = 0; i < 7; ++i) {
    const float z = 1.8F + 2.6F * static_cast<float>(i), fade = 0.7F / (1 + 0.8F * static_cast<float>(i * i));
    for (const float x : {-5.9F, 5.9F}) add_bar(scene.neon, {x, 0, z}, {x, 16, z}, 0.026F, kPink * fade);
  }
  add_surface(scene.neon, 1, 32, [](float s, float t) {  // the sky
    const Vector colour = mix({0.002F, 0.002F, 0.008F}, {0.025F, 0.009F, 0.06F}, std::exp(-5 * t));
    return Vertex{{100 * s - 50, 30 * t, 40}, {0, 0, -1}, colour};
  });

  add_surface(scene.screen, 1, 1, [](float s, float t) {
    return Vertex{kScreen + Vector{kScreenWidth * s, -kScreenHeight * t, 0}, {}, {s, t, 0}};
  });
  add_surface(scene.floor, 1, 1, [](float s, float t) { return Vertex{{100 * s - 50, 0, 48 * t - 8}}; });
  return scene;
}

// What the film shows, with gamma: u and v are in 0..1, from the top left.
inline Vector sunset(float u, float v) {
  constexpr float kShore = 0.7F;
  const bool water = v > kShore;
  const float depth = v - kShore;
  const float x = (u - 0.5F) * 16 / 9 + (water ? 0.22F * depth * std::sin(34 / (depth + 0.3F) + 5 * u) : 0);
  const float y = std::abs(depth), from_sun = std::hypot(x, y - 0.24F);
  Vector colour =
      mix(mix({1, 0.5F, 0.25F}, {0.72F, 0.18F, 0.45F}, y / 0.3F), {0.13F, 0.1F, 0.38F}, (y - 0.2F) / 0.5F);
  colour = mix(colour, {1, 0.65F, 0.35F}, 0.7F * std::exp(-9 * from_sun * from_sun));
  colour = mix(colour, mix({1, 0.72F, 0.3F}, {1, 0.98F, 0.8F}, y / 0.36F), (0.17F - from_sun) * 300);
  for (const float range : {0.0F, 1.0F, 2.0F}) {
    float ridge = (0.11F - 0.05F * range) + (0.22F - 0.03F * range) * x * x;
    for (const float frequency : {4.0F, 9.0F, 23.0F, 51.0F})
      ridge += 0.2F / frequency * (0.6F - std::abs(std::sin(frequency * x + 2.3F * range + frequency)));
    colour = mix(colour, mix({0.62F, 0.2F, 0.42F}, {0.1F, 0.05F, 0.22F}, range / 2), (ridge - y) * 300);
  }
  return water ? mix(colour, {0.08F, 0.08F, 0.3F}, 0.25F + depth) : colour;
}

// c0 is the eye, which looks along z, and c1 is the lens.
inline constexpr const char* kCamera = R"(vs_3_0
  def c2, 0, 0, -0.5, 0
  dcl_position v0
  dcl_normal v1
  dcl_texcoord v2
  dcl_position o0
  dcl_texcoord0 o1.xyz
  dcl_texcoord1 o2.xyz
  dcl_texcoord2 o3.xyz
  dcl_texcoord3 o4.xyz
  add r0.xyz, v0, -c0
  mul r1, r0.xyzz, c1
  add o0, r1, c2
  mov o1.xyz, v2
  mov o2.xyz, v1
  mov o3.xyz, r0
  mov o4.xyz, v0)";

// Brightest where it faces the eye. Multisampling cannot smooth an edge that is far brighter than white.
inline constexpr const char* kNeon = R"(ps_3_0
  def c1, 2, 0, 0, 0
  dcl_texcoord0 v0.xyz
  dcl_texcoord1 v1.xyz
  dcl_texcoord2 v2.xyz
  nrm r0.xyz, v1 | nrm r1.xyz, v2 | dp3 r0.x, r0, r1
  mul r0.x, r0.x, r0.x | mul r0.x, r0.x, r0.x | mul r0.x, r0.x, c1.x
  mul oC0, v0.xyzz, r0.x)";

// Squaring is near enough to undoing the film's gamma. A higher power makes its sun shine.
inline constexpr const char* kFilm = R"(ps_3_0
  def c1, 1.25, 3, 0, 0
  dcl_texcoord0 v0.xyz
  dcl_2d s0
  texld r0, v0, s0
  mul r0, r0, r0
  mul r1.x, r0.y, r0.y
  mad r1.x, r1.x, c1.y, c1.x
  mul oC0, r0, r1.x)";

// A tinted mirror. It shows three lamps (c2 to c7: a direction and a sharpness, then a colour), a dim room,
// and the screen where the reflected ray meets it (c0: its corner; c1: the inverse of its size).
inline constexpr const char* kMetal = R"(ps_3_0
  def c2, -0.36, 0.8, -0.48, 11
  def c3, 6, 5.4, 4.6, 0
  def c4, -0.9, -0.1, 0.42, 12
  def c5, 0.05, 0.7, 4, 0
  def c6, 0.85, -0.25, -0.46, 9
  def c7, 1.5, 0.12, 0.9, 0
  def c8, -2, 1, 4, 0.001
  def c9, 0.2, 0.15, 0.2, 0.5
  dcl_texcoord0 v0.xyz
  dcl_texcoord1 v1.xyz
  dcl_texcoord2 v2.xyz
  dcl_texcoord3 v3.xyz
  dcl_2d s0
  nrm r0.xyz, v1 | nrm r1.xyz, v2 | dp3 r0.w, r0, r1
  mul r1.w, r0.w, c8.x | mad r1.xyz, r0, r1.w, r1

  add r2.xyz, v3, -c0 | max r2.w, r1.z, c8.w | rcp r2.w, r2.w | mul r2.w, r2.w, -r2.z
  mad r2.xy, r1, r2.w, r2 | mul r2.xy, r2, c1 | texld r2, r2, s0
  mul r2.xyz, r2, r2 | add r2.xyz, r2, r2

  mad_sat r3.x, r1.y, c9.w, c9.w | mul r3.x, r3.x, r3.x | mad r2.xyz, r3.x, c9, r2
  dp3_sat r3.x, r1, c2 | pow r4.x, r3.x, c2.w | mad r2.xyz, r4.x, c3, r2
  dp3_sat r3.x, r1, c4 | pow r4.x, r3.x, c4.w | mad r2.xyz, r4.x, c5, r2
  dp3_sat r3.x, r1, c6 | pow r4.x, r3.x, c6.w | mad r2.xyz, r4.x, c7, r2

  add_sat r3.x, r0.w, c8.y | pow r4.x, r3.x, c8.z | lrp r3.xyz, r4.x, c8.y, v0
  mul oC0, r2.xyzz, r3.xyzz)";

// Tiles that show the reflection in s1, more of it at a grazing angle. c2 is the size of a pixel.
inline constexpr const char* kFloor = R"(ps_3_0
  def c3, 0.8, -0.5, -70, 35
  def c4, 1, 5, 0.75, 0.08
  def c5, 0.004, 0.004, 0.011, 0.5
  dcl_texcoord2 v0.xyz
  dcl_texcoord3 v1.xyz
  dcl vPos.xy
  dcl_2d s1
  add r0.xy, vPos, c5.w | mul r0.xy, r0, c2 | add r0.y, c4.x, -r0.y | texld r0, r0, s1
  nrm r1.xyz, v0 | add r1.x, r1.y, c4.x | pow r2.x, r1.x, c4.y | mad r2.x, r2.x, c4.z, c4.w
  mad r0.xyz, r0, r2.x, c5
  mul r1.xy, v1.xzzz, c3.x | frc r1.xy, r1 | add r1.xy, r1, c3.y | abs r1.xy, r1
  mad_sat r1.xy, r1, c3.z, c3.w | mul r1.x, r1.x, r1.y | lrp r3.x, r2.x, c4.x, r1.x
  mul oC0, r0.xyzz, r3.x)";
