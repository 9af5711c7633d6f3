//! The steps that bring an old save up to the game's version.

use std::borrow::Cow;
use std::fmt;
use std::sync::Arc;

use engine_core::{EventRecord, Game, Plugin, Record, Value};
use serde::Serialize;
use serde::de::DeserializeOwned;

use super::walk::{Outcome, edit_each, fields, has, holders};
use crate::{Error, ErrorKind};

/// Changes a record, and lists the values that it could not change. An error ends the migration.
type Step = dyn Fn(&mut Record, &mut Vec<String>) -> Outcome + Send + Sync;

/// What changed between the versions of a game, so that its old saves still load.
///
/// A save goes through the steps of each version after its own, in the order written. Steps name
/// types as [`Game::register`] does, and apply to components, resources and events alike. A name or
/// a field that a save does not have is passed over.
///
/// ```
/// # use engine_core::*;
/// # use engine_save::*;
/// # use serde::{Deserialize, Serialize};
/// #[derive(Clone, Serialize, Deserialize)]
/// struct Vitals { health: u32, shield: u32 }
///
/// let migrations = Migrations::to(2)
///     .rename_field("quest.stats", "hp", "health")
///     .add_field("quest.stats", "shield", 0)
///     .then_to(3)
///     .rename("quest.stats", "quest.vitals");
/// let game = Game::new("Quest").version(3).register::<Vitals>("quest.vitals").plugin(migrations);
/// # game.check()?;
/// # Ok::<(), GameError>(())
/// ```
#[derive(Clone)]
#[must_use]
pub struct Migrations {
    /// Each with the version that it leads to.
    steps: Vec<(u32, Arc<Step>)>,
    /// The version that the next step leads to.
    version: u32,
    /// The first thing wrong with the steps themselves, for which the game is refused.
    mistake: Option<String>,
}

impl Migrations {
    /// Begins the steps for saves that are older than `version`.
    pub fn to(version: u32) -> Self {
        Self { steps: Vec::new(), version, mistake: None }
    }

    /// Begins the steps of a later version. One that changed nothing can be left out.
    pub fn then_to(mut self, version: u32) -> Self {
        if version <= self.version {
            self.mistake.get_or_insert(format!(
                "the migration to version {version} comes after that to version {}. \
                 Give each version once, oldest first.",
                self.version
            ));
        }
        Self { version, ..self }
    }

    /// Gives a type another name. It is an error if an entity, or the resources, have both.
    pub fn rename(self, from: &'static str, to: &'static str) -> Self {
        self.step(move |record, problems| {
            for (place, values) in holders(record) {
                if has(values, from) && has(values, to) {
                    problems.push(format!("{from:?} {place}: there is a {to:?} already."));
                }
            }
            record.rename_type(from, to);
            Ok(())
        })
    }

    /// Drops every value of a type.
    pub fn remove(self, name: &'static str) -> Self {
        self.step(move |record, _| {
            record.remove_type(name);
            Ok(())
        })
    }

    /// Gives a scene another name.
    pub fn rename_scene(self, from: &'static str, to: &'static str) -> Self {
        self.step(move |record, _| {
            record.rename_scene(from, to);
            Ok(())
        })
    }

    /// Adds a component to each entity that has the component `beside`, and not yet this one.
    pub fn add_component(
        self,
        name: &'static str,
        value: impl Serialize,
        beside: &'static str,
    ) -> Self {
        self.adding(name, value, move |record, value, _| {
            for components in record.entities.iter_mut().map(|entity| &mut entity.components) {
                if has(components, beside) && !has(components, name) {
                    components.push((name.into(), value.clone()));
                }
            }
        })
    }

    /// Adds a resource to a save of a whole world that does not have it.
    pub fn add_resource(self, name: &'static str, value: impl Serialize) -> Self {
        self.adding(name, value, move |record, value, _| {
            if !record.is_subtree() && !has(&record.resources, name) {
                record.resources.push((name.into(), value.clone()));
            }
        })
    }

    /// Adds an event to a save of a whole world. Each system sees it once, in the first tick after
    /// the load, so a system can finish what a step cannot do, such as spawning.
    pub fn add_event(self, name: &'static str, value: impl Serialize) -> Self {
        self.adding(name, value, move |record, value, _| {
            if !record.is_subtree() {
                record.events.push(EventRecord::new(name, value.clone()));
            }
        })
    }

    /// Gives a field of a type another name. It is an error if a value has both.
    pub fn rename_field(self, name: &'static str, from: &'static str, to: &'static str) -> Self {
        self.edit(name, move |value| {
            let fields = fields(value)?;
            if has(fields, from) && has(fields, to) {
                return Err(format!("it has both of the fields {from:?} and {to:?}.").into());
            }
            value.rename(from, to);
            Ok(())
        })
    }

