//! Finds a lit test's CHECK lines and the function that each is about.

use std::collections::HashMap;

use mlirscope_core::ir::{Module, Op, OpId};

/// Lit tests are written by hand; a larger text is a dump, and is not searched.
const MOST_BYTES: usize = 8 << 20;

#[derive(Default)]
pub(super) struct Checks {
    prefixes: Vec<String>,
    /// Where each of a function's CHECK comments starts.
    by_function: HashMap<OpId, Vec<usize>>,
}

impl Checks {
    pub(super) fn find(module: &Module) -> Self {
        let text = module.source().text();
        if text.len() > MOST_BYTES {
            return Self::default();
        }
        let mut checks = Self { prefixes: prefixes(text), by_function: HashMap::new() };
        let functions: Vec<_> = module.functions().collect();
        let mut labelled = None;
        let mut start = module.span().start();
        for line in module.source().slice(module.span()).split_inclusive('\n') {
            if let Some(at) = line.find("//").filter(|&at| checks.is_directive(&line[at..])) {
                if line.contains("-LABEL:") {
                    labelled = named_in(line, &functions);
                }
                let near = nearest(start, &functions);
                let around = near.filter(|function| function.span().range().contains(&start));
                let owner = around.or(labelled).or(near);
                owner.into_iter().for_each(|owner| checks.by_function.entry(owner.id()).or_default().push(start + at));
            }
            start += line.len();
        }
        checks
    }

    pub(super) fn is_directive(&self, comment: &str) -> bool {
        let Some((word, _)) = comment.trim_start_matches(['/', ' ']).split_once(':') else { return false };
        let has = |prefix: &String| {
            word.strip_prefix(prefix).is_some_and(|rest| rest.is_empty() || rest.starts_with(['-', '{']))
        };
        self.prefixes.iter().any(has)
    }

    pub(super) fn of(&self, function: OpId) -> &[usize] {
        self.by_function.get(&function).map_or(&[], Vec::as_slice)
    }
}

/// `CHECK`, and those that RUN lines add.
fn prefixes(text: &str) -> Vec<String> {
    let options = text.split("check-prefix").skip(1);
    let lists = options
        .filter_map(|rest| rest.trim_start_matches("es").trim_start_matches(['=', ' ']).split_whitespace().next());
    lists
        .flat_map(|list| list.split(','))
        .chain(["CHECK"])
        .map(|prefix| prefix.trim_matches(['"', '\'']).into())
        .collect()
}

fn named_in<'m>(label: &str, functions: &[Op<'m>]) -> Option<Op<'m>> {
    let words: Vec<_> = label.split_once(':')?.1.split(|c: char| !(c.is_alphanumeric() || "_$.".contains(c))).collect();
    functions.iter().copied().find(|function| function.symbol_name().is_some_and(|name| words.contains(&name)))
}

/// The function around an offset, else the next, else the last.
fn nearest<'m>(offset: usize, functions: &[Op<'m>]) -> Option<Op<'m>> {
    functions.iter().find(|function| offset < function.span().end()).or(functions.last()).copied()
}
