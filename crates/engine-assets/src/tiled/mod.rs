//! Tiled's maps, tilesets and templates, in XML or JSON, as a [`Tilemap`].
//!
//! One reader serves both syntaxes, through [`Node`].

mod alone;
mod cells;
mod limits;
mod map;
mod node;
mod object;
mod properties;
mod tileset;
mod xml;

use std::collections::BTreeMap;
use std::rc::Rc;

use engine_core::{Image, Name, Tilemap, UVec2, uvec2};

use self::limits::Budget;
use self::node::{Field, Node, Syntax, quoted};
use self::object::Draft;
use self::tileset::Tileset;
use crate::{Error, ErrorKind, File, json};

pub(crate) fn recognises(text: &str) -> bool {
    // Tiled sorts its keys, so the first of these tell a file that is cut short.
    let keys = ["compressionlevel", "infinite", "imageheight", "tiledversion", "tilewidth"];
    matches!(xml::root_name(text), Some("map" | "tileset" | "template"))
        || json::has_key(text, &keys)
        || text.contains("\"template\"") && json::has_key(text, &["object"])
}

pub(crate) fn load(file: &File) -> Result<Tilemap, Error> {
    let mut reader = Reader::default();
    let level = node::read(file, |root| match Kind::of(root) {
        Some(Kind::Tileset) => reader.tileset_alone(root),
        Some(Kind::Template) => reader.template_alone(root),
        Some(Kind::Map) | None => reader.map(root),
    })?;
    reader.tilemap.add_level(level);
    Ok(reader.tilemap)
}

#[derive(Clone, Copy, PartialEq)]
enum Kind {
    Map,
    Tileset,
    Template,
}

impl Kind {
    /// JSON has had a `type` only since Tiled 1.0, so its members tell.
    fn of(root: Node) -> Option<Self> {
        let has = |keys: &[&str]| keys.iter().any(|key| root.has(key));
        match root.syntax {
            Syntax::Xml(element) => [Self::Map, Self::Tileset, Self::Template]
                .into_iter()
                .find(|it| it.name() == element.name),
            Syntax::Json(_) if has(&["layers", "tilesets", "orientation"]) => Some(Self::Map),
            Syntax::Json(_) if has(&["tilewidth", "tiles", "image"]) => Some(Self::Tileset),
            Syntax::Json(_) => has(&["object"]).then_some(Self::Template),
        }
    }

    fn name(self) -> &'static str {
        ["map", "tileset", "template"][self as usize]
    }
}

/// What is gathered from a file and all that it refers to.
#[derive(Default)]
struct Reader {
    tilemap: Tilemap,
    budget: Budget,
    tilesets: Known<Tileset>,
    templates: Known<Draft>,
    /// The asset that each one names, by its file and its words.
    file_properties: BTreeMap<(String, String), Name>,
    /// The template of an object that has none.
    blank: Rc<Draft>,
}

/// The files of one kind that have been read. Each is under its name, and also under the name of
/// every file that referred to it with the words that it used.
type Known<T> = BTreeMap<(String, String), Rc<T>>;

impl Reader {
    /// Reads the file that a field names, once however often it is named.
    fn follow<T>(
        &mut self,
        reference: Field,
        kind: Kind,
        known: fn(&mut Self) -> &mut Known<T>,
        read: fn(&mut Self, Node) -> Result<Rc<T>, Error>,
    ) -> Result<Rc<T>, Error> {
        let by_words = (reference.file.name().to_owned(), reference.text.to_owned());
        if let Some(found) = known(self).get(&by_words) {
            return Ok(found.clone());
        }
        let file = reference.file.open(reference.text)?;
        let by_name = (file.name().to_owned(), String::new());
        let is_another_kind = || {
            let (name, kind) = (quoted(reference.text), kind.name());
            let why = format_args!("{name} is not a Tiled {kind}. Name the {kind}'s file.");
            reference.file.error(ErrorKind::BadReference, Some(reference.at), why)
        };
        let found = match known(self).get(&by_name) {
            Some(found) => found.clone(),
            None if crate::ImageFormat::of(file.bytes()).is_ok() => return Err(is_another_kind()),
            None => node::read(&file, |root| match Kind::of(root) == Some(kind) {
                true => read(self, root),
                false => Err(is_another_kind()),
            })?,
        };
        known(self).extend([(by_name, found.clone()), (by_words, found.clone())]);
        Ok(found)
    }
}

/// A size in pixels, from two fields that must be there.
fn size(node: Node, [width, height]: [&'static str; 2]) -> Result<UVec2, Error> {
    let side = |name| node.need::<Field>(name)?.whole(1, Image::MAX_SIDE.into());
    Ok(uvec2(side(width)? as u32, side(height)? as u32))
}
