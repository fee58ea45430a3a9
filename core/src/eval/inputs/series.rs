//! One argument's values in a set of samples: how many there are, and reading them in turn.

use std::path::Path;

use super::InputError;
use super::fitting::{allows, element_of};
use super::given::{Given, GivenData};
use crate::ir::{DYNAMIC, Type};
use crate::kernels;
use crate::tensor::{ArrayRows, DType, PixelScaling, SavedArray, Tensor, invalid, shape_text};
use crate::wording::counted;

/// What one piece of a series is.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Cut {
    /// All that the argument takes.
    Whole,
    /// A row of the batch, of which a run takes so many.
    Rows(usize),
}

/// How the pieces lie in an array.
struct Stacking {
    pieces: usize,
    /// How many of the array's rows are read at a time: all, or those of a whole number of pieces.
    rows: usize,
    piece: Vec<usize>,
}

pub(super) struct Series<'a> {
    pub index: usize,
    pub argument: String,
    /// What the user called it.
    pub name: &'a str,
    pub cut: Cut,
    pub pieces: usize,
    ty: &'a Type,
    data: &'a GivenData,
    scaling: Option<PixelScaling>,
}

fn stacking(shape: &[usize], ty: &Type, cut: Cut) -> Option<Stacking> {
    let declared = if ty.shaped().is_some() { ty.shape().unwrap_or_default() } else { &[] };
    let with_first = |first: usize, rest: &[usize]| [&[first], rest].concat();
    let first = declared.first().map(|&size| size.try_into().unwrap_or(1));
    let is_row = |row: &[usize]| first.is_some_and(|first| allows(ty, &with_first(first, row)));
    let whole = |piece: Vec<usize>| Some(Stacking { pieces: 1, rows: usize::MAX, piece });
    match (shape, cut) {
        ([rows, row @ ..], Cut::Rows(_)) if is_row(row) => {
            Some(Stacking { pieces: *rows, rows: 1, piece: with_first(1, row) })
        }
        _ if allows(ty, shape) => whole(shape.into()),
        ([batches, rows, row @ ..], Cut::Rows(_)) if is_row(row) && declared[0] != DYNAMIC => {
            Some(Stacking { pieces: batches.checked_mul(*rows)?, rows: 1, piece: with_first(1, row) })
        }
        ([runs, each @ ..], _) if allows(ty, each) => Some(Stacking { pieces: *runs, rows: 1, piece: each.into() }),
        ([rows, row @ ..], Cut::Whole) if is_row(row) && rows.is_multiple_of(first?) => {
            Some(Stacking { pieces: rows.checked_div(first?)?, rows: first?, piece: with_first(first?, row) })
        }
        (row, _) if is_row(row) && (cut != Cut::Whole || first == Some(1)) => whole(with_first(1, row)),
        _ => None,
    }
}

impl<'a> Series<'a> {
    /// `None` for a value that every run takes as it is, or that is no set and does not fit.
    pub(super) fn new(
        (index, argument): (usize, &str),
        name: &'a str,
        ty: &'a Type,
        data: &'a GivenData,
        cut: Cut,
        scaling: Option<PixelScaling>,
    ) -> Result<Option<Self>, InputError> {
        let mut series = Self { index, argument: argument.into(), name, cut, pieces: 0, ty, data, scaling };
        if let GivenData::Folder(folder) = data {
            for file in &folder.files {
                series.pieces += match Given::is_image_file(file) {
                    true => 1,
                    false => series.stacking_in(&folder.read(file)?, Some(file))?.pieces,
                };
            }
        } else {
            let least = if let Cut::Rows(batch) = cut { batch } else { 1 };
            let found = data.shape().and_then(|shape| stacking(shape, ty, cut));
            let has_extra_axis = |shape: &[usize]| ty.shape().is_some_and(|declared| shape.len() > declared.len());
            let is_set = |found: &Stacking| found.pieces > least || data.shape().is_some_and(has_extra_axis);
            let Some(found) = found.filter(is_set) else { return Ok(None) };
            series.pieces = found.pieces;
        }
        if series.pieces == 0 { Err(series.misfit(None, invalid!("it has no samples"))) } else { Ok(Some(series)) }
    }

    fn misfit(&self, file: Option<&Path>, cause: crate::tensor::Error) -> InputError {
        let place = file.map(|file| format!(" in {}", file.display())).unwrap_or_default();
        InputError::about(Some(&format!("{}{place}", self.argument)), cause)
    }

    fn stacking_in(&self, data: &GivenData, file: Option<&Path>) -> Result<Stacking, InputError> {
        let Some(shape) = data.shape() else { return Ok(Stacking { pieces: 1, rows: 1, piece: Vec::new() }) };
        let cause = || invalid!("expected samples for {}, but the array is {}", self.ty, shape_text(shape));
        stacking(shape, self.ty, self.cut).ok_or_else(|| self.misfit(file, cause()))
    }

