// Without Windows, a device context is a handle that a drawing library can look up.
#pragma once

#include <functional>
#include <optional>

#include "platform/device_context.h"

namespace soft9 {

std::optional<Image> image_of_dc(DcHandle handle);

// `hook` runs as the context is released, while its pixels are still there. False for an unknown handle.
bool on_dc_release(DcHandle handle, std::function<void()> hook);

}  // namespace soft9
