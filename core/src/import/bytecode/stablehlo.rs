//! The attributes and types of StableHLO and CHLO. VHLO's are spelled as these too.

use std::fmt::Display;

use super::builtin;
use super::decoder::{Decoded, Decoder, Spelled};
use super::reader::ByteReader;
use crate::import::Damage;
use crate::import::spelling::{double, joined};

/// An enum's name, and its cases by their numbers.
pub(super) struct EnumCases(&'static str, &'static [&'static str]);

pub(super) const DIRECTION: EnumCases = EnumCases("comparison_direction", &["EQ", "NE", "GE", "GT", "LE", "LT"]);
pub(super) const COMPARISON: EnumCases =
    EnumCases("comparison_type", &["NOTYPE", "FLOAT", "TOTALORDER", "SIGNED", "UNSIGNED"]);
pub(super) const FFT: EnumCases = EnumCases("fft_type", &["FFT", "IFFT", "RFFT", "IRFFT"]);
pub(super) const PRECISION: EnumCases = EnumCases("precision", &["DEFAULT", "HIGH", "HIGHEST"]);
pub(super) const GENERATOR: EnumCases = EnumCases("rng_algorithm", &["DEFAULT", "THREE_FRY", "PHILOX"]);
pub(super) const DISTRIBUTION: EnumCases = EnumCases("rng_distribution", &["INVALID", "UNIFORM", "NORMAL"]);
pub(super) const TRANSPOSE: EnumCases =
    EnumCases("transpose", &["TRANSPOSE_INVALID", "NO_TRANSPOSE", "TRANSPOSE", "ADJOINT"]);

impl EnumCases {
    pub(super) fn read<'a>(&self, dialect: &str, reader: &mut ByteReader) -> Result<Spelled<'a>, Damage> {
        Ok(Spelled::plain(format!("#{dialect}<{} {}>", self.0, reader.item(self.1, self.0)?)))
    }
}

/// An attribute of named integers: its name, and its fields in the order of their encoding. `[]` marks a list.
#[derive(PartialEq)]
pub(super) struct Fields(&'static str, &'static str);

pub(super) const CHANNEL: Fields = Fields("channel_handle", "handle type");
pub(super) const ALIAS: Fields =
    Fields("output_operand_alias", "output_tuple_indices[] operand_index operand_tuple_indices[]");
pub(super) const CONVOLUTION: Fields = Fields(
    "conv",
    "input_batch_dimension input_feature_dimension input_spatial_dimensions[] kernel_input_feature_dimension \
     kernel_output_feature_dimension kernel_spatial_dimensions[] output_batch_dimension output_feature_dimension \
     output_spatial_dimensions[]",
);
pub(super) const DOT: Fields = Fields(
    "dot",
    "lhs_batching_dimensions[] rhs_batching_dimensions[] lhs_contracting_dimensions[] rhs_contracting_dimensions[]",
);
pub(super) const GATHER: Fields = Fields(
    "gather",
    "offset_dims[] collapsed_slice_dims[] operand_batching_dims[] start_indices_batching_dims[] start_index_map[] \
     index_vector_dim",
);
pub(super) const SCATTER: Fields = Fields(
    "scatter",
    "update_window_dims[] inserted_window_dims[] input_batching_dims[] scatter_indices_batching_dims[] \
     scatter_dims_to_operand_dims[] index_vector_dim",
);
/// As they were before they had batching dimensions.
const OLD_GATHER: Fields = Fields("gather", "offset_dims[] collapsed_slice_dims[] start_index_map[] index_vector_dim");
const OLD_SCATTER: Fields =
    Fields("scatter", "update_window_dims[] inserted_window_dims[] scatter_dims_to_operand_dims[] index_vector_dim");

pub(super) const ALGORITHM_FIELDS: [&str; 7] = [
    "lhs_precision_type",
    "rhs_precision_type",
    "accumulation_type",
    "lhs_component_count",
    "rhs_component_count",
    "num_primitive_operations",
    "allow_imprecise_accumulation",
];

impl Fields {
    /// Each name, and whether it is that of a list.
    pub(super) fn each(&self) -> impl Iterator<Item = (&'static str, bool)> + use<> {
        self.1.split(' ').map(|field| field.strip_suffix("[]").map_or((field, false), |name| (name, true)))
    }

    pub(super) fn read<'a>(&self, reader: &mut ByteReader) -> Result<Spelled<'a>, Damage> {
        let mut field = |is_list| if is_list { reader.signed_list() } else { reader.signed().map(|one| vec![one]) };
        let values: Vec<Vec<i64>> = self.each().map(|(_, is_list)| field(is_list)).collect::<Result<_, _>>()?;
        Ok(self.spell(&values))
    }

    /// Reads the older form unless this one fits.
    fn read_or<'a>(&self, older: &Self, reader: &mut ByteReader) -> Result<Spelled<'a>, Damage> {
        let start = *reader;
        self.read(reader).or_else(|_| {
            *reader = start;
            older.read(reader)
        })
    }

    /// `values` has a list for each field.
    pub(super) fn spell<'a>(&self, values: &[Vec<i64>]) -> Spelled<'a> {
        let is_convolution = *self == CONVOLUTION;
        if is_convolution && let Some(axes) = convolution_axes(values) {
            return Spelled::plain(format!("#stablehlo.conv<{axes}>"));
        }
        let shown = self.each().zip(values).filter(|(_, values)| !values.is_empty() || *self == ALIAS);
        let fields = joined(shown.map(|((name, is_list), values)| match is_list {
            true => format!("{name} = [{}]", joined(values)),
            false => format!("{name} = {}", joined(values)),
        }));
        Spelled::plain(format!("#stablehlo.{}<{}{fields}>", self.0, if is_convolution { "raw " } else { "" }))
    }
}

/// `[b, 0, 1, f]x[0, 1, i, o]->[b, 0, 1, f]`, if each tensor's axes are named once each.
fn convolution_axes(values: &[Vec<i64>]) -> Option<String> {
    let tensor = |index: usize, letters: [&str; 2]| {
        let axes = values[3 * index..][..3].concat();
        let labels = letters.into_iter().map(String::from).chain((0..).map(|spatial: usize| spatial.to_string()));
        let mut labelled: Vec<(i64, String)> = axes.into_iter().zip(labels).collect();
        labelled.sort();
        let is_whole = labelled.iter().zip(0..).all(|((axis, _), place)| *axis == place);
        is_whole.then(|| joined(labelled.iter().map(|(_, label)| label)))
    };
    Some(format!("[{}]x[{}]->[{}]", tensor(0, ["b", "f"])?, tensor(1, ["i", "o"])?, tensor(2, ["b", "f"])?))
}

pub(super) fn attribute<'a>(
    decoder: &mut Decoder<'a>,
    code: u64,
    reader: &mut ByteReader<'a>,
) -> Decoded<Option<Spelled<'a>>> {
    Ok(Some(match code {
        1 => CHANNEL.read(reader)?,
        2 => DIRECTION.read("stablehlo", reader)?,
        3 => COMPARISON.read("stablehlo", reader)?,
        4 => CONVOLUTION.read(reader)?,
        5 => DOT.read(reader)?,
        6 => FFT.read("stablehlo", reader)?,
        7 => GATHER.read_or(&OLD_GATHER, reader)?,
        8 => PRECISION.read("stablehlo", reader)?,
        9 => GENERATOR.read("stablehlo", reader)?,
        10 => DISTRIBUTION.read("stablehlo", reader)?,
        11 => SCATTER.read_or(&OLD_SCATTER, reader)?,
        12 => TRANSPOSE.read("stablehlo", reader)?,
        13 => bounds(reader)?,
        14 => ALIAS.read(reader)?,
        15 => {
            let mut values = Vec::new();
            for index in 0..ALGORITHM_FIELDS.len() {
                values.push(match index {
                    ..3 => decoder.next_type(reader)?.to_string(),
                    3..6 => reader.signed()?.to_string(),
                    _ => reader.boolean()?.to_string(),
                });
            }
            algorithm(&values)
        }
        16 => accuracy_mode(reader)?,
        17 => accuracy(decoder, reader)?,
        18 => {
            let mesh = decoder.next_attribute(reader)?;
            mesh_groups(mesh, format_args!("[{}]", joined(decoder.next_attributes(reader)?)))
        }
        19 => sub_axis(reader)?,
        20 => axis(decoder.next_string(reader)?, attribute_if(decoder, reader, ByteReader::boolean)?),
        21 => mesh_axis(decoder.next_string(reader)?, reader.signed()?),
        22 => mesh(decoder.next_attribute(reader)?, attribute_if(decoder, reader, ByteReader::boolean)?),
        _ => return Ok(None),
    }))
}

