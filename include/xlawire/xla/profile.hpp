// What a computation costs, measured or estimated.
#pragma once

#include <cstdint>

#include "xlawire/xla/package.hpp"

namespace xlawire::inline XLAWIRE_ABI {

/// The timings of one run.
struct ExecutionProfile {
  bool compilation_cache_hit{};

  /// 0 after a hit in the compilation cache.
  std::int64_t compile_time_ms{};

  /// Without transfers, like `compute_time_ns`.
  std::int64_t compute_cycle_count{};

  std::int64_t compute_time_ns{};

  /// With the transfer of the result.
  std::int64_t compute_and_transfer_time_ns{};

  std::int64_t executable_size_in_bytes{};

  /// The figures are remembered ones, not from this run.
  bool profile_cache_hit{};

  bool warmup_run_executed{};
  UnknownFields unknown_fields{};
};
XLAWIRE_MESSAGE(ExecutionProfile,
                XLAWIRE_FIELD(1, compilation_cache_hit, kHot),
                XLAWIRE_FIELD(2, compile_time_ms, kHot),
                XLAWIRE_FIELD(3, compute_cycle_count, kHot),
                XLAWIRE_FIELD(4, compute_time_ns, kHot),
                XLAWIRE_FIELD(5, compute_and_transfer_time_ns, kHot),
                XLAWIRE_FIELD(6, executable_size_in_bytes, kHot),
                XLAWIRE_FIELD(7, profile_cache_hit, kHot),
                XLAWIRE_FIELD(8, warmup_run_executed, kHot));

/// How much arithmetic a computation does.
struct ComputationStats {
  double flop_count{};
  double transcendental_count{};  ///< Evaluations of functions such as exp.
  UnknownFields unknown_fields{};
};
XLAWIRE_MESSAGE(ComputationStats,
                XLAWIRE_FIELD(1, flop_count),
                XLAWIRE_FIELD(2, transcendental_count));

/// The key to an array of profile counters: what each counts, and its estimated cost.
struct HloProfilePrinterData {
  /// An instruction. The counts and the time are the compiler's estimates.
  struct HloInstructionInfo {
    /// The instruction as a line of HLO text.
    String long_name{};

    /// The same without the names of the operands.
    String short_name{};

    /// "parameter" or "loop fusion", for example.
    String category{};

    float flop_count{};
    float transcendental_count{};

    /// XLA called it `bytes_accessed`, and then gave that name to the integer below. Retired after
    /// TensorFlow 2.4.
    float legacy_bytes_accessed{};

    float optimal_seconds{};

    /// The index of its counter.
    std::int64_t profile_index{};

    std::int64_t bytes_accessed{};
    UnknownFields unknown_fields{};
  };

  /// A computation and its instructions.
  struct HloComputationInfo {
    String name{};
    std::int64_t profile_index{};  ///< The index of its counter.
    Repeated<HloInstructionInfo> instruction_infos{};
    UnknownFields unknown_fields{};
  };

  Repeated<HloComputationInfo> computation_infos{};

  /// How many counters there are.
  std::int64_t profile_counters_size{};

  /// By name: the index of a further counter, not its value.
  Map<String, std::int64_t> extra_metrics{};

  /// The name of the computation at which a run starts.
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

/// Profile counters with their key.
struct HloExecutionProfileData {
  Box<HloProfilePrinterData> printer_data{};
  Repeated<std::int64_t> profile_counters{};  ///< Cycles, at each `profile_index`.
  UnknownFields unknown_fields{};
};
XLAWIRE_MESSAGE(HloExecutionProfileData,
                XLAWIRE_FIELD(1, printer_data),
                XLAWIRE_FIELD(2, profile_counters));

/// Measured times for the scheduler to plan with. After jaxlib 0.4.12 it moved to the package
/// `tensorflow.profiler`, where XLA still uses it.
struct ProfiledInstructionsProto {
  /// How long the instruction of that name takes, in microseconds.
  struct InstructionCost {
    String name{};
    double cost_us{};
    UnknownFields unknown_fields{};
  };

  /// The delay from one named instruction to another, in microseconds.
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

/// The speed of a batch of `b` matrix products, each `m` by `k` times `k` by `n`.
struct GemmPerfTableEntry {
  std::int64_t b{};
  std::int64_t m{};
  std::int64_t n{};
  std::int64_t k{};
  Map<String, std::int64_t> flops{};  ///< Peak rate by element types, such as "bf16xbf16->bf16".
  UnknownFields unknown_fields{};
};
XLAWIRE_MESSAGE(GemmPerfTableEntry,
                XLAWIRE_FIELD(1, b),
                XLAWIRE_FIELD(2, m),
                XLAWIRE_FIELD(3, n),
                XLAWIRE_FIELD(4, k),
                XLAWIRE_FIELD(5, flops));

/// The speeds of matrix products on one kind of GPU.
struct GemmPerfTableEntryValues {
  Repeated<GemmPerfTableEntry> entries{};
  UnknownFields unknown_fields{};
};
XLAWIRE_MESSAGE(GemmPerfTableEntryValues, XLAWIRE_FIELD(1, entries));

/// The speeds of matrix products, by kind of GPU.
struct GemmPerfTable {
  Map<String, GemmPerfTableEntryValues> entries{};
  UnknownFields unknown_fields{};
};
XLAWIRE_MESSAGE(GemmPerfTable, XLAWIRE_FIELD(1, entries));

}  // namespace xlawire::inline XLAWIRE_ABI
