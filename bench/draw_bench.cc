// Draws through nothing but Direct3D 9, so that one program times the Linux library, both DLLs and Wine's own
// d3d9. Prints "milliseconds<TAB>name" lines; compare_wine.sh makes the table. A scene that clears also has a
// line "NAME [empty]", for a frame with only its clears. One with shaders has "NAME [first]", for creating
// them and drawing a frame.
#include <cctype>
#include <fstream>

#include "scene.h"
#include "support/assembler.h"
#include "timer.h"

namespace bench {
namespace {

using Surface = Com<IDirect3DSurface9>;
constexpr UINT kWidth = 1920, kHeight = 1080;

// A scene's targets. The device's state is put back afterwards.
class Stage {
 public:
  Stage(IDirect3DDevice9& device, const Scene& scene) : device_(device), clears_(scene.clears) {
    defaults_ = create<IDirect3DStateBlock9>(
        "CreateStateBlock", [&](auto out) { return device.CreateStateBlock(D3DSBT_ALL, out); });
    back_buffer_ = create<IDirect3DSurface9>("GetRenderTarget",
                                             [&](auto out) { return device.GetRenderTarget(0, out); });
    if (scene.samples != D3DMULTISAMPLE_NONE) {
      multisampled_ = create<IDirect3DSurface9>("CreateRenderTarget", [&](auto out) {
        return device.CreateRenderTarget(kWidth, kHeight, D3DFMT_X8R8G8B8, scene.samples, 0, FALSE, out,
                                         nullptr);
      });
    }
    if (scene.depth) {
      depth_ = create<IDirect3DSurface9>("CreateDepthStencilSurface", [&](auto out) {
        return device.CreateDepthStencilSurface(kWidth, kHeight, D3DFMT_D24S8, scene.samples, 0, FALSE, out,
                                                nullptr);
      });
    }
    if (multisampled_) device.SetRenderTarget(0, multisampled_.get());
    device.SetDepthStencilSurface(depth_.get());
    device.SetRenderState(D3DRS_ZENABLE, scene.depth);
    device.Clear(0, nullptr, D3DCLEAR_TARGET | (scene.depth ? D3DCLEAR_ZBUFFER : 0), kSky, 1, 0);
  }
  Stage(const Stage&) = delete;
  Stage& operator=(const Stage&) = delete;
  ~Stage() {
    device_.EndScene();  // in case a draw was refused
    device_.SetDepthStencilSurface(nullptr);
    device_.SetRenderTarget(0, back_buffer_.get());
    defaults_->Apply();
  }

  void draw_empty() const {
    begin();
    device_.EndScene();
  }

  void draw(const Frame& frame, size_t turn) const {
    begin();
    frame(turn);
    device_.EndScene();
    if (!multisampled_) return;
    check(device_.StretchRect(multisampled_.get(), nullptr, back_buffer_.get(), nullptr, D3DTEXF_NONE),
          "StretchRect");
  }

  void save_bmp(const std::string& path) const {
    const Surface copy = create<IDirect3DSurface9>("CreateOffscreenPlainSurface", [&](auto out) {
      return device_.CreateOffscreenPlainSurface(kWidth, kHeight, D3DFMT_X8R8G8B8, D3DPOOL_SYSTEMMEM, out,
                                                 nullptr);
    });
    check(device_.GetRenderTargetData(back_buffer_.get(), copy.get()), "GetRenderTargetData");
    const uint32_t header[] = {
        54 + 3 * kWidth * kHeight, 0, 54, 40, kWidth, kHeight, 1 | 24 << 16, 0, 0, 0, 0, 0, 0};
    std::string bytes = "BM" + std::string(reinterpret_cast<const char*>(header), sizeof header);
    D3DLOCKED_RECT locked{};
    check(copy->LockRect(&locked, nullptr, D3DLOCK_READONLY), "LockRect");
    for (size_t y = kHeight; y-- > 0;)
      for (size_t x = 0; x < kWidth; ++x)
        bytes.append(static_cast<const char*>(locked.pBits) + y * locked.Pitch + 4 * x, 3);
    copy->UnlockRect();
    if (!(std::ofstream(path, std::ios::binary) << bytes << std::flush))
      throw std::runtime_error("cannot write " + path);
  }

