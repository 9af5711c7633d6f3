//! Numbers for the developer to watch, which are no part of the state.

use std::collections::BTreeMap;

use crate::Ctx;

/// Named debug counters. They are not hashed, snapshotted or saved.
///
/// A system writes to them with [`Ctx::count`] and [`Ctx::gauge`], and cannot read them, so no
/// result can depend on one. Present systems and hosts can do both.
///
/// ```
/// # use engine_core::*;
/// fn sow(world: &mut World, ctx: &mut Ctx) {
///     world.spawn((Position::default(),));
///     ctx.count("seeds.sown", 1);
/// }
///
/// fn show(_: &World, present: &mut Present) {
///     let lines = present.counters.iter().map(|(name, value)| format!("{name} {value}\n"));
///     let text = Text::new(lines.collect::<String>()).anchor(Vec2::ZERO);
///     present.draw_on_screen(text, vec2(12.0, 12.0));
/// }
///
/// let mut simulation = Simulation::new(Game::new("Sow").system(Phase::Update, sow).present(show))?;
/// simulation.run(3);
/// assert_eq!(simulation.counters().get("seeds.sown"), Some(3));
/// # Ok::<(), GameError>(())
/// ```
#[derive(Clone, Debug, Default)]
pub struct Counters {
    values: BTreeMap<&'static str, i64>,
}

impl Counters {
    /// Adds to a counter, which starts at 0 and stops at the ends of `i64`.
    pub fn add(&mut self, name: &'static str, amount: i64) {
        let value = self.values.entry(name).or_default();
        *value = value.saturating_add(amount);
    }

    /// Sets a counter.
    pub fn set(&mut self, name: &'static str, value: i64) {
        self.values.insert(name, value);
    }

    /// A counter's value, if anything has written to that name.
    pub fn get(&self, name: &str) -> Option<i64> {
        self.values.get(name).copied()
    }

    /// Every counter, in the order of the names.
    pub fn iter(&self) -> impl Iterator<Item = (&'static str, i64)> {
        self.values.iter().map(|(&name, &value)| (name, value))
    }

    /// Sets every counter to 0.
    pub fn reset(&mut self) {
        self.values.values_mut().for_each(|value| *value = 0);
    }
}

impl Ctx<'_> {
    /// Adds to one of the debug [`Counters`]. A tick that is re-run adds nothing.
    pub fn count(&mut self, name: &'static str, amount: i64) {
        if let Some(counters) = &mut self.counters {
            counters.add(name, amount);
        }
    }

    /// Sets one of the debug [`Counters`], for a level such as the length of a queue.
    pub fn gauge(&mut self, name: &'static str, value: i64) {
        if let Some(counters) = &mut self.counters {
            counters.set(name, value);
        }
    }
}
