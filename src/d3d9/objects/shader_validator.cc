#include "d3d9/objects/shader_validator.h"

#include "d3d9/call.h"
#include "d3d9/object.h"
#include "shader/bytecode/shader.h"

namespace soft9::d3d9 {
namespace {

using Complaint = HRESULT WINAPI(const char* file, UINT line, uintptr_t severity, uintptr_t number,
                                 const char* message, void* context);

}  // namespace

// Outside the unnamed namespace, so that the compiler expects callers that it cannot see.
struct IDirect3DShaderValidator9 : IUnknown {
  virtual HRESULT WINAPI Begin(Complaint* complain, void* context, DWORD flags) = 0;
  virtual HRESULT WINAPI Instruction(const char* file, UINT line, const DWORD* tokens, UINT count) = 0;
  virtual HRESULT WINAPI End() = 0;
};

// It judges the whole shader at End, as CreateVertexShader or CreatePixelShader would with the largest
// limits.
class ShaderValidator final : public Shell<IDirect3DShaderValidator9, Root> {
 public:
  ShaderValidator() { answer_to(IID_IUnknown); }

  HRESULT WINAPI Begin(Complaint* complain, void* context, DWORD /*flags*/) noexcept override {
    complain_ = complain;
    context_ = context;
    tokens_.clear();
    places_.clear();
    return S_OK;
  }

  HRESULT WINAPI Instruction(const char* file, UINT line, const DWORD* tokens, UINT count) noexcept override {
    return guarded([&] {
      require(tokens || count == 0, reason::kNullArgument);
      require(tokens_.size() + count <= shader::kMostTokens, reason::kBadShader, "too many tokens");
      places_.push_back({tokens_.size(), file ? file : "", line});
      tokens_.insert(tokens_.end(), tokens, tokens + count);
    });
  }

  HRESULT WINAPI End() noexcept override {
    return guarded([&] {
      const std::optional<shader::Malformed> fault = find_fault();
      if (!fault) return S_OK;
      const Place& place = *std::prev(std::ranges::upper_bound(places_, fault->token, {}, &Place::token));
      const ProgramsFloatMode mode;
      constexpr uintptr_t kError = 2;  // D3DX drops a message of most other severities
      if (complain_) complain_(place.file.c_str(), place.line, kError, 0, fault->why.c_str(), context_);
      return E_FAIL;
    });
  }

 private:
  struct Place {
    size_t token;
    std::string file;
    UINT line;
  };

  // Tools also compile for versions that no device runs, such as ps_2_sw. Those are not judged.
  [[nodiscard]] std::optional<shader::Malformed> find_fault() const {
    if (tokens_.empty()) return std::nullopt;
    const shader::Kind kind = tokens_[0] >> 16 == 0xFFFF ? shader::Kind::Pixel : shader::Kind::Vertex;
    // Callers may leave the end out, or stop inside the longest comment that there can be.
    std::vector<uint32_t> ended = tokens_;
    ended.resize(ended.size() + (D3DSI_COMMENTSIZE_MASK >> D3DSI_COMMENTSIZE_SHIFT) + 1, D3DSIO_END);
    try {
      shader::decode(ended.data(), kind, kind == shader::Kind::Vertex);
    } catch (const shader::Malformed& malformed) {
      if (malformed.token > 0) return malformed;
    }
    return std::nullopt;
  }

  Complaint* complain_ = nullptr;
  void* context_ = nullptr;
  std::vector<uint32_t> tokens_;
  std::vector<Place> places_;  // of each instruction
};

IUnknown* make_shader_validator() { return new ShaderValidator; }

}  // namespace soft9::d3d9
