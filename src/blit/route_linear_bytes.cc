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
    std::array<int, 4> channels{};
    for (int c = 0; c < 4; ++c)
      channels[byte_of(sink_.made(), c)] = static_cast<int>(byte_of(reader_.format(), c));
    if (!key.from->channels[kAlpha].present()) channels[3] = kAbsent;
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

class LinearFiveBitsPlan final : public Plan {
 public:
  LinearFiveBitsPlan(const BlitKey& key, const Kernels& kernels)
      : kernels_(kernels),
        reader_(key, *key.from, kernels),
        sink_(key.to->is_argb() ? *key.to : kA8R8G8B8, *key.to, kernels) {
    for (const Columns& columns : reader_.strips(sink_.widest()))
      strips_.push_back({columns, five_bit_table(columns)});
  }

  void run(const BlitRows& job, Scratch scratch) const override {
    for (const LinearStrip& strip : strips_) {
      const FiveBitFilter filter{strip.table.view(), reader_.format().channels[kGreen].bits == 6};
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
      : kernels_(kernels), skipped_(key.placement.corner.x), sink_(*key.from, *key.to, kernels) {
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
          kernels_.copy.lerp_8888({from.data + size_t{4} * (skipped_ + pixels.begin), from.pitch},
                                  &rows_[rows.begin], out, pixels.size());
        });
  }

 private:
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
  return std::make_unique<LinearBytesPlan>(key, kernels);
}

}  // namespace soft9
