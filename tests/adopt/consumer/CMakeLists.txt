# A user's project, which .ci/long/install copies out of the checkout.
cmake_minimum_required(VERSION 3.21)
project(consumer CXX)

if(XLAWIRE_URL)
  include(FetchContent)
  FetchContent_Declare(xlawire GIT_REPOSITORY ${XLAWIRE_URL} GIT_TAG main)
  FetchContent_MakeAvailable(xlawire)
else()
  find_package(xlawire 0.1 REQUIRED)
endif()

add_executable(round_trip round_trip.cpp)
target_link_libraries(round_trip PRIVATE xlawire::xlawire)
