// The compiler flags that XLA_FLAGS sets.
#pragma once

#include <cstdint>

#include "xlawire/xla/package.hpp"

namespace xlawire::inline XLAWIRE_ABI {

/// The libraries and code generators among which the GPU autotuner chooses.
enum class Backend : std::int32_t {
  kUnspecifiedBackend = 0,
  kCudnn = 1,
  kTriton = 2,
  kCublaslt = 4,
  kHipblaslt = 6,
  kMiopen = 7,
  kCustomKernel = 8,
  kBlockLevelEmitter = 9,
  kNativeEmitter = 10,
  kLlvmKernelEmitter = 11,
  kCublasltFission = 13,
  kCustomKernelFission = 14,
  kHipblasltFission = 16,
};
XLAWIRE_ENUM(Backend,
             {kUnspecifiedBackend, "UNSPECIFIED_BACKEND"},
             {kCudnn, "CUDNN"},
             {kTriton, "TRITON"},
             {kCublaslt, "CUBLASLT"},
             {kHipblaslt, "HIPBLASLT"},
             {kMiopen, "MIOPEN"},
             {kCustomKernel, "CUSTOM_KERNEL"},
             {kBlockLevelEmitter, "BLOCK_LEVEL_EMITTER"},
             {kNativeEmitter, "NATIVE_EMITTER"},
             {kLlvmKernelEmitter, "LLVM_KERNEL_EMITTER"},
             {kCublasltFission, "CUBLASLT_FISSION"},
             {kCustomKernelFission, "CUSTOM_KERNEL_FISSION"},
             {kHipblasltFission, "HIPBLASLT_FISSION"});

/// The integers from `first` to `last`, with both.
struct IntRangeInclusive {
  std::int64_t first{};
  std::int64_t last{};
  UnknownFields unknown_fields{};
};
XLAWIRE_MESSAGE(IntRangeInclusive, XLAWIRE_FIELD(1, first), XLAWIRE_FIELD(2, last));

/// Picks the thunks, the steps of a GPU executable, whose buffers are checked. An empty list
/// excludes nothing.
struct ThunkBufferDebugFilter {
  Repeated<IntRangeInclusive> thunk_id_ranges{};
  Repeated<String> profile_annotation_regexes{};
  UnknownFields unknown_fields{};
};
XLAWIRE_MESSAGE(ThunkBufferDebugFilter,
                XLAWIRE_FIELD(1, thunk_id_ranges),
                XLAWIRE_FIELD(2, profile_annotation_regexes));

/// Makes the compiler round the values of chosen instructions to a narrower float. Retired after
/// TensorFlow 1.15.
struct HloReducePrecisionOptions {
  /// Where the rounding goes.
  enum class Location : std::int32_t {
    kOpInputs = 0,
    kOpOutputs = 1,
    kUnfusedOpOutputs = 2,
    kFusionInputsByContent = 3,
    kFusionOutputsByContent = 4,
  };

  Location location{};
  std::uint32_t exponent_bits{};
  std::uint32_t mantissa_bits{};

  /// Values of XLA's C++ enum `HloOpcode`.
  Repeated<std::uint32_t> opcodes_to_suffix{};

  /// If given, the operation's name must also contain one.
  Repeated<String> opname_substrings_to_suffix{};

  UnknownFields unknown_fields{};
};
XLAWIRE_ENUM(HloReducePrecisionOptions::Location,
             {kOpInputs, "OP_INPUTS"},
             {kOpOutputs, "OP_OUTPUTS"},
             {kUnfusedOpOutputs, "UNFUSED_OP_OUTPUTS"},
             {kFusionInputsByContent, "FUSION_INPUTS_BY_CONTENT"},
             {kFusionOutputsByContent, "FUSION_OUTPUTS_BY_CONTENT"});
XLAWIRE_MESSAGE(HloReducePrecisionOptions,
                XLAWIRE_FIELD(1, location),
                XLAWIRE_FIELD(2, exponent_bits),
                XLAWIRE_FIELD(3, mantissa_bits),
                XLAWIRE_FIELD(4, opcodes_to_suffix),
                XLAWIRE_FIELD(5, opname_substrings_to_suffix));

/// The compiler's flags. A flag that is absent differs from one that is set to zero. XLA changes
/// them freely between releases.
struct DebugOptions {
  /// Whether the autotuner adds to its cache or only reads it.
  enum class AutotuneCacheMode : std::int32_t {
    kAutotuneCacheModeUnspecified = 0,
    kAutotuneCacheModeUpdate = 1,
    kAutotuneCacheModeRead = 2,
  };

  /// The collectives that a flag can name.
  enum class CollectiveOpType : std::int32_t {
    kNoop = 0,
    kAllreduce = 1,
    kAllgather = 2,
    kReducescatter = 3,
    kCollectivebroadcast = 4,
    kAlltoall = 5,
    kCollectivepermute = 6,
    kRaggedalltoall = 7,
    kAllcollectives = 8,
  };

  /// The kind of memory through which a GPU collective exchanges data.
  enum class CollectivesMode : std::int32_t {
    kCollectivesModeInvalid = 0,
    kCollectivesPrivateMemory = 1,
    kCollectivesSymmetricMemory = 2,
    kCollectivesPeerMemory = 3,
  };

  /// The kinds of GPU work that may be recorded in a command buffer.
  enum class CommandBufferCmdType : std::int32_t {
    kInvalid = 0,
    kFusion = 1,
    kCublas = 2,
    kCudnn = 3,
    kCollectives = 4,
    kConditional = 5,
    kWhile = 6,
    kCustomCall = 7,
    kCublaslt = 8,
    kDynamicSliceFusion = 9,
    kConvolution = 11,
  };

  /// Which commands of a command buffer may overlap.
  enum class CommandBufferSchedulingMode : std::int32_t {
    kSerialize = 0,
    kConcurrent = 1,
    kLhs = 2,  ///< As the latency-hiding scheduler planned.
    kConcurrentRegions = 3,
  };

  /// Which recorded commands are given new buffer addresses on each run.
  enum class CommandBufferUpdateMode : std::int32_t {
    kAlwaysUpdate = 0,
    kNeverUpdate = 1,
    kCaptureCmdNeverUpdate = 2,
  };

  /// Whether the CPU backend favours fast code or fast compilation.
  enum class CpuOptPreset : std::int32_t {
    kCpuOptPresetDefault = 0,
    kCpuOptPresetFastRuntime = 1,
    kCpuOptPresetFastCompile = 2,
  };

  /// Whether the CPU backend orders instructions for low memory or for concurrency.
  enum class CpuSchedulerType : std::int32_t {
    kCpuSchedulerTypeDefault = 0,
    kCpuSchedulerTypeMemoryOptimized = 1,
    kCpuSchedulerTypeConcurrencyOptimized = 2,
  };

  /// What follows when a check finds something.
  enum class DetectionMode : std::int32_t {
    kDetectionModeNone = 0,
    kDetectionModeWarning = 1,
    kDetectionModeFail = 2,
  };

  /// Whether to sort with CUB when there is no GPU to ask how much scratch memory that takes.
  enum class DevicelessCubMode : std::int32_t {
    kDevicelessCubUnset = 0,
    kDevicelessCubDisabled = 1,
    kDevicelessCubWithFallback = 2,
    kDevicelessCubNoFallback = 3,
    kDevicelessCubForceOnNoFallback = 4,
  };

  /// Whether GPU code is linked with NVIDIA's nvJitLink library.
  enum class LibNvJitLinkMode : std::int32_t {
    kLibNvJitLinkModeAuto = 0,
    kLibNvJitLinkModeDisabled = 1,
    kLibNvJitLinkModeEnabled = 2,
  };

  /// The operations that the CPU backend may hand to a library such as oneDNN.
  enum class LibraryFusionType : std::int32_t {
    kLibraryFusionTypeInvalid = 0,
    kLibraryFusionTypeDot = 1,
    kLibraryFusionTypeEltwise = 2,
    kLibraryFusionTypeReduce = 3,
    kLibraryFusionTypeIndividualDot = 4,
    kLibraryFusionTypeIndividualConvolution = 5,
  };

  /// What follows when a latency profile lacks an instruction.
  enum class PGLEStrictnessLevel : std::int32_t {
    kPgleStrictnessLevelOff = 0,
    kPgleStrictnessLevelWarn = 1,
    kPgleStrictnessLevelError = 2,
  };

  /// The algorithm of the pass that assigns partitions.
  enum class PartitioningAlgorithm : std::int32_t {
    kPartitioningAlgorithmNoop = 0,
    kPartitioningAlgorithmExp0 = 1,
    kPartitioningAlgorithmExp1 = 2,
    kPartitioningAlgorithmExp2 = 3,
  };

  /// How far collective-permutes are taken apart so that pipeline stages overlap.
  enum class PipelineParallelismOptLevel : std::int32_t {
    kPipelineParallelismOptLevelDisable = 0,
    kPipelineParallelismOptLevelEnable = 1,
    kPipelineParallelismOptLevelEnableCycleDecomposer = 2,
  };

  /// When dynamic shapes are checked against each other.
  enum class ShapeChecks : std::int32_t {
    kIgnore = 0,
    kRuntime = 1,
    kCompileTime = 2,
  };

  /// The point in a program that counts as the start of a training step.
  enum class StepMarkerLocation : std::int32_t {
    kStepMarkAtEntry = 0,
    kStepMarkAtTopLevelWhileLoop = 1,
    kStepMarkNone = 2,
    kStepMarkAtSecondLevelWhileLoop = 3,
  };

  /// Which while loops the GPU backend unrolls, and how far.
  enum class WhileLoopUnrolling : std::int32_t {
    kWhileLoopUnrollingNoUnroll = 0,
    kWhileLoopUnrollingDoubleBuffer = 1,
    kWhileLoopUnrollingFullUnroll = 2,
    kWhileLoopUnrollingAutoUnroll = 3,
    kWhileLoopUnrollingManualUnroll = 4,
  };

  /// How the CPU backend gathers operations into XNNPACK graphs.
  enum class XnnGraphFusionMode : std::int32_t {
    kXnnGraphFusionModeDisabled = 0,
    kXnnGraphFusionModeGreedy = 1,
    kXnnGraphFusionModeGreedySlinky = 2,
    kXnnGraphFusionModeBypassCostModel = 3,
  };

  Optional<bool> xla_hlo_graph_addresses{};

  /// Counts the cycles of each instruction; see `HloExecutionProfileData`.
  Optional<bool> xla_hlo_profile{};

