#pragma once

#include "d3d9/surface.h"

namespace soft9::d3d9 {

// What 2D and cube textures share, whatever their interface.
class TextureObject : public Child {
 public:
  TextureObject(Parent& parent, std::unique_ptr<Resource> resource);

  // Null stays null.
  static TextureObject* from(const Parent& parent, IDirect3DBaseTexture9* passed);

  [[nodiscard]] virtual IDirect3DBaseTexture9* as_interface() = 0;
  [[nodiscard]] Resource& resource() const { return *resource_; }
  [[nodiscard]] int most_detailed_level() const { return static_cast<int>(lod_); }

 protected:
  void create_levels(DWORD usage);
  [[nodiscard]] SurfaceObject& level(DWORD face, UINT index) const;

  std::atomic<DWORD> lod_ = 0;

 private:
  std::unique_ptr<Resource> resource_;
  std::vector<std::unique_ptr<SurfaceObject>> levels_;
};

// Each gives the program its first reference.
IDirect3DTexture9* make_texture(Parent& parent, std::unique_ptr<Resource> resource, DWORD usage);
IDirect3DCubeTexture9* make_cube_texture(Parent& parent, std::unique_ptr<Resource> resource, DWORD usage);

}  // namespace soft9::d3d9
