// What a profile offers, as Markdown tables, from the answers of the public API.
#include <iomanip>
#include <iostream>
#include <vector>

#include "cli/commands.h"
#include "cli/session.h"

namespace soft9::cli {
namespace {

void print_row(const std::vector<std::string>& cells, const std::vector<std::string>& headings) {
  for (size_t i = 0; i < cells.size(); ++i)
    std::cout << "| " << std::left << std::setw(static_cast<int>(headings[i].size())) << cells[i] << ' ';
  std::cout << "|\n";
}

void print_headings(const std::vector<std::string>& headings) {
  print_row(headings, headings);
  for (const std::string& heading : headings) std::cout << '|' << std::string(heading.size() + 2, '-');
  std::cout << "|\n";
}

void print_kinds() {
  const std::vector<std::string> headings{"From \\ to ", "texture", "rt-texture", "rt     ", "plain"};
  const std::string kinds[] = {"texture", "rt-texture", "rt", "plain"};
  print_headings(headings);
  for (const std::string& from : kinds) {
    std::vector<std::string> row{from};
    for (const std::string& to : kinds)
      row.emplace_back(objection_to({from + " 8x8", to + " 4x4"}).empty() ? "stretch"
                       : objection_to({from, to}).empty()                 ? "copy"
                                                                          : "-");
    print_row(row, headings);
  }
}

void print_formats(IDirect3D9& direct3d) {
  const auto offered = [&](const Format& format, DWORD usage, D3DRESOURCETYPE type) {
    return direct3d.CheckDeviceFormat(0, D3DDEVTYPE_HAL, D3DFMT_X8R8G8B8, usage, type, id_of(format)) ==
           D3D_OK;
  };
  const auto mark = [](bool yes) { return yes ? "yes" : "-"; };
  const std::vector<std::string> headings{"Format       ", "Plain",      "Texture",    "Target",
                                          "Depth",         "2x, 4x, 8x", "Converts to"};
  print_headings(headings);
  for (const Format& format : kFormats) {
    std::string exceptions;
    bool converts = false;
    for (const Format& to : kFormats) {
      if (to == format || !to.takes_conversions() || !offered(to, D3DUSAGE_RENDERTARGET, D3DRTYPE_SURFACE))
        continue;
      if (SUCCEEDED(direct3d.CheckDeviceFormatConversion(0, D3DDEVTYPE_HAL, id_of(format), id_of(to)))) {
        converts = true;
      } else {
        exceptions.append(exceptions.empty() ? " but " : ", ").append(to.name);
      }
    }
    const bool multisampled = SUCCEEDED(direct3d.CheckDeviceMultiSampleType(
        0, D3DDEVTYPE_HAL, id_of(format), TRUE, D3DMULTISAMPLE_8_SAMPLES, nullptr));
    print_row({std::string(format.name), mark(offered(format, 0, D3DRTYPE_SURFACE)),
               mark(offered(format, 0, D3DRTYPE_TEXTURE)),
               mark(offered(format, D3DUSAGE_RENDERTARGET, D3DRTYPE_SURFACE)),
               mark(offered(format, D3DUSAGE_DEPTHSTENCIL, D3DRTYPE_SURFACE)), mark(multisampled),
               converts ? "any target" + exceptions : "-"},
              headings);
  }
}

}  // namespace

void print_caps(const std::string& profile) {
  apply_profile(profile);
  const Session session;
  D3DCAPS9 caps{};
  check(session.device->GetDeviceCaps(&caps));
  std::cout << "Profile " << current_setting("profile") << ", with StretchRect filters: point"
            << (caps.StretchRectFilterCaps & D3DPTFILTERCAPS_MAGFLINEAR ? ", linear" : "") << "\n\n";
  print_kinds();
  std::cout << '\n';
  print_formats(*session.direct3d);
}

}  // namespace soft9::cli
