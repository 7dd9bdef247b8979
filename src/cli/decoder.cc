// libavcodec's decoders, and what their frames say of themselves.
#include <cmath>
#include <cstring>
#include <exception>
#include <utility>

#include "cli/error.h"
#include "cli/packets.h"
#include "cli/repack.h"

namespace soft9::cli {
namespace {

std::string matrix_name(AVColorSpace space) {
  switch (space) {
    case AVCOL_SPC_FCC:
    case AVCOL_SPC_BT470BG:
    case AVCOL_SPC_SMPTE170M: return "bt601";
    case AVCOL_SPC_SMPTE240M:
    case AVCOL_SPC_BT709: return "bt709";
    case AVCOL_SPC_BT2020_NCL: return "bt2020";
    case AVCOL_SPC_RGB:
    case AVCOL_SPC_RESERVED:
    case AVCOL_SPC_UNSPECIFIED: return "";
    default: return av_color_space_name(space) ? av_color_space_name(space) : "";
  }
}

bool is_picture_codec(AVCodecID id) {
  return id == AV_CODEC_ID_PNG || id == AV_CODEC_ID_MJPEG || id == AV_CODEC_ID_BMP || id == AV_CODEC_ID_TARGA;
}

class Decoder final : public Source {
 public:
  Decoder(std::string name, std::unique_ptr<Packets> packets)
      : name_(std::move(name)), packets_(std::move(packets)), codec_(packets_->codec.get()) {
    capture_av_log();
    rate = packets_->rate;
    const AVCodec* const decoder = avcodec_find_decoder(codec_->codec_id);
    if (!decoder)
      fail(name_, " holds ", avcodec_get_name(codec_->codec_id), ", which this FFmpeg cannot decode");
    const bool is_picture = is_picture_codec(codec_->codec_id);
    codec_->thread_count = is_picture ? 1 : 0;
    if (is_picture) codec_->err_recognition = AV_EF_EXPLODE;  // rather than make up what is missing
    codec_->max_pixels = int64_t{kMaxSide} * kMaxSide;
    if (const int result = avcodec_open2(codec_, decoder, nullptr); result < 0) damaged(result);
  }

  bool advance() override {
    for (;;) {
      int result = avcodec_receive_frame(codec_, frame_.get());
      if (result == 0) break;
      if (result == AVERROR_EOF) {
        if (break_in_file_) std::rethrow_exception(break_in_file_);
        if (frames_ == 0 && early_error_ < 0) damaged(early_error_);
        return false;
      }
      if (result == AVERROR(EAGAIN)) result = send_packet();
      if (result >= 0) continue;
      // A recording may start between key frames.
      if (frames_ > 0 || is_picture_codec(codec_->codec_id)) damaged(result);
      early_error_ = result;
    }
    if (frame_->decode_error_flags) damaged(AVERROR_INVALIDDATA);
    ++frames_;
    describe_frame();
    keep_time();
    return true;
  }

  void copy_to(const Image& frame) override { repack(*frame_, layout(), info, frame); }

 private:
  [[noreturn]] void damaged(int error) const {
    fail(name_, " is truncated or damaged in frame ", frames_ + 1, ": ", av_cause(error));
  }

  // Where the file breaks off, the frames that the decoder still holds come before the error.
  int send_packet() {
    av_packet_unref(packet_.get());
    bool got = false;
    try {
      got = packets_->read(*packet_);
    } catch (const std::runtime_error&) {
      break_in_file_ = std::current_exception();
    }
    if (got && packet_->size == 0) return 0;  // a dropped frame, which the decoder would take for the end
    return avcodec_send_packet(codec_, got ? packet_.get() : nullptr);
  }

  [[nodiscard]] const AVPixFmtDescriptor& layout() const {
    return packets_->true_layout ? *packets_->true_layout
                                 : *av_pix_fmt_desc_get(static_cast<AVPixelFormat>(frame_->format));
  }

