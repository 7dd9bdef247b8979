// The random parts that scenes are made of.
#pragma once

#include "random/scene.h"

// A vertex element, and how to fill it for a vertex at a place in the cube from -1 to 1.
struct Attribute {
  renderer::Semantic semantic;
  D3DDECLTYPE type;
  std::function<Floats(const Floats& place)> value;
};
using Layout = std::vector<Attribute>;

// meshes.cc
Attribute position_attribute(Scene& s, bool is_pretransformed);
Attribute uniform_attribute(Scene& s, renderer::Semantic semantic, D3DDECLTYPE type, float low, float high);
Attribute texcoord_attribute(Scene& s, int index, int components);
Mesh make_mesh(D3DPRIMITIVETYPE type, const Layout& layout, const std::vector<Floats>& places);
Mesh random_triangles(Scene& s, const Layout& layout);
Mesh random_grid(Scene& s, const Layout& layout);
Mesh random_lines(Scene& s, const Layout& layout);
Mesh random_points(Scene& s, const Layout& layout);

// transforms.cc
struct Camera {
  D3DMATRIX world, view, projection;
};
D3DMATRIX product(const D3DMATRIX& a, const D3DMATRIX& b);
enum class Transform { Affine, Projective };
D3DMATRIX nearly_identity(Scene& s, float spread, Transform kind);
Camera random_camera(Scene& s);
void random_viewport(Scene& s, bool with_depth_range);
void random_clip_planes(Scene& s);

// textures.cc
D3DFORMAT random_texture_format(Scene& s);
D3DFORMAT random_bump_format(Scene& s);
D3DRESOURCETYPE random_texture_type(Scene& s);
// A format that the device lacks for this type gives way to A8R8G8B8. No levels means a whole chain.
void bind_noise(Scene& s, DWORD sampler, D3DRESOURCETYPE type, D3DFORMAT format, std::array<int, 3> size,
                int levels);
void random_texture(Scene& s, DWORD sampler, D3DRESOURCETYPE type, D3DFORMAT format);
void random_addressing(Scene& s, DWORD sampler);
void random_bump_matrix(Scene& s, DWORD stage);

// output_states.cc
void random_targets(Scene& s, bool with_depth);
void random_sample_states(Scene& s);  // only if it is multisampled
void random_fog(Scene& s);
void random_alpha_test(Scene& s);
void random_depth_and_stencil(Scene& s);
void random_blending(Scene& s);

// fixed_function.cc
void random_stage_functions(Scene& s, DWORD stage, bool has_texture);
void draw_lit(Scene& s);
void draw_sampled(Scene& s);
void draw_stages(Scene& s);
void draw_merged(Scene& s);
void draw_points(Scene& s);
void draw_everything(Scene& s);
void draw_lines(Scene& s);
void draw_outlines(Scene& s);  // wireframe and point fill

// shader_scenes.cc
void draw_vs_1_1(Scene& s);
void draw_vs_2(Scene& s);
void draw_vs_3_0(Scene& s);
void draw_ps_1_1_to_1_3(Scene& s);
void draw_ps_1_4(Scene& s);
void draw_ps_2(Scene& s);
void draw_ps_3_0(Scene& s);

// quads.cc
void draw_quads(Scene& s);
void draw_ps_2_quads(Scene& s);  // mostly with texkill, or tinted by a texture coordinate

// variants.cc: the scenes above, with more samples or another filter
void draw_multisampled(Scene& s);
void draw_multisampled_quads(Scene& s);
void draw_multisampled_shaders(Scene& s);
void draw_anisotropic(Scene& s);
