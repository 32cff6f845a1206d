// What is known of a file before it is decoded. Unlike the calls that fill these structs, this
// header compiles no codec.
#pragma once

#include <array>
#include <cstddef>
#include <cstdint>
#include <optional>
#include <span>
#include <string>
#include <vector>

#include "xlawire/dump/encoded.hpp"
#include "xlawire/dump/survey.hpp"
#include "xlawire/hlo/problem.hpp"
#include "xlawire/reflect/message_ref.hpp"
#include "xlawire/tensor/framed.hpp"

namespace xlawire::inline XLAWIRE_ABI::dump {

enum class Form : std::uint8_t { kBinary, kText, kFramed, kHloText, kJson };

/// What `inspect` finds. It borrows from the input.
struct Outline {
  Form form = Form::kBinary;
  /// In one piece. Of a text, its binary form; of a framed snapshot, the header.
  EncodedMessage message{};
  Survey survey{};
  /// Of a framed snapshot: its arguments, checked, and all bytes that follow the header.
  std::optional<FramedSnapshot> framed{};
  std::span<const Byte> framed_bytes{};
  /// The names in a text that the schema lacks. `message` is without those fields and values.
  std::vector<std::string> unknown_names{};
  /// If there are any, a `kUnknownNames` error that places the first.
  std::optional<DumpError> unknown_name_error{};
  /// Null unless the type that was named leaves fields unknown, and this one knows more of them.
  const Schema* better_type = nullptr;
  /// The first constant whose values an HLO text leaves out. `message` has it without a literal.
  std::optional<hlo::Problem> elided_constant{};
};

/// What must precede `Outline::framed_bytes` in a framed snapshot with this encoded header.
inline std::string frame_header(std::string header) {
  std::array<Byte, detail::kMaxVarintSize> length{};
  Byte* end = detail::write_varint(length.data(), header.size());
  header.insert(0, detail::chars(detail::ByteSpan(length.data(), end)));
  return header;
}

struct SelectOptions {
  bool drop_unknown_fields = false;
  /// Drops op metadata with its payloads, stack frames, and a module's `id` and `pjrt_id`.
  bool strip_metadata = false;
};

/// What `select` finds. It borrows from the input of `inspect`, and not from the `Outline`.
struct Selection {
  /// In one piece. The message that is selected; with `field`, one that has only the part.
  EncodedMessage message{};
  /// Null unless the part is a number, a string, a whole repeated field or a map's entry.
  const FieldSchema* field = nullptr;
  /// Counts in `message`, which may lack the elements before it.
  std::size_t index = FieldRef::kAll;
};

}  // namespace xlawire::inline XLAWIRE_ABI::dump
