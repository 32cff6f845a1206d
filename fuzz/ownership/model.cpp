#include "model.hpp"

#include <string_view>

#include "../fuzzer.hpp"
#include "../wire.hpp"
#include "xlawire/codec/encode/rare_fields.hpp"

namespace xlawire::fuzz {
namespace {

std::string text_of(const auto& text) {
  require(text.c_str()[text.size()] == '\0', "a string ends with a zero");
  return std::string(text.view());
}

Model::Box box_of(const Box<Tree>& box) {
  Model::Box model;
  if (box) model.push_back(model_of(*box));
  return model;
}

std::string integer_field(std::uint32_t number, std::int64_t value) {
  return varint_field(number, static_cast<std::uint64_t>(value));
}

std::string message_fields(std::uint32_t number, const std::vector<Model>& models) {
  std::string bytes;
  for (const Model& model : models) bytes += delimited_field(number, encoding_of(model));
  return bytes;
}

void merge_boxes(Model::Box& to, const Model::Box& from) {
  if (from.empty()) return;
  to.resize(1);
  merge_models(to[0], from[0]);
}

void append(auto& to, const auto& from) { to.insert(to.end(), from.begin(), from.end()); }

}  // namespace

Model model_of(const Tree& tree) {
  const auto unknown = tree.unknown_fields.bytes();
  Model model{.name = text_of(tree.name),
              .number = tree.number,
              .numbers = {tree.numbers.begin(), tree.numbers.end()},
              .box = box_of(tree.box),
              .cold_box = box_of(tree.cold_box),
              .data = text_of(tree.data),
              .unknown_fields = {unknown.begin(), unknown.end()}};
  for (const String& name : tree.names) model.names.push_back(text_of(name));
  for (const Tree& child : tree.children) model.children.push_back(model_of(child));
  for (const auto& [key, value] : tree.named) model.named.emplace(text_of(key), model_of(value));
  for (const auto& [key, value] : tree.labels) model.labels.emplace(key, text_of(value));
  require(model.named.size() == tree.named.size() && model.labels.size() == tree.labels.size(),
          "a map's keys are distinct");
  if (tree.note) model.note = text_of(*tree.note);
  if (tree.choice.holds<"number">()) model.choice = tree.choice.get<"number">();
  if (tree.choice.holds<"name">()) model.choice = text_of(tree.choice.get<"name">());
  if (tree.choice.holds<"tree">()) {
    model.choice.emplace<Model::Box>().push_back(model_of(tree.choice.get<"tree">()));
  }
  return model;
}

std::string encoding_of(const Model& model) {
  std::string bytes;
  if (!model.name.empty()) bytes += delimited_field(1, model.name);
  if (model.number != 0) bytes += integer_field(2, model.number);
  std::string packed;
  for (const std::int64_t number : model.numbers) {
    packed += varint(static_cast<std::uint64_t>(number));
  }
  if (!packed.empty()) bytes += delimited_field(3, packed);
  for (const std::string& name : model.names) bytes += delimited_field(4, name);
  bytes += message_fields(5, model.children);
  bytes += message_fields(6, model.box);
  bytes += message_fields(7, model.cold_box);
  for (const auto& [key, value] : model.named) {
    bytes += delimited_field(8, delimited_field(1, key) + delimited_field(2, encoding_of(value)));
  }
  for (const auto& [key, value] : model.labels) {
    bytes += delimited_field(9, integer_field(1, key) + delimited_field(2, value));
  }
  if (model.note) bytes += delimited_field(10, *model.note);
  if (const auto* number = std::get_if<1>(&model.choice)) bytes += integer_field(11, *number);
  if (const auto* name = std::get_if<2>(&model.choice)) bytes += delimited_field(12, *name);
  if (const auto* box = std::get_if<3>(&model.choice)) bytes += message_fields(13, *box);
  if (!model.data.empty()) bytes += delimited_field(14, model.data);
  return bytes + model.unknown_fields;
}

void merge_models(Model& to, const Model& from) {
  if (from.number != 0) to.number = from.number;
  if (!from.name.empty()) to.name = from.name;
  append(to.numbers, from.numbers);
  append(to.names, from.names);
  append(to.children, from.children);
  merge_boxes(to.box, from.box);
  merge_boxes(to.cold_box, from.cold_box);
  for (const auto& [key, value] : from.named) to.named[key] = value;
  for (const auto& [key, value] : from.labels) to.labels[key] = value;
  if (from.note) to.note = from.note;
  if (to.choice.index() == 3 && from.choice.index() == 3) {
    merge_boxes(std::get<3>(to.choice), std::get<3>(from.choice));
  } else if (from.choice.index() != 0) {
    to.choice = from.choice;
  }
  if (!from.data.empty()) to.data = from.data;
  to.unknown_fields += from.unknown_fields;
}

std::size_t weight_of(const Model& model) {
  std::size_t bytes = model.name.size() + model.data.size() + 8 * model.numbers.size() +
                      model.unknown_fields.size();
  for (const std::string& name : model.names) bytes += 1024 + name.size();
  for (const auto& [key, value] : model.labels) bytes += 1024 + value.size();
  std::size_t weight = 4 + bytes / 1024;
  for (const auto* models :
       {&model.children, &model.box, &model.cold_box, std::get_if<3>(&model.choice)}) {
    if (models == nullptr) continue;
    for (const Model& child : *models) weight += weight_of(child);
  }
  for (const auto& [key, value] : model.named) weight += weight_of(value);
  return weight;
}

}  // namespace xlawire::fuzz
