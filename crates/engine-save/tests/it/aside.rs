//! Sound files that are set aside before they are replaced, and the way back.

use std::fs;

use engine_core::{Game, GameLoop, Phase, Simulation};
use engine_save::{Autosave, Document, DocumentStore, ErrorKind, Slot, Storage};

use crate::store::{names, on_disk};

fn game() -> Game {
    Game::new("Idle").plugin(Autosave::new(Slot::new("slot")).every(0.05))
}

struct Run(GameLoop, Storage);

impl Run {
    fn start(store: &DocumentStore) -> Self {
        let mut run = Self(GameLoop::new(game()).unwrap(), Storage::new(store.clone()));
        run.1.start(&mut run.0);
        run
    }

    fn play(mut self, ticks: u32) {
        for _ in 0..ticks {
            self.0.step();
            self.1.serve(&mut self.0);
        }
        self.1.finish(&mut self.0).unwrap();
    }
}

fn saved_tick(store: &DocumentStore) -> u64 {
    let mut simulation = Simulation::new(game()).unwrap();
    assert!(store.load("slot", &mut simulation).unwrap().value);
    simulation.time().tick()
}

#[test]
fn an_idle_run_sets_aside_what_another_saved_meanwhile_and_runs_in_turn_set_aside_nothing() {
    // Its first save is the one at exit, or one that falls due.
    for (before, idles) in [(None, 0), (Some(10), 0), (Some(10), 7)] {
        let store = DocumentStore::in_memory();
        before.into_iter().for_each(|ticks| Run::start(&store).play(ticks));
        let idle = Run::start(&store);
        Run::start(&store).play(50);
        assert!(store.set_aside("slot").unwrap().is_empty());

        idle.play(idles);
        Run::start(&store).play(7);
        assert_eq!(store.set_aside("slot").unwrap(), ["slot.refused-1"]);
        store.restore("slot.refused-1").unwrap();
        assert_eq!(saved_tick(&store), u64::from(before.unwrap_or(0)) + 50);
    }
}

#[test]
fn a_backup_that_stands_in_for_the_save_is_kept_as_the_save_would_be() {
    let (folder, store) = on_disk();
    let idle = Run::start(&store);
    Run::start(&store).play(50);
    fs::rename(folder.path().join("slot.data"), folder.path().join("slot.backup")).unwrap();
    idle.play(7);
    store.restore("slot.refused-1").unwrap();
    assert_eq!(saved_tick(&store), 50);
}

#[test]
fn a_state_from_elsewhere_sets_aside_a_document_that_it_writes_unread() {
    const NOTE: Document<u64> = Document::new("note");
    for (reads, kept) in [(false, 1), (true, 0)] {
        let store = DocumentStore::in_memory();
        store.write("note", &99).unwrap();
        let game = game().on_start(move |_, ctx| _ = reads.then(|| NOTE.read(ctx)));
        let game = game.system(Phase::Update, |_, ctx| NOTE.write(ctx, &ctx.time.tick()));
        let mut run = Run(GameLoop::new(game).unwrap(), Storage::new(store.clone()));
        run.1.take_over(&mut run.0);
        run.play(5);
        assert_eq!(store.set_aside("note").unwrap().len(), kept);
    }
}

#[test]
fn restoring_loses_no_file_and_can_be_undone() {
    let (folder, store) = on_disk();
    store.clone().version(2).write("k", &"later").unwrap();
    let older = store.clone().version(1);
    ["backup", "current"].iter().for_each(|text| older.write("k", text).unwrap());
    assert_eq!(older.restore("k.refused-1").unwrap_err().kind(), ErrorKind::NewerGame);
    for name in ["k.data", "k.refused-2", "k.refused-01", "./k.refused-1", "../k.refused-1", ""] {
        assert_eq!(store.restore(name).unwrap_err().kind(), ErrorKind::Key, "{name}");
    }

    for (file, text) in [("k.refused-1", "later"), ("k.refused-2", "current")] {
        assert_eq!(store.set_aside("k").unwrap(), [file]);
        store.restore(file).unwrap();
        assert_eq!(store.read::<String>("k").unwrap().value.unwrap(), text);
    }
    assert_eq!(names(&folder), ["k.backup", "k.data", "k.refused-1"]);
}

#[cfg(unix)]
#[test]
fn a_folder_in_which_no_lock_can_be_made_is_read_and_not_changed() {
    let (folder, store) = on_disk();
    store.write("k", &7).unwrap();
    // Permissions would not stop a test that runs as root. A link to nowhere stops anyone.
    let lock = folder.path().join(".lock");
    fs::remove_file(&lock).unwrap();
    std::os::unix::fs::symlink("absent/lock", &lock).unwrap();

    for refused in [store.write("k", &8), store.delete("k")] {
        assert_eq!(refused.unwrap_err().kind(), ErrorKind::Io);
    }
    assert_eq!(store.read("k").unwrap().value, Some(7));
    assert_eq!(store.keys().unwrap(), ["k"]);
}
