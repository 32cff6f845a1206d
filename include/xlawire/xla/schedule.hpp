// The timeline that the latency-hiding scheduler predicts.
#pragma once

#include <cstdint>

#include "xlawire/xla/module.hpp"
#include "xlawire/xla/package.hpp"

namespace xlawire::inline XLAWIRE_ABI {

/// A module with the times at which its instructions are expected to run.
struct ScheduleProto {
  /// One instruction on the timeline.
  struct Instruction {
    std::int64_t id{};  ///< An `HloInstructionProto::id`.
    double start_timestamp_cycles{};
    double end_timestamp_cycles{};
    std::int64_t memory_usage_after{};
    std::int64_t peak_memory_after{};
    UnknownFields unknown_fields{};
  };

  /// The cycles lost to each kind of operation, and the totals.
  struct SchedulerStatisticsProto {
    double all_gather_wasted_cycles{};
    double all_reduce_wasted_cycles{};
    double collective_broadcast_wasted_cycles{};
    double collective_permute_wasted_cycles{};
    double all_to_all_wasted_cycles{};
    double ragged_all_to_all_wasted_cycles{};
    double reduce_scatter_wasted_cycles{};
    double send_wasted_cycles{};
    double recv_wasted_cycles{};
    double call_wasted_cycles{};
    double total_wasted_cycles{};
    double total_cycles{};
    std::int64_t memory_pressure_peak{};
    UnknownFields unknown_fields{};
  };

  /// The timeline of one computation.
  struct ComputationScheduleProto {
    std::int64_t computation_id{};
    Repeated<Instruction> instructions{};
    Box<SchedulerStatisticsProto> scheduler_statistics{};
    std::int64_t cycles_per_microsecond{};
    UnknownFields unknown_fields{};
  };

  Box<HloModuleProto> hlo_module{};
  Repeated<ComputationScheduleProto> computation_schedules{};
  UnknownFields unknown_fields{};
};
XLAWIRE_MESSAGE(ScheduleProto::Instruction,
                XLAWIRE_FIELD(1, id),
                XLAWIRE_FIELD(2, start_timestamp_cycles),
                XLAWIRE_FIELD(3, end_timestamp_cycles),
                XLAWIRE_FIELD(5, memory_usage_after),
                XLAWIRE_FIELD(6, peak_memory_after));
XLAWIRE_MESSAGE(ScheduleProto::SchedulerStatisticsProto,
                XLAWIRE_FIELD(1, all_gather_wasted_cycles),
                XLAWIRE_FIELD(2, all_reduce_wasted_cycles),
                XLAWIRE_FIELD(3, collective_broadcast_wasted_cycles),
                XLAWIRE_FIELD(4, collective_permute_wasted_cycles),
                XLAWIRE_FIELD(5, all_to_all_wasted_cycles),
                XLAWIRE_FIELD(6, ragged_all_to_all_wasted_cycles),
                XLAWIRE_FIELD(7, reduce_scatter_wasted_cycles),
                XLAWIRE_FIELD(8, send_wasted_cycles),
                XLAWIRE_FIELD(9, recv_wasted_cycles),
                XLAWIRE_FIELD(10, call_wasted_cycles),
                XLAWIRE_FIELD(11, total_wasted_cycles),
                XLAWIRE_FIELD(12, total_cycles),
                XLAWIRE_FIELD(13, memory_pressure_peak));
XLAWIRE_MESSAGE(ScheduleProto::ComputationScheduleProto,
                XLAWIRE_FIELD(1, computation_id),
                XLAWIRE_FIELD(2, instructions),
                XLAWIRE_FIELD(3, scheduler_statistics),
                XLAWIRE_FIELD(4, cycles_per_microsecond));
XLAWIRE_MESSAGE(ScheduleProto,
                XLAWIRE_FIELD(1, hlo_module),
                XLAWIRE_FIELD(2, computation_schedules));

}  // namespace xlawire::inline XLAWIRE_ABI
