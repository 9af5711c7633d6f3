//! Named messages from outside the simulation.

use serde::{Deserialize, Serialize};

use crate::PlayerId;

pub(super) const MAX_DEPTH: usize = 32;

/// Something that a tool, a menu or a server tells the game. Systems find it in
/// [`Ctx::messages`](crate::Ctx::messages), for one tick.
///
/// ```
/// # use engine_core::*;
/// let message = Message::new("buy").with("shield");
/// assert_eq!((message.name.as_str(), message.value.as_str()), ("buy", Some("shield")));
/// ```
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[non_exhaustive]
pub struct Message {
    /// What kind of message it is.
    pub name: String,
    /// What it carries.
    pub value: Value,
    /// Who sent it.
    pub player: PlayerId,
}

impl Message {
    /// A message from the first player that carries nothing.
    pub fn new(name: impl Into<String>) -> Self {
        Self { name: name.into(), value: Value::None, player: PlayerId::default() }
    }

    /// Sets what it carries.
    #[must_use]
    pub fn with(self, value: impl Into<Value>) -> Self {
        Self { value: value.into(), ..self }
    }

    /// Sets who sent it.
    #[must_use]
    pub fn sent_by(self, player: PlayerId) -> Self {
        Self { player, ..self }
    }

    /// About how much memory it takes, unless it is invalid.
    pub(super) fn bytes(&self) -> Option<usize> {
        Some(self.name.len() + self.value.bytes(0)?)
    }
}

/// What a [`Message`] carries.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[non_exhaustive]
pub enum Value {
    /// Nothing.
    #[default]
    None,
    /// Yes or no.
    Bool(bool),
    /// A whole number.
    Int(i64),
    /// A finite number.
    Float(f64),
    /// Text.
    Text(String),
    /// Several values.
    List(Vec<Value>),
}

impl Value {
    /// The value, if it is a `Bool`.
    pub fn as_bool(&self) -> Option<bool> {
        if let Self::Bool(value) = *self { Some(value) } else { None }
    }

    /// The value, if it is an `Int`.
    pub fn as_int(&self) -> Option<i64> {
        if let Self::Int(value) = *self { Some(value) } else { None }
    }

    /// The value, if it is a number of either kind.
    pub fn as_float(&self) -> Option<f64> {
        if let Self::Float(value) = *self { Some(value) } else { Some(self.as_int()? as f64) }
    }

    /// The value, if it is `Text`.
    pub fn as_str(&self) -> Option<&str> {
        if let Self::Text(value) = self { Some(value) } else { None }
    }

    /// The values, if it is a `List`.
    pub fn as_list(&self) -> Option<&[Value]> {
        if let Self::List(values) = self { Some(values) } else { None }
    }

    fn bytes(&self, depth: usize) -> Option<usize> {
        let owned = match self {
            Self::Float(number) if !number.is_finite() => return None,
            Self::List(_) if depth == MAX_DEPTH => return None,
            Self::List(values) => {
                values.iter().map(|value| value.bytes(depth + 1)).sum::<Option<usize>>()?
            }
            Self::Text(text) => text.len(),
            _ => 0,
        };
        // A fixed figure, so that the same messages fit on every platform.
        Some(32 + owned)
    }
}

macro_rules! conversions {
    ($($Variant:ident: $($Source:ty),*;)*) => {$($(
        impl From<$Source> for Value {
            fn from(value: $Source) -> Self {
                Self::$Variant(value.into())
            }
        }
    )*)*};
}

conversions! {
    Bool: bool;
    Int: i32, u32, i64;
    Float: f32, f64;
    Text: &str, String;
    List: Vec<Value>;
}
