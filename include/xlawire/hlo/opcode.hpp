// The operations of HLO, with one row of facts for each.
#pragma once

#include <array>
#include <cstddef>
#include <cstdint>
#include <string_view>

#include "xlawire/base/config.hpp"

namespace xlawire::inline XLAWIRE_ABI::hlo {

/// Each is named as HLO text spells it. The numbers may change between releases.
// clang-format off
enum class Opcode : std::uint8_t {
  kUnknown,  ///< Perhaps of a newer XLA. The instruction keeps its spelling.
  kAbs, kAcos, kAcosh, kAdd, kAddDependency, kAfterAll, kAllGather, kAllGatherDone, kAllGatherStart,
  kAllReduce, kAllReduceDone, kAllReduceStart, kAllToAll, kAnd, kAsin, kAsinh, kAsyncDone,
  kAsyncStart, kAsyncUpdate, kAtan2, kAtanh, kBatchNormGrad, kBatchNormInference,
  kBatchNormTraining, kBitcast, kBitcastConvert, kBroadcast, kCall, kCbrt, kCeil, kCholesky, kClamp,
  kCollectiveBroadcast, kCollectivePermute, kCollectivePermuteDone, kCollectivePermuteStart,
  kCompare, kComplex, kConcatenate, kConditional, kConstant, kConvert, kConvolution, kCopy,
  kCopyDone, kCopyStart, kCosh, kCosine, kCountLeadingZeros, kCustomCall, kDivide, kDomain, kDot,
  kDynamicReshape, kDynamicSlice, kDynamicUpdateSlice, kErf, kExponential, kExponentialMinusOne,
  kFft, kFloor, kFusion, kGather, kGetDimensionSize, kGetTupleElement, kImag, kInfeed, kIota,
  kIsFinite, kLog, kLogPlusOne, kLogistic, kMap, kMaximum, kMinimum, kMulhi, kMultiply, kNegate,
  kNot, kOptBarrier, kOr, kOutfeed, kPad, kParameter, kPartitionId, kPopcnt, kPower,
  kRaggedAllToAll, kRaggedDot, kReal, kRecv, kRecvDone, kReduce, kReducePrecision, kReduceScatter,
  kReduceWindow, kRemainder, kReplicaId, kReshape, kReverse, kRng, kRngBitGenerator,
  kRngGetAndUpdateState, kRoundNearestAfz, kRoundNearestEven, kRsqrt, kScaledDot, kScan, kScatter,
  kSelect, kSelectAndScatter, kSend, kSendDone, kSetDimensionSize, kShiftLeft,
  kShiftRightArithmetic, kShiftRightLogical, kSign, kSine, kSinh, kSlice, kSort, kSqrt,
  kStochasticConvert, kSubtract, kTan, kTanh, kTopk, kTranspose, kTriangularSolve, kTuple, kWhile,
  kXor,
  // XLA has retired these.
  kAllReduceScatter, kBroadcastDimOne, kCrossReplicaSum, kEqualTo, kGenerateToken, kGreaterThan,
  kGreaterThanOrEqualTo, kHostCompute, kIndex, kLessThan, kLessThanOrEqualTo, kLogicalAnd,
  kLogicalNot, kLogicalOr, kNotEqualTo, kTrace, kTupleSelect, kUpdate,
};
// clang-format on

namespace detail {

/// How many operands or callees an opcode takes.
struct Count {
  static constexpr std::uint32_t kUnlimited = UINT32_MAX;
  constexpr Count(std::uint32_t exactly = 0) : least(exactly), most(exactly) {}
  constexpr Count(std::uint32_t from, std::uint32_t to) : least(from), most(to) {}
  [[nodiscard]] constexpr bool admits(std::size_t count) const noexcept {
    return count >= least && count <= most;
  }
  std::uint32_t least;
  std::uint32_t most;
};
constexpr Count at_least(std::uint32_t least) { return {least, Count::kUnlimited}; }
inline constexpr Count kAny = at_least(0);
inline constexpr Count kSome = at_least(1);

/// Sets of element types.
enum TypeSet : std::uint8_t {
  kNoTypes = 0,
  kPreds = 1,
  kSigned = 2,
  kUnsigned = 4,
  kFloats = 8,
  kComplexes = 16,
  kIntegers = kSigned | kUnsigned,
  kBits = kPreds | kIntegers,
  kInexact = kFloats | kComplexes,
  kWithSign = kSigned | kInexact,
  kNumbers = kIntegers | kInexact,
  kAllTypes = kPreds | kNumbers,
};

enum Trait : std::uint8_t {
  kHasSideEffect = 1,
  kHasAccuracy = 2,  ///< Takes `result_accuracy`.
  kHasGroups = 4,    ///< Takes replica groups.
  kRetired = 8,
};

struct OpcodeRow {
  Opcode opcode;
  std::string_view name;
  Count operands;
  Count callees{};
  std::uint8_t traits = 0;
  /// Of an opcode that works element by element, the types that it takes.
  TypeSet elementwise = kNoTypes;

