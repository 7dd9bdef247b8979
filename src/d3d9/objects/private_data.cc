#include "d3d9/objects/private_data.h"

#include <utility>

namespace soft9::d3d9 {
namespace {

void add_reference(IUnknown& object) {
  const ProgramsFloatMode mode;
  object.AddRef();
}

}  // namespace

size_t PrivateData::index_of(REFGUID guid) const {
  return std::ranges::find_if(entries_, [&](const Entry& entry) { return entry.guid == guid; }) -
         entries_.begin();
}

// An old entry dies last: releasing its object may call back into this resource.
void PrivateData::set(REFGUID guid, const void* data, DWORD size, DWORD flags) {
  require(data != nullptr, reason::kNullArgument);
  Entry entry{guid};
  const auto* bytes = static_cast<const BYTE*>(data);
  if (flags & D3DSPD_IUNKNOWN) {
    require(size == sizeof data, reason::kBadArgument, "an interface's size is that of a pointer, not ",
            size);
    entry.object.reset(static_cast<IUnknown*>(const_cast<void*>(data)));
    add_reference(*entry.object);
    bytes = reinterpret_cast<const BYTE*>(&data);
  }
  entry.bytes.assign(bytes, bytes + size);
  const size_t index = index_of(guid);
  if (index == entries_.size()) entries_.emplace_back();
  std::swap(entries_[index], entry);
}

Answer PrivateData::get(REFGUID guid, void* data, DWORD* size) const {
  const size_t index = index_of(guid);
  if (index == entries_.size()) return no(reason::kNothingThere);
  const Entry& entry = entries_[index];
  const DWORD room = std::exchange(required(size), static_cast<DWORD>(entry.bytes.size()));
  if (!data) return D3D_OK;
  if (room < entry.bytes.size())
    return no(reason::kBufferTooSmall, room, " of ", entry.bytes.size(), " bytes");
  std::ranges::copy(entry.bytes, static_cast<BYTE*>(data));
  if (entry.object) add_reference(*entry.object);
  return D3D_OK;
}

Answer PrivateData::erase(REFGUID guid) {
  const size_t index = index_of(guid);
  if (index == entries_.size()) return no(reason::kNothingThere);
  std::swap(entries_[index], entries_.back());
  const Entry old = std::move(entries_.back());
  entries_.pop_back();
  return D3D_OK;
}

}  // namespace soft9::d3d9
