//! Types. Each keeps its text, with aliases expanded, beside what we understand of it.

use std::fmt;
use std::hash::{Hash, Hasher};
use std::sync::{Arc, LazyLock};

use super::{QuantType, Uniform};

/// The size of a `?` dimension.
pub const DYNAMIC: i64 = -1;

/// Cheap to clone. Two types are equal if their texts are, white space aside.
#[derive(Clone)]
pub struct Type(Arc<(Box<str>, TypeKind)>);

/// VHLO's versioned types have the kind of the builtin type that they stand for.
#[derive(Clone, Debug)]
pub(crate) enum TypeKind {
    Int {
        bits: u32,
        signedness: Signedness,
    },
    Index,
    Float(FloatKind),
    Complex(Type),
    Tensor(Shaped),
    MemRef(Shaped),
    Vector(Shaped),
    Tuple(Vec<Type>),
    Function {
        inputs: Vec<Type>,
        results: Vec<Type>,
    },
    None,
    Quant(QuantType),
    /// Such as `tf_type.resource`, with its parameters if they are all types.
    Dialect {
        name: Box<str>,
        parameters: Vec<Type>,
    },
    /// The text does not say.
    Unknown,
}

#[derive(Clone, Debug)]
pub struct Shaped {
    /// `None` if unranked; a dimension may be [`DYNAMIC`].
    pub(crate) shape: Option<Vec<i64>>,
    pub(crate) element: Type,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub(crate) enum Signedness {
    Signless,
    Signed,
    Unsigned,
}

macro_rules! float_kinds {
    ($($kind:ident $name:literal $bits:literal,)*) => {
        #[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
        pub enum FloatKind { $($kind),* }

        impl FloatKind {
            pub(crate) fn from_name(name: &str) -> Option<Self> {
                match name {
                    $($name => Some(Self::$kind),)*
                    _ => None,
                }
            }

            pub fn name(self) -> &'static str {
                match self { $(Self::$kind => $name),* }
            }

            pub(crate) fn bits(self) -> u32 {
                match self { $(Self::$kind => $bits),* }
            }
        }
    };
}

float_kinds! {
    F4E2M1FN "f4E2M1FN" 4,
    F6E2M3FN "f6E2M3FN" 6,
    F6E3M2FN "f6E3M2FN" 6,
    F8E3M4 "f8E3M4" 8,
    F8E4M3 "f8E4M3" 8,
    F8E4M3FN "f8E4M3FN" 8,
    F8E4M3FNUZ "f8E4M3FNUZ" 8,
    F8E4M3B11FNUZ "f8E4M3B11FNUZ" 8,
    F8E5M2 "f8E5M2" 8,
    F8E5M2FNUZ "f8E5M2FNUZ" 8,
    F8E8M0FNU "f8E8M0FNU" 8,
    BF16 "bf16" 16,
    F16 "f16" 16,
    TF32 "tf32" 19,
    F32 "f32" 32,
    F64 "f64" 64,
    F80 "f80" 80,
    F128 "f128" 128,
}

impl Type {
    pub(crate) fn new(text: impl Into<Box<str>>, kind: TypeKind) -> Self {
        Self(Arc::new((text.into(), kind)))
    }

    pub(crate) fn unknown() -> Self {
        static UNKNOWN: LazyLock<Type> = LazyLock::new(|| Type::new("?", TypeKind::Unknown));
        UNKNOWN.clone()
    }

    pub(crate) fn tensor(shape: Option<Vec<i64>>, element: Type) -> Self {
        let size = |&size: &i64| if size == DYNAMIC { "?x".into() } else { format!("{size}x") };
        let sizes: String = shape.as_ref().map_or("*x".into(), |shape| shape.iter().map(size).collect());
        Self::new(format!("tensor<{sizes}{element}>"), TypeKind::Tensor(Shaped { shape, element }))
    }

    pub fn text(&self) -> &str {
        &self.0.0
    }

    pub(crate) fn kind(&self) -> &TypeKind {
        &self.0.1
    }

    pub fn shaped(&self) -> Option<&Shaped> {
        match self.kind() {
            TypeKind::Tensor(shaped) | TypeKind::MemRef(shaped) | TypeKind::Vector(shaped) => Some(shaped),
            _ => None,
        }
    }

    /// The dimensions of a ranked tensor, memref or vector.
    pub fn shape(&self) -> Option<&[i64]> {
        self.shaped()?.shape.as_deref()
    }

    /// The strides and the offset of a memref with a `strided` layout; `None` for each that is dynamic.
    pub(crate) fn strides(&self) -> Option<(Vec<Option<i64>>, Option<i64>)> {
        let (_, layout) = self.text().split_once("strided<")?;
        let (strides, rest) = layout.trim_start().strip_prefix('[')?.split_once(']')?;
        let number = |text: &str| text.trim().parse().ok();
        let offset = rest.split_once('>')?.0.split_once(':').map_or(Some(0), |(_, offset)| number(offset));
        Some((strides.split(',').filter(|stride| !stride.trim().is_empty()).map(number).collect(), offset))
    }

    /// How many elements a static shape holds, saturating.
    pub fn element_count(&self) -> Option<u64> {
        let mut sizes = self.shape()?.iter();
        sizes.try_fold(1u64, |count, &size| Some(count.saturating_mul(size.try_into().ok()?)))
    }

    /// A shaped type's element, or else the type itself.
    pub(crate) fn element(&self) -> &Type {
        self.shaped().map_or(self, |shaped| &shaped.element)
    }

    /// The element's quantization, of any scheme.
    pub fn quant(&self) -> Option<&QuantType> {
        match self.element().kind() {
            TypeKind::Quant(quant) => Some(quant),
            _ => None,
        }
    }

    pub fn uniform(&self) -> Option<&Uniform> {
        match self.quant()? {
            QuantType::Uniform(uniform) => Some(uniform),
            _ => None,
        }
    }

    /// The name of a dialect type without its `!`, such as `tf_type.string`.
    pub(crate) fn dialect_name(&self) -> Option<&str> {
        match self.kind() {
            TypeKind::Dialect { name, .. } => Some(name),
            _ => None,
        }
    }

    /// True for a value that only orders ops and carries no data.
    pub fn is_control(&self) -> bool {
        matches!(self.dialect_name(), Some("tf_executor.control" | "tf_type.control" | "tfl.control" | "tfrt.chain"))
    }

    /// Tells types apart without reading their text: equal for clones of one type.
    pub(crate) fn identity(&self) -> usize {
        Arc::as_ptr(&self.0) as usize
    }

    fn significant_bytes(&self) -> impl Iterator<Item = u8> {
        self.text().bytes().filter(|byte| !byte.is_ascii_whitespace())
    }
}

impl PartialEq for Type {
    fn eq(&self, other: &Self) -> bool {
        self.identity() == other.identity()
            || self.text() == other.text()
            || self.significant_bytes().eq(other.significant_bytes())
    }
}

impl Eq for Type {}

impl Hash for Type {
    fn hash<H: Hasher>(&self, state: &mut H) {
        self.significant_bytes().for_each(|byte| state.write_u8(byte));
    }
}

impl fmt::Display for Type {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(self.text())
    }
}

impl fmt::Debug for Type {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(self.text())
    }
}
