cmake_minimum_required(VERSION 3.22)
project(gramsmith VERSION 0.1.0 LANGUAGES C CXX)

option(GRAMSMITH_TOOLS "Build the file readers and the command line" ${PROJECT_IS_TOP_LEVEL})
option(GRAMSMITH_TESTS "Build the tests; they need the tools" ${PROJECT_IS_TOP_LEVEL})
option(GRAMSMITH_BENCHMARKS "Build the benchmarks; they need the tools" ${PROJECT_IS_TOP_LEVEL})
option(GRAMSMITH_SANITIZE "Build with the address and undefined-behaviour sanitizers" OFF)
option(GRAMSMITH_WERROR "Treat warnings as errors" OFF)

if(PROJECT_IS_TOP_LEVEL AND NOT CMAKE_BUILD_TYPE AND NOT CMAKE_CONFIGURATION_TYPES)
  set(CMAKE_BUILD_TYPE Release CACHE STRING "The build type" FORCE)
endif()
set(CMAKE_CXX_EXTENSIONS OFF)
set(CMAKE_RUNTIME_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR})

find_package(Armadillo 10.8 REQUIRED)
find_package(LAPACK REQUIRED)
find_package(Boost 1.74 CONFIG REQUIRED)

# Links make <gramsmith/projections/psd.hpp> resolve in the build tree, where no folder has that name.
set(include_root ${PROJECT_BINARY_DIR}/include)
file(MAKE_DIRECTORY ${include_root}/gramsmith)
foreach(path framework projections solvers learners experiments learners/gramsmith.hpp)
  cmake_path(GET path FILENAME name)
  file(CREATE_LINK ${PROJECT_SOURCE_DIR}/${path} ${include_root}/gramsmith/${name} SYMBOLIC)
endforeach()

if(GRAMSMITH_SANITIZE)
  # Armadillo takes the address of an empty matrix's first entry. ASan still sees real null accesses.
  add_compile_options(-fsanitize=address,undefined -fno-sanitize=null -fno-sanitize-recover=all
                      -D_GLIBCXX_ASSERTIONS)
  add_link_options(-fsanitize=address,undefined)
endif()
add_compile_options(-Wall -Wextra -Wpedantic -Wshadow -fopenmp-simd
                    $<$<BOOL:${GRAMSMITH_WERROR}>:-Werror>)

add_library(gramsmith STATIC
  framework/components.cpp
  framework/kernel_list.cpp
  framework/kernels/anderson.cpp
  framework/kernels/contradictions.cpp
  framework/kernels/dense_backend.cpp
  framework/kernels/elimination.cpp
  framework/kernels/entry_bounds.cpp
  framework/kernels/entry_credit.cpp
  framework/kernels/graph_step.cpp
  framework/kernels/lapack.cpp
  framework/kernels/laplacian_solver.cpp
  framework/kernels/lyapunov.cpp
  framework/kernels/partial_eigensolver.cpp
  framework/kernels/row_sum_newton.cpp
  framework/kernels/simple_blocks.cpp
  framework/kernels/spectral_block.cpp
  framework/kernels/spectral_projector.cpp
  framework/kernels/spectrum_projection.cpp
  framework/labels.cpp
  framework/laws/display.cpp
  framework/laws/objective_laws.cpp
  framework/laws/search.cpp
  framework/laws/set_laws.cpp
  framework/matrix_checks.cpp
  framework/memory.cpp
  framework/pairs.cpp
  framework/problem.cpp
  framework/result.cpp
  framework/shrinkage.cpp
  learners/affinity.cpp
  learners/aliases.cpp
  learners/classifier.cpp
  learners/indicators.cpp
  learners/kernel_bank.cpp
  learners/kmeans.cpp
  learners/ncut.cpp
  learners/preprocessing.cpp
  learners/propagation.cpp
  learners/weighted_graph.cpp
  projections/fantope.cpp
  projections/half_space.cpp
  projections/support.cpp
  projections/trace_norm_ball.cpp
  solvers/alm.cpp
  solvers/alternation.cpp
  solvers/conflict.cpp
  solvers/consensus_kernel.cpp
  solvers/graph_block.cpp
  solvers/kl_divergence.cpp
  solvers/monitor.cpp
  solvers/penalties.cpp
  solvers/runtime_alm.cpp
  solvers/self_expression.cpp
  solvers/weighted_frobenius.cpp)
add_library(gramsmith::gramsmith ALIAS gramsmith)
target_compile_features(gramsmith PUBLIC cxx_std_20)
target_include_directories(gramsmith PUBLIC ${include_root})
target_include_directories(gramsmith SYSTEM PUBLIC ${ARMADILLO_INCLUDE_DIRS})
# OpenMP loops and OpenBLAS's own threads slow each other down.
target_compile_definitions(gramsmith PUBLIC ARMA_DONT_USE_OPENMP)
target_link_libraries(gramsmith PUBLIC LAPACK::LAPACK ${ARMADILLO_LIBRARIES} Boost::headers
                                PRIVATE ${CMAKE_DL_LIBS})
target_precompile_headers(gramsmith PRIVATE <armadillo>)
set_source_files_properties(framework/kernels/lapack.cpp PROPERTIES
                            SKIP_PRECOMPILE_HEADERS ON SKIP_UNITY_BUILD_INCLUSION ON)

if(GRAMSMITH_TOOLS)
  add_subdirectory(experiments)
  if(GRAMSMITH_TESTS)
    enable_testing()
    add_subdirectory(tests)
  endif()
endif()
