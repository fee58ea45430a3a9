//! Which of a model's values a captured tensor's name means.

use std::path::PathBuf;

use rustc_hash::FxHashMap;
use smallvec::SmallVec;

use super::capture::holds_one_tensor;
use super::{Capture, UnpairedReason};
use crate::analysis::contrast::events::is_constant;
use crate::ir::{Definition, Op, Value};
use crate::ops::{argument_ports, listed, result_ports};
use crate::tensor::Element;

type Holders<'m> = FxHashMap<String, SmallVec<[Value<'m>; 1]>>;

/// The ways in which a name gets into a file's name, from the most faithful.
const SPELLINGS: [fn(&str) -> String; 3] = [
    str::to_owned,
    |name| name.replace(['/', ';', ':'], "_"),
    |name| name.replace(|c: char| !c.is_alphanumeric(), "_").trim_matches('_').to_owned(),
];

pub(super) struct TensorNames<'m> {
    entry: Op<'m>,
    results: Vec<Value<'m>>,
    /// For each of `SPELLINGS`; then the last of those for the parts of fused names.
    named: [Holders<'m>; 4],
    /// By SSA name, which for a TFLite model is the tensor's index.
    numbered: Holders<'m>,
}

pub(super) fn results_of(entry: Op<'_>) -> Vec<Value<'_>> {
    entry
        .children()
        .last()
        .filter(|op| op.is_terminator())
        .map_or_else(Vec::new, |op| op.operands().map(Value::unwrapped).collect())
}

fn add<'m>(holders: &mut Holders<'m>, name: String, value: Value<'m>) {
    let known = holders.entry(name).or_default();
    if known.last() != Some(&value) {
        known.push(value);
    }
}

/// `12`, `0012`, `%12`, `t12` or `tensor_12`.
fn number(key: &str) -> Option<usize> {
    let digits = ["tensor_", "tensor", "t", "%"].iter().find_map(|prefix| key.strip_prefix(prefix)).unwrap_or(key);
    digits.parse().ok().filter(|_| !digits.starts_with('+'))
}

impl<'m> TensorNames<'m> {
    pub(super) fn new(entry: Op<'m>) -> Self {
        let module = entry.module();
        let mut names =
            Self { entry, results: results_of(entry), named: Default::default(), numbered: Holders::default() };
        // The values that our importer adds have numbers which LiteRT gives to its scratch tensors.
        let is_imported = module.source().format().is_some() && module.root().attr("tfl.schema_version").is_some();
        let computed = module.values().filter(|value| value.producer().is_some());
        for value in entry.arguments().chain(computed).filter(|value| Element::of(value.ty()).is_some()) {
            if value.owner().is_some_and(|op| op.function() == Some(entry))
                && (!is_imported || value.location().is_some())
            {
                add(&mut names.numbered, value.name(), value.unwrapped());
                add(
                    &mut names.numbered,
                    format!("{}@{}", value.name(), value.owner().map_or(0, Op::line)),
                    value.unwrapped(),
                );
                if let Some(index) = value.tensor_index().filter(|_| is_imported) {
                    add(&mut names.numbered, index.to_string(), value);
                }
            }
            let Some(name) = value.layer_name().filter(|_| value.unwrapped() == value) else { continue };
            let result = if let Definition::Result(_, index) = value.definition() { index } else { 0 };
            names.learn(&name, value);
            // TensorFlow's way to name a node's result.
            add(&mut names.named[0], format!("{name}:{result}"), value);
            add(&mut names.named[3], SPELLINGS[2](&format!("{name}:{result}")), value);
        }
        let arguments = argument_ports(entry).into_iter().zip(entry.arguments());
        for (port, value) in arguments.chain(result_ports(entry).into_iter().zip(names.results.clone())) {
            port.own_names.iter().for_each(|name| names.learn(name, value.unwrapped()));
        }
        names
    }

    fn learn(&mut self, name: &str, value: Value<'m>) {
        for (holders, spell) in self.named.iter_mut().zip(SPELLINGS) {
            add(holders, spell(name), value);
        }
        for part in name.split(';').filter(|&part| part != name) {
            add(&mut self.named[3], SPELLINGS[2](part), value);
        }
    }

