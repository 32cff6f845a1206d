// The decoder: reads any field of any message, by its table, into an arena.
//
// Throughout, `depth` is the number of levels still allowed below the message at hand, and a
// function that returns a cursor returns null on failure.
#pragma once

#include <cstddef>
#include <cstdint>
#include <cstring>
#include <new>

#include "xlawire/base/error.hpp"
#include "xlawire/codec/decode/map_order.hpp"
#include "xlawire/codec/decode/sharing.hpp"
#include "xlawire/schema/field_walk.hpp"
#include "xlawire/storage/heap/arena.hpp"
#include "xlawire/wire/field.hpp"
#include "xlawire/wire/packed.hpp"
#include "xlawire/wire/utf8.hpp"

namespace xlawire::inline XLAWIRE_ABI::detail {

class Decoder;

/// Messages that follow each other in one field.
struct Batch {
  std::uint32_t count;
  std::uint32_t depth;
};

/// Each table of a decode carries its message's shortcut: a function that reads a batch into memory
/// that holds nothing yet. It is given the first payload, and returns the end of the last. It needs
/// the tags and lengths between them to be valid, and `kVectorSize` readable bytes on both sides.
struct Decoding {
  using Extra = const Byte* (*)(Decoder&, Byte* first, const Byte* p, const Byte* end, Batch,
                                const Table&) noexcept;
  template <class M>
  static consteval Extra extra();
};

class Decoder {
 public:
  Decoder(Memory memory, std::size_t limit, std::size_t expected, ByteSpan input,
          std::uint32_t max_depth) noexcept
      : arena_(memory, limit, expected), input_(input), sharing_(input, max_depth) {}

  [[nodiscard]] Arena& arena() noexcept { return arena_; }

  /// Decodes the fields from `p` to `end` into memory that holds nothing yet.
  [[gnu::always_inline]] bool read_message(const Table& table, Byte* message, const Byte* p,
                                           const Byte* end, std::uint32_t depth) noexcept {
    if constexpr (!kSmallCode) {
      if (is_padded(p, end)) return read_batch(table, message, 1, p, end, depth) != nullptr;
    }
    std::memset(message, 0, table.size);
    return read_fields(table, message, p, end, depth);
  }

  /// Merges the fields from `p` to `end` into `message`, whose nodes must all be this decoder's.
  XLAWIRE_NOINLINE bool read_fields(const Table& table, Byte* message, const Byte* p,
                                    const Byte* end, std::uint32_t depth) noexcept {
    while (p != end) {
      p = read_field(table, message, p, end, depth, 0);
      if (p == nullptr) return false;
    }
    return true;
  }

  /// Reads the field at `p`, or the run of elements that it starts. If `tag` is not zero, it stands
  /// in for a tag before `p`.
  XLAWIRE_NOINLINE const Byte* read_one(const Table& table, Byte* message, const Byte* p,
                                        const Byte* end, std::uint32_t depth,
                                        std::uint32_t tag = 0) noexcept {
    return read_field(table, message, p, end, depth, tag);
  }

  /// Call once, after the last field.
  void finish() noexcept {
    for (const PendingMap* map = maps_; map != nullptr; map = map->next) {
      order_map(map->key_type, map->array);
    }
  }

  [[nodiscard]] ErrorCode error() const noexcept { return error_; }
  [[nodiscard]] const Byte* fault() const noexcept { return fault_; }

 private:
  friend struct FieldShortcuts;
  friend class MemoryCounter;  // Follows every allocation here.

  /// Maps are sorted once, at the end, however often the input returns to them.
  struct PendingMap {
    Byte* array;
    const PendingMap* next;
    FieldType key_type;
  };

  [[nodiscard]] XLAWIRE_INLINE bool is_padded(const Byte* p, const Byte* end) const noexcept {
    return distance(input_.data(), p) >= kVectorSize &&
           distance(end, input_.data() + input_.size()) >= kVectorSize;
  }

