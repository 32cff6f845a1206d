# fuzz/run configures this with the sanitizers and libFuzzer's instrumentation in CMAKE_CXX_FLAGS,
# so that they reach the libraries of other folders too.
add_subdirectory(reference)

# These fuzzers gain nothing from hints about compared values, which would take most of their time.
set(no_hints -fno-sanitize-coverage=trace-cmp)
if(NOT XLAWIRE_BUILD_TESTS)
  # Optimising every message's codec under the sanitizers takes minutes.
  target_compile_options(xlawire_registry PRIVATE -O0 ${no_hints})
endif()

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
  xlawire_unite(fuzz_${name})
  target_link_libraries(fuzz_${name} PRIVATE fuzz_driver ${arg_LIBRARIES})
  target_link_options(fuzz_${name} PRIVATE -fsanitize=fuzzer)
  add_dependencies(fuzzers fuzz_${name})
  set_property(DIRECTORY APPEND PROPERTY fuzzer_names ${name})
endfunction()

# The fuzzers, one to a line.
xlawire_add_fuzzer(differential differential.cpp LIBRARIES fuzz_oracle xlawire_registry)
xlawire_add_fuzzer(merge merge.cpp LIBRARIES fuzz_oracle xlawire_registry)
xlawire_add_fuzzer(text text.cpp LIBRARIES xlawire_kinds_reference)
xlawire_add_fuzzer(ownership ownership/ownership.cpp ownership/edits.cpp ownership/model.cpp)
xlawire_add_fuzzer(framed framed.cpp)
xlawire_add_fuzzer(literal literal.cpp)
xlawire_add_fuzzer(view view.cpp ../tests/view/agreement.cpp)
xlawire_add_fuzzer(stream stream.cpp)
xlawire_add_fuzzer(dump dump.cpp)
target_compile_options(fuzz_dump PRIVATE -O0 ${no_hints}) # It compiles every codec.
xlawire_add_fuzzer(hlo hlo.cpp)
target_compile_options(fuzz_hlo PRIVATE ${no_hints})

foreach(name differential merge ownership)
  target_compile_options(fuzz_${name} PRIVATE ${no_hints})
endforeach()

if(XLAWIRE_PROTOBUF35)
  xlawire_add_fuzzer(differential_35 differential.cpp LIBRARIES fuzz_oracle_35 xlawire_registry)
  set_target_properties(fuzz_differential_35 PROPERTIES EXPORT_COMPILE_COMMANDS OFF)
endif()

get_directory_property(names fuzzer_names)
list(JOIN names "\n" names)
file(WRITE ${CMAKE_CURRENT_BINARY_DIR}/names.txt "${names}\n")
