//! The world against a naive model: a sorted map of rows.

use std::collections::{BTreeMap, BTreeSet};
use std::sync::Arc;

use engine_core::*;
use proptest::prelude::{Just, ProptestConfig, Strategy, any};
use proptest::test_runner::RngSeed;
use proptest::{prop_oneof, proptest};

#[derive(Clone, Copy, Debug, PartialEq)]
struct Plain(u32);
#[derive(Clone, Copy, Debug, PartialEq)]
#[repr(align(128))]
struct Aligned(u32);
#[derive(Clone, Copy, Debug, PartialEq)]
struct Tag;
/// Its token counts the living copies, so a leak or a double drop shows.
#[derive(Clone, Debug, PartialEq)]
struct Owned(String, Arc<()>);

#[derive(Clone, Debug, Default)]
struct Row {
    plain: Option<u32>,
    aligned: Option<u32>,
    owned: Option<String>,
    tag: bool,
}

#[derive(Clone, Default)]
struct Model {
    rows: BTreeMap<Entity, Row>,
    /// Every id that was handed out, living or not.
    ids: Vec<Entity>,
    vacant: BTreeSet<u32>,
}

impl Model {
    fn add(&mut self, entity: Entity, row: Row) {
        let lowest = self.vacant.pop_first().unwrap_or(self.rows.len() as u32);
        assert_eq!(entity.index(), lowest);
        assert!(self.rows.insert(entity, row).is_none());
        self.ids.push(entity);
    }
}

/// Some of the ids so far. Long dense spans fill words and pages, and strides fragment them.
#[derive(Clone, Copy, Debug)]
struct Span {
    start: usize,
    count: usize,
    stride: usize,
}

#[derive(Clone, Debug)]
enum Step {
    Spawn { count: usize, kinds: u8 },
    Despawn(Span),
    Insert(Span, u8),
    Remove(Span, u8),
    SpawnBatch(usize),
    DespawnBatch(Span),
    InsertBatch(Span),
    RemoveBatch(Span),
    Write,
    Save,
    Restore,
    Clear,
}

fn steps() -> impl Strategy<Value = Vec<Step>> {
    let count = || prop_oneof![1..4usize, 60..70usize, 1000..1200usize];
    let span = || {
        let stride = prop_oneof![Just(1), 2..100usize];
        (any::<u16>(), count(), stride).prop_map(|(start, count, stride)| Span {
            start: start.into(),
            count,
            stride,
        })
    };
    let step = prop_oneof![
        8 => (count(), 0..16u8).prop_map(|(count, kinds)| Step::Spawn { count, kinds }),
        6 => span().prop_map(Step::Despawn),
        6 => (span(), 1..16u8).prop_map(|(span, kinds)| Step::Insert(span, kinds)),
        6 => (span(), 1..16u8).prop_map(|(span, kinds)| Step::Remove(span, kinds)),
        4 => count().prop_map(Step::SpawnBatch),
        3 => span().prop_map(Step::DespawnBatch),
        3 => span().prop_map(Step::InsertBatch),
        3 => span().prop_map(Step::RemoveBatch),
        3 => Just(Step::Write),
        3 => Just(Step::Save),
        3 => Just(Step::Restore),
        1 => Just(Step::Clear),
    ];
    proptest::collection::vec(step, 1..30)
}

#[derive(Default)]
struct Trial {
    world: World,
    model: Model,
    saved: (World, Model),
    token: Arc<()>,
    counter: u32,
}

impl Trial {
    fn pick(&self, span: Span) -> Vec<Entity> {
        let rest = self.model.ids.iter().skip(span.start % self.model.ids.len().max(1));
        rest.step_by(span.stride).take(span.count).copied().collect()
    }

    fn spawn(&mut self, kinds: u8) {
        let entity = self.world.spawn(());
        self.model.add(entity, Row::default());
        self.insert(entity, kinds);
    }

    fn spawn_batch(&mut self, count: u32) {
        let row =
            |it: u32| (Plain(it), Aligned(it), Owned(it.to_string(), self.token.clone()), Tag);
        let ids = self.world.spawn_batch((0..count).map(row));
        assert_eq!(ids.len(), count as usize);
        for (&entity, it) in ids.iter().zip(0u32..) {
            let (plain, aligned, owned) = (Some(it), Some(it), Some(it.to_string()));
            self.model.add(entity, Row { plain, aligned, owned, tag: true });
        }
    }

