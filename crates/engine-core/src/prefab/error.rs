//! Mistakes in packs, and where they are.

use std::fmt::{self, Display};
use std::ops::Range;
use std::panic::Location;

use crate::value::quoted;
use crate::{Name, ValueError};

/// A line of a pack's file, or of the code that built the pack.
#[derive(Clone, Debug, Default, PartialEq, Eq, PartialOrd, Ord)]
pub(super) struct At {
    pub(super) file: Name,
    pub(super) line: u32,
}

impl At {
    #[track_caller]
    pub(super) fn caller() -> Self {
        let caller = Location::caller();
        Self { file: caller.file().into(), line: caller.line() }
    }

    pub(super) fn on(&self, line: u32) -> Self {
        Self { file: self.file.clone(), line }
    }
}

/// One thing that is wrong with a prefab. It displays as
/// `things.ron:12: prefab "ball", engine.body.mas: there is no field "mas". Did you mean "mass"?`
#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub struct PrefabMistake {
    at: At,
    prefab: String,
    field: String,
    reason: String,
}

impl PrefabMistake {
    pub(super) fn new(at: &At, prefab: &str, field: &str, reason: impl Display) -> Self {
        let (prefab, field) = (prefab.into(), field.into());
        Self { at: at.clone(), prefab, field, reason: reason.to_string() }
    }

    /// One that lies inside a component.
    pub(super) fn inside(at: &At, prefab: &str, component: &str, error: &ValueError) -> Self {
        let shown = error.to_string();
        let path = shown.strip_suffix(error.reason()).unwrap_or("").trim_end_matches(": ");
        let dot = if path.is_empty() || path.starts_with('[') { "" } else { "." };
        Self::new(at, prefab, &format!("{component}{dot}{path}"), error.reason())
    }

    /// The pack's file, or the source file of the code that has the mistake.
    pub fn file(&self) -> &str {
        &self.at.file
    }

    /// The line there, from 1.
    pub fn line(&self) -> u32 {
        self.at.line
    }

    /// The prefab and then its children, as in `tank/turret`. Empty for the pack as a whole.
    pub fn prefab(&self) -> &str {
        &self.prefab
    }

    /// The section, or the component and the way into it. Empty for the prefab as a whole.
    pub fn field(&self) -> &str {
        &self.field
    }

    /// The cause and the fix.
    pub fn reason(&self) -> &str {
        &self.reason
    }
}

impl Display for PrefabMistake {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{}:{}: ", self.file(), self.line())?;
        let field: String = self.field.chars().take(200).filter(|it| !it.is_control()).collect();
        match (self.prefab(), &*field) {
            ("", "") => {}
            ("", field) => write!(f, "{field}: ")?,
            (prefab, "") => write!(f, "prefab {}: ", quoted(prefab))?,
            (prefab, field) => write!(f, "prefab {}, {field}: ", quoted(prefab))?,
        }
        f.write_str(&self.reason)
    }
}

/// All that is wrong with a game's prefab packs, or with one spawn. It displays a line for each.
///
/// ```
/// # use engine_core::*;
/// let pack = PrefabPack::new("things")
///     .prefab("ball", Prefab::new())
///     .prefab("red ball", Prefab::extending("bal"));
/// let Err(GameError::Prefabs(error)) = Game::new("Typo").prefabs(pack).check() else { panic!() };
/// assert_eq!(error.mistakes()[0].reason(), r#"there is no prefab "bal". Did you mean "ball"?"#);
/// ```
#[derive(Clone, Default, PartialEq, Eq)]
pub struct PrefabError(Vec<PrefabMistake>);

impl PrefabError {
    /// Checking stops at this many.
    pub const MAX_MISTAKES: usize = 200;

    /// In the order of files and lines.
    pub fn mistakes(&self) -> &[PrefabMistake] {
        &self.0
    }

    pub(super) fn is_full(&self) -> bool {
        self.0.len() >= Self::MAX_MISTAKES
    }

    /// The part of `count` sorted names that is searched for one like a name which belongs at
    /// `place`. A search of thousands is slow, so after the first few it keeps to the neighbours.
    pub(super) fn search_range(&self, place: usize, count: usize) -> Range<usize> {
        const THOROUGH: usize = 8;
        const FEW: usize = 64;
        const REACH: usize = 4;
        if self.0.len() < THOROUGH || count <= FEW {
            return 0..count;
        }
        place.saturating_sub(REACH)..count.min(place + REACH)
    }

    pub(super) fn add(&mut self, mistake: PrefabMistake) {
        if !self.is_full() && !self.0.contains(&mistake) {
            self.0.insert(self.0.partition_point(|old| old.at <= mistake.at), mistake);
        }
    }

    /// `reason` is worked out only if there is room, since a suggestion takes time.
    pub(super) fn note(&mut self, at: &At, prefab: &str, field: &str, reason: impl Fn() -> String) {
        if !self.is_full() {
            self.add(PrefabMistake::new(at, prefab, field, reason()));
        }
    }

    pub(super) fn or<T>(self, success: T) -> Result<T, Self> {
        if self.0.is_empty() { Ok(success) } else { Err(self) }
    }
}

impl Display for PrefabError {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        if let [mistake] = self.mistakes() {
            return mistake.fmt(f);
        }
        let least = if self.is_full() { "at least " } else { "" };
        write!(f, "the prefabs have {least}{} mistakes:", self.0.len())?;
        self.0.iter().try_for_each(|mistake| write!(f, "\n{mistake}"))
    }
}

/// The message, because this is what `unwrap` prints.
impl fmt::Debug for PrefabError {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        Display::fmt(self, f)
    }
}

impl std::error::Error for PrefabError {}
