// What stands behind every COM interface.
//
// Overlays replace an object's vtable with a copy that is just as long as the interface. So soft9 never calls
// its own objects through an interface, and a class that derives from one declares no virtual function: those
// belong in this second base, whose vtable no program knows of.
#pragma once

#include <d3d9.h>

#include <array>
#include <atomic>

namespace soft9::d3d9 {

class Object {
 public:
  Object() = default;
  Object(const Object&) = delete;
  Object& operator=(const Object&) = delete;
  virtual ~Object() = default;

  virtual ULONG retain() = 0;
  virtual ULONG release() = 0;

  // QueryInterface. Asking is not a mistake, so nothing is recorded.
  HRESULT query(REFIID iid, void** out);

  // The interfaces of an object form one chain, so they are all this pointer.
  template <class Interface>
  [[nodiscard]] Interface* as() const {
    return static_cast<Interface*>(unknown_);
  }

 protected:
  void add_interface(IUnknown* self, REFIID iid) {
    unknown_ = self;
    interfaces_.at(interface_count_++) = &iid;
  }

 private:
  IUnknown* unknown_ = nullptr;
  std::array<const IID*, 3> interfaces_{};
  size_t interface_count_ = 0;
};

// One that lives just as long as it is referenced, and holds its maker meanwhile: IDirect3D9, or a device.
class Root : public Object {
 public:
  explicit Root(Object* maker = nullptr) : maker_(maker) {
    if (maker_) maker_->retain();
  }
  ~Root() override {
    if (maker_) maker_->release();
  }

  ULONG retain() final { return ++references_; }
  ULONG release() final;

 protected:
  [[nodiscard]] Object& maker() const { return *maker_; }

 private:
  Object* maker_;
  std::atomic<ULONG> references_ = 1;
};

// IUnknown's methods, for a Base that derives from Object.
template <class Interface, class Base>
class Shell : public Interface, public Base {
 public:
  using Base::Base;

  HRESULT WINAPI QueryInterface(REFIID iid, void** out) noexcept override { return Base::query(iid, out); }
  ULONG WINAPI AddRef() noexcept override { return Base::retain(); }
  ULONG WINAPI Release() noexcept override { return Base::release(); }

 protected:
  void answer_to(REFIID iid) { Base::add_interface(this, iid); }
};

// With one more reference, for the program. Null stays null.
template <std::derived_from<Object> T>
T* referenced(T* object) {
  if (object) static_cast<Object*>(object)->retain();
  return object;
}

}  // namespace soft9::d3d9
