// Frames from a file: one for a picture, any number for video.
#pragma once

#include <memory>
#include <optional>

#include "cli/input.h"
#include "format/image.h"

namespace soft9::cli {

struct StreamInfo {
  const Format* format = nullptr;
  Size size;
  double pixel_aspect = 1;
  double frames_a_second = 25;
  bool full_range = false;
  bool opaque = false;        // even if the format has alpha
  bool keeps_format = false;  // a DDS file's format is also the default for a DDS result

  // Whole chroma samples and blocks, so that none of the file's is lost.
  [[nodiscard]] Size surface_size() const {
    return {round_up(size.width, format->grid().width), round_up(size.height, format->grid().height)};
  }
};

class Source {
 public:
  Source() = default;
  Source(const Source&) = delete;
  Source& operator=(const Source&) = delete;
  virtual ~Source() = default;

  // Fills an image of info.surface_size(). False at the end; an error if the end is inside a frame.
  virtual bool read(const Image& frame) = 0;

  StreamInfo info;
};

// Each reads its header at once.
std::unique_ptr<Source> open_y4m(Input& input);
std::unique_ptr<Source> open_dds(Input& input);
std::unique_ptr<Source> open_raw(Input& input, const Format& format, Size size);
std::unique_ptr<Source> open_picture(Input& input);  // null if it is no PNG, JPEG, BMP or TGA

// By its first bytes, whatever its name.
std::unique_ptr<Source> open_source(Input& input);

// Files hold frames with nothing between their rows. Calls visit(row) for each, in the file's order.
template <class Visit>
void for_each_stored_row(const Image& frame, Size size, const Visit& visit) {
  const Format& format = *frame.format;
  const size_t bytes = format.planes() > 1 ? static_cast<size_t>(size.width) * format.channels[kLuma].stride
                                           : row_bytes(format, size.width);
  for (int y = 0; y < divide_up(size.height, format.block.height); ++y)
    visit(std::span(frame.plane(0).row(y), bytes));
  for (int p = 1; p < format.planes(); ++p)
    for (int y = 0; y < divide_up(size.height, 2); ++y)
      visit(std::span(frame.plane(p).row(y),
                      static_cast<size_t>(divide_up(size.width, 2)) * format.channels[kChromaU].stride));
}

// Fills `row`, or reports frame `number` as cut short.
void read_frame_part(Input& input, std::span<uint8_t> row, int64_t number);

}  // namespace soft9::cli
