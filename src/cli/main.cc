#include <soft9/soft9.h>

#include <CLI/CLI.hpp>
#include <csignal>
#include <iostream>

#include "cli/words.h"

namespace soft9::cli {
namespace {

constexpr const char* kRectHelp = "LEFT,TOP,RIGHT,BOTTOM or WxH+X+Y";
constexpr const char* kProfileHelp = "windows, wine, documented, dx9.0 or dx8";

void apply_profile(const std::string& name) {
  const std::string word = plain_word(name);
  if (!std::ranges::count(kProfileNames, word) || FAILED(soft9_set_setting("profile", word.c_str())))
    fail("'", name, "' is not a value for --profile: choose ", kProfileHelp);
}

void add_input_options(CLI::App& command, InputOptions& options) {
  command.add_option("IN", options.name, "A picture, a video or raw frames; - is standard input")->required();
  command.add_option("--filter", options.filter,
                     "linear (the default), smooth (for large shrinks), point or none");
  command.add_option("--src-rect", options.rect, kRectHelp);
  auto* const format = command.add_option("--in-format", options.raw_format,
                                          "The format of raw frames, such as NV12 or rgb24");
  command.add_option("--in-size", options.raw_size, "The size of raw frames, WxH")->needs(format);
  format->needs("--in-size");
  command.add_option("--yuv,--matrix", options.matrix,
                     "bt601, bt709 or bt2020; add -full for full range. By default the input's tags, or else "
                     "its size, decide");
  command.add_option("--rate", options.rate, "Frames a second; by default the input's, or 25");
  command.add_option_function<std::string>("--profile", apply_profile, kProfileHelp);
  command.add_option("--frames", options.frames, "Stop after this many")
      ->check(CLI::Range(int64_t{1}, INT64_MAX).description(""));
}

void add_stretch(CLI::App& app, InputOptions& input, StretchOptions& options) {
  CLI::App& command = *app.add_subcommand("stretch", "Scale and convert a picture or a video");
  add_input_options(command, input);
  command
      .add_option("OUT", options.output,
                  ".png, .jpg, .bmp, .tga or .dds, numbered at a %03d; .y4m; .raw or - for raw frames")
      ->required();
  command.add_option("--size", options.size,
                     "WxH, Wx, xH or N%; by default the input's, corrected to its display aspect ratio");
  command.add_option("--dst-rect", options.rect, kRectHelp);
  command.add_flag("--letterbox", options.letterbox, "Keep the aspect ratio, with black bars");
  command.add_option("--format,--out-format", options.format,
                     "The target's format; by default X8R8G8B8, or A8R8G8B8 with alpha");
  command.add_flag("--y4m", options.y4m, "Write Y4M whatever OUT's name is, as for a pipe to FFmpeg");
  command.callback([&] { stretch(input, options); });
}

void add_explain(CLI::App& app, ExplainOptions& options) {
  CLI::App& command = *app.add_subcommand(
      "explain", "Say whether each profile accepts a StretchRect, and if not, by which rule");
  command.add_option("SOURCE", options.source, "Such as plain,NV12,720x480")->required();
  command.add_option("DESTINATION", options.destination, "Such as rt,X8R8G8B8,1280x720,4x; or same")
      ->required();
  command.add_option("--src-rect", options.src_rect, kRectHelp);
  command.add_option("--dst-rect", options.dst_rect, kRectHelp);
  command.add_option("--filter", options.filter, "none (the default), point or linear");
  command.add_flag("--in-scene", options.in_scene, "Between BeginScene and EndScene");
  command.add_flag("--ex", options.extended, "On a Direct3D 9Ex device");
  command.footer(
      "A surface is any of these, in any order:\n"
      "  kind     plain (the default), rt, texture, rt-texture, backbuffer, depth, depth-texture, "
      "auto-depth\n"
      "  format   X8R8G8B8 by default, or D24S8 for depth\n"
      "  size     256x256 by default\n"
      "  pool     default, managed, systemmem, scratch\n"
      "  other    2x, 4x or 8x samples; discard");
  command.callback([&] { explain(options); });
}

int run(int argc, char** argv) {
  CLI::App app("Direct3D 9's StretchRect, on the CPU", "soft9");
  app.set_version_flag("--version", std::string("soft9 ") + soft9_version());
  app.ignore_case()->require_subcommand(1)->option_defaults()->ignore_case();

  InputOptions input;
  StretchOptions stretch_options;
  ExplainOptions explain_options;
  add_stretch(app, input, stretch_options);
  add_input_options(
      *app.add_subcommand("play", "Show a picture or a video in a window; space pauses, Q quits")
           ->callback([&] { play(input); }),
      input);
  add_explain(app, explain_options);
  app.add_subcommand("caps", "Print the kinds of surface and the formats that a profile offers")
      ->callback(print_caps)
      ->add_option_function<std::string>("--profile,PROFILE_NAME", apply_profile, kProfileHelp);
  if (argc == 1) {
    std::cerr << app.help();
    return 2;
  }
  try {
    app.parse(argc, argv);
  } catch (const CLI::ParseError& error) {
    return app.exit(error) == 0 ? 0 : 2;
  }
  return 0;
}

}  // namespace
}  // namespace soft9::cli

int main(int argc, char** argv) {
  // Both become errors from write().
  std::signal(SIGPIPE, SIG_IGN);
  std::signal(SIGXFSZ, SIG_IGN);
  std::ios::sync_with_stdio(false);
  av_log_set_callback(soft9::cli::keep_av_error);
  try {
    const int status = soft9::cli::run(argc, argv);
    if (!std::cout.flush() && errno != EPIPE)
      soft9::cli::fail("cannot write to standard output: ", std::strerror(errno));
    return status;
  } catch (const soft9::cli::ClosedPipe&) {
    return 0;
  } catch (const std::bad_alloc&) {
    std::cerr << "soft9: out of memory\n";
  } catch (const std::exception& error) {
    std::cerr << "soft9: " << error.what() << '\n';
  }
  return 1;
}
