# Compiled with the tests, so that it keeps up with the readers; linked only by the fuzz preset.
add_library(gramsmith_fuzzer OBJECT parser_fuzzer.cpp)
target_link_libraries(gramsmith_fuzzer PUBLIC gramsmith_files)
target_include_directories(gramsmith_fuzzer PRIVATE ${PROJECT_SOURCE_DIR}/tests)

if(GRAMSMITH_FUZZ)
  add_custom_target(fuzzers)
  foreach(parser arff edges gml gzip labels libsvm mtx npy npz pairs phylip table)
    add_executable(fuzz_${parser})
    target_link_libraries(fuzz_${parser} PRIVATE gramsmith_fuzzer -fsanitize=fuzzer)
    add_dependencies(fuzzers fuzz_${parser})
  endforeach()
endif()
