// LINEAR between RGB formats of up to 8 bits a channel.
//
// Weights have 8 bits in one direction, which costs at most 0.498 of a code. Widening a narrower channel
// costs at most 0.484, and the blend in the other direction under 0.017: together less than the 1 that the
// accuracy promise allows.
#include "blit/band_reader.h"
#include "blit/routes.h"

namespace soft9 {
namespace {

size_t byte_of(const Format& format, int channel) {
  return channel == kAlpha ? 3 : format.channels[channel].shift / 8;
}

// Halves round up. But where a channel was rounded on its way to 8 bits, halves are that rounding's doing,
// and always going up would be a bias: there every other pixel goes down. A missing alpha is all rounding.
Rounding rounding_for(const Format& from, const Format& made) {
  constexpr int16_t kOpaque = 255 * 128, kHalfUp = kFilteredZero + 64;
  Rounding rounding{};
  for (int c = 0; c < 4; ++c) {
    const Channel channel = from.channels[c];
    const size_t byte = byte_of(made, c);
    rounding[byte] = c == kAlpha && !channel.present() ? kOpaque : kHalfUp;
    rounding[4 + byte] =
        static_cast<int16_t>(rounding[byte] - (channel.present() && 255 % channel.largest() != 0));
  }
  return rounding;
}

// For each byte of a pixel that is made, where it is in one that is read.
std::array<int, 4> channels_for(const Format& from, const Format& read, const Format& made) {
  std::array<int, 4> channels{};
  for (int c = 0; c < 4; ++c) channels[byte_of(made, c)] = static_cast<int>(byte_of(read, c));
  if (!from.channels[kAlpha].present()) channels[3] = kAbsent;
  return channels;
}

// From 1.5 times the width up, four pixels never read more than four of the source, which fill one block.
ChannelOrder order_for(const BlitKey& key) {
  const bool is_enlarged = 3 * key.src_size.width <= 2 * key.placement.whole.width;
  return is_enlarged && !key.from->channels[kAlpha].present() ? ChannelOrder::WithoutAlpha
                                                              : ChannelOrder::ByPixel;
}

struct LinearStrip {
  Columns columns;
  FilterTable<uint8_t> table;
};

class LinearBytesPlan final : public Plan {
 public:
  LinearBytesPlan(const BlitKey& key, const Kernels& kernels)
      : kernels_(kernels),
        reader_(key, key.from->is_8888() ? *key.from : kA8R8G8B8, kernels,
                key.enlarges_rows() ? 32768 : 16384),
        sink_(PixelSink::of_8888(*key.to, kernels)),
        rounding_(rounding_for(*key.from, sink_.made())),
        order_(order_for(key)) {
    const std::array channels = channels_for(*key.from, reader_.format(), sink_.made());
    for (const Columns& columns : reader_.strips(sink_.widest()))
      strips_.push_back({columns, linear_8888_table(columns, channels, order_)});
  }

  void run(const BlitRows& job, Scratch scratch) const override {
    for (const LinearStrip& strip : strips_)
      reader_.run(job, strip.columns, sink_, scratch,
                  [&](const RowSchedule& schedule, const BandOutput& out) {
                    kernels_.scale.linear_8888(strip.table.view(), order_, schedule, rounding_, out);
                  });
  }

 private:
  const Kernels& kernels_;
  RgbReader reader_;
  PixelSink sink_;
  Rounding rounding_;
  ChannelOrder order_;
  std::vector<LinearStrip> strips_;
};

class LinearSparsePlan final : public Plan {
 public:
  // Where the taps of two pixels do not fit one block. At exactly a third they do, for each has only one.
  static bool suits(const BlitKey& key, const ScaleKernels& kernels) {
    const int from = key.src_size.width, to = key.placement.whole.width;
    return kernels.linear_sparse && key.from->is_8888() && from > 2 * to && from != 3 * to &&
           key.dst_size.width > 1 && !key.enlarges_rows();
  }

  LinearSparsePlan(const BlitKey& key, const Kernels& kernels)
      : kernels_(kernels),
        sink_(PixelSink::of_8888(*key.to, kernels)),
        rounding_(rounding_for(*key.from, sink_.made())),
        rows_(row_taps(Axis::rows(key), key.dst_size.height + 1, 16384)),
        span_(Axis::columns(key).span({0, key.dst_size.width})),
        table_(sparse_table({Axis::columns(key), {0, key.dst_size.width}, {4, 4, span_}, kernels.scale.shape},
                            channels_for(*key.from, *key.from, sink_.made()))) {}

