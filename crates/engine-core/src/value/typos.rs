//! Names in messages, and the search for the one that a typo meant.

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
        let by_tail = edit_distance(&last, &tail(name));
        let by_whole = edit_distance(&whole, &letters(name));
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
pub fn edit_distance(from: &[char], to: &[char]) -> usize {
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
