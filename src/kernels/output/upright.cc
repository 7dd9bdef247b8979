// The 2D routes for upright rectangles. Coordinates are found once for each column and each row.
#include "kernels/output/planes.h"
#include "kernels/output/tint_and_blend.h"
#include "kernels/texture/address.h"
#include "kernels/vm/operations.h"

HWY_BEFORE_NAMESPACE();
namespace soft9::SOFT9_ISA {
namespace {

// The texels along one side of the area.
template <size_t kCount>
struct SideTable {
  alignas(kVector) int32_t first[kCount], second[kCount], fraction[kCount];
  bool filters = false;
  bool shows_border = false;

  HWY_INLINE SideTable(const TintedDraw& draw, const Interpolants& p, const Rect& area, size_t axis) {
    if (!draw.sampler) return;
    const Sampler& sampler = *draw.sampler;
    const PlaneBlocks planes = planes_of(p);
    const uint32_t varying = axis ? draw.v : draw.u;
    const F32 base = all(p.corners[0][varying]);
    const Range pixels = axis ? Range{area.top, area.bottom} : Range{area.left, area.right};
    const F32 other = all(static_cast<float>(axis ? area.left : area.top));
    const I32 size = ints(sampler.size[axis]);
    for (int at = 0; at < pixels.size(); at += kLanes32) {
      const F32 along = to_float(hn::Min(hn::Iota(di32, pixels.begin + at), ints(pixels.end - 1)));
      const Barycentrics b =
          axis ? barycentrics_at(planes, other, along) : barycentrics_at(planes, along, other);
      const F32 u = between_corners(base, all(p.corners[1][varying]) - base,
                                    all(p.corners[2][varying]) - base, b.second, b.third);
      const Taps taps = address(sampler.addressing[axis], u, size, ints(-draw.linear));
      const Mask32 blends = taps.fraction > ints(0);
      put(taps.first, first, at);
      put(hn::IfThenElse(blends, taps.second, taps.first), second, at);
      // A second texel that is the first has no weight, since its neighbour may be read in its place.
      put(hn::IfThenZeroElse(taps.second == taps.first, taps.fraction), fraction, at);
      filters |= !hn::AllFalse(di32, blends);
      if (sampler.addressing[axis] == Addressing::Border)
        shows_border |=
            !hn::AllFalse(di32, hn::Or(is_outside(taps.unbounded, size),
                                       hn::And(blends, is_outside(taps.unbounded + ints(1), size))));
    }
  }
};
using ColumnTable = SideTable<kTile.width>;
using RowTable = SideTable<kTile.height>;

// Reads one vector's columns of texels from any row, as A8R8G8B8.
class ColumnReader {
 public:
  HWY_INLINE ColumnReader(const Sampler& sampler, const ColumnTable& table, size_t at)
      : format_(*sampler.format),
        texels_(sampler.texels),
        pitch_(sampler.row_pitches[0]),
        is_argb_(format_ == kA8R8G8B8 || format_ == kX8R8G8B8) {
    const I32 first = get(table.first, at), second = get(table.second, at);
    const int32_t start = std::min(table.first[at], table.first[at + kLanes32 - 1]);
    const I32 index = first - ints(start);
    const Mask32 is_near = hn::And(hn::Not(is_outside(index, ints(kLanes32))),
                                   hn::Or(second == first, second == first + ints(1)));
    in_window_ = hn::AllTrue(di32, is_near) && format_.bytes != 3;
    index_ = in_window_ ? index : ints(0);
    if (in_window_) {
      texels_ += static_cast<size_t>(start) * format_.bytes;
      return;
    }
    put(as_words(first) * words(format_.bytes), offsets_[0], 0);
    put(as_words(second) * words(format_.bytes), offsets_[1], 0);
  }

  // The first or the second texel of each column.
  [[nodiscard]] HWY_INLINE U32 read(int32_t row, size_t which) const {
    const uint8_t* const start = texels_ + row * pitch_;
    if (HWY_UNLIKELY(!in_window_ || !is_argb_)) return read_any(start, which);
    if (which == 0) prefetch(start, 2 * kCacheLine);
    return hn::TableLookupLanes(load(du32, start + 4 * which), hn::IndicesFromVec(du32, index_));
  }

 private:
  HWY_NOINLINE U32 read_any(const uint8_t* start, size_t which) const {
    U32 stored = words(0);
    if (in_window_) {
      with_constant<1, 2, 4>(format_.bytes, [&](auto bytes) SOFT9_LAMBDA {
        stored = load_words<bytes>(start + bytes * which).word[0];
      });
      stored = hn::TableLookupLanes(stored, hn::IndicesFromVec(du32, index_));
    } else {
      stored = load_twos(start, offsets_[which]).first;
    }
    if (is_argb_) return stored;
    U32 argb = words(0);
    unrolled<4>([&](auto c) SOFT9_LAMBDA {
      // By width: what takes a channel that has been moved to be ten bits wide to eight, exactly rounded.
      static constexpr int16_t kToBytes[] = {0, 16320, 10880, 9326, 8704, 8423, 8290, 8224, 8192};
      const Channel channel = format_.channels[c];
      const I16 moved = hn::BitCast(di16, Shift32(10 - channel.bits).left(Field(channel).from(stored)));
      const U32 code = as_words(hn::MulFixedPoint15(moved, halves(kToBytes[channel.bits], 0)));
      constexpr int kShift = kA8R8G8B8.channels[decltype(c)::value].shift;
      argb = argb | hn::ShiftLeft<kShift>(code);
    });
    return argb;
  }

