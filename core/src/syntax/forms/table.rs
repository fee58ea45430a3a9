//! Op names and their patterns, by dialect. See `pattern` for the language.

type Rows = &'static [(&'static str, &'static str)];

const TERMINATOR: &str = "{} %* $typed {}";
const ELEMENTWISE: &str = "%* {} : same";
const FUNCTIONAL: &str = "%* {} : sig";
const CAST: &str = "% {} : T to R";
const CALL: &str = "callee:symbol ( %* ) {} : sig";

pub(super) const DIALECTS: &[(&str, Rows)] = &[
    ("builtin", BUILTIN),
    ("func", FUNC),
    ("arith", ARITH),
    ("math", MATH),
    ("ub", &[("poison", "{} : R")]),
    ("cf", CF),
    ("scf", SCF),
    ("shape", SHAPE),
    ("tensor", TENSOR),
    ("memref", MEMREF),
    ("bufferization", BUFFERIZATION),
    ("linalg", LINALG),
    ("affine", AFFINE),
    ("index", INDEX),
    ("util", UTIL),
    ("gpu", GPU),
    ("ml_program", &[("func subgraph", "$function"), ("return output", TERMINATOR)]),
    ("sparse_tensor", &[("convert", CAST)]),
    ("quant quantfork quantization", &[("qcast dcast scast", CAST)]),
    ("tosa", TOSA),
    ("vector", &[("transfer_read", "% [ %* ] , %* {} : T , R"), ("broadcast shape_cast", CAST)]),
    ("stablehlo mhlo", HLO),
    ("mhlo", MHLO),
    ("chlo", CHLO),
    ("vhlo", &[("func_v1", "$function {}"), ("return_v1", TERMINATOR)]),
    ("check", CHECK),
    ("interpreter", &[("print", "% {} : T"), ("probe", "% , probe_id = probe_id:string {} : same")]),
    ("sdy", SDY),
    ("tf_executor", TF_EXECUTOR),
    ("tf_device", TF_DEVICE),
    ("tf_mlrt", TF_MLRT),
    ("tfl", &[("control_node", "$control"), ("yield", TERMINATOR), ("*", "$tfl")]),
    ("tfr", TFR),
    ("tfg", TFG),
];

const BUILTIN: Rows = &[
    ("module", "?( sym_name:name )? attributes{} region"),
    ("func", "$function"),
    ("unrealized_conversion_cast", "%* $typed to R* {}"),
];

const FUNC: Rows = &[
    ("func", "$function"),
    ("return", TERMINATOR),
    ("call", CALL),
    ("call_indirect", "% ( %* ) {} : $indirect"),
    ("constant", "{} value:symbol : R"),
];

const ARITH: Rows = &[
    ("constant", "$constant"),
    (
        "addi subi muli divsi divui ceildivsi ceildivui floordivsi remsi remui andi ori xori shli shrsi shrui maxsi \
         maxui minsi minui addf subf mulf divf remf negf maximumf minimumf maxnumf minnumf maxf minf",
        "%* ?( exact:flag )? ?( overflow overflowFlags:text )? ?( fastmath fastmath:text )? {} : same",
    ),
    ("cmpi cmpf", "predicate:enum , %* ?( fastmath fastmath:text )? {} : T $boolean"),
    ("select", "%* {} : T* $last"),
    (
        "index_cast index_castui extsi extui extf trunci truncf sitofp uitofp fptosi fptoui bitcast",
        "% ?( overflow overflowFlags:text )? ?( fastmath fastmath:text )? {} : T to R",
    ),
    ("mulsi_extended mului_extended", "%* {} : T $last $last"),
    ("addui_extended", "%* {} : R*"),
];

const MATH: Rows = &[
    ("isnan isinf isfinite isnormal", "% ?( fastmath fastmath:text )? {} : T $boolean"),
    ("fpowi", "%* ?( fastmath fastmath:text )? {} : R , T"),
    ("*", "%* ?( fastmath fastmath:text )? {} : same"),
];

const CF: Rows = &[
    ("br", "^ {}"),
    ("cond_br", "% ?( weights ( branch_weights:ints ) )? , ^ , ^ {}"),
    ("switch", "% : T , $switch_cases {}"),
    ("assert", "% , msg:string {}"),
];

