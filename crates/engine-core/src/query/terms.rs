//! What a query can ask for, and how each term reads its column.
//!
//! The traits and types that are `pub` but not exported only appear in the bounds of exported ones.

#![allow(unsafe_code)]

use std::any::{TypeId, type_name};
use std::marker::PhantomData;

use crate::storage::{PAGE, Page, Pages, WORDS};
use crate::{Component, Entity, World};

/// What a query asks for: `&T`, `&mut T`, [`Entity`], an `Option` of a term, or a tuple of terms.
#[diagnostic::on_unimplemented(
    message = "`{Self}` is not something that a query can ask for",
    note = "write `&T`, `&mut T`, `Option<&T>`, `Entity` or a tuple of them, where `T: Clone + Send + Sync`"
)]
pub trait Terms: Fetch {}

#[diagnostic::do_not_recommend]
impl<Q: Fetch> Terms for Q {}

/// [`Terms`] with no `&mut` among them.
#[diagnostic::on_unimplemented(
    message = "`{Self}` is not a read-only query",
    note = "to write components, use `World::query`"
)]
pub trait ReadOnly: Terms + WritesNothing {}

#[diagnostic::do_not_recommend]
impl<Q: Fetch + WritesNothing> ReadOnly for Q {}

/// Keeps other crates from declaring a term read-only.
pub trait WritesNothing {}

/// One component that a query touches.
#[derive(Clone, Copy, Debug)]
pub struct Access {
    pub(super) id: TypeId,
    pub(super) name: fn() -> &'static str,
    pub(super) writes: bool,
}

/// How a term is matched and read.
///
/// # Safety
/// `access` names every component that `item` refers to, and `word` has a bit set only where
/// `item` is valid for a living entity.
pub unsafe trait Fetch {
    /// What the query yields.
    type Item<'w>;
    /// The columns, looked up once for a query.
    type Columns<'w>: Copy;
    /// One page of each column.
    type Page<'w>: Copy;
    /// Whether a match implies a component, and so a living entity.
    const REQUIRES: bool;

