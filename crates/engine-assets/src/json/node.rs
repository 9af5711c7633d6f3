//! One value of the tree, and reading it as the type that a format wants.

use std::fmt::Display;

use engine_core::Name;
#[cfg(any(feature = "ldtk", feature = "tiled"))]
use engine_core::Value;

use super::{Entry, Json, UNESCAPED};
use crate::{Error, ErrorKind};

/// A value, which knows its place and so can word its own errors.
#[derive(Clone, Copy)]
pub(crate) struct Node<'a> {
    json: &'a Json<'a>,
    index: u32,
    /// The entry of the key that it, or the list that it is in, lies under. 0 for none.
    key: u32,
}

impl<'a> Node<'a> {
    pub(super) fn root(json: &'a Json<'a>) -> Self {
        Self { json, index: 0, key: 0 }
    }

    fn entry(self) -> Entry {
        self.json.entries[self.index as usize]
    }

    /// Where it starts, in bytes of the file's text.
    pub(crate) fn at(self) -> usize {
        self.entry().at as usize
    }

    fn first_byte(self) -> u8 {
        self.json.text.as_bytes()[self.at()]
    }

    pub(crate) fn is_map(self) -> bool {
        self.first_byte() == b'{'
    }

    pub(crate) fn is_list(self) -> bool {
        self.first_byte() == b'['
    }

    #[cfg(feature = "tiled")]
    #[cfg(feature = "tiled")]
    pub(crate) fn is_text(self) -> bool {
        self.first_byte() == b'"'
    }

    pub(crate) fn is_null(self) -> bool {
        self.first_byte() == b'n'
    }

    /// The content of a string, the spelling of a number or a word, or nothing.
    pub(crate) fn spelling(self) -> &'a str {
        let (text, at, end) = (self.json.text, self.at(), self.entry().end);
        match self.first_byte() {
            b'{' | b'[' => "",
            b'"' if end >= UNESCAPED => &self.json.unescaped[(end - UNESCAPED) as usize],
            b'"' => &text[at + 1..end as usize - 1],
            _ => &text[at..end as usize],
        }
    }

    /// The index of the entry after it and all that it holds.
    fn after(self) -> u32 {
        if matches!(self.first_byte(), b'{' | b'[') { self.entry().end } else { self.index + 1 }
    }

    /// A list's values, or a map's keys and values by turns.
    fn children(self) -> Items<'a> {
        Items { next: Self { index: self.index + 1, ..self }, end: self.after() }
    }

    fn pairs(self) -> impl Iterator<Item = (&'a str, Self)> + Clone {
        let mut children = self.children();
        std::iter::from_fn(move || {
            let (key, value) = (children.next()?, children.next()?);
            Some((key.spelling(), Self { key: key.index, ..value }))
        })
    }

    /// The values of a list.
    pub(crate) fn items(self) -> Result<Items<'a>, Error> {
        if self.is_list() { Ok(self.children()) } else { Err(self.is_not("a list")) }
    }

    /// The keys and values of a map, in the file's order.
    #[cfg(any(feature = "atlases", feature = "tiled"))]
    pub(crate) fn entries(self) -> Result<impl Iterator<Item = (&'a str, Self)> + Clone, Error> {
        if self.is_map() { Ok(self.pairs()) } else { Err(self.is_not("an object")) }
    }

    /// What a map has under a key, unless that is `null`. It goes through all the keys.
    pub(crate) fn get(self, key: &str) -> Option<Self> {
        if !self.is_map() {
            return None;
        }
        let mut found = self.pairs().filter(|&(name, _)| name == key).map(|(_, value)| value);
        let mut value = found.next()?;
        if let Some(last) = found.last() {
            last.warn(format_args!("{key:?} is given twice, and the last counts. Remove one."));
            value = last;
        }
        (!value.is_null()).then_some(value)
    }

    pub(crate) fn to<T: FromJson<'a>>(self) -> Result<T, Error> {
        T::from_json(self)
    }

    /// What a map has under a key, if anything.
    pub(crate) fn opt<T: FromJson<'a>>(self, key: &str) -> Result<Option<T>, Error> {
        if !self.is_map() {
            return Err(self.is_not("an object"));
        }
        self.get(key).map(T::from_json).transpose()
    }

    /// What a map has under a key, or else a default.
    #[cfg(any(feature = "atlases", feature = "ldtk"))]
    pub(crate) fn or<T: FromJson<'a>>(self, key: &str, default: T) -> Result<T, Error> {
        Ok(self.opt(key)?.unwrap_or(default))
    }

    /// What a map has to have under a key.
    pub(crate) fn need<T: FromJson<'a>>(self, key: &str) -> Result<T, Error> {
        self.opt(key)?
            .ok_or_else(|| self.error(format_args!("{} has no {key:?}. {AGAIN}", self.subject())))
    }

    /// The values of the list under a key, or none if there is no such key.
    pub(crate) fn list(self, key: &str) -> Result<Items<'a>, Error> {
        self.opt(key)?.map_or(Ok(Items { next: self, end: 0 }), Self::items)
    }

    /// A copy that outlives the file.
    #[cfg(any(feature = "ldtk", feature = "tiled"))]
    pub(crate) fn value(self) -> Value {
        let spelling = self.spelling();
        match self.first_byte() {
            b'{' => Value::Map(self.pairs().map(|(k, v)| (Name::new(k), v.value())).collect()),
            b'[' => Value::List(self.children().map(Self::value).collect()),
            b'"' => spelling.into(),
            b'n' => Value::None,
            b't' | b'f' => Value::Bool(spelling == "true"),
            _ => match spelling.parse::<i64>() {
                Ok(whole) => whole.into(),
                Err(_) => self.number().map_or_else(|| spelling.into(), Value::Float),
            },
        }
    }

    /// A finite number, which may be in quotes.
    fn number(self) -> Option<f64> {
        self.spelling().trim().parse().ok().filter(|number: &f64| number.is_finite())
    }

    fn whole(self, least: i128, most: i128) -> Result<i128, Error> {
        let exact = self.spelling().parse::<i64>().ok().map(i128::from);
        let whole = exact.or_else(|| self.number().filter(|n| n.fract() == 0.0).map(|n| n as i128));
        whole
            .filter(|whole| (least..=most).contains(whole))
            .ok_or_else(|| self.is_not(format_args!("a whole number from {least} to {most}")))
    }

    /// The file breaks its format's rules here.
    pub(crate) fn error(self, why: impl Display) -> Error {
        self.fail(ErrorKind::Damaged, why)
    }

    pub(crate) fn fail(self, kind: ErrorKind, why: impl Display) -> Error {
        self.json.file.error(kind, Some(self.at()), why)
    }

    pub(crate) fn warn(self, what: impl Display) {
        self.json.file.warn(Some(self.at()), what);
    }

    /// The error for a value that is not what the format wants here.
    pub(crate) fn is_not(self, wanted: impl Display) -> Error {
        let found = match self.first_byte() {
            b'{' => "an object".into(),
            b'[' => "a list".into(),
            b'"' => format!("{:?}", shortened(self.spelling())),
            _ => shortened(self.spelling()),
        };
        self.error(format_args!("{} is {found}, and must be {wanted}. {AGAIN}", self.subject()))
    }

    /// What a message calls it.
    fn subject(self) -> String {
        let key = shortened(Self { index: self.key, ..self }.spelling());
        match self.key {
            0 if self.index == 0 => "the file".into(),
            0 => "this item".into(),
            _ if self.key + 1 == self.index => format!("{key:?}"),
            _ => format!("this item of {key:?}"),
        }
    }
}

