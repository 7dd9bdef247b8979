#pragma once

#include "d3d9/objects/resource_shell.h"
#include "runtime/resource.h"

namespace soft9::d3d9 {

// What all textures share, whatever their interface.
class TextureObject : public Child {
 public:
  TextureObject(Parent& parent, std::unique_ptr<Resource> resource);

  // Null stays null.
  static TextureObject* from(const Parent& parent, IDirect3DBaseTexture9* passed);

  [[nodiscard]] Resource& resource() const { return *resource_; }
  [[nodiscard]] int most_detailed_level() const { return static_cast<int>(lod_); }

 protected:
  std::atomic<DWORD> lod_ = 0;

 private:
  std::unique_ptr<Resource> resource_;
};

// Each gives the program its first reference.
IDirect3DTexture9* make_texture(Parent& parent, std::unique_ptr<Resource> resource, DWORD usage);
IDirect3DCubeTexture9* make_cube_texture(Parent& parent, std::unique_ptr<Resource> resource, DWORD usage);
IDirect3DVolumeTexture9* make_volume_texture(Parent& parent, std::unique_ptr<Resource> resource, DWORD usage);

}  // namespace soft9::d3d9
