// Identity, reference counts and per-resource data.
#include <algorithm>

#include "support/api.h"

namespace {

class Objects : public Api {
 protected:
  static void* container(IDirect3DSurface9* surface, REFIID iid) {
    Com<IUnknown> result;
    surface->GetContainer(iid, result.out_void());
    return result.get();
  }

  static bool answers(IUnknown* object, REFIID iid) {
    auto* result = marker<IUnknown>();
    const HRESULT code = object->QueryInterface(iid, reinterpret_cast<void**>(&result));
    EXPECT_EQ(result, code == S_OK ? object : nullptr);
    EXPECT_TRUE(code == S_OK || code == E_NOINTERFACE);
    return code == S_OK && object->Release() > 0;
  }

  void open_with_depth() {
    parameters.EnableAutoDepthStencil = TRUE;
    parameters.AutoDepthStencilFormat = D3DFMT_D16;
    open();
  }
};

constexpr GUID kKey{1, 2, 3, {4}};

TEST_F(Objects, Containers) {
  open_with_depth();
  const Texture chain = texture(8, 8);
  for (const GUID& iid :
       {IID_IUnknown, IID_IDirect3DResource9, IID_IDirect3DBaseTexture9, IID_IDirect3DTexture9})
    EXPECT_EQ(container(level_of(chain), iid), chain.get());
  const Cube faces = cube(4);
  EXPECT_EQ(container(face_of(faces, 2), IID_IDirect3DCubeTexture9), faces.get());
  Surface automatic;
  ASSERT_OK(device->GetDepthStencilSurface(automatic.out()));
  for (const Surface& s : {plain(4, 4), target(4, 4), depth(4, 4), std::move(automatic)})
    EXPECT_EQ(container(s, IID_IDirect3DDevice9), device.get());
  EXPECT_EQ(container(back_buffer(), IID_IDirect3DSwapChain9), swap_chain().get());
  EXPECT_EQ(container(back_buffer(), IID_IDirect3DDevice9), nullptr);

  Com<IUnknown> held;
  ASSERT_OK(level_of(chain)->GetContainer(IID_IUnknown, held.out_void()));
  EXPECT_EQ(references(chain), 2U);
  EXPECT_REFUSED(level_of(chain)->GetContainer(IID_IUnknown, nullptr), "null-argument");
}

TEST_F(Objects, AContainerThatLacksTheInterface) {
  for (const char* profile : kProfiles) {
    open(profile);
    void* result = &result;
    EXPECT_FAILS(level_of(texture(4, 4))->GetContainer(IID_IDirect3DSurface9, &result),
                 follows_windows(profile) ? E_NOINTERFACE : D3DERR_INVALIDCALL, "container-interface");
    EXPECT_EQ(result, nullptr);
  }
}

TEST_F(Objects, Interfaces) {
  const Surface s = plain(4, 4);
  EXPECT_TRUE(answers(s, IID_IUnknown) && answers(s, IID_IDirect3DResource9) &&
              answers(s, IID_IDirect3DSurface9));
  EXPECT_FALSE(answers(s, IID_IDirect3DBaseTexture9));
  for (const bool extended : {false, true}) {
    open("windows", extended);
    EXPECT_EQ(answers(d3d, __uuidof(IDirect3D9Ex)), extended);
    EXPECT_EQ(answers(device, __uuidof(IDirect3DDevice9Ex)), extended);
    EXPECT_EQ(answers(swap_chain(), __uuidof(IDirect3DSwapChain9Ex)), extended);
  }
}

TEST_F(Objects, CountsOfTexturesAndStandAloneSurfaces) {
  EXPECT_EQ(references(d3d), 2U);
  const Texture chain = texture(8, 8, 2);
  EXPECT_EQ(references(device), 2U);
  const Surface level = level_of(chain, 1);
  EXPECT_EQ(references(chain), 2U);
  EXPECT_EQ(references(level), 2U);
  EXPECT_EQ(references(device), 2U);
  ASSERT_OK(device->SetTexture(0, chain));
  EXPECT_EQ(references(chain), 2U);

  const Surface alone = target(4, 4);
  ASSERT_OK(device->SetRenderTarget(0, alone));
  EXPECT_EQ(references(alone), 1U);
  Com<IDirect3DSwapChain9> additional;
  ASSERT_OK(device->CreateAdditionalSwapChain(&parameters, additional.out()));
  EXPECT_EQ(references(device), 4U);
}

TEST_F(Objects, ImplicitObjectsLiveOnAtZero) {
  open_with_depth();
  IDirect3DSurface9 *back = nullptr, *bound = nullptr, *automatic = nullptr;
  IDirect3DSwapChain9* chain = nullptr;
  device->GetBackBuffer(0, 0, D3DBACKBUFFER_TYPE_MONO, &back);
  device->GetRenderTarget(0, &bound);
  device->GetDepthStencilSurface(&automatic);
  device->GetSwapChain(0, &chain);
  EXPECT_EQ(bound, back);
  EXPECT_EQ(bound->Release(), 1U);
  ULONG device_count = 4;
  for (IUnknown* const object : std::array<IUnknown*, 3>{back, automatic, chain}) {
    EXPECT_EQ(references(device), device_count);
    EXPECT_EQ(object->Release(), 0U);
    EXPECT_EQ(object->Release(), 0U);
    EXPECT_EQ(references(device), device_count - 1);
    EXPECT_EQ(object->AddRef(), 1U);
    EXPECT_EQ(references(device), device_count--);
    EXPECT_EQ(object->Release(), 0U);
  }
}

TEST_F(Objects, ReleasedInAnyOrder) {
  std::mt19937 random(1);
  for (int round = 0; round < 40; ++round) {
    std::vector<Com<IUnknown>> objects;
    const auto keep = [&](IUnknown* object) {
      object->AddRef();
      objects.emplace_back(object);
    };
    {
      const Texture chain = texture(8, 8, 2, D3DUSAGE_RENDERTARGET);
      const Surface level = level_of(chain), big = target(512, 512), z = depth(8, 8), back = back_buffer();
      Com<IDirect3DSwapChain9> additional;
      Surface buffer;
      Com<IDirect3DStateBlock9> block;
      Com<IDirect3DQuery9> query;
      ASSERT_OK(device->CreateAdditionalSwapChain(&parameters, additional.out()));
      ASSERT_OK(additional->GetBackBuffer(0, D3DBACKBUFFER_TYPE_MONO, buffer.out()));
      ASSERT_OK(device->CreateQuery(D3DQUERYTYPE_EVENT, query.out()));
      device->SetTexture(1, chain);
      device->SetRenderTarget(0, round % 2 ? level : buffer);
      device->SetDepthStencilSurface(z);
      ASSERT_OK(device->CreateStateBlock(D3DSBT_ALL, block.out()));
      ASSERT_OK(copy(level, big));
      for (IUnknown* object : std::initializer_list<IUnknown*>{d3d, device, chain, level, big, z, back,
                                                               additional, buffer, block, query})
        keep(object);
    }
    const Com<IDirect3D9> root = std::move(d3d);
    device.reset();
    std::ranges::shuffle(objects, random);
    for (auto& object : objects) object.reset();
    EXPECT_EQ(references(root), 1U);
    open();
  }
}

TEST_F(Objects, ChildrenKnowTheirDevice) {
  Com<IDirect3DQuery9> query;
  Com<IDirect3DStateBlock9> block;
  Com<IDirect3DVertexDeclaration9> declaration;
  const D3DVERTEXELEMENT9 elements[] = {{0, 0, D3DDECLTYPE_FLOAT3}, D3DDECL_END()};
  ASSERT_OK(device->CreateQuery(D3DQUERYTYPE_EVENT, query.out()));
  ASSERT_OK(device->CreateStateBlock(D3DSBT_ALL, block.out()));
  ASSERT_OK(device->CreateVertexDeclaration(elements, declaration.out()));
  std::array<Com<IDirect3DDevice9>, 4> owners;
  EXPECT_OK(query->GetDevice(owners[0].out()));
  EXPECT_OK(block->GetDevice(owners[1].out()));
  EXPECT_OK(declaration->GetDevice(owners[2].out()));
  EXPECT_OK(swap_chain()->GetDevice(owners[3].out()));
  for (const auto& owner : owners) EXPECT_EQ(owner.get(), device.get());
}

TEST_F(Objects, BuffersDescribeThemselves) {
  Com<IDirect3DVertexBuffer9> vertices;
  Com<IDirect3DIndexBuffer9> indices;
  ASSERT_OK(
      device->CreateVertexBuffer(36, D3DUSAGE_DYNAMIC, D3DFVF_XYZ, D3DPOOL_DEFAULT, vertices.out(), nullptr));
  ASSERT_OK(device->CreateIndexBuffer(12, 0, D3DFMT_INDEX32, D3DPOOL_MANAGED, indices.out(), nullptr));
  D3DVERTEXBUFFER_DESC v{};
  D3DINDEXBUFFER_DESC i{};
  EXPECT_OK(vertices->GetDesc(&v));
  EXPECT_OK(indices->GetDesc(&i));
  EXPECT_EQ(std::tuple(v.Format, v.Type, v.Usage, v.Pool, v.Size, v.FVF),
            std::tuple(D3DFMT_VERTEXDATA, D3DRTYPE_VERTEXBUFFER, DWORD{D3DUSAGE_DYNAMIC}, D3DPOOL_DEFAULT,
                       36U, DWORD{D3DFVF_XYZ}));
  EXPECT_EQ(std::tuple(i.Format, i.Type, i.Usage, i.Pool, i.Size),
            std::tuple(D3DFMT_INDEX32, D3DRTYPE_INDEXBUFFER, 0U, D3DPOOL_MANAGED, 12U));
}

TEST_F(Objects, Descriptions) {
  const auto expect = [](IDirect3DSurface9* s, DWORD usage, D3DPOOL pool, UINT width, UINT height,
                         int samples = 0) {
    const D3DSURFACE_DESC d = describe(s);
    EXPECT_EQ(std::tuple(d.Type, s->GetType(), d.Usage, d.Pool, d.Width, d.Height,
                         static_cast<int>(d.MultiSampleType)),
              std::tuple(D3DRTYPE_SURFACE, D3DRTYPE_SURFACE, usage, pool, width, height, samples));
  };
  expect(plain(3, 5, kArgb, D3DPOOL_SCRATCH), 0, D3DPOOL_SCRATCH, 3, 5);
  expect(target(3, 5, kArgb, 8), D3DUSAGE_RENDERTARGET, D3DPOOL_DEFAULT, 3, 5, 8);
  expect(depth(3, 5), D3DUSAGE_DEPTHSTENCIL, D3DPOOL_DEFAULT, 3, 5);
  expect(level_of(texture(20, 3, 0, D3DUSAGE_DYNAMIC), 2), D3DUSAGE_DYNAMIC, D3DPOOL_DEFAULT, 5, 1);
  expect(level_of(texture(8, 8, 0, D3DUSAGE_AUTOGENMIPMAP, D3DPOOL_MANAGED)), D3DUSAGE_AUTOGENMIPMAP,
         D3DPOOL_MANAGED, 8, 8);
  D3DSURFACE_DESC desc{};
  EXPECT_OK(cube(8, 0)->GetLevelDesc(1, &desc));
  EXPECT_TRUE(desc.Type == D3DRTYPE_SURFACE && desc.Width == 4 && desc.Format == kArgb);
  EXPECT_EQ(cube(8)->GetType(), D3DRTYPE_CUBETEXTURE);
  EXPECT_REFUSED(plain(1, 1)->GetDesc(nullptr), "null-argument");
}

TEST_F(Objects, PrivateBytes) {
  const Texture chain = texture(4, 4);
  std::array<char, 8> buffer{'x'};
  DWORD size = 77;
  EXPECT_FAILS(chain->GetPrivateData(kKey, buffer.data(), &size), D3DERR_NOTFOUND, "nothing-there");
  EXPECT_RESULT(chain->GetPrivateData(kKey, buffer.data(), nullptr), D3DERR_NOTFOUND);
  EXPECT_EQ(size, 77U);
  ASSERT_OK(chain->SetPrivateData(kKey, "abcd", 5, 0));
  EXPECT_OK(chain->GetPrivateData(kKey, nullptr, &size));
  EXPECT_EQ(size, 5U);
  size = 4;
  EXPECT_FAILS(chain->GetPrivateData(kKey, buffer.data(), &size), D3DERR_MOREDATA, "buffer-too-small");
  EXPECT_TRUE(size == 5 && buffer[0] == 'x');
  size = 8;
  EXPECT_OK(chain->GetPrivateData(kKey, buffer.data(), &size));
  EXPECT_TRUE(size == 5 && buffer.data() == std::string("abcd"));
  EXPECT_RESULT(level_of(chain)->GetPrivateData(kKey, nullptr, &size), D3DERR_NOTFOUND);
  EXPECT_OK(chain->FreePrivateData(kKey));
  EXPECT_RESULT(chain->FreePrivateData(kKey), D3DERR_NOTFOUND);
}

TEST_F(Objects, PrivateInterfaces) {
  Surface holder = plain(4, 4);
  const Surface held = plain(4, 4);
  const auto hold = [&](DWORD size) {
    return holder->SetPrivateData(kKey, held.get(), size, D3DSPD_IUNKNOWN);
  };
  ASSERT_OK(hold(sizeof(void*)));
  ASSERT_OK(hold(sizeof(void*)));
  EXPECT_REFUSED(hold(5), "bad-argument");
  EXPECT_EQ(references(held), 2U);
  Surface got;
  DWORD size = sizeof(void*);
  ASSERT_OK(holder->GetPrivateData(kKey, got.out(), &size));
  EXPECT_EQ(got.get(), held.get());
  EXPECT_EQ(got.reset(), 2U);
  ASSERT_OK(holder->FreePrivateData(kKey));
  EXPECT_EQ(references(held), 1U);
  ASSERT_OK(hold(sizeof(void*)));
  holder.reset();
  EXPECT_EQ(references(held), 1U);
}

TEST_F(Objects, PrivateDataMayTouchTheDyingDevice) {
  struct Observer : IUnknown {
    HRESULT WINAPI QueryInterface(REFIID, void**) override { return E_NOINTERFACE; }
    ULONG WINAPI AddRef() override { return 1; }
    ULONG WINAPI Release() override { return seen = references(watched); }
    IUnknown* watched = nullptr;
    ULONG seen = 0;
  } observer;
  observer.watched = device;
  ASSERT_OK(back_buffer()->SetPrivateData(kKey, &observer, sizeof(void*), D3DSPD_IUNKNOWN));
  EXPECT_EQ(device.reset(), 0U);
  EXPECT_GT(observer.seen, 0U);
}

TEST_F(Objects, PriorityAndLodStickOnlyWhenManaged) {
  for (const D3DPOOL pool : {D3DPOOL_DEFAULT, D3DPOOL_MANAGED, D3DPOOL_SYSTEMMEM}) {
    const DWORD sticks = pool == D3DPOOL_MANAGED;
    const Texture chain = texture(8, 8, 3, 0, pool);
    Com<IDirect3DVertexBuffer9> buffer;
    ASSERT_OK(device->CreateVertexBuffer(16, 0, 0, pool, buffer.out(), nullptr));
    for (IDirect3DResource9* const resource : std::array<IDirect3DResource9*, 2>{chain, buffer}) {
      EXPECT_EQ(resource->SetPriority(5), 0U);
      EXPECT_EQ(resource->SetPriority(6), 5 * sticks);
      EXPECT_EQ(resource->GetPriority(), 6 * sticks);
    }
    level_of(chain)->SetPriority(1);
    EXPECT_EQ(level_of(chain)->GetPriority(), 0U);
    EXPECT_EQ(chain->SetLOD(1), 0U);
    EXPECT_EQ(chain->SetLOD(9), sticks);
    EXPECT_EQ(chain->GetLOD(), 2 * sticks);
  }
}

}  // namespace
