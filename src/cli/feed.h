// An input file's frames on a surface, for `stretch` and `play`.
#pragma once

#include "cli/commands.h"
#include "cli/scaler.h"
#include "cli/source.h"
#include "cli/unpacker.h"

namespace soft9::cli {

void check_rect(const RECT& rect, Size size, std::string_view option);

enum class Pace {
  EveryFrame,
  ByClock,  // frames are repeated or left out, so that a film whose rate varies keeps its length
};

class Feed {
 public:
  // Also settles the profile and the YUV matrix, so a session must be opened afterwards.
  Feed(const InputOptions& options, Pace pace);

  // Before the first next(), these describe the first frame.
  [[nodiscard]] const FrameInfo& info() const { return info_; }
  [[nodiscard]] RECT rect() const { return wanted_rect_.value_or(rect_of(info().upright_size())); }
  // The rectangle's size with square pixels: the height is kept.
  [[nodiscard]] Size display_size() const;
  // The largest rectangle of that shape, centred in `area`.
  [[nodiscard]] RECT letterboxed(const RECT& area) const;

  [[nodiscard]] AVRational rate() const { return source_->rate; }
  [[nodiscard]] int64_t frames() const { return frames_; }
  // An estimate; 0 if there is none.
  [[nodiscard]] int64_t expected_frames() const;

  // False at the end.
  bool next(const Session& session);
  // `final_format` is the one in which the result will be seen.
  void draw(const Session& session, Placed to, const Format& final_format);
  [[nodiscard]] IDirect3DSurface9& stored() const { return unpacker_.stored(); }

 private:
  [[nodiscard]] double display_width() const;

  Scaler scaler_;
  std::optional<RECT> wanted_rect_;
  Input input_;
  std::unique_ptr<Source> source_;
  FrameInfo info_;  // the source's may be a frame ahead
  Unpacker unpacker_;
  IDirect3DSurface9* frame_ = nullptr;
  std::optional<int64_t> most_frames_;
  int64_t frames_ = 0;
  bool by_clock_;
  bool waiting_ = true;  // the source has a frame that is not loaded yet
  double lead_ = 0;      // periods until that frame is due
};

}  // namespace soft9::cli
