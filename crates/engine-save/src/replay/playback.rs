//! Plays a replay one tick at a time, and says where it diverges.

use std::collections::{BTreeMap, BTreeSet};
use std::sync::OnceLock;
use std::{fmt, mem};

use engine_core::{AssetId, Game, Load, Problem, Simulation, TickInput};

use super::Replay;
use super::format::{ENGINE, Entry, Header, short};
use super::read::whole;
use crate::{Error, ErrorKind, Save};

/// A place in a [`Replay`], for a test or a host that wants a look between the ticks.
///
/// ```
/// # use engine_core::*;
/// # use engine_save::*;
/// # let game = || Game::new("Idle");
/// # let mut recorded = Simulation::new(game())?;
/// # let mut recorder = Recorder::new(Vec::new(), recorded.identity())?;
/// # (0..60).try_for_each(|_| recorder.tick(&mut recorded, &TickInput::default()))?;
/// # let replay = Replay::from_bytes(&recorder.finish(&recorded)?)?;
/// let mut playback = Playback::new(&replay);
/// let mut simulation = Simulation::new(playback.prepare(game())?)?;
/// while let Some(input) = playback.next(&mut simulation)? {
///     simulation.tick(input);
///     assert!(simulation.world().len() < 500);
/// }
/// # Ok::<(), Box<dyn std::error::Error>>(())
/// ```
pub struct Playback {
    replay: Replay,
    cursor: Cursor,
    is_checked: bool,
    input: TickInput,
    /// Where `input` was read from.
    input_at: Option<usize>,
    /// Whether a tick has been handed out, and the hash that it should lead to if that is known.
    current: Option<Option<[u8; 4]>>,
    /// The ticks since a hash last agreed.
    unproven: u64,
    has_loaded: bool,
    notes: Vec<Problem>,
    /// The state's, once it has been taken. A file may ask for it any number of times.
    hash: Option<u64>,
    /// For each asset, where the last input that brings it is.
    arrivals: OnceLock<BTreeMap<AssetId, usize>>,
}

#[derive(Clone, Copy, Default)]
struct Cursor {
    at: usize,
    repeats: u8,
    /// Of the entry whose input stands.
    input_at: Option<usize>,
}

enum Step<'a> {
    Tick(Option<[u8; 4]>),
    Hash(u64),
    Load(u64, &'a [u8]),
}

impl Cursor {
    fn step<'a>(&mut self, entries: &'a [u8]) -> Option<Step<'a>> {
        while self.repeats == 0 {
            let (entry, rest) = postcard::take_from_bytes(&entries[self.at..]).ok()?;
            let at = mem::replace(&mut self.at, entries.len() - rest.len());
            match entry {
                Entry::Input(_) => self.input_at = Some(at),
                Entry::Ticks(count) => self.repeats = count,
                Entry::Checked(hash) => return Some(Step::Tick(Some(hash))),
                Entry::Hash(hash) => return Some(Step::Hash(u64::from_le_bytes(hash))),
                Entry::Load(tick, save) => return Some(Step::Load(tick, save)),
                Entry::End | Entry::Panic => return None,
            }
        }
        self.repeats -= 1;
        Some(Step::Tick(None))
    }
}

impl Playback {
    /// At the start of the replay.
    pub fn new(replay: &Replay) -> Self {
        Self {
            replay: replay.clone(),
            cursor: Cursor::default(),
            is_checked: true,
            input: TickInput::default(),
            input_at: None,
            current: None,
            unproven: 0,
            has_loaded: false,
            notes: Vec::new(),
            hash: None,
            arrivals: OnceLock::new(),
        }
    }

    /// For a game that has changed since: only its name must be the same, no hash is compared, and
    /// saves in the replay are loaded leniently.
    #[must_use]
    pub fn unchecked(self) -> Self {
        Self { is_checked: false, ..self }
    }

