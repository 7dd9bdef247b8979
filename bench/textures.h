// Made-up pictures with the grain of real ones, and managed textures that hold them.
#pragma once

#include <functional>

#include "rig.h"

namespace bench {

using Texture = Com<IDirect3DTexture9>;
using Painter = std::function<D3DCOLOR(float u, float v)>;

// From channels in 0..1.
D3DCOLOR opaque(float red, float green, float blue);

// In 0..1, with detail at several scales. It repeats when u or v moves by 1.
float clouds(float u, float v);

D3DCOLOR landscape(float u, float v);
D3DCOLOR stones(float u, float v);
D3DCOLOR normals_of_stones(float u, float v);

// Blades or leaves on a transparent ground, and a soft round puff.
D3DCOLOR foliage(float u, float v);
D3DCOLOR smoke(float u, float v);

// In 32 or 16 bits, DXT1, DXT5, or L8, which takes the blue channel. 0 levels is a whole chain.
Texture painted_texture(IDirect3DDevice9& device, Size size, UINT levels, D3DFORMAT format,
                        const Painter& painter);

Texture random_texture(IDirect3DDevice9& device, UINT width, UINT height, D3DFORMAT format = D3DFMT_A8R8G8B8);

}  // namespace bench
