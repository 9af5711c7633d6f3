//! Data with no Rust type: what messages carry, and what saves and prefabs are made of.

mod error;
mod name;
mod read;
mod shapes;
mod typos;
mod wire;
mod write;

pub(crate) use error::Misfit;
pub use error::{PathStep, ValueError};
pub use name::Name;
pub(crate) use read::{Reading, Resolver};
use serde::Serialize;
use serde::de::DeserializeOwned;
pub(crate) use shapes::AXES;
pub use typos::edit_distance;
pub(crate) use typos::{nearest, quoted, suggest};
pub(crate) use write::Writer;

use crate::Entity;

/// The names under which ids show themselves to serde, so that a [`Value`] can tell them from
/// other numbers.
pub(crate) const ENTITY: &str = "EngineEntity";
pub(crate) const ASSET: &str = "EngineAssetId";

/// The one key of the map that stands for `Some(x)` where `x` alone would read as `None`.
const SOME: &str = "$some";

/// A tree of plain data, to and from which any serde type converts.
///
/// The stored formats hold exactly these variants, so none will be added.
///
/// The shapes are those of JSON. A struct is a `Map`, a tuple a `List`, and a newtype or `Some` is
/// its inside. A unit variant is its name, and any other a map from its name to its fields. A map
/// whose keys are not text is a list of pairs.
///
/// ```
/// # use engine_core::*;
/// #[derive(serde::Serialize)]
/// struct Old { hp: u32 }
/// #[derive(serde::Deserialize)]
/// struct New { health: u32, shield: u32 }
///
/// let mut value = Value::of(&Old { hp: 7 })?;
/// value.rename("hp", "health");
/// value.set("shield", 0);
/// let new: New = value.to()?;
/// assert_eq!((new.health, new.shield), (7, 0));
/// # Ok::<(), ValueError>(())
/// ```
#[derive(Clone, Debug, Default)]
pub enum Value {
    /// Nothing: `None`, `()` or a unit struct.
    #[default]
    None,
    /// Yes or no.
    Bool(bool),
    /// A whole number, from `i64::MIN` to `u64::MAX`. Larger ones are `Text`.
    Int(i128),
    /// An `f64`.
    Float(f64),
    /// An `f32`, kept apart so that a file can give it in few digits. It equals the same `Float`.
    Single(f32),
    /// Text.
    Text(Name),
    /// Raw bytes.
    Bytes(Vec<u8>),
    /// Several values.
    List(Vec<Value>),
    /// Values by key, in the order written.
    Map(Vec<(Name, Value)>),
    /// An entity's id, which is remapped when a subtree is loaded.
    Entity(Entity),
}

impl Value {
    /// The deepest that lists and maps are nested.
    pub const MAX_DEPTH: usize = 64;

    /// The value of anything serialisable.
    pub fn of<T: Serialize + ?Sized>(thing: &T) -> Result<Self, ValueError> {
        thing.serialize(&mut Writer::new(None, 0))
    }

    /// Reads it as a `T`, passing over fields that `T` does not have.
    ///
    /// It forgives what loses no meaning: `16.0` for `16`, `"16"` for it as a key, `"NaN"`, `"inf"`
    /// and `"-inf"` for numbers, a map of `x` and `y` for a vector, and a name for an
    /// [`AssetId`](crate::AssetId).
    pub fn to<T: DeserializeOwned>(&self) -> Result<T, ValueError> {
        Reading::default().read(self)
    }

    /// Like [`Value::to`], but a field that `T` does not have is an error.
    #[doc(hidden)]
    pub fn to_exactly<T: DeserializeOwned>(&self) -> Result<T, ValueError> {
        let mut reading = Reading::default();
        let outcome = reading.read(self);
        reading.unknown_fields.into_iter().next().map_or(outcome, Err)
    }

    /// The value, if it is a `Bool`.
    pub fn as_bool(&self) -> Option<bool> {
        if let Self::Bool(value) = *self { Some(value) } else { None }
    }

