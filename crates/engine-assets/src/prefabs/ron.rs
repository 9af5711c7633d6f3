//! RON, read without knowing the types.
//!
//! Asked for any value, the `ron` crate drops the name from `Circle(radius: 8)` and gives no
//! position. So a value is read one level at a time, with its parts as `RawValue`s: slices of the
//! file, which still have their names, and whose addresses give their lines.

use std::fmt;

use engine_core::{Name, PackNode, PrefabPack, Value};
use ron::value::RawValue;
use ron::{Deserializer, Options};
use serde::de::{self, Deserialize, Deserializer as _, IgnoredAny, MapAccess, SeqAccess, Visitor};

use super::{Flaw, MAX_ITEMS, Parsed, Source};

pub(super) fn parse(source: &Source) -> Parsed {
    let mut reader = Reader { source, items: 0 };
    let mut whole = reader.open(source.text)?;
    let root = whole.remainder();
    let checked = IgnoredAny::deserialize(&mut whole).and_then(|_| whole.end());
    checked.map_err(|error| reader.complain(whole.remainder(), error))?;
    reader.node(root, 0)
}

struct Reader<'a> {
    source: &'a Source<'a>,
    items: usize,
}

impl<'a> Reader<'a> {
    fn offset(&self, part: &str) -> usize {
        part.as_ptr().addr() - self.source.text.as_ptr().addr()
    }

    fn line(&self, part: &str) -> u32 {
        self.source.line(self.offset(part))
    }

    fn complain(&self, at: &str, error: ron::Error) -> Flaw {
        match error {
            ron::Error::ExceededRecursionLimit => self.source.too_deep(self.offset(at)),
            error => self.source.syntax("RON", self.offset(at), error),
        }
    }

    /// A parser that has passed the spaces, comments and attributes that `text` starts with.
    fn open(&self, text: &'a str) -> Result<Deserializer<'a>, Flaw> {
        // It counts up to three for a level. The exact limit is kept in `node`.
        let options = Options::default().with_recursion_limit(3 * PrefabPack::MAX_DEPTH + 3);
        Deserializer::from_str_with_options(text, &options).map_err(|error| {
            let before = text.split_inclusive('\n').take(error.span.end.line.saturating_sub(1));
            self.complain(&text[before.map(str::len).sum()..], error.code)
        })
    }

    /// The value that `text` starts with, which is inside `depth` others.
    fn node(&mut self, text: &'a str, depth: usize) -> Parsed {
        let mut parser = self.open(text)?;
        let text = parser.remainder();
        let (offset, line) = (self.offset(text), self.line(text));
        if let Some((name, rest)) = leading_name(text) {
            return self.named(line, name, self.open(rest)?.remainder(), depth);
        }
        let opener = text.chars().next().filter(|first| matches!(first, '(' | '[' | '{'));
        if opener.is_some() && depth >= PrefabPack::MAX_DEPTH {
            return Err(self.source.too_deep(offset));
        }
        let level = parser.deserialize_any(OneLevel { opener, items: &mut self.items });
        if self.items > MAX_ITEMS {
            return Err(self.source.too_many(self.offset(parser.remainder())));
        }
        match level.map_err(|error| self.complain(text, error))? {
            Level::Plain(value) => Ok(PackNode::value(line, value)),
            Level::List(items) => match (opener, &items[..]) {
                (Some('('), []) => Ok(PackNode::map(line, Vec::new())),
                (Some('('), [inside]) => self.node(inside, depth + 1),
                _ => {
                    let items = items.iter().map(|item| self.node(item, depth + 1));
                    Ok(PackNode::list(line, items.collect::<Result<_, _>>()?))
                }
            },
            Level::Map(entries) => {
                let entries = entries.iter().map(|&(key, value)| {
                    let (line, key) = match opener {
                        Some('(') => (self.line(key), Name::new(key)),
                        _ => self.key(key)?,
                    };
                    Ok((line, key, self.node(value, depth + 1)?))
                });
                Ok(PackNode::map(line, entries.collect::<Result<_, _>>()?))
            }
        }
    }

    fn named(&mut self, line: u32, name: &str, rest: &'a str, depth: usize) -> Parsed {
        match (name, rest.starts_with('(')) {
            ("Some", true) => self.node(rest, depth),
            (_, true) => Ok(PackNode::named(line, Name::new(name), self.node(rest, depth + 1)?)),
            ("null", false) => Ok(PackNode::value(line, Value::None)),
            (_, false) => Ok(PackNode::value(line, Value::Text(Name::new(name)))),
        }
    }

    /// The key of a `{}` map, as the text that it would be in JSON.
    fn key(&mut self, text: &'a str) -> Result<(u32, Name), Flaw> {
        let mut parser = self.open(text)?;
        let text = parser.remainder();
        let key = match leading_name(text) {
            Some((name, rest)) if self.open(rest)?.remainder().is_empty() => Some(Name::new(name)),
            Some(_) => None,
            None => match parser.deserialize_any(OneLevel { opener: None, items: &mut 0 }) {
                Ok(Level::Plain(Value::Text(key))) => Some(key),
                Ok(Level::Plain(Value::Int(key))) => Some(key.to_string().into()),
                _ => None,
            },
        };
        let why = "this cannot be a key. Give text, a whole number or a variant with no fields.";
        Ok((self.line(text), key.ok_or_else(|| self.source.flaw(self.offset(text), why))?))
    }
}

/// The name of a struct or variant that valid RON starts with, and what follows it.
fn leading_name(text: &str) -> Option<(&str, &str)> {
    let raw = text.strip_prefix("r#");
    let text = raw.unwrap_or(text);
    let in_name = |c: char| {
        let unicode = !c.is_ascii() && !c.is_whitespace();
        c.is_ascii_alphanumeric() || c == '_' || unicode || raw.is_some() && ".+-".contains(c)
    };
    let (name, rest) = text.split_at(text.find(|c| !in_name(c)).unwrap_or(text.len()));
    let word = name.trim_end_matches("f32").trim_end_matches("f64");
    let literal = matches!(name, "true" | "false" | "None")
        || matches!(word, "inf" | "NaN")
        || name.starts_with(|c: char| c.is_ascii_digit())
        || rest.starts_with(['"', '\'', '#']);
    (!name.is_empty() && (raw.is_some() || !literal)).then_some((name, rest))
}

enum Level<'a> {
    Plain(Value),
    List(Vec<&'a str>),
    Map(Vec<(&'a str, &'a str)>),
}

struct OneLevel<'a> {
    opener: Option<char>,
    items: &'a mut usize,
}

