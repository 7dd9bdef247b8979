find_path(SOFT9_CLI11_HEADERS CLI/CLI.hpp)
find_path(SOFT9_STB_HEADERS stb_image.h PATH_SUFFIXES stb)
if(NOT SOFT9_CLI11_HEADERS OR NOT SOFT9_STB_HEADERS)
  message(FATAL_ERROR "The soft9 command needs libcli11-dev and libstb-dev (Debian's names); or pass -DSOFT9_BUILD_CLI=OFF.")
endif()

# Apart, so that the fuzzers and the examples can use them.
add_library(soft9_stb STATIC stb.cc)
target_include_directories(soft9_stb SYSTEM PUBLIC ${SOFT9_STB_HEADERS})
target_compile_options(soft9_stb PRIVATE -w -O2 -fno-sanitize=undefined)
add_library(soft9_readers STATIC dds.cc input.cc pictures.cc source.cc words.cc y4m.cc)
target_include_directories(soft9_readers PUBLIC ..)
target_link_libraries(soft9_readers PUBLIC soft9_headers PRIVATE soft9_stb)

add_executable(soft9_cli caps.cc explain.cc feed.cc main.cc output_file.cc play.cc session.cc sink.cc stretch.cc)
target_include_directories(soft9_cli SYSTEM PRIVATE ${SOFT9_CLI11_HEADERS})
target_link_libraries(soft9_cli PRIVATE soft9 soft9_readers ${CMAKE_DL_LIBS})
set_target_properties(soft9_cli PROPERTIES OUTPUT_NAME soft9 INSTALL_RPATH "$ORIGIN/../${CMAKE_INSTALL_LIBDIR}")
# No time is spent in the command's own code, and CLI11 and <regex> are slow to optimise.
target_compile_options(soft9_cli PRIVATE -O1)
set_target_properties(soft9_cli soft9_readers PROPERTIES UNITY_BUILD ON UNITY_BUILD_BATCH_SIZE 0)
