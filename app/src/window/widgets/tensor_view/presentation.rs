//! The ways of showing a tensor's elements, and which suits it.

use mlirscope_core::tensor::{DType, Tensor};

use super::picture;
use super::ranking::ScoreRows;

/// A tensor of up to this many elements opens as a table, and a larger one as a heat map.
const MOST_TABULATED: usize = 256;

#[derive(Clone, Copy, PartialEq)]
pub(super) enum Presentation {
    Top,
    Picture,
    HeatMap,
    Table,
}

impl Presentation {
    pub(super) const ALL: [Self; 4] = [Self::Top, Self::Picture, Self::HeatMap, Self::Table];

    pub(super) fn title(self) -> &'static str {
        ["Top", "Picture", "Heat map", "Table"][self as usize]
    }

    pub(super) fn suits(self, tensor: &Tensor) -> bool {
        match self {
            Self::Top => ScoreRows::of(tensor).is_some(),
            Self::Picture => tensor.rank() > 2 && tensor.picture_count() > 0,
            Self::HeatMap => tensor.len() > 1 && tensor.dtype() != DType::String,
            Self::Table => true,
        }
    }

    pub(super) fn usual(tensor: &Tensor, is_result: bool) -> Self {
        let has_reals = tensor.dtype().is_float() || tensor.quant().is_some();
        match tensor.shape() {
            // A batch of one says that these are scores. A short vector alone may be anything.
            [1, (3..)] | [1, 1, 1, (3..)] | [(10..)] if is_result && has_reals => Self::Top,
            _ if picture::is_photo(tensor) => Self::Picture,
            _ if tensor.len() > MOST_TABULATED && Self::HeatMap.suits(tensor) => Self::HeatMap,
            _ => Self::Table,
        }
    }
}
