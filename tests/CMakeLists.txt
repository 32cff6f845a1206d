if(CMAKE_CROSSCOMPILING)
  # Debian's GoogleTest is built for this machine only, but comes with its sources.
  add_subdirectory(/usr/src/googletest googletest EXCLUDE_FROM_ALL)
  target_include_directories(xlawire_support SYSTEM INTERFACE
    /usr/src/googletest/googletest/include)
else()
  find_package(GTest REQUIRED)
endif()

# xlawire_add_test(<name> <source>... [LIBRARIES <library>...] [ONLY_IN <suite>] [ALSO_SMALL])
#
# One GoogleTest program, run by CTest as one test. With ONLY_IN it is built by the target
# <suite>_tests and run by `ctest -C <suite> -L <suite>`. ALSO_SMALL adds a twin to the suite `small`.
function(xlawire_add_test name)
  cmake_parse_arguments(PARSE_ARGV 1 arg ALSO_SMALL ONLY_IN LIBRARIES)
  add_executable(${name} ${arg_UNPARSED_ARGUMENTS})
  xlawire_unite(${name})
  target_link_libraries(${name} PRIVATE xlawire_support GTest::gmock_main ${arg_LIBRARIES})
  if(support/allocations.cpp IN_LIST arg_UNPARSED_ARGUMENTS)
    target_link_options(${name} PRIVATE LINKER:--wrap=mmap,--wrap=munmap)
  endif()
  add_test(NAME ${name} COMMAND ${name} --gtest_brief=1 CONFIGURATIONS ${arg_ONLY_IN})
  # The load tests rely on this limit to catch quadratic time.
  set_tests_properties(${name} PROPERTIES TIMEOUT 300 LABELS "${arg_ONLY_IN}")
  if(arg_ONLY_IN)
    set_target_properties(${name} PROPERTIES EXCLUDE_FROM_ALL ON)
    add_dependencies(${arg_ONLY_IN}_tests ${name})
  endif()
  if(arg_ALSO_SMALL)
    list(TRANSFORM arg_LIBRARIES REPLACE "^xlawire_registry$" xlawire_registry_small)
    xlawire_add_test(${name}_small ${arg_UNPARSED_ARGUMENTS} LIBRARIES ${arg_LIBRARIES} ONLY_IN small)
    xlawire_make_small(${name}_small)
  endif()
endfunction()
# The compiler must not inline its `operator new` into the tests.
set_source_files_properties(support/allocations.cpp PROPERTIES SKIP_UNITY_BUILD_INCLUSION ON)
add_custom_target(small_tests)
add_custom_target(slow_tests)

# Unoptimised, which compiles fastest, and hidden from clang-tidy, which has seen the sources.
function(xlawire_make_small target)
  target_compile_definitions(${target} PRIVATE XLAWIRE_SMALL)
  target_compile_options(${target} PRIVATE -O0)
  set_target_properties(${target} PROPERTIES EXPORT_COMPILE_COMMANDS OFF)
endfunction()
add_library(xlawire_registry_small OBJECT EXCLUDE_FROM_ALL
  $<TARGET_PROPERTY:xlawire_registry,SOURCES>)
target_link_libraries(xlawire_registry_small PUBLIC xlawire_support)
xlawire_make_small(xlawire_registry_small)

# Programs that need nothing but GoogleTest, and so also run on other CPUs.
xlawire_add_test(codec_test
  codec/errors_test.cpp codec/faults_test.cpp codec/fields_test.cpp codec/load_test.cpp
  codec/operations_test.cpp codec/shortcuts_test.cpp support/allocations.cpp
  LIBRARIES xlawire_registry ALSO_SMALL)
xlawire_add_test(storage_test storage/checks_test.cpp storage/containers_test.cpp
  storage/ownership_test.cpp storage/heap/payload_test.cpp codec/self_assignment_test.cpp
  storage/heap/page_heap_test.cpp support/allocations.cpp LIBRARIES xlawire_registry ALSO_SMALL)
