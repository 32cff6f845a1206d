// Sends each opcode to its rule.
#pragma once

#include <cstddef>
#include <string>

#include "xlawire/hlo/infer/elementwise.hpp"
#include "xlawire/hlo/infer/indexing.hpp"
#include "xlawire/hlo/infer/transfers.hpp"
#include "xlawire/hlo/infer/windows.hpp"

namespace xlawire::inline XLAWIRE_ABI::hlo::detail {

XLAWIRE_COLD inline bool fail_on_count(Inference& in, const char* thing, Count wanted,
                                       std::size_t count) {
  const char* bound = wanted.least == wanted.most ? ""
                      : count < wanted.least      ? "at least "
                                                  : "at most ";
  const std::uint32_t limit = count < wanted.least ? wanted.least : wanted.most;
  return in.fail({in.proto->opcode, " takes ", bound, limit, thing, limit == 1 ? "" : "s",
                  ", but has ", count});
}

inline bool require_counts(Inference& in) {
  const OpcodeRow& row = row_of(in.opcode);
  // XLA once gave a sparse dot the positions of its values as further operands.
  const std::size_t sparse = in.opcode == Opcode::kDot ? in.proto->dot_sparsity.size() : 0;
  const std::size_t operands = in.operands.size() - std::min(sparse, in.operands.size());
  if (!row.operands.admits(operands)) return fail_on_count(in, " operand", row.operands, operands);
  return row.callees.admits(in.callees.size()) ||
         fail_on_count(in, " called computation", row.callees, in.callees.size());
}

inline bool is_as_declared(Inference& in) {
  return in.require(in.proto->shape.has_value(),
                    {in.proto->opcode, " needs the shape of its result"}) &&
         in.is_same_as(in.declared());
}

inline bool apply_rule(Inference& in) {
  using enum Opcode;
  const auto token = [&] { return in.is_array_of(PrimitiveType::kToken); };
  const auto u32 = [&] { return in.is_array_of(PrimitiveType::kU32); };
  const auto first = [&] { return in.is_same_as(in.operand(0)); };
  // clang-format off
  switch (in.opcode) {
    case kAddDependency: return in.require_token(1) && first();
    case kAfterAll: return token();
    case kAllGather: return infer_regrouped(in, in.declared(), /*gathers=*/true);
    case kAllGatherStart: return infer_all_gather_start(in);
    case kAllGatherDone: case kCollectivePermuteDone: return is_member_of_state(in, 1);
    case kAllReduce: case kAllReduceStart:
      return require_collective_reducer(in) && in.require_arrays() &&
             in.is_one_or_tuple_of(in.operands);
    case kAllReduceDone: case kCopy: case kDomain: case kOptBarrier: return first();
    case kAllToAll: return infer_all_to_all(in);
    case kAsyncStart: return infer_async_start(in);
    case kAsyncUpdate: case kAsyncDone: return infer_async_step(in);
    case kBatchNormGrad: case kBatchNormInference: case kBatchNormTraining:
      return infer_batch_norm(in);
    case kBitcastConvert: return infer_bitcast_convert(in);
    case kBroadcast: return infer_broadcast(in);
    case kCall: case kFusion: return infer_call(in);
    case kCholesky: return require_square_matrices(in) && first();
    case kClamp: return infer_clamp(in);
    case kCollectiveBroadcast:
      return in.require_arrays() && (in.operands.size() == 1 ? first() : is_as_declared(in));
    case kCollectivePermute: case kCollectivePermuteStart: return infer_collective_permute(in);
    case kConcatenate: return infer_concatenate(in);
    case kConditional: return infer_conditional(in);
    case kConstant:
      return in.proto->shape ? is_as_declared(in) : in.is_same_as(*in.proto->literal->shape);
    case kConvert: return infer_convert(in);
    case kConvolution: return infer_convolution(in);
    case kCopyStart: return in.is_tuple_of(3) && first() && first() && u32();
    case kCopyDone: return is_member_of_state(in, 0);
    case kDot: return in.proto->dot_sparsity.empty() ? infer_dot(in) : is_as_declared(in);
    case kDynamicReshape: return infer_dynamic_reshape(in);
    case kDynamicSlice: return infer_dynamic_slice(in);
    case kDynamicUpdateSlice: return infer_dynamic_update_slice(in);
    case kFft: return infer_fft(in);
    case kGather: return infer_gather(in);
    case kGetDimensionSize: case kSetDimensionSize: return infer_dimension_size(in);
    case kGetTupleElement: return infer_get_tuple_element(in);
    case kInfeed: return in.is_tuple_of(2) && is_received_value(in) && token();
    case kIota: return infer_iota(in);
    case kMap: return infer_map(in);
    case kOutfeed: return infer_outfeed(in);
    case kPad: return infer_pad(in);
    case kPartitionId: case kReplicaId: return u32();
    case kRaggedAllToAll: return infer_ragged_all_to_all(in);
    case kRaggedDot: return infer_ragged_dot(in);
    case kRecv: return in.is_tuple_of(3) && is_received_value(in) && u32() && token();
    case kRecvDone: return in.is_tuple_of(2) && is_member_of_state(in, 0) && token();
    case kReduce: return infer_reduce(in);
    case kReducePrecision: return infer_reduce_precision(in);
    case kReduceScatter:
      return require_collective_reducer(in) &&
             infer_regrouped(in, in.declared(), /*gathers=*/false);
    case kReduceWindow: return infer_reduce_window(in);
    case kReshape: return infer_reshape(in);
    case kReverse: return infer_reverse(in);
    case kRng: return infer_rng(in);
    case kRngBitGenerator: return infer_rng_bit_generator(in);
    case kRngGetAndUpdateState: return in.is_array_of(PrimitiveType::kU64) && in.append({2});
    case kScaledDot: return infer_scaled_dot(in);
    case kScan: return infer_scan(in);
    case kScatter: return infer_scatter(in);
    case kSelect: return infer_select(in);
    case kSelectAndScatter: return infer_select_and_scatter(in);
    case kSend: return in.require_token(1) && in.is_tuple_of(3) && first() && u32() && token();
    case kSendDone: return token();
    case kSlice: return infer_slice(in);
    case kSort: return infer_sort(in);
    case kStochasticConvert: return infer_stochastic_convert(in);
    case kTopk: return infer_topk(in);
    case kTranspose: return infer_transpose(in);
    case kTriangularSolve: return infer_triangular_solve(in);
    case kTuple: return is_tuple_of_operands(in);
    case kWhile: return infer_while(in);
    default: return is_elementwise(in.opcode) ? infer_elementwise(in) : is_as_declared(in);
  }
  // clang-format on
}

/// States the result, or fails with `in.error`.
inline bool infer(Inference& in) {
  if (!require_counts(in)) return false;
  const bool is_inferred = apply_rule(in);
  return in.require(!in.has_overflowed(), {"the sizes of its result overflow"}) && is_inferred;
}

}  // namespace xlawire::inline XLAWIRE_ABI::hlo::detail
