# A folder of its own keeps this protobuf's imported targets apart from Debian's.
set(CMAKE_PREFIX_PATH ${XLAWIRE_PROTOBUF35})
find_package(protobuf CONFIG REQUIRED)

xlawire_add_oracle(fuzz_oracle_35 _35)
set_target_properties(fuzz_oracle_35 PROPERTIES EXPORT_COMPILE_COMMANDS OFF)
# This libprotobuf needs the newer libstdc++ that is installed beside it.
target_link_directories(fuzz_oracle_35 INTERFACE ${XLAWIRE_PROTOBUF35}/lib)
