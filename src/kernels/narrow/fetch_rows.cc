// An upright texture. Every row of a strip takes the same columns of texels, which lie close together: so a
// load or two and a shuffle take the place of a gather, and a filtered row of texels serves several of
// pixels.
#include "kernels/narrow/stages.h"
#include "kernels/texture/steps.h"

HWY_BEFORE_NAMESPACE();
namespace soft9::SOFT9_ISA {
namespace {

// Where a vector's texels are in a row: in a window of one vector's length, or in one of two. The second is
// for a picture that is shrunk by up to half, that wraps round, or that goes on in another page.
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

  [[nodiscard]] bool needs_both() const { return starts[0] != starts[1]; }

  I32 index;
  Mask32 in_second;
  std::array<int, 2> starts{};
  bool fit = true;
};

// Finds the windows of the left and the right texels in each row, stored or in pages.
class Windows {
 public:
  Windows(const Sampler& sampler, int level, const std::array<int, 4>& starts, TexelFetch& decoding)
      : sampler_(sampler),
        level_(level),
        starts_(starts),
        decoding_(decoding),
        pitch_(sampler.is_decoded() ? 4 * kPagePitch : sampler.row_pitches[level]),
        rows_in_page_(sampler.is_decoded() ? kPageSide - 1 : INT32_MAX) {}

  // Gives what is added to origin() for the row.
  HWY_INLINE size_t move_to(int row) {
    if (HWY_UNLIKELY((row & ~rows_in_page_) != top_)) find_origins(row & ~rows_in_page_);
    return (row & rows_in_page_) * pitch_;
  }
  [[nodiscard]] HWY_INLINE const uint8_t* origin(size_t window) const { return origins_[window]; }

  bool lacks_pages = false;  // and has given rubbish in their place

 private:
  HWY_NOINLINE void find_origins(int top) {
    top_ = top;
    for (size_t i = 0; i < origins_.size(); ++i)
      origins_[i] = sampler_.is_decoded() ? in_page(starts_[i])
                                          : sampler_.texels + sampler_.level_offsets[level_] +
                                                static_cast<size_t>(starts_[i]) * sampler_.format->bytes;
  }

  const uint8_t* in_page(int column) {
    const PageTable& table = *sampler_.pages;
    const int across = divide_up(std::max(sampler_.size[0] >> level_, 1), kPageSide);
    const uint32_t page = table.level_starts[level_] + top_ / kPageSide * across + column / kPageSide;
    uint32_t offset = table.offsets[page].load(std::memory_order_acquire);
    if (offset == 0) offset = decode_page(sampler_, page, decoding_);
    lacks_pages |= offset == 0;
    return table.pool->memory + offset + size_t{4} * (column % kPageSide);
  }

  const Sampler& sampler_;
  int level_;
  std::array<int, 4> starts_;
  TexelFetch& decoding_;
  size_t pitch_;
  int rows_in_page_, top_ = -1;
  std::array<const uint8_t*, 4> origins_{};
};

// From texels of four bytes to Channels16.
class ByteSplitter {
 public:
  HWY_INLINE ByteSplitter(const Format& format, int /*full*/)
      : order_(as_bytes(words(order_of(format)) + (hn::Iota(du32, 0) & words(3)) * words(0x04040404))) {}
  HWY_INLINE Channels16 operator()(U32 texels) const {
    return split(as_words(hn::TableLookupBytes(as_bytes(texels), order_)));
  }

 private:
  static uint32_t order_of(const Format& format) {
    uint32_t order = 0;
    for (size_t c = 0; c < 4; ++c) order |= format.channels[c].shift / 8 << kA8R8G8B8.channels[c].shift;
    return order;
  }

