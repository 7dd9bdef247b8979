#include "d3d9/objects/shader.h"

namespace soft9::d3d9 {
namespace {

std::atomic<uint64_t> g_shaders_made = 0;

shader::Shader decoded(const DWORD* tokens, shader::Kind kind, int model, bool software) {
  require(model > 0, reason::kAboveShaderModel);
  const DWORD version = required(tokens), major = D3DSHADER_VERSION_MAJOR(version);
  require(major > 3 || static_cast<int>(major) <= model, reason::kAboveShaderModel, "model ", major);
  try {
    return shader::decode(reinterpret_cast<const uint32_t*>(tokens), kind, software);
  } catch (const shader::Malformed& malformed) {
    throw Refusal(reason::kBadShader, Text() << "token " << malformed.token << ": " << malformed.why);
  }
}

}  // namespace

ShaderObject::ShaderObject(Parent& parent, const DWORD* tokens, shader::Kind kind, int model, bool software)
    : Child(parent, BlocksReset::No),
      code_(decoded(tokens, kind, model, software)),
      tokens_(tokens, tokens + code_.tokens),
      id_(ShaderId{++g_shaders_made}) {}

void ShaderObject::give_function(void* data, UINT* size) const {
  const auto bytes = static_cast<UINT>(tokens_.size() * sizeof(DWORD));
  require(!data || required(size) >= bytes, reason::kBadArgument, "the function has ", bytes, " bytes");
  required(size) = bytes;
  if (data) std::memcpy(data, tokens_.data(), bytes);
}

}  // namespace soft9::d3d9
