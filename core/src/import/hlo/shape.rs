//! Shapes with their layouts, such as `(f32[3,<=4]{0,1}, token[])`, and the MLIR types that they are.

use std::fmt;
use std::rc::Rc;

use super::scanner::{HloFault, MOST_DEPTH, Scanned, Scanner};
use crate::ir::FloatKind;

const TOKEN: &str = "!stablehlo.token";

#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Primitive {
    Pred,
    Signed(u8),
    Unsigned(u8),
    Float(FloatKind),
    Complex(FloatKind),
    Token,
}

impl Primitive {
    fn named(name: &str) -> Option<Self> {
        let bits = || name[1..].parse().ok().filter(|bits: &u8| bits.is_power_of_two() && *bits <= 64);
        Some(match name {
            "pred" => Self::Pred,
            "token" | "opaque" => Self::Token,
            "c64" => Self::Complex(FloatKind::F32),
            "c128" => Self::Complex(FloatKind::F64),
            _ if name.starts_with('s') => Self::Signed(bits()?),
            _ if name.starts_with('u') => Self::Unsigned(bits()?),
            _ => Self::Float(
                FloatKind::from_name(name)
                    .or_else(|| FloatKind::from_name(&format!("f{}", name.strip_prefix('f')?.to_uppercase())))?,
            ),
        })
    }
}

impl fmt::Display for Primitive {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::Pred => f.write_str("i1"),
            Self::Signed(bits) => write!(f, "i{bits}"),
            Self::Unsigned(bits) => write!(f, "ui{bits}"),
            Self::Float(kind) => f.write_str(kind.name()),
            Self::Complex(kind) => write!(f, "complex<{}>", kind.name()),
            Self::Token => f.write_str(TOKEN),
        }
    }
}

#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Extent {
    Fixed(i64),
    AtMost(i64),
    Unknown,
}

#[derive(Clone, Default)]
pub(super) struct MemoryLayout {
    /// The axes from the one that varies fastest; `None` where that is from the last to the first.
    pub order: Option<Vec<i64>>,
    pub tiles: Vec<Vec<i64>>,
    /// As written, if it says anything.
    pub text: String,
}

pub(super) struct HloArray {
    pub element: Primitive,
    pub extents: Vec<Extent>,
    pub layout: MemoryLayout,
    /// In MLIR.
    pub ty: String,
}

impl HloArray {
    pub(super) fn new(element: Primitive, extents: Vec<Extent>, layout: MemoryLayout) -> Rc<Self> {
        let bound = |extent: &Extent| if let Extent::AtMost(bound) = extent { bound.to_string() } else { "?".into() };
        let size = |extent: &Extent| if let Extent::Fixed(size) = extent { format!("{size}x") } else { "?x".into() };
        let sizes: String = extents.iter().map(size).collect();
        let ty = match element {
            Primitive::Token => TOKEN.into(),
            _ if extents.iter().any(|extent| matches!(extent, Extent::AtMost(_))) => {
                let bounds: Vec<_> = extents.iter().map(bound).collect();
                format!("tensor<{sizes}{element}, #stablehlo.bounds<{}>>", bounds.join(", "))
            }
            _ => format!("tensor<{sizes}{element}>"),
        };
        Rc::new(Self { element, extents, layout, ty })
    }

    pub(super) fn fixed(element: Primitive, sizes: &[i64]) -> Rc<Self> {
        Self::new(element, sizes.iter().map(|&size| Extent::Fixed(size)).collect(), MemoryLayout::default())
    }

    pub(super) fn token() -> Self {
        Self { element: Primitive::Token, extents: Vec::new(), layout: MemoryLayout::default(), ty: TOKEN.into() }
    }

    /// With the bound of a dynamic one.
    pub(super) fn sizes(&self) -> Option<Vec<i64>> {
        let size = |extent: &Extent| match *extent {
            Extent::Fixed(size) | Extent::AtMost(size) => Some(size),
            Extent::Unknown => None,
        };
        self.extents.iter().map(size).collect()
    }

    pub(super) fn minor_to_major(&self) -> Vec<i64> {
        self.layout.order.clone().unwrap_or_else(|| (0..self.extents.len() as i64).rev().collect())
    }
}

#[derive(Clone)]
pub(super) enum HloShape {
    Array(Rc<HloArray>),
    Tuple(Rc<[HloShape]>),
}

impl Default for HloShape {
    fn default() -> Self {
        Self::Tuple([].into())
    }
}

impl HloShape {
    pub(super) fn read(scanner: &mut Scanner) -> Scanned<Self> {
        Self::read_nested(scanner, 0)
    }

    pub(super) fn is_next(scanner: &Scanner) -> bool {
        let mut ahead = *scanner;
        ahead.sees("(")
            || !ahead.sees("%") && ahead.name().is_ok_and(|name| ahead.sees("[") || name == "b" && ahead.touches("("))
    }

