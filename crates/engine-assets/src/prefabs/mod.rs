//! From a RON or JSON file to a prefab pack. Only the syntax is here: core reads the tree.

mod data;
mod json;
mod ron;

use std::fmt;

use engine_core::{PackNode, PrefabPack};

use crate::error::Cause;
use crate::file::text;
use crate::origin::canonical;
use crate::{Error, ErrorKind, File};

pub(crate) const MAX_BYTES: u64 = 4 << 20;
/// Keys and values together.
const MAX_ITEMS: usize = 500_000;

/// Reads a prefab pack from the text or bytes of a RON or JSON file, such as `include_str!` gives.
/// [`Assets::load_prefabs`](crate::Assets::load_prefabs) reads one from the assets folder.
///
/// This finds mistakes of syntax. The rest are listed when the game starts, under `name`.
///
/// ```
/// # use engine_core::*;
/// let text = r#"(prefabs: { "coin": (components: { "engine.position": (4, 2) }) })"#;
/// let game = Game::new("Coins").prefabs(engine_assets::parse_prefabs("coins.ron", text)?);
///
/// let mut simulation = Simulation::new(game)?;
/// let coin = simulation.world_mut().spawn_prefab("coin", ());
/// assert_eq!(simulation.world().get(coin), Some(&Position(vec2(4.0, 2.0))));
/// # Ok::<(), Box<dyn std::error::Error>>(())
/// ```
pub fn parse_prefabs(name: &str, file: impl AsRef<[u8]>) -> Result<PrefabPack, Error> {
    parse(name, file.as_ref()).map_err(|cause| Error::new(name, None, cause))
}

pub(crate) fn parse(name: &str, bytes: &[u8]) -> Result<PrefabPack, Cause> {
    Ok(PrefabPack::from_tree(name, tree(name, bytes)?))
}

/// A pack that was downloaded may name only what is under its own mount.
pub(crate) fn confined(pack: PrefabPack, file: &File) -> PrefabPack {
    let Some(url) = file.raw.url.clone() else { return pack };
    let (origins, own) = (file.job.origins.clone(), file.name().to_owned());
    let why = match origins.mount_of(&own) {
        Some((folder, _)) => format!(
            "a downloaded pack can name only files of its own mount, \"{folder}\". Put the file \
             there, or extend a prefab of the game's that names it."
        ),
        None => "a pack from a URL can name no assets. Load it through `Assets::mount`.".to_owned(),
    };
    pack.check_assets(move |name| {
        let is_own = canonical(name, true).is_ok_and(|name| origins.admit(&own, &url, &name));
        if is_own { Ok(()) } else { Err(why.clone()) }
    })
}

fn tree(name: &str, bytes: &[u8]) -> Result<PackNode, Cause> {
    if bytes.len() as u64 > MAX_BYTES {
        return Err(Cause::FileTooLarge(bytes.len() as u64, MAX_BYTES));
    }
    let text = decode(bytes)?;
    if text.trim().is_empty() {
        return Err(Cause::Empty);
    } else if text.starts_with(crate::origin::LFS_POINTER) {
        return Err(Cause::LfsPointer);
    }
    let source = Source::new(&text);
    let named_ron = name.to_ascii_lowercase().ends_with(".ron");
    let root = if !json::opens(&text) {
        ron::parse(&source)
    } else if named_ron {
        // A RON map starts as JSON does. The syntax that gets further is the one that was meant.
        json::parse(&source).or_else(|json| {
            let place = |flaw: &Flaw| (flaw.line, flaw.column);
            ron::parse(&source).map_err(|ron| if place(&json) > place(&ron) { json } else { ron })
        })
    } else {
        json::parse(&source)
    };
    Ok(root?)
}

/// Every line ends in `\n`, the last one too, so a string that spans lines is the same whatever
/// saved it.
fn decode(bytes: &[u8]) -> Result<String, Flaw> {
    let (text, whole) = text::decode(bytes);
    // RON's own writer leaves the character `'\r'` unescaped.
    let text = text::unix_lines(text.replace("'\r'", "'\\r'"));
    if whole {
        return Ok(text + "\n");
    }
    let marked = text + "?";
    let why = "this is not Unicode text. Save the file as RON or JSON, in UTF-8.";
    Err(Source::new(&marked).flaw(marked.len() - 1, why))
}

