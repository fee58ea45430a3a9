//! The course of a comparison: every sample through both models, and then the trials that rank the ops.

use std::sync::Arc;

use rustc_hash::FxHashMap;

use super::causes::{Blamed, LossCause};
use super::effects::Effects;
use super::meter::Measurements;
use super::mixer::{HeldRun, Mixer, is_picked};
use super::rig::{Rig, SharedInputs};
use super::switches::Switches;
use super::{AccuracyError, Comparison, OutputMatches, TensorError, Unmixable};
use crate::Progress;
use crate::analysis::contrast::likeness::{Likeness, Sketches};
use crate::analysis::contrast::pairing::{self, Pairing};
use crate::eval::{Datum, Machine};
use crate::tensor::Tensor;

/// The work of ranking the ops, in a machine's steps.
const RANKING_STEPS: f64 = 2.5e6;
/// The runs that are kept for trials: so many, or as many as take so many steps, but never more than so many bytes.
const HELD_RUNS: std::ops::RangeInclusive<usize> = 32..=512;
const HELD_STEPS: u64 = 200_000;
const HELD_BYTES: usize = 1 << 28;

fn pair(rig: &Rig, shared: &SharedInputs, progress: &Progress) -> Pairing {
    // A run that stops here stops again later, where that is reported.
    let sketch = |mut machine: Machine| {
        let mut sketches = Sketches::default();
        let _ = machine.run(&progress.unseen(), &mut sketches);
        sketches
    };
    // Run in float, the quantized model still looks like the other behind a layer whose range is wrong.
    let likeness = || {
        let runs = [false, true].map(|as_float| sketch(rig.machine(&shared.quantized, rig.settings(as_float))));
        Likeness::new(sketch(rig.float_machine(shared)), runs.into())
    };
    let entries = [rig.float_entry().id(), rig.entry().id()];
    match rig.has_twin {
        true => pairing::pair(rig.reference.module(), rig.quantized.module(), entries, &likeness),
        false => pairing::itself(rig.quantized.module()),
    }
}

fn runs_to_hold(run: &HeldRun, steps: u64) -> usize {
    let bytes: usize = run.inputs.iter().chain(&run.wanted).filter_map(Datum::as_tensor).map(Tensor::bytes).sum();
    let quick = (HELD_STEPS / steps.max(1)) as usize;
    quick.clamp(*HELD_RUNS.start(), *HELD_RUNS.end()).min(HELD_BYTES / bytes.max(1)).max(1)
}

pub(super) fn compare(rig: Rig, progress: &Progress) -> Result<Comparison, AccuracyError> {
    let rig = Arc::new(rig);
    let samples = rig.samples()?;
    // The bar is shared out by how many runs each part is likely to take.
    let measuring = 6 * samples.runs();
    let whole = measuring + if rig.options.effort > 0.0 { 600 } else { 0 };
    let mut measurements = None;
    let mut outputs = OutputMatches::default();
    let mut caveats = Vec::new();
    let mut held = Vec::new();
    let mut to_hold = None;
    let mut run_steps = 0;
    for (index, shared) in rig.runs(&samples).enumerate() {
        let shared = shared?;
        let part = progress.part(6 * index..6 * (index + 1), whole);
        let measurements = measurements.get_or_insert_with(|| Measurements::new(&rig, pair(&rig, &shared, &part)));
        let (got, [machine, mut float]) = measurements.run(&shared, &part)?;
        let mut wanted = rig.wanted(&mut float, &part)?;
        super::caveats::of_run(&shared.bound, [("quantized", &machine), ("float", &float)], &mut caveats);
        let found = OutputMatches::between(&wanted, &got, samples.batch_size(), shared.samples);
        wanted.resize(got.len(), Datum::None);
        wanted.iter_mut().zip(&found.each).filter(|(_, found)| found.is_none()).for_each(|(it, _)| *it = Datum::None);
        outputs = outputs.with(found);
        run_steps = run_steps.max(machine.spent()).max(float.spent());
        let run = HeldRun { inputs: shared.quantized, wanted, samples: shared.samples };
        if is_picked(index, *to_hold.get_or_insert_with(|| runs_to_hold(&run, run_steps)), samples.runs()) {
            held.push(run);
        }
    }
    let (mut rows, ran, weights) = measurements.expect("a set has a sample").finish();
    let switches = Switches::new(&rig.quantized, &ran);
    let batch = samples.batch_size();
    let samples = samples.count();
    let mixer = Mixer { rig: rig.clone(), switches, weights: weights.into(), held, batch, samples, run_steps };
    let ranking = progress.part(measuring..whole, whole);
    let mixing = match obstacle(&mixer, &outputs, progress)? {
        Some(obstacle) => Err(obstacle),
        None if rig.options.effort > 0.0 => {
            let effects = mixer.effects(mixer.plan(RANKING_STEPS), &ranking.part(0..2, 3))?;
            rank(&mut rows, &mixer, &effects, &mixer.blame(&effects, &ranking.part(2..3, 3))?);
            Ok((Arc::new(mixer), Some(effects)))
        }
        None => Ok((Arc::new(mixer), None)),
    };
    let mut comparison = Comparison { rig, rows, outputs, mixing, caveats };
    comparison.take_notes();
    Ok(comparison)
}

