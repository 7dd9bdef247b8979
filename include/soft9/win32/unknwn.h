/* COM, as far as Direct3D 9 needs it: GUIDs, IUnknown, and the macros that declare interfaces. */
#include <windows.h>

#ifndef SOFT9_UNKNWN_H
#define SOFT9_UNKNWN_H

typedef struct _GUID {
  DWORD Data1;
  WORD Data2;
  WORD Data3;
  BYTE Data4[8];
} GUID, IID, CLSID, *LPGUID;

/* Each file that names a GUID gets its own copy, so there is no library of them to link. */
#define DEFINE_GUID(name, a, b, c, ...) \
  static const GUID name __attribute__((unused)) = {a, b, c, {__VA_ARGS__}}

#ifdef __cplusplus
#define REFGUID const GUID&
inline BOOL IsEqualGUID(REFGUID a, REFGUID b) { return !memcmp(&a, &b, sizeof a); }
inline bool operator==(REFGUID a, REFGUID b) { return IsEqualGUID(a, b); }
inline bool operator!=(REFGUID a, REFGUID b) { return !IsEqualGUID(a, b); }

extern "C++" {
template <class Interface>
const GUID& soft9_uuid_of(const Interface*);
template <class Interface>
const GUID& soft9_uuid_of(Interface* const*) {
  return soft9_uuid_of(static_cast<const Interface*>(0));
}
/* <wrl/client.h> has another, for the address of a ComPtr. */
template <class Interface>
void** soft9_untyped(Interface** out) {
  return reinterpret_cast<void**>(out);
}
}
#define __CRT_UUID_DECL(type, a, b, c, ...)             \
  extern "C++" {                                        \
  template <>                                           \
  inline const GUID& soft9_uuid_of<type>(const type*) { \
    static const GUID uuid = {a, b, c, {__VA_ARGS__}};  \
    return uuid;                                        \
  }                                                     \
  }
#define __uuidof(type) soft9_uuid_of(static_cast<const __typeof__(type)*>(0))
#define IID_PPV_ARGS(out) __uuidof(**(out)), soft9_untyped(out)
#else
#define REFGUID const GUID*
#define IsEqualGUID(a, b) (!memcmp((a), (b), sizeof(GUID)))
#endif
#define REFIID REFGUID
#define IsEqualIID IsEqualGUID

#if defined(__cplusplus) && !defined(CINTERFACE)
#define DECLARE_INTERFACE(name) struct name
#define DECLARE_INTERFACE_(name, base) struct name : public base
#define STDMETHOD_(type, method) virtual type method
#define PURE = 0
#define THIS void
#define THIS_
#else
#define DECLARE_INTERFACE(name)         \
  typedef struct name {                 \
    const struct name##Vtbl* lpVtbl;    \
  } name;                               \
  typedef struct name##Vtbl name##Vtbl; \
  struct name##Vtbl
#define DECLARE_INTERFACE_(name, base) DECLARE_INTERFACE(name)
#define STDMETHOD_(type, method) type(*method)
#define PURE
#define THIS INTERFACE* This
#define THIS_ INTERFACE *This,
#define IUnknown_QueryInterface(object, iid, out) (object)->lpVtbl->QueryInterface(object, iid, out)
#define IUnknown_AddRef(object) (object)->lpVtbl->AddRef(object)
#define IUnknown_Release(object) (object)->lpVtbl->Release(object)
#endif
#define DECLARE_INTERFACE_IID_(name, base, iid) DECLARE_INTERFACE_(name, base)
#define STDMETHOD(method) STDMETHOD_(HRESULT, method)
#define STDMETHODIMP HRESULT
#define STDMETHODIMP_(type) type

#define INTERFACE IUnknown
DECLARE_INTERFACE(IUnknown) {
  STDMETHOD(QueryInterface)(THIS_ REFIID iid, void** out) PURE;
  STDMETHOD_(ULONG, AddRef)(THIS) PURE;
  STDMETHOD_(ULONG, Release)(THIS) PURE;
};
#undef INTERFACE
typedef IUnknown* LPUNKNOWN;

DEFINE_GUID(IID_IUnknown, 0, 0, 0, 0xC0, 0, 0, 0, 0, 0, 0, 0x46);
#ifdef __cplusplus
__CRT_UUID_DECL(IUnknown, 0, 0, 0, 0xC0, 0, 0, 0, 0, 0, 0, 0x46)
#endif

#endif
