//! Runs a structured op a tile of its loops at a time, with tiles as large as its body and its operands allow.

use std::sync::Arc;

use super::body::BodyFacts;
use super::domain::{LoopDomain, LoopTile, TileGrid};
use super::product::depends_on;
use crate::dialects::op::*;
use crate::kernels::effort;
use crate::tensor::count;

/// The most lanes of a tile: few enough that a body's values stay in the cache.
const MOST_LANES: usize = 1 << 16;
/// The most elements of a factor or a result in one matrix product.
const MOST_MULTIPLIED: usize = 1 << 22;
/// With no more points than this, or no more in each result, sums keep the order of the loops, and so their rounding.
const IN_ORDER: [usize; 2] = [1 << 14, 16];
/// So few points are taken one by one when someone is watching.
const MOST_WATCHED: usize = 64;

#[derive(Clone, Copy, PartialEq)]
enum Pace {
    /// One point at a time, as the loops would.
    Point,
    /// The body runs on vectors, for points that write different elements.
    Lanes,
    /// The body gives its terms alone, for all points of a tile, and a kernel joins them.
    Terms,
    /// A kernel stands in for the body.
    Product,
}

pub(super) fn start(cx: &mut Cx) -> Result<Next> {
    let body = cx.prepared(&[], || BodyFacts::of(cx.op))?;
    let domain = LoopDomain::of(cx, &body.space)?;
    if let Some(blank) = body.reads_blank.filter(|_| !body.chooses && count(&domain.sizes) > 0) {
        let blank = cx.op.module().op(blank);
        let what = format!("it reads the uninitialized elements of the {} at line {}", blank.name(), blank.line());
        return Err(Error::Poison(what));
    }
    let pace = choose_pace(cx, &body, &domain)?;
    let whole = LoopTile { starts: Shape::from_elem(0, domain.sizes.len()), sizes: domain.sizes.clone() };
    let grids = vec![(TileGrid::new(whole, tile_sizes(pace, &body, &domain.sizes)), pace)];
    let outputs = cx.operands_from(body.space.inputs).into();
    Next::start(Sweep { body, domain: Arc::new(domain), outputs, grids, waiting: None, tiles: 0 })
}

fn choose_pace(cx: &Cx, body: &BodyFacts, domain: &LoopDomain) -> Result<Pace> {
    let points = count(&domain.sizes);
    let reduced = domain.sizes.iter().zip(&body.space.reduces).filter(|&(_, &reduces)| reduces);
    let rounds = count(&reduced.map(|(&size, _)| size).collect::<Shape>());
    let buffer = |operand: usize| cx.operands[operand].as_buffer();
    let mut is_ordered = !body.takes_lanes;
    for (output, written) in (body.space.inputs..cx.operands.len()).filter_map(|it| Some((it, buffer(it)?.id))) {
        let is_used = |other: usize| other != output && (body.reads[other] || other >= body.space.inputs);
        let mut sharing =
            (0..cx.operands.len()).filter(|&it| is_used(it) && buffer(it).is_some_and(|it| it.id == written));
        is_ordered |= sharing.any(|other| domain.may_collide(output, other, rounds > 1));
        is_ordered |=
            body.tables.iter().any(|&it| cx.get(it).and_then(Datum::as_buffer).is_none_or(|it| it.id == written));
    }
    let is_spelled = !body.only_moves && cx.op.children().all(|op| !op.is_implicit());
    if is_ordered || cx.mode.is_watched && is_spelled && points <= MOST_WATCHED {
        return Ok(Pace::Point);
    }
    if points <= IN_ORDER[0] || rounds <= IN_ORDER[1] || body.combiners.is_none() {
        return Ok(Pace::Lanes);
    }
    for view in (0..cx.operands.len()).filter(|&operand| body.reads[operand]).filter_map(buffer) {
        if cx.live(view, "reads")?.holes(&view.places())?.is_some() {
            return Ok(Pace::Lanes);
        }
    }
    Ok(if body.factors.is_some() { Pace::Product } else { Pace::Terms })
}

/// Halves the outermost loops until all that a tile takes or gives is small enough.
fn tile_sizes(pace: Pace, body: &BodyFacts, whole: &[usize]) -> Shape {
    let is_single = |index: usize| pace == Pace::Point || pace == Pace::Lanes && body.space.reduces[index];
    let mut sizes: Shape = (0..whole.len()).map(|index| if is_single(index) { 1 } else { whole[index] }).collect();
    let loops_of = |operand: usize| (0..whole.len()).filter(|&it| depends_on(&body.space.maps[operand], it)).collect();
    let (parts, most): (Vec<Shape>, _) = match body.factors.as_ref().filter(|_| pace == Pace::Product) {
        Some(factors) => {
            (factors.operands.into_iter().chain([body.space.inputs]).map(loops_of).collect(), MOST_MULTIPLIED)
        }
        None => (vec![(0..whole.len()).collect()], MOST_LANES),
    };
    for loops in parts {
        for &index in &loops {
            while sizes[index] > 1 && count(&loops.iter().map(|&it| sizes[it]).collect::<Shape>()) > most {
                sizes[index] = sizes[index].div_ceil(2);
            }
        }
    }
    sizes
}

