/* Colours and text, which <wingdi.h> has too. */
#ifndef SOFT9_API_LITERALS_H
#define SOFT9_API_LITERALS_H

#define RGB(r, g, b) ((COLORREF)((BYTE)(r) | (BYTE)(g) << 8 | (BYTE)(b) << 16))
#define GetRValue(colour) LOBYTE(colour)
#define GetGValue(colour) LOBYTE((colour) >> 8)
#define GetBValue(colour) LOBYTE((colour) >> 16)

#ifdef UNICODE
#define TEXT(text) L##text
#else
#define TEXT(text) text
#endif

#endif
