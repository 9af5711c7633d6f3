use engine_core::*;
use engine_save::*;

#[derive(Clone, Debug, Default, PartialEq, serde::Serialize, serde::Deserialize)]
struct Volume(i64);

const QUICK: Slot = Slot::new("quick");

struct Run(GameLoop, Storage);

impl Run {
    fn game() -> Game {
        let obey = |world: &mut World, ctx: &mut Ctx| {
            for message in ctx.messages {
                match message.name.as_str() {
                    "louder" => world.resource_mut::<Volume>().0 += 1,
                    "die" => {
                        world.resource_mut::<Volume>().0 += 1;
                        QUICK.load(ctx);
                    }
                    "save" => QUICK.save(ctx),
                    "storage.written" => ctx.count("writes", 1),
                    _ => {}
                }
            }
        };
        let game = Game::new("Radio")
            .plugin(Keep::<Volume>::new("volume"))
            .plugin(Keep::<u8>::new("other"));
        game.plugin(Autosave::new(Slot::new("auto"))).system(Phase::Late, obey)
    }

    fn on(store: &DocumentStore) -> Self {
        let mut run = Self(GameLoop::new(Self::game()).unwrap(), Storage::new(store.clone()));
        run.1.start(&mut run.0);
        run
    }

    /// Gives the volume after a tick for each.
    fn play(&mut self, messages: &[&'static str]) -> i64 {
        for message in messages {
            self.0.handle().dispatch(Message::new(*message)).unwrap();
            self.0.step();
            self.1.serve(&mut self.0);
        }
        assert_eq!(self.0.take_faults(), []);
        self.0.simulation().world().resource::<Volume>().0
    }

    fn writes(&self) -> i64 {
        self.0.simulation().counters().get("writes").unwrap_or(0)
    }
}

fn stored(store: &DocumentStore) -> Option<Volume> {
    store.read("volume").unwrap().value
}

#[test]
fn it_is_written_only_when_it_changes_and_is_there_in_the_next_runs_first_tick() {
    let store = DocumentStore::in_memory();
    let mut run = Run::on(&store);
    assert_eq!((run.play(&["idle"; 3]), stored(&store)), (0, None));
    assert_eq!((run.play(&["louder"]), stored(&store)), (1, Some(Volume(1))));
    assert_eq!((run.play(&["idle"; 5]), run.writes()), (1, 1));
    assert_eq!((Run::on(&store).play(&["louder"]), stored(&store)), (2, Some(Volume(2))));
}

#[test]
fn neither_a_load_nor_an_older_autosave_takes_it_back() {
    let store = DocumentStore::in_memory();
    let mut run = Run::on(&store);
    assert_eq!([run.play(&["louder", "save", "die"]), run.play(&["idle"; 2])], [2, 2]);
    assert_eq!((run.writes(), stored(&store)), (2, Some(Volume(2))));
    run.1.finish(&mut run.0).unwrap();

    store.write("volume", &Volume(9)).unwrap();
    assert_eq!(Run::on(&store).play(&["idle"]), 9);
}

#[test]
fn it_passes_the_check_of_saves_and_a_bad_key_refuses_the_game() {
    let game = |key| Game::new("Radio").plugin(Keep::<Volume>::new(key));
    Harness::new(game("volume")).check_saves(3).unwrap();
    assert!(game("").check().unwrap_err().to_string().contains("cannot keep a resource"));
}

#[test]
fn it_starts_as_the_game_gave_it_before_or_after_the_plugin() {
    let keep = || Keep::<Volume>::new("volume");
    let before = Game::new("Radio").resource(Volume(80)).plugin(keep());
    let after = Game::new("Radio").plugin(keep()).resource(Volume(80));
    for game in [before, after] {
        let mut run = Run(GameLoop::new(game).unwrap(), Storage::new(DocumentStore::in_memory()));
        run.1.start(&mut run.0);
        assert_eq!(run.play(&["idle"; 2]), 80);
    }
}

#[test]
fn two_plugins_cannot_share_a_key() {
    let refusal = |game: Game| game.check().unwrap_err().to_string();
    let kept = || Game::new("Radio").plugin(Keep::<Volume>::new("bindings"));
    let shared = refusal(kept().plugin(Autosave::new(Slot::new("bindings"))));
    assert!(
        shared.contains("`Keep` and `Autosave`") && shared.contains("\"bindings\""),
        "{shared}"
    );
    assert!(refusal(kept().plugin(KeepBindings)).contains("`Keep` and `KeepBindings`"));
}

#[test]
fn a_swap_a_rewind_and_a_state_from_elsewhere_each_take_on_what_is_stored() {
    let store = DocumentStore::in_memory();
    let mut run = Run::on(&store);
    run.play(&["louder"]);
    let early = run.0.simulation().snapshot();
    run.play(&["louder"; 2]);
    run.0.simulation_mut().restore(&early);
    run.1.rewind(3, &run.0);
    assert_eq!((run.play(&["idle"; 2]), stored(&store)), (3, Some(Volume(3))));

    run.0.swap(Run::game()).unwrap();
    assert_eq!((run.play(&["idle"; 2]), stored(&store)), (3, Some(Volume(3))));

    let mut resumed = Run(GameLoop::new(Run::game()).unwrap(), Storage::new(store.clone()));
    resumed.0.simulation_mut().restore(&early);
    resumed.1.take_over(&mut resumed.0);
    assert_eq!((resumed.play(&["louder"]), stored(&store)), (4, Some(Volume(4))));
}

#[test]
fn with_nothing_stored_a_state_from_elsewhere_keeps_its_value_and_stores_it() {
    let mut run = Run::on(&DocumentStore::in_memory());
    run.play(&["louder"; 3]);

    let store = DocumentStore::in_memory();
    let mut resumed = Run(GameLoop::new(Run::game()).unwrap(), Storage::new(store.clone()));
    resumed.0.simulation_mut().restore(&run.0.simulation().snapshot());
    resumed.1.take_over(&mut resumed.0);
    assert_eq!((resumed.play(&["idle"]), stored(&store)), (3, Some(Volume(3))));
}

#[test]
fn one_that_does_not_equal_itself_is_written_once() {
    let spoil = |world: &mut World, _: &mut Ctx| *world.resource_mut::<f32>() = f32::NAN;
    let game = Run::game().plugin(Keep::<f32>::new("gain")).system(Phase::Update, spoil);
    let mut run = Run(GameLoop::new(game).unwrap(), Storage::new(DocumentStore::in_memory()));
    run.1.start(&mut run.0);
    run.play(&["idle"; 6]);
    assert_eq!(run.writes(), 1);
}

#[test]
fn a_write_that_failed_is_tried_again_at_exit_and_not_in_every_tick() {
    for is_mended in [true, false] {
        let folder = tempfile::tempdir().unwrap();
        let store = DocumentStore::in_folder(folder.path());
        let mut run = Run::on(&store);
        run.play(&["louder"]);
        let block = folder.path().join("volume.new");
        std::fs::create_dir(&block).unwrap();
        assert_eq!(run.play(&["louder", "idle", "idle", "idle"]), 2);
        if is_mended {
            std::fs::remove_dir(&block).unwrap();
        }
        run.play(&["idle"; 2]);
        assert_eq!((run.writes(), stored(&store)), (2, Some(Volume(1))));

        let outcome = run.1.finish(&mut run.0).map_err(|error| error.kind());
        let expected = if is_mended { (Ok(()), 2) } else { (Err(ErrorKind::Io), 1) };
        assert_eq!((outcome, stored(&store).unwrap().0), expected);
    }
}
