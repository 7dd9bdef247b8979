find_path(SOFT9_CLI11_HEADERS CLI/CLI.hpp)
find_package(PkgConfig)
if(PKG_CONFIG_FOUND)
  pkg_check_modules(soft9_libav IMPORTED_TARGET GLOBAL libavformat>=59.27 libavcodec libavutil)
endif()
if(NOT SOFT9_CLI11_HEADERS OR NOT soft9_libav_FOUND)
  message(FATAL_ERROR "The soft9 command needs pkg-config, libcli11-dev, and libavformat-dev and libavcodec-dev of "
    "FFmpeg 5.1 or later (Debian's names); or pass -DSOFT9_BUILD_CLI=OFF.")
endif()

# Apart, so that the fuzzers can use them.
add_library(soft9_readers STATIC
  container.cc dds.cc dds_formats.cc decoder.cc input.cc libav.cc picture_files.cc raw.cc repack.cc source.cc words.cc)
target_include_directories(soft9_readers PUBLIC ..)
target_link_libraries(soft9_readers PUBLIC soft9_headers PkgConfig::soft9_libav)

add_executable(soft9_cli caps.cc explain.cc feed.cc main.cc output_file.cc picture_encoder.cc play.cc rgb_to_yuv.cc
  scaler.cc session.cc sink.cc stretch.cc unpacker.cc)
target_include_directories(soft9_cli SYSTEM PRIVATE ${SOFT9_CLI11_HEADERS})
target_link_libraries(soft9_cli PRIVATE soft9 soft9_readers pthread ${CMAKE_DL_LIBS})
set_target_properties(soft9_cli PROPERTIES OUTPUT_NAME soft9 INSTALL_RPATH "$ORIGIN/../${CMAKE_INSTALL_LIBDIR}")
set_target_properties(soft9_cli soft9_readers PROPERTIES UNITY_BUILD ON UNITY_BUILD_BATCH_SIZE 0)
# No time is spent in these, and CLI11 and <regex> are slow to optimise.
set_source_files_properties(main.cc words.cc PROPERTIES COMPILE_OPTIONS -O0 SKIP_UNITY_BUILD_INCLUSION ON)