    /// `arg0`, `out0`, or the `arr_0` that `numpy.savez` makes of a list of results.
    fn by_position(&self, key: &str) -> Option<Value<'m>> {
        let index = |prefix| key.strip_prefix(prefix)?.parse::<usize>().ok();
        let result = || self.results.get(index("out").or_else(|| index("arr_"))?).copied();
        index("arg").and_then(|index| self.entry.arguments().nth(index)).or_else(result)
    }

    fn by_name(&self, key: &str) -> Option<&[Value<'m>]> {
        let mut tiers = self.named.iter().zip(SPELLINGS.into_iter().chain([SPELLINGS[2]]));
        tiers.find_map(|(holders, spell)| Some(&holders.get(&spell(key)).filter(|_| !spell(key).is_empty())?[..]))
    }

    fn by_number(&self, key: &str) -> Option<&[Value<'m>]> {
        let as_written = self.numbered.get(key.strip_prefix('%').unwrap_or(key));
        Some(as_written.or_else(|| self.numbered.get(&number(key)?.to_string()))?)
    }

    /// A layer's constants often have its name too, and a region may use an outer name again.
    fn one_of(&self, holders: &[Value<'m>]) -> Result<Value<'m>, UnpairedReason> {
        let remoteness = |value: &Value| {
            let owner = value.owner();
            let depth = owner.map_or(0, |op| op.ancestors().filter(|around| !around.is_wrapper()).count());
            let is_outside = owner.and_then(Op::function) != Some(self.entry);
            (is_constant(*value), is_outside, depth + usize::from(value.producer().is_none()))
        };
        let least = holders.iter().map(remoteness).min();
        let mut nearest: Vec<Value> = holders.iter().copied().filter(|it| Some(remoteness(it)) == least).collect();
        nearest.sort_by_key(|value| value.id());
        nearest.dedup();
        if let [only] = nearest[..] { Ok(only) } else { Err(UnpairedReason::Ambiguous(nearest.len())) }
    }

    /// The value for each key. Numbers are names only if all of them are, as in a model that came from ONNX.
    pub(super) fn pair(&self, keys: &[&str]) -> Vec<Result<Value<'m>, UnpairedReason>> {
        let is_number = |key: &str| key.parse::<usize>().is_ok();
        let are_names = keys.iter().all(|key| !is_number(key) || self.named[0].contains_key(*key));
        let find = |&key: &&str| {
            if let Some(value) = self.by_position(key) {
                return Ok(value);
            }
            let exact = || Some(&self.named[0].get(key)?[..]);
            let holders = match is_number(key) && !are_names {
                true => self.by_number(key),
                false => exact().or_else(|| self.by_number(key)).or_else(|| self.by_name(key)),
            };
            match (holders, keys, &self.results[..]) {
                (Some(holders), ..) => self.one_of(holders),
                // One file, whatever it is called, for a model with one result.
                (None, [_], [only]) if !is_number(key) => Ok(*only),
                _ => Err(UnpairedReason::NoSuchTensor),
            }
        };
        keys.iter().map(find).collect()
    }

    /// A few names that would have been understood.
    pub(super) fn examples(&self) -> String {
        let values = self.entry.descendants().flat_map(Op::results).filter(|&value| !is_constant(value));
        let names = values.take(3).map(Value::mention);
        listed(&names.chain(["out0".into()]).collect::<Vec<_>>())
    }
}

impl Capture {
    /// Those of some files and folders that are a capture of `entry`, and not inputs for it. Raw files are never inputs.
    pub fn among(paths: &[PathBuf], entry: Op<'_>) -> Vec<PathBuf> {
        let (loose, mut taken): (Vec<_>, Vec<_>) = paths.iter().cloned().partition(|path| holds_one_tensor(path));
        taken.retain(|path| Self::is_meant_for(entry, std::slice::from_ref(path)));
        // One numbered array is more likely a sample.
        let is_sample = matches!(&loose[..], [only] if only.file_stem().and_then(|it| number(it.to_str()?)).is_some());
        if loose.iter().any(|path| Self::is_loose_tensors(path)) || !is_sample && Self::is_meant_for(entry, &loose) {
            taken.extend(loose);
        }
        taken
    }

    /// Whether these files are named after what `entry` computes.
    fn is_meant_for(entry: Op<'_>, paths: &[PathBuf]) -> bool {
        let keys = Self::keys(paths);
        let ports = argument_ports(entry);
        let is_input = |key: &&str| {
            crate::ops::position_named(key).is_some_and(|index| index < ports.len())
                || ports.iter().any(|port| port.own_names.iter().any(|name| name == key))
        };
        let keys: Vec<&str> = keys.iter().map(String::as_str).filter(|key| !is_input(key)).collect();
        if keys.is_empty() {
            return false;
        }
        // The empty key keeps a lone file from being taken for the result whatever it is called.
        let paired = TensorNames::new(entry).pair(&[&keys[..], &[""]].concat());
        let computed = paired.iter().flatten().filter(|&&value| value.producer().is_some() && !is_constant(value));
        computed.count() > 0 && !(keys.iter().all(|key| number(key).is_some()) && Self::could_be_samples(paths, entry))
    }
}
