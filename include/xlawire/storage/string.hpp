// `string` and `bytes` fields.
#pragma once

#include <algorithm>
#include <compare>
#include <concepts>
#include <cstddef>
#include <cstring>
#include <initializer_list>
#include <iosfwd>
#include <iterator>
#include <span>
#include <string>
#include <string_view>

#include "xlawire/base/bytes.hpp"
#include "xlawire/base/check.hpp"
#include "xlawire/storage/heap/handle.hpp"
#include "xlawire/storage/memory.hpp"

namespace xlawire::inline XLAWIRE_ABI {

template <class T>
concept StringLike = std::convertible_to<const T&, std::string_view>;

/// The everyday interface of `std::string` in one word. Every edit accepts a part of the string
/// itself. The edits that take a `Memory` return false, and change nothing, if it is full.
template <bool IsUtf8>
class BasicString {
  using View = std::string_view;

 public:
  using value_type = char;
  using size_type = std::size_t;
  using difference_type = std::ptrdiff_t;
  using reference = char&;
  using const_reference = const char&;
  using iterator = char*;
  using const_iterator = const char*;
  static constexpr size_type npos = View::npos;

  constexpr BasicString() = default;
  BasicString(BasicString&& other) noexcept : handle_(other.handle_.take()) {}
  BasicString& operator=(BasicString&& other) noexcept {
    handle_.replace(other.handle_.take());
    return *this;
  }
  constexpr ~BasicString() { handle_.release(); }

  [[nodiscard]] size_type size() const noexcept { return handle_.size(); }
  [[nodiscard]] size_type length() const noexcept { return size(); }
  [[nodiscard]] size_type capacity() const noexcept { return handle_.capacity(); }
  [[nodiscard]] bool empty() const noexcept { return size() == 0; }

  [[nodiscard]] const char* c_str() const noexcept XLAWIRE_LIFETIMEBOUND {
    return handle_ ? chars() : no_text();
  }
  [[nodiscard]] const char* data() const noexcept XLAWIRE_LIFETIMEBOUND { return c_str(); }
  [[nodiscard]] char* data() noexcept XLAWIRE_LIFETIMEBOUND { return const_cast<char*>(c_str()); }
  [[nodiscard]] const char* begin() const noexcept XLAWIRE_LIFETIMEBOUND { return data(); }
  [[nodiscard]] const char* end() const noexcept XLAWIRE_LIFETIMEBOUND { return data() + size(); }
  [[nodiscard]] char* begin() noexcept XLAWIRE_LIFETIMEBOUND { return data(); }
  [[nodiscard]] char* end() noexcept XLAWIRE_LIFETIMEBOUND { return data() + size(); }
  [[nodiscard]] const char* cbegin() const noexcept XLAWIRE_LIFETIMEBOUND { return begin(); }
  [[nodiscard]] const char* cend() const noexcept XLAWIRE_LIFETIMEBOUND { return end(); }
  [[nodiscard]] auto rbegin() const noexcept XLAWIRE_LIFETIMEBOUND {
    return std::reverse_iterator(end());
  }
  [[nodiscard]] auto rend() const noexcept XLAWIRE_LIFETIMEBOUND {
    return std::reverse_iterator(begin());
  }
  /// As in `std::string`, the terminator has an index.
  const char& operator[](size_type index) const noexcept XLAWIRE_LIFETIMEBOUND {
    return data()[detail::index_below(index, size() + 1)];
  }
  char& operator[](size_type index) noexcept XLAWIRE_LIFETIMEBOUND {
    return data()[detail::index_below(index, size() + 1)];
  }
  [[nodiscard]] const char& at(size_type index) const XLAWIRE_LIFETIMEBOUND {
    return data()[detail::checked_index(index, size())];
  }
  [[nodiscard]] char& at(size_type index) XLAWIRE_LIFETIMEBOUND {
    return data()[detail::checked_index(index, size())];
  }
  [[nodiscard]] const char& front() const noexcept XLAWIRE_LIFETIMEBOUND {
    return data()[detail::first_index(size())];
  }
  [[nodiscard]] const char& back() const noexcept XLAWIRE_LIFETIMEBOUND {
    return data()[detail::last_index(size())];
  }
  [[nodiscard]] char& front() noexcept XLAWIRE_LIFETIMEBOUND {
    return data()[detail::first_index(size())];
  }
  [[nodiscard]] char& back() noexcept XLAWIRE_LIFETIMEBOUND {
    return data()[detail::last_index(size())];
  }

