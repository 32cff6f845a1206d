find_package(CLI11 REQUIRED)
find_package(ZLIB REQUIRED)

set(commands
  commands/check.cpp
  commands/convert.cpp
  commands/info.cpp
  commands/modules.cpp
  commands/proto_types.cpp
  commands/schema_diff.cpp
  commands/summaries.cpp
  commands/tensors.cpp)
set(files
  document.cpp
  io/input.cpp
  io/output.cpp
  io/report.cpp
  io/tensor_folder.cpp
  io/terminal.cpp)
add_executable(xlawire_tool ${files} ${commands} main.cpp)
target_include_directories(xlawire_tool PRIVATE .)
set_target_properties(xlawire_tool PROPERTIES OUTPUT_NAME xlawire)
target_link_libraries(xlawire_tool PRIVATE xlawire::xlawire xlawire_warnings CLI11::CLI11 ZLIB::ZLIB)

# Optimising CLI11 would cost a fifth of the build, to parse a dozen words.
set_source_files_properties(main.cpp PROPERTIES
  COMPILE_OPTIONS -O0 COMPILE_DEFINITIONS XLAWIRE_VERSION="${PROJECT_VERSION}")

# Most of the time goes to headers that the sources share. Two halves keep two cores busy.
if(NOT XLAWIRE_BUILD_TESTS)
  set_target_properties(xlawire_tool PROPERTIES UNITY_BUILD ON UNITY_BUILD_MODE GROUP)
  set_source_files_properties(${commands} PROPERTIES UNITY_GROUP commands)
  set_source_files_properties(${files} PROPERTIES UNITY_GROUP files)
endif()
