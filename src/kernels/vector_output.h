// Takes finished vectors to a destination, through the caches or past them.
#pragma once

#include <bit>
#include <cassert>
#include <type_traits>

#include "kernels/bands.h"
#include "kernels/vector.h"

HWY_BEFORE_NAMESPACE();
namespace soft9::SOFT9_ISA {

template <size_t kCount>
struct Vectors {
  static constexpr size_t kBytes = kCount * kVector;
  U8 at[kCount];

  static HWY_INLINE Vectors from(const uint8_t* src) {
    Vectors loaded;
    unrolled<kCount>([&](auto i) SOFT9_LAMBDA { loaded.at[i] = load(du8, src + i * kVector); });
    return loaded;
  }
  HWY_INLINE void store_at(uint8_t* dst) const {
    unrolled<kCount>([&](auto i) SOFT9_LAMBDA { store(at[i], dst + i * kVector); });
  }
  HWY_INLINE void store_first(size_t bytes, uint8_t* dst) const {
    uint8_t buffer[kBytes];
    store_at(buffer);
    copy_short(buffer, dst, bytes);
  }
  HWY_INLINE void stream_to(uint8_t* aligned) const {
    unrolled<kCount>([&](auto i) SOFT9_LAMBDA { hn::Stream(at[i], du8, aligned + i * kVector); });
  }
  static HWY_INLINE void prefetch_at(const uint8_t* base, size_t offset) {
    unrolled<divide_up(kBytes, kCacheLine)>([&](auto line)
                                                SOFT9_LAMBDA { prefetch(base, offset + line * kCacheLine); });
  }

  // Streaming pays only for whole cache lines.
  static bool streams(Stores stores) { return kBytes % kCacheLine == 0 && stores == Stores::Streamed; }
};

// The Vectors of make(0), then those of make(1), and so on.
template <size_t kParts, class Make>
HWY_INLINE auto joined(const Make& make) {
  constexpr size_t kEach = decltype(make(std::integral_constant<size_t, 0>()))::kBytes / kVector;
  Vectors<kParts * kEach> whole;
  unrolled<kParts>([&](auto p) SOFT9_LAMBDA {
    auto part = make(p);
    unrolled<kEach>([&](auto v) SOFT9_LAMBDA { whole.at[p * kEach + v] = part.at[v]; });
  });
  return whole;
}

inline size_t bytes_into_line(const uint8_t* address) {
  return reinterpret_cast<uintptr_t>(address) % kCacheLine;
}
inline size_t bytes_to_line(const uint8_t* address) {
  return -reinterpret_cast<uintptr_t>(address) % kCacheLine;
}

HWY_NOINLINE inline void store_bytes(const uint8_t* src, uint8_t* dst, size_t bytes) {
  copy_short(src, dst, bytes);
}

// Streams the whole lines, and stores the ends.
HWY_NOINLINE inline void stream_bytes(const uint8_t* src, uint8_t* dst, size_t bytes) {
  size_t x = std::min(bytes_to_line(dst), bytes);
  if (x) copy_short(src, dst, x);
  for (; x + kCacheLine <= bytes; x += kCacheLine) {
    prefetch(src, x + 4096);
    Vectors<kCacheLine / kVector>::from(src + x).stream_to(dst + x);
  }
  if (x < bytes) copy_short(src + x, dst + x, bytes - x);
}

// Those of the next row, which will be stored and so must be read first.
HWY_INLINE void prefetch_ends(const RowOutput& out, size_t bytes) {
  if ((bytes_into_line(out.data) + out.pitch) % kCacheLine) prefetch(out.data, out.pitch);
  if ((bytes_into_line(out.data) + out.pitch + bytes) % kCacheLine) prefetch(out.data, out.pitch + bytes - 1);
}

// Eight registers, and none of them wide enough to make up for it.
inline constexpr bool kIsShortOfRegisters = sizeof(void*) == 4 && kVector < 64;

// What a kernel knows of a step along a row, as it is compiled.
template <bool kMayBeLast, size_t kStepsAskedFor = 1>
struct StepPlace {
  static constexpr bool may_be_last = kMayBeLast;  // or else the row goes on beyond it

