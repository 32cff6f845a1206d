// `memory_needed`: how large a `Buffer` an input takes to decode. Included on request.
//
// It follows the decoder's allocations, with the decoder's own sharing table. That is exact until
// the input returns to an array or a sub-message, which the decoder then grows or unshares
// depending on all that came before. For such input a second pass assumes the worst of each field.
#pragma once

#include <algorithm>
#include <array>
#include <cstddef>
#include <cstdint>

#include "xlawire/base/result.hpp"
#include "xlawire/codec/decode.hpp"
#include "xlawire/codec/decode/sharing.hpp"
#include "xlawire/schema/field_walk.hpp"

namespace xlawire::inline XLAWIRE_ABI {
namespace detail {

class MemoryCounter {
 public:
  MemoryCounter(ByteSpan input, std::uint32_t max_depth) noexcept : sharing_(input, max_depth) {}

  /// After a failure, `code` and `fault` are set.
  std::size_t count(const Table& table, ByteSpan input, std::uint32_t depth) noexcept {
    const std::size_t exact = message(table, input, depth);
    if (!is_reopened_ || failed(code)) return exact;
    is_pessimistic_ = true;
    return message(table, input, depth);
  }

  ErrorCode code = ErrorCode::kNone;
  const Byte* fault = nullptr;

 private:
  /// All the nodes that a growing array goes through hold less than this many times its elements:
  /// each is at most twice the size at the time, and that doubles at every other step.
  static constexpr std::size_t kWorstGrowth = 8;

  /// Stands in for a shared node, of which the table reads only the lead.
  struct Stub {
    SharedSource source;
    std::uint64_t header;
  };
  static_assert(sizeof(Stub) == kSharedLead);

  /// What the decoder would find in the struct.
  struct Progress {
    const Entry* last_opened = nullptr;
    std::size_t unknown_size = 0;
    std::size_t unknown_capacity = 0;
  };

  static std::size_t node(std::size_t lead, std::size_t bytes) noexcept {
    return bytes > kMaxNodeBytes ? kSizeMax : lead + align_node(bytes);
  }

  [[nodiscard]] std::size_t array(std::size_t lead, std::size_t count,
                                  std::size_t width) const noexcept {
    const std::size_t bytes = saturating_multiply(count, width);
    if (!is_pessimistic_) return node(lead, bytes);
    return node(kWithPrefix + kNodeAlignment, saturating_multiply(bytes, kWorstGrowth));
  }

  std::size_t fail(ErrorCode why, const Byte* where) noexcept {
    if (!failed(code)) {
      code = why;
      fault = where;
    }
    return 0;
  }

  void open(Progress& progress, const Entry& field) noexcept {
    is_reopened_ |= progress.last_opened != nullptr && progress.last_opened >= &field;
    progress.last_opened = &field;
  }

  std::size_t message(const Table& table, ByteSpan bytes, std::uint32_t depth) noexcept {
    std::size_t total = 0;
    Progress progress;
    FieldWalk walk(table, bytes, depth);
    for (WalkedField field; !failed(code) && walk.next(field);) {
      std::size_t needed = 0;
      if (field.role == Role::kUnknown) {
        needed = table.keeps_unknown_fields() ? unknown(progress, field) : 0;
      } else if (field.role == Role::kPacked) {
        needed = packed(progress, field);
      } else if (is_array(field.entry->label())) {
        open(progress, *field.entry);
        needed = run(table, walk, field, depth);
      } else {
        if (field.is_message()) open(progress, *field.entry);
        needed = value(table, field, depth);
      }
      total = saturating_add(total, needed);
    }
    return failed(walk.error()) ? fail(walk.error(), walk.rest().data()) : total;
  }

  std::size_t packed(Progress& progress, const WalkedField& field) noexcept {
    if (field.size() == 0) return 0;
    open(progress, *field.entry);
    const std::size_t count =
        room_for_packed(field.entry->type(), field.payload().data(), field.end);
    if (count == 0) return fail(ErrorCode::kBadPackedField, field.end - 1);
    return array(kHeaderOnly, count, field.entry->value_size());
  }

