//! The `data_format`, strides and padding of ops on images.

use super::operands::*;

#[derive(Clone, Copy)]
pub(super) struct DataFormat {
    channels_first: bool,
}

impl DataFormat {
    pub(super) fn of(cx: &Cx) -> Result<Self> {
        let formats = ["NHWC", "NCHW", "NDHWC", "NCDHW", "CHANNELS_LAST", "CHANNELS_FIRST"];
        Ok(Self { channels_first: choice(cx, "data_format", &formats)? % 2 == 1 })
    }

    pub(super) fn channel_axis(self, rank: usize) -> usize {
        if self.channels_first && rank > 1 { 1 } else { rank.saturating_sub(1) }
    }

    /// One item for each axis, reordered so that the channels' comes last.
    pub(super) fn reorder<T: Copy>(self, items: &[T]) -> Vec<T> {
        let (mut items, from) = (items.to_vec(), self.channel_axis(items.len()));
        if from < items.len() {
            items[from..].rotate_left(1);
        }
        items
    }

    pub(super) fn channels_last(self, tensor: &Tensor) -> Result<Tensor> {
        kernels::transpose(tensor, &self.reorder(&(0..tensor.rank()).collect::<Shape>()))
    }

    /// Undoes [`Self::channels_last`].
    pub(super) fn restore(self, tensor: &Tensor) -> Result<Tensor> {
        let mut axes: Shape = (0..tensor.rank()).collect();
        if tensor.rank() > 0 {
            axes[self.channel_axis(tensor.rank())..].rotate_right(1);
        }
        kernels::transpose(tensor, &axes)
    }

    /// Shapes one value for each channel so that it broadcasts over a tensor of this rank.
    pub(super) fn per_channel(self, values: &Tensor, rank: usize) -> Result<Tensor> {
        let mut shape = Shape::from_elem(1, rank.max(1) - self.channel_axis(rank));
        shape[0] = values.len();
        values.reshaped(&shape)
    }

    /// All axes but the channels'.
    pub(super) fn other_axes(self, rank: usize) -> Vec<i64> {
        (0..rank as i64).filter(|&axis| axis != self.channel_axis(rank) as i64).collect()
    }
}

/// A window for each axis of `shape`, in its own order, padded as the op's attributes say.
pub(super) fn windows(
    cx: &Cx,
    shape: &[usize],
    sizes: &[i64],
    strides: &[i64],
    dilations: &[i64],
) -> Result<Vec<Window>> {
    let rank = shape.len();
    let [sizes, strides, dilations] = [sizes, strides, dilations].map(crate::tensor::to_shape);
    let (sizes, strides, dilations) = (sizes?, strides?, dilations?);
    let fits = [&sizes, &strides, &dilations].iter().all(|list| list.len() == rank && !list.contains(&0));
    ensure!(fits, "the window needs {rank} positive sizes, strides and dilations for {}", shape_text(shape));
    let plain =
        |at: usize| Window { size: sizes[at], stride: strides[at], dilation: dilations[at], ..Window::default() };
    Ok(match choice(cx, "padding", &["VALID", "SAME", "EXPLICIT"])? {
        0 => (0..rank).map(plain).collect(),
        1 => (0..rank).map(|axis| plain(axis).padded_same(shape[axis])).collect(),
        _ => {
            let edges = array::edge_pairs(&int_list(DType::I64, &cx.ints("explicit_paddings")?)?, rank)?;
            (0..rank).map(|axis| Window { padding: edges[axis], ..plain(axis) }).collect()
        }
    })
}
