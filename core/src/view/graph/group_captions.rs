//! What the boxes that the IR does not have say: runs, their layers, scopes and the parts between them.

use super::captions::MOST_NAME;
use super::contents::{Contents, OpKind};
use super::group::Run;
use super::nesting::RunRole;
use super::oddities::Oddity;
use super::wording::shorten;
use super::{BoxKey, BoxKind, BoxTree, Caption, Container, Tag};
use crate::ops::Family;
use crate::wording::grouped;

/// How many kinds of op name a group, and how many a closed one lists.
const KINDS: (usize, usize) = (3, 6);

fn with_count(count: usize, word: &str) -> String {
    if count == 1 { word.into() } else { format!("{} {word}", grouped(count)) }
}

fn named_after(contents: &Contents) -> String {
    match &contents.functions {
        Some([first, last]) if first != last => format!("{first} … {last}"),
        Some([only, _]) => only.clone(),
        None => contents.telling(KINDS.0).iter().map(|kind| kind.word.as_str()).collect::<Vec<_>>().join(", "),
    }
}

/// Such as `+ pad` and `− 2 add`.
fn changes(from: &Contents, to: &Contents) -> Vec<String> {
    let beyond = |more: &Contents, fewer: &Contents, sign: char| {
        let count = |kind: &OpKind| fewer.kinds.iter().find(|other| other.word == kind.word).map_or(0, |it| it.count);
        let grown = more.kinds.iter().filter(|kind| kind.count > count(kind)).take(KINDS.0);
        grown.map(|kind| format!("{sign} {}", with_count(kind.count - count(kind), &kind.word))).collect::<Vec<_>>()
    };
    [beyond(to, from, '+'), beyond(from, to, '−')].concat()
}

impl BoxTree {
    fn contents(&self, node: u32) -> &Contents {
        self.nesting.contents(&self.graph, node).expect("only groups are asked")
    }

    /// What stands for a group: its own contents, or a run's usual layer's.
    fn sample(&self, node: u32) -> &Contents {
        self.contents(self.nesting.run(node).and_then(|run| run.usual(&self.graph, &self.nesting)).unwrap_or(node))
    }

    fn layer_name(&self, layer: u32) -> Option<&str> {
        self.nesting.group(layer)?.name.as_deref().or_else(|| self.contents(layer).name.as_deref())
    }

    /// `None` unless the key names several layers.
    pub(super) fn caption_of_stack(&self, key: BoxKey) -> Option<Caption> {
        let layer = self.nesting.find(&self.graph, Some(key).filter(|key| key.count() > 1)?)?;
        let (run, first) = self.nesting.place_in_run(layer)?;
        Some(self.caption_of_layers(
            self.nesting.nodes[layer as usize].parent,
            first,
            key.count().min(run.count - first),
        ))
    }

    /// The caption of the layers of a run from `first` on.
    fn caption_of_layers(&self, node: u32, first: usize, count: usize) -> Caption {
        let run = self.nesting.run(node).expect("only runs are asked");
        let form = match run.role {
            RunRole::Backward => Some("backward layer"),
            RunRole::Update => Some("parameter update"),
            RunRole::Chain | RunRole::Parallel => self.sample(node).form.filter(|_| !run.layers.is_empty()),
        };
        let form = form.map_or_else(|| named_after(self.sample(node)), String::from);
        let ends = [first, first + count - 1].map(|layer| run.layers.get(layer).copied());
        let is_named = ends.into_iter().flatten().any(|layer| self.layer_name(layer).is_some());
        let name = |layer: u32| self.layer_name(layer).or(self.contents(layer).first_name.as_deref());
        let [from, to] = ends.map(|layer| Some(shorten(name(layer.filter(|_| is_named)?)?, 22)));
        let names = from.zip(to);
        let names = names.map(|(first, last)| if first == last { first } else { format!("{first} … {last}") });
        let numbers = (count < run.count).then(|| format!("{} to {}", first + 1, first + count));
        let title = format!("{} ×{}", shorten(&form, 48), grouped(count));
        let odd = run.oddities(&self.graph, &self.nesting).iter().skip(first).take(count).flatten().count();
        let tags = (odd > 0).then_some(Tag::Odd(odd)).into_iter().collect();
        Caption { name: names.or(numbers), family: self.family(node), tags, ..Caption::titled(&title) }
    }

    /// For a group whose ops share no name.
    fn start_of(&self, node: u32) -> Option<String> {
        Some(format!("from {}", shorten(self.contents(node).first_name.as_deref()?, MOST_NAME)))
    }

    fn family(&self, node: u32) -> Family {
        self.sample(node).telling(1).first().map_or(Family::Other, |kind| kind.family)
    }

    pub(super) fn caption_of_group(&self, node: u32) -> Caption {
        if let Some(run) = self.nesting.run(node) {
            return self.caption_of_layers(node, 0, run.count);
        }
        if let Some((run, place)) = self.nesting.place_in_run(node) {
            return self.caption_of_layer(node, run, place);
        }
        match self.nesting.group(node).and_then(|group| group.name.as_deref()) {
            Some(name) => Caption::titled(name),
            None => {
                let contents = self.contents(node);
                let name =
                    contents.name.as_deref().map(|name| shorten(name, MOST_NAME)).or_else(|| self.start_of(node));
                Caption {
                    name: name.filter(|_| contents.functions.is_none()),
                    ..Caption::titled(&named_after(contents))
                }
            }
        }
    }

    fn caption_of_layer(&self, node: u32, run: &Run, place: usize) -> Caption {
        let number = format!("{} of {}", grouped(place + 1), grouped(run.count));
        let mut caption = match self.layer_name(node) {
            Some(name) => Caption { details: vec![number], ..Caption::titled(name) },
            None if run.role == RunRole::Update => Caption::titled(&format!("update {number}")),
            None => Caption::titled(&format!("layer {number}")),
        };
        let parent = self.nesting.nodes[node as usize].parent;
        caption.family = self.family(parent);
        if self.layer_name(node).is_none() {
            caption.name = self.start_of(node);
        }
        if let Some(phrases) = self.difference(node) {
            caption.tags.push(Tag::Differs);
            caption.details.extend(phrases);
        }
        caption
    }

    /// How a layer is not like most of its run.
    pub(super) fn difference(&self, node: u32) -> Option<Vec<String>> {
        let (run, place) = self.nesting.place_in_run(node)?;
        let parent = self.nesting.nodes[node as usize].parent;
        Some(match run.oddities(&self.graph, &self.nesting)[place]? {
            Oddity::Ops => changes(self.sample(parent), self.contents(node)),
            Oddity::Wiring => vec!["wired differently".into()],
            Oddity::ElementTypes => vec!["other element types".into()],
            Oddity::Shapes => vec!["other shapes".into()],
            Oddity::Settings => vec!["other attributes or scalars".into()],
        })
    }

    /// What a closed group says of what it hides, unless its title or its siblings say it.
    pub(super) fn closed_group_details(&self, node: u32) -> Vec<String> {
        let has_layers = self.nesting.run(node).is_some_and(|run| !run.layers.is_empty());
        let is_scope = self.nesting.nodes[node as usize].kind == BoxKind::Container(Container::ScopeGroup);
        if !has_layers && !is_scope {
            return Vec::new();
        }
        let kinds = self.sample(node).telling(KINDS.1).into_iter().enumerate();
        let lead = |at: usize| if has_layers && at == 0 { "each: " } else { "" };
        kinds.map(|(at, kind)| format!("{}{}", lead(at), with_count(kind.count, &kind.word))).collect()
    }
}
