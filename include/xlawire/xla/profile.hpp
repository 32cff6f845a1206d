// What a computation costs, measured or estimated.
#pragma once

#include <cstdint>

#include "xlawire/codec/fields.hpp"

namespace xlawire::inline XLAWIRE_ABI {

struct ExecutionProfile {
  bool compilation_cache_hit{};
  std::int64_t compile_time_ms{};
  std::int64_t compute_cycle_count{};
  std::int64_t compute_time_ns{};
  std::int64_t compute_and_transfer_time_ns{};
  std::int64_t executable_size_in_bytes{};
  bool profile_cache_hit{};
  bool warmup_run_executed{};
  UnknownFields unknown_fields{};
};
XLAWIRE_MESSAGE(ExecutionProfile,
                XLAWIRE_FIELD(1, compilation_cache_hit),
                XLAWIRE_FIELD(2, compile_time_ms),
                XLAWIRE_FIELD(3, compute_cycle_count),
                XLAWIRE_FIELD(4, compute_time_ns),
                XLAWIRE_FIELD(5, compute_and_transfer_time_ns),
                XLAWIRE_FIELD(6, executable_size_in_bytes),
                XLAWIRE_FIELD(7, profile_cache_hit),
                XLAWIRE_FIELD(8, warmup_run_executed));

struct ComputationStats {
  double flop_count{};
  double transcendental_count{};
  UnknownFields unknown_fields{};
};
XLAWIRE_MESSAGE(ComputationStats,
                XLAWIRE_FIELD(1, flop_count),
                XLAWIRE_FIELD(2, transcendental_count));

struct HloProfilePrinterData {
  struct HloInstructionInfo {
    String long_name{};
    String short_name{};
    String category{};
    float flop_count{};
    float transcendental_count{};
    float legacy_bytes_accessed{};  ///< Retired after TensorFlow 2.4.
    float optimal_seconds{};
    std::int64_t profile_index{};
    std::int64_t bytes_accessed{};
    UnknownFields unknown_fields{};
  };

  struct HloComputationInfo {
    String name{};
    std::int64_t profile_index{};
    Repeated<HloInstructionInfo> instruction_infos{};
    UnknownFields unknown_fields{};
  };

  Repeated<HloComputationInfo> computation_infos{};
  std::int64_t profile_counters_size{};
  Map<String, std::int64_t> extra_metrics{};
  String entry_computation{};
  UnknownFields unknown_fields{};
};
XLAWIRE_MESSAGE(HloProfilePrinterData::HloInstructionInfo,
                XLAWIRE_FIELD(1, long_name, kHot),
                XLAWIRE_FIELD(2, short_name, kHot),
                XLAWIRE_FIELD(3, category, kHot),
                XLAWIRE_FIELD(4, flop_count, kHot),
                XLAWIRE_FIELD(5, transcendental_count, kHot),
                XLAWIRE_FIELD(6, legacy_bytes_accessed),
                XLAWIRE_FIELD(7, optimal_seconds, kHot),
                XLAWIRE_FIELD(8, profile_index, kHot),
                XLAWIRE_FIELD(9, bytes_accessed, kHot));
XLAWIRE_MESSAGE(HloProfilePrinterData::HloComputationInfo,
                XLAWIRE_FIELD(1, name),
                XLAWIRE_FIELD(2, profile_index),
                XLAWIRE_FIELD(3, instruction_infos));
XLAWIRE_MESSAGE(HloProfilePrinterData,
                XLAWIRE_FIELD(1, computation_infos),
                XLAWIRE_FIELD(2, profile_counters_size),
                XLAWIRE_FIELD(3, extra_metrics),
                XLAWIRE_FIELD(4, entry_computation));

struct HloExecutionProfileData {
  Box<HloProfilePrinterData> printer_data{};
  Repeated<std::int64_t> profile_counters{};
  UnknownFields unknown_fields{};
};
XLAWIRE_MESSAGE(HloExecutionProfileData,
                XLAWIRE_FIELD(1, printer_data),
                XLAWIRE_FIELD(2, profile_counters));

/// Retired after jaxlib 0.4.12.
struct ProfiledInstructionsProto {
  struct InstructionCost {
    String name{};
    double cost_us{};
    UnknownFields unknown_fields{};
  };

  struct Latency {
    String source{};
    String target{};
    double latency_us{};
    UnknownFields unknown_fields{};
  };

  Repeated<InstructionCost> costs{};
  Repeated<Latency> latencies{};
  UnknownFields unknown_fields{};
};
XLAWIRE_MESSAGE(ProfiledInstructionsProto::InstructionCost,
                XLAWIRE_FIELD(1, name),
                XLAWIRE_FIELD(2, cost_us));
XLAWIRE_MESSAGE(ProfiledInstructionsProto::Latency,
                XLAWIRE_FIELD(1, source),
                XLAWIRE_FIELD(2, target),
                XLAWIRE_FIELD(3, latency_us));
XLAWIRE_MESSAGE(ProfiledInstructionsProto, XLAWIRE_FIELD(1, costs), XLAWIRE_FIELD(2, latencies));

struct GemmPerfTableEntry {
  std::int64_t b{};
  std::int64_t m{};
  std::int64_t n{};
  std::int64_t k{};
  Map<String, std::int64_t> flops{};
  UnknownFields unknown_fields{};
};
XLAWIRE_MESSAGE(GemmPerfTableEntry,
                XLAWIRE_FIELD(1, b),
                XLAWIRE_FIELD(2, m),
                XLAWIRE_FIELD(3, n),
                XLAWIRE_FIELD(4, k),
                XLAWIRE_FIELD(5, flops));

struct GemmPerfTableEntryValues {
  Repeated<GemmPerfTableEntry> entries{};
  UnknownFields unknown_fields{};
};
XLAWIRE_MESSAGE(GemmPerfTableEntryValues, XLAWIRE_FIELD(1, entries));

struct GemmPerfTable {
  Map<String, GemmPerfTableEntryValues> entries{};
  UnknownFields unknown_fields{};
};
XLAWIRE_MESSAGE(GemmPerfTable, XLAWIRE_FIELD(1, entries));

}  // namespace xlawire::inline XLAWIRE_ABI
