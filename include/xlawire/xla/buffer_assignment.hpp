// Where the compiler placed each value in memory.
#pragma once

#include <cstdint>

#include "xlawire/codec/fields.hpp"
#include "xlawire/xla/element_type.hpp"

namespace xlawire::inline XLAWIRE_ABI {

struct LogicalBufferProto {
  struct Location {
    String computation_name{};  ///< Retired after TensorFlow 2.4.
    String instruction_name{};
    Repeated<std::int64_t> shape_index{};
    std::int64_t instruction_id{};
    UnknownFields unknown_fields{};
  };

  std::int64_t id{};
  std::int64_t size{};
  Box<Location> defined_at{};
  std::int64_t color{};
  UnknownFields unknown_fields{};
};
XLAWIRE_MESSAGE(LogicalBufferProto::Location,
                XLAWIRE_FIELD(1, computation_name, kHot),
                XLAWIRE_FIELD(2, instruction_name, kHot),
                XLAWIRE_FIELD(3, shape_index, kHot),
                XLAWIRE_FIELD(4, instruction_id, kHot));
XLAWIRE_MESSAGE(LogicalBufferProto,
                XLAWIRE_FIELD(1, id, kHot),
                XLAWIRE_FIELD(2, size, kHot),
                XLAWIRE_FIELD(3, defined_at, kHot),
                XLAWIRE_FIELD(4, color, kHot));

struct BufferAllocationProto {
  struct Assigned {
    std::int64_t logical_buffer_id{};
    std::int64_t offset{};
    std::int64_t size{};
    PrimitiveType element_type{};
    UnknownFields unknown_fields{};
  };

  std::int64_t index{};
  std::int64_t size{};
  bool is_thread_local{};
  bool is_entry_computation_parameter{};
  std::int64_t parameter_number{};
  bool maybe_live_out{};
  std::int64_t color{};
  Repeated<Assigned> assigned{};
  Repeated<std::int64_t> parameter_shape_index{};
  bool is_tuple{};
  bool is_constant{};
  bool is_parameter_aliased_with_output{};
  UnknownFields unknown_fields{};
};
XLAWIRE_MESSAGE(BufferAllocationProto::Assigned,
                XLAWIRE_FIELD(1, logical_buffer_id, kHot),
                XLAWIRE_FIELD(2, offset, kHot),
                XLAWIRE_FIELD(3, size, kHot),
                XLAWIRE_FIELD(4, element_type, kHot));
XLAWIRE_MESSAGE(BufferAllocationProto,
                XLAWIRE_FIELD(1, index),
                XLAWIRE_FIELD(2, size),
                XLAWIRE_FIELD(3, is_thread_local),
                XLAWIRE_FIELD(5, is_entry_computation_parameter),
                XLAWIRE_FIELD(6, parameter_number),
                XLAWIRE_FIELD(7, maybe_live_out),
                XLAWIRE_FIELD(8, color),
                XLAWIRE_FIELD(9, assigned),
                XLAWIRE_FIELD(10, parameter_shape_index),
                XLAWIRE_FIELD(11, is_tuple),
                XLAWIRE_FIELD(12, is_constant),
                XLAWIRE_FIELD(13, is_parameter_aliased_with_output));

struct HeapSimulatorTrace {
  struct Event {
    enum class Kind : std::int32_t {
      kAlloc = 0,
      kFree = 1,
      kShareWith = 2,
    };

    Kind kind{};
    std::int64_t buffer_id{};
    String computation_name{};
    String instruction_name{};
    std::int64_t share_with_canonical_id{};
    UnknownFields unknown_fields{};
  };