    /// The value, if it is an `Int` that fits.
    pub fn as_int(&self) -> Option<i64> {
        if let Self::Int(value) = *self { value.try_into().ok() } else { None }
    }

    /// The value, if it is a number of any kind.
    pub fn as_float(&self) -> Option<f64> {
        match *self {
            Self::Float(value) => Some(value),
            Self::Single(value) => Some(value.into()),
            Self::Int(value) => Some(value as f64),
            _ => None,
        }
    }

    /// The value, if it is `Text`.
    pub fn as_str(&self) -> Option<&str> {
        if let Self::Text(value) = self { Some(value) } else { None }
    }

    /// The values, if it is a `List`.
    pub fn as_list(&self) -> Option<&[Value]> {
        if let Self::List(values) = self { Some(values) } else { None }
    }

    /// The entries, if it is a `Map`.
    pub fn as_map(&self) -> Option<&[(Name, Value)]> {
        if let Self::Map(entries) = self { Some(entries) } else { None }
    }

    pub(crate) fn is_empty(&self) -> bool {
        matches!(self, Self::None) || self.as_list() == Some(&[]) || self.as_map() == Some(&[])
    }

    fn place_of(&self, key: &str) -> Option<usize> {
        self.as_map()?.iter().position(|(name, _)| name == key)
    }

    /// What a `Map` has under a key.
    pub fn get(&self, key: &str) -> Option<&Value> {
        Some(&self.as_map()?[self.place_of(key)?].1)
    }

    /// What a `Map` has under a key, to change.
    pub fn get_mut(&mut self, key: &str) -> Option<&mut Value> {
        let place = self.place_of(key)?;
        if let Self::Map(entries) = self { Some(&mut entries[place].1) } else { None }
    }

    /// Sets a key of a `Map`, which `None` becomes. Returns false for any other value.
    pub fn set(&mut self, key: impl Into<Name>, value: impl Into<Value>) -> bool {
        let key = key.into();
        match (self.place_of(&key), &mut *self) {
            (Some(place), Self::Map(entries)) => entries[place].1 = value.into(),
            (None, Self::Map(entries)) => entries.push((key, value.into())),
            (_, Self::None) => *self = Self::Map(vec![(key, value.into())]),
            _ => return false,
        }
        true
    }

    /// Takes a key out of a `Map`.
    pub fn remove(&mut self, key: &str) -> Option<Value> {
        let place = self.place_of(key)?;
        if let Self::Map(entries) = self { Some(entries.remove(place).1) } else { None }
    }

    /// Moves what a `Map` has under one key to another. Returns whether it had anything there.
    pub fn rename(&mut self, from: &str, to: impl Into<Name>) -> bool {
        self.remove(from).is_some_and(|value| self.set(to, value))
    }
}

impl PartialEq for Value {
    fn eq(&self, other: &Self) -> bool {
        match (self, other) {
            (Self::None, Self::None) => true,
            (Self::Bool(a), Self::Bool(b)) => a == b,
            (Self::Int(a), Self::Int(b)) => a == b,
            (Self::Float(_) | Self::Single(_), Self::Float(_) | Self::Single(_)) => {
                self.as_float() == other.as_float()
            }
            (Self::Text(a), Self::Text(b)) => a == b,
            (Self::Bytes(a), Self::Bytes(b)) => a == b,
            (Self::List(a), Self::List(b)) => a == b,
            (Self::Map(a), Self::Map(b)) => a == b,
            (Self::Entity(a), Self::Entity(b)) => a == b,
            _ => false,
        }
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
    Int: i8, u8, i16, u16, i32, u32, i64, u64;
    Float: f64;
    Single: f32;
    Text: String, Name;
    List: Vec<Value>;
    Entity: Entity;
}

impl From<usize> for Value {
    fn from(value: usize) -> Self {
        Self::Int(value as i128)
    }
}

impl From<&str> for Value {
    fn from(text: &str) -> Self {
        Self::Text(Name::new(text))
    }
}
