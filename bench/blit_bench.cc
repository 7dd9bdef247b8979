// StretchRect beside its peers. Prints Markdown tables; docs/performance.md says how to read them.
#include <soft9/soft9.h>

#include <CLI/CLI.hpp>
#include <cstdio>
#include <map>

#include "peers.h"
#include "rig.h"

namespace bench {
namespace {

struct Options {
  int rounds = 9;
  std::string match;
  bool verbose = false;
};

Com<IDirect3DDevice9> device_with_threads(const char* threads) {
  soft9_set_setting("threads", threads);
  return make_device();
}

// The peers work on the very memory that soft9 does.
Task task_for(const Workload& w, const Blit& blit) {
  D3DSURFACE_DESC desc{};
  blit.src->GetDesc(&desc);
  return {Picture::in(memory_of(blit.src.get()), w.from, static_cast<int>(desc.Height), w.src_at, w.src),
          Picture::in(memory_of(blit.dst.get()), w.to, 0, w.dst_at, w.dst), w.filter == D3DTEXF_LINEAR};
}

const Contender& fastest(const std::vector<Contender>& all, size_t begin, size_t end) {
  return *std::ranges::min_element(&all[begin], all.data() + end, {}, &Contender::seconds);
}

void against_peers(const std::vector<Workload>& workloads, const Options& options) {
  const auto one = device_with_threads("1");
  const auto two = device_with_threads("2");
  std::printf(
      "| Workload | Best peer | Peer, ms | soft9, ms | Floor, ms | 1 thread | 2 threads "
      "|\n|---|---|--:|--:|--:|--:|--:|\n");
  std::vector<double> alone, together;
  for (const Workload& w : workloads) {
    if (w.name.find(options.match) == std::string::npos) continue;
    const Blit on_one(one.get(), w), on_two(two.get(), w);
    const Task task = task_for(w, on_one);
    std::vector<Contender> all{{"soft9", [&] { on_one.run(); }}, {"soft9, 2 threads", [&] { on_two.run(); }}};
    add_floors(task, all);
    const size_t first_peer = all.size();
    for (const auto add : {add_libyuv, add_pixman, add_swscale, add_opencv, add_sdl}) add(task, all);
    race(all, options.rounds);

    const Contender& peer = fastest(all, first_peer, all.size());
    alone.push_back(peer.seconds / all[0].seconds);
    together.push_back(peer.seconds / all[1].seconds);
    std::printf("| %s | %s | %.3f | %.3f | %.3f | %.2fx | %.2fx |\n", w.name.c_str(), peer.name.c_str(),
                peer.seconds * 1e3, all[0].seconds * 1e3, fastest(all, 2, first_peer).seconds * 1e3,
                alone.back(), together.back());
    if (options.verbose)
      for (const Contender& c : all)
        std::fprintf(stderr, "  %8.3f ms  %s\n", c.seconds * 1e3, c.name.c_str());
  }
  std::printf("| **Geometric mean** | | | | | **%.2fx** | **%.2fx** |\n\n", geometric_mean(alone),
              geometric_mean(together));
}

// Peers can start a YUV rectangle only on a chroma sample, so those are even.
std::vector<Workload> odd_workloads() {
  const std::pair<const char*, D3DFORMAT> formats[] = {{"XRGB", D3DFMT_X8R8G8B8}, {"NV12", kNv12},
                                                       {"R5G6B5", D3DFMT_R5G6B5}, {"YV12", kYv12},
                                                       {"XRGB", D3DFMT_X8R8G8B8}, {"YUY2", D3DFMT_YUY2}};
  std::mt19937 random(9);
  const auto between = [&](int low, int high) { return low + static_cast<int>(random() % (high - low)); };
  std::vector<Workload> result;
  for (size_t i = 0; i < 30; ++i) {
    const auto& [name, format] = formats[i % std::size(formats)];
    const int step = format > 255 ? 2 : 1;
    Workload w{"",
               format,
               {between(200, 2600) | 1, between(150, 1500) | 1},
               {between(200, 2600) | 1, between(150, 1500) | 1},
               i % 5 == 4 ? D3DTEXF_POINT : D3DTEXF_LINEAR};
    w.src_at = {between(1, 9) * step, between(1, 9) * step};
    w.dst_at = {between(1, 17), between(1, 17)};
    const auto text = [](Size s) { return std::to_string(s.width) + "x" + std::to_string(s.height); };
    w.name = name + std::string(w.filter == D3DTEXF_POINT ? " point " : " linear ") + text(w.src) + " to " +
             text(w.dst);
    result.push_back(w);
  }
  return result;
}

void format_pairs(const Options& options) {
  std::map<std::string, D3DFORMAT> formats;
#define NAMED(name) formats[#name] = D3DFMT_##name
  NAMED(A8R8G8B8), NAMED(X8R8G8B8), NAMED(A8B8G8R8), NAMED(X8B8G8R8), NAMED(R8G8B8), NAMED(R5G6B5),
      NAMED(X1R5G5B5);
  NAMED(A1R5G5B5), NAMED(A4R4G4B4), NAMED(A2R10G10B10), NAMED(A2B10G10R10), NAMED(G16R16),
      NAMED(A16B16G16R16);
  NAMED(R16F), NAMED(G16R16F), NAMED(A16B16G16R16F), NAMED(R32F), NAMED(G32R32F), NAMED(R3G3B2), NAMED(A8);
  NAMED(A8R3G3B2), NAMED(X4R4G4B4), NAMED(L8), NAMED(A8L8), NAMED(A4L4), NAMED(L16);
  for (const std::string name : {"YUY2", "UYVY", "NV12", "YV12", "I420", "AYUV", "P010", "P016"})
    formats[name] = static_cast<D3DFORMAT>(MAKEFOURCC(name[0], name[1], name[2], name[3]));

  const auto device = device_with_threads("1");
  const Com<IDirect3D9> direct3d(Direct3DCreate9(D3D_SDK_VERSION));
  Workload w = twelve_workloads()[1];
  const Blit reference(device.get(), w);
  std::vector<std::pair<double, std::string>> ratios;
  for (const auto& [from_name, from] : formats) {
    for (const auto& [to_name, to] : formats) {
      const std::string name = std::string(from_name).append(" to ").append(to_name);
      if (name.find(options.match) == std::string::npos ||
          FAILED(direct3d->CheckDeviceFormatConversion(0, D3DDEVTYPE_HAL, from, to)) ||
          FAILED(direct3d->CheckDeviceFormat(0, D3DDEVTYPE_HAL, D3DFMT_X8R8G8B8, D3DUSAGE_RENDERTARGET,
                                             D3DRTYPE_SURFACE, to)))
        continue;
      w.from = from;
      w.to = to;
      const Blit blit(device.get(), w);
      std::vector<Contender> both{{"", [&] { blit.run(); }}, {"", [&] { reference.run(); }}};
      race(both, 2);
      ratios.emplace_back(both[0].seconds / both[1].seconds, name);
    }
  }
  std::ranges::sort(ratios, std::greater());
  std::printf("%zu format pairs, as multiples of XRGB's time: median %.2fx; %td over 4x. The slowest:\n\n",
              ratios.size(), ratios[ratios.size() / 2].first,
              std::ranges::count_if(ratios, [](const auto& r) { return r.first > 4; }));
  for (size_t i = 0; i < ratios.size() && (i < 3 || options.verbose); ++i)
    std::printf("- %s: %.2fx\n", ratios[i].second.c_str(), ratios[i].first);
  std::printf("\n");
}

void small_copy(const Options& options) {
  constexpr int kCalls = 2000;
  const auto device = device_with_threads("2");
  // As part of a larger surface, and as a whole one, which libyuv copies as a single row.
  for (const POINT at : {POINT{96, 0}, POINT{0, 0}}) {
    const Workload w{"", D3DFMT_X8R8G8B8, {32, 32}, {32, 32}, D3DTEXF_NONE, D3DFMT_X8R8G8B8, at, at};
    const Blit blit(device.get(), w);
    std::vector<Contender> once{{"soft9", [&] { blit.start(); }}};
    add_libyuv(task_for(w, blit), once);
    for (Contender& c : once)
      c.run = [run = c.run] {
        for (int i = 0; i < kCalls; ++i) run();
      };
    race(once, options.rounds);
    std::printf("A 32x32 copy, %s: soft9 %.0f ns, libyuv %.0f ns; %.2f times its time.\n",
                at.x ? "sub-rect" : "whole surface", once[0].seconds / kCalls * 1e9,
                once[1].seconds / kCalls * 1e9, once[0].seconds / once[1].seconds);
  }
  std::printf("\n");
}

void growth(const Options& options) {
  const auto device = device_with_threads("1");
  std::printf("| At ten times the pixels | soft9 grows | The floor grows | Ratio |\n|---|--:|--:|--:|\n");
  for (const size_t index : {1, 2, 6, 9}) {
    Workload w = twelve_workloads()[index];
    std::array<double, 2> times{}, floors{};
    for (size_t large = 0; large < 2; ++large) {
      const Blit blit(device.get(), w);
      std::vector<Contender> all{{"soft9", [&] { blit.run(); }}};
      add_floors(task_for(w, blit), all);
      race(all, options.rounds);
      times[large] = all[0].seconds;
      floors[large] = fastest(all, 1, all.size()).seconds;
      for (int* side : {&w.src.width, &w.src.height, &w.dst.width, &w.dst.height})
        *side = static_cast<int>(*side * std::sqrt(10.0) / 2) * 2;
    }
    std::printf("| %s | %.1fx | %.1fx | %.2f |\n", w.name.c_str(), times[1] / times[0], floors[1] / floors[0],
                times[1] / times[0] / (floors[1] / floors[0]));
  }
  std::printf("\n");
}

}  // namespace
}  // namespace bench

int main(int argc, char** argv) try {
  using namespace bench;
  Options options;
  std::vector<std::string> suites{"main", "odd", "pairs", "small", "growth"};
  CLI::App app("StretchRect beside libyuv, pixman, libswscale, OpenCV and SDL2");
  app.add_option("suites", suites)->check(CLI::IsMember(suites));
  app.add_option("--match", options.match, "Only workloads whose name contains this");
  app.add_option("--rounds", options.rounds)->check(CLI::PositiveNumber);
  app.add_flag("--verbose", options.verbose, "Show every contender");
  CLI11_PARSE(app, argc, argv);

  std::printf("Instruction set: %s\n\n", soft9_instruction_set(make_device().get()));
  for (const std::string& suite : suites) {
    if (suite == "main") against_peers(twelve_workloads(), options);
    if (suite == "odd") against_peers(odd_workloads(), options);
    if (suite == "pairs") format_pairs(options);
    if (suite == "small") small_copy(options);
    if (suite == "growth") growth(options);
  }
  return 0;
} catch (const std::exception& error) {
  std::fprintf(stderr, "%s\n", error.what());
  return 1;
}
