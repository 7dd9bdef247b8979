#include "unit/blit_case.h"

#include <sys/mman.h>
#include <unistd.h>

#include <iostream>

#include "base/text.h"

namespace soft9::test {
namespace {

model::Box to_box(const Rect& r) { return {r.left, r.top, r.right, r.bottom}; }

model::Matrix to_model(YuvMatrix matrix) {
  switch (matrix) {
    case YuvMatrix::Bt601: return {0.299, 0.114, false};
    case YuvMatrix::Bt709: return {0.2126, 0.0722, false};
    case YuvMatrix::Bt2020: return {0.2627, 0.0593, false};
    case YuvMatrix::Bt601Full: return {0.299, 0.114, true};
    case YuvMatrix::Bt709Full: return {0.2126, 0.0722, true};
    case YuvMatrix::Bt2020Full: return {0.2627, 0.0593, true};
    case YuvMatrix::Auto: break;
  }
  return {};
}

model::Picture lay_out(const model::Spec& format, Size size, int samples) {
  const size_t pitch = format.row_bytes(size.width);
  return {&format, size.width, size.height, pitch, nullptr, samples, format.total_bytes(pitch, size.height)};
}

constexpr uint8_t kUntouched = 0xA5;

bool untouched_outside(const FencedImage& dst, const Rect& rect) {
  const size_t pixel = dst.picture.format->bits / 8;
  const auto untouched = [](const uint8_t* from, const uint8_t* to) {
    return std::count(from, to, kUntouched) == to - from;
  };
  for (int row = 0; row < dst.picture.height * dst.picture.samples; ++row) {
    const uint8_t* const start = dst.picture.data + row * dst.picture.pitch;
    const int y = row % dst.picture.height;
    const Range written = y >= rect.top && y < rect.bottom ? Range{rect.left, rect.right} : Range{};
    if (!untouched(start, start + written.begin * pixel) ||
        !untouched(start + written.end * pixel, start + dst.picture.pitch))
      return false;
  }
  return true;
}

// Of every result in a run, so that `./dev test-arm` can compare one processor with another.
class Digest : public testing::Environment {
 public:
  static void add(std::span<const uint8_t> bytes) {
    for (const uint8_t byte : bytes) value_ = (value_ ^ byte) * 0x100000001B3;  // FNV-1a
  }
  void TearDown() override { std::cout << "Digest of the pixels: " << value_ << '\n'; }

 private:
  static inline uint64_t value_ = 0xCBF29CE484222325;
};
const testing::Environment* const kDigest = testing::AddGlobalTestEnvironment(new Digest);

// The last makes sparse rows as AVX-512 does, so that any machine can compare the two ways.
std::vector<Kernels> kernels_to_compare() {
  std::vector<Kernels> all(runnable_kernels().begin(), runnable_kernels().end());
  if (all.back().scale.linear_sparse) all.emplace_back(Kernels(all.back())).scale.linear_sparse = nullptr;
  return all;
}

}  // namespace

FencedBytes::FencedBytes(size_t size, bool against_end) {
  const auto page = static_cast<size_t>(getpagesize());
  const size_t usable = round_up(size, page);
  mapping_ = {
      static_cast<uint8_t*>(mmap(nullptr, usable + 2 * page, PROT_NONE, MAP_PRIVATE | MAP_ANONYMOUS, -1, 0)),
      usable + 2 * page};
  mprotect(&mapping_[page], usable, PROT_READ | PROT_WRITE);
  bytes_ = mapping_.subspan(page + (against_end ? usable - size : 0), size);
}

FencedBytes::~FencedBytes() { munmap(mapping_.data(), mapping_.size()); }

FencedImage::FencedImage(const std::string& format, Size size, int samples, bool against_end)
    : picture(lay_out(model::spec(format), size, samples)),
      memory(picture.sample_stride * samples, against_end),
      image{find_format(format), size, memory.bytes().data(), picture.pitch, samples, picture.sample_stride} {
  picture.data = image.data;
}

Outcome run_case(const BlitCase& c) {
  const FencedImage src(c.from, c.src_size, c.src_samples, c.seed % 2);
  const FencedImage dst(c.to, c.dst_size, c.dst_samples, c.seed % 2);
  std::mt19937 random(c.seed);
  c.paint ? c.paint(src.picture) : src.picture.randomise(random);

  static const ScratchMemory scratch;
  static const std::vector<Kernels> compared = kernels_to_compare();
  Outcome outcome;
  for (const Kernels& kernels : compared) {
    std::ranges::fill(dst.memory.bytes(), kUntouched);
    Blitter blitter(kernels, c.matrix);
    Blit blit = blitter.prepare({src.image, c.src_rect}, {dst.image, c.dst_rect}, c.filter);
    if (random() % 2 || c.always_streams) blit.stores = Stores::Streamed;
    // In two bands, cut elsewhere each time.
    const int cut = static_cast<int>(random() % c.dst_rect.height());
    blit.run({cut, c.dst_rect.height()}, scratch.all());
    if (cut > 0) blit.run({0, cut}, scratch.all());

    if (outcome.bytes.empty()) {
      const model::Verdict verdict =
          model::judge({src.picture, to_box(c.src_rect), dst.picture, to_box(c.dst_rect),
                        c.filter == Filter::Linear, to_model(c.matrix)});
      outcome = {verdict.first_fault,
                 verdict.bias,
                 blit.plan->route,
                 {dst.memory.bytes().begin(), dst.memory.bytes().end()}};
      if (!untouched_outside(dst, c.dst_rect)) outcome.fault = "wrote outside the rectangle";
    } else if (!std::ranges::equal(outcome.bytes, dst.memory.bytes())) {
      outcome.fault = "other bytes than the first instruction set's";
    }
    if (outcome.fault.empty()) continue;
    outcome.fault += (Text() << "; " << kernels.name << ", route " << outcome.route << ", " << c.from << " "
                             << c.src_rect << " of " << c.src_size << " to " << c.to << " " << c.dst_rect
                             << (c.filter == Filter::Linear ? ", linear" : ", point") << ", samples "
                             << c.src_samples << ", seed " << c.seed)
                         .c_str();
    break;
  }
  Digest::add(outcome.bytes);
  return outcome;
}

}  // namespace soft9::test
