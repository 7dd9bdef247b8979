#include "cli/feed.h"

#include <cmath>
#include <iostream>

#include "cli/rgb_to_yuv.h"
#include "cli/words.h"

namespace soft9::cli {
namespace {

std::string filter_under_profile(const InputOptions& options) {
  apply_profile(options.profile);
  if (!options.filter.empty()) return options.filter;
  return has_linear_filter() ? "linear" : "point";
}

// The option, else the file's tag, else the environment, else the size.
std::string choose_matrix(const std::string& option, const FrameInfo& info, const std::string& name) {
  std::string matrix = option;
  if (matrix.empty() && info.format->is_yuv() && !info.matrix.empty()) {
    if (!is_matrix(info.matrix))
      fail(name, " has the matrix ", info.matrix, ", which StretchRect lacks; --yuv chooses another");
    matrix = info.matrix;
  }
  if (matrix.empty()) matrix = current_setting("yuv");
  if (matrix == "auto")
    matrix = matrix_for(YuvMatrix::Auto, info.size) == YuvMatrix::Bt709 ? "bt709" : "bt601";
  return info.full_range && !matrix.ends_with("-full") ? matrix + "-full" : matrix;
}

}  // namespace

void check_rect(const RECT& r, Size size, std::string_view option) {
  if (const Rect rect{r.left, r.top, r.right, r.bottom}; rect.empty() || !rect.inside(size))
    fail(option, " ", r.left, ",", r.top, ",", r.right, ",", r.bottom,
         " (left,top,right,bottom) must be inside ", size, " and not empty");
}

Feed::Feed(const InputOptions& options, Pace pace)
    : scaler_(filter_under_profile(options)),
      wanted_rect_(parse_rect(options.rect)),
      input_(options.name),
      most_frames_(options.frames),
      by_clock_(pace == Pace::ByClock && options.rate.empty()) {
  const std::string matrix = options.matrix.empty() ? "" : parse_matrix(options.matrix);
  source_ = options.raw_format.empty() ? open_source(input_)
                                       : open_raw(input_, options.raw_format, parse_size(options.raw_size));
  if (!options.rate.empty()) source_->rate = parse_rate(options.rate);
  if (!source_->advance()) fail(input_.name(), " has no frames");
  info_ = source_->info;
  check_rect(rect(), info().upright_size(), "--src-rect");
  if (!source_->warning.empty()) std::cerr << "soft9: " << source_->warning << '\n';

  check(soft9_set_setting("yuv", choose_matrix(matrix, info(), input_.name()).c_str()));
  // The budget stands for a graphics card's memory, and large pictures with alpha need more.
  if (!std::getenv("SOFT9_MEMORY_MB")) check(soft9_set_setting("memory_mb", "16384"));
}

double Feed::display_width() const {
  const int width = size_of(rect()).width;
  return info().orientation.transposed ? width / info().pixel_aspect : width * info().pixel_aspect;
}

Size Feed::display_size() const {
  const int64_t width = std::max(std::llround(std::min(display_width(), 1e15)), 1LL);
  check_size(width, size_of(rect()).height, "the size for the input's aspect ratio");
  return {static_cast<int>(width), size_of(rect()).height};
}

RECT Feed::letterboxed(const RECT& area) const {
  const double aspect = display_width() / size_of(rect()).height;
  const double room_across = area.right - area.left;
  const double room_down = area.bottom - area.top;
  const auto width = static_cast<LONG>(std::round(std::clamp(room_down * aspect, 1.0, room_across)));
  const auto height = static_cast<LONG>(std::round(std::clamp(room_across / aspect, 1.0, room_down)));
  const LONG left = (area.left + area.right - width) / 2;
  const LONG top = (area.top + area.bottom - height) / 2;
  return {left, top, left + width, top + height};
}

int64_t Feed::expected_frames() const {
  const int64_t in_file = source_->expected_frames;
  return in_file == 0 ? most_frames_.value_or(0) : std::min(in_file, most_frames_.value_or(in_file));
}

bool Feed::next(const Session& session) {
  constexpr double kJitter = 0.9;  // periods by which a frame may be early or late
  if (frames_ == most_frames_) return false;
  while (!waiting_) {
    if (!source_->advance()) return false;
    lead_ += by_clock_ ? source_->periods : 1;
    waiting_ = lead_ >= -kJitter;
  }
  if (lead_ <= kJitter) {
    info_ = source_->info;
    check_rect(rect(), info_.upright_size(), "--src-rect");
    frame_ = &unpacker_.load(session, *source_);
    waiting_ = false;
  }
  --lead_;
  ++frames_;
  return true;
}

void Feed::draw(const Session& session, Placed to, const Format& final_format) {
  const bool keeps_alpha = final_format.channels[kAlpha].present();
  // Floats are data, or premultiplied by custom.
  scaler_.stretch(session, {*frame_, rect()}, to,
                  keeps_alpha && info().has_alpha() && !info().format->is_float());
}

}  // namespace soft9::cli
