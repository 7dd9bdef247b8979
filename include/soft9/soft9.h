/* What soft9 offers beyond Direct3D 9. Plain C; every function may be called from any thread. */
#ifndef SOFT9_SOFT9_H
#define SOFT9_SOFT9_H

#include <d3d9.h>
#include <stddef.h>

#ifdef __cplusplus
extern "C" {
#endif

/* Such as "1.0.0". */
const char* soft9_version(void);

/* Sets one of docs/settings.md ("profile", or "SOFT9_PROFILE"), and wins over the environment and soft9.conf.
 * Each later Direct3DCreate9 sees the value; the log changes at once. A NULL value goes back to those
 * two. A bad name or value is reported on stderr, and gives D3DERR_INVALIDCALL. */
HRESULT soft9_set_setting(const char* name, const char* value);

/* Writes the value that the next Direct3DCreate9 would use. D3DERR_MOREDATA if it does not fit. */
HRESULT soft9_get_setting(const char* name, char* value, size_t size);

/* Why this thread's last refused call was refused: a stable identifier such as "rect-outside", and a sentence
 * with the method and the offending values. NULL if there was none. Good until the thread's next refusal. */
const char* soft9_last_refusal_id(void);
const char* soft9_last_refusal_message(void);
void soft9_clear_last_refusal(void);

/* To test recovery: the device acts as a full-screen one does when its window loses the focus, and then
 * gets it back. In between TestCooperativeLevel gives D3DERR_DEVICELOST; afterwards D3DERR_DEVICENOTRESET. */
HRESULT soft9_lose_device(IDirect3DDevice9* device);
HRESULT soft9_restore_device(IDirect3DDevice9* device);

/* To test D3DLOCK_DONOTWAIT and event queries: while held, queued work runs only when a call waits for it.
 * With SOFT9_THREADS=1 there is no queue to hold. */
HRESULT soft9_hold_queue(IDirect3DDevice9* device, BOOL hold);

/* The instruction set that a device's kernels use: "scalar", "sse4", "avx2", "avx512" or "neon". */
const char* soft9_instruction_set(IDirect3DDevice9* device);

/* A presented frame: the whole back buffer, and what Present was told. All of it is good only until the
 * callback returns. Later versions may add members at the end. */
typedef struct soft9_frame {
  const void* bits; /* top row first; each pixel is blue, green, red and a fourth byte */
  int pitch;
  int width;
  int height;
  D3DFORMAT format;        /* D3DFMT_X8R8G8B8 or D3DFMT_A8R8G8B8 */
  const RECT* source_rect; /* these four are Present's arguments, and may be NULL */
  const RECT* dest_rect;
  HWND window_override;
  const RGNDATA* dirty_region;
} soft9_frame;
typedef void (*soft9_present_callback)(const soft9_frame* frame, void* context);

/* From now on, and across Reset, the swap chain's frames go to `callback` and not to a window or to
 * GetFrontBufferData; NULL undoes that. It is called inside Present, once drawing has finished and
 * before it waits for the interval. The pixels are the back buffer's own, unless they need converting,
 * resolving or a gamma ramp. The callback must not release the device. */
HRESULT soft9_set_present_callback(IDirect3DSwapChain9* swap_chain, soft9_present_callback callback,
                                   void* context);

#ifndef _WIN32
/* For drawing libraries such as soft9-gdi: the pixels behind a device context from GetDC. */
typedef struct soft9_dc_pixels {
  void* bits;
  int pitch;
  int width;
  int height;
  D3DFORMAT format;
} soft9_dc_pixels;
HRESULT soft9_get_dc_pixels(HDC dc, soft9_dc_pixels* pixels);

/* Has `hook` called once, during ReleaseDC, while the pixels may still be written. */
HRESULT soft9_on_dc_release(HDC dc, void (*hook)(HDC dc, void* context), void* context);
#endif

#ifdef __cplusplus
}
#endif

#endif
