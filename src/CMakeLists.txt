find_package(CLI11 REQUIRED)
find_package(ZLIB REQUIRED)

add_executable(xlawire_tool
  convert.cpp
  document.cpp
  encoded.cpp
  info.cpp
  input.cpp
  main.cpp
  other_formats.cpp
  output.cpp
  proto_types.cpp
  recognise.cpp
  report.cpp
  schema_diff.cpp
  selection.cpp
  strip.cpp
  summaries.cpp
  survey.cpp
  tensor_folder.cpp
  tensors.cpp
  terminal.cpp
  types.cpp
  unframe.cpp)
set_target_properties(xlawire_tool PROPERTIES OUTPUT_NAME xlawire)
target_link_libraries(xlawire_tool PRIVATE xlawire::xlawire xlawire_warnings CLI11::CLI11 ZLIB::ZLIB)

# Optimising CLI11 would cost a fifth of the build, to parse a dozen words.
set_source_files_properties(main.cpp PROPERTIES
  COMPILE_OPTIONS -O0 COMPILE_DEFINITIONS XLAWIRE_VERSION="${PROJECT_VERSION}")
