# Programs that are built in other ways than the tests are, and so without sanitizers.
set(include_flags "-I$<JOIN:$<TARGET_PROPERTY:soft9_gdi,INCLUDE_DIRECTORIES>,;-I>")
add_test(NAME win32_headers COMMAND_EXPAND_LISTS
  COMMAND ${CMAKE_CURRENT_SOURCE_DIR}/headers.sh $<TARGET_FILE:soft9> "${include_flags}")
add_test(NAME released_programs COMMAND_EXPAND_LISTS
  COMMAND ${CMAKE_CURRENT_SOURCE_DIR}/../package/released/run.sh $<TARGET_FILE_DIR:soft9> "${include_flags}")

add_library(fake_sdl3 MODULE fake_sdl3.cc)
set_target_properties(fake_sdl3 PROPERTIES OUTPUT_NAME SDL3-fake LIBRARY_OUTPUT_DIRECTORY ${CMAKE_CURRENT_BINARY_DIR})
add_executable(private_sdl sdl_client.cc)
add_executable(static_sdl sdl_client.cc)
foreach(target fake_sdl3 private_sdl static_sdl)
  target_include_directories(${target} PRIVATE ${PROJECT_SOURCE_DIR}/src)
endforeach()
find_package(SDL2 REQUIRED CONFIG)
target_link_libraries(private_sdl PRIVATE soft9)
target_link_libraries(static_sdl PRIVATE soft9 SDL2::SDL2-static)
target_compile_definitions(static_sdl PRIVATE LINKED)

add_test(NAME static_sdl2 COMMAND static_sdl)
add_test(NAME private_sdl2 COMMAND private_sdl libSDL2-2.0.so.0)
add_test(NAME fake_sdl3 COMMAND private_sdl $<TARGET_FILE:fake_sdl3>)
set_tests_properties(static_sdl2 private_sdl2 PROPERTIES ENVIRONMENT SDL_VIDEODRIVER=dummy)
if(SDL3_FOUND)
  add_test(NAME private_sdl3 COMMAND private_sdl $<TARGET_FILE:SDL3::SDL3>)
  set_tests_properties(private_sdl3 PROPERTIES ENVIRONMENT SDL_VIDEO_DRIVER=dummy)
endif()
