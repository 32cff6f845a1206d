// Texts of a `kinds::EveryKind` as people type them, each with the way that it prints.
#pragma once

#include <array>
#include <string_view>

namespace xlawire::testing {

struct Spelling {
  std::string_view typed;
  std::string_view printed;
};

inline constexpr auto kSpellings = std::to_array<Spelling>({
    {"", ""},
    {" \t\v\f\r\n# only a comment", ""},
    {"# a\r\none_int32 # b\r\n : # c\n - # d\n 5 # e\r\n", "one_int32: -5\n"},
    {"one_int64:2,one_int32:1;", "one_int32: 1\none_int64: 2\n"},
    {"one_int32: 0 one_string: '' one_double: 0", ""},
    {"optional_int32: 0 optional_string: ''", "optional_int32: 0\noptional_string: \"\"\n"},
    {"bool_case: false", "bool_case: false\n"},

    {"leaf<id:1>cold_leaf:{}", "leaf {\n  id: 1\n}\ncold_leaf {\n}\n"},
    {"leaves [{}, <id: 1;>] leaves: []", "leaves {\n}\nleaves {\n  id: 1\n}\n"},
    {"packed_int32: [1, 2] one_bool: t packed_int32: 3 packed_int32: []",
     "one_bool: true\npacked_int32: 1\npacked_int32: 2\npacked_int32: 3\n"},
    {"unpacked_sint32: [-1] unpacked_fixed32: 7", "unpacked_sint32: -1\nunpacked_fixed32: 7\n"},
    {"bool_to_int32 [{value: 2 key: true}, {}, {key: 1 value: 3}]",
     "bool_to_int32 {\n  key: false\n  value: 0\n}\nbool_to_int32 {\n  key: true\n  value: 3\n}\n"},
    {"string_to_leaf { key: 'k' }", "string_to_leaf {\n  key: \"k\"\n  value {\n  }\n}\n"},

    {"one_int32: -0x80000000 one_int64: 0X7fffFFFFffffffff one_uint32: 037777777777",
     "one_int32: -2147483648\none_int64: 9223372036854775807\none_uint32: 4294967295\n"},
    {"one_uint64: 18446744073709551615 one_sint64: -9223372036854775808 one_sfixed32: -1",
     "one_uint64: 18446744073709551615\none_sint64: -9223372036854775808\none_sfixed32: -1\n"},
    {"packed_bool: [True, f, 0x1, 00]",
     "packed_bool: true\npacked_bool: false\npacked_bool: true\npacked_bool: false\n"},
    {"packed_color: [CRIMSON, 300, -1, 7]",
     "packed_color: RED\npacked_color: GREEN\npacked_color: INFRARED\npacked_color: 7\n"},

    {"one_double: .5 one_float: 1.", "one_double: 0.5\none_float: 1\n"},
    {"one_double: 1E+2F one_float: 10f", "one_double: 100\none_float: 10\n"},
    {"one_double: -0 one_float: - 0.0e-3", "one_double: -0\none_float: -0\n"},
    {"one_double: 0.1 one_float: 0.100000001", "one_double: 0.1\none_float: 0.1\n"},
    {"one_double: 100000000000000000000000000", "one_double: 1e+26\n"},
    {"one_double: -Infinity one_float: INF", "one_double: -inf\none_float: inf\n"},
    {"one_double: NaN one_float: -nan # payload of the day", "one_double: nan\none_float: -nan\n"},
    {"one_double: 1e99999999999999999999 one_float: -1e39", "one_double: inf\none_float: -inf\n"},
    {"one_double: -1e-999 one_float: 1e-45", "one_double: -0\none_float: 1e-45\n"},
    {"one_double: 4.9e-324 one_float: 3.4028234e38",
     "one_double: 5e-324\none_float: 3.4028234e+38\n"},

    {R"(one_string: 'a"b' "c'd" # e)"
     "\n'#'",
     "one_string: \"a\\\"bc\\'d#\"\n"},
    {R"(one_bytes: "\a\b\f\n\r\t\v\\\?\'\"")", R"(one_bytes: "\007\010\014\n\r\t\013\\?\'\"")"
                                               "\n"},
    {R"(one_bytes: "\0\18\1011\xf\xfFf")", R"(one_bytes: "\000\0018A1\017\377f")"
                                           "\n"},
    {R"(one_string: "é\u00e9\u20ac\ud83d\ude00\U0001F600")",
     R"(one_string: "\303\251\303\251\342\202\254\360\237\230\200\360\237\230\200")"
     "\n"},
    {R"(one_string: "\303" "\251")", "one_string: \"\\303\\251\"\n"},
    {"strings: ['\t', \"\" 'x']", "strings: \"\\t\"\nstrings: \"x\"\n"},
});

}  // namespace xlawire::testing
