// Shapes and layouts: the type and the memory order of every value in HLO.
#pragma once

#include <cstdint>

#include "xlawire/xla/element_type.hpp"
#include "xlawire/xla/package.hpp"

namespace xlawire::inline XLAWIRE_ABI {

/// Whether an array is stored whole or sparsely. Only the retired `LayoutProto::format` uses it.
enum class Format : std::int32_t {
  kInvalidFormat = 0,
  kDense = 1,
  kSparse = 2,
};
XLAWIRE_ENUM(Format, {kInvalidFormat, "INVALID_FORMAT"}, {kDense, "DENSE"}, {kSparse, "SPARSE"});

/// How one dimension of a sparse array is stored, in the terms of MLIR's sparse tensors.
enum class DimLevelType : std::int32_t {
  kDimDense = 0,            ///< All positions.
  kDimCompressed = 1,       ///< The positions that are not zero.
  kDimSingleton = 2,        ///< One position under each parent.
  kDimLooseCompressed = 3,  ///< Compressed, with gaps allowed between the runs.
};
XLAWIRE_ENUM(DimLevelType,
             {kDimDense, "DIM_DENSE"},
             {kDimCompressed, "DIM_COMPRESSED"},
             {kDimSingleton, "DIM_SINGLETON"},
             {kDimLooseCompressed, "DIM_LOOSE_COMPRESSED"},
             {kDimLooseCompressed, "DIM_COMPRESSED_WITH_HI"});

/// A block of an array whose elements lie together in memory.
struct TileProto {
  Repeated<std::int64_t> dimensions{};  ///< Major to minor; covers the array's last dimensions.
  UnknownFields unknown_fields{};
};
XLAWIRE_MESSAGE(TileProto, XLAWIRE_FIELD(1, dimensions));

/// Cuts an array along one dimension into parts that live in different memories.
struct SplitConfigProto {
  std::int64_t dimension{};
  Repeated<std::int64_t> split_indices{};  ///< Where each part after the first begins.
  UnknownFields unknown_fields{};
};
XLAWIRE_MESSAGE(SplitConfigProto, XLAWIRE_FIELD(1, dimension), XLAWIRE_FIELD(2, split_indices));

struct ShapeProto;  // A shape has a layout, which can have a shape.

/// The order and place of an array's elements in memory.
struct LayoutProto {
  [[no_unique_address]] SelfAssignment<LayoutProto> self_assignment{};

  /// Dimension numbers, the fastest-changing first: `{1, 0}` is a row-major matrix.
  Repeated<std::int64_t> minor_to_major{};

  /// Retired after TensorFlow 2.4.
  Format format{};

  /// Retired after TensorFlow 1.15.
  std::int64_t max_sparse_elements{};

  /// Applied in this order.
  Repeated<TileProto> tiles{};

  /// 0 means the element type's own size. XLA refuses any other value in a literal.
  std::int64_t element_size_in_bits{};

  /// Each backend numbers its own memories.
  std::int64_t memory_space{};

  /// One for each dimension; none for a dense array.
  Repeated<DimLevelType> dim_level_types{};

  /// What the device really stores for a sparse array.
  Box<ShapeProto> physical_shape{};

  /// Sparse arrays only, like `pointer_primitive_type`.
  PrimitiveType index_primitive_type{};

  PrimitiveType pointer_primitive_type{};

  /// Runs parallel to `dim_level_types`, as does `dim_ordered`; empty means all true.
  Repeated<bool> dim_unique{};

  Repeated<bool> dim_ordered{};

  /// Room before the elements for the sizes of dynamic dimensions.
  std::int64_t dynamic_shape_metadata_prefix_bytes{};

  /// Padding rounds the element count up to a multiple of this; 0 counts as 1.
  std::int64_t tail_padding_alignment_in_elements{};

  Repeated<SplitConfigProto> split_configs{};
  UnknownFields unknown_fields{};
};
XLAWIRE_MESSAGE(LayoutProto,
                XLAWIRE_FIELD(1, minor_to_major, kHot),
                XLAWIRE_FIELD(4, format, kHot),
                XLAWIRE_FIELD(5, max_sparse_elements),
                XLAWIRE_FIELD(6, tiles),
                XLAWIRE_FIELD(7, element_size_in_bits),
                XLAWIRE_FIELD(8, memory_space),
                XLAWIRE_FIELD(9, dim_level_types),
                XLAWIRE_FIELD(10, physical_shape),
                XLAWIRE_FIELD(11, index_primitive_type),
                XLAWIRE_FIELD(12, pointer_primitive_type),
                XLAWIRE_FIELD(13, dim_unique),
                XLAWIRE_FIELD(14, dim_ordered),
                XLAWIRE_FIELD(15, dynamic_shape_metadata_prefix_bytes),
                XLAWIRE_FIELD(16, tail_padding_alignment_in_elements, kHot),
                XLAWIRE_FIELD(17, split_configs));

/// The type of a value: an array, a tuple or a token.
struct ShapeProto {
  [[no_unique_address]] SelfAssignment<ShapeProto> self_assignment{};
  PrimitiveType element_type{};

  /// The size of each dimension, or its bound if it is dynamic. A scalar has none.
  Repeated<std::int64_t> dimensions{};

  /// The members, if `element_type` is `kTuple`.
  Repeated<ShapeProto> tuple_shapes{};

  Box<LayoutProto> layout{};

  /// Runs parallel to `dimensions`; empty means that all are static.
  Repeated<bool> is_dynamic_dimension{};

  UnknownFields unknown_fields{};
};
XLAWIRE_MESSAGE(ShapeProto,
                XLAWIRE_FIELD(2, element_type, kHot),
                XLAWIRE_FIELD(3, dimensions, kHot),
                XLAWIRE_FIELD(4, tuple_shapes, kHot),
                XLAWIRE_FIELD(5, layout, kHot),
                XLAWIRE_FIELD(6, is_dynamic_dimension, kHot));

/// The signature of a computation.
struct ProgramShapeProto {
  Repeated<ShapeProto> parameters{};
  Box<ShapeProto> result{};
  Repeated<String> parameter_names{};
  UnknownFields unknown_fields{};
};
XLAWIRE_MESSAGE(ProgramShapeProto,
                XLAWIRE_FIELD(1, parameters, kHot),
                XLAWIRE_FIELD(2, result, kHot),
                XLAWIRE_FIELD(3, parameter_names, kHot));

}  // namespace xlawire::inline XLAWIRE_ABI
