#include "runtime/resource.h"

#include <bit>

namespace soft9 {

Resource::Resource(const Description& description, RowPadding padding) : description_(description) {
  const Size size = description.size;
  const Format& format = *description.format;
  const auto full_chain = static_cast<int>(
      std::bit_width(static_cast<unsigned>(std::max({size.width, size.height, description.slices}))));
  if (description.usage.automatic_mips) {
    description_.levels = 1;
    stored_levels_ = format.renderable() ? full_chain : 1;
  } else {
    stored_levels_ = description_.levels =
        description.levels == 0 ? full_chain : std::min(description.levels, full_chain);
  }

  // Programs rely on Windows' layout: levels follow each other without gaps, and faces start on 16 bytes.
  // There the blocks of an ATI level that is not whole blocks run into the next level; in DEFAULT they do
  // not.
  uint64_t offset = 0, end = 0;
  dirty_slices = {0, description.slices};
  surfaces_.reserve(static_cast<size_t>(description.faces()) * stored_levels_);
  for (int face = 0; face < description.faces(); ++face) {
    offset = round_up(offset, 16);
    dirty[face] = Rect::of(size);
    for (int level = 0; level < stored_levels_; ++level) {
      const Size part{std::max(size.width >> level, 1), std::max(size.height >> level, 1)};
      const size_t pitch =
          padding == RowPadding::None ? row_bytes(format, part.width) : standard_pitch(format, part.width);
      const int slices = std::max(description.slices >> level, 1);
      const uint64_t slice_pitch = image_bytes(format, pitch, part.height);
      surfaces_.push_back({this, face, level, part, pitch, offset, slices, slice_pitch});
      const uint64_t locked_bytes = surfaces_.back().locked_slice_pitch() * slices;
      end = std::max(end, offset + std::max(slice_pitch * slices, locked_bytes));
      offset = description.pool == Pool::Default ? end : offset + locked_bytes;
    }
  }
  sample_stride_ = description.samples > 1 ? round_up(end, kCacheLine) : end;
}

}  // namespace soft9