    /// The game with the recorded seed and screen, if it is the one that was recorded.
    pub fn prepare(&self, game: Game) -> Result<Game, Error> {
        let (theirs, ours) = (&*self.replay.header, Header::of(&game.identity()));
        let name = String::from_iter(theirs.name.chars().take(80));
        if theirs.name != ours.name {
            let message = format_args!(
                "the replay is of another game: {name:?}, and this is {:?}. Play it with that one.",
                ours.name
            );
            return Err(Error::new(ErrorKind::OtherGame, message));
        }
        if self.is_checked && theirs.version != ours.version {
            let message = format_args!(
                "the replay is of another version of {name:?}: {}, and this is version {}. Play it \
                 with that one.",
                theirs.version, ours.version
            );
            return Err(Error::new(ErrorKind::OtherVersion, message));
        }
        let differences = differences(theirs, &ours);
        if self.is_checked && !differences.is_empty() {
            let message = "the replay was recorded with other content. Play it with the build that \
                           recorded it, or record it again.";
            return Err(Error::new(ErrorKind::OtherContent, message).listing(differences));
        }
        let [width, height] = theirs.screen;
        Ok(game.seed(theirs.seed).screen_size(width, height))
    }

    /// Compares the state with the recorded one, loads any save that was loaded at this point, and
    /// gives the input of the next tick, which the caller runs. At the end it gives `None`.
    pub fn next(&mut self, simulation: &mut Simulation) -> Result<Option<&TickInput>, Error> {
        (self.has_loaded, self.hash) = (false, None);
        self.notes.clear();
        if let Some(expected) = self.current.take() {
            self.unproven += 1;
            if let Some(expected) = expected {
                self.compare(simulation, |hash| short(hash) == expected)?;
            }
        }
        let entries = self.replay.entries.clone();
        while let Some(step) = self.cursor.step(&entries) {
            match step {
                Step::Tick(expected) => {
                    self.current = Some(expected);
                    break;
                }
                Step::Hash(expected) => self.compare(simulation, |hash| hash == expected)?,
                Step::Load(_, save) => self.load(save, simulation)?,
            }
        }
        if mem::replace(&mut self.input_at, self.cursor.input_at) != self.cursor.input_at {
            self.input =
                self.input_at.and_then(|at| read_input(&entries[at..])).unwrap_or_default();
        }
        Ok(self.input())
    }

    /// What [`Playback::next`] last gave.
    pub fn input(&self) -> Option<&TickInput> {
        self.current.map(|_| &self.input)
    }

    /// Whether a later tick brings an asset, for [`GameLoop::rerun`](engine_core::GameLoop::rerun).
    #[doc(hidden)]
    pub fn is_coming(&self, asset: AssetId) -> bool {
        let arrivals = self.arrivals.get_or_init(|| {
            let (entries, mut cursor) = (&*self.replay.entries, Cursor::default());
            let (mut arrivals, mut read) = (BTreeMap::new(), None);
            while cursor.step(entries).is_some() {
                if let Some(at) = cursor.input_at.filter(|&at| read.replace(at) != Some(at)) {
                    let input = read_input(&entries[at..]).unwrap_or_default();
                    arrivals.extend(input.assets().map(|id| (id, at)));
                }
            }
            arrivals
        });
        arrivals.get(&asset).copied() > self.input_at
    }

    /// Whether the last call of [`Playback::next`] loaded a save.
    #[doc(hidden)]
    pub fn has_loaded(&self) -> bool {
        self.has_loaded
    }

    /// What the loads in that call passed over, or changed to fit the game. Each is also logged.
    pub fn notes(&self) -> &[Problem] {
        &self.notes
    }

