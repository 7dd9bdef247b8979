// What draw_bench draws. A Scene fills a 1920x1080 target, and starts from the device's default state.
#pragma once

#include <functional>

#include "rig.h"

namespace bench {

// The calls between BeginScene and EndScene. It owns whatever they use.
using Frame = std::function<void(size_t turn)>;

struct Scene {
  std::string name;
  std::function<Frame(IDirect3DDevice9&)> prepare;  // makes the resources and sets the state; not timed
  DWORD clears = 0;                                 // what each frame starts by clearing
  D3DFORMAT depth = D3DFMT_UNKNOWN, target = D3DFMT_X8R8G8B8;
  D3DMULTISAMPLE_TYPE samples = D3DMULTISAMPLE_NONE;  // a multisampled frame ends with a resolve
  const char* vertex_shader = nullptr;
  const char* pixel_shader = nullptr;
};

inline constexpr D3DCOLOR kSky = 0xFF9DB8D8;  // the colour of clears and of fog

std::vector<Scene> scenes_2d();
std::vector<Scene> scenes_of_pixel_shaders();
std::vector<Scene> scenes_3d();
std::vector<Scene> scenes_of_states();
std::vector<Scene> cliffs();  // each is followed by "NAME [twin]"

// A whole frame, with its own targets and clears, on a device of its own. It ends with a Present.
class Game;
struct GameScene {
  std::string name;
  std::unique_ptr<Game> (*start)(IDirect3DDevice9&);
};
inline constexpr Size kGameSize{1280, 720};
std::vector<GameScene> games();

inline void set_filters(IDirect3DDevice9& device, DWORD sampler, DWORD filter, DWORD mips = D3DTEXF_NONE) {
  device.SetSamplerState(sampler, D3DSAMP_MAGFILTER, filter);
  device.SetSamplerState(sampler, D3DSAMP_MINFILTER, filter);
  device.SetSamplerState(sampler, D3DSAMP_MIPFILTER, mips);
}

}  // namespace bench
