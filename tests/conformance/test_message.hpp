// The conformance runner's proto3 test message, described as a user would describe it.
#pragma once

#include <cstdint>

#include "well_known_types.hpp"
#include "xlawire/codec/fields.hpp"

namespace conformance {

enum class NestedEnum : std::int32_t { kFoo = 0, kBar = 1, kBaz = 2, kNeg = -1 };
XLAWIRE_ENUM(NestedEnum, {kFoo, "FOO"}, {kBar, "BAR"}, {kBaz, "BAZ"}, {kNeg, "NEG"});

enum class AliasedEnum : std::int32_t { kFoo = 0, kBar = 1, kBaz = 2 };
XLAWIRE_ENUM(AliasedEnum,
             {kFoo, "ALIAS_FOO"},
             {kBar, "ALIAS_BAR"},
             {kBaz, "ALIAS_BAZ"},
             {kBaz, "MOO"},
             {kBaz, "moo"},
             {kBaz, "bAz"});

enum class ForeignEnum : std::int32_t { kFoo = 0, kBar = 1, kBaz = 2 };
XLAWIRE_ENUM(ForeignEnum, {kFoo, "FOREIGN_FOO"}, {kBar, "FOREIGN_BAR"}, {kBaz, "FOREIGN_BAZ"});

struct ForeignMessage {
  std::int32_t c{};
  UnknownFields unknown_fields{};
};
XLAWIRE_MESSAGE(ForeignMessage, XLAWIRE_FIELD(1, c));

struct TestAllTypesProto3;

struct NestedMessage {
  [[no_unique_address]] xlawire::SelfAssignment<NestedMessage> self_assignment{};
  std::int32_t a{};
  Box<TestAllTypesProto3> corecursive{};
  UnknownFields unknown_fields{};
};
XLAWIRE_MESSAGE(NestedMessage, XLAWIRE_FIELD(1, a), XLAWIRE_FIELD(2, corecursive));

struct TestAllTypesProto3 {
  [[no_unique_address]] xlawire::SelfAssignment<TestAllTypesProto3> self_assignment{};
  std::int32_t optional_int32{};
  std::int64_t optional_int64{};
  std::uint32_t optional_uint32{};
  std::uint64_t optional_uint64{};
  std::int32_t optional_sint32{};
  std::int64_t optional_sint64{};
  std::uint32_t optional_fixed32{};
  std::uint64_t optional_fixed64{};
  std::int32_t optional_sfixed32{};
  std::int64_t optional_sfixed64{};
  float optional_float{};
  double optional_double{};
  bool optional_bool{};
  String optional_string{};
  Bytes optional_bytes{};
  Box<NestedMessage> optional_nested_message{};
  Box<ForeignMessage> optional_foreign_message{};
  NestedEnum optional_nested_enum{};
  ForeignEnum optional_foreign_enum{};
  AliasedEnum optional_aliased_enum{};
  String optional_string_piece{};
  String optional_cord{};
  Box<TestAllTypesProto3> recursive_message{};
  Repeated<std::int32_t> repeated_int32{};
  Repeated<std::int64_t> repeated_int64{};
  Repeated<std::uint32_t> repeated_uint32{};
  Repeated<std::uint64_t> repeated_uint64{};
  Repeated<std::int32_t> repeated_sint32{};
  Repeated<std::int64_t> repeated_sint64{};
  Repeated<std::uint32_t> repeated_fixed32{};
  Repeated<std::uint64_t> repeated_fixed64{};
  Repeated<std::int32_t> repeated_sfixed32{};
  Repeated<std::int64_t> repeated_sfixed64{};
  Repeated<float> repeated_float{};
  Repeated<double> repeated_double{};
  Repeated<bool> repeated_bool{};
  Repeated<String> repeated_string{};
  Repeated<Bytes> repeated_bytes{};
  Repeated<NestedMessage> repeated_nested_message{};
  Repeated<ForeignMessage> repeated_foreign_message{};
  Repeated<NestedEnum> repeated_nested_enum{};
  Repeated<ForeignEnum> repeated_foreign_enum{};
  Repeated<String> repeated_string_piece{};
  Repeated<String> repeated_cord{};
  Map<std::int32_t, std::int32_t> map_int32_int32{};
  Map<std::int64_t, std::int64_t> map_int64_int64{};
  Map<std::uint32_t, std::uint32_t> map_uint32_uint32{};
  Map<std::uint64_t, std::uint64_t> map_uint64_uint64{};
  Map<std::int32_t, std::int32_t> map_sint32_sint32{};
  Map<std::int64_t, std::int64_t> map_sint64_sint64{};
  Map<std::uint32_t, std::uint32_t> map_fixed32_fixed32{};
  Map<std::uint64_t, std::uint64_t> map_fixed64_fixed64{};
  Map<std::int32_t, std::int32_t> map_sfixed32_sfixed32{};
  Map<std::int64_t, std::int64_t> map_sfixed64_sfixed64{};
  Map<std::int32_t, float> map_int32_float{};
  Map<std::int32_t, double> map_int32_double{};
  Map<bool, bool> map_bool_bool{};
  Map<String, String> map_string_string{};
  Map<String, Bytes> map_string_bytes{};
  Map<String, NestedMessage> map_string_nested_message{};
  Map<String, ForeignMessage> map_string_foreign_message{};
  Map<String, NestedEnum> map_string_nested_enum{};
  Map<String, ForeignEnum> map_string_foreign_enum{};
  Repeated<std::int32_t> packed_int32{};
  Repeated<std::int64_t> packed_int64{};
  Repeated<std::uint32_t> packed_uint32{};
  Repeated<std::uint64_t> packed_uint64{};
  Repeated<std::int32_t> packed_sint32{};
  Repeated<std::int64_t> packed_sint64{};
  Repeated<std::uint32_t> packed_fixed32{};
  Repeated<std::uint64_t> packed_fixed64{};
  Repeated<std::int32_t> packed_sfixed32{};
  Repeated<std::int64_t> packed_sfixed64{};
  Repeated<float> packed_float{};
  Repeated<double> packed_double{};
  Repeated<bool> packed_bool{};
  Repeated<NestedEnum> packed_nested_enum{};
  Repeated<std::int32_t> unpacked_int32{};
  Repeated<std::int64_t> unpacked_int64{};
  Repeated<std::uint32_t> unpacked_uint32{};
  Repeated<std::uint64_t> unpacked_uint64{};
  Repeated<std::int32_t> unpacked_sint32{};
  Repeated<std::int64_t> unpacked_sint64{};
  Repeated<std::uint32_t> unpacked_fixed32{};
  Repeated<std::uint64_t> unpacked_fixed64{};
  Repeated<std::int32_t> unpacked_sfixed32{};
  Repeated<std::int64_t> unpacked_sfixed64{};
  Repeated<float> unpacked_float{};
  Repeated<double> unpacked_double{};
  Repeated<bool> unpacked_bool{};
  Repeated<NestedEnum> unpacked_nested_enum{};
  Oneof<Case<"oneof_uint32", std::uint32_t>,
        Case<"oneof_nested_message", Box<NestedMessage>>,
        Case<"oneof_string", String>,
        Case<"oneof_bytes", Bytes>,
        Case<"oneof_bool", bool>,
        Case<"oneof_uint64", std::uint64_t>,
        Case<"oneof_float", float>,
        Case<"oneof_double", double>,
        Case<"oneof_enum", NestedEnum>,
        Case<"oneof_null_value", NullValue>>
      oneof_field{};
  Box<BoolValue> optional_bool_wrapper{};
  Box<Int32Value> optional_int32_wrapper{};
  Box<Int64Value> optional_int64_wrapper{};
  Box<UInt32Value> optional_uint32_wrapper{};
  Box<UInt64Value> optional_uint64_wrapper{};
  Box<FloatValue> optional_float_wrapper{};
  Box<DoubleValue> optional_double_wrapper{};
  Box<StringValue> optional_string_wrapper{};
  Box<BytesValue> optional_bytes_wrapper{};
  Repeated<BoolValue> repeated_bool_wrapper{};
  Repeated<Int32Value> repeated_int32_wrapper{};
  Repeated<Int64Value> repeated_int64_wrapper{};
  Repeated<UInt32Value> repeated_uint32_wrapper{};
  Repeated<UInt64Value> repeated_uint64_wrapper{};
  Repeated<FloatValue> repeated_float_wrapper{};
  Repeated<DoubleValue> repeated_double_wrapper{};
  Repeated<StringValue> repeated_string_wrapper{};
  Repeated<BytesValue> repeated_bytes_wrapper{};
  Box<Duration> optional_duration{};
  Box<Timestamp> optional_timestamp{};
  Box<FieldMask> optional_field_mask{};
  Box<Struct> optional_struct{};
  Box<Any> optional_any{};
  Box<Value> optional_value{};
  NullValue optional_null_value{};
  Box<Empty> optional_empty{};
  Repeated<Duration> repeated_duration{};
  Repeated<Timestamp> repeated_timestamp{};
  Repeated<FieldMask> repeated_fieldmask{};
  Repeated<Any> repeated_any{};
  Repeated<Value> repeated_value{};
  Repeated<ListValue> repeated_list_value{};
  Repeated<Empty> repeated_empty{};
  Repeated<Struct> repeated_struct{};
  // The schema spells these in odd ways to test JSON. The binary format has no names.
  std::int32_t fieldname1{};
  std::int32_t field_name2{};
  std::int32_t field_name3{};
  std::int32_t field_name4{};
  std::int32_t field0name5{};
  std::int32_t field_0_name6{};
  std::int32_t fieldname7{};
  std::int32_t fieldname8{};
  std::int32_t field_name9{};
  std::int32_t field_name10{};
  std::int32_t field_name11{};
  std::int32_t field_name12{};
  std::int32_t field_name13{};
  std::int32_t field_name14{};
  std::int32_t field_name15{};
  std::int32_t field_name16{};
  std::int32_t field_name17{};
  std::int32_t field_name18{};
  UnknownFields unknown_fields{};
};
XLAWIRE_MESSAGE(TestAllTypesProto3,
                XLAWIRE_FIELD(1, optional_int32),
                XLAWIRE_FIELD(2, optional_int64),
                XLAWIRE_FIELD(3, optional_uint32),
                XLAWIRE_FIELD(4, optional_uint64),
                XLAWIRE_FIELD(5, optional_sint32, kZigzag),
                XLAWIRE_FIELD(6, optional_sint64, kZigzag),
                XLAWIRE_FIELD(7, optional_fixed32, kFixed),
                XLAWIRE_FIELD(8, optional_fixed64, kFixed),
                XLAWIRE_FIELD(9, optional_sfixed32, kFixed),
                XLAWIRE_FIELD(10, optional_sfixed64, kFixed),
                XLAWIRE_FIELD(11, optional_float),
                XLAWIRE_FIELD(12, optional_double),
                XLAWIRE_FIELD(13, optional_bool),
                XLAWIRE_FIELD(14, optional_string),
                XLAWIRE_FIELD(15, optional_bytes),
                XLAWIRE_FIELD(18, optional_nested_message),
                XLAWIRE_FIELD(19, optional_foreign_message),
                XLAWIRE_FIELD(21, optional_nested_enum),
                XLAWIRE_FIELD(22, optional_foreign_enum),
                XLAWIRE_FIELD(23, optional_aliased_enum),
                XLAWIRE_FIELD(24, optional_string_piece),
                XLAWIRE_FIELD(25, optional_cord),
                XLAWIRE_FIELD(27, recursive_message),
                XLAWIRE_FIELD(31, repeated_int32),
                XLAWIRE_FIELD(32, repeated_int64),
                XLAWIRE_FIELD(33, repeated_uint32),
                XLAWIRE_FIELD(34, repeated_uint64),
                XLAWIRE_FIELD(35, repeated_sint32, kZigzag),
                XLAWIRE_FIELD(36, repeated_sint64, kZigzag),
                XLAWIRE_FIELD(37, repeated_fixed32, kFixed),
                XLAWIRE_FIELD(38, repeated_fixed64, kFixed),
                XLAWIRE_FIELD(39, repeated_sfixed32, kFixed),
                XLAWIRE_FIELD(40, repeated_sfixed64, kFixed),
                XLAWIRE_FIELD(41, repeated_float),
                XLAWIRE_FIELD(42, repeated_double),
                XLAWIRE_FIELD(43, repeated_bool),
                XLAWIRE_FIELD(44, repeated_string),
                XLAWIRE_FIELD(45, repeated_bytes),
                XLAWIRE_FIELD(48, repeated_nested_message),
                XLAWIRE_FIELD(49, repeated_foreign_message),
                XLAWIRE_FIELD(51, repeated_nested_enum),
                XLAWIRE_FIELD(52, repeated_foreign_enum),
                XLAWIRE_FIELD(54, repeated_string_piece),
                XLAWIRE_FIELD(55, repeated_cord),
                XLAWIRE_FIELD(56, map_int32_int32),
                XLAWIRE_FIELD(57, map_int64_int64),
                XLAWIRE_FIELD(58, map_uint32_uint32),
                XLAWIRE_FIELD(59, map_uint64_uint64),
                XLAWIRE_FIELD(60, map_sint32_sint32, kZigzagKey | kZigzag),
                XLAWIRE_FIELD(61, map_sint64_sint64, kZigzagKey | kZigzag),
                XLAWIRE_FIELD(62, map_fixed32_fixed32, kFixedKey | kFixed),
                XLAWIRE_FIELD(63, map_fixed64_fixed64, kFixedKey | kFixed),
                XLAWIRE_FIELD(64, map_sfixed32_sfixed32, kFixedKey | kFixed),
                XLAWIRE_FIELD(65, map_sfixed64_sfixed64, kFixedKey | kFixed),
                XLAWIRE_FIELD(66, map_int32_float),
                XLAWIRE_FIELD(67, map_int32_double),
                XLAWIRE_FIELD(68, map_bool_bool),
                XLAWIRE_FIELD(69, map_string_string),
                XLAWIRE_FIELD(70, map_string_bytes),
                XLAWIRE_FIELD(71, map_string_nested_message),
                XLAWIRE_FIELD(72, map_string_foreign_message),
                XLAWIRE_FIELD(73, map_string_nested_enum),
                XLAWIRE_FIELD(74, map_string_foreign_enum),
                XLAWIRE_FIELD(75, packed_int32),
                XLAWIRE_FIELD(76, packed_int64),
                XLAWIRE_FIELD(77, packed_uint32),
                XLAWIRE_FIELD(78, packed_uint64),
                XLAWIRE_FIELD(79, packed_sint32, kZigzag),
                XLAWIRE_FIELD(80, packed_sint64, kZigzag),
                XLAWIRE_FIELD(81, packed_fixed32, kFixed),
                XLAWIRE_FIELD(82, packed_fixed64, kFixed),
                XLAWIRE_FIELD(83, packed_sfixed32, kFixed),
                XLAWIRE_FIELD(84, packed_sfixed64, kFixed),
                XLAWIRE_FIELD(85, packed_float),
                XLAWIRE_FIELD(86, packed_double),
                XLAWIRE_FIELD(87, packed_bool),
                XLAWIRE_FIELD(88, packed_nested_enum),
                XLAWIRE_FIELD(89, unpacked_int32, kUnpacked),
                XLAWIRE_FIELD(90, unpacked_int64, kUnpacked),
                XLAWIRE_FIELD(91, unpacked_uint32, kUnpacked),
                XLAWIRE_FIELD(92, unpacked_uint64, kUnpacked),
                XLAWIRE_FIELD(93, unpacked_sint32, kZigzag | kUnpacked),
                XLAWIRE_FIELD(94, unpacked_sint64, kZigzag | kUnpacked),
                XLAWIRE_FIELD(95, unpacked_fixed32, kFixed | kUnpacked),
                XLAWIRE_FIELD(96, unpacked_fixed64, kFixed | kUnpacked),
                XLAWIRE_FIELD(97, unpacked_sfixed32, kFixed | kUnpacked),
                XLAWIRE_FIELD(98, unpacked_sfixed64, kFixed | kUnpacked),
                XLAWIRE_FIELD(99, unpacked_float, kUnpacked),
                XLAWIRE_FIELD(100, unpacked_double, kUnpacked),
                XLAWIRE_FIELD(101, unpacked_bool, kUnpacked),
                XLAWIRE_FIELD(102, unpacked_nested_enum, kUnpacked),
                XLAWIRE_CASE(111, oneof_field, oneof_uint32),
                XLAWIRE_CASE(112, oneof_field, oneof_nested_message),
                XLAWIRE_CASE(113, oneof_field, oneof_string),
                XLAWIRE_CASE(114, oneof_field, oneof_bytes),
                XLAWIRE_CASE(115, oneof_field, oneof_bool),
                XLAWIRE_CASE(116, oneof_field, oneof_uint64),
                XLAWIRE_CASE(117, oneof_field, oneof_float),
                XLAWIRE_CASE(118, oneof_field, oneof_double),
                XLAWIRE_CASE(119, oneof_field, oneof_enum),
                XLAWIRE_CASE(120, oneof_field, oneof_null_value),
                XLAWIRE_FIELD(201, optional_bool_wrapper),
                XLAWIRE_FIELD(202, optional_int32_wrapper),
                XLAWIRE_FIELD(203, optional_int64_wrapper),
                XLAWIRE_FIELD(204, optional_uint32_wrapper),
                XLAWIRE_FIELD(205, optional_uint64_wrapper),
                XLAWIRE_FIELD(206, optional_float_wrapper),
                XLAWIRE_FIELD(207, optional_double_wrapper),
                XLAWIRE_FIELD(208, optional_string_wrapper),
                XLAWIRE_FIELD(209, optional_bytes_wrapper),
                XLAWIRE_FIELD(211, repeated_bool_wrapper),
                XLAWIRE_FIELD(212, repeated_int32_wrapper),
                XLAWIRE_FIELD(213, repeated_int64_wrapper),
                XLAWIRE_FIELD(214, repeated_uint32_wrapper),
                XLAWIRE_FIELD(215, repeated_uint64_wrapper),
                XLAWIRE_FIELD(216, repeated_float_wrapper),
                XLAWIRE_FIELD(217, repeated_double_wrapper),
                XLAWIRE_FIELD(218, repeated_string_wrapper),
                XLAWIRE_FIELD(219, repeated_bytes_wrapper),
                XLAWIRE_FIELD(301, optional_duration),
                XLAWIRE_FIELD(302, optional_timestamp),
                XLAWIRE_FIELD(303, optional_field_mask),
                XLAWIRE_FIELD(304, optional_struct),
                XLAWIRE_FIELD(305, optional_any),
                XLAWIRE_FIELD(306, optional_value),
                XLAWIRE_FIELD(307, optional_null_value),
                XLAWIRE_FIELD(308, optional_empty),
                XLAWIRE_FIELD(311, repeated_duration),
                XLAWIRE_FIELD(312, repeated_timestamp),
                XLAWIRE_FIELD(313, repeated_fieldmask),
                XLAWIRE_FIELD(315, repeated_any),
                XLAWIRE_FIELD(316, repeated_value),
                XLAWIRE_FIELD(317, repeated_list_value),
                XLAWIRE_FIELD(318, repeated_empty),
                XLAWIRE_FIELD(324, repeated_struct),
                XLAWIRE_FIELD(401, fieldname1),
                XLAWIRE_FIELD(402, field_name2),
                XLAWIRE_FIELD(403, field_name3),
                XLAWIRE_FIELD(404, field_name4),
                XLAWIRE_FIELD(405, field0name5),
                XLAWIRE_FIELD(406, field_0_name6),
                XLAWIRE_FIELD(407, fieldname7),
                XLAWIRE_FIELD(408, fieldname8),
                XLAWIRE_FIELD(409, field_name9),
                XLAWIRE_FIELD(410, field_name10),
                XLAWIRE_FIELD(411, field_name11),
                XLAWIRE_FIELD(412, field_name12),
                XLAWIRE_FIELD(413, field_name13),
                XLAWIRE_FIELD(414, field_name14),
                XLAWIRE_FIELD(415, field_name15),
                XLAWIRE_FIELD(416, field_name16),
                XLAWIRE_FIELD(417, field_name17),
                XLAWIRE_FIELD(418, field_name18));

}  // namespace conformance
