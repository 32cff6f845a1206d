# .ci/suites/conformance builds this and runs it under protobuf's conformance runner.
add_executable(conformance_testee EXCLUDE_FROM_ALL testee.cpp)
target_link_libraries(conformance_testee PRIVATE xlawire_support)
