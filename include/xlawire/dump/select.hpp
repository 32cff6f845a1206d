// Finds a part of a file that is still encoded, and takes memory only for that part.
#pragma once

#include <cstddef>
#include <span>
#include <string>
#include <utility>
#include <vector>

#include "xlawire/dump/outline.hpp"
#include "xlawire/dump/route.hpp"
#include "xlawire/dump/strip.hpp"
#include "xlawire/dump/types.hpp"
#include "xlawire/dump/unframe.hpp"

namespace xlawire::inline XLAWIRE_ABI::dump {
namespace detail {

/// A copy in the deterministic encoding, in which all that protobuf merges has been merged.
inline DumpResult<EncodedMessage> normalised(const EncodedMessage& message) {
  return decode(message).and_then(encoded);
}

/// Needs an `index` below the count of the packed numbers.
inline ByteSpan packed_number(FieldType type, ByteSpan packed, std::size_t index) {
  if (!is_varint(type)) return packed.subspan(index * width_of(type), width_of(type));
  for (;; --index) {
    std::size_t size = 1;
    while (ends_inside_element(type, packed.data(), packed.data() + size)) ++size;
    if (index == 0) return packed.first(size);
    packed = packed.subspan(size);
  }
}

/// A message that has just the element of a repeated number or string that `step` names.
inline DumpResult<EncodedMessage> only_element(const EncodedMessage& message,
                                               const RouteStep& step) {
  const FieldType type = step.field->type();
  // Calls `visit(token, index of its first element, index after its last)`, and returns the count.
  const auto for_each_run = [&](const auto& visit) {
    std::size_t count = 0;
    for (const ByteSpan piece : message.pieces) {
      for_each_token(*message.type, piece, [&](const FieldSchema* field, const WalkedField& token) {
        if (field != step.field) return;
        const std::size_t first = count;
        if (token.role == Role::kValue) {
          ++count;
        } else if (token.size() != 0) {
          count += count_packed(type, token.payload().data(), token.end);
        }
        visit(token, first, count);
      });
    }
    return count;
  };
  const auto position = position_in(step, for_each_run([](const auto&... /*only counted*/) {}));
  if (!position) return position.error();
  std::string element;
  for_each_run([&](const WalkedField& token, std::size_t first, std::size_t end) {
    if (*position < first || *position >= end) return;
    if (token.role == Role::kValue) {
      element = chars(token);
    } else {
      const ByteSpan number = packed_number(type, token.payload(), *position - first);
      element = spell_token(token.tag, number.size()).append(chars(number));
    }
  });
  return EncodedMessage::owning(*message.type, std::move(element));
}

inline DumpResult<Selection> take_step(const EncodedMessage& parent, const RouteStep& step,
                                       bool is_last) {
  const FieldSchema& field = *step.field;
  if (!step.is_one_message()) {
    if (!step.index) return Selection{parent.only(field), &field};
    const auto element = only_element(parent, step);
    if (!element) return element.error();
    return Selection{*element, &field, 0};
  }
  // Only decoding settles which case of a oneof holds, and which entries a map has in which order.
  const bool is_contested = field.is_map() || field.entry.label() == Label::kCase;
  const DumpResult<EncodedMessage> settled = is_contested ? normalised(parent.only(field)) : parent;
  if (!settled) return settled.error();
  std::vector<EncodedMessage> children = settled->children(field);
  const DumpResult<std::size_t> position = step.index ? position_in(step, children.size()) : 0;
  if (!position) return position.error();
  if (children.empty()) return no_such_part({field.name, " is not set"});
  // An entry is no message that could be decoded alone.
  if (field.is_map() && is_last) return Selection{parent.only(field), &field, *position};
  return Selection{std::move(children[*position])};
}

/// `may_merge` says that a module may be in several pieces.
inline DumpResult<EncodedMessage> cleaned(const EncodedMessage& message,
                                          const SelectOptions& options, bool may_merge) {
  EncodedMessage kept = options.drop_unknown_fields ? message.without_unknown_fields() : message;
  if (!options.strip_metadata) return kept;
  if (!may_merge) return without_metadata(kept);
  return normalised(kept).and_then(without_metadata);
}

inline bool has_payload_table(const EncodedMessage& message) {
  return is_module(*message.type) && !message.payloads(*message.type->find("payloads")).empty();
}

}  // namespace detail

/// The part of a file that `path` names, which may have negative indices and no `[*]`. A map counts
/// as a list of entries in the order of their keys, and the arguments of a framed snapshot as part
/// of its message.
inline DumpResult<Selection> select(const Outline& file, std::span<const PathStep> path = {},
                                    const SelectOptions& options = {}) {
  auto route = detail::route_of(file.message.type, path);
  if (!route) return route.error();
  for (const Schema* parent = file.message.type; const detail::RouteStep& step : *route) {
    if (options.strip_metadata && detail::is_metadata(*parent, *step.field)) {
      return detail::no_such_part({step.field->name, " is metadata, and so is stripped"});
    }
    parent = step.field->child;
  }
  const bool needs_arguments =
      file.framed && (route->empty() || route->front().field->name == "partitions");
  DumpResult<EncodedMessage> message =
      needs_arguments ? detail::unframe(*file.framed, *route).and_then(detail::encoded)
                      : file.message;

  // Cleaning copies, so it waits for the part. But stripping renumbers a module's payloads, to
  // which the part may refer, so a module that has some is cleaned whole.
  Selection part;
  bool is_clean = false;
  for (std::size_t taken = 0;; ++taken) {
    const bool is_there = taken == route->size();
    if (message && !is_clean && (is_there || detail::has_payload_table(*message))) {
      message = detail::cleaned(*message, options, file.survey.doubled.has_value());
      is_clean = true;
    }
    if (!message) return message.error();
    if (is_there) return Selection{message->joined(), part.field, part.index};
    auto next = detail::take_step(*message, (*route)[taken], taken + 1 == route->size());
    if (!next) return next;
    part = *std::move(next);
    message = part.message;
  }
}

}  // namespace xlawire::inline XLAWIRE_ABI::dump
