#pragma once

#include "d3d9/child.h"
#include "d3d9/objects/private_data.h"

namespace soft9::d3d9 {

// The methods that resources and volumes share.
template <class Interface, class Base = Child>
class PrivateDataShell : public ChildShell<Interface, Base> {
 public:
  using ChildShell<Interface, Base>::ChildShell;

  HRESULT WINAPI SetPrivateData(REFGUID guid, const void* data, DWORD size, DWORD flags) noexcept override {
    return this->call([&] { private_data_.set(guid, data, size, flags); });
  }
  HRESULT WINAPI GetPrivateData(REFGUID guid, void* data, DWORD* size) noexcept override {
    return this->call([&] { return private_data_.get(guid, data, size); });
  }
  HRESULT WINAPI FreePrivateData(REFGUID guid) noexcept override {
    return this->call([&] { return private_data_.erase(guid); });
  }

 private:
  PrivateData private_data_;
};

// IDirect3DResource9's methods.
template <class Interface, D3DRESOURCETYPE kType, class Base = Child>
class ResourceShell : public PrivateDataShell<Interface, Base> {
 public:
  template <class... Arguments>
  explicit ResourceShell(Arguments&&... arguments)
      : PrivateDataShell<Interface, Base>(std::forward<Arguments>(arguments)...) {
    this->answer_to(IID_IDirect3DResource9);
  }

  DWORD WINAPI SetPriority(DWORD priority) noexcept override {
    return managed_ ? priority_.exchange(priority) : 0;
  }
  DWORD WINAPI GetPriority() noexcept override { return priority_; }
  void WINAPI PreLoad() noexcept override {}  // there is only one memory
  D3DRESOURCETYPE WINAPI GetType() noexcept override { return kType; }

 protected:
  bool managed_ = false;  // a managed texture or buffer, which alone has a priority

 private:
  std::atomic<DWORD> priority_ = 0;
};

}  // namespace soft9::d3d9
