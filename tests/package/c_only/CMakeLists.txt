# C++ is not enabled, so CMake does not add its run-time libraries.
cmake_minimum_required(VERSION 3.22)
project(c_only C)

find_package(soft9 1.0 REQUIRED)
add_executable(static_app ../consumer/app.c)
target_link_libraries(static_app PRIVATE soft9::soft9_static)
