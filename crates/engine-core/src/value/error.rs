//! Why a value does not fit a type, and where in it.

use std::fmt::{self, Display};

use serde::de::{Expected, Unexpected};

use super::{Name, quoted, suggest};

/// One step of the way into a [`Value`](crate::Value).
#[derive(Clone, Debug, PartialEq, Eq)]
pub enum PathStep {
    /// Into a map.
    Key(Name),
    /// Into a list.
    Index(usize),
}

/// A value that does not fit its type. It displays as `stats.hp: "x" is not a whole number.`
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct ValueError(Box<(Vec<PathStep>, String, Misfit)>);

/// The errors that a reader may act on.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Misfit {
    /// The type has no such field.
    Field,
    /// It has no such variant.
    Variant,
    /// A field with no default is not there.
    Missing,
    Other,
}

impl ValueError {
    /// An error about a value as a whole. Write the reason as a sentence.
    pub fn new(reason: impl Display) -> Self {
        Self(Box::new((Vec::new(), reason.to_string(), Misfit::Other)))
    }

    fn being(mut self, misfit: Misfit) -> Self {
        self.0.2 = misfit;
        self
    }

    pub(crate) fn misfit(&self) -> Misfit {
        self.0.2
    }

    /// The same error, as seen from the map or list that holds the value.
    #[must_use]
    pub fn inside(mut self, step: PathStep) -> Self {
        self.enclose(step);
        self
    }

    pub(super) fn enclose(&mut self, step: PathStep) {
        self.0.0.insert(0, step);
    }

    /// The way to the part that is wrong.
    pub fn path(&self) -> &[PathStep] {
        &self.0.0
    }

    /// What is wrong with it.
    pub fn reason(&self) -> &str {
        &self.0.1
    }

    pub(super) fn no_such(what: &str, name: &str, known: &[&str]) -> Self {
        let hint = suggest(name, known.iter().copied());
        Self::new(format_args!("there is no {what} {}. {hint}", quoted(name)))
    }
}

impl Display for ValueError {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let is_plain = |key: &str| {
            (1..=80).contains(&key.len()) && key.chars().all(|it| it.is_alphanumeric() || it == '_')
        };
        for (place, step) in self.path().iter().enumerate() {
            match step {
                PathStep::Key(key) if !is_plain(key) => write!(f, "[{}]", quoted(key))?,
                PathStep::Key(key) => write!(f, "{}{key}", if place > 0 { "." } else { "" })?,
                PathStep::Index(index) => write!(f, "[{index}]")?,
            }
        }
        write!(f, "{}{}", if self.path().is_empty() { "" } else { ": " }, self.reason())
    }
}

impl std::error::Error for ValueError {}

impl serde::ser::Error for ValueError {
    fn custom<T: Display>(reason: T) -> Self {
        Self::new(reason)
    }
}

impl serde::de::Error for ValueError {
    fn custom<T: Display>(reason: T) -> Self {
        Self::new(reason)
    }

    fn invalid_type(found: Unexpected<'_>, wanted: &dyn Expected) -> Self {
        let found = match found {
            Unexpected::Str(text) => format!("the text {}", quoted(text)),
            Unexpected::Unsigned(number) => number.to_string(),
            Unexpected::Signed(number) => number.to_string(),
            Unexpected::Float(number) => format!("{number:?}"),
            Unexpected::Unit => "nothing".into(),
            Unexpected::Seq => "a list".into(),
            Unexpected::Map => "a map".into(),
            Unexpected::NewtypeStruct => "an entity".into(),
            other => other.to_string(),
        };
        let wanted = wanted.to_string();
        let plainly = match wanted.as_str() {
            "f32" | "f64" => "a number",
            "u8" => "a whole number from 0 to 255",
            "u16" => "a whole number from 0 to 65535",
            "u32" => "a whole number from 0 to 4294967295",
            "u64" | "usize" => "a whole number from 0 up",
            "i8" => "a whole number from -128 to 127",
            "i16" => "a whole number from -32768 to 32767",
            "i32" => "a whole number within ±2147483647",
            "i64" | "isize" => "a whole number",
            "a boolean" => "true or false",
            other => other,
        };
        Self::new(format_args!("found {found}, where {plainly} belongs."))
    }

    fn invalid_value(found: Unexpected<'_>, wanted: &dyn Expected) -> Self {
        Self::invalid_type(found, wanted)
    }

    fn invalid_length(length: usize, wanted: &dyn Expected) -> Self {
        Self::new(format_args!("found a list of {length}, where {wanted} belongs."))
    }

    fn unknown_variant(name: &str, known: &'static [&'static str]) -> Self {
        Self::no_such("variant", name, known).being(Misfit::Variant)
    }

    fn unknown_field(name: &str, known: &'static [&'static str]) -> Self {
        Self::no_such("field", name, known).being(Misfit::Field)
    }

    fn missing_field(name: &'static str) -> Self {
        Self::new(format_args!("the field {name:?} is missing, and has no default."))
            .being(Misfit::Missing)
    }
}
