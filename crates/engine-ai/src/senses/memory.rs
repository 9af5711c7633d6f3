//! What a senser knows, and the news of it.

use engine_core::{Entity, Events, Vec2};
use serde::{Deserialize, Serialize};

/// What an entity with [`Senses`](crate::Senses) sees now, and what it remembers.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct Awareness {
    pub(super) memories: Vec<Memory>,
    /// The ticks until it looks again.
    pub(super) wait: u32,
}

/// One thing that has been seen or heard.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
#[non_exhaustive]
pub struct Memory {
    /// It may be gone by now. The last sound that nobody made is remembered with none.
    pub target: Option<Entity>,
    /// Where it was last sensed.
    pub at: Vec2,
    /// How it was moving then, if it was seen.
    pub velocity: Vec2,
    /// Whether it was in sight at the last look.
    pub is_seen: bool,
    /// 1 while it is seen and when it is heard. From then on it falls evenly, and at 0 it is forgotten.
    pub strength: f32,
}

impl Awareness {
    /// What is seen, nearest first, and then the rest, strongest first.
    pub fn memories(&self) -> &[Memory] {
        &self.memories
    }

    /// The first of those: what to act on.
    pub fn foremost(&self) -> Option<&Memory> {
        self.memories.first()
    }

    /// What it knows of one entity.
    pub fn of(&self, target: Entity) -> Option<&Memory> {
        self.memories.iter().find(|it| it.target == Some(target))
    }

    /// Whether an entity was in sight at the last look.
    pub fn sees(&self, target: Entity) -> bool {
        self.of(target).is_some_and(|it| it.is_seen)
    }

    pub(super) fn fade(&mut self, by: Entity, amount: f32, events: &mut Events) {
        self.memories.iter_mut().filter(|it| !it.is_seen).for_each(|it| it.strength -= amount);
        let left = self.memories.iter().position(|it| it.strength <= 0.0);
        self.keep(by, left.unwrap_or(usize::MAX), events);
    }

    /// `seen` is nearest first, and is used up.
    pub(super) fn look(&mut self, by: Entity, seen: &mut Vec<Memory>, events: &mut Events) {
        let count = seen.len();
        for old in &self.memories {
            if seen[..count].iter().all(|it| it.target != old.target) {
                seen.push(Memory { is_seen: false, ..*old });
                if let Some(target) = old.target.filter(|_| old.is_seen) {
                    events.send(Lost { by, target, at: old.at });
                }
            }
        }
        for new in &seen[..count] {
            if let Some(target) = new.target.filter(|&target| !self.sees(target)) {
                events.send(Spotted { by, target, at: new.at });
            }
        }
        self.memories.clear();
        self.memories.append(seen);
    }

    pub(super) fn hear(&mut self, source: Option<Entity>, at: Vec2) {
        if !source.is_some_and(|source| self.sees(source)) {
            self.memories.retain(|it| it.target != source);
            let memory =
                Memory { target: source, at, velocity: Vec2::ZERO, is_seen: false, strength: 1.0 };
            self.memories.insert(self.memories.partition_point(|it| it.is_seen), memory);
        }
    }

    /// Forgets all but the first so many.
    pub(super) fn keep(&mut self, by: Entity, count: usize, events: &mut Events) {
        for Memory { target, at, is_seen, .. } in
            self.memories.drain(count.min(self.memories.len())..)
        {
            if let Some(target) = target.filter(|_| is_seen) {
                events.send(Lost { by, target, at });
            }
            events.send(Forgotten { by, target, at });
        }
    }
}

macro_rules! news {
    ($($(#[$doc:meta])* $Name:ident { $(#[$about:meta])* $field:ident: $type:ty })*) => {$(
        $(#[$doc])*
        #[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
        #[non_exhaustive]
        pub struct $Name {
            /// The entity with the senses.
            pub by: Entity,
            $(#[$about])*
            pub $field: $type,
            /// Where that was last sensed.
            pub at: Vec2,
        }
    )*};
}

news! {
    /// An event: something has come into sight.
    Spotted {
        /// What has.
        target: Entity
    }
    /// An event: what was [`Spotted`] is out of sight, or gone. It is still remembered.
    Lost {
        /// What is.
        target: Entity
    }
    /// An event: a [`Disturbance`](crate::Disturbance) has been heard.
    Heard {
        /// Who made it.
        source: Option<Entity>
    }
    /// An event: a [`Memory`] has faded away, or made room for another.
    Forgotten {
        /// What it was of.
        target: Option<Entity>
    }
}
