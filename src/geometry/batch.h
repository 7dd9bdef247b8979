// Some thousands of primitives, from any number of draws. The caller fills it; then one task shades its
// vertices and sorts its primitives by tile, with memory that it has been given beforehand.
#pragma once

#include "base/scratch.h"
#include "geometry/assemble.h"

namespace soft9 {

// The tiles that some pixels lie in.
constexpr Rect tiles_of(const Rect& pixels) {
  return {pixels.left / kTile.width, pixels.top / kTile.height, divide_up(pixels.right, kTile.width),
          divide_up(pixels.bottom, kTile.height)};
}

// Runs both stages' uniform code too.
void shade_vertices(const Piece& piece, const DrawKernels& kernels, Machine& machine);

// Logs it if the machine has cut a loop short.
void report_exhaustion(const Machine& machine);

class Batch {
 public:
  static constexpr size_t kEnoughPrimitives = 8192,
                          kMostPrimitives = kEnoughPrimitives + Gatherer::kMostPrimitives;

  explicit Batch(const DrawKernels& kernels) : kernels_(kernels) {}

  void clear();
  // Says whether the batch has this version already. If not, it must be given all that the pipeline points
  // to.
  [[nodiscard]] bool has(PipelineVersion version) const { return version == version_; }
  void keep(std::shared_ptr<const void> owner) { owners_.push_back(std::move(owner)); }
  // If it runs out of memory, the draw has not progressed.
  void add(const DrawCall& call, PipelineVersion version, DrawProgress& progress, Gatherer& gatherer);
  [[nodiscard]] bool is_full() const {
    return gathered_ >= kEnoughPrimitives || arena_.used() + gathered_ * kBytesAPrimitive >= kEnoughBytes;
  }
  [[nodiscard]] size_t pieces() const { return pieces_.size(); }
  [[nodiscard]] size_t vertices() const { return vertices_; }

  void run(Scratch scratch);

  // Once it has run, these are of its primitives; before, of what its draws may touch.
  [[nodiscard]] const Rect& tiles() const { return tiles_; }
  // Only once it has run.
  [[nodiscard]] const Rect& area() const { return area_; }
  [[nodiscard]] int64_t pixels() const { return pixels_; }

  // Lists, in order, the primitives that may meet the tile. Gives the list's end.
  const Primitive** find_in(Point tile, const Primitive** out) const;
  [[nodiscard]] const Piece& piece_of(const Primitive& primitive) const { return pieces_[primitive.piece]; }
  [[nodiscard]] std::span<const Corner> polygon_of(const Primitive& primitive) const {
    return {polygons_.corners + primitive.corners[0], primitive.corners[1]};
  }

 private:
  using Bits = size_t;
  static constexpr size_t kBits = 8 * sizeof(Bits), kEnoughBytes = 700 << 10;
  static constexpr size_t kBytesAPrimitive = 48;  // with some room for clipping

  // Each row and each column of tiles has a bit for each primitive.
  [[nodiscard]] Bits* bits_of_row(int row) const { return &bins_[(row - grid_.top) * words_]; }
  [[nodiscard]] Bits* bits_of_column(int column) const {
    return &bins_[(grid_.height() + column - grid_.left) * words_];
  }

  const Pipeline* copied(const Pipeline& pipeline);
  void close();
  void bin();

  const DrawKernels& kernels_;
  Arena arena_;
  std::vector<Piece> pieces_;
  std::vector<std::shared_ptr<const void>> owners_;
  const Pipeline* pipeline_ = nullptr;
  PipelineVersion version_{};
  size_t gathered_ = 0;  // primitives
  size_t vertices_ = 0;

  std::span<Primitive> primitives_;
  PolygonRoom polygons_{};
  std::span<Bits> bins_;
  size_t words_ = 0;
  Rect grid_, tiles_, area_;
  bool has_slanted_ = false;
  int64_t pixels_ = 0;
};

}  // namespace soft9
