#pragma once

#include "cli/session.h"
#include "cli/source.h"

namespace soft9::cli {

// Puts a frame on a surface that StretchRect can scale: upright, a pixel for a pixel, and with straight
// alpha.
class Unpacker {
 public:
  // The frame is at the surface's top left.
  IDirect3DSurface9& load(const Session& session, Source& source);

  // The last frame in the file's own format.
  [[nodiscard]] IDirect3DSurface9& stored() const { return *stored_; }

 private:
  void make_stored(const Session& session, const FrameInfo& info);
  void smooth_chroma(const Session& session, Size size, Size block);
  IDirect3DSurface9& to_rgb(const Session& session, const FrameInfo& info);
  IDirect3DSurface9& draw_texture(const Session& session, const FrameInfo& info);

  Com<IDirect3DTexture9> texture_;  // which holds `stored_`, for a format that only a draw reads
  Surface stored_;
  ScratchTarget small_chroma_;
  ScratchTarget large_chroma_;
  ScratchTarget rgb_;
  ScratchTarget upright_;
};

}  // namespace soft9::cli
