//! A feature's state that belongs to one module.

use std::sync::{Arc, Weak};

use mlirscope_core::ir::Module;

/// State that is made when first needed, and again for each new module.
pub(crate) struct PerModule<T>(Option<(Weak<Module>, T)>);

impl<T> Default for PerModule<T> {
    fn default() -> Self {
        Self(None)
    }
}

impl<T> PerModule<T> {
    pub(crate) fn made_for(&self, module: &Arc<Module>) -> Option<&T> {
        self.0.as_ref().filter(|(made_for, _)| made_for.as_ptr() == Arc::as_ptr(module)).map(|(_, state)| state)
    }

    pub(crate) fn get(&mut self, module: &Arc<Module>, make: impl FnOnce() -> T) -> &mut T {
        self.0.take_if(|(made_for, _)| made_for.as_ptr() != Arc::as_ptr(module));
        &mut self.0.get_or_insert_with(|| (Arc::downgrade(module), make())).1
    }
}
