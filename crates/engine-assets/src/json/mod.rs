//! JSON as a tree that knows where each value lies in its file, for the formats that are written
//! in it. Keys keep their order, and comments and trailing commas are passed over.

mod node;
mod parse;

use jsonc_parser::tokens::Token;

#[cfg(feature = "atlases")]
pub(crate) use self::node::FromJson;
pub(crate) use self::node::Node;
use crate::{Error, File};

/// A parsed file: its keys and values in a row, in the order of the text.
pub(crate) struct Json<'a> {
    file: &'a File,
    text: &'a str,
    entries: Vec<Entry>,
    /// The strings that had escapes in them.
    unescaped: Vec<String>,
}

/// A key or a value. Its first byte in the text tells its type. A map's cells are millions of
/// these, so they are small.
#[derive(Clone, Copy)]
struct Entry {
    /// Where it starts in the text.
    at: u32,
    /// For a list or a map, the index of the entry after all that it holds. For anything else,
    /// where it ends in the text, or [`UNESCAPED`] plus an index.
    end: u32,
}

const UNESCAPED: u32 = 1 << 31;

impl<'a> Json<'a> {
    pub(crate) fn parse(file: &'a File) -> Result<Self, Error> {
        let mut json = Self { file, text: file.text()?, entries: vec![], unescaped: vec![] };
        parse::fill(&mut json)?;
        Ok(json)
    }

    pub(crate) fn root(&self) -> Node<'_> {
        Node::root(self)
    }
}

/// Whether the text opens a map that has one of these keys. It may be broken further on.
pub(crate) fn has_key(text: &str, keys: &[&str]) -> bool {
    if !keys.iter().any(|key| text.contains(key)) {
        return false;
    }
    let mut scanner = parse::scanner(text);
    let (mut depth, mut wanted) = (0_usize, false);
    while let Ok(Some(token)) = scanner.scan() {
        match token {
            Token::CommentLine(_) | Token::CommentBlock(_) => continue,
            Token::OpenBrace => depth += 1,
            _ if depth == 0 => return false,
            Token::OpenBracket => depth += 1,
            Token::CloseBrace | Token::CloseBracket => depth -= 1,
            Token::Colon if wanted => return true,
            _ => {}
        }
        wanted = depth == 1 && matches!(&token, Token::String(key) if keys.contains(&&**key));
    }
    false
}
