// The narrow path for an upright rectangle: a strip is one vector wide, and as high as its part of the tile.
// Coordinates are found once for each column and each row.
#include <cassert>

#include "kernels/narrow/stages.h"
#include "kernels/narrow/strip_depths.h"
#include "kernels/texture/address.h"
#include "kernels/vm/operations.h"

HWY_BEFORE_NAMESPACE();
namespace soft9::SOFT9_ISA {
namespace {

constexpr int kStripWidth = kLanes32;

HWY_INLINE I32 counting_from(size_t first) { return hn::Iota(di32, 0) + ints(static_cast<int>(first)); }

class RectangleDrawer {
 public:
  // Strips start on an even row and column, as the tile's depths do. Several are aligned.
  HWY_INLINE RectangleDrawer(const NarrowDraw& draw, const Interpolants& planes,
                             std::span<const Rect> covered, const Rect& area, Fragments& f)
      : draw_(draw),
        planes_(planes),
        covered_(covered),
        area_(area),
        left_(area.width() >= kStripWidth - 1
                  ? area.left & -kStripWidth
                  : std::min(area.left & -2, f.corner.x + kTile.width - kStripWidth)),
        top_(area.top & -2),
        f_(f),
        depths_(f, top_, area.bottom) {}

  [[nodiscard]] bool shows_border() const {
    for (const Fetch& fetch : fetches()) {
      for (const size_t axis : {0, 1}) {
        if (fetch.sampler->addressing[axis] != Addressing::Border) continue;
        const Range pixels = axis ? Range{area_.top, area_.bottom} : Range{area_.left, area_.right};
        const F32 ends = coordinates(fetch, axis, hn::OddEven(ints(pixels.begin), ints(pixels.end - 1)));
        for (int level = fetch.level; level <= fetch.level + (fetch.coarser_weight != 0); ++level) {
          const I32 size = ints(std::max(fetch.sampler->size[axis] >> level, 1));
          const Taps taps = address(Addressing::Border, ends, size, ints(-fetch.filters));
          if (!hn::AllFalse(di32, hn::Or(is_outside(taps.unbounded, size),
                                         is_outside(taps.unbounded + hn::Min(taps.fraction, ints(1)), size))))
            return true;
        }
      }
    }
    return false;
  }

  HWY_INLINE void draw() {
    if (f_.state->timing != DepthTiming::Never) depths_.prepare(area_);
    for (int left = left_; left < area_.right; left += kStripWidth) draw_strip(left);
  }

 private:
  [[nodiscard]] std::span<const Fetch> fetches() const {
    return std::span(draw_.fetches).first(draw_.fetch_count);
  }

  [[nodiscard]] size_t rows() const { return area_.bottom - top_; }
  [[nodiscard]] size_t columns() const { return area_.right - left_; }

  // Of some columns or rows. Those outside the area get its nearest one's.
  [[nodiscard]] HWY_INLINE Barycentrics barycentrics(size_t axis, I32 pixels) const {
    const Range inside = axis ? Range{area_.top, area_.bottom} : Range{area_.left, area_.right};
    const F32 along = to_float(hn::Min(hn::Max(pixels, ints(inside.begin)), ints(inside.end - 1)));
    const F32 other = to_float(ints(axis ? area_.left : area_.top));
    return AffinePlanes(planes_, {}).at(axis ? other : along, axis ? along : other);
  }

  [[nodiscard]] HWY_INLINE F32 coordinates(const Fetch& fetch, size_t axis, I32 pixels) const {
    const Barycentrics b = barycentrics(axis, pixels);
    return Interpolator(planes_, axis ? fetch.v : fetch.u).at(b.second, b.third);
  }

  // Code is run only once for rows that have the same texels, as those of an enlarged picture do.
  void merge_equal_rows() {
    const auto& upper = f_.narrow.levels[0][0].upper;
    if (draw_.fetch_count > 0 && size_t{4} * std::abs(upper[rows() - 1] - upper[0]) >= 3 * (rows() - 1))
      return;  // too few to pay for spreading them out again
    const auto differs = [&](size_t row) {
      for (size_t i = 0; i < draw_.fetch_count; ++i) {
        const UprightLevel& rows = f_.narrow.levels[i][0];
        if (rows.filters_down || draw_.fetches[i].coarser_weight || rows.upper[row] != rows.upper[row - 1])
          return true;
      }
      return false;
    };
    made_rows_ = 1;
    for (size_t row = 1; row < rows(); ++row) {
      made_rows_ += differs(row);
      made_in_row_[row] = static_cast<uint8_t>(made_rows_ - 1);
    }
    if (made_rows_ == rows()) return;
    for (size_t i = 0; i < draw_.fetch_count; ++i) {
      UprightLevel& level = f_.narrow.levels[i][0];
      for (size_t row = 1; row < rows(); ++row) {
        level.v[made_in_row_[row]] = level.v[row];
        level.upper[made_in_row_[row]] = level.lower[made_in_row_[row]] = level.upper[row];
      }
    }
  }

