// Hands out the nodes of one decode or one copy, from a few blocks or from the caller's buffer.
#pragma once

#include <algorithm>
#include <cstddef>
#include <cstdint>

#include "xlawire/base/bytes.hpp"
#include "xlawire/base/error.hpp"
#include "xlawire/storage/block.hpp"
#include "xlawire/storage/handle.hpp"
#include "xlawire/storage/memory.hpp"
#include "xlawire/storage/node.hpp"

namespace xlawire::inline XLAWIRE_ABI::detail {

/// Lives for one call. Its memory passes to the handles given to `adopt`, or else is freed with it.
class Arena {
 public:
  /// Hands out at most `limit` bytes. `expected` is a guess at how many, to size the blocks by.
  Arena(Memory memory, std::size_t limit, std::size_t expected) noexcept
      : memory_(memory), budget_(limit), expected_(expected) {
    if (!memory.is_heap()) {
      const std::span<Byte> unused = memory.buffer().unused();
      open({unused.data(), unused.data() + unused.size(), std::uint64_t(Origin::kBuffer)});
    }
  }
  Arena(const Arena&) = delete;
  Arena& operator=(const Arena&) = delete;

  XLAWIRE_INLINE ~Arena() {
    if (!memory_.is_heap()) {
      Buffer& buffer = memory_.buffer();
      if (owners_ != 0) buffer.allocate(distance(buffer.unused().data(), window_.cursor));
    } else if (owners_ != 0) {
      first_->owners = owners_;
      window_.trim();
    } else if (kHasHeap && first_ != nullptr) {
      release_arena(release_blocks(first_));
    }
  }

  /// A node of `size` elements in `bytes` bytes, after `lead` bytes that end in its header. Null on
  /// failure.
  XLAWIRE_INLINE Byte* allocate(std::size_t size, std::size_t bytes, std::size_t lead) noexcept {
    if (bytes > kMaxNodeBytes) return fail(budget_ < bytes);
    if (Byte* data = peek(bytes, lead)) [[likely]] {
      commit(data, size, bytes);
      return data;
    }
    return allocate_in_new_block(size, bytes, lead, false);
  }

  /// The same for numbers and bytes. A large node gets a block of its own size, as it says nothing
  /// about how much is still to come.
  Byte* allocate_payload(std::size_t size, std::size_t bytes, std::size_t lead) noexcept {
    if (memory_.is_heap() && bytes >= BlockCache::kSmallestBlock && bytes <= kMaxNodeBytes &&
        !fits(bytes, lead)) {
      return allocate_in_new_block(size, bytes, lead, true);
    }
    return allocate(size, bytes, lead);
  }

  /// Where a node of up to `bytes` bytes would go, or null if that needs a new block. It may be
  /// filled before its size is known, and then be given to `commit` or be forgotten.
  XLAWIRE_INLINE Byte* peek(std::size_t bytes, std::size_t lead) const noexcept {
    if (!fits(bytes, lead)) return nullptr;
    if (red_zone() != 0) unpoison(window_.cursor, lead + bytes);
    Byte* data = window_.cursor + lead;
    if (data == nullptr) __builtin_unreachable();
    return data;
  }

  XLAWIRE_INLINE void commit(Byte* data, std::size_t size, std::size_t bytes) noexcept {
    window_.cursor = data + align_node(bytes) + red_zone();
    set_header(data, size, window_.header_bits);
    if (red_zone() != 0) poison(data + bytes, distance(data + bytes, window_.cursor));
  }

  /// Makes a handle to one of this arena's nodes an owner.
  void adopt(Handle& handle) noexcept {
    if (handle.data() == nullptr) return;
    if (memory_.is_heap()) handle.set(Handle::kOwner);
    ++owners_;
  }

  /// Keeps the arena of `node` alive as long as this one. Needs a heap arena that has allocated.
  void keep_alive(Byte* node) noexcept {
    first_->kept_alive = arena_of(node);
    retain_arena(first_->kept_alive);
  }

