// Shapes and layouts: the type and the memory order of every value in HLO.
#pragma once

#include <cstdint>

#include "xlawire/codec/fields.hpp"
#include "xlawire/xla/element_type.hpp"

namespace xlawire::inline XLAWIRE_ABI {

enum class Format : std::int32_t {
  kInvalidFormat = 0,
  kDense = 1,
  kSparse = 2,
};
XLAWIRE_ENUM(Format, {kInvalidFormat, "INVALID_FORMAT"}, {kDense, "DENSE"}, {kSparse, "SPARSE"});

enum class DimLevelType : std::int32_t {
  kDimDense = 0,
  kDimCompressed = 1,
  kDimSingleton = 2,
  kDimLooseCompressed = 3,
};
XLAWIRE_ENUM(DimLevelType,
             {kDimDense, "DIM_DENSE"},
             {kDimCompressed, "DIM_COMPRESSED"},
             {kDimSingleton, "DIM_SINGLETON"},
             {kDimLooseCompressed, "DIM_LOOSE_COMPRESSED"},
             {kDimLooseCompressed, "DIM_COMPRESSED_WITH_HI"});

struct TileProto {
  Repeated<std::int64_t> dimensions{};
  UnknownFields unknown_fields{};
};
XLAWIRE_MESSAGE(TileProto, XLAWIRE_FIELD(1, dimensions));

struct SplitConfigProto {
  std::int64_t dimension{};
  Repeated<std::int64_t> split_indices{};
  UnknownFields unknown_fields{};
};
XLAWIRE_MESSAGE(SplitConfigProto, XLAWIRE_FIELD(1, dimension), XLAWIRE_FIELD(2, split_indices));

struct ShapeProto;

struct LayoutProto {
  Repeated<std::int64_t> minor_to_major{};
  Format format{};                     ///< Retired after TensorFlow 2.4.
  std::int64_t max_sparse_elements{};  ///< Retired after TensorFlow 1.15.
  Repeated<TileProto> tiles{};
  std::int64_t element_size_in_bits{};
  std::int64_t memory_space{};
  Repeated<DimLevelType> dim_level_types{};
  Box<ShapeProto> physical_shape{};
  PrimitiveType index_primitive_type{};
  PrimitiveType pointer_primitive_type{};
  Repeated<bool> dim_unique{};
  Repeated<bool> dim_ordered{};
  std::int64_t dynamic_shape_metadata_prefix_bytes{};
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

struct ShapeProto {
  PrimitiveType element_type{};
  Repeated<std::int64_t> dimensions{};
  Repeated<ShapeProto> tuple_shapes{};
  Box<LayoutProto> layout{};
  Repeated<bool> is_dynamic_dimension{};
  UnknownFields unknown_fields{};
};
XLAWIRE_MESSAGE(ShapeProto,
                XLAWIRE_FIELD(2, element_type, kHot),
                XLAWIRE_FIELD(3, dimensions, kHot),
                XLAWIRE_FIELD(4, tuple_shapes, kHot),
                XLAWIRE_FIELD(5, layout, kHot),
                XLAWIRE_FIELD(6, is_dynamic_dimension, kHot));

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
