// Vectors, matrices, and indexed meshes made from a surface's equation.
#pragma once

#include <cmath>
#include <cstring>
#include <functional>

#include "rig.h"

namespace bench {

struct Vector {
  float x, y, z;
  friend Vector operator-(Vector a, Vector b) { return {a.x - b.x, a.y - b.y, a.z - b.z}; }
};

inline Vector cross(Vector a, Vector b) {
  return {a.y * b.z - a.z * b.y, a.z * b.x - a.x * b.z, a.x * b.y - a.y * b.x};
}

inline Vector normalised(Vector a) {
  const float length = std::sqrt(a.x * a.x + a.y * a.y + a.z * a.z);
  return {a.x / length, a.y / length, a.z / length};
}

inline D3DMATRIX operator*(const D3DMATRIX& a, const D3DMATRIX& b) {
  D3DMATRIX product{};
  for (int i = 0; i < 16; ++i)
    for (int k = 0; k < 4; ++k) product.m[i / 4][i % 4] += a.m[i / 4][k] * b.m[k][i % 4];
  return product;
}

inline D3DMATRIX transposed(const D3DMATRIX& a) {
  D3DMATRIX result{};
  for (int i = 0; i < 16; ++i) result.m[i / 4][i % 4] = a.m[i % 4][i / 4];
  return result;
}

inline D3DMATRIX translation(Vector by) {
  return {{{1, 0, 0, 0, 0, 1, 0, 0, 0, 0, 1, 0, by.x, by.y, by.z, 1}}};
}

inline D3DMATRIX rotation_x(float angle) {
  const float c = std::cos(angle), s = std::sin(angle);
  return {{{1, 0, 0, 0, 0, c, s, 0, 0, -s, c, 0, 0, 0, 0, 1}}};
}

inline D3DMATRIX rotation_y(float angle) {
  const float c = std::cos(angle), s = std::sin(angle);
  return {{{c, 0, -s, 0, 0, 1, 0, 0, s, 0, c, 0, 0, 0, 0, 1}}};
}

inline D3DMATRIX scaling(float by) { return {{{by, 0, 0, 0, 0, by, 0, 0, 0, 0, by, 0, 0, 0, 0, 1}}}; }

class Mesh {
 public:
  // A grid of quads over s and t in 0..1, across which the texture repeats so many times.
  Mesh(IDirect3DDevice9& device, Size quads, Size repeats,
       const std::function<Vector(float s, float t)>& surface)
      : device_(device),
        vertex_count_((quads.width + 1) * (quads.height + 1)),
        triangle_count_(2 * quads.width * quads.height) {
    constexpr float kStep = 1e-3F;
    std::vector<Vertex> vertices;
    std::vector<WORD> indices;
    for (int row = 0; row <= quads.height; ++row) {
      for (int column = 0; column <= quads.width; ++column) {
        const float s = static_cast<float>(column) / static_cast<float>(quads.width);
        const float t = static_cast<float>(row) / static_cast<float>(quads.height);
        const Vector at = surface(s, t), tangent = normalised(surface(s + kStep, t) - at);
        vertices.push_back({at, normalised(cross(tangent, surface(s, t + kStep) - at)), tangent,
                            s * static_cast<float>(repeats.width), t * static_cast<float>(repeats.height)});
        if (row == quads.height || column == quads.width) continue;
        for (const int corner : {0, 1, 2, 2, 1, 3})
          indices.push_back(static_cast<WORD>((row + corner / 2) * (quads.width + 1) + column + corner % 2));
      }
    }
    vertices_ = filled<IDirect3DVertexBuffer9>(vertices, [&](UINT bytes, auto out) {
      return device.CreateVertexBuffer(bytes, D3DUSAGE_WRITEONLY, 0, D3DPOOL_DEFAULT, out, nullptr);
    });
    indices_ = filled<IDirect3DIndexBuffer9>(indices, [&](UINT bytes, auto out) {
      return device.CreateIndexBuffer(bytes, D3DUSAGE_WRITEONLY, D3DFMT_INDEX16, D3DPOOL_DEFAULT, out,
                                      nullptr);
    });
    const D3DVERTEXELEMENT9 elements[] = {{0, 0, D3DDECLTYPE_FLOAT3, 0, D3DDECLUSAGE_POSITION, 0},
                                          {0, 12, D3DDECLTYPE_FLOAT3, 0, D3DDECLUSAGE_NORMAL, 0},
                                          {0, 24, D3DDECLTYPE_FLOAT3, 0, D3DDECLUSAGE_TANGENT, 0},
                                          {0, 36, D3DDECLTYPE_FLOAT2, 0, D3DDECLUSAGE_TEXCOORD, 0},
                                          D3DDECL_END()};
    declaration_ = create<IDirect3DVertexDeclaration9>(
        "CreateVertexDeclaration", [&](auto out) { return device.CreateVertexDeclaration(elements, out); });
  }

  void bind() const {
    device_.SetVertexDeclaration(declaration_.get());
    device_.SetStreamSource(0, vertices_.get(), 0, sizeof(Vertex));
    device_.SetIndices(indices_.get());
  }

  void draw() const {
    check(device_.DrawIndexedPrimitive(D3DPT_TRIANGLELIST, 0, 0, vertex_count_, 0, triangle_count_),
          "DrawIndexedPrimitive");
  }

 private:
  struct Vertex {
    Vector position, normal, tangent;
    float u, v;
  };

  template <class Buffer, class T, class Create>
  static Com<Buffer> filled(const std::vector<T>& values, const Create& call) {
    const auto bytes = static_cast<UINT>(values.size() * sizeof(T));
    auto buffer = create<Buffer>("Creating a buffer", [&](auto out) { return call(bytes, out); });
    void* memory = nullptr;
    check(buffer->Lock(0, 0, &memory, 0), "Lock");
    std::memcpy(memory, values.data(), bytes);
    buffer->Unlock();
    return buffer;
  }

  IDirect3DDevice9& device_;
  UINT vertex_count_, triangle_count_;
  Com<IDirect3DVertexBuffer9> vertices_;
  Com<IDirect3DIndexBuffer9> indices_;
  Com<IDirect3DVertexDeclaration9> declaration_;
};

}  // namespace bench
