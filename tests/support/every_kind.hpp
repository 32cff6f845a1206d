// A user's own messages, with every kind of field. every_kind.proto is the same for libprotobuf.
#pragma once

#include <cstdint>

#include "xlawire/codec/fields.hpp"

namespace kinds {

using xlawire::Box, xlawire::Bytes, xlawire::Case, xlawire::Map, xlawire::Oneof, xlawire::Optional,
    xlawire::Repeated, xlawire::String, xlawire::UnknownFields;

enum class Color : std::int32_t { kBlack = 0, kRed = 1, kGreen = 300, kInfrared = -1 };
XLAWIRE_ENUM(Color, {kBlack, "BLACK"}, {kRed, "RED"}, {kGreen, "GREEN"}, {kInfrared, "INFRARED"},
             {kRed, "CRIMSON"});

/// Small, and with no hot field.
struct Leaf {
  [[no_unique_address]] xlawire::SelfAssignment<Leaf> self_assignment{};
  std::int64_t id{};
  String label{};
  Repeated<std::int32_t> numbers{};
  Repeated<double> weights{};
  Repeated<String> notes{};
  Box<Leaf> next{};
  UnknownFields unknown_fields{};
};
XLAWIRE_MESSAGE(Leaf, XLAWIRE_FIELD(1, id), XLAWIRE_FIELD(2, label),
                XLAWIRE_FIELD(3, numbers, kZigzag), XLAWIRE_FIELD(4, weights),
                XLAWIRE_FIELD(5, notes), XLAWIRE_FIELD(6, next));

/// Each kind that has inlined code is hot here. Of the other kinds, some are.
struct EveryKind {
  [[no_unique_address]] xlawire::SelfAssignment<EveryKind> self_assignment{};
  double one_double{};
  float one_float{};
  std::int32_t one_int32{};
  std::int64_t one_int64{};
  std::uint32_t one_uint32{};
  std::uint64_t one_uint64{};
  std::int32_t one_sint32{};
  std::int64_t one_sint64{};
  std::uint32_t one_fixed32{};
  std::uint64_t one_fixed64{};
  std::int32_t one_sfixed32{};
  std::int64_t one_sfixed64{};
  bool one_bool{};
  Color one_color{};
  String one_string{};
  Bytes one_bytes{};
  Box<Leaf> leaf{};
  Box<EveryKind> child{};
  Box<Leaf> cold_leaf{};

  Repeated<double> packed_double{};
  Repeated<float> packed_float{};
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
  Repeated<bool> packed_bool{};
  Repeated<Color> packed_color{};

  Repeated<double> unpacked_double{};
  Repeated<float> unpacked_float{};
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
  Repeated<bool> unpacked_bool{};
  Repeated<Color> unpacked_color{};
  Repeated<String> strings{};
  Repeated<Bytes> blobs{};
  Repeated<Leaf> leaves{};
  Repeated<EveryKind> children{};

  Optional<double> optional_double{};
  Optional<float> optional_float{};
  Optional<std::int32_t> optional_int32{};
  Optional<std::int64_t> optional_int64{};
  Optional<std::uint32_t> optional_uint32{};
  Optional<std::uint64_t> optional_uint64{};
  Optional<std::int32_t> optional_sint32{};
  Optional<std::int64_t> optional_sint64{};
  Optional<std::uint32_t> optional_fixed32{};
  Optional<std::uint64_t> optional_fixed64{};
  Optional<std::int32_t> optional_sfixed32{};
  Optional<std::int64_t> optional_sfixed64{};
  Optional<bool> optional_bool{};
  Optional<Color> optional_color{};
  Optional<String> optional_string{};
  Optional<Bytes> optional_bytes{};

