#include "pipeline/cache.h"

#include "base/log.h"

namespace soft9 {
namespace {

constexpr size_t kMostCachedBytes = 16 << 20;

template <class T>
void append_bytes(std::string& bytes, const T& value) {
  static_assert(std::has_unique_object_representations_v<T>);
  bytes.append(reinterpret_cast<const char*>(&value), sizeof value);
}

void append_shader(std::string& bytes, const BoundShader& bound) {
  append_bytes(bytes, bound.id);
  if (!bound.code) return;
  for (const uint16_t i : bound.code->device_ints)
    append_bytes(bytes, i < bound.ints.size() ? bound.ints[i] : shader::Int4{});
  for (const uint16_t i : bound.code->device_bools)
    append_bytes(bytes, i < bound.bools.size() && bound.bools[i]);
}

size_t bytes_of(const LinkedProgram& program) {
  size_t bytes = sizeof program + sizeof(ProgramKey);
  for (const shader::Program* const stage : {&program.vertex, &program.pixel})
    bytes += (stage->code.capacity() + stage->uniform_code.capacity()) * sizeof(shader::Instruction) +
             stage->uniforms.capacity() * 2 * sizeof(float);
  return bytes;
}

void log_program(std::string_view stage, const shader::Program& program) {
  log_line(Text() << stage << " program, in " << program.slots << " slots:");
  for (const std::string& line : listing(program)) log_line(Text() << "  " << line);
}

}  // namespace

std::shared_ptr<const LinkedProgram> ProgramCache::find(const ProgramKey& key) {
  sought_.clear();
  append_bytes(sought_, key.state);
  append_shader(sought_, key.vertex);
  append_shader(sought_, key.pixel);
  for (const shader::Semantic semantic : key.processed) append_bytes(sought_, semantic);
  if (!recent_.empty() && recent_.front().key == sought_) return recent_.front().program;
  if (const auto found = by_key_.find(sought_); found != by_key_.end()) {
    recent_.splice(recent_.begin(), recent_, found->second);
    return recent_.front().program;
  }

  std::list<Entry> made{{sought_, std::make_shared<const LinkedProgram>(link(key))}};
  by_key_.emplace(made.front().key, made.begin());
  recent_.splice(recent_.begin(), made);
  const LinkedProgram& program = *recent_.front().program;
  bytes_ += bytes_of(program);
  while (bytes_ > kMostCachedBytes && recent_.size() > 1) {
    bytes_ -= bytes_of(*recent_.back().program);
    by_key_.erase(recent_.back().key);
    recent_.pop_back();
  }
  if (logs(LogLevel::Programs)) {
    log_program("vertex", program.vertex);
    log_program("pixel", program.pixel);
  }
  return recent_.front().program;
}

}  // namespace soft9
