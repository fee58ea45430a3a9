//! Finds, among many values, the few that may equal a given one.

use std::borrow::Borrow;
use std::hash::Hash;

use rustc_hash::FxHashMap;

/// Values by a class that equal ones share, and sorted by a number that they have about the same of.
pub(in crate::analysis) struct Catalogue<Class, V>(FxHashMap<Class, Vec<(f64, V)>>);

impl<Class: Hash + Eq, V> FromIterator<(Class, f64, V)> for Catalogue<Class, V> {
    fn from_iter<I: IntoIterator<Item = (Class, f64, V)>>(values: I) -> Self {
        let mut classes = FxHashMap::<Class, Vec<(f64, V)>>::default();
        for (class, number, value) in values {
            classes.entry(class).or_default().push((number, value));
        }
        classes.values_mut().for_each(|values| values.sort_by(|a, b| a.0.total_cmp(&b.0)));
        Self(classes)
    }
}

impl<Class: Hash + Eq, V: Copy> Catalogue<Class, V> {
    /// Up to `most` values of a class, nearest first.
    pub(in crate::analysis) fn nearest<Q>(
        &self,
        class: &Q,
        number: f64,
        most: usize,
    ) -> impl Iterator<Item = V> + use<Class, V, Q>
    where
        Class: Borrow<Q>,
        Q: Hash + Eq + ?Sized,
    {
        let alike = self.0.get(class).map_or(&[][..], Vec::as_slice);
        let middle = alike.partition_point(|other| other.0 < number);
        let mut nearest = alike[middle.saturating_sub(most / 2)..alike.len().min(middle + most / 2)].to_vec();
        nearest.sort_by(|a, b| (a.0 - number).abs().total_cmp(&(b.0 - number).abs()));
        nearest.into_iter().map(|(_, value)| value)
    }
}