  // The same for columns, if rows have been merged and there is just one texture.
  void merge_equal_columns() {
    if (made_rows_ == rows() || draw_.fetch_count != 1 || draw_.fetches[0].filters || draw_.tests_alpha())
      return;
    UprightLevel& level = f_.narrow.levels[0][0];
    int32_t last = 0, texel = level.x[0] >> 8;
    for (size_t column = 0; column < round_up(columns(), kLanes32); ++column) {
      if (level.x[column] >> 8 != texel) ++last;
      texel = level.x[column] >> 8;
      level.x[last] = level.x[column];
      level.u[last] = level.u[column];
      f_.narrow.made_in_column[column] = last;
    }
    std::fill_n(&level.x[last + 1], kLanes32, level.x[last]);
    std::fill_n(&level.u[last + 1], kLanes32, level.u[last]);
    merges_columns_ = true;
  }

  // Only once some pixel has passed the early test.
  HWY_NOINLINE void prepare_colours() {
    made_rows_ = rows();
    for (size_t i = 0; i < draw_.fetch_count; ++i) {
      const Fetch& fetch = draw_.fetches[i];
      for (int coarser = 0; coarser <= (fetch.coarser_weight != 0); ++coarser) {
        UprightLevel& level = f_.narrow.levels[i][coarser];
        level.level = fetch.level + coarser;
        for (size_t at = 0; at < columns(); at += kLanes32)
          put(coordinates(fetch, 0, counting_from(left_ + at)), level.u.data(), at);
        for (size_t at = 0; at < rows(); at += kLanes32)
          put(coordinates(fetch, 1, counting_from(top_ + at)), level.v.data(), at);
        find_texel_columns(fetch, columns(), level);
        find_texel_rows(fetch, rows(), level);
      }
    }
    prepare_combining(draw_, f_.machine);
    if (draw_.is_shaded()) {
      for (size_t at = 0; at < rows(); at += kLanes32)
        put(barycentrics(1, counting_from(top_ + at)).third, f_.narrow.row_weights.data(), at);
      for (size_t at = 0; at < columns(); at += kLanes32)
        put(barycentrics(0, counting_from(left_ + at)).second, f_.narrow.column_weights.data(), at);
      prepare_gradients(draw_, rows(), columns(), f_);
    } else if (!draw_.combine.empty()) {
      merge_equal_rows();
      merge_equal_columns();
    }
  }

  // Of the vector of columns from `first` on. Says whether the alpha test has dropped any pixel.
  HWY_INLINE bool make_colours(int first) {
    NarrowScratch& scratch = f_.narrow;
    for (size_t i = 0; i < draw_.fetch_count; ++i) {
      const Fetch& fetch = draw_.fetches[i];
      fetch_levels(fetch, made_rows_, scratch, [&](int coarser, StripColours to) SOFT9_LAMBDA {
        fetch_rows(fetch, scratch.levels[i][coarser], first, made_rows_, f_.machine.sampling, to);
      });
    }
    made_columns_ = {first, first + kStripWidth};
    scratch.first_column = first;
    return combine(draw_, StripOf::Rows, made_rows_, f_);
  }

  // Sets colours_, and says the same.
  HWY_NOINLINE bool colour_strip(int left) {
    if (made_rows_ == 0) prepare_colours();
    if (made_rows_ == rows()) return make_colours(left - left_);

    NarrowScratch& scratch = f_.narrow;
    const I32 made_in =
        merges_columns_ ? get(scratch.made_in_column.data(), left - left_) : counting_from(left - left_);
    const bool is_made = hn::AllTrue(di32, made_in < ints(made_columns_.end));
    const bool drops = !is_made && make_colours(hn::GetLane(made_in));
    const auto lanes = hn::IndicesFromVec(df32, made_in - ints(made_columns_.begin));
    const StripColours made = draw_.colours, spread{scratch.spread[0].data(), scratch.spread[1].data()};
    for (size_t row = 0, count = rows(); row < count; ++row) {
      const size_t from = made_in_row_[row] * kLanes32;
      put(hn::TableLookupLanes(get(made[0], from), lanes), spread[0], row * kLanes32);
      put(hn::TableLookupLanes(get(made[1], from), lanes), spread[1], row * kLanes32);
    }
    colours_ = spread;
    if (!drops) return false;
    for (size_t row = rows(); row-- > 0;) scratch.passes_alpha[row] = scratch.passes_alpha[made_in_row_[row]];
    return true;
  }

  [[nodiscard]] HWY_INLINE U32 covered_pairs(const Rect& covered, int left, size_t at) const {
    const auto columns_before = [&](int x) { return (1 << std::clamp<int>(x - left, 0, kLanes32)) - 1; };
    const I16 row = hn::Iota(di16, 0) + hn::Set(di16, static_cast<int16_t>(top_ + 2 * at));
    const auto from = [&](int y) SOFT9_LAMBDA { return row > hn::Set(di16, static_cast<int16_t>(y - 1)); };
    return as_words(hn::IfThenElseZero(
        hn::AndNot(from(covered.bottom), from(covered.top)),
        hn::Set(di16, static_cast<int16_t>(columns_before(covered.right) & ~columns_before(covered.left)))));
  }