    /// Each comes twice, so that values are replaced within the batch too.
    fn insert_batch(&mut self, ids: &[Entity]) {
        let pairs = || ids.iter().flat_map(|&id| [id; 2]).zip(0u32..);
        self.world.insert_batch(pairs().map(|(id, it)| (id, Plain(it))));
        let owned = |it: u32| Owned(it.to_string(), self.token.clone());
        self.world.insert_batch(pairs().map(|(id, it)| (id, owned(it))));
        for (id, it) in pairs() {
            self.model.rows.entry(id).and_modify(|row| {
                (row.plain, row.owned) = (Some(it), Some(it.to_string()));
            });
        }
    }

    fn despawn(&mut self, entity: Entity) {
        let alive = self.model.rows.remove(&entity).is_some();
        assert_eq!(self.world.despawn(entity), alive);
        self.model.vacant.extend(alive.then_some(entity.index()));
    }

    fn insert(&mut self, entity: Entity, kinds: u8) {
        self.counter += 1;
        let (value, alive, mut stale) = (self.counter, self.world.contains(entity), Row::default());
        let row = self.model.rows.get_mut(&entity).unwrap_or(&mut stale);
        if kinds & 1 != 0 {
            row.plain = Some(value);
            assert_eq!(self.world.insert(entity, Plain(value)), alive);
        }
        if kinds & 2 != 0 {
            row.aligned = Some(value);
            self.world.insert(entity, Aligned(value));
        }
        if kinds & 4 != 0 {
            row.owned = Some(value.to_string());
            self.world.insert(entity, Owned(value.to_string(), self.token.clone()));
        }
        if kinds & 8 != 0 {
            row.tag = true;
            self.world.insert(entity, Tag);
        }
    }

    fn remove(&mut self, entity: Entity, kinds: u8) {
        let (world, mut stale) = (&mut self.world, Row::default());
        let row = self.model.rows.get_mut(&entity).unwrap_or(&mut stale);
        if kinds & 1 != 0 {
            assert_eq!(world.remove(entity), row.plain.take().map(Plain));
        }
        if kinds & 2 != 0 {
            assert_eq!(world.remove(entity), row.aligned.take().map(Aligned));
        }
        if kinds & 4 != 0 {
            assert_eq!(world.remove::<Owned>(entity).map(|owned| owned.0), row.owned.take());
        }
        if kinds & 8 != 0 {
            assert_eq!(world.remove::<Tag>(entity).is_some(), std::mem::take(&mut row.tag));
        }
    }

    fn write(&mut self) {
        let query = self.world.query::<(&mut Plain, Option<&mut Aligned>)>().without::<Tag>();
        query.for_each(|(plain, aligned)| {
            plain.0 += 7;
            aligned.into_iter().for_each(|aligned| aligned.0 ^= plain.0);
        });
        for row in self.model.rows.values_mut().filter(|row| !row.tag) {
            if let Some(plain) = &mut row.plain {
                *plain += 7;
                row.aligned = row.aligned.map(|aligned| aligned ^ *plain);
            }
        }
    }

    fn take(&mut self, step: Step) {
        match step {
            Step::Spawn { count, kinds } => (0..count).for_each(|_| self.spawn(kinds)),
            Step::Despawn(span) => self.pick(span).into_iter().for_each(|id| self.despawn(id)),
            Step::Insert(span, kinds) => {
                self.pick(span).into_iter().for_each(|id| self.insert(id, kinds));
            }
            Step::Remove(span, kinds) => {
                self.pick(span).into_iter().for_each(|id| self.remove(id, kinds));
            }
            Step::SpawnBatch(count) => self.spawn_batch(count as u32),
            Step::DespawnBatch(span) => {
                let ids = self.pick(span);
                self.world.despawn_batch(&ids);
                let living = ids.iter().filter(|id| self.model.rows.remove(id).is_some());
                self.model.vacant.extend(living.map(|id| id.index()));
            }
            Step::InsertBatch(span) => self.insert_batch(&self.pick(span)),
            Step::RemoveBatch(span) => {
                let ids = self.pick(span);
                self.world.remove_batch::<Owned>(&ids);
                self.world.remove_batch::<Tag>(&ids);
                for id in ids {
                    self.model
                        .rows
                        .entry(id)
                        .and_modify(|row| (row.owned, row.tag) = (None, false));
                }
            }
            Step::Write => self.write(),
            Step::Save => {
                self.saved.0.clone_from(&self.world);
                self.saved.1 = self.model.clone();
            }
            Step::Restore => {
                self.world.clone_from(&self.saved.0);
                self.model = self.saved.1.clone();
            }
            Step::Clear => {
                self.world.clear();
                let rows = std::mem::take(&mut self.model.rows);
                self.model.vacant.extend(rows.keys().map(|entity| entity.index()));
            }
        }
    }