  /// The elements from `field` on that follow each other, which get one node.
  std::size_t run(const Table& table, FieldWalk& walk, WalkedField& field,
                  std::uint32_t depth) noexcept {
    const Entry& entry = *field.entry;
    std::size_t count = 1 + count_run(field.end, field.end + walk.rest().size(), field.tag);
    std::size_t total = array(is_number(entry.type()) ? kHeaderOnly : kWithPrefix, count,
                              table.element_size(entry));
    const bool is_map = entry.label() == Label::kMap;
    if (is_map && (count > 1 || is_pessimistic_)) {
      total = saturating_add(total, node(kHeaderOnly, sizeof(Decoder::PendingMap)));
    }
    do {
      total = saturating_add(total, value(table, field, depth));
    } while (--count != 0 && !failed(code) && walk.next(field));
    return total;
  }

  std::size_t value(const Table& table, const WalkedField& field, std::uint32_t depth) noexcept {
    const Entry& entry = *field.entry;
    if (is_number(entry.type())) return 0;
    const ByteSpan payload = field.payload();
    if (is_text(entry.type())) return payload.empty() ? 0 : node(kWithPrefix, payload.size() + 1);
    if (depth == 0) return fail(ErrorCode::kTooDeep, field.start);
    const Table& child = table.child(entry);
    if (entry.holds_message_in_place()) return message(child, payload, depth - 1);
    // A map's entry has a node even if it is empty, and is never shared.
    const bool is_box = entry.label() != Label::kMap;
    if (is_box && payload.empty()) return 0;
    if (is_box && sharing_.accepts(payload.data(), payload.size(), depth - 1)) {
      return shared(child, payload, depth - 1);
    }
    return saturating_add(node(kHeaderOnly, child.size), message(child, payload, depth - 1));
  }

  std::size_t shared(const Table& table, ByteSpan encoding, std::uint32_t depth) noexcept {
    const Byte* p = encoding.data();
    Byte*& slot = sharing_.slot(p, encoding.size());
    if (!is_pessimistic_ && SharingTable::matches(slot, table, p, encoding.size(), depth)) return 0;
    const std::size_t bytes =
        saturating_add(node(kSharedLead, table.size), message(table, encoding, depth));
    // A later piece makes the decoder read this one again.
    if (is_pessimistic_) return saturating_multiply(bytes, 2);
    if (slot == nullptr) slot = reinterpret_cast<Byte*>(stubs_.data() + ++stubs_used_);
    set_header(slot, encoding.size(), 0);
    Decoder::share(slot, slot, table, p, depth);
    return bytes;
  }

  std::size_t unknown(Progress& progress, const Token& field) noexcept {
    const std::size_t size = distance(field.start, field.end);
    const std::size_t room = kMaxTagSize + size;
    if (is_pessimistic_) return array(kWithPrefix, room, 1);
    // The decoder shortens varints, which shifts the points at which it grows.
    is_reopened_ |= !is_in_shortest_form(field);
    const std::size_t before = std::exchange(progress.unknown_size, progress.unknown_size + size);
    if (room <= progress.unknown_capacity - before) return 0;
    progress.unknown_capacity = grown_capacity(before, room);
    return node(kWithPrefix, saturating_add(progress.unknown_capacity, 1));
  }

  SharingTable sharing_;
  std::array<Stub, SharingTable::kSlots> stubs_;
  std::size_t stubs_used_ = 0;
  bool is_reopened_ = false;
  bool is_pessimistic_ = false;
};

inline Result<std::size_t> count_memory(const Table& table, ByteSpan input,
                                        const Limits& limits) noexcept {
  // Padding decides which sub-messages are shared.
  const PaddedInput padded(input);
  const Byte* start = padded.from_input(input.data());
  MemoryCounter counter(padded.readable(), limits.max_depth);
  const std::size_t bytes = counter.count(table, {start, input.size()}, limits.max_depth);
  if (!failed(counter.code)) {
    const std::size_t taken = std::min(bytes, memory_limit(limits, input.size()));
    return saturating_add(taken, kNodeAlignment - 1);
  }
  Error error{.code = counter.code, .offset = distance(start, counter.fault)};
  error.path.root = name_of(table);
  trace_input(error.path, &table, {start, input.size()}, counter.fault, limits.max_depth);
  return error;
}

}  // namespace detail

/// The size of a `Buffer`, at any alignment, that `decode<M>` will not find too small. For what
/// encoders write it is seven more than `Buffer::used` will be; for input that returns to a field
/// it is an upper bound. It holds for this build alone. Values are not checked, so `decode` may
/// still refuse the input.
template <Message M, ByteRange R>
Result<std::size_t> memory_needed(R&& input, const Limits& limits = {}) noexcept {
  return detail::count_memory(detail::table_of<M>(), detail::byte_span(input), limits);
}

}  // namespace xlawire::inline XLAWIRE_ABI
