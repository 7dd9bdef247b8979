// A plan is everything about a blit that does not depend on where its pixels are.
#pragma once

#include <memory>
#include <string_view>

#include "base/scratch.h"
#include "format/image.h"
#include "kernels/kernels.h"

namespace soft9 {

enum class Filter : uint8_t { Point, Linear };

// Says that a destination is only part of the stretched picture.
struct Placement {
  Size whole;
  Point corner;  // of the destination in the whole
  friend bool operator==(const Placement&, const Placement&) = default;
};

// What a plan depends on, and so what it is cached by.
struct BlitKey {
  const Format* from = nullptr;
  const Format* to = nullptr;
  Size src_size;
  Size dst_size;
  Placement placement;
  Filter filter = Filter::Point;
  int samples = 1;  // to be averaged
  YuvMatrix matrix = YuvMatrix::Bt601;
  Point chroma_phase;  // how far the source rectangle starts into a chroma sample
  Size chroma_size;    // how many chroma samples cover it

  static BlitKey of(const Region& src, const Region& dst, const Placement& placement, Filter filter,
                    YuvMatrix matrix);

  [[nodiscard]] bool scales() const { return src_size != placement.whole; }
  [[nodiscard]] bool enlarges_rows() const { return 2 * placement.whole.height > 3 * src_size.height; }
  friend bool operator==(const BlitKey&, const BlitKey&) = default;
};

// Some rows of one sample of a blit, counted from the top of the destination rectangle.
struct BlitRows {
  const Region& src;
  const Region& dst;
  Range rows;
  Stores stores = Stores::Cached;
};

class Plan {
 public:
  Plan() = default;
  Plan(const Plan&) = delete;
  Plan& operator=(const Plan&) = delete;
  virtual ~Plan() = default;

  // Allocates nothing, and may run on several threads at once.
  virtual void run(const BlitRows& job, Scratch scratch) const = 0;

  std::string_view route;
};

// Chooses the first route that accepts the key. The formats must be equal, or a colour and an RGB format.
std::shared_ptr<const Plan> make_plan(const BlitKey& key, const Kernels& kernels);

}  // namespace soft9
