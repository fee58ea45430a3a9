//! How the values that enter or leave a manual computation are shared among its devices, however that was spelled.

use std::collections::BTreeMap;

use crate::dialects::op::*;

pub(super) const MOST_DEVICES: usize = 1 << 12;

/// What one device holds of a value.
#[derive(Clone, Default)]
pub(super) struct Share {
    /// Which part, along each dimension.
    pub position: Vec<usize>,
    /// Which term, where the value is left unreduced: it is the sum of what several devices hold.
    pub term: usize,
}

/// The default gives every device the whole value.
#[derive(Default)]
pub(super) struct Split {
    /// How many parts each dimension has.
    pub parts: Vec<usize>,
    /// By device.
    pub shares: Vec<Share>,
}

impl Split {
    /// Of the terms of a sum, the first is the whole and the others are zero. Only linear ops may see them.
    fn part(&self, whole: &Tensor, device: usize) -> Result<Tensor> {
        let Some(share) = self.shares.get(device) else { return Ok(whole.clone()) };
        ensure!(whole.rank() == self.parts.len(), "a sharding does not fit {}", whole.type_text());
        let mut sizes = Shape::new();
        for (&size, &parts) in whole.shape().iter().zip(&self.parts) {
            ensure!(size.is_multiple_of(parts), "{} cannot be split {parts} ways", whole.type_text());
            sizes.push(size / parts);
        }
        if share.term > 0 {
            return Tensor::zeros(whole.element(), &sizes);
        }
        let starts: Shape = sizes.iter().zip(&share.position).map(|(size, index)| size * index).collect();
        kernels::slice(whole, &starts, &sizes)
    }

    /// Of the devices that hold the same share, the first is taken.
    fn whole(&self, held: &[(usize, &Tensor)]) -> Result<Tensor> {
        let mut terms = BTreeMap::<Vec<usize>, BTreeMap<usize, &Tensor>>::new();
        for &(device, part) in held {
            let share = self.shares.get(device).cloned().unwrap_or_default();
            terms.entry(share.position).or_default().entry(share.term).or_insert(part);
        }
        let sum = |terms: BTreeMap<usize, &Tensor>| {
            let terms = terms.into_values().cloned().map(Ok);
            terms.reduce(|sum, term| kernels::binary(Binary::Add, &sum?, &term?))
        };
        let mut parts: Vec<Tensor> = terms.into_values().filter_map(sum).collect::<Result<_>>()?;
        for (dimension, &count) in self.parts.iter().enumerate().rev() {
            let join = |row: &[Tensor]| kernels::concatenate(&row.iter().collect::<Vec<_>>(), dimension);
            parts = parts.chunks(count).map(join).collect::<Result<_>>()?;
        }
        parts.pop().ok_or_else(|| invalid!("it ran on no device"))
    }
}

#[derive(Default)]
pub(super) struct Sharing {
    /// For each device, a number that it has in common with those among which the values are shared. If the list is
    /// empty, they are shared among all devices, however many there are.
    pub teams: Vec<usize>,
    /// By value.
    pub splits: Vec<Split>,
}

impl Sharing {
    pub(super) fn check_devices(&self, process: Process) -> Result<()> {
        match self.teams.len() {
            count if count == 0 || count == process.partitions => Ok(()),
            count => Err(unsupported!("a sharding over {count} devices in a run on {}", process.partitions)),
        }
    }

    pub(super) fn parts(&self, wholes: &[Datum], device: usize) -> Result<Values> {
        ensure!(wholes.len() == self.splits.len(), "{} values have {} shardings", wholes.len(), self.splits.len());
        let part = |(whole, split): (&Datum, &Split)| match whole {
            Datum::Tensor(whole) => split.part(whole, device).map(Datum::from),
            other => Ok(other.clone()),
        };
        wholes.iter().zip(&self.splits).map(part).collect()
    }

    /// `given` has a tuple of values from each of `devices`.
    pub(super) fn wholes(&self, devices: &[usize], given: &[Datum]) -> Result<Values> {
        let fits = given.iter().all(|values| values.items().len() == self.splits.len());
        ensure!(fits, "there is not one value for each of the {} shardings", self.splits.len());
        let whole = |(index, split): (usize, &Split)| {
            let mut held = Vec::new();
            for (&device, values) in devices.iter().zip(given) {
                let Datum::Tensor(part) = &values.items()[index] else { return Ok(values.items()[index].clone()) };
                held.push((device, part));
            }
            split.whole(&held).map(Datum::from)
        };
        self.splits.iter().enumerate().map(whole).collect()
    }

    /// This device and those that it shares with, in order.
    pub(super) fn team(&self, process: Process) -> Vec<usize> {
        (0..process.partitions).filter(|&device| self.teams.get(device) == self.teams.get(process.partition)).collect()
    }

    /// Asks for what the whole [`Self::team`] has in the place of these values.
    pub(super) fn exchange(&self, cx: &Cx, values: Values) -> Next {
        let team = self.team(cx.process);
        let key = format!("{:?} of replica {} with {:?}", cx.op.id(), cx.process.replica, team.first()).into();
        Next::Meet { key, size: team.len(), rank: cx.process.partition, values }
    }
}