impl OneLevel<'_> {
    /// Counts more items, and returns whether they are within the limit.
    fn admit(&mut self, items: usize) -> bool {
        *self.items += items;
        *self.items <= MAX_ITEMS
    }
}

macro_rules! plain {
    ($($method:ident($name:ident: $type:ty) => $value:expr;)*) => {$(
        fn $method<E>(self, $name: $type) -> Result<Self::Value, E> {
            Ok(Level::Plain($value))
        }
    )*};
}

impl<'de> Visitor<'de> for OneLevel<'_> {
    type Value = Level<'de>;

    fn expecting(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str("a value")
    }

    plain! {
        visit_bool(truth: bool) => Value::Bool(truth);
        visit_i64(whole: i64) => Value::Int(whole.into());
        visit_u64(whole: u64) => Value::Int(whole.into());
        visit_f64(number: f64) => Value::Float(number);
        visit_str(text: &str) => Value::Text(Name::new(text));
        visit_bytes(bytes: &[u8]) => Value::Bytes(bytes.to_vec());
    }

    fn visit_none<E>(self) -> Result<Self::Value, E> {
        Ok(Level::Plain(Value::None))
    }

    fn visit_unit<E>(self) -> Result<Self::Value, E> {
        Ok(Level::Map(Vec::new()))
    }

    fn visit_seq<A: SeqAccess<'de>>(mut self, mut list: A) -> Result<Self::Value, A::Error> {
        let mut items = Vec::new();
        while let Some(item) = list.next_element::<&RawValue>()?
            && self.admit(1)
        {
            items.push(item.get_ron());
        }
        Ok(Level::List(items))
    }

    fn visit_map<A: MapAccess<'de>>(mut self, mut map: A) -> Result<Self::Value, A::Error> {
        let mut entries = Vec::new();
        loop {
            let key = match self.opener {
                Some('(') => map.next_key::<&str>()?,
                Some(_) => map.next_key::<&RawValue>()?.map(RawValue::get_ron),
                None => return Err(de::Error::custom("a range is written `(start: 1, end: 2)`")),
            };
            let Some(key) = key.filter(|_| self.admit(2)) else { return Ok(Level::Map(entries)) };
            entries.push((key, map.next_value::<&RawValue>()?.get_ron()));
        }
    }
}
