cmake_minimum_required(VERSION 3.20)
project(consumer C CXX)

find_package(tarn ${wanted_version} REQUIRED COMPONENTS io explorer conformance ${wanted_component})
find_package(GTest CONFIG REQUIRED)

function(add_program source)
  get_filename_component(name ${source} NAME_WE)
  add_executable(${name} ${source})
  target_link_libraries(${name} PRIVATE ${ARGN})
endfunction()

add_program(game.cpp tarn::tarn)
add_program(game_in_c.c tarn::tarn)
add_program(saves.cpp tarn::io)
add_program(explore.cpp tarn::explorer)
add_program(storage_test.cpp tarn::conformance GTest::gtest_main)
