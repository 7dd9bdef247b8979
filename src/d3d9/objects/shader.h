// Vertex and pixel shaders, and the constants that they read.
#pragma once

#include <cstring>

#include "d3d9/child.h"
#include "drawing/vertex.h"
#include "pipeline/key.h"

namespace soft9::d3d9 {

class ShaderObject : public Child {
 public:
  // Refuses bytecode that is malformed, or above `model`. With `software`, the larger limits apply.
  ShaderObject(Parent& parent, const DWORD* tokens, shader::Kind kind, int model, bool software);

  [[nodiscard]] const shader::Shader& code() const { return code_; }
  [[nodiscard]] ShaderId id() const { return id_; }

 protected:
  void give_function(void* data, UINT* size) const;

 private:
  shader::Shader code_;
  std::vector<DWORD> tokens_;
  ShaderId id_;
};

template <class Interface>
class ShaderShell final : public ChildShell<Interface, ShaderObject> {
 public:
  using ChildShell<Interface, ShaderObject>::ChildShell;

  HRESULT WINAPI GetFunction(void* data, UINT* size) noexcept override {
    return this->call([&] { this->give_function(data, size); });
  }
};

// One stage's registers of one type. It grows to the last that is set; those beyond are 0.
template <class Value>
struct Constants : std::vector<Value> {
  // Says whether anything has changed.
  bool write(size_t first, size_t count, const void* from) {
    if (count == 0) return false;
    if (first + count > this->size()) this->resize(first + count);
    if (std::memcmp(this->data() + first, from, count * sizeof(Value)) == 0) return false;
    std::memcpy(this->data() + first, from, count * sizeof(Value));
    return true;
  }

  [[nodiscard]] Value value_at(size_t index) const { return index < this->size() ? (*this)[index] : Value{}; }
};

struct ShaderState {
  Pin<ShaderObject> object;
  Constants<Float4> floats;
  Constants<shader::Int4> ints;
  Constants<int32_t> bools;
};

}  // namespace soft9::d3d9
