cmake_minimum_required(VERSION 3.16)
project(game C)

find_package(silt 0.1 REQUIRED)
add_executable(game game.c)
target_link_libraries(game PRIVATE silt::silt)

find_package(PkgConfig REQUIRED)
pkg_check_modules(SILT REQUIRED IMPORTED_TARGET silt)
add_executable(game_by_pkg_config game.c)
target_link_libraries(game_by_pkg_config PRIVATE PkgConfig::SILT)
