//! Splits Rust source into words and punctuation, leaving out comments and literals.

#[derive(Clone, Copy)]
pub(super) struct Token<'a> {
    pub(super) text: &'a str,
    /// Counted from 1.
    pub(super) line: usize,
}

pub(super) fn tokens(source: &str) -> Vec<Token<'_>> {
    let (mut tokens, mut rest, mut line) = (Vec::new(), source, 1);
    while let Some(first) = rest.chars().next() {
        let skipped = comment(rest).or_else(|| string(rest)).or_else(|| character(rest));
        let length = match skipped {
            Some(length) => length.min(rest.len()),
            None if rest.starts_with("::") => 2,
            None if is_word(first) => {
                let name = rest.strip_prefix("r#").unwrap_or(rest);
                rest.len() - name.trim_start_matches(is_word).len()
            }
            None => first.len_utf8(),
        };
        let text;
        (text, rest) = rest.split_at(length);
        if skipped.is_none() && !first.is_whitespace() {
            tokens.push(Token { text: text.trim_start_matches("r#"), line });
        }
        line += text.matches('\n').count();
    }
    tokens
}

fn is_word(character: char) -> bool {
    character.is_alphanumeric() || character == '_'
}

/// The length of the comment that `text` starts with. Block comments nest.
fn comment(text: &str) -> Option<usize> {
    if text.starts_with("//") {
        return Some(text.find('\n').unwrap_or(text.len()));
    }
    text.strip_prefix("/*")?;
    let (mut depth, mut at) = (1, 2);
    while depth > 0 && at < text.len() {
        (depth, at) = match text.as_bytes()[at..] {
            [b'/', b'*', ..] => (depth + 1, at + 2),
            [b'*', b'/', ..] => (depth - 1, at + 2),
            _ => (depth, at + 1),
        };
    }
    Some(at)
}

/// The length of the string, plain or raw, that `text` starts with.
fn string(text: &str) -> Option<usize> {
    if let Some(raw) = ["r", "br", "cr"].iter().find_map(|prefix| text.strip_prefix(prefix)) {
        let hashes = raw.len() - raw.trim_start_matches('#').len();
        let body = raw[hashes..].strip_prefix('"')?;
        let rest = body.split_once(&format!("\"{}", &raw[..hashes])).map_or("", |(_, rest)| rest);
        return Some(text.len() - rest.len());
    }
    text.starts_with('"').then(|| quoted(text))
}

/// The length of the character literal that `text` starts with. A lifetime is none.
fn character(text: &str) -> Option<usize> {
    let mut body = text.strip_prefix('\'')?.chars();
    (body.next()? == '\\' || body.next()? == '\'').then(|| quoted(text))
}

/// The length up to and including the quote that closes the one at the start.
fn quoted(text: &str) -> usize {
    let (bytes, mut at) = (text.as_bytes(), 1);
    while at < bytes.len() && bytes[at] != bytes[0] {
        at += if bytes[at] == b'\\' { 2 } else { 1 };
    }
    at + 1
}
