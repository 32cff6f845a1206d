# A folder of its own keeps this protobuf's imported targets apart from Debian's.
enable_language(C)
set(CMAKE_PREFIX_PATH ${XLAWIRE_PROTOBUF35})
find_package(protobuf CONFIG REQUIRED)

xlawire_add_bench(35 UPB)
target_sources(bench_35 PRIVATE ../codecs/upb.cpp)
target_compile_definitions(bench_35 PRIVATE XLAWIRE_BENCH_UPB)
# This libprotobuf needs the newer libstdc++ that is installed beside it.
target_link_directories(bench_35 PRIVATE ${XLAWIRE_PROTOBUF35}/lib)
