#include "cli/picture_encoder.h"

#include "cli/error.h"
#include "cli/rgb_to_yuv.h"

namespace soft9::cli {
namespace {

void check_encoder(int result) {
  if (result < 0) fail("cannot encode the picture: ", av_cause(result));
}

AVPixelFormat pixel_format_for(AVCodecID codec, bool has_alpha) {
  if (codec == AV_CODEC_ID_MJPEG) return AV_PIX_FMT_YUV444P;
  if (codec == AV_CODEC_ID_PNG) return has_alpha ? AV_PIX_FMT_RGBA : AV_PIX_FMT_RGB24;
  return has_alpha ? AV_PIX_FMT_BGRA : AV_PIX_FMT_BGR24;
}

Plane plane_of(const AVFrame& frame, int index) {
  return {frame.data[index], static_cast<size_t>(frame.linesize[index])};
}

void copy_channels(const Image& image, const AVFrame& frame) {
  const AVPixFmtDescriptor& layout = *av_pix_fmt_desc_get(static_cast<AVPixelFormat>(frame.format));
  const size_t width = image.size.width;
  const size_t step = layout.nb_components;
  for (int y = 0; y < image.size.height; ++y) {
    for (int c = 0; c < layout.nb_components; ++c) {
      const uint8_t* const in = image.plane(0).row(y) + image.format->channels[c].shift / 8;
      uint8_t* const out = plane_of(frame, 0).row(y) + layout.comp[c].offset;
      for (size_t x = 0; x < width; ++x) out[x * step] = in[4 * x];
    }
  }
}

}  // namespace

PictureEncoder::PictureEncoder(AVCodecID codec, const Image& first, bool many, Deliver deliver)
    : deliver_(std::move(deliver)) {
  capture_av_log();
  const AVCodec* const encoder = avcodec_find_encoder(codec);
  if (!encoder) fail("this FFmpeg cannot encode ", avcodec_get_name(codec));
  codec_ = owned(avcodec_alloc_context3(encoder));
  codec_->width = first.size.width;
  codec_->height = first.size.height;
  codec_->pix_fmt = pixel_format_for(codec, first.format->channels[kAlpha].present());
  codec_->sample_aspect_ratio = {1, 1};
  codec_->time_base = {1, 1};
  codec_->flags |= AV_CODEC_FLAG_BITEXACT;  // no version in the file
  codec_->thread_type = FF_THREAD_FRAME;
  codec_->thread_count = many ? 0 : 1;
  if (codec == AV_CODEC_ID_PNG) {
    codec_->compression_level = 2;
    check_encoder(av_opt_set(codec_->priv_data, "pred", "up", 0));
  }
  if (codec == AV_CODEC_ID_MJPEG) {  // about libjpeg's quality 95
    codec_->color_range = AVCOL_RANGE_JPEG;
    codec_->flags |= AV_CODEC_FLAG_QSCALE;
    codec_->global_quality = FF_QP2LAMBDA;
    codec_->qmin = 1;
  }
  check_encoder(avcodec_open2(codec_.get(), encoder, nullptr));
}

void PictureEncoder::encode(const Image& image) {
  const Av<AVFrame> frame = owned(av_frame_alloc());
  frame->width = codec_->width;
  frame->height = codec_->height;
  frame->format = codec_->pix_fmt;
  frame->color_range = codec_->color_range;
  frame->quality = codec_->global_quality;
  frame->pts = frames_++;
  check_encoder(av_frame_get_buffer(frame.get(), 0));
  if (codec_->codec_id == AV_CODEC_ID_MJPEG) {
    rgb_to_yuv(image, YuvMatrix::Bt601Full, Chroma::Whole,
               {plane_of(*frame, 0), plane_of(*frame, 1), plane_of(*frame, 2)});
  } else {
    copy_channels(image, *frame);
  }
  send(frame.get());
}

void PictureEncoder::finish() { send(nullptr); }

void PictureEncoder::send(const AVFrame* frame) {
  check_encoder(avcodec_send_frame(codec_.get(), frame));
  const Av<AVPacket> packet = owned(av_packet_alloc());
  for (;;) {
    const int result = avcodec_receive_packet(codec_.get(), packet.get());
    if (result == AVERROR(EAGAIN) || result == AVERROR_EOF) return;
    check_encoder(result);
    deliver_(bytes_of(*packet));
  }
}

}  // namespace soft9::cli