/// A tile whose body is running.
#[derive(Clone)]
struct RunningTile {
    tile: LoopTile,
    pace: Pace,
    /// The lanes that took an element without a value.
    holes: Option<Holes>,
    notes: NoteMark,
}

#[derive(Clone)]
struct Sweep {
    body: Arc<BodyFacts>,
    domain: Arc<LoopDomain>,
    /// The `outs`, as far as they have been written.
    outputs: Values,
    /// The tiles still to come. A second grid takes one tile of the first point by point.
    grids: Vec<(TileGrid, Pace)>,
    waiting: Option<RunningTile>,
    tiles: u64,
}

impl Sweep {
    fn read(&self, cx: &mut Cx, operand: usize, tile: &LoopTile, shape: &[usize]) -> Result<Cells> {
        let places = self.domain.operands[operand].places(&self.body.space.maps[operand], tile)?;
        match operand.checked_sub(self.body.space.inputs).map_or(&cx.operands[operand], |output| &self.outputs[output])
        {
            Datum::Buffer(view) => cx.load(view, &places, shape),
            other => places.read(other.tensor()?, shape).map(Cells::from),
        }
    }

    /// A vector for the tile's points, or a scalar if they all take the same element.
    fn read_lanes(&self, cx: &mut Cx, operand: usize, tile: &LoopTile) -> Result<Cells> {
        let taken = tile.along(|index| depends_on(&self.body.space.maps[operand], index));
        match count(&taken.sizes) {
            1 => self.read(cx, operand, &taken, &[]),
            _ => self.read(cx, operand, tile, &[count(&tile.sizes)]),
        }
    }

    fn write(
        &mut self,
        cx: &mut Cx,
        output: usize,
        tile: &LoopTile,
        datum: &Datum,
        holes: Option<Holes>,
    ) -> Result<()> {
        let operand = self.body.space.inputs + output;
        let places = self.domain.operands[operand].places(&self.body.space.maps[operand], tile)?;
        let tensor = match (datum, &self.outputs[output]) {
            (Datum::Unknown(_), Datum::Buffer(view)) => return cx.store_datum(view, &places, datum),
            _ => datum.tensor()?,
        };
        let tensor =
            if tensor.len() == places.len() { tensor.clone() } else { kernels::broadcast_to(tensor, &[places.len()])? };
        match &mut self.outputs[output] {
            Datum::Buffer(view) => cx.store(view, &places, &Cells { tensor, holes }),
            Datum::Tensor(target) => places.write(target, &cx.defined(Cells { tensor, holes })?),
            other => Err(invalid!("it cannot write to {other}")),
        }
    }

    /// Joins an output with what a tile adds to it, which has an element for each point of the loops that it keeps.
    fn accumulate(
        &mut self,
        cx: &mut Cx,
        output: usize,
        tile: &LoopTile,
        combiner: Binary,
        part: &Tensor,
    ) -> Result<()> {
        let kept = tile.along(|index| !self.body.space.reduces[index]);
        let total = self.read(cx, self.body.space.inputs + output, &kept, part.shape())?;
        let joined = kernels::binary(combiner, &total.tensor, part)?;
        self.write(cx, output, &kept, &joined.into(), total.holes)
    }

    fn multiply(&mut self, cx: &mut Cx, tile: &LoopTile) -> Result<()> {
        let body = self.body.clone();
        let mut arguments = Values::new();
        for (operand, map) in body.space.maps[..body.space.inputs].iter().enumerate() {
            let shape: Shape =
                (0..tile.sizes.len()).filter(|&it| depends_on(map, it)).map(|it| tile.sizes[it]).collect();
            let read = || Ok(self.read(cx, operand, &tile.along(|it| depends_on(map, it)), &shape)?.tensor.into());
            arguments.push(body.reads[operand].then(read).unwrap_or(Ok(Datum::None))?);
        }
        let dtype = self.dtype(cx, 0)?;
        let sum = body.factors.as_ref().ok_or_else(|| invalid!("it is no product"))?.sum(cx, arguments, dtype)?;
        self.accumulate(cx, 0, tile, Binary::Add, &sum)
    }

    fn dtype(&self, cx: &Cx, output: usize) -> Result<DType> {
        let operand = cx.operand(self.body.space.inputs + output)?;
        operand.as_buffer().map_or_else(|| Ok(operand.tensor()?.dtype()), |view| Ok(view.dtype))
    }

    /// For a body without ops. What holds no value is moved like the rest.
    fn move_elements(&mut self, cx: &mut Cx, tile: &LoopTile) -> Result<()> {
        let mut moved = Vec::new();
        for yielded in cx.op.children().flat_map(Op::operands) {
            moved.push(match cx.op.arguments().position(|argument| argument == yielded) {
                Some(operand) => self.read_lanes(cx, operand, tile).map(|it| (it.tensor.into(), it.holes))?,
                None => {
                    (cx.get(yielded.id()).cloned().ok_or_else(|| unsupported!("a use of an undefined value"))?, None)
                }
            });
        }
        ensure!(
            moved.len() == self.outputs.len(),
            "its region gives {} results, not {}",
            moved.len(),
            self.outputs.len()
        );
        moved
            .into_iter()
            .enumerate()
            .try_for_each(|(output, (datum, holes))| self.write(cx, output, tile, &datum, holes))
    }

