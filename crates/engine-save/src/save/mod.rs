//! A saved world or subtree, and the way back into a game.

mod file;
mod migrations;
mod walk;

use std::borrow::Cow;
use std::fmt;

use engine_core::{
    Ctx, Entity, Identity, Load, LoadReport, Record, RecordError, Simulation, World,
};
pub use migrations::Migrations;

use crate::{Error, ErrorKind, coding};

/// A whole simulation or one subtree of its world, by stable names, with the name and version of
/// the game that it came from.
///
/// ```
/// # use engine_core::*;
/// # use engine_save::*;
/// fn scatter(world: &mut World, ctx: &mut Ctx) {
///     world.spawn((Position(ctx.rng.direction()),));
/// }
/// let game = || Game::new("Scatter").system(Phase::Update, scatter);
///
/// let mut first = Simulation::new(game())?;
/// first.run(10);
/// let file = Save::of(&first)?.to_bytes()?;
///
/// let mut second = Simulation::new(game())?;
/// Save::from_bytes(&file)?.load_into(&mut second, &Load::strict())?;
/// first.run(50);
/// second.run(50);
/// assert_eq!(second.state_hash(), first.state_hash());
/// # Ok::<(), Box<dyn std::error::Error>>(())
/// ```
#[derive(Clone)]
pub struct Save {
    game: String,
    version: u32,
    record: Record,
}

impl Save {
    /// The most bytes in a file of either form.
    pub const MAX_BYTES: usize = coding::MAX_BYTES;
    /// The most values in a save. Each number, text, list and map is one.
    pub const MAX_VALUES: usize = coding::MAX_VALUES;

    /// Saves the whole simulation, so that a loaded one goes on to the same hash.
    pub fn of(simulation: &Simulation) -> Result<Self, Error> {
        Self::new(simulation.identity(), simulation.record())
    }

    /// Saves `root` and its descendants. In a system, use [`Save::extract`].
    pub fn of_subtree(simulation: &Simulation, root: Entity) -> Result<Self, Error> {
        Self::new(simulation.identity(), simulation.world().extract(root, simulation.assets()))
    }

    /// Saves `root` and its descendants, from inside a system.
    ///
    /// ```
    /// # use engine_core::*;
    /// # use engine_save::*;
    /// fn duplicate(world: &mut World, ctx: &mut Ctx, ship: Entity) -> Result<LoadReport, Error> {
    ///     Save::extract(world, ctx, ship)?.graft(world, ctx, &Load::strict())
    /// }
    /// ```
    pub fn extract(world: &World, ctx: &Ctx<'_>, root: Entity) -> Result<Self, Error> {
        Self::new(ctx.identity(), world.extract(root, ctx.assets))
    }

    fn new(game: &Identity, record: Result<Record, RecordError>) -> Result<Self, Error> {
        let record = record.map_err(|error| {
            let message = "the game cannot be saved as it is:";
            Error::new(ErrorKind::Unsavable, message).listing(error.problems())
        })?;
        Ok(Self { game: game.name.clone(), version: game.version, record })
    }

    /// Migrates the save, checks it and then swaps it in. A whole world replaces the simulation's
    /// state; a subtree joins it under new ids. After an error the simulation is as it was.
    pub fn load_into(&self, simulation: &mut Simulation, how: &Load) -> Result<LoadReport, Error> {
        let record = self.migrated(simulation.identity(), simulation.attached())?;
        simulation.load(&record, how).map_err(mismatch)
    }

    /// For a caller that has nobody to hand the notes to. `name` says which save this is.
    pub(crate) fn load_and_log(
        &self,
        simulation: &mut Simulation,
        how: &Load,
        name: impl fmt::Display,
    ) -> Result<LoadReport, Error> {
        let loaded = self.load_into(simulation, how)?;
        loaded.notes().iter().for_each(|note| tracing::warn!("loading {name}: {note}"));
        Ok(loaded)
    }

    pub(crate) fn would_load(&self, simulation: &Simulation) -> bool {
        let record = self.migrated(simulation.identity(), simulation.attached());
        record.is_ok_and(|record| simulation.would_load(&record, &Load::strict()))
    }

    /// Like [`Save::load_into`] for a subtree, from inside a system.
    pub fn graft(
        &self,
        world: &mut World,
        ctx: &mut Ctx<'_>,
        how: &Load,
    ) -> Result<LoadReport, Error> {
        let record = self.migrated(ctx.identity(), ctx.attached())?;
        world.graft(&record, ctx.assets, how).map_err(mismatch)
    }

    /// Refuses a save of another game, or of a later version of this one, as loading does.
    pub fn check(&self, game: &Identity) -> Result<(), Error> {
        let Identity { name, version, .. } = game;
        if self.game != *name {
            let theirs: String = self.game.chars().take(80).collect();
            let message = format_args!(
                "the save is of the game {theirs:?}, and this is {name:?}. Open it with that game."
            );
            return Err(Error::new(ErrorKind::OtherGame, message));
        }
        if self.version > *version {
            let message = format_args!(
                "the save is from version {} of {name:?}, and this is version {version}. \
                 Update the game.",
                self.version
            );
            return Err(Error::new(ErrorKind::NewerGame, message));
        }
        Ok(())
    }

    fn migrated(
        &self,
        game: &Identity,
        steps: Option<&Migrations>,
    ) -> Result<Cow<'_, Record>, Error> {
        self.check(game)?;
        let record = Cow::Borrowed(&self.record);
        let Some(steps) = steps else { return Ok(record) };
        steps.run(record, self.version, game.version)
    }

    /// The name of the game that made it.
    pub fn game(&self) -> &str {
        &self.game
    }

    /// The version of the game that made it.
    pub fn version(&self) -> u32 {
        self.version
    }

    /// What it holds, before any migration. A menu can read a level's name from here.
    pub fn record(&self) -> &Record {
        &self.record
    }

    /// A sentence for each thing that the game had and the save does not, such as a component whose
    /// type has no name. Only a save that was just made has this list; a file does not.
    pub fn left_out(&self) -> &[String] {
        self.record.left_out()
    }
}

fn mismatch(error: RecordError) -> Error {
    let message = "the save does not fit the game, so nothing was loaded. If the game has changed, \
                   raise its version and add a migration:";
    Error::new(ErrorKind::Mismatch, message).listing(error.problems())
}

impl fmt::Debug for Save {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("Save")
            .field("game", &self.game)
            .field("version", &self.version)
            .field("entities", &self.record.entities.len())
            .finish_non_exhaustive()
    }
}
