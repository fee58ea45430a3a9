//! A location as the calls that led to an op, in the program that built the model.

use super::location::{LocationPart, read_parts};
use super::{Module, Op};
use crate::source::Span;

/// Aliases may refer to each other without end.
const MOST_PARTS: usize = 20_000;

#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub struct CallSite {
    pub function: Option<String>,
    pub file: String,
    /// From 1.
    pub line: usize,
    /// As the file's maker counts, which for Python is from 0.
    pub column: usize,
}

fn read(module: &Module, span: Span) -> Vec<Vec<CallSite>> {
    let mut stacks = vec![Vec::new()];
    let mut name = None;
    for part in read_parts(module, span, false).take(MOST_PARTS) {
        match part {
            LocationPart::Name { name: found, has_child } => name = has_child.then_some(found),
            // A name around a whole stack is the op's own, and not that of a function.
            LocationPart::Nesting => name = None,
            LocationPart::Sibling => {
                name = None;
                stacks.push(Vec::new());
            }
            LocationPart::Place { file, position } => {
                let mut numbers = position.split(':').filter_map(|number| number.parse().ok());
                let site = numbers.next().filter(|&line| line > 0).map(|line| CallSite {
                    function: name.take(),
                    file,
                    line,
                    column: numbers.next().unwrap_or(0),
                });
                stacks.last_mut().expect("it starts with one").extend(site);
            }
        }
    }
    let mut seen = rustc_hash::FxHashSet::default();
    stacks.retain(|stack| !stack.is_empty() && seen.insert(stack.clone()));
    stacks
}

impl Op<'_> {
    /// Innermost call first. An op that was fused from several has a stack for each.
    pub fn call_stacks(self) -> Vec<Vec<CallSite>> {
        read(self.module(), self.location_span())
    }
}
