//! Line icons, drawn as strokes so that they are sharp at any scale and need no font.

use eframe::egui::{Color32, Painter, Pos2, Shape, Stroke, vec2};

use crate::window::context::icon::{Icon, IconPart};

use IconPart::{Closed, Dot, Filled, Line, Ring};

pub(crate) const BACK: Icon = &[Line(&[(10., 3.5), (5.5, 8.), (10., 12.5)])];
pub(crate) const FORWARD: Icon = &[Line(&[(6., 3.5), (10.5, 8.), (6., 12.5)])];
pub(crate) const FOLDED: Icon = &[Line(&[(6.5, 5.), (9.5, 8.), (6.5, 11.)])];
pub(crate) const UNFOLDED: Icon = &[Line(&[(5., 6.5), (8., 9.5), (11., 6.5)])];
pub(crate) const CLOSE: Icon = &[Line(&[(4.5, 4.5), (11.5, 11.5)]), Line(&[(11.5, 4.5), (4.5, 11.5)])];
pub(crate) const PLUS: Icon = &[Line(&[(8., 3.5), (8., 12.5)]), Line(&[(3.5, 8.), (12.5, 8.)])];
pub(crate) const MINUS: Icon = &[Line(&[(3.5, 8.), (12.5, 8.)])];
pub(crate) const CHECK: Icon = &[Line(&[(3.5, 8.5), (6.5, 11.5), (12.5, 5.)])];
pub(crate) const MAGNIFIER: Icon = &[Ring(7., 7., 4.), Line(&[(10., 10.), (13.5, 13.5)])];
pub(crate) const FIT: Icon = &[
    Line(&[(3., 6.), (3., 3.), (6., 3.)]),
    Line(&[(10., 3.), (13., 3.), (13., 6.)]),
    Line(&[(13., 10.), (13., 13.), (10., 13.)]),
    Line(&[(6., 13.), (3., 13.), (3., 10.)]),
];
pub(crate) const EXPORT: Icon = &[
    Line(&[(8., 10.), (8., 2.5)]),
    Line(&[(5., 5.5), (8., 2.5), (11., 5.5)]),
    Line(&[(3., 9.5), (3., 13.), (13., 13.), (13., 9.5)]),
];
pub(crate) const DROP: Icon = &[
    Line(&[(8., 2.5), (8., 10.)]),
    Line(&[(5., 7.), (8., 10.), (11., 7.)]),
    Line(&[(3., 9.5), (3., 13.), (13., 13.), (13., 9.5)]),
];
pub(crate) const FILE: Icon = &[Closed(&[(4., 2.5), (9., 2.5), (12., 5.5), (12., 13.5), (4., 13.5)])];
pub(crate) const COPY: Icon =
    &[Closed(&[(6., 6.), (13., 6.), (13., 13.), (6., 13.)]), Line(&[(3., 10.), (3., 3.), (10., 3.)])];
pub(crate) const CONTRAST: Icon = &[
    Ring(8., 8., 5.),
    Filled(&[(8., 3.), (10.5, 3.7), (12.3, 5.5), (13., 8.), (12.3, 10.5), (10.5, 12.3), (8., 13.)]),
];
pub(crate) const ERROR: Icon = &[Ring(8., 8., 5.5), Line(&[(6., 6.), (10., 10.)]), Line(&[(10., 6.), (6., 10.)])];
pub(crate) const WARNING: Icon =
    &[Closed(&[(8., 2.5), (14., 13.), (2., 13.)]), Line(&[(8., 6.5), (8., 9.3)]), Dot(8., 11., 0.7)];
pub(crate) const BOX: Icon = &[Closed(&[(3., 4.), (13., 4.), (13., 12.), (3., 12.)]), Line(&[(3., 6.5), (13., 6.5)])];
pub(crate) const FUNCTION: Icon =
    &[Line(&[(11., 3.), (9.3, 3.), (8.4, 4.), (7.6, 12.), (6.7, 13.), (5., 13.)]), Line(&[(5.5, 7.), (10.8, 7.)])];
pub(crate) const OP: Icon = &[Dot(8., 8., 2.2)];
pub(crate) const DATA: Icon = &[Closed(&[(8., 3.5), (12.5, 8.), (8., 12.5), (3.5, 8.)])];
pub(crate) const UPSTREAM: Icon = &[Line(&[(8., 13.), (8., 3.)]), Line(&[(4.5, 6.5), (8., 3.), (11.5, 6.5)])];
pub(crate) const DOWNSTREAM: Icon = &[Line(&[(8., 3.), (8., 13.)]), Line(&[(4.5, 9.5), (8., 13.), (11.5, 9.5)])];
pub(crate) const FOCUS: Icon = &[Ring(8., 8., 5.), Dot(8., 8., 1.6)];

pub(crate) fn paint(painter: &Painter, icon: Icon, centre: Pos2, size: f32, colour: Color32) {
    let scale = size / 16.0;
    let stroke = Stroke::new(1.3 * scale.sqrt(), colour);
    let place = |x: f32, y: f32| centre + vec2(x - 8.0, y - 8.0) * scale;
    let placed = |points: &[(f32, f32)]| points.iter().map(|&(x, y)| place(x, y)).collect();
    painter.extend(icon.iter().map(|part| match *part {
        Line(points) => Shape::line(placed(points), stroke),
        Closed(points) => Shape::closed_line(placed(points), stroke),
        Filled(points) => Shape::convex_polygon(placed(points), colour, Stroke::NONE),
        Ring(x, y, radius) => Shape::circle_stroke(place(x, y), radius * scale, stroke),
        Dot(x, y, radius) => Shape::circle_filled(place(x, y), radius * scale, colour),
    }));
}
