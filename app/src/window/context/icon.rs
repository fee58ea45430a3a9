//! What an icon is made of, so that a feature can name one without drawing it.

/// One part of an icon, on a grid of 16 by 16.
pub(crate) enum IconPart {
    Line(&'static [(f32, f32)]),
    Closed(&'static [(f32, f32)]),
    /// A convex polygon.
    Filled(&'static [(f32, f32)]),
    /// Centre and radius.
    Ring(f32, f32, f32),
    Dot(f32, f32, f32),
}

pub(crate) type Icon = &'static [IconPart];
