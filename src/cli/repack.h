// Moves a decoded frame's samples into a Direct3D format. Nothing is filtered, and YUV stays YUV.
#pragma once

#include "cli/source.h"

namespace soft9::cli {

struct FrameKind {
  bool grey_is_luma = false;
  bool is_photograph = false;
};

// The format, size and opacity of a surface that holds the frame.
FrameInfo surface_for(const AVFrame& frame, const AVPixFmtDescriptor& layout, FrameKind kind);

void repack(const AVFrame& frame, const AVPixFmtDescriptor& layout, const FrameInfo& info, const Image& out);

}  // namespace soft9::cli