  [[nodiscard]] View view() const noexcept XLAWIRE_LIFETIMEBOUND { return {data(), size()}; }
  operator View() const noexcept XLAWIRE_LIFETIMEBOUND { return view(); }

  [[nodiscard]] bool starts_with(const auto& part) const { return view().starts_with(part); }
  [[nodiscard]] bool ends_with(const auto& part) const { return view().ends_with(part); }
  [[nodiscard]] bool contains(const auto& part) const { return find(part) != npos; }
  [[nodiscard]] int compare(View other) const noexcept { return view().compare(other); }
  [[nodiscard]] size_type find(const auto& part, size_type from = 0) const {
    return view().find(part, from);
  }
  [[nodiscard]] size_type rfind(const auto& part, size_type from = npos) const {
    return view().rfind(part, from);
  }
  [[nodiscard]] size_type find_first_of(const auto& set, size_type from = 0) const {
    return view().find_first_of(set, from);
  }
  [[nodiscard]] size_type find_last_of(const auto& set, size_type from = npos) const {
    return view().find_last_of(set, from);
  }
  [[nodiscard]] size_type find_first_not_of(const auto& set, size_type from = 0) const {
    return view().find_first_not_of(set, from);
  }
  [[nodiscard]] size_type find_last_not_of(const auto& set, size_type from = npos) const {
    return view().find_last_not_of(set, from);
  }

  void clear() noexcept { shrink(0); }
  void pop_back() noexcept { shrink(detail::last_index(size())); }
  BasicString& erase(size_type position = 0, size_type count = npos) {
    const size_type rest = size() - detail::checked_index(position, size() + 1);
    const View tail(data() + position + std::min(count, rest), end());
    std::copy(tail.begin(), tail.end(), data() + position);
    shrink(position + tail.size());
    return *this;
  }
  // Templates, so that a literal 0 is a position and not a null iterator.
  template <std::contiguous_iterator Iterator>
  char* erase(Iterator first, const char* last) {
    const size_type from = index_of(std::to_address(first));
    const size_type to = index_of(last);
    detail::expect(from <= to, "erase() of a range that ends before it begins");
    return erase(from, to - from).data() + from;
  }
  template <std::contiguous_iterator Iterator>
  char* erase(Iterator position) {
    detail::expect(index_of(std::to_address(position)) != size(), "erase() of a string's end()");
    return erase(position, position + 1);
  }
  void swap(BasicString& other) noexcept { std::swap(*this, other); }

  [[nodiscard]] bool reserve(Memory memory, size_type count) noexcept {
    return count <= capacity() || rebuild(memory, count, view(), {});
  }
  [[nodiscard]] bool assign(Memory memory, View text) noexcept {
    if (!handle_) return create(memory, text);
    if (memory.is_heap() && !text.empty() && text.size() < size() / 2 &&
        detail::is_payload(handle_.data())) {
      return rebuild(memory, text.size(), {}, text);  // Frees the payload.
    }
    return write(memory, 0, text, text.size());
  }
  [[nodiscard]] bool append(Memory memory, View text) noexcept {
    return write(memory, size(), text, detail::grown_capacity(size(), text.size()));
  }
  [[nodiscard]] bool resize(Memory memory, size_type count, char fill = '\0') noexcept {
    if (count > detail::kMaxNodeBytes) return false;  // Or GCC warns about the fill.
    const size_type old = size();
    if (count > capacity() && !reserve(memory, detail::grown_capacity(old, count - old))) {
      return false;
    }
    if (count > old) std::fill(chars() + old, chars() + count, fill);
    shrink(count);
    return true;
  }

#if !defined(XLAWIRE_NO_HEAP)
  BasicString(const BasicString& other) { assign(other); }
  template <StringLike Text>
  BasicString(const Text& text) {
    assign(text);
  }
  /// From a byte vector, array or span, or a `u8"..."` literal.
  template <ByteRange R>
    requires(!StringLike<R>)
  BasicString(R&& bytes) {
    const detail::ByteSpan span = detail::byte_span(bytes);
    assign(reinterpret_cast<const char*>(span.data()), span.size());
  }
  BasicString(std::initializer_list<char> text) : BasicString(text.begin(), text.size()) {}
  BasicString(const char* text, size_type count) { assign(text, count); }
  BasicString(size_type count, char fill) { resize(count, fill); }
  template <std::input_iterator Iterator>
  BasicString(Iterator first, Iterator last) : BasicString(std::string(first, last)) {}

