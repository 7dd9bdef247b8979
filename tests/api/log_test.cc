#include <filesystem>
#include <fstream>

#include "support/api.h"

namespace {

class Log : public Api {
 protected:
  // What follows the lines that say who is logging, and with which settings.
  static std::vector<std::string> logged(const std::function<void()>& calls) {
    std::vector<std::string> lines = whole_log(calls);
    lines.erase(lines.begin(), std::ranges::find_if(lines, [](const std::string& line) {
                  return line.starts_with("soft9: [");
                }));
    return lines;
  }

  // The lines that the calls leave in a log file, once that has ended.
  static std::vector<std::string> whole_log(const std::function<void()>& calls) {
    const std::string name =
        testing::TempDir() + "soft9 100%s " + std::to_string(std::random_device()()) + "-\u00E9.log";
    const std::filesystem::path path(std::u8string(name.begin(), name.end()));
    EXPECT_OK(soft9_set_setting("log_file", name.c_str()));
    calls();
    soft9_set_setting("log_file", nullptr);
    std::vector<std::string> lines;
    std::ifstream file(path);
    for (std::string line; std::getline(file, line);) lines.push_back(line);
    file.close();
    EXPECT_TRUE(std::filesystem::remove(path));
    return lines;
  }
};

TEST_F(Log, NamesMethodRuleAndValues) {
  const Surface a = plain(8, 8), b = target(16, 16);
  const auto on_stderr = [&](const char* level) {
    soft9_set_setting("log", level);
    testing::internal::CaptureStderr();
    device->StretchRect(a, Area(0, 0, 9, 8), b, nullptr, D3DTEXF_NONE);
    copy(a, b);
    std::string text = testing::internal::GetCapturedStderr();
    std::erase(text, '\r');
    return text;
  };
  const std::string message = "StretchRect: the rectangle is not inside the surface ({0, 0, 9, 8} in 8x8)";
  EXPECT_EQ(on_stderr("off"), "");
  EXPECT_EQ(soft9_last_refusal_message(), message);
  EXPECT_NE(on_stderr("calls").find("blit A8R8G8B8 8x8 to A8R8G8B8 16x16: route point, "), std::string::npos);
  testing::internal::CaptureStderr();
  soft9_set_setting("log", "off");  // itself a call
  testing::internal::GetCapturedStderr();
  EXPECT_EQ(on_stderr("refusals"), "soft9: [rect-outside] " + message + "\n");
}

TEST_F(Log, StartsWithTheVersionTheProgramAndWhatIsNotTheDefault) {
  soft9_set_setting("max_fps", "30");
  soft9_set_setting("yuv", "auto");
  const auto lines = whole_log([] {});
  ASSERT_GE(lines.size(), 3U);
  EXPECT_TRUE(lines[0].starts_with(std::string("soft9: version ") + soft9_version())) << lines[0];
  EXPECT_NE(lines[0].find("api_tests"), std::string::npos) << lines[0];
  EXPECT_NE(lines[1].find(soft9_instruction_set(device)), std::string::npos) << lines[1];
  EXPECT_EQ(std::ranges::count(lines, "soft9: max_fps = 30, from the program"), 1);
  EXPECT_EQ(std::ranges::count(lines, "soft9: yuv = auto, from the program"), 0);
}

TEST_F(Log, ASummaryIsShortAndNamesWhatTookTheTime) {
  const auto lines = whole_log([&] {
    soft9_set_setting("log", "summary");
    open();
    const Surface big = target(256, 256, kArgb, 4);
    device->SetRenderTarget(0, big);
    device->SetFVF(D3DFVF_XYZRHW);
    const float triangle[][4] = {{0, 0, 0, 1}, {250, 9, 0, 1}, {9, 250, 0, 1}};
    for (int frame = 0; frame < 20; ++frame) {
      device->BeginScene();
      for (int i = 0; i < 3; ++i)
        device->DrawPrimitiveUP(D3DPT_TRIANGLELIST, 1, triangle, sizeof triangle[0]);
      device->EndScene();
      device->EndScene();
      device->Present(nullptr, nullptr, nullptr, nullptr);
    }
    read(big);
    soft9_set_setting("log", nullptr);
  });
  std::string all;
  for (const std::string& line : lines) all += line + '\n';
  EXPECT_LT(lines.size(), 40U) << all;
  for (const char* words : {" frames, median ", "3 draws of 3 primitives", "Time by stage", "256x256",
                            "not narrow for ", "20  [outside-scene]"})
    EXPECT_NE(all.find(words), std::string::npos) << words << " is not in\n" << all;
}

TEST_F(Log, HasOneLineForEachCauseAndCountsAtTheEnd) {
  const Surface surface = plain(8, 8);
  const auto lines = logged([&] {
    for (int i = 0; i < 500; ++i) device->ColorFill(surface, Area(0, 0, 9 + i, 8), 0);
    device->EndScene();
  });
  const std::string outside =
      "[rect-outside] ColorFill: the rectangle is not inside the surface ({0, 0, 9, 8} in 8x8)";
  EXPECT_EQ(lines, (std::vector<std::string>{"soft9: " + outside,
                                             "soft9: [outside-scene] EndScene: there is no open scene",
                                             "soft9: 500 times in all: " + outside}));
}

TEST_F(Log, SpellsEachUnknownFourCc) {
  const auto lines = logged([&] {
    Surface surface;
    for (const char* letters : {"NV24", "Y410", "NV24"})
      device->CreateOffscreenPlainSurface(8, 8, four_cc(letters), D3DPOOL_DEFAULT, surface.out(), nullptr);
  });
  ASSERT_EQ(lines.size(), 3U);
  EXPECT_TRUE(lines[0].ends_with("(NV24)")) << lines[0];
  EXPECT_TRUE(lines[1].ends_with("(Y410)")) << lines[1];
}

TEST_F(Log, SaysNothingOfProbes) {
  const Texture one_level = texture(4, 4);
  EXPECT_EQ(logged([&] { probe(one_level); }), std::vector<std::string>());
}

TEST_F(Log, StaysOnStderrIfTheFileCannotBeOpened) {
  testing::internal::CaptureStderr();
  soft9_set_setting("log_file", "no such folder/soft9.log");
  device->EndScene();
  soft9_set_setting("log_file", nullptr);
  const std::string said = testing::internal::GetCapturedStderr();
  EXPECT_NE(said.find("No such file or directory: no such folder/soft9.log"), std::string::npos) << said;
  EXPECT_NE(said.find("[outside-scene]"), std::string::npos) << said;
}

}  // namespace
