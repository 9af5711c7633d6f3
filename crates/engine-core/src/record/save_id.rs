//! Names for single entities, which last where their ids do not.

use serde::{Deserialize, Serialize};

use crate::{Entity, Name, World};

/// An optional name for one entity, such as `"boss"`. A subtree gets new ids when it is loaded, but
/// keeps these; and where it refers to an entity outside itself that has one, it is linked to
/// whichever entity has that save id by then.
#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
pub struct SaveId(pub Name);

impl SaveId {
    pub(crate) const NAME: &str = "engine.save_id";

    /// A save id from a literal or a `String`.
    pub fn new(name: impl Into<Name>) -> Self {
        Self(name.into())
    }
}

impl World {
    /// The entity that has this [`SaveId`], disabled or not. It looks through all that have one.
    pub fn by_save_id(&self, id: &str) -> Option<Entity> {
        let mut all = self.read::<(Entity, &SaveId)>().including_disabled().into_iter();
        all.find(|(_, own)| own.0 == id).map(|(entity, _)| entity)
    }
}
