//! Systems, their order, and their switches.

use std::sync::Arc;

use crate::{Ctx, World};

/// The parts of a tick, in the order that they run. Within one, systems run in the order added.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
#[non_exhaustive]
pub enum Phase {
    /// Turns input into intent.
    Input,
    /// The game's rules.
    Update,
    /// Movement and collisions.
    Physics,
    /// What follows from them: damage, score, cameras.
    Late,
}

type Function = Box<dyn Fn(&mut World, &mut Ctx<'_>) + Send + Sync>;

pub(crate) struct System {
    pub(crate) name: &'static str,
    /// The scene that it runs in, and spawns for.
    pub(crate) scene: Option<&'static str>,
    pub(crate) run: Function,
}

/// Which systems run. The switches are part of the state.
///
/// A system is named by its function, with as much of the path as is needed (`"steer"`,
/// `"enemies::steer"`), or by the name given to [`Game::system_named`](crate::Game::system_named).
#[derive(Clone, Debug, Default)]
pub struct Systems {
    pub(crate) names: Arc<[&'static str]>,
    pub(crate) enabled: Vec<bool>,
}

impl Systems {
    /// The full names, in the order of running.
    pub fn names(&self) -> &[&'static str] {
        &self.names
    }

    /// Whether a system of this name exists and is on.
    pub fn is_enabled(&self, name: &str) -> bool {
        self.names.iter().zip(&self.enabled).any(|(full, &on)| on && is_called(full, name))
    }

    /// Switches every system of this name off or on, at once. While off, it misses events.
    ///
    /// # Panics
    /// If there is none.
    #[track_caller]
    pub fn set_enabled(&mut self, name: &str, enabled: bool) {
        let mut found = false;
        for (full, on) in self.names.iter().zip(&mut self.enabled) {
            if is_called(full, name) {
                (*on, found) = (enabled, true);
            }
        }
        assert!(found, "there is no system named {name:?}. Use one of {:?}.", self.names);
    }
}

fn is_called(full: &str, name: &str) -> bool {
    let without_generics = full.split('<').next().unwrap_or(full);
    full == name
        || without_generics
            .strip_suffix(name)
            .is_some_and(|path| path.is_empty() || path.ends_with("::"))
}
