/* soft9-gdi: GDI's drawing calls, and Cairo for anything else. */
#ifndef SOFT9_GDI_H
#define SOFT9_GDI_H

#include <wingdi.h>

#ifdef __cplusplus
extern "C" {
#endif

/* As <cairo.h> declares it. */
typedef struct _cairo cairo_t;

/* Draws on the device context's pixels, and belongs to it: good until ReleaseDC. NULL for a bad handle. */
__attribute__((visibility("default"))) cairo_t* soft9_gdi_cairo(HDC dc);

#ifdef __cplusplus
}
#endif

#endif
