# Two comparisons, each a program of its own, since they need different settings of the library.
find_package(nanopb REQUIRED)
find_program(NANOPB_GENERATOR nanopb_generator.py REQUIRED)

set(schema ${XLAWIRE_DATA_DIR}/xla_reference.binpb)
set(folder ${PROJECT_BINARY_DIR}/generated/nanopb)
set(generated ${folder}/xla_reference.nanopb.h ${folder}/xla_reference.nanopb.c)
file(MAKE_DIRECTORY ${folder})
add_custom_command(OUTPUT ${generated} DEPENDS ${schema} nanopb_options.py
  WORKING_DIRECTORY ${folder} VERBATIM
  COMMAND ${CMAKE_CURRENT_SOURCE_DIR}/nanopb_options.py ${schema} pointers.options
  COMMAND ${NANOPB_GENERATOR} --quiet --extension=.nanopb --options-file=pointers.options
    --output-dir=. ${schema})
add_custom_target(nanopb_sources DEPENDS ${generated})
add_dependencies(xlawire_generated nanopb_sources)

enable_language(C)
add_executable(bench_nanopb nanopb.cpp ${generated})
add_dependencies(bench_nanopb nanopb_sources)
set_source_files_properties(${generated} PROPERTIES COMPILE_OPTIONS -w)
target_include_directories(bench_nanopb SYSTEM PRIVATE ${folder})
target_compile_definitions(bench_nanopb PRIVATE XLAWIRE_NO_HEAP PB_ENABLE_MALLOC)
target_link_options(bench_nanopb PRIVATE LINKER:--wrap=realloc)
target_link_libraries(bench_nanopb PRIVATE
  xlawire_support nanopb::protobuf-nanopb-static benchmark::benchmark)

add_executable(bench_protozero protozero.cpp)
target_link_libraries(bench_protozero PRIVATE xlawire_support benchmark::benchmark)
