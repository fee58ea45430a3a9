//! What the user supplied, before it is tied to a function.

use std::path::{Path, PathBuf};
use std::sync::Arc;

use rustc_hash::FxHashMap;

use super::fitting::{element_of, fit};
use super::folder::SampleFolder;
use super::{Input, InputError, InputOrigin};
use crate::ir::{Op, Type};
use crate::kernels;
use crate::ops::{Port, listed, position_named};
use crate::tensor::{ArrayFile, DType, Photo, PixelScaling, Result, SavedArray, StoredArray, Tensor};
use crate::tensor::{TensorLiteral, invalid, read_archive, to_shape};

/// Values by name. Of two for one argument, the one added later counts.
#[derive(Clone, Debug, Default)]
pub struct Given {
    /// Each holds the values that came together, as from one archive.
    additions: Vec<Vec<NamedValue>>,
    /// How images become numbers. Without one, each argument's type decides.
    pub scaling: Option<PixelScaling>,
    /// A set of samples stands for its first, and is no error.
    pub takes_first_sample: bool,
}

#[derive(Clone, Debug)]
pub(super) struct NamedValue {
    pub name: String,
    pub value: GivenValue,
}

#[derive(Clone, Debug)]
pub(super) enum GivenValue {
    Data(GivenData),
    /// To be made up, in this shape.
    Shape(Vec<usize>),
}

/// Each gets its element type, and an image its shape, from the value that it is bound to.
#[derive(Clone, Debug)]
pub(super) enum GivenData {
    Array(SavedArray),
    /// A large one, which may be a set of samples that memory could not hold.
    Stored(StoredArray),
    Folder(Arc<SampleFolder>),
    Literal(Arc<str>),
    Image(Photo),
}

impl Given {
    /// A text with one of these endings is a path, even if there is no such file.
    pub const FILE_ENDINGS: [&str; 6] = ["npy", "npz", "safetensors", "png", "jpg", "jpeg"];

    pub fn is_empty(&self) -> bool {
        self.additions.is_empty()
    }

    /// As an archive of them would give them.
    pub(crate) fn of_tensors(tensors: &[(String, Tensor)]) -> Self {
        let named = |(name, tensor): &(String, Tensor)| NamedValue {
            name: name.clone(),
            value: GivenValue::Data(GivenData::Array(SavedArray::as_saved(tensor))),
        };
        Self {
            additions: Vec::from_iter((!tensors.is_empty()).then(|| tensors.iter().map(named).collect())),
            ..Self::default()
        }
    }

    /// The arrays of an `.npz` or safetensors file by their names; an `.npy` or an image for the first argument.
    /// A folder of such files is a set of samples.
    pub fn add_file(&mut self, path: &Path) -> Result<(), InputError> {
        self.add_together(read_path(path)?);
        Ok(())
    }

    /// The same for an `.npz` in memory. `name` is for messages.
    pub fn add_archive(&mut self, name: &str, bytes: &[u8]) -> Result<(), InputError> {
        let file = read_archive(bytes).map_err(|cause| InputError::unreadable(name.as_ref(), cause))?;
        self.add_together(named_data(file));
        Ok(())
    }

    fn add_together(&mut self, values: Vec<(String, GivenData)>) {
        let named = |(name, data)| NamedValue { name, value: GivenValue::Data(data) };
        self.additions.push(values.into_iter().map(named).collect());
    }

    /// One value, as the path of a file or as a literal.
    pub fn add(&mut self, name: &str, text: &str) -> Result<(), InputError> {
        self.add_value(name, GivenValue::Data(GivenData::read(Some(name.trim()), text)?));
        Ok(())
    }

    /// Chooses the shape in which an argument is made up.
    pub fn add_shape(&mut self, name: &str, shape: Vec<usize>) {
        self.add_value(name, GivenValue::Shape(shape));
    }

    pub(super) fn add_value(&mut self, name: &str, value: GivenValue) {
        self.additions.push(vec![NamedValue { name: name.trim().into(), value }]);
    }

    /// The file that a value's text names; `None` for a literal.
    pub fn path_in(text: &str) -> Option<PathBuf> {
        let text = text.trim();
        // A shell leaves the `~` of `0=~/x.npy` alone.
        let in_home = text.strip_prefix("~/").and_then(|rest| Some(std::env::home_dir()?.join(rest)));
        let path = in_home.unwrap_or_else(|| text.into());
        let could_be_path = (text.contains(['.', '/', '\\']) || path.is_dir()) && text.parse::<f64>().is_err();
        (has_ending(&path, &Self::FILE_ENDINGS) || could_be_path && path.exists()).then_some(path)
    }

    /// For each argument, the value that names it.
    pub(super) fn bind(&self, function: Op, ports: &[Port]) -> Result<Vec<Option<&NamedValue>>, InputError> {
        let names = ArgumentNames::new(function, ports);
        let mut bound = vec![None; ports.len()];
        for addition in &self.additions {
            let mut taken = FxHashMap::default();
            for named in addition {
                let index = names.position(&named.name)?;
                if let Some(earlier) = taken.insert(index, &named.name) {
                    let argument = ports[index].name.clone();
                    return Err(InputError::Twice { argument, names: [earlier.clone(), named.name.clone()] });
                }
                bound[index] = Some(named);
            }
        }
        Ok(bound)
    }
}

struct ArgumentNames<'a> {
    function: Op<'a>,
    ports: &'a [Port],
    /// The positions of the arguments that have each name.
    own: FxHashMap<&'a str, Vec<usize>>,
}

impl<'a> ArgumentNames<'a> {
    fn new(function: Op<'a>, ports: &'a [Port]) -> Self {
        let mut own = FxHashMap::<_, Vec<_>>::default();
        for (index, port) in ports.iter().enumerate() {
            port.own_names.iter().for_each(|name| own.entry(name.as_str()).or_default().push(index));
        }
        Self { function, ports, own }
    }