  Repeated<Event> events{};
  bool whole_module_simulation{};
  std::int64_t buffer_allocation_index{};
  UnknownFields unknown_fields{};
};
XLAWIRE_ENUM(HeapSimulatorTrace::Event::Kind,
             {kAlloc, "ALLOC"},
             {kFree, "FREE"},
             {kShareWith, "SHARE_WITH"});
XLAWIRE_MESSAGE(HeapSimulatorTrace::Event,
                XLAWIRE_FIELD(1, kind, kHot),
                XLAWIRE_FIELD(2, buffer_id, kHot),
                XLAWIRE_FIELD(3, computation_name, kHot),
                XLAWIRE_FIELD(4, instruction_name, kHot),
                XLAWIRE_FIELD(5, share_with_canonical_id, kHot));
XLAWIRE_MESSAGE(HeapSimulatorTrace,
                XLAWIRE_FIELD(1, events),
                XLAWIRE_FIELD(2, whole_module_simulation),
                XLAWIRE_FIELD(3, buffer_allocation_index));

struct BufferAssignmentProto {
  struct BufferAlias {
    std::int64_t source_buffer_id{};
    Box<LogicalBufferProto::Location> location{};
    UnknownFields unknown_fields{};
  };

  struct PeakBuffers {
    std::int64_t index{};
    Repeated<std::int64_t> logical_buffer_ids{};
    UnknownFields unknown_fields{};
  };

  Repeated<LogicalBufferProto> logical_buffers{};
  Repeated<BufferAlias> buffer_aliases{};
  Repeated<BufferAllocationProto> buffer_allocations{};
  Repeated<HeapSimulatorTrace> heap_simulator_traces{};
  Repeated<PeakBuffers> peak_buffers{};
  UnknownFields unknown_fields{};
};
XLAWIRE_MESSAGE(BufferAssignmentProto::BufferAlias,
                XLAWIRE_FIELD(1, source_buffer_id),
                XLAWIRE_FIELD(2, location));
XLAWIRE_MESSAGE(BufferAssignmentProto::PeakBuffers,
                XLAWIRE_FIELD(1, index),
                XLAWIRE_FIELD(2, logical_buffer_ids));
XLAWIRE_MESSAGE(BufferAssignmentProto,
                XLAWIRE_FIELD(1, logical_buffers),
                XLAWIRE_FIELD(2, buffer_aliases),
                XLAWIRE_FIELD(3, buffer_allocations),
                XLAWIRE_FIELD(4, heap_simulator_traces),
                XLAWIRE_FIELD(5, peak_buffers));

struct MemoryUsageReportProto {
  struct AllocationEntry {
    std::int64_t index{};
    std::int64_t size{};
    std::int64_t cumulative_size{};
    double cumulative_percentage{};
    Repeated<String> defining_positions{};
    String hlo_text{};
    UnknownFields unknown_fields{};
  };

  struct AllocationEntryInMemorySpace {
    std::int64_t total_bytes{};
    Optional<std::int32_t> memory_space_color{};
    Repeated<AllocationEntry> allocation_entries{};
    UnknownFields unknown_fields{};
  };

  Repeated<AllocationEntryInMemorySpace> memory_space_allocation_entries{};
  UnknownFields unknown_fields{};
};
XLAWIRE_MESSAGE(MemoryUsageReportProto::AllocationEntry,
                XLAWIRE_FIELD(1, index),
                XLAWIRE_FIELD(2, size),
                XLAWIRE_FIELD(3, cumulative_size),
                XLAWIRE_FIELD(4, cumulative_percentage),
                XLAWIRE_FIELD(5, defining_positions),
                XLAWIRE_FIELD(6, hlo_text));
XLAWIRE_MESSAGE(MemoryUsageReportProto::AllocationEntryInMemorySpace,
                XLAWIRE_FIELD(1, total_bytes),
                XLAWIRE_FIELD(2, memory_space_color),
                XLAWIRE_FIELD(3, allocation_entries));
XLAWIRE_MESSAGE(MemoryUsageReportProto, XLAWIRE_FIELD(1, memory_space_allocation_entries));

}  // namespace xlawire::inline XLAWIRE_ABI
