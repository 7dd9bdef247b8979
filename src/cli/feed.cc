#include "cli/feed.h"

#include <cmath>
#include <cstring>
#include <iostream>

#include "cli/words.h"

namespace soft9::cli {

void check_rect(const RECT& r, Size size, std::string_view option) {
  if (const Rect rect{r.left, r.top, r.right, r.bottom}; rect.empty() || !rect.inside(size))
    fail(option, " ", r.left, ",", r.top, ",", r.right, ",", r.bottom,
         " (left,top,right,bottom) must be inside ", size, " and not empty");
}

Feed::Feed(const InputOptions& options)
    : input_(options.name == "-" ? std::cin : file_, options.name == "-" ? "standard input" : options.name),
      most_frames_(options.frames) {
  apply_setting("profile", options.profile);
  apply_setting("yuv", matrix_setting(options.matrix));
  const char* const best_filter = current_setting("profile") == "dx8" ? "point" : "linear";
  filter_ = parse_filter(options.filter.empty() ? best_filter : options.filter);
  const std::optional<RECT> wanted = parse_rect(options.rect);

  if (options.name != "-") {
    file_.open(options.name, std::ios::binary);
    if (!file_) fail("cannot read ", options.name, ": ", std::strerror(errno));
  }
  source_ = options.raw_format.empty()
                ? open_source(input_)
                : open_raw(input_, parse_format(options.raw_format), parse_size(options.raw_size));
  if (!info().format->is_colour()) fail(info().format->name, " is not a colour format");
  if (const std::string matrix = current_setting("yuv"); info().full_range && !matrix.ends_with("-full"))
    apply_setting("yuv", matrix + "-full");

  rect_ = wanted.value_or(RECT{0, 0, info().size.width, info().size.height});
  check_rect(rect_, info().size, "--src-rect");
}

Size Feed::display_size() const {
  const int64_t width = std::max(std::llround(std::min(display_width(), 1e15)), 1LL);
  check_size(width, rect_.bottom - rect_.top, "the size for the input's aspect ratio");
  return {static_cast<int>(width), rect_.bottom - rect_.top};
}

RECT Feed::letterboxed(const RECT& area) const {
  const double aspect = display_width() / (rect_.bottom - rect_.top);
  const double room_across = area.right - area.left;
  const double room_down = area.bottom - area.top;
  const auto width = static_cast<LONG>(std::round(std::clamp(room_down * aspect, 1.0, room_across)));
  const auto height = static_cast<LONG>(std::round(std::clamp(room_across / aspect, 1.0, room_down)));
  const LONG left = (area.left + area.right - width) / 2;
  const LONG top = (area.top + area.bottom - height) / 2;
  return {left, top, left + width, top + height};
}

bool Feed::next(const Session& session) {
  if (frames_ == most_frames_) return false;
  if (!surface_) surface_ = session.plain(*info().format, info().surface_size());
  const bool got = source_->read(LockedSurface(*surface_).image);
  if (!got && frames_ == 0) fail(input_.name(), " has no frames");
  frames_ += got;
  return got;
}

void Feed::draw(const Session& session, IDirect3DSurface9& target, const RECT& area) {
  Surface decoded;
  if (info().format->is_dxt()) {  // StretchRect decodes, or stretches, but not both
    decoded = session.target(kA8R8G8B8, info().surface_size());
    check(session.device->StretchRect(surface_.get(), nullptr, decoded.get(), nullptr, D3DTEXF_NONE));
  }
  check(session.device->StretchRect((decoded ? decoded : surface_).get(), &rect_, &target, &area, filter_));
}

}  // namespace soft9::cli