    /// Moves to where the recorded run was in the state that `simulation` is in, as after loading a
    /// save of that run. Where loads made the run pass that tick twice, the hashes decide.
    #[doc(hidden)]
    pub fn skip_to(&mut self, simulation: &Simulation) -> Result<(), Error> {
        let (goal, hash) = (simulation.time().tick(), simulation.state_hash());
        let (mut cursor, mut tick, mut passes) = (Cursor::default(), 0u64, goal == 0);
        // `here` is at the goal, and may yet meet a hash. `unhashed` was, and met none.
        let (mut here, mut unhashed, mut proven) = (passes.then_some(cursor), None, None);
        while proven.is_none()
            && let Some(step) = cursor.step(&self.replay.entries)
        {
            let agrees = match step {
                Step::Hash(expected) => Some(expected == hash),
                Step::Tick(expected) => expected.map(|expected| expected == short(hash)),
                Step::Load(..) => None,
            };
            if !matches!(step, Step::Hash(_)) {
                tick = if let Step::Load(to, _) = step { to } else { tick.saturating_add(1) };
                unhashed = unhashed.or(here);
                here = (tick == goal).then_some(cursor);
                passes |= tick == goal;
            }
            if let Some(agrees) = agrees.filter(|_| self.is_checked) {
                proven = here.take().filter(|_| agrees);
            }
        }
        self.cursor = proven.or(unhashed).or(here).ok_or_else(|| {
            let cause = if passes { "is in another state at" } else { "is never at" };
            let message = format_args!(
                "the replay {cause} tick {goal}, so it cannot go on from there. Use a save of the \
                 run that it recorded."
            );
            Error::new(ErrorKind::Mismatch, message)
        })?;
        (self.current, self.unproven) = (None, 0);
        Ok(())
    }

    fn load(&mut self, save: &[u8], simulation: &mut Simulation) -> Result<(), Error> {
        let (tick, load) = (
            simulation.time().tick(),
            if self.is_checked { Load::strict() } else { Load::lenient() },
        );
        let name = format_args!("the replay's save after tick {tick}");
        let loaded =
            Save::from_bytes(save).and_then(|save| save.load_and_log(simulation, &load, name));
        let loaded = loaded.map_err(|error| {
            let message = format_args!("the replay loads a save after tick {tick}, and {error}");
            Error::new(error.kind(), message)
        })?;
        self.notes.extend_from_slice(loaded.notes());
        (self.has_loaded, self.unproven, self.hash) = (true, 0, None);
        Ok(())
    }

    fn compare(
        &mut self,
        simulation: &Simulation,
        agrees: impl Fn(u64) -> bool,
    ) -> Result<(), Error> {
        if !self.is_checked || agrees(*self.hash.get_or_insert_with(|| simulation.state_hash())) {
            self.unproven = 0;
            return Ok(());
        }
        let tick = simulation.time().tick();
        let place = match self.unproven {
            0 if self.has_loaded => format!("at tick {tick}, in a save that it loads"),
            0 if tick == 0 => "at tick 0, in the start systems".into(),
            0 => format!("after tick {tick}, where something other than a tick changed the state"),
            1 => format!("at tick {tick}"),
            ticks => format!(
                "at one of the ticks from {} to {tick}, between which it has no hashes",
                tick.saturating_sub(ticks - 1)
            ),
        };
        let cause = match &self.replay.header.engine {
            engine if engine == ENGINE => {
                "Either the game's code has changed, or it is not deterministic.".into()
            }
            engine => format!("It was recorded with engine {engine:?}, and this is {ENGINE:?}."),
        };
        let message = format_args!(
            "the replay diverges {place}: the state is not the one that was recorded. {cause}"
        );
        Err(Error::new(ErrorKind::Diverged, message))
    }
}

fn read_input(entries: &[u8]) -> Option<TickInput> {
    if let Ok(Entry::Input(bytes)) = postcard::from_bytes(entries) { whole(bytes) } else { None }
}

fn differences(theirs: &Header, ours: &Header) -> Vec<String> {
    let [then, now] =
        [theirs, ours].map(|header| header.content.iter().cloned().collect::<BTreeMap<_, _>>());
    let names: BTreeSet<_> = then.keys().chain(now.keys()).collect();
    let content = names.into_iter().filter_map(|name| match (then.get(name), now.get(name)) {
        (None, _) => Some(format!("{name:?} is new")),
        (_, None) => Some(format!("{name:?} is gone")),
        (then, now) => (then != now).then(|| format!("{name:?} has changed")),
    });
    let rate = (theirs.tick_rate != ours.tick_rate)
        .then(|| format!("the tick rate was {}, and is {}", theirs.tick_rate, ours.tick_rate));
    rate.into_iter().chain(content).collect()
}

impl fmt::Debug for Playback {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("Playback").field("replay", &self.replay).finish_non_exhaustive()
    }
}