  Map<String, String> string_to_string{};
  Map<String, Leaf> string_to_leaf{};
  Map<std::int32_t, EveryKind> int32_to_child{};
  Map<std::int64_t, double> int64_to_double{};
  Map<std::uint32_t, Bytes> uint32_to_bytes{};
  Map<std::uint64_t, Color> uint64_to_color{};
  Map<std::int32_t, std::int64_t> sint32_to_sfixed64{};
  Map<std::int64_t, std::int32_t> sint64_to_sint32{};
  Map<std::uint32_t, float> fixed32_to_float{};
  Map<std::uint64_t, bool> fixed64_to_bool{};
  Map<std::int32_t, std::uint64_t> sfixed32_to_uint64{};
  Map<std::int64_t, std::uint32_t> sfixed64_to_fixed32{};
  Map<bool, std::int32_t> bool_to_int32{};
  Oneof<Case<"int32_case", std::int32_t>, Case<"sint64_case", std::int64_t>,
        Case<"fixed32_case", std::uint32_t>, Case<"double_case", double>, Case<"bool_case", bool>,
        Case<"color_case", Color>, Case<"string_case", String>, Case<"bytes_case", Bytes>,
        Case<"leaf_case", Box<Leaf>>, Case<"child_case", Box<EveryKind>>>
      choice{};

