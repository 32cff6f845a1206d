// Messages for the tests of reflection. Link xlawire_registry.
#pragma once

#include <cstddef>
#include <cstdint>
#include <string>
#include <vector>

#include "support/every_kind.hpp"
#include "xlawire/codec/codec.hpp"

XLAWIRE_EXTERN_CODEC(kinds::EveryKind);
XLAWIRE_EXTERN_CODEC(kinds::Leaf);

namespace xlawire::testing {

/// Has each container, with `size` elements and keys that partly are those of other sizes. Its
/// leaves have equal boxes, which a decode shares.
inline kinds::EveryKind sample(std::int32_t size) {
  const kinds::Leaf shared{.id = 7, .label = "shared", .numbers = {1, -2}, .notes = {"note"}};
  kinds::EveryKind message{.one_int32 = size, .one_string = std::to_string(size), .leaf = shared};
  message.child.mut().leaf = shared;
  message.optional_string = "optional";
  for (std::int32_t i = 0; i != size; ++i) {
    const std::string key = std::to_string(i * size);
    message.packed_int64.push_back(i);
    message.packed_float.push_back(static_cast<float>(i));
    message.packed_bool.push_back(i % 2 == 0);
    message.strings.push_back(key);
    message.leaves.push_back({.id = i, .label = key, .next = shared});
    message.string_to_leaf[key] = message.leaves.back();
    message.string_to_string[key] = std::to_string(size);
    message.sint32_to_sfixed64[size - 2 * i] = i;
  }
  if (size % 2 == 0) message.choice.set<"leaf_case">(shared);
  if (size % 2 != 0) message.choice.set<"string_case">("case");
  return message;
}

inline std::vector<std::string> sample_encodings() {
  using namespace std::string_literals;
  // Large enough for a merge to move parts, and for payloads to get blocks of their own.
  constexpr std::size_t kLargePayload = 40'000;
  kinds::EveryKind large = sample(400);
  large.one_bytes.resize(kLargePayload, 'x');
  large.leaves[3].weights.resize(kLargePayload / sizeof(double));
  return {"",
          encode(sample(1)).value(),
          encode(sample(2)).value(),
          encode(sample(20)).value(),
          encode(large).value(),
          "\x18\x00\x7a\x00\x8a\x01\x02\x08\x00"s,  // Explicit zeros, one of them in `leaf`.
          "\xa8\x06\x01\xea\x06\x02\x08\x01"s,      // `int32_case`, then `leaf_case`.
          "\xa0\x01\x05"s};                         // An unknown field.
}

}  // namespace xlawire::testing
