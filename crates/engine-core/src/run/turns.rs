//! The course of a tick: each system's turn, and then the changes of scene.

use super::simulation::Desk;
use super::state::State;
use crate::input::is_screen_size;
use crate::schedule::{Code, SceneCode, System, Transition};
use crate::{Ctx, Events, Screen, Teleported, TickInput};

/// Is shown the state after each system and hook, with its name.
pub(crate) type Watch<'a> = &'a mut dyn FnMut(&'static str, &State);

/// Hooks may change the scene again, but not for ever.
const MAX_TRANSITIONS: usize = 64;

pub(super) struct Turns<'a> {
    pub(super) code: &'a Code,
    pub(super) state: &'a mut State,
    pub(super) desk: &'a mut Desk,
    pub(super) input: &'a TickInput,
    pub(super) watch: Watch<'a>,
}

impl Turns<'_> {
    pub(super) fn start(mut self) {
        for system in &self.code.starts {
            self.take(system, 0, 0, None);
        }
        self.finish();
    }

    pub(super) fn suspend(mut self) {
        let turn = self.state.last_turn();
        for hook in &self.code.suspends {
            self.take(hook, turn, turn, None);
        }
    }

    pub(super) fn tick(mut self) {
        let Self { state, desk, input, .. } = &mut self;
        // A test or a tool may have changed the world since the last tick.
        state.deliver_changes(state.last_turn());
        state.world.columns.clear::<Teleported>();
        state.time.begin_tick();
        (desk.faults.tick, desk.stop) = (state.time.tick(), false);
        if let Some(size) = input.screen.filter(|&size| is_screen_size(size)) {
            state.screen = Screen(size);
        }
        state.assets.receive(input);
        let (first_turn, per_tick) = (state.first_turn(state.time.tick()), state.turns_per_tick());
        state.inboxes.iter_mut().filter(|it| it.asleep).for_each(|it| it.log.delay(per_tick));
        for (index, (_, system)) in self.code.systems.iter().enumerate() {
            let updates = |name| self.state.world.open_scene(name).is_some_and(|it| it.updates);
            if self.state.systems.enabled[index] && system.scene.is_none_or(updates) {
                let turn = first_turn + index as u64;
                let inbox = system.scene.and_then(|name| self.state.scenes.place_of(name));
                let inbox = inbox.filter(|&place| self.state.inboxes[place].in_use);
                self.take(system, turn, turn.saturating_sub(per_tick), inbox);
            }
        }
        self.state.inboxes.iter_mut().filter(|it| it.listens()).for_each(|it| it.reset(false));
        self.finish();
        self.state.events.drop_before(first_turn);
    }

    fn finish(&mut self) {
        for _ in 0..MAX_TRANSITIONS {
            let Some(transition) = self.state.scenes.waiting.pop_front() else { break };
            self.change_scene(transition);
        }
        if let Some(next) = self.state.scenes.waiting.drain(..).next() {
            self.desk.faults.report(format_args!(
                "the scene changed {MAX_TRANSITIONS} times in one tick, so the change to {:?} was \
                 dropped. Look for enter or exit hooks that lead to each other.",
                next.push.unwrap_or("the one below")
            ));
        }
        self.state.assets.sweep(&mut |_, _| {});
        self.state.world.place_children();
        self.state.deliver_changes(self.state.last_turn());
        self.state.settle_inboxes();
    }

    fn change_scene(&mut self, Transition { pop, push }: Transition) {
        let stack = &self.state.scenes.stack;
        let (leaving, staying) = match stack.split_last() {
            Some((&top, below)) if pop => (Some(top), below),
            _ => (None, &stack[..]),
        };
        match push {
            Some(name) if staying.contains(&name) => {
                return self.desk.faults.report(format_args!(
                    "the scene {name:?} was not entered: it is on the stack already. Pop back to it."
                ));
            }
            None if leaving.is_none() => {
                return self.desk.faults.report("no scene was popped: the stack is empty.");
            }
            _ => {}
        }
        if let Some(name) = leaving {
            self.run_hooks(name, |scene| &scene.exits);
            self.state.scenes.stack.pop();
            if push != leaving {
                self.state.assets.release(name);
            }
            self.state.inbox_mut(name).into_iter().for_each(|inbox| inbox.reset(false));
            self.state.show_scenes(self.code);
            // Now, so that the next scene does not hear of its entities going.
            self.state.deliver_changes(self.state.last_turn());
        }
        if let Some(name) = push {
            // A scene that the game starts in hears what the start systems sent.
            let is_late = self.state.time.tick() > 0;
            self.state.inbox_mut(name).into_iter().for_each(|inbox| inbox.reset(is_late));
            self.state.scenes.stack.push(name);
            self.state.assets.hold_packs(name);
            self.state.show_scenes(self.code);
            self.run_hooks(name, |scene| &scene.enters);
        }
    }

    /// A hook reads the events of this tick, and shares the last system's turn to send its own.
    fn run_hooks(&mut self, name: &str, hooks: fn(&SceneCode) -> &Vec<System>) {
        let since = self.state.first_turn(self.state.time.tick());
        for hook in hooks(self.code.scene(name)) {
            self.take(hook, self.state.last_turn(), since, None);
        }
    }

    /// The system reads the events of `inbox`, or else the common ones.
    fn take(&mut self, system: &System, turn: u64, previous_turn: u64, inbox: Option<usize>) {
        let Self { code, state, desk, input, watch } = self;
        let players = &desk.players[..];
        let log = inbox.map_or(&state.events, |place| &state.inboxes[place].log);
        let mut ctx = Ctx {
            input: &players[0],
            players,
            messages: &input.messages,
            screen: state.screen,
            time: &mut state.time,
            rng: &mut state.rng,
            events: Events { log, unsent: &mut desk.unsent, turn, previous_turn },
            commands: &mut desk.commands,
            assets: &mut state.assets,
            systems: &mut state.systems,
            scenes: &mut state.scenes,
            counters: (!desk.outbox.muted).then_some(&mut desk.counters),
            outbox: &mut desk.outbox,
            faults: &mut desk.faults,
            stop: &mut desk.stop,
            visit: system.scene.and_then(|name| Some(state.world.open_scene(name)?.visit)),
            code,
        };
        state.world.spawning_for = system.scene;
        state.world.misread.take();
        (system.run)(&mut state.world, &mut ctx);
        if let Some(component) = state.world.misread.take() {
            desk.faults.report(format_args!(
                "`{}` looked for `{component}` in the rest of a query that writes it, and so found \
                 none. Collect what it needs with `world.read` before that query.",
                system.name
            ));
        }
        for inbox in state.inboxes.iter_mut().filter(|inbox| inbox.listens()) {
            desk.unsent.copy_to(&mut inbox.log);
        }
        desk.unsent.deliver(&mut state.events);
        state.assets.report_mistake(&mut desk.faults);
        for refusal in desk.commands.apply(&mut state.world) {
            desk.faults.report(format_args!("a command of `{}` failed: {refusal}", system.name));
        }
        state.world.spawning_for = None;
        state.world.spawned.deliver(&mut state.assets, &mut desk.faults);
        state.deliver_changes(turn);
        watch(system.name, state);
    }
}
