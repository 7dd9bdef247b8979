if(CMAKE_CROSSCOMPILING)
  set(gtest_source /usr/src/googletest/googletest)
  add_library(gtest STATIC ${gtest_source}/src/gtest-all.cc ${gtest_source}/src/gtest_main.cc)
  target_include_directories(gtest SYSTEM PUBLIC ${gtest_source}/include PRIVATE ${gtest_source})
  target_compile_options(gtest PRIVATE -w -O0)
  set_target_properties(gtest PROPERTIES EXPORT_COMPILE_COMMANDS OFF)
  add_library(GTest::gtest_main ALIAS gtest)
else()
  find_package(GTest REQUIRED)
  find_package(PkgConfig REQUIRED)
  pkg_check_modules(sdl2 REQUIRED IMPORTED_TARGET sdl2)
endif()

add_library(model STATIC model/formats.cc model/model.cc)
target_include_directories(model PUBLIC .)

# A test program made of the given files. Those that need a display are run under Xvfb by ./dev.
function(soft9_add_test name)
  add_executable(${name} ${ARGN})
  target_link_libraries(${name} PRIVATE model GTest::gtest_main)
  target_compile_options(${name} PRIVATE -O1)
  add_test(NAME ${name} COMMAND ${name} --gtest_brief=1)
endfunction()

# The internals.
if(NOT WIN32)
  soft9_add_test(unit_tests unit/blit_case.cc unit/blit_test.cc unit/work_queue_test.cc)
  target_link_libraries(unit_tests PRIVATE soft9_objects)
endif()

# The public API alone, so that one source tests the Linux library and both DLLs.
file(GLOB api_sources CONFIGURE_DEPENDS api/*.cc)
soft9_add_test(api_tests ${api_sources})
target_link_libraries(api_tests PRIVATE soft9)
target_compile_options(api_tests PRIVATE -O0)
set_target_properties(api_tests PROPERTIES UNITY_BUILD ON UNITY_BUILD_BATCH_SIZE 8)

if(NOT CMAKE_CROSSCOMPILING)
  target_sources(unit_tests PRIVATE unit/sdl_abi_test.cc)
  target_link_libraries(unit_tests PRIVATE PkgConfig::sdl2)
endif()