const AGAIN: &str = "Correct it, or export the file again.";

fn shortened(text: &str) -> String {
    text.char_indices().nth(60).map_or_else(|| text.into(), |(end, _)| format!("{}…", &text[..end]))
}

/// The values of a list.
#[derive(Clone)]
pub(crate) struct Items<'a> {
    next: Node<'a>,
    end: u32,
}

impl<'a> Iterator for Items<'a> {
    type Item = Node<'a>;

    fn next(&mut self) -> Option<Node<'a>> {
        let item = self.next;
        (item.index < self.end).then(|| {
            self.next.index = item.after();
            item
        })
    }
}

/// What a value can be read as. Whatever loses no meaning passes: `16.0` and `"16"` for `16`, `1`
/// for `true`, and `7` for `"7"`.
pub(crate) trait FromJson<'a>: Sized {
    fn from_json(node: Node<'a>) -> Result<Self, Error>;
}

impl<'a> FromJson<'a> for Node<'a> {
    fn from_json(node: Self) -> Result<Self, Error> {
        Ok(node)
    }
}

impl<'a> FromJson<'a> for &'a str {
    fn from_json(node: Node<'a>) -> Result<Self, Error> {
        match node.first_byte() {
            b'{' | b'[' | b'n' | b't' | b'f' => Err(node.is_not("text")),
            _ => Ok(node.spelling()),
        }
    }
}

impl FromJson<'_> for Name {
    fn from_json(node: Node) -> Result<Self, Error> {
        node.to().map(Self::new)
    }
}

impl FromJson<'_> for bool {
    fn from_json(node: Node) -> Result<Self, Error> {
        match (node.spelling(), node.number()) {
            ("true", _) | (_, Some(1.0)) => Ok(true),
            ("false", _) | (_, Some(0.0)) => Ok(false),
            _ => Err(node.is_not("true or false")),
        }
    }
}

impl FromJson<'_> for f64 {
    fn from_json(node: Node) -> Result<Self, Error> {
        node.number().ok_or_else(|| node.is_not("a finite number"))
    }
}

impl FromJson<'_> for f32 {
    fn from_json(node: Node) -> Result<Self, Error> {
        let number = node.to::<f64>()? as Self;
        if number.is_finite() { Ok(number) } else { Err(node.is_not("a smaller number")) }
    }
}

macro_rules! whole_numbers {
    ($($Whole:ty),*) => {$(
        impl FromJson<'_> for $Whole {
            fn from_json(node: Node) -> Result<Self, Error> {
                Ok(node.whole(Self::MIN as i128, Self::MAX as i128)? as Self)
            }
        }
    )*};
}

whole_numbers!(u8, u16, u32, u64, usize, i16, i32, i64);
