//! The loops that a structured op of linalg stands for, whether it spells them or is known by its name.

use super::facts::{Purpose, Touch};
use crate::ir::{AffineExpr, AffineMap, AffineOperator, AffineTerm, Attr, Op};

/// Each product's loops, and those that index its two factors and its result.
const PRODUCTS: &[(&str, [&str; 4])] = &[
    ("matmul", ["mnk", "mk", "kn", "mn"]),
    ("matmul_transpose_a", ["mnk", "km", "kn", "mn"]),
    ("matmul_transpose_b", ["mnk", "mk", "nk", "mn"]),
    ("batch_matmul", ["bmnk", "bmk", "bkn", "bmn"]),
    ("batch_matmul_transpose_a", ["bmnk", "bkm", "bkn", "bmn"]),
    ("batch_matmul_transpose_b", ["bmnk", "bmk", "bnk", "bmn"]),
    ("batch_reduce_matmul", ["bmnk", "bmk", "bkn", "mn"]),
    ("matvec", ["mk", "mk", "k", "m"]),
    ("vecmat", ["nk", "k", "kn", "n"]),
    ("batch_matvec", ["bmk", "bmk", "bk", "bm"]),
    ("batch_vecmat", ["bnk", "bk", "bkn", "bn"]),
    ("dot", ["k", "k", "k", ""]),
    ("mmt4d", ["mnkMNK", "mkMK", "nkNK", "mnMN"]),
    ("batch_mmt4d", ["bmnkMNK", "bmkMK", "bnkNK", "bmnMN"]),
];
/// The letters of a layout that a window slides along.
const SPATIAL: &str = "dhw";

/// The body runs at each point of a box, on the element of each operand that its map picks.
#[derive(Clone, Debug)]
pub(crate) struct IterationSpace {
    /// One for each operand.
    pub(crate) maps: Vec<AffineMap>,
    /// How many of the operands are `ins`.
    pub(crate) inputs: usize,
    /// For each loop, whether some output lacks it, so that its iterations meet in one element.
    pub(crate) reduces: Vec<bool>,
}

fn picking(loops: &str, picked: &str) -> AffineMap {
    AffineMap::picking(loops.len(), picked.chars().filter_map(|letter| loops.find(letter)))
}