const SCF: Rows = &[
    ("yield reduce.return", TERMINATOR),
    ("condition", "( % ) {} %* $typed"),
    ("if", "% ?( -> R() )? region=scf.yield $else {}"),
    ("for", "$for {}"),
    ("while", "$while attributes{}"),
    ("parallel", "$parallel {}"),
    ("forall", "$forall {}"),
    ("forall.in_parallel", "region {}"),
    ("reduce", "?( ( %* $typed ) $regions )? {}"),
    ("execute_region", "?( -> R() )? ?( no_inline:flag )? region {}"),
    ("index_switch", "% ?( -> R* )? $index_cases"),
];

const SHAPE: Rows = &[
    ("const_shape", "{} shape:ints : R"),
    ("const_size", "value:int {} =!shape.size"),
    ("const_witness", "passing:bool {} =!shape.witness"),
    (
        "shape_of broadcast any num_elements rank to_extent_tensor get_extent add mul div max min meet concat dim \
         value_as_shape",
        "%* {} : T* -> R",
    ),
    ("cstr_broadcastable cstr_eq", "%* {} : T* =!shape.witness"),
    ("cstr_require", "% , msg:string {} =!shape.witness"),
    ("assuming_all", "%* {} =!shape.witness"),
    ("shape_eq is_broadcastable", "%* {} : T* =i1"),
    ("index_to_size", "% {} =!shape.size"),
    ("size_to_index", "% {} : T =index"),
    ("from_extents from_extent_tensor", "%* {} $typed =!shape.shape"),
    ("assuming", "% ?( -> R() )? region=shape.assuming_yield {}"),
    ("assuming_yield yield", TERMINATOR),
];

const SUBVIEW: &str = "% static_offsets:mixed static_sizes:mixed static_strides:mixed {} : T to R";
const COLLAPSE: &str = "% reassociation:attr {} : T into R";
const EXPAND: &str = "% reassociation:attr ?( output_shape static_output_shape:mixed )? {} : T into R";
const DIM: &str = "{} % , % {} : T =index";
const RESHAPE: &str = "% ( % ) {} : sig";

const TENSOR: Rows = &[
    ("cast bitcast", CAST),
    ("dim", DIM),
    ("rank", "% {} : T =index"),
    ("empty", "( %* ) {} : R"),
    ("from_elements", "%* {} : R"),
    ("splat", "% ?( [ %* ] )? {} : R"),
    ("extract", "% [ %* ] {} : T $element"),
    ("insert", "% into % [ %* ] {} : R"),
    ("extract_slice", SUBVIEW),
    ("insert_slice", "% into % static_offsets:mixed static_sizes:mixed static_strides:mixed {} : T into R"),
    ("parallel_insert_slice", "% into % static_offsets:mixed static_sizes:mixed static_strides:mixed {} : T into T"),
    ("gather", "% [ % ] gather_dims ( gather_dims:ints ) ?( unique:flag )? {} : sig"),
    ("scatter", "% into % [ % ] scatter_dims ( scatter_dims:ints ) ?( unique:flag )? {} : sig"),
    ("pack unpack", "$pack"),
    ("collapse_shape", COLLAPSE),
    ("expand_shape", EXPAND),
    ("reshape", RESHAPE),
    ("concat", "dim ( dim:int ) %* {} : sig"),
    ("generate", "%* region=tensor.yield {} : R"),
    ("pad", "% ?( nofold:flag )? low static_low:mixed high static_high:mixed region {} : T to R"),
    ("yield", TERMINATOR),
];

const MEMREF: Rows = &[
    ("alloc alloca", "( %* ) ?( [ %* ] )? {} : R"),
    ("dealloc", "% {} : T"),
    ("cast memory_space_cast", CAST),
    ("copy", "% , % {} : T to T"),
    ("dim", DIM),
    ("rank", "% {} : T =index"),
    ("load", "% [ %* ] {} : T $element"),
    ("store", "% , % [ %* ] {} : T"),
    ("subview", SUBVIEW),
    ("collapse_shape", COLLAPSE),
    ("expand_shape", EXPAND),
    ("reshape", RESHAPE),
    ("view", "% [ % ] [ %* ] {} : T to R"),
    ("get_global", "name:symbol : R {}"),
    ("global", "?( sym_visibility:string )? ?( constant:flag )? sym_name:name $memref_global {}"),
    ("realloc", "% ?( ( % ) )? {} : T to R"),
    ("transpose", "% $permutation {} : T to R"),
    ("assume_alignment", "% , alignment:int {} : T $if_named"),
    ("distinct_objects", "%* {} : R*"),
    ("extract_strided_metadata", "% : T -> R* {}"),
    ("extract_aligned_pointer_as_index", "% : T -> R {}"),
    ("atomic_rmw", "kind:enum % , % [ %* ] {} : sig"),
    ("generic_atomic_rmw", "% [ %* ] : T $element region {}"),
    ("atomic_yield alloca_scope.return", TERMINATOR),
    ("alloca_scope", "?( -> R() )? region=memref.alloca_scope.return {}"),
    ("prefetch", "% [ %* ] , access:enum , locality < localityHint:int > , cache:enum {} : T"),
    (
        "reinterpret_cast",
        "% to offset : static_offsets:mixed , sizes : static_sizes:mixed , strides : static_strides:mixed {} : T to R",
    ),
];

