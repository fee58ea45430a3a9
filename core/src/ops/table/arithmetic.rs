//! Ops that compute each element by itself, and those that quantize.

use super::FactRows;
use crate::ops::facts::{Facts, Family, Purpose, Scaling, Touch};
use crate::ops::products::Multiplying;

const ACTIVATION: Facts = Facts::of(Family::Activation);
const ELEMENTWISE: Facts = Facts::of(Family::Elementwise);
const BINARY: Facts = ELEMENTWISE.operands(&["lhs", "rhs"]);
const COMPARISON: Facts = BINARY.discontinuous();
const QUANTIZATION: Facts = Facts::of(Family::Quantization);
const CAST: Facts = QUANTIZATION.purpose(Purpose::QuantizationCast);
const FAKE: Facts = QUANTIZATION.purpose(Purpose::FakeQuantization).discontinuous();
const RANGED: &[&str] = &["input", "min", "max"];

pub(super) const ROWS: FactRows = &[
    (
        ACTIVATION,
        "relu relu6 relu_n1_to_1 relu_0_to_1 leaky_relu prelu elu selu gelu hard_swish tanh sigmoid logistic softmax \
         log_softmax softplus softsign clamp clampf erf erfc elu_grad selu_grad sigmoid_grad tanh_grad softplus_grad \
         softsign_grad tosa.table",
    ),
    (ACTIVATION.discontinuous(), "relu_grad relu6_grad leaky_relu_grad"),
    (ACTIVATION.operands(RANGED), "clip_by_value"),
    (ACTIVATION.touch(Touch::WritesOutputs), "linalg.tanh linalg.erf linalg.softmax"),
    (BINARY.commuting(), "add maximum minimum shape.max shape.min"),
    (BINARY.commuting().multiplying(Multiplying::Elements), "mul multiply"),
    (ELEMENTWISE.commuting().multiplying(Multiplying::Elements), "mulf muli broadcast_multiply squared_difference"),
    (ELEMENTWISE.multiplying(Multiplying::Elements), "square fma mul_no_nan"),
    (BINARY.commuting().purpose(Purpose::BiasAddition), "stablehlo.add"),
    (BINARY.commuting().scaling(Scaling::Kept), "tfl.maximum tfl.minimum"),
    (BINARY, "sub subtract div divide real_div pow power"),
    (ELEMENTWISE.operands(&["input", "bias"]), "bias_add"),
    (ELEMENTWISE.scaling(Scaling::Kept), "tfl.select"),
    (
        ELEMENTWISE.commuting(),
        "add_n addf addi and or xor andi ori xori logical_and logical_or logical_xor bitwise_and bitwise_or \
         bitwise_xor maximumf minimumf maxnumf minnumf maxf minf maxsi minsi maxui minui mulhi \
         addui_extended mulsi_extended mului_extended broadcast_add broadcast_maximum \
         broadcast_minimum broadcast_and broadcast_or broadcast_xor accumulate_n maxs maxu mins minu",
    ),
    (
        ELEMENTWISE,
        "subf subi subui_extended flush_denormals divf divsi divui ceildivsi ceildivui floordivsi remsi remui divs \
         divu ceildivs ceildivu floordivs rems remu intdiv div_no_nan xdivy xlogy xlog1py powf fpowi ipowi \
         neg negate negf abs absf absi exp exp2 exponential expm1 exponential_minus_one log log2 log10 log1p \
         log_plus_one sqrt rsqrt cbrt reciprocal inv sin sine cos cosine sincos tan sinh cosh asin acos atan \
         asinh acosh atanh _asin_acos_kernel erf_inv ndtri lgamma digamma polygamma zeta igamma igammac igamma_grad_a \
         betainc bessel_i0e bessel_i1e next_after real imag complex conj complex_abs select map not logical_not \
         bitwise_not invert shl shli shrs shrsi shru shrui shift_left shift_right_logical shift_right_arithmetic \
         left_shift right_shift logical_left_shift logical_right_shift arithmetic_right_shift popcnt population_count \
         ctpop ctlz cttz clz count_leading_zeros cross reciprocal_grad rsqrt_grad sqrt_grad apply_scale \
         broadcast_subtract broadcast_divide broadcast_power broadcast_complex broadcast_next_after \
         broadcast_polygamma broadcast_zeta broadcast_select broadcast_shift_left broadcast_shift_right_arithmetic \
         broadcast_shift_right_logical affine.apply affine.min affine.max delinearize_index linearize_index \
         tf.adjust_contrast tf.adjust_hue tf.adjust_saturation tf.hsv_to_rgb tf.rgb_to_hsv",
    ),
    (
        ELEMENTWISE.discontinuous(),
        "floor ceil round rint roundeven round_nearest_even round_nearest_afz trunc sign copysign floor_div floor_mod \
         truncate_div truncate_mod mod remainder remf broadcast_remainder atan2 broadcast_atan2 angle reduce_precision \
         is_finite is_inf is_neg_inf is_pos_inf is_nan is_normal bucketize",
    ),
    (COMPARISON, "compare broadcast_compare less less_equal greater greater_equal cmp cmpi cmpf"),
    (COMPARISON.commuting(), "equal not_equal approximate_equal"),
    (
        ELEMENTWISE.touch(Touch::WritesOutputs),
        "linalg.generic linalg.map linalg.elementwise linalg.elemwise_unary linalg.elemwise_binary linalg.add \
         linalg.sub linalg.mul linalg.div linalg.div_unsigned linalg.max linalg.min linalg.powf linalg.abs linalg.exp \
         linalg.log linalg.negf linalg.reciprocal linalg.rsqrt linalg.sqrt linalg.square linalg.select",
    ),
    (ELEMENTWISE.touch(Touch::WritesOutputs).discontinuous(), "linalg.floor linalg.ceil linalg.round"),
    (
        ELEMENTWISE,
        "as_string reduce_join regex_full_match regex_replace static_regex_full_match static_regex_replace substr \
         string_join string_length string_lower string_upper string_split string_strip string_to_number string_format \
         string_to_hash_bucket_fast",
    ),
    (ELEMENTWISE.operands(&["lhs", "rhs", "shift"]).commuting().multiplying(Multiplying::Elements), "tosa.mul"),
    (ELEMENTWISE.operands(&["input", "input zp", "output zp"]), "tosa.negate"),
    (QUANTIZATION.operands(&["input", "multiplier", "shift", "input zp", "output zp"]).discontinuous(), "rescale"),
    (CAST.discontinuous(), "quantize qcast uniform_quantize"),
    (CAST, "dequantize dcast uniform_dequantize"),
    (
        FAKE,
        "fake_quant const_fake_quant const_fake_quant_per_axis fake_quant_with_min_max_args quantize_and_dequantize",
    ),
    (FAKE.operands(RANGED), "fake_quant_with_min_max_vars fake_quant_with_min_max_vars_per_channel"),
    (QUANTIZATION.purpose(Purpose::Observer), "stats stats_ref coupled_ref custom_aggregator"),
    // TensorFlow's take their parameters as operands, so their integers do not stand for real values by themselves.
    (
        QUANTIZATION.discontinuous(),
        "tf.quantize tf.uniform_quantize uniform_requantize requantize fake_quant_with_min_max_args_gradient \
         fake_quant_with_min_max_vars_gradient fake_quant_with_min_max_vars_per_channel_gradient blockwise_quantize",
    ),
    (
        QUANTIZATION,
        "tf.dequantize tf.uniform_dequantize scast uniform_quantized_add uniform_quantized_clip_by_value \
         quant_act_range quant_qparam quant_raw_data quant_rescale quant_scale_factor numeric_verify \
         blockwise_dequantize",
    ),
];
