//! Fits a record's system switches and unread events to the systems that the game has now.

use super::problems::Place;
use super::stage::Stage;
use super::{Record, Run};
use crate::Systems;
use crate::run::State;
use crate::sort::sort_by;

/// The world of `state` knows its scene stack.
pub(super) fn load_schedule(record: &Record, run: &Run, state: &mut State, stage: &mut Stage<'_>) {
    for (name, inbox) in state.scenes.known.iter().zip(&mut state.inboxes) {
        let Some(scene) = state.world.open_scene(name) else { continue };
        inbox.asleep = !scene.updates;
        inbox.in_use = inbox.asleep || run.idle.iter().any(|idle| idle == name);
    }
    let senders = match_systems(run, &mut state.systems, stage);
    let (first, last) = (state.first_turn(state.time.tick()), state.last_turn());
    let mut events = Vec::new();
    for event in &record.events {
        let value = stage.read(Place::named("event", &event.name), &event.value, None);
        // Start systems and hooks share the last turn, whose events every system has yet to see.
        let sender = event.sender as usize;
        let is_news_to_all = first == 0 || sender.saturating_add(1) >= senders.len();
        let turn = if is_news_to_all { Some(last) } else { senders[sender].map(|it| first + it) };
        events.extend(turn.zip(value).map(|(turn, value)| (turn, event, value)));
    }
    sort_by(&mut events, |a, b| a.0.cmp(&b.0));
    for (turn, event, value) in events {
        if let Some(scene) = &event.scene {
            if let Some(inbox) = state.inbox_mut(scene).filter(|inbox| inbox.in_use) {
                value.insert_as_event(&mut inbox.log, turn);
            }
            continue;
        }
        // One that a migration added is for the idle scenes too.
        if event.sender == u32::MAX {
            let inboxes = state.inboxes.iter_mut().filter(|inbox| inbox.in_use);
            inboxes.for_each(|inbox| value.copy().insert_as_event(&mut inbox.log, turn));
        }
        value.insert_as_event(&mut state.events, turn);
    }
}

/// Sets the switches, and gives the place that each of the run's systems has now. One that is gone
/// has that of the system before it, if there is any.
///
/// Systems are matched by name. Since that is usually a function's path, one that is not found is
/// taken to have been renamed if a new one stands where it stood.
fn match_systems(run: &Run, systems: &mut Systems, stage: &mut Stage<'_>) -> Vec<Option<u64>> {
    let mut unmatched: Vec<_> = systems.names.iter().copied().map(Some).collect();
    let by_name = run.systems.iter().map(|(name, _)| {
        unmatched.iter_mut().position(|own| own.take_if(|own| name == own).is_some())
    });
    let by_name: Vec<Option<usize>> = by_name.collect();

    systems.enabled.fill(true);
    let mut before: Option<usize> = None;
    let places = run.systems.iter().zip(by_name).map(|((name, on), found)| {
        let next = before.map_or(0, |place| place + 1);
        let place = found.or_else(|| unmatched.get_mut(next)?.take().map(|_| next));
        if let Some(place) = place {
            (systems.enabled[place], before) = (*on, Some(place));
        }
        if found.is_none() && !on {
            let now =
                place.map_or("no other is".into(), |it| format!("{:?} is", systems.names[it]));
            let reason = format_args!(
                "it was off, and the game has no system of that name; {now} off in its place. \
                 `system_named` gives a name that lasts."
            );
            stage.notes.add(Place::named("system", name), reason);
        }
        before.map(|place| place as u64)
    });
    places.collect()
}