 private:
  void begin() const {
    if (clears_) check(device_.Clear(0, nullptr, clears_, kSky, 1, 0), "Clear");
    device_.BeginScene();
  }

  IDirect3DDevice9& device_;
  DWORD clears_;
  Com<IDirect3DStateBlock9> defaults_;
  Surface back_buffer_, multisampled_, depth_;
};

struct Bytecode {
  explicit Bytecode(const Scene& scene) {
    if (scene.vertex_shader) vertex = assemble(scene.vertex_shader);
    if (scene.pixel_shader) pixel = assemble(scene.pixel_shader);
  }

  void create_and_set(IDirect3DDevice9& device) const {
    if (!vertex.empty()) {
      const auto shader = create<IDirect3DVertexShader9>(
          "CreateVertexShader", [&](auto out) { return device.CreateVertexShader(vertex.data(), out); });
      device.SetVertexShader(shader.get());
    }
    if (!pixel.empty()) {
      const auto shader = create<IDirect3DPixelShader9>(
          "CreatePixelShader", [&](auto out) { return device.CreatePixelShader(pixel.data(), out); });
      device.SetPixelShader(shader.get());
    }
  }

  std::vector<DWORD> vertex, pixel;
};

void time_scene(IDirect3DDevice9& device, const Scene& scene) {
  const Timer timer(device);
  const Stage stage(device, scene);
  const Frame frame = scene.prepare(device);
  if (scene.clears) timer.time(scene.name + " [empty]", [&](size_t) { stage.draw_empty(); });
  if (scene.pixel_shader) {
    const Bytecode shaders(scene);
    timer.time_once(scene.name + " [first]", [&] {
      shaders.create_and_set(device);
      stage.draw(frame, 0);
    });
  }
  timer.time(scene.name, [&](size_t turn) { stage.draw(frame, turn); });
}

// "Quad: tinted" is saved as quad-tinted.bmp.
void save_scene(IDirect3DDevice9& device, const Scene& scene, const std::string& folder) {
  const Stage stage(device, scene);
  const Frame frame = scene.prepare(device);
  Bytecode(scene).create_and_set(device);
  stage.draw(frame, 0);
  std::string path = folder + "/";
  for (const unsigned char letter : scene.name) {
    if (std::isalnum(letter)) path += static_cast<char>(std::tolower(letter));
    if (letter == ' ' || letter == '-') path += '-';
  }
  stage.save_bmp(path + ".bmp");
}

}  // namespace
}  // namespace bench

int main(int argc, char** argv) {
  using namespace bench;
  std::vector<std::string> words(argv + 1, argv + argc);
  std::string folder;
  if (words.size() >= 2 && words[0] == "--pictures") {
    folder = words[1];
    words.erase(words.begin(), words.begin() + 2);
  }
  std::vector<Scene> chosen;
  for (const auto& group : {scenes_2d(), scenes_of_pixel_shaders(), scenes_3d()})
    for (const Scene& scene : group)
      if (words.empty() || scene.name.find(words[0]) != std::string::npos) chosen.push_back(scene);
  if (words.size() > 1 || chosen.empty()) {
    std::fputs(
        "usage: draw_bench [--pictures FOLDER] [PART OF A SCENE'S NAME]\n"
        "Times the scenes, or saves a frame of each as a BMP in a folder that exists.\n",
        stderr);
    return 2;
  }

  const auto device = make_1080p_device();
  int status = 0;
  for (const Scene& scene : chosen) {
    try {
      if (folder.empty()) {
        time_scene(*device, scene);
      } else {
        save_scene(*device, scene, folder);
      }
    } catch (const std::runtime_error& error) {
      std::fprintf(stderr, "%s: %s\n", scene.name.c_str(), error.what());
      status = 1;
    }
  }
  return status;
}
