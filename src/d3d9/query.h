#pragma once

#include "d3d9/child.h"

namespace soft9::d3d9 {

// Signalled once the work that was queued before its last Issue is done.
IDirect3DQuery9* make_event_query(Parent& parent);

}  // namespace soft9::d3d9
