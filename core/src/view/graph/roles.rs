//! Tables of what ops are for, by name. Nothing here depends on a view.

use std::borrow::Cow;
use std::sync::LazyLock;

use rustc_hash::FxHashMap;

use crate::ir::{Block, Op, Value};

/// What an op does, broadly. It picks the op's colour.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum Family {
    /// Convolutions, matrix products and recurrent cells.
    Layer,
    Activation,
    Elementwise,
    /// Reductions, pooling, normalisation and sorting.
    Reduction,
    /// Reshaping, slicing, gathering and converting.
    Movement,
    Quantization,
    /// Calls, loops, branches and terminators.
    Control,
    /// Variables, tables, lists and randomness.
    State,
    Communication,
    Constant,
    Other,
}

/// The kinds of box that hold others.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub(crate) enum Container {
    Module,
    Function,
    Graph,
    Island,
    Cluster,
    Launch,
    Replicate,
    Parallel,
    Loop,
    Branch,
    OtherOp,
    Region,
    Block,
    DeviceGroup,
    ScopeGroup,
    /// Consecutive ops of a large block.
    Run,
    /// Ops that the caller folds away.
    Fold,
}

/// How an op runs the functions that it names.
#[derive(Clone, Copy)]
pub(super) enum Calling {
    /// One of them, on its operands but for so many at each end.
    Once { before: usize, after: usize },
    /// `body`, for as long as `cond` holds.
    Loop,
}

/// Keyed by [`stem`].
const FAMILIES: &[(Family, &str)] = &[
    (
        Family::Layer,
        "conv conv2d conv3d convolution dynamicconv depthwiseconv2d depthwiseconv2dnative transposeconv \
         conv3dtranspose conv2dbackpropinput conv2dbackpropfilter fusedconv2d xlaconv fullyconnected matmul \
         fusedmatmul batchmatmul dot dotgeneral xladot einsum xlaeinsum lstm basiclstm unidirectionalsequencelstm \
         bidirectionalsequencelstm unidirectionalsequencernn svdf fft rfft2d cholesky triangularsolve \
         uniformquantizedconvolution uniformquantizedconvolutionhybrid uniformquantizeddot uniformquantizeddothybrid",
    ),
    (
        Family::Activation,
        "relu relu6 relun1to1 relu0to1 relugrad leakyrelu prelu elu selu gelu hardswish tanh sigmoid logistic \
         softmax logsoftmax softplus softsign clamp clipbyvalue erf erfc",
    ),
    (
        Family::Elementwise,
        "add addn addf addi biasadd sub subtract subf subi mul multiply mulf muli div divide realdiv divnonan divf \
         divsi divui floordiv floormod mod remainder remsi pow power maximum minimum maximumf minimumf neg negate \
         negf abs sign exp exponential expm1 exponentialminusone log log1p logplusone sqrt rsqrt cbrt square \
         squareddifference reciprocal sin sine cos cosine tan atan2 floor ceil round roundnearesteven \
         roundnearestafz compare cmpf cmpi equal notequal less lessequal greater greaterequal select and or xor not \
         andi ori xori shli shrsi shrui logicaland logicalor logicalnot bitwiseand bitwiseor bitwisexor shiftleft shiftrightlogical \
         shiftrightarithmetic isfinite isnan real imag complex map popcnt broadcastadd broadcastmultiply",
    ),
    (
        Family::Reduction,
        "reduce reducewindow selectandscatter sum mean prod max min all any reducemax reducemin reduceprod reduceall \
         reduceany argmax argmin cumsum cumprod maxpool maxpool2d maxpool3d avgpool avgpool3d averagepool2d \
         l2normalization localresponsenormalization lrn fusedbatchnorm batchnorminference batchnormtraining \
         batchnormgrad sort topk segmentsum unsortedsegmentsum biasaddgrad",
    ),
    (
        Family::Movement,
        "reshape dynamicreshape transpose squeeze expanddims broadcast broadcastto broadcastindim \
         dynamicbroadcastindim concat concatenate concatenation pack unpack split splitv slice stridedslice \
         dynamicslice realdynamicslice dynamicupdateslice gather gathernd scatter scatternd pad mirrorpad tile \
         reverse spacetodepth depthtospace spacetobatchnd batchtospacend resizebilinear resizenearestneighbor cast \
         convert bitcast bitcastconvert indexcast identity identityn stopgradient shape shapeof shapen size rank \
         getdimensionsize fill zeroslike iota range onehot tuple gettupleelement embeddinglookup extract insert",
    ),
    (
        Family::Quantization,
        "quantize dequantize qcast dcast scast stats uniformquantize uniformdequantize uniformrequantize \
         customaggregator fakequant constfakequant fakequantwithminmaxargs fakequantwithminmaxvars \
         fakequantwithminmaxvarsperchannel quantizeanddequantize",
    ),
    (
        Family::Control,
        "call callonce callindirect partitionedcall statefulpartitionedcall legacycall tpupartitionedcall \
         xlacallmodule customcall composite clusterfunc launchfunc if ifregion statelessif case caseregion while \
         whileregion statelesswhile for tfmapfn switch switchn merge enter exit loopcond nextiterationsource \
         nextiterationsink controltrigger br condbr return yield fetch condition",
    ),
    (
        Family::State,
        "varhandle varhandleop variable readvariable readvariableop assignvariable assignvariableop \
         assignaddvariableop assignsubvariableop resourcegather globaltensor hashtable lookuptablefind \
         lookuptableimport tensorlistreserve tensorlistgetitem tensorlistsetitem tensorliststack \
         tensorlistfromtensor tensorlistpushback randomuniform randomstandardnormal rng rngbitgenerator load store \
         alloc iteratorgetnext",
    ),
    (
        Family::Communication,
        "allreduce allgather alltoall reducescatter collectivepermute collectivebroadcast collectivereduce \
         collectivegather crossreplicasum xlaallreduce send recv receive infeed outfeed replicaid partitionid \
         tpureplicatedinput tpureplicatedoutput tpureplicatemetadata tpuexecute xlahostcompute xlahostcomputemlir \
         xlarecvathost xlasendfromhost",
    ),
    (Family::Constant, "const constant pseudoconst pseudoqconst pseudosparseconst pseudosparseqconst novalue"),
];