  Repeated<String> xla_disable_hlo_passes{};
  Optional<std::int32_t> xla_backend_optimization_level{};
  Optional<bool> xla_embed_ir_in_executable{};
  Optional<bool> xla_eliminate_hlo_implicit_broadcast{};
  Optional<bool> xla_cpu_multi_thread_eigen{};
  Optional<String> xla_gpu_cuda_data_dir{};

  /// Flushes subnormal floats to zero.
  Optional<bool> xla_gpu_ftz{};

  /// Retired after TensorFlow 2.4.
  bool xla_gpu_disable_multi_streaming{};

  Optional<bool> xla_llvm_enable_alias_scope_metadata{};
  Optional<bool> xla_llvm_enable_noalias_metadata{};
  Optional<bool> xla_llvm_enable_invariant_load_metadata{};
  Optional<bool> xla_llvm_disable_expensive_passes{};

  /// Retired after TensorFlow 1.15.
  Repeated<HloReducePrecisionOptions> hlo_reduce_precision_options{};

  Optional<bool> xla_test_all_output_layouts{};
  Optional<bool> xla_test_all_input_layouts{};
  Optional<bool> xla_hlo_graph_sharding_color{};

  /// Retired after TensorFlow 2.4.
  bool xla_gpu_use_cudnn_batchnorm{};

  /// Was `xla_cpu_use_mkl_dnn` up to TensorFlow 2.19.
  Optional<bool> xla_cpu_use_onednn{};

  /// Retired after TensorFlow 2.4.
  std::int32_t xla_gpu_max_kernel_unroll_factor{};

  Optional<bool> xla_cpu_enable_fast_math{};

  /// Minimum and maximum need not pass a NaN on.
  Optional<bool> xla_gpu_enable_fast_min_max{};

  Optional<bool> xla_gpu_crash_on_verification_failures{};

  /// How many devices the CPU presents itself as.
  Optional<std::int32_t> xla_force_host_platform_device_count{};

  /// Was `xla_gpu_disable_ptxas_optimizations` up to TensorFlow 1.15.
  Optional<bool> xla_gpu_disable_gpuasm_optimizations{};

  Optional<bool> xla_disable_all_hlo_passes{};
  Optional<bool> xla_gpu_enable_dynamic_slice_fusion{};
  Optional<bool> xla_hlo_evaluator_use_fast_path{};
  Optional<bool> xla_allow_scalar_index_dynamic_ops{};
  Optional<StepMarkerLocation> xla_step_marker_location{};

  /// The directory for all dumps.
  Optional<String> xla_dump_to{};

  /// Dumps only the modules that this regular expression matches.
  Optional<String> xla_dump_hlo_module_re{};

  /// Dumps the module around each pass that this regular expression matches.
  Optional<String> xla_dump_hlo_pass_re{};

  Optional<bool> xla_dump_hlo_as_text{};

  /// Writes `HloProto` files.
  Optional<bool> xla_dump_hlo_as_proto{};

  Optional<bool> xla_dump_hlo_as_dot{};
  Optional<bool> xla_dump_hlo_as_url{};
  Optional<bool> xla_dump_hlo_as_html{};

  /// Writes an `HloSnapshot` for each run.
  Optional<bool> xla_dump_hlo_snapshots{};

  Optional<bool> xla_cpu_fast_math_honor_nans{};
  Optional<bool> xla_cpu_fast_math_honor_infs{};
  Optional<bool> xla_allow_excess_precision{};

  /// 0 is off and 1 on; 2 and 3 randomise buffers; 4 also checks the results. Was the bool
  /// `xla_gpu_disable_autotune` up to TensorFlow 1.15.
  Optional<std::int32_t> xla_gpu_autotune_level{};

  Repeated<String> xla_enable_hlo_passes_only{};
  Optional<bool> xla_gpu_force_conv_nchw{};
  Optional<bool> xla_cpu_fast_math_honor_division{};
  Repeated<String> xla_gpu_ptx_file{};

  /// Was `xla_gpu_algorithm_blacklist_path` up to TensorFlow 1.15.
  Optional<String> xla_gpu_algorithm_denylist_path{};

  Optional<bool> xla_cpu_fast_math_honor_functions{};

  /// Retired after TensorFlow 2.4.
  bool xla_gpu_deterministic_reductions{};

  Optional<bool> xla_dump_include_timestamp{};

  /// Negative means no limit.
  Optional<std::int32_t> xla_dump_max_hlo_modules{};

  /// Retired after TensorFlow 2.4.
  bool xla_gpu_use_random_streams{};

  Optional<bool> xla_tpu_detect_nan{};
  Optional<bool> xla_tpu_detect_inf{};
  Optional<bool> xla_cpu_enable_xprof_traceme{};
  Optional<bool> xla_gpu_unsafe_fallback_to_driver_on_ptxas_not_found{};

  /// Minimum and maximum need not pass a NaN on.
  Optional<bool> xla_cpu_enable_fast_min_max{};

  /// Retired after jaxlib 0.4.12.
  String xla_gpu_asm_extra_flags{};

  Optional<std::int32_t> xla_multiheap_size_constraint_per_heap{};

  /// Retired after jaxlib 0.4.12.
  bool xla_detailed_logging_and_dumping{};

  /// Writes an `HloModuleMetadataProto` for each module, as text.
  Optional<bool> xla_dump_module_metadata{};

  Optional<bool> xla_gpu_force_conv_nhwc{};
  Optional<std::int32_t> xla_gpu_force_compilation_parallelism{};
  Optional<bool> xla_gpu_deterministic_ops{};
  Optional<bool> xla_dump_fusion_visualization{};
  Repeated<String> xla_gpu_llvm_ir_file{};

  /// Gzips what `xla_dump_hlo_as_proto` writes.
  Optional<bool> xla_dump_compress_protos{};

  /// Retired after jaxlib 0.4.12.
  bool xla_gpu_enable_async_all_reduce{};

  Optional<bool> xla_dump_disable_metadata{};
  Optional<String> xla_dump_hlo_pipeline_re{};
  Optional<bool> xla_gpu_dump_llvmir{};

  /// Retired after TensorFlow 2.19.
  bool xla_gpu_strict_conv_algorithm_picker{};

  Optional<std::int64_t> xla_gpu_all_reduce_combine_threshold_bytes{};

  /// Retired after jaxlib 0.4.12.
  bool xla_gpu_all_reduce_contiguous{};

  /// If positive, splits each all-reduce into steps within hosts and between them.
  Optional<std::int32_t> xla_gpu_all_reduce_blueconnect_num_devices_per_host{};

  /// Retired after TensorFlow 2.19.
  bool xla_gpu_enable_cudnn_frontend{};

  Optional<std::int64_t> xla_gpu_nccl_termination_timeout_seconds{};
  Optional<bool> xla_dump_hlo_as_long_text{};
  Optional<bool> xla_gpu_enable_shared_constants{};
  Optional<bool> xla_gpu_enable_cublaslt{};

  /// Retired after TensorFlow 2.19.
  std::int64_t xla_gpu_redzone_scratch_max_megabytes{};

  /// Retired after jaxlib 0.4.12.
  bool xla_gpu_simplify_all_fp_conversions{};

  /// Retired after jaxlib 0.4.12.
  bool xla_gpu_enable_xla_runtime_executable{};

  Optional<ShapeChecks> xla_gpu_shape_checks{};

  /// Retired after jaxlib 0.4.12.
  bool xla_gpu_normalize_layouts{};

  /// ACL is the Arm Compute Library.
  Optional<bool> xla_cpu_use_acl{};

  /// Keeps 16-bit products from being computed in 32 bits.
  Optional<bool> xla_cpu_strict_dot_conv_math{};

  /// Retired after jaxlib 0.4.12.
  bool xla_cpu_use_xla_runtime{};

  Optional<bool> xla_gpu_use_runtime_fusion{};
  Optional<bool> xla_dump_latency_hiding_schedule{};

  /// Retired after jaxlib 0.4.12.
  bool xla_gpu_enable_async_collective_permute{};

  /// Retired after jaxlib 0.4.12.
  bool xla_cpu_enable_mlir_tiling_and_fusion{};

  Optional<bool> xla_dump_enable_mlir_pretty_form{};
  Optional<bool> xla_gpu_enable_latency_hiding_scheduler{};
  Optional<PartitioningAlgorithm> xla_partitioning_algorithm{};
  Optional<bool> xla_gpu_enable_triton_gemm{};
  Optional<bool> xla_gpu_enable_cudnn_int8x32_convolution_reordering{};

  /// Offers Triton every matrix product that it supports.
  Optional<bool> xla_gpu_triton_gemm_any{};

  /// Retired after jaxlib 0.4.12.
  bool xla_cpu_enable_experimental_deallocation{};

  /// Retired after jaxlib 0.4.12.
  bool xla_cpu_enable_mlir_fusion_outlining{};

  /// Retired after jaxlib 0.4.12.
  std::int32_t xla_gpu_cuda_graph_level{};

  /// Retired after jaxlib 0.4.12.
  bool xla_cpu_enable_custom_matmul_tiling{};

  /// Retired after jaxlib 0.4.12.
  std::int64_t xla_cpu_matmul_tiling_m_dim{};

  /// Retired after jaxlib 0.4.12.
  std::int64_t xla_cpu_matmul_tiling_n_dim{};

  /// Retired after jaxlib 0.4.12.
  std::int64_t xla_cpu_matmul_tiling_k_dim{};

  /// Retired after jaxlib 0.4.12.
  bool xla_gpu_enable_async_all_gather{};

  /// Retired after jaxlib 0.4.12.
  bool xla_gpu_enable_async_reduce_scatter{};

  /// Retired after jaxlib 0.4.12.
  bool xla_gpu_enable_async_all_to_all{};

  /// Retired after jaxlib 0.4.12.
  std::int32_t xla_gpu_cuda_graph_instantiation_threshold{};

  Optional<bool> xla_gpu_enable_while_loop_reduce_scatter_code_motion{};

  /// Retired after jaxlib 0.4.12.
  bool xla_gpu_lhs_enable_gpu_async_tracker{};

  /// Repeats each collective to make it cost more.
  Optional<std::int32_t> xla_gpu_collective_inflation_factor{};

  /// Retired after jaxlib 0.4.12.
  bool xla_gpu_enable_persistent_temp_buffers{};

  /// Retired after jaxlib 0.4.12.
  std::int32_t xla_cpu_sparse_cuda_threads{};