  /// The heap memory that the blocks take.
  [[nodiscard]] std::size_t footprint() const noexcept { return footprint_; }

  /// Why the last allocation failed.
  [[nodiscard]] ErrorCode failure() const noexcept { return failure_; }

 private:
  static constexpr std::size_t kMaxFirstBlock = std::size_t{32} << 10;

  struct Window {
    Byte* cursor = nullptr;
    Byte* end = nullptr;
    std::uint64_t header_bits = 0;
    Block* block = nullptr;

    [[nodiscard]] std::size_t room() const noexcept { return distance(cursor, end); }
    void trim() const noexcept {
      if (kHasHeap && block != nullptr && block->has_new_huge_pages) trim_huge_page(block, cursor);
    }
  };

  [[nodiscard]] std::size_t red_zone() const noexcept { return memory_.is_heap() ? kRedZone : 0; }

  [[nodiscard]] XLAWIRE_INLINE bool fits(std::size_t bytes, std::size_t lead) const noexcept {
    return lead + align_node(bytes) + red_zone() <= window_.room();
  }

  // The open window is paid for in advance, so that the fast path checks only one bound.
  void open(Window window) noexcept {
    budget_ += window_.room();
    window_ = window;
    window_.end = window.cursor + std::min(window.room(), budget_);
    budget_ -= window_.room();
  }

  Byte* fail(bool over_limit) noexcept {
    failure_ = over_limit ? ErrorCode::kMemoryLimit : ErrorCode::kOutOfMemory;
    return nullptr;
  }

  // A modest first block, which is all that tensors need; then the rest of the guess; then enough
  // to keep the number of blocks logarithmic.
  [[nodiscard]] std::size_t next_block_size() const noexcept {
    if (first_ == nullptr) return sizeof(Block) + std::min(expected_, kMaxFirstBlock);
    const std::size_t growth = std::max(std::min(footprint_, kHugePage), footprint_ / 8);
    const std::size_t rest = expected_ - std::min(expected_, footprint_);
    const std::size_t size = std::min(std::max(rest, growth), kBlockReach / 2);
    return size < kHugePage ? size : (size + kHugePage - 1) & ~(kHugePage - 1);
  }

  XLAWIRE_NOINLINE Byte* allocate_in_new_block(std::size_t size, std::size_t bytes,
                                               std::size_t lead, bool exact) noexcept {
    const std::size_t needed = lead + align_node(bytes) + kRedZone;
    const std::size_t allowed = budget_ + window_.room();
    if (!kHasHeap || needed > allowed || !memory_.is_heap()) return fail(needed > allowed);

    const std::size_t wanted = exact ? 0 : std::min(next_block_size(), allowed);
    Block* block = acquire_block(std::max(sizeof(Block) + needed, wanted));
    if (block == nullptr) return fail(false);
    footprint_ += block->size;
    if (first_ == nullptr) {
      first_ = block;
    } else {
      block->first = first_;
      block->next = std::exchange(first_->next, block);
    }

    Window left = window_;
    const std::size_t usable = std::min(block->size, kBlockReach) - sizeof(Block);
    open({block->begin(), block->begin() + std::max(usable, needed),
          reinterpret_cast<std::uintptr_t>(block) & kBlockMask, block});
    Byte* data = peek(bytes, lead);
    commit(data, size, bytes);
    if (left.room() > window_.room()) open(std::exchange(left, window_));
    left.trim();
    return data;
  }

  Window window_;
  Memory memory_;
  std::size_t budget_;
  std::size_t expected_;
  std::size_t footprint_ = 0;
  std::size_t owners_ = 0;
  Block* first_ = nullptr;
  ErrorCode failure_ = ErrorCode::kNone;
};

}  // namespace xlawire::inline XLAWIRE_ABI::detail