xlawire_add_test(shortcuts_taken_test codec/shortcuts_taken_test.cpp)
target_compile_options(shortcuts_taken_test PRIVATE -O0)
xlawire_add_test(wire_test wire/wire_test.cpp wire/simd/kernels_test.cpp)
find_package(Threads REQUIRED)
xlawire_add_test(thread_test storage/thread_test.cpp LIBRARIES Threads::Threads)
xlawire_add_test(tensor_test tensor/files_test.cpp tensor/literal_test.cpp tensor/shape_test.cpp)

if(CMAKE_CROSSCOMPILING)
  return()
endif()

# The oracle. A test that names it among its LIBRARIES can include <xla_reference.pb.h>.
find_package(Protobuf REQUIRED)
xlawire_add_reference(xlawire_reference)
xlawire_add_kinds_reference(xlawire_kinds_reference)

xlawire_add_test(oracle_test oracle/libprotobuf_test.cpp
  LIBRARIES xlawire_registry xlawire_reference xlawire_kinds_reference ALSO_SMALL)
xlawire_add_test(schema_test xla/schema_test.cpp
  LIBRARIES xlawire_reference xlawire_kinds_reference)
xlawire_add_test(size_test codec/size_test.cpp support/allocations.cpp
  LIBRARIES xlawire_registry ONLY_IN slow)

add_subdirectory(conformance)
xlawire_add_test(view_test view/view_test.cpp codec/stream_test.cpp view/agreement.cpp
  codec/memory_needed_test.cpp LIBRARIES xlawire_registry ALSO_SMALL)
xlawire_add_test(text_test text/agreement_test.cpp text/json_parse_test.cpp text/parse_test.cpp
  text/print_test.cpp
  LIBRARIES xlawire_registry xlawire_reference xlawire_kinds_reference)
xlawire_add_test(reflect_test reflect/access_test.cpp reflect/agreement_test.cpp
  reflect/any_message_test.cpp support/allocations.cpp
  LIBRARIES xlawire_registry ALSO_SMALL)
add_subdirectory(adopt)
add_subdirectory(linking)
xlawire_add_test(fuzz_findings_test fuzz_findings_test.cpp LIBRARIES xlawire_registry)
if(XLAWIRE_BUILD_TOOL)
  add_subdirectory(tool)
endif()
xlawire_add_test(no_heap_test firmware/no_heap_test.cpp)
target_compile_options(no_heap_test PRIVATE -DXLAWIRE_NO_HEAP -fno-exceptions -fno-rtti)

xlawire_add_test(float_bits_test base/float_bits_test.cpp)
# The flag matters twice: the optimiser assumes finite numbers, and linking makes the CPU flush
# subnormal ones. Only x86-64 and AArch64 are known to flush them.
if(CMAKE_SIZEOF_VOID_P EQUAL 8 AND CMAKE_SYSTEM_PROCESSOR MATCHES "x86_64|aarch64")
  xlawire_add_test(fast_math_test text/fast_math_test.cpp)
  target_compile_options(fast_math_test PRIVATE -O2 -ffast-math)
  target_link_options(fast_math_test PRIVATE -ffast-math)
endif()

# adopt/real_xla.py runs this, and looks for it beside the examples.
add_executable(write_literals EXCLUDE_FROM_ALL tensor/write_literals.cpp)
target_link_libraries(write_literals PRIVATE xlawire_support)
target_compile_options(write_literals PRIVATE -O0)
set_target_properties(write_literals PROPERTIES RUNTIME_OUTPUT_DIRECTORY ${CMAKE_CURRENT_BINARY_DIR}/adopt)
add_dependencies(xlawire_examples write_literals)

xlawire_add_test(dump_test dump/dump_test.cpp)
# Optimising every message's codec takes minutes.
target_compile_options(dump_test PRIVATE -O0)

xlawire_add_test(hlo_test hlo/builder_test.cpp hlo/edit_test.cpp hlo/graph_test.cpp
  hlo/text_test.cpp hlo/verify_test.cpp)
xlawire_add_test(hlo_scale_test hlo/scale_test.cpp ONLY_IN slow)
# hlo/against_xla.py runs this.
add_executable(write_modules EXCLUDE_FROM_ALL hlo/write_modules.cpp)
target_link_libraries(write_modules PRIVATE xlawire_support)
# The command has the same code optimised.
target_compile_options(hlo_test PRIVATE -O0)
target_compile_options(write_modules PRIVATE -O0)