    /// Visits each component that the term reads or writes.
    fn access(visit: &mut impl FnMut(Access));
    /// Finds the columns.
    fn columns(world: &World) -> Self::Columns<'_>;
    /// The same columns, for a shorter borrow.
    fn shorten<'short, 'w: 'short>(columns: Self::Columns<'w>) -> Self::Columns<'short>;
    /// There is no match on this page or after it.
    fn end(columns: Self::Columns<'_>) -> usize;
    /// Turns to a page.
    fn page(columns: Self::Columns<'_>, number: usize) -> Self::Page<'_>;
    /// The words of the page that may hold a match.
    fn summary(page: Self::Page<'_>) -> u32;
    /// The matches among 64 slots.
    fn word(page: Self::Page<'_>, word: usize) -> u64;
    /// # Safety
    /// The slot at `place` in the page is alive and matches, and nothing else refers to the
    /// components that the term writes.
    unsafe fn item(page: Self::Page<'_>, place: usize) -> Self::Item<'_>;
    /// The item of one entity, if it matches.
    ///
    /// # Safety
    /// The entity is alive, and nothing else refers to the components that the term writes.
    unsafe fn look_up(columns: Self::Columns<'_>, entity: Entity) -> Option<Self::Item<'_>>;
}

macro_rules! reference {
    ($writes:literal $($mutability:tt)?) => {
        // SAFETY: the one component is named, and a set bit means an initialised value.
        unsafe impl<T: Component> Fetch for &$($mutability)? T {
            type Item<'w> = &'w $($mutability)? T;
            type Columns<'w> = Pages<'w>;
            type Page<'w> = Page<'w>;
            const REQUIRES: bool = true;

            #[inline]
            fn access(visit: &mut impl FnMut(Access)) {
                visit(Access { id: TypeId::of::<T>(), name: type_name::<T>, writes: $writes });
            }
            #[inline]
            fn columns(world: &World) -> Self::Columns<'_> {
                world.columns.pages::<T>()
            }
            #[inline]
            fn shorten<'s, 'w: 's>(columns: Self::Columns<'w>) -> Self::Columns<'s> {
                columns
            }
            #[inline]
            fn end(columns: Self::Columns<'_>) -> usize {
                columns.len()
            }
            #[inline]
            fn page(columns: Self::Columns<'_>, number: usize) -> Self::Page<'_> {
                columns.page(number)
            }
            #[inline]
            fn summary(page: Self::Page<'_>) -> u32 {
                page.summary
            }
            #[inline]
            fn word(page: Self::Page<'_>, word: usize) -> u64 {
                page.words[word % WORDS]
            }
            #[inline]
            unsafe fn item(page: Self::Page<'_>, place: usize) -> Self::Item<'_> {
                // SAFETY: the slot matches, so it holds a `T`; the caller rules out aliasing.
                unsafe { &$($mutability)? *page.data.at::<T>(place) }
            }
            #[inline]
            unsafe fn look_up(columns: Self::Columns<'_>, entity: Entity) -> Option<Self::Item<'_>> {
                // SAFETY: it is the column of `T`; the caller rules out aliasing.
                unsafe { Some(&$($mutability)? *columns.find::<T>(entity.slot())?) }
            }
        }
    };
}

reference!(false);
reference!(true mut);
impl<T> WritesNothing for &T {}

// SAFETY: it touches no component, and every living slot has a generation.
unsafe impl Fetch for Entity {
    type Item<'w> = Entity;
    type Columns<'w> = &'w [u32];
    type Page<'w> = (&'w [u32], usize);
    const REQUIRES: bool = false;

    #[inline]
    fn access(_: &mut impl FnMut(Access)) {}
    #[inline]
    fn columns(world: &World) -> Self::Columns<'_> {
        world.entities.generations()
    }
    #[inline]
    fn shorten<'s, 'w: 's>(generations: Self::Columns<'w>) -> Self::Columns<'s> {
        generations
    }
    #[inline]
    fn end(generations: Self::Columns<'_>) -> usize {
        generations.len().div_ceil(PAGE)
    }
    #[inline]
    fn page(generations: Self::Columns<'_>, number: usize) -> Self::Page<'_> {
        (generations, number * PAGE)
    }
    #[inline]
    fn summary(_: Self::Page<'_>) -> u32 {
        !0
    }
    #[inline]
    fn word(_: Self::Page<'_>, _: usize) -> u64 {
        !0
    }
    #[inline]
    unsafe fn item((generations, first): Self::Page<'_>, place: usize) -> Self::Item<'_> {
        Entity::new(first + place, generations[first + place])
    }
    #[inline]
    unsafe fn look_up(_: Self::Columns<'_>, entity: Entity) -> Option<Self::Item<'_>> {
        Some(entity)
    }
}

impl WritesNothing for Entity {}

// SAFETY: the inner term is read only where it matches.
unsafe impl<Q: Fetch> Fetch for Option<Q> {
    type Item<'w> = Option<Q::Item<'w>>;
    type Columns<'w> = Q::Columns<'w>;
    type Page<'w> = Q::Page<'w>;
    const REQUIRES: bool = false;

    #[inline]
    fn access(visit: &mut impl FnMut(Access)) {
        Q::access(visit);
    }
    #[inline]
    fn columns(world: &World) -> Self::Columns<'_> {
        Q::columns(world)
    }
    #[inline]
    fn shorten<'s, 'w: 's>(columns: Self::Columns<'w>) -> Self::Columns<'s> {
        Q::shorten(columns)
    }
    #[inline]
    fn end(_: Self::Columns<'_>) -> usize {
        usize::MAX
    }
    #[inline]
    fn page(columns: Self::Columns<'_>, number: usize) -> Self::Page<'_> {
        Q::page(columns, number)
    }
    #[inline]
    fn summary(_: Self::Page<'_>) -> u32 {
        !0
    }
    #[inline]
    fn word(_: Self::Page<'_>, _: usize) -> u64 {
        !0
    }
    #[inline]
    unsafe fn item(page: Self::Page<'_>, place: usize) -> Self::Item<'_> {
        let matches = Q::word(page, place / 64) >> (place % 64) & 1 != 0;
        // SAFETY: the inner term matches, and the caller's promises cover the rest.
        matches.then(|| unsafe { Q::item(page, place) })
    }
    #[inline]
    unsafe fn look_up(columns: Self::Columns<'_>, entity: Entity) -> Option<Self::Item<'_>> {
        // SAFETY: as the caller promises.
        Some(unsafe { Q::look_up(columns, entity) })
    }
}

impl<Q: WritesNothing> WritesNothing for Option<Q> {}

/// The terms `Q`, for entities that have a `T`. Made by [`Query::with`](crate::Query::with).
#[derive(Debug)]
pub struct With<Q, T>(PhantomData<fn() -> (Q, T)>);

/// The terms `Q`, for entities with no `T`. Made by [`Query::without`](crate::Query::without).
#[derive(Debug)]
pub struct Without<Q, T>(PhantomData<fn() -> (Q, T)>);

macro_rules! filter {
    ($Filter:ident, $wanted:literal) => {
        // SAFETY: it only narrows `Q`, and reads bits, which no query writes.
        unsafe impl<Q: Fetch, T: Component> Fetch for $Filter<Q, T> {
            type Item<'w> = Q::Item<'w>;
            type Columns<'w> = (Q::Columns<'w>, Pages<'w>);
            type Page<'w> = (Q::Page<'w>, Page<'w>);
            const REQUIRES: bool = $wanted || Q::REQUIRES;

            #[inline]
            fn access(visit: &mut impl FnMut(Access)) {
                Q::access(visit);
            }
            #[inline]
            fn columns(world: &World) -> Self::Columns<'_> {
                (Q::columns(world), world.columns.pages::<T>())
            }
            #[inline]
            fn shorten<'s, 'w: 's>((inner, filter): Self::Columns<'w>) -> Self::Columns<'s> {
                (Q::shorten(inner), filter)
            }
            #[inline]
            fn end((inner, filter): Self::Columns<'_>) -> usize {
                Q::end(inner).min(if $wanted { filter.len() } else { usize::MAX })
            }
            #[inline]
            fn page((inner, filter): Self::Columns<'_>, number: usize) -> Self::Page<'_> {
                (Q::page(inner, number), filter.page(number))
            }
            #[inline]
            fn summary((inner, filter): Self::Page<'_>) -> u32 {
                Q::summary(inner) & if $wanted { filter.summary } else { !0 }
            }
            #[inline]
            fn word((inner, filter): Self::Page<'_>, word: usize) -> u64 {
                let present = filter.words[word % WORDS];
                Q::word(inner, word) & if $wanted { present } else { !present }
            }
            #[inline]
            unsafe fn item((inner, _): Self::Page<'_>, place: usize) -> Self::Item<'_> {
                // SAFETY: a match of the filter is a match of `Q`.
                unsafe { Q::item(inner, place) }
            }
            #[inline]
            unsafe fn look_up(
                columns: Self::Columns<'_>,
                entity: Entity,
            ) -> Option<Self::Item<'_>> {
                let (inner, filter) = columns;
                let passes = filter.has(entity.slot()) == $wanted;
                // SAFETY: as the caller promises.
                if passes { unsafe { Q::look_up(inner, entity) } } else { None }
            }
        }

        impl<Q: WritesNothing, T> WritesNothing for $Filter<Q, T> {}
    };
}

filter!(With, true);
filter!(Without, false);

macro_rules! tuple {
    ($($Q:ident $index:tt),*) => {
        #[allow(unused_variables, unused_unsafe, clippy::unused_unit, reason = "the empty tuple")]
        // SAFETY: a tuple touches what its terms touch, and matches where all of them do.
        unsafe impl<$($Q: Fetch),*> Fetch for ($($Q,)*) {
            type Item<'w> = ($($Q::Item<'w>,)*);
            type Columns<'w> = ($($Q::Columns<'w>,)*);
            type Page<'w> = ($($Q::Page<'w>,)*);
            const REQUIRES: bool = false $(|| $Q::REQUIRES)*;

            #[inline]
            fn access(visit: &mut impl FnMut(Access)) {
                $($Q::access(visit);)*
            }
            #[inline]
            fn columns(world: &World) -> Self::Columns<'_> {
                ($($Q::columns(world),)*)
            }
            #[inline]
            fn shorten<'s, 'w: 's>(columns: Self::Columns<'w>) -> Self::Columns<'s> {
                ($($Q::shorten(columns.$index),)*)
            }
            #[inline]
            fn end(columns: Self::Columns<'_>) -> usize {
                usize::MAX $(.min($Q::end(columns.$index)))*
            }
            #[inline]
            fn page(columns: Self::Columns<'_>, number: usize) -> Self::Page<'_> {
                ($($Q::page(columns.$index, number),)*)
            }
            #[inline]
            fn summary(page: Self::Page<'_>) -> u32 {
                !0 $(& $Q::summary(page.$index))*
            }
            #[inline]
            fn word(page: Self::Page<'_>, word: usize) -> u64 {
                !0 $(& $Q::word(page.$index, word))*
            }
            #[inline]
            unsafe fn item(page: Self::Page<'_>, place: usize) -> Self::Item<'_> {
                // SAFETY: every term matches, and `World::query` refused terms that alias.
                unsafe { ($($Q::item(page.$index, place),)*) }
            }
            #[inline]
            unsafe fn look_up(columns: Self::Columns<'_>, entity: Entity) -> Option<Self::Item<'_>> {
                // SAFETY: as the caller promises, and no two of the terms alias.
                unsafe { Some(($($Q::look_up(columns.$index, entity)?,)*)) }
            }
        }

        impl<$($Q: WritesNothing),*> WritesNothing for ($($Q,)*) {}
    };
}

for_each_tuple!(tuple);
