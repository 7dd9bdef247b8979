if(NOT WIN32)
  find_package(PkgConfig REQUIRED)
  pkg_check_modules(peers REQUIRED IMPORTED_TARGET pixman-1 libswscale libavutil sdl2 zimg)
  find_path(opencv_headers opencv2/imgproc.hpp PATH_SUFFIXES opencv4 REQUIRED)
  add_executable(blit_bench blit_bench.cc against_peers.cc other_suites.cc player.cc floor.cc peers.cc
    peer_libyuv.cc peer_others.cc peer_swscale.cc peer_zimg.cc ../tests/model/formats.cc ../tests/model/model.cc)
  target_include_directories(blit_bench PRIVATE ../tests)
  target_compile_options(blit_bench PRIVATE -O2)
  target_include_directories(blit_bench SYSTEM PRIVATE ${opencv_headers})
  target_link_libraries(blit_bench PRIVATE soft9 PkgConfig::peers yuv opencv_imgproc opencv_core)
endif()

add_executable(api_bench api_bench.cc)
target_link_libraries(api_bench PRIVATE soft9)

add_library(games STATIC textures.cc games/world.cc games/shader_game.cc games/fixed_function_game.cc
  games/lit_games.cc ../tests/support/assembler.cc)
target_include_directories(games PUBLIC . ../tests)
target_compile_options(games PUBLIC -O2)
target_link_libraries(games PUBLIC soft9_headers)

add_executable(draw_bench draw_bench.cc scenes_2d.cc scenes_3d.cc scenes_cliffs.cc scenes_pixel_shaders.cc
  scenes_states.cc)
target_link_libraries(draw_bench PRIVATE games soft9)

if(NOT WIN32)
  add_executable(cores_bench cores_bench.cc)
  target_include_directories(cores_bench PRIVATE ../src)
  target_link_libraries(cores_bench PRIVATE games soft9_static)
endif()