  U8 order_;
};

// Keeps the two rows that it read last, whichever way they run.
template <class Read>
HWY_INLINE void filter_down(const TexelRows& rows, size_t vectors, StripColours& out, const Read& read) {
  int32_t upper_row = rows.upper[0], lower_row = upper_row;
  Channels16 upper = read(upper_row), lower = upper;
  for (size_t i = 0; i < vectors; ++i) {
    const int32_t first = rows.upper[i], second = rows.lower[i];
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
    put_colour(lerp(upper, lower, hn::BitCast(di16, ints(rows.weight[i]))), out, i);
  }
}

struct Across {
  Columns left, right;
  I16 weight;  // of the right
  bool filters;
};

template <size_t kBytes, bool kBoth>
HWY_NOINLINE void read_strip(const Fetch& fetch, const Across& given, Windows& windows, const TexelRows& rows,
                             size_t vectors, StripColours& out) {
  const Across across = given;
  const std::conditional_t<kBytes == 4, ByteSplitter, Widener> channels(fetch.sampler->fetched_format(),
                                                                        full_texel(*fetch.sampler));
  const Channels16 ones = ones_of(fetch);
  const auto texels = [&](size_t offset, size_t window, const Columns& columns) SOFT9_LAMBDA {
    const auto from = [&](size_t which) SOFT9_LAMBDA {
      return hn::TableLookupLanes(load_words<kBytes>(windows.origin(which) + offset).word[0],
                                  hn::IndicesFromVec(du32, columns.index));
    };
    if (window == 0) prefetch(windows.origin(0), offset + 2 * kCacheLine);
    return channels(
        kBoth ? hn::IfThenElse(hn::RebindMask(du32, columns.in_second), from(window + 1), from(window))
              : from(window));
  };
  const auto with_ones = [&](const Channels16& c) SOFT9_LAMBDA {
    return Channels16{hn::Max(c.first, ones.first), hn::Max(c.second, ones.second)};
  };
  if (across.filters || rows.filters)
    return filter_down(rows, vectors, out, [&](int row) SOFT9_LAMBDA {
      const size_t offset = windows.move_to(row);
      return with_ones(lerp(texels(offset, 0, across.left), texels(offset, 2, across.right), across.weight));
    });
  for (size_t i = 0; i < vectors; ++i)
    put_colour(with_ones(texels(windows.move_to(rows.upper[i]), 0, across.left)), out, i);
}

bool fetch_by_windows(const Fetch& fetch, int level, F32 u, const TexelRows& rows, size_t vectors,
                      SampleScratch& scratch, StripColours& out) {
  const Sampler& sampler = *fetch.sampler;
  const bool is_paged = sampler.is_decoded();
  if (sampler.srgb || (is_paged ? !sampler.pages : sampler.format->bytes == 3)) return false;
  const I32 width = ints(std::max(sampler.size[0] >> level, 1)), linear = ints(-fetch.filters);
  const I32 x = position_inside(sampler.addressing[0], u, width, linear), fraction = x & linear & ints(255);
  const I32 column = hn::ShiftRight<8>(x), next = column + hn::Min(fraction, ints(1));
  const Columns left(column, is_paged);
  const bool filters = !hn::AllTrue(di32, fraction == ints(0));
  const Across across{left, filters ? Columns(hn::IfThenZeroElse(next == width, next), is_paged) : left,
                      both_from_half<0>(hn::ShiftLeft<7>(fraction)), filters};
  if (!left.fit || !across.right.fit) return false;

  Windows windows(sampler, level,
                  {left.starts[0], left.starts[1], across.right.starts[0], across.right.starts[1]},
                  scratch.fetch);
  with_constant<4, 2, 1>(sampler.fetched_format().bytes, [&](auto bytes) SOFT9_LAMBDA {
    if (left.needs_both() || across.right.needs_both())
      return read_strip<bytes, true>(fetch, across, windows, rows, vectors, out);
    read_strip<bytes, false>(fetch, across, windows, rows, vectors, out);
  });
  return !windows.lacks_pages;
}

}  // namespace

void find_texel_rows(const Fetch& fetch, int level, size_t vectors, TexelRows& rows) {
  const I32 height = ints(std::max(fetch.sampler->size[1] >> level, 1)), linear = ints(-fetch.filters);
  I32 any_fraction = ints(0);
  for (size_t at = 0; at < vectors; at += kLanes32) {
    const I32 y = position_inside(fetch.sampler->addressing[1], get(rows.v, at), height, linear);
    const I32 upper = hn::ShiftRight<8>(y), fraction = y & linear & ints(255);
    const I32 lower = upper + hn::Min(fraction, ints(1));
    put(upper, rows.upper, at);
    put(hn::IfThenZeroElse(lower == height, lower), rows.lower, at);
    put(as_ints(both_from_half<0>(hn::ShiftLeft<7>(fraction))), rows.weight, at);
    any_fraction = any_fraction | fraction;
  }
  rows.filters = !hn::AllTrue(di32, any_fraction == ints(0));
}

void fetch_rows(const Fetch& fetch, int level, const float* u, const TexelRows& rows, size_t vectors,
                SampleScratch& scratch, StripColours& out) {
  if (fetch_by_windows(fetch, level, get(u, 0), rows, vectors, scratch, out)) return;
  for (size_t first = 0; first < vectors; first += kBatchVectors) {
    const size_t count = std::min(vectors - first, kBatchVectors);
    for (size_t i = 0; i < count; ++i) {
      put(get(u, 0), scratch.u.data(), i * kLanes32);
      put(all(rows.v[first + i]), scratch.v.data(), i * kLanes32);
    }
    fetch_anywhere(fetch, level, scratch, count, out, first);
  }
}

}  // namespace soft9::SOFT9_ISA
HWY_AFTER_NAMESPACE();
