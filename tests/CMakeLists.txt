find_package(GTest REQUIRED)
find_package(Protobuf REQUIRED)

# The oracle. A test that names it among its LIBRARIES can include <xla_reference.pb.h>.
xlawire_add_reference(xlawire_reference)
xlawire_add_kinds_reference(xlawire_kinds_reference)

# xlawire_add_test(<name> <source>... [LIBRARIES <library>...])
#
# One GoogleTest program, run by CTest as one test.
function(xlawire_add_test name)
  cmake_parse_arguments(PARSE_ARGV 1 arg "" "" LIBRARIES)
  add_executable(${name} ${arg_UNPARSED_ARGUMENTS})
  target_link_libraries(${name} PRIVATE xlawire_support GTest::gmock_main ${arg_LIBRARIES})
  add_test(NAME ${name} COMMAND ${name} --gtest_brief=1)
endfunction()
xlawire_add_test(tensor_test tensor/files_test.cpp tensor/literal_test.cpp tensor/shape_test.cpp)

add_subdirectory(conformance)
xlawire_add_test(view_test view/view_test.cpp view/stream_test.cpp view/agreement.cpp
  firmware/memory_needed_test.cpp LIBRARIES xlawire_registry)
xlawire_add_test(text_test text/agreement_test.cpp text/parse_test.cpp text/print_test.cpp
  LIBRARIES xlawire_registry xlawire_reference xlawire_kinds_reference)
add_subdirectory(adopt)
xlawire_add_test(fuzz_findings_test fuzz_findings_test.cpp LIBRARIES xlawire_registry)
if(XLAWIRE_BUILD_TOOL)
  add_subdirectory(tool)
endif()
