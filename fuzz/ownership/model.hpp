// A message with every kind of container, and its model: the same value in std containers.
#pragma once

#include <cstddef>
#include <cstdint>
#include <map>
#include <optional>
#include <string>
#include <variant>
#include <vector>

#include "xlawire/codec/fields.hpp"

namespace xlawire::fuzz {

/// Like an instruction, it is too large for the unrolled copies, and has rare fields among hot
/// ones.
struct Tree {
  [[no_unique_address]] SelfAssignment<Tree> self_assignment{};
  String name{};
  std::int64_t number{};
  Repeated<std::int64_t> numbers{};
  Repeated<String> names{};
  Repeated<Tree> children{};
  Box<Tree> box{};
  Box<Tree> cold_box{};
  Map<String, Tree> named{};
  Map<std::int64_t, String> labels{};
  Optional<String> note{};
  Oneof<Case<"number", std::int64_t>, Case<"name", String>, Case<"tree", Box<Tree>>> choice{};
  Bytes data{};
  Optional<double> unused1{};
  Optional<double> unused2{};
  Optional<double> unused3{};
  Optional<double> unused4{};
  Optional<double> unused5{};
  UnknownFields unknown_fields{};
};
XLAWIRE_MESSAGE(Tree, XLAWIRE_FIELD(1, name, kHot), XLAWIRE_FIELD(2, number, kHot),
                XLAWIRE_FIELD(3, numbers, kHot), XLAWIRE_FIELD(4, names, kHot),
                XLAWIRE_FIELD(5, children, kHot), XLAWIRE_FIELD(6, box, kHot),
                XLAWIRE_FIELD(7, cold_box), XLAWIRE_FIELD(8, named), XLAWIRE_FIELD(9, labels),
                XLAWIRE_FIELD(10, note), XLAWIRE_CASE(11, choice, number),
                XLAWIRE_CASE(12, choice, name), XLAWIRE_CASE(13, choice, tree),
                XLAWIRE_FIELD(14, data), XLAWIRE_FIELD(15, unused1), XLAWIRE_FIELD(16, unused2),
                XLAWIRE_FIELD(17, unused3), XLAWIRE_FIELD(18, unused4), XLAWIRE_FIELD(19, unused5));

struct Model {
  /// Empty, or one message.
  using Box = std::vector<Model>;

  std::string name{};
  std::int64_t number{};
  std::vector<std::int64_t> numbers{};
  std::vector<std::string> names{};
  std::vector<Model> children{};
  Box box{};
  Box cold_box{};
  std::map<std::string, Model> named{};
  std::map<std::int64_t, std::string> labels{};
  std::optional<std::string> note{};
  std::variant<std::monostate, std::int64_t, std::string, Box> choice{};
  std::string data{};
  std::string unknown_fields{};

  bool operator==(const Model&) const = default;
};

/// Uses only const access, which leaves no mark on the tree.
Model model_of(const Tree& tree);

/// The deterministic encoding.
std::string encoding_of(const Model& model);

/// Merges by protobuf's rules. Neither may be a part of the other.
void merge_models(Model& to, const Model& from);

/// Grows with the time that a walk over the model takes.
std::size_t weight_of(const Model& model);

}  // namespace xlawire::fuzz
