# Compiled with the tests, so that it keeps up with the readers; linked only by the fuzz preset.
add_library(gramsmith_fuzzer OBJECT mat73_builder.cpp parser_fuzzer.cpp)
target_link_libraries(gramsmith_fuzzer PUBLIC gramsmith_files ${HDF5_LIBRARY})
target_include_directories(gramsmith_fuzzer SYSTEM PRIVATE ${HDF5_HEADERS})
target_include_directories(gramsmith_fuzzer PRIVATE ${PROJECT_SOURCE_DIR}/tests)

if(GRAMSMITH_FUZZ)
  add_custom_target(fuzzers)
  foreach(parser arff edges gml gzip labels libsvm mat73 mtx npy npz pairs phylip table)
    add_executable(fuzz_${parser})
    target_link_libraries(fuzz_${parser} PRIVATE gramsmith_fuzzer -fsanitize=fuzzer)
    add_dependencies(fuzzers fuzz_${parser})
  endforeach()
endif()
