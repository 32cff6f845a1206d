// What the printer and the parser let an attribute know of the module around it.
#pragma once

#include <cstddef>
#include <cstdint>
#include <span>
#include <string_view>
#include <vector>

#include "xlawire/hlo/facts.hpp"
#include "xlawire/hlo/text/reader.hpp"
#include "xlawire/hlo/text/repeats.hpp"

namespace xlawire::inline XLAWIRE_ABI::hlo::detail {

class ModuleWriter : public Writer {
 public:
  ModuleWriter(TextSink sink, const PrintOptions& print_options, const Links& its_links)
      : Writer(sink, print_options), links(its_links) {}

  const Links& links;
  /// The instruction that is being printed.
  Position node = kNowhere;
  /// For each stack frame, the number that it prints as; empty to keep the module's.
  std::vector<std::int32_t> frame_numbers;
  PrintedRepeats repeats;

  [[nodiscard]] Opcode opcode() const { return links.nodes[node].opcode; }

  /// The default shape if there is no such operand.
  [[nodiscard]] const ShapeProto& operand_shape(std::size_t index) const {
    const Positions operands = links.operands(node);
    if (index >= operands.size() || operands[index] == kNowhere) return default_value<ShapeProto>();
    return *links.nodes[operands[index]].proto->shape;
  }

  [[nodiscard]] std::int32_t frame_number(std::int32_t id) const {
    if (frame_numbers.empty()) return id;
    return id > 0 && id < std::ssize(frame_numbers) ? frame_numbers[static_cast<std::size_t>(id)]
                                                    : 0;
  }

  /// An id that leads nowhere prints as `%?7`.
  void put_reference(const String* name, std::int64_t id) {
    put('%');
    if (name != nullptr) return put_legal_name(*name);
    put('?');
    put_integer(id);
  }
  void put_input(Position input, std::int64_t id) {
    if (input == kNowhere) return put_reference(nullptr, id);
    put('%');
    put_name_of(input);
  }
  void put_name_of(Position instruction) {
    const NodeRow& row = links.nodes[instruction];
    if (!row.has_legal_name) return put_legal_name(row.name);
    put(row.name);
  }

  /// These take an id in the instruction that is being printed.
  bool predecessor(const std::int64_t& id) {
    put_input(links.find_node(links.nodes[node].computation, id), id);
    return true;
  }
  bool callee(const std::int64_t& id) {
    const Position c = links.find_computation(id);
    put_reference(c != kNowhere ? &links.computations[c].proto->name : nullptr, id);
    return true;
  }
};

class ModuleReader : public Reader {
 public:
  using Reader::Reader;
  ModuleReader(const ModuleReader&) = delete;
  ModuleReader& operator=(const ModuleReader&) = delete;

  ParsedRepeats<OpMetadata> metadata;

  virtual bool predecessor(std::int64_t& id) = 0;
  /// A name, or a whole computation in braces.
  virtual bool callee(std::int64_t& id) = 0;

 protected:
  ~ModuleReader() = default;
};

}  // namespace xlawire::inline XLAWIRE_ABI::hlo::detail
