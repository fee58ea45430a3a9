//! Which axes of a shape are an image's rows, columns and channels.

/// One letter for each axis, in the order to prefer.
const ORDERS: [&str; 6] = ["NHWC", "NCHW", "HWC", "CHW", "NHW", "HW"];

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) struct ImageLayout(pub &'static str);

impl ImageLayout {
    /// The likeliest layout of a shape whose dynamic sizes are `None`. An image has 1, 3 or 4 channels, and at least
    /// two rows and columns.
    pub(super) fn of(sizes: &[Option<usize>]) -> Option<Self> {
        let doubt = |layout: Self| {
            let size = |letter| layout.axis(letter).map(|axis| sizes[axis]);
            let channels = match size('C') {
                Some(Some(3)) => 0,
                Some(Some(1)) => 1,
                Some(Some(4)) => 2,
                None => 3,
                Some(None) => 4,
                Some(Some(_)) => return None,
            };
            let sides = [size('H')?, size('W')?];
            let is_image = sides.iter().all(|side| side.is_none_or(|side| side > 1));
            is_image.then_some((channels > 2, sides[0] != sides[1], channels))
        };
        let layouts = ORDERS.into_iter().filter(|order| order.len() == sizes.len()).map(Self);
        layouts.filter_map(|layout| Some((layout, doubt(layout)?))).min_by_key(|it| it.1).map(|it| it.0)
    }

    pub(super) fn axis(self, letter: char) -> Option<usize> {
        self.0.find(letter)
    }

    /// Of a shape or its strides, the entries for image, row, column and channel; `absent` where there is no such axis.
    pub(super) fn pick(self, entries: &[usize], absent: usize) -> [usize; 4] {
        ['N', 'H', 'W', 'C'].map(|letter| self.axis(letter).map_or(absent, |axis| entries[axis]))
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_channels_are_found_on_either_side() {
        for (shape, expected) in [
            ("1x224x224x3", "NHWC"),
            ("1x3x224x224", "NCHW"),
            ("1x3x4x4", "NCHW"),
            ("1x4x4x3", "NHWC"),
            ("1x3x3x1", "NHWC"),
            ("?x3x?x?", "NCHW"),
            ("?x?x?x?", "NHWC"),
            ("3x48x64", "CHW"),
            ("1x28x28", "CHW"),
            ("?x28x28", "NHW"),
            ("?x?x3", "HWC"),
            ("28x28", "HW"),
            ("1x784", ""),
            ("1x7x7x512", ""),
            ("1x1x1x3", ""),
        ] {
            let sizes: Vec<_> = shape.split('x').map(|size| size.parse().ok()).collect();
            assert_eq!(ImageLayout::of(&sizes).map_or("", |layout| layout.0), expected, "{shape}");
        }
    }
}
