#include <map>

extern "C" {
#include <libavutil/frame.h>
#include <libavutil/opt.h>
#include <libswscale/swscale.h>
}

#include "peers.h"

namespace bench {
namespace {

AVPixelFormat pixel_format(D3DFORMAT format) {
  const std::map<D3DFORMAT, AVPixelFormat> formats{{D3DFMT_X8R8G8B8, AV_PIX_FMT_BGRA},
                                                   {D3DFMT_R5G6B5, AV_PIX_FMT_RGB565LE},
                                                   {D3DFMT_YUY2, AV_PIX_FMT_YUYV422},
                                                   {kYv12, AV_PIX_FMT_YUV420P},
                                                   {kNv12, AV_PIX_FMT_NV12},
                                                   {kP010, AV_PIX_FMT_P010LE},
                                                   {D3DFMT_A2R10G10B10, AV_PIX_FMT_X2RGB10LE}};
  return formats.at(format);
}

// Only whole frames are cut into slices for threads. A frame without a buffer would be copied.
std::shared_ptr<AVFrame> frame_of(const Picture& p) {
  std::shared_ptr<AVFrame> frame(av_frame_alloc(), [](AVFrame* f) { av_frame_free(&f); });
  frame->format = pixel_format(p.format);
  frame->width = p.size.width;
  frame->height = p.size.height;
  std::ranges::copy(p.planes, frame->data);
  std::ranges::copy(p.pitches, frame->linesize);
  frame->buf[0] = av_buffer_create(
      p.planes[0], 0, [](void*, uint8_t*) {}, nullptr, 0);
  return frame;
}

// Each copy keeps a context of its own, for as long as the destination's size stays.
class Scaler {
 public:
  Scaler(int flags, int threads) : flags_(flags), threads_(threads) {}

  void operator()(const Picture& a, const Picture& b) {
    if (!context_ || sizes_ != std::pair(a.size, b.size)) open(a, b);
    succeeds(sws_scale_frame(context_.get(), frame_of(b).get(), frame_of(a).get()) >= 0, "sws_scale_frame");
  }

 private:
  void open(const Picture& a, const Picture& b) {
    sizes_ = {a.size, b.size};
    context_.reset(sws_alloc_context(), sws_freeContext);
    const std::pair<const char*, int> options[] = {
        {"srcw", a.size.width}, {"srch", a.size.height}, {"src_format", pixel_format(a.format)},
        {"dstw", b.size.width}, {"dsth", b.size.height}, {"dst_format", pixel_format(b.format)},
        {"sws_flags", flags_},  {"threads", threads_}};
    for (const auto& [name, value] : options)
      succeeds(av_opt_set_int(context_.get(), name, value, 0) == 0, name);
    succeeds(sws_init_context(context_.get(), nullptr, nullptr) >= 0, "sws_init_context");
  }

  int flags_, threads_;
  std::pair<Size, Size> sizes_;
  std::shared_ptr<SwsContext> context_;
};

}  // namespace

Routes swscale_routes(const Task& task) {
  av_log_set_level(AV_LOG_ERROR);
  Routes routes;
  const auto add = [&](const std::string& name, int flags) {
    const Step any = Scaler(flags, task.threads);
    std::ranges::copy(routes_of({name, any, any, any}, task), std::back_inserter(routes));
    if (task.scales() && task.src.format != task.dst.format) routes.push_back({name, any});
  };
  add("swscale", task.linear ? SWS_BILINEAR : SWS_POINT);
  if (task.linear) add("swscale fast", SWS_FAST_BILINEAR);
  return routes;
}

}  // namespace bench
