# xlawire beside other code in one process.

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

# The suite mixed-sanitizer builds this itself. This is for clang-tidy and editors.
add_library(linking_programs OBJECT EXCLUDE_FROM_ALL mixed_sanitizer.cpp)
