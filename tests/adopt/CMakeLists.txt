# xlawire as other projects use it.

add_compile_options(-O0)
link_libraries(xlawire_support)

add_library(adopt_maker MODULE maker.cpp)
# The standard library's unique symbols would keep dlclose from unloading it.
target_compile_options(adopt_maker PRIVATE $<$<CXX_COMPILER_ID:GNU>:-fno-gnu-unique>)
add_library(adopt_editor SHARED editor.cpp)
set_target_properties(adopt_maker adopt_editor PROPERTIES
  CXX_VISIBILITY_PRESET hidden VISIBILITY_INLINES_HIDDEN ON)

add_library(adopt_codec OBJECT literal_codec.cpp)
xlawire_add_test(linking_test linking_test.cpp
  LIBRARIES adopt_codec adopt_editor xlawire_reference Threads::Threads ${CMAKE_DL_LIBS})
target_compile_definitions(linking_test PRIVATE XLAWIRE_MAKER="$<TARGET_FILE:adopt_maker>")
add_dependencies(linking_test adopt_maker)

add_test(NAME extern_codec COMMAND ${CMAKE_COMMAND} -DNM=${CMAKE_NM}
  -DCALLER=$<TARGET_OBJECTS:linking_test> -DCODEC=$<TARGET_OBJECTS:adopt_codec>
  -P ${CMAKE_CURRENT_SOURCE_DIR}/extern_codec.cmake)

# The suite allocators runs this under jemalloc and tcmalloc too.
if(NOT CMAKE_CXX_FLAGS MATCHES sanitize)
  xlawire_add_test(host_heap_test host_heap_test.cpp LIBRARIES xlawire_registry)
endif()

add_custom_target(xlawire_examples)
foreach(example build_module edit_module replay_snapshot)
  add_executable(${example} EXCLUDE_FROM_ALL ${PROJECT_SOURCE_DIR}/docs/examples/${example}.cpp)
  add_dependencies(xlawire_examples ${example})
endforeach()

# The suites install, gdb, compilers and mixed-sanitizer build these themselves. This is for clang-tidy and editors.
add_library(adopt_programs OBJECT EXCLUDE_FROM_ALL
  consumer/round_trip.cpp debugged.cpp every_part.cpp mixed_sanitizer.cpp)