    fn read_nested(scanner: &mut Scanner, depth: usize) -> Scanned<Self> {
        if depth > MOST_DEPTH {
            return Err(scanner.fault(format!("these tuples nest past the limit of {MOST_DEPTH}; flatten them")));
        }
        if scanner.sees("(") {
            return Ok(Self::Tuple(scanner.list(["(", ")"], |scanner| Self::read_nested(scanner, depth + 1))?.into()));
        }
        // A buffer is shown as the array that it holds.
        if scanner.eat("b(") {
            let held = Self::read_nested(scanner, depth + 1)?;
            return scanner.expect(")").map(|()| held);
        }
        let element = scanner.attempt(|scanner| Primitive::named(scanner.name().ok()?));
        let element = element.ok_or_else(|| scanner.expected("an element type such as `f32`"))?;
        let extents = scanner.list(["[", "]"], extent)?;
        let layout = layout(scanner, extents.len())?;
        Ok(Self::Array(HloArray::new(element, extents, layout)))
    }

    pub(super) fn array(&self) -> Option<&Rc<HloArray>> {
        if let Self::Array(array) = self { Some(array) } else { None }
    }

    pub(super) fn elements(&self) -> &[Self] {
        if let Self::Tuple(elements) = self { elements } else { &[] }
    }

    /// Its arrays, from left to right.
    pub(super) fn arrays(&self) -> Vec<Rc<HloArray>> {
        match self {
            Self::Array(array) => vec![array.clone()],
            Self::Tuple(elements) => elements.iter().flat_map(Self::arrays).collect(),
        }
    }

    /// Whether both are the same but for their layouts, and for which sizes are dynamic.
    pub(super) fn is_like(&self, other: &Self) -> bool {
        match (self, other) {
            (Self::Array(a), Self::Array(b)) => {
                a.element == b.element && a.sizes().zip(b.sizes()).is_none_or(|(a, b)| a == b)
            }
            (Self::Tuple(a), Self::Tuple(b)) => a.len() == b.len() && a.iter().zip(&**b).all(|(a, b)| a.is_like(b)),
            _ => false,
        }
    }

    pub(super) fn ty(&self) -> String {
        match self {
            Self::Array(array) => array.ty.clone(),
            Self::Tuple(elements) => format!("tuple<{}>", elements.iter().map(Self::ty).collect::<Vec<_>>().join(", ")),
        }
    }
}

fn extent(scanner: &mut Scanner) -> Scanned<Extent> {
    if scanner.eat("?") {
        return Ok(Extent::Unknown);
    }
    let kind = if scanner.eat("<=") { Extent::AtMost } else { Extent::Fixed };
    let size = scanner.attempt(|scanner| scanner.integer().ok().filter(|size| *size >= 0));
    size.map(kind).ok_or_else(|| scanner.expected("a size"))
}

/// `{1,0}`, or with tiles and more after a colon: `{1,0:T(8,128)(2,1)S(1)}`.
fn layout(scanner: &mut Scanner, rank: usize) -> Scanned<MemoryLayout> {
    let mut ahead = *scanner;
    // After a signature, a brace opens the computation.
    if !ahead.eat("{") || !ahead.rest().starts_with(|next: char| next.is_ascii_digit() || ":}".contains(next)) {
        return Ok(MemoryLayout::default());
    }
    let start = scanner.start();
    let written = scanner.rest();
    let inside = scanner.balanced()?;
    let mut order = Vec::new();
    while !ahead.sees(":") && !ahead.sees("}") {
        order.push(ahead.integer()?);
        ahead.eat(",");
    }
    let mut sorted = order.clone();
    sorted.sort_unstable();
    if !sorted.into_iter().eq(0..rank as i64) {
        return Err(HloFault::new(start, format!("this layout does not name each of {rank} axes once")));
    }
    let has_more = ahead.eat(":");
    let mut tiles = Vec::new();
    while ahead.start() < inside.end() {
        let is_tiling = ahead.take_while(|byte| byte.is_ascii_alphabetic() || b"#*".contains(&byte)) == "T";
        if !ahead.sees("(") {
            return Err(ahead.expected("a part of a layout, such as `T(8,128)`"));
        }
        while ahead.sees("(") {
            // `*` joins an axis to the next.
            let size = |scanner: &mut Scanner| if scanner.eat("*") { Ok(0) } else { scanner.integer() };
            if is_tiling { tiles.push(ahead.list(["(", ")"], size)?) } else { _ = ahead.balanced()? }
        }
    }
    let order = Some(order).filter(|order| !order.iter().rev().is_sorted());
    let text = if order.is_some() || has_more { written[..scanner.at - start].into() } else { String::new() };
    Ok(MemoryLayout { order, tiles, text })
}
