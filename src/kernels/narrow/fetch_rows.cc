// An upright texture. Every row of a strip takes the same columns of texels, which lie close together: so a
// load or two and a shuffle take the place of a gather, and a filtered row of texels serves several of
// pixels.
#include "kernels/narrow/stages.h"
#include "kernels/texture/steps.h"

HWY_BEFORE_NAMESPACE();
namespace soft9::SOFT9_ISA {
namespace {

// Where a vector's texels are in a row, in two windows of one vector's length. That serves a picture that is
// shrunk by up to half, that wraps round, or that goes on in another page.
struct Columns {
  HWY_INLINE Columns(I32 columns, bool is_paged) : index(columns), in_second(columns < ints(0)) {
    const auto beyond = [&](int start) SOFT9_LAMBDA {
      const int end = start + int{kLanes32};
      return columns > ints((is_paged ? std::min(end, (start | (kPageSide - 1)) + 1) : end) - 1);
    };
    starts[0] = starts[1] = hn::GetLane(hn::MinOfLanes(di32, columns));
    in_second = beyond(starts[0]);
    if (!hn::AllFalse(di32, in_second)) {
      starts[1] = hn::GetLane(hn::MinOfLanes(di32, hn::IfThenElse(in_second, columns, ints(INT32_MAX))));
      fit = hn::AllFalse(di32, beyond(starts[1]));
    }
    index = (columns - hn::IfThenElse(in_second, ints(starts[1]), ints(starts[0]))) & ints(kLanes32 - 1);
  }

  I32 index;
  Mask32 in_second;
  std::array<int, 2> starts{};
  bool fit = true;
};

// Finds two windows in each row of a decoded texture.
class PagedWindows {
 public:
  PagedWindows(const Sampler& sampler, int level, std::array<int, 2> starts, TexelFetch& decoding)
      : sampler_(sampler), level_(level), starts_(starts), decoding_(decoding) {}

  HWY_INLINE Two<const uint8_t*> in_row(int row) {
    if (HWY_UNLIKELY(row >> kPageBits != page_row_)) move_to(row >> kPageBits);
    const size_t offset = size_t{4} * kPagePitch * (row & (kPageSide - 1));
    return {origins_.first + offset, origins_.second + offset};
  }

  bool lacks_pages = false;  // and has given rubbish in their place

 private:
  HWY_INLINE void move_to(int page_row) {
    page_row_ = page_row;
    origins_.first = in_page(starts_[0]);
    origins_.second = starts_[1] == starts_[0] ? origins_.first : in_page(starts_[1]);
  }

  HWY_INLINE const uint8_t* in_page(int column) {
    const PageTable& table = *sampler_.pages;
    const int across = divide_up(std::max(sampler_.size[0] >> level_, 1), kPageSide);
    const uint32_t page = table.level_starts[level_] + page_row_ * across + (column >> kPageBits);
    uint32_t offset = table.offsets[page].load(std::memory_order_acquire);
    if (HWY_UNLIKELY(offset == 0)) offset = decode_page(sampler_, page, decoding_);
    lacks_pages |= offset == 0;
    return table.pool->memory + offset + size_t{4} * (column & (kPageSide - 1));
  }

  const Sampler& sampler_;
  int level_;
  std::array<int, 2> starts_;
  TexelFetch& decoding_;
  int page_row_ = -1;
  Two<const uint8_t*> origins_{};
};

// From texels of four bytes to Channels16.
class ByteSplitter {
 public:
  HWY_INLINE explicit ByteSplitter(uint32_t order)
      : order_(as_bytes(words(order) + (hn::Iota(du32, 0) & words(3)) * words(0x04040404))) {}
  HWY_INLINE Channels16 operator()(U32 texels) const {
    return split(as_words(hn::TableLookupBytes(as_bytes(texels), order_)));
  }

