cmake_minimum_required(VERSION 3.16)
project(game C)

find_package(PkgConfig REQUIRED)
pkg_check_modules(SILT REQUIRED IMPORTED_TARGET silt)

add_executable(game game.c)
target_link_libraries(game PRIVATE PkgConfig::SILT)
