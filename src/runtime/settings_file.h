// Reads soft9.conf into names and values, without knowing what they mean.
#pragma once

#include <string>
#include <vector>

namespace soft9 {

struct SettingLine {
  std::string name, value;
  int number;  // from 1
};

struct SettingsFile {
  std::vector<SettingLine> lines;
  std::vector<std::string> faults;  // each says where it is
};

// A file that is not there is an empty one.
SettingsFile read_settings_file(const std::string& path);

// Without blanks around it, and then without a pair of quotes. cmd.exe keeps the space in
// "set SOFT9_LOG=calls && app" and the quotes around a value, and scripts saved on Windows keep a CR.
std::string_view unwrapped(std::string_view text);

}  // namespace soft9