 private:
  U8 order_;
};

// Keeps the two rows that it read last, whichever way they run.
template <class Read>
HWY_INLINE void filter_down(const UprightLevel& level, size_t vectors, StripColours out, const Read& read) {
  int32_t upper_row = level.upper[0], lower_row = upper_row;
  Channels16 upper = read(upper_row), lower = upper;
  for (size_t i = 0; i < vectors; ++i) {
    const int32_t first = level.upper[i], second = level.lower[i];
    if (first != upper_row || second != lower_row) {
      const auto held_or_read = [&](int32_t row) SOFT9_LAMBDA {
        return row == lower_row ? lower : row == upper_row ? upper : read(row);
      };
      const Channels16 above = held_or_read(first);
      lower = second == first ? above : held_or_read(second);
      upper = above;
      upper_row = first;
      lower_row = second;
    }
    put_colour(lerp(upper, lower, repeated(level.weight[i])), out, i);
  }
}

// texels(row) gives the left and the right ones, as they are stored.
template <size_t kBytes, class Texels>
HWY_INLINE void read_strip(const Fetch& fetch, const UprightLevel& level, I32 fraction, size_t vectors,
                           StripColours out, const Texels& texels) {
  const ByteSplitter splitter(fetch.byte_order);
  const Widener widener(fetch.widening);
  const auto channels = [&](U32 stored)
                            SOFT9_LAMBDA { return kBytes == 4 ? splitter(stored) : widener(stored); };
  const Channels16 least = repeated(fetch.least);
  if (!level.filters_down && hn::AllTrue(di32, fraction == ints(0))) {
    for (size_t i = 0; i < vectors; ++i)
      put_colour(at_least(channels(texels(level.upper[i]).first), least), out, i);
    return;
  }
  const I16 weight = both_from_half<0>(hn::ShiftLeft<7>(fraction));
  filter_down(level, vectors, out, [&](int row) SOFT9_LAMBDA {
    const Two<U32> both = texels(row);
    return at_least(lerp(channels(both.first), channels(both.second), weight), least);
  });
}

template <size_t kBytes>
HWY_INLINE U32 picked(const uint8_t* window, I32 index) {
  return hn::TableLookupLanes(load_words<kBytes>(window).word[0], hn::IndicesFromVec(du32, index));
}

template <size_t kBytes>
HWY_INLINE U32 picked(const uint8_t* first, const uint8_t* second, const Columns& columns) {
  return hn::IfThenElse(hn::RebindMask(du32, columns.in_second), picked<kBytes>(second, columns.index),
                        picked<kBytes>(first, columns.index));
}

// So it is at a texel for each pixel, and then a window needs no shuffle.
HWY_INLINE bool is_in_order(I32 index) { return hn::AllTrue(di32, index == hn::Iota(di32, 0)); }

template <size_t kBytes>
HWY_INLINE Two<U32> in_order(const uint8_t* window) {
  return {load_words<kBytes>(window).word[0], load_words<kBytes>(window + kBytes).word[0]};
}

// For stored texels of which each has its right one beside it.
template <size_t kBytes>
HWY_NOINLINE bool fetch_by_one_window(const Fetch& fetch, const UprightLevel& level, size_t at,
                                      size_t vectors, StripColours out) {
  const Sampler& sampler = *fetch.sampler;
  const int start = std::min(level.x[at], level.x[at + kLanes32 - 1]) >> 8;
  const int last_position = (std::max(sampler.size[0] >> level.level, 1) << 8) - (fetch.filters ? 256 : 1);
  const I32 x = hn::LoadU(di32, &level.x[at]), index = hn::ShiftRight<8>(x) - ints(start);
  if (!hn::AllTrue(di32,
                   ((index & ints(-int{kLanes32})) | hn::ShiftRight<31>(ints(last_position) - x)) == ints(0)))
    return false;
  const uint8_t* const origin = sampler.texels + sampler.level_offsets[level.level] + start * kBytes;
  const size_t pitch = sampler.row_pitches[level.level];
  const auto read_by = [&](const auto& texels) SOFT9_LAMBDA {
    read_strip<kBytes>(fetch, level, x & ints(fetch.filters ? 255 : 0), vectors, out,
                       [&](int row) SOFT9_LAMBDA {
                         const uint8_t* const window = origin + static_cast<uint32_t>(row) * pitch;
                         prefetch(window, 2 * kCacheLine);
                         return texels(window);
                       });
  };
  if (is_in_order(index)) {
    read_by([](const uint8_t* window) SOFT9_LAMBDA { return in_order<kBytes>(window); });
  } else {
    read_by([&](const uint8_t* window) SOFT9_LAMBDA {
      return Two<U32>{picked<kBytes>(window, index), picked<kBytes>(window + kBytes, index)};
    });
  }
  return true;
}

template <size_t kBytes>
HWY_NOINLINE bool fetch_by_two_windows(const Fetch& fetch, const UprightLevel& level, size_t at,
                                       size_t vectors, StripColours out) {
  const Sampler& sampler = *fetch.sampler;
  const I32 x = hn::LoadU(di32, &level.x[at]), fraction = x & ints(fetch.filters ? 255 : 0);
  const I32 column = hn::ShiftRight<8>(x), next = column + hn::Min(fraction, ints(1));
  const I32 width = ints(std::max(sampler.size[0] >> level.level, 1));
  const Columns left(column, /*is_paged=*/false),
      right(hn::IfThenZeroElse(next == width, next), /*is_paged=*/false);
  if (!left.fit || !right.fit) return false;
  const RowInput texels{sampler.texels + sampler.level_offsets[level.level],
                        sampler.row_pitches[level.level]};
  read_strip<kBytes>(fetch, level, fraction, vectors, out, [&](int row) SOFT9_LAMBDA {
    const uint8_t* const start = texels.row(row);
    prefetch(start, left.starts[1] * kBytes + 2 * kCacheLine);
    const auto from = [&](const Columns& columns) SOFT9_LAMBDA {
      return picked<kBytes>(start + columns.starts[0] * kBytes, start + columns.starts[1] * kBytes, columns);
    };
    return Two<U32>{from(left), from(right)};
  });
  return true;
}

// In a page, every texel has its right one beside it.
HWY_NOINLINE bool fetch_from_pages(const Fetch& fetch, const UprightLevel& level, size_t at, size_t vectors,
                                   TexelFetch& decoding, StripColours out) {
  const I32 x = hn::LoadU(di32, &level.x[at]);
  const I32 column = hn::ShiftRight<8>(x), fraction = x & ints(fetch.filters ? 255 : 0);
  const auto read_by = [&](std::array<int, 2> starts, const auto& texels) SOFT9_LAMBDA {
    PagedWindows windows(*fetch.sampler, level.level, starts, decoding);
    read_strip<4>(fetch, level, fraction, vectors, out,
                  [&](int row) SOFT9_LAMBDA { return texels(windows.in_row(row)); });
    return !windows.lacks_pages;
  };
  const int start = level.x[at] >> 8;
  if (is_in_order(column - ints(start)) && start % kPageSide + int{kLanes32} <= kPageSide)
    return read_by({start, start}, [](Two<const uint8_t*> windows) SOFT9_LAMBDA {
      prefetch(windows.first, kCacheLine);
      return in_order<4>(windows.first);
    });
  const Columns columns(column, /*is_paged=*/true);
  return columns.fit && read_by(columns.starts, [&](Two<const uint8_t*> windows) SOFT9_LAMBDA {
           const auto [first, second] = windows;
           return Two<U32>{picked<4>(first, second, columns), picked<4>(first + 4, second + 4, columns)};
         });
}

}  // namespace

void find_texel_columns(const Fetch& fetch, size_t columns, UprightLevel& level) {
  const I32 width = ints(std::max(fetch.sampler->size[0] >> level.level, 1)), linear = ints(-fetch.filters);
  const Addressing mode = fetch.sampler->addressing[0];
  for (size_t at = 0; at < columns; at += kLanes32)
    put(position_inside(mode, get(level.u.data(), at), width, linear), level.x.data(), at);
}

void find_texel_rows(const Fetch& fetch, size_t rows, UprightLevel& level) {
  const I32 height = ints(std::max(fetch.sampler->size[1] >> level.level, 1)), linear = ints(-fetch.filters);
  I32 any_fraction = ints(0);
  for (size_t at = 0; at < rows; at += kLanes32) {
    const I32 y = position_inside(fetch.sampler->addressing[1], get(level.v.data(), at), height, linear);
    const I32 upper = hn::ShiftRight<8>(y), fraction = y & linear & ints(255);
    const I32 lower = upper + hn::Min(fraction, ints(1));
    put(upper, level.upper.data(), at);
    put(hn::IfThenZeroElse(lower == height, lower), level.lower.data(), at);
    put(as_ints(both_from_half<0>(hn::ShiftLeft<7>(fraction))), level.weight.data(), at);
    any_fraction = any_fraction | fraction;
  }
  level.filters_down = !hn::AllTrue(di32, any_fraction == ints(0));
}

void fetch_rows(const Fetch& fetch, const UprightLevel& level, size_t at, size_t vectors,
                SampleScratch& scratch, StripColours out) {
  const Sampler& sampler = *fetch.sampler;
  bool is_done = false;
  if (sampler.is_decoded()) {
    is_done =
        !sampler.srgb && sampler.pages && fetch_from_pages(fetch, level, at, vectors, scratch.fetch, out);
  } else if (!sampler.srgb && sampler.format->bytes != 3) {
    with_constant<4, 2, 1>(sampler.format->bytes, [&](auto bytes) SOFT9_LAMBDA {
      is_done = fetch_by_one_window<bytes>(fetch, level, at, vectors, out) ||
                fetch_by_two_windows<bytes>(fetch, level, at, vectors, out);
    });
  }
  if (is_done) return;
  for (size_t first = 0; first < vectors; first += kWaveVectors) {
    const size_t count = std::min(vectors - first, kWaveVectors);
    for (size_t i = 0; i < count; ++i) {
      put(hn::LoadU(df32, &level.u[at]), scratch.u.data(), i * kLanes32);
      put(all(level.v[first + i]), scratch.v.data(), i * kLanes32);
    }
    fetch_anywhere(fetch, level.level, scratch, count, out, first);
  }
}

}  // namespace soft9::SOFT9_ISA
HWY_AFTER_NAMESPACE();