/// One spelling for an op in every dialect: `tf.AddV2`, `tfl.add` and `vhlo.add_v1` are all `add`.
pub(super) fn stem(op: Op<'_>) -> String {
    let letters = op.short_name().chars().filter(char::is_ascii_alphanumeric);
    let mut stem: String = letters.map(|letter| letter.to_ascii_lowercase()).collect();
    if let [_, .., b'v', b'1'..=b'9'] = stem.as_bytes() {
        stem.truncate(stem.len() - 2);
    }
    stem
}

pub fn family(op: Op<'_>) -> Family {
    static BY_STEM: LazyLock<FxHashMap<&str, Family>> = LazyLock::new(|| {
        FAMILIES.iter().flat_map(|&(family, stems)| stems.split(' ').map(move |stem| (stem, family))).collect()
    });
    BY_STEM.get(stem(op).as_str()).copied().unwrap_or(Family::Other)
}

pub(super) fn container(op: Op<'_>) -> Container {
    match (op.dialect(), stem(op).as_str()) {
        _ if op.is_function() => Container::Function,
        (_, "module") => Container::Module,
        ("tf_executor" | "tfg", "graph") => Container::Graph,
        ("tf_executor", "island") => Container::Island,
        ("tf_device", "cluster") => Container::Cluster,
        ("tf_device", "launch") => Container::Launch,
        ("tf_device", "replicate") => Container::Replicate,
        ("tf_device", "parallelexecute") => Container::Parallel,
        (_, "while" | "whileregion" | "statelesswhileregion" | "for" | "forregion" | "forall") => Container::Loop,
        (
            _,
            "if" | "ifregion" | "statelessifregion" | "case" | "caseregion" | "statelesscaseregion" | "indexswitch",
        ) => Container::Branch,
        _ => Container::OtherOp,
    }
}

pub(super) fn calling(op: Op<'_>) -> Option<Calling> {
    Some(match stem(op).as_str() {
        "call"
        | "partitionedcall"
        | "statefulpartitionedcall"
        | "legacycall"
        | "clusterfunc"
        | "launchfunc"
        | "composite"
        | "xlacallmodule"
        | "xlalaunch"
        | "batchfunction"
        | "remoterun" => Calling::Once { before: 0, after: 0 },
        "tpupartitionedcall" => Calling::Once { before: 0, after: 1 },
        "if" | "statelessif" | "case" | "statelesscase" => Calling::Once { before: 1, after: 0 },
        "while" | "statelesswhile" => Calling::Loop,
        _ => return None,
    })
}

/// Whether an operand is the token that ties a `NextIteration.Sink` to its source.
pub(super) fn is_loop_token(op: Op<'_>, operand: usize) -> bool {
    operand == 0 && op.name() == "tf_executor.NextIteration.Sink"
}

