//! Lays what a prefab says over what it inherits.

use std::collections::BTreeMap;
use std::sync::Arc;

use super::decode::{Decoder, merge, not_finite, weight};
use super::error::At;
use super::library::{Content, Node, Slot};
use super::order::join;
use super::pack::{AssetCheck, Data, Key, Part, Titled, asset_table};
use crate::hash::StateHasher;
use crate::sort::sort;
use crate::value::{Misfit, Writer, nearest, quoted, suggest};
use crate::world::{Named, short_name};
use crate::{
    AssetId, AssetTable, Name, PrefabError, PrefabMistake, PrefabPack, Value, ValueError, World,
};

/// The most values that all of a game's prefabs may come to. It bounds the time and memory that a
/// small file can ask for, by having many prefabs inherit something large.
const MAX_VALUES: usize = 4_000_000;

pub(super) struct Resolver<'a> {
    pub(super) world: &'a World,
    pub(super) headless: bool,
    /// Of the pack that is being resolved.
    pub(super) lenient: bool,
    pub(super) asset_check: Option<&'a AssetCheck>,
    /// The names of the assets that packs in code hold.
    pub(super) assets: AssetTable,
    pub(super) nodes: Vec<Node>,
    /// The node of each prefab that is done.
    pub(super) done: BTreeMap<Name, usize>,
    pub(super) values: usize,
    pub(super) mistakes: PrefabError,
}

