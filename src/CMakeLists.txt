include(${PROJECT_SOURCE_DIR}/cmake/Exports.cmake)

file(GLOB kernel_sources CONFIGURE_DEPENDS kernels/*.cc)
file(GLOB core_sources CONFIGURE_DEPENDS base/*.cc blit/*.cc raster/*.cc platform/*.cc runtime/*.cc)
file(GLOB api_sources CONFIGURE_DEPENDS d3d9/*.cc)
if(WIN32)
  list(FILTER core_sources EXCLUDE REGEX "(_posix|_sdl|_fixed|_registry)\\.cc$")
  set(system_libraries gdi32 user32 winmm ntdll dxguid)
else()
  list(FILTER core_sources EXCLUDE REGEX "_win32\\.cc$")
  set(system_libraries pthread ${CMAKE_DL_LIBS})
endif()

# One set of objects serves the shared library and the static one.
add_library(soft9_kernels OBJECT ${kernel_sources})
target_link_libraries(soft9_kernels PRIVATE soft9_highway)

add_library(soft9_objects OBJECT ${core_sources} ${api_sources})
target_link_libraries(soft9_objects PRIVATE soft9_headers)
target_compile_definitions(soft9_objects PRIVATE SOFT9_VERSION="${PROJECT_VERSION}"
  SOFT9_VERSION_MAJOR=${PROJECT_VERSION_MAJOR} SOFT9_VERSION_MINOR=${PROJECT_VERSION_MINOR})
# Each layer is compiled as one file, which is quicker to build and lets small calls be inlined.
set_target_properties(soft9_objects PROPERTIES UNITY_BUILD ON UNITY_BUILD_MODE GROUP)
foreach(source IN LISTS core_sources api_sources)
  cmake_path(GET source PARENT_PATH folder)
  cmake_path(GET folder FILENAME layer)
  set_source_files_properties(${source} PROPERTIES UNITY_GROUP ${layer})
endforeach()

foreach(objects soft9_kernels soft9_objects)
  target_include_directories(${objects} PRIVATE .)
  target_compile_options(${objects} PRIVATE -fvisibility-inlines-hidden $<$<NOT:$<BOOL:${WIN32}>>:-fno-semantic-interposition>)
  # A blitter is no use unoptimised, even where the project around it names no build type.
  target_compile_options(${objects} PRIVATE $<$<OR:$<CONFIG:>,$<CONFIG:Release>>:-O2>)
endforeach()

function(soft9_add_library name type)
  add_library(${name} ${type} $<TARGET_OBJECTS:soft9_kernels> $<TARGET_OBJECTS:soft9_objects>)
  add_library(soft9::${name} ALIAS ${name})
  target_link_libraries(${name} PUBLIC soft9_headers PRIVATE ${system_libraries})
  set_target_properties(${name} PROPERTIES OUTPUT_NAME soft9 LINKER_LANGUAGE CXX)
endfunction()

soft9_add_library(soft9 SHARED)
if(WIN32)
  soft9_write_exports(${CMAKE_CURRENT_SOURCE_DIR}/d3d9/exports.txt ${CMAKE_CURRENT_BINARY_DIR}/d3d9.def)
  target_sources(soft9 PRIVATE ${CMAKE_CURRENT_BINARY_DIR}/d3d9.def)
  set_target_properties(soft9 PROPERTIES OUTPUT_NAME d3d9 PREFIX "")
  target_link_options(soft9 PRIVATE -Wl,--kill-at)
  # With --kill-at, the linker's own import library asks for the decorated names that it has just removed.
  add_custom_command(TARGET soft9 POST_BUILD COMMAND ${CMAKE_DLLTOOL} --kill-at
    --input-def ${CMAKE_CURRENT_BINARY_DIR}/d3d9.def --output-lib $<TARGET_LINKER_FILE:soft9>)
else()
  set(version_script ${CMAKE_CURRENT_BINARY_DIR}/soft9.map)
  soft9_write_exports(${CMAKE_CURRENT_SOURCE_DIR}/d3d9/exports.txt ${version_script})
  target_link_options(soft9 PRIVATE -Wl,--version-script=${version_script})
  set_target_properties(soft9 PROPERTIES
    VERSION ${PROJECT_VERSION} SOVERSION ${PROJECT_VERSION_MAJOR} LINK_DEPENDS ${version_script})
  soft9_add_library(soft9_static STATIC)
endif()

if(SOFT9_BUILD_GDI)
  add_subdirectory(gdi)
endif()
if(SOFT9_BUILD_CLI)
  add_subdirectory(cli)
endif()
