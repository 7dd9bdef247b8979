#pragma once

#include <memory>

#include "format/image.h"

namespace soft9 {

enum class DcHandle : uintptr_t {};

// Lets GDI draw on an image. By the time it is destroyed, all that was drawn is there.
class DeviceContext {
 public:
  DeviceContext() = default;
  DeviceContext(const DeviceContext&) = delete;
  DeviceContext& operator=(const DeviceContext&) = delete;
  virtual ~DeviceContext() = default;

  [[nodiscard]] virtual DcHandle handle() const = 0;
};

std::unique_ptr<DeviceContext> open_device_context(const Image& image);  // throws std::bad_alloc

}  // namespace soft9
