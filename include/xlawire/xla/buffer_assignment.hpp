// Where the compiler placed each value in memory.
#pragma once

#include <cstdint>

#include "xlawire/xla/element_type.hpp"
#include "xlawire/xla/package.hpp"

namespace xlawire::inline XLAWIRE_ABI {

/// One value that needs memory.
struct LogicalBufferProto {
  /// An instruction's result, or a part of it.
  struct Location {
    String computation_name{};             ///< Retired after TensorFlow 2.4.
    String instruction_name{};             ///< Superseded by `instruction_id`.
    Repeated<std::int64_t> shape_index{};  ///< Path through nested tuples in the result.
    std::int64_t instruction_id{};
    UnknownFields unknown_fields{};
  };

  std::int64_t id{};
  std::int64_t size{};  ///< In bytes.
  Box<Location> defined_at{};
  std::int64_t color{};  ///< Only buffers of one colour can share an allocation.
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

/// One block of memory, and the values that live in it at one time or another.
struct BufferAllocationProto {
  /// The place of one value in the block, in bytes.
  struct Assigned {
    std::int64_t logical_buffer_id{};
    std::int64_t offset{};
    std::int64_t size{};
    PrimitiveType element_type{};
    UnknownFields unknown_fields{};
  };

  /// Its position in `BufferAssignmentProto::buffer_allocations`.
  std::int64_t index{};

  /// In bytes.
  std::int64_t size{};

  bool is_thread_local{};
  bool is_entry_computation_parameter{};

  /// Valid if `is_entry_computation_parameter`, like `parameter_shape_index`.
  std::int64_t parameter_number{};

  /// It may hold part of the program's result.
  bool maybe_live_out{};

  /// The `LogicalBufferProto::color` of its values.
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

/// The allocations and frees that the compiler played through to pack values into one block.
struct HeapSimulatorTrace {
  /// One step, with the instruction that caused it.
  struct Event {
    /// What happens to the buffer.
    enum class Kind : std::int32_t {
      kAlloc = 0,
      kFree = 1,
      kShareWith = 2,  ///< It begins to live in the memory of another buffer.
    };

    Kind kind{};
    std::int64_t buffer_id{};  ///< A `LogicalBufferProto::id`.
    String computation_name{};
    String instruction_name{};
    std::int64_t share_with_canonical_id{};  ///< For `kShareWith`: the buffer that has the memory.
    UnknownFields unknown_fields{};
  };

  Repeated<Event> events{};
  bool whole_module_simulation{};
  std::int64_t buffer_allocation_index{};  ///< That block's `BufferAllocationProto::index`.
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

/// The memory plan of a compiled module.
struct BufferAssignmentProto {
  /// A further place at which a buffer appears.
  struct BufferAlias {
    std::int64_t source_buffer_id{};  ///< A `LogicalBufferProto::id`.
    Box<LogicalBufferProto::Location> location{};
    UnknownFields unknown_fields{};
  };

  /// The buffers that are live when one allocation is fullest. Each allocation has an entry.
  struct PeakBuffers {
    std::int64_t index{};  ///< The `BufferAllocationProto::index` of that allocation.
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

/// A module's allocations by size: the content of `*-memory-usage-report.pb`.
struct MemoryUsageReportProto {
  /// One allocation. Sizes are in bytes.
  struct AllocationEntry {
    std::int64_t index{};
    std::int64_t size{};
    std::int64_t cumulative_size{};         ///< Of this entry and those before it.
    double cumulative_percentage{};         ///< That over `total_bytes`: from 0 to 1, not to 100.
    Repeated<String> defining_positions{};  ///< The instructions whose results it holds.
    String hlo_text{};                      ///< A table of its contents, for people to read.
    UnknownFields unknown_fields{};
  };

  /// The allocations in one memory space, largest first.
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
