#include "renderer/vertex.h"

#include <cstring>

#include "renderer/shader.h"

namespace renderer {
namespace {

template <class T>
T load(const uint8_t* bytes, size_t index = 0) {
  T value;
  std::memcpy(&value, bytes + index * sizeof(T), sizeof(T));
  return value;
}

int count_components(BYTE type) {
  constexpr int kCounts[] = {1, 2, 3, 4, 4, 4, 2, 4, 4, 2, 4, 2, 4, 3, 3, 2, 4};
  return kCounts[type];
}

double read_component(BYTE type, const uint8_t* bytes, int c) {
  switch (type) {
    case D3DDECLTYPE_D3DCOLOR: return from_argb(load<uint32_t>(bytes))[c].value;
    case D3DDECLTYPE_UBYTE4: return bytes[c];
    case D3DDECLTYPE_UBYTE4N: return bytes[c] / 255.0;
    case D3DDECLTYPE_SHORT2:
    case D3DDECLTYPE_SHORT4: return load<int16_t>(bytes, c);
    case D3DDECLTYPE_SHORT2N:
    case D3DDECLTYPE_SHORT4N: return std::max(load<int16_t>(bytes, c) / 32767.0, -1.0);
    case D3DDECLTYPE_USHORT2N:
    case D3DDECLTYPE_USHORT4N: return load<uint16_t>(bytes, c) / 65535.0;
    case D3DDECLTYPE_UDEC3: return load<uint32_t>(bytes) >> 10 * c & 1023;
    case D3DDECLTYPE_DEC3N:
      return std::max((((load<uint32_t>(bytes) >> 10 * c & 1023) ^ 512) - 512.0) / 511, -1.0);
    case D3DDECLTYPE_FLOAT16_2:
    case D3DDECLTYPE_FLOAT16_4: return model::half_to_double(load<uint16_t>(bytes, c));
    default: return load<float>(bytes, c);
  }
}

Attributes read_inputs(const State& state, const uint8_t* bytes) {
  Attributes inputs;
  for (const D3DVERTEXELEMENT9& e : state.elements) {
    Vec value{0, 0, 0, 1};
    for (int c = 0; c < count_components(e.Type); ++c)
      value[c] = rounded(read_component(e.Type, bytes + e.Offset, c));
    inputs.set({e.Usage, e.UsageIndex}, value);
  }
  return inputs;
}

struct Placed {
  Vec world, eye, normal;
};

Placed place(const State& state, const Attributes& inputs) {
  Vec position = inputs.get(kPosition), normal = inputs.get({D3DDECLUSAGE_NORMAL});
  const DWORD blend = state[D3DRS_VERTEXBLEND];
  if (blend == D3DVBF_TWEENING) {
    position = lerp(position, inputs.get({D3DDECLUSAGE_POSITION, 1}), state.real(D3DRS_TWEENFACTOR));
    normal = lerp(normal, inputs.get({D3DDECLUSAGE_NORMAL, 1}), state.real(D3DRS_TWEENFACTOR));
  }
  position[3] = 1;

  const DWORD weights = blend <= D3DVBF_3WEIGHTS ? blend : 0;
  const bool indexed =
      state[D3DRS_INDEXEDVERTEXBLENDENABLE] && blend != D3DVBF_DISABLE && blend != D3DVBF_TWEENING;
  Placed sum;
  Real rest = 1;
  for (DWORD i = 0; i <= weights; ++i) {
    const Real weight = i < weights ? inputs.get({D3DDECLUSAGE_BLENDWEIGHT})[i] : rest;
    rest = rest - weight;
    const World& world =
        state.worlds.at(indexed ? static_cast<size_t>(inputs.get({D3DDECLUSAGE_BLENDINDICES})[i].value) : i);
    sum.world = sum.world + position * world.to_world * weight;
    sum.eye = sum.eye + position * world.to_eye * weight;
    sum.normal = sum.normal + normal * world.normals_to_eye * weight;
  }
  if (state[D3DRS_NORMALIZENORMALS]) sum.normal = normalised(sum.normal);
  return sum;
}

struct Coordinates {
  Vec value;
  int count;
};

Coordinates stage_input(const State& state, const Stage& stage, const Attributes& inputs) {
  const Semantic set = texcoord(static_cast<int>(stage[D3DTSS_TEXCOORDINDEX] & 0xFFFF));
  const D3DVERTEXELEMENT9* const element = state.element(set);
  return {inputs.get(set), element ? count_components(element->Type) : 0};
}

Coordinates generate(const State& state, const Stage& stage, const Attributes& inputs, const Placed& at) {
  const auto reflection = [&] {
    const Vec to_eye = state[D3DRS_LOCALVIEWER] ? normalised(at.eye) * -1 : Vec{0, 0, -1, 0};
    return at.normal * (dot3(to_eye, at.normal) * 2) - to_eye;
  };
  switch (stage[D3DTSS_TEXCOORDINDEX] & 0xFFFF0000) {
    case D3DTSS_TCI_CAMERASPACENORMAL: return {at.normal, 3};
    case D3DTSS_TCI_CAMERASPACEPOSITION: return {at.eye, 3};
    case D3DTSS_TCI_CAMERASPACEREFLECTIONVECTOR: return {reflection(), 3};
    case D3DTSS_TCI_SPHEREMAP: {  // a normal that faces the eye gives the centre
      const Vec r = reflection();
      return {r * (0.5 / length(r + Vec{0, 0, -1, 0})) + all(0.5), 2};
    }
    default: return stage_input(state, stage, inputs);
  }
}

int transformed_count(const Stage& stage) {
  const DWORD count = stage[D3DTSS_TEXTURETRANSFORMFLAGS] & ~D3DTTFF_PROJECTED;
  return count >= 2 && count <= 4 ? static_cast<int>(count) : 0;
}

Vec transform_coordinates(const Stage& stage, Coordinates from) {
  const auto cut = [&] { return each([&](int c) { return c < from.count ? from.value[c] : 0; }); };
  if (const int count = transformed_count(stage)) {
    Vec padded = cut();
    if (from.count < 4) padded[from.count] = 1;
    // A missing set has no size to say where the 1 goes.
    from = {from.count ? padded * stage.transform : all(kUnknown), count};
  }
  Vec result = cut();
  if (stage.is_projected() && from.count) result[3] = result[from.count - 1];
  return result;
}

// Stages and pixel shaders that cannot read a stage's coordinates spare the work of interpolating them.
bool may_read_coordinates(const State& state, int stage) {
  return state.pixel_shader || state.samplers[stage].has_texture();
}

void pass_colours(const Attributes& inputs, Attributes& outputs) {
  outputs.set(kDiffuse, saturate(inputs.get(kDiffuse, all(1))));
  outputs.set(kSpecular, saturate(inputs.get(kSpecular, {0, 0, 0, kAnyFraction})));
  outputs.set(kFog, {inputs.get(kSpecular, all(1))[3]});
}

void shade_pretransformed(const State& state, const Attributes& inputs, ShadedVertex& out) {
  const auto [x, y, z, rhw] = inputs.get({D3DDECLUSAGE_POSITIONT});
  const Real w = rhw.value == 0 ? 1 : reciprocal(rhw);
  out.clip = {0, 0, z * w, w};
  out.x = x;
  out.y = y;
  if (state.tests_depth() && (state.caps.PrimitiveMiscCaps & D3DPMISCCAPS_CLIPTLVERTS))
    out.distances = {z * w, (1 - z) * w};
  if (state.pixel_shader && state.pixel_shader->version >= 0x300) {
    out.attributes = inputs;
    return;
  }
  pass_colours(inputs, out.attributes);
  for (int i = 0; i < 8; ++i) {
    if (!may_read_coordinates(state, i)) continue;
    const Stage& stage = state.stages[i];
    auto [value, count] = stage_input(state, stage, inputs);
    if (transformed_count(stage)) count = transformed_count(stage);
    if (stage.is_projected() && count) value[3] = value[count - 1];
    out.attributes.set(texcoord(i), value);
  }
}

void shade_fixed(const State& state, const Attributes& inputs, ShadedVertex& out) {
  const Placed at = place(state, inputs);
  out.clip = at.eye * state.projection;
  for (const Vec& plane : state.clip_planes) out.distances.push_back(dot4(plane, at.world));

  pass_colours(inputs, out.attributes);
  if (state[D3DRS_LIGHTING]) light(state, inputs, at.eye, at.normal, out.attributes);
  if (const DWORD mode = state[D3DRS_FOGVERTEXMODE]) {
    const bool is_empty =
        mode == D3DFOG_LINEAR && state.real(D3DRS_FOGSTART).value == state.real(D3DRS_FOGEND).value;
    const Real depth = state[D3DRS_RANGEFOGENABLE] ? length(at.eye) : abs(at.eye[2]);
    out.attributes.set(kFog, {is_empty ? 0 : fog_formula(state, mode, depth)});
  }
  for (int i = 0; i < 8; ++i)
    if (may_read_coordinates(state, i))
      out.attributes.set(
          texcoord(i), transform_coordinates(state.stages[i], generate(state, state.stages[i], inputs, at)));

  if (state[D3DRS_POINTSCALEENABLE]) {
    const Real d = length(at.eye);
    const Real divisor = state.real(D3DRS_POINTSCALE_A) + state.real(D3DRS_POINTSCALE_B) * d +
                         state.real(D3DRS_POINTSCALE_C) * d * d;
    out.point_size = out.point_size * state.viewport.Height / sqrt(divisor);
  }
}

void shade_programmed(const State& state, const Attributes& inputs, ShadedVertex& out) {
  Attributes& outputs = out.attributes = run_vertex_shader(state, inputs);
  out.clip = outputs.get(kPosition);
  out.point_size = outputs.get(kPointSize, {state.real(D3DRS_POINTSIZE)})[0];
  outputs.remove(kPosition);
  outputs.remove(kPointSize);
  for (const Vec& plane : state.clip_planes) out.distances.push_back(dot4(plane, out.clip));
  if (!outputs.has(kDiffuse)) outputs.set(kDiffuse, all(1));
  if (!outputs.has(kFog)) outputs.set(kFog, {outputs.get(kSpecular)[3]});
}

}  // namespace

Real fog_formula(const State& state, DWORD mode, Real depth) {
  if (mode == D3DFOG_LINEAR) {
    const Real start = state.real(D3DRS_FOGSTART), end = state.real(D3DRS_FOGEND);
    return start.value == end.value ? choose(less(depth, end), 1, 0) : (end - depth) / (end - start);
  }
  const Real thickness = depth * state.real(D3DRS_FOGDENSITY);
  return exp2((mode == D3DFOG_EXP ? thickness : thickness * thickness) * (-1 / std::log(2.0)));
}

ShadedVertex shade_vertex(const State& state, const uint8_t* bytes) {
  const Attributes inputs = read_inputs(state, bytes);
  ShadedVertex out;
  out.point_size = inputs.get(kPointSize, {state.real(D3DRS_POINTSIZE)})[0];
  if (state.is_pretransformed()) {
    shade_pretransformed(state, inputs, out);
    return out;
  }
  if (state.vertex_shader) {
    shade_programmed(state, inputs, out);
  } else {
    shade_fixed(state, inputs, out);
  }
  const auto [x, y, z, w] = out.clip;
  out.distances.push_back(z);
  out.distances.push_back(w - z);
  out.x = (1 + x / w) * (state.viewport.Width / 2.0) + state.viewport.X;
  out.y = (1 - y / w) * (state.viewport.Height / 2.0) + state.viewport.Y;
  return out;
}

}  // namespace renderer
