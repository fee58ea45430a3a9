//! Where the text of each alias is. With debug info there is one for nearly every op, named `#loc` and a number, and
//! those need no hashing.

use rustc_hash::FxHashMap;

use crate::source::Span;

/// The table grows no longer than this many slots for each alias, so that `#loc400000000` costs no memory.
const SLOTS_PER_ALIAS: usize = 16;

#[derive(Clone, Default)]
pub(crate) struct AliasSpans {
    numbered: Vec<Option<Span>>,
    others: FxHashMap<Box<str>, Span>,
    count: usize,
}

fn number(name: &str) -> Option<usize> {
    name.strip_prefix("#loc").filter(|digits| !digits.starts_with(['0', '+']))?.parse().ok()
}

/// Names have their sigils.
impl AliasSpans {
    pub(crate) fn get(&self, name: &str) -> Option<&Span> {
        number(name).and_then(|number| self.numbered.get(number)?.as_ref()).or_else(|| self.others.get(name))
    }

    pub(crate) fn insert(&mut self, name: &str, span: Span) {
        self.count += 1;
        match number(name).filter(|&number| number < self.count * SLOTS_PER_ALIAS) {
            Some(number) => {
                self.numbered.resize(self.numbered.len().max(number + 1), None);
                self.numbered[number] = Some(span);
            }
            None => _ = self.others.insert(name.into(), span),
        }
    }
}

#[test]
fn the_last_definition_of_each_spelling_is_found() {
    let mut spans = AliasSpans::default();
    let names = ["#loc40", "#loc", "#loc1", "#loc01", "#loc0", "!loc1", "#loc40", "#loc400000000", "#loc1"];
    for (at, name) in names.into_iter().enumerate() {
        spans.insert(name, Span::new(at, at + 1));
    }
    assert_eq!(names.map(|name| spans.get(name).unwrap().start()), [6, 1, 8, 3, 4, 5, 6, 7, 8]);
    assert!(spans.get("#loc2").is_none() && spans.numbered.len() == 41);
}