  void run(const BlitRows& job, Scratch scratch) const override {
    using Kept = Row<uint8_t, 2 * SparseFilter::kKeptChannels>;
    const std::array kept{scratch.take<Kept>().data(), scratch.take<Kept>().data()};
    const Plane from = job.src.pixels();
    sink_.write_rows(
        job, {0, job.dst.rect.width()}, scratch, [&](Range rows, Range pixels, const RowOutput& out) {
          const size_t x = pixels.begin;
          kernels_.scale.linear_sparse(
              {&table_.pairs[x], table_.weights.data() + 4 * x, table_.order, table_.shifts.data() + 4 * x,
               &table_.lone_in_step[x], rounding_, kept},
              {from.data + size_t{4} * span_.begin, from.pitch}, &rows_[rows.begin], out, pixels.size());
        });
  }

 private:
  const Kernels& kernels_;
  PixelSink sink_;
  Rounding rounding_;
  RowTaps rows_;
  Range span_;
  SparseTable table_;
};

PixelSink five_bit_sink(const Format& to, const Kernels& kernels) {
  return {to.is_argb() ? to : kA8R8G8B8, to, kernels};
}

bool has_wide_green(const Format& five_bits) { return five_bits.channels[kGreen].bits == 6; }

class LinearFiveBitsPlan final : public Plan {
 public:
  LinearFiveBitsPlan(const BlitKey& key, const Kernels& kernels)
      : kernels_(kernels), reader_(key, *key.from, kernels), sink_(five_bit_sink(*key.to, kernels)) {
    for (const Columns& columns : reader_.strips(sink_.widest()))
      strips_.push_back({columns, five_bit_table(columns)});
  }

  void run(const BlitRows& job, Scratch scratch) const override {
    for (const LinearStrip& strip : strips_) {
      const FiveBitFilter filter{strip.table.view(), has_wide_green(reader_.format())};
      reader_.run(job, strip.columns, sink_, scratch,
                  [&](const RowSchedule& schedule, const BandOutput& out) {
                    kernels_.scale.linear_five_bits(filter, schedule, out);
                  });
    }
  }

 private:
  const Kernels& kernels_;
  RgbReader reader_;
  PixelSink sink_;
  std::vector<LinearStrip> strips_;
};

class LinearRowsPlan final : public Plan {
 public:
  LinearRowsPlan(const BlitKey& key, const Kernels& kernels)
      : from_(*key.from),
        kernels_(kernels),
        skipped_(key.placement.corner.x),
        sink_(from_.is_five_bits() ? five_bit_sink(*key.to, kernels) : PixelSink(from_, *key.to, kernels)) {
    const Axis axis = Axis::rows(key);
    for (int y = 0; y < key.dst_size.height + 1; ++y) {
      const Tap tap = axis.tap(y).in_bytes();
      rows_.push_back({tap.first, tap.second, tap.reversed().weight(256)});
    }
  }

  void run(const BlitRows& job, Scratch scratch) const override {
    const Plane from = job.src.pixels();
    sink_.write_rows(
        job, {0, job.dst.rect.width()}, scratch, [&](Range rows, Range pixels, const RowOutput& out) {
          const RowInput src{from.data + static_cast<size_t>(skipped_ + pixels.begin) * from_.bytes,
                             from.pitch};
          if (from_.is_five_bits()) {
            kernels_.scale.lerp_five_bits(has_wide_green(from_), src, &rows_[rows.begin], out, pixels.size());
          } else {
            kernels_.copy.lerp_8888(src, &rows_[rows.begin], out, pixels.size());
          }
        });
  }

 private:
  const Format& from_;
  const Kernels& kernels_;
  RowTaps rows_;
  int skipped_;  // columns, left of the part that is made
  PixelSink sink_;
};

class HalvePlan final : public Plan {
 public:
  HalvePlan(const BlitKey& key, const Kernels& kernels)
      : kernels_(kernels), sink_(*key.from, *key.to, kernels) {}

  void run(const BlitRows& job, Scratch scratch) const override {
    const Plane from = job.src.pixels();
    sink_.write_rows(
        job, {0, job.dst.rect.width()}, scratch, [&](Range rows, Range pixels, const RowOutput& out) {
          kernels_.copy.halve_8888({from.row(2 * rows.begin) + size_t{8} * pixels.begin, from.pitch}, out,
                                   pixels.size());
        });
  }

 private:
  const Kernels& kernels_;
  PixelSink sink_;
};

}  // namespace

OwnedPlan plan_halve(const BlitKey& key, const Kernels& kernels) {
  return std::make_unique<HalvePlan>(key, kernels);
}

OwnedPlan plan_linear_rows(const BlitKey& key, const Kernels& kernels) {
  return std::make_unique<LinearRowsPlan>(key, kernels);
}

OwnedPlan plan_linear_five_bits(const BlitKey& key, const Kernels& kernels) {
  return std::make_unique<LinearFiveBitsPlan>(key, kernels);
}

OwnedPlan plan_linear_bytes(const BlitKey& key, const Kernels& kernels) {
  if (LinearSparsePlan::suits(key, kernels.scale)) return std::make_unique<LinearSparsePlan>(key, kernels);
  return std::make_unique<LinearBytesPlan>(key, kernels);
}

}  // namespace soft9
