//! XML as a tree of elements that know their place in the text.
//!
//! A DOCTYPE, which early versions of Tiled wrote, is passed over. So no entity but XML's own is
//! ever expanded, and the tree is never much larger than the text.

use std::borrow::Cow;
use std::fmt::Display;

use quick_xml::errors::{IllFormedError, SyntaxError};
use quick_xml::escape::{EscapeError, unescape};
use quick_xml::events::attributes::AttrError;
use quick_xml::events::{BytesStart, Event};
use quick_xml::{Reader, XmlVersion};

use super::limits::{MAX_DEPTH, MAX_XML_PARTS};
use super::node::{AGAIN, quoted};
use crate::{Error, ErrorKind, File};

#[derive(Default)]
pub(super) struct Element<'a> {
    /// The offset of its `<`.
    pub(super) at: usize,
    pub(super) name: &'a str,
    pub(super) attributes: Vec<Attribute<'a>>,
    pub(super) children: Vec<Element<'a>>,
    pub(super) text: Cow<'a, str>,
    /// The offset of `text`, if that is in the file letter for letter.
    pub(super) text_at: Option<usize>,
    /// The `<tile gid>` children of a layer's data, of which there can be millions.
    pub(super) gids: Vec<u32>,
}

pub(super) struct Attribute<'a> {
    pub(super) at: usize,
    pub(super) name: &'a str,
    pub(super) value: Cow<'a, str>,
}

/// The name of the first element, even if its tag is cut short.
pub(super) fn root_name(text: &str) -> Option<&str> {
    let mut reader = Reader::from_str(text);
    loop {
        let rest = text.get(reader.buffer_position() as usize..)?.trim_start().strip_prefix('<')?;
        if !rest.starts_with(['?', '!']) {
            return rest.split([' ', '\t', '\n', '/', '>']).next();
        }
        if matches!(reader.read_event().ok()?, Event::Eof) {
            return None;
        }
    }
}

/// The offset of a slice of `text`, and the slice with the lifetime of the whole.
fn within<'a>(text: &'a str, part: &str) -> (usize, &'a str) {
    let at = part.as_ptr().addr() - text.as_ptr().addr();
    (at, &text[at..at + part.len()])
}

pub(super) fn parse(file: &File) -> Result<Element<'_>, Error> {
    let text = file.text()?;
    let mut parser = Parser { file, text, open: Vec::new(), root: None, parts: 0 };
    let mut reader = Reader::from_str(text);
    loop {
        let at = reader.buffer_position() as usize;
        let event = reader.read_event().map_err(|why| match why {
            // The other errors of syntax are all of something that is never closed.
            quick_xml::Error::Syntax(why) if why != SyntaxError::InvalidBangMarkup => {
                parser.truncated(at, "a tag")
            }
            _ => parser.unreadable(reader.error_position() as usize, why),
        })?;
        match event {
            Event::Start(tag) => parser.open(at, &tag)?,
            Event::Empty(tag) => parser.open(at, &tag).and_then(|()| parser.close())?,
            Event::End(_) => parser.close()?,
            Event::Text(part) => parser.add_text(at, part.into_inner())?,
            Event::CData(part) => parser.add_text(at, part.into_inner())?,
            Event::GeneralRef(_) => {
                let reference = &text[at..reader.buffer_position() as usize];
                let letter =
                    unescape(reference).map_err(|why| parser.unreadable(at, why.into()))?;
                parser.add_text(at, letter)?;
            }
            Event::Decl(_) | Event::Comment(_) | Event::DocType(_) | Event::PI(_) => {}
            Event::Eof => {
                let inside = parser.open.last().map_or("its heading".into(), |open| {
                    format!("<{}>", open.name.chars().take(40).collect::<String>())
                });
                return parser.root.take().ok_or_else(|| parser.truncated(at, &inside));
            }
        }
    }
}

struct Parser<'a> {
    file: &'a File,
    text: &'a str,
    /// The elements whose end is still to come, outermost first.
    open: Vec<Element<'a>>,
    root: Option<Element<'a>>,
    /// How many elements and attributes are held.
    parts: usize,
}