  [[nodiscard]] constexpr bool has(Trait trait) const noexcept { return (traits & trait) != 0; }
};

inline constexpr auto kOpcodeRows = [] {
  using enum Opcode;
  return std::to_array<OpcodeRow>({
      {kUnknown, "", kAny, kAny, kHasSideEffect},
      {kAbs, "abs", 1, 0, 0, kWithSign},
      {kAcos, "acos", 1, 0, kHasAccuracy, kInexact},
      {kAcosh, "acosh", 1, 0, kHasAccuracy, kInexact},
      {kAdd, "add", 2, 0, 0, kAllTypes},
      {kAddDependency, "add-dependency", 2},
      {kAfterAll, "after-all", kAny},
      {kAllGather, "all-gather", kSome, 0, kHasGroups},
      {kAllGatherDone, "all-gather-done", 1, 0, kHasSideEffect},
      {kAllGatherStart, "all-gather-start", kSome, 0, kHasGroups | kHasSideEffect},
      {kAllReduce, "all-reduce", kSome, 1, kHasGroups},
      {kAllReduceDone, "all-reduce-done", 1, 0, kHasSideEffect},
      {kAllReduceStart, "all-reduce-start", kSome, 1, kHasGroups | kHasSideEffect},
      {kAllToAll, "all-to-all", kSome, 0, kHasGroups},
      {kAnd, "and", 2, 0, 0, kBits},
      {kAsin, "asin", 1, 0, kHasAccuracy, kInexact},
      {kAsinh, "asinh", 1, 0, kHasAccuracy, kInexact},
      {kAsyncDone, "async-done", 1, Count(0, 1)},
      {kAsyncStart, "async-start", kAny, 1},
      {kAsyncUpdate, "async-update", kSome, Count(0, 1)},
      {kAtan2, "atan2", 2, 0, 0, kInexact},
      {kAtanh, "atanh", 1, 0, kHasAccuracy, kInexact},
      {kBatchNormGrad, "batch-norm-grad", 5},
      {kBatchNormInference, "batch-norm-inference", 5},
      {kBatchNormTraining, "batch-norm-training", 3},
      {kBitcast, "bitcast", 1},
      {kBitcastConvert, "bitcast-convert", 1},
      {kBroadcast, "broadcast", 1},
      {kCall, "call", kAny, 1},
      {kCbrt, "cbrt", 1, 0, kHasAccuracy, kFloats},
      {kCeil, "ceil", 1, 0, 0, kFloats},
      {kCholesky, "cholesky", 1},
      {kClamp, "clamp", 3},
      {kCollectiveBroadcast, "collective-broadcast", kSome, 0, kHasGroups | kHasSideEffect},
      {kCollectivePermute, "collective-permute", kSome},
      {kCollectivePermuteDone, "collective-permute-done", 1, 0, kHasSideEffect},
      {kCollectivePermuteStart, "collective-permute-start", kSome, 0, kHasSideEffect},
      {kCompare, "compare", 2, 0, 0, kAllTypes},
      {kComplex, "complex", 2, 0, 0, kFloats},
      {kConcatenate, "concatenate", kSome},
      {kConditional, "conditional", at_least(2), kSome},
      {kConstant, "constant", 0},
      {kConvert, "convert", 1},
      {kConvolution, "convolution", 2},
      {kCopy, "copy", 1},
      {kCopyDone, "copy-done", 1},
      {kCopyStart, "copy-start", 1},
      {kCosh, "cosh", 1, 0, kHasAccuracy, kInexact},
      {kCosine, "cosine", 1, 0, kHasAccuracy, kInexact},
      {kCountLeadingZeros, "count-leading-zeros", 1, 0, 0, kIntegers},
      {kCustomCall, "custom-call", kAny, kAny},
      {kDivide, "divide", 2, 0, 0, kNumbers},
      {kDomain, "domain", 1},
      {kDot, "dot", 2},
      {kDynamicReshape, "dynamic-reshape", kSome},
      {kDynamicSlice, "dynamic-slice", kSome},
      {kDynamicUpdateSlice, "dynamic-update-slice", at_least(2)},
      {kErf, "erf", 1, 0, kHasAccuracy, kFloats},
      {kExponential, "exponential", 1, 0, kHasAccuracy, kInexact},
      {kExponentialMinusOne, "exponential-minus-one", 1, 0, kHasAccuracy, kInexact},
      {kFft, "fft", 1},
      {kFloor, "floor", 1, 0, 0, kFloats},
      {kFusion, "fusion", kAny, 1},
      {kGather, "gather", 2},
      {kGetDimensionSize, "get-dimension-size", 1},
      {kGetTupleElement, "get-tuple-element", 1},
      {kImag, "imag", 1, 0, 0, kInexact},
      {kInfeed, "infeed", 1, 0, kHasSideEffect},
      {kIota, "iota", 0},
      {kIsFinite, "is-finite", 1, 0, 0, kFloats},
      {kLog, "log", 1, 0, kHasAccuracy, kInexact},
      {kLogPlusOne, "log-plus-one", 1, 0, kHasAccuracy, kInexact},
      {kLogistic, "logistic", 1, 0, kHasAccuracy, kInexact},
      {kMap, "map", kSome, 1},
      {kMaximum, "maximum", 2, 0, 0, kAllTypes},
      {kMinimum, "minimum", 2, 0, 0, kAllTypes},
      {kMulhi, "mulhi", 2, 0, 0, kIntegers},
      {kMultiply, "multiply", 2, 0, 0, kAllTypes},
      {kNegate, "negate", 1, 0, 0, kNumbers},
      {kNot, "not", 1, 0, 0, kBits},
      {kOptBarrier, "opt-barrier", 1},
      {kOr, "or", 2, 0, 0, kBits},
      {kOutfeed, "outfeed", 2, 0, kHasSideEffect},
      {kPad, "pad", 2},
      {kParameter, "parameter", 0},
      {kPartitionId, "partition-id", 0},
      {kPopcnt, "popcnt", 1, 0, 0, kIntegers},
      {kPower, "power", 2, 0, 0, kNumbers},
      {kRaggedAllToAll, "ragged-all-to-all", 6, 0, kHasGroups},
      {kRaggedDot, "ragged-dot", 3},
      {kReal, "real", 1, 0, 0, kInexact},
      {kRecv, "recv", 1, 0, kHasSideEffect},
      {kRecvDone, "recv-done", 1, 0, kHasSideEffect},
      {kReduce, "reduce", at_least(2), 1},
      {kReducePrecision, "reduce-precision", 1},
      {kReduceScatter, "reduce-scatter", kSome, 1, kHasGroups},
      {kReduceWindow, "reduce-window", at_least(2), 1},
      {kRemainder, "remainder", 2, 0, 0, kNumbers},
      {kReplicaId, "replica-id", 0},
      {kReshape, "reshape", 1},
      {kReverse, "reverse", 1},
      {kRng, "rng", 2, 0, kHasSideEffect},
      {kRngBitGenerator, "rng-bit-generator", 1},
      {kRngGetAndUpdateState, "rng-get-and-update-state", 0, 0, kHasSideEffect},
      {kRoundNearestAfz, "round-nearest-afz", 1, 0, 0, kFloats},
      {kRoundNearestEven, "round-nearest-even", 1, 0, 0, kFloats},
      {kRsqrt, "rsqrt", 1, 0, kHasAccuracy, kInexact},
      {kScaledDot, "scaled-dot", 4},
      {kScan, "scan", kAny, 1},
      {kScatter, "scatter", at_least(3), 1},
      {kSelect, "select", 3},
      {kSelectAndScatter, "select-and-scatter", 3, 2},
      {kSend, "send", 2, 0, kHasSideEffect},
      {kSendDone, "send-done", 1, 0, kHasSideEffect},
      {kSetDimensionSize, "set-dimension-size", 2},
      {kShiftLeft, "shift-left", 2, 0, 0, kIntegers},
      {kShiftRightArithmetic, "shift-right-arithmetic", 2, 0, 0, kIntegers},
      {kShiftRightLogical, "shift-right-logical", 2, 0, 0, kIntegers},
      {kSign, "sign", 1, 0, 0, kWithSign},
      {kSine, "sine", 1, 0, kHasAccuracy, kInexact},
      {kSinh, "sinh", 1, 0, kHasAccuracy, kInexact},
      {kSlice, "slice", 1},
      {kSort, "sort", kSome, 1},
      {kSqrt, "sqrt", 1, 0, kHasAccuracy, kInexact},
      {kStochasticConvert, "stochastic-convert", 2},
      {kSubtract, "subtract", 2, 0, 0, kNumbers},
      {kTan, "tan", 1, 0, kHasAccuracy, kInexact},
      {kTanh, "tanh", 1, 0, kHasAccuracy, kInexact},
      {kTopk, "topk", 1},
      {kTranspose, "transpose", 1},
      {kTriangularSolve, "triangular-solve", 2},
      {kTuple, "tuple", kAny},
      {kWhile, "while", 1, 2},
      {kXor, "xor", 2, 0, 0, kBits},
      {kAllReduceScatter, "all-reduce-scatter", kSome, 1, kRetired},
      {kBroadcastDimOne, "broadcast-dim-one", 1, 0, kRetired},
      {kCrossReplicaSum, "cross-replica-sum", kSome, Count(0, 1), kRetired},
      {kEqualTo, "equal-to", 2, 0, kRetired, kAllTypes},
      {kGenerateToken, "generate-token", kAny, 0, kRetired},
      {kGreaterThan, "greater-than", 2, 0, kRetired, kAllTypes},
      {kGreaterThanOrEqualTo, "greater-than-or-equal-to", 2, 0, kRetired, kAllTypes},
      {kHostCompute, "host-compute", kAny, 0, kRetired | kHasSideEffect},
      {kIndex, "index", kAny, 0, kRetired},
      {kLessThan, "less-than", 2, 0, kRetired, kAllTypes},
      {kLessThanOrEqualTo, "less-than-or-equal-to", 2, 0, kRetired, kAllTypes},
      {kLogicalAnd, "logical-and", 2, 0, kRetired, kPreds},
      {kLogicalNot, "logical-not", 1, 0, kRetired, kPreds},
      {kLogicalOr, "logical-or", 2, 0, kRetired, kPreds},
      {kNotEqualTo, "not-equal-to", 2, 0, kRetired, kAllTypes},
      {kTrace, "trace", 1, 0, kRetired | kHasSideEffect},
      {kTupleSelect, "tuple-select", 3, 0, kRetired},
      {kUpdate, "update", kAny, 0, kRetired},
  });
}();

constexpr const OpcodeRow& row_of(Opcode opcode) noexcept {
  return kOpcodeRows[static_cast<std::size_t>(opcode)];
}

/// Needs a name that is not empty.
constexpr std::size_t opcode_hash(std::string_view name) noexcept {
  const auto letter = [&](std::size_t i) { return static_cast<unsigned char>(name[i]); };
  return name.size() * 61 + letter(0) * 31U + letter(name.size() / 2) * 7U +
         letter(name.size() - 1);
}

/// A hash table with linear probing, in which `kUnknown` marks a free slot.
inline constexpr auto kOpcodeSlots = [] {
  std::array<Opcode, 1024> slots{};
  for (const OpcodeRow& row : kOpcodeRows) {
    if (&row_of(row.opcode) != &row) __builtin_trap();  // Rows follow the order of the enum.
    if (row.name.empty()) continue;
    std::size_t slot = opcode_hash(row.name);
    while (slots[slot % slots.size()] != Opcode::kUnknown) ++slot;
    slots[slot % slots.size()] = row.opcode;
  }
  return slots;
}();

/// The direction of a comparison from before `compare`; empty for any other opcode.
constexpr std::string_view retired_direction(Opcode opcode) noexcept {
  // clang-format off
  switch (opcode) {
    case Opcode::kEqualTo: return "EQ";
    case Opcode::kNotEqualTo: return "NE";
    case Opcode::kGreaterThan: return "GT";
    case Opcode::kGreaterThanOrEqualTo: return "GE";
    case Opcode::kLessThan: return "LT";
    case Opcode::kLessThanOrEqualTo: return "LE";
    default: return {};
  }
  // clang-format on
}

}  // namespace detail

/// `Opcode` has the values from 0 up to, but without, this.
inline constexpr std::size_t kOpcodeCount = detail::kOpcodeRows.size();

/// As in `get-tuple-element`; empty for `kUnknown`.
constexpr std::string_view opcode_name(Opcode opcode) noexcept {
  return detail::row_of(opcode).name;
}

constexpr Opcode opcode_from_name(std::string_view name) noexcept {
  if (name.empty()) return Opcode::kUnknown;
  for (std::size_t slot = detail::opcode_hash(name);; ++slot) {
    const Opcode opcode = detail::kOpcodeSlots[slot % detail::kOpcodeSlots.size()];
    if (opcode == Opcode::kUnknown || opcode_name(opcode) == name) return opcode;
  }
}

constexpr bool is_retired(Opcode opcode) noexcept {
  return detail::row_of(opcode).has(detail::kRetired);
}

/// Whether all operands have the result's dimensions and one type, as for `add` and `tanh`.
constexpr bool is_elementwise(Opcode opcode) noexcept {
  return detail::row_of(opcode).elementwise != detail::kNoTypes;
}

}  // namespace xlawire::inline XLAWIRE_ABI::hlo
