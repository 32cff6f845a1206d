# What the tests, the fuzzers and the benchmarks share.

set(XLAWIRE_DATA_DIR ${PROJECT_SOURCE_DIR}/tests/data)

# The library, strict warnings, and the headers of this folder as "support/<name>.hpp".
add_library(xlawire_support INTERFACE)
target_include_directories(xlawire_support INTERFACE ${PROJECT_SOURCE_DIR}/tests)
target_compile_definitions(xlawire_support INTERFACE XLAWIRE_DATA_DIR="${XLAWIRE_DATA_DIR}")
target_link_libraries(xlawire_support INTERFACE xlawire::xlawire xlawire_warnings)

option(XLAWIRE_UNITY_BUILD "Compile the sources of each test program as one file" ON)

# Most of a source file's compile time goes to headers and templates that its neighbours use too.
# So the target's sources become one file, and must not give two things the same name.
function(xlawire_unite target)
  get_target_property(sources ${target} SOURCES)
  list(LENGTH sources count)
  if(XLAWIRE_UNITY_BUILD AND count GREATER 1)
    set_target_properties(${target} PROPERTIES UNITY_BUILD ON UNITY_BUILD_BATCH_SIZE 0)
  endif()
endfunction()

# Runs protoc alone, which is all that clang-tidy needs built.
add_custom_target(xlawire_generated)

# An object library of the sources that protoc writes to <folder>.
function(xlawire_add_generated target folder optimisation)
  add_custom_target(${target}_sources DEPENDS ${ARGN})
  add_dependencies(xlawire_generated ${target}_sources)
  add_library(${target} OBJECT ${ARGN})
  add_dependencies(${target} ${target}_sources)
  target_include_directories(${target} SYSTEM PUBLIC ${folder})
  target_compile_features(${target} PUBLIC cxx_std_20)
  target_compile_options(${target} PRIVATE -w -g0 -fno-sanitize=all ${optimisation})
  target_link_libraries(${target} PUBLIC protobuf::libprotobuf)
endfunction()

# xlawire_add_reference(<target> [OPTIMISED] [UPB])
#
# Builds libprotobuf's generated classes (<xla_reference.pb.h>, namespace xla) with the protobuf
# that the calling folder has found, unless <target> exists. An oracle is built without
# optimisation, which is far quicker; a peer to be timed is OPTIMISED. UPB adds upb's generated
# code (<xla_reference.upb.h>).
#
# It is an object library, so every class registers itself and can be found by name.
function(xlawire_add_reference target)
  if(TARGET ${target})
    return()
  endif()
  cmake_parse_arguments(PARSE_ARGV 1 arg "OPTIMISED;UPB" "" "")
  set(schema ${XLAWIRE_DATA_DIR}/xla_reference.binpb)
  set(folder ${PROJECT_BINARY_DIR}/generated/${target})
  set(sources pb.h pb.cc)
  set(generators --cpp_out=.)
  if(arg_UPB)
    list(APPEND sources upb.h upb_minitable.h upb_minitable.c)
    foreach(plugin upb upb_minitable)
      list(APPEND generators
        --plugin=protoc-gen-${plugin}=$<TARGET_FILE:protobuf::protoc-gen-${plugin}>
        --${plugin}_out=.)
    endforeach()
  endif()
  list(TRANSFORM sources PREPEND ${folder}/xla_reference.)

  file(MAKE_DIRECTORY ${folder})
  add_custom_command(OUTPUT ${sources} DEPENDS ${schema} WORKING_DIRECTORY ${folder} VERBATIM
    COMMAND protobuf::protoc --descriptor_set_in=${schema} ${generators} xla_reference.proto)
  xlawire_add_generated(${target} ${folder} $<IF:$<BOOL:${arg_OPTIMISED}>,-O2,-O0> ${sources})
  target_link_libraries(${target} PUBLIC $<$<BOOL:${arg_UPB}>:protobuf::libupb>)
endfunction()

# xlawire_add_kinds_reference(<target>)
#
# The same for every_kind.proto (<every_kind.pb.h>, namespace kinds_reference).
function(xlawire_add_kinds_reference target)
  if(TARGET ${target})
    return()
  endif()
  set(support ${PROJECT_SOURCE_DIR}/tests/support)
  set(folder ${PROJECT_BINARY_DIR}/generated/${target})
  set(sources ${folder}/every_kind.pb.h ${folder}/every_kind.pb.cc)
  file(MAKE_DIRECTORY ${folder})
  add_custom_command(OUTPUT ${sources} DEPENDS ${support}/every_kind.proto VERBATIM
    COMMAND protobuf::protoc -I${support} --cpp_out=${folder} every_kind.proto)
  xlawire_add_generated(${target} ${folder} -O0 ${sources})
endfunction()

# The codec of every message, compiled once: "support/registry.hpp" reaches it by name, and
# "support/compiled_codecs.hpp" by type.
add_library(xlawire_registry OBJECT EXCLUDE_FROM_ALL
  ${CMAKE_CURRENT_LIST_DIR}/registry.cpp ${CMAKE_CURRENT_LIST_DIR}/random_input.cpp)
target_link_libraries(xlawire_registry PUBLIC xlawire_support)
