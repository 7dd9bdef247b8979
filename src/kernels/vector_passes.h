// Makes a band where a column does not fit in the registers. Its source rows are first filtered into memory,
// and another pass blends them.
#pragma once

#include <new>
#include <span>

#include "kernels/vector_output.h"

HWY_BEFORE_NAMESPACE();
namespace soft9::SOFT9_ISA {

// What each part of a column has made of each source row of a band, with a slot for each of several columns.
// The rows' addresses lie among the results, so that a loop over them needs one pointer and no count: a
// 32-bit process has no register for more.
template <class Result, size_t kSlots, size_t kParts = 1>
class FilteredRows {
  struct Entry {
    Result result;
    const uint8_t* next_source;
  };
  static constexpr size_t kSlot = (kBandSourceRows + 1) * kParts;

 public:
  // Of a row and the one before it.
  struct Place {
    const Entry* entries;

    [[nodiscard]] HWY_INLINE Place in(size_t slot) const { return {entries + slot * kSlot}; }
    [[nodiscard]] HWY_INLINE const Result& newer(size_t part = 0) const { return entries[part].result; }
    [[nodiscard]] HWY_INLINE const Result& older(size_t part = 0) const {
      return (entries - kParts)[part].result;
    }
    friend bool operator==(Place, Place) = default;
  };

  // What comes before the first row is blended with it, at a weight of 0.
  HWY_INLINE void start(size_t slots) {
    assert(slots <= kSlots);
    slots_ = slots;
    count_ = 0;
    in_newest_row([](Entry& entry) SOFT9_LAMBDA { entry = {}; });
  }

  // Takes a source row, if there is one. Says where the newest will be.
  HWY_INLINE Place note(const uint8_t* source) {
    assert(source ? count_ < kBandSourceRows : count_ > 0);
    if (source) {
      in_newest_row([&](Entry& entry) SOFT9_LAMBDA { entry.next_source = source; });
      ++count_;
      in_newest_row([](Entry& entry) SOFT9_LAMBDA { entry.next_source = nullptr; });
    }
    return {&entries_[count_ * kParts]};
  }

  // Calls filter(source, result) for each row.
  template <class Filter>
  HWY_INLINE void for_each(size_t slot, size_t part, const Filter& filter) {
    for (Entry* entry = &entries_[slot * kSlot + part]; entry->next_source; entry += kParts)
      filter(entry->next_source, entry[kParts].result);
  }

 private:
  template <class Visit>
  HWY_INLINE void in_newest_row(const Visit& visit) {
    for (size_t slot = 0; slot < slots_; ++slot)
      unrolled<kParts>([&](auto part)
                           SOFT9_LAMBDA { visit(entries_[slot * kSlot + count_ * kParts + part]); });
  }

  std::array<Entry, kSlots * kSlot> entries_;
  size_t slots_, count_;
};

template <class T>
HWY_INLINE T& in_scratch(const BandOutput& out) {
  static_assert(sizeof(T) <= sizeof out.scratch->filtered_rows);
  return *new (out.scratch->filtered_rows.data()) T;
}

// At the round pitches that Lags tells of, it is quicker still to stream several columns abreast, unless the
// pitch is whole pages. A column of two lines gains by that only if it has little to do but store.
constexpr size_t most_abreast(size_t column_bytes, bool waits_for_stores) {
  const bool gains = column_bytes == kCacheLine || (column_bytes > kCacheLine && waits_for_stores);
  return gains && !kScalar ? BandScratch::kWidestColumn / column_bytes : 1;
}

HWY_INLINE bool suits_columns_abreast(const RowOutput& dst) {
  return dst.stores == Stores::Streamed && bytes_into_line(dst.data) == 0 && dst.pitch % 1024 == 0 &&
         dst.pitch % 4096 != 0;
}

// Passes has a Step of Vectors, and kSlots for columns, of which start(slots) readies some.
// - note(band_row) gives the Place of the rows that are blended there.
// - filter(column, slot, prefetch) fills a slot, and calls prefetch() kPrefetches times on its way.
// - blend(load(place), weights) gives a Step. With kHoldsRows, a lone column loads once for all the rows of a
// Place.
template <class Passes>
HWY_INLINE void write_band_in_passes(const RowSchedule& schedule, const BandOutput& out, Passes& passes) {
  constexpr size_t kBytes = Passes::Step::kBytes, kSlots = Passes::kSlots;
  const bool is_abreast = kSlots > 1 && suits_columns_abreast(out.dst);
  passes.start(is_abreast ? kSlots : 1);

  struct Write {
    typename Passes::Place place;
    BandRow::Weights weights;
  };
  Write writes[kBandRows];
  Write* last = writes;
  for (const BandRow& band_row : std::span(schedule.rows.data(), schedule.count)) {
    const Write write{passes.note(band_row), band_row.weights};
    if (band_row.writes) *last++ = write;
  }

  BandWriter<kBytes> writer(out, Passes::kPrefetches, !is_abreast);
  for (size_t column = 0, slots = 0; column < writer.columns(); column += slots) {
    slots = is_abreast && (column + kSlots) * kBytes <= out.row_bytes ? kSlots : 1;
    for (size_t slot = 0; slot < slots; ++slot) {
      if (slot > 0) writer.prefetch_more();  // as begin() does for the first
      passes.filter(column + slot, slot, [&]() SOFT9_LAMBDA { writer.prefetch_more(); });
    }
    if (slots > 1) {
      auto destination = writer.begin(column);
      for (const Write& write : std::span(writes, last)) {
        const auto place = write.place;
        const Two<I16> weights = broadcast(write.weights);
        for (size_t slot = 0; slot < kSlots; ++slot)
          passes.blend(passes.load(place.in(slot)), weights).stream_to(destination.row + slot * kBytes);
        destination.row += destination.pitch;
      }
      continue;
    }
    writer.write_column(column, [&](auto destination) SOFT9_LAMBDA {
      for (const Write* write = writes; write != last;) {
        const auto place = write->place;
        auto rows = passes.load(place);
        do {
          destination.put(passes.blend(rows, broadcast(write->weights)));
        } while (++write != last && Passes::kHoldsRows && write->place == place);
      }
    });
  }
  writer.finish();
}

}  // namespace soft9::SOFT9_ISA
HWY_AFTER_NAMESPACE();
