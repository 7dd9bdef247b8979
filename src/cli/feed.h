// An input file's frames on a surface, for `stretch` and `play`.
#pragma once

#include <fstream>

#include "cli/commands.h"
#include "cli/session.h"
#include "cli/source.h"

namespace soft9::cli {

void check_rect(const RECT& rect, Size size, std::string_view option);

class Feed {
 public:
  // Also settles the profile and the YUV matrix, so a session must be opened afterwards.
  explicit Feed(const InputOptions& options);

  [[nodiscard]] const StreamInfo& info() const { return source_->info; }
  [[nodiscard]] const RECT& rect() const { return rect_; }
  [[nodiscard]] int64_t frames() const { return frames_; }

  // The rectangle's size with square pixels: the height is kept.
  [[nodiscard]] Size display_size() const;
  // The largest rectangle of that shape, centred in `area`.
  [[nodiscard]] RECT letterboxed(const RECT& area) const;

  // False at the end, which must not come before the first frame.
  bool next(const Session& session);
  void draw(const Session& session, IDirect3DSurface9& target, const RECT& area);
  [[nodiscard]] IDirect3DSurface9& surface() const { return *surface_; }

 private:
  [[nodiscard]] double display_width() const { return (rect_.right - rect_.left) * info().pixel_aspect; }

  std::ifstream file_;
  Input input_;
  std::unique_ptr<Source> source_;
  RECT rect_{};
  D3DTEXTUREFILTERTYPE filter_;
  int64_t most_frames_;
  int64_t frames_ = 0;
  Surface surface_;
};

}  // namespace soft9::cli