impl<'a> Parser<'a> {
    fn open(&mut self, at: usize, tag: &BytesStart<'_>) -> Result<(), Error> {
        if self.root.is_some() {
            return Err(self.broken(at, "an element follows the end of the document"));
        }
        if self.open.len() == MAX_DEPTH {
            let why = format_args!("elements are nested over {MAX_DEPTH} deep. Nest them less.");
            return Err(self.file.error(ErrorKind::TooLarge, Some(at), why));
        }
        self.count(at)?;
        let name = within(self.text, tag.name().0).1;
        let mut element = Element { at, name, ..Element::default() };
        for attribute in tag.attributes() {
            let attribute = attribute.map_err(|why| self.bad_attribute(at, why))?;
            let (at, name) = within(self.text, attribute.key.0);
            self.count(at)?;
            let value = match attribute.normalized_value(XmlVersion::Implicit1_0) {
                Ok(Cow::Borrowed(value)) => Cow::Borrowed(within(self.text, value).1),
                Ok(Cow::Owned(value)) => Cow::Owned(value),
                Err(why) => return Err(self.unreadable(at, why)),
            };
            element.attributes.push(Attribute { at, name, value });
        }
        self.open.push(element);
        Ok(())
    }

    fn close(&mut self) -> Result<(), Error> {
        // The reader refuses an end tag that has no start.
        let Some(mut element) = self.open.pop() else { return Ok(()) };
        match self.open.last_mut() {
            Some(data) if element.name == "tile" && matches!(data.name, "data" | "chunk") => {
                let gid = element.attributes.iter().find(|attribute| attribute.name == "gid");
                let gid = gid.map_or("0", |gid| &gid.value);
                let wrong = |why| self.file.error(ErrorKind::Damaged, Some(element.at), why);
                data.gids.push(super::cells::gid(gid).map_err(wrong)?);
                self.parts -= 1 + element.attributes.len();
            }
            Some(parent) => {
                element.attributes.shrink_to_fit();
                element.children.shrink_to_fit();
                parent.children.push(element);
            }
            None => self.root = Some(element),
        }
        Ok(())
    }

    fn add_text(&mut self, at: usize, part: Cow<'a, str>) -> Result<(), Error> {
        let is_space = part.trim_ascii().is_empty();
        match self.open.last_mut() {
            None if is_space => {}
            None => return Err(self.broken(at, "there is text outside the document")),
            Some(element) if is_space && element.children.len() + element.gids.len() > 0 => {}
            Some(element) if element.text.is_empty() => {
                if let Cow::Borrowed(part) = part {
                    element.text_at = Some(within(self.text, part).0);
                }
                element.text = part;
            }
            Some(element) => {
                element.text.to_mut().push_str(&part);
                element.text_at = None;
            }
        }
        Ok(())
    }

    fn count(&mut self, at: usize) -> Result<(), Error> {
        self.parts += 1;
        if self.parts <= MAX_XML_PARTS {
            return Ok(());
        }
        let why = format_args!("it has over {MAX_XML_PARTS} elements and attributes. Split it.");
        Err(self.file.error(ErrorKind::TooLarge, Some(at), why))
    }

    /// The library counts from the letter after the `<` at `tag`.
    fn bad_attribute(&self, tag: usize, why: AttrError) -> Error {
        let (offset, why) = match why {
            AttrError::Duplicated(offset, _) => {
                let rest = self.text.get(tag + 1 + offset..).unwrap_or_default();
                let name = rest.split('=').next().unwrap_or_default().trim();
                (offset, format!("{} is given twice", quoted(name)))
            }
            AttrError::ExpectedName(offset)
            | AttrError::ExpectedEq(offset)
            | AttrError::ExpectedValue(offset)
            | AttrError::UnquotedValue(offset)
            | AttrError::ExpectedQuote(offset, _) => {
                (offset, "an attribute is not written as name=\"value\"".into())
            }
        };
        self.broken(tag + 1 + offset, why)
    }

    fn unreadable(&self, at: usize, why: quick_xml::Error) -> Error {
        match why {
            quick_xml::Error::Escape(EscapeError::UnrecognizedEntity(_, name)) => {
                self.broken(at, format_args!("the entity {} is not XML's own", quoted(&name)))
            }
            quick_xml::Error::Escape(EscapeError::UnterminatedEntity(_))
            | quick_xml::Error::IllFormed(IllFormedError::UnclosedReference) => {
                self.broken(at, "an & is not written as &amp;")
            }
            quick_xml::Error::IllFormed(why) => self.broken(at, why),
            _ => self.broken(at, why),
        }
    }

    fn broken(&self, at: usize, why: impl Display) -> Error {
        let why = why.to_string();
        let why = format_args!("the XML is broken: {why:.200}. {AGAIN}");
        self.file.error(ErrorKind::Damaged, Some(at), why)
    }

    fn truncated(&self, at: usize, inside: &str) -> Error {
        let why = format_args!("the XML stops inside {inside}. Copy or save it again.");
        self.file.error(ErrorKind::Truncated, Some(at), why)
    }
}
