// Overlays and capture tools give an object a copy of its vtable, with some entries of their own.
#include "support/draw.h"

namespace {

// While it lives, the object's vtable has only traps, and more traps after its end. A test calls through
// `real`, as a hook does when it passes a call on.
class Hook {
 public:
  explicit Hook(IUnknown* object) : vtable_(*reinterpret_cast<const Method**>(object)), real_(vtable_) {
    traps_.fill(trap);
    vtable_ = traps_.data();
  }
  Hook(const Hook&) = delete;
  Hook& operator=(const Hook&) = delete;
  ~Hook() { vtable_ = real_; }

  template <class... Arguments>
  HRESULT real(size_t index, Arguments... arguments) const {
    return reinterpret_cast<HRESULT(WINAPI*)(void*, Arguments...)>(real_[index])(&vtable_, arguments...);
  }

 private:
  using Method = void (*)();
  static void trap() {
    ADD_FAILURE() << "soft9 called through a vtable that the program replaced";
    std::abort();
  }

  const Method*& vtable_;
  const Method* real_;
  std::array<Method, 160> traps_{};
};

// Places in the interfaces.
constexpr size_t kQueryInterface = 0, kAddRef = 1, kRelease = 2, kGetDevice = 3, kGetDirect3D = 6,
                 kGetContainer = 11;

using Hooks = Draw;

TEST_F(Hooks, EveryObjectAnswersWithoutItsVtable) {
  const Texture flat = texture(4, 4);
  const Cube faces = cube(4);
  const Surface alone = plain(4, 4), level = level_of(flat);
  const Com<IDirect3DSwapChain9> chain = swap_chain();
  Com<IDirect3DVertexBuffer9> buffer;
  Com<IDirect3DStateBlock9> block;
  Com<IDirect3DQuery9> query;
  ASSERT_OK(device->CreateVertexBuffer(4, 0, 0, D3DPOOL_DEFAULT, buffer.out(), nullptr));
  ASSERT_OK(device->CreateStateBlock(D3DSBT_ALL, block.out()));
  ASSERT_OK(device->CreateQuery(D3DQUERYTYPE_EVENT, query.out()));
  for (IUnknown* const object : std::initializer_list<IUnknown*>{d3d, device, flat, faces, alone, level,
                                                                 chain, buffer, block, query}) {
    const Hook hook(object);
    void* same = nullptr;
    EXPECT_OK(hook.real(kQueryInterface, &IID_IUnknown, &same));
    EXPECT_EQ(same, object);
    EXPECT_RESULT(hook.real(kQueryInterface, &IID_IDirect3DVolume9, &same), E_NOINTERFACE);
    const HRESULT count = hook.real(kAddRef);
    hook.real(kRelease);
    EXPECT_EQ(hook.real(kRelease), count - 2);
  }
}

TEST_F(Hooks, ObjectsReachEachOtherWithoutTheirVtables) {
  Texture flat = solid(0xFF123456);
  const Surface level = level_of(flat);
  Com<IDirect3DBaseTexture9> bound, container;
  {
    const Hook on_texture(flat);
    ASSERT_OK(device->SetTexture(0, flat));
    ASSERT_OK(device->GetTexture(0, bound.out()));
    ASSERT_OK(Hook(level).real(kGetContainer, &IID_IDirect3DTexture9, container.out()));
    fill();
  }
  EXPECT_TRUE(bound.get() == flat.get() && container.get() == flat.get());
  EXPECT_EQ(result().count(0xFF123456), 64 * 64);

  Com<IDirect3DDevice9> owner;
  Com<IDirect3D9> maker;
  IDirect3DSurface9* last = nullptr;
  ASSERT_OK(device->CreateOffscreenPlainSurface(4, 4, kArgb, D3DPOOL_DEFAULT, &last, nullptr));
  const Hook on_device(device), on_direct3d(d3d);
  EXPECT_OK(Hook(level).real(kGetDevice, owner.out()));
  EXPECT_OK(on_device.real(kGetDirect3D, maker.out()));
  EXPECT_EQ(last->Release(), 0U);
  EXPECT_TRUE(owner.get() == device.get() && maker.get() == d3d.get());
}

}  // namespace
