// What the harness asks of each codec.
#pragma once

#include <chrono>
#include <cstddef>
#include <cstdint>
#include <functional>
#include <span>
#include <stdexcept>
#include <string>
#include <string_view>
#include <vector>

// The message types that are timed. A macro, since each codec spells their names its own way.
#define XLAWIRE_BENCH_TYPES(X) \
  X(HloModuleProto)            \
  X(HloProto)                  \
  X(HloInstructionProto)       \
  X(ExecuteGraphRequest)       \
  X(ExecuteResponse)           \
  X(HloSnapshot)               \
  X(CompileOptionsProto)       \
  X(HloProfilePrinterData)     \
  X(HloExecutionProfileData)

namespace bench {

enum class Work {
  kDecode,      ///< Decode, and destroy the message.
  kEncode,      ///< Encode into memory that is reused.
  kEncodedLen,  ///< Compute the encoded size.
  kEdit,        ///< Decode, change every instruction's metadata, encode and destroy.
  kCopy,        ///< Copy deeply, and destroy the copy.
  kMerge,       ///< Merge the bytes into a message decoded from them; only the merge is timed.
  kRead,        ///< Sum the common fields of every instruction.
  kBuild,       ///< Build a module field by field from an outline, encode and destroy it.
  kMemory,      ///< Decode, and return the run's gauge while the message lives.
};

/// What kEdit writes to each source_file. It also adds one to each source_line.
inline constexpr std::string_view kEditedFile = "models/edited/layers.py";

/// The common fields of a graph in standard containers, for kBuild to copy from.
struct InstructionOutline {
  std::string name, opcode, op_name;
  std::int32_t element_type;
  std::int64_t id;
  std::vector<std::int64_t> dimensions, minor_to_major, operand_ids;
};
struct ComputationOutline {
  std::string name;
  std::int64_t id, root_id;
  std::vector<InstructionOutline> instructions;
};

struct Input {
  std::string type;
  std::string bytes;
  std::vector<ComputationOutline> outline{};  ///< Filled for kBuild alone.
};

/// One run of a job.
struct Run {
  /// Set for an untimed run, in which a job that makes a message returns its encoded size.
  bool checked = false;
  double seconds = 0;
  /// What kMemory reads.
  std::size_t (*gauge)() = nullptr;

  /// Times a part of a job, for work that needs untimed preparation on every run.
  void time(const auto& part) {
    const auto start = std::chrono::steady_clock::now();
    part();
    seconds = std::chrono::duration<double>(std::chrono::steady_clock::now() - start).count();
  }
};

/// Does the work once, and throws if it fails. In a checked run all codecs must return the same.
/// A job refers to its input, and only one job exists at a time.
using Job = std::function<std::uint64_t(Run&)>;

enum class Storage {
  kHeap,    ///< A new message each time.
  kReused,  ///< One message, cleared each time.
  kArena,   ///< An arena that starts with a block of arena_block().
};

Job xlawire_job(Work work, const Input& input);
Job libprotobuf_job(Storage storage, Work work, const Input& input);
Job upb_job(Work work, const Input& input);

enum class Block {
  kLasting,  ///< For a message that lives as long as the job.
  kScratch,  ///< For what one run allocates.
};

/// Memory for a peer's arena, so large that the arena never allocates, and the same on every call.
std::span<char> arena_block(Block block);

/// Gives the peers cheaper address translation, which a program can do for an arena of its own.
void use_huge_pages_for_arena_blocks();

/// The bytes of writable memory that the process has mapped, touched or not.
std::size_t reserved_bytes();

/// The bytes of RAM that the process holds, files aside.
std::size_t resident_bytes();

inline void require(bool succeeded, const char* what) {
  if (!succeeded) throw std::runtime_error(std::string("failed to ") + what);
}

}  // namespace bench