  void describe_frame() {
    const AVFrame& frame = *frame_;
    check_size(frame.width, frame.height, name_);
    const bool is_jpeg = codec_->codec_id == AV_CODEC_ID_MJPEG;
    info = surface_for(frame, layout(),
                       {.grey_is_luma = packets_->grey_is_luma || frame.color_range == AVCOL_RANGE_MPEG,
                        .is_photograph = is_jpeg || codec_->codec_id == AV_CODEC_ID_WEBP});
    info.opaque |= is_jpeg;  // CMYK comes with a plane to spare
    info.matrix = matrix_name(frame.colorspace);
    info.full_range =
        frame.color_range == AVCOL_RANGE_JPEG || std::string_view(layout().name).starts_with("yuvj");

    const AVRational aspect =
        packets_->pixel_aspect.num > 0 ? packets_->pixel_aspect : frame.sample_aspect_ratio;
    if (aspect.num > 0 && aspect.den > 0) info.pixel_aspect = av_q2d(aspect);
    const AVFrameSideData* const matrix = av_frame_get_side_data(&frame, AV_FRAME_DATA_DISPLAYMATRIX);
    info.orientation = matrix ? orientation_of(matrix->data) : packets_->orientation;

    expected_frames = packets_->expected_frames;
    if (frame.color_trc == AVCOL_TRC_SMPTE2084 || frame.color_trc == AVCOL_TRC_ARIB_STD_B67)
      warning = name_ + " is HDR, and will look pale: there is no tone mapping";
  }

  void keep_time() {
    const int64_t stamp = frame_->best_effort_timestamp;
    const int64_t last = std::exchange(last_stamp_, stamp);
    const bool is_known = stamp != AV_NOPTS_VALUE && last != AV_NOPTS_VALUE && stamp != last;
    periods = is_known ? periods_in(static_cast<double>(stamp) - static_cast<double>(last)) : 1;
  }

  [[nodiscard]] double periods_in(double ticks) const {
    constexpr double kLongestStep = 600;  // seconds
    constexpr double kMostBack = 2.5;     // periods, after a frame that was given a later one's stamp
    const double tick = av_q2d(codec_->pkt_timebase);
    const double period = av_q2d(av_inv_q(av_mul_q(rate, codec_->pkt_timebase)));  // in ticks
    // A GIF's delays are rounded to hundredths of a second, and its rate is only a guess from the first few.
    if (codec_->codec_id == AV_CODEC_ID_GIF && std::abs(ticks - period) < 1) return 1;
    // Clocks start again where recordings were joined.
    if (ticks < -kMostBack * period || ticks * tick >= kLongestStep) return 1;
    return ticks * tick * av_q2d(rate);
  }

  std::string name_;
  std::unique_ptr<Packets> packets_;
  AVCodecContext* codec_;
  Av<AVPacket> packet_ = owned(av_packet_alloc());
  Av<AVFrame> frame_ = owned(av_frame_alloc());
  std::exception_ptr break_in_file_;
  int early_error_ = 0;
  int64_t frames_ = 0;
  int64_t last_stamp_ = AV_NOPTS_VALUE;
};

}  // namespace

Orientation orientation_of(const uint8_t* display_matrix) {
  // (x, y) goes to (a x + c y, b x + d y).
  std::array<int32_t, 5> m{};
  std::memcpy(m.data(), display_matrix, sizeof m);
  const auto [a, b, unused, c, d] = m;
  if (std::abs(int64_t{b}) > std::abs(int64_t{a}))
    return {.transposed = true, .mirrored_across = c < 0, .mirrored_down = b < 0};
  return {.mirrored_across = a < 0, .mirrored_down = d < 0};
}

std::unique_ptr<Source> open_decoder(const std::string& name, std::unique_ptr<Packets> packets) {
  return std::make_unique<Decoder>(name, std::move(packets));
}

}  // namespace soft9::cli