  /// Was `xla_gpu_cuda_graph_capture_threshold` up to jaxlib 0.4.12.
  Optional<std::int32_t> xla_gpu_graph_min_graph_size{};

  /// `ar` is all-reduce.
  Optional<bool> xla_gpu_enable_reassociation_for_converted_ar{};

  /// PGLE is profile-guided latency estimation.
  Optional<String> xla_gpu_pgle_profile_file_or_directory_path{};

  Optional<std::int64_t> xla_gpu_all_gather_combine_threshold_bytes{};
  Optional<std::int64_t> xla_gpu_reduce_scatter_combine_threshold_bytes{};

  /// Retired after jaxlib 0.4.12.
  bool xla_gpu_enable_experimental_block_size{};

  /// Was `xla_gpu_cuda_graph_enable_concurrent_region` up to jaxlib 0.4.12.
  Optional<bool> xla_gpu_graph_enable_concurrent_region{};

  Optional<bool> xla_gpu_enable_highest_priority_async_stream{};
  Optional<bool> xla_gpu_enable_pipelined_all_reduce{};
  Optional<bool> xla_gpu_exhaustive_tiling_search{};
  Optional<String> xla_gpu_dump_autotune_results_to{};
  Optional<String> xla_gpu_load_autotune_results_from{};
  Optional<std::int32_t> xla_gpu_auto_spmd_partitioning_memory_budget_gb{};
  Optional<float> xla_gpu_auto_spmd_partitioning_memory_budget_ratio{};

  /// Retired after TensorFlow 2.19.
  bool xla_gpu_triton_gemm_disable_reduced_precision_reduction{};

  Optional<bool> xla_gpu_enable_pipelined_all_gather{};

  /// The guard on each side of a buffer that catches stray accesses while autotuning.
  Optional<std::int64_t> xla_gpu_redzone_padding_bytes{};

  Optional<bool> xla_gpu_enable_pipelined_reduce_scatter{};
  Optional<bool> xla_gpu_dump_autotuned_gemm_fusions{};
  Optional<bool> xla_gpu_fused_attention_use_cudnn_rng{};
  Optional<bool> xla_gpu_copy_insertion_use_region_analysis{};

  /// In bytes.
  Optional<std::int64_t> xla_gpu_collective_permute_decomposer_threshold{};

  Optional<bool> xla_gpu_enable_pipelined_collectives{};
  Optional<bool> xla_gpu_collect_cost_model_stats{};

  /// Retired after TensorFlow 2.19.
  bool xla_gpu_enable_split_k_autotuning{};

  /// Retired after TensorFlow 2.19.
  bool xla_gpu_enable_reduction_epilogue_fusion{};

  Optional<bool> xla_gpu_enable_nccl_clique_optimization{};
  Optional<bool> xla_gpu_mock_custom_calls{};
  Optional<bool> xla_gpu_enable_pipelined_p2p{};
  Optional<bool> xla_gpu_cublas_fallback{};
  Optional<bool> xla_gpu_enable_while_loop_double_buffering{};

  /// Retired after TensorFlow 2.19.
  bool xla_gpu_ensure_minor_dot_contraction_dims{};

  Optional<bool> xla_gpu_filter_kernels_spilling_registers_on_autotuning{};
  Optional<std::int64_t> xla_debug_buffer_assignment_show_max{};
  Optional<bool> xla_detailed_logging{};
  Optional<bool> xla_enable_dumping{};
  Optional<bool> xla_gpu_enable_all_gather_combine_by_dim{};
  Optional<bool> xla_gpu_enable_analytical_latency_estimator{};
  Optional<std::int32_t> xla_gpu_llvm_verification_level{};
  Optional<bool> xla_gpu_enable_reduce_scatter_combine_by_dim{};
  Repeated<CommandBufferCmdType> xla_gpu_enable_command_buffer{};
  Optional<bool> xla_gpu_enable_cub_radix_sort{};
  Optional<std::int32_t> xla_gpu_memory_limit_slop_factor{};

  /// Describes a GPU to compile for without having it.
  Optional<String> xla_gpu_target_config_filename{};

  Optional<bool> xla_gpu_enable_cudnn_layer_norm{};

  /// Retired after TensorFlow 2.19.
  bool xla_gpu_enable_custom_fusions{};

  /// Retired after TensorFlow 2.19.
  String xla_gpu_enable_custom_fusions_re{};

  Optional<std::int64_t> xla_gpu_threshold_for_windowed_einsum_mib{};

  /// Retired after TensorFlow 2.19.
  bool xla_gpu_enable_triton_hopper{};

  Optional<bool> xla_gpu_enable_nccl_user_buffers{};
  Optional<bool> xla_gpu_enable_llvm_module_compilation_parallelism{};
  Optional<bool> xla_gpu_enable_libnvptxcompiler{};
  Optional<bool> xla_gpu_enable_nccl_comm_splitting{};
  Optional<std::int64_t> xla_gpu_nccl_collective_max_nchannels{};
  Optional<std::int64_t> xla_gpu_nccl_p2p_max_nchannels{};

  /// Retired after TensorFlow 2.19.
  bool xla_gpu_enable_nccl_per_stream_comms{};

  Optional<std::int64_t> xla_gpu_nccl_init_max_rank_per_root_ratio{};
  Optional<bool> xla_gpu_multi_streamed_windowed_einsum{};
  Optional<std::int64_t> xla_gpu_gemm_rewrite_size_threshold{};
  Optional<bool> xla_gpu_require_complete_aot_autotune_results{};

  /// 0 is off, 1 is on from Blackwell, 2 from Ampere.
  Optional<std::int32_t> xla_gpu_cudnn_gemm_fusion_level{};

  Optional<bool> xla_gpu_use_memcpy_local_p2p{};
  Optional<std::int64_t> xla_gpu_autotune_max_solutions{};
  Repeated<CollectiveOpType> xla_gpu_disable_async_collectives{};
  Optional<bool> xla_dump_large_constants{};
  Optional<bool> xla_gpu_verify_triton_fusion_numerics{};
  Optional<String> xla_gpu_dump_autotune_logs_to{};

  /// 0 turns the rewrite off.
  Optional<std::int64_t> xla_reduce_window_rewrite_base_length{};

  Optional<WhileLoopUnrolling> xla_gpu_enable_while_loop_unrolling{};
  Optional<String> xla_gpu_override_gemm_autotuner{};
  Optional<bool> xla_gpu_enable_host_memory_offloading{};
  Optional<bool> xla_gpu_exclude_nondeterministic_ops{};

  /// Retired after TensorFlow 2.19.
  bool xla_cpu_use_thunk_runtime{};

  Optional<bool> xla_llvm_force_inline_before_split{};
  Optional<bool> xla_gpu_nccl_terminate_on_error{};
  Optional<bool> xla_gpu_shard_autotuning{};
  Optional<bool> xla_gpu_enable_approx_costly_collectives{};
  Optional<String> xla_gpu_kernel_cache_file{};
  Optional<bool> xla_cpu_enable_concurrency_optimized_scheduler{};

  /// In bits.
  Optional<std::int32_t> xla_cpu_prefer_vector_width{};

  /// Retired after TensorFlow 2.19.
  bool xla_gpu_unsafe_pipelined_loop_annotator{};

  Optional<String> xla_gpu_per_fusion_autotune_cache_dir{};
  Optional<std::int64_t> xla_cmd_buffer_trace_cache_size{};
  Optional<bool> xla_gpu_temp_buffer_use_separate_color{};

  /// Retired after TensorFlow 2.19.
  Repeated<String> legacy_command_buffer_custom_call_targets{};

  /// Prints `all-to-all-start` and the like in place of `async-start`.
  Optional<bool> xla_syntax_sugar_async_ops{};

  Optional<float> xla_gpu_autotune_gemm_rtol{};
  Optional<bool> xla_enable_command_buffers_during_profiling{};
  Optional<std::int32_t> xla_gpu_cudnn_gemm_max_plans{};
  Optional<bool> xla_gpu_async_dot{};
  Optional<bool> xla_gpu_unsupported_enable_triton_gemm{};
  Optional<std::int32_t> xla_cpu_parallel_codegen_split_count{};
  Optional<AutotuneCacheMode> xla_gpu_experimental_autotune_cache_mode{};
  Optional<std::int32_t> xla_gpu_executable_warn_stuck_timeout_seconds{};
  Optional<std::int32_t> xla_gpu_executable_terminate_timeout_seconds{};
  Optional<bool> xla_gpu_experimental_disable_binary_libraries{};

  /// Retired after TensorFlow 2.19.
  bool xla_ignore_channel_id{};

  Optional<std::int32_t> xla_gpu_dot_merger_threshold_mb{};
  Optional<String> xla_cpu_max_isa{};
  Optional<bool> xla_gpu_experimental_enable_fusion_block_level_rewriter{};
  Optional<bool> xla_enable_fast_math{};
  Optional<std::int32_t> xla_gpu_experimental_parallel_collective_overlap_limit{};
  Optional<bool> xla_cpu_copy_insertion_use_region_analysis{};
  Optional<bool> xla_gpu_experimental_dump_fdo_profiles{};
  Optional<std::int64_t> xla_gpu_operand_bytes_threshold_for_windowed_einsum{};
  Optional<bool> xla_gpu_experimental_enable_triton_heroless_priority_fusion{};
  Optional<PGLEStrictnessLevel> xla_gpu_pgle_accuracy_checker{};
  Optional<bool> xla_gpu_experimental_stream_annotation{};
  Optional<LibNvJitLinkMode> xla_gpu_libnvjitlink_mode{};
  Optional<bool> xla_pjrt_allow_auto_layout_in_hlo{};
  Optional<bool> xla_gpu_enable_scatter_determinism_expander{};
  Optional<bool> xla_gpu_require_exclusive_lock{};
  Optional<bool> xla_gpu_generate_debug_info{};
  Optional<bool> xla_gpu_generate_line_info{};
  Optional<bool> xla_gpu_unsupported_enable_ragged_all_to_all_decomposer{};
  Optional<PipelineParallelismOptLevel> xla_gpu_experimental_pipeline_parallelism_opt_level{};

  /// Retired after TensorFlow 2.19.
  bool xla_gpu_dump_hlo_unoptimized_snapshots{};

  Optional<bool> xla_gpu_fail_ptx_compilation_on_register_spilling{};

  /// Retired after TensorFlow 2.19.
  bool xla_gpu_collectives_use_persistent_cliques{};