/// Where a file stops making sense, and why.
#[derive(Clone, Debug, PartialEq, Eq)]
pub(crate) struct Flaw {
    line: u32,
    column: usize,
    why: String,
    kind: ErrorKind,
}

impl From<Flaw> for Cause {
    fn from(Flaw { line, column, why, kind }: Flaw) -> Self {
        Self::said(kind, format_args!("line {line}, column {column}: {why}"))
    }
}

type Parsed = Result<PackNode, Flaw>;

/// A file's text, and where its lines start.
struct Source<'a> {
    text: &'a str,
    starts: Vec<u32>,
}

impl<'a> Source<'a> {
    fn new(text: &'a str) -> Self {
        let later = text.match_indices('\n').map(|(at, _)| at as u32 + 1);
        Self { text, starts: std::iter::once(0).chain(later).collect() }
    }

    fn line(&self, offset: usize) -> u32 {
        self.starts.partition_point(|&start| start as usize <= offset) as u32
    }

    fn flaw(&self, offset: usize, why: impl fmt::Display) -> Flaw {
        // The end of the file is shown as the end of its last line that has anything in it.
        let offset = self.text.floor_char_boundary(offset.min(self.text.trim_end().len()));
        let line = self.line(offset);
        let column = self.text[self.starts[line as usize - 1] as usize..offset].chars().count() + 1;
        Flaw { line, column, why: why.to_string(), kind: ErrorKind::Damaged }
    }

    /// A parser's complaint, with the fix for the slips that are easy to tell.
    fn syntax(&self, syntax: &str, offset: usize, complaint: impl fmt::Display) -> Flaw {
        let mut complaint: String = complaint.to_string().chars().take(200).collect();
        if let Some(first) = complaint.get_mut(..1) {
            first.make_ascii_lowercase();
        }
        let (before, rest) = self.text.split_at(self.text.floor_char_boundary(offset));
        let (rest, has_begun) =
            (rest.trim_start_matches([' ', '\t']), before.contains(['(', '{', '[']));
        let is_fence =
            |line: &str| ["```", "~~~"].iter().any(|it| line.trim_start().starts_with(it));
        let fix = match rest.chars().next() {
            _ if complaint.contains("escape") => "In a path, write `/` or `\\\\` for each `\\`.",
            _ if rest.trim().is_empty() => "The file ends too soon: close what is still open.",
            _ if rest.starts_with("<<<<<<<") => "Resolve the merge conflict.",
            Some('“' | '”' | '„' | '‘' | '’') => "Use straight quotes.",
            _ if is_fence(rest) || !has_begun && rest.lines().any(is_fence) => {
                "Remove the Markdown fence, and any text around it."
            }
            Some('\u{1b}') => "Remove the terminal's colour codes.",
            Some('#') => "Start a comment with `//`, and put a colour in quotes.",
            Some('\u{a0}') => "Replace the no-break space with a plain one.",
            _ if !has_begun => "Remove what comes before the bracket.",
            _ => "Look there and just before for a missing comma, quote or bracket.",
        };
        if !has_begun {
            // Nothing has shown yet which syntax was meant.
            let why = format_args!("the file must start with `(` in RON or `{{` in JSON. {fix}");
            return self.flaw(offset, why);
        }
        self.flaw(offset, format_args!("this is not valid {syntax}: {complaint}. {fix}"))
    }

    fn too_deep(&self, offset: usize) -> Flaw {
        let limit = PrefabPack::MAX_DEPTH;
        let why = format_args!(
            "it nests more than {limit} deep. Flatten it: a child can be a prefab of its own."
        );
        Flaw { kind: ErrorKind::TooLarge, ..self.flaw(offset, why) }
    }

    fn too_many(&self, offset: usize) -> Flaw {
        let why = format_args!("it has more than {MAX_ITEMS} keys and values. Split the file.");
        Flaw { kind: ErrorKind::TooLarge, ..self.flaw(offset, why) }
    }
}
