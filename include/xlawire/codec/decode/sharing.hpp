// HLO repeats its shapes and metadata, so equal sub-messages of one input share one decoded struct.
#pragma once

#include <algorithm>
#include <array>
#include <bit>
#include <cstddef>
#include <cstdint>
#include <cstring>

#include "xlawire/base/short_runs.hpp"
#include "xlawire/schema/table.hpp"

namespace xlawire::inline XLAWIRE_ABI::detail {

/// Stands before the header of a shared node, whose size is that of its encoding. It has meaning
/// only during the decode.
struct alignas(kNodeAlignment) SharedSource {
  const Byte* encoding;
  const Table* table;
  std::uint32_t depth;  ///< The levels that were allowed below it.
};

inline constexpr std::size_t kSharedLead = sizeof(SharedSource) + kHeaderOnly;

XLAWIRE_INLINE SharedSource& source_of(Byte* node) noexcept {
  return *reinterpret_cast<SharedSource*>(node - kSharedLead);
}

/// Finds earlier nodes by their encoding. A new node pushes out an old one.
class SharingTable {
 public:
  /// Larger sub-messages seldom repeat, and would be slow to copy on an edit.
  static constexpr std::size_t kMaxEncoding = 1024;
  static constexpr std::size_t kSlotBits = kSmallCode ? 7 : 10;
  static constexpr std::size_t kSlots = std::size_t{1} << kSlotBits;

  SharingTable(ByteSpan input, std::uint32_t max_depth) noexcept
      : first_(input.data() + std::min(input.size(), kVectorSize)),
        rereads_left_(input.size()),
        root_child_depth_(max_depth - 1) {
    constexpr std::size_t kSmallestInput = 256;
    constexpr std::size_t kInputPerSlot = 16;
    if (input.size() < kSmallestInput) return;
    largest_ = kMaxEncoding;
    const std::size_t slots = std::min(std::bit_floor(input.size() / kInputPerSlot), kSlots);
    mask_ = slots - 1;
    std::fill_n(nodes_.begin(), slots, nullptr);
  }

  /// A box in the outermost message comes only once, and is quicker to edit if it is not shared.
  [[nodiscard]] XLAWIRE_INLINE bool accepts_padded(std::size_t size,
                                                   std::uint32_t depth) const noexcept {
    return is_from_one_to(size, largest_) && depth != root_child_depth_;
  }
  [[nodiscard]] bool accepts(const Byte* encoding, std::size_t size,
                             std::uint32_t depth) const noexcept {
    return encoding >= first_ && accepts_padded(size, depth);
  }

  /// If the input returns to a box that is shared, the decoder reads the box's first piece again.
  /// That can repeat at every level below, and take quadratic time. So sharing ends once the bytes
  /// read again add up to the size of the input.
  void note_reread(std::size_t size) noexcept {
    rereads_left_ -= std::min(size, rereads_left_);
    if (rereads_left_ == 0) largest_ = 0;
  }

  /// Where the node for an accepted encoding is, or belongs.
  XLAWIRE_INLINE Byte*& slot(const Byte* encoding, std::size_t size) noexcept {
    if constexpr (kSmallCode) {
      std::uint32_t hash = 0;
      for (std::size_t i = 0; i < size; ++i) hash = (hash + encoding[i]) * kGoldenRatio32;
      return nodes_[(hash >> (32 - kSlotBits)) & mask_];
    }
    return nodes_[static_cast<std::size_t>(sample_padded(encoding, size) >> (64 - kSlotBits)) &
                  mask_];
  }

  /// A node decoded with fewer levels to spare is known to respect the nesting limit.
  XLAWIRE_INLINE static bool matches(Byte* node, const Table& table, const Byte* encoding,
                                     std::size_t size, std::uint32_t depth) noexcept {
    if (node == nullptr || size_of(node) != size) return false;
    const SharedSource& source = source_of(node);
    if (source.table != &table || source.depth > depth) return false;
    return kSmallCode ? std::memcmp(source.encoding, encoding, size) == 0
                      : equal_padded(source.encoding, encoding, size);
  }

 private:
  const Byte* first_;  // Leaves padding before every accepted encoding.
  std::size_t largest_ = 0;
  std::size_t rereads_left_;
  std::uint32_t root_child_depth_;
  std::size_t mask_ = 0;
  std::array<Byte*, kSlots> nodes_;
};

}  // namespace xlawire::inline XLAWIRE_ABI::detail
