// Seeded scenes against the float64 renderer, across machines, and across routes.
#include <filesystem>
#include <fstream>

#include "random/generators.h"

namespace {

// Runs a script, and then whatever judges its picture. A refused call is a fault too.
Outcome play(IDirect3DDevice9* device, Script script, const Case& which, Drawn drawn,
             const std::function<std::string(Scene&)>& judge) {
  Scene scene(device, which, drawn);
  std::string fault;
  bool threw = false;
  try {
    script(scene);
    fault = judge(scene);
  } catch (const std::exception& error) {
    fault = error.what();
    threw = true;
  }
  return {fault, scene.record(), scene.steps(), threw};
}

// Whether two devices give the same target, each byte within the tolerance, and equal depths.
Outcome agree(IDirect3DDevice9* first, IDirect3DDevice9* second, Script script, const Case& which,
              int tolerance) {
  // Routes may differ in whether they store a pixel that blends to nothing.
  const auto unused = tolerance > 0 ? Scene::UnusedBits::LeftOut : Scene::UnusedBits::Kept;
  std::vector<uint8_t> wanted;
  std::vector<double> depths;
  Outcome outcome = play(first, script, which, Drawn::ByDevice, [&](Scene& scene) {
    wanted = scene.target_bytes(unused);
    depths = scene.depths_or_stencils();
    return "";
  });
  if (!outcome.fault.empty()) return outcome;
  return play(second, script, which, Drawn::ByDevice, [&](Scene& scene) -> std::string {
    const std::vector<uint8_t> got = scene.target_bytes(unused);
    if (scene.depths_or_stencils() != depths) return "the depths or stencil values differ";
    if (got == wanted) return "";
    for (size_t i = 0; i < got.size(); ++i) {
      if (std::abs(got[i] - wanted.at(i)) <= tolerance) continue;
      return "byte " + std::to_string(i) + " is " + number_text(wanted[i]) + " on " +
             soft9_instruction_set(first) + ", then " + number_text(got[i]) + " on " +
             soft9_instruction_set(second);
    }
    return "";
  });
}

struct Family {
  const char* name;
  Script script;
  uint32_t seeds;
  double least_drawn = 0.25;  // of the pixels
};

void PrintTo(const Family& family, std::ostream* out) { *out << family.name; }

constexpr Family kFamilies[] = {
    {"Lighting", draw_lit, 200},
    {"Sampling", draw_sampled, 300},
    {"Stages", draw_stages, 200},
    {"Merging", draw_merged, 200},
    {"Points", draw_points, 100},
    {"AllOfFixedFunction", draw_everything, 100},
    {"Quads", draw_quads, 300},
    {"Ps2Quads", draw_ps_2_quads, 100, 0.15},
    {"Vs11", draw_vs_1_1, 100},
    {"Vs2", draw_vs_2, 100},
    {"Vs30", draw_vs_3_0, 100},
    {"Ps11To13", draw_ps_1_1_to_1_3, 150},
    {"Ps14", draw_ps_1_4, 100},
    {"Ps2", draw_ps_2, 100},
    {"Ps30", draw_ps_3_0, 150},
    {"Lines", draw_lines, 120, 0.08},
    {"Outlines", draw_outlines, 80, 0.08},
    {"Multisampling", draw_multisampled, 80, 0.2},
    {"MultisampledQuads", draw_multisampled_quads, 100, 0.2},
    {"MultisampledShaders", draw_multisampled_shaders, 40},
    {"Anisotropy", draw_anisotropic, 120},
};

class RandomScenes : public Api, public testing::WithParamInterface<Family> {};

TEST_P(RandomScenes, AreWithinTwoOfTheRendererAndUnbiased) {
  renderer::Tally tally;
  const bool passed = holds_for_seeds(GetParam().seeds, [&](const Case& which) {
    return play(device, GetParam().script, which, Drawn::ByRendererToo,
                [&](Scene& scene) { return scene.judge(tally); });
  });
  const double decided = tally.decided / tally.drawn, drawn = tally.drawn / tally.pixels;
  RecordProperty("drawn", std::to_string(drawn));
  RecordProperty("decided", std::to_string(decided));
  if (!passed) return;
  EXPECT_GT(drawn, GetParam().least_drawn);
  EXPECT_GT(decided, 0.65);
  for (int c = 0; c < 4; ++c) {
    EXPECT_GT(tally.midtones[c] / tally.drawn, 0.2) << "channel " << c;
    EXPECT_NEAR(tally.errors[c] / tally.midtones[c], 0, 0.1) << "channel " << c;
  }
}

TEST_P(RandomScenes, HaveEqualBytesOnEveryMachine) {
  const Com<IDirect3DDevice9> usual = std::move(device);
  for (const auto& [simd, threads] : kMachines) {
    open_on(simd, threads);
    holds_for_seeds(GetParam().seeds / 2,
                    [&](const Case& which) { return agree(usual, device, GetParam().script, which, 0); });
  }
}

INSTANTIATE_TEST_SUITE_P(, RandomScenes, testing::ValuesIn(kFamilies), testing::PrintToStringParamName());

class RandomQuads : public Api {
 protected:
  Com<IDirect3DDevice9> with_routes(const char* routes) {
    EXPECT_OK(soft9_set_setting("routes", routes));
    open();
    return std::move(device);
  }

  // The log of drawing the first seeds.
  static std::string logged(IDirect3DDevice9* on, uint32_t seeds) {
    const std::string path = testing::TempDir() + "soft9-routes-" + std::to_string(std::random_device()());
    soft9_set_setting("log_file", path.c_str());
    soft9_set_setting("log", "calls");
    const auto finish = [](Scene& scene) {
      scene.target_bytes();
      return "";
    };
    for (uint32_t seed = 1; seed <= seeds; ++seed)
      EXPECT_EQ(play(on, draw_quads, {seed}, Drawn::ByDevice, finish).fault, "");
    soft9_set_setting("log", nullptr);
    soft9_set_setting("log_file", nullptr);
    std::string log;
    std::getline(std::ifstream(path), log, '\0');
    std::filesystem::remove(path);
    return log;
  }

  static int draws_by(const std::string& log, const std::string& route) {
    const std::string wanted = "route " + route;
    int count = 0;
    for (size_t at = log.find(wanted); at != std::string::npos; at = log.find(wanted, at + 1)) ++count;
    return count;
  }
};

// The textures are noise, so a route that took another texel would be far more than 1 away.
TEST_F(RandomQuads, AreWithinOneOfTheGeneralRoute) {
  const Com<IDirect3DDevice9> general = with_routes("general"), all = with_routes("all");
  for (const Script script : {draw_quads, draw_ps_2_quads, draw_multisampled_quads})
    holds_for_seeds(1500, [&](const Case& which) { return agree(general, all, script, which, 1); });
}

TEST_F(RandomQuads, AgreeOnAnAlphaTestBesideABorder) {
  const Com<IDirect3DDevice9> general = with_routes("general"), all = with_routes("all");
  EXPECT_EQ(agree(general, all, draw_quads, {15041}, 1).fault, "");
}

TEST_F(RandomQuads, ReachEveryRouteUnlessRoutesAreOff) {
  const std::string all = logged(with_routes("all"), 100), general = logged(with_routes("general"), 100);
  for (const char* route : {"narrow,", "narrow-upright,"}) {
    EXPECT_GE(draws_by(all, route), 10) << route;
    EXPECT_EQ(draws_by(general, route), 0) << route;
  }
}

}  // namespace
