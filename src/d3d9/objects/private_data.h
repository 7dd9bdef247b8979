#pragma once

#include <d3d9.h>

#include <memory>
#include <vector>

#include "d3d9/call.h"

namespace soft9::d3d9 {

// What a program attaches to a resource, by GUID: bytes, or a reference to an object.
class PrivateData {
 public:
  void set(REFGUID guid, const void* data, DWORD size, DWORD flags);
  Answer get(REFGUID guid, void* data, DWORD* size) const;
  Answer erase(REFGUID guid);

 private:
  struct Releaser {
    void operator()(IUnknown* object) const {
      const ProgramsFloatMode mode;
      object->Release();
    }
  };
  struct Entry {
    GUID guid{};
    std::vector<BYTE> bytes;
    std::unique_ptr<IUnknown, Releaser> object;
  };

  [[nodiscard]] size_t index_of(REFGUID guid) const;

  std::vector<Entry> entries_;
};

}  // namespace soft9::d3d9
