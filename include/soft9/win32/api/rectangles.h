/* The rectangle functions that <windows.h> lacks. A result may be written over an argument. */
#ifndef SOFT9_API_RECTANGLES_H
#define SOFT9_API_RECTANGLES_H

static inline BOOL CopyRect(RECT* out, const RECT* rect) {
  return rect && SetRect(out, rect->left, rect->top, rect->right, rect->bottom);
}

static inline BOOL InflateRect(RECT* rect, int dx, int dy) {
  return rect && SetRect(rect, rect->left - dx, rect->top - dy, rect->right + dx, rect->bottom + dy);
}

static inline BOOL PtInRect(const RECT* rect, POINT point) {
  return rect && point.x >= rect->left && point.x < rect->right && point.y >= rect->top &&
         point.y < rect->bottom;
}

/* Rectangles that have no area all become the same one. */
static inline BOOL soft9_keep_area(RECT* out, RECT rect) {
  if (IsRectEmpty(&rect)) SetRectEmpty(&rect);
  return CopyRect(out, &rect) && !IsRectEmpty(out);
}

static inline BOOL IntersectRect(RECT* out, const RECT* a, const RECT* b) {
  RECT both;
  if (!b || !CopyRect(&both, a)) return FALSE;
  if (b->left > both.left) both.left = b->left;
  if (b->top > both.top) both.top = b->top;
  if (b->right < both.right) both.right = b->right;
  if (b->bottom < both.bottom) both.bottom = b->bottom;
  return soft9_keep_area(out, both);
}

static inline BOOL UnionRect(RECT* out, const RECT* a, const RECT* b) {
  RECT box;
  if (!b || !CopyRect(&box, a)) return FALSE;
  if (IsRectEmpty(a)) return soft9_keep_area(out, *b);
  if (IsRectEmpty(b)) return soft9_keep_area(out, *a);
  if (b->left < box.left) box.left = b->left;
  if (b->top < box.top) box.top = b->top;
  if (b->right > box.right) box.right = b->right;
  if (b->bottom > box.bottom) box.bottom = b->bottom;
  return soft9_keep_area(out, box);
}

/* Takes away only what leaves a rectangle. */
static inline BOOL SubtractRect(RECT* out, const RECT* from, const RECT* taken) {
  RECT rest, cut;
  if (!taken || !CopyRect(&rest, from)) return FALSE;
  if (!IntersectRect(&cut, from, taken)) return soft9_keep_area(out, rest);
  if (cut.top == from->top && cut.bottom == from->bottom) {
    if (cut.left == from->left) {
      rest.left = cut.right;
    } else if (cut.right == from->right) {
      rest.right = cut.left;
    }
  } else if (cut.left == from->left && cut.right == from->right) {
    if (cut.top == from->top) {
      rest.top = cut.bottom;
    } else if (cut.bottom == from->bottom) {
      rest.bottom = cut.top;
    }
  }
  return soft9_keep_area(out, rest);
}

#endif
