# Writes the version, the commit and the shipped studies into build_facts.cpp.

set(commit unknown)
find_package(Git QUIET)
if(Git_FOUND AND EXISTS ${PROJECT_SOURCE_DIR}/.git)
  execute_process(COMMAND ${GIT_EXECUTABLE} rev-parse HEAD WORKING_DIRECTORY ${PROJECT_SOURCE_DIR}
                  OUTPUT_VARIABLE head RESULT_VARIABLE failed OUTPUT_STRIP_TRAILING_WHITESPACE ERROR_QUIET)
  if(NOT failed)
    set(commit ${head})
  endif()
endif()

# The log of HEAD changes with every commit and checkout.
file(GLOB watched ${PROJECT_SOURCE_DIR}/.git/logs/HEAD)
set(shipped_studies "")
foreach(name nlk-toy nlk-clustering nlk-ssl smkl-clustering smkl-ssl all-methods)
  set(path ${PROJECT_SOURCE_DIR}/experiments/examples/studies/${name}.toml)
  file(READ ${path} text)
  string(APPEND shipped_studies "ShippedStudy{\"${name}\", R\"toml(${text})toml\"},\n")
  list(APPEND watched ${path})
endforeach()
set_property(DIRECTORY APPEND PROPERTY CMAKE_CONFIGURE_DEPENDS ${watched})
configure_file(${CMAKE_CURRENT_LIST_DIR}/build_facts.cpp.in build_facts.cpp @ONLY)
