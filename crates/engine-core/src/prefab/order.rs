//! The order in which prefabs are resolved: each after all that it is made from.

use super::error::At;
use super::pack::Titled;
use crate::value::{nearest, quoted, suggest};
use crate::{Name, PrefabError, PrefabPack};

/// That a prefab, or a child somewhere in it, extends another.
struct Need<'a> {
    at: &'a At,
    /// Of the prefab or child, as in `tank/turret`.
    path: String,
    base: usize,
}

#[derive(Clone, Copy, PartialEq)]
enum Visit {
    Waiting,
    /// At this place on the stack.
    Open(usize),
    Done,
}

/// Places in `prefabs`, which is sorted by name. Unknown bases and cycles are reported. The walk
/// keeps a stack of its own, so a chain can be as long as the pack.
pub(super) fn bases_first(prefabs: &[&Titled], mistakes: &mut PrefabError) -> Vec<usize> {
    let needs: Vec<_> = prefabs.iter().map(|prefab| needs(prefab, prefabs, mistakes)).collect();
    let (mut order, mut visits) = (Vec::new(), vec![Visit::Waiting; prefabs.len()]);
    // Each open prefab, and how many of its needs have been taken up.
    let mut stack: Vec<(usize, usize)> = Vec::new();
    for first in 0..prefabs.len() {
        if visits[first] == Visit::Waiting {
            visits[first] = Visit::Open(0);
            stack.push((first, 0));
        }
        while let Some((prefab, taken)) = stack.last_mut() {
            let Some(need) = needs[*prefab].get(*taken) else {
                visits[*prefab] = Visit::Done;
                order.extend(stack.pop().map(|(prefab, _)| prefab));
                continue;
            };
            *taken += 1;
            match visits[need.base] {
                Visit::Waiting => {
                    visits[need.base] = Visit::Open(stack.len());
                    stack.push((need.base, 0));
                }
                Visit::Open(start) => mistakes.note(need.at, &need.path, "extends", || {
                    let chain = stack[start..].iter().map(|&(it, taken)| &needs[it][taken - 1]);
                    cycle(chain.map(|need| (&*need.path, &prefabs[need.base].name)).collect())
                }),
                Visit::Done => {}
            }
        }
    }
    order
}

fn needs<'a>(top: &'a Titled, prefabs: &[&Titled], mistakes: &mut PrefabError) -> Vec<Need<'a>> {
    let (mut needs, mut waiting) = (Vec::new(), vec![(top, short(&top.name).to_owned(), 0)]);
    while let Some((titled, path, depth)) = waiting.pop() {
        if depth < PrefabPack::MAX_DEPTH {
            let inner = |child: &'a Titled| (child, join(&path, &child.name), depth + 1);
            waiting.extend(titled.prefab.children.iter().rev().map(inner));
        }
        let Some((at, name)) = &titled.prefab.extends else { continue };
        match prefabs.binary_search_by(|prefab| prefab.name.cmp(name)) {
            Ok(base) => needs.push(Need { at, path, base }),
            Err(place) => {
                let searched = &prefabs[mistakes.search_range(place, prefabs.len())];
                mistakes.note(at, &path, "extends", || {
                    let others = searched.iter().filter(|it| it.name != top.name);
                    let hint = hint(
                        name,
                        others.map(|it| &*it.name).collect(),
                        searched.len() == prefabs.len(),
                    );
                    format!("there is no prefab {}. {hint}", quoted(name))
                });
            }
        }
    }
    needs
}

/// The end of a message about an unknown name. What there is can be listed only if this `is_all`.
pub(super) fn hint(name: &str, searched: Vec<&str>, is_all: bool) -> String {
    if is_all {
        return suggest(name, searched);
    }
    let near = nearest(name, searched);
    near.map_or("Check its spelling.".into(), |near| format!("Did you mean {}?", quoted(near)))
}

fn short(name: &str) -> &str {
    &name[..name.floor_char_boundary(super::MAX_NAME)]
}

/// The path of a child, for messages. A very long one keeps only its ends.
pub(super) fn join(parent: &str, child: &str) -> String {
    match short(parent) {
        "" => short(child).to_owned(),
        start if start.len() < parent.len() => format!("{start}…/{}", short(child)),
        _ => format!("{parent}/{}", short(child)),
    }
}

fn cycle(chain: Vec<(&str, &Name)>) -> String {
    const SHOWN: usize = 10;
    let link = |&(path, base): &(&str, &Name)| {
        let is = if path.contains('/') { "is a" } else { "extends" };
        format!("{} {is} {}", quoted(path), quoted(base))
    };
    let mut links: Vec<String> = chain.iter().take(SHOWN).map(link).collect();
    if let Some((last, between)) = chain.get(SHOWN..).and_then(<[_]>::split_last) {
        links.extend((!between.is_empty()).then(|| format!("{} more", between.len())));
        links.push(link(last));
    }
    let has_child = chain.iter().any(|(path, _)| path.contains('/'));
    let what = if has_child { "it contains itself" } else { "it inherits from itself" };
    format!("{what}: {}. Break the cycle.", links.join(", "))
}
