set(XLAWIRE_PROTOBUF35 "" CACHE PATH "Where libprotobuf 35.1 and upb are installed; empty to skip")

find_package(benchmark REQUIRED)

# The only file that includes the library, so the only one to rebuild when a header changes.
add_library(bench_xlawire OBJECT codecs/xlawire.cpp)
target_link_libraries(bench_xlawire PUBLIC xlawire_support)

# Two versions of libprotobuf cannot share a process, so each gets a program, bench_<peer>, made of
# the same sources and the protobuf that the calling folder has found.
function(xlawire_add_bench peer)
  xlawire_add_reference(xlawire_peer_${peer} OPTIMISED ${ARGN})
  set(sources main.cpp inputs.cpp memory.cpp codecs/libprotobuf.cpp)
  list(TRANSFORM sources PREPEND ${CMAKE_CURRENT_FUNCTION_LIST_DIR}/)
  add_executable(bench_${peer} ${sources})
  set_target_properties(bench_${peer} PROPERTIES
    RUNTIME_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR}/bench)
  target_compile_definitions(bench_${peer} PRIVATE XLAWIRE_BENCH_PEER="${peer}")
  target_link_libraries(bench_${peer} PRIVATE
    bench_xlawire xlawire_peer_${peer} benchmark::benchmark)
endfunction()

# This comes first because a folder sees the imported targets that its parent has by then.
if(XLAWIRE_PROTOBUF35)
  add_subdirectory(protobuf35)
endif()

find_package(Protobuf REQUIRED)
xlawire_add_bench(debian)

add_executable(bench_text text/main.cpp)
target_link_libraries(bench_text PRIVATE xlawire_support xlawire_peer_debian benchmark::benchmark)

add_executable(bench_reflect reflect/main.cpp)
target_link_libraries(bench_reflect PRIVATE xlawire_support benchmark::benchmark)

add_executable(bench_hlo hlo/main.cpp)
target_link_libraries(bench_hlo PRIVATE xlawire_support benchmark::benchmark)

add_subdirectory(small EXCLUDE_FROM_ALL)
