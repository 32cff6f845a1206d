# fuzz/run configures this with the sanitizers and libFuzzer's instrumentation in CMAKE_CXX_FLAGS,
# so that they reach the libraries of other folders too.
find_package(Protobuf REQUIRED)
xlawire_add_reference(xlawire_reference)

add_library(fuzz_driver OBJECT driver.cpp)
target_link_libraries(fuzz_driver PUBLIC xlawire_support)

add_custom_target(fuzzers)

# xlawire_add_fuzzer(<name> <source>... [LIBRARIES <library>...])
#
# The libFuzzer program fuzz_<name>. Its sources define the two functions that fuzzer.hpp declares.
# fuzz/run finds it by itself.
function(xlawire_add_fuzzer name)
  cmake_parse_arguments(PARSE_ARGV 1 arg "" "" LIBRARIES)
  add_executable(fuzz_${name} ${arg_UNPARSED_ARGUMENTS})
  target_link_libraries(fuzz_${name} PRIVATE fuzz_driver ${arg_LIBRARIES})
  target_link_options(fuzz_${name} PRIVATE -fsanitize=fuzzer)
  add_dependencies(fuzzers fuzz_${name})
  set_property(DIRECTORY APPEND PROPERTY fuzzer_names ${name})
endfunction()

# The fuzzers, one to a line.
xlawire_add_fuzzer(view view.cpp ../tests/view/agreement.cpp)

get_directory_property(names fuzzer_names)
list(JOIN names "\n" names)
file(WRITE ${CMAKE_CURRENT_BINARY_DIR}/names.txt "${names}\n")
