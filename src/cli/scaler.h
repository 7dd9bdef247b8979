#pragma once

#include <vector>

#include "cli/session.h"

namespace soft9::cli {

// One StretchRect, or several where one would alias or leave a fringe.
class Scaler {
 public:
  // A filter's name, or "smooth".
  explicit Scaler(const std::string& filter);

  // With `by_alpha`, each pixel's colour counts as much as it is opaque.
  void stretch(const Session& session, Placed from, Placed to, bool by_alpha);

 private:
  void in_steps(const Session& session, Placed from, Placed to);

  bool smooth_;
  D3DTEXTUREFILTERTYPE filter_;
  std::vector<ScratchTarget> steps_;
  ScratchTarget weighted_;
  ScratchTarget scaled_;
};

}  // namespace soft9::cli
