//! RON, read without knowing the types.
//!
//! Asked for any value, the `ron` crate drops the name from `Circle(radius: 8)` and gives no
//! position. Its `RawValue` keeps both, but reads a file once more for each level of nesting. So the
//! crate checks the whole file and reads each literal, and the walk between those is done here.

use std::fmt;

use engine_core::{Name, PackNode, PrefabPack, Value};
use ron::{Deserializer, Options};
use serde::de::{Deserialize, Deserializer as _, IgnoredAny, Visitor};

use super::{Flaw, MAX_ITEMS, Parsed, Source};

pub(super) fn parse(source: &Source) -> Parsed {
    let mut walk = Walk { source, rest: source.text, items: 0 };
    let mut whole = walk.parser()?;
    let checked = IgnoredAny::deserialize(&mut whole).and_then(|_| whole.end());
    checked.map_err(|error| walk.complain(whole.remainder(), error))?;
    walk.go_to(source.text)?;
    walk.node(0)
}

/// Goes through text that is known to be valid.
struct Walk<'a> {
    source: &'a Source<'a>,
    /// From the next token to the end of the file.
    rest: &'a str,
    items: usize,
}

impl<'a> Walk<'a> {
    fn offset(&self) -> usize {
        self.source.text.len() - self.rest.len()
    }

    fn line(&self) -> u32 {
        self.source.line(self.offset())
    }

    fn complain(&self, rest: &str, error: ron::Error) -> Flaw {
        let offset = self.source.text.len() - rest.len();
        match error {
            ron::Error::ExceededRecursionLimit => self.source.too_deep(offset),
            error => self.source.syntax("RON", offset, error),
        }
    }

    /// A new parser has passed any spaces, comments and attributes.
    fn parser(&self) -> Result<Deserializer<'a>, Flaw> {
        // It counts up to three for a level. The exact limit is kept in `node`.
        let options = Options::default().with_recursion_limit(3 * PrefabPack::MAX_DEPTH + 3);
        Deserializer::from_str_with_options(self.rest, &options).map_err(|error| {
            let lines = self.rest.split_inclusive('\n').take(error.span.end.line.saturating_sub(1));
            self.complain(&self.rest[lines.map(str::len).sum()..], error.code)
        })
    }

    /// Moves to the first token of `rest`.
    fn go_to(&mut self, rest: &'a str) -> Result<(), Flaw> {
        self.rest = rest.trim_ascii_start();
        if self
            .rest
            .starts_with(|first: char| matches!(first, '/' | '#') || !first.is_ascii_graphic())
        {
            self.rest = self.parser()?.remainder();
        }
        Ok(())
    }

    /// Passes a mark if it comes next, and says whether it did.
    fn pass(&mut self, mark: char) -> Result<bool, Flaw> {
        let rest = self.rest.strip_prefix(mark);
        rest.map_or(Ok(false), |rest| self.go_to(rest).map(|()| true))
    }

    fn count(&mut self) -> Result<(), Flaw> {
        self.items += 1;
        if self.items > MAX_ITEMS { Err(self.source.too_many(self.offset())) } else { Ok(()) }
    }

    /// The next value, which is inside `depth` others.
    fn node(&mut self, depth: usize) -> Parsed {
        let line = self.line();
        self.count()?;
        if let Some(name) = self.name()? {
            return match (name, self.rest.starts_with('(')) {
                ("Some", true) => self.node(depth),
                (_, true) => Ok(PackNode::named(line, name, self.node(depth + 1)?)),
                ("null", false) => Ok(PackNode::value(line, Value::None)),
                (_, false) => Ok(PackNode::value(line, name.into())),
            };
        }
        let brackets = [('(', ')'), ('[', ']'), ('{', '}')];
        let Some((open, close)) = brackets.into_iter().find(|it| self.rest.starts_with(it.0))
        else {
            return Ok(PackNode::value(line, self.literal()?));
        };
        if depth >= PrefabPack::MAX_DEPTH {
            return Err(self.source.too_deep(self.offset()));
        }
        self.pass(open)?;
        let (mut entries, mut items) = (Vec::new(), Vec::new());
        while !self.pass(close)? {
            let line = self.line();
            match if open == '{' { Some(self.key()?) } else { self.field()? } {
                Some(key) => entries.push((line, key, self.node(depth + 1)?)),
                None => items.push(self.node(depth + 1)?),
            }
            self.pass(',')?;
        }
        Ok(match (open, items.len()) {
            // A newtype, or what `Some` or a variant holds.
            ('(', 1) => items.remove(0),
            ('(' | '{', 0) => PackNode::map(line, entries),
            _ => PackNode::list(line, items),
        })
    }

    fn literal(&mut self) -> Result<Value, Flaw> {
        let mut parser = self.parser()?;
        let value = parser.deserialize_any(Literal).map_err(|it| self.complain(self.rest, it))?;
        self.go_to(parser.remainder())?;
        Ok(value)
    }

    /// Passes the name of a struct or a variant, if one comes next.
    fn name(&mut self) -> Result<Option<&'a str>, Flaw> {
        let is_literal = |word: &str| {
            let number = word.strip_suffix("f32").or(word.strip_suffix("f64")).unwrap_or(word);
            matches!(word, "true" | "false" | "None") || matches!(number, "inf" | "NaN")
        };
        let name = word(self.rest).filter(|it| self.rest.starts_with("r#") || !is_literal(it.0));
        name.map(|(name, rest)| self.go_to(rest).map(|()| name)).transpose()
    }

    /// Passes a field's name and its colon, if they come next.
    fn field(&mut self) -> Result<Option<Name>, Flaw> {
        let (start, Some((name, rest))) = (self.rest, word(self.rest)) else { return Ok(None) };
        self.go_to(rest)?;
        if self.pass(':')? {
            return self.count().map(|()| Some(Name::new(name)));
        }
        self.rest = start;
        Ok(None)
    }

    /// Passes the key of a `{}` map and its colon, and gives the text that it would be in JSON.
    fn key(&mut self) -> Result<Name, Flaw> {
        let offset = self.offset();
        self.count()?;
        let key = match self.name()?.map_or_else(|| self.literal(), |name| Ok(name.into())) {
            Ok(Value::Text(key)) => Some(key),
            Ok(Value::Int(key)) => Some(key.to_string().into()),
            _ => None,
        };
        let why = "this cannot be a key. Give text, a whole number or a variant with no fields.";
        let has_colon = self.pass(':')?;
        key.filter(|_| has_colon).ok_or_else(|| self.source.flaw(offset, why))
    }
}

