#pragma once

#include "d3d9/child.h"
#include "d3d9/private_data.h"

namespace soft9::d3d9 {

// IDirect3DResource9's methods.
template <class Interface, D3DRESOURCETYPE kType, class Base = Child>
class ResourceShell : public ChildShell<Interface, Base> {
 public:
  using ChildShell<Interface, Base>::ChildShell;

  HRESULT WINAPI SetPrivateData(REFGUID guid, const void* data, DWORD size, DWORD flags) noexcept override {
    return this->call([&] { private_data_.set(guid, data, size, flags); });
  }
  HRESULT WINAPI GetPrivateData(REFGUID guid, void* data, DWORD* size) noexcept override {
    return this->call([&] { private_data_.get(guid, data, size); });
  }
  HRESULT WINAPI FreePrivateData(REFGUID guid) noexcept override {
    return this->call([&] { private_data_.erase(guid); });
  }
  DWORD WINAPI SetPriority(DWORD priority) noexcept override {
    return has_priority() ? priority_.exchange(priority) : 0;
  }
  DWORD WINAPI GetPriority() noexcept override { return priority_; }
  void WINAPI PreLoad() noexcept override {}  // there is only one memory
  D3DRESOURCETYPE WINAPI GetType() noexcept override { return kType; }

 protected:
  [[nodiscard]] bool implements(REFIID iid) const override {
    return iid == __uuidof(Interface) || iid == IID_IDirect3DResource9 ||
           (std::is_base_of_v<IDirect3DBaseTexture9, Interface> && iid == IID_IDirect3DBaseTexture9);
  }
  [[nodiscard]] virtual bool has_priority() const = 0;

 private:
  PrivateData private_data_;
  std::atomic<DWORD> priority_ = 0;
};

}  // namespace soft9::d3d9
