#pragma once

#include <utility>

#include "d3d9/surface.h"

namespace soft9::d3d9 {

// What 2D and cube textures share, whatever their interface.
class TextureObject : public Child {
 public:
  TextureObject(Parent& parent, std::unique_ptr<Resource> resource);

  // Null stays null.
  static TextureObject* from(const Parent& parent, IDirect3DBaseTexture9* passed);

  [[nodiscard]] Resource& resource() const { return *resource_; }
  [[nodiscard]] int most_detailed_level() const { return static_cast<int>(lod_); }

 protected:
  void create_levels(DWORD usage);

  // Gives body(level). Programs count levels by asking for them until one is not there.
  template <class Body>
  [[nodiscard]] Answer with_level(DWORD face, UINT index, const Body& body) const {
    const Description& description = resource_->description();
    if (std::cmp_greater_equal(face, description.faces())) return no(rule::kBadArgument, "face ", face);
    if (std::cmp_greater_equal(index, description.levels))
      return no(rule::kBadArgument, "level ", index, " of ", description.levels);
    SurfaceObject& level = *levels_[face * description.levels + index];
    if constexpr (std::is_void_v<decltype(body(level))>) {
      body(level);
      return D3D_OK;
    } else {
      return body(level);
    }
  }

  // The bodies of the methods that take a face too if the texture is a cube.
  Answer give_level(DWORD face, UINT index, IDirect3DSurface9** out) const;
  Answer lock_level(DWORD face, UINT index, D3DLOCKED_RECT* out, const RECT* rect, DWORD flags) const;
  [[nodiscard]] Answer unlock_level(DWORD face, UINT index) const;

  std::atomic<DWORD> lod_ = 0;

 private:
  std::unique_ptr<Resource> resource_;
  std::vector<std::unique_ptr<SurfaceObject>> levels_;
};

// Each gives the program its first reference.
IDirect3DTexture9* make_texture(Parent& parent, std::unique_ptr<Resource> resource, DWORD usage);
IDirect3DCubeTexture9* make_cube_texture(Parent& parent, std::unique_ptr<Resource> resource, DWORD usage);

}  // namespace soft9::d3d9
