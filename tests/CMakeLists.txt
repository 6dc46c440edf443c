find_package(doctest CONFIG REQUIRED)

# The library does the heavy work, so the tests' own code is left unoptimised and compiles quickly.
add_compile_options(-O0)

add_library(gramsmith_test_main OBJECT support/main.cpp)
target_link_libraries(gramsmith_test_main PUBLIC doctest::doctest gramsmith_experiments)
target_include_directories(gramsmith_test_main PUBLIC ${CMAKE_CURRENT_SOURCE_DIR})
target_compile_definitions(gramsmith_test_main PUBLIC DOCTEST_CONFIG_SUPER_FAST_ASSERTS)

function(add_suite name)
  add_executable(${name}_tests ${ARGN})
  target_link_libraries(${name}_tests PRIVATE gramsmith_test_main)
  target_precompile_headers(${name}_tests PRIVATE <armadillo> <doctest/doctest.h>)
  add_test(NAME ${name} COMMAND ${name}_tests)
endfunction()

add_subdirectory(experiments)
