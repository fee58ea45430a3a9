//! The op that each opcode is.

use super::fields;
use super::literal;
use super::printer::RegionUse;
use super::scanner::{Scanned, Scanner};
use super::shape::{HloArray, Primitive};
use super::statement::Translation;
use super::tuples::Held;
use crate::import::is_among;
use crate::import::spelling::{dense, dense_array};

/// Opcodes that give the shape of their operands, and have their own name in StableHLO.
const SHAPE_KEEPING: &str = "add and atan2 cbrt ceil cosine count-leading-zeros divide exponential \
    exponential-minus-one floor log log-plus-one logistic maximum minimum multiply negate not or popcnt power \
    remainder round-nearest-afz round-nearest-even rsqrt shift-left shift-right-arithmetic shift-right-logical sign \
    sine sqrt subtract tan tanh xor";
/// The other opcodes without attributes, by the dialect that has their name.
const PLAIN: [(&str, &str); 3] = [
    (
        "stablehlo",
        "abs after-all bitcast-convert clamp complex convert imag is-finite partition-id real replica-id reshape select",
    ),
    ("mhlo", "acos acosh asin asinh atanh cosh erf sinh stochastic-convert"),
    ("chlo", "mulhi"),
];
/// No dialect has these.
const WITHOUT_OP: [&str; 2] = ["ragged-all-to-all", "scaled-dot"];

const DOT_AXES: &str = "lhs_batch_dims=lhs_batching_dimensions rhs_batch_dims=rhs_batching_dimensions \
    lhs_contracting_dims=lhs_contracting_dimensions rhs_contracting_dims=rhs_contracting_dimensions";
const RAGGED_AXES: &str = "lhs_ragged_dims=lhs_ragged_dimensions rhs_group_dims=rhs_group_dimensions";
const GATHER_AXES: &str =
    "offset_dims collapsed_slice_dims operand_batching_dims start_indices_batching_dims start_index_map";
const SCATTER_AXES: &str = "update_window_dims inserted_window_dims input_batching_dims \
    scatter_indices_batching_dims scatter_dims_to_operand_dims";

pub(super) fn keeps_shape(opcode: &str) -> bool {
    is_among(SHAPE_KEEPING, opcode)
}