const BUFFERIZATION: Rows = &[
    ("to_tensor", "% ?( restrict:flag )? ?( writable:flag )? {} : T $to_tensor"),
    ("clone", CAST),
    ("dealloc", "$dealloc {}"),
    ("dealloc_tensor", "% {} : T"),
    ("to_buffer to_memref", "% ?( read_only:flag )? {} : T to R"),
    ("alloc_tensor", "( %* ) ?( copy ( % ) )? ?( size_hint = % )? {} : R"),
    ("materialize_in_destination", "% in ?( restrict:flag )? ?( writable:flag )? % {} : sig"),
];

const LINALG: Rows = &[
    ("yield", TERMINATOR),
    ("index", "dim:int {} : R"),
    ("map reduce transpose broadcast", "$mapping"),
    ("pack unpack", "$pack"),
    ("softmax", "{} dimension ( dimension:int ) $ins_outs {} ?( -> R )?"),
    ("*", "$linalg"),
];

const AFFINE: Rows = &[
    ("yield", TERMINATOR),
    ("apply min max", "map:attr $affine_inputs {} =index"),
    ("for", "$affine_for {}"),
    ("parallel", "$affine_parallel {}"),
    ("if", "condition:attr $affine_inputs ?( -> R() )? region=affine.yield $else {}"),
    ("load", "% $subscripts {} : T $element"),
    ("store", "% , % $subscripts {} : T"),
    ("vector_load", "% $subscripts {} : T , R"),
    ("vector_store", "% , % $subscripts {} : T*"),
    ("prefetch", "% $subscripts , access:enum , locality < localityHint:int > , cache:enum {} : T"),
    ("delinearize_index", "% into static_basis:mixed {} : R*"),
    ("linearize_index", "?( disjoint:flag )? [ %* ] by static_basis:mixed {} : R"),
];

const INDEX: Rows = &[
    ("constant", "{} value:int =index"),
    ("bool.constant", "{} value:bool =i1"),
    ("sizeof", "{} =index"),
    ("cmp", "pred:enum ( %* ) {} =i1"),
    ("casts castu", CAST),
    ("*", "%* {} =index"),
];

const UTIL: Rows = &[
    ("func", "$function"),
    ("initializer", "attributes{} region"),
    ("return", TERMINATOR),
    ("call", CALL),
    ("global", "$util_global"),
    ("global.load", "?( immutable:flag )? global:symbol {} : R"),
    ("global.store", "% , global:symbol {} : T"),
    ("optimization_barrier", "{} %* : R*"),
    ("unfoldable_constant", "$constant"),
];

const GPU: Rows = &[
    ("module", "sym_name:name ?( targets:text )? attributes{} region"),
    ("func", "$function"),
    ("return terminator", TERMINATOR),
    ("block_id thread_id block_dim grid_dim", "dimension:enum {} =index"),
];

