//! Messages as the variants of an enum, so that the compiler checks their names and what they carry.

use serde::Serialize;
use serde::de::DeserializeOwned;

use crate::{Ctx, Message, Value};

impl Message {
    /// The message that has a variant's name, and carries its fields.
    ///
    /// ```
    /// # use engine_core::*;
    /// #[derive(Debug, PartialEq, serde::Serialize, serde::Deserialize)]
    /// enum Order { Undo, Buy(u32) }
    ///
    /// assert_eq!(Message::of(&Order::Undo), Message::new("Undo"));
    /// assert_eq!(Message::of(&Order::Buy(3)), Message::new("Buy").with(3));
    /// assert_eq!(Message::new("Buy").with(3).to(), Some(Order::Buy(3)));
    /// assert_eq!(Message::new("Buy").with("all").to::<Order>(), None);
    /// ```
    ///
    /// # Panics
    /// Unless it has the [`Value`] of a variant, which is a text or a map of one entry.
    #[track_caller]
    pub fn of<E: Serialize>(variant: &E) -> Self {
        let name = std::any::type_name::<E>();
        match Value::of(variant) {
            Ok(Value::Text(name)) => Self::new(name),
            Ok(Value::Map(mut entries)) if entries.len() == 1 => {
                let (name, fields) = entries.swap_remove(0);
                Self::new(name).with(fields)
            }
            Ok(_) => panic!("`{name}` is no enum, so it cannot name a message. Make it a variant."),
            Err(error) => panic!("this `{name}` cannot be a message: {error}"),
        }
    }

    /// The variant that it stands for, if `E` has one of its name that can hold what it carries.
    pub fn to<E: DeserializeOwned>(&self) -> Option<E> {
        let is_bare = self.value == Value::None;
        let unit = is_bare.then(|| Value::Text(self.name.clone()).to().ok()).flatten();
        unit.or_else(|| Value::Map(vec![(self.name.clone(), self.value.clone())]).to().ok())
    }
}

impl<'a> Ctx<'a> {
    /// Those of this tick's [messages](Ctx::messages) that [are](Message::to) variants of `E`.
    /// To know which player sent each, go through the messages themselves.
    pub fn messages_of<E: DeserializeOwned>(&self) -> impl Iterator<Item = E> + use<'a, E> {
        self.messages.iter().filter_map(Message::to)
    }
}