  // For a source of which each step reads `bytes`. Of steps that are taken together, the first asks for all.
  static HWY_INLINE void prefetch(const uint8_t* from, size_t bytes, size_t ahead) {
    for (size_t at = 0; at < kStepsAskedFor * bytes; at += kCacheLine) SOFT9_ISA::prefetch(from, ahead + at);
  }
};

// Of a step's first pixel, among the rows that are written together.
struct StepCorner {
  size_t x, y;
};

struct AsRead {
  template <size_t kCount>
  HWY_INLINE Vectors<kCount> operator()(const Vectors<kCount>& step, StepCorner /*corner*/) const {
    return step;
  }
};

// Writes a row of pixels, or kRows abreast. make(read(x, place), {x, y}) gives the Vectors of row y from
// pixel x on, where x is a multiple of kGranule.
//
// Steps are read once each, in order. A processor stalls on a long chain of vector instructions. So given a
// `make`, two steps are taken together; and if the registers allow, the next is read before this one is made,
// which cuts the chain in two. The scalar kernels do neither.
template <size_t kGranule, size_t kPixelBytes = 4, size_t kRows = 1, class Read, class Make = AsRead>
HWY_INLINE void write_pixels(const RowOutput out, size_t count, const Read& read, const Make& make = {}) {
  using Input = decltype(read(0, StepPlace<true>()));
  using Step = std::invoke_result_t<Make, Input, StepCorner>;
  constexpr size_t kPixels = Step::kBytes / kPixelBytes;
  constexpr bool kIsLong = !std::is_same_v<Make, AsRead> && !kScalar;
  constexpr bool kReadsAhead = kIsLong && (!kIsShortOfRegisters || sizeof(Input) <= 2 * kVector);
  constexpr size_t kTogether = kIsLong ? 2 : 1;
  const size_t lead = bytes_to_line(out.data);
  const bool streams = Vectors<kTogether * Step::kBytes / kVector>::streams(out.stores) &&
                       lead % (kPixelBytes * kGranule) == 0;
  assert(kRows == 1 || !streams || out.pitch % kCacheLine == 0);
  for (size_t y = 0; streams && y < kRows; ++y)
    prefetch_ends({out.data + y * out.pitch, kRows * out.pitch}, kPixelBytes * count);
  // A long row, asked for whole, would push the source's rows out of the nearest cache.
  const size_t ahead = kPixelBytes * count > 2048 * kRows ? 1024 : kRows * out.pitch;
  const auto stream = [](const Step& step, uint8_t* dst) SOFT9_LAMBDA { step.stream_to(dst); };
  const auto store = [&](const Step& step, uint8_t* dst) SOFT9_LAMBDA {
    Step::prefetch_at(dst, ahead);
    step.store_at(dst);
  };
  // The first end is at a cache line, if that matters.
  size_t x = 0, end = streams && lead ? std::min(lead / kPixelBytes, count) : count;
  const auto write = [&](const Input& input, uint8_t* dst, const auto& put) SOFT9_LAMBDA {
    unrolled<kRows>([&](auto y) SOFT9_LAMBDA { put(make(input, StepCorner{x, y}), dst + y * out.pitch); });
  };
  const auto write_all_but = [&](size_t steps, const auto& next) SOFT9_LAMBDA {
    uint8_t* dst = out.data + kPixelBytes * x;
    const size_t all = divide_up(end - x, kPixels);
    uint8_t* const stop = dst + (all - std::min(steps, all)) / kTogether * kTogether * Step::kBytes;
    const auto go = [&](const auto& put) SOFT9_LAMBDA {
      while (dst != stop)
        unrolled<kTogether>([&](auto i) SOFT9_LAMBDA {
          constexpr size_t kAskedFor = i == 0 ? kTogether : 0;
          write(next(StepPlace<false, kAskedFor>()), dst, put);
          dst += Step::kBytes;
          x += kPixels;
        });
    };
    streams ? go(stream) : go(store);
  };
  while (x < count) {
    if constexpr (!kReadsAhead) write_all_but(1, [&](auto place) SOFT9_LAMBDA { return read(x, place); });
    Input input = read(x, StepPlace<true>());
    if constexpr (kReadsAhead)
      write_all_but(2,
                    [&](auto place) SOFT9_LAMBDA { return std::exchange(input, read(x + kPixels, place)); });
    const size_t pixels = std::min(kPixels, end - x);
    write(input, out.data + kPixelBytes * x, [&](const Step& step, uint8_t* dst) SOFT9_LAMBDA {
      if (pixels < kPixels) return step.store_first(kPixelBytes * pixels, dst);
      const bool streams_alone = streams && Step::streams(out.stores);  // not if it is half a line
      streams_alone ? stream(step, dst) : store(step, dst);
    });
    x += pixels;
    if (x == end) end = count;
  }
}

// Asks for a band's upcoming source bytes in order, the same number at each step.
class Prefetcher {
 public:
  Prefetcher(const Upcoming& upcoming, size_t steps)
      : next_run_(upcoming.runs.data()),
        last_run_(next_run_ + upcoming.count),
        lines_(divide_up(upcoming.bytes / kCacheLine, steps)) {}

