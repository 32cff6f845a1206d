# xlawire_add_oracle(<target> <suffix>)
#
# All that uses libprotobuf, with the version that the calling folder has found. It gets no
# instrumentation: its coverage would mislead the fuzzer, and libprotobuf's headers change their
# layout under AddressSanitizer.
function(xlawire_add_oracle target suffix)
  xlawire_add_reference(xlawire_reference${suffix})
  xlawire_add_kinds_reference(xlawire_kinds_reference${suffix})
  set(sources mutator.cpp oracle.cpp samples.cpp)
  list(TRANSFORM sources PREPEND ${CMAKE_CURRENT_FUNCTION_LIST_DIR}/)
  add_library(${target} STATIC ${sources})
  target_compile_options(${target} PRIVATE -fno-sanitize=all)
  target_link_libraries(${target} PUBLIC xlawire_support protobuf::libprotobuf INTERFACE
    $<TARGET_OBJECTS:xlawire_reference${suffix}> $<TARGET_OBJECTS:xlawire_kinds_reference${suffix}>)
  add_dependencies(${target} xlawire_reference${suffix} xlawire_kinds_reference${suffix})
endfunction()

if(XLAWIRE_PROTOBUF35)
  add_subdirectory(protobuf35)
endif()
find_package(Protobuf REQUIRED)
xlawire_add_oracle(fuzz_oracle "")
