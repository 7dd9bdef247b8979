// Draws through nothing but Direct3D 9, so that one program times the Linux library, both DLLs and Wine's own
// d3d9. Prints "milliseconds<TAB>name" lines; compare_wine.py makes the tables. A scene that clears also has
// a line "NAME [empty]", for a frame with only its clears. One with shaders has "NAME [first]", for creating
// them and drawing a frame.
#include <atomic>
#include <cctype>
#include <fstream>

#include "games/world.h"
#include "support/assembler.h"
#include "timer.h"

namespace bench {
namespace {

constexpr UINT kWidth = 1920, kHeight = 1080;

// A scene's targets.
class Stage {
 public:
  Stage(IDirect3DDevice9& device, const Scene& scene)
      : device_(device), clears_(scene.clears), resolves_(scene.samples != D3DMULTISAMPLE_NONE) {
    back_buffer_ = create<IDirect3DSurface9>("GetRenderTarget",
                                             [&](auto out) { return device.GetRenderTarget(0, out); });
    if (scene.samples != D3DMULTISAMPLE_NONE || scene.target != D3DFMT_X8R8G8B8) {
      own_target_ = create<IDirect3DSurface9>("CreateRenderTarget", [&](auto out) {
        return device.CreateRenderTarget(kWidth, kHeight, scene.target, scene.samples, 0, FALSE, out,
                                         nullptr);
      });
    }
    const bool has_depth = scene.depth != D3DFMT_UNKNOWN;
    if (has_depth) {
      depth_ = create<IDirect3DSurface9>("CreateDepthStencilSurface", [&](auto out) {
        return device.CreateDepthStencilSurface(kWidth, kHeight, scene.depth, scene.samples, 0, FALSE, out,
                                                nullptr);
      });
    }
    if (own_target_) device.SetRenderTarget(0, own_target_.get());
    device.SetDepthStencilSurface(depth_.get());
    device.SetRenderState(D3DRS_ZENABLE, has_depth);
    device.Clear(0, nullptr, D3DCLEAR_TARGET | (has_depth ? D3DCLEAR_ZBUFFER : 0), kSky, 1, 0);
  }

  void draw_empty() const {
    begin();
    device_.EndScene();
  }

  void draw(const Frame& frame, size_t turn) const {
    begin();
    frame(turn);
    device_.EndScene();
    if (resolves_) show();
  }

  void show() const {
    if (!own_target_) return;
    check(device_.StretchRect(own_target_.get(), nullptr, back_buffer_.get(), nullptr, D3DTEXF_NONE),
          "StretchRect");
  }

 private:
  void begin() const {
    if (clears_) check(device_.Clear(0, nullptr, clears_, kSky, 1, 0), "Clear");
    device_.BeginScene();
  }

