// Hands out the nodes of one decode or one copy, from a few blocks or from the caller's buffer.
#pragma once

#include <algorithm>
#include <cstddef>
#include <cstdint>

#include "xlawire/base/bytes.hpp"
#include "xlawire/base/error.hpp"
#include "xlawire/storage/heap/block.hpp"
#include "xlawire/storage/heap/handle.hpp"
#include "xlawire/storage/heap/node.hpp"
#include "xlawire/storage/memory.hpp"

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
    return allocate_past_window(size, bytes, lead);
  }

  /// The same for numbers and bytes. A large node gets a block of its own, so that it can be freed
  /// before the arena. Make its handle with `borrow`.
  Byte* allocate_payload(std::size_t size, std::size_t bytes, std::size_t lead) noexcept {
    if (kHasHeap && memory_.is_heap() && bytes >= BlockCache::kSmallestBlock &&
        bytes <= kMaxNodeBytes) {
      return lend(size, align_node(bytes));
    }
    return allocate(size, bytes, lead);
  }

  /// The flags of a new box that is not shared. One in a buffer is left alone until it is edited,
  /// since the buffer may be in use again by the time that the message is dropped.
  [[nodiscard]] std::uintptr_t box_flags() const noexcept {
    return memory_.is_heap() ? Handle::kUnshared : 0;
  }

  /// How many large payloads there have been.
  [[nodiscard]] std::size_t loan_count() const noexcept { return kHasHeap ? loan_count_ : 0; }

  /// Call once an array is filled, with the `loan_count` from before. Dropping it must visit its
  /// elements if a large payload lies below them.
  XLAWIRE_INLINE void note_loans(const Handle& array, std::size_t count_before) const noexcept {
    if (kHasHeap && XLAWIRE_UNLIKELY(loan_count() != count_before)) mark(array.data());
  }

  /// Where a node of up to `bytes` bytes would go, or null if that needs a new block. It may be
  /// filled before its size is known, and then be given to `commit` or be forgotten.
  XLAWIRE_INLINE Byte* peek(std::size_t bytes, std::size_t lead) const noexcept {
    if (!fits(bytes, lead)) return nullptr;
    Byte* data = window_.cursor + lead;
    if (data == nullptr) __builtin_unreachable();
    return data;
  }

  XLAWIRE_INLINE void commit(Byte* data, std::size_t size, std::size_t bytes) noexcept {
    window_.cursor = data + align_node(bytes);
    set_header(data, size, window_.header_bits);
#if XLAWIRE_SANITIZED_FILE
    // No other code relies on this gap or reuses it, so files without the sanitizer can leave it
    // out.
    if (!memory_.is_heap()) return;
    window_.cursor += std::min(kRedZone, window_.room());
    poison(data + bytes, distance(data + bytes, window_.cursor));
#endif
  }

  /// Makes a handle to one of this arena's nodes an owner.
  void adopt(Handle& handle) noexcept {
    if (handle.data() == nullptr) return;
    if (XLAWIRE_UNLIKELY(loan_count() != 0) && handle.is_on_loan()) {
      handle = handle.take();
      return;
    }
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
  /// Blocks double up to this size, and grow by an eighth from there.
  static constexpr std::size_t kLargeBlock = std::size_t{2} << 20;

  /// The part of a block that is ready to be handed out.
  struct Window {
    Byte* cursor = nullptr;
    Byte* end = nullptr;
    std::uint64_t header_bits = 0;
    Block* block = nullptr;

    [[nodiscard]] std::size_t room() const noexcept { return distance(cursor, end); }
    /// The same up to the end of the block.
    [[nodiscard]] std::size_t room_in_block() const noexcept {
      if (block == nullptr) return 0;
      const std::size_t usable = std::min(block->size, kBlockReach);
      return usable - std::min(usable, distance(block->start(), cursor));
    }
    /// Needs a block in which `needed` bytes follow the cursor.
    [[nodiscard]] Window widened(std::size_t needed) const noexcept {
      const std::size_t ready = distance(cursor, block->prefault_to(cursor + needed));
      return {cursor, cursor + std::max(needed, std::min(ready, room_in_block())), header_bits,
              block};
    }
  };

  [[nodiscard]] XLAWIRE_INLINE bool fits(std::size_t bytes, std::size_t lead) const noexcept {
    return lead + align_node(bytes) <= window_.room();
  }

  // The window is taken from the budget as a whole, and what is left of it is paid back when the
  // next one opens. So an allocation that fits the window is also within the limit.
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
  // to keep the number of blocks logarithmic. Large sizes are rounded, to suit the cache.
  [[nodiscard]] std::size_t next_block_size() const noexcept {
    if (first_ == nullptr) return sizeof(Block) + std::min(expected_, kMaxFirstBlock);
    const std::size_t growth = std::max(std::min(footprint_, kLargeBlock), footprint_ / 8);
    const std::size_t rest = expected_ - std::min(expected_, footprint_);
    const std::size_t size = std::min(std::max(rest, growth), kBlockReach / 2);
    return size < kLargeBlock ? size : (size + kLargeBlock - 1) & ~(kLargeBlock - 1);
  }

  XLAWIRE_NOINLINE Byte* allocate_past_window(std::size_t size, std::size_t bytes,
                                              std::size_t lead) noexcept {
    const std::size_t needed = lead + align_node(bytes);
    const std::size_t allowed = budget_ + window_.room();
    if (!kHasHeap || needed > allowed || !memory_.is_heap()) return fail(needed > allowed);

    const Window before = window_;
    Window next = before;
    if (needed > before.room_in_block()) {
      Block* block =
          add_block(std::max(sizeof(Block) + needed, std::min(next_block_size(), allowed)));
      if (block == nullptr) return fail(false);
      next = {block->begin(), block->begin(), reinterpret_cast<std::uintptr_t>(block) & kBlockMask,
              block};
    }
    open(next.widened(needed));
    Byte* data = window_.cursor + lead;
    commit(data, size, bytes);
    // A large node may leave less of its new block than is left of the old one.
    if (before.block != next.block && before.room_in_block() > window_.room_in_block())
      open(before);
    return data;
  }

  Block* add_block(std::size_t size) noexcept {
    Block* block = acquire_block(size);
    if (block == nullptr) return nullptr;
    footprint_ += block->size;
    if (first_ == nullptr) {
      first_ = block;
    } else {
      block->first = first_;
      block->next = std::exchange(first_->next, block);
    }
    return block;
  }

  XLAWIRE_NOINLINE Byte* lend(std::size_t size, std::size_t bytes) noexcept {
    Byte* note = allocate(0, sizeof(Loan), kHeaderOnly);
    if (note == nullptr) return nullptr;
    if (bytes > budget_ + window_.room()) return fail(true);
    Byte* start = allocate_own_block(kWithPrefix + bytes);
    if (start == nullptr) return fail(false);

    const Window window = window_;
    open({});
    budget_ -= bytes;
    open(window);

    Byte* data = start + kWithPrefix;
    set_header(data, size, static_cast<std::uint64_t>(Origin::kOwnBlock));
    Block* block = own_block_of(data);
    block->prefault_to(data + bytes);
    first_->loans = block->loans = ::new (note) Loan{block, first_->loans};
    footprint_ += block->size;
    ++loan_count_;
    return data;
  }

  Window window_;
  Memory memory_;
  std::size_t budget_;
  std::size_t expected_;
  std::size_t footprint_ = 0;
  std::size_t owners_ = 0;
  std::size_t loan_count_ = 0;
  Block* first_ = nullptr;
  ErrorCode failure_ = ErrorCode::kNone;
};

}  // namespace xlawire::inline XLAWIRE_ABI::detail
