// `AnyMessage` against the typed calls, and the names of types.
#include "xlawire/reflect/any_message.hpp"

#include <gtest/gtest.h>

#include <array>
#include <cmath>
#include <string>
#include <utility>
#include <vector>

#include "reflect/samples.hpp"
#include "xlawire/xla/device.hpp"

namespace xlawire::inline XLAWIRE_ABI::other_package {
XLAWIRE_PACKAGE("xla.other");
struct DeviceHandle {
  Box<xlawire::DeviceHandle> inner{};
  UnknownFields unknown_fields{};
};
XLAWIRE_MESSAGE(DeviceHandle, XLAWIRE_FIELD(1, inner));
}  // namespace xlawire::inline XLAWIRE_ABI::other_package

namespace xlawire::testing {
namespace {

using kinds::EveryKind, kinds::Leaf;

// It has the name of one of XLA's, inside namespace `xlawire`.
struct ChannelHandle {
  UnknownFields unknown_fields{};
};
XLAWIRE_MESSAGE(ChannelHandle);

const MessageType& every_kind() { return kMessageType<EveryKind>; }

TEST(AnyMessage, DecodesAndEncodesAsTheTypedCallsDo) {
  for (const std::string& bytes : sample_encodings()) {
    const EveryKind typed = decode<EveryKind>(bytes).value();
    const AnyMessage any = decode(every_kind(), bytes).value();
    EXPECT_TRUE(*any.as<EveryKind>() == typed);
    EXPECT_EQ(encode(any).value(), encode(typed).value());
    EXPECT_EQ(encoded_len(any), encoded_len(typed));
    EXPECT_EQ(any.as<Leaf>(), nullptr);
  }
}

TEST(AnyMessage, ReportsTheErrorsOfTheTypedCalls) {
  const std::string bytes = encode(sample(1)).value();
  const std::string cut = bytes.substr(0, bytes.size() - 1);
  EXPECT_EQ(decode(every_kind(), cut).error().message(), decode<EveryKind>(cut).error().message());
  EXPECT_EQ(decode(every_kind(), bytes, {.max_depth = 0}).error().code, ErrorCode::kTooDeep);

  AnyMessage any(sample(1));
  std::array<char, 4> small{};
  EXPECT_EQ(encode(any, small).error().required, bytes.size());
  EXPECT_FALSE(merge(any, cut));
  EXPECT_EQ(merge_from(any, Leaf()).error().message(), "cannot merge Leaf into EveryKind");
  EXPECT_EQ(encode(any).value(), bytes);
}

TEST(AnyMessage, CopiesOutliveTheOriginalAndDoNotChangeIt) {
  for (const std::string& bytes : sample_encodings()) {
    AnyMessage original = decode(every_kind(), bytes).value();
    const std::string expected = encode(original).value();
    AnyMessage edited = original;
    edited.as<EveryKind>()->leaf.mut().notes.push_back("new");
    edited.as<EveryKind>()->leaves.emplace_back().label = "new";
    const AnyMessage kept = original;
    original = AnyMessage(kMessageType<Leaf>);
    EXPECT_EQ(encode(kept).value(), expected);
    EXPECT_FALSE(edited == kept);
  }
}

TEST(AnyMessage, AMoveLeavesTheDefaultMessage) {
  AnyMessage from(sample(1));
  const EveryKind* address = from.as<EveryKind>();
  const AnyMessage to = std::move(from);
  EXPECT_EQ(to.as<EveryKind>(), address);
  // NOLINTBEGIN(bugprone-use-after-move)
  EXPECT_EQ(encode(from).value(), "");
  EXPECT_TRUE(from == AnyMessage(EveryKind()));
  // NOLINTEND(bugprone-use-after-move)
}

TEST(AnyMessage, ComparesAndMergesAsTheTypedCallsDo) {
  const std::vector<std::string> encodings = sample_encodings();
  for (const std::string& first : encodings) {
    for (const std::string& second : encodings) {
      const AnyMessage a = decode(every_kind(), first).value();
      const AnyMessage b = decode(every_kind(), second).value();
      EXPECT_EQ(a == b, *a.as<EveryKind>() == *b.as<EveryKind>());

      AnyMessage merged = decode(every_kind(), first).value();
      merge(merged, second).value();
      EXPECT_TRUE(merged == decode(every_kind(), first + second).value());

      EveryKind typed = *a.as<EveryKind>();
      merge_from(typed, *b.as<EveryKind>());
      merged = a;
      merge_from(merged, b).value();
      EXPECT_TRUE(*merged.as<EveryKind>() == typed);
    }
  }
}

TEST(AnyMessage, ComparesFloatsAsNumbersAndSeesPresence) {
  const AnyMessage empty(every_kind());
  const AnyMessage nan(EveryKind{.one_float = std::nanf("")});
  EXPECT_TRUE(AnyMessage(EveryKind{.one_double = -0.0}) == empty);
  EXPECT_FALSE(nan == AnyMessage(nan));
  EXPECT_FALSE(empty == AnyMessage(EveryKind{.leaf = Leaf()}));
  EXPECT_FALSE(empty == AnyMessage(EveryKind{.optional_int32 = 0}));
  EXPECT_FALSE(empty == AnyMessage(kMessageType<Leaf>));
}

TEST(AnyMessage, SeesOneDifferenceAmongSharedBoxes) {
  const AnyMessage shared = decode(every_kind(), encode(sample(20)).value()).value();
  AnyMessage edited = shared;
  EXPECT_TRUE(shared == edited);
  edited.as<EveryKind>()->leaves[15].next.mut().numbers[1] = 0;
  EXPECT_FALSE(shared == edited);
  EXPECT_FALSE(edited == shared);
}

TEST(AnyMessage, MergesItsOwnParts) {
  EveryKind typed = sample(2);
  typed.one_bytes = encode(EveryKind{.one_bytes = "short", .strings = {"more"}}).value();
  AnyMessage any(typed);
  merge(typed, std::string(typed.one_bytes)).value();
  merge(any, any.as<EveryKind>()->one_bytes).value();
  merge_from(typed, *typed.child);
  merge_from(any, *any.as<EveryKind>()->child).value();
  merge_from(typed, typed);
  merge_from(any, any).value();
  EXPECT_TRUE(*any.as<EveryKind>() == typed);
}

TEST(TypeNames, HaveThePackageOfTheirOwnNamespaceOnly) {
  EXPECT_EQ(schema_of<DeviceAssignmentProto::ComputationDevice>().full_name(),
            "xla.DeviceAssignmentProto.ComputationDevice");
  const Schema& other = schema_of<other_package::DeviceHandle>();
  EXPECT_EQ(other.full_name(), "xla.other.DeviceHandle");
  EXPECT_EQ(other.fields[0].child->full_name(), "xla.DeviceHandle");
  EXPECT_FALSE(other.is<DeviceHandle>());
  EXPECT_EQ(schema_of<Leaf>().full_name(), "Leaf");
  EXPECT_EQ(schema_of<ChannelHandle>().full_name(), "ChannelHandle");
  EXPECT_FALSE(schema_of<ChannelHandle>().is<xlawire::ChannelHandle>());
}

TEST(TypeNames, AreFoundInEachSpelling) {
  using Device = DeviceAssignmentProto::ComputationDevice;
  const MessageTypes types = TypesOf<DeviceHandle, other_package::DeviceHandle, Device>::kAll;
  for (const char* name :
       {"DeviceAssignmentProto.ComputationDevice", "DeviceAssignmentProto::ComputationDevice",
        "xla.DeviceAssignmentProto.ComputationDevice"}) {
    EXPECT_EQ(find_type(types, name).value(), &kMessageType<Device>);
  }
  EXPECT_EQ(find_type(types, "DeviceHandle").value(), types[0]);
  EXPECT_EQ(find_type(types, "xla.other.DeviceHandle").value(), types[1]);
  EXPECT_EQ(find_type(types, schema_of<Device>()), types[2]);
  EXPECT_EQ(find_type(types, schema_of<Leaf>()), nullptr);
  EXPECT_EQ(find_type(types, "computation_device").error().message(),
            "there is no message type 'computation_device'; similar: "
            "DeviceAssignmentProto.ComputationDevice");
}

}  // namespace
}  // namespace xlawire::testing