  /// Retired after TensorFlow 2.19.
  bool xla_gpu_experimental_enable_triton_tma{};

  /// `sol` is speed of light, the hardware's limit.
  Optional<bool> xla_gpu_enable_analytical_sol_latency_estimator{};

  Map<String, String> xla_gpu_analytical_latency_estimator_options{};

  /// Retired after TensorFlow 2.19.
  bool xla_gpu_unsupported_annotate_with_emitter_loc{};

  Optional<bool> xla_cpu_use_xnnpack{};
  Optional<bool> xla_gpu_experimental_enable_alltoall_windowed_einsum{};
  Optional<bool> xla_gpu_experimental_pack_dot_operands_along_k_dimension{};
  Optional<bool> xla_unsupported_crash_on_hlo_pass_fix_max_iterations{};
  Optional<bool> xla_flags_reset{};
  Optional<XnnGraphFusionMode> xla_cpu_experimental_xnn_graph_fusion_mode{};
  Optional<bool> xla_gpu_experimental_enable_heuristic_collective_combining{};
  Optional<bool> xla_gpu_experimental_enable_subchannel_dequantisation_fusion{};
  Optional<bool> xla_hlo_pass_fix_detect_cycles{};
  Optional<bool> xla_cpu_generate_unique_c_style_kernel_entry_points{};
  Optional<bool> xla_test_add_command_buffer_mode{};
  Optional<std::int64_t> xla_gpu_experimental_collective_cse_distance_threshold{};
  Optional<bool> xla_gpu_unsupported_use_ragged_all_to_all_one_shot_kernel{};
  Optional<bool> xla_cpu_use_fusion_emitters{};
  Optional<String> xla_gpu_experimental_collective_perf_table_path{};
  Optional<std::int64_t> xla_gpu_collective_permute_combine_threshold_bytes{};
  Optional<bool> xla_unsupported_crash_on_hlo_pass_noop_change{};
  Optional<bool> xla_unsupported_crash_on_hlo_pass_silent_hlo_change{};
  Optional<bool> xla_dump_full_hlo_config{};
  Optional<bool> xla_gpu_unsupported_enable_triton_multi_output_fusion{};
  Optional<String> xla_gpu_experimental_matmul_perf_table_path{};
  Optional<bool> xla_gpu_unsupported_enable_all_reduce_decomposer{};
  Optional<bool> xla_gpu_unsupported_use_all_reduce_one_shot_kernel{};
  Optional<bool> xla_gpu_experimental_enable_nvshmem{};
  Optional<bool> xla_gpu_use_inprocess_lld{};
  Optional<bool> xla_gpu_nccl_blocking_communicators{};
  Optional<std::int32_t> xla_gpu_first_collective_call_warn_stuck_timeout_seconds{};
  Optional<std::int32_t> xla_gpu_first_collective_call_terminate_timeout_seconds{};
  Optional<bool> xla_gpu_nccl_async_execution{};
  Optional<std::int32_t> xla_cpu_emitter_verification_level{};
  Optional<bool> xla_early_exit_with_layouts{};
  Repeated<LibraryFusionType> xla_cpu_experimental_onednn_fusion_type{};
  Repeated<LibraryFusionType> xla_cpu_experimental_xnn_fusion_type{};
  Optional<bool> xla_gpu_experimental_use_ragged_dot_fusion{};
  Optional<DetectionMode> xla_detect_unstable_reductions{};
  Optional<CommandBufferSchedulingMode> xla_gpu_command_buffer_scheduling_mode{};

  /// Writes an `HloUnoptimizedSnapshot` for each run.
  Optional<bool> xla_dump_hlo_unoptimized_snapshots{};

  Optional<bool> xla_gpu_experimental_enable_nccl_symmetric_buffers{};
  Optional<String> xla_gpu_experimental_autotuner_cache_dir{};
  Optional<bool> xla_disable_automatic_host_compute_offload{};
  Optional<bool> xla_gpu_experimental_enable_fusion_autotuner{};
  Optional<bool> xla_gpu_experimental_scaled_dot_with_triton{};
  Optional<bool> xla_gpu_command_buffer_unroll_loops{};
  Optional<bool> xla_cpu_experimental_onednn_custom_call{};
  Optional<bool> xla_gpu_experimental_use_raft_select_k{};
  Optional<bool> xla_gpu_experimental_enable_checksum_tracing_on_thunks{};
  Optional<bool> xla_gpu_unsupported_enable_ragged_all_to_all_multi_host_decomposer{};
  Optional<std::int64_t> xla_gpu_unsupported_override_fast_interconnect_slice_size{};
  Optional<std::int32_t> xla_cpu_collective_call_terminate_timeout_seconds{};
  Optional<std::int32_t> xla_cpu_collective_call_warn_stuck_seconds{};
  Optional<bool> xla_keep_shardings_after_spmd{};
  Optional<bool> xla_gpu_use_embeded_device_lib{};
  Optional<bool> xla_gpu_experimental_enable_triton_warp_specialization{};
  Repeated<LibraryFusionType> xla_cpu_experimental_ynn_fusion_type{};
  Box<ThunkBufferDebugFilter> xla_gpu_experimental_thunk_buffer_debug_filter{};
  Optional<bool> xla_cpu_enable_platform_dependent_math{};
  Optional<DetectionMode> xla_gpu_detect_nan{};
  Optional<bool> xla_gpu_experimental_dump_gpu_executable{};
  Optional<DetectionMode> xla_gpu_detect_inf{};
  Optional<bool> xla_enable_enzyme_comms_opt{};
  Optional<bool> xla_gpu_experimental_enable_buffer_saver_on_thunks{};
  Optional<DetectionMode> xla_detect_unstable_reductions_post_optimizations{};
  Optional<String> xla_dump_emitter_re{};
  Optional<String> xla_gpu_gemm_autotuner_override_file{};
  Optional<bool> xla_gpu_experimental_aot_compiled_thunks{};
  Optional<bool> xla_enable_scoped_logging_timers{};
  Optional<bool> xla_gpu_executable_embed_debug_info{};
  Optional<std::int32_t> xla_cpu_collective_timeout_seconds{};
  Optional<bool> xla_allow_h2h_copy_when_automatic_host_compute_offload_disabled{};
  Optional<bool> xla_gpu_enable_pipelined_host_offloading{};
  Optional<bool> xla_gpu_default_to_alg_dot_bf16_bf16_f32{};
  Repeated<Backend> xla_gpu_experimental_autotune_backends{};
  Optional<bool> xla_gpu_experimental_all_fusions_with_triton{};
  Optional<bool> xla_gpu_dump_autotuned_instructions{};
  Optional<bool> xla_hlo_print_inline_stack_frames{};
  Optional<CpuSchedulerType> xla_cpu_scheduler_type{};
  Optional<std::int64_t> xla_gpu_rocm_max_trace_events{};
  Optional<bool> xla_gpu_experimental_ragged_all_to_all_use_barrier{};
  Optional<String> xla_gpu_execution_terminate_timeout{};
  Optional<bool> xla_enable_hlo_sharding_v3{};
  Optional<bool> xla_gpu_log_minmax{};
  Optional<bool> xla_gpu_print_compilation_stats{};
  Optional<bool> xla_gpu_experimental_enable_conv_fusion{};
  Optional<bool> xla_gpu_experimental_enable_tiling_propagation{};
  Optional<std::int32_t> xla_gpu_execution_progress_tracking{};
  Optional<std::int32_t> xla_gpu_experimental_max_unroll_factor{};

  /// PDL is CUDA's programmatic dependent launch.
  Optional<bool> xla_gpu_enable_pdl{};

  Optional<std::int64_t> xla_gpu_collective_combine_threshold_count{};
  Optional<bool> xla_gpu_experimental_ragged_all_to_all_use_barrier_with_nccl{};
  Optional<std::int32_t> xla_recognize_reduction_optimization_level{};
  Optional<std::int32_t> xla_gpu_experimental_parallel_async_compute_limit{};
  Optional<bool> xla_dump_buffer_assignment_analysis{};
  Optional<CpuOptPreset> xla_cpu_opt_preset{};
  Optional<String> xla_gpu_collectives_implementation{};
  Optional<CommandBufferUpdateMode> xla_gpu_command_buffer_update_mode{};
  Optional<bool> xla_gpu_experimental_enable_collective_multi_streaming{};
  Optional<bool> xla_gpu_collective_permute_connected_components{};
  Optional<std::int32_t> xla_gpu_experimental_force_split_k{};
  Optional<CollectivesMode> xla_gpu_collective_permute_mode{};
  Map<String, String> xla_gpu_experimental_cost_model_gemm_tiling_options{};
  Optional<bool> xla_gpu_experimental_gemm_fusion_v2{};
  Optional<std::int32_t> xla_gpu_fusion_autotune_top_k_configs{};
  Optional<bool> xla_gpu_native_emitter_tune_unroll_factor_for_loops{};

  /// `rgv3` is the form of replica groups in `MeshAxesReplicaGroupListProto`.
  Optional<bool> xla_enable_rgv3_materialization{};

  Optional<bool> xla_gpu_experimental_ragged_all_to_all_zero_copy{};
  Optional<bool> xla_gpu_experimental_autotune_post_fusion{};
  Optional<CollectivesMode> xla_gpu_ragged_all_to_all_mode{};
  Optional<DevicelessCubMode> xla_gpu_deviceless_cub_mode{};
  Optional<bool> xla_gpu_experimental_dynamic_slice_fusion_verify_offsets{};
  Optional<CollectivesMode> xla_gpu_all_gather_mode{};
  Optional<std::int32_t> xla_gpu_executable_num_compute_streams{};
  Optional<std::int32_t> xla_gpu_executable_num_communication_streams{};
  Optional<bool> xla_gpu_experimental_collective_start_as_early_as_possible{};
  Optional<bool> xla_cpu_experimental_enable_tiling_propagation{};

  /// `dus` is dynamic-update-slice.
  Optional<bool> xla_gpu_enable_dus_accumulator_zero_init_elimination{};

  Repeated<String> xla_gpu_ptx_compiler_extra_flags{};
  Optional<bool> xla_gpu_experimental_thunk_buffer_debug_module_outputs{};

  /// Flushes subnormal floats to zero.
  Optional<bool> xla_cpu_ftz{};

