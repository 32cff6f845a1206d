// The syntax of shardings, meshes and replica groups.
#pragma once

#include <algorithm>
#include <charconv>
#include <cstddef>
#include <cstdint>
#include <string_view>

#include "xlawire/hlo/text/syntax.hpp"
#include "xlawire/hlo/text/usual_form.hpp"

namespace xlawire::inline XLAWIRE_ABI::hlo::detail {

bool numbers_in(TextIo auto& io, std::string_view open, std::string_view close, auto& numbers) {
  return io.list(open, ",", close, numbers, [&](auto& number) { return io.value(number); });
}

/// As in `[8]` or `[2,4]T(1,0)`.
template <TextIo Io>
bool iota(Io& io, auto& reshape, auto& transpose) {
  if (!numbers_in(io, "[", "]", reshape)) return false;
  if (reshape.size() > 1) return numbers_in(io, "T(", ")", transpose);
  if constexpr (Io::kReads) transpose = {0};
  return true;
}

/// As in `mesh['x'=2,'y'=2], device_ids=(0,2,1,3)`. It keeps the axes' names for `axes`.
class MeshSyntax {
 public:
  static bool is_next(const Cursor& in) {
    return in.word() == "mesh" || in.word() == "maximal_mesh";
  }
  static bool is_maximal(const MeshProto& mesh) {
    return mesh.axes.empty() && !mesh.device_ids.empty();
  }

  bool mesh(Writer& out, const MeshProto& mesh) {
    mesh_ = &mesh;
    if (is_maximal(mesh)) return numbers_in(out, "maximal_mesh[device_id=", "]", mesh.device_ids);
    named_sizes(out, mesh.axes);
    if (!mesh.device_ids.empty()) return numbers_in(out, ", device_ids=(", ")", mesh.device_ids);
    MeshProto::IotaTransform order = *mesh.iota_transform;
    simplify_iota(order.reshape_dims, order.transpose_perm);
    return order.reshape_dims.size() <= 1 ||
           (out.symbols(", device_ids=(") && iota(out, order.reshape_dims, order.transpose_perm) &&
            out.symbols(")"));
  }

  bool mesh(Reader& in, MeshProto& mesh) {
    mesh_ = &mesh;
    if (in.accept_word("maximal_mesh")) {
      return in.expect('[') && in.keyword("device_id") && in.expect('=') &&
             in.value(mesh.device_ids.emplace_back()) && in.expect(']');
    }
    if (!named_sizes(in, mesh.axes)) return false;
    for (const MeshProto::MeshAxis& axis : mesh.axes) names_.add(axis.name);
    const char* comma = in.position();
    if (!in.accept(',') || !in.accept_word("device_ids")) {
      in.move_to(comma);
      return true;
    }
    if (!in.symbols("=(")) return false;
    if (in.peek() != '[') return numbers_in(in, "", ")", mesh.device_ids);
    MeshProto::IotaTransform& order = mesh.iota_transform.mut();
    return iota(in, order.reshape_dims, order.transpose_perm) && in.expect(')');
  }

  /// As in `'x'`, or `'x':(2)4` for a part of it.
  bool axis(TextIo auto& io, auto& reference) {
    if (!axis_name(io, reference.mesh_axis_index)) return false;
    if (!optionally(io, ":", reference.sub_axis_info.has_value())) return true;
    auto& part = inside(reference.sub_axis_info);
    return io.symbols("(") && io.value(part.pre_size) && io.symbols(")") && io.value(part.size);
  }
  bool axes(TextIo auto& io, auto& references, std::string_view separator) {
    return io.list("{", separator, "}", references,
                   [&](auto& reference) { return axis(io, reference); });
  }

 private:
  static bool named_sizes(TextIo auto& io, auto& axes) {
    return io.keyword("mesh") && io.list("[", ",", "]", axes, [&](auto& axis) {
      return io.quoted(axis.name, '\'') && io.symbols("=") && io.value(axis.size);
    });
  }