/// An attribute that follows a flag which says that it is there.
pub(super) fn attribute_if<'a>(
    decoder: &mut Decoder,
    reader: &mut ByteReader<'a>,
    flag: fn(&mut ByteReader<'a>) -> Result<bool, Damage>,
) -> Result<Option<String>, Damage> {
    flag(reader)?.then(|| Ok(decoder.next_attribute(reader)?.to_string())).transpose()
}

pub(super) fn bounds<'a>(reader: &mut ByteReader) -> Result<Spelled<'a>, Damage> {
    Ok(Spelled::plain(format!("#stablehlo.bounds<{}>", joined(reader.signed_list()?.into_iter().map(builtin::size)))))
}

pub(super) fn algorithm<'a>(values: &[String]) -> Spelled<'a> {
    let fields = ALGORITHM_FIELDS.iter().zip(values).map(|(name, value)| format!("{name} = {value}"));
    Spelled::plain(format!("#stablehlo.dot_algorithm<{}>", joined(fields)))
}

pub(super) fn accuracy_mode<'a>(reader: &mut ByteReader) -> Result<Spelled<'a>, Damage> {
    let mode = reader.item(&["DEFAULT", "HIGHEST", "TOLERANCE"], "mode of accuracy")?;
    Ok(Spelled::plain(format!("#stablehlo.result_accuracy_mode<{mode}>")))
}

