//! All that a run reads and keeps: replays, saves and the game's stored documents.

mod aftermath;
mod deck;
mod home;
mod journal;
mod paths;
#[cfg_attr(target_family = "wasm", path = "download.rs")]
mod recording;
#[cfg(feature = "inspector")]
mod rewind;
mod save_file;
#[cfg(feature = "inspector")]
mod timeline;

use std::path::Path;
use std::sync::Arc;
use std::time::Duration;

use engine_core::{Advance, Game, GameLoop, Identity, Load};
use engine_save::{Ending, Playback, Replay, Save, Storage};
use parking_lot::Mutex;

#[cfg(target_family = "wasm")]
pub(crate) use self::aftermath::replay_of_panic;
use self::deck::{Deck, Errand, Playing};
#[cfg(all(target_family = "wasm", feature = "render-2d"))]
pub(crate) use self::home::open_browser_store;
use self::home::store;
use self::journal::Journal;
use self::paths::{Stamp, about};
use self::recording::Recording;
use self::save_file::SaveFile;
#[cfg(feature = "inspector")]
pub(crate) use self::timeline::{Shortage, Span};
use crate::command_line::Flags;
use crate::{Error, console};

#[derive(Default)]
pub(crate) struct Session {
    deck: Deck,
    /// A replay has none: it holds the answers, and writes nothing.
    storage: Option<Storage>,
    /// What `--resume` and `--load` have read, until the game has started.
    past: Option<Playing>,
    load: Option<Save>,
    /// Whether the replay is of a panic.
    expects_panic: bool,
    save: Option<SaveFile>,
    #[cfg(feature = "inspector")]
    timeline: Option<timeline::Timeline>,
}

impl Session {
    /// Does all that can fail before the game starts, and sets the game up as a replay needs it.
    pub(crate) fn open(flags: &Flags, mut game: Game) -> Result<(Self, Game), Error> {
        let (files, mut session) = (&flags.files, Self::default());
        paths::check_distinct(flags)?;
        game.check()?;
        if game.is_connected() {
            let mut flags = files.named().map(|(flag, _)| flag);
            if let Some(flag) = flags.find(|flag| !["--data", "--restore"].contains(flag)) {
                return Err(Error::new(format_args!(
                    "{flag} cannot be used in a connected game, whose state is not its own. Leave \
                     it out, or run the game unconnected."
                )));
            }
        }
        let recorded = files.record.as_ref().or(files.resume.as_ref());
        let recorded = recorded.map(|path| (path, Stamp::of(path)));
        if let Some(path) = &files.replay {
            let replay = read_replay(path)?;
            let playback = Playback::new(&replay);
            game = prepare(&playback, game, path, flags)?;
            session.expects_panic = replay.ending() == Ending::Panicked;
            session.deck.playing = Some(Playing { path: path.clone(), playback });
        }
        if let Some(path) = &files.resume
            && paths::claim_for_replay(path)?
        {
            paths::claim_for_replay(&paths::previous(path))?;
            let playback = Playback::new(&read_replay(path)?).unchecked();
            game = prepare(&playback, game, path, flags)?;
            session.past = Some(Playing { path: path.clone(), playback });
            session.deck.is_behind = true;
        }
        let identity = game.identity();
        if let Some(path) = &files.load {
            let save = session.load.insert(paths::read_save(path)?);
            save.check(&identity).map_err(|error| about(path, error))?;
        }
        if let Some(path) = &files.save {
            session.save = Some(SaveFile::create(path, &identity)?);
        }
        if let Some((path, found)) = recorded {
            let keeps_previous = session.past.is_some();
            session.deck.recording =
                Some(Recording::create(path, found, &identity, keeps_previous)?);
        }
        if let Some(file) = &files.restore {
            let store = store(flags, &identity.name).version(identity.version);
            store.restore(&file.to_string_lossy()).map_err(Error::new)?;
        }
        // A client's inputs would not lead to its panic.
        if !game.is_connected() {
            let journal = Arc::new(Mutex::new(Journal::new(identity)));
            #[cfg(target_family = "wasm")]
            aftermath::keep_for_panic(&journal);
            session.deck.journal = Some(journal);
        }
        Ok((session, game))
    }

    /// Brings a game that has just started to where the flags say that it goes on from.
    pub(crate) fn start(&mut self, flags: &Flags, game_loop: &mut GameLoop) -> Result<(), Error> {
        if let Some(past) = self.past.take() {
            self.fast_forward(past, game_loop)?;
        }
        if let Some((save, path)) = self.load.take().zip(flags.files.load.as_ref()) {
            let simulation = game_loop.simulation_mut();
            let load = || save.load_into(simulation, &Load::strict());
            let loaded = self.deck.during(Errand::Loading(path.as_path().into()), load);
            for note in loaded.map_err(|error| about(path, error))?.notes() {
                tracing::warn!("loading {}: {note}", path.display());
            }
            if let Some(Playing { path, playback }) = &mut self.deck.playing {
                playback.skip_to(simulation).map_err(|error| about(path, error))?;
            }
            self.deck.jump(simulation);
        }
        if self.deck.playing.is_some() {
            self.deck.follow_replay(game_loop.simulation_mut());
            self.stop_if_over(game_loop);
            return self.deck.derailed.take().map_or(Ok(()), Err);
        }
        let store = store(flags, game_loop.simulation().name());
        let storage = if flags.headless { Storage::new } else { Storage::in_background }(store);
        #[cfg(feature = "inspector")]
        let storage = self.rewindable(storage, game_loop.simulation());
        let storage = self.storage.insert(storage);
        // A recording that got nowhere must not keep the game from its autosave.
        let is_fresh = flags.files.load.is_none() && game_loop.simulation().time().tick() == 0;
        let open = if is_fresh { Storage::start } else { Storage::take_over };
        if self.deck.during(Errand::Storage, || open(storage, game_loop)) {
            self.deck.jump(game_loop.simulation());
        }
        // A loaded state brings the size that it was saved at.
        if let Some(size) = flags.size {
            game_loop.handle().set_screen_size(size.as_vec2());
        }
        Ok(())
    }

