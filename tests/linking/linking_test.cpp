// xlawire in a program with other things in it. This file calls a codec that it must not contain.
#include <dlfcn.h>
#include <gmock/gmock.h>
#include <gtest/gtest.h>
#include <xla_reference.pb.h>

#include <string>
#include <thread>

#include "linking/libraries.hpp"
#include "linking/literal_codec.hpp"
#include "support/process_memory.hpp"

namespace {

using testing::ElementsAre;

// Large enough for the caches of blocks to take part.
constexpr int kElements = 100'000;

xla::LiteralProto generated_tuple() {
  xla::LiteralProto tuple;
  for (int member = 0; member != 2; ++member) {
    xla::LiteralProto& array = *tuple.add_tuple_literals();
    array.mutable_shape()->set_element_type(xla::F32);
    array.mutable_shape()->add_dimensions(kElements);
    array.mutable_f32s()->Resize(kElements, 1.5F);
  }
  return tuple;
}

TEST(Linking, PassesBytesToAndFromGeneratedClasses) {
  auto ours = xlawire::decode<xlawire::LiteralProto>(generated_tuple().SerializeAsString()).value();
  EXPECT_EQ(ours.tuple_literals.at(1).shape->element_type, xlawire::PrimitiveType::kF32);
  ours.tuple_literals[1].f32s[5] = -2;

  xla::LiteralProto theirs;
  ASSERT_TRUE(theirs.ParseFromString(xlawire::encode(ours).value()));
  EXPECT_EQ(theirs.tuple_literals(1).f32s(5), -2);
  EXPECT_EQ(theirs.ByteSizeLong(), xlawire::encoded_len(ours));

  ASSERT_TRUE(xlawire::merge(ours, theirs.SerializeAsString()));
  xlawire::merge_from(ours, ours);
  EXPECT_EQ(ours.tuple_literals.size(), 8U);
}

/// Loads the library, has it fill `tuple`, and unloads it.
void make_in_plugin(xlawire::LiteralProto& tuple) {
  void* maker = dlopen(XLAWIRE_MAKER, RTLD_NOW | RTLD_LOCAL);
  ASSERT_NE(maker, nullptr) << dlerror();
  const auto make = reinterpret_cast<decltype(&make_tuple)>(dlsym(maker, "make_tuple"));
  ASSERT_NE(make, nullptr);
  // A library stays loaded while a thread that has used its pages lives.
  static const std::string bytes = generated_tuple().SerializeAsString();
  std::thread([&] { make(bytes, tuple); }).join();
  ASSERT_EQ(dlclose(maker), 0);
  ASSERT_EQ(dlopen(XLAWIRE_MAKER, RTLD_NOW | RTLD_NOLOAD), nullptr) << "it is still loaded";
}

TEST(Linking, AnUnloadedLibraryLeavesNoCache) {
  const auto mapped_after = [](int rounds) {
    for (int round = 0; round != rounds; ++round) {
      xlawire::LiteralProto tuple;
      make_in_plugin(tuple);
    }
    xlawire::release_free_memory();
    return xlawire::testing::process_bytes("VmData");
  };
  const std::size_t before = mapped_after(3);
  EXPECT_LT(mapped_after(20), before + 4'000'000) << "each round makes three tuples of 800 KB";
}

TEST(Linking, AMessageOutlivesTheLibraryThatMadeIt) {
  xlawire::LiteralProto tuple;
  ASSERT_NO_FATAL_FAILURE(make_in_plugin(tuple));

  xlawire::LiteralProto first;
  edit_and_drop(tuple, first);
  EXPECT_TRUE(tuple.tuple_literals.empty());
  EXPECT_THAT(first.shape->dimensions, ElementsAre(kElements, 7));
  EXPECT_EQ(first.u8s, "heap and more");
  EXPECT_TRUE(first.f32s == xlawire::Repeated<float>(kElements, 1.5F));
}

}  // namespace
