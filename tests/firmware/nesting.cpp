// Sends the stack that each nesting limit lets decode and encode take, whatever the input.
#include <array>

#include "../../docs/examples/firmware/board.hpp"
#include "xlawire/codec/codec.hpp"

namespace {

struct Tree {
  xlawire::Box<Tree> box{};
  xlawire::Repeated<Tree> list{};
  xlawire::Map<bool, Tree> map{};
  xlawire::UnknownFields unknown_fields{};
};
XLAWIRE_MESSAGE(Tree, XLAWIRE_FIELD(1, box), XLAWIRE_FIELD(2, list), XLAWIRE_FIELD(3, map));

constexpr unsigned char kBox = 0x0a, kList = 0x12, kMap = 0x1a, kGroup = 0x23;

std::array<unsigned char, 4096> input;
std::array<unsigned char, 4096> output;
std::array<unsigned char, 16384> memory;

/// `levels` fields of `tag`, each inside the one before.
std::span<const unsigned char> nest(unsigned char tag, std::size_t levels) {
  if (tag == kGroup) {
    std::fill_n(std::fill_n(input.begin(), levels, kGroup), levels, kGroup + 1);
    return std::span(input).first(2 * levels);
  }
  std::size_t start = input.size();
  while (levels-- != 0) {
    const std::size_t size = input.size() - start;
    input[--start] = static_cast<unsigned char>(size >> 7);
    input[--start] = static_cast<unsigned char>(size | 0x80);
    input[--start] = tag == kMap && levels % 2 == 1 ? 0x12 : tag;  // A map's entry has a value.
  }
  return std::span(input).subspan(start);
}

[[gnu::noinline]] bool decode_and_encode(unsigned char tag, const xlawire::Limits& limits) {
  xlawire::Buffer buffer(memory);
  if (xlawire::decode<Tree>(nest(tag, 1000), buffer, limits).error_or({}).code !=
      xlawire::ErrorCode::kTooDeep) {
    return false;
  }
  const auto tree = xlawire::decode<Tree>(nest(tag, limits.max_depth), buffer, limits);
  return tree && xlawire::encode(*tree, output, limits);
}

}  // namespace

bool serve() {
  for (const std::uint32_t max_depth :
       {std::uint32_t{10}, xlawire::Limits().max_depth, std::uint32_t{100}}) {
    for (const unsigned char tag : {kBox, kList, kMap, kGroup}) {
      if (!decode_and_encode(tag, {.max_depth = max_depth})) return false;
    }
    send_number(max_depth);
    send_number(stack_used());
  }
  return true;
}
