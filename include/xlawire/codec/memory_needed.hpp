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
#include "xlawire/view/cursor.hpp"

namespace xlawire::inline XLAWIRE_ABI {
namespace detail {

class MemoryCounter {
 public:
  MemoryCounter(ByteSpan input, std::uint32_t max_depth) noexcept : sharing_(input, max_depth) {}

  /// After a failure, `code` and `fault` are set.
  std::size_t count(const Table& table, const ViewCursor& at) noexcept {
    const std::size_t exact = message(table, at);
    if (!is_reopened_ || failed(code)) return exact;
    is_pessimistic_ = true;
    return message(table, at);
  }

  ErrorCode code = ErrorCode::kNone;
  const Byte* fault = nullptr;

 private:
  /// All the nodes that a growing array leaves behind hold less than this many times its elements:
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

  std::size_t message(const Table& table, ViewCursor at) noexcept {
    std::size_t total = 0;
    Progress progress;
    for (ViewToken token; !failed(code) && at.next(token);) {
      total = saturating_add(total, field(table, progress, at, token));
    }
    return failed(at.code) ? fail(at.code, at.p) : total;
  }

  std::size_t field(const Table& table, Progress& progress, ViewCursor& at,
                    ViewToken& token) noexcept {
    const Entry* entry = find_field(table, number_of(token.tag));
    if (entry != nullptr && wire_type_of(token.tag) == wire_type_of(entry->type())) {
      if (is_array(entry->label()) || entry->type() == FieldType::kMessage) open(progress, *entry);
      return is_array(entry->label()) ? run(table, *entry, at, token)
                                      : value(table, *entry, at, token);
    }
    if (entry == nullptr || !is_array(entry->label()) ||
        wire_type_of(token.tag) != WireType::kLengthDelimited) {
      return table.keeps_unknown_fields() ? unknown(progress, at, token) : 0;
    }
    if (token.size() == 0) return 0;
    open(progress, *entry);
    const std::size_t count = room_for_packed(entry->type(), at.p - token.size(), at.p);
    if (count == 0) return fail(ErrorCode::kBadPackedField, at.p - 1);
    return array(kHeaderOnly, count, entry->value_size());
  }

  std::size_t run(const Table& table, const Entry& entry, ViewCursor& at,
                  ViewToken& token) noexcept {
    std::size_t count = 1 + count_run(at.p, at.end, token.tag);
    std::size_t total = array(is_number(entry.type()) ? kHeaderOnly : kWithPrefix, count,
                              table.element_size(entry));
    const bool is_map = entry.label() == Label::kMap;
    if (is_map && (count > 1 || is_pessimistic_)) {
      total = saturating_add(total, node(kHeaderOnly, sizeof(Decoder::PendingMap)));
    }
    do {
      total = saturating_add(total, value(table, entry, at, token));
    } while (--count != 0 && !failed(code) && at.next(token));
    return total;
  }

  std::size_t value(const Table& table, const Entry& entry, const ViewCursor& at,
                    const ViewToken& token) noexcept {
    if (is_number(entry.type())) return 0;
    if (is_text(entry.type())) return token.size() == 0 ? 0 : node(kWithPrefix, token.size() + 1);
    if (at.depth == 0) return fail(ErrorCode::kTooDeep, token.start);
    const Table& child = table.child(entry);
    const ViewCursor inner = at.enter(token, nullptr, false);
    if (entry.holds_message_in_place()) return message(child, inner);
    // A map's entry has a node even if it is empty, and is never shared.
    const bool is_box = entry.label() != Label::kMap;
    if (is_box && token.size() == 0) return 0;
    if (is_box && sharing_.accepts(inner.p, token.size(), inner.depth)) return shared(child, inner);
    return saturating_add(node(kHeaderOnly, child.size), message(child, inner));
  }

  std::size_t shared(const Table& table, const ViewCursor& at) noexcept {
    const std::size_t size = distance(at.p, at.end);
    Byte*& slot = sharing_.slot(at.p, size);
    if (!is_pessimistic_ && SharingTable::matches(slot, table, at.p, size, at.depth)) return 0;
    const std::size_t bytes = saturating_add(node(kSharedLead, table.size), message(table, at));
    // A later piece makes the decoder read this one again.
    if (is_pessimistic_) return saturating_multiply(bytes, 2);
    if (slot == nullptr) slot = reinterpret_cast<Byte*>(stubs_.data() + ++stubs_used_);
    set_header(slot, size, 0);
    Decoder::share(slot, slot, table, at.p, at.depth);
    return bytes;
  }

  std::size_t unknown(Progress& progress, const ViewCursor& at, const ViewToken& token) noexcept {
    const std::size_t size = distance(token.start, at.p);
    const std::size_t room = kMaxTagSize + size;
    if (is_pessimistic_) return array(kWithPrefix, room, 1);
    // The decoder shortens varints, which shifts the points at which it grows.
    std::array<Byte, kMaxTokenSize> shortest;
    const bool has_payload = wire_type_of(token.tag) == WireType::kLengthDelimited;
    is_reopened_ |=
        distance(shortest.data(), write_token(shortest.data(), token.tag, token.value)) !=
        size - (has_payload ? token.size() : 0);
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
  const std::size_t bytes =
      counter.count(table, {start, start, start + input.size(), nullptr, limits.max_depth});
  if (!failed(counter.code)) {
    const std::size_t taken = std::min(bytes, memory_limit(limits, input.size()));
    return saturating_add(taken, kNodeAlignment - 1);
  }
  Error error{.code = counter.code, .offset = distance(start, counter.fault)};
  error.path.root = name_of(table);
  trace_input(error.path, &table, start, start + input.size(), counter.fault, limits.max_depth);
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
