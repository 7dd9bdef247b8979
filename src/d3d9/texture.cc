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
    this->create_levels(usage);
  }

  DWORD WINAPI SetLOD(DWORD lod) noexcept override {
    return has_priority() ? this->lod_.exchange(std::min(lod, GetLevelCount() - 1)) : 0;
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
    return this->call([&] { this->level(0, index).describe(out); });
  }

 private:
  [[nodiscard]] IDirect3DBaseTexture9* as_interface() final { return this; }
  [[nodiscard]] bool has_priority() const override {
    return this->resource().description().pool == Pool::Managed;
  }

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
    return call([&] {
      cleared(out);
      *out = referenced(&level(0, index));
    });
  }
  HRESULT WINAPI LockRect(UINT index, D3DLOCKED_RECT* out, const RECT* rect, DWORD flags) noexcept override {
    return call([&] { return level(0, index).lock_rect(out, rect, flags); });
  }
  HRESULT WINAPI UnlockRect(UINT index) noexcept override {
    return call([&] { unlock(level(0, index).surface(), true); });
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
    return call([&] {
      cleared(out);
      *out = referenced(&level(face, index));
    });
  }
  HRESULT WINAPI LockRect(D3DCUBEMAP_FACES face, UINT index, D3DLOCKED_RECT* out, const RECT* rect,
                          DWORD flags) noexcept override {
    return call([&] { return level(face, index).lock_rect(out, rect, flags); });
  }
  HRESULT WINAPI UnlockRect(D3DCUBEMAP_FACES face, UINT index) noexcept override {
    return call([&] { unlock(level(face, index).surface(), true); });
  }
  HRESULT WINAPI AddDirtyRect(D3DCUBEMAP_FACES face, const RECT* rect) noexcept override {
    return call([&] { add_dirty_rect(resource(), level(face, 0).surface().face, to_rect(rect)); });
  }
};

}  // namespace

TextureObject::TextureObject(Parent& parent, std::unique_ptr<Resource> resource)
    : Child(parent, resource->description().pool == Pool::Default), resource_(std::move(resource)) {}

TextureObject* TextureObject::from(const Parent& parent, IDirect3DBaseTexture9* passed) {
  if (passed && passed->GetType() == D3DRTYPE_CUBETEXTURE) return own<CubeTexture>(parent, passed);
  return own<FlatTexture>(parent, passed);
}

void TextureObject::create_levels(DWORD usage) {
  const Description& description = resource_->description();
  for (int face = 0; face < description.faces(); ++face)
    for (int index = 0; index < description.levels; ++index)
      levels_.push_back(
          std::make_unique<SurfaceObject>(*this, *as_interface(), resource_->surface(face, index), usage));
}

SurfaceObject& TextureObject::level(DWORD face, UINT index) const {
  const Description& description = resource_->description();
  require(std::cmp_less(face, description.faces()), rule::kBadArgument, "face ", face);
  require(std::cmp_less(index, description.levels), rule::kBadArgument, "level ", index, " of ",
          description.levels);
  return *levels_[face * description.levels + index];
}

IDirect3DTexture9* make_texture(Parent& parent, std::unique_ptr<Resource> resource, DWORD usage) {
  return referenced(new FlatTexture(parent, std::move(resource), usage));
}

IDirect3DCubeTexture9* make_cube_texture(Parent& parent, std::unique_ptr<Resource> resource, DWORD usage) {
  return referenced(new CubeTexture(parent, std::move(resource), usage));
}

}  // namespace soft9::d3d9