impl Resolver<'_> {
    /// Counts values, and returns whether the work goes on.
    pub(super) fn spend(&mut self, values: usize, at: &At, path: &str) -> bool {
        let before = self.values;
        self.values = before.saturating_add(values);
        if before <= MAX_VALUES && self.values > MAX_VALUES {
            self.mistakes.note(at, path, "", || {
                format!(
                    "with all that they inherit and contain, the prefabs come to more than \
                     {MAX_VALUES} values. Keep large data out of prefabs that many others extend."
                )
            });
        }
        self.values <= MAX_VALUES && !self.mistakes.is_full()
    }

    /// The place of a new node. `inherited` is the child of the same name in the parent's base.
    pub(super) fn node(
        &mut self,
        titled: &Titled,
        inherited: Option<usize>,
        path: &str,
        depth: usize,
    ) -> usize {
        let Titled { at, name, prefab } = titled;
        self.check_name(at, name, path);
        let base = match &prefab.extends {
            Some((_, base)) => self.done.get(base).copied(),
            None => inherited,
        };
        let copied =
            base.map_or(0, |it| self.nodes[it].slots.len() + self.nodes[it].children.len());
        if !self.spend(4 + copied, at, path) {
            return self.keep(Node { broken: true, ..Node::default() });
        }
        let mut node = base.map_or_else(Node::default, |base| self.nodes[base].clone());
        node.broken |= base.is_none() && prefab.extends.is_some();
        node.disabled = prefab.disabled.unwrap_or(node.disabled);
        prefab.removed.iter().for_each(|(at, key)| self.remove(&mut node, at, key, path));
        prefab.parts.iter().for_each(|part| self.add(&mut node, part, path));
        for (at, name) in &prefab.removed_children {
            match node.child_place(name) {
                Ok(place) => _ = node.children.remove(place),
                Err(_) if node.broken => {}
                Err(place) => {
                    let searched = self.mistakes.search_range(place, node.children.len());
                    let reason = || node.no_child(name, searched.clone());
                    self.mistakes.note(at, path, "remove_children", reason);
                }
            }
        }
        if depth < PrefabPack::MAX_DEPTH {
            self.add_children(&mut node, &prefab.children, path, depth);
        } else if !prefab.children.is_empty() {
            self.too_deep(&mut node, at, path);
        }
        self.measure(&mut node, at, path);
        self.keep(node)
    }

    fn keep(&mut self, node: Node) -> usize {
        self.nodes.push(node);
        self.nodes.len() - 1
    }

    fn check_name(&mut self, at: &At, name: &str, path: &str) {
        const MAX_NAME: usize = super::MAX_NAME;
        let is_plain = !name.contains(|letter: char| letter == '/' || letter.is_control());
        if !is_plain || matches!(name, "" | "." | "..") || name.len() > MAX_NAME {
            self.mistakes.note(at, path, "", || {
                format!(
                    "{} cannot be a name. Give 1 to {MAX_NAME} bytes with no `/`, other than \
                     \".\" and \"..\".",
                    quoted(name)
                )
            });
        }
    }

    fn add_children(&mut self, node: &mut Node, children: &[Titled], path: &str, depth: usize) {
        let mut added = BTreeMap::new();
        for child in children {
            let (path, before) = (join(path, &child.name), self.mistakes.mistakes().len());
            let inherited = match node.child_place(&child.name) {
                Ok(place) => Some(node.children[place].1),
                // It may be a child of the base that is missing.
                Err(_) if node.broken => Some(self.keep(Node { broken: true, ..Node::default() })),
                Err(_) => None,
            };
            let made = self.node(child, inherited, &path, depth + 1);
            if added.insert(child.name.clone(), made).is_some() {
                let reason = || "there are two children of this name. Rename one.".into();
                self.mistakes.note(&child.at, &path, "", reason);
            }
            let is_new = inherited.is_none() && child.prefab.extends.is_none();
            if is_new
                && self.mistakes.mistakes().len() > before
                && let Err(place) = node.child_place(&child.name)
                && let searched =
                    &node.children[self.mistakes.search_range(place, node.children.len())]
                && let Some(near) = nearest(&child.name, searched.iter().map(|it| &*it.0))
            {
                let reason =
                    || format!("no such child is inherited. Did you mean {}?", quoted(near));
                self.mistakes.note(&child.at, &path, "", reason);
            }
        }
        if !added.is_empty() {
            node.children.retain(|(name, _)| !added.contains_key(name));
            node.children.extend(added);
            sort(&mut node.children);
        }
    }

    fn too_deep(&mut self, node: &mut Node, at: &At, path: &str) {
        let most = PrefabPack::MAX_DEPTH;
        let reason = || format!("its children nest more than {most} deep. Build the rest in code.");
        self.mistakes.note(at, path, "children", reason);
        node.broken = true;
    }

    fn measure(&mut self, node: &mut Node, at: &At, path: &str) {
        let mut hasher = StateHasher::default();
        hasher.add(&(node.disabled, node.presented.is_some()));
        node.slots.iter().filter(|slot| !slot.presented).for_each(|slot| hasher.add(&slot.hash));
        (node.size, node.depth) = (1, 0);
        for (name, child) in &node.children {
            let child = &self.nodes[*child];
            hasher.add(&(name, child.hash));
            node.size = node.size.saturating_add(child.size);
            node.depth = node.depth.max(child.depth + 1);
            node.broken |= child.broken;
        }
        node.hash = hasher.finish();
        if node.presented.is_some() {
            let presented = node.slots.iter().filter(|slot| slot.presented);
            node.presented = Some(presented.map(|slot| slot.name.clone()).collect());
        }
        if !node.broken && node.depth > PrefabPack::MAX_DEPTH {
            self.too_deep(node, at, path);
        } else if !node.broken && node.size > PrefabPack::MAX_ENTITIES {
            let (size, most) = (node.size, PrefabPack::MAX_ENTITIES);
            self.mistakes.note(at, path, "children", || {
                format!(
                    "it expands to {size} entities, and the limit is {most}. Spawn it in parts."
                )
            });
            node.broken = true;
        }
    }

    /// The name that a component goes by, and its type if the game has named that.
    fn look_up<'w>(world: &'w World, key: &Key) -> (Name, Option<&'w Named>) {
        let (named, otherwise) = match key {
            Key::Name(name) => (world.registry.by_name(name), name.clone()),
            Key::Type(id, name) => (world.registry.by_type(*id), short_name(name).into()),
        };
        (named.map_or(otherwise, |named| named.name.clone()), named)
    }

    fn remove(&mut self, node: &mut Node, at: &At, key: &Key, path: &str) {
        let (name, named) = Self::look_up(self.world, key);
        // Code may have added it by a type that only a drawn game names.
        let may_be_left_out = self.headless && named.is_none() && node.presented.is_some();
        match node.slot_place(&name) {
            Ok(place) => _ = node.slots.remove(place),
            Err(_) if node.broken || may_be_left_out => {}
            Err(_) => self.mistakes.note(at, path, "remove", || {
                let hint = suggest(&name, node.slots.iter().map(|slot| &*slot.name));
                format!("it inherits no component {}. {hint}", quoted(&name))
            }),
        }
    }

    fn add(&mut self, node: &mut Node, part: &Part, path: &str) {
        let (name, named) = Self::look_up(self.world, &part.key);
        let place = node.slot_place(&name);
        let old = place.ok().map(|place| &*node.slots[place]);
        let presented = part.presented.or(old.map(|old| old.presented)).unwrap_or(false);
        // One that moves to the other section starts afresh, as a headless world never read it.
        let base = old.filter(|old| old.presented == presented).map(|old| &old.content);
        let is_doubtful = node.broken || matches!(base, Some(Content::Broken));
        let inherited = old.map_or(&[][..], Slot::assets);
        let base = base.and_then(Content::value);
        let moved = node.slots.len() / 32;
        if !self.spend(8 + moved + base.map_or(0, weight), &part.at, path) {
            node.broken = true;
            return;
        }
        let fields = if let Data::Fields(fields) = &part.data { Some(fields) } else { None };
        let content = self.content(part, &name, named, presented, base);
        let content = content.and_then(|it| self.check_assets(it, inherited));
        let content = content.unwrap_or_else(|errors| {
            // What a broken base would have given cannot be called missing.
            for error in errors.iter().filter(|it| !is_doubtful || it.misfit() != Misfit::Missing) {
                let line = fields.and_then(|fields| fields.line_of(error.path()));
                let at = part.at.on(line.unwrap_or(part.at.line));
                self.mistakes.add(PrefabMistake::inside(&at, path, &name, error));
            }
            Content::Broken
        });
        let mut hasher = StateHasher::default();
        let mut has_links = false;
        match &content {
            Content::Ready(decoded) => {
                hasher.add(&(&name, &decoded.links));
                (decoded.named.hash)(decoded.as_any(), &mut hasher);
                has_links = !decoded.links.is_empty();
            }
            Content::Unchecked(value) => hasher.add(&(&name, value)),
            Content::LeftOut | Content::Broken => {}
        }
        if presented {
            node.presented.get_or_insert_default();
        }
        let (at, fields) = (part.at.clone(), fields.filter(|_| has_links).cloned());
        let slot = Arc::new(Slot { name, presented, content, at, fields, hash: hasher.finish() });
        match place {
            Ok(place) => node.slots[place] = slot,
            Err(place) => node.slots.insert(place, slot),
        }
    }

    fn check_assets(
        &self,
        content: Content,
        inherited: &[Name],
    ) -> Result<Content, Vec<ValueError>> {
        if let (Content::Ready(decoded), Some(check)) = (&content, self.asset_check) {
            let inherited = asset_table(inherited);
            for name in decoded.assets.iter().filter(|it| inherited.name(AssetId::of(it)).is_none())
            {
                check(name).map_err(|why| {
                    vec![decoded.blame_asset(name, &format!("is refused: {why}"))]
                })?;
            }
        }
        Ok(content)
    }

    fn content(
        &self,
        part: &Part,
        name: &Name,
        named: Option<&Named>,
        presented: bool,
        base: Option<&Value>,
    ) -> Result<Content, Vec<ValueError>> {
        let refuse = |reason: &str| Err(vec![ValueError::new(reason)]);
        let id = if let Key::Type(id, _) = part.key { Some(id) } else { named.map(|it| it.id) };
        let is_simulated = id.is_some_and(|id| self.world.registry.simulation_only.contains(&id));
        let named = match (named, &part.data) {
            (Some(named), _) if named.is_internal => {
                return Err(vec![no_component(self.world, name)]);
            }
            _ if presented && is_simulated => {
                return refuse(
                    "the simulation acts on it, so it is no presentation. Move it to \"components\".",
                );
            }
            _ if presented && self.headless => return Ok(Content::LeftOut),
            (Some(named), _) => named,
            (None, Data::Whole(_)) => {
                return refuse("this type has no name. Give it one with `Game::register`.");
            }
            (None, Data::Fields(fields)) if self.lenient && !name.starts_with("engine.") => {
                let written = fields.to_value(&mut Vec::new(), &|_, _| true);
                if let Some(error) = not_finite(&written) {
                    return Err(vec![error]);
                }
                // With no type to ask, a capital marks a variant.
                let is_enum = |_: &[Name], key: &str| key.starts_with(char::is_uppercase);
                let base = base.unwrap_or(&Value::None);
                return Ok(Content::Unchecked(merge(base, written, &mut Vec::new(), &is_enum)));
            }
            (None, Data::Fields(_)) => return Err(vec![no_component(self.world, name)]),
        };
        let decoder = Decoder { world: self.world, named, takes_ids: false };
        let decoded = match &part.data {
            Data::Fields(fields) => decoder.fields(base, fields),
            Data::Whole(encode) => {
                let value = encode(&mut Writer::new(Some(&self.assets), 0));
                decoder.whole(value.map_err(|error| vec![error])?)
            }
        }?;
        Ok(Content::Ready(if presented { decoded.for_presentation()? } else { decoded }))
    }
}

/// Why a prefab cannot have a component of this name.
pub(super) fn no_component(world: &World, name: &str) -> ValueError {
    if world.registry.by_name(name).is_some() {
        return ValueError::new("the engine adds this itself. Leave it out.");
    }
    let hint = nearest(name, world.registry.public_names()).map_or_else(
        || "Name its type with `Game::register`, or add the plugin that does.".to_owned(),
        |near| format!("Did you mean {}?", quoted(near)),
    );
    ValueError::new(format_args!("there is no component {}. {hint}", quoted(name)))
}