  XLAWIRE_INLINE const Byte* read_batch(const Table& table, Byte* first, std::uint32_t count,
                                        const Byte* p, const Byte* end,
                                        std::uint32_t depth) noexcept {
    return extra_of<Decoding>(table)(*this, first, p, end, {count, depth}, table);
  }

  XLAWIRE_COLD bool fail(ErrorCode code, const Byte* where) noexcept {
    error_ = code;
    fault_ = where;
    return false;
  }
  bool check(ErrorCode code, const Byte* where) noexcept {
    return !failed(code) || fail(code, where);
  }
  bool allocated(const Byte* node, const Byte* where) noexcept {
    return node != nullptr || fail(arena_.failure(), where);
  }

  XLAWIRE_INLINE const Byte* read_field(const Table& table, Byte* message, const Byte* p,
                                        const Byte* end, std::uint32_t depth,
                                        std::uint32_t tag) noexcept {
    XLAWIRE_TAKEN("general decode");
    const Byte* start = p;
    std::uint64_t value = 0;
    ErrorCode code = tag == 0 ? read_tag(p, end, tag) : ErrorCode::kNone;
    if (!failed(code)) code = read_value(p, end, wire_type_of(tag), value);
    if (!check(code, p)) return nullptr;
    const auto token = [&] { return Token{{tag, value}, start, p}; };

    const Entry* field = find_field(table, number_of(tag));
    const Role role = role_of(field, tag);
    if (role == Role::kUnknown) return read_unknown(table, message, token(), end, depth);
    Byte* member = message + field->offset;
    if (role == Role::kPacked) {
      return read_packed(field->type(), handle_at(member), token()) ? p : nullptr;
    }
    if (is_array(field->label()))
      return read_run(table, *field, handle_at(member), token(), end, depth);

    if (field->present_as != 0) {
      Byte& presence = message[field->presence_offset()];
      // The old case's nodes are the arena's, so forgetting them is enough.
      if (field->label() == Label::kCase && presence != field->present_as)
        store<std::uint64_t>(member, 0);
      presence = field->present_as;
    }
    if (is_number(field->type())) {
      store_number(field->type(), member, value);
      return p;
    }
    return read_delimited(table, *field, member, token(), depth) ? p : nullptr;
  }

  /// Reads a string or a message into a member or an element.
  bool read_delimited(const Table& table, const Entry& field, Byte* to, const Token& token,
                      std::uint32_t depth) noexcept {
    if (is_text(field.type()))
      return read_text(field.type(), handle_at(to), token.payload().data(), token.size());
    if (depth == 0) return fail(ErrorCode::kTooDeep, token.start);
    const Table& child = table.child(field);
    if (field.label() == Label::kAlways)
      return read_fields(child, to, token.payload().data(), token.end, depth - 1);
    if (field.label() == Label::kRepeated)
      return read_message(child, to, token.payload().data(), token.end, depth - 1);
    return read_box(child, handle_at(to), token.payload().data(), token.size(), depth - 1);
  }

  XLAWIRE_NOINLINE bool read_text(FieldType type, Handle& handle, const Byte* p,
                                  std::size_t size) noexcept {
    handle = Handle();
    if (size == 0) return true;
    Byte* node = arena_.allocate_payload(size, size + 1, kWithPrefix);
    if (!allocated(node, p - 1)) return false;
    bool is_ascii = false;
    if (!kSmallCode && size <= kMaxPaddedCopy && distance(input_.data(), p + size) >= kVectorSize) {
      // A short copy starts before the data, in the header.
      const std::uint64_t header = header_of(node);
      is_ascii = copy_padded(node, p, size);
      store(node - kHeaderOnly, header);
    } else {
      std::memcpy(node, p, size);
    }
    node[size] = 0;
    handle = borrow(node);
    if (is_ascii || type == FieldType::kBytes) return true;
    const Byte* invalid = find_invalid_utf8(p, p + size);
    return invalid == p + size || fail(ErrorCode::kInvalidUtf8, invalid);
  }

