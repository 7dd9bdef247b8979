# soft9_headers: what a program includes. soft9_highway: what the kernels include.

# The host's include folder is searched even when cross-compiling: these packages are only headers.
function(soft9_find_headers variable file package)
  find_path(${variable} ${file} PATHS ${ARGN} NO_CMAKE_FIND_ROOT_PATH)
  if(NOT ${variable})
    message(FATAL_ERROR "soft9 needs ${file}: install ${package} (Debian's name), or set ${variable}.")
  endif()
endfunction()

set(SOFT9_STAGE ${PROJECT_BINARY_DIR}/staged)
add_library(soft9_headers INTERFACE)
target_include_directories(soft9_headers INTERFACE $<BUILD_INTERFACE:${PROJECT_SOURCE_DIR}/include>)

# MinGW's folder also has its own <stdlib.h> and <windows.h>, so the three Direct3D headers are copied out.
if(NOT WIN32)
  soft9_find_headers(SOFT9_D3D9_HEADERS d3d9caps.h mingw-w64-common /usr/share/mingw-w64/include
    /usr/x86_64-w64-mingw32/include /usr/x86_64-w64-mingw32/sys-root/mingw/include NO_DEFAULT_PATH)
  foreach(header d3d9.h d3d9types.h d3d9caps.h)
    configure_file(${SOFT9_D3D9_HEADERS}/${header} ${SOFT9_STAGE}/d3d9/${header} COPYONLY)
  endforeach()

  # Written here, since a checkout on Windows cannot hold names that differ only in case.
  function(soft9_alias_header header)
    foreach(alias IN LISTS ARGN)
      configure_file(${PROJECT_SOURCE_DIR}/cmake/alias.h.in ${SOFT9_STAGE}/d3d9/${alias} @ONLY)
    endforeach()
  endfunction()
  soft9_alias_header(windows.h Windows.h windef.h winerror.h sal.h sdkddkver.h SDKDDKVer.h Objbase.h ObjBase.h Unknwn.h)
  soft9_alias_header(d3d9.h D3D9.h D3d9.h D3D9Types.h D3D9Caps.h)
  soft9_alias_header(mmsystem.h MMSystem.h Mmsystem.h timeapi.h)
  soft9_alias_header(strsafe.h StrSafe.h Strsafe.h)
  soft9_alias_header(wrl/client.h wrl.h)

  target_include_directories(soft9_headers SYSTEM INTERFACE
    $<BUILD_INTERFACE:${SOFT9_STAGE}/d3d9> $<BUILD_INTERFACE:${PROJECT_SOURCE_DIR}/include/soft9/win32>)
endif()

# Likewise, a cross compiler must see Highway without the rest of the host's headers.
soft9_find_headers(SOFT9_HIGHWAY_HEADERS hwy/highway.h libhwy-dev /usr/include)
file(MAKE_DIRECTORY ${SOFT9_STAGE}/highway)
file(CREATE_LINK ${SOFT9_HIGHWAY_HEADERS}/hwy ${SOFT9_STAGE}/highway/hwy SYMBOLIC COPY_ON_ERROR)
add_library(soft9_highway INTERFACE)
target_include_directories(soft9_highway SYSTEM INTERFACE ${SOFT9_STAGE}/highway)
# Highway's debug checks call into its library, which soft9 does not link.
target_compile_definitions(soft9_highway INTERFACE
  HWY_IS_DEBUG_BUILD=0 HWY_DISABLE_PCLMUL_AES HWY_BROKEN_TARGETS=0 HWY_BROKEN_EMU128=0)
# Highway distrusts its scalar target under GCC 12.2 for faults in alias analysis, which these avoid.
target_compile_options(soft9_highway INTERFACE -fno-strict-aliasing
  $<$<AND:$<CXX_COMPILER_ID:GNU>,$<VERSION_LESS:$<CXX_COMPILER_VERSION>,13>>:-fno-ipa-modref>)

add_library(soft9_xbyak INTERFACE)
if(CMAKE_SYSTEM_PROCESSOR MATCHES "x86|i.86|AMD64")
  soft9_find_headers(SOFT9_XBYAK_HEADERS xbyak/xbyak.h libxbyak-dev /usr/include)
  file(MAKE_DIRECTORY ${SOFT9_STAGE}/xbyak)
  file(CREATE_LINK ${SOFT9_XBYAK_HEADERS}/xbyak ${SOFT9_STAGE}/xbyak/xbyak SYMBOLIC COPY_ON_ERROR)
  target_include_directories(soft9_xbyak SYSTEM INTERFACE ${SOFT9_STAGE}/xbyak)
endif()
