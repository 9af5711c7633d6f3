//! A flow field as it is saved and hashed: what its searches began from, and how far they got.
//! Loading runs them again.

use std::sync::Arc;

use engine_core::Vec2;
use serde::de::Error;
use serde::{Deserialize, Deserializer, Serialize, Serializer};

use super::FlowField;
use super::flood::Flood;
use super::flow::{Plan, locate};
use crate::CostGrid;

#[derive(Serialize, Deserialize)]
#[serde(rename = "FlowField")]
struct Stored<P> {
    current: Option<P>,
    pending: Option<P>,
}

#[derive(Serialize, Deserialize)]
struct Search<G, L> {
    grid: G,
    goals: L,
    /// The cells searched, or none if it is finished.
    spent: Option<u32>,
}

struct Points<'a>(&'a Plan);

impl Serialize for Points<'_> {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        serializer.collect_seq(self.0.goals.iter().map(|it| it.1))
    }
}

impl Serialize for FlowField {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        let [current, pending] = [&self.current, &self.pending].map(|plan| {
            let plan = plan.as_ref()?;
            let spent = (!plan.flood.is_done).then_some(plan.flood.spent);
            Some(Search { grid: &plan.flood.grid, goals: Points(plan), spent })
        });
        Stored { current, pending }.serialize(serializer)
    }
}

impl<'de> Deserialize<'de> for FlowField {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        let stored = Stored::<Search<CostGrid, Vec<Vec2>>>::deserialize(deserializer)?;
        let resume = |Search { grid, goals, spent }: Search<CostGrid, Vec<Vec2>>| {
            let mut plan = Plan { goals: Vec::new(), flood: Arc::new(Flood::new(&grid, None)) };
            locate(&grid, goals, &mut plan.goals).map_err(D::Error::custom)?;
            plan.advance(spent.unwrap_or(u32::MAX));
            Ok(plan)
        };
        let mut field = Self::default();
        field.current =
            stored.current.map(|it| resume(Search { spent: None, ..it })).transpose()?;
        field.pending = stored.pending.map(resume).transpose()?;
        Ok(field)
    }
}
