//! The token that tells long work to stop.

use std::time::{Duration, Instant};

/// Work asks it now and then. A token that is made from another is set whenever that one is.
#[derive(Clone, Copy)]
pub struct Cancel<'a> {
    parent: Option<&'a Cancel<'a>>,
    condition: Option<&'a (dyn Fn() -> bool + Sync)>,
    deadline: Option<Instant>,
}

impl<'a> Cancel<'a> {
    pub const NEVER: Self = Self { parent: None, condition: None, deadline: None };
    /// Set by Ctrl-C, and by a save under `--watch`.
    pub const ON_INTERRUPT: Self =
        Self { condition: Some(&crate::run::interrupted), ..Self::NEVER };

    pub fn is_set(&self) -> bool {
        self.deadline.is_some_and(|deadline| Instant::now() >= deadline)
            || self.parent.is_some_and(Cancel::is_set)
            || self.condition.is_some_and(|condition| condition())
    }

    /// A token that is also set while `condition` holds.
    pub fn or(&'a self, condition: &'a (dyn Fn() -> bool + Sync)) -> Self {
        Self { parent: Some(self), condition: Some(condition), deadline: None }
    }

    /// A token that is also set once `time` has passed.
    pub fn within(&'a self, time: Duration) -> Self {
        Self { parent: Some(self), condition: None, deadline: Instant::now().checked_add(time) }
    }
}
