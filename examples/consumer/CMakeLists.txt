cmake_minimum_required(VERSION 3.25)
project(nearest LANGUAGES CXX)

# A parent project may have called add_subdirectory(sketchwarp) instead.
if(NOT TARGET sketchwarp::sketchwarp)
  find_package(sketchwarp 0.1 REQUIRED)
endif()

add_executable(nearest nearest.cpp)
target_link_libraries(nearest PRIVATE sketchwarp::sketchwarp)