  bool axis_name(Writer& out, std::int64_t index) const {
    const bool exists = index >= 0 && index < std::ssize(mesh_->axes);
    if (!exists) out.lose({"the mesh has no axis ", index});
    return out.quoted(exists ? std::string(at(mesh_->axes, index).name) : std::to_string(index),
                      '\'');
  }
  /// An axis may also go by its number.
  bool axis_name(Reader& in, std::int64_t& index) const {
    const char* start = in.position();
    std::string_view name;
    if (!in.string(name)) return false;
    Position found = names_.find(name);
    if (found == kNowhere && std::from_chars(name.data(), name.data() + name.size(), found).ptr !=
                                 name.data() + name.size())
      found = kNowhere;
    index = found;
    return found < names_.size() || in.fail(start, {"the mesh has no axis '", name, "'"});
  }

  const MeshProto* mesh_ = nullptr;
  NameIndex names_;
};

/// As in `{{0,1},{2,3}}`, `[2,2]<=[4]` or `mesh['x'=2,'y'=2] {'y'}`.
struct ReplicaGroups {
  static bool is_shown(const HloInstructionProto& op) {
    return op.replica_group_list || !op.replica_groups.empty();
  }

  static bool with(Writer& out, const HloInstructionProto& op) {
    if (const IotaReplicaGroupListProto* given = iota_groups(op)) {
      IotaReplicaGroupListProto groups = *given;
      simplify_iota(groups.iota_reshape_dims, groups.iota_transpose_perm);
      return counted(out, groups);
    }
    if (has_compact_groups(op))
      return along_axes(out, op.replica_group_list.get<"mesh_axes_replica_group_list">());
    return Listed::with(out, listed_groups(op));
  }
  static bool with(Reader& in, HloInstructionProto& op) {
    auto& form = op.replica_group_list;
    form.reset();
    if (in.peek() == '[') return counted(in, form.mut<"iota_collective_device_list">());
    if (MeshSyntax::is_next(in)) return along_axes(in, form.mut<"mesh_axes_replica_group_list">());
    return Listed::with(in, form.mut<"collective_device_list">().replica_groups);
  }

 private:
  using Listed = Braced<Only<NumberList, &ReplicaGroup::replica_ids>>;

  static bool counted(TextIo auto& io, auto& groups) {
    return io.symbols("[") && io.value(groups.num_replica_groups) && io.symbols(",") &&
           io.value(groups.num_devices_per_group) && io.symbols("]<=") &&
           iota(io, groups.iota_reshape_dims, groups.iota_transpose_perm);
  }
  static bool along_axes(TextIo auto& io, auto& groups) {
    MeshSyntax syntax;
    return syntax.mesh(io, inside(groups.mesh)) && io.symbols(" ") &&
           syntax.axes(io, groups.axes, ",");
  }
};

/// What follows `metadata=` in a sharding: one record, or a list of them.
inline bool read_sharding_metadata(Reader& in, Repeated<OpMetadata>& metadata) {
  const bool is_list = in.peek() == '{' && in.at(in.token_from(in.position() + 1)) == '{';
  if (is_list) return Braced<Metadata>::with(in, metadata);
  return in.charge(sizeof(OpMetadata)) && Metadata::with(in, metadata.emplace_back());
}

/// As in `mesh['x'=2,'y'=2], [{'x'}, {?}], replicated={'y'}`, inside the braces of a sharding.
class NamedSharding {
 public:
  bool with(Writer& out, const NamedShardingProto& sharding) {
    mesh_.mesh(out, *sharding.mesh);
    if (const std::string_view word = single_word(sharding); !word.empty()) {
      out.put(", ");
      out.put(word);
    } else if (!MeshSyntax::is_maximal(*sharding.mesh)) {
      out.list(", [", ", ", "]", sharding.dim_shardings, [&](const auto& dimension) {
        out.list("{", ", ", "", dimension.axes,
                 [&](const AxisRefProto& axis) { mesh_.axis(out, axis); });
        out.put(dimension.is_closed ? "}" : dimension.axes.empty() ? "?}" : ", ?}");
      });
      for (const auto& [name, axes] : kAxisLists) {
        if ((sharding.*axes).empty()) continue;
        out.put(concatenate({", ", name, "="}));
        mesh_.axes(out, sharding.*axes, ", ");
      }
    }
    return !optionally(out, ", metadata=", out.options.metadata && !sharding.metadata.empty()) ||
           Braced<Metadata, true>::with(out, sharding.metadata);
  }

