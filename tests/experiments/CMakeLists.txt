find_package(nlohmann_json CONFIG REQUIRED)

add_suite(experiments
  cli/bad_input_test.cpp
  cli/combinations_test.cpp
  cli/commands_test.cpp
  cli/constraints_test.cpp
  cli/defaults_test.cpp
  cli/files_test.cpp
  cli/hard_inputs_test.cpp
  cli/kernels_test.cpp
  cli/matrices_test.cpp
  cli/predict_test.cpp
  cli/real_groups_test.cpp
  cli/same_graph_test.cpp
  cli/storage_test.cpp
  files/edge_list_test.cpp
  files/feature_formats_test.cpp
  files/label_file_test.cpp
  files/mat_file_test.cpp
  files/matrix_formats_test.cpp
  files/npz_test.cpp
  files/output_test.cpp
  files/pair_file_test.cpp
  files/stack_test.cpp
  files/table_test.cpp
  metrics/scores_test.cpp)
target_link_libraries(experiments_tests
                      PRIVATE gramsmith_commands nlohmann_json::nlohmann_json ${MATIO_LIBRARY})
target_include_directories(experiments_tests SYSTEM PRIVATE ${MATIO_HEADERS})

add_suite(studies
  study/ablate_test.cpp
  study/defaults_test.cpp
  study/protocol_test.cpp
  study/report_test.cpp
  study/reproduce_test.cpp
  study/schedule_test.cpp
  study/study_file_test.cpp)
target_link_libraries(studies_tests PRIVATE gramsmith_commands nlohmann_json::nlohmann_json)
target_compile_definitions(studies_tests PRIVATE GRAMSMITH_PROGRAM="$<TARGET_FILE:gramsmith_cli>"
                           $<TARGET_PROPERTY:gramsmith_studies,COMPILE_DEFINITIONS>)
add_dependencies(studies_tests gramsmith_cli)