  // An absent `Optional` must hold no node, since a copy of its message would not see it.
  BasicString& operator=(const BasicString& other) {
    return other.handle_ ? assign(other) : *this = BasicString();
  }
  template <StringLike Text>
  BasicString& operator=(const Text& text) {
    return assign(text);
  }

  operator std::string() const { return std::string(view()); }
  [[nodiscard]] std::string substr(size_type position = 0, size_type count = npos) const {
    return std::string(view().substr(position, count));
  }

  void reserve(size_type count) { detail::or_throw(reserve(Memory::heap(), count)); }
  void shrink_to_fit() { *this = BasicString(*this); }
  void resize(size_type count, char fill = '\0') {
    detail::or_throw(resize(Memory::heap(), count, fill));
  }
  BasicString& assign(View text) { return self_or_throw(assign(Memory::heap(), text)); }
  BasicString& append(View text) { return self_or_throw(append(Memory::heap(), text)); }
  BasicString& assign(const char* text, size_type count) { return assign(View(text, count)); }
  BasicString& append(const char* text, size_type count) { return append(View(text, count)); }
  BasicString& assign(size_type count, char fill) { return *this = BasicString(count, fill); }
  BasicString& append(size_type count, char fill) {
    return self_or_throw(resize(Memory::heap(), detail::saturating_add(size(), count), fill));
  }
  template <std::input_iterator Iterator>
  BasicString& assign(Iterator first, Iterator last) {
    return *this = BasicString(first, last);
  }
  template <std::input_iterator Iterator>
  BasicString& append(Iterator first, Iterator last) {
    return append(std::string(first, last));
  }
  void push_back(char character) { append(&character, 1); }
  BasicString& operator+=(View text) { return append(text); }
  BasicString& operator+=(char character) { return append(&character, 1); }
  BasicString& insert(size_type position, View text) { return replace(position, 0, text); }
  BasicString& insert(size_type position, size_type count, char fill) {
    return insert(position, std::string(count, fill));
  }
  template <std::contiguous_iterator Position, std::input_iterator Iterator>
  char* insert(Position position, Iterator first, Iterator last) {
    const size_type index = index_of(std::to_address(position));
    return insert(index, std::string(first, last)).data() + index;
  }
  template <std::contiguous_iterator Position>
  char* insert(Position position, char character) {
    return insert(position, &character, &character + 1);
  }
  BasicString& replace(size_type position, size_type count, View text) {
    if (position == size()) return append(text);  // Keeps a run of inserts at the end linear.
    return assign(std::string(view()).replace(position, count, text));
  }

  friend std::string operator+(const BasicString& a, View b) { return a.substr().append(b); }
  friend std::string operator+(const BasicString& a, char b) { return a.substr() + b; }
  friend std::string operator+(char a, const BasicString& b) { return a + b.substr(); }
  template <class Text>
    requires std::same_as<Text, std::string> || std::convertible_to<const Text&, const char*>
  friend std::string operator+(const Text& a, const BasicString& b) {
    return std::string(a).append(b.view());
  }
#endif

