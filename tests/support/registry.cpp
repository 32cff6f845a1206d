#include "support/registry.hpp"

#include <algorithm>
#include <stdexcept>
#include <vector>

#include "support/all_messages.hpp"
#include "support/compiled_codecs.hpp"

XLAWIRE_FOR_COMPILED_CODECS(XLAWIRE_INSTANTIATE_CODEC);

namespace xlawire::testing {
namespace {

std::unique_ptr<RegisteredMessage> owned(RegisteredMessage* message) {
  return std::unique_ptr<RegisteredMessage>(message);
}

template <class M>
struct Holder final : RegisteredMessage {
  // Not `make_unique`, which would instantiate a pointer type for each message.
  static std::unique_ptr<RegisteredMessage> make() { return owned(new Holder); }
  static const M& of(const RegisteredMessage& other) {
    return static_cast<const Holder&>(other).message;
  }

  Result<void> decode(std::string_view input, const Limits& limits) override {
    Result<M> decoded = xlawire::decode<M>(input, limits);
    if (!decoded) return decoded.error();
    message = *std::move(decoded);
    return {};
  }
  Result<void> merge(std::string_view input, const Limits& limits) override {
    return xlawire::merge(message, input, Memory::heap(), limits);
  }
  Result<void> merge_from(const RegisteredMessage& other) override {
    return xlawire::merge_from(message, of(other), Memory::heap());
  }
  Result<std::size_t> encode(std::string& out, const Limits& limits) const override {
    return xlawire::encode(message, out, limits);
  }
  [[nodiscard]] std::size_t encoded_len() const override { return xlawire::encoded_len(message); }
  [[nodiscard]] bool equals(const RegisteredMessage& other) const override {
    return message == of(other);
  }
  [[nodiscard]] std::unique_ptr<RegisteredMessage> copy() const override {
    return owned(new Holder(*this));
  }
  [[nodiscard]] const void* address() const override { return &message; }

  M message{};
};

struct Listed {
  const char* struct_name;
  std::unique_ptr<RegisteredMessage> (*make)();
  const detail::Table& table;

  [[nodiscard]] RegisteredType in_package(const char* package) const {
    std::string name = struct_name;
    for (std::size_t at = 0; (at = name.find("::")) != std::string::npos;) name.replace(at, 2, ".");
    return {name, package + ("." + name), make, &table};
  }
};

template <class... Ms>
void add(std::vector<RegisteredType>& types, const char* package, TypeList<Ms...> /*messages*/) {
  for (const Listed& listed :
       {Listed{detail::Described<Ms>::kList.name, Holder<Ms>::make, detail::table_of<Ms>()}...}) {
    types.push_back(listed.in_package(package));
  }
}

}  // namespace

std::string RegisteredMessage::bytes() const {
  std::string out;
  encode(out, {}).value();
  return out;
}

std::unique_ptr<RegisteredMessage> RegisteredType::decode(std::string_view input) const {
  std::unique_ptr<RegisteredMessage> message = make();
  message->decode(input, {}).value();
  return message;
}

std::span<const RegisteredType> message_types() {
  static const std::vector<RegisteredType> all = [] {
    std::vector<RegisteredType> types;
    add(types, "xla", AllMessages());
    add(types, "kinds_reference", TypeList<kinds::Leaf, kinds::EveryKind>());
    return types;
  }();
  return all;
}

const RegisteredType& message_type(std::string_view name) {
  const auto types = message_types();
  const auto found = std::ranges::find(types, name, &RegisteredType::name);
  if (found == types.end()) throw std::out_of_range("no message type " + std::string(name));
  return *found;
}

}  // namespace xlawire::testing
