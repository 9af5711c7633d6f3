//! What the names of frames tell of them.

/// A name without its extension and its number, and that number: `"run_"` and 1 for `run_01.png`.
pub(super) fn numbered(name: &str) -> (&str, Option<u32>) {
    let is_extension = |text: &str| {
        text.starts_with(|first: char| first.is_ascii_alphabetic())
            && text.len() <= "aseprite".len()
            && text.bytes().all(|byte| byte.is_ascii_alphabetic())
    };
    let stem = name.rsplit_once('.').filter(|it| is_extension(it.1)).map_or(name, |it| it.0);
    // Windows numbers files as `run (1).png`.
    let open = stem.strip_suffix(')').filter(|open| without_digits(open).ends_with('('));
    let body = open.unwrap_or(stem);
    let head = without_digits(body);
    match body[head.len()..].parse() {
        Ok(number) => (head, Some(number)),
        Err(_) => (stem, None),
    }
}

/// As [`numbered`], for Adobe Animate. It puts four digits straight after a symbol's name, which
/// often ends in a digit too: `Symbol 20001`.
pub(super) fn four_digits(name: &str) -> Option<(&str, Option<u32>)> {
    let (head, digits) = name.split_at_checked(name.len().checked_sub(4)?)?;
    without_digits(digits).is_empty().then(|| (head, digits.parse().ok()))
}

fn without_digits(text: &str) -> &str {
    text.trim_end_matches(|last: char| last.is_ascii_digit())
}

/// The name of a clip whose frames start with this.
pub(super) fn clip_name(head: &str) -> &str {
    let name = head.trim_end_matches([' ', '_', '-', '.', ':', '#', '/', '\\', '(']);
    if name.is_empty() { "default" } else { name }
}

/// A name in Aseprite's usual form, `{title} ({layer}) #{tag} {frame}.{extension}`, where all but
/// the title may be absent.
#[derive(Clone, Copy)]
pub(super) struct Parts<'a> {
    pub(super) layer: Option<&'a str>,
    pub(super) tag: Option<&'a str>,
    pub(super) number: Option<u32>,
}

impl<'a> Parts<'a> {
    pub(super) fn of(name: &'a str) -> Self {
        let (head, number) = numbered(name);
        // Digits that follow no space belong to a tag or a layer, as in `#jump2`.
        let (rest, number) = match head.strip_suffix(' ') {
            Some(rest) if number.is_some() => (rest, number),
            _ => (name.rsplit_once('.').map_or(name, |it| it.0), None),
        };
        let (rest, tag) = rest.split_once(" #").map_or((rest, None), |it| (it.0, Some(it.1)));
        let layer = rest.strip_suffix(')').and_then(|open| {
            let mut depth = 0;
            let is_match = |letter| {
                depth += i32::from(letter == ')') - i32::from(letter == '(');
                depth < 0
            };
            let at = open.rfind(is_match)?;
            open[..at].ends_with(' ').then(|| &open[at + 1..])
        });

        Self { layer, tag, number }
    }
}
