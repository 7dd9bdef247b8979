// A stand-alone surface, or a texture with all its faces and levels, in one allocation.
#pragma once

#include <vector>

#include "blit/plan.h"
#include "platform/device_context.h"
#include "runtime/description.h"
#include "runtime/storage.h"

namespace soft9 {

class Resource;
struct DecodedPages;
enum class PassNumber : uint64_t {};

// One level of one face, or of a volume.
struct Surface {
  Resource* resource;
  int face;
  int level;
  Size size;
  size_t pitch;
  uint64_t offset;
  int slices;
  uint64_t slice_pitch;
  bool locked = false;
  std::unique_ptr<DeviceContext> dc;
  mutable Rect unlike_snapshot;  // what may have changed since it was copied there
  // What the draws of one pass may have written, which has yet to be noted. The pass may know of less.
  mutable Rect drawn;
  mutable PassNumber drawn_in{};

  [[nodiscard]] const Description& description() const;
  [[nodiscard]] const Format& format() const { return *description().format; }
  [[nodiscard]] Rect bounds() const { return Rect::of(size); }
  [[nodiscard]] Image image(int slice = 0) const;

  // Windows does not know ATI1's and ATI2's blocks, and locks them as if each pixel were a byte.
  [[nodiscard]] size_t locked_pitch() const {
    return format().family == Family::Ati ? round_up(static_cast<size_t>(size.width), 4) : pitch;
  }
  [[nodiscard]] uint64_t locked_slice_pitch() const {
    return format().family == Family::Ati ? uint64_t{locked_pitch()} * size.height : slice_pitch;
  }
};

enum class RowPadding { ToFourBytes, None };

class Resource {
 public:
  // Lays the surfaces out. `storage` must then be given bytes() bytes.
  explicit Resource(const Description& description, RowPadding padding = RowPadding::ToFourBytes);
  Resource(const Resource&) = delete;
  Resource& operator=(const Resource&) = delete;
  ~Resource() = default;

  [[nodiscard]] const Description& description() const { return description_; }
  [[nodiscard]] uint64_t bytes() const { return sample_stride_ * description_.samples; }
  [[nodiscard]] size_t sample_stride() const { return static_cast<size_t>(sample_stride_); }
  [[nodiscard]] int stored_levels() const { return stored_levels_; }  // automatic mips too
  [[nodiscard]] Surface& surface(int face = 0, int level = 0) {
    return surfaces_[face * stored_levels_ + level];
  }

  // Notes that part of a face's top level has new contents.
  void mark_changed(int face, const Rect& rect, Range slices = {0, 1}) {
    dirty_slices = dirty[face].empty() ? slices
                                       : Range{std::min(dirty_slices.begin, slices.begin),
                                               std::max(dirty_slices.end, slices.end)};
    dirty[face] = bounding_box(dirty[face], rect);
    stale_mips[face] = bounding_box(stale_mips[face], rect);
  }

  // What draws have made of the surface's old contents is out of date there.
  void outdate_copies(const Surface& surface, const Rect& rect) {
    if (snapshot) surface.unlike_snapshot = bounding_box(surface.unlike_snapshot, rect);
    for (auto& decoded : pages) decoded.reset();
  }

  // Whether the program may touch it as soon as a call returns.
  [[nodiscard]] bool exposed() const { return storage->exposed() || locks > 0; }

  SharedStorage storage;
  std::vector<SharedStorage> discarded;  // which queued work may still read; the oldest first
  std::array<Rect, 6> dirty{};           // for each face, what UpdateTexture has yet to copy
  Range dirty_slices;
  std::array<Rect, 6> stale_mips{};    // for each face, what has changed since automatic mips were made
  std::unique_ptr<Resource> snapshot;  // made only if a draw cannot read the texture as it is
  std::array<std::shared_ptr<DecodedPages>, 2> pages;  // as they are, and from sRGB
  Filter mip_filter = Filter::Linear;
  int locks = 0;
  bool has_dc = false;

 private:
  Description description_;
  int stored_levels_;
  uint64_t sample_stride_ = 0;
  std::vector<Surface> surfaces_;
};

inline const Description& Surface::description() const { return resource->description(); }

inline Image Surface::image(int slice) const {
  return {&format(),
          size,
          resource->storage->data() + offset + slice * slice_pitch,
          pitch,
          description().samples,
          resource->sample_stride()};
}

}  // namespace soft9