    /// By position, else by the model's own names, else by the SSA name.
    fn position(&self, name: &str) -> Result<usize, InputError> {
        if let Some(index) = position_named(name).filter(|&index| index < self.ports.len()) {
            return Ok(index);
        }
        match self.own.get(name).map(Vec::as_slice) {
            Some(&[only]) => Ok(only),
            Some(several) => {
                let arguments = several.iter().map(|index| format!("arg{index}")).collect();
                Err(InputError::Ambiguous { name: name.into(), arguments })
            }
            None => self.by_ssa_name(name).ok_or_else(|| self.no_such(name)),
        }
    }

    fn by_ssa_name(&self, name: &str) -> Option<usize> {
        let name = Some(name.trim_start_matches('%')).filter(|it| !it.is_empty() && position_named(it).is_none())?;
        self.function.arguments().position(|argument| argument.name() == name)
    }

    fn no_such(&self, name: &str) -> InputError {
        let describe = |(index, port): (usize, &Port)| match port.own_name() {
            Some(own) => format!("arg{index} ({own})"),
            None => port.name.clone(),
        };
        InputError::NoSuchArgument {
            name: name.into(),
            function: self.function.symbol_name().unwrap_or_default().into(),
            arguments: self.ports.iter().enumerate().filter(|(_, port)| !port.is_bound).map(describe).collect(),
        }
    }
}

pub(super) fn has_ending(path: &Path, endings: &[&str]) -> bool {
    path.extension().is_some_and(|found| endings.iter().any(|ending| found.eq_ignore_ascii_case(ending)))
}

fn read_path(path: &Path) -> Result<Vec<(String, GivenData)>, InputError> {
    let named = |folder: SampleFolder| (folder.name.clone(), GivenData::Folder(folder.into()));
    if path.is_dir() { Ok(SampleFolder::open(path)?.into_iter().map(named).collect()) } else { read_file(path) }
}

pub(super) fn read_file(path: &Path) -> Result<Vec<(String, GivenData)>, InputError> {
    match StoredArray::list(path) {
        Some(arrays) => Ok(arrays.into_iter().map(|(name, array)| (name, GivenData::Stored(array))).collect()),
        None => ArrayFile::read(path).map(named_data).map_err(|cause| InputError::unreadable(path, cause)),
    }
}

fn named_data(file: ArrayFile) -> Vec<(String, GivenData)> {
    match file {
        ArrayFile::Named(arrays) => arrays.into_iter().map(|(name, array)| (name, GivenData::Array(array))).collect(),
        ArrayFile::Single(array) => vec![("arg0".into(), GivenData::Array(array))],
        ArrayFile::Image(photo) => vec![("arg0".into(), GivenData::Image(photo))],
    }
}

impl GivenData {
    /// A literal, or the only value in a file, or the one there that has this name.
    pub(super) fn read(name: Option<&str>, text: &str) -> Result<Self, InputError> {
        let Some(path) = Given::path_in(text) else { return Ok(Self::Literal(text.into())) };
        let mut values = read_path(&path)?;
        let chosen = if values.len() == 1 { Some(0) } else { values.iter().position(|(it, _)| Some(&**it) == name) };
        if let Some(index) = chosen {
            return Ok(values.swap_remove(index).1);
        }
        let names: Vec<String> = values.into_iter().map(|(name, _)| name).collect();
        let cause = format!("one array is needed, and it holds {} ({})", names.len(), listed(&names));
        Err(InputError::Unreadable { path, cause })
    }

    /// That of an array.
    pub(super) fn shape(&self) -> Option<&[usize]> {
        match self {
            Self::Array(array) => Some(array.tensor.shape()),
            Self::Stored(array) => Some(&array.shape),
            _ => None,
        }
    }

    pub(super) fn to_input(&self, ty: &Type, scaling: Option<PixelScaling>) -> Result<Input> {
        let ty = ty.contents();
        let (tensor, detail) = match self {
            Self::Array(array) => (array.read_as(DType::of(ty))?, None),
            Self::Stored(array) => {
                crate::tensor::room_for(&array.shape, DType::of(ty).unwrap_or(DType::U8))?;
                let read = array.read().map_err(|cause| invalid!("{}", InputError::unreadable(&array.path, cause)))?;
                (read.read_as(DType::of(ty))?, None)
            }
            Self::Folder(folder) => {
                return Err(invalid!(
                    "{} is a folder, and only `compare` takes a set of samples",
                    folder.path.display()
                ));
            }
            Self::Literal(text) => (literal(text, ty)?, None),
            Self::Image(photo) => {
                let (tensor, detail) = photo.to_tensor(ty, &element_of(ty)?, scaling)?;
                (tensor, Some(detail))
            }
        };
        let fitted = fit(&tensor, ty)?;
        let real = (fitted.quant().is_some() && tensor.dtype().is_float()).then_some(tensor);
        Ok(Input { real, detail, ..Input::new(fitted.into(), InputOrigin::Given) })
    }
}

/// Whole numbers for a quantized type are stored ones, and others real. One value fills a static shape.
fn literal(text: &str, ty: &Type) -> Result<Tensor> {
    let element = element_of(ty)?;
    let literal = TensorLiteral::read(text, element.dtype())?;
    let is_real = element.quant().is_some() && literal.has_floats();
    let tensor = literal.to_tensor(if is_real { element.expressed() } else { element.dtype() }.into())?;
    match ty.shape().and_then(|sizes| to_shape(sizes).ok()) {
        Some(shape) if tensor.rank() == 0 => kernels::broadcast_to(&tensor, &shape),
        _ => Ok(tensor),
    }
}