impl Translation<'_, '_, '_> {
    pub(super) fn translate(&mut self, opcode: &str) -> Scanned<Held> {
        match opcode {
            "add-dependency" => self.for_each_array("mhlo.add_dependency"),
            "conditional" => self.conditional(),
            "constant" => self.constant(),
            "copy" => self.for_each_array("mhlo.copy"),
            "domain" => {
                self.set("kind", "#mhlo<kind sharding>");
                let text = self.take("domain").map_or("\"\"".into(), super::statement::text);
                ["entry_metadata", "exit_metadata"].into_iter().for_each(|name| self.set(name, &text));
                self.for_each_array("mhlo.domain")
            }
            "dynamic-reshape" => self.dynamic_reshape(),
            "recv" | "send" => self.transfer(opcode == "send"),
            "rng" => self.rng(),
            "rng-bit-generator" => self.bit_generator(),
            "tuple" => self.tuple(),
            _ if opcode.ends_with("-done") || opcode.ends_with("-update") => self.resume(opcode),
            _ if let Some(started) = opcode.strip_suffix("-start").filter(|it| !it.ends_with("-start")) => {
                self.start(started)
            }
            _ => Ok(match self.attributes_of(opcode)? {
                Some(name) => self.finish(&name),
                None => {
                    let is_known = WITHOUT_OP.contains(&opcode);
                    self.doubt = (!is_known).then(|| format!("the opcode `{opcode}` is not known"));
                    self.unknown_results()
                }
            }),
        }
    }

    /// Sets the attributes and regions of an instruction that is one op with the same operands, and names that op.
    fn attributes_of(&mut self, opcode: &str) -> Scanned<Option<String>> {
        let mut name = None;
        match opcode {
            "all-gather"
            | "all-reduce"
            | "all-to-all"
            | "collective-broadcast"
            | "collective-permute"
            | "reduce-scatter" => {
                name = self.collective(opcode)?;
            }
            "batch-norm-grad" | "batch-norm-inference" | "batch-norm-training" => {
                self.float("epsilon")?;
                self.integer("feature_index", "feature_index", "i64")?;
            }
            "bitcast" => {
                self.layouts()?;
                name = Some("mhlo.bitcast");
            }
            "broadcast" => {
                let axes = self.optional("dimensions", Scanner::integers)?.unwrap_or_default();
                self.set("broadcast_dimensions", dense_array("i64", &axes));
                name = Some("stablehlo.broadcast_in_dim");
            }
            "call" => {
                let callee = self.printer.function_symbol(self.callee("calls").or_else(|_| self.callee("to_apply"))?);
                self.set("callee", callee);
                name = Some("func.call");
            }
            "cholesky" => self.flag("lower", false)?,
            "compare" => self.comparison()?,
            "concatenate" | "get-dimension-size" | "set-dimension-size" => _ = self.axis("dimension")?,
            "convolution" => self.convolution()?,
            "custom-call" => self.custom_call()?,
            "dot" => {
                let axes = self.axes_record(DOT_AXES)?;
                self.set("dot_dimension_numbers", format!("#stablehlo.dot<{}>", axes.join(", ")));
                self.precision("stablehlo")?;
                name = Some("stablehlo.dot_general");
            }
            "dynamic-slice" => self.integers("dynamic_slice_sizes", "slice_sizes")?,
            "dynamic-update-slice" => {}
            "fft" => {
                self.choice("fft_type", "fft_type", "FFT IFFT RFFT IRFFT")?;
                self.integers("fft_length", "fft_length")?;
            }
            "fusion" => {
                let kind = self.required("kind", |scanner| fields::one_of(scanner, "kLoop kInput kOutput kCustom"))?;
                self.set("fusion_kind", format!("#mhlo<fusion_kind k{}{}>", &kind[1..2], kind[2..].to_lowercase()));
                self.region("calls")?;
                name = Some("mhlo.fusion");
            }
            "gather" => {
                self.indexing("dimension_numbers", "gather", GATHER_AXES)?;
                self.integers("slice_sizes", "slice_sizes")?;
            }
            "infeed" => self.string("infeed_config"),
            "iota" => self.integer("iota_dimension", "iota_dimension", "i64")?,
            "map" => {
                self.take("dimensions");
                self.set("dimensions", dense_array("i64", 0..self.array()?.extents.len()));
                self.region("to_apply")?;
            }
            "opt-barrier" => name = Some("stablehlo.optimization_barrier"),
            "outfeed" => self.string("outfeed_config"),
            "pad" => self.padding()?,
            "ragged-dot" => {
                let axes = [self.axes_record(DOT_AXES)?, self.axes_record(RAGGED_AXES)?].concat();
                self.set("ragged_dot_dimension_numbers", format!("#chlo.ragged_dot<{}>", axes.join(", ")));
                self.precision("chlo")?;
                name = Some("chlo.ragged_dot");
            }
            "reduce" => {
                self.integers("dimensions", "dimensions")?;
                self.region("to_apply")?;
            }
            "reduce-precision" => {
                ["exponent_bits", "mantissa_bits"].into_iter().try_for_each(|bits| self.integer(bits, bits, "i32"))?;
            }
            "reduce-window" => {
                self.window(["window_dimensions", "window_strides", "base_dilations", "window_dilations", ""])?;
                self.region("to_apply")?;
            }
            "reverse" => self.integers("dimensions", "dimensions")?,
            "rng-get-and-update-state" => {
                self.integer("delta", "delta", "i64")?;
                name = Some("mhlo.xla.rng_get_and_update_state");
            }
            "scan" => {
                self.scan()?;
                name = Some("chlo.scan");
            }
            "scatter" => {
                self.indexing("scatter_dimension_numbers", "scatter", SCATTER_AXES)?;
                self.flag("unique_indices", false)?;
                self.region("to_apply")?;
            }
            "select-and-scatter" => {
                self.window(["window_dimensions", "window_strides", "", "", ""])?;
                self.region("select")?;
                self.region("scatter")?;
            }
            "slice" => self.ranges()?,
            "sort" => {
                self.axis("dimension")?;
                self.flag("is_stable", false)?;
                self.region("to_apply")?;
            }
            "topk" => {
                self.integer("k", "k", "i64")?;
                self.flag("largest", true)?;
                name = Some("mhlo.topk");
            }
            "transpose" => self.integers("dimensions", "permutation")?,
            "triangular-solve" => {
                ["left_side", "lower", "unit_diagonal"].into_iter().try_for_each(|flag| self.flag(flag, false))?;
                let kind = self.optional("transpose_a", |it| fields::one_of(it, "NO_TRANSPOSE TRANSPOSE ADJOINT"))?;
                self.set("transpose_a", format!("#stablehlo<transpose {}>", kind.as_deref().unwrap_or("NO_TRANSPOSE")));
            }
            "while" => {
                self.region("condition")?;
                self.region("body")?;
            }
            _ if keeps_shape(opcode) => {}
            _ => {
                let row = PLAIN.iter().find(|(_, opcodes)| is_among(opcodes, opcode));
                return Ok(row.map(|(dialect, _)| format!("{dialect}.{}", opcode.replace('-', "_"))));
            }
        }
        Ok(Some(name.map_or_else(|| format!("stablehlo.{}", opcode.replace('-', "_")), str::to_owned)))
    }

    fn constant(&mut self) -> Scanned<Held> {
        let mut scanner = self.printer.module.scan(self.instruction.payload);
        let mut values = Vec::new();
        literal::read(&mut scanner, self.shape, &mut values)?;
        scanner.expect_end()?;
        if values.iter().any(|it| it == literal::ELIDED) && !std::mem::replace(&mut self.printer.has_elided, true) {
            self.printer.out.remark(
                "XLA left out the values of large constants such as this one, so a run makes them up; \
                 add --xla_dump_large_constants to XLA_FLAGS",
            );
        }
        let leaves =
            values.into_iter().zip(self.shape.arrays()).flat_map(|(value, array)| self.emit_constant(value, array));
        let mut leaves = leaves.collect::<Vec<_>>().into_iter();
        Ok(Held::shaped(self.shape, &mut leaves))
    }

    fn comparison(&mut self) -> Scanned<()> {
        self.choice("direction", "comparison_direction", "EQ NE GE GT LE LT")?;
        let kind = self.optional("type", |scanner| fields::one_of(scanner, "FLOAT TOTALORDER SIGNED UNSIGNED"))?;
        let is_total =
            self.optional("order", |scanner| fields::one_of(scanner, "TOTAL PARTIAL"))?.is_some_and(|it| it == "TOTAL");
        let is_float =
            self.operand_shape(0).and_then(|it| it.array()).is_some_and(|it| matches!(it.element, Primitive::Float(_)));
        if let Some(kind) = (is_total && is_float).then(|| "TOTALORDER".into()).or(kind) {
            self.set("compare_type", format!("#stablehlo<comparison_type {kind}>"));
        }
        Ok(())
    }

    fn indexing(&mut self, attribute: &str, record: &str, axes: &str) -> Scanned<()> {
        let mut fields = self.axes_record(axes)?;
        fields.push(format!("index_vector_dim = {}", self.required("index_vector_dim", Scanner::integer)?));
        self.set(attribute, format!("#stablehlo.{record}<{}>", fields.join(", ")));
        self.flag("indices_are_sorted", false)
    }

    /// A bitcast reads the same memory under another shape and layout.
    fn layouts(&mut self) -> Scanned<()> {
        let source = self.operand_shape(0).and_then(|shape| shape.array());
        for (side, array) in ["source", "result"].into_iter().zip([source, Some(self.array()?)]) {
            let Some(array) = array else { continue };
            let order = array.minor_to_major();
            self.set(&format!("{side}_layout"), dense(&order, &[order.len()], "index"));
            if !array.layout.tiles.is_empty() {
                let tiles: Vec<String> = array.layout.tiles.iter().map(|tile| dense_array("i64", tile)).collect();
                self.set(&format!("{side}_tiles"), format!("[{}]", tiles.join(", ")));
            }
        }
        Ok(())
    }

    fn scan(&mut self) -> Scanned<()> {
        let count = self.operands.len() as i64;
        let carries = self.required("num_carries", Scanner::integer)?;
        if !(0..=count).contains(&carries) {
            return Err(self.fault(format!("{count} operands cannot hold {carries} carries")));
        }
        self.set("operandSegmentSizes", dense_array("i32", [count - carries, carries]));
        let outputs = (self.shape.arrays().len() as i64 - carries).max(0);
        self.set("resultSegmentSizes", dense_array("i32", [outputs, carries]));
        self.axis("dimension")?;
        self.flag("is_reverse", false)?;
        if let Some(is_associative) = self.optional("is_associative", fields::boolean)? {
            self.set("is_associative", is_associative);
        }
        self.region("to_apply")
    }

    fn conditional(&mut self) -> Scanned<Held> {
        let mut branches: Vec<usize> = self.callees("branch_computations").collect();
        if branches.is_empty() {
            branches = vec![self.callee("true_computation")?, self.callee("false_computation")?];
        }
        if self.operands.len() != branches.len() + 1 {
            return Err(
                self.fault(format!("it takes a selector, and an operand for each of {} branches", branches.len()))
            );
        }
        for (index, (computation, given)) in branches.into_iter().zip(self.operands.split_off(1)).enumerate() {
            let branch = &self.printer.module.computations[computation];
            let takes = match branch.parameters[..] {
                [only] => branch.shape_of(only),
                _ => None,
            };
            if !takes.is_some_and(|takes| self.operand_shape(index + 1).is_none_or(|it| it.is_like(takes))) {
                return Err(self.fault(format!("the branch %{} does not take its operand", branch.name)));
            }
            self.regions.push(RegionUse { computation, given: Some(given) });
        }
        let is_if = self.operands[0].first().is_some_and(|selector| selector.array.element == Primitive::Pred);
        Ok(self.finish(if is_if { "stablehlo.if" } else { "stablehlo.case" }))
    }

    fn rng(&mut self) -> Scanned<Held> {
        self.choice("distribution", "rng_distribution", "rng_uniform rng_normal")?;
        let sizes = self.array()?.sizes().ok_or_else(|| self.fault("an `rng` needs fixed sizes"))?;
        let list = HloArray::fixed(Primitive::Signed(64), &[sizes.len() as i64]);
        let value = format!("value = {}", dense(&sizes, &[sizes.len()], "i64"));
        let shape = self.helper("stablehlo.constant", &[], &[value], list);
        self.operands.push(Held::One(shape));
        Ok(self.finish("stablehlo.rng"))
    }

    /// HLO's may leave out the new state.
    fn bit_generator(&mut self) -> Scanned<Held> {
        self.choice("algorithm", "rng_algorithm", "rng_default rng_three_fry rng_philox")?;
        let operands = self.flat_operands();
        let state = operands.first().filter(|_| self.shape.array().is_some()).map(|state| state.array.clone());
        let results: Vec<_> = state.iter().cloned().chain(self.shape.arrays()).collect();
        let leaves = self.emit("stablehlo.rng_bit_generator", &operands, &results);
        Ok(Held::shaped(self.shape, &mut leaves.into_iter().skip(state.iter().len())))
    }

    /// HLO's takes each size by itself.
    fn dynamic_reshape(&mut self) -> Scanned<Held> {
        let mut operands = self.flat_operands();
        let list = |length: usize| HloArray::fixed(Primitive::Signed(32), &[length as i64]);
        let sizes = operands.split_off(operands.len().min(1));
        let sizes: Vec<_> =
            sizes.into_iter().map(|size| self.helper("stablehlo.reshape", &[size], &[], list(1))).collect();
        operands.push(self.helper("stablehlo.concatenate", &sizes, &["dimension = 0 : i64".into()], list(sizes.len())));
        Ok(self.finish_with("stablehlo.dynamic_reshape", &operands))
    }
}
