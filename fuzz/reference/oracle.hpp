// What libprotobuf's generated code makes of an input. A `type` is a message's full name.
#pragma once

#include <cstddef>
#include <cstdint>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

namespace xlawire::fuzz {

/// The deterministic encoding of the parsed input, or nothing if it is refused. A tag past 32 bits
/// counts as refused, as protobuf's conformance tests demand, though libprotobuf accepts it.
std::optional<std::string> reencode(const std::string& type, std::string_view input,
                                    std::uint32_t max_depth = 100);

struct Fault {
  struct Step {
    std::uint32_t number;
    std::uint32_t earlier;  ///< Fields with the same tag before this one.
  };
  std::vector<Step> path;
  std::string_view field;  ///< The bytes of the innermost field.
};

/// The first field that libprotobuf refuses on its own, and so on inside that field.
Fault find_fault(const std::string& type, std::string_view input);

}  // namespace xlawire::fuzz
