find_package(Python REQUIRED COMPONENTS Interpreter)

function(add_python_test name)
  add_test(NAME ${name} COMMAND ${Python_EXECUTABLE} -B -m ${ARGN}
           WORKING_DIRECTORY ${PROJECT_SOURCE_DIR})
endfunction()

add_python_test(ruff ruff check --no-cache .ci experiments python tests)
add_python_test(ruff_format ruff format --check --no-cache .ci experiments python tests)
add_python_test(mypy mypy --cache-dir ${CMAKE_CURRENT_BINARY_DIR}/mypy)
add_python_test(pytest pytest -q -p no:cacheprovider)
set_property(TEST pytest PROPERTY ENVIRONMENT OPENBLAS_NUM_THREADS=1
             PYTHONPATH=${PROJECT_BINARY_DIR}/python GRAMSMITH_PROGRAM=$<TARGET_FILE:gramsmith_cli>)
