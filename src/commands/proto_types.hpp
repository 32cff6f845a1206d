// Messages and enums as C++ would declare them: ours, and those of a `FileDescriptorSet`.
#pragma once

#include <cstdint>
#include <map>
#include <span>
#include <string>
#include <vector>

#include "xlawire/base/bytes.hpp"

namespace xlawire::tool {

/// A member of a struct, or a case of a oneof.
struct ProtoField {
  std::string name;
  std::string type;     ///< As in `Repeated<std::int64_t>`.
  std::string options;  ///< As in `kZigzag | kUnpacked`.
  bool is_case = false;
  // These two are known only of a descriptor's fields.
  std::string oneof{};
  std::string uses{};  ///< The key of its message or enum in `ProtoTypes`.
};

struct ProtoEnumerator {
  std::string name;
  std::int32_t number;
};

struct ProtoType {
  std::string name;  ///< As in C++: `OpSharding::Type`.
  bool is_enum = false;
  std::map<std::uint32_t, ProtoField> fields{};
  std::vector<ProtoEnumerator> values{};
  // These three are known only of a descriptor's types.
  std::string file{};
  bool is_in_xla = false;  ///< In the package `xla` itself.
  std::vector<std::string> nested{};
};

/// Ours are keyed by their C++ names, and a descriptor's as in `.xla.OpSharding.Type`.
using ProtoTypes = std::map<std::string, ProtoType>;

ProtoTypes our_types();

/// A message of another package is left out, and a field of it becomes `Bytes`. Throws `Failure` if
/// `bytes` are no `FileDescriptorSet`.
ProtoTypes described_types(std::span<const Byte> bytes);

}  // namespace xlawire::tool
