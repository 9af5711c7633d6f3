//! A game's prefabs once they are checked.

use std::ops::Range;
use std::sync::Arc;

use super::decode::Decoded;
use super::error::At;
use super::order::hint;
use crate::assets::PackAssets;
use crate::value::quoted;
use crate::world::{Boxed, Presented};
use crate::{AssetTable, Identity, Name, PackNode, Value};

/// A component of a [`Node`].
pub(super) struct Slot {
    pub(super) name: Name,
    pub(super) presented: bool,
    pub(super) content: Content,
    /// Where it was last written. The fields are kept only to give the line of a bad link.
    pub(super) at: At,
    pub(super) fields: Option<PackNode>,
    /// What it adds to its pack's hash.
    pub(super) hash: u64,
}

pub(super) enum Content {
    Ready(Decoded),
    /// Of a type that a lenient pack does not know.
    Unchecked(Value),
    /// Presentation in a headless world.
    LeftOut,
    /// Its mistake has been reported.
    Broken,
}

impl Content {
    pub(super) fn value(&self) -> Option<&Value> {
        match self {
            Self::Ready(Decoded { value, .. }) | Self::Unchecked(value) => Some(value),
            Self::LeftOut | Self::Broken => None,
        }
    }
}

impl Slot {
    pub(super) fn decoded(&self) -> Option<&Decoded> {
        if let Content::Ready(decoded) = &self.content { Some(decoded) } else { None }
    }

    pub(super) fn assets(&self) -> &[Name] {
        self.decoded().map_or(&[], |decoded| &decoded.assets)
    }
}

/// The plan of one entity, with all that it inherits. Its children are shared with every other
/// node that has them unchanged, so a prefab is measured without being expanded.
#[derive(Clone, Default)]
pub(super) struct Node {
    /// Sorted by name.
    pub(super) slots: Vec<Arc<Slot>>,
    /// Sorted by name, which is the order of spawning. Each is a place among the library's nodes.
    pub(super) children: Vec<(Name, usize)>,
    pub(super) disabled: bool,
    /// The components of its presentation section, if it or a base has ever had one. Whether that
    /// is so does not depend on which types are named, so headless and drawn worlds agree on it.
    pub(super) presented: Option<Arc<[Name]>>,
    /// Of the subtree: its entities, and its generations of children.
    pub(super) size: usize,
    pub(super) depth: usize,
    pub(super) hash: u64,
    /// Whether something in it has been reported, so that what follows from that need not be.
    pub(super) broken: bool,
}

impl Node {
    pub(super) fn slot_place(&self, name: &str) -> Result<usize, usize> {
        self.slots.binary_search_by(|slot| slot.name.as_str().cmp(name))
    }

    pub(super) fn child_place(&self, name: &str) -> Result<usize, usize> {
        self.children.binary_search_by(|child| child.0.as_str().cmp(name))
    }

    pub(super) fn no_child(&self, name: &str, searched: Range<usize>) -> String {
        let is_all = searched.len() == self.children.len();
        let hint = hint(name, self.children[searched].iter().map(|it| &*it.0).collect(), is_all);
        format!("there is no child {}. {hint}", quoted(name))
    }

    pub(super) fn decoded(&self) -> impl Iterator<Item = &Decoded> {
        self.slots.iter().filter_map(|slot| slot.decoded())
    }
}

/// A prefab expanded: its entities, each before its children.
pub(super) struct Plan {
    pub(super) name: Name,
    /// Of its pack.
    pub(super) scope: Option<Name>,
    pub(super) entities: Vec<Planned>,
}

/// It refers to others by their places in the plan.
pub(super) struct Planned {
    pub(super) node: usize,
    /// As in `tank/turret`.
    pub(super) path: Name,
    pub(super) parent: Option<usize>,
    pub(super) children: Vec<usize>,
    /// Where the `Entity` fields of its components lead, in the order that they are read.
    pub(super) links: Vec<usize>,
}

/// Code, not state: every copy of a world shares it.
#[derive(Default)]
pub(crate) struct Library {
    pub(super) nodes: Vec<Node>,
    /// Sorted by name.
    pub(super) plans: Vec<Plan>,
    /// What the prefabs name, for each scope and for the game.
    pub(super) assets: Arc<Vec<PackAssets>>,
    /// The name and hash of each pack.
    pub(super) content: Vec<(Name, u64)>,
}

impl Library {
    pub(crate) fn add_to(&self, identity: &mut Identity) {
        self.content.iter().for_each(|(pack, hash)| identity.add_content(pack.clone(), hash));
    }

    pub(crate) fn ask_for_assets(&self, table: &mut AssetTable) {
        table.take_packs(&self.assets);
    }

    pub(super) fn plan(&self, name: &str) -> Option<&Plan> {
        let place = self.plans.binary_search_by(|plan| plan.name.as_str().cmp(name));
        Some(&self.plans[place.ok()?])
    }

    /// The entity of a plan that `path` leads to from another, or else why it leads nowhere.
    pub(super) fn follow(&self, plan: &Plan, from: usize, path: &str) -> Result<usize, String> {
        path.split('/').try_fold(from, |at, step| {
            let (entity, node) = (&plan.entities[at], &self.nodes[plan.entities[at].node]);
            match (step, node.child_place(step)) {
                (".", _) => Ok(at),
                ("..", _) => entity.parent.ok_or_else(|| {
                    format!("the path {} leads out of the prefab. Keep it inside.", quoted(path))
                }),
                (_, Ok(place)) => Ok(entity.children[place]),
                (_, Err(_)) => {
                    let parent = entity.parent.map(|at| &self.nodes[plan.entities[at].node]);
                    let cause = match parent {
                        Some(parent) if parent.child_place(step).is_ok() => {
                            format!("{} is a sibling. Write \"../\" before it.", quoted(step))
                        }
                        _ => node.no_child(step, 0..node.children.len()),
                    };
                    Err(format!("the path {} leads nowhere: {cause}", quoted(path)))
                }
            }
        })
    }

    /// Has the mark of an entity that was made headless say that it is drawn, and gives the
    /// components that it then needs, each with its assets. `None` if its prefab is no longer there.
    pub(crate) fn reveal(
        &self,
        mark: &mut Presented,
    ) -> Option<impl Iterator<Item = (&Name, Box<dyn Boxed>, &[Name])> + use<'_>> {
        let (prefab, path) = mark.origin.split_once('/').unwrap_or((&mark.origin, "."));
        let plan = self.plan(prefab)?;
        let node = &self.nodes[plan.entities[self.follow(plan, 0, path).ok()?].node];
        (mark.components, mark.left_out) = (node.presented.clone().unwrap_or_default(), false);
        let presented = node.slots.iter().filter(|slot| slot.presented);
        Some(
            presented.filter_map(|slot| {
                Some((&slot.name, (*slot.decoded()?.boxed).copy(), slot.assets()))
            }),
        )
    }
}
