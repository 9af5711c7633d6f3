//! JSON, with the comments and trailing commas that people leave in it.

use engine_core::{Name, PackNode, PrefabPack, Value};
use jsonc_parser::common::Ranged;
use jsonc_parser::tokens::Token;
use jsonc_parser::{CollectOptions, ParseOptions, Scanner, ScannerOptions, ast, parse_to_ast};

use super::{Flaw, MAX_ITEMS, Parsed, Source};

/// Whether the first thing after any comments is `{` or `[`.
pub(super) fn opens(text: &str) -> bool {
    let mut scanner = Scanner::new(text, &ScannerOptions::default());
    loop {
        match scanner.scan() {
            Ok(Some(Token::CommentLine(_) | Token::CommentBlock(_))) => {}
            first => return matches!(first, Ok(Some(Token::OpenBrace | Token::OpenBracket))),
        }
    }
}

pub(super) fn parse(source: &Source) -> Parsed {
    check_limits(source)?;
    let options = ParseOptions {
        // Either would change a meaning in silence: `[1 -2]`, and `"art\hero.png"`.
        allow_missing_commas: false,
        allow_extended_string_escapes: false,
        ..ParseOptions::default()
    };
    match parse_to_ast(source.text, &CollectOptions::default(), &options).map(|file| file.value) {
        Ok(Some(root)) => convert(source, &root),
        Ok(None) => Err(source.syntax("JSON", source.text.len(), "there is no value")),
        Err(error) => Err(source.syntax("JSON", error.range().start, error.kind())),
    }
}

/// Goes over the tokens before any tree is built. The parser reports those that are wrong.
fn check_limits(source: &Source) -> Result<(), Flaw> {
    let mut scanner = Scanner::new(source.text, &ScannerOptions::default());
    let (mut depth, mut items) = (0_usize, 0);
    while let Ok(Some(token)) = scanner.scan() {
        match token {
            Token::OpenBrace | Token::OpenBracket => (depth, items) = (depth + 1, items + 1),
            Token::CloseBrace | Token::CloseBracket => depth = depth.saturating_sub(1),
            Token::Comma | Token::Colon | Token::CommentLine(_) | Token::CommentBlock(_) => {}
            _ => items += 1,
        }
        if depth > PrefabPack::MAX_DEPTH {
            return Err(source.too_deep(scanner.token_start()));
        } else if items > MAX_ITEMS {
            return Err(source.too_many(scanner.token_start()));
        }
    }
    Ok(())
}

fn convert(source: &Source, value: &ast::Value) -> Parsed {
    let line = source.line(value.start());
    let plain = match value {
        ast::Value::Object(object) => {
            let entries = object.properties.iter().map(|entry| {
                let key = Name::new(entry.name.as_str());
                Ok((source.line(entry.start()), key, convert(source, &entry.value)?))
            });
            return Ok(PackNode::map(line, entries.collect::<Result<_, _>>()?));
        }
        ast::Value::Array(array) => {
            let items = array.elements.iter().map(|item| convert(source, item));
            return Ok(PackNode::list(line, items.collect::<Result<_, _>>()?));
        }
        ast::Value::StringLit(text) => Value::Text(Name::new(&text.value)),
        ast::Value::BooleanLit(truth) => Value::Bool(truth.value),
        ast::Value::NullKeyword(_) => Value::None,
        ast::Value::NumberLit(digits) => number(digits.value)
            .ok_or_else(|| source.flaw(value.start(), "this number is too large. Shorten it."))?,
    };
    Ok(PackNode::value(line, plain))
}

/// A whole number stays exact if 64 bits can hold it.
fn number(text: &str) -> Option<Value> {
    let hex = text.contains(['x', 'X']).then(|| text.replace(['x', 'X'], ""));
    let whole = hex.map_or_else(|| text.parse(), |digits| i128::from_str_radix(&digits, 16));
    match whole {
        Ok(whole) if (i64::MIN.into()..=u64::MAX.into()).contains(&whole) => {
            Some(Value::Int(whole))
        }
        _ => text.parse().ok().map(Value::Float),
    }
}
