#include "d3d9/texture.h"

#include "runtime/access.h"

namespace soft9::d3d9 {
namespace {

// IDirect3DBaseTexture9's methods.
template <class Interface, D3DRESOURCETYPE kType>
class TextureShell : public ResourceShell<Interface, kType, TextureObject> {
 public:
  TextureShell(Parent& parent, std::unique_ptr<Resource> resource, DWORD usage)
      : ResourceShell<Interface, kType, TextureObject>(parent, std::move(resource)) {
    this->answer_to(IID_IDirect3DBaseTexture9);
    this->managed_ = this->resource().description().pool == Pool::Managed;
    this->create_levels(usage);
  }

  DWORD WINAPI SetLOD(DWORD lod) noexcept override {
    const DWORD last = this->resource().description().levels - 1;
    return this->managed_ ? this->lod_.exchange(std::min(lod, last)) : 0;
  }
  DWORD WINAPI GetLOD() noexcept override { return this->lod_; }
  DWORD WINAPI GetLevelCount() noexcept override { return this->resource().description().levels; }

  HRESULT WINAPI SetAutoGenFilterType(D3DTEXTUREFILTERTYPE filter) noexcept override {
    return this->call([&] {
      require(filter != D3DTEXF_NONE, rule::kBadArgument, "the filter NONE");
      filter_ = filter;
      this->resource().mip_filter = filter == D3DTEXF_POINT ? Filter::Point : Filter::Linear;
      dirty_if_automatic();
    });
  }
  D3DTEXTUREFILTERTYPE WINAPI GetAutoGenFilterType() noexcept override { return filter_; }

  void WINAPI GenerateMipSubLevels() noexcept override {
    this->call([&] {
      dirty_if_automatic();
      this->parent().engine.refresh_mips(this->resource());
    });
  }

  HRESULT WINAPI GetLevelDesc(UINT index, D3DSURFACE_DESC* out) noexcept override {
    return this->call(
        [&] { return this->with_level(0, index, [&](const SurfaceObject& level) { level.describe(out); }); });
  }

 private:
  void dirty_if_automatic() {
    const Description& description = this->resource().description();
    for (int face = 0; face < description.faces() && description.usage.automatic_mips; ++face)
      add_dirty_rect(this->resource(), face, std::nullopt);
  }

  std::atomic<D3DTEXTUREFILTERTYPE> filter_ = D3DTEXF_LINEAR;
};

class FlatTexture final : public TextureShell<IDirect3DTexture9, D3DRTYPE_TEXTURE> {
 public:
  using TextureShell::TextureShell;

  HRESULT WINAPI GetSurfaceLevel(UINT index, IDirect3DSurface9** out) noexcept override {
    return call([&] { return give_level(0, index, out); });
  }
  HRESULT WINAPI LockRect(UINT index, D3DLOCKED_RECT* out, const RECT* rect, DWORD flags) noexcept override {
    return call([&] { return lock_level(0, index, out, rect, flags); });
  }
  HRESULT WINAPI UnlockRect(UINT index) noexcept override {
    return call([&] { return unlock_level(0, index); });
  }
  HRESULT WINAPI AddDirtyRect(const RECT* rect) noexcept override {
    return call([&] { add_dirty_rect(resource(), 0, to_rect(rect)); });
  }
};

class CubeTexture final : public TextureShell<IDirect3DCubeTexture9, D3DRTYPE_CUBETEXTURE> {
 public:
  using TextureShell::TextureShell;

  HRESULT WINAPI GetCubeMapSurface(D3DCUBEMAP_FACES face, UINT index,
                                   IDirect3DSurface9** out) noexcept override {
    return call([&] { return give_level(face, index, out); });
  }
  HRESULT WINAPI LockRect(D3DCUBEMAP_FACES face, UINT index, D3DLOCKED_RECT* out, const RECT* rect,
                          DWORD flags) noexcept override {
    return call([&] { return lock_level(face, index, out, rect, flags); });
  }
  HRESULT WINAPI UnlockRect(D3DCUBEMAP_FACES face, UINT index) noexcept override {
    return call([&] { return unlock_level(face, index); });
  }
  HRESULT WINAPI AddDirtyRect(D3DCUBEMAP_FACES face, const RECT* rect) noexcept override {
    return call([&] {
      insist(with_level(face, 0, [&](const SurfaceObject& top) {
        add_dirty_rect(resource(), top.surface().face, to_rect(rect));
      }));
    });
  }
};

}  // namespace

TextureObject::TextureObject(Parent& parent, std::unique_ptr<Resource> resource)
    : Child(parent, resource->description().pool == Pool::Default), resource_(std::move(resource)) {}

// Asking which kind it is would go through its vtable. Each kind is an interface and then a TextureObject.
TextureObject* TextureObject::from(const Parent& parent, IDirect3DBaseTexture9* passed) {
  static_assert(sizeof(IDirect3DTexture9) == sizeof(IDirect3DCubeTexture9));
  return own<Shell<IDirect3DBaseTexture9, TextureObject>>(parent, passed);
}

void TextureObject::create_levels(DWORD usage) {
  const Description& description = resource_->description();
  for (int face = 0; face < description.faces(); ++face)
    for (int index = 0; index < description.levels; ++index)
      levels_.push_back(std::make_unique<SurfaceObject>(*this, resource_->surface(face, index), usage));
}

Answer TextureObject::give_level(DWORD face, UINT index, IDirect3DSurface9** out) const {
  cleared(out);
  return with_level(face, index, [&](SurfaceObject& level) { *out = referenced(&level); });
}

Answer TextureObject::lock_level(DWORD face, UINT index, D3DLOCKED_RECT* out, const RECT* rect,
                                 DWORD flags) const {
  return with_level(face, index, [&](SurfaceObject& level) { return level.lock_rect(out, rect, flags); });
}

Answer TextureObject::unlock_level(DWORD face, UINT index) const {
  return with_level(face, index, [](const SurfaceObject& level) { unlock(level.surface(), true); });
}

IDirect3DTexture9* make_texture(Parent& parent, std::unique_ptr<Resource> resource, DWORD usage) {
  return referenced(new FlatTexture(parent, std::move(resource), usage));
}

IDirect3DCubeTexture9* make_cube_texture(Parent& parent, std::unique_ptr<Resource> resource, DWORD usage) {
  return referenced(new CubeTexture(parent, std::move(resource), usage));
}

}  // namespace soft9::d3d9
