//! Turns requests into what should be playing, on the simulation's thread.

use std::mem;
use std::sync::Arc;

use engine_core::{Faults, Simulation};

use super::bank::{Bank, Tables};
use super::buses::Buses;
use super::ears::Ears;
use super::jukebox::Jukebox;
use super::output::Endings;
use super::voices::Voices;
use crate::{Audio, Bus, Music, Play, SoundListener};

/// Whether anything takes the output's samples.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Hearing {
    On,
    /// A device is being opened, which effects wait for as they do for a file.
    #[cfg(feature = "sound-card")]
    Soon,
    Off,
}

/// The game, as the mixer finds it.
#[derive(Clone, Copy)]
pub(super) struct Turn<'a> {
    pub(super) simulation: &'a Simulation,
    pub(super) tables: Tables<'a>,
    /// Since the last turn.
    pub(super) ticks: u64,
    pub(super) is_running: bool,
}

#[derive(Default)]
pub(super) struct Requests {
    pub(super) plays: Vec<Play>,
    pub(super) buses: Vec<Bus>,
    pub(super) music: Option<Music>,
    pub(super) listener: Option<SoundListener>,
}

pub(super) struct Console {
    pub(super) requests: Requests,
    pub(super) bank: Bank,
    pub(super) voices: Voices,
    pub(super) buses: Buses,
    pub(super) endings: Arc<Endings>,
    jukebox: Jukebox,
    listener: SoundListener,
    /// The game's name and tick, as of the last turn.
    game: String,
    tick: Option<u64>,
    /// Whether the outbox may hold effects from before a suspension.
    is_outbox_stale: bool,
    bad_requests: Vec<String>,
    bad_sounds: Vec<String>,
}

impl Console {
    pub(super) fn new() -> Self {
        let endings = Arc::new(Endings::new());
        Self {
            requests: Requests { plays: Vec::with_capacity(64), ..Requests::default() },
            bank: Bank::default(),
            voices: Voices::new(Arc::clone(&endings)),
            buses: Buses::default(),
            endings,
            jukebox: Jukebox::new(),
            listener: SoundListener::Camera,
            game: String::new(),
            tick: None,
            is_outbox_stale: false,
            bad_requests: Vec::new(),
            bad_sounds: Vec::new(),
        }
    }

    #[cfg(all(feature = "sound-card", not(target_family = "wasm")))]
    pub(super) fn has_sound(&self) -> bool {
        !self.bank.is_empty() || self.voices.effects() > 0 || self.jukebox.wanted().is_some()
    }

    pub(super) fn take_requests(&mut self, turn: Turn<'_>, hearing: Hearing) {
        let Turn { simulation, tables, ticks, .. } = turn;
        let time = simulation.time();
        let has_jumped = self.tick.replace(time.tick()).is_some_and(|it| it + ticks != time.tick());
        // A game that is swapped in begins before its ticks, but a save is loaded after them.
        let is_new = self.game != simulation.name() || (has_jumped && time.tick() <= ticks);
        if is_new {
            self.voices.doubt_loops();
        }
        if self.game != simulation.name() {
            simulation.name().clone_into(&mut self.game);
            self.jukebox.ask(Music::stop(), 0);
            self.buses.reset();
            self.listener = SoundListener::Camera;
        }
        self.voices.now += ticks as f64 / f64::from(time.tick_rate());
        self.voices.sweep();
        self.bank.follow(tables);

        self.buses.change_all(&self.requests.buses, &mut self.bad_requests);
        self.requests.buses.clear();
        match self.requests.listener.take() {
            Some(SoundListener::At(at)) if !at.is_finite() => self.bad_requests.push(format!(
                "the listener was not moved: its position is {at}. Give a finite one."
            )),
            listener => self.listener = listener.unwrap_or(self.listener),
        }
        if let Some(Err(mistake)) = self.requests.music.take().map(|it| self.set_music(it, tables))
        {
            self.bad_requests.push(mistake);
        }
        let ears = Ears::new(self.listener, simulation);
        let is_stale = mem::take(&mut self.is_outbox_stale) && ticks == 0;
        let is_heard = turn.is_running && hearing != Hearing::Off && !is_stale;
        let mut plays = mem::take(&mut self.requests.plays);
        for play in plays.drain(..) {
            let outcome = self.play(play, turn, &ears, is_heard);
            self.bad_requests.extend(outcome.err());
        }
        self.requests.plays = plays;
        self.voices.place(&ears);

        if has_jumped && !is_new {
            self.voices.doubt_loops();
        } else if ticks > 0 {
            self.voices.stop_doubted();
        }
    }

    fn set_music(&mut self, music: Music, tables: Tables<'_>) -> Result<(), String> {
        let id = music.source.as_ref().map(|source| source.id);
        music.check(id.map_or(tables.0[0], |id| tables.naming(id)))?;
        if let Some(source) = music.source.as_ref().filter(|_| id != self.jukebox.wanted()) {
            self.bank.expect(source, tables)?;
        }
        let bus = self.buses.place(&music.bus)?;
        self.jukebox.ask(music, bus);
        Ok(())
    }

    fn play(&mut self, play: Play, turn: Turn, ears: &Ears, is_heard: bool) -> Result<(), String> {
        let Some(source) = &play.source else {
            return play.check(turn.tables.0[0]).map(|()| self.voices.stop(&play, &self.buses));
        };
        play.check(turn.tables.naming(source.id))?;
        self.bank.expect(source, turn.tables)?;
        let bus = self.buses.place(play.bus.as_ref().unwrap_or(&"effects".into()))?;
        if play.looping || (is_heard && !self.buses.is_paused(bus)) {
            let most = turn.simulation.attached().copied().unwrap_or(Audio::default()).voices;
            self.voices.play(source.id, play, bus, ears, most);
        }
        Ok(())
    }

    /// Starts what has been waiting for a sound that has now come.
    pub(super) fn supply(&mut self, tables: Tables<'_>, hearing: Hearing) {
        self.voices.supply(&mut self.bank, tables, hearing == Hearing::On);
        self.bad_sounds.extend(self.jukebox.update(&mut self.bank, &mut self.voices, tables).err());
    }

    /// Lets go of what is over.
    pub(super) fn tidy(&mut self, tables: Tables<'_>, hearing: Hearing) {
        let is_playing = |id| self.voices.has(id) || self.jukebox.wanted() == Some(id);
        self.bank.tidy(tables, is_playing, &mut self.bad_sounds);
        self.voices.sweep();
        if hearing == Hearing::Off {
            self.voices.drop_passing();
        }
    }

    /// Drops the effects from before a suspension, those that present systems left too.
    pub(super) fn drop_the_past(&mut self) {
        self.voices.drop_passing();
        self.is_outbox_stale = true;
    }

    /// From two places, so that a run of bad requests hides no broken file.
    pub(super) fn report(&mut self, faults: &mut Faults) {
        self.bad_requests.drain(..).for_each(|problem| faults.report(problem));
        self.bad_sounds.drain(..).for_each(|problem| faults.report(problem));
    }
}