fn obstacle(mixer: &Mixer, outputs: &OutputMatches, progress: &Progress) -> Result<Option<Unmixable>, AccuracyError> {
    if outputs.worst().is_none() {
        return Ok(Some(Unmixable::NoOutput));
    }
    if mixer.switches.len() == 0 {
        return Ok(Some(Unmixable::NoOp));
    }
    let run = &mixer.held[0];
    let mut machine = mixer.machine(&run.inputs, mixer.mixture(&vec![true; mixer.switches.len()]).into());
    let ended = machine.run(&progress.unseen(), &mut ());
    progress.check()?;
    let is_lost = |results: &[Datum]| {
        results.iter().zip(&run.wanted).find_map(|pair| match pair {
            (Datum::Unknown(cause), Datum::Tensor(_)) => Some(*cause),
            _ => None,
        })
    };
    let failed = ended.map_or_else(|stop| Some(stop.op), |results| is_lost(&results));
    Ok(failed.map(|op| Unmixable::Fails(mixer.rig.quantized.describe(op))))
}

/// Gives the rows their effects and causes, and sorts them. An op that only suffers from its input comes after the
/// op that gave it, as that is where to look.
fn rank(rows: &mut [TensorError], mixer: &Mixer, effects: &Effects, blamed: &[Option<Blamed>]) {
    let module = mixer.rig.quantized.module();
    let mut ranks: Vec<f64> = effects.each.iter().map(|effect| effect.error).collect();
    for place in 0..ranks.len() {
        if let Some(Blamed::Input(value)) = blamed[place]
            && let Some(giver) = mixer.switches.giver(module.value(value))
            && effects.each[giver].group == 1
            && effects.each[giver].error >= effects.each[place].error / 2.0
        {
            ranks[place] = ranks[place].min(ranks[giver]);
        }
    }
    let tallies: FxHashMap<_, _> = rows.iter().filter_map(|row| Some((row.value, row.rounding?))).collect();
    let place_of = |row: &TensorError| mixer.switches.place(row.op).filter(|&place| effects.each[place].group == 1);
    for row in rows.iter_mut() {
        let Some(place) = place_of(row) else { continue };
        row.effect = Some(effects.each[place].error);
        row.cause = blamed[place].map(|blamed| LossCause::new(blamed, row, &tallies));
    }
    rows.sort_by(|a, b| match (place_of(a), place_of(b)) {
        (Some(a), Some(b)) => ranks[b].total_cmp(&ranks[a]).then(a.cmp(&b)),
        (a, b) => a.is_none().cmp(&b.is_none()),
    });
}
