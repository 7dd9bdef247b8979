/* A program as version 1.0 compiled it. It includes none of our headers, so that its numbers cannot follow
 * them. */
#include <stdint.h>
#include <string.h>

typedef struct Object {
  int32_t (*const* methods)();
} Object;

Object* Direct3DCreate9(uint32_t version);
const char* soft9_last_refusal_id(void);
int32_t soft9_get_dc_pixels(void* dc, void* pixels);

#define CALL(slot, types, object, ...) ((int32_t(*) types)(object)->methods[slot])(object, __VA_ARGS__)

int main(void) {
  /* 64x48, X8R8G8B8, one buffer, DISCARD, windowed, lockable */
  uint32_t parameters[16] = {64, 48, 22, 1, 0, 0, 1, 0, 0, 0, 1, 0, 0, 1};
  const int32_t outside[4] = {0, 0, 65, 48};
  struct {
    uint32_t* bits;
    int32_t pitch, width, height, format, canary;
  } pixels = {.canary = 7};
  Object *device, *target;
  void* dc;

  Object* const direct3d = Direct3DCreate9(32);
  /* CreateDevice, GetBackBuffer and ColorFill */
  if (CALL(16, (Object*, int, int, void*, int, void*, Object**), direct3d, 0, 1, NULL, 0x20, parameters,
           &device) ||
      CALL(18, (Object*, int, int, int, Object**), device, 0, 0, 0, &target) ||
      CALL(35, (Object*, Object*, const void*, uint32_t), device, target, NULL, 0x123456))
    return 1;
  if (CALL(35, (Object*, Object*, const void*, uint32_t), device, target, outside, 0) !=
          (int32_t)0x8876086C ||
      strcmp(soft9_last_refusal_id(), "rect-outside") != 0)
    return 2;
  /* Present and GetDC */
  if (CALL(17, (Object*, void*, void*, void*, void*), device, NULL, NULL, NULL, NULL) ||
      CALL(15, (Object*, void**), target, &dc) || soft9_get_dc_pixels(dc, &pixels))
    return 3;
  if (pixels.pitch != 256 || pixels.height != 48 || pixels.format != 22 || pixels.canary != 7) return 4;
  return (pixels.bits[64 * 48 - 1] & 0xFFFFFF) == 0x123456 ? 0 : 5;
}
