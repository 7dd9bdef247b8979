// Creating surfaces, textures and buffers.
#include "d3d9/device/device.h"
#include "runtime/sharing.h"

namespace soft9::d3d9 {
namespace {

constexpr DWORD kExUsages = D3DUSAGE_RESTRICTED_CONTENT | D3DUSAGE_RESTRICT_SHARED_RESOURCE_DRIVER |
                            D3DUSAGE_RESTRICT_SHARED_RESOURCE | D3DUSAGE_NONSECURE;

void check_ex_usage(DWORD usage) { require((usage & ~kExUsages) == 0, reason::kBadUsage, usage); }

Description describe_texture(Shape shape, Size size, UINT levels, DWORD usage, D3DFORMAT format,
                             D3DPOOL pool) {
  require(!(usage & D3DUSAGE_WRITEONLY), reason::kBadUsage, "WRITEONLY");
  return {.shape = shape,
          .format = &known_format(format),
          .size = size,
          .pool = to_pool(pool),
          .usage = to_usage(usage),
          .levels = to_int(levels)};
}

std::unique_ptr<Resource> make_resource(Engine& engine, const Description& description, HANDLE* shared) {
  if (!shared) return engine.allocator().create(description);
  require(engine.support().extended, reason::kBadSharing, "only a Direct3D 9Ex device can");
  if (description.pool == Pool::SystemMemory)
    return wrap_memory(engine, description, static_cast<uint8_t*>(*shared));
  require(description.pool == Pool::Default, reason::kBadSharing, "in this pool");
  if (*shared) return open_shared(engine, description, ShareHandle{reinterpret_cast<uintptr_t>(*shared)});
  std::unique_ptr<Resource> resource = engine.allocator().create(description);
  *shared = reinterpret_cast<HANDLE>(share(*resource));
  return resource;
}

void refuse_sharing_a_buffer(const Engine& engine, D3DPOOL pool, const HANDLE* shared) {
  if (!shared) return;
  require(engine.support().extended, reason::kSharingNotImplemented, "a buffer");
  refuse(pool == D3DPOOL_DEFAULT ? reason::kBadSharing : reason::kSharingNotAvailable, "a buffer");
}

IDirect3DSurface9* make_surface(Parent& parent, Description description, DWORD usage,
                                Multisampling multisampling, HANDLE* shared) {
  description.usage = to_usage(usage);
  multisampling.check(parent.engine.support().profile);
  description.samples = multisampling.samples(parent.engine.support().most_samples);
  std::unique_ptr<Resource> resource = make_resource(parent.engine, description, shared);
  return referenced(new SurfaceObject(parent, std::move(resource), usage, multisampling));
}

}  // namespace

void Device::create_plain(Size size, D3DFORMAT format, D3DPOOL pool, IDirect3DSurface9** out, HANDLE* shared,
                          DWORD usage) {
  cleared(out);
  *out = make_surface(parent_, {.format = &known_format(format), .size = size, .pool = to_pool(pool)}, usage,
                      {}, shared);
}

void Device::create_attachment(Size size, D3DFORMAT format, Multisampling multisampling, BOOL option,
                               IDirect3DSurface9** out, HANDLE* shared, DWORD usage) {
  cleared(out);
  Description description{.format = &known_format(format), .size = size};
  if (usage & D3DUSAGE_RENDERTARGET) {
    description.lockable_target = option != FALSE;
  } else {
    description.discardable = option != FALSE;
  }
  *out = make_surface(parent_, description, usage, multisampling, shared);
}

HRESULT Device::CreateOffscreenPlainSurface(UINT width, UINT height, D3DFORMAT format, D3DPOOL pool,
                                            IDirect3DSurface9** out, HANDLE* shared) noexcept {
  return call([&] { create_plain(to_size(width, height), format, pool, out, shared, 0); });
}

HRESULT Device::CreateOffscreenPlainSurfaceEx(UINT width, UINT height, D3DFORMAT format, D3DPOOL pool,
                                              IDirect3DSurface9** out, HANDLE* shared, DWORD usage) noexcept {
  return call([&] {
    cleared(out);
    check_ex_usage(usage);
    create_plain(to_size(width, height), format, pool, out, shared, usage);
  });
}

HRESULT Device::CreateRenderTarget(UINT width, UINT height, D3DFORMAT format, D3DMULTISAMPLE_TYPE samples,
                                   DWORD quality, BOOL lockable, IDirect3DSurface9** out,
                                   HANDLE* shared) noexcept {
  return call([&] {
    create_attachment(to_size(width, height), format, {samples, quality}, lockable, out, shared,
                      D3DUSAGE_RENDERTARGET);
  });
}

HRESULT Device::CreateRenderTargetEx(UINT width, UINT height, D3DFORMAT format, D3DMULTISAMPLE_TYPE samples,
                                     DWORD quality, BOOL lockable, IDirect3DSurface9** out, HANDLE* shared,
                                     DWORD usage) noexcept {
  return call([&] {
    cleared(out);
    check_ex_usage(usage);
    create_attachment(to_size(width, height), format, {samples, quality}, lockable, out, shared,
                      usage | D3DUSAGE_RENDERTARGET);
  });
}

HRESULT Device::CreateDepthStencilSurface(UINT width, UINT height, D3DFORMAT format,
                                          D3DMULTISAMPLE_TYPE samples, DWORD quality, BOOL discard,
                                          IDirect3DSurface9** out, HANDLE* shared) noexcept {
  return call([&] {
    create_attachment(to_size(width, height), format, {samples, quality}, discard, out, shared,
                      D3DUSAGE_DEPTHSTENCIL);
  });
}

HRESULT Device::CreateDepthStencilSurfaceEx(UINT width, UINT height, D3DFORMAT format,
                                            D3DMULTISAMPLE_TYPE samples, DWORD quality, BOOL discard,
                                            IDirect3DSurface9** out, HANDLE* shared, DWORD usage) noexcept {
  return call([&] {
    check_ex_usage(usage);
    create_attachment(to_size(width, height), format, {samples, quality}, discard, out, shared,
                      usage | D3DUSAGE_DEPTHSTENCIL);
  });
}

HRESULT Device::CreateTexture(UINT width, UINT height, UINT levels, DWORD usage, D3DFORMAT format,
                              D3DPOOL pool, IDirect3DTexture9** out, HANDLE* shared) noexcept {
  return call([&] {
    cleared(out);
    const Description description =
        describe_texture(Shape::Texture, to_size(width, height), levels, usage, format, pool);
    *out = make_texture(parent_, make_resource(engine_, description, shared), usage);
  });
}

HRESULT Device::CreateCubeTexture(UINT edge, UINT levels, DWORD usage, D3DFORMAT format, D3DPOOL pool,
                                  IDirect3DCubeTexture9** out, HANDLE* shared) noexcept {
  return call([&] {
    cleared(out);
    const Description description =
        describe_texture(Shape::Cube, to_size(edge, edge), levels, usage, format, pool);
    *out = make_cube_texture(parent_, make_resource(engine_, description, shared), usage);
  });
}

HRESULT Device::CreateVolumeTexture(UINT width, UINT height, UINT depth, UINT levels, DWORD usage,
                                    D3DFORMAT format, D3DPOOL pool, IDirect3DVolumeTexture9** out,
                                    HANDLE* shared) noexcept {
  return call([&] {
    cleared(out);
    Description description =
        describe_texture(Shape::Volume, to_size(width, height), levels, usage, format, pool);
    description.slices = to_int(depth);
    *out = make_volume_texture(parent_, make_resource(engine_, description, shared), usage);
  });
}

HRESULT Device::CreateVertexBuffer(UINT length, DWORD usage, DWORD fvf, D3DPOOL pool,
                                   IDirect3DVertexBuffer9** out, HANDLE* shared) noexcept {
  return call([&] {
    cleared(out);
    refuse_sharing_a_buffer(engine_, pool, shared);
    *out = referenced(
        new VertexBuffer(parent_, {D3DFMT_VERTEXDATA, D3DRTYPE_VERTEXBUFFER, usage, pool, length, fvf}));
  });
}

HRESULT Device::CreateIndexBuffer(UINT length, DWORD usage, D3DFORMAT format, D3DPOOL pool,
                                  IDirect3DIndexBuffer9** out, HANDLE* shared) noexcept {
  return call([&] {
    cleared(out);
    refuse_sharing_a_buffer(engine_, pool, shared);
    require_index_format(format);
    *out = referenced(new IndexBuffer(parent_, {format, D3DRTYPE_INDEXBUFFER, usage, pool, length}));
  });
}

HRESULT Device::CreateVertexDeclaration(const D3DVERTEXELEMENT9* elements,
                                        IDirect3DVertexDeclaration9** out) noexcept {
  return call([&] {
    cleared(out);
    *out = referenced(new VertexDeclaration(parent_, elements));
  });
}

}  // namespace soft9::d3d9
