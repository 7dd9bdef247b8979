// Blits and draws through nothing but Direct3D 9, so that one program times the Linux library, both DLLs and
// Wine's own d3d9. Prints "milliseconds<TAB>name" lines; compare_wine.sh makes the table.
#include <array>
#include <cstdio>
#include <thread>

#include "rig.h"
#include "timing.h"

namespace bench {
namespace {

struct Vertex {
  float x, y, z, rhw;
  D3DCOLOR colour;
  float u, v;
};

constexpr size_t kFrames = 4;

class Timer {
 public:
  explicit Timer(IDirect3DDevice9& device)
      : event_(create<IDirect3DQuery9>(
            "CreateQuery", [&](auto out) { return device.CreateQuery(D3DQUERYTYPE_EVENT, out); })) {}

  // Both sides are asked again at once, by a thread that gives way to any other that can run.
  void time(const std::string& name, const std::function<void(size_t turn)>& work) const {
    size_t turn = 0;
    const auto run = [&] {
      work(turn++);
      event_->Issue(D3DISSUE_END);
      while (event_->GetData(nullptr, 0, D3DGETDATA_FLUSH) == S_FALSE) std::this_thread::yield();
    };
    while (turn < kFrames) run();
    std::vector<double> times;
    for (double spent = 0; times.size() < 5 || spent < 0.15; spent += times.back())
      times.push_back(seconds_for(run));
    std::printf("%.4f\t%s\n", median(times) * 1e3, name.c_str());
  }

 private:
  Com<IDirect3DQuery9> event_;
};

Com<IDirect3DTexture9> random_texture(IDirect3DDevice9& device, UINT width, UINT height) {
  auto texture = create<IDirect3DTexture9>("CreateTexture", [&](auto out) {
    return device.CreateTexture(width, height, 1, 0, D3DFMT_A8R8G8B8, D3DPOOL_MANAGED, out, nullptr);
  });
  fill_randomly(create<IDirect3DSurface9>("GetSurfaceLevel", [&](auto out) {
                  return texture->GetSurfaceLevel(0, out);
                }).get());
  return texture;
}

// Two triangles about a centre.
void add_quad(std::vector<Vertex>& out, float x, float y, float width, float height, float angle,
              D3DCOLOR colour) {
  for (const int corner : {0, 1, 2, 2, 1, 3}) {
    const float u = corner & 1 ? 1 : 0, v = corner & 2 ? 1 : 0;
    const float dx = (u - 0.5F) * width, dy = (v - 0.5F) * height;
    out.push_back({x + dx * std::cos(angle) - dy * std::sin(angle) - 0.5F,
                   y + dx * std::sin(angle) + dy * std::cos(angle) - 0.5F, 0, 1, colour, u, v});
  }
}

void time_draws(IDirect3DDevice9& device, const Timer& timer) {
  std::mt19937 random(1);
  const auto below = [&](unsigned limit) { return static_cast<float>(random() % limit); };
  const auto time = [&](const char* name, const std::vector<Vertex>& vertices, IDirect3DTexture9* texture,
                        DWORD filter, BOOL blends) {
    device.SetTexture(0, texture);
    device.SetSamplerState(0, D3DSAMP_MAGFILTER, filter);
    device.SetSamplerState(0, D3DSAMP_MINFILTER, filter);
    device.SetRenderState(D3DRS_ALPHABLENDENABLE, blends);
    timer.time(name, [&](size_t) {
      device.BeginScene();
      check(device.DrawPrimitiveUP(D3DPT_TRIANGLELIST, static_cast<UINT>(vertices.size() / 3),
                                   vertices.data(), sizeof(Vertex)),
            "DrawPrimitiveUP");
      device.EndScene();
    });
  };
  device.SetFVF(D3DFVF_XYZRHW | D3DFVF_DIFFUSE | D3DFVF_TEX1);
  device.SetRenderState(D3DRS_CULLMODE, D3DCULL_NONE);
  device.SetRenderState(D3DRS_SRCBLEND, D3DBLEND_SRCALPHA);
  device.SetRenderState(D3DRS_DESTBLEND, D3DBLEND_INVSRCALPHA);
  device.SetTextureStageState(0, D3DTSS_ALPHAOP, D3DTOP_MODULATE);

  std::vector<Vertex> screen, upright, rotated, triangles;
  add_quad(screen, 960, 540, 1920, 1080, 0, 0xFFFFFFFF);
  for (int i = 0; i < 2000; ++i) {
    const float x = 48 + below(1824), y = 48 + below(984);
    add_quad(upright, x, y, 64, 64, 0, random());
    add_quad(rotated, x, y, 64, 64, below(628) / 100, random());
  }
  for (int i = 0; i < 20000; ++i) {
    const float x = 10 + below(1900), y = 10 + below(1060), angle = below(628) / 100;
    for (const float turn : {0.0F, 2.094F, 4.189F})  // 10 from the centre makes 130 pixels
      triangles.push_back({x + 10 * std::cos(angle + turn), y + 10 * std::sin(angle + turn), 0, 1,
                           static_cast<D3DCOLOR>(random()), 0, 0});
  }
  const auto sprite = random_texture(device, 64, 64);
  time("Draw: full-screen bilinear quad from 720p", screen, random_texture(device, 1280, 720).get(),
       D3DTEXF_LINEAR, FALSE);
  time("Draw: 2,000 modulated, blended 64x64 sprites", upright, sprite.get(), D3DTEXF_POINT, TRUE);
  time("Draw: the same, rotated and filtered", rotated, sprite.get(), D3DTEXF_LINEAR, TRUE);
  time("Draw: 20,000 blended Gouraud triangles", triangles, nullptr, D3DTEXF_POINT, TRUE);
}

}  // namespace
}  // namespace bench

int main() {
  using namespace bench;
  HWND window = nullptr;
#ifdef _WIN32
  window = CreateWindowA("static", "", WS_POPUP, 0, 0, 64, 64, nullptr, nullptr, nullptr, nullptr);
#endif
  const auto device = make_device(window, {1920, 1080});
  const Timer timer(*device);
  for (const Workload& w : twelve_workloads()) {
    try {
      const Ring ring(device.get(), w, kFrames);
      timer.time(w.name, [&](size_t turn) { ring.start(turn); });
    } catch (const std::runtime_error&) {
      std::printf("0\t%s\n", w.name.c_str());  // Wine lacks some formats
    }
  }
  time_draws(*device, timer);
}
