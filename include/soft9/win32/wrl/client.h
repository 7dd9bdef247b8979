/* ComPtr, which holds one reference to a COM object. C++11. */
#ifndef SOFT9_WRL_CLIENT_H
#define SOFT9_WRL_CLIENT_H

#include <soft9/win32/api/all.h>

#include <cstddef>
#include <type_traits>
#include <utility>

namespace Microsoft {
namespace WRL {
namespace Details {

/* What & gives: a place for a function to write an interface to, or else the ComPtr's own address. */
template <class Pointer>
class ComPtrRef {
 public:
  using InterfaceType = typename Pointer::InterfaceType;

  explicit ComPtrRef(Pointer* pointer) : pointer_(pointer) {}

  operator InterfaceType**() const { return ReleaseAndGetAddressOf(); }
  operator void**() const { return reinterpret_cast<void**>(ReleaseAndGetAddressOf()); }
  operator Pointer*() const { return pointer_; }
  InterfaceType* operator*() const { return pointer_->Get(); }
  InterfaceType* const* GetAddressOf() const { return pointer_->GetAddressOf(); }
  InterfaceType** ReleaseAndGetAddressOf() const { return pointer_->ReleaseAndGetAddressOf(); }

  friend void** soft9_untyped(ComPtrRef out) { return out; }

 private:
  Pointer* pointer_;
};

}  // namespace Details

template <class T>
class ComPtr {
  template <class U>
  using IfConverts = typename std::enable_if<std::is_convertible<U*, T*>::value>::type;

 public:
  using InterfaceType = T;

  ComPtr() = default;
  ComPtr(T* object) : ptr_(object) {
    if (ptr_) ptr_->AddRef();
  }
  ComPtr(const ComPtr& other) : ComPtr(other.Get()) {}
  ComPtr(ComPtr&& other) noexcept : ptr_(other.Detach()) {}
  template <class U, class = IfConverts<U> >
  ComPtr(const ComPtr<U>& other) : ComPtr(other.Get()) {}
  template <class U, class = IfConverts<U> >
  ComPtr(ComPtr<U>&& other) noexcept : ptr_(other.Detach()) {}
  ~ComPtr() { Reset(); }

  ComPtr& operator=(ComPtr other) noexcept {
    Swap(other);
    return *this;
  }

  T* Get() const { return ptr_; }
  T* operator->() const { return ptr_; }
  /* Not an explicit bool, since code returns a ComPtr as one. */
  using BoolType = T* ComPtr::*;
  operator BoolType() const { return ptr_ ? &ComPtr::ptr_ : nullptr; }

  Details::ComPtrRef<ComPtr> operator&() { return Details::ComPtrRef<ComPtr>(this); }
  T* const* GetAddressOf() const { return &ptr_; }
  T** GetAddressOf() { return &ptr_; }
  T** ReleaseAndGetAddressOf() {
    Reset();
    return &ptr_;
  }

  ULONG Reset() { return ptr_ ? Detach()->Release() : 0; }
  void Attach(T* object) { *ReleaseAndGetAddressOf() = object; }
  T* Detach() {
    T* const object = ptr_;
    ptr_ = nullptr;
    return object;
  }
  void Swap(ComPtr& other) { std::swap(ptr_, other.ptr_); }
  void Swap(ComPtr&& other) { Swap(other); }

  HRESULT CopyTo(T** out) const {
    *out = ComPtr(*this).Detach();
    return S_OK;
  }
  HRESULT CopyTo(REFIID iid, void** out) const { return ptr_->QueryInterface(iid, out); }
  template <class U>
  HRESULT CopyTo(U** out) const {
    return CopyTo(IID_PPV_ARGS(out));
  }
  template <class U>
  HRESULT As(ComPtr<U>* out) const {
    return CopyTo(IID_PPV_ARGS(out->ReleaseAndGetAddressOf()));
  }
  template <class U>
  HRESULT As(Details::ComPtrRef<ComPtr<U> > out) const {
    return CopyTo(IID_PPV_ARGS(out));
  }
  HRESULT AsIID(REFIID iid, ComPtr<IUnknown>* out) const {
    return CopyTo(iid, soft9_untyped(out->ReleaseAndGetAddressOf()));
  }

 protected:
  T* ptr_ = nullptr;
};

/* Comparisons with nullptr, NULL and 0 go through BoolType. */
template <class T, class U>
bool operator==(const ComPtr<T>& a, const ComPtr<U>& b) {
  return a.Get() == b.Get();
}
template <class T, class U>
bool operator!=(const ComPtr<T>& a, const ComPtr<U>& b) {
  return a.Get() != b.Get();
}
template <class T, class U>
bool operator<(const ComPtr<T>& a, const ComPtr<U>& b) {
  return a.Get() < b.Get();
}

}  // namespace WRL
}  // namespace Microsoft

#endif
