#include "pipeline/cache.h"

#include "base/tally.h"

namespace soft9 {
namespace {

constexpr size_t kUsualBytes = 16 << 20, kMostExtraBytes = (sizeof(void*) == 4 ? 112 : 240) << 20;
// Machine code makes a program larger and slower to link, which is a loss once programs compete for room.
constexpr size_t kMostBytesWhenCompiling = (kUsualBytes + kMostExtraBytes) / 4;
constexpr uint64_t kRecentSearches = 1 << 15;  // more than any frame makes
constexpr size_t kDroppedPlaces = 1 << 15;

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
  for (const shader::Program* const stage :
       {&program.vertex, &program.pixel, &program.narrow.combine, &program.narrow.shaded_combine})
    bytes += (stage->code.capacity() + stage->uniform_code.capacity()) * sizeof(shader::Instruction) +
             stage->uniforms.capacity() * 2 * sizeof(float);
  if (program.machine_code) bytes += program.machine_code->bytes();
  return bytes + (program.spare_slots ? program.slots() * sizeof(Lanes<float>) : 0);
}

}  // namespace

void ProgramCache::drop(std::list<Entry>::iterator entry) {
  dropped_.resize(kDroppedPlaces);
  const size_t hash = std::hash<std::string>()(entry->key);
  place_among_dropped(hash) = {hash, entry->used_at};
  bytes_ -= bytes_of(*entry->program);
  by_key_.erase(entry->key);
  recent_.erase(entry);
}

void ProgramCache::make_room() {
  if (extra_bytes_ > 0 && recent_.back().used_at + kRecentSearches < searches_)
    extra_bytes_ -= std::min(extra_bytes_, bytes_of(*recent_.back().program));
  while (bytes_ > kUsualBytes + extra_bytes_ && recent_.size() > 1) {
    // In a frame that repeats, the oldest is the next to be needed. If there can be no more room, another
    // goes.
    constexpr uint64_t kScatter = 2654435761;
    const uint64_t back = extra_bytes_ < kMostExtraBytes ? 0 : searches_ * kScatter % (recent_.size() - 1);
    drop(std::prev(recent_.end(), static_cast<ptrdiff_t>(1 + back)));
  }
}

std::shared_ptr<const LinkedProgram> ProgramCache::find(const ProgramKey& key) {
  ++searches_;
  sought_.clear();
  append_bytes(sought_, key.state);
  append_shader(sought_, key.vertex);
  append_shader(sought_, key.pixel);
  for (const shader::Semantic semantic : key.processed) append_bytes(sought_, semantic);
  if (!recent_.empty()) recent_.front().used_at = searches_;
  make_room();
  if (!recent_.empty() && recent_.front().key == sought_) return recent_.front().program;
  if (const auto found = by_key_.find(sought_); found != by_key_.end()) {
    recent_.splice(recent_.begin(), recent_, found->second);
    return recent_.front().program;
  }

  const Stopwatch watch(Stage::Linking, &g_tally.working);
  const SimdLevel level = bytes_ < kMostBytesWhenCompiling ? level_ : SimdLevel::Scalar;
  std::list<Entry> made{{sought_, std::make_shared<const LinkedProgram>(link(key, level))}};
  by_key_.emplace(made.front().key, made.begin());
  recent_.splice(recent_.begin(), made);
  const LinkedProgram& program = *recent_.front().program;
  bytes_ += bytes_of(program);
  if (const size_t hash = std::hash<std::string>()(sought_); !dropped_.empty()) {
    const Dropped& dropped = place_among_dropped(hash);
    if (dropped.hash == hash && dropped.at + kRecentSearches > searches_)
      extra_bytes_ = std::min(extra_bytes_ + 2 * bytes_of(program), kMostExtraBytes);
  }
  return recent_.front().program;
}

}  // namespace soft9
