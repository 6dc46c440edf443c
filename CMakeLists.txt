cmake_minimum_required(VERSION 3.22)
project(gramsmith VERSION 0.1.0 LANGUAGES CXX)

set(tools OFF)
if(PROJECT_IS_TOP_LEVEL)
  set(tools AUTO)
endif()
set(GRAMSMITH_TOOLS ${tools} CACHE STRING
    "Build the command line: ON, OFF, or AUTO if its dependencies are there")
set(GRAMSMITH_MPI AUTO CACHE STRING "Let studies run under mpirun: ON, OFF, or AUTO if Open MPI is there")
set(GRAMSMITH_FAISS AUTO CACHE STRING
    "Search many points approximately: ON, OFF, or AUTO if Faiss is there")
option(GRAMSMITH_PYTHON "Build the Python package; needs nanobind" OFF)
option(GRAMSMITH_TESTS "Build the tests; they need the tools" OFF)
option(GRAMSMITH_BENCHMARKS "Build the benchmarks; they need the tools" OFF)
option(GRAMSMITH_INSTALL "Add the install rules" ${PROJECT_IS_TOP_LEVEL})
option(GRAMSMITH_SANITIZE "Build with the address and undefined-behaviour sanitizers" OFF)
option(GRAMSMITH_FUZZ "Build the libFuzzer targets among the tests; needs clang" OFF)
option(GRAMSMITH_WERROR "Treat warnings as errors" $ENV{GRAMSMITH_WERROR})

if(PROJECT_IS_TOP_LEVEL AND NOT CMAKE_BUILD_TYPE AND NOT CMAKE_CONFIGURATION_TYPES)
  set(CMAKE_BUILD_TYPE Release CACHE STRING "The build type" FORCE)
endif()
set(CMAKE_CXX_EXTENSIONS OFF)
set(CMAKE_RUNTIME_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR})
set(CMAKE_POSITION_INDEPENDENT_CODE ON)
include(GNUInstallDirs)

# In the environment of environment.yml, the system's libraries must not get mixed in.
if(PROJECT_IS_TOP_LEVEL AND DEFINED ENV{CONDA_PREFIX} AND EXISTS $ENV{CONDA_PREFIX}/include/armadillo)
  list(APPEND CMAKE_PREFIX_PATH $ENV{CONDA_PREFIX})
endif()

# The installed package finds its dependencies by the same lines.
set(find_dependencies [[
find_dependency(Armadillo 10.8)
find_dependency(LAPACK)
find_dependency(Threads)
find_dependency(Boost 1.74 CONFIG)
if(NOT TARGET gramsmith::armadillo)
  add_library(gramsmith::armadillo INTERFACE IMPORTED)
  target_include_directories(gramsmith::armadillo INTERFACE ${ARMADILLO_INCLUDE_DIRS})
  target_link_libraries(gramsmith::armadillo INTERFACE ${ARMADILLO_LIBRARIES})
endif()
]])
string(REGEX REPLACE "find_dependency\\(([^)]*)" "find_package(\\1 REQUIRED" find_here
       "${find_dependencies}")
cmake_language(EVAL CODE "${find_here}")

# Links make <gramsmith/projections/psd.hpp> resolve in the build tree, where no folder has that name.
set(include_root ${PROJECT_BINARY_DIR}/include)
file(MAKE_DIRECTORY ${include_root}/gramsmith)
foreach(path framework projections solvers learners experiments learners/gramsmith.hpp)
  cmake_path(GET path FILENAME name)
  file(CREATE_LINK ${PROJECT_SOURCE_DIR}/${path} ${include_root}/gramsmith/${name} SYMBOLIC)