  IDirect3DDevice9& device_;
  DWORD clears_;
  bool resolves_;
  Surface back_buffer_, own_target_, depth_;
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
void save_back_buffer(IDirect3DDevice9& device, const std::string& folder, const std::string& name) {
  const Surface back_buffer = create<IDirect3DSurface9>(
      "GetBackBuffer", [&](auto out) { return device.GetBackBuffer(0, 0, D3DBACKBUFFER_TYPE_MONO, out); });
  D3DSURFACE_DESC desc{};
  back_buffer->GetDesc(&desc);
  const UINT width = desc.Width, height = desc.Height;
  const Surface copy = create<IDirect3DSurface9>("CreateOffscreenPlainSurface", [&](auto out) {
    return device.CreateOffscreenPlainSurface(width, height, D3DFMT_X8R8G8B8, D3DPOOL_SYSTEMMEM, out,
                                              nullptr);
  });
  check(device.GetRenderTargetData(back_buffer.get(), copy.get()), "GetRenderTargetData");
  const uint32_t header[] = {
      54 + 3 * width * height, 0, 54, 40, width, height, 1 | 24 << 16, 0, 0, 0, 0, 0, 0};
  std::string bytes = "BM" + std::string(reinterpret_cast<const char*>(header), sizeof header);
  D3DLOCKED_RECT locked{};
  check(copy->LockRect(&locked, nullptr, D3DLOCK_READONLY), "LockRect");
  for (size_t y = height; y-- > 0;)
    for (size_t x = 0; x < width; ++x)
      bytes.append(static_cast<const char*>(locked.pBits) + y * locked.Pitch + 4 * x, 3);
  copy->UnlockRect();

  std::string path = folder + "/";
  for (const unsigned char letter : name) {
    if (std::isalnum(letter)) path += static_cast<char>(std::tolower(letter));
    if (letter == ' ' || letter == '-') path += '-';
  }
  if (!(std::ofstream(path + ".bmp", std::ios::binary) << bytes << std::flush))
    throw std::runtime_error("cannot write " + path);
}

// With a folder, these save a frame there, and else they time it.
void run(const Scene& scene, const std::string& folder) {
  const auto device = make_hidden_device();
  if (folder.empty()) return time_scene(*device, scene);
  const Stage stage(*device, scene);
  const Frame frame = scene.prepare(*device);
  Bytecode(scene).create_and_set(*device);
  stage.draw(frame, 0);
  stage.show();
  save_back_buffer(*device, folder, scene.name);
}

void run(const GameScene& scene, const std::string& folder) {
  const auto device = make_hidden_device(kGameSize);
  const std::unique_ptr<Game> game = scene.start(*device);
  if (folder.empty())
    return Timer(*device).time_frames(scene.name, [&](size_t turn) { game->present(turn); });
  game->draw_scene(0);
  save_back_buffer(*device, folder, scene.name);
}

void keep_busy(std::chrono::milliseconds time) {
  for (const auto end = std::chrono::steady_clock::now() + time; std::chrono::steady_clock::now() < end;) {
  }
}

void time_busy_program(const GameScene& scene) {
  const auto device = make_hidden_device(kGameSize);
  const std::unique_ptr<Game> game = scene.start(*device);
  const auto frame = [&](size_t turn) {
    keep_busy(std::chrono::milliseconds(10));
    game->present(turn);
  };
  // More than usual, since nothing overlaps the program's work on the first.
  Timer(*device).time_frames(scene.name + ", with 10 ms of the program's own", frame, 3 * kFrames);
}

void time_loading(const GameScene& scene) {
  const auto device = make_hidden_device(kGameSize, D3DCREATE_MULTITHREADED);
  const std::unique_ptr<Game> game = scene.start(*device);
  const auto load = [&] {
    for (int i = 0; i < 100; ++i)
      painted_texture(*device, {256, 256}, 0, D3DFMT_A8R8G8B8,
                      [](float u, float v) { return opaque(u, v, 0); });
  };
  const std::string name = "Loading 100 textures beside a thread that draws, and alone";
  Timer::print(name + " [twin]", seconds_for(load));
  std::atomic<bool> is_loaded = false;
  std::thread drawing([&] {
    for (size_t frame = 0; !is_loaded; ++frame) game->present(frame);
  });
  Timer::print(name, seconds_for(load));
  is_loaded = true;
  drawing.join();
}

// In turns with the plainest, since a machine's speed drifts.
void time_states() {
  const std::vector<Scene> scenes = scenes_of_states();
  const auto prepared = [](const Scene& scene) {
    const std::shared_ptr<IDirect3DDevice9> device = make_hidden_device();
    const auto stage = std::make_shared<Stage>(*device, scene);
    const auto timer = std::make_shared<Timer>(*device);
    const Frame frame = scene.prepare(*device);
    Bytecode(scene).create_and_set(*device);
    return [device, stage, timer, frame] {
      stage->draw(frame, 0);
      timer->wait();
    };
  };
  const auto plainest = prepared(scenes[0]);
  for (const Scene& scene : scenes) {
    const auto own = prepared(scene);
    std::vector<double> own_times, plain_times;
    for (int turn = 0; turn < 9; ++turn) {
      own_times.push_back(seconds_for(own));
      plain_times.push_back(seconds_for(plainest));
    }
    Timer::print(scene.name, median(own_times));
    Timer::print(scene.name + " [twin]", median(plain_times));
  }
}

void time_stalls() {
  for (const Scene& scene : cliffs()) run(scene, "");
  for (const GameScene& scene : games()) time_busy_program(scene);
  time_loading(games()[0]);
}

}  // namespace
}  // namespace bench

int main(int argc, char** argv) {
  using namespace bench;
  std::vector<std::string> words(argv + 1, argv + argc);
  if (words.size() == 1 && (words[0] == "--stalls" || words[0] == "--states")) {
    words[0] == "--stalls" ? time_stalls() : time_states();
    return 0;
  }
  std::string folder;
  if (words.size() >= 2 && words[0] == "--pictures") {
    folder = words[1];
    words.erase(words.begin(), words.begin() + 2);
  }
  int status = 0, chosen = 0;
  const auto run_chosen = [&](const auto& scenes) {
    for (const auto& scene : scenes) {
      const auto is_part = [&](const std::string& word) {
        return scene.name.find(word) != std::string::npos;
      };
      if (!words.empty() && std::ranges::none_of(words, is_part)) continue;
      ++chosen;
      try {
        run(scene, folder);
      } catch (const std::runtime_error& error) {
        std::fprintf(stderr, "%s: %s\n", scene.name.c_str(), error.what());
        status = 1;
      }
    }
  };
  run_chosen(games());
  for (const auto& group : {scenes_of_pixel_shaders(), scenes_3d(), scenes_2d()}) run_chosen(group);
  for (const auto& group : {cliffs(), scenes_of_states()})
    if (!words.empty() && chosen == 0) run_chosen(group);
  if (chosen > 0) return status;
  std::fputs(
      "usage: draw_bench [--pictures FOLDER] [PART OF A SCENE'S NAME]...\n"
      "       draw_bench --stalls | --states\n"
      "Times the scenes, or saves a frame of each as a BMP in a folder that exists.\n",
      stderr);
  return 2;
}