    /// Drops a field of a type.
    pub fn remove_field(self, name: &'static str, field: &'static str) -> Self {
        self.edit(name, move |value| {
            fields(value)?;
            value.remove(field);
            Ok(())
        })
    }

    /// Adds a field to each value of a type that does not have it.
    pub fn add_field(self, name: &'static str, field: &'static str, value: impl Serialize) -> Self {
        self.adding(name, value, move |record, new, problems| {
            edit_each(record, name, problems, |value| {
                if !has(fields(value)?, field) {
                    value.set(field, new.clone());
                }
                Ok(())
            });
        })
    }

    /// Turns each value of a type from one Rust type into another. Keep copies of both for the
    /// purpose: the game's own type will change again.
    ///
    /// ```
    /// # use engine_save::Migrations;
    /// let in_pennies = Migrations::to(2).convert("shop.price", |pounds: u32| u64::from(pounds) * 100);
    /// ```
    pub fn convert<Old: DeserializeOwned, New: Serialize>(
        self,
        name: &'static str,
        convert: impl Fn(Old) -> New + Send + Sync + 'static,
    ) -> Self {
        self.edit(name, move |value| {
            *value = Value::of(&convert(value.to()?))?;
            Ok(())
        })
    }

    /// Changes each value of a type. An error is listed with the value's place.
    ///
    /// ```
    /// # use engine_save::Migrations;
    /// let nested = Migrations::to(2).edit("quest.hero", |hero| {
    ///     hero.get_mut("bag").ok_or("it has no bag.")?.rename("gold", "coins");
    ///     Ok(())
    /// });
    /// ```
    pub fn edit<F>(self, name: &'static str, edit: F) -> Self
    where
        F: Fn(&mut Value) -> Result<(), Box<dyn std::error::Error>> + Send + Sync + 'static,
    {
        self.step(move |record, problems| {
            edit_each(record, name, problems, &edit);
            Ok(())
        })
    }

    /// Changes the record in any way. After an error no further step runs.
    ///
    /// ```
    /// # use engine_save::Migrations;
    /// let too_old = Migrations::to(5).edit_record(|_| Err("the old map is gone.".into()));
    /// ```
    pub fn edit_record<F>(self, edit: F) -> Self
    where
        F: Fn(&mut Record) -> Result<(), Box<dyn std::error::Error>> + Send + Sync + 'static,
    {
        self.step(move |record, _| edit(record))
    }

    fn step<F>(mut self, step: F) -> Self
    where
        F: Fn(&mut Record, &mut Vec<String>) -> Outcome + Send + Sync + 'static,
    {
        self.steps.push((self.version, Arc::new(step)));
        self
    }

    fn adding<F>(mut self, name: &str, value: impl Serialize, add: F) -> Self
    where
        F: Fn(&mut Record, &Value, &mut Vec<String>) + Send + Sync + 'static,
    {
        match Value::of(&value) {
            Ok(value) => self.step(move |record, problems| {
                add(record, &value, problems);
                Ok(())
            }),
            Err(error) => {
                self.mistake.get_or_insert(format!(
                    "the migration to version {} has a value for {name:?} that cannot be saved: \
                     {error}",
                    self.version
                ));
                self
            }
        }
    }

    /// The record as version `to` would have saved it. It is copied only if a step applies.
    pub(super) fn run<'a>(
        &self,
        mut record: Cow<'a, Record>,
        from: u32,
        to: u32,
    ) -> Result<Cow<'a, Record>, Error> {
        let mut problems = Vec::new();
        for (version, step) in self.steps.iter().filter(|(it, _)| from < *it && *it <= to) {
            let mut found = Vec::new();
            let fatal = step(record.to_mut(), &mut found).err();
            let found = found.into_iter().chain(fatal.as_ref().map(ToString::to_string));
            problems.extend(found.map(|problem| format!("to version {version}: {problem}")));
            if fatal.is_some() {
                break;
            }
        }
        if problems.is_empty() {
            return Ok(record);
        }
        let message = format_args!(
            "the save cannot be brought from version {from} of the game to version {to}, so \
             nothing was loaded. Correct the migrations, or the save:"
        );
        Err(Error::new(ErrorKind::Migration, message).listing(problems))
    }
}

impl Plugin for Migrations {
    fn build(&self, game: Game) -> Game {
        let (last, current) = (self.version, game.identity().version);
        match &self.mistake {
            Some(mistake) => game.refuse(mistake),
            // Its saves would be in the new shape under the old number, and be migrated twice.
            None if last > current => game.refuse(format_args!(
                "the migrations lead to version {last}, but the game is at version {current}. \
                 Call `.version({last})` before adding them."
            )),
            None => game.attach(self.clone()),
        }
    }
}

impl fmt::Debug for Migrations {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("Migrations").field("to", &self.version).finish_non_exhaustive()
    }
}
