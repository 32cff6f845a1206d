# A folder of its own keeps this protobuf's imported targets apart from Debian's.
enable_language(C)
set(CMAKE_PREFIX_PATH ${XLAWIRE_PROTOBUF35})
find_package(protobuf CONFIG REQUIRED)

xlawire_add_bench(35 UPB)
# The shared sources are listed for Debian's peer already, and would be linted twice.
set_target_properties(bench_35 PROPERTIES EXPORT_COMPILE_COMMANDS OFF)

add_library(bench_upb OBJECT ../codecs/upb.cpp)
target_link_libraries(bench_upb PRIVATE xlawire_peer_35 xlawire_warnings)
target_link_libraries(bench_35 PRIVATE bench_upb)
target_compile_definitions(bench_35 PRIVATE XLAWIRE_BENCH_UPB)
# This libprotobuf needs the newer libstdc++ that is installed beside it.
target_link_directories(bench_35 PRIVATE ${XLAWIRE_PROTOBUF35}/lib)
