add_library(gramsmith_experiments STATIC pipeline/dataset.cpp data/synthetic.cpp metrics/scores.cpp)
add_library(gramsmith::experiments ALIAS gramsmith_experiments)
set_target_properties(gramsmith_experiments PROPERTIES EXPORT_NAME experiments)
target_link_libraries(gramsmith_experiments PUBLIC gramsmith)

if(GRAMSMITH_TESTS OR GRAMSMITH_BENCHMARKS)
  set(GRAMSMITH_TOOLS ON)
endif()

if(GRAMSMITH_TOOLS OR GRAMSMITH_PYTHON)
  # It reads no file, so the Python package needs none of the command line's dependencies.
  file(GLOB sources CONFIGURE_DEPENDS methods/*.cpp pipeline/*.cpp)
  list(FILTER sources EXCLUDE REGEX /dataset.cpp$)
  add_library(gramsmith_pipeline STATIC ${sources})
  set_target_properties(gramsmith_pipeline PROPERTIES EXPORT_NAME detail_pipeline)
  target_link_libraries(gramsmith_pipeline PUBLIC gramsmith_experiments gramsmith_faiss)
  compile_quickly(gramsmith_pipeline -O1)

endif()
find_package(nlohmann_json CONFIG QUIET)
if(GRAMSMITH_PYTHON AND NOT nlohmann_json_FOUND)
  message(FATAL_ERROR "The Python package needs nlohmann_json")
endif()
if((GRAMSMITH_TOOLS OR GRAMSMITH_PYTHON) AND nlohmann_json_FOUND)
  # What it takes to write a file safely, without the readers and their dependencies.
  set(output_sources bytes csv_output output_file signal_cleanup)
  list(TRANSFORM output_sources REPLACE .+ ${CMAKE_CURRENT_SOURCE_DIR}/files/io/\\0.cpp)
  add_library(gramsmith_output STATIC ${output_sources})
  set_target_properties(gramsmith_output PROPERTIES EXPORT_NAME detail_output)
  target_link_libraries(gramsmith_output PUBLIC gramsmith_experiments)
  compile_quickly(gramsmith_output -O2)

  include(results/build_facts.cmake)
  file(GLOB sources CONFIGURE_DEPENDS ablation/*.cpp reports/*.cpp results/*.cpp study/*.cpp trials/*.cpp)
  add_library(gramsmith_engine STATIC ${sources} metrics/rank_tests.cpp metrics/statistics.cpp
              ${CMAKE_CURRENT_BINARY_DIR}/build_facts.cpp)
  set_target_properties(gramsmith_engine PROPERTIES EXPORT_NAME detail_engine)
  target_link_libraries(gramsmith_engine PUBLIC gramsmith_pipeline gramsmith_output
                        $<BUILD_INTERFACE:nlohmann_json::nlohmann_json>)
  # It changes with every commit.
  set_source_files_properties(${CMAKE_CURRENT_BINARY_DIR}/build_facts.cpp
                              PROPERTIES SKIP_UNITY_BUILD_INCLUSION ON)
  compile_quickly(gramsmith_engine -O1)
endif()
if(NOT GRAMSMITH_TOOLS)
  return()
endif()

find_package(CLI11 CONFIG QUIET)
find_package(FastFloat CONFIG QUIET)
find_package(tomlplusplus CONFIG QUIET)
find_package(PkgConfig QUIET)
if(PkgConfig_FOUND)
  foreach(module libcrypto libcurl)
    pkg_check_modules(${module} QUIET ${module})
  endforeach()
  pkg_check_modules(libzip QUIET libzip zlib)
endif()
# conda's matio.pc requires an hdf5.pc that conda lacks.
find_path(MATIO_HEADERS matio.h)
find_library(MATIO_LIBRARY matio)
if(MATIO_HEADERS AND MATIO_LIBRARY)
  set(matio_FOUND TRUE)
endif()
# matio brings it along. CMake's own module for it needs a C compiler.
find_path(HDF5_HEADERS hdf5.h PATH_SUFFIXES hdf5/serial)
find_library(HDF5_LIBRARY NAMES hdf5_serial hdf5)
if(HDF5_HEADERS AND HDF5_LIBRARY)
  set(HDF5_FOUND TRUE)
endif()
foreach(dependency CLI11 nlohmann_json FastFloat PkgConfig matio HDF5 libzip tomlplusplus
                   libcrypto libcurl)
  if(NOT ${dependency}_FOUND AND GRAMSMITH_TOOLS STREQUAL "AUTO")
    message(STATUS "Building the library alone: the command line needs ${dependency}")
    return()
  elseif(NOT ${dependency}_FOUND)
    message(FATAL_ERROR "The command line needs ${dependency}")
  endif()
endforeach()

file(GLOB_RECURSE sources CONFIGURE_DEPENDS files/*.cpp)
list(REMOVE_ITEM sources ${output_sources})
add_library(gramsmith_files STATIC ${sources})
add_library(gramsmith::files ALIAS gramsmith_files)
set_target_properties(gramsmith_files PROPERTIES EXPORT_NAME files)
target_include_directories(gramsmith_files SYSTEM PRIVATE ${MATIO_HEADERS} ${HDF5_HEADERS}
                           ${libzip_INCLUDE_DIRS})
target_link_libraries(gramsmith_files PUBLIC gramsmith_output
  PRIVATE ${MATIO_LIBRARY} ${HDF5_LIBRARY} ${libzip_LINK_LIBRARIES} -pthread
          $<BUILD_INTERFACE:FastFloat::fast_float>)

file(GLOB sources CONFIGURE_DEPENDS frontend/*.cpp mpi/*.cpp study_files/*.cpp)
add_library(gramsmith_studies STATIC ${sources} data/checksum.cpp data/sources.cpp)
add_library(gramsmith::studies ALIAS gramsmith_studies)
set_target_properties(gramsmith_studies PROPERTIES EXPORT_NAME studies)
target_include_directories(gramsmith_studies SYSTEM PRIVATE ${libcrypto_INCLUDE_DIRS})
# Debian's toml++ is a library, which an installed Gramsmith must link too. conda's is headers alone.
get_target_property(toml_library tomlplusplus::tomlplusplus IMPORTED_LOCATION)
target_link_libraries(gramsmith_studies PUBLIC gramsmith_files gramsmith_engine
  PRIVATE $<BUILD_INTERFACE:tomlplusplus::tomlplusplus> $<$<BOOL:${toml_library}>:${toml_library}>
          ${libcrypto_LINK_LIBRARIES}
          $<BUILD_INTERFACE:CLI11::CLI11> $<BUILD_INTERFACE:nlohmann_json::nlohmann_json>)

if(GRAMSMITH_MPI)
  pkg_check_modules(ompi QUIET ompi-c)
  if(ompi_FOUND)
    target_compile_definitions(gramsmith_studies PRIVATE GRAMSMITH_MPI)
    target_include_directories(gramsmith_studies SYSTEM PRIVATE ${ompi_INCLUDE_DIRS})
    target_link_libraries(gramsmith_studies PRIVATE ${ompi_LINK_LIBRARIES})
  elseif(NOT GRAMSMITH_MPI STREQUAL "AUTO")
    message(FATAL_ERROR "GRAMSMITH_MPI needs Open MPI, which pkg-config does not find as ompi-c")
  endif()
endif()

file(GLOB sources CONFIGURE_DEPENDS cli/*.cpp)
list(FILTER sources EXCLUDE REGEX "/(main|blas_startup).cpp$")
add_library(gramsmith_commands STATIC ${sources})
target_include_directories(gramsmith_commands SYSTEM PRIVATE ${libcurl_INCLUDE_DIRS})
target_link_libraries(gramsmith_commands PUBLIC gramsmith_studies
  PRIVATE CLI11::CLI11 nlohmann_json::nlohmann_json ${libcurl_LINK_LIBRARIES})

add_executable(gramsmith_cli cli/blas_startup.cpp cli/main.cpp)
compile_quickly(gramsmith_cli -O1)
set_target_properties(gramsmith_cli PROPERTIES OUTPUT_NAME gramsmith)
target_link_libraries(gramsmith_cli PRIVATE gramsmith_commands)

target_precompile_headers(gramsmith_files PRIVATE <armadillo>)
compile_quickly(gramsmith_studies -O1)
compile_quickly(gramsmith_commands -O1)

if(GRAMSMITH_TESTS)
  # For the linter. .ci/package builds them as the separate projects that they are.
  foreach(example own_ablation own_set own_study)
    add_executable(${example} EXCLUDE_FROM_ALL examples/${example}/${example}.cpp)
    target_link_libraries(${example} PRIVATE gramsmith_studies)
  endforeach()
endif()

if(GRAMSMITH_BENCHMARKS)
  find_package(benchmark CONFIG REQUIRED)
  add_executable(gramsmith_benchmark benchmarks/forge_benchmark.cpp)
  add_executable(gramsmith_smkl_benchmark benchmarks/smkl_benchmark.cpp)
  add_executable(gramsmith_read_benchmark benchmarks/read_benchmark.cpp)
  foreach(target gramsmith_benchmark gramsmith_read_benchmark gramsmith_smkl_benchmark)
    target_link_libraries(${target} PRIVATE gramsmith_commands benchmark::benchmark)
  endforeach()

  # It compares the search with hnswlib's, so it is built only when it is named.
  find_path(HNSWLIB_HEADERS hnswlib/hnswlib.h)
  if(HNSWLIB_HEADERS AND FAISS_LIBRARY)
    add_executable(gramsmith_neighbors_benchmark EXCLUDE_FROM_ALL benchmarks/neighbors_benchmark.cpp)
    target_include_directories(gramsmith_neighbors_benchmark SYSTEM PRIVATE ${HNSWLIB_HEADERS})
    target_compile_options(gramsmith_neighbors_benchmark PRIVATE -march=native)
    target_link_libraries(gramsmith_neighbors_benchmark PRIVATE gramsmith_files gramsmith_faiss)
  endif()
endif()
