// The part of protobuf's descriptor.proto that `schema-diff` reads.
#pragma once

#include <cstdint>

#include "xlawire/codec/fields.hpp"

namespace xlawire::tool::descriptor {

struct Features {
  enum class Presence : std::int32_t { kInherited, kExplicit, kImplicit };
  enum class Repeats : std::int32_t { kInherited, kPacked, kExpanded };

  Presence field_presence{};
  Repeats repeated_field_encoding{};
  UnknownFields unknown_fields{};
};
XLAWIRE_MESSAGE(Features, XLAWIRE_FIELD(1, field_presence),
                XLAWIRE_FIELD(3, repeated_field_encoding));

struct FieldOptions {
  Optional<bool> packed{};
  Box<Features> features{};
  UnknownFields unknown_fields{};
};
XLAWIRE_MESSAGE(FieldOptions, XLAWIRE_FIELD(2, packed), XLAWIRE_FIELD(21, features));

struct Field {
  enum class Label : std::int32_t { kRepeated = 3 };
  enum class Type : std::int32_t {
    kDouble = 1,
    kFloat,
    kInt64,
    kUint64,
    kInt32,
    kFixed64,
    kFixed32,
    kBool,
    kString,
    kGroup,
    kMessage,
    kBytes,
    kUint32,
    kEnum,
    kSfixed32,
    kSfixed64,
    kSint32,
    kSint64,
  };

  String name{};
  std::uint32_t number{};
  Label label{};
  Type type{};
  String type_name{};  ///< With its package, after a dot.
  Box<FieldOptions> options{};
  Optional<std::uint32_t> oneof_index{};
  bool proto3_optional{};
  UnknownFields unknown_fields{};
};
XLAWIRE_MESSAGE(Field, XLAWIRE_FIELD(1, name), XLAWIRE_FIELD(3, number), XLAWIRE_FIELD(4, label),
                XLAWIRE_FIELD(5, type), XLAWIRE_FIELD(6, type_name), XLAWIRE_FIELD(8, options),
                XLAWIRE_FIELD(9, oneof_index), XLAWIRE_FIELD(17, proto3_optional));

struct OneofName {
  String name{};
  UnknownFields unknown_fields{};
};
XLAWIRE_MESSAGE(OneofName, XLAWIRE_FIELD(1, name));

struct Enumerator {
  String name{};
  std::int32_t number{};
  UnknownFields unknown_fields{};
};
XLAWIRE_MESSAGE(Enumerator, XLAWIRE_FIELD(1, name), XLAWIRE_FIELD(2, number));

struct Enum {
  String name{};
  Repeated<Enumerator> value{};
  UnknownFields unknown_fields{};
};
XLAWIRE_MESSAGE(Enum, XLAWIRE_FIELD(1, name), XLAWIRE_FIELD(2, value));

struct MessageOptions {
  bool map_entry{};
  UnknownFields unknown_fields{};
};
XLAWIRE_MESSAGE(MessageOptions, XLAWIRE_FIELD(7, map_entry));

struct Message {
  [[no_unique_address]] SelfAssignment<Message> self_assignment{};
  String name{};
  Repeated<Field> field{};
  Repeated<Message> nested_type{};
  Repeated<Enum> enum_type{};
  Box<MessageOptions> options{};
  Repeated<OneofName> oneof_decl{};
  UnknownFields unknown_fields{};
};
XLAWIRE_MESSAGE(Message, XLAWIRE_FIELD(1, name), XLAWIRE_FIELD(2, field),
                XLAWIRE_FIELD(3, nested_type), XLAWIRE_FIELD(4, enum_type),
                XLAWIRE_FIELD(7, options), XLAWIRE_FIELD(8, oneof_decl));

struct FileOptions {
  Box<Features> features{};
  UnknownFields unknown_fields{};
};
XLAWIRE_MESSAGE(FileOptions, XLAWIRE_FIELD(50, features));

struct File {
  String name{};
  String package{};
  Repeated<Message> message_type{};
  Repeated<Enum> enum_type{};
  Box<FileOptions> options{};
  String syntax{};  ///< "proto3" or "editions"; anything else is proto2.
  UnknownFields unknown_fields{};
};
XLAWIRE_MESSAGE(File, XLAWIRE_FIELD(1, name), XLAWIRE_FIELD(2, package),
                XLAWIRE_FIELD(4, message_type), XLAWIRE_FIELD(5, enum_type),
                XLAWIRE_FIELD(8, options), XLAWIRE_FIELD(12, syntax));

struct FileDescriptorSet {
  Repeated<File> file{};
  UnknownFields unknown_fields{};
};
XLAWIRE_MESSAGE(FileDescriptorSet, XLAWIRE_FIELD(1, file));

}  // namespace xlawire::tool::descriptor
