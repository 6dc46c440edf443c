find_package(nlohmann_json CONFIG REQUIRED)

file(GLOB sources CONFIGURE_DEPENDS cli/*.cpp files/*.cpp metrics/*.cpp)
add_suite(experiments ${sources})
target_link_libraries(experiments_tests
                      PRIVATE gramsmith_commands nlohmann_json::nlohmann_json ${MATIO_LIBRARY}
                              ${libzip_LINK_LIBRARIES})
target_include_directories(experiments_tests SYSTEM PRIVATE ${MATIO_HEADERS})

file(GLOB sources CONFIGURE_DEPENDS study/*.cpp)
add_suite(studies ${sources})
target_link_libraries(studies_tests PRIVATE gramsmith_commands nlohmann_json::nlohmann_json)
target_compile_definitions(studies_tests PRIVATE GRAMSMITH_PROGRAM="$<TARGET_FILE:gramsmith_cli>"
                           $<TARGET_PROPERTY:gramsmith_studies,COMPILE_DEFINITIONS>)
add_dependencies(studies_tests gramsmith_cli)

# It links the engine alone, which shows that the engine needs nothing of the command line.
add_suite(engine engine/engine_test.cpp engine/statistics_test.cpp)
target_link_libraries(engine_tests PRIVATE gramsmith_engine)
