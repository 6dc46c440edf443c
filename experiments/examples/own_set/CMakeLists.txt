# A project of its own. It fetches Gramsmith if GRAMSMITH_URL is set, and else finds it installed.
cmake_minimum_required(VERSION 3.22)
project(own_set LANGUAGES CXX)

if(GRAMSMITH_URL)
  include(FetchContent)
  FetchContent_Declare(gramsmith GIT_REPOSITORY ${GRAMSMITH_URL} GIT_TAG ${GRAMSMITH_TAG})
  FetchContent_MakeAvailable(gramsmith)
else()
  find_package(gramsmith REQUIRED)
endif()

add_executable(own_set own_set.cpp)
target_link_libraries(own_set PRIVATE gramsmith::gramsmith)