const HLO: Rows = &[
    ("constant", "$constant"),
    ("return", TERMINATOR),
    (
        "abs add after_all and atan2 cbrt ceil clamp convert cosine count_leading_zeros divide exponential \
         exponential_minus_one floor imag is_finite log log_plus_one logistic maximum minimum multiply negate not or \
         popcnt power real remainder round_nearest_afz round_nearest_even rsqrt shift_left shift_right_arithmetic \
         shift_right_logical sign sine sqrt subtract tan tanh uniform_dequantize uniform_quantize xor create_token \
         partition_id replica_id tuple exp2 fma log2",
        ELEMENTWISE,
    ),
    ("bitcast_convert reshape dynamic_reshape dynamic_update_slice real_dynamic_slice dynamic_pad", FUNCTIONAL),
    ("broadcast", "% , sizes = broadcast_sizes:ints {} : sig"),
    ("broadcast_in_dim dynamic_broadcast_in_dim", "%* , dims = broadcast_dimensions:ints {} : sig"),
    ("cholesky", "% ?( , lower = lower:bool )? {} : same"),
    ("compare", "comparison_direction:enum , %* ?( , compare_type:enum )? {} : sig"),
    ("complex", "%* {} : $complex"),
    ("composite", "name:string %* {} : sig"),
    ("concatenate get_dimension_size set_dimension_size", "%* , dim = dimension:int {} : sig"),
    ("convolution", "( %* ) $convolution {} : sig"),
    ("custom_call", "call_target_name:name ( %* ) {} : sig"),
    ("dot", "%* ?( , precision = precision_config:enums )? {} : sig"),
    (
        "dot_general",
        "%* , $dimensions ?( , precision = precision_config:enums )? ?( , algorithm = algorithm:fields )? {} : sig",
    ),
    ("dynamic_iota", "% , dim = iota_dimension:int {} : sig"),
    ("dynamic_slice", "%* , sizes = slice_sizes:ints {} : sig"),
    ("einsum unary_einsum", "%* , config = einsum_config:string {} : sig"),
    ("fft", "% , type = fft_type:enum , length = fft_length:ints {} : sig"),
    ("get_tuple_element", "% [ index:int ] {} : sig"),
    ("iota", "dim = iota_dimension:int {} : R"),
    ("optimization_barrier", "{} ?( ( ) )? %* ?( : R* )?"),
    (
        "pad",
        "%* , low = edge_padding_low:ints , high = edge_padding_high:ints , interior = interior_padding:ints {} : sig",
    ),
    ("reduce", "$reduce"),
    ("reduce_precision", "% , format = $format {} : same"),
    ("reverse", "% , dims = dimensions:ints {} : same"),
    ("rng", "%* , distribution = rng_distribution:enum {} : sig"),
    ("rng_bit_generator", "% , algorithm = rng_algorithm:enum {} : sig"),
    ("select", "%* {} : $select"),
    ("slice", "% $slice {} : sig"),
    ("transpose", "% , dims = permutation:ints {} : sig"),
    ("while", "$hlo_while"),
];

const TOP_K: &str = "( % , k = k:int ?( , largest = largest:bool )? ) {} : T -> R()";
const MINIMUM_SHAPES: &str = "%* {} : T* -> R*";

const MHLO: Rows = &[
    ("acos acosh asin asinh atanh cosh sinh erf copy", ELEMENTWISE),
    ("add_dependency bitcast", FUNCTIONAL),
    ("minimum_broadcast_shapes", MINIMUM_SHAPES),
    ("topk", TOP_K),
];

const CHLO: Rows = &[
    ("constant", "$constant"),
    ("top_k", TOP_K),
    ("scan", "$scan"),
    ("minimum_broadcast_shapes", MINIMUM_SHAPES),
    ("next_after polygamma zeta mulhi", "%* {} : T* -> R"),
    (
        "acos acosh asin _asin_acos_kernel asinh atan atanh bessel_i1e conj cosh digamma erf erf_inv erfc is_inf \
         is_neg_inf is_pos_inf lgamma sinh square tan",
        "% {} : T -> R",
    ),
    ("*", FUNCTIONAL),
];

const CHECK: Rows = &[
    ("expect_eq", "%* {} : T*"),
    ("expect_almost_eq", "%* ?( , tolerance = tolerance:float )? {} : T*"),
    ("expect_eq_const expect_almost_eq_const", "% , value:attr ?( , tolerance = tolerance:float )? {}"),
    (
        "expect_close",
        "%* ?( , max_ulp_difference = max_ulp_difference:int )? ?( , min_ulp_difference = min_ulp_difference:int )? \
         {} : T*",
    ),
    ("expect_serialized_eq", "% , probe_id = probe_id:string ?( , iter = iteration:int )? {} : T"),
];

