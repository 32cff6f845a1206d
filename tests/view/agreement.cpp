#include "view/agreement.hpp"

#include <array>
#include <cstring>
#include <map>
#include <type_traits>

#include "support/every_kind.hpp"
#include "xlawire/codec/encode.hpp"
#include "xlawire/view/view.hpp"

namespace xlawire::testing {
namespace {

using detail::FieldType, detail::Label;

/// Each `expected` is null if `decode` has refused the input.
class Comparison {
 public:
  std::string difference;
  bool saw_error = false;
  /// A view does not look into a value that a later one replaces.
  bool may_skip_bytes = false;

  template <Message M>
  void compare(const View<M>& viewed, const M* expected) {
    [&]<class... Fields>(detail::TypeList<Fields...> /*fields*/) {
      (member<Fields>(viewed, expected), ...);
    }(detail::FieldsOf<M>());

    std::string joined;
    viewed.for_each_piece([&](auto piece) { joined.append(piece.begin(), piece.end()); });
    expect(!viewed.bytes() || viewed.bytes()->size() == joined.size(), "bytes()");
    note_replaced(detail::table_of<M>(), joined);
    const Result<M> alone = viewed.decode();
    if (expected != nullptr) {
      expect(alone && encode(*alone).value() == encode(*expected).value(), "decode()");
    }
  }

 private:
  void expect(bool holds, const char* what) {
    if (!holds && difference.empty()) difference = what + (" of field " + std::to_string(number_));
  }

  void note_replaced(const detail::Table& table, std::string_view bytes) {
    std::map<std::uint32_t, int> seen;
    Reader reader(bytes);
    for (Result<Tag> tag; (tag = reader.read_tag()) && reader.skip(*tag);) {
      const detail::Entry* field = find_field(table, tag->number);
      if (field == nullptr) continue;
      const bool replaces = field->label() == Label::kCase ||
                            (field->type() == FieldType::kString && !is_array(field->label()));
      may_skip_bytes |= field->label() == Label::kMap || (replaces && seen[field->offset]++ != 0);
    }
  }

  template <class T>
    requires std::is_scalar_v<T>
  void compare(T viewed, const T* expected) {
    using Bits = std::array<Byte, sizeof(T)>;
    expect(!expected || std::bit_cast<Bits>(viewed) == std::bit_cast<Bits>(*expected), "number");
  }
  template <bool IsUtf8>
  void compare(std::string_view viewed, const BasicString<IsUtf8>* expected) {
    expect(!expected || *expected == viewed, "text");
  }
  template <class T, class Holder>
    requires requires(const Holder& holder) { holder.has_value(); }
  void compare(const T& viewed, const Holder* expected) {
    compare(viewed, expected ? &**expected : nullptr);
  }

  template <class T>
  bool is_value(const Result<T>& result) {
    saw_error |= !result;
    return result.has_value();
  }

  template <class Field, class T>
  void compare(const RepeatedView<Field>& viewed, const Repeated<T>* expected) {
    std::size_t count = 0;
    for (const auto& element : viewed) {
      const bool is_expected = expected && count < expected->size();
      if (is_value(element)) compare(*element, is_expected ? &(*expected)[count] : nullptr);
      ++count;
    }
    if (expected == nullptr) return;
    expect(count == expected->size() && viewed.count() == count, "count()");
    expect(viewed.at(count).error_or({}).code == ErrorCode::kNotFound, "at(count())");
    if constexpr (!Message<T>) {
      if (count != 0) compare(viewed.at(count / 2).value(), &(*expected)[count / 2]);
    }
  }

  template <class Field, class Key, class Value>
  void compare(const MapView<Field>& viewed, const Map<Key, Value>* expected) {
    std::map<typename Field::Value::first_type, typename Field::Value::second_type> entries;
    for (const auto& entry : viewed) {
      if (is_value(entry)) entries[entry->first] = entry->second;
    }
    expect(!expected || entries.size() == expected->size(), "keys");
    for (const auto& [key, value] : entries) {
      const bool is_expected = expected && expected->contains(key);
      expect(!expected || is_expected, "key");
      compare(value, is_expected ? &expected->at(key) : nullptr);
      if constexpr (!Message<Value>) {
        if (is_expected) compare(viewed.at(key).value(), &expected->at(key));
      }
    }
  }

  template <class F, class M>
  void member(const View<M>& viewed, const M* message) {
    number_ = F::kNumber;
    const auto* expected = message ? &(message->*F::kMember) : nullptr;
    const auto got = viewed.template get<F::kMember>();
    if constexpr (is_array(F::kLabel)) {
      compare(got, expected);
    } else if (is_value(got)) {
      if constexpr (F::kCaseIndex != 0) {
        oneof_case<F>(*got, expected);
      } else if (F::kType != FieldType::kMessage ||
                 viewed.template has<F::kMember>().value_or(false)) {
        compare(*got, expected);
      }
    }
    if (expected != nullptr) expect(viewed.template has<F::kMember>() == is_set(*expected), "has");
  }

  template <class F>
  void oneof_case(const auto& viewed, const typename F::MemberType* expected) {
    expect(!expected || viewed.name() == expected->name(), "case");
    if (viewed.index() != F::kCaseIndex) return;
    const auto value = viewed.template get<F::kCaseIndex>();
    // A oneof starts with its payload.
    if (is_value(value)) compare(*value, reinterpret_cast<const typename F::Stored*>(expected));
  }

  template <class T>
  static bool is_set(const T& member) {
    if constexpr (std::is_scalar_v<T>) {
      return std::bit_cast<std::array<Byte, sizeof(T)>>(member) != std::array<Byte, sizeof(T)>{};
    } else if constexpr (requires { member.has_value(); }) {
      return member.has_value();
    } else {
      return !member.empty();
    }
  }

  std::uint32_t number_ = 0;
};

}  // namespace

std::string view_disagreement(std::string_view input, const Limits& limits) {
  const auto decoded = decode<kinds::EveryKind>(input, limits);
  Comparison comparison;
  comparison.compare(view<kinds::EveryKind>(input, limits), decoded ? &*decoded : nullptr);
  if (decoded && comparison.saw_error) return "a view refuses what decode accepts";
  if (!decoded && decoded.error().code != ErrorCode::kMemoryLimit && !comparison.saw_error &&
      !comparison.may_skip_bytes) {
    return "no view finds " + decoded.error().message();
  }
  return comparison.difference;
}

}  // namespace xlawire::testing
