// The attributes of all opcodes, in the order in which XLA prints them.
#pragma once

#include <algorithm>
#include <array>
#include <cstddef>
#include <cstdint>
#include <span>

#include "xlawire/hlo/text/attributes.hpp"

namespace xlawire::inline XLAWIRE_ABI::hlo::detail {

inline constexpr auto kAttributes = [] {
  using enum Opcode;
  using enum Presence;
  using Upper = Named<Letters::kUpper>;
  using Lower = Named<Letters::kLower>;
  using Dot = DotDimensionNumbers;
  using Ragged = RaggedDotDimensionNumbers;
  using Gather = GatherDimensionNumbers;
  using Scatter = ScatterDimensionNumbers;
  using Solve = TriangularSolveOptions;
  constexpr auto kCallees = &Op::called_computation_ids;
  constexpr auto kOfDot = &Op::dot_dimension_numbers;
  constexpr auto kOfRagged = &Op::ragged_dot_dimension_numbers;
  constexpr auto kOfGather = &Op::gather_dimension_numbers;
  constexpr auto kOfScatter = &Op::scatter_dimension_numbers;
  constexpr auto kOfSolve = &Op::triangular_solve_options;

  const auto with_trait = [](Trait trait) {
    return OpcodeSet::where([=](const OpcodeRow& row) { return row.has(trait); });
  };
  const OpcodeSet all = OpcodeSet::where([](const OpcodeRow& /*row*/) { return true; });
  const OpcodeSet old_reductions{kCrossReplicaSum, kAllReduceScatter};
  const OpcodeSet collectives = with_trait(kHasGroups) | old_reductions;
  const OpcodeSet all_reduces =
      OpcodeSet{kAllReduce, kAllReduceStart, kReduceScatter} | old_reductions;
  const OpcodeSet all_gathers{kAllGather, kAllGatherStart};
  const OpcodeSet permutes{kCollectivePermute, kCollectivePermuteStart};
  const OpcodeSet transfers{kSend, kSendDone, kRecv, kRecvDone};
  const OpcodeSet batch_norms{kBatchNormGrad, kBatchNormInference, kBatchNormTraining};
  const OpcodeSet dots{kDot, kScaledDot};
  const OpcodeSet convolutions{kConvolution, kCustomCall};
  const OpcodeSet products = dots | convolutions | OpcodeSet{kRaggedDot};
  const OpcodeSet async{kAsyncStart, kAsyncUpdate, kAsyncDone};
  const OpcodeSet old_comparisons =
      OpcodeSet::where([](const OpcodeRow& row) { return !retired_direction(row.opcode).empty(); });

  // clang-format off
  return std::array{
    attribute<Channel>("channel_id", kIfSet, collectives | permutes | transfers),
    attribute<Plain, &Op::is_host_transfer>("is_host_transfer", kIfSet, transfers),
    attribute<ReplicaGroups>("replica_groups", kAlways, collectives),
    attribute<Plain, &Op::constrain_layout>("constrain_layout", kIfSet, collectives),
    attribute<Plain, &Op::use_global_device_ids>("use_global_device_ids", kIfSet, all_reduces),
    attribute<NumberList, &Op::dimensions>("dimensions", kRequired, all_gathers | OpcodeSet{
        kAllReduceScatter, kConcatenate, kGetDimensionSize, kReduce, kReduceScatter, kReverse, kScan,
        kSetDimensionSize, kSort, kTranspose}),
    attribute<NumberList, &Op::dimensions>("dimensions", kAlways, {kBroadcast}),
    attribute<NumberList, &Op::dimensions>("dimensions", kIfSet, {kAllToAll}),
    attribute<MapDimensions>("dimensions", kAlways, {kMap}),
    attribute<Plain, &Op::use_global_device_ids>("use_global_device_ids", kIfSet, all_gathers),
    attribute<Braced<SourceAndTarget>, &Op::source_target_pairs>("source_target_pairs", kRequired, permutes),
    attribute<Plain, &Op::tuple_index>("index", kRequired, {kGetTupleElement}),
    attribute<First, &Op::dimensions>("iota_dimension", kRequired, {kIota}),
    attribute<First, &Op::dimensions>("inferred_dimension", kIfSet, {kReshape}),
    attribute<CompareDirection>("direction", kRequired, {kCompare}),
    attribute<CompareDirection>("direction", kAlways, old_comparisons),
    attribute<CompareType>("type", kIfSet, {kCompare}),
    attribute<Slices, &Op::slice_dimensions>("slice", kRequired, {kSlice}),
    attribute<NumberList, &Op::dynamic_slice_sizes>("dynamic_slice_sizes", kRequired, {kDynamicSlice}),
    attribute<Padding, &Op::padding_config>("padding", kRequired, {kPad}),
    attribute<Plain, &Op::epsilon>("epsilon", kRequired, batch_norms),
    attribute<Plain, &Op::feature_index>("feature_index", kRequired, batch_norms),
    attribute<Upper, &Op::fft_type>("fft_type", kRequired, {kFft}),
    attribute<NumberList, &Op::fft_length>("fft_length", kRequired, {kFft}),
    attribute<Plain, &Op::exponent_bits>("exponent_bits", kRequired, {kReducePrecision}),
    attribute<Plain, &Op::mantissa_bits>("mantissa_bits", kRequired, {kReducePrecision}),
    attribute<Plain, &Op::k>("k", kRequired, {kTopk}),
    attribute<Plain, &Op::largest>("largest", kAlways, {kTopk}),
    attribute<Plain, &Op::is_stable>("is_stable", kIfSet, {kSort}),
    attribute<Plain, &Op::num_carries>("num_carries", kRequired, {kScan}),
    attribute<Plain, &Op::is_reverse>("is_reverse", kIfSet, {kScan}),
    attribute<Associative, &Op::is_associative>("is_associative", kIfSet, {kScan}),
    attribute<Lower, &Op::distribution>("distribution", kRequired, {kRng}),
    attribute<Plain, &Op::delta>("delta", kRequired, {kRngGetAndUpdateState}),
    attribute<Plain, &Op::infeed_config>("infeed_config", kIfSet, {kInfeed}),
    attribute<Plain, &Op::outfeed_shape>("outfeed_shape", kAlways, {kOutfeed}),
    attribute<Plain, &Op::outfeed_config>("outfeed_config", kIfSet, {kOutfeed}),
    attribute<PrefetchIndex>("cross_program_prefetch_index", kIfSet, {kCopyStart}),
    attribute<Domain>("domain", kAlways, {kDomain}),
    attribute<Bare, &Op::fusion_kind>("kind", kRequired, {kFusion}),
    attribute<Thread, &Op::async_execution_thread>("async_execution_thread", kIfSet, {kAsyncStart}),
    attribute<Braced<Plain>, &Op::parameter_replication, &ParameterReplication::replicated_at_leaf_buffers>(
        "parameter_replication", kIfSet, {kParameter}),

    attribute<Plain, kOfSolve, &Solve::left_side>("left_side", kIfSet, {kTriangularSolve}),
    attribute<Plain, kOfSolve, &Solve::lower>("lower", kIfSet, {kTriangularSolve}),
    attribute<Plain, kOfSolve, &Solve::unit_diagonal>("unit_diagonal", kIfSet, {kTriangularSolve}),
    attribute<Upper, kOfSolve, &Solve::transpose_a>("transpose_a", kIfSet, {kTriangularSolve}),
    attribute<Plain, &Op::cholesky_options, &CholeskyOptions::lower>("lower", kIfSet, {kCholesky}),

    attribute<NumberList, kOfGather, &Gather::offset_dims>("offset_dims", kRequired, {kGather}),
    attribute<NumberList, kOfGather, &Gather::collapsed_slice_dims>("collapsed_slice_dims", kRequired, {kGather}),
    attribute<NumberList, kOfGather, &Gather::start_index_map>("start_index_map", kRequired, {kGather}),
    attribute<NumberList, kOfGather, &Gather::operand_batching_dims>("operand_batching_dims", kIfSet, {kGather}),
    attribute<NumberList, kOfGather, &Gather::start_indices_batching_dims>("start_indices_batching_dims", kIfSet, {kGather}),
    attribute<Plain, kOfGather, &Gather::index_vector_dim>("index_vector_dim", kRequired, {kGather}),
    attribute<NumberList, &Op::gather_slice_sizes>("slice_sizes", kRequired, {kGather}),
    attribute<PermutedSlices>("slice_sizes", kIfSet, permutes),
    attribute<NumberList, kOfScatter, &Scatter::update_window_dims>("update_window_dims", kRequired, {kScatter}),
    attribute<NumberList, kOfScatter, &Scatter::inserted_window_dims>("inserted_window_dims", kRequired, {kScatter}),
    attribute<NumberList, kOfScatter, &Scatter::scatter_dims_to_operand_dims>("scatter_dims_to_operand_dims", kRequired, {kScatter}),
    attribute<NumberList, kOfScatter, &Scatter::input_batching_dims>("input_batching_dims", kIfSet, {kScatter}),
    attribute<NumberList, kOfScatter, &Scatter::scatter_indices_batching_dims>("scatter_indices_batching_dims", kIfSet, {kScatter}),
    attribute<Plain, kOfScatter, &Scatter::index_vector_dim>("index_vector_dim", kRequired, {kScatter}),
    attribute<Plain, &Op::indices_are_sorted>("indices_are_sorted", kIfSet, {kGather, kScatter}),
    attribute<Plain, &Op::unique_indices>("unique_indices", kIfSet, {kScatter}),

    attribute<NumberList, kOfDot, &Dot::lhs_batch_dimensions>("lhs_batch_dims", kIfSet, dots),
    attribute<NumberList, kOfDot, &Dot::lhs_contracting_dimensions>("lhs_contracting_dims", kAlways, dots),
    attribute<NumberList, kOfDot, &Dot::rhs_batch_dimensions>("rhs_batch_dims", kIfSet, dots),
    attribute<NumberList, kOfDot, &Dot::rhs_contracting_dimensions>("rhs_contracting_dims", kAlways, dots),
    attribute<NumberList, kOfRagged, &Ragged::dot_dimension_numbers, &Dot::lhs_batch_dimensions>("lhs_batch_dims", kIfSet, {kRaggedDot}),
    attribute<NumberList, kOfRagged, &Ragged::dot_dimension_numbers, &Dot::lhs_contracting_dimensions>("lhs_contracting_dims", kAlways, {kRaggedDot}),
    attribute<NumberList, kOfRagged, &Ragged::dot_dimension_numbers, &Dot::rhs_batch_dimensions>("rhs_batch_dims", kIfSet, {kRaggedDot}),
    attribute<NumberList, kOfRagged, &Ragged::dot_dimension_numbers, &Dot::rhs_contracting_dimensions>("rhs_contracting_dims", kAlways, {kRaggedDot}),
    attribute<NumberList, kOfRagged, &Ragged::lhs_ragged_dimensions>("lhs_ragged_dims", kIfSet, {kRaggedDot}),
    attribute<NumberList, kOfRagged, &Ragged::rhs_group_dimensions>("rhs_group_dims", kIfSet, {kRaggedDot}),

    attribute<WindowSyntax, &Op::window>("window", kIfSet, {kCustomCall}),
    attribute<FilledWindow, &Op::window>("window", kIfSet, {kConvolution, kReduceWindow, kSelectAndScatter}),
    attribute<DimensionLabels, &Op::convolution_dimension_numbers>("dim_labels", kNeeded, {kConvolution}),
    attribute<DimensionLabels, &Op::convolution_dimension_numbers>("dim_labels", kIfSet, {kCustomCall}),
    attribute<GroupCount, &Op::feature_group_count>("feature_group_count", kIfSet, convolutions),
    attribute<GroupCount, &Op::batch_group_count>("batch_group_count", kIfSet, convolutions),
    attribute<Named<Letters::kLower, "CONVOLUTION_KIND_">, &Op::conv_kind>("convolution_kind", kIfSet, {kConvolution}),
    attribute<Precisions>("operand_precision", kIfSet, products),
    attribute<Named<Letters::kLower, "ALG_">, &Op::precision_config, &PrecisionConfig::algorithm>("algorithm", kIfSet, products),
    attribute<Lower, &Op::rng_algorithm>("algorithm", kRequired, {kRngBitGenerator}),
    attribute<Sparsity, &Op::sparsity_config>("sparsity_config", kIfSet, {kConvolution}),

    attribute<Upper, &Op::padding_type>("padding_type", kIfSet, {kCustomCall}),
    attribute<Plain, &Op::custom_call_target>("custom_call_target", kRequired, {kCustomCall}),
    attribute<LayoutConstraints>("operand_layout_constraints", kIfSet, {kCustomCall}),
    attribute<Plain, &Op::custom_call_has_side_effect>("custom_call_has_side_effect", kIfSet, {kCustomCall}),
    attribute<LiteralWithShapes, &Op::literal>("literal", kIfSet, {kCustomCall}),
    attribute<Braced<OperandAlias, true>, &Op::output_operand_aliasing>("output_to_operand_aliasing", kIfSet, {kAsyncStart, kCustomCall, kFusion}),
    attribute<Upper, &Op::custom_call_schedule>("schedule", kIfSet, {kCustomCall}),
    attribute<ApiVersion, &Op::custom_call_api_version>("api_version", kIfSet, {kCustomCall}),

    attribute<OtherCallees>("called_computations", kIfSet, all),
    attribute<NthCallee<0, 1>, kCallees>("to_apply", kNeeded, {
        kAllReduce, kAllReduceStart, kCall, kMap, kReduce, kReduceScatter, kReduceWindow, kScan, kScatter, kSort}),
    attribute<NthCallee<0, 1>, kCallees>("to_apply", kIfSet, old_reductions),
    attribute<Plain, &Op::is_composite>("is_composite", kIfSet, {kCall}),
    attribute<NthCallee<0, 1>, kCallees>("calls", kNeeded, {kAsyncStart, kFusion}),
    attribute<NthCallee<1, 2>, kCallees>("condition", kNeeded, {kWhile}),
    attribute<NthCallee<0, 2>, kCallees>("body", kNeeded, {kWhile}),
    attribute<NthCallee<0, 2>, kCallees>("select", kNeeded, {kSelectAndScatter}),
    attribute<NthCallee<1, 2>, kCallees>("scatter", kNeeded, {kSelectAndScatter}),
    attribute<NamedBranch<0>>("true_computation", kIfSet, {kConditional}),
    attribute<NamedBranch<1>>("false_computation", kIfSet, {kConditional}),
    attribute<Branches>("branch_computations", kIfSet, {kConditional}),

    attribute<ResultSharding>("sharding", kIfSet, all),
    attribute<Frontend, &Op::frontend_attributes>("frontend_attributes", kIfSet, all),
    attribute<Braced<PredecessorName, true>, &Op::control_predecessor_ids>("control-predecessors", kIfSet, all),
    attribute<Statistics, &Op::statistics_viz>("statistics", kIfSet, all),
    attribute<Accuracy, &Op::result_accuracy>("result_accuracy", kIfSet, with_trait(kHasAccuracy)),
    attribute<Origin, &Op::original_value>("origin", kIfSet, all),
    attribute<OpMetadataInModule>("metadata", kIfSet, all),
    attribute<BackendConfig>("backend_config", kIfSet, all),

    attribute<NthCallee<0, 1>, kCallees>("to_apply", kReadOnly, {kCustomCall}),
    attribute<Ignored>("calls", kReadOnly, async),
    attribute<Ignored>("async_execution_thread", kReadOnly, async),
    attribute<Ignored>("dimensions", kReadOnly, {kRaggedAllToAll}),
    attribute<Ignored>("mode", kReadOnly, all_reduces),
    attribute<Plain, &Op::all_reduce_id>("all_reduce_id", kReadOnly, all_reduces),
    attribute<Plain, &Op::all_reduce_barrier>("barrier", kReadOnly, collectives),
    attribute<Plain, &Op::async_group_id>("async_group_id", kReadOnly, async),
    attribute<Plain, &Op::async_execution_thread>("async_thread_name", kReadOnly, async),
    attribute<Plain, &Op::is_cross_program_prefetch>("is_cross_program_prefetch", kReadOnly, {kCopyStart}),
    attribute<Plain, &Op::backend_config>("opaque", kReadOnly, {kCustomCall}),
    attribute<NumberList, &Op::outer_dimension_partitions>("outer_dimension_partitions", kReadOnly, all),
  };
  // clang-format on
}();

/// The places in `kAttributes` of one opcode's rows.
struct AttributeList {
  std::array<std::uint8_t, kAttributes.size()> places{};
  std::uint8_t count = 0;

  [[nodiscard]] constexpr std::span<const std::uint8_t> all() const noexcept {
    return {places.data(), count};
  }
};

/// An unknown opcode takes the first row of each name, so that it shows and keeps what it can.
inline constexpr auto kAttributesByOpcode = [] {
  std::array<AttributeList, kOpcodeCount> lists{};
  for (const OpcodeRow& row : kOpcodeRows) {
    AttributeList& list = lists[static_cast<std::size_t>(row.opcode)];
    for (std::uint8_t i = 0; i != kAttributes.size(); ++i) {
      const bool applies = row.opcode == Opcode::kUnknown
                               ? std::ranges::find(kAttributes, kAttributes[i].name,
                                                   &Attribute::name) == kAttributes.begin() + i
                               : kAttributes[i].opcodes.has(row.opcode);
      if (applies) list.places[list.count++] = i;
    }
  }
  return lists;
}();

inline std::span<const std::uint8_t> attributes_of(Opcode opcode) noexcept {
  return kAttributesByOpcode[static_cast<std::size_t>(opcode)].all();
}

}  // namespace xlawire::inline XLAWIRE_ABI::hlo::detail
