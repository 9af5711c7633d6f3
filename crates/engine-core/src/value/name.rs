//! A string that is cheap to clone, and the search for the one that a typo meant.

use std::borrow::Borrow;
use std::cmp::Ordering;
use std::fmt;
use std::ops::Deref;
use std::sync::Arc;

use serde::{Deserialize, Deserializer, Serialize, Serializer};

/// A string whose clones share their text. A literal becomes one without allocating.
#[derive(Clone)]
pub struct Name(Text);

#[derive(Clone)]
enum Text {
    Literal(&'static str),
    Shared(Arc<str>),
}

impl Name {
    /// Copies the text.
    pub fn new(text: &str) -> Self {
        Self(Text::Shared(text.into()))
    }

    /// The text.
    #[inline]
    pub fn as_str(&self) -> &str {
        match &self.0 {
            Text::Literal(text) => text,
            Text::Shared(text) => text,
        }
    }

    /// The end of a message about an unknown name: the nearest known one, or else what there is.
    ///
    /// ```
    /// # use engine_core::Name;
    /// assert_eq!(Name::from("rnu").suggest(["idle", "run"]), "Did you mean \"run\"?");
    /// ```
    #[doc(hidden)]
    pub fn suggest<'a>(&self, known: impl IntoIterator<Item = &'a str>) -> String {
        suggest(self, known)
    }
}

impl Default for Name {
    fn default() -> Self {
        "".into()
    }
}

impl From<&'static str> for Name {
    #[inline]
    fn from(text: &'static str) -> Self {
        Self(Text::Literal(text))
    }
}

impl From<String> for Name {
    fn from(text: String) -> Self {
        Self(Text::Shared(text.into()))
    }
}

impl From<Arc<str>> for Name {
    fn from(text: Arc<str>) -> Self {
        Self(Text::Shared(text))
    }
}

impl Deref for Name {
    type Target = str;

    #[inline]
    fn deref(&self) -> &str {
        self.as_str()
    }
}

impl Borrow<str> for Name {
    fn borrow(&self) -> &str {
        self
    }
}

impl AsRef<str> for Name {
    fn as_ref(&self) -> &str {
        self
    }
}

impl<T: AsRef<str> + ?Sized> PartialEq<T> for Name {
    #[inline]
    fn eq(&self, other: &T) -> bool {
        self.as_str() == other.as_ref()
    }
}

impl Eq for Name {}

impl PartialOrd for Name {
    fn partial_cmp(&self, other: &Self) -> Option<Ordering> {
        Some(self.cmp(other))
    }
}

impl Ord for Name {
    #[inline]
    fn cmp(&self, other: &Self) -> Ordering {
        self.as_str().cmp(other)
    }
}

impl std::hash::Hash for Name {
    fn hash<H: std::hash::Hasher>(&self, hasher: &mut H) {
        self.as_str().hash(hasher);
    }
}

impl fmt::Display for Name {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        self.as_str().fmt(f)
    }
}

impl fmt::Debug for Name {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        self.as_str().fmt(f)
    }
}

impl Serialize for Name {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        serializer.serialize_str(self)
    }
}

impl<'de> Deserialize<'de> for Name {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        String::deserialize(deserializer).map(Self::from)
    }
}

/// No name is longer than this in a message, nor compared beyond it.
const LONGEST: usize = 80;
const MOST_COMPARED: usize = 256;

/// Text from outside as a message shows it: quoted, escaped and cut short.
pub(crate) fn quoted(text: &str) -> String {
    match text.char_indices().nth(LONGEST) {
        Some((end, _)) => format!("{:?}…", &text[..end]),
        None => format!("{text:?}"),
    }
}

/// The known name that is most like `wrong`, if any is like it at all. Case is ignored, and
/// `"Position"` is like `"engine.position"`.
pub(crate) fn nearest<'a>(
    wrong: &str,
    known: impl IntoIterator<Item = &'a str>,
) -> Option<&'a str> {
    nearest_of(wrong, known.into_iter().collect())
}

fn nearest_of<'a>(wrong: &str, mut known: Vec<&'a str>) -> Option<&'a str> {
    let letters = |text: &str| -> Vec<char> {
        text.chars().take(LONGEST).flat_map(char::to_lowercase).collect()
    };
    let tail =
        |text: &str| letters(text.rsplit(['.', ':']).find(|it| !it.is_empty()).unwrap_or(text));
    let (whole, last) = (letters(wrong), tail(wrong));
    // Of very many, only those that start or end most as it does are compared in full.
    if known.len() > MOST_COMPARED {
        let likeness = |name: &str| {
            let start = name.bytes().zip(wrong.bytes()).take_while(|(a, b)| a == b);
            let end = name.bytes().rev().zip(wrong.bytes().rev()).take_while(|(a, b)| a == b);
            start.chain(end).count().min(LONGEST)
        };
        let mut by_likeness = vec![Vec::new(); LONGEST + 1];
        known.iter().for_each(|&name| by_likeness[likeness(name)].push(name));
        known = by_likeness.into_iter().rev().flatten().take(MOST_COMPARED).collect();
    }
    let scored = known.into_iter().filter_map(|name| {
        let by_tail = edits(&last, &tail(name));
        let by_whole = edits(&whole, &letters(name));
        let is_like = by_tail.min(by_whole) <= last.len().div_ceil(3);
        is_like.then_some(((by_tail.min(by_whole), by_whole), name))
    });
    scored.min_by_key(|&(score, _)| score).map(|(_, name)| name)
}

/// The end of a message about an unknown name: the nearest known one, or else what there is.
pub(crate) fn suggest<'a>(wrong: &str, known: impl IntoIterator<Item = &'a str>) -> String {
    suggest_of(wrong, known.into_iter().collect())
}

fn suggest_of(wrong: &str, known: Vec<&str>) -> String {
    const LISTED: usize = 12;
    if let Some(name) = nearest_of(wrong, known.clone()) {
        return format!("Did you mean {}?", quoted(name));
    }
    let listed: Vec<String> = known.iter().take(LISTED).map(|name| quoted(name)).collect();
    match known.len() {
        0 => "There are none.".into(),
        1..=LISTED => format!("Use one of {}.", listed.join(", ")),
        count => format!("Use one of {} and {} more.", listed.join(", "), count - LISTED),
    }
}

/// How many letters have to be added, dropped, changed or swapped with their neighbour.
fn edits(from: &[char], to: &[char]) -> usize {
    let width = to.len() + 1;
    let mut cost = vec![0; (from.len() + 1) * width];
    for at in 0..cost.len() {
        let (row, column) = (at / width, at % width);
        if row == 0 || column == 0 {
            cost[at] = row + column;
            continue;
        }
        let changed = cost[at - width - 1] + usize::from(from[row - 1] != to[column - 1]);
        cost[at] = changed.min(cost[at - 1] + 1).min(cost[at - width] + 1);
        if row > 1 && column > 1 && from[row - 2..row] == [to[column - 1], to[column - 2]] {
            cost[at] = cost[at].min(cost[at - 2 * width - 2] + 1);
        }
    }
    cost[cost.len() - 1]
}