pub(super) fn accuracy<'a>(decoder: &mut Decoder<'a>, reader: &mut ByteReader) -> Result<Spelled<'a>, Damage> {
    let [atol, rtol] = [reader.double()?, reader.double()?].map(double);
    let ulps = reader.signed()?;
    let mode = decoder.next_attribute(reader)?;
    Ok(Spelled::plain(format!(
        "#stablehlo.result_accuracy<atol = {atol}, rtol = {rtol}, ulps = {ulps}, mode = {mode}>"
    )))
}

pub(super) fn mesh_groups<'a>(mesh: impl Display, axes: impl Display) -> Spelled<'a> {
    Spelled::plain(format!("#stablehlo.replica_group_mesh_axes<mesh = {mesh}, axes = {axes}>"))
}

/// Only ever part of an axis.
pub(super) fn sub_axis<'a>(reader: &mut ByteReader) -> Result<Spelled<'a>, Damage> {
    Ok(Spelled::plain(format!("({}){}", reader.signed()?, reader.signed()?)))
}

pub(super) fn axis<'a>(name: impl Display, sub_axis: Option<String>) -> Spelled<'a> {
    let sub_axis = sub_axis.map(|sub_axis| format!(", sub_axis_info = {sub_axis}")).unwrap_or_default();
    Spelled::plain(format!("#stablehlo.axis_ref<name = {name}{sub_axis}>"))
}

pub(super) fn mesh_axis<'a>(name: impl Display, size: i64) -> Spelled<'a> {
    Spelled::plain(format!("#stablehlo.mesh_axis<name = {name}, size = {size}>"))
}

pub(super) fn mesh<'a>(axes: impl Display, devices: Option<String>) -> Spelled<'a> {
    let devices = devices.map(|devices| format!(", device_ids = {devices}")).unwrap_or_default();
    Spelled::plain(format!("#stablehlo.mesh<axes = {axes}{devices}>"))
}

pub(super) fn chlo_attribute<'a>(
    _: &mut Decoder<'a>,
    code: u64,
    reader: &mut ByteReader<'a>,
) -> Decoded<Option<Spelled<'a>>> {
    Ok(Some(match code {
        0 => DIRECTION.read("chlo", reader)?,
        1 => COMPARISON.read("chlo", reader)?,
        _ => return Ok(None),
    }))
}

pub(super) fn ty<'a>(
    decoder: &mut Decoder<'a>,
    code: u64,
    reader: &mut ByteReader<'a>,
) -> Decoded<Option<Spelled<'a>>> {
    Ok(Some(match code {
        0 => token_type(),
        1 => future_type(decoder, reader)?,
        _ => return Ok(None),
    }))
}

pub(super) fn token_type<'a>() -> Spelled<'a> {
    Spelled::plain("!stablehlo.token")
}

pub(super) fn future_type<'a>(decoder: &mut Decoder<'a>, reader: &mut ByteReader) -> Result<Spelled<'a>, Damage> {
    Ok(Spelled::plain(format!("!stablehlo.future<{}>", joined(decoder.next_types(reader)?))))
}
