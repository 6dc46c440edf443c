add_library(gramsmith_experiments STATIC data/synthetic.cpp metrics/scores.cpp)
add_library(gramsmith::experiments ALIAS gramsmith_experiments)
set_target_properties(gramsmith_experiments PROPERTIES EXPORT_NAME experiments)
target_link_libraries(gramsmith_experiments PUBLIC gramsmith)

if(GRAMSMITH_TESTS OR GRAMSMITH_BENCHMARKS)
  set(GRAMSMITH_TOOLS ON)
endif()
if(NOT GRAMSMITH_TOOLS)
  return()
endif()

find_package(CLI11 CONFIG QUIET)
find_package(nlohmann_json CONFIG QUIET)
find_package(FastFloat CONFIG QUIET)
find_package(PkgConfig QUIET)
if(PkgConfig_FOUND)
  pkg_check_modules(matio QUIET matio)
  pkg_check_modules(libzip QUIET libzip zlib)
endif()
find_library(libcsv_FOUND csv)
foreach(dependency CLI11 nlohmann_json FastFloat PkgConfig matio libzip libcsv)
  if(NOT ${dependency}_FOUND AND GRAMSMITH_TOOLS STREQUAL "AUTO")
    message(STATUS "Building the library alone: the command line needs ${dependency}")
    return()
  elseif(NOT ${dependency}_FOUND)
    message(FATAL_ERROR "The command line needs ${dependency}")
  endif()
endforeach()

add_library(gramsmith_files STATIC
  files/arff.cpp
  files/bytes.cpp
  files/columns.cpp
  files/csv_output.cpp
  files/dataset.cpp
  files/decimal_marks.cpp
  files/delimited.cpp
  files/edge_layout.cpp
  files/edge_list.cpp
  files/graph_file.cpp
  files/label_file.cpp
  files/label_pairs.cpp
  files/libsvm.cpp
  files/lines.cpp
  files/mat_file.cpp
  files/mat_integrity.cpp
  files/mat_output.cpp
  files/mat_values.cpp
  files/matrix_market.cpp
  files/names_file.cpp
  files/npy.cpp
  files/npz.cpp
  files/numbers.cpp
  files/pair_file.cpp
  files/plain_rows.cpp
  files/point_ids.cpp
  files/scipy_sparse.cpp
  files/separator.cpp
  files/spelling.cpp
  files/storage.cpp
  files/table.cpp
  files/table_header.cpp
  files/table_layout.cpp
  files/text_file.cpp
  files/variables.cpp
  files/zip_archive.cpp)
add_library(gramsmith::files ALIAS gramsmith_files)
set_target_properties(gramsmith_files PROPERTIES EXPORT_NAME files)
target_include_directories(gramsmith_files SYSTEM PRIVATE ${matio_INCLUDE_DIRS} ${libzip_INCLUDE_DIRS})
target_link_libraries(gramsmith_files PUBLIC gramsmith
  PRIVATE ${matio_LINK_LIBRARIES} ${libzip_LINK_LIBRARIES} ${libcsv_FOUND} -pthread
          $<BUILD_INTERFACE:FastFloat::fast_float>)

add_library(gramsmith_commands STATIC
  cli/arguments.cpp
  cli/catalogue.cpp
  cli/commands.cpp
  cli/constraints.cpp
  cli/demo.cpp
  cli/figure.cpp
  cli/input.cpp
  cli/input_summary.cpp
  cli/interrupt.cpp
  cli/kind.cpp
  cli/learners.cpp
  cli/list.cpp
  cli/methods.cpp
  cli/monitoring.cpp
  cli/outputs.cpp
  cli/report.cpp
  cli/term.cpp
  cli/views.cpp)
target_compile_definitions(gramsmith_commands PRIVATE GRAMSMITH_VERSION="${PROJECT_VERSION}")
target_link_libraries(gramsmith_commands PUBLIC gramsmith_files gramsmith_experiments
                                         PRIVATE CLI11::CLI11 nlohmann_json::nlohmann_json)

add_executable(gramsmith_cli cli/main.cpp)
set_target_properties(gramsmith_cli PROPERTIES OUTPUT_NAME gramsmith)
target_link_libraries(gramsmith_cli PRIVATE gramsmith_commands)

foreach(target gramsmith_files gramsmith_commands)
  target_precompile_headers(${target} PRIVATE <armadillo>)
endforeach()

if(GRAMSMITH_TESTS)
  # For the linter. .ci/package builds it as the separate project that it is.
  add_executable(own_set EXCLUDE_FROM_ALL examples/own_set/own_set.cpp)
  target_link_libraries(own_set PRIVATE gramsmith)
endif()

if(GRAMSMITH_BENCHMARKS)
  find_package(benchmark CONFIG REQUIRED)
  add_executable(gramsmith_benchmark benchmarks/forge_benchmark.cpp)
  add_executable(gramsmith_smkl_benchmark benchmarks/smkl_benchmark.cpp)
  add_executable(gramsmith_read_benchmark benchmarks/read_benchmark.cpp)
  foreach(target gramsmith_benchmark gramsmith_read_benchmark gramsmith_smkl_benchmark)
    target_link_libraries(${target} PRIVATE gramsmith_commands benchmark::benchmark)
  endforeach()
endif()
