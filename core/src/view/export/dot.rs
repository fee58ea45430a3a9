//! A scene's boxes and edges in Graphviz's language, without their places.

use std::io::{self, Write};

use rustc_hash::FxHashSet;

use super::hex;
use crate::view::graph::Flow;
use crate::view::scene::Picture;

/// Lines as one quoted label, in which no character of theirs means anything to Graphviz.
fn quoted<'a>(lines: impl Iterator<Item = &'a str>) -> String {
    let escape = |line: &str| line.replace('\\', "\\\\").replace('"', "\\\"").replace('&', "&amp;");
    format!("\"{}\"", lines.map(escape).collect::<Vec<_>>().join("\\n"))
}

pub(super) fn write(picture: &Picture, out: &mut impl Write) -> io::Result<()> {
    let scene = picture.scene();
    let palette = picture.look().theme.palette();
    let font = format!("fontname=\"Inter,Helvetica,sans-serif\" fontcolor=\"{}\"", hex(palette.text));
    writeln!(out, "digraph mlirscope {{")?;
    writeln!(
        out,
        "graph [compound=true labeljust=l style=\"rounded,filled\" bgcolor=\"{}\" fontsize=12 {font}]",
        hex(palette.canvas)
    )?;
    if scene.view().is_sideways {
        writeln!(out, "graph [rankdir=LR]")?;
    }
    writeln!(out, "node [shape=box style=\"rounded,filled\" height=0.3 fontsize=11 {font}]")?;
    writeln!(out, "edge [arrowsize=0.6 fontsize=9 {font}]")?;
    let sources: FxHashSet<u32> = scene.tree.links.iter().map(|link| link.from).collect();
    let mut around: Vec<u32> = Vec::new();
    for (index, (shown, card)) in (0..).zip(scene.tree.boxes.iter().zip(&scene.cards)) {
        while let Some(done) = around.pop_if(|&mut last| Some(last) != shown.parent) {
            if sources.contains(&done) {
                // Keeps the users of a cluster's results below it.
                writeln!(out, "n{} -> n{done} [style=invis]", index - 1)?;
            }
            writeln!(out, "}}")?;
        }
        let label = quoted(card.lines().iter().map(String::as_str));
        let (fill, outline) = picture.box_colors(index as usize);
        let look = format!("label={label} fillcolor=\"{}\" color=\"{}\"", hex(fill), hex(outline));
        if shown.open == Some(true) {
            // An edge cannot end at a cluster, only at a node inside it.
            writeln!(out, "subgraph cluster_{index} {{\ngraph [{look}]\nn{index} [shape=point style=invis]")?;
            around.push(index);
        } else {
            writeln!(out, "n{index} [{look}]")?;
        }
    }
    around.iter().try_for_each(|_| writeln!(out, "}}"))?;
    for (index, link) in scene.tree.links.iter().enumerate() {
        write!(out, "n{} -> n{} [color=\"{}\"", link.from, link.to, hex(picture.link_color(index)))?;
        for (end, name) in [(link.from, "ltail"), (link.to, "lhead")] {
            if scene.tree.boxes[end as usize].open == Some(true) {
                write!(out, " {name}=cluster_{end}")?;
            }
        }
        if let Some(label) = scene.labels[index].as_deref() {
            write!(out, " label={}", quoted(std::iter::once(label)))?;
        }
        let style = match link.dependency.flow {
            Flow::Data => "",
            Flow::Memory => " style=dotted penwidth=2",
            Flow::Control => " style=dashed",
            Flow::Back => " style=bold constraint=false",
            Flow::Branch => " style=bold",
        };
        writeln!(out, "{style}]")?;
    }
    writeln!(out, "}}")
}
