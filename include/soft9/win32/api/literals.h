/* Colours and text, which <wingdi.h> has too. */
#ifndef SOFT9_API_LITERALS_H
#define SOFT9_API_LITERALS_H

#define RGB(r, g, b) ((COLORREF)((BYTE)(r) | (BYTE)(g) << 8 | (BYTE)(b) << 16))
#define GetRValue(colour) LOBYTE(colour)
#define GetGValue(colour) LOBYTE((colour) >> 8)
#define GetBValue(colour) LOBYTE((colour) >> 16)

#ifdef UNICODE
#define SOFT9_WIDE(text) L##text
#define TEXT(text) SOFT9_WIDE(text) /* in two steps, so that the text may be a macro */
#else
#define TEXT(text) text
#endif

#endif