impl Op<'_> {
    /// Whether it is an op of linalg with `ins`, `outs` and a body.
    pub(crate) fn is_structured(self) -> bool {
        self.facts().touch == Touch::WritesOutputs && self.sole_block().is_some()
    }

    pub(crate) fn is_loop_index(self) -> bool {
        self.facts().purpose == Purpose::LoopIndex
    }

    /// `None` for any other op, and for one whose maps do not fit its operands.
    pub(crate) fn iteration_space(self) -> Option<IterationSpace> {
        let maps = self.is_structured().then(|| self.indexing_maps())??;
        let loops = maps.first()?.dimensions;
        let fits = |(map, operand): (&AffineMap, crate::ir::Value)| {
            let rank = operand.ty().shape().map_or(0, <[i64]>::len);
            map.dimensions == loops && map.symbols == 0 && map.results.len() == rank
        };
        if maps.len() != self.own_operands().len() || !maps.iter().zip(self.own_operands()).all(fits) {
            return None;
        }
        let inputs = self.first_output();
        let has = |map: &AffineMap, index| map.results.iter().any(|result| result.as_dimension() == Some(index));
        let reduces = (0..loops).map(|index| !maps[inputs..].iter().all(|map| has(map, index))).collect();
        Some(IterationSpace { maps, inputs, reduces })
    }

    /// Whether a structured op looks at the elements of an operand, rather than at its shape alone.
    pub(crate) fn reads_elements(self, operand: usize) -> bool {
        self.arguments().nth(operand).is_some_and(|element| element.uses().len() > 0)
    }

    fn indexing_maps(self) -> Option<Vec<AffineMap>> {
        if let Some(maps) = self.attr("indexing_maps") {
            return maps.as_array()?.iter().map(|map| map.as_affine().cloned()).collect();
        }
        let ranks: Vec<usize> = self.own_operands().map(|it| it.ty().shape().map_or(0, <[i64]>::len)).collect();
        let loops = *ranks.iter().max()?;
        let name = self.short_name();
        let product = PRODUCTS.iter().find(|(known, _)| *known == name.trim_start_matches("quantized_"));
        let three = product.map(|(_, [loops, picked @ ..])| picked.map(|picked| picking(loops, picked)));
        if let Some([left, right, out]) = three.or_else(|| self.sliding_maps()) {
            let zero_points = vec![AffineMap::new(out.dimensions, Vec::new()); ranks.len().saturating_sub(3)];
            return Some([vec![left, right], zero_points, vec![out]].concat());
        }
        let whole = AffineMap::picking(loops, 0..loops);
        if let Some(permutation) = self.attr("permutation") {
            let permutation = permutation.as_ints()?;
            let places = (0..loops as i64).filter_map(|axis| permutation.iter().position(|&it| it == axis));
            return Some(vec![AffineMap::picking(loops, places), whole]);
        }
        // What lacks the `dimensions` is the input of a broadcast, or the output of a reduction.
        let lacked = self.attr("dimensions").and_then(Attr::as_ints).unwrap_or_default();
        let map = |&rank: &usize| match rank {
            0 => AffineMap::new(loops, Vec::new()),
            _ if rank == loops => whole.clone(),
            _ => AffineMap::picking(loops, (0..loops).filter(|&axis| !lacked.contains(&(axis as i64)))),
        };
        Some(ranks.iter().map(map).collect())
    }

    /// Of a convolution or a pool, from the layouts in its name.
    fn sliding_maps(self) -> Option<[AffineMap; 3]> {
        let spatial = |layout: &str| layout.replace(|letter| !SPATIAL.contains(letter), "");
        let (input, window, out) = match *self.short_name().split('_').collect::<Vec<_>>() {
            ["conv", rank] => {
                let layout = &SPATIAL[["3d", "2d", "1d"].iter().position(|&known| known == rank)?..];
                (layout, layout.to_owned(), layout.to_owned())
            }
            ["conv", _, input, filter, ..] => (input, filter.to_owned(), input.replace('c', "f")),
            ["depthwise", _, _, input, filter, ..] => {
                (input, filter.to_owned(), format!("{input}{}", if filter.contains('m') { "m" } else { "" }))
            }
            ["pooling", input, ..] => (input, spatial(input), input.to_owned()),
            _ => return None,
        };
        // A capital is the place within the window.
        let window: String =
            window.chars().map(|it| if SPATIAL.contains(it) { it.to_ascii_uppercase() } else { it }).collect();
        let loops = out.clone() + &window.replace(|letter| out.contains(letter), "");
        let sliding = spatial(input);
        let index = |letter: char| {
            let own = AffineTerm::Dimension(loops.find(letter)?);
            let Some(axis) = sliding.find(letter) else { return Some(AffineExpr::of(&[own])) };
            let mut terms = Vec::new();
            let within = AffineTerm::Dimension(loops.find(letter.to_ascii_uppercase())?);
            for (term, steps) in [(own, "strides"), (within, "dilations")] {
                let step = self.attr(steps).map_or(Some(1), |steps| steps.as_ints()?.get(axis).copied())?;
                terms.push(term);
                if step != 1 {
                    terms.extend([AffineTerm::Constant(step), AffineTerm::Apply(AffineOperator::Mul)]);
                }
            }
            terms.push(AffineTerm::Apply(AffineOperator::Add));
            Some(AffineExpr::of(&terms))
        };
        let input = AffineMap::new(loops.len(), input.chars().map(index).collect::<Option<_>>()?);
        Some([input, picking(&loops, &window), picking(&loops, &out)])
    }
}
