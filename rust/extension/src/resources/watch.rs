//! Hearing of edits to a curve that a motion holds.

use crate::runtime::prelude::*;

/// The curve whose `changed` is connected.
#[derive(Default)]
pub struct Watch(Option<Gd<Resource>>);

impl Watch {
    /// Connects `curve` in place of the last one. `on_changed` must be a method and not a closure,
    /// which would dangle once the library is reloaded.
    pub fn follow(
        mut self,
        curve: Option<Gd<impl Inherits<Resource>>>,
        on_changed: &Callable,
    ) -> Self {
        if let Some(old) = &mut self.0 {
            old.disconnect("changed", on_changed);
        }
        let mut new = curve.map(Gd::upcast::<Resource>);
        if let Some(new) = new
            .as_mut()
            .filter(|new| !new.is_connected("changed", on_changed))
        {
            new.connect("changed", on_changed);
        }
        Self(new)
    }
}

/// Gives a motion class that has a `curve` and a `watch` its `watch_curve` hook.
macro_rules! watches_curve {
    ($class:ident) => {
        impl $class {
            fn watch_curve(&mut self) {
                let old = std::mem::take(&mut self.state.borrow_mut().parameters.watch);
                let new = old.follow(self.get_curve(), &self.base().callable("_on_curve_changed"));
                self.state.borrow_mut().parameters.watch = new;
            }
        }
    };
}
pub(super) use watches_curve;
