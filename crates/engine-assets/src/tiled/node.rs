//! One view of an XML element and a JSON object, to which Tiled gives nearly the same names.

use std::fmt::Display;

use engine_core::{Color, Name, Vec2, vec2};

use super::xml::{self, Element};
use crate::json::{self, Json};
use crate::{Error, ErrorKind, File};

pub(super) const AGAIN: &str = "Correct it, or save the file again in Tiled.";

/// Parses the file in whichever syntax it has, and reads it from its root.
pub(super) fn read<T>(
    file: &File,
    read: impl FnOnce(Node) -> Result<T, Error>,
) -> Result<T, Error> {
    if file.text()?.trim_start().starts_with('<') {
        read(Node { file, syntax: Syntax::Xml(&xml::parse(file)?) })
    } else {
        read(Node::json(file, Json::parse(file)?.root())?)
    }
}

#[derive(Clone, Copy)]
pub(super) struct Node<'a> {
    pub(super) file: &'a File,
    pub(super) syntax: Syntax<'a>,
}

#[derive(Clone, Copy)]
pub(super) enum Syntax<'a> {
    Xml(&'a Element<'a>),
    Json(json::Node<'a>),
}

impl<'a> Node<'a> {
    pub(super) fn json(file: &'a File, node: json::Node<'a>) -> Result<Self, Error> {
        node.entries().map(|_| Self { file, syntax: Syntax::Json(node) })
    }

    pub(super) fn xml(self, element: &'a Element<'a>) -> Self {
        Self { syntax: Syntax::Xml(element), ..self }
    }

    pub(super) fn at(self) -> usize {
        match self.syntax {
            Syntax::Xml(element) => element.at,
            Syntax::Json(node) => node.at(),
        }
    }

    /// The attribute or member of that name.
    pub(super) fn field(self, name: &'a str) -> Result<Option<Field<'a>>, Error> {
        match self.syntax {
            Syntax::Xml(element) => {
                let found = element.attributes.iter().find(|attribute| attribute.name == name);
                Ok(found.map(|it| Field { file: self.file, at: it.at, name, text: &it.value }))
            }
            Syntax::Json(node) => {
                node.get(name).map(|value| Field::json(self.file, name, value)).transpose()
            }
        }
    }

    /// A field that is empty counts as none.
    pub(super) fn opt<T: FromField<'a>>(self, name: &'a str) -> Result<Option<T>, Error> {
        self.field(name)?.filter(|field| !field.text.is_empty()).map(T::from_field).transpose()
    }

    pub(super) fn or<T: FromField<'a>>(self, name: &'a str, default: T) -> Result<T, Error> {
        Ok(self.opt(name)?.unwrap_or(default))
    }

    pub(super) fn need<T: FromField<'a>>(self, name: &'a str) -> Result<T, Error> {
        self.opt(name)?.ok_or_else(|| self.error(format_args!("{name:?} is missing. {AGAIN}")))
    }

    pub(super) fn pair(self, [x, y]: [&'a str; 2], default: Vec2) -> Result<Vec2, Error> {
        Ok(vec2(self.or(x, default.x)?, self.or(y, default.y)?))
    }

    /// What the word in a field stands for. The first choice is the default.
    pub(super) fn choice<T: Copy>(self, name: &'a str, choices: &[(&str, T)]) -> Result<T, Error> {
        let Some(field) = self.opt::<Field>(name)? else { return Ok(choices[0].1) };
        let chosen = choices.iter().find(|(word, _)| word.eq_ignore_ascii_case(field.text.trim()));
        chosen.map(|&(_, meaning)| meaning).ok_or_else(|| {
            let words: Vec<_> = choices.iter().map(|(word, _)| format!("{word:?}")).collect();
            field.is_not(format_args!("one of {}", words.join(", ")))
        })
    }

    /// The class of an object or a tile, which only Tiled 1.9 does not call `type`.
    pub(super) fn class(self) -> Result<Option<Name>, Error> {
        Ok(self.opt("class")?.or(self.opt("type")?))
    }

    /// Whether it has an element or a member of that name.
    pub(super) fn has(self, name: &str) -> bool {
        match self.syntax {
            Syntax::Xml(element) => element.children.iter().any(|child| child.name == name),
            Syntax::Json(node) => node.get(name).is_some(),
        }
    }

    /// The element or object of that name.
    pub(super) fn child(self, name: &str) -> Result<Option<Self>, Error> {
        match self.syntax {
            Syntax::Xml(element) => {
                Ok(element.children.iter().find(|it| it.name == name).map(|it| self.xml(it)))
            }
            Syntax::Json(node) => node.get(name).map(|it| Self::json(self.file, it)).transpose(),
        }
    }

    /// The elements named `tag`, or the objects in the list named `key`.
    pub(super) fn children(self, tag: &str, key: &str) -> Result<Vec<Self>, Error> {
        match self.syntax {
            Syntax::Xml(element) => {
                let named = element.children.iter().filter(|child| child.name == tag);
                Ok(named.map(|child| self.xml(child)).collect())
            }
            Syntax::Json(node) => node.list(key)?.map(|it| Self::json(self.file, it)).collect(),
        }
    }

    /// Where XML wraps a list or some fields in an element, JSON has them in the node itself.
    pub(super) fn wrapper(self, tag: &str) -> Result<Option<Self>, Error> {
        if self.is_xml() { self.child(tag) } else { Ok(Some(self)) }
    }

    pub(super) fn is_xml(self) -> bool {
        matches!(self.syntax, Syntax::Xml(_))
    }

    pub(super) fn error(self, why: impl Display) -> Error {
        self.fail(ErrorKind::Damaged, why)
    }

    pub(super) fn fail(self, kind: ErrorKind, why: impl Display) -> Error {
        self.file.error(kind, Some(self.at()), why)
    }

    pub(super) fn warn(self, what: impl Display) {
        self.file.warn(Some(self.at()), what);
    }
}

