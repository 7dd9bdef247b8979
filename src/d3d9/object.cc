#include "d3d9/object.h"

#include <algorithm>

namespace soft9::d3d9 {

HRESULT Object::query(REFIID iid, void** out) {
  if (!out) return E_POINTER;
  *out = nullptr;
  const auto is_it = [&](const IID* known) { return known && *known == iid; };
  if (iid != IID_IUnknown && std::ranges::none_of(interfaces_, is_it)) return E_NOINTERFACE;
  retain();
  *out = unknown_;
  return S_OK;
}

ULONG Root::release() {
  const ULONG count = --references_;
  if (count > 0) return count;
  references_ = 1;  // private data that dies with a device may take and drop a reference to it
  delete this;
  return 0;
}

}  // namespace soft9::d3d9