  /// `depth` is already that of the boxed message.
  XLAWIRE_NOINLINE bool read_box(const Table& table, Handle& box, const Byte* p, std::size_t size,
                                 std::uint32_t depth) noexcept {
    if (size == 0) {
      if (!box) box = Handle(nullptr, Handle::kShared);
      return true;
    }
    if (box.has_node() && !box.has(Handle::kShared))
      return read_fields(table, box.data(), p, p + size, depth);
    Byte** slot = nullptr;
    ByteSpan first(p, size);
    if (box.has_node()) {
      // A shared struct is never written. Decoding its bytes again gives this box its own.
      first = {source_of(box.data()).encoding, size_of(box.data())};
      sharing_.note_reread(first.size());
    } else if (sharing_.accepts(p, size, depth)) {
      slot = &sharing_.slot(p, size);
      if (SharingTable::matches(*slot, table, p, size, depth)) {
        box = Handle(*slot, Handle::kShared);
        return true;
      }
    }
    box = read_new_box(table, slot, first.data(), first.size(), depth);
    return box && (first.data() == p || read_fields(table, box.data(), p, p + size, depth));
  }

  /// Shares the struct if there is a `slot`. Returns an absent box on failure.
  XLAWIRE_INLINE_IF_SMALL Handle read_new_box(const Table& table, Byte** slot, const Byte* p,
                                              std::size_t size, std::uint32_t depth) noexcept {
    Byte* node = slot != nullptr ? arena_.allocate(size, table.size, kSharedLead)
                                 : arena_.allocate(0, table.size, kHeaderOnly);
    if (!allocated(node, p - 1) || !read_message(table, node, p, p + size, depth)) return {};
    if (slot == nullptr) return Handle(node, arena_.box_flags());
    share(*slot, node, table, p, depth);
    return Handle(node, Handle::kShared);
  }

  static void share(Byte*& slot, Byte* node, const Table& table, const Byte* encoding,
                    std::uint32_t depth) noexcept {
    ::new (&source_of(node)) SharedSource{encoding, &table, depth};
    slot = node;
  }

  /// Adds `extra` elements to an array and returns the first, or null. The first run gets an exact
  /// node; later ones double it, so that interleaved fields stay linear.
  XLAWIRE_INLINE Byte* extend(Handle& array, std::size_t extra, std::size_t width,
                              bool holds_numbers) noexcept {
    if (array) return regrow(array, extra, width, holds_numbers);
    const std::size_t bytes = saturating_multiply(extra, width);
    Byte* node = holds_numbers ? arena_.allocate_payload(extra, bytes, kHeaderOnly)
                               : arena_.allocate(extra, bytes, kWithPrefix);
    if (node != nullptr && !holds_numbers) set_prefix(node, 0);
    array = holds_numbers ? borrow(node) : Handle(node);
    return node;
  }

  /// Leaves room for a string's terminator.
  XLAWIRE_NOINLINE Byte* regrow(Handle& array, std::size_t extra, std::size_t width,
                                bool holds_numbers) noexcept {
    const std::size_t size = array.size();
    if (extra > array.capacity() - size) {
      const std::size_t capacity = grown_capacity(size, extra);
      const std::size_t bytes = saturating_add(saturating_multiply(capacity, width), 1);
      Byte* node = kHasHeap && holds_numbers ? arena_.allocate_payload(0, bytes, kWithPrefix)
                                             : arena_.allocate(0, bytes, kWithPrefix);
      if (node == nullptr) return nullptr;
      make_growable(node, capacity);
      if (array) std::memcpy(node, array.data(), size * width);
      array.replace(borrow(node));
    }
    set_size(array.data(), size + extra);
    return array.data() + size * width;
  }

