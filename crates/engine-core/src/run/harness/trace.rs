//! What the state was after each system of a run, and where another run departs from that.

use super::DeterminismError;
use super::detail::detail;
use super::error::{Difference, Route};
use crate::run::State;
use crate::run::turns::Watch;
use crate::world::Part;
use crate::{Simulation, World};

type Hashes = Vec<(Part, u64)>;

struct Step {
    /// `None` before the first system and at the end, when the engine has done its part.
    system: Option<&'static str>,
    /// These decide, since a copy may share what a faulty game goes on to change.
    hashes: Hashes,
    /// This only adds detail to the message.
    world: World,
}

#[derive(Default)]
pub(super) struct Trace {
    tick: u64,
    /// Those from `len` on only lend their memory.
    steps: Vec<Step>,
    len: usize,
}

impl Trace {
    pub(super) fn record(
        &mut self,
        simulation: &mut Simulation,
        run: impl FnOnce(&mut Simulation, Watch<'_>),
    ) {
        self.len = 0;
        follow(simulation, run, |system, state| {
            if self.len == self.steps.len() {
                self.steps.push(Step { system, hashes: Vec::new(), world: World::bare() });
            }
            let step = &mut self.steps[self.len];
            (step.system, step.hashes) = (system, hashes(state));
            step.world.clone_from(&state.world);
            self.len += 1;
        });
        self.tick = simulation.time().tick();
    }

    pub(super) fn compare(
        &self,
        simulation: &mut Simulation,
        route: Route,
        run: impl FnOnce(&mut Simulation, Watch<'_>),
    ) -> Result<(), DeterminismError> {
        // While the states are equal, the same systems run.
        let (mut steps, mut found) = (self.steps[..self.len].iter().enumerate(), None);
        follow(simulation, run, |_, state| {
            let Some((place, step)) = steps.next().filter(|_| found.is_none()) else { return };
            let parts = differing(&step.hashes, &hashes(state));
            let Some(part) = parts.first() else { return };
            let detail = detail(part, &step.world, &state.world);
            let is_at_start = place == 0;
            let culprit = if is_at_start { self.first_to_change(part) } else { Some(place) };
            let system = culprit.and_then(|place| Some((place, self.steps[place].system?)));
            found = Some(Difference { tick: self.tick, route, is_at_start, system, parts, detail });
        });
        found.map_or(Ok(()), |difference| Err(difference.into()))
    }

    fn first_to_change(&self, part: &Part) -> Option<usize> {
        let steps = &self.steps[..self.len];
        steps.iter().position(|step| differing(&steps[0].hashes, &step.hashes).contains(part))
    }
}

fn follow(
    simulation: &mut Simulation,
    run: impl FnOnce(&mut Simulation, Watch<'_>),
    mut look: impl FnMut(Option<&'static str>, &State),
) {
    look(None, &simulation.state);
    run(simulation, &mut |system, state| look(Some(system), state));
    look(None, &simulation.state);
}

fn hashes(state: &State) -> Hashes {
    let mut hashes = Vec::new();
    state.hash_parts(&mut |part, hash| hashes.push((part, hash)));
    hashes
}

/// The parts whose hashes differ, or that only one side has.
fn differing(one: &Hashes, other: &Hashes) -> Vec<Part> {
    let mut parts = Vec::new();
    if one != other {
        for entry @ (part, _) in one.iter().chain(other) {
            if !(one.contains(entry) && other.contains(entry) || parts.contains(part)) {
                parts.push(part.clone());
            }
        }
    }
    parts
}
