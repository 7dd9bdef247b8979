// Ownership and errors for FFmpeg's libraries.
#pragma once

extern "C" {
#include <libavcodec/avcodec.h>
#include <libavformat/avformat.h>
#include <libavutil/avstring.h>
#include <libavutil/imgutils.h>
#include <libavutil/opt.h>
#include <libavutil/parseutils.h>
#include <libavutil/pixdesc.h>
}

#include <memory>
#include <string>

namespace soft9::cli {

struct AvFreer {
  void operator()(AVCodecContext* codec) const { avcodec_free_context(&codec); }
  void operator()(AVFormatContext* format) const { avformat_close_input(&format); }
  void operator()(AVFrame* frame) const { av_frame_free(&frame); }
  void operator()(AVPacket* packet) const { av_packet_free(&packet); }
  void operator()(AVIOContext* io) const {
    av_free(io->buffer);
    avio_context_free(&io);
  }
};
template <class T>
using Av = std::unique_ptr<T, AvFreer>;

template <class T>
Av<T> owned(T* allocated) {
  if (!allocated) throw std::bad_alloc();
  return Av<T>(allocated);
}

inline std::string_view bytes_of(const AVPacket& packet) {
  return {reinterpret_cast<const char*>(packet.data), static_cast<size_t>(packet.size)};
}

// From now on the libraries print nothing, and keep each thread's first error message for the next two.
void capture_av_log();
// Empty if there was none since the last call.
std::string take_av_message();
// That message, or else the code's.
std::string av_cause(int error);

}  // namespace soft9::cli
