//! A set of samples as the inputs of one run after another. Only those of the next run are in memory.

use std::path::Path;

use super::given::{GivenData, GivenValue};
use super::series::{Cut, Series, SeriesReader};
use super::{Given, InputError, Inputs, MadeUp};
use crate::ir::{Attr, DYNAMIC, Op, Type, TypeKind};
use crate::ops::{Port, argument_ports};
use crate::tensor::invalid;
use crate::wording::{counted, grouped};

pub(crate) struct Samples<'a> {
    function: Op<'a>,
    given: &'a Given,
    /// The values that differ from run to run.
    series: Vec<Series<'a>>,
    /// How many samples a run takes.
    batch: usize,
    count: usize,
}

/// The inputs of one run.
pub(crate) struct Batch {
    pub inputs: Inputs,
    /// How many rows are samples. The last batch is filled up with copies of its last one.
    pub samples: usize,
}

fn leading(ty: &Type) -> Option<i64> {
    ty.contents().shape()?.first().copied()
}

/// The size of the first axis, if every result shares it with an argument that has other axes too.
fn batch_axis(function: Op) -> Option<i64> {
    let TypeKind::Function { results, .. } = function.attr("function_type").and_then(Attr::as_type)?.kind() else {
        return None;
    };
    let size = leading(results.first()?)?;
    let is_batch = |ty: &Type| leading(ty) == Some(size) && ty.contents().shape().is_some_and(|it| it.len() > 1);
    let is_shared = results.iter().all(|ty| leading(ty) == Some(size));
    (is_shared && function.arguments().any(|argument| is_batch(argument.ty()))).then_some(size)
}

/// A folder is one argument's samples, so a file or folder in it that is named as another argument is a mistake.
fn check_folder(data: &GivenData, own: &Port, ports: &[Port]) -> Result<(), InputError> {
    let GivenData::Folder(folder) = data else { return Ok(()) };
    let tops = folder.files.iter().filter_map(|file| file.strip_prefix(&folder.path).ok()?.iter().next());
    let mut stems = tops.filter_map(|top| Path::new(top).file_stem()?.to_str());
    let names_another = |stem: &&str| ports.iter().any(|port| port != own && port.name == *stem);
    stems.find(names_another).map_or(Ok(()), |name| {
        let cause = format!(
            "its files are taken for samples of {}, but one is named as the argument {name}; give each argument its \
             own file or folder",
            own.name
        );
        Err(InputError::unreadable(&folder.path, cause))
    })
}

impl<'a> Samples<'a> {
    pub(crate) fn new(function: Op<'a>, given: &'a Given) -> Result<Self, InputError> {
        let ports = argument_ports(function);
        let bound = given.bind(function, &ports)?;
        let axis = batch_axis(function);
        let batch = axis.and_then(|size| size.try_into().ok()).unwrap_or(1usize).max(1);
        // A literal cannot be cut, and must go on fitting the others.
        let can_cut =
            |value: &GivenValue| matches!(value, GivenValue::Data(it) if !matches!(it, GivenData::Literal(_)));
        let cuts_dynamic =
            axis == Some(DYNAMIC) && !given.takes_first_sample && bound.iter().flatten().all(|it| can_cut(&it.value));
        let mut series = Vec::new();
        for (index, (argument, named)) in function.arguments().zip(bound).enumerate() {
            let Some((name, GivenValue::Data(data))) = named.map(|it| (&it.name, &it.value)) else { continue };
            check_folder(data, &ports[index], &ports)?;
            let ty = argument.ty().contents();
            let cut = match leading(ty) {
                Some(DYNAMIC) if cuts_dynamic => Cut::Rows(1),
                Some(size) if size > 0 && axis == Some(size) => Cut::Rows(batch),
                _ => Cut::Whole,
            };
            series.extend(Series::new((index, &ports[index].name), name, ty, data, cut, given.scaling)?);
        }
        let samples = |series: &Series| series.pieces * if series.cut == Cut::Whole { batch } else { 1 };
        let count = series.iter().map(samples).min().unwrap_or(batch);
        let agrees =
            |it: &&Series| if it.cut == Cut::Whole { it.pieces == count.div_ceil(batch) } else { it.pieces == count };
        if let Some(odd) = series.iter().find(|it| !agrees(it)) {
            let fewest = series.iter().find(|it| samples(it) == count).unwrap_or(odd);
            let cause = invalid!("it has {}, and {} has {count}", counted(samples(odd), "sample"), fewest.argument);
            return Err(InputError::Misfit { argument: Some(odd.argument.clone()), cause });
        }
        Ok(Self { function, given, series, batch, count })
    }

    pub(crate) fn count(&self) -> usize {
        self.count
    }

    pub(crate) fn batch_size(&self) -> usize {
        self.batch
    }

    pub(crate) fn runs(&self) -> usize {
        self.count.div_ceil(self.batch)
    }

    pub(crate) fn batches(&self, made_up: &MadeUp) -> impl Iterator<Item = Result<Batch, InputError>> {
        let mut readers: Vec<SeriesReader> = self.series.iter().map(Series::reader).collect();
        (0..self.runs()).map(move |run| {
            let samples = self.batch.min(self.count - run * self.batch);
            let mut given = self.given.clone();
            given.takes_first_sample = false;
            for (series, reader) in self.series.iter().zip(&mut readers) {
                given.add_value(series.name, GivenValue::Data(GivenData::Array(reader.next_run(samples)?.into())));
            }
            let mut inputs = Inputs::new(self.function, &given, made_up)?;
            for (series, reader) in self.series.iter().zip(&readers) {
                let detail = &mut inputs.0[series.index].detail;
                let which = self.given.takes_first_sample.then(|| self.which_first()).flatten();
                let parts: Vec<String> = which.into_iter().chain(reader.details()).chain(detail.take()).collect();
                *detail = (!parts.is_empty()).then(|| parts.join("; "));
            }
            Ok(Batch { inputs, samples })
        })
    }

    fn which_first(&self) -> Option<String> {
        let batch = if self.batch == 1 { String::new() } else { format!("{} ", self.batch) };
        (self.runs() > 1).then(|| format!("the first {batch}of {} samples", grouped(self.count)))
    }
}
