// StretchRect beside its peers.
#include <CLI/CLI.hpp>
#include <cstdio>

#include "suites.h"

int main(int argc, char** argv) try {
  using namespace bench;
  Options options;
  std::vector<std::string> suites{"main",   "common", "simple", "odd",   "resize",
                                  "player", "pairs",  "small",  "growth"};
  CLI::App app("StretchRect beside libyuv, pixman, libswscale, OpenCV, SDL2 and zimg");
  app.add_option("suites", suites)->check(CLI::IsMember(suites));
  app.add_option("--match", options.match, "Only workloads whose name contains this");
  app.add_option("--rounds", options.rounds)->check(CLI::PositiveNumber);
  app.add_option("--frames", options.frames, "In the ring; the warm column is a ring of one")
      ->check(CLI::Range(4, 16));
  app.add_option("--seed", options.seed, "For other odd sizes");
  app.add_flag("--verbose", options.verbose, "Show every contender");
  CLI11_PARSE(app, argc, argv);

  soft9_set_setting("memory_mb", "8192");
  soft9_set_setting("yuv", "bt601");  // as the peers are set up
  std::printf("Instruction set: %s\n\n", soft9_instruction_set(make_device().get()));
  for (const std::string& suite : suites) {
    if (suite == "main") against_peers(twelve_workloads(), options);
    if (suite == "common") against_peers(common_workloads(), options);
    if (suite == "simple") against_peers(simple_workloads(), options);
    if (suite == "odd") against_peers(odd_workloads(options.seed), options);
    if (suite == "resize") against_peers(resizing_workloads(), options);
    if (suite == "player") player(options);
    if (suite == "pairs") format_pairs(options);
    if (suite == "small") small_copy(options);
    if (suite == "growth") growth(options);
  }
  return 0;
} catch (const std::exception& error) {
  std::fprintf(stderr, "%s\n", error.what());
  return 1;
}