  HWY_INLINE void step() {
    uintptr_t stop = at_ + lines_ * kCacheLine;
    while (HWY_UNLIKELY(stop > end_)) {
      const uintptr_t beyond = stop - std::max(at_, end_);
      fetch_until(end_);
      if (next_run_ == last_run_) return;
      at_ = next_run_->begin / kCacheLine * kCacheLine;
      end_ = next_run_++->end;
      stop = at_ + beyond;
    }
    fetch_until(stop);
  }

 private:
  HWY_INLINE void fetch_until(uintptr_t stop) {
    for (; at_ < stop; at_ += kCacheLine) Upcoming::prefetch(at_);
  }

  const Upcoming::Run* next_run_;
  const Upcoming::Run* last_run_;
  size_t lines_;
  uintptr_t at_ = 0;
  uintptr_t end_ = 0;
};

// The bytes of a row that a kernel writes at once, if its column is not limited by the registers.
inline constexpr size_t kWideColumn = std::min<size_t>(4 * kVector, 2 * kCacheLine);

// By how many bytes each row of a band is streamed later than it is made. Rows that start inside a cache
// line lag by that much, so that whole lines can be cut from two columns.
struct Lags {
  size_t first = 0, step = 0, mask = kCacheLine - 1;

  // On a Zen 3, streaming down a column takes three or four times as long if its addresses end alike: in 10
  // bits for a column of one line, as at widths of 1280, 2560 and 3840, and in 12 for one of two. So there
  // each row lags a column more than the one above, up to the widest column and then from nothing again.
  static HWY_INLINE Lags of(const RowOutput& dst, size_t column_bytes) {
    const size_t first = bytes_into_line(dst.data);
    const bool end_alike = dst.pitch % (column_bytes > kCacheLine ? 4096 : 1024) == 0;
    return end_alike && column_bytes < BandScratch::kWidestColumn
               ? Lags{first, column_bytes, BandScratch::kWidestColumn - 1}
               : Lags{first, dst.pitch % kCacheLine};
  }

  [[nodiscard]] HWY_INLINE bool any() const { return first || step; }
  [[nodiscard]] HWY_INLINE size_t at(int y) const { return (first + y * step) & mask; }

  // Goes down the rows in two instructions, by keeping the lag with its bits inverted.
  struct Walk {
    ptrdiff_t inverted, step, high_bits;

    HWY_INLINE void advance() { inverted = (inverted - step) | high_bits; }
  };
  [[nodiscard]] HWY_INLINE Walk walk() const {
    return {~static_cast<ptrdiff_t>(at(0)), static_cast<ptrdiff_t>(step), ~static_cast<ptrdiff_t>(mask)};
  }
};

// Takes a band to its destination, a column of kBytes at a time. A last partial column goes by way of a
// stage, and so do rows that lag.
//
// On the stage each row starts only a column and the longest lag before the one above it, and runs on over
// what that has finished with. So nothing need be moved, and little of the stage is in the cache at once.
template <size_t kBytes>
class BandWriter {
  using Step = Vectors<kBytes / kVector>;
  static_assert(BandScratch::kWidestColumn % kBytes == 0);

 public:
  enum class Way { Stored, Streamed, Lagging };

  struct Column {
    Way way;
    uint8_t* row;
    ptrdiff_t pitch;
    uint8_t* staged = nullptr;
    ptrdiff_t stage_pitch = 0;
    Lags::Walk lags{};

    HWY_INLINE void put(const Step& step) {
      if (way == Way::Streamed) {
        step.stream_to(row);
      } else if (way == Way::Stored) {
        Step::prefetch_at(row, 256);
        step.store_at(row);
      } else {
        step.store_at(staged);  // first, to free its registers
        const ptrdiff_t lagging = lags.inverted + 1 - static_cast<ptrdiff_t>(kBytes);
        Step::from(staged + lagging).stream_to(row + lagging);
        lags.advance();
        staged += stage_pitch;
      }
      row += pitch;
    }
  };

  // A kernel may call prefetch_more() some times in each column, so that fewer bytes are asked for at once.
  // It may refuse lags only if every row starts on a cache line.
  BandWriter(const BandOutput& out, size_t more_prefetches, bool may_lag = true)
      : out_(out),
        columns_(divide_up(out.row_bytes, kBytes)),
        streams_(Step::streams(out.dst.stores) && out.row_bytes > 2 * BandScratch::kWidestColumn),
        lags_(streams_ && may_lag ? Lags::of(out.dst, kBytes) : Lags{}),
        lead_(lags_.any() ? lags_.mask / kBytes + 1 : 0),
        stage_pitch_(-static_cast<ptrdiff_t>(lags_.mask + 1 + kBytes)),
        prefetcher_(*out.upcoming, columns_ * (1 + more_prefetches)) {
    assert(out.dst.rows <= kBandRows && out.row_bytes <= BandScratch::kLongestRow);
    assert(!lead_ || columns_ > lead_);  // which is why it streams no short rows
    assert(may_lag || (bytes_into_line(out.dst.data) == 0 && out.dst.pitch % kCacheLine == 0));
  }

