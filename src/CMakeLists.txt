find_package(CLI11 REQUIRED)
find_package(ZLIB REQUIRED)

add_executable(xlawire_tool
  commands/check.cpp
  commands/convert.cpp
  commands/info.cpp
  commands/modules.cpp
  commands/proto_types.cpp
  commands/schema_diff.cpp
  commands/summaries.cpp
  commands/tensors.cpp
  document.cpp
  io/input.cpp
  io/output.cpp
  io/report.cpp
  io/tensor_folder.cpp
  io/terminal.cpp
  main.cpp)
target_include_directories(xlawire_tool PRIVATE .)
set_target_properties(xlawire_tool PROPERTIES OUTPUT_NAME xlawire)
target_link_libraries(xlawire_tool PRIVATE xlawire::xlawire xlawire_warnings CLI11::CLI11 ZLIB::ZLIB)

# Optimising CLI11 would cost a fifth of the build, to parse a dozen words.
set_source_files_properties(main.cpp PROPERTIES
  COMPILE_OPTIONS -O0 COMPILE_DEFINITIONS XLAWIRE_VERSION="${PROJECT_VERSION}")
