// Decides when a tile's quads are shaded. Most wait until the tile is done, so that those which an opaque one
// has covered meanwhile never are. Only a program that has a say in the depth test must run at once.
#pragma once

#include "geometry/gather.h"

namespace soft9 {

class Shading {
 public:
  Shading(const DrawKernels& kernels, Fragments& fragments) : kernels_(kernels), fragments_(fragments) {}

  // Quads that are queued from now on are this piece's.
  void begin(const Piece& piece);

  void note_primitive() { ++primitives_; }

  // These come before and after each part of a primitive is queued.
  void make_room() {
    if (fragments_.queued > Fragments::kMostQuads - kTileQuads ||
        fragments_.next_primitive == Fragments::kMostPrimitives || run_count_ + 1 >= runs_.size() ||
        varyings_used_ > varyings_.size() - 3 * kMostVaryings) [[unlikely]]
      catch_up();
  }
  void note_queued() {
    ++fragments_.next_primitive;
    if (is_urgent_ && fragments_.queued - shaded_ >= kEnoughQuads) shade_whole_waves();
  }

  // A copy that lasts until the quads have been shaded.
  const float* keep(std::span<const float> varyings) {
    float* const copy = &varyings_[varyings_used_];
    std::ranges::copy(varyings, copy);
    varyings_used_ += varyings.size();
    return copy;
  }

  [[nodiscard]] bool is_behind() const { return fragments_.queued > 0; }
  // Both shade all that is queued; after the first, the piece goes on.
  void catch_up();
  void finish();

 private:
  // Urgent quads wait until there are this many, so that they are not read just after they were written.
  static constexpr size_t kEnoughQuads = Fragments::kWaveQuads + 16;

  struct Run {
    const Piece* piece;  // null once it has been shaded
    size_t begin, end;   // in the queue
    bool hides;
    bool has_centroids;  // which a quad's whole mask decides, so that it must keep all of that or nothing
  };

  void bind(const Piece& piece);
  [[nodiscard]] std::span<Quad> quads(size_t begin, size_t end) const {
    return std::span(fragments_.queue).subspan(begin, end - begin);
  }
  void shade(const Piece& piece, std::span<Quad> quads);
  void shade_whole_waves();
  void end_run();
  void drop_hidden_quads();

  const DrawKernels& kernels_;
  Fragments& fragments_;
  const Piece* piece_ = nullptr;
  Meter meter_;  // for the piece that was bound last
  bool is_urgent_ = false;
  size_t first_ = 0, shaded_ = 0;  // of the piece's quads
  uint16_t first_primitive_ = 0;
  size_t primitives_ = 0, run_count_ = 0, varyings_used_ = 0;
  std::array<Run, Fragments::kMostPrimitives> runs_;
  std::array<float, 8192> varyings_;
};

}  // namespace soft9