  /// Reads `token` and the fields of the same tag that follow it, with one allocation.
  XLAWIRE_NOINLINE const Byte* read_run(const Table& table, const Entry& field, Handle& array,
                                        Token token, const Byte* end,
                                        std::uint32_t depth) noexcept {
    const std::size_t count = 1 + count_run(token.end, end, token.tag);
    const std::size_t width = table.element_size(field);
    const Byte* before = array.data();
    const std::size_t earlier = array.size();
    Byte* element = extend(array, count, width, is_number(field.type()));
    if (!allocated(element, token.start)) return nullptr;
    if (field.label() == Label::kMap && array.data() != before && earlier + count > 1) {
      Byte* note = arena_.allocate(0, sizeof(PendingMap), kHeaderOnly);
      if (!allocated(note, token.start)) return nullptr;
      maps_ = ::new (note) PendingMap{array.data(), maps_, table.child(field).entries[0].type()};
    }

    const std::size_t loans = arena_.loan_count();
    for (std::size_t i = 0;; element += width) {
      if (is_number(field.type())) {
        store_number(field.type(), element, token.value);
      } else if (field.label() != Label::kMap) {
        if (!read_delimited(table, field, element, token, depth)) return nullptr;
      } else if (!read_entry(table.child(field), handle_at(element), earlier + i, token, depth)) {
        return nullptr;
      }
      if (++i == count) break;
      token.start = token.end;
      read_token(token.end, end, token);  // Counting has checked it.
    }
    arena_.note_loans(array, loans);
    return token.end;
  }

  /// The node's size is the entry's position, by which the last of equal keys wins.
  bool read_entry(const Table& table, Handle& handle, std::size_t position, const Token& token,
                  std::uint32_t depth) noexcept {
    Byte* entry = arena_.allocate(position, table.size, kHeaderOnly);
    if (!allocated(entry, token.start)) return false;
    handle = Handle(entry);
    if (depth == 0) return fail(ErrorCode::kTooDeep, token.start);
    return read_message(table, entry, token.payload().data(), token.end, depth - 1);
  }

  XLAWIRE_NOINLINE bool read_packed(FieldType type, Handle& array, const Token& token) noexcept {
    if (token.size() == 0) return true;
    const Byte* p = token.payload().data();
    const std::size_t count = room_for_packed(type, p, token.end);
    if (count == 0) return fail(ErrorCode::kBadPackedField, token.end - 1);
    Byte* out = extend(array, count, width_of(type), true);
    if (!allocated(out, token.start)) return false;
    const ErrorCode code = detail::read_packed(type, p, token.end, out);
    if (type == FieldType::kBool) set_size(array.data(), distance(array.data(), out));
    return check(code, p);
  }

  /// Keeps the field with its shortest varints, as libprotobuf does.
  XLAWIRE_NOINLINE const Byte* read_unknown(const Table& table, Byte* message, Token token,
                                            const Byte* end, std::uint32_t depth) noexcept {
    const Byte* stop = token.end;
    const ErrorCode code = skip_group(stop, end, token.tag, depth);
    if (failed(code)) {
      // These faults leave the cursor just past the tag or field that is to blame, but an error's
      // offset must lie in that field.
      if (stop == end || code == ErrorCode::kBadGroup || code == ErrorCode::kTooDeep) {
        stop = stop == token.end ? token.start : stop - 1;
      }
      fail(code, stop);
      return nullptr;
    }
    if (!table.keeps_unknown_fields()) return stop;

    Handle& unknown = handle_at(message + table.unknown_offset);
    Byte* out = regrow(unknown, kMaxTagSize + distance(token.start, stop), 1, true);
    if (!allocated(out, token.start)) return nullptr;
    for (;; read_token(token.end, stop, token)) {
      out = write_token(out, token.tag, token.value);
      if (token.is_delimited()) {
        std::memcpy(out, token.payload().data(), token.size());
        out += token.size();
      }
      if (token.end == stop) break;
    }
    *out = 0;
    set_size(unknown.data(), distance(unknown.data(), out));
    return stop;
  }

  Arena arena_;
  ByteSpan input_;
  const PendingMap* maps_ = nullptr;
  const Byte* fault_ = nullptr;
  ErrorCode error_ = ErrorCode::kNone;
  SharingTable sharing_;
};

}  // namespace xlawire::inline XLAWIRE_ABI::detail
