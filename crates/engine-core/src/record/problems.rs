//! What went wrong in making or loading a record: all of it, with repeats counted.

use std::fmt::{self, Display};

use crate::value::quoted;
use crate::{Entity, Name};

/// What kind of thing a problem is about, and its name.
type Subject = Option<(&'static str, Name)>;

/// One thing that is wrong with a [`Record`](crate::Record), or that loading it passed over.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Problem {
    subject: Subject,
    reason: String,
    entity: Option<Entity>,
    count: usize,
}

impl Problem {
    /// The name of the component, resource or event that it is about.
    pub fn name(&self) -> Option<&str> {
        Some(&self.subject.as_ref()?.1)
    }

    /// The first entity on which it was found, by its id in the record.
    pub fn entity(&self) -> Option<Entity> {
        self.entity
    }

    /// How many times it was found.
    pub fn count(&self) -> usize {
        self.count
    }
}

impl Display for Problem {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let subject = self.subject.as_ref().map(|(kind, name)| format!("{kind} {}", quoted(name)));
        let entity = self.entity.map(|entity| match self.count {
            1 => format!("entity {entity}"),
            count => format!("entity {entity} and {} more", count - 1),
        });
        match (subject, entity) {
            (Some(subject), Some(entity)) => write!(f, "{subject} of {entity}: {}", self.reason),
            (Some(place), None) | (None, Some(place)) => write!(f, "{place}: {}", self.reason),
            (None, None) => f.write_str(&self.reason),
        }
    }
}

/// Why a [`Record`](crate::Record) could not be made or loaded. The world is as it was.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct RecordError(Vec<Problem>);

impl RecordError {
    /// The most different problems that are listed. One more entry then says that there are others.
    pub const MAX_PROBLEMS: usize = 256;

    /// Everything that is wrong, in the order found.
    pub fn problems(&self) -> &[Problem] {
        &self.0
    }
}

impl Display for RecordError {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        if let [problem] = self.problems() {
            return problem.fmt(f);
        }
        write!(f, "{} things are wrong:", self.0.len())?;
        self.0.iter().try_for_each(|problem| write!(f, "\n  {problem}"))
    }
}

impl std::error::Error for RecordError {}

/// Where in a record a problem is.
#[derive(Clone, Copy, Default)]
pub(super) struct Place<'a> {
    pub(super) subject: Option<(&'static str, &'a Name)>,
    pub(super) entity: Option<Entity>,
}

impl<'a> Place<'a> {
    pub(super) fn entity(entity: Entity) -> Self {
        Self { subject: None, entity: Some(entity) }
    }

    pub(super) fn component(name: &'a Name, entity: Entity) -> Self {
        Self { subject: Some(("component", name)), entity: Some(entity) }
    }

    pub(super) fn named(kind: &'static str, name: &'a Name) -> Self {
        Self { subject: Some((kind, name)), entity: None }
    }
}

#[derive(Default)]
pub(super) struct Problems {
    list: Vec<Problem>,
}

impl Problems {
    pub(super) fn is_full(&self) -> bool {
        self.list.len() > RecordError::MAX_PROBLEMS
    }

    pub(super) fn add(&mut self, place: Place<'_>, reason: impl Display) {
        self.add_any(place, &reason);
    }

    #[cold]
    fn add_any(&mut self, place: Place<'_>, reason: &dyn Display) {
        if self.is_full() {
            return;
        }
        let subject = place.subject.map(|(kind, name)| (kind, name.clone()));
        let reason = reason.to_string();
        if let Some(same) =
            self.list.iter_mut().find(|it| it.subject == subject && it.reason == reason)
        {
            same.count += 1;
        } else if self.list.len() == RecordError::MAX_PROBLEMS {
            let reason = "there are more problems, which are not listed.".into();
            self.list.push(Problem { subject: None, reason, entity: None, count: 1 });
        } else {
            self.list.push(Problem { subject, reason, entity: place.entity, count: 1 });
        }
    }

    pub(super) fn general(&mut self, reason: impl Display) {
        self.add(Place::default(), reason);
    }

    pub(super) fn into_list(self) -> Vec<Problem> {
        self.list
    }

    /// Takes them out as an error, if there are any.
    pub(super) fn check(&mut self) -> Result<(), RecordError> {
        if self.list.is_empty() { Ok(()) } else { Err(RecordError(std::mem::take(self).list)) }
    }
}

impl RecordError {
    pub(super) fn general(reason: impl Display) -> Self {
        Self(vec![Problem { subject: None, reason: reason.to_string(), entity: None, count: 1 }])
    }
}
