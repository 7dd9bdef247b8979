#include <unistd.h>

#include <chrono>
#include <cstdio>

#include "cli/feed.h"
#include "cli/sink.h"
#include "cli/words.h"

namespace soft9::cli {
namespace {

// A line that a terminal keeps up to date. A pipe gets nothing.
class Progress {
 public:
  Progress(Size size, const Format& format) : size_(size), format_(format) {}
  Progress(const Progress&) = delete;
  Progress& operator=(const Progress&) = delete;
  ~Progress() { print('\n'); }

  void count_frame() {
    ++frames_;
    if (Clock::now() - shown_ > std::chrono::milliseconds(200)) print('\r');
  }

 private:
  using Clock = std::chrono::steady_clock;

  void print(char end) {
    shown_ = Clock::now();
    if (frames_ < 2 || !isatty(STDERR_FILENO)) return;
    std::fprintf(stderr, "%lld frames of %dx%d %s, %.1f fps  %c", frames_, size_.width, size_.height,
                 format_.name.data(),
                 static_cast<double>(frames_) / std::chrono::duration<double>(shown_ - start_).count(), end);
  }

  Size size_;
  const Format& format_;
  long long frames_ = 0;
  Clock::time_point start_ = Clock::now();
  Clock::time_point shown_ = start_;
};

const Format& choose_format(const StretchOptions& options, const StreamInfo& info, const Sink& sink,
                            bool unchanged) {
  const Format* wanted = options.format.empty() ? nullptr : &parse_format(options.format);
  const bool may_copy = unchanged && (sink.is_dds() || sink.is_raw());
  if (wanted && !wanted->renderable() && !(may_copy && wanted == info.format))
    fail("StretchRect cannot write ", wanted->name, "; 'soft9 caps' lists the render target formats");
  if (!wanted && sink.is_dds() && info.keeps_format && (info.format->renderable() || unchanged))
    wanted = info.format;
  if (wanted) return *wanted;
  const bool has_alpha = info.format->is_dxt() || info.format->channels[kAlpha].present();
  return has_alpha && !info.opaque ? kA8R8G8B8 : kX8R8G8B8;
}

void convert_all(Feed& feed, const StretchOptions& options, Sink& sink) {
  const Size size = options.size.empty() ? feed.display_size() : parse_size(options.size);
  const RECT whole{0, 0, size.width, size.height};
  RECT area = parse_rect(options.rect).value_or(whole);
  check_rect(area, size, "--dst-rect");
  if (options.letterbox) area = feed.letterboxed(area);

  const bool unchanged = size == feed.info().size && EqualRect(&area, &whole) &&
                         EqualRect(&feed.rect(), &whole) && feed.info().format->planes() == 1;
  const Format& format = choose_format(options, feed.info(), sink, unchanged);
  const Format& file_format = sink.format_for(format);
  const Session session;
  const Surface target = format.renderable() ? session.target(format, size) : nullptr;
  const Surface converted = format != file_format ? session.target(file_format, size) : nullptr;
  if (target) check(session.device->ColorFill(target.get(), nullptr, D3DCOLOR_XRGB(0, 0, 0)));

  Progress progress(size, format);
  while (feed.next(session)) {
    if (target) feed.draw(session, *target, area);
    if (converted)
      check(session.device->StretchRect(target.get(), nullptr, converted.get(), nullptr, D3DTEXF_NONE));
    LockedSurface result(converted ? *converted : target ? *target : feed.surface());
    result.image.size = size;  // less the input surface's padding
    sink.write(result.image);
    progress.count_frame();
  }
}

}  // namespace

void stretch(const InputOptions& input, const StretchOptions& options) {
  Sink sink(options.output);
  Feed feed(input);
  try {
    convert_all(feed, options, sink);
  } catch (const std::runtime_error&) {
    sink.salvage();
    throw;
  }
  sink.finish();
}

}  // namespace soft9::cli
