// `xlawire tensors`.
#include <algorithm>
#include <string>
#include <vector>

#include "commands/commands.hpp"
#include "document.hpp"
#include "io/output.hpp"
#include "io/tensor_folder.hpp"
#include "xlawire/tensor/npy.hpp"
#include "xlawire/text/quoting.hpp"

namespace xlawire::tool {
namespace {

std::string argument_name(std::size_t partition, std::size_t partitions, std::size_t index) {
  const std::string name = concat({"arg", std::to_string(index)});
  return partitions == 1 ? name : concat({"partition", std::to_string(partition), ".", name});
}

std::string member_name(std::string name, TupleIndex index) {
  for (const std::size_t member : index) name += concat({".", std::to_string(member)});
  return name;
}

bool is_literal(const Schema& type) { return type.name == "LiteralProto"; }

bool is_for_tensors(const FieldSchema& field) {
  return field.child != nullptr && (is_literal(*field.child) || field.child->name == "HloInputs");
}

bool has_tensors(const EncodedMessage& message) {
  return is_literal(*message.type) ||
         std::ranges::any_of(message.type->fields, [&](const FieldSchema& field) {
           return is_for_tensors(field) && !message.payloads(field).empty();
         });
}

/// Holds one array in memory at a time, and none if its elements can be read where they lie.
class TensorWriter {
 public:
  TensorWriter(const Document& document, const TensorsOptions& options)
      : document_(document), folder_(options.folder, options.replace) {}

  /// The literals of a message's own fields, and of its partitions.
  void add_message(const EncodedMessage& message, std::size_t partition = 0,
                   std::size_t partitions = 1) {
    for (const FieldSchema& field : message.type->fields) {
      if (!is_for_tensors(field)) continue;
      const std::vector<EncodedMessage> children = message.children(field);
      for (std::size_t i = 0; i != children.size(); ++i) {
        if (!is_literal(*field.child)) {
          add_message(children[i], i, children.size());
        } else {
          add_literal(children[i], field.is_repeated() ? argument_name(partition, partitions, i)
                                                       : std::string(field.name));
        }
      }
    }
  }

  void add_literal(const EncodedMessage& literal, const std::string& name) {
    const auto add_leaf = [&](TupleIndex index, const ArrayView& array, const LiteralProto& leaf) {
      const bool has_sizes = !leaf.dynamic_sizes.empty();
      add_array(array, member_name(name, index),
                has_sizes ? Repeated<bool>() : leaf.shape->is_dynamic_dimension);
    };
    check(tool::for_each_array(literal, add_leaf), name);
  }

  void add_framed(const FramedSnapshot& snapshot) {
    const auto& partitions = snapshot.partitions;
    for (std::size_t partition = 0; partition != partitions.size(); ++partition) {
      // As in `to_snapshot`, they follow any arguments that the header has.
      std::size_t index = snapshot.header.partitions[partition].arguments.size();
      for (const FramedArgument& argument : partitions[partition]) {
        const std::string name = argument_name(partition, partitions.size(), index++);
        const auto add_leaf = [&](TupleIndex path, const ArrayView& array) {
          add_array(array, member_name(name, path));
        };
        check(xlawire::for_each_array(argument, add_leaf), name);
      }
    }
  }

  /// Makes all files appear, and returns a list of them.
  std::string commit() {
    if (!folder_.has_new_files()) {
      throw document_.failure(concat({"this ", document_.outline().message.type->short_name(),
                                      " holds no arguments or results"}));
    }
    folder_.commit();
    return listing_;
  }

 private:
  template <class T>
  void check(const TensorResult<T>& result, const std::string& name) const {
    if (!result) throw document_.failure(result.error().at(name).message());
  }

  // `unsized` marks the dimensions of which only a bound is known.
  void add_array(const ArrayView& array, const std::string& name,
                 const Repeated<bool>& unsized = {}) {
    Output& file = folder_.add(name);
    const auto write = [&](std::string_view piece) {
      file.write(piece);
      progress_.add(piece.size());
    };
    check(write_npy(array, write), name);
    file.close();
    document_.input().forget_pages();
    const ShapeProto shape{.element_type = array.element_type(),
                           .dimensions = array.dimensions(),
                           .is_dynamic_dimension = unsized};
    listing_ += concat({printable(file.name()), "  ", to_string(shape), "\n"});
  }

  const Document& document_;
  TensorFolder folder_;
  std::string listing_;
  Progress progress_{"writing"};
};

std::string write_tensors(const Document& document, const TensorsOptions& options) {
  document.refuse_unknown_names("convert --drop-unknown to drop it");
  TensorWriter writer(document, options);
  const EncodedMessage& message = document.outline().message;
  if (is_literal(*message.type)) {
    writer.add_literal(message, "literal");
  } else {
    writer.add_message(message);
  }
  if (const auto& framed = document.outline().framed) writer.add_framed(*framed);
  return writer.commit();
}

}  // namespace

void tensors(const TensorsOptions& options) {
  print(write_tensors(Document(options.source, has_tensors), options));
}

}  // namespace xlawire::tool