/// An attribute, or a member that is neither a list nor an object, as it is spelled.
#[derive(Clone, Copy)]
pub(super) struct Field<'a> {
    pub(super) file: &'a File,
    pub(super) at: usize,
    pub(super) name: &'a str,
    pub(super) text: &'a str,
}

impl<'a> Field<'a> {
    pub(super) fn json(file: &'a File, name: &'a str, node: json::Node<'a>) -> Result<Self, Error> {
        if node.is_map() || node.is_list() {
            return Err(node.is_not("text or a number"));
        }
        Ok(Self { file, at: node.at(), name, text: node.spelling() })
    }

    pub(super) fn to<T: FromField<'a>>(self) -> Result<T, Error> {
        T::from_field(self)
    }

    pub(super) fn is_not(self, wanted: impl Display) -> Error {
        let (name, text) = (quoted(self.name), quoted(self.text));
        let why = format_args!("{name} is {text}, and must be {wanted}. {AGAIN}");
        self.file.error(ErrorKind::Damaged, Some(self.at), why)
    }

    pub(super) fn whole(self, least: i64, most: i64) -> Result<i64, Error> {
        let whole = whole(self.text).filter(|whole| (least..=most).contains(whole));
        whole.ok_or_else(|| self.is_not(format_args!("a whole number from {least} to {most}")))
    }
}

/// A whole number, which may be spelled `16.0`.
pub(super) fn whole(text: &str) -> Option<i64> {
    let text = text.trim();
    let float = || text.parse::<f64>().ok().filter(|n| n.fract() == 0.0 && n.abs() < 9e15);
    text.parse().ok().or_else(|| float().map(|number| number as i64))
}

/// Text from the file as a message shows it: quoted, escaped and cut short.
pub(super) fn quoted(text: &str) -> String {
    match text.char_indices().nth(60) {
        Some((end, _)) => format!("{:?}…", &text[..end]),
        None => format!("{text:?}"),
    }
}

pub(super) trait FromField<'a>: Sized {
    fn from_field(field: Field<'a>) -> Result<Self, Error>;
}

impl<'a> FromField<'a> for Field<'a> {
    fn from_field(field: Self) -> Result<Self, Error> {
        Ok(field)
    }
}

impl<'a> FromField<'a> for &'a str {
    fn from_field(field: Field<'a>) -> Result<Self, Error> {
        Ok(field.text)
    }
}

impl FromField<'_> for Name {
    fn from_field(field: Field) -> Result<Self, Error> {
        Ok(Self::new(field.text))
    }
}

impl FromField<'_> for bool {
    fn from_field(field: Field) -> Result<Self, Error> {
        let is = |word: &str| field.text.trim().eq_ignore_ascii_case(word);
        match whole(field.text) {
            number if number == Some(1) || is("true") => Ok(true),
            number if number == Some(0) || is("false") => Ok(false),
            _ => Err(field.is_not("true, false, 1 or 0")),
        }
    }
}

impl FromField<'_> for f64 {
    fn from_field(field: Field) -> Result<Self, Error> {
        let number = field.text.trim().parse().ok().filter(|number: &f64| number.is_finite());
        number.ok_or_else(|| field.is_not("a number, such as 1.5"))
    }
}

/// Bounded, so that no sum or product of a few of them is infinite.
impl FromField<'_> for f32 {
    fn from_field(field: Field) -> Result<Self, Error> {
        let number = Some(field.to::<f64>()?).filter(|number| number.abs() <= 1e9);
        number.map(|number| number as Self).ok_or_else(|| field.is_not("between -1e9 and 1e9"))
    }
}

macro_rules! whole_numbers {
    ($($Whole:ty),*) => {$(
        impl FromField<'_> for $Whole {
            fn from_field(field: Field) -> Result<Self, Error> {
                Ok(field.whole(Self::MIN.into(), Self::MAX.into())? as Self)
            }
        }
    )*};
}

whole_numbers!(u16, u32);

impl FromField<'_> for Color {
    fn from_field(field: Field) -> Result<Self, Error> {
        color(field.text).ok_or_else(|| field.is_not("a colour, as #RRGGBB or #AARRGGBB"))
    }
}

/// Tiled puts alpha first, and does not always write the `#`.
pub(super) fn color(text: &str) -> Option<Color> {
    let digits = text.trim().trim_start_matches('#');
    let number = u32::from_str_radix(digits, 16).ok().filter(|_| !digits.starts_with('+'))?;
    let [a, r, g, b] = number.to_be_bytes();
    match digits.len() {
        6 => Some(Color::rgb(r, g, b)),
        8 => Some(Color::rgba(r, g, b, a)),
        _ => None,
    }
}
