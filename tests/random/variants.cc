// Other families' scenes, with more samples or another filter.
#include "random/generators.h"

namespace {

void multisample(Scene& s, Script script) {
  s.samples = s.pick({D3DMULTISAMPLE_2_SAMPLES, D3DMULTISAMPLE_4_SAMPLES, D3DMULTISAMPLE_8_SAMPLES});
  script(s);
}

}  // namespace

void draw_multisampled(Scene& s) {
  multisample(s, s.pick({draw_merged, draw_merged, draw_merged, draw_everything, draw_points, draw_lines,
                         draw_outlines}));
}
void draw_multisampled_quads(Scene& s) { multisample(s, s.pick({draw_quads, draw_quads, draw_ps_2_quads})); }
void draw_multisampled_shaders(Scene& s) { multisample(s, s.pick({draw_ps_1_4, draw_ps_2, draw_ps_3_0})); }

void draw_anisotropic(Scene& s) {
  s.is_anisotropic = true;
  s.pick({draw_sampled, draw_sampled, draw_ps_3_0})(s);
}