    pub(super) fn reader(&self) -> SeriesReader<'_> {
        SeriesReader { series: self, files_read: 0, stored: None, ready: None, image_detail: None }
    }
}

pub(super) struct SeriesReader<'a> {
    series: &'a Series<'a>,
    files_read: usize,
    /// A file that is being read row by row: where it is, and how its pieces lie. `pieces` counts those to come.
    stored: Option<(ArrayRows, Box<Path>, Stacking)>,
    /// Pieces in memory, along a new first axis, and how many of them have been taken.
    ready: Option<(Tensor, usize)>,
    image_detail: Option<String>,
}

impl SeriesReader<'_> {
    /// The argument's value for a run of so many samples.
    pub(super) fn next_run(&mut self, samples: usize) -> Result<Tensor, InputError> {
        let Cut::Rows(batch @ 2..) = self.series.cut else { return self.next_piece() };
        let rows = (0..samples).map(|_| self.next_piece()).collect::<Result<Vec<_>, _>>()?;
        let filled: Vec<&Tensor> = (0..batch).map(|row| &rows[row.min(samples - 1)]).collect();
        kernels::concatenate(&filled, 0).map_err(|cause| self.series.misfit(None, cause))
    }

    /// What was decided on the user's behalf.
    pub(super) fn details(&self) -> impl Iterator<Item = String> {
        let Series { data, cut, ty, pieces, .. } = self.series;
        let skipped = if let GivenData::Folder(folder) = data { folder.skipped } else { 0 };
        let skipped = (skipped > 0).then(|| format!("left out of the folder: {}", counted(skipped, "other file")));
        let is_dynamic = ty.shape().is_some_and(|shape| shape.first() == Some(&DYNAMIC));
        let by_rows = (is_dynamic && *cut != Cut::Whole && *pieces > 1)
            .then(|| "its first axis is taken for the batch, and run a row at a time".to_owned());
        self.image_detail.clone().into_iter().chain(skipped).chain(by_rows)
    }

    fn next_piece(&mut self) -> Result<Tensor, InputError> {
        loop {
            if let Some((pieces, taken)) = self.ready.as_mut().filter(|(pieces, taken)| *taken < pieces.shape()[0]) {
                *taken += 1;
                let piece = pieces.rows(*taken - 1..*taken).and_then(|piece| piece.reshaped(&pieces.shape()[1..]));
                return piece.map_err(|cause| self.series.misfit(None, cause));
            }
            self.read_more()?;
        }
    }

    fn read_more(&mut self) -> Result<(), InputError> {
        let series = self.series;
        let stack = |array: &SavedArray, piece: &[usize]| {
            let tensor = array.read_as(DType::of(series.ty))?;
            let pieces = tensor.len().checked_div(piece.iter().product()).unwrap_or(1);
            tensor.reshaped(&[&[pieces], piece].concat())
        };
        if let Some((rows, path, stacking)) = self.stored.as_mut().filter(|(.., stacking)| stacking.pieces > 0) {
            let array = rows.take(stacking.rows).map_err(|cause| InputError::unreadable(path, cause))?;
            let pieces = stack(&array, &stacking.piece).map_err(|cause| series.misfit(Some(path), cause))?;
            stacking.pieces = stacking.pieces.saturating_sub(pieces.shape()[0]);
            self.ready = Some((pieces, 0));
            return Ok(());
        }
        let (data, file) = match series.data {
            GivenData::Folder(folder) => {
                let changed = || InputError::unreadable(&folder.path, "it has changed since it was opened");
                let file = folder.files.get(self.files_read).ok_or_else(changed)?;
                (folder.read(file)?, Some(&**file))
            }
            data => (data.clone(), None),
        };
        self.files_read += 1;
        let stacking = series.stacking_in(&data, file)?;
        let pieces = match data {
            GivenData::Stored(array) => {
                let rows = array.rows().map_err(|cause| InputError::unreadable(&array.path, cause))?;
                self.stored = Some((rows, array.path.into(), stacking));
                return Ok(());
            }
            GivenData::Array(array) => stack(&array, &stacking.piece),
            GivenData::Image(photo) => element_of(series.ty).and_then(|element| {
                let (tensor, detail) = photo.to_tensor(series.ty, &element, series.scaling)?;
                self.image_detail.get_or_insert(detail);
                let piece = if series.cut == Cut::Whole { tensor } else { tensor.rows(0..1)? };
                piece.reshaped(&[&[1], piece.shape()].concat())
            }),
            GivenData::Literal(_) | GivenData::Folder(_) => unreachable!("no file holds these, and they have no shape"),
        };
        self.ready = Some((pieces.map_err(|cause| series.misfit(file, cause))?, 0));
        Ok(())
    }
}