    /// The ticks are recorded again as they go, so that the new file has the new code's hashes.
    fn fast_forward(&mut self, past: Playing, game_loop: &mut GameLoop) -> Result<(), Error> {
        let Playing { path, mut playback } = past;
        let path = Arc::<Path>::from(path);
        loop {
            let next = || playback.next(game_loop.simulation_mut()).map(drop);
            let outcome = self.deck.during(Errand::Loading(Arc::clone(&path)), next);
            outcome.map_err(|error| about(&path, error))?;
            if !playback.notes().is_empty() {
                self.deck.recording.iter_mut().for_each(Recording::keep_older_for_good);
            }
            if playback.has_loaded() {
                self.deck.jump(game_loop.simulation());
            }
            if let Some(error) = self.deck.unrecorded.take() {
                return Err(error);
            }
            let Some(input) = playback.input() else { break };
            #[cfg(feature = "inspector")]
            let tape = &mut self.timed(false);
            #[cfg(not(feature = "inspector"))]
            let tape = &mut self.deck;
            game_loop.rerun(input, &|id| playback.is_coming(id), tape);
        }
        self.deck.is_behind = false;
        Ok(())
    }

    pub(crate) fn advance(&mut self, game_loop: &mut GameLoop, elapsed: Duration) -> Advance {
        let advance = game_loop.advance_with(elapsed, &mut self.deck);
        self.use_storage(Storage::serve, game_loop);
        self.stop_if_over(game_loop);
        advance
    }

    /// Runs the game's hooks, and writes what they ask for, the autosave and all that is queued.
    #[cfg(feature = "render-2d")]
    pub(crate) fn save_now(&mut self, game_loop: &mut GameLoop) {
        // A look back has settled the storage, and is not the state to keep.
        #[cfg(feature = "inspector")]
        if self.is_in_past() {
            return;
        }
        self.deck.record(engine_save::Recorder::flush);
        self.deck.during(Errand::Storage, || game_loop.run_suspend_hooks());
        self.use_storage(Storage::suspend, game_loop);
    }

    /// `work` says whether it has loaded a save.
    fn use_storage(
        &mut self,
        work: fn(&mut Storage, &mut GameLoop) -> bool,
        game_loop: &mut GameLoop,
    ) {
        let work = || self.storage.as_mut().is_some_and(|storage| work(storage, game_loop));
        if self.deck.during(Errand::Storage, work) {
            self.deck.jump(game_loop.simulation());
        }
    }

    fn stop_if_over(&self, game_loop: &mut GameLoop) {
        if self.deck.is_over() {
            game_loop.stop();
        }
    }

    /// Each thing is written even if another cannot be, and each error is told.
    pub(crate) fn finish(&mut self, game_loop: &mut GameLoop) -> Result<(), Error> {
        let has_played_out = self.deck.is_over() && self.deck.derailed.is_none();
        if self.expects_panic && has_played_out {
            console::note("the recorded run panicked here, and this one did not.");
        }
        self.deck.end_recording(game_loop.simulation());
        let save = self.save.take().filter(|_| self.deck.derailed.is_none());
        let write = || {
            let saved = save.and_then(|file| file.write(game_loop.simulation()).err());
            (saved, self.storage.take().and_then(|it| it.finish(game_loop).err()).map(Error::new))
        };
        let (unsaved, unstored) = self.deck.during(Errand::Storage, write);
        let errors = [self.deck.derailed.take(), self.deck.unrecorded.take(), unsaved, unstored];
        let all = errors.into_iter().flatten();
        all.reduce(|first, next| Error::new(format_args!("{first}\n{next}"))).map_or(Ok(()), Err)
    }
}

fn read_replay(path: &Path) -> Result<Replay, Error> {
    let replay = paths::read_replay(path)?;
    if replay.ending() == Ending::Cut {
        console::note(format_args!(
            "{path:?} is cut short, as when its run is killed. It has the {} ticks before the cut.",
            replay.ticks()
        ));
    }
    Ok(replay)
}

/// The game as it was recorded. A flag that says otherwise is refused, but a resumed game can be
/// given another size to go on at.
fn prepare(playback: &Playback, game: Game, path: &Path, flags: &Flags) -> Result<Game, Error> {
    let game = playback.prepare(game).map_err(|error| about(path, error))?;
    let Identity { seed, screen: size, .. } = game.identity();
    let recorded = if flags.seed.is_some_and(|given| given != seed) {
        format!("--seed {seed}")
    } else if flags.files.replay.is_some() && flags.size.is_some_and(|given| given != size) {
        format!("--size {}x{}", size.x, size.y)
    } else {
        return Ok(game);
    };
    let why =
        format_args!("it was recorded with {recorded}, and plays only so. Leave that flag out.");
    Err(about(path, why))
}