  I32 index_;
  alignas(kVector) uint32_t offsets_[2][kLanes32];
  const Format& format_;
  const uint8_t* texels_;
  size_t pitch_;
  bool is_argb_, in_window_;
};

// Keeps the two rows that it filtered last, whichever way they run.
class FilteredColumn {
 public:
  HWY_INLINE FilteredColumn(const ColumnReader& reader, const ColumnTable& columns, size_t at, U32 untextured)
      : weight_(weight_of(get(columns.fraction, at))),
        untextured_(untextured),
        upper_{weight_, weight_},
        lower_(upper_),
        reader_(reader) {}

  HWY_INLINE Channels16 at(const RowTable& rows, int y) {
    const int32_t first = rows.first[y], second = rows.second[y];
    if (first != upper_row_ || second != lower_row_) {
      const Channels16 upper = held_or_read(first);
      lower_ = second == first ? upper : held_or_read(second);
      upper_ = upper;
      upper_row_ = first;
      lower_row_ = second;
    }
    const I16 weight = hn::Set(di16, static_cast<int16_t>(rows.fraction[y] << 7));
    return lerp(upper_, lower_, weight);
  }

 private:
  static HWY_INLINE I16 weight_of(I32 fraction) {
    return hn::BitCast(di16, hn::ShiftLeft<7>(fraction) | hn::ShiftLeft<23>(fraction));
  }

  [[nodiscard]] HWY_INLINE Channels16 held_or_read(int32_t row) const {
    if (row == lower_row_) return lower_;
    if (row == upper_row_) return upper_;
    const Channels16 left = split(reader_.read(row, 0) | untextured_),
                     right = split(reader_.read(row, 1) | untextured_);
    return lerp(left, right, weight_);
  }

  I16 weight_;
  U32 untextured_;
  Channels16 upper_, lower_;
  const ColumnReader& reader_;
  int32_t upper_row_ = -1, lower_row_ = -1;
};

enum class Work { Copy, Tint, Blend };

class Finisher {
 public:
  HWY_INLINE explicit Finisher(const TintedDraw& draw) : tint_(tint_of(draw.tint)), blender_(draw) {}

  template <Work kWork>
  [[nodiscard]] HWY_INLINE U32 pixels(Channels16 c, const uint8_t* below) const {
    if constexpr (kWork != Work::Copy) c = tinted(c, tint_);
    if constexpr (kWork == Work::Blend) c = blender_.blended(c, load(du32, below));
    return joined(c);
  }

 private:
  Channels16 tint_;
  Blender blender_;
};

// Walks down each vector of columns. start(at) gives a function of the row and the pixels below.
template <class Start>
HWY_INLINE void write_area(const Rect& area, const Image& target, const Start& start) {
  const U32 unused = words(unused_bits(*target.format));
  const size_t pitch = target.pitch, width = area.width();
  for (size_t at = 0; at < width; at += kLanes32) {
    uint8_t* const top = target.data + area.top * pitch + 4 * (area.left + at);
    const size_t bytes = 4 * std::min(width - at, kLanes32);
    start(at, [&](const auto& pixels) SOFT9_LAMBDA {
      uint8_t* to = top;
      for (int y = 0, height = area.height(); y < height; ++y, to += pitch) {
        prefetch(to, 2 * kCacheLine);
        if (HWY_LIKELY(bytes == kVector)) {
          store(pixels(y, to) | unused, to);
          continue;
        }
        uint8_t part[kVector] = {};
        copy_short(to, part, bytes);
        store(pixels(y, part) | unused, part);
        copy_short(part, to, bytes);
      }
    });
  }
}

template <Work kWork>
HWY_NOINLINE void draw_as(const TintedDraw& draw, const ColumnTable& columns, const RowTable& rows,
                          const Rect& area, const Image& target) {
  const Finisher finisher(draw);
  const U32 untextured = words(draw.untextured);
  if (!draw.sampler) {
    const Channels16 white = split(words(~0U));
    write_area(area, target, [&](size_t, const auto& walk) SOFT9_LAMBDA {
      walk([&](int, const uint8_t* below) SOFT9_LAMBDA { return finisher.pixels<kWork>(white, below); });
    });
  } else if (columns.filters || rows.filters) {
    write_area(area, target, [&](size_t at, const auto& walk) SOFT9_LAMBDA {
      const ColumnReader reader(*draw.sampler, columns, at);
      FilteredColumn column(reader, columns, at, untextured);
      walk([&](int y, const uint8_t* below)
               SOFT9_LAMBDA { return finisher.pixels<kWork>(column.at(rows, y), below); });
    });
  } else {
    write_area(area, target, [&](size_t at, const auto& walk) SOFT9_LAMBDA {
      const ColumnReader reader(*draw.sampler, columns, at);
      walk([&](int y, const uint8_t* below) SOFT9_LAMBDA {
        const U32 texels = reader.read(rows.first[y], 0) | untextured;
        return kWork == Work::Copy ? texels : finisher.pixels<kWork>(split(texels), below);
      });
    });
  }
}

}  // namespace

bool draw_upright(const TintedDraw& draw, const Interpolants& interpolants, const Rect& area,
                  const Image& target) {
  const ColumnTable columns(draw, interpolants, area, 0);
  const RowTable rows(draw, interpolants, area, 1);
  if (columns.shows_border || rows.shows_border) return false;
  if (draw.blends()) {
    draw_as<Work::Blend>(draw, columns, rows, area, target);
  } else if (draw.tint == Colour{1, 1, 1, 1}) {
    draw_as<Work::Copy>(draw, columns, rows, area, target);
  } else {
    draw_as<Work::Tint>(draw, columns, rows, area, target);
  }
  return true;
}

}  // namespace soft9::SOFT9_ISA
HWY_AFTER_NAMESPACE();
