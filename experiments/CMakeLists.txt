find_package(CLI11 CONFIG REQUIRED)
find_package(nlohmann_json CONFIG REQUIRED)
find_package(PkgConfig REQUIRED)
pkg_check_modules(matio REQUIRED IMPORTED_TARGET matio)
find_library(CSV_LIBRARY csv REQUIRED)

add_library(gramsmith_files STATIC
  files/bytes.cpp
  files/csv_output.cpp
  files/dataset.cpp
  files/delimited.cpp
  files/label_file.cpp
  files/mat_file.cpp
  files/mat_variables.cpp
  files/matrix_market.cpp
  files/npy.cpp
  files/numbers.cpp
  files/pair_file.cpp
  files/table.cpp
  files/table_layout.cpp)
target_link_libraries(gramsmith_files PUBLIC gramsmith PRIVATE PkgConfig::matio ${CSV_LIBRARY})

add_library(gramsmith_experiments STATIC data/synthetic.cpp metrics/scores.cpp)
add_library(gramsmith::experiments ALIAS gramsmith_experiments)
target_link_libraries(gramsmith_experiments PUBLIC gramsmith)

add_library(gramsmith_commands STATIC
  cli/arguments.cpp
  cli/catalogue.cpp
  cli/commands.cpp
  cli/constraints.cpp
  cli/demo.cpp
  cli/figure.cpp
  cli/input.cpp
  cli/kind.cpp
  cli/learners.cpp
  cli/list.cpp
  cli/methods.cpp
  cli/monitoring.cpp
  cli/report.cpp
  cli/term.cpp
  cli/views.cpp)
target_compile_definitions(gramsmith_commands PRIVATE GRAMSMITH_VERSION="${PROJECT_VERSION}")
target_link_libraries(gramsmith_commands PUBLIC gramsmith_files gramsmith_experiments
                                         PRIVATE CLI11::CLI11 nlohmann_json::nlohmann_json)

add_executable(gramsmith_cli cli/main.cpp)
set_target_properties(gramsmith_cli PROPERTIES OUTPUT_NAME gramsmith)
target_link_libraries(gramsmith_cli PRIVATE gramsmith_commands)

foreach(target gramsmith_files gramsmith_experiments gramsmith_commands)
  target_precompile_headers(${target} PRIVATE <armadillo>)
endforeach()

if(GRAMSMITH_BENCHMARKS)
  find_package(benchmark CONFIG REQUIRED)
  add_executable(gramsmith_benchmark benchmarks/forge_benchmark.cpp)
  add_executable(gramsmith_smkl_benchmark benchmarks/smkl_benchmark.cpp)
  foreach(target gramsmith_benchmark gramsmith_smkl_benchmark)
    target_link_libraries(${target} PRIVATE gramsmith_files gramsmith_experiments benchmark::benchmark)
  endforeach()
endif()