  // Whether any bit of pairs(at) is set.
  template <class Pairs>
  static HWY_INLINE bool has_any(const Pairs& pairs) {
    U32 any = words(0);
    for (size_t at = 0; at < kRowPairs; at += kLanes32) any = any | pairs(at);
    return !hn::AllTrue(du32, any == words(0));
  }

  HWY_INLINE void blend_strip(int left, size_t sample, const StripMask* mask) const {
    const Rect& covered = covered_[sample];
    const Image& target = f_.attachments.targets[0];
    const size_t bytes = draw_.target.bytes;
    const Plane rows{target.data + sample * target.sample_stride + covered.top * target.pitch + left * bytes,
                     target.pitch};
    const Range vectors{covered.top - top_, covered.bottom - top_};
    if (HWY_LIKELY(left + kStripWidth <= target.size.width))
      return blend(draw_, {colours_, vectors, mask, rows});
    const Plane staged{reinterpret_cast<uint8_t*>(f_.narrow.staged.data()), kVector};
    const size_t inside = (target.size.width - left) * bytes;
    for (int y = 0; y < vectors.size(); ++y) copy_short(rows.row(y), staged.row(y), inside);
    blend(draw_, {colours_, vectors, mask, staged});
    for (int y = 0; y < vectors.size(); ++y) copy_short(staged.row(y), rows.row(y), inside);
  }

  HWY_INLINE void draw_strip(int left) {
    const bool is_late = tests_depth_late(draw_, f_),
               is_early = f_.state->timing != DepthTiming::Never && !is_late;
    std::array<StripMask, kMostSamples> masks;  // NOLINT(cppcoreguidelines-pro-type-member-init)
    const auto cover = [&](size_t sample) SOFT9_LAMBDA {
      for (size_t at = 0; at < kRowPairs; at += kLanes32)
        put_row_pairs(covered_pairs(covered_[sample], left, at), masks[sample], at);
    };
    const auto shows = [&](size_t sample) SOFT9_LAMBDA {
      return has_any([&](size_t at) SOFT9_LAMBDA { return row_pairs(masks[sample], at); });
    };
    std::array<bool, kMostSamples> is_masked{};
    if (is_early) {
      bool any_shows = false;
      for (size_t sample = 0; sample < covered_.size(); ++sample) {
        is_masked[sample] = !depths_.pass_whole(left, sample, covered_[sample], nullptr);
        if (is_masked[sample]) {
          cover(sample);
          depths_.test(left, sample, masks[sample]);
        }
        any_shows |= !is_masked[sample] || shows(sample);
      }
      if (!any_shows) return;
    }

    const bool drops = colour_strip(left);
    for (size_t sample = 0; sample < covered_.size(); ++sample) {
      const bool spans = covered_[sample].left <= left && left + kStripWidth <= covered_[sample].right;
      bool tests_now = is_late && !drops && !depths_.pass_whole(left, sample, covered_[sample], nullptr);
      if (spans && !drops && !is_masked[sample] && !tests_now) {
        blend_strip(left, sample, nullptr);
        continue;
      }
      if (!is_masked[sample]) cover(sample);
      StripMask& mask = masks[sample];
      if (drops) {
        for (size_t at = 0; at < kRowPairs; at += kLanes32)
          put_row_pairs(row_pairs(mask, at) & row_pairs(f_.narrow.passes_alpha, at), mask, at);
        if (is_late) tests_now = !depths_.pass_whole(left, sample, covered_[sample], &mask);
      }
      if (tests_now) depths_.test(left, sample, mask);
      if (!shows(sample)) continue;
      const Rect whole{left, covered_[sample].top, left + kStripWidth, covered_[sample].bottom};
      const bool has_gaps = has_any(
          [&](size_t at) SOFT9_LAMBDA { return row_pairs(mask, at) ^ covered_pairs(whole, left, at); });
      blend_strip(left, sample, has_gaps ? &mask : nullptr);
    }
  }

  const NarrowDraw& draw_;
  const Interpolants& planes_;
  std::span<const Rect> covered_;
  Rect area_;
  int left_, top_;
  Fragments& f_;
  StripDepths depths_;

  size_t made_rows_ = 0;  // that differ from each other; 0 until prepare_colours()
  std::array<uint8_t, kStripVectors> made_in_row_{};  // which of those each row is
  bool merges_columns_ = false;
  Range made_columns_;  // that NarrowDraw::colours has now
  StripColours colours_ = draw_.colours;
};

}  // namespace

bool draw_narrow_rectangle(const NarrowDraw& draw, std::span<const Rect> covered, Fragments& f) {
  Rect area;
  for (const Rect& part : covered) area = bounding_box(area, part);
  if (area.empty()) return true;
  assert(intersection(area, Rect::of(kTile, f.corner)) == area && covered.size() <= kMostSamples);
  RectangleDrawer drawer(draw, f.interpolants(), covered, area, f);
  if (drawer.shows_border()) return false;
  drawer.draw();
  return true;
}

}  // namespace soft9::SOFT9_ISA
HWY_AFTER_NAMESPACE();
