# xlawire as other projects use it.

add_compile_options(-O0)
link_libraries(xlawire_support)

add_custom_target(xlawire_examples)
foreach(example build_module edit_module replay_snapshot)
  add_executable(${example} EXCLUDE_FROM_ALL ${PROJECT_SOURCE_DIR}/docs/examples/${example}.cpp)
  add_dependencies(xlawire_examples ${example})
endforeach()

# The suites install, gdb and compilers build these themselves. This is for clang-tidy and editors.
add_library(adopt_programs OBJECT EXCLUDE_FROM_ALL
  consumer/round_trip.cpp debugged.cpp every_part.cpp)
