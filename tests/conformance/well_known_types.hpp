// The well-known types that the conformance runner's test message holds.
#pragma once

#include <cstdint>

#include "xlawire/codec/fields.hpp"

namespace conformance {

using xlawire::Box;
using xlawire::Bytes;
using xlawire::Case;
using xlawire::Map;
using xlawire::Oneof;
using xlawire::Repeated;
using xlawire::String;
using xlawire::UnknownFields;

struct BoolValue {
  bool value{};
  UnknownFields unknown_fields{};
};
XLAWIRE_MESSAGE(BoolValue, XLAWIRE_FIELD(1, value));

struct Int32Value {
  std::int32_t value{};
  UnknownFields unknown_fields{};
};
XLAWIRE_MESSAGE(Int32Value, XLAWIRE_FIELD(1, value));

struct Int64Value {
  std::int64_t value{};
  UnknownFields unknown_fields{};
};
XLAWIRE_MESSAGE(Int64Value, XLAWIRE_FIELD(1, value));

struct UInt32Value {
  std::uint32_t value{};
  UnknownFields unknown_fields{};
};
XLAWIRE_MESSAGE(UInt32Value, XLAWIRE_FIELD(1, value));

struct UInt64Value {
  std::uint64_t value{};
  UnknownFields unknown_fields{};
};
XLAWIRE_MESSAGE(UInt64Value, XLAWIRE_FIELD(1, value));

struct FloatValue {
  float value{};
  UnknownFields unknown_fields{};
};
XLAWIRE_MESSAGE(FloatValue, XLAWIRE_FIELD(1, value));

struct DoubleValue {
  double value{};
  UnknownFields unknown_fields{};
};
XLAWIRE_MESSAGE(DoubleValue, XLAWIRE_FIELD(1, value));

struct StringValue {
  String value{};
  UnknownFields unknown_fields{};
};
XLAWIRE_MESSAGE(StringValue, XLAWIRE_FIELD(1, value));

struct BytesValue {
  Bytes value{};
  UnknownFields unknown_fields{};
};
XLAWIRE_MESSAGE(BytesValue, XLAWIRE_FIELD(1, value));

struct Duration {
  std::int64_t seconds{};
  std::int32_t nanos{};
  UnknownFields unknown_fields{};
};
XLAWIRE_MESSAGE(Duration, XLAWIRE_FIELD(1, seconds), XLAWIRE_FIELD(2, nanos));

struct Timestamp {
  std::int64_t seconds{};
  std::int32_t nanos{};
  UnknownFields unknown_fields{};
};
XLAWIRE_MESSAGE(Timestamp, XLAWIRE_FIELD(1, seconds), XLAWIRE_FIELD(2, nanos));

struct FieldMask {
  Repeated<String> paths{};
  UnknownFields unknown_fields{};
};
XLAWIRE_MESSAGE(FieldMask, XLAWIRE_FIELD(1, paths));

struct Any {
  String type_url{};
  Bytes value{};
  UnknownFields unknown_fields{};
};
XLAWIRE_MESSAGE(Any, XLAWIRE_FIELD(1, type_url), XLAWIRE_FIELD(2, value));

struct Empty {
  UnknownFields unknown_fields{};
};
XLAWIRE_MESSAGE(Empty);

enum class NullValue : std::int32_t { kNullValue = 0 };
XLAWIRE_ENUM(NullValue, {kNullValue, "NULL_VALUE"});

struct Struct;
struct ListValue;

struct Value {
  [[no_unique_address]] xlawire::SelfAssignment<Value> self_assignment{};
  Oneof<Case<"null_value", NullValue>,
        Case<"number_value", double>,
        Case<"string_value", String>,
        Case<"bool_value", bool>,
        Case<"struct_value", Box<Struct>>,
        Case<"list_value", Box<ListValue>>>
      kind{};
  UnknownFields unknown_fields{};
};
XLAWIRE_MESSAGE(Value,
                XLAWIRE_CASE(1, kind, null_value),
                XLAWIRE_CASE(2, kind, number_value),
                XLAWIRE_CASE(3, kind, string_value),
                XLAWIRE_CASE(4, kind, bool_value),
                XLAWIRE_CASE(5, kind, struct_value),
                XLAWIRE_CASE(6, kind, list_value));

struct Struct {
  [[no_unique_address]] xlawire::SelfAssignment<Struct> self_assignment{};
  Map<String, Value> fields{};
  UnknownFields unknown_fields{};
};
XLAWIRE_MESSAGE(Struct, XLAWIRE_FIELD(1, fields));

struct ListValue {
  [[no_unique_address]] xlawire::SelfAssignment<ListValue> self_assignment{};
  Repeated<Value> values{};
  UnknownFields unknown_fields{};
};
XLAWIRE_MESSAGE(ListValue, XLAWIRE_FIELD(1, values));

}  // namespace conformance
