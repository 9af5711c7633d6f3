//! The names that a file gives for assets, and which it may give.

use std::any::Any;

use crate::value::Writer;
use crate::world::Named;
use crate::{AssetId, AssetTable, Name, Value};

/// The texts in `source` that became the asset ids of `component`. A reader cannot tell them inside
/// what serde buffers, such as a tagged enum, so the component is written out to see its ids.
pub(crate) fn names_in(named: &Named, component: &dyn Any, source: &Value) -> Vec<Name> {
    let (table, mut names) = (AssetTable::default(), Vec::new());
    let mut writer = Writer::new(Some(&table), 0);
    _ = (named.write)(component, &mut writer);
    if !writer.nameless_assets.is_empty() {
        each_text(source, &mut |text| {
            if writer.nameless_assets.contains(&AssetId::of(text).to_bits()) {
                names.push(text.clone());
            }
        });
    }
    names
}

fn each_text(value: &Value, visit: &mut dyn FnMut(&Name)) {
    match value {
        Value::Text(text) => visit(text),
        Value::List(items) => items.iter().for_each(|item| each_text(item, visit)),
        Value::Map(entries) => entries.iter().for_each(|(key, part)| {
            visit(key);
            each_text(part, visit);
        }),
        _ => {}
    }
}

/// Why a name that came in a prefab or a save is not that of one of the game's own assets, as the
/// end of a sentence about it. No [`AssetSource`](crate::AssetSource) is ever asked for such a name.
pub(crate) fn stray(name: &str) -> Option<&'static str> {
    let steps = || name.split(['/', '\\']).filter(|step| !matches!(*step, "" | "."));
    let descend =
        |depth: usize, step| if step == ".." { depth.checked_sub(1) } else { Some(depth + 1) };
    if name.contains(char::is_control) {
        return Some("has a control character in it. Write `/` for each `\\`.");
    } else if name.starts_with(['/', '\\']) || name.contains(':') {
        return Some("is an absolute path or a URL. Give a path inside the assets folder.");
    }
    match steps().try_fold(0, descend) {
        None => Some("leads out of the assets folder. Move the file into it."),
        Some(0) => Some("names no file. Give a path inside the assets folder."),
        Some(_) => None,
    }
}

/// A name as a message may give it. A URL loses its credentials and its query. This works on the
/// text, because a URL that does not parse holds secrets too.
pub(crate) fn label(name: &str) -> String {
    let Some((scheme, rest)) = name.split_once("://") else { return name.to_owned() };
    let rest = rest.trim_start_matches(['/', '\\']);
    let shown = rest.split(['?', '#']).next().unwrap_or_default();
    let (authority, path) = shown.split_at(shown.find(['/', '\\']).unwrap_or(shown.len()));
    let host = authority.rsplit('@').next().unwrap_or_default();
    let port = host.rsplit_once(':').filter(|_| !host.ends_with(']'));
    if port.is_some_and(|(_, port)| port.parse::<u16>().is_err()) {
        // Most likely a password with a `/`, `?` or `#` in it, whose end cannot be told.
        return format!("{scheme}://…");
    }
    format!("{scheme}://{host}{path}")
}

/// Whether a name may hold a password or a token, which no record may.
pub(crate) fn is_secret(name: &str) -> bool {
    name.contains("://") && label(name) != name
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_url_is_shown_without_credentials_query_or_fragment_even_if_it_is_malformed() {
        for (name, shown) in [
            ("art/what?.png", "art/what?.png"),
            ("https://me:pw@a.test:8/hero@2x.png?key=1#k", "https://a.test:8/hero@2x.png"),
            ("https://me:p@w@a.test?key=a@b", "https://a.test"),
            ("https:///me:pw@a.test/a", "https://a.test/a"),
            ("http://token@[::1]/a", "http://[::1]/a"),
            ("https://me:p/w@a.test/a", "https://…"),
            ("https://me:p?w@a.test/a", "https://…"),
        ] {
            assert_eq!(label(name), shown);
        }
    }
}