  bool with(Reader& in, NamedShardingProto& sharding) {
    if (!mesh_.mesh(in, sharding.mesh.mut())) return false;
    // The comma after the mesh is optional.
    for (in.accept(','); in.peek() != '}'; in.accept(',')) {
      if (!read_part(in, sharding)) return false;
    }
    return true;
  }

 private:
  using AxisList = std::pair<std::string_view, Repeated<AxisRefProto> NamedShardingProto::*>;
  static constexpr std::array kAxisLists{
      AxisList{"replicated", &NamedShardingProto::replicated_axes},
      AxisList{"unreduced", &NamedShardingProto::unreduced_axes},
      AxisList{"manual", &NamedShardingProto::manual_axes}};

  static Repeated<AxisRefProto> all_axes(const MeshProto& mesh) {
    Repeated<AxisRefProto> axes;
    while (axes.size() != mesh.axes.size()) axes.push_back({std::ssize(axes)});
    return axes;
  }

  /// The word that says all, if there is one.
  static std::string_view single_word(const NamedShardingProto& sharding) {
    if (!sharding.dim_shardings.empty() || MeshSyntax::is_maximal(*sharding.mesh) ||
        !sharding.replicated_axes.empty())
      return {};
    const Repeated<AxisRefProto> all = all_axes(*sharding.mesh);
    if (sharding.manual_axes.empty()) {
      return sharding.unreduced_axes.empty()  ? "replicated"
             : sharding.unreduced_axes == all ? "unreduced"
                                              : "";
    }
    return sharding.unreduced_axes.empty() && sharding.manual_axes == all ? "manual" : "";
  }

  bool read_part(Reader& in, NamedShardingProto& sharding) {
    if (in.peek() == '[') {
      return in.list("[", ",", "]", sharding.dim_shardings,
                     [&](NamedShardingProto::DimensionSharding& dimension) {
                       dimension.is_closed = true;
                       return in.sequence("{", ',', "}", [&] {
                         dimension.is_closed = !in.accept('?');
                         return !dimension.is_closed ||
                                (in.charge(sizeof(AxisRefProto)) &&
                                 mesh_.axis(in, dimension.axes.emplace_back()));
                       });
                     });
    }
    if (in.accept_word("metadata"))
      return in.expect('=') && read_sharding_metadata(in, sharding.metadata);
    for (const auto& [name, axes] : kAxisLists) {
      if (!in.accept_word(name)) continue;
      if (in.accept('=')) return mesh_.axes(in, sharding.*axes, ",");
      if (name != "replicated") sharding.*axes = all_axes(*sharding.mesh);
      return in.charge(sharding.mesh->axes.size() * sizeof(AxisRefProto));
    }
    return in.expected("a part of a sharding");
  }

  MeshSyntax mesh_;
};

/// As in `{devices=[2,2]<=[4] last_tile_dim_replicate}`, or `{{replicated}, {manual}}` for a tuple.
struct Sharding {
  using Type = OpSharding::Type;

  static bool with(Writer& out, const OpSharding& sharding) {
    out.put('{');
    if (sharding.named_sharding) {
      NamedSharding().with(out, *sharding.named_sharding);
    } else if (sharding.type == Type::kTuple) {
      for (std::size_t i = 0; const OpSharding& member : sharding.tuple_shardings) {
        put_separator(out, i++);
        with(out, member);
      }
    } else {
      sharding.type == Type::kOther ? print_parts(out, in_usual_form(sharding))
                                    : print_parts(out, sharding);
    }
    return out.symbols("}");
  }

