// Direct3D 9Ex's shared resources, between the devices of one process.
#pragma once

#include "runtime/engine.h"

namespace soft9 {

enum class ShareHandle : uintptr_t {};

// The handle is good for as long as any device has the resource.
ShareHandle share(Resource& resource);
std::unique_ptr<Resource> open_shared(const Engine& engine, const Description& description,
                                      ShareHandle handle);

// A surface or a one-level texture on the caller's memory, which has neither padding nor slack.
std::unique_ptr<Resource> wrap_memory(const Engine& engine, const Description& description, uint8_t* memory);

}  // namespace soft9
