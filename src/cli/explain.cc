// Asks the library itself: it creates the two surfaces under each profile, and tries the call.
#include <iostream>
#include <map>

#include "cli/commands.h"
#include "cli/session.h"
#include "cli/words.h"

namespace soft9::cli {
namespace {

enum class Kind {
  Plain,
  Target,
  Texture,
  TargetTexture,
  BackBuffer,
  Depth,
  DepthTexture,
  AutomaticDepth,
  Same
};

struct Described {
  Kind kind = Kind::Plain;
  const Format* format = nullptr;
  Size size{256, 256};
  D3DPOOL pool = D3DPOOL_DEFAULT;
  int samples = 0;
  bool discard = false;
};

Described parse_description(const std::string& text) {
  using enum Kind;
  const std::map<std::string, Kind> kinds{{"plain", Plain},
                                          {"offscreen", Plain},
                                          {"rt", Target},
                                          {"rendertarget", Target},
                                          {"texture", Texture},
                                          {"rt-texture", TargetTexture},
                                          {"backbuffer", BackBuffer},
                                          {"depth", Depth},
                                          {"depth-texture", DepthTexture},
                                          {"auto-depth", AutomaticDepth},
                                          {"same", Same}};
  const std::map<std::string, D3DPOOL> pools{{"default", D3DPOOL_DEFAULT},
                                             {"managed", D3DPOOL_MANAGED},
                                             {"systemmem", D3DPOOL_SYSTEMMEM},
                                             {"scratch", D3DPOOL_SCRATCH}};

  Described d;
  std::istringstream words(replaced(lower_case(text), "[,:]|d3dpool_", " "));
  for (std::string word; words >> word;) {
    if (kinds.contains(word)) {
      d.kind = kinds.at(word);
    } else if (pools.contains(word)) {
      d.pool = pools.at(word);
    } else if (word == "discard") {
      d.discard = true;
    } else if (word == "2x" || word == "4x" || word == "8x") {
      d.samples = word[0] - '0';
    } else if (const std::optional<Size> size = as_size(word)) {
      d.size = *size;
    } else if (const Format* const format = as_format(word)) {
      d.format = format;
    } else {
      fail("'", word, "' is no kind, format, size, pool or sample count; see 'soft9 explain --help'");
    }
  }
  const bool is_texture = d.kind == Texture || d.kind == TargetTexture || d.kind == DepthTexture;
  if (d.samples && (is_texture || d.kind == Plain))
    fail("in '", text, "', only rt, backbuffer and depth surfaces can be multisampled");
  if (d.pool != D3DPOOL_DEFAULT && !is_texture && d.kind != Plain)
    fail("in '", text, "', only plain surfaces and textures have a pool");
  const bool is_depth = d.kind == Depth || d.kind == DepthTexture || d.kind == AutomaticDepth;
  if (!d.format) d.format = is_depth ? find_format("D24S8") : &kX8R8G8B8;
  return d;
}

void shape_swap_chain(const Described& d, D3DPRESENT_PARAMETERS& p) {
  if (d.kind != Kind::BackBuffer && d.kind != Kind::AutomaticDepth) return;
  p.BackBufferWidth = d.size.width;
  p.BackBufferHeight = d.size.height;
  p.MultiSampleType = multisample_type(d.samples);
  if (d.kind == Kind::BackBuffer) {
    p.BackBufferFormat = id_of(*d.format);
  } else {
    p.AutoDepthStencilFormat = id_of(*d.format);
    p.EnableAutoDepthStencil = TRUE;
  }
  if (d.discard) p.Flags |= D3DPRESENTFLAG_DISCARD_DEPTHSTENCIL;
}

Surface create(const Session& session, const Described& d) {
  IDirect3DDevice9& device = *session.device;
  if (d.kind == Kind::Same) fail("only the destination can be 'same'");
  if (d.kind == Kind::Plain) return session.plain(*d.format, d.size, d.pool);
  if (d.kind == Kind::Target) return session.target(*d.format, d.size, d.samples);
  if (d.kind == Kind::BackBuffer) return session.back_buffer();
  return obtain<IDirect3DSurface9>([&](auto out) {
    if (d.kind == Kind::AutomaticDepth) return device.GetDepthStencilSurface(out);
    if (d.kind == Kind::Depth)
      return device.CreateDepthStencilSurface(d.size.width, d.size.height, id_of(*d.format),
                                              multisample_type(d.samples), 0, d.discard, out, nullptr);
    const DWORD usage = d.kind == Kind::Texture         ? 0
                        : d.kind == Kind::TargetTexture ? D3DUSAGE_RENDERTARGET
                                                        : D3DUSAGE_DEPTHSTENCIL;
    return obtain<IDirect3DTexture9>([&](auto texture) {
             return device.CreateTexture(d.size.width, d.size.height, 1, usage, id_of(*d.format), d.pool,
                                         texture, nullptr);
           })
        ->GetSurfaceLevel(0, out);
  });
}

}  // namespace

std::string objection_to(const ExplainOptions& options) {
  const Described from = parse_description(options.source);
  const Described to = parse_description(options.destination);
  const std::optional<RECT> src_rect = parse_rect(options.src_rect);
  const std::optional<RECT> dst_rect = parse_rect(options.dst_rect);
  const D3DTEXTUREFILTERTYPE filter = parse_filter(options.filter);
  D3DPRESENT_PARAMETERS parameters{1, 1};
  shape_swap_chain(from, parameters);
  shape_swap_chain(to, parameters);

  soft9_clear_last_refusal();
  try {
    const Session session(parameters, options.extended ? Api::Direct3D9Ex : Api::Direct3D9);
    const Surface src = create(session, from);
    const Surface dst = to.kind == Kind::Same ? nullptr : create(session, to);
    if (options.in_scene) check(session.device->BeginScene());
    soft9_hold_queue(session.device.get(), TRUE);  // only the answer is wanted
    check(session.device->StretchRect(src.get(), src_rect ? &*src_rect : nullptr, (dst ? dst : src).get(),
                                      dst_rect ? &*dst_rect : nullptr, filter));
  } catch (const std::runtime_error& error) {
    if (!soft9_last_refusal_id()) throw;
    return error.what();
  }
  return "";
}

void explain(const ExplainOptions& options) {
  for (const std::string profile : kProfileNames) {
    apply_profile(profile);
    const std::string objection = objection_to(options);
    std::cout << profile << std::string(12 - profile.size(), ' ')
              << (objection.empty() ? "accepted" : "refused by " + objection) << '\n';
  }
}

}  // namespace soft9::cli