    /// Checks every way through a query: `next`, `for_each`, the one after the other, and `count`.
    fn matches<'w, Q: ReadOnly, T: PartialEq + std::fmt::Debug>(
        &self,
        query: Query<'w, Q>,
        read: impl Fn(Q::Item<'w>) -> T,
        expect: impl Fn(Entity, &Row) -> Option<T>,
    ) {
        let expected: Vec<T> =
            self.model.rows.iter().filter_map(|(&id, row)| expect(id, row)).collect();
        for stepped in [0, 1, 64, usize::MAX] {
            let (mut matches, mut seen) = (query.iter(), Vec::new());
            while let Some(item) = (seen.len() < stepped).then(|| matches.next()).flatten() {
                seen.push(read(item));
            }
            matches.for_each(|item| seen.push(read(item)));
            assert_eq!(seen, expected);
        }
        assert_eq!(query.iter().count(), expected.len());
        for &id in self.model.ids.iter().step_by(3) {
            let row = self.model.rows.get(&id);
            assert_eq!(query.get(id).map(&read), row.and_then(|row| expect(id, row)));
        }
    }

    fn check(&self) {
        let world = &self.world;
        assert_eq!(world.len(), self.model.rows.len());
        self.matches(
            world.read::<Entity>().without::<Tag>(),
            |id| id,
            |id, row| (!row.tag).then_some(id),
        );
        self.matches(
            world.read::<(Entity, &Plain, &Aligned)>(),
            |(id, plain, aligned)| {
                assert_eq!(std::ptr::from_ref(aligned).addr() % 128, 0);
                (id, plain.0, aligned.0)
            },
            |id, row| Some((id, row.plain?, row.aligned?)),
        );
        self.matches(
            world.read::<(&Owned, Option<&Plain>)>().with::<Tag>().without::<Aligned>(),
            |(owned, plain)| (owned.0.clone(), plain.map(|plain| plain.0)),
            |_, row| {
                Some((row.owned.clone().filter(|_| row.tag && row.aligned.is_none())?, row.plain))
            },
        );
        self.matches(
            world.read::<Option<(&Plain, &Tag)>>(),
            |both| both.map(|(plain, _)| plain.0),
            |_, row| Some(row.plain.filter(|_| row.tag)),
        );
        for id in &self.model.ids {
            let row = self.model.rows.get(id);
            assert_eq!(world.contains(*id), row.is_some());
            assert_eq!(world.has::<Tag>(*id), row.is_some_and(|row| row.tag));
            assert_eq!(
                world.get::<Owned>(*id).map(|owned| &owned.0),
                row.and_then(|row| row.owned.as_ref())
            );
        }
        let rows = self.model.rows.values().chain(self.saved.1.rows.values());
        let owned = rows.filter(|row| row.owned.is_some()).count();
        assert_eq!(Arc::strong_count(&self.token), 1 + owned);
    }
}

proptest! {
    #![proptest_config(ProptestConfig {
        cases: 64,
        rng_seed: RngSeed::Fixed(2026),
        failure_persistence: None,
        ..ProptestConfig::default()
    })]

    #[test]
    fn the_world_behaves_as_a_map_of_rows_and_drops_each_value_once(steps in steps()) {
        let mut trial = Trial::default();
        for step in steps {
            trial.take(step);
            trial.check();
        }
        let Trial { world, saved, token, .. } = trial;
        drop((world, saved));
        assert_eq!(Arc::strong_count(&token), 1);
    }
}
