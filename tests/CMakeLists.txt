find_package(doctest CONFIG REQUIRED)
find_package(nlohmann_json CONFIG REQUIRED)

# The library does the heavy work, so the tests' own code is left unoptimised and compiles quickly.
add_compile_options(-O0)

add_library(gramsmith_test_main OBJECT support/main.cpp)
target_link_libraries(gramsmith_test_main PUBLIC doctest::doctest gramsmith_experiments)
target_include_directories(gramsmith_test_main PUBLIC ${CMAKE_CURRENT_SOURCE_DIR})
target_compile_definitions(gramsmith_test_main PUBLIC DOCTEST_CONFIG_SUPER_FAST_ASSERTS
                           GRAMSMITH_ROOT="${PROJECT_SOURCE_DIR}" $<$<BOOL:${GRAMSMITH_SANITIZE}>:GRAMSMITH_SANITIZE>)

function(add_suite name)
  add_executable(${name}_tests ${ARGN})
  target_link_libraries(${name}_tests PRIVATE gramsmith_test_main)
  compile_quickly(${name}_tests -O0)
  add_test(NAME ${name} COMMAND ${name}_tests)
  # The matrices are small, and suites run side by side.
  set_tests_properties(${name} PROPERTIES ENVIRONMENT OPENBLAS_NUM_THREADS=1)
endfunction()

file(GLOB sources CONFIGURE_DEPENDS framework/*.cpp learners/*.cpp projections/*.cpp solvers/*.cpp)
add_suite(library ${sources})
target_link_libraries(library_tests PRIVATE gramsmith_faiss nlohmann_json::nlohmann_json)

file(GLOB pages ${PROJECT_SOURCE_DIR}/README.md ${PROJECT_SOURCE_DIR}/docs/*.md)
add_custom_command(OUTPUT docs_examples.cpp DEPENDS docs_examples.awk ${pages} VERBATIM
  COMMAND awk -f ${CMAKE_CURRENT_SOURCE_DIR}/docs_examples.awk ${pages} > docs_examples.cpp)
add_suite(docs docs_examples.cpp)
target_link_libraries(docs_tests PRIVATE gramsmith_studies)
set_target_properties(docs_tests PROPERTIES EXPORT_COMPILE_COMMANDS OFF)

add_subdirectory(compile_failures)
add_subdirectory(experiments)
add_subdirectory(fuzz)
if(GRAMSMITH_PYTHON)
  add_subdirectory(python)
endif()
