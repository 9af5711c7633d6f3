//! The layout of a pack's file: from a parser's tree to prefabs.

use super::error::At;
use super::order::join;
use super::pack::{Data, Key, Part, Titled};
use super::tree::{Entry, Kind};
use crate::value::{quoted, suggest};
use crate::{
    Name, PackNode, PathStep, Prefab, PrefabError, PrefabMistake, PrefabPack, Value, ValueError,
};

const PACK_SECTIONS: [&str; 2] = ["version", "prefabs"];
const SECTIONS: [&str; 7] =
    ["extends", "components", "presentation", "remove", "children", "remove_children", "disabled"];

impl PrefabPack {
    /// The pack that a file holds, from the tree that a parser made of it. What is wrong with it is
    /// listed when the game starts, together with all that only the game can find.
    #[doc(hidden)]
    pub fn from_tree(file: &str, tree: PackNode) -> Self {
        let pack = Self::new(Name::new(file));
        let file = At { file: pack.name.clone(), line: tree.line };
        let mut layout = Layout { file, mistakes: PrefabError::default() };
        let prefabs = layout.pack(tree);
        Self { prefabs, mistakes: layout.mistakes, ..pack }
    }
}

struct Layout {
    file: At,
    mistakes: PrefabError,
}

impl Layout {
    fn note(&mut self, line: u32, prefab: &str, field: &str, reason: impl Fn() -> String) {
        self.mistakes.note(&self.file.on(line), prefab, field, reason);
    }

    fn misfit(&mut self, node: &PackNode, prefab: &str, field: &str, wanted: &str) {
        let reason = || format!("found {}, where {wanted} belongs.", node.describe());
        self.note(node.line, prefab, field, reason);
    }

    fn pack(&mut self, tree: PackNode) -> Vec<Titled> {
        if let Some(line) = tree.deeper_than(PrefabPack::MAX_DEPTH) {
            let most = PrefabPack::MAX_DEPTH;
            self.note(line, "", "", || format!("the file nests over {most} deep. Flatten it."));
            return Vec::new();
        }
        let sections = self.entries(tree, "", "", "a map with the section \"prefabs\"");
        // A newer file may be laid out in any way, so nothing else is said of it.
        if sections.iter().any(|(_, key, value)| key == "version" && !self.is_readable(value)) {
            return Vec::new();
        }
        let mut prefabs = None;
        for (line, key, value) in sections {
            match &*key {
                "prefabs" => prefabs = Some(self.titled(value, "", &key)),
                "version" | "$schema" => {}
                _ => self.note(line, "", "", || no_section(&key, &PACK_SECTIONS)),
            }
        }
        if prefabs.is_none() && self.mistakes.mistakes().is_empty() {
            let reason = || "the file has no section \"prefabs\". Put its prefabs in one.".into();
            self.note(self.file.line, "", "", reason);
        }
        prefabs.unwrap_or_default()
    }

    fn is_readable(&mut self, version: &PackNode) -> bool {
        const NEWEST: u64 = PrefabPack::VERSION as u64;
        match version.to_value(&mut Vec::new(), &|_, _| true).to::<u64>() {
            Ok(1..=NEWEST) => return true,
            Ok(0) | Err(_) => self.note(version.line, "", "version", || {
                format!("this is no version of the pack format. Write the number {NEWEST}, with no quotes.")
            }),
            Ok(newer) => self.note(version.line, "", "version", || {
                format!(
                    "the pack is in format {newer}, which is newer than this engine's {NEWEST}. \
                     Update the game."
                )
            }),
        }
        false
    }

    /// The entries of a map, without those that repeat a key.
    fn entries(&mut self, node: PackNode, prefab: &str, field: &str, wanted: &str) -> Vec<Entry> {
        let node = node.unnamed();
        let mut entries = match node.kind {
            Kind::Map(entries) => entries,
            Kind::Plain(Value::None) => Vec::new(),
            Kind::List(items) if items.is_empty() => Vec::new(),
            _ => {
                self.misfit(&node, prefab, field, wanted);
                Vec::new()
            }
        };
        entries.dedup_by(|again, first| {
            if again.1 == first.1 {
                self.note(again.0, prefab, field, || repeated(first));
            }
            again.1 == first.1
        });
        entries
    }

    /// The prefabs of a pack, or the children of a prefab.
    fn titled(&mut self, node: PackNode, parent: &str, field: &str) -> Vec<Titled> {
        let entries = self.entries(node, parent, field, "a map from names to prefabs");
        let titled = entries.into_iter().map(|(line, name, node)| {
            let path = join(parent, &name);
            Titled { at: self.file.on(line), prefab: self.prefab(node, &path), name }
        });
        titled.collect()
    }