  Map<String, String> xla_backend_extra_options{};
  Optional<bool> xla_gpu_experimental_use_ragged_dot_grouped_gemm{};
  Optional<bool> xla_dump_hlo_to_subfolder{};
  Optional<bool> xla_sdy_export_all_reduce_scatter{};
  UnknownFields unknown_fields{};
};
XLAWIRE_ENUM(DebugOptions::AutotuneCacheMode,
             {kAutotuneCacheModeUnspecified, "AUTOTUNE_CACHE_MODE_UNSPECIFIED"},
             {kAutotuneCacheModeUpdate, "AUTOTUNE_CACHE_MODE_UPDATE"},
             {kAutotuneCacheModeRead, "AUTOTUNE_CACHE_MODE_READ"});
XLAWIRE_ENUM(DebugOptions::CollectiveOpType,
             {kNoop, "NOOP"},
             {kAllreduce, "ALLREDUCE"},
             {kAllgather, "ALLGATHER"},
             {kReducescatter, "REDUCESCATTER"},
             {kCollectivebroadcast, "COLLECTIVEBROADCAST"},
             {kAlltoall, "ALLTOALL"},
             {kCollectivepermute, "COLLECTIVEPERMUTE"},
             {kRaggedalltoall, "RAGGEDALLTOALL"},
             {kAllcollectives, "ALLCOLLECTIVES"});
XLAWIRE_ENUM(DebugOptions::CollectivesMode,
             {kCollectivesModeInvalid, "COLLECTIVES_MODE_INVALID"},
             {kCollectivesPrivateMemory, "COLLECTIVES_PRIVATE_MEMORY"},
             {kCollectivesSymmetricMemory, "COLLECTIVES_SYMMETRIC_MEMORY"},
             {kCollectivesPeerMemory, "COLLECTIVES_PEER_MEMORY"});
XLAWIRE_ENUM(DebugOptions::CommandBufferCmdType,
             {kInvalid, "INVALID"},
             {kFusion, "FUSION"},
             {kCublas, "CUBLAS"},
             {kCudnn, "CUDNN"},
             {kCollectives, "COLLECTIVES"},
             {kConditional, "CONDITIONAL"},
             {kWhile, "WHILE"},
             {kCustomCall, "CUSTOM_CALL"},
             {kCublaslt, "CUBLASLT"},
             {kDynamicSliceFusion, "DYNAMIC_SLICE_FUSION"},
             {kConvolution, "CONVOLUTION"});
XLAWIRE_ENUM(DebugOptions::CommandBufferSchedulingMode,
             {kSerialize, "SERIALIZE"},
             {kConcurrent, "CONCURRENT"},
             {kLhs, "LHS"},
             {kConcurrentRegions, "CONCURRENT_REGIONS"});
XLAWIRE_ENUM(DebugOptions::CommandBufferUpdateMode,
             {kAlwaysUpdate, "ALWAYS_UPDATE"},
             {kNeverUpdate, "NEVER_UPDATE"},
             {kCaptureCmdNeverUpdate, "CAPTURE_CMD_NEVER_UPDATE"});
XLAWIRE_ENUM(DebugOptions::CpuOptPreset,
             {kCpuOptPresetDefault, "CPU_OPT_PRESET_DEFAULT"},
             {kCpuOptPresetFastRuntime, "CPU_OPT_PRESET_FAST_RUNTIME"},
             {kCpuOptPresetFastCompile, "CPU_OPT_PRESET_FAST_COMPILE"});
XLAWIRE_ENUM(DebugOptions::CpuSchedulerType,
             {kCpuSchedulerTypeDefault, "CPU_SCHEDULER_TYPE_DEFAULT"},
             {kCpuSchedulerTypeMemoryOptimized, "CPU_SCHEDULER_TYPE_MEMORY_OPTIMIZED"},
             {kCpuSchedulerTypeConcurrencyOptimized, "CPU_SCHEDULER_TYPE_CONCURRENCY_OPTIMIZED"});
XLAWIRE_ENUM(DebugOptions::DetectionMode,
             {kDetectionModeNone, "DETECTION_MODE_NONE"},
             {kDetectionModeWarning, "DETECTION_MODE_WARNING"},
             {kDetectionModeFail, "DETECTION_MODE_FAIL"});
XLAWIRE_ENUM(DebugOptions::DevicelessCubMode,
             {kDevicelessCubUnset, "DEVICELESS_CUB_UNSET"},
             {kDevicelessCubDisabled, "DEVICELESS_CUB_DISABLED"},
             {kDevicelessCubWithFallback, "DEVICELESS_CUB_WITH_FALLBACK"},
             {kDevicelessCubNoFallback, "DEVICELESS_CUB_NO_FALLBACK"},
             {kDevicelessCubForceOnNoFallback, "DEVICELESS_CUB_FORCE_ON_NO_FALLBACK"});
XLAWIRE_ENUM(DebugOptions::LibNvJitLinkMode,
             {kLibNvJitLinkModeAuto, "LIB_NV_JIT_LINK_MODE_AUTO"},
             {kLibNvJitLinkModeDisabled, "LIB_NV_JIT_LINK_MODE_DISABLED"},
             {kLibNvJitLinkModeEnabled, "LIB_NV_JIT_LINK_MODE_ENABLED"});
XLAWIRE_ENUM(DebugOptions::LibraryFusionType,
             {kLibraryFusionTypeInvalid, "LIBRARY_FUSION_TYPE_INVALID"},
             {kLibraryFusionTypeDot, "LIBRARY_FUSION_TYPE_DOT"},
             {kLibraryFusionTypeEltwise, "LIBRARY_FUSION_TYPE_ELTWISE"},
             {kLibraryFusionTypeReduce, "LIBRARY_FUSION_TYPE_REDUCE"},
             {kLibraryFusionTypeIndividualDot, "LIBRARY_FUSION_TYPE_INDIVIDUAL_DOT"},
             {kLibraryFusionTypeIndividualConvolution,
              "LIBRARY_FUSION_TYPE_INDIVIDUAL_CONVOLUTION"});
XLAWIRE_ENUM(DebugOptions::PGLEStrictnessLevel,
             {kPgleStrictnessLevelOff, "PGLE_STRICTNESS_LEVEL_OFF"},
             {kPgleStrictnessLevelWarn, "PGLE_STRICTNESS_LEVEL_WARN"},
             {kPgleStrictnessLevelError, "PGLE_STRICTNESS_LEVEL_ERROR"});
XLAWIRE_ENUM(DebugOptions::PartitioningAlgorithm,
             {kPartitioningAlgorithmNoop, "PARTITIONING_ALGORITHM_NOOP"},
             {kPartitioningAlgorithmExp0, "PARTITIONING_ALGORITHM_EXP0"},
             {kPartitioningAlgorithmExp1, "PARTITIONING_ALGORITHM_EXP1"},
             {kPartitioningAlgorithmExp2, "PARTITIONING_ALGORITHM_EXP2"});
XLAWIRE_ENUM(DebugOptions::PipelineParallelismOptLevel,
             {kPipelineParallelismOptLevelDisable, "PIPELINE_PARALLELISM_OPT_LEVEL_DISABLE"},
             {kPipelineParallelismOptLevelEnable, "PIPELINE_PARALLELISM_OPT_LEVEL_ENABLE"},
             {kPipelineParallelismOptLevelEnableCycleDecomposer,
              "PIPELINE_PARALLELISM_OPT_LEVEL_ENABLE_CYCLE_DECOMPOSER"});
XLAWIRE_ENUM(DebugOptions::ShapeChecks,
             {kIgnore, "IGNORE"},
             {kRuntime, "RUNTIME"},
             {kCompileTime, "COMPILE_TIME"});
XLAWIRE_ENUM(DebugOptions::StepMarkerLocation,
             {kStepMarkAtEntry, "STEP_MARK_AT_ENTRY"},
             {kStepMarkAtTopLevelWhileLoop, "STEP_MARK_AT_TOP_LEVEL_WHILE_LOOP"},
             {kStepMarkNone, "STEP_MARK_NONE"},
             {kStepMarkAtSecondLevelWhileLoop, "STEP_MARK_AT_SECOND_LEVEL_WHILE_LOOP"});
XLAWIRE_ENUM(DebugOptions::WhileLoopUnrolling,
             {kWhileLoopUnrollingNoUnroll, "WHILE_LOOP_UNROLLING_NO_UNROLL"},
             {kWhileLoopUnrollingDoubleBuffer, "WHILE_LOOP_UNROLLING_DOUBLE_BUFFER"},
             {kWhileLoopUnrollingFullUnroll, "WHILE_LOOP_UNROLLING_FULL_UNROLL"},
             {kWhileLoopUnrollingAutoUnroll, "WHILE_LOOP_UNROLLING_AUTO_UNROLL"},
             {kWhileLoopUnrollingManualUnroll, "WHILE_LOOP_UNROLLING_MANUAL_UNROLL"});
XLAWIRE_ENUM(DebugOptions::XnnGraphFusionMode,
             {kXnnGraphFusionModeDisabled, "XNN_GRAPH_FUSION_MODE_DISABLED"},
             {kXnnGraphFusionModeGreedy, "XNN_GRAPH_FUSION_MODE_GREEDY"},
             {kXnnGraphFusionModeGreedySlinky, "XNN_GRAPH_FUSION_MODE_GREEDY_SLINKY"},
             {kXnnGraphFusionModeBypassCostModel, "XNN_GRAPH_FUSION_MODE_BYPASS_COST_MODEL"});
XLAWIRE_MESSAGE(DebugOptions,
                XLAWIRE_FIELD(2, xla_hlo_graph_addresses),
                XLAWIRE_FIELD(9, xla_hlo_profile),
                XLAWIRE_FIELD(30, xla_disable_hlo_passes),
                XLAWIRE_FIELD(31, xla_backend_optimization_level),
                XLAWIRE_FIELD(33, xla_embed_ir_in_executable),
                XLAWIRE_FIELD(35, xla_eliminate_hlo_implicit_broadcast),
                XLAWIRE_FIELD(60, xla_cpu_multi_thread_eigen),
                XLAWIRE_FIELD(61, xla_gpu_cuda_data_dir),
                XLAWIRE_FIELD(62, xla_gpu_ftz),
                XLAWIRE_FIELD(63, xla_gpu_disable_multi_streaming),
                XLAWIRE_FIELD(70, xla_llvm_enable_alias_scope_metadata),
                XLAWIRE_FIELD(71, xla_llvm_enable_noalias_metadata),
                XLAWIRE_FIELD(72, xla_llvm_enable_invariant_load_metadata),
                XLAWIRE_FIELD(73, xla_llvm_disable_expensive_passes),
                XLAWIRE_FIELD(80, hlo_reduce_precision_options),
                XLAWIRE_FIELD(90, xla_test_all_output_layouts),
                XLAWIRE_FIELD(91, xla_test_all_input_layouts),
                XLAWIRE_FIELD(92, xla_hlo_graph_sharding_color),
                XLAWIRE_FIELD(94, xla_gpu_use_cudnn_batchnorm),
                XLAWIRE_FIELD(97, xla_cpu_use_onednn),
                XLAWIRE_FIELD(98, xla_gpu_max_kernel_unroll_factor),
                XLAWIRE_FIELD(99, xla_cpu_enable_fast_math),
                XLAWIRE_FIELD(100, xla_gpu_enable_fast_min_max),
                XLAWIRE_FIELD(101, xla_gpu_crash_on_verification_failures),
                XLAWIRE_FIELD(102, xla_force_host_platform_device_count),
                XLAWIRE_FIELD(103, xla_gpu_disable_gpuasm_optimizations),
                XLAWIRE_FIELD(104, xla_disable_all_hlo_passes),
                XLAWIRE_FIELD(105, xla_gpu_enable_dynamic_slice_fusion),
                XLAWIRE_FIELD(106, xla_hlo_evaluator_use_fast_path),
                XLAWIRE_FIELD(107, xla_allow_scalar_index_dynamic_ops),
                XLAWIRE_FIELD(108, xla_step_marker_location),
                XLAWIRE_FIELD(109, xla_dump_to),
                XLAWIRE_FIELD(110, xla_dump_hlo_module_re),
                XLAWIRE_FIELD(111, xla_dump_hlo_pass_re),
                XLAWIRE_FIELD(112, xla_dump_hlo_as_text),
                XLAWIRE_FIELD(113, xla_dump_hlo_as_proto),
                XLAWIRE_FIELD(114, xla_dump_hlo_as_dot),
                XLAWIRE_FIELD(115, xla_dump_hlo_as_url),
                XLAWIRE_FIELD(116, xla_dump_hlo_as_html),
                XLAWIRE_FIELD(118, xla_dump_hlo_snapshots),
                XLAWIRE_FIELD(120, xla_cpu_fast_math_honor_nans),
                XLAWIRE_FIELD(121, xla_cpu_fast_math_honor_infs),
                XLAWIRE_FIELD(122, xla_allow_excess_precision),
                XLAWIRE_FIELD(123, xla_gpu_autotune_level),
                XLAWIRE_FIELD(124, xla_enable_hlo_passes_only),
                XLAWIRE_FIELD(125, xla_gpu_force_conv_nchw),
                XLAWIRE_FIELD(126, xla_cpu_fast_math_honor_division),
                XLAWIRE_FIELD(127, xla_gpu_ptx_file),
                XLAWIRE_FIELD(128, xla_gpu_algorithm_denylist_path),
                XLAWIRE_FIELD(129, xla_cpu_fast_math_honor_functions),
                XLAWIRE_FIELD(130, xla_gpu_deterministic_reductions),
                XLAWIRE_FIELD(131, xla_dump_include_timestamp),
                XLAWIRE_FIELD(132, xla_dump_max_hlo_modules),
                XLAWIRE_FIELD(134, xla_gpu_use_random_streams),
                XLAWIRE_FIELD(135, xla_tpu_detect_nan),
                XLAWIRE_FIELD(136, xla_tpu_detect_inf),
                XLAWIRE_FIELD(137, xla_cpu_enable_xprof_traceme),
                XLAWIRE_FIELD(138, xla_gpu_unsafe_fallback_to_driver_on_ptxas_not_found),
                XLAWIRE_FIELD(140, xla_cpu_enable_fast_min_max),
                XLAWIRE_FIELD(141, xla_gpu_asm_extra_flags),
                XLAWIRE_FIELD(142, xla_multiheap_size_constraint_per_heap),
                XLAWIRE_FIELD(143, xla_detailed_logging_and_dumping),
                XLAWIRE_FIELD(144, xla_dump_module_metadata),
                XLAWIRE_FIELD(146, xla_gpu_force_conv_nhwc),
                XLAWIRE_FIELD(147, xla_gpu_force_compilation_parallelism),
                XLAWIRE_FIELD(148, xla_gpu_deterministic_ops),
                XLAWIRE_FIELD(149, xla_dump_fusion_visualization),
                XLAWIRE_FIELD(150, xla_gpu_llvm_ir_file),
                XLAWIRE_FIELD(151, xla_dump_compress_protos),
                XLAWIRE_FIELD(152, xla_gpu_enable_async_all_reduce),
                XLAWIRE_FIELD(153, xla_dump_disable_metadata),
                XLAWIRE_FIELD(154, xla_dump_hlo_pipeline_re),
                XLAWIRE_FIELD(155, xla_gpu_dump_llvmir),
                XLAWIRE_FIELD(156, xla_gpu_strict_conv_algorithm_picker),
                XLAWIRE_FIELD(157, xla_gpu_all_reduce_combine_threshold_bytes),
                XLAWIRE_FIELD(158, xla_gpu_all_reduce_contiguous),
                XLAWIRE_FIELD(159, xla_gpu_all_reduce_blueconnect_num_devices_per_host),
                XLAWIRE_FIELD(160, xla_gpu_enable_cudnn_frontend),
                XLAWIRE_FIELD(163, xla_gpu_nccl_termination_timeout_seconds),
                XLAWIRE_FIELD(164, xla_dump_hlo_as_long_text),
                XLAWIRE_FIELD(165, xla_gpu_enable_shared_constants),
                XLAWIRE_FIELD(166, xla_gpu_enable_cublaslt),
                XLAWIRE_FIELD(167, xla_gpu_redzone_scratch_max_megabytes),
                XLAWIRE_FIELD(168, xla_gpu_simplify_all_fp_conversions),
                XLAWIRE_FIELD(169, xla_gpu_enable_xla_runtime_executable),
                XLAWIRE_FIELD(170, xla_gpu_shape_checks),
                XLAWIRE_FIELD(172, xla_gpu_normalize_layouts),
                XLAWIRE_FIELD(174, xla_cpu_use_acl),
                XLAWIRE_FIELD(175, xla_cpu_strict_dot_conv_math),
                XLAWIRE_FIELD(177, xla_cpu_use_xla_runtime),
                XLAWIRE_FIELD(181, xla_gpu_use_runtime_fusion),
                XLAWIRE_FIELD(182, xla_dump_latency_hiding_schedule),
                XLAWIRE_FIELD(183, xla_gpu_enable_async_collective_permute),
                XLAWIRE_FIELD(184, xla_cpu_enable_mlir_tiling_and_fusion),
                XLAWIRE_FIELD(185, xla_dump_enable_mlir_pretty_form),
                XLAWIRE_FIELD(186, xla_gpu_enable_latency_hiding_scheduler),
                XLAWIRE_FIELD(187, xla_partitioning_algorithm),
                XLAWIRE_FIELD(188, xla_gpu_enable_triton_gemm),
                XLAWIRE_FIELD(189, xla_gpu_enable_cudnn_int8x32_convolution_reordering),
                XLAWIRE_FIELD(190, xla_gpu_triton_gemm_any),
                XLAWIRE_FIELD(191, xla_cpu_enable_experimental_deallocation),
                XLAWIRE_FIELD(192, xla_cpu_enable_mlir_fusion_outlining),
                XLAWIRE_FIELD(194, xla_gpu_cuda_graph_level),
                XLAWIRE_FIELD(195, xla_cpu_enable_custom_matmul_tiling),
                XLAWIRE_FIELD(196, xla_cpu_matmul_tiling_m_dim),
                XLAWIRE_FIELD(197, xla_cpu_matmul_tiling_n_dim),
                XLAWIRE_FIELD(198, xla_cpu_matmul_tiling_k_dim),
                XLAWIRE_FIELD(199, xla_gpu_enable_async_all_gather),
                XLAWIRE_FIELD(200, xla_gpu_enable_async_reduce_scatter),
                XLAWIRE_FIELD(201, xla_gpu_enable_async_all_to_all),
                XLAWIRE_FIELD(202, xla_gpu_cuda_graph_instantiation_threshold),
                XLAWIRE_FIELD(203, xla_gpu_enable_while_loop_reduce_scatter_code_motion),
                XLAWIRE_FIELD(204, xla_gpu_lhs_enable_gpu_async_tracker),
                XLAWIRE_FIELD(205, xla_gpu_collective_inflation_factor),
                XLAWIRE_FIELD(206, xla_gpu_enable_persistent_temp_buffers),
                XLAWIRE_FIELD(207, xla_cpu_sparse_cuda_threads),
                XLAWIRE_FIELD(208, xla_gpu_graph_min_graph_size),
                XLAWIRE_FIELD(209, xla_gpu_enable_reassociation_for_converted_ar),
                XLAWIRE_FIELD(210, xla_gpu_pgle_profile_file_or_directory_path),
                XLAWIRE_FIELD(212, xla_gpu_all_gather_combine_threshold_bytes),
                XLAWIRE_FIELD(213, xla_gpu_reduce_scatter_combine_threshold_bytes),
                XLAWIRE_FIELD(214, xla_gpu_enable_experimental_block_size),
                XLAWIRE_FIELD(215, xla_gpu_graph_enable_concurrent_region),
                XLAWIRE_FIELD(216, xla_gpu_enable_highest_priority_async_stream),
                XLAWIRE_FIELD(217, xla_gpu_enable_pipelined_all_reduce),
                XLAWIRE_FIELD(219, xla_gpu_exhaustive_tiling_search),
                XLAWIRE_FIELD(222, xla_gpu_dump_autotune_results_to),
                XLAWIRE_FIELD(223, xla_gpu_load_autotune_results_from),
                XLAWIRE_FIELD(224, xla_gpu_auto_spmd_partitioning_memory_budget_gb),
                XLAWIRE_FIELD(225, xla_gpu_auto_spmd_partitioning_memory_budget_ratio),
                XLAWIRE_FIELD(226, xla_gpu_triton_gemm_disable_reduced_precision_reduction),
                XLAWIRE_FIELD(227, xla_gpu_enable_pipelined_all_gather),
                XLAWIRE_FIELD(228, xla_gpu_redzone_padding_bytes),
                XLAWIRE_FIELD(231, xla_gpu_enable_pipelined_reduce_scatter),
                XLAWIRE_FIELD(232, xla_gpu_dump_autotuned_gemm_fusions),
                XLAWIRE_FIELD(235, xla_gpu_fused_attention_use_cudnn_rng),
                XLAWIRE_FIELD(236, xla_gpu_copy_insertion_use_region_analysis),
                XLAWIRE_FIELD(237, xla_gpu_collective_permute_decomposer_threshold),
                XLAWIRE_FIELD(239, xla_gpu_enable_pipelined_collectives),
                XLAWIRE_FIELD(240, xla_gpu_collect_cost_model_stats),
                XLAWIRE_FIELD(241, xla_gpu_enable_split_k_autotuning),
                XLAWIRE_FIELD(243, xla_gpu_enable_reduction_epilogue_fusion),
                XLAWIRE_FIELD(244, xla_gpu_enable_nccl_clique_optimization),
                XLAWIRE_FIELD(245, xla_gpu_mock_custom_calls),
                XLAWIRE_FIELD(246, xla_gpu_enable_pipelined_p2p),
                XLAWIRE_FIELD(247, xla_gpu_cublas_fallback),
                XLAWIRE_FIELD(248, xla_gpu_enable_while_loop_double_buffering),
                XLAWIRE_FIELD(249, xla_gpu_ensure_minor_dot_contraction_dims),
                XLAWIRE_FIELD(250, xla_gpu_filter_kernels_spilling_registers_on_autotuning),
                XLAWIRE_FIELD(251, xla_debug_buffer_assignment_show_max),
                XLAWIRE_FIELD(252, xla_detailed_logging),
                XLAWIRE_FIELD(253, xla_enable_dumping),
                XLAWIRE_FIELD(254, xla_gpu_enable_all_gather_combine_by_dim),
                XLAWIRE_FIELD(255, xla_gpu_enable_analytical_latency_estimator),
                XLAWIRE_FIELD(256, xla_gpu_llvm_verification_level),
                XLAWIRE_FIELD(257, xla_gpu_enable_reduce_scatter_combine_by_dim),
                XLAWIRE_FIELD(258, xla_gpu_enable_command_buffer),
                XLAWIRE_FIELD(259, xla_gpu_enable_cub_radix_sort),
                XLAWIRE_FIELD(260, xla_gpu_memory_limit_slop_factor),
                XLAWIRE_FIELD(261, xla_gpu_target_config_filename),
                XLAWIRE_FIELD(262, xla_gpu_enable_cudnn_layer_norm),
                XLAWIRE_FIELD(263, xla_gpu_enable_custom_fusions),
                XLAWIRE_FIELD(264, xla_gpu_enable_custom_fusions_re),
                XLAWIRE_FIELD(265, xla_gpu_threshold_for_windowed_einsum_mib),
                XLAWIRE_FIELD(266, xla_gpu_enable_triton_hopper),
                XLAWIRE_FIELD(267, xla_gpu_enable_nccl_user_buffers),
                XLAWIRE_FIELD(268, xla_gpu_enable_llvm_module_compilation_parallelism),
                XLAWIRE_FIELD(269, xla_gpu_enable_libnvptxcompiler),
                XLAWIRE_FIELD(272, xla_gpu_enable_nccl_comm_splitting),
                XLAWIRE_FIELD(273, xla_gpu_nccl_collective_max_nchannels),
                XLAWIRE_FIELD(274, xla_gpu_nccl_p2p_max_nchannels),
                XLAWIRE_FIELD(276, xla_gpu_enable_nccl_per_stream_comms),
                XLAWIRE_FIELD(277, xla_gpu_nccl_init_max_rank_per_root_ratio),
                XLAWIRE_FIELD(280, xla_gpu_multi_streamed_windowed_einsum),
                XLAWIRE_FIELD(283, xla_gpu_gemm_rewrite_size_threshold),
                XLAWIRE_FIELD(284, xla_gpu_require_complete_aot_autotune_results),
                XLAWIRE_FIELD(285, xla_gpu_cudnn_gemm_fusion_level),
                XLAWIRE_FIELD(287, xla_gpu_use_memcpy_local_p2p),
                XLAWIRE_FIELD(288, xla_gpu_autotune_max_solutions),
                XLAWIRE_FIELD(289, xla_gpu_disable_async_collectives),
                XLAWIRE_FIELD(290, xla_dump_large_constants),
                XLAWIRE_FIELD(291, xla_gpu_verify_triton_fusion_numerics),
                XLAWIRE_FIELD(292, xla_gpu_dump_autotune_logs_to),
                XLAWIRE_FIELD(293, xla_reduce_window_rewrite_base_length),
                XLAWIRE_FIELD(294, xla_gpu_enable_while_loop_unrolling),
                XLAWIRE_FIELD(295, xla_gpu_override_gemm_autotuner),
                XLAWIRE_FIELD(296, xla_gpu_enable_host_memory_offloading),
                XLAWIRE_FIELD(297, xla_gpu_exclude_nondeterministic_ops),
                XLAWIRE_FIELD(298, xla_cpu_use_thunk_runtime),
                XLAWIRE_FIELD(300, xla_llvm_force_inline_before_split),
                XLAWIRE_FIELD(301, xla_gpu_nccl_terminate_on_error),
                XLAWIRE_FIELD(304, xla_gpu_shard_autotuning),
                XLAWIRE_FIELD(305, xla_gpu_enable_approx_costly_collectives),
                XLAWIRE_FIELD(306, xla_gpu_kernel_cache_file),
                XLAWIRE_FIELD(307, xla_cpu_enable_concurrency_optimized_scheduler),
                XLAWIRE_FIELD(308, xla_cpu_prefer_vector_width),
                XLAWIRE_FIELD(309, xla_gpu_unsafe_pipelined_loop_annotator),
                XLAWIRE_FIELD(310, xla_gpu_per_fusion_autotune_cache_dir),
                XLAWIRE_FIELD(311, xla_cmd_buffer_trace_cache_size),
                XLAWIRE_FIELD(312, xla_gpu_temp_buffer_use_separate_color),
                XLAWIRE_FIELD(314, legacy_command_buffer_custom_call_targets),
                XLAWIRE_FIELD(315, xla_syntax_sugar_async_ops),
                XLAWIRE_FIELD(316, xla_gpu_autotune_gemm_rtol),
                XLAWIRE_FIELD(317, xla_enable_command_buffers_during_profiling),
                XLAWIRE_FIELD(318, xla_gpu_cudnn_gemm_max_plans),
                XLAWIRE_FIELD(321, xla_gpu_async_dot),
                XLAWIRE_FIELD(322, xla_gpu_unsupported_enable_triton_gemm),
                XLAWIRE_FIELD(323, xla_cpu_parallel_codegen_split_count),
                XLAWIRE_FIELD(324, xla_gpu_experimental_autotune_cache_mode),
                XLAWIRE_FIELD(327, xla_gpu_executable_warn_stuck_timeout_seconds),
                XLAWIRE_FIELD(328, xla_gpu_executable_terminate_timeout_seconds),
                XLAWIRE_FIELD(329, xla_gpu_experimental_disable_binary_libraries),
                XLAWIRE_FIELD(330, xla_ignore_channel_id),
                XLAWIRE_FIELD(331, xla_gpu_dot_merger_threshold_mb),
                XLAWIRE_FIELD(333, xla_cpu_max_isa),
                XLAWIRE_FIELD(334, xla_gpu_experimental_enable_fusion_block_level_rewriter),
                XLAWIRE_FIELD(335, xla_enable_fast_math),
                XLAWIRE_FIELD(336, xla_gpu_experimental_parallel_collective_overlap_limit),
                XLAWIRE_FIELD(337, xla_cpu_copy_insertion_use_region_analysis),
                XLAWIRE_FIELD(338, xla_gpu_experimental_dump_fdo_profiles),
                XLAWIRE_FIELD(339, xla_gpu_operand_bytes_threshold_for_windowed_einsum),
                XLAWIRE_FIELD(340, xla_gpu_experimental_enable_triton_heroless_priority_fusion),
                XLAWIRE_FIELD(341, xla_gpu_pgle_accuracy_checker),
                XLAWIRE_FIELD(342, xla_gpu_experimental_stream_annotation),
                XLAWIRE_FIELD(343, xla_gpu_libnvjitlink_mode),
                XLAWIRE_FIELD(344, xla_pjrt_allow_auto_layout_in_hlo),
                XLAWIRE_FIELD(345, xla_gpu_enable_scatter_determinism_expander),
                XLAWIRE_FIELD(347, xla_gpu_require_exclusive_lock),
                XLAWIRE_FIELD(348, xla_gpu_generate_debug_info),
                XLAWIRE_FIELD(349, xla_gpu_generate_line_info),
                XLAWIRE_FIELD(350, xla_gpu_unsupported_enable_ragged_all_to_all_decomposer),
                XLAWIRE_FIELD(351, xla_gpu_experimental_pipeline_parallelism_opt_level),
                XLAWIRE_FIELD(352, xla_gpu_dump_hlo_unoptimized_snapshots),
                XLAWIRE_FIELD(353, xla_gpu_fail_ptx_compilation_on_register_spilling),
                XLAWIRE_FIELD(354, xla_gpu_collectives_use_persistent_cliques),
                XLAWIRE_FIELD(355, xla_gpu_experimental_enable_triton_tma),
                XLAWIRE_FIELD(356, xla_gpu_enable_analytical_sol_latency_estimator),
                XLAWIRE_FIELD(357, xla_gpu_analytical_latency_estimator_options),
                XLAWIRE_FIELD(358, xla_gpu_unsupported_annotate_with_emitter_loc),
                XLAWIRE_FIELD(359, xla_cpu_use_xnnpack),
                XLAWIRE_FIELD(360, xla_gpu_experimental_enable_alltoall_windowed_einsum),
                XLAWIRE_FIELD(362, xla_gpu_experimental_pack_dot_operands_along_k_dimension),
                XLAWIRE_FIELD(363, xla_unsupported_crash_on_hlo_pass_fix_max_iterations),
                XLAWIRE_FIELD(364, xla_flags_reset),
                XLAWIRE_FIELD(365, xla_cpu_experimental_xnn_graph_fusion_mode),
                XLAWIRE_FIELD(366, xla_gpu_experimental_enable_heuristic_collective_combining),
                XLAWIRE_FIELD(368, xla_gpu_experimental_enable_subchannel_dequantisation_fusion),
                XLAWIRE_FIELD(370, xla_hlo_pass_fix_detect_cycles),
                XLAWIRE_FIELD(372, xla_cpu_generate_unique_c_style_kernel_entry_points),
                XLAWIRE_FIELD(373, xla_test_add_command_buffer_mode),
                XLAWIRE_FIELD(374, xla_gpu_experimental_collective_cse_distance_threshold),
                XLAWIRE_FIELD(375, xla_gpu_unsupported_use_ragged_all_to_all_one_shot_kernel),
                XLAWIRE_FIELD(376, xla_cpu_use_fusion_emitters),
                XLAWIRE_FIELD(377, xla_gpu_experimental_collective_perf_table_path),
                XLAWIRE_FIELD(378, xla_gpu_collective_permute_combine_threshold_bytes),
                XLAWIRE_FIELD(379, xla_unsupported_crash_on_hlo_pass_noop_change),
                XLAWIRE_FIELD(380, xla_unsupported_crash_on_hlo_pass_silent_hlo_change),
                XLAWIRE_FIELD(381, xla_dump_full_hlo_config),
                XLAWIRE_FIELD(382, xla_gpu_unsupported_enable_triton_multi_output_fusion),
                XLAWIRE_FIELD(383, xla_gpu_experimental_matmul_perf_table_path),
                XLAWIRE_FIELD(384, xla_gpu_unsupported_enable_all_reduce_decomposer),
                XLAWIRE_FIELD(387, xla_gpu_unsupported_use_all_reduce_one_shot_kernel),
                XLAWIRE_FIELD(388, xla_gpu_experimental_enable_nvshmem),
                XLAWIRE_FIELD(389, xla_gpu_use_inprocess_lld),
                XLAWIRE_FIELD(390, xla_gpu_nccl_blocking_communicators),
                XLAWIRE_FIELD(391, xla_gpu_first_collective_call_warn_stuck_timeout_seconds),
                XLAWIRE_FIELD(392, xla_gpu_first_collective_call_terminate_timeout_seconds),
                XLAWIRE_FIELD(393, xla_gpu_nccl_async_execution),
                XLAWIRE_FIELD(395, xla_cpu_emitter_verification_level),
                XLAWIRE_FIELD(397, xla_early_exit_with_layouts),
                XLAWIRE_FIELD(399, xla_cpu_experimental_onednn_fusion_type),
                XLAWIRE_FIELD(400, xla_cpu_experimental_xnn_fusion_type),
                XLAWIRE_FIELD(401, xla_gpu_experimental_use_ragged_dot_fusion),
                XLAWIRE_FIELD(403, xla_detect_unstable_reductions),
                XLAWIRE_FIELD(404, xla_gpu_command_buffer_scheduling_mode),
                XLAWIRE_FIELD(405, xla_dump_hlo_unoptimized_snapshots),
                XLAWIRE_FIELD(406, xla_gpu_experimental_enable_nccl_symmetric_buffers),
                XLAWIRE_FIELD(407, xla_gpu_experimental_autotuner_cache_dir),
                XLAWIRE_FIELD(408, xla_disable_automatic_host_compute_offload),
                XLAWIRE_FIELD(409, xla_gpu_experimental_enable_fusion_autotuner),
                XLAWIRE_FIELD(410, xla_gpu_experimental_scaled_dot_with_triton),
                XLAWIRE_FIELD(411, xla_gpu_command_buffer_unroll_loops),
                XLAWIRE_FIELD(412, xla_cpu_experimental_onednn_custom_call),
                XLAWIRE_FIELD(413, xla_gpu_experimental_use_raft_select_k),
                XLAWIRE_FIELD(414, xla_gpu_experimental_enable_checksum_tracing_on_thunks),
                XLAWIRE_FIELD(415,
                              xla_gpu_unsupported_enable_ragged_all_to_all_multi_host_decomposer),
                XLAWIRE_FIELD(416, xla_gpu_unsupported_override_fast_interconnect_slice_size),
                XLAWIRE_FIELD(417, xla_cpu_collective_call_terminate_timeout_seconds),
                XLAWIRE_FIELD(418, xla_cpu_collective_call_warn_stuck_seconds),
                XLAWIRE_FIELD(419, xla_keep_shardings_after_spmd),
                XLAWIRE_FIELD(420, xla_gpu_use_embeded_device_lib),
                XLAWIRE_FIELD(421, xla_gpu_experimental_enable_triton_warp_specialization),
                XLAWIRE_FIELD(422, xla_cpu_experimental_ynn_fusion_type),
                XLAWIRE_FIELD(424, xla_gpu_experimental_thunk_buffer_debug_filter),
                XLAWIRE_FIELD(425, xla_cpu_enable_platform_dependent_math),
                XLAWIRE_FIELD(426, xla_gpu_detect_nan),
                XLAWIRE_FIELD(427, xla_gpu_experimental_dump_gpu_executable),
                XLAWIRE_FIELD(428, xla_gpu_detect_inf),
                XLAWIRE_FIELD(429, xla_enable_enzyme_comms_opt),
                XLAWIRE_FIELD(431, xla_gpu_experimental_enable_buffer_saver_on_thunks),
                XLAWIRE_FIELD(432, xla_detect_unstable_reductions_post_optimizations),
                XLAWIRE_FIELD(433, xla_dump_emitter_re),
                XLAWIRE_FIELD(434, xla_gpu_gemm_autotuner_override_file),
                XLAWIRE_FIELD(435, xla_gpu_experimental_aot_compiled_thunks),
                XLAWIRE_FIELD(436, xla_enable_scoped_logging_timers),
                XLAWIRE_FIELD(437, xla_gpu_executable_embed_debug_info),
                XLAWIRE_FIELD(438, xla_cpu_collective_timeout_seconds),
                XLAWIRE_FIELD(439, xla_allow_h2h_copy_when_automatic_host_compute_offload_disabled),
                XLAWIRE_FIELD(440, xla_gpu_enable_pipelined_host_offloading),
                XLAWIRE_FIELD(441, xla_gpu_default_to_alg_dot_bf16_bf16_f32),
                XLAWIRE_FIELD(442, xla_gpu_experimental_autotune_backends),
                XLAWIRE_FIELD(444, xla_gpu_experimental_all_fusions_with_triton),
                XLAWIRE_FIELD(445, xla_gpu_dump_autotuned_instructions),
                XLAWIRE_FIELD(447, xla_hlo_print_inline_stack_frames),
                XLAWIRE_FIELD(448, xla_cpu_scheduler_type),
                XLAWIRE_FIELD(449, xla_gpu_rocm_max_trace_events),
                XLAWIRE_FIELD(450, xla_gpu_experimental_ragged_all_to_all_use_barrier),
                XLAWIRE_FIELD(451, xla_gpu_execution_terminate_timeout),
                XLAWIRE_FIELD(452, xla_enable_hlo_sharding_v3),
                XLAWIRE_FIELD(453, xla_gpu_log_minmax),
                XLAWIRE_FIELD(454, xla_gpu_print_compilation_stats),
                XLAWIRE_FIELD(455, xla_gpu_experimental_enable_conv_fusion),
                XLAWIRE_FIELD(456, xla_gpu_experimental_enable_tiling_propagation),
                XLAWIRE_FIELD(457, xla_gpu_execution_progress_tracking),
                XLAWIRE_FIELD(459, xla_gpu_experimental_max_unroll_factor),
                XLAWIRE_FIELD(460, xla_gpu_enable_pdl),
                XLAWIRE_FIELD(461, xla_gpu_collective_combine_threshold_count),
                XLAWIRE_FIELD(462, xla_gpu_experimental_ragged_all_to_all_use_barrier_with_nccl),
                XLAWIRE_FIELD(463, xla_recognize_reduction_optimization_level),
                XLAWIRE_FIELD(465, xla_gpu_experimental_parallel_async_compute_limit),
                XLAWIRE_FIELD(466, xla_dump_buffer_assignment_analysis),
                XLAWIRE_FIELD(467, xla_cpu_opt_preset),
                XLAWIRE_FIELD(468, xla_gpu_collectives_implementation),
                XLAWIRE_FIELD(469, xla_gpu_command_buffer_update_mode),
                XLAWIRE_FIELD(470, xla_gpu_experimental_enable_collective_multi_streaming),
                XLAWIRE_FIELD(471, xla_gpu_collective_permute_connected_components),
                XLAWIRE_FIELD(472, xla_gpu_experimental_force_split_k),
                XLAWIRE_FIELD(473, xla_gpu_collective_permute_mode),
                XLAWIRE_FIELD(474, xla_gpu_experimental_cost_model_gemm_tiling_options),
                XLAWIRE_FIELD(475, xla_gpu_experimental_gemm_fusion_v2),
                XLAWIRE_FIELD(476, xla_gpu_fusion_autotune_top_k_configs),
                XLAWIRE_FIELD(478, xla_gpu_native_emitter_tune_unroll_factor_for_loops),
                XLAWIRE_FIELD(479, xla_enable_rgv3_materialization),
                XLAWIRE_FIELD(480, xla_gpu_experimental_ragged_all_to_all_zero_copy),
                XLAWIRE_FIELD(481, xla_gpu_experimental_autotune_post_fusion),
                XLAWIRE_FIELD(482, xla_gpu_ragged_all_to_all_mode),
                XLAWIRE_FIELD(483, xla_gpu_deviceless_cub_mode),
                XLAWIRE_FIELD(484, xla_gpu_experimental_dynamic_slice_fusion_verify_offsets),
                XLAWIRE_FIELD(485, xla_gpu_all_gather_mode),
                XLAWIRE_FIELD(486, xla_gpu_executable_num_compute_streams),
                XLAWIRE_FIELD(487, xla_gpu_executable_num_communication_streams),
                XLAWIRE_FIELD(488, xla_gpu_experimental_collective_start_as_early_as_possible),
                XLAWIRE_FIELD(489, xla_cpu_experimental_enable_tiling_propagation),
                XLAWIRE_FIELD(490, xla_gpu_enable_dus_accumulator_zero_init_elimination),
                XLAWIRE_FIELD(491, xla_gpu_ptx_compiler_extra_flags),
                XLAWIRE_FIELD(492, xla_gpu_experimental_thunk_buffer_debug_module_outputs),
                XLAWIRE_FIELD(493, xla_cpu_ftz),
                XLAWIRE_FIELD(500, xla_backend_extra_options),
                XLAWIRE_FIELD(501, xla_gpu_experimental_use_ragged_dot_grouped_gemm),
                XLAWIRE_FIELD(502, xla_dump_hlo_to_subfolder),
                XLAWIRE_FIELD(512, xla_sdy_export_all_reduce_scatter));

}  // namespace xlawire::inline XLAWIRE_ABI