    fn take_apart(&mut self, tile: LoopTile) {
        let points = Shape::from_elem(1, tile.sizes.len());
        self.grids.push((TileGrid::new(tile, points), Pace::Point));
    }

    /// Asks for the body to be run on a tile, unless it is to be taken apart first.
    fn begin(&mut self, cx: &mut Cx, tile: LoopTile, pace: Pace) -> Result<Option<Next>> {
        let body = self.body.clone();
        let mut arguments = Values::new();
        let mut tainted: Option<Holes> = None;
        for operand in 0..cx.op.arguments().len().min(cx.operands.len()) {
            let joined =
                operand.checked_sub(body.space.inputs).zip(body.combiners.as_ref()).filter(|_| pace == Pace::Terms);
            let contents = match joined {
                _ if !body.reads[operand] => {
                    arguments.push(Datum::None);
                    continue;
                }
                // From the value that changes nothing, the body yields its term.
                Some((output, combiners)) => {
                    kernels::reduce(combiners[output], &Tensor::zeros(self.dtype(cx, output)?, &[0])?, &[0], None)?
                        .into()
                }
                None => self.read_lanes(cx, operand, &tile)?,
            };
            arguments.push(match contents.holes {
                Some(holes) if pace == Pace::Point => Datum::Unknown(cx.cause_of(&holes.lack)),
                Some(_) if body.chooses => {
                    self.take_apart(tile);
                    return Ok(None);
                }
                Some(holes) => {
                    let lack = Lack::Unknown(cx.cause_of(&holes.lack));
                    let all = tainted.get_or_insert_with(|| Holes { flags: vec![false; count(&tile.sizes)], lack });
                    all.flags.iter_mut().zip(holes.flags.iter().cycle()).for_each(|(all, is_hole)| *all |= is_hole);
                    contents.tensor.into()
                }
                None => contents.tensor.into(),
            });
        }
        for &(value, index) in body.indices.iter().filter(|&&(_, index)| index < tile.sizes.len()) {
            cx.set(value, Some(tile.indices(index)?.into()));
        }
        self.waiting = Some(RunningTile { tile, pace, holes: tainted, notes: cx.world.note_mark() });
        Ok(Some(Next::Lanes(cx.region(0)?, arguments)))
    }

    fn finish(&mut self, cx: &mut Cx, running: RunningTile, answer: &[Datum]) -> Result<()> {
        let RunningTile { tile, pace, holes, notes } = running;
        ensure!(
            answer.len() == self.outputs.len(),
            "its region gives {} results, not {}",
            answer.len(),
            self.outputs.len()
        );
        // Poison is known only of a whole vector, and the lanes that have it may not be those that count.
        let is_unknown = answer.iter().any(|datum| datum.known().is_err());
        if is_unknown && pace != Pace::Point && cx.op.descendants().any(|op| cx.world.poison(op.id()).is_some()) {
            cx.world.forget_notes_since(notes);
            self.take_apart(tile);
            return Ok(());
        }
        let body = self.body.clone();
        for (output, datum) in answer.iter().enumerate() {
            let Some(combiners) = body.combiners.as_ref().filter(|_| pace == Pace::Terms) else {
                self.write(cx, output, &tile, datum, holes.clone())?;
                continue;
            };
            let terms = kernels::broadcast_to(datum.tensor()?, &[count(&tile.sizes)])?.reshaped(&tile.sizes)?;
            let axes: Shape = (0..tile.sizes.len()).filter(|&index| body.space.reduces[index]).collect();
            self.accumulate(
                cx,
                output,
                &tile,
                combiners[output],
                &kernels::reduce(combiners[output], &terms, &axes, None)?,
            )?;
        }
        Ok(())
    }
}

impl Control for Sweep {
    fn resume(&mut self, cx: &mut Cx, answer: Values) -> Result<Next> {
        if let Some(running) = self.waiting.take() {
            self.finish(cx, running, &answer)?;
        }
        while let Some((grid, pace)) = self.grids.last_mut() {
            let pace = *pace;
            let Some(tile) = grid.next() else {
                self.grids.pop();
                continue;
            };
            self.tiles += 1;
            effort::spend(&[effort::ELEMENT, cx.operands.len(), 16])?;
            if self.body.only_moves {
                self.move_elements(cx, &tile)?;
            } else if pace == Pace::Product {
                self.multiply(cx, &tile)?;
            } else if let Some(request) = self.begin(cx, tile, pace)? {
                return Ok(request);
            }
        }
        self.outputs.retain(|output| output.as_buffer().is_none());
        Ok(Next::Done(std::mem::take(&mut self.outputs)))
    }

    fn iteration(&self) -> Option<u64> {
        self.tiles.checked_sub(1)
    }
}