  std::int64_t last_short_tag{};
  String first_long_tag{};
  std::uint32_t last_number{};
  UnknownFields unknown_fields{};
};
XLAWIRE_MESSAGE(
    EveryKind, XLAWIRE_FIELD(1, one_double, kHot), XLAWIRE_FIELD(2, one_float, kHot),
    XLAWIRE_FIELD(3, one_int32, kHot), XLAWIRE_FIELD(4, one_int64, kHot),
    XLAWIRE_FIELD(5, one_uint32, kHot), XLAWIRE_FIELD(6, one_uint64, kHot),
    XLAWIRE_FIELD(7, one_sint32, kZigzag | kHot), XLAWIRE_FIELD(8, one_sint64, kZigzag | kHot),
    XLAWIRE_FIELD(9, one_fixed32, kFixed | kHot), XLAWIRE_FIELD(10, one_fixed64, kFixed | kHot),
    XLAWIRE_FIELD(11, one_sfixed32, kFixed | kHot), XLAWIRE_FIELD(12, one_sfixed64, kFixed | kHot),
    XLAWIRE_FIELD(13, one_bool, kHot), XLAWIRE_FIELD(14, one_color, kHot),
    XLAWIRE_FIELD(15, one_string, kHot), XLAWIRE_FIELD(16, one_bytes, kHot),
    XLAWIRE_FIELD(17, leaf, kHot), XLAWIRE_FIELD(18, child, kHot), XLAWIRE_FIELD(19, cold_leaf),
    XLAWIRE_FIELD(21, packed_double, kHot), XLAWIRE_FIELD(22, packed_float, kHot),
    XLAWIRE_FIELD(23, packed_int32, kHot), XLAWIRE_FIELD(24, packed_int64, kHot),
    XLAWIRE_FIELD(25, packed_uint32, kHot), XLAWIRE_FIELD(26, packed_uint64, kHot),
    XLAWIRE_FIELD(27, packed_sint32, kZigzag | kHot),
    XLAWIRE_FIELD(28, packed_sint64, kZigzag | kHot),
    XLAWIRE_FIELD(29, packed_fixed32, kFixed | kHot),
    XLAWIRE_FIELD(30, packed_fixed64, kFixed | kHot),
    XLAWIRE_FIELD(31, packed_sfixed32, kFixed | kHot),
    XLAWIRE_FIELD(32, packed_sfixed64, kFixed | kHot), XLAWIRE_FIELD(33, packed_bool, kHot),
    XLAWIRE_FIELD(34, packed_color, kHot), XLAWIRE_FIELD(41, unpacked_double, kUnpacked | kHot),
    XLAWIRE_FIELD(42, unpacked_float, kUnpacked), XLAWIRE_FIELD(43, unpacked_int32, kUnpacked),
    XLAWIRE_FIELD(44, unpacked_int64, kUnpacked | kHot),
    XLAWIRE_FIELD(45, unpacked_uint32, kUnpacked), XLAWIRE_FIELD(46, unpacked_uint64, kUnpacked),
    XLAWIRE_FIELD(47, unpacked_sint32, kZigzag | kUnpacked | kHot),
    XLAWIRE_FIELD(48, unpacked_sint64, kZigzag | kUnpacked),
    XLAWIRE_FIELD(49, unpacked_fixed32, kFixed | kUnpacked),
    XLAWIRE_FIELD(50, unpacked_fixed64, kFixed | kUnpacked | kHot),
    XLAWIRE_FIELD(51, unpacked_sfixed32, kFixed | kUnpacked),
    XLAWIRE_FIELD(52, unpacked_sfixed64, kFixed | kUnpacked),
    XLAWIRE_FIELD(53, unpacked_bool, kUnpacked | kHot),
    XLAWIRE_FIELD(54, unpacked_color, kUnpacked), XLAWIRE_FIELD(55, strings, kHot),
    XLAWIRE_FIELD(56, blobs, kHot), XLAWIRE_FIELD(57, leaves, kHot),
    XLAWIRE_FIELD(58, children, kHot), XLAWIRE_FIELD(61, optional_double),
    XLAWIRE_FIELD(62, optional_float, kHot), XLAWIRE_FIELD(63, optional_int32),
    XLAWIRE_FIELD(64, optional_int64), XLAWIRE_FIELD(65, optional_uint32, kHot),
    XLAWIRE_FIELD(66, optional_uint64), XLAWIRE_FIELD(67, optional_sint32, kZigzag),
    XLAWIRE_FIELD(68, optional_sint64, kZigzag | kHot), XLAWIRE_FIELD(69, optional_fixed32, kFixed),
    XLAWIRE_FIELD(70, optional_fixed64, kFixed),
    XLAWIRE_FIELD(71, optional_sfixed32, kFixed | kHot),
    XLAWIRE_FIELD(72, optional_sfixed64, kFixed), XLAWIRE_FIELD(73, optional_bool),
    XLAWIRE_FIELD(74, optional_color, kHot), XLAWIRE_FIELD(75, optional_string),
    XLAWIRE_FIELD(76, optional_bytes), XLAWIRE_FIELD(81, string_to_string, kHot),
    XLAWIRE_FIELD(82, string_to_leaf), XLAWIRE_FIELD(83, int32_to_child),
    XLAWIRE_FIELD(84, int64_to_double), XLAWIRE_FIELD(85, uint32_to_bytes, kHot),
    XLAWIRE_FIELD(86, uint64_to_color), XLAWIRE_FIELD(87, sint32_to_sfixed64, kZigzagKey | kFixed),
    XLAWIRE_FIELD(88, sint64_to_sint32, kZigzagKey | kZigzag),
    XLAWIRE_FIELD(89, fixed32_to_float, kFixedKey | kHot),
    XLAWIRE_FIELD(90, fixed64_to_bool, kFixedKey), XLAWIRE_FIELD(91, sfixed32_to_uint64, kFixedKey),
    XLAWIRE_FIELD(92, sfixed64_to_fixed32, kFixedKey | kFixed),
    XLAWIRE_FIELD(93, bool_to_int32, kHot), XLAWIRE_CASE(101, choice, int32_case, kHot),
    XLAWIRE_CASE(102, choice, sint64_case, kZigzag),
    XLAWIRE_CASE(103, choice, fixed32_case, kFixed | kHot), XLAWIRE_CASE(104, choice, double_case),
    XLAWIRE_CASE(105, choice, bool_case, kHot), XLAWIRE_CASE(106, choice, color_case),
    XLAWIRE_CASE(107, choice, string_case, kHot), XLAWIRE_CASE(108, choice, bytes_case),
    XLAWIRE_CASE(109, choice, leaf_case, kHot), XLAWIRE_CASE(110, choice, child_case),
    XLAWIRE_FIELD(2047, last_short_tag, kHot), XLAWIRE_FIELD(2048, first_long_tag, kHot),
    XLAWIRE_FIELD(536870911, last_number, kHot));

}  // namespace kinds
