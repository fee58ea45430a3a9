//! The loops of one run of a structured op: their sizes, and which elements of each operand a tile of them takes.

use crate::dialects::op::*;
use crate::ir::AffineMap;
use crate::kernels::{Places, Steps, StridedLayout};
use crate::ops::IterationSpace;
use crate::tensor::{count, room_for, shape_text, strides};

/// A box of points of the loops.
#[derive(Clone)]
pub(super) struct LoopTile {
    pub starts: Shape,
    pub sizes: Shape,
}

impl LoopTile {
    /// With only the first point along each loop that is not kept.
    pub(super) fn along(&self, is_kept: impl Fn(usize) -> bool) -> Self {
        let sizes = self.sizes.iter().enumerate().map(|(index, &size)| if is_kept(index) { size } else { 1 });
        Self { starts: self.starts.clone(), sizes: sizes.collect() }
    }

    /// Each point's index along one loop.
    pub(super) fn indices(&self, index: usize) -> Result<Tensor> {
        let start = size_scalar(DType::I64, self.starts[index])?;
        if self.sizes[index] == 1 {
            return Ok(start);
        }
        let within = kernels::iota(DType::I64, &self.sizes, index)?;
        kernels::binary(Binary::Add, &within, &start)?.reshaped(&[within.len()])
    }
}

/// Cuts a tile into smaller ones, the last loop fastest.
#[derive(Clone)]
pub(super) struct TileGrid {
    whole: LoopTile,
    step: Shape,
    counts: Shape,
    given: usize,
}

impl TileGrid {
    pub(super) fn new(whole: LoopTile, step: Shape) -> Self {
        let counts = whole.sizes.iter().zip(&step).map(|(size, &step)| size.div_ceil(step.max(1))).collect();
        Self { whole, step, counts, given: 0 }
    }
}

impl Iterator for TileGrid {
    type Item = LoopTile;

    fn next(&mut self) -> Option<LoopTile> {
        (self.given < count(&self.counts)).then(|| {
            let mut tile = self.whole.clone();
            for (index, stride) in strides(&self.counts).into_iter().enumerate() {
                let skipped = self.given / stride % self.counts[index] * self.step[index];
                tile.starts[index] += skipped;
                tile.sizes[index] = self.step[index].min(tile.sizes[index] - skipped);
            }
            self.given += 1;
            tile
        })
    }
}

/// Where one operand's element for each point lies.
pub(super) struct Addressing {
    layout: StridedLayout,
    /// The layout over all the loops, unless the map divides.
    linear: Option<StridedLayout>,
}

impl Addressing {
    fn new(layout: StridedLayout, map: &AffineMap, sizes: &[usize]) -> Result<Self> {
        let rows: Option<Vec<Vec<i64>>> = map.results.iter().map(|result| result.linear(sizes.len())).collect();
        let Some(rows) = rows else { return Ok(Self { layout, linear: None }) };
        let mut linear =
            StridedLayout { offset: layout.offset, shape: sizes.into(), strides: Steps::from_elem(0, sizes.len()) };
        for (axis, row) in rows.iter().enumerate() {
            let indices =
                StridedLayout { offset: row[sizes.len()], shape: sizes.into(), strides: row[..sizes.len()].into() };
            indices.reach().into_iter().flatten().try_for_each(|end| layout.check_index(axis, end))?;
            for (sum, factor) in linear.strides.iter_mut().chain([&mut linear.offset]).zip(row) {
                *sum = sum.saturating_add(factor.saturating_mul(layout.strides[axis]));
            }
        }
        Ok(Self { layout, linear: Some(linear) })
    }

    pub(super) fn places(&self, map: &AffineMap, tile: &LoopTile) -> Result<Places> {
        if let Some(linear) = &self.linear {
            let offset = linear.offset_of(&tile.starts.iter().map(|&start| start as i64).collect::<Steps>())?;
            return Ok(Places::Strided(StridedLayout {
                offset,
                shape: tile.sizes.clone(),
                strides: linear.strides.clone(),
            }));
        }
        room_for(&tile.sizes, DType::I64)?;
        let offset = |point: LoopTile| {
            let point: Steps = point.starts.iter().map(|&start| start as i64).collect();
            Ok(self.layout.offset_of(&apply_map(map, &point)?)? as usize)
        };
        let points = TileGrid::new(tile.clone(), Shape::from_elem(1, tile.sizes.len()));
        points.map(offset).collect::<Result<_>>().map(Places::Listed)
    }
}

pub(super) struct LoopDomain {
    pub sizes: Shape,
    pub operands: Vec<Addressing>,
}

impl LoopDomain {
    pub(super) fn of(cx: &Cx, space: &IterationSpace) -> Result<Self> {
        let mut sizes = vec![None; space.reduces.len()];
        let mut layouts = Vec::new();
        for (operand, map) in space.maps.iter().enumerate() {
            let shape = cx.shape_of(operand)?;
            ensure!(
                shape.len() == map.results.len(),
                "operand {operand} is {}, which {map} does not fit",
                shape_text(shape)
            );
            for (index, &size) in
                map.results.iter().zip(shape).filter_map(|(it, size)| Some((it.as_dimension()?, size)))
            {
                let known = *sizes[index].get_or_insert(size);
                if known != size {
                    let what = format!(
                        "loop {index} has {known} iterations, but operand {operand} has {size} elements along it"
                    );
                    return Err(Error::UndefinedBehaviour(what));
                }
            }
            let view = cx.operand(operand)?.as_buffer();
            layouts.push(view.map_or_else(|| StridedLayout::dense(shape), |view| view.layout.clone()));
        }
        let sizes: Shape =
            sizes.into_iter().collect::<Option<_>>().ok_or_else(|| invalid!("no operand gives a loop its size"))?;
        let operands = layouts.into_iter().zip(&space.maps).map(|(layout, map)| Addressing::new(layout, map, &sizes));
        Ok(Self { operands: operands.collect::<Result<_>>()?, sizes })
    }

    /// Whether two operands in one allocation may meet in an element at different points, so that order matters.
    pub(super) fn may_collide(&self, a: usize, b: usize, reduces: bool) -> bool {
        let [a, b] = [a, b].map(|operand| &self.operands[operand]);
        let overlap = a.layout.reach().zip(b.layout.reach()).is_some_and(|(a, b)| a[0] <= b[1] && b[0] <= a[1]);
        overlap && (reduces || a.linear.is_none() || a.linear != b.linear)
    }
}
