// The lifetime of everything that a device creates, written once.
//
// The program's references and soft9's own pins are counted apart. An object that the program holds keeps
// its device alive; one that is only pinned (bound, or part of a swap chain) lives on with a count of 0.
#pragma once

#include <atomic>
#include <utility>

#include "base/thread.h"
#include "d3d9/call.h"

namespace soft9 {
class Engine;
}

namespace soft9::d3d9 {

// What D3DCREATE_MULTITHREADED asks for. Recursive, since releasing private data may call back in.
class DeviceLock {
 public:
  explicit DeviceLock(bool enabled) : enabled_(enabled) {}

  void lock() {
    if (!enabled_) return;
    if (owner_.load(std::memory_order_relaxed) != this_thread_id()) {
      mutex_.lock();
      owner_.store(this_thread_id(), std::memory_order_relaxed);
    }
    ++depth_;
  }

  void unlock() {
    if (!enabled_ || --depth_ > 0) return;
    owner_.store(ThreadId{}, std::memory_order_relaxed);
    mutex_.unlock();
  }

 private:
  bool enabled_;
  int depth_ = 0;
  std::atomic<ThreadId> owner_{};
  Mutex mutex_;
};

// What children need of their device.
struct Parent {
  IDirect3DDevice9Ex& device;
  Engine& engine;
  DeviceLock lock;
  std::atomic<int> reset_blockers = 0;

  template <class Body>
  HRESULT call(const Body& body, const char* method = __builtin_FUNCTION()) noexcept {
    const std::lock_guard held(lock);
    return guarded(body, method);
  }
};

class Child {
 public:
  // While the program holds one that `blocks_reset`, Reset fails.
  Child(Parent& parent, bool blocks_reset) : parent_(parent), blocks_reset_(blocks_reset) {}
  // A part of `whole`, whose counts it shares: a texture's level.
  explicit Child(Child* whole) : parent_(whole->parent_), whole_(*whole) {}
  Child(const Child&) = delete;
  Child& operator=(const Child&) = delete;
  virtual ~Child() = default;

  [[nodiscard]] Parent& parent() const { return parent_; }

  ULONG retain();
  ULONG release();
  void pin() { ++whole_.pins_; }
  void unpin() {
    if (--whole_.pins_ == 0) delete &whole_;
  }

 private:
  Parent& parent_;
  Child& whole_ = *this;
  bool blocks_reset_ = false;
  std::atomic<ULONG> references_ = 0;
  std::atomic<int> pins_ = 0;
};

// Keeps a child alive without the program seeing it.
template <class T>
class Pin {
 public:
  Pin() = default;
  explicit Pin(T* object) : object_(object), child_(object) {
    if (child_) child_->pin();
  }
  Pin(const Pin& other) : object_(other.object_), child_(other.child_) {
    if (child_) child_->pin();
  }
  Pin& operator=(Pin other) noexcept {
    std::swap(object_, other.object_);
    std::swap(child_, other.child_);
    return *this;
  }
  ~Pin() {
    if (child_) child_->unpin();
  }

  [[nodiscard]] T* get() const { return object_; }
  T* operator->() const { return object_; }
  explicit operator bool() const { return object_ != nullptr; }

 private:
  T* object_ = nullptr;
  Child* child_ = nullptr;  // the same object, for where T is incomplete
};

template <class T, class... Arguments>
Pin<T> make_child(Arguments&&... arguments) {
  return Pin<T>(new T(std::forward<Arguments>(arguments)...));
}

// The methods that every child's interface has. Base is Child, or a class derived from it.
template <class Interface, class Base = Child>
class ChildShell : public Interface, public Base {
 public:
  using Base::Base;

  HRESULT WINAPI QueryInterface(REFIID iid, void** out) noexcept override {
    return answer_query(this, implements(iid), iid, out);
  }
  ULONG WINAPI AddRef() noexcept override { return this->retain(); }
  ULONG WINAPI Release() noexcept override { return this->release(); }
  HRESULT WINAPI GetDevice(IDirect3DDevice9** out) noexcept override {
    return call([&] {
      cleared(out);
      *out = referenced(&this->parent().device);
    });
  }

 protected:
  [[nodiscard]] virtual bool implements(REFIID iid) const { return iid == __uuidof(Interface); }

  template <class Body>
  HRESULT call(const Body& body, const char* method = __builtin_FUNCTION()) noexcept {
    return this->parent().call(body, method);
  }
};

// The object behind an interface that the program passes back. Null stays null.
template <class Object, class Interface>
Object* own(const Parent& parent, Interface* passed) {
  auto* const object = static_cast<Object*>(passed);
  require(!object || &object->parent() == &parent, rule::kOtherDevice);
  return object;
}

}  // namespace soft9::d3d9