const SDY: Rows = &[
    ("mesh", "sym_name:name = mesh:text {}"),
    ("constant", "$constant"),
    ("return", TERMINATOR),
    ("sharding_constraint reshard", "% sharding:text {} : same"),
    ("sharding_group", "% group_id = group_id:int {} : T"),
    ("propagation_barrier", "% allowed_direction = allowed_direction:enum {} : same"),
    ("data_flow_edge func_data_flow_edge", "% ?( sharding = sharding:text )? {} : same"),
    (
        "all_gather all_slice all_reduce all_to_all reduce_scatter replicated_to_unreduced sharded_to_unreduced",
        "axes:text % out_sharding = out_sharding:text {} : same",
    ),
    ("collective_permute", "% out_sharding = out_sharding:text {} : same"),
    (
        "manual_computation",
        "( %* ) in_shardings = in_shardings:text out_shardings = out_shardings:text manual_axes = manual_axes:text \
         $parameters {} : sig",
    ),
    (
        "named_computation",
        "< name:string > ( %* ) ?( in_shardings = in_shardings:text )? ?( out_shardings = out_shardings:text )? \
         $parameters {} : sig",
    ),
];

const TOSA: Rows = &[
    ("cond_if", "% $tosa_if {}"),
    ("while_loop", "$while attributes{}"),
    // With nothing to yield, it is printed with a colon and no types.
    ("yield", "%* {} ?( : T* )? ?( : )?"),
    ("variable", "sym_name:name {} ?( = initial_value:attr )? ?( : type:attr )?"),
    ("variable_read variable.read", "name:name {} : R"),
    ("variable_write variable.write", "name:name {} , % : T"),
    ("*", FUNCTIONAL),
];

const TF_EXECUTOR: Rows = &[
    ("graph", "region=tf_executor.fetch $fetched {}"),
    ("island", "$island"),
    ("fetch yield", TERMINATOR),
    ("Switch", "%* : $switch {}"),
    ("_SwitchN SwitchN", "%* of num_outs:int ?( ( %* ) )? : $switch_n {}"),
    ("Merge", "%* : $merge {}"),
    ("Enter", "%* frame frame_name:string ?( parallel_iterations parallel_iterations:int )? $enter {}"),
    ("Exit", "%* : R =!tf_executor.control {}"),
    ("LoopCond", "%* : $loop_cond {}"),
    ("NextIteration.Source", ": R =!tf_executor.token =!tf_executor.control {}"),
    ("NextIteration.Sink", "[ % ] %* : T {}"),
    ("ControlTrigger", "%* {} =!tf_executor.control"),
];

const TF_DEVICE: Rows = &[
    ("return", TERMINATOR),
    ("replicate", "$replicate"),
    ("send", "% key:string dst_host:string {} : T"),
    ("receive", "key:string src_host:string {} : R"),
    ("remote_run", "host:string callee:symbol ( %* ) {} : sig"),
];

const TF_MLRT: Rows = &[
    (
        "executeop executeop.device async_executeop async_executeop.device batch_function map_fn tf_map_fn",
        "( %* ?( , )? ) ?( ( %* ) )? {} : sig",
    ),
    ("async_while tf_async_while", "body_fn:symbol ( %* ) {} : sig"),
    ("await constop bool_to_tensor", "%* {} =!tf_mlrt.tensor"),
    ("await_all get_resource", "%* {} : R*"),
    ("createop set_resource promise promise_future promise_return", "%* {}"),
    ("tensor_to_int32", "% {} =i32"),
    ("predicate", "% {} =i1"),
];

const TFR: Rows = &[
    ("func", "$function"),
    ("return", TERMINATOR),
    ("call", CALL),
    ("constant", "value:attr {} -> R"),
    ("equal get_shape get_element_type get_length", "%* {} -> R"),
    ("get_element", "% [ % ] {} : sig"),
    ("quant_raw_data quant_qparam quant_scale_factor quant_rescale quant_act_range", "( %* ) {} : sig"),
];

const TFG: Rows = &[
    ("graph", "version:attr attributes{} region"),
    ("func", "$function"),
    ("return yield", "?( ( %* ) )? $graph_controls {} $typed"),
    ("condition", "% : T ?( ( %* ) )? ?( [ %* ] )? {} $typed"),
    ("get_result", "( % ) name:string : number:int {} =!tf_type.tensor"),
    ("IfRegion StatelessIfRegion StatefulIfRegion", "% ?( [ %* ] )? then region else region {} $graph_types"),
    ("CaseRegion StatelessCaseRegion StatefulCaseRegion", "% ?( [ %* ] )? $regions {} $graph_types"),
    (
        "WhileRegion StatelessWhileRegion StatefulWhileRegion",
        "?( ( %* ) )? ?( [ %* ] )? region do region {} $graph_types",
    ),
    ("ForRegion", "$graph_for region {} $graph_types"),
    ("*", "$graph_op {} $graph_types"),
];