/// The identifier that valid RON starts with, and what follows it.
fn word(text: &str) -> Option<(&str, &str)> {
    let raw = text.strip_prefix("r#");
    let text = raw.unwrap_or(text);
    let in_word = |c: char| {
        let unicode = !c.is_ascii() && !c.is_whitespace();
        c.is_ascii_alphanumeric() || c == '_' || unicode || raw.is_some() && ".+-".contains(c)
    };
    let (word, rest) = text.split_at(text.find(|c| !in_word(c)).unwrap_or(text.len()));
    let is_number = raw.is_none() && word.starts_with(|c: char| c.is_ascii_digit());
    // As in `b"bytes"` and `r#"raw"#`.
    let is_prefix = rest.starts_with(['"', '\'', '#']);
    (!word.is_empty() && !is_number && !is_prefix).then_some((word, rest))
}

struct Literal;

macro_rules! literals {
    ($($method:ident($($name:ident: $type:ty)?) => $value:expr;)*) => {$(
        fn $method<E>(self $(, $name: $type)?) -> Result<Value, E> {
            Ok($value)
        }
    )*};
}

impl Visitor<'_> for Literal {
    type Value = Value;

    /// Only a range gets as far as this message.
    fn expecting(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str("a range as `(start: 1, end: 2)`")
    }

    literals! {
        visit_none() => Value::None;
        visit_bool(truth: bool) => truth.into();
        visit_i64(whole: i64) => whole.into();
        visit_u64(whole: u64) => whole.into();
        visit_f64(number: f64) => number.into();
        visit_str(text: &str) => text.into();
        visit_bytes(bytes: &[u8]) => Value::Bytes(bytes.to_vec());
    }
}