  template <StringLike Text>
  friend bool operator==(const BasicString& a, const Text& b) noexcept {
    return a.view() == View(b);
  }
  template <StringLike Text>
  friend std::strong_ordering operator<=>(const BasicString& a, const Text& b) noexcept {
    return a.view() <=> View(b);
  }
  template <class Traits>
  friend std::basic_ostream<char, Traits>& operator<<(std::basic_ostream<char, Traits>& out,
                                                      const BasicString& text) {
    return out << text.view();
  }

 private:
  [[nodiscard]] char* chars() const noexcept { return reinterpret_cast<char*>(handle_.data()); }

  BasicString& self_or_throw(bool allocated) {
    detail::or_throw(allocated);
    return *this;
  }

  // Writable, since `std::string` lets a caller store the terminator again. Firmware saves the RAM.
  static const char* no_text() noexcept {
    static constinit char terminator = '\0';
    return kHasHeap ? &terminator : "";
  }

  [[nodiscard]] size_type index_of(const char* position) const noexcept {
    return detail::index_of(position, data(), size());
  }

  void shrink(size_type count) noexcept {
    if (!handle_) return;
    if (count == 0 && detail::is_payload(handle_.data())) return handle_.replace({});
    detail::set_size(handle_.data(), count);
    chars()[count] = '\0';
  }

  // Keeps `kept` characters and puts `text` after them; grows to `grown` if it must.
  bool write(Memory memory, size_type kept, View text, size_type grown) noexcept {
    if (text.size() > capacity() - kept) return rebuild(memory, grown, View(data(), kept), text);
    if (!text.empty()) std::memmove(chars() + kept, text.data(), text.size());
    shrink(kept + text.size());
    return true;
  }

  XLAWIRE_NOINLINE bool create(Memory memory, View text) noexcept {
    if (text.empty()) return true;
    Byte* node = detail::allocate_growable(memory, text.size(),
                                           detail::saturating_add(text.size(), 1), text.size());
    if (node == nullptr) return false;
    handle_ = detail::own(node);
    detail::make_payload_if_large(node);
    node[text.size()] = 0;
    std::memcpy(node, text.data(), text.size());
    return true;
  }

  bool rebuild(Memory memory, size_type room, View head, View tail) noexcept {
    Byte* node = detail::allocate_growable(memory, room, detail::saturating_add(room, 1));
    if (node == nullptr) return false;
    if (!head.empty()) std::memcpy(node, head.data(), head.size());
    if (!tail.empty()) std::memcpy(node + head.size(), tail.data(), tail.size());
    handle_.replace(detail::own(node));
    shrink(head.size() + tail.size());
    return true;
  }

  detail::Handle handle_;
};

/// Text, which `decode` and `encode` check to be UTF-8.
using String = BasicString<true>;
using Bytes = BasicString<false>;

/// The encoded fields of a message that its struct has no member for, in the order they came.
class UnknownFields {
 public:
  constexpr UnknownFields() = default;
  UnknownFields(UnknownFields&&) noexcept = default;
  UnknownFields& operator=(UnknownFields&&) noexcept = default;
  constexpr ~UnknownFields() = default;
#if !defined(XLAWIRE_NO_HEAP)
  UnknownFields(const UnknownFields&) = default;
  /// The last step of assigning a message, and so the one that finishes an assignment from a part.
  UnknownFields& operator=(const UnknownFields& other) {
    detail::PendingAssignment* pending = detail::handle_at(&bytes_).pending();
    if (pending != nullptr && pending->target == this && pending->source == &other) {
      pending->finish(*pending);
    } else {
      bytes_ = other.bytes_;
    }
    return *this;
  }
#endif

  [[nodiscard]] std::span<const Byte> bytes() const noexcept XLAWIRE_LIFETIMEBOUND {
    return detail::byte_span(bytes_);
  }
  [[nodiscard]] bool empty() const noexcept { return bytes_.empty(); }
  void clear() noexcept { bytes_ = {}; }

  friend bool operator==(const UnknownFields&, const UnknownFields&) = default;

 private:
  Bytes bytes_;
};

}  // namespace xlawire::inline XLAWIRE_ABI

template <bool IsUtf8>
struct std::hash<xlawire::BasicString<IsUtf8>> : std::hash<std::string_view> {};