    fn prefab(&mut self, node: PackNode, path: &str) -> Prefab {
        let mut prefab = Prefab::new();
        if let Kind::Plain(Value::Text(_)) = node.kind {
            return Prefab { extends: self.name(&node, path, ""), ..prefab };
        }
        let wanted = "a map of sections, or the name of a prefab,";
        for (line, key, value) in self.entries(node, path, "", wanted) {
            match (&*key, &value.kind) {
                (section, Kind::Plain(Value::None)) if SECTIONS.contains(&section) => {}
                ("extends", _) => prefab.extends = self.name(&value, path, &key),
                ("components" | "presentation", _) => self.parts(value, path, &key, &mut prefab),
                ("children", _) => prefab.children = self.titled(value, path, &key),
                ("remove_children", _) => prefab.removed_children = self.names(&value, path, &key),
                ("remove", _) => {
                    let names = self.names(&value, path, &key).into_iter();
                    prefab.removed = names.map(|(at, name)| (at, Key::Name(name))).collect();
                }
                ("disabled", &Kind::Plain(Value::Bool(truth))) => prefab.disabled = Some(truth),
                ("disabled", _) => self.misfit(&value, path, &key, "true or false"),
                _ if key.contains('.') => self.note(line, path, "", || {
                    format!("{} is no section. Put a component in \"components\".", quoted(&key))
                }),
                _ => self.note(line, path, "", || no_section(&key, &SECTIONS)),
            }
        }
        prefab
    }

    fn parts(&mut self, node: PackNode, path: &str, section: &str, prefab: &mut Prefab) {
        let (presented, earlier) = (section == "presentation", prefab.parts.len());
        for (line, name, fields) in self.entries(node, path, section, "a map of components") {
            let by_name = |part: &Part| match &part.key {
                Key::Name(other) => other.cmp(&name),
                Key::Type(..) => std::cmp::Ordering::Less,
            };
            if prefab.parts[..earlier].binary_search_by(by_name).is_ok() {
                let reason = || "it is in both sections. Keep it in one.".into();
                self.note(line, path, &name, reason);
            } else if let Some((line, error)) = first_repeat(&fields) {
                self.mistakes.add(PrefabMistake::inside(&self.file.on(line), path, &name, &error));
            } else {
                let (at, key, data) = (self.file.on(line), Key::Name(name), Data::Fields(fields));
                prefab.parts.push(Part { at, key, presented: Some(presented), data });
            }
        }
    }

    fn name(&mut self, node: &PackNode, prefab: &str, field: &str) -> Option<(At, Name)> {
        if let Kind::Plain(Value::Text(name)) = &node.kind {
            return Some((self.file.on(node.line), name.clone()));
        }
        self.misfit(node, prefab, field, "one name, in quotes,");
        None
    }

    /// A list of names, or just one.
    fn names(&mut self, node: &PackNode, prefab: &str, field: &str) -> Vec<(At, Name)> {
        let items =
            if let Kind::List(items) = &node.kind { items } else { std::slice::from_ref(node) };
        items.iter().filter_map(|item| self.name(item, prefab, field)).collect()
    }
}

fn no_section(key: &str, known: &[&str]) -> String {
    format!("there is no section {}. {}", quoted(key), suggest(key, known.iter().copied()))
}

fn repeated((line, key, _): &Entry) -> String {
    format!("{} is given twice, first on line {line}. Keep one.", quoted(key))
}

/// A key that some map inside a component has twice.
fn first_repeat(node: &PackNode) -> Option<(u32, ValueError)> {
    let inside = |step: &dyn Fn() -> PathStep, part| {
        first_repeat(part).map(|(line, error): (_, ValueError)| (line, error.inside(step())))
    };
    match &node.kind {
        Kind::Plain(_) => None,
        Kind::Named(_, part) => first_repeat(part),
        Kind::List(items) => {
            items.iter().enumerate().find_map(|(at, item)| inside(&|| PathStep::Index(at), item))
        }
        Kind::Map(entries) => match entries.windows(2).find(|pair| pair[0].1 == pair[1].1) {
            Some(pair) => Some((pair[1].0, ValueError::new(repeated(&pair[0])))),
            None => entries.iter().find_map(|it| inside(&|| PathStep::Key(it.1.clone()), &it.2)),
        },
    }
}
