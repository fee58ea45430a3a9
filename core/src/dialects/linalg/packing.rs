//! Cutting a tensor into tiles that each lie together, and joining them again.

use crate::dialects::op::*;
use crate::tensor::shape_text;

pub(in crate::dialects) const PACK: OpDef = OpDef::many("pack", pack).writing();
pub(in crate::dialects) const UNPACK: OpDef = OpDef::many("unpack", unpack).writing();

/// How a packed shape comes from a plain one.
struct Packing {
    /// The plain shape, grown to whole tiles.
    padded: Shape,
    /// That, with each tiled axis split in two.
    split: Shape,
    /// The axis of `split` that each packed axis is.
    order: Shape,
}

impl Packing {
    fn of(cx: &Cx, plain: &[usize], packed: &[usize]) -> Result<Self> {
        let rank = plain.len();
        let tiled = cx.sizes("inner_dims_pos")?;
        let outer = crate::tensor::to_shape(&cx.ints_or("outer_dims_perm", &Vec::from_iter(0..rank as i64))?)?;
        kernels::other_axes(&tiled, rank)?;
        let fits = kernels::other_axes(&outer, rank)?.is_empty() && packed.len() == rank + tiled.len();
        let misfit = || invalid!("{} is no packing of {}", shape_text(packed), shape_text(plain));
        fits.then_some(()).ok_or_else(misfit)?;
        let mut packing = Self { padded: Shape::new(), split: Shape::new(), order: Shape::from_elem(0, packed.len()) };
        for (axis, place) in kernels::inverse_permutation(&outer).into_iter().enumerate() {
            let inner = tiled.iter().position(|&it| it == axis).map(|position| rank + position);
            for part in [place].into_iter().chain(inner) {
                packing.order[part] = packing.split.len();
                packing.split.push(packed[part]);
            }
            packing.padded.push(packed[place].saturating_mul(inner.map_or(1, |part| packed[part])));
        }
        plain.iter().zip(&packing.padded).all(|(size, padded)| size <= padded).then_some(packing).ok_or_else(misfit)
    }
}

fn pack(cx: &mut Cx) -> Result<Values> {
    let mut source = cx.elements(0)?;
    let Packing { padded, split, order } = Packing::of(cx, source.shape(), cx.shape_of(1)?)?;
    if source.shape() != &padded[..] {
        let dynamic = cx.ints("static_inner_tiles")?.iter().filter(|&&size| size == i64::MIN).count();
        if cx.operands.len() <= 2 + dynamic {
            return Err(Error::UndefinedBehaviour("the tiles do not divide it, and it has no padding value".into()));
        }
        let edges: Vec<_> = source.shape().iter().zip(&padded).map(|(size, to)| [0, (to - size) as i64, 0]).collect();
        source = kernels::pad(&source, cx.tensor(2)?, &edges)?;
    }
    cx.deliver(1, kernels::transpose(&source.reshaped(&split)?, &order)?.into())
}

fn unpack(cx: &mut Cx) -> Result<Values> {
    let source = cx.elements(0)?;
    let plain = cx.shape_of(1)?;
    let Packing { padded, order, .. } = Packing::of(cx, plain, source.shape())?;
    let whole = kernels::transpose(&source, &kernels::inverse_permutation(&order))?.reshaped(&padded)?;
    cx.deliver(1, kernels::slice(&whole, &Shape::from_elem(0, plain.len()), plain)?.into())
}
