//! Reading an op's attributes. One that is missing or of the wrong kind is an error that names it.

use super::Cx;
use crate::ir::{Attr, NamedAttr};
use crate::tensor::{Result, Shape, invalid, to_shape};

impl<'a> Cx<'a> {
    pub(crate) fn find(&self, name: &str) -> Option<&'a Attr> {
        NamedAttr::find(self.attrs, name)
    }

    pub(crate) fn has(&self, name: &str) -> bool {
        self.find(name).is_some()
    }

    pub(crate) fn attr(&self, name: &str) -> Result<&'a Attr> {
        self.find(name).ok_or_else(|| invalid!("the attribute `{name}` is missing"))
    }

    fn read<T>(&self, name: &str, kind: &str, reader: fn(&'a Attr) -> Option<T>) -> Result<T> {
        let attr = self.attr(name)?;
        reader(attr).ok_or_else(|| invalid!("the attribute `{name}` should be {kind}, not `{}`", attr.summary(40)))
    }

    pub(crate) fn int(&self, name: &str) -> Result<i64> {
        self.read(name, "an integer", Attr::as_int)
    }

    pub(crate) fn int_or(&self, name: &str, default: i64) -> Result<i64> {
        if self.has(name) { self.int(name) } else { Ok(default) }
    }

    /// An integer that is not negative.
    pub(crate) fn size(&self, name: &str) -> Result<usize> {
        self.read(name, "a size or an axis", |attr| attr.as_int()?.try_into().ok())
    }

    pub(crate) fn size_or(&self, name: &str, default: usize) -> Result<usize> {
        if self.has(name) { self.size(name) } else { Ok(default) }
    }

    pub(crate) fn float(&self, name: &str) -> Result<f64> {
        self.read(name, "a number", Attr::as_float)
    }

    pub(crate) fn float_or(&self, name: &str, default: f64) -> Result<f64> {
        if self.has(name) { self.float(name) } else { Ok(default) }
    }

    /// False if it is missing.
    pub(crate) fn flag(&self, name: &str) -> Result<bool> {
        self.flag_or(name, false)
    }

    pub(crate) fn flag_or(&self, name: &str, default: bool) -> Result<bool> {
        if self.has(name) { self.read(name, "a boolean", Attr::as_bool) } else { Ok(default) }
    }

    /// A string, an enum's case or a symbol's name.
    pub(crate) fn text(&self, name: &str) -> Result<&'a str> {
        self.read(name, "a string", Attr::as_str)
    }

    pub(crate) fn text_or(&self, name: &str, default: &'a str) -> Result<&'a str> {
        if self.has(name) { self.text(name) } else { Ok(default) }
    }

    pub(crate) fn ints(&self, name: &str) -> Result<Vec<i64>> {
        self.read(name, "a list of integers", Attr::as_ints)
    }

    /// The default also stands for an empty list.
    pub(crate) fn ints_or(&self, name: &str, default: &[i64]) -> Result<Vec<i64>> {
        let values = if self.has(name) { self.ints(name)? } else { Vec::new() };
        Ok(if values.is_empty() { default.to_vec() } else { values })
    }

    /// Integers that are not negative.
    pub(crate) fn sizes(&self, name: &str) -> Result<Shape> {
        self.read(name, "a list of sizes or axes", |attr| to_shape(&attr.as_ints()?).ok())
    }
}
