cmake_minimum_required(VERSION 3.21)

# Every figure in the docs is for plain -O2, so that is what a release build means here.
if(CMAKE_SOURCE_DIR STREQUAL CMAKE_CURRENT_SOURCE_DIR)
  set(CMAKE_BUILD_TYPE Release CACHE STRING "Build type")
  set(CMAKE_CXX_FLAGS_RELEASE "-O2 -DNDEBUG" CACHE STRING "Flags of release builds")
endif()

project(xlawire VERSION 0.1.0 LANGUAGES CXX
  DESCRIPTION "A header-only C++20 codec for XLA's protobuf messages")

option(XLAWIRE_BUILD_TOOL "Build the xlawire command" ${PROJECT_IS_TOP_LEVEL})
option(XLAWIRE_INSTALL "Add the install and package rules" ${PROJECT_IS_TOP_LEVEL})
option(XLAWIRE_BUILD_TESTS "Build the tests" OFF)
option(XLAWIRE_BUILD_BENCH "Build the benchmarks" OFF)
option(XLAWIRE_BUILD_FUZZ "Build the fuzzers (needs Clang)" OFF)

add_library(xlawire INTERFACE)
add_library(xlawire::xlawire ALIAS xlawire)
target_include_directories(xlawire INTERFACE $<BUILD_INTERFACE:${PROJECT_SOURCE_DIR}/include>)
target_compile_features(xlawire INTERFACE cxx_std_20)

# The project's own programs link this; users never get it.
add_library(xlawire_warnings INTERFACE)
target_compile_options(xlawire_warnings INTERFACE
  -Wall -Wextra -Wpedantic -Wconversion -Wshadow -Werror)
set(CMAKE_CXX_EXTENSIONS OFF)

if(XLAWIRE_BUILD_TESTS OR XLAWIRE_BUILD_BENCH OR XLAWIRE_BUILD_FUZZ)
  include(tests/support/support.cmake)
endif()
if(XLAWIRE_BUILD_TOOL)
  add_subdirectory(src)
endif()
if(XLAWIRE_BUILD_TESTS)
  enable_testing()
  add_subdirectory(tests)
endif()
if(XLAWIRE_BUILD_BENCH)
  add_subdirectory(bench)
endif()
if(XLAWIRE_BUILD_FUZZ)
  add_subdirectory(fuzz)
endif()
if(XLAWIRE_INSTALL)
  include(src/install.cmake)
endif()