endforeach()
file(GLOB built_ins CONFIGURE_DEPENDS RELATIVE ${PROJECT_SOURCE_DIR}
     framework/maps/*.hpp projections/*.hpp solvers/terms/*.hpp learners/methods/*.hpp)
list(TRANSFORM built_ins REPLACE ".+" "#include <gramsmith/\\0>\n")
string(JOIN "" built_ins ${built_ins})
file(CONFIGURE OUTPUT ${include_root}/gramsmith/built_ins.hpp CONTENT "${built_ins}")

# clang 19 finds a deprecated call inside g++ 12's own std::stable_sort.
add_compile_options($<$<CXX_COMPILER_ID:Clang>:-Wno-deprecated-declarations>)
if(GRAMSMITH_SANITIZE)
  # Armadillo takes the address of an empty matrix's first entry. ASan still sees real null accesses.
  # Instrumented loops do not vectorise, and clang would warn of each.
  add_compile_options(-fsanitize=address,undefined -fno-sanitize=null -fno-sanitize-recover=all
                      -D_GLIBCXX_ASSERTIONS $<$<CXX_COMPILER_ID:Clang>:-Wno-pass-failed>)
  add_link_options(-fsanitize=address,undefined)
endif()
if(GRAMSMITH_FUZZ)
  add_compile_options(-fsanitize=fuzzer-no-link)
endif()
# A project that fetches this one and sets no build type still gets a fast solver.
add_compile_options(-Wall -Wextra -Wpedantic -Wshadow -fopenmp-simd -fno-semantic-interposition
                    $<$<CONFIG:>:-O3>
                    $<$<BOOL:${GRAMSMITH_WERROR}>:-Werror>)

file(GLOB_RECURSE sources CONFIGURE_DEPENDS framework/*.cpp learners/*.cpp projections/*.cpp solvers/*.cpp)
list(FILTER sources EXCLUDE REGEX /faiss_quantizer.cpp$)
add_library(gramsmith STATIC ${sources})
add_library(gramsmith::gramsmith ALIAS gramsmith)
target_compile_features(gramsmith PUBLIC cxx_std_20)
target_include_directories(gramsmith PUBLIC $<BUILD_INTERFACE:${include_root}>
                                            $<INSTALL_INTERFACE:${CMAKE_INSTALL_INCLUDEDIR}>)
# OpenMP loops and OpenBLAS's own threads slow each other down.
target_compile_definitions(gramsmith PUBLIC ARMA_DONT_USE_OPENMP)
target_link_libraries(gramsmith PUBLIC LAPACK::LAPACK gramsmith::armadillo Boost::headers
                                PRIVATE Threads::Threads ${CMAKE_DL_LIBS})
target_precompile_headers(gramsmith PRIVATE <armadillo>)
set_source_files_properties(framework/linalg/lapack.cpp PROPERTIES
                            SKIP_PRECOMPILE_HEADERS ON SKIP_UNITY_BUILD_INCLUSION ON)

# The approximate search among many dense points. Only what links this target needs Faiss, and where
# Faiss is missing the target adds nothing. Faiss's own CMake package would need OpenMP's headers.
if(GRAMSMITH_FAISS)
  find_path(FAISS_HEADERS faiss/Clustering.h)
  find_library(FAISS_LIBRARY faiss)
endif()
if(GRAMSMITH_FAISS AND FAISS_HEADERS AND FAISS_LIBRARY)
  add_library(gramsmith_faiss STATIC learners/neighbors/faiss_quantizer.cpp)
  target_include_directories(gramsmith_faiss SYSTEM PRIVATE ${FAISS_HEADERS})
  # CMake keeps files in this order, but may put the target LAPACK::LAPACK before a static Faiss.
  target_link_libraries(gramsmith_faiss PUBLIC gramsmith PRIVATE ${FAISS_LIBRARY} gomp ${LAPACK_LIBRARIES})
  # The library refers to it weakly, which alone would not make the linker take it.
  target_link_options(gramsmith_faiss INTERFACE LINKER:--undefined=gramsmith_faiss_quantizer)
elseif(GRAMSMITH_FAISS AND NOT GRAMSMITH_FAISS STREQUAL "AUTO")
  message(FATAL_ERROR "GRAMSMITH_FAISS needs Faiss's headers and library")
else()
  message(STATUS "Building without Faiss: the search for neighbours stays exact, and takes quadratic time")
  add_library(gramsmith_faiss INTERFACE)
  target_link_libraries(gramsmith_faiss INTERFACE gramsmith)
endif()
add_library(gramsmith::faiss ALIAS gramsmith_faiss)
set_target_properties(gramsmith_faiss PROPERTIES EXPORT_NAME faiss)

# For code that leaves the numerics to the library. Its sources are joined, since most of their
# compile time goes on the same headers. So helpers in unnamed namespaces need distinct names.
function(compile_quickly target)
  set_target_properties(${target} PROPERTIES UNITY_BUILD ON)
  if(NOT DEFINED CMAKE_UNITY_BUILD_BATCH_SIZE)
    set_target_properties(${target} PROPERTIES UNITY_BUILD_BATCH_SIZE 12)
  endif()
  target_compile_options(${target} PRIVATE $<$<CONFIG:Release,>:${ARGN}>)
endfunction()

add_subdirectory(experiments)
if(GRAMSMITH_PYTHON)
  add_subdirectory(python)
endif()
if(GRAMSMITH_TESTS)
  enable_testing()
  add_subdirectory(tests)
endif()

if(GRAMSMITH_INSTALL)
  set(headers ${CMAKE_INSTALL_INCLUDEDIR}/gramsmith)
  install(DIRECTORY framework projections solvers learners DESTINATION ${headers}
          FILES_MATCHING PATTERN *.hpp PATTERN gramsmith.hpp EXCLUDE)
  install(FILES learners/gramsmith.hpp ${include_root}/gramsmith/built_ins.hpp DESTINATION ${headers})
  install(FILES experiments/metrics/scores.hpp DESTINATION ${headers}/experiments/metrics)
  install(FILES LICENSE TYPE DOC)
  install(TARGETS gramsmith gramsmith_faiss gramsmith_experiments EXPORT targets)
  if(TARGET gramsmith_cli)
    install(TARGETS gramsmith_cli)
    install(TARGETS gramsmith_files gramsmith_output gramsmith_pipeline gramsmith_engine
            gramsmith_studies EXPORT targets)
    install(DIRECTORY experiments/methods experiments/pipeline experiments/study experiments/trials
            DESTINATION ${headers}/experiments FILES_MATCHING PATTERN *.hpp)
    install(FILES experiments/files/dataset.hpp experiments/files/graph_file.hpp
            DESTINATION ${headers}/experiments/files)
    install(FILES experiments/files/io/read_options.hpp DESTINATION ${headers}/experiments/files/io)
    install(DIRECTORY experiments/examples/studies DESTINATION ${CMAKE_INSTALL_DATADIR}/gramsmith)
  endif()

  include(CMakePackageConfigHelpers)
  set(package ${PROJECT_BINARY_DIR}/package)
  file(WRITE ${package}/gramsmith-config.cmake "include(CMakeFindDependencyMacro)\n"
       "${find_dependencies}" [[include("${CMAKE_CURRENT_LIST_DIR}/targets.cmake")]] "\n")
  write_basic_package_version_file(${package}/gramsmith-config-version.cmake
                                   COMPATIBILITY AnyNewerVersion)
  install(DIRECTORY ${package}/ DESTINATION ${CMAKE_INSTALL_LIBDIR}/cmake/gramsmith)
  install(EXPORT targets NAMESPACE gramsmith:: DESTINATION ${CMAKE_INSTALL_LIBDIR}/cmake/gramsmith)
endif()

if(PROJECT_IS_TOP_LEVEL AND GRAMSMITH_INSTALL AND TARGET gramsmith_cli)
  set(CPACK_GENERATOR DEB)
  set(CPACK_PACKAGE_CONTACT "The Gramsmith authors")
  set(CPACK_PACKAGE_DESCRIPTION_SUMMARY "Learn better similarity graphs")
  set(CPACK_PACKAGE_DESCRIPTION "The gramsmith command, and the C++ library with its CMake package.")
  set(CPACK_STRIP_FILES ON)
  set(CPACK_DEBIAN_FILE_NAME DEB-DEFAULT)
  set(CPACK_DEBIAN_PACKAGE_SECTION science)
  set(CPACK_DEBIAN_PACKAGE_SHLIBDEPS ON)
  set(CPACK_DEBIAN_PACKAGE_DEPENDS "gnuplot-nox | gnuplot")
  set(CPACK_DEBIAN_PACKAGE_SUGGESTS "libarmadillo-dev, libboost-dev, libfaiss-dev, libopenblas-dev")
  include(CPack)
endif()
