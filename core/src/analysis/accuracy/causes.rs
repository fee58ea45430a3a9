//! Why an op hurts the outputs: which of its tensors is to blame, and what rounding does to that one.

use rustc_hash::FxHashMap;

use super::columns::percent;
use super::effects::{Departure, Effects};
use super::mixer::Mixer;
use super::rounding::RoundingTally;
use super::switches::is_narrow;
use super::{Comparison, TensorError};
use crate::analysis::contrast::events::{is_constant, source};
use crate::analysis::review::RealRange;
use crate::ir::{Value, ValueId};
use crate::wording::short_number;
use crate::{Cancelled, Progress};

/// A smaller effect needs no explaining.
const NOTABLE_EFFECT: f64 = 0.01;
const FEWEST_PROBES: usize = 16;
/// An operand is to blame if rounding it alone has this share of the op's effect, which is half of its square.
const MOSTLY: f64 = 0.7;
const NOTABLY_ZEROED: f64 = 0.25;
/// Rounding alone gives 0.29.
const INEXACT_STEPS: f64 = 1.0;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Blamed {
    Result,
    Input(ValueId),
    Weights(ValueId),
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, serde::Serialize)]
#[serde(rename_all = "kebab-case")]
pub(super) enum Harm {
    Zeroed,
    Clipped,
    Coarse,
    /// The op's own arithmetic is further off than its types explain.
    Arithmetic,
}

#[derive(Clone, Copy, Debug)]
pub(super) struct LossCause {
    pub blamed: Blamed,
    pub harm: Harm,
    /// Of the tensor that is blamed.
    tally: Option<RoundingTally>,
}

impl Mixer {
    /// For the worst switches, as far as half as many trials again go, which tensor loses the accuracy.
    pub(super) fn blame(&self, effects: &Effects, progress: &Progress) -> Result<Vec<Option<Blamed>>, Cancelled> {
        let module = self.rig.quantized.module();
        let half = self.rig.options.precision.map(|precision| precision.half);
        let error = |place: usize| effects.each[place].error;
        let is_notable = |&place: &usize| effects.each[place].group == 1 && error(place) >= NOTABLE_EFFECT;
        let mut worst: Vec<usize> = (0..self.switches.len()).filter(is_notable).collect();
        worst.sort_by(|&a, &b| error(b).total_cmp(&error(a)));
        let mut blamed = vec![None; self.switches.len()];
        let mut probes = Vec::new();
        let most = FEWEST_PROBES.max(effects.plan.trials / 2).max(self.affordable(1e6) / effects.plan.runs);
        for place in worst {
            if probes.len() >= most {
                break;
            }
            blamed[place] = Some(Blamed::Result);
            let op = module.op(self.switches.ops[place]);
            // A bias has 32 bits, and a cast's operand is what it rounds.
            let is_coarse =
                |value: Value| is_narrow(value, half) && value.ty().uniform().is_none_or(|it| it.storage.bits < 32);
            let operands = op.operands().enumerate().filter(|&(_, value)| is_coarse(value)).take(FEWEST_PROBES);
            probes.extend(operands.map(|(position, value)| (place, position, value)));
        }
        let trials: Vec<Departure> =
            probes.iter().map(|&(place, position, _)| Departure::Round(place, position)).collect();
        let errors = self.trials(&trials, effects.plan.runs, progress)?.into_iter().map(|outputs| outputs.error());
        let mut probes: Vec<_> = errors.zip(probes).collect();
        probes.sort_by(|a, b| a.0.total_cmp(&b.0));
        for (_, (place, _, value)) in probes.into_iter().filter(|(found, probe)| *found >= MOSTLY * error(probe.0)) {
            blamed[place] = Some(if is_constant(value) { Blamed::Weights } else { Blamed::Input }(value.id()));
        }
        Ok(blamed)
    }
}

impl LossCause {
    pub(super) fn new(blamed: Blamed, row: &TensorError, tallies: &FxHashMap<ValueId, RoundingTally>) -> Self {
        let tally = match blamed {
            Blamed::Result => row.rounding,
            Blamed::Input(value) | Blamed::Weights(value) => tallies.get(&value).copied(),
        };
        let is_inexact = match row.added.and_then(|added| added.rms_steps()) {
            Some(steps) => steps > INEXACT_STEPS && row.clipped.is_none_or(|tally| tally.clipped_share() == 0.0),
            None => tally.zip(row.added).is_none_or(|(tally, added)| added.share() > 4.0 * tally.rounding_share()),
        };
        let harm = match tally {
            Some(tally) if tally.mostly_clips() => Harm::Clipped,
            Some(tally) if tally.zeroed_share() >= NOTABLY_ZEROED => Harm::Zeroed,
            _ if blamed == Blamed::Result && is_inexact => Harm::Arithmetic,
            _ => Harm::Coarse,
        };
        Self { blamed, harm, tally }
    }
}

fn range_text(range: RealRange) -> String {
    format!("{} … {}", short_number(range.min), short_number(range.max))
}

impl Comparison {
    /// A sentence, for an op whose effect is worth explaining.
    pub fn why(&self, row: &TensorError) -> Option<String> {
        let LossCause { blamed, harm, tally } = row.cause?;
        let subject = match blamed {
            Blamed::Result => "its result".into(),
            Blamed::Weights(_) => "its weights".into(),
            Blamed::Input(value) => format!("its input {}", source(self.quantized().value(value)).mention()),
        };
        let Some(tally) = tally.filter(|_| harm != Harm::Arithmetic) else {
            return Some(match (harm, row.added) {
                (Harm::Arithmetic, Some(added)) => {
                    format!("Its own arithmetic is off by {}, more than its types explain.", percent(added.share()))
                }
                _ => format!("The rounding of {subject} is what reaches the outputs."),
            });
        };
        let range = range_text(tally.range);
        let reach = range_text(tally.reach);
        let zeroed = percent(tally.zeroed_share());
        let size = short_number(tally.mean_zeroed_size());
        let error = percent(tally.rounding_share());
        Some(match (harm, tally.step.map(short_number)) {
            (Harm::Clipped, Some(_)) => {
                let cure = if matches!(blamed, Blamed::Weights(_)) { "" } else { " Calibrate again on such samples." };
                format!("It clips {subject}: the type holds {range}, and the values reach {reach}.{cure}")
            }
            (Harm::Clipped, None) => {
                format!("It overflows in {subject}: the type holds {range}, and the values reach {reach}.")
            }
            (Harm::Zeroed, Some(step)) => format!(
                "It rounds {zeroed} of {subject} to zero: those values are about {size}, but the range {range} makes one step {step}."
            ),
            (Harm::Zeroed, None) => {
                format!(
                    "It rounds {zeroed} of {subject} to zero: those values are about {size}, too small for the type."
                )
            }
            (_, Some(step)) => {
                format!("It rounds {subject} to steps of {step} over the range {range}, an error of {error}.")
            }
            (_, None) => format!("It rounds {subject} by {error}, which later ops magnify."),
        })
    }
}
