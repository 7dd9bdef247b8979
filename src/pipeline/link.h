// A vertex and a pixel program that fit each other.
#pragma once

#include "base/memory.h"
#include "base/thread.h"
#include "compiler/compiler.h"
#include "pipeline/key.h"
#include "pipeline/narrow_program.h"

namespace soft9 {

// A bit for each varying.
using Varyings = uint64_t;

// For the rare program that needs more slots than a machine has. Threads take turns with them.
struct SpareSlots {
  explicit SpareSlots(size_t count) : memory(count * sizeof(Lanes<float>)) {}
  PixelMemory memory;
  Mutex mutex;
};

struct LinkedProgram {
  shader::Program vertex, pixel;
  std::unique_ptr<compiler::MachineCode> machine_code;
  NarrowProgram narrow;

  // After its head a shaded vertex has the pixel program's varyings, then its distances from the clip planes,
  // and then its size as a point.
  size_t clip_planes = 0;
  size_t vertex_bytes = 0;
  [[nodiscard]] size_t varyings() const { return pixel.varyings.size(); }
  [[nodiscard]] const float* clip_distances(const VertexHead& v) const { return v.varyings() + varyings(); }
  [[nodiscard]] float point_size(const VertexHead& v) const { return clip_distances(v)[clip_planes]; }

  // What translating a draw's state would otherwise search the code for.
  bool vertex_looks_up = false, pixel_looks_up = false;
  bool writes_depth = false;
  std::array<uint8_t, shader::kTargets> written_channels{};  // a bit for each
  PixelNeeds needs;

  [[nodiscard]] size_t slots() const { return std::max(vertex.slots, pixel.slots); }
  std::unique_ptr<SpareSlots> spare_slots;
};

// While this lives, the machine can run the program.
class EnoughSlots {
 public:
  EnoughSlots(Machine& machine, const LinkedProgram& program)
      : machine_(machine), spare_(program.spare_slots.get()) {
    if (!spare_) return;
    spare_->mutex.lock();
    machine.slots = reinterpret_cast<float*>(spare_->memory.data());
  }
  EnoughSlots(const EnoughSlots&) = delete;
  EnoughSlots& operator=(const EnoughSlots&) = delete;
  ~EnoughSlots() {
    if (!spare_) return;
    machine_.slots = machine_.own_slots[0].data();
    spare_->mutex.unlock();
  }

 private:
  Machine& machine_;
  SpareSlots* spare_;
};

// With SOFT9_LOG=programs, it prints them.
LinkedProgram link(const ProgramKey& key, SimdLevel level);

}  // namespace soft9