/// What a region is to its op: `cond`, `body`, `then`, `else`.
pub(super) fn region_name(op: Op<'_>, index: usize) -> Cow<'static, str> {
    let names: &[&str] = match stem(op).as_str() {
        "while" if op.dialect() == "scf" => &["before", "after"],
        "while" | "whileregion" | "statelesswhileregion" => &["cond", "body"],
        "if" | "ifregion" | "statelessifregion" => &["then", "else"],
        "case" | "caseregion" | "statelesscaseregion" => return format!("branch {index}").into(),
        "selectandscatter" => &["select", "scatter"],
        "generatordatasetregion" => &["init", "next", "finalize"],
        "sort" => &["comparator"],
        _ if op.regions().len() == 1 => &["body"],
        _ => &[],
    };
    names.get(index).map_or_else(|| format!("region {index}").into(), |&name| name.into())
}

/// What an operand is to its op, where a constant there deserves a name.
pub(super) fn operand_name(stem: &str, index: usize) -> Option<&'static str> {
    let names: &[&str] = match stem {
        "conv2d" | "conv3d" | "depthwiseconv2d" | "depthwiseconv2dnative" | "convolution" | "fusedconv2d" => {
            &["input", "filter", "bias"]
        }
        "transposeconv" | "conv2dbackpropinput" => &["shape", "filter", "input", "bias"],
        "fullyconnected" => &["input", "weights", "bias"],
        "biasadd" => &["input", "bias"],
        "fusedbatchnorm" | "batchnorminference" => &["input", "scale", "offset", "mean", "variance"],
        "reshape" | "broadcastto" => &["input", "shape"],
        "transpose" => &["input", "perm"],
        "pad" | "mirrorpad" => &["input", "padding", "value"],
        "sum" | "mean" | "prod" | "max" | "min" | "reducemax" | "reducemin" | "reduceprod" | "argmax" | "argmin"
        | "cumsum" | "expanddims" | "reverse" => &["input", "axes"],
        "slice" => &["input", "begin", "size"],
        "stridedslice" => &["input", "begin", "end", "strides"],
        "gather" | "gathernd" => &["table", "indices", "axis"],
        "split" => &["axis", "input"],
        "fill" => &["shape", "value"],
        "resizebilinear" | "resizenearestneighbor" => &["input", "size"],
        "fakequantwithminmaxvars" | "clipbyvalue" => &["input", "min", "max"],
        "collectivereduce" => &["input", "group size", "group key", "instance key"],
        "add" | "sub" | "subtract" | "mul" | "multiply" | "div" | "divide" | "realdiv" | "pow" | "power"
        | "maximum" | "minimum" | "compare" | "less" | "greater" | "equal" | "matmul" | "batchmatmul"
        | "dotgeneral" => &["lhs", "rhs"],
        _ => &[],
    };
    names.get(index).copied()
}

/// Whether an op's operands can be swapped, or are told apart by their types.
pub(super) fn commutes(stem: &str) -> bool {
    const STEMS: &str = "add addn addf addi mul multiply mulf muli maximum minimum and or xor logicaland logicalor equal \
        notequal squareddifference merge switch noop controltrigger";
    STEMS.split(' ').any(|known| known == stem)
}

/// The op that ends a block by handing values on, if it has one.
pub(super) fn terminator(block: Block<'_>) -> Option<Op<'_>> {
    let ends = |op: &Op<'_>| {
        let stem = stem(*op);
        op.successors().len() > 0
            || ["return", "yield", "fetch", "condition", "terminator"].iter().any(|end| stem.ends_with(end))
    };
    block.ops().next_back().filter(|op| op.results().len() == 0 && op.regions().len() == 0).filter(ends)
}

/// The only block of an op's only region.
pub(super) fn sole_block(op: Op<'_>) -> Option<Block<'_>> {
    let region = op.region(0).filter(|region| op.regions().len() == 1 && region.blocks().len() == 1)?;
    region.entry()
}

/// Pairs of an operand and the argument of a region's entry block that it becomes. Empty where we do not know.
pub(super) fn forwarded_operands(op: Op<'_>, region: usize, arguments: usize) -> Vec<(usize, usize)> {
    let operands = op.operands().len();
    match (container(op), op.name()) {
        (_, "scf.while") if region > 0 => Vec::new(),
        (_, "scf.for") if operands == arguments + 2 => (1..arguments).map(|index| (index + 2, index)).collect(),
        (Container::Loop, _) if operands == arguments => (0..operands).map(|index| (index, index)).collect(),
        (Container::Replicate, _) => {
            // Each replicated argument has an operand for every replica; the packed ones that follow have one.
            let replicas = replica_count(op);
            let replicated = operands.saturating_sub(arguments) / (replicas - 1).max(1);
            if replicated > arguments || replicated * (replicas - 1) + arguments != operands {
                return Vec::new();
            }
            let split = replicated * replicas;
            let argument = |operand| if operand < split { operand / replicas } else { operand - split + replicated };
            (0..operands).map(|operand| (operand, argument(operand))).collect()
        }
        _ => Vec::new(),
    }
}

/// The terminator through which a result leaves its op, and as which operand, if there is just one such place.
pub(super) fn exit(op: Op<'_>, result: usize) -> Option<(Op<'_>, usize)> {
    if op.regions().len() == 0 || op.result(result)?.ty().is_control() {
        return None;
    }
    match container(op) {
        Container::Graph | Container::Island | Container::Cluster | Container::Launch => {
            Some((terminator(sole_block(op)?)?, result))
        }
        Container::Replicate => Some((terminator(sole_block(op)?)?, result / replica_count(op))),
        Container::Parallel => {
            let mut rest = result;
            for end in op.regions().filter_map(|region| terminator(region.entry()?)) {
                match rest.checked_sub(end.operands().len()) {
                    Some(later) => rest = later,
                    None => return Some((end, rest)),
                }
            }
            None
        }
        _ => None,
    }
}

/// The value inside an op that it hands on as a result.
pub(crate) fn yielded(op: Op<'_>, result: usize) -> Option<Value<'_>> {
    exit(op, result).and_then(|(end, operand)| end.operand(operand))
}

fn replica_count(op: Op<'_>) -> usize {
    op.attr("n").and_then(|count| u32::try_from(count.as_int()?).ok()).unwrap_or(1).max(1) as usize
}
