#include "d3d9/pipeline.h"

namespace soft9::d3d9 {
namespace {

// Programs may set a state to anything. A value that means nothing acts as the default.
template <class Enum>
Enum up_to(Enum last, DWORD value, Enum otherwise) {
  return value >= 1 && value <= static_cast<DWORD>(last) ? static_cast<Enum>(value) : otherwise;
}

Comparison to_comparison(DWORD value) { return up_to(Comparison::Always, value, Comparison::Always); }

Blend to_blend(DWORD source, DWORD target, DWORD op) {
  const auto factor = [](DWORD value, BlendFactor otherwise) {
    return value == D3DBLEND_BOTHSRCALPHA || value == D3DBLEND_BOTHINVSRCALPHA
               ? otherwise
               : up_to(BlendFactor::InverseConstant, value, otherwise);
  };
  Blend blend{factor(source, BlendFactor::One), factor(target, BlendFactor::Zero),
              up_to(BlendOp::Maximum, op, BlendOp::Add)};
  if (source == D3DBLEND_BOTHSRCALPHA)
    return {BlendFactor::SourceAlpha, BlendFactor::InverseSourceAlpha, blend.op};
  if (source == D3DBLEND_BOTHINVSRCALPHA)
    return {BlendFactor::InverseSourceAlpha, BlendFactor::SourceAlpha, blend.op};
  return blend;
}

StageFunction to_function(DWORD op, const std::array<DWORD, 3>& arguments, bool has_texture, Text& lacking) {
  const bool unknown =
      op == D3DTOP_PREMODULATE || op == D3DTOP_BUMPENVMAP || op == D3DTOP_BUMPENVMAPLUMINANCE;
  note_lacking(lacking, unknown, op == D3DTOP_PREMODULATE ? "D3DTOP_PREMODULATE" : "bump mapping");
  StageFunction function{up_to(StageOp::Lerp, op, StageOp::Disable)};
  const std::array<bool, 3> used{op >= D3DTOP_MULTIPLYADD, op != D3DTOP_SELECTARG2, op != D3DTOP_SELECTARG1};
  for (size_t i = 0; i < 3 && function.op != StageOp::Disable; ++i) {
    const DWORD source = arguments[i] & D3DTA_SELECTMASK;
    // A function that wants a texture and has none passes the colour on.
    if (unknown || (used[i] && source == D3DTA_TEXTURE && !has_texture)) return {StageOp::SelectFirst};
    function.arguments[i] = {
        static_cast<StageArgument::Source>(source <= D3DTA_CONSTANT ? source : D3DTA_CURRENT),
        (arguments[i] & D3DTA_COMPLEMENT) != 0, (arguments[i] & D3DTA_ALPHAREPLICATE) != 0};
  }
  return function;
}

Sampler to_sampler(const State& state, size_t index, const TextureObject& texture) {
  const auto value = [&](D3DSAMPLERSTATETYPE type) { return state.sampler(index, type); };
  const auto addressing = [&](D3DSAMPLERSTATETYPE type) {
    return up_to(Addressing::MirrorOnce, value(type), Addressing::Wrap);
  };
  const auto mip_filter = static_cast<MipFilter>(std::min<DWORD>(value(D3DSAMP_MIPFILTER), D3DTEXF_LINEAR));
  const auto highest =
      static_cast<int>(mip_filter == MipFilter::None ? 0 : std::min<DWORD>(value(D3DSAMP_MAXMIPLEVEL), 15));
  return {.levels = {std::max(highest, texture.most_detailed_level())},
          .addressing = {addressing(D3DSAMP_ADDRESSU), addressing(D3DSAMP_ADDRESSV)},
          .border = value(D3DSAMP_BORDERCOLOR),
          .magnify_linear = value(D3DSAMP_MAGFILTER) >= D3DTEXF_LINEAR,
          .minify_linear = value(D3DSAMP_MINFILTER) >= D3DTEXF_LINEAR,
          .mip_filter = mip_filter,
          .level_bias = as_float(value(D3DSAMP_MIPMAPLODBIAS))};
}

TextureStage to_stage(const State& state, size_t index, Translated& out) {
  const auto value = [&](D3DTEXTURESTAGESTATETYPE type) { return state.stage(index, type); };
  TextureStage stage{.constant = value(D3DTSS_CONSTANT),
                     .to_temporary = value(D3DTSS_RESULTARG) == D3DTA_TEMP};
  if (const auto& texture = state.textures[index]) {
    const Format& format = *texture->resource().description().format;
    note_lacking(out.lacking, !format.is_colour(), "palette, signed and depth textures");
    if (format.is_colour()) {
      out.pipeline.textures[index] =
          bind_texture(texture->resource(), *out.pipeline.target,
                       stage.sampler.emplace(to_sampler(state, index, *texture.get())));
      stage.opaque_texture = *out.pipeline.textures[index].texels->description().format == kX8R8G8B8;
      stage.srgb_texture = state.sampler(index, D3DSAMP_SRGBTEXTURE) && has_srgb(format);
    }
  }
  const bool textured = stage.sampler.has_value();
  stage.colour = to_function(value(D3DTSS_COLOROP),
                             {value(D3DTSS_COLORARG0), value(D3DTSS_COLORARG1), value(D3DTSS_COLORARG2)},
                             textured, out.lacking);
  stage.alpha = to_function(value(D3DTSS_ALPHAOP),
                            {value(D3DTSS_ALPHAARG0), value(D3DTSS_ALPHAARG1), value(D3DTSS_ALPHAARG2)},
                            textured, out.lacking);
  return stage;
}

std::optional<DepthStencilTest> to_depth_test(const State& state, const Format& format) {
  const auto& r = state.render;
  const bool depth = r[D3DRS_ZENABLE] && format.channels[kDepth].present();
  const bool stencil = r[D3DRS_STENCILENABLE] && format.has_stencil();
  if (!depth && !stencil) return std::nullopt;
  DepthStencilTest test{&format, depth ? to_comparison(r[D3DRS_ZFUNC]) : Comparison::Always,
                        depth && r[D3DRS_ZWRITEENABLE]};
  if (!stencil) return test;

  // Each face's four states have consecutive numbers.
  const auto face = [&](size_t first) {
    const auto op = [&](size_t i) { return up_to(StencilOp::Decrement, r[first + i], StencilOp::Keep); };
    return StencilFace{to_comparison(r[first + 3]), op(0), op(1), op(2)};
  };
  test.faces = {face(D3DRS_STENCILFAIL),
                face(r[D3DRS_TWOSIDEDSTENCILMODE] ? D3DRS_CCW_STENCILFAIL : D3DRS_STENCILFAIL)};
  test.reference = r[D3DRS_STENCILREF];
  test.read_mask = r[D3DRS_STENCILMASK];
  test.write_mask = r[D3DRS_STENCILWRITEMASK];
  return test;
}

PixelState to_pixel_state(const State& state, const Surface* depth_stencil, Translated& out) {
  const auto& r = state.render;
  PixelState pixel{.target = &out.pipeline.target->format(),
                   .texture_factor = r[D3DRS_TEXTUREFACTOR],
                   .adds_specular = r[D3DRS_SPECULARENABLE] != FALSE};
  size_t index = 0;
  for (; index < kTextureStages && state.stage(index, D3DTSS_COLOROP) != D3DTOP_DISABLE; ++index)
    pixel.stages[index] = to_stage(state, index, out);
  note_lacking(out.lacking, index == kTextureStages && state.stage(index, D3DTSS_COLOROP) != D3DTOP_DISABLE,
               "a third texture stage");
  note_lacking(out.lacking, r[D3DRS_FOGENABLE], "fog");

  if (r[D3DRS_ALPHATESTENABLE]) pixel.alpha_test = to_comparison(r[D3DRS_ALPHAFUNC]);
  pixel.alpha_reference = static_cast<int>(r[D3DRS_ALPHAREF] & 255);
  if (depth_stencil) pixel.depth_stencil = to_depth_test(state, depth_stencil->format());
  if (pixel.depth_stencil &&
      depth_stencil->description().samples != out.pipeline.target->description().samples) {
    note_lacking(out.lacking, true, "a depth buffer with another sample count than the target's");
    pixel.depth_stencil.reset();
  }
  if (r[D3DRS_ALPHABLENDENABLE]) {
    pixel.colour_blend = pixel.alpha_blend =
        to_blend(r[D3DRS_SRCBLEND], r[D3DRS_DESTBLEND], r[D3DRS_BLENDOP]);
    if (r[D3DRS_SEPARATEALPHABLENDENABLE])
      pixel.alpha_blend = to_blend(r[D3DRS_SRCBLENDALPHA], r[D3DRS_DESTBLENDALPHA], r[D3DRS_BLENDOPALPHA]);
  }
  pixel.blend_constant = r[D3DRS_BLENDFACTOR];
  for (int c = 0; c < 4; ++c) pixel.writes[c] = r[D3DRS_COLORWRITEENABLE] >> c & 1;
  pixel.srgb_target = r[D3DRS_SRGBWRITEENABLE] && has_srgb(*pixel.target);
  return pixel;
}

RasterState to_raster_state(const State& state, const Pipeline& pipeline) {
  const auto& r = state.render;
  const bool multisampled = pipeline.target->description().samples > 1;
  const auto point_limit = [&](D3DRENDERSTATETYPE type) {
    return as_float(r[type]) > 0 ? std::min(as_float(r[type]), kLargestPoint) : 0;
  };
  const Rect area = intersection(state.writable_area(), pipeline.target->bounds());
  RasterState raster{.area = pipeline.depth ? intersection(area, pipeline.depth->bounds()) : area,
                     .culling = up_to(Culling::CounterClockwise, r[D3DRS_CULLMODE], Culling::None),
                     .fill = up_to(FillMode::Solid, r[D3DRS_FILLMODE], FillMode::Solid),
                     .flat = r[D3DRS_SHADEMODE] == D3DSHADE_FLAT,
                     .last_pixel = r[D3DRS_LASTPIXEL] != FALSE,
                     .point_sprites = r[D3DRS_POINTSPRITEENABLE] != FALSE,
                     .antialiased = multisampled && r[D3DRS_MULTISAMPLEANTIALIAS],
                     .sample_mask = static_cast<uint8_t>(multisampled ? r[D3DRS_MULTISAMPLEMASK] : 0xFF),
                     .depth_bias = as_float(r[D3DRS_DEPTHBIAS]),
                     .slope_bias = as_float(r[D3DRS_SLOPESCALEDEPTHBIAS]),
                     .smallest_point = point_limit(D3DRS_POINTSIZE_MIN),
                     .largest_point = point_limit(D3DRS_POINTSIZE_MAX)};

  // Vertices that are on the target already keep their depths, which matter only if they are tested.
  const bool transformed = state.declaration && !state.declaration->find(D3DDECLUSAGE_POSITIONT);
  raster.clips_depth = r[D3DRS_CLIPPING] && (transformed || (pipeline.depth && r[D3DRS_ZENABLE]));
  if (transformed) {
    raster.nearest = state.viewport.MinZ;
    raster.farthest = state.viewport.MaxZ;
  }
  return raster;
}

}  // namespace

Translated translate_pipeline(const State& state, const Surface& target, const Surface* depth_stencil) {
  Translated out{{&target}};
  const PixelState pixel = to_pixel_state(state, depth_stencil, out);
  if (pixel.depth_stencil) out.pipeline.depth = depth_stencil;
  out.pipeline.raster = to_raster_state(state, out.pipeline);
  out.pipeline.program = std::make_shared<const Program>(pixel);
  return out;
}

}  // namespace soft9::d3d9