  HWY_INLINE void prefetch_more() { prefetcher_.step(); }

  [[nodiscard]] size_t columns() const { return columns_; }

  HWY_INLINE Column begin(size_t column) {
    prefetcher_.step();
    uint8_t* const dst = out_.dst.data + column * kBytes;
    const auto pitch = static_cast<ptrdiff_t>(out_.dst.pitch);
    if (lead_ && column > lead_)
      return {Way::Lagging, dst, pitch, staged(0, column), stage_pitch_, lags_.walk()};
    if (lead_ && column == lead_) write_lead();
    if (lead_ || (column + 1) * kBytes > out_.row_bytes)
      return {Way::Stored, staged(0, column), stage_pitch_};
    return {streams_ ? Way::Streamed : Way::Stored, dst, pitch};
  }

  // Calls body(begin(column)), compiled once for each Way. That pays in the shortest loops.
  template <class Body>
  HWY_INLINE void write_column(size_t column, const Body& body) {
    const Column given = begin(column);
    const auto [way, row, pitch, stage, stage_pitch, lags] = given;
    if (kScalar) return body(given);
    if (way == Way::Stored) return body(Column{Way::Stored, row, pitch});
    if (way == Way::Streamed) return body(Column{Way::Streamed, row, pitch});
    body(Column{Way::Lagging, row, pitch, stage, stage_pitch, lags});
  }

  HWY_NOINLINE void finish() {
    if (!lead_ && out_.row_bytes % kBytes == 0) return;
    for (int y = 0; y < out_.dst.rows; ++y) {
      const size_t written = (columns_ - 1) * kBytes - lags_.at(y);
      (streams_ ? stream_bytes : store_bytes)(staged(y, 0) + written, out_.dst.row(y).data + written,
                                              out_.row_bytes - written);
    }
  }

 private:
  HWY_INLINE uint8_t* staged(int y, size_t column) {
    return &out_.scratch->stage[column * kBytes] + (y - (kBandRows - 1)) * stage_pitch_;
  }

  // The ends of rows are stored, and so must be read first: those that come next are asked for now.
  HWY_NOINLINE void write_lead() {
    for (int y = 0; y < out_.dst.rows; ++y) {
      uint8_t* const row = out_.dst.row(y).data;
      stream_bytes(staged(y, 0), row, lead_ * kBytes - lags_.at(y));
      prefetch_ends({row, out_.dst.rows * out_.dst.pitch}, out_.row_bytes);
    }
  }

  BandOutput out_;
  size_t columns_;
  bool streams_;
  Lags lags_;
  size_t lead_;  // the columns that are staged before any is written, if rows lag
  ptrdiff_t stage_pitch_;
  Prefetcher prefetcher_;
};

// Walks down each column of a band with a Column(arguments..., index). That has read(band_row) and
// make(band_row).
template <class Column, class... Arguments>
HWY_INLINE void write_band(const RowSchedule& schedule, const BandOutput& out,
                           const Arguments&... arguments) {
  // Too many prefetches at once hold up everything behind them, so a shrinking column makes them on its way.
  constexpr size_t kMostAtOnce = 8 * kCacheLine;
  const size_t per_column = out.upcoming->bytes * Column::Step::kBytes / out.row_bytes;
  const size_t stops_between = divide_up(schedule.count, std::max<size_t>(per_column / kMostAtOnce, 1));
  BandWriter<Column::Step::kBytes> writer(out, (schedule.count - 1) / stops_between);
  const BandRow* const last = schedule.rows.data() + schedule.count;
  for (size_t index = 0; index < writer.columns(); ++index) {
    auto destination = writer.begin(index);
    Column column(arguments..., index);
    size_t until_prefetch = stops_between;
    for (const BandRow* band_row = schedule.rows.data(); band_row != last; ++band_row) {
      if (HWY_UNLIKELY(until_prefetch-- == 0)) {
        writer.prefetch_more();
        until_prefetch = stops_between - 1;
      }
      column.read(*band_row);
      if (band_row->writes) destination.put(column.make(*band_row));
    }
  }
  writer.finish();
}

HWY_INLINE I16 broadcast(const BandRow::Weight& weight) {
  return hn::BitCast(di16, hn::Set(du32, std::bit_cast<uint32_t>(weight)));
}
HWY_INLINE Two<I16> broadcast(const BandRow::Weights& weights) {
  return {broadcast(weights[0]), broadcast(weights[1])};
}

}  // namespace soft9::SOFT9_ISA
HWY_AFTER_NAMESPACE();
