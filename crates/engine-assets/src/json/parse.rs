//! From tokens to entries, within limits and without recursion.

use std::borrow::Cow;
use std::fmt::Display;

use engine_core::Value;
use jsonc_parser::tokens::Token;
use jsonc_parser::{Scanner, ScannerOptions};

use super::{Entry, Json, UNESCAPED};
use crate::{Error, ErrorKind};

/// Twice the cells of a 4096×4096 layer.
const MAX_ENTRIES: usize = 1 << 25;

pub(super) fn scanner(text: &str) -> Scanner<'_> {
    let options = ScannerOptions {
        allow_single_quoted_strings: false,
        allow_hexadecimal_numbers: false,
        allow_non_finite_numbers: false,
        // It would change `"art\hero.png"` in silence.
        allow_extended_string_escapes: false,
        ..ScannerOptions::default()
    };
    Scanner::new(text, &options)
}

#[derive(Clone, Copy, PartialEq)]
enum Expect {
    Value,
    /// A value, or the end of the list.
    Item,
    /// A key, or the end of the map.
    Key,
    Colon,
    /// A comma, or the end of the list, map or file.
    More,
}

pub(super) fn fill(json: &mut Json) -> Result<(), Error> {
    let (file, text) = (json.file, json.text);
    let invalid = |at: usize, why: &dyn Display| {
        let why = format!("this is not valid JSON: {why}. Correct it, or export the file again.");
        file.error(ErrorKind::Damaged, Some(at), why)
    };
    let cut_short = || {
        let why = "the JSON stops before its end. Copy or export the file again.";
        file.error(ErrorKind::Truncated, Some(text.trim_end().len()), why)
    };
    let too_large = |at: usize, why: String| file.error(ErrorKind::TooLarge, Some(at), why);
    if text.len() >= UNESCAPED as usize {
        return Err(too_large(0, "the text is over 2 GiB long. Split the file.".into()));
    }

    let mut scanner = scanner(text);
    // The lists and maps that have not ended: the entry of each, and whether it is a map.
    let mut open: Vec<(usize, bool)> = Vec::new();
    let mut expect = Expect::Value;
    loop {
        let token = match scanner.scan() {
            Ok(Some(Token::CommentLine(_) | Token::CommentBlock(_))) => continue,
            Ok(Some(token)) => token,
            Ok(None) if expect == Expect::More && open.is_empty() => return Ok(()),
            Ok(None) => return Err(cut_short()),
            Err(_) if !open.is_empty() && !text[scanner.token_start()..].contains(['}', ']']) => {
                return Err(cut_short());
            }
            Err(error) => {
                return Err(invalid(error.range().start, &error.kind().to_string().to_lowercase()));
            }
        };
        let (at, mut end) = (scanner.token_start(), scanner.token_end() as u32);
        let in_map = open.last().map(|&(_, is_map)| is_map);
        let wants_value = matches!(expect, Expect::Value | Expect::Item);
        match token {
            Token::Colon if expect == Expect::Colon => {
                expect = Expect::Value;
                continue;
            }
            Token::Comma if expect == Expect::More && in_map.is_some() => {
                expect = if in_map == Some(true) { Expect::Key } else { Expect::Item };
                continue;
            }
            Token::CloseBrace | Token::CloseBracket
                if !matches!(expect, Expect::Value | Expect::Colon)
                    && in_map == Some(token == Token::CloseBrace) =>
            {
                if let Some((start, _)) = open.pop() {
                    json.entries[start].end = json.entries.len() as u32;
                }
                expect = Expect::More;
                continue;
            }
            Token::OpenBrace | Token::OpenBracket if wants_value => {
                if open.len() == Value::MAX_DEPTH {
                    let why = format!("this is nested over {} deep. Flatten it.", open.len());
                    return Err(too_large(at, why));
                }
                let is_map = token == Token::OpenBrace;
                open.push((json.entries.len(), is_map));
                expect = if is_map { Expect::Key } else { Expect::Item };
            }
            Token::String(string) if wants_value || expect == Expect::Key => {
                if let Cow::Owned(string) = string {
                    end = UNESCAPED + json.unescaped.len() as u32;
                    json.unescaped.push(string);
                }
                expect = if wants_value { Expect::More } else { Expect::Colon };
            }
            Token::Number(_) | Token::Boolean(_) | Token::Null if wants_value => {
                expect = Expect::More;
            }
            Token::Word(_) if in_map.is_some() && text[end as usize..].trim().is_empty() => {
                return Err(cut_short());
            }
            _ => return Err(invalid(at, &missing(expect, in_map))),
        }
        if json.entries.len() == MAX_ENTRIES {
            let why = format!("there are over {MAX_ENTRIES} keys and values. Split the file.");
            return Err(too_large(at, why));
        }
        json.entries.push(Entry { at: at as u32, end });
    }
}

fn missing(expect: Expect, in_map: Option<bool>) -> &'static str {
    match (expect, in_map) {
        (Expect::Value | Expect::Item, _) => "a value should be here",
        (Expect::Key, _) => "a key in double quotes should be here",
        (Expect::Colon, _) => "a `:` should be here",
        (Expect::More, Some(true)) => "a `,` or a `}` should be here",
        (Expect::More, Some(false)) => "a `,` or a `]` should be here",
        (Expect::More, None) => "there is more after its end",
    }
}