  static bool with(Reader& in, OpSharding& sharding) {
    sharding = {};
    const char* start = in.position();
    if (!in.expect('{')) return false;
    if (in.peek() == '{' || in.peek() == '}') {
      sharding.type = Type::kTuple;
      return in.nested([&] {
        return in.list("", ",", "}", sharding.tuple_shardings,
                       [&](OpSharding& member) { return with(in, member); });
      });
    }
    if (MeshSyntax::is_next(in))
      return NamedSharding().with(in, sharding.named_sharding.mut()) && in.expect('}');
    sharding.type = Type::kOther;
    while (!in.accept('}')) {
      if (!read_part(in, sharding)) return false;
    }
    const auto grid = tile_grid(sharding);
    return grid || in.fail(start, {grid.error().text});
  }

 private:
  static bool tiles(TextIo auto& io, auto& sharding, bool is_iota) {
    if (!numbers_in(io, "=[", "]", sharding.tile_assignment_dimensions)) return false;
    if (!optionally(io, "<", is_iota))
      return numbers_in(io, "", "", sharding.tile_assignment_devices);
    return io.symbols("=") && iota(io, sharding.iota_reshape_dims, sharding.iota_transpose_perm);
  }

  static void print_parts(Writer& out, const OpSharding& sharding) {
    if (sharding.type == Type::kOther) {
      out.put("devices");
      tiles(out, sharding, !sharding.iota_reshape_dims.empty());
      optionally(out, " last_tile_dim_replicate", sharding.replicate_on_last_tile_dim);
      if (optionally(out, " last_tile_dims=", !sharding.last_tile_dims.empty())) {
        Braced<Named<Letters::kLower>, true>::with(out, sharding.last_tile_dims);
      }
    } else {
      out.named(sharding.type, Letters::kLower);
      if (sharding.type == Type::kMaximal)
        numbers_in(out, " device=", "", sharding.tile_assignment_devices);
    }
    if (sharding.is_shard_group) {
      out.put(sharding.shard_group_type == OpSharding::ShardGroupType::kAs ? " shard_as "
                                                                           : " shard_like ");
      out.value(sharding.shard_group_id);
    }
    if (!optionally(out, " metadata=", out.options.metadata && !sharding.metadata.empty())) return;
    sharding.metadata.size() == 1 ? Metadata::with(out, sharding.metadata[0])
                                  : Braced<Metadata, true>::with(out, sharding.metadata);
  }

  static bool read_part(Reader& in, OpSharding& sharding) {
    if (in.accept_word("devices")) return tiles(in, sharding, /*is_iota=*/false);
    if (in.accept_word("device")) return numbers_in(in, "=", "", sharding.tile_assignment_devices);
    if (in.accept_word("metadata"))
      return in.expect('=') && read_sharding_metadata(in, sharding.metadata);
    if (in.accept_word("last_tile_dims"))
      return in.expect('=') && Braced<Named<Letters::kLower>>::with(in, sharding.last_tile_dims);
    if (in.accept_word("last_tile_dim_replicate")) {
      sharding.replicate_on_last_tile_dim = true;
      return true;
    }
    if (const bool is_like = in.accept_word("shard_like"); is_like || in.accept_word("shard_as")) {
      sharding.is_shard_group = true;
      sharding.shard_group_type =
          is_like ? OpSharding::ShardGroupType::kLike : OpSharding::ShardGroupType::kAs;
      return in.value(sharding.shard_group_id);
    }
    if (in.word() == "tuple" || in.word() == "other") return in.expected("a part of a sharding");
    return in.named(sharding.type, Letters::kLower);
  }
};

}  // namespace xlawire::inline XLAWIRE_ABI::hlo::detail
