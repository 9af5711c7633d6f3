//! The way to the nearest goal, from every cell at once.

use std::sync::Arc;
use std::{fmt, mem};

use engine_core::{IVec2, Vec2, ivec2, vec2};

use super::flood::Flood;
use super::{STEPS, UNREACHED, as_length, beside};
use crate::{CostGrid, PathError};

/// Which way to go from anywhere on a grid, to reach the cheapest of some goals. One search serves
/// any number of agents, which [`FollowFlow`](crate::FollowFlow) steers by it.
///
/// It is a resource or a component. A save holds only its grid and goals, and a snapshot shares its
/// cells. The default leads nowhere.
///
/// ```
/// # use engine_ai::*;
/// # use engine_core::*;
/// let grid = CostGrid::new(10, 10, 16.0)?;
/// let field = FlowField::new(&grid, [vec2(152.0, 8.0)])?;
/// assert_eq!(field.direction(vec2(8.0, 8.0)), Some(Vec2::X));
/// assert_eq!(field.cost(vec2(8.0, 8.0)), Some(9.0 * 16.0));
/// # Ok::<(), Box<dyn std::error::Error>>(())
/// ```
#[derive(Default)]
pub struct FlowField {
    /// What is sampled. It is finished.
    pub(super) current: Option<Plan>,
    /// What will take its place.
    pub(super) pending: Option<Plan>,
    /// Memory for the next, which is no part of the state.
    spare: (Goals, Option<Arc<Flood>>),
    wanted: Goals,
}

/// Places and points, with one for each place, in rising order.
type Goals = Vec<(usize, Vec2)>;

#[derive(Clone)]
pub(super) struct Plan {
    pub(super) goals: Goals,
    pub(super) flood: Arc<Flood>,
}

impl Plan {
    fn is_for(&self, grid: &CostGrid, goals: &Goals) -> bool {
        self.goals.iter().map(|it| it.0).eq(goals.iter().map(|it| it.0)) && self.flood.grid == *grid
    }

    pub(super) fn advance(&mut self, budget: u32) {
        Arc::make_mut(&mut self.flood).advance(self.goals.iter().map(|it| it.0), budget);
    }
}

impl FlowField {
    /// Works all of it out now.
    pub fn new(grid: &CostGrid, goals: impl IntoIterator<Item = Vec2>) -> Result<Self, PathError> {
        let mut field = Self::default();
        field.update(grid, goals, u32::MAX).map(|_| field)
    }

    /// Works towards the field for this grid and these goals, by searching at most `budget` cells.
    /// Call it each tick. It says whether the field is up to date, and then costs next to nothing.
    ///
    /// The old field is sampled until a new one is whole. A search that has begun is finished before
    /// the next begins, so a goal that never rests is still followed. On an error nothing has changed.
    pub fn update(
        &mut self,
        grid: &CostGrid,
        goals: impl IntoIterator<Item = Vec2>,
        budget: u32,
    ) -> Result<bool, PathError> {
        locate(grid, goals, &mut self.wanted)?;
        if !self.current.as_ref().is_some_and(|it| it.is_for(grid, &self.wanted)) {
            let mut plan = self.pending.take().unwrap_or_else(|| self.begin(grid));
            plan.advance(budget);
            if !plan.flood.is_done {
                self.pending = Some(plan);
                return Ok(false);
            }
            self.pending = self.current.replace(plan);
        }
        if let Some(Plan { goals, flood }) = self.pending.take() {
            self.spare = (goals, Some(flood));
        }
        let current = self.current.as_mut().filter(|it| it.is_for(grid, &self.wanted));
        // A goal may have moved within its cell.
        Ok(current.map(|it| it.goals.clone_from(&self.wanted)).is_some())
    }

    fn begin(&mut self, grid: &CostGrid) -> Plan {
        let (mut goals, mut old) = mem::take(&mut self.spare);
        goals.clone_from(&self.wanted);
        if let Some(flood) = old.as_mut().and_then(Arc::get_mut) {
            *flood = Flood::new(grid, Some(flood));
        } else {
            old = None;
        }
        Plan { goals, flood: old.unwrap_or_else(|| Arc::new(Flood::new(grid, None))) }
    }

    /// What it costs to get from a point's cell to a goal's: the length of the way, with each part
    /// times its cell's cost. There is none in a wall, outside the grid, or where no goal can be reached.
    pub fn cost(&self, point: Vec2) -> Option<f32> {
        let Flood { grid, reached, .. } = &*self.current.as_ref()?.flood;
        let total = reached.totals[grid.place(grid.cell_at(point))?];
        (total != UNREACHED).then(|| as_length(total, grid))
    }

    /// The goal that is in a point's cell, and the size of that.
    pub(crate) fn goal_at(&self, point: Vec2) -> Option<(Vec2, f32)> {
        let Plan { goals, flood } = self.current.as_ref()?;
        let place = flood
            .grid
            .place(flood.grid.cell_at(point))
            .filter(|&it| flood.reached.totals[it] == 0)?;
        Some((goals.get(goals.partition_point(|it| it.0 < place))?.1, flood.grid.cell_size()))
    }

    /// Which way to go, as a vector of length 1. It is blended among the nearest cells, but never
    /// leads into a wall or across a wall's corner.
    ///
    /// In a goal's cell it points at the goal itself, and shrinks to zero there. In a wall it leads
    /// out, if there is ground next to it. It is `None` outside the grid, and where no goal can be reached.
    pub fn direction(&self, point: Vec2) -> Option<Vec2> {
        let Flood { grid, reached, .. } = &*self.current.as_ref()?.flood;
        let (cell, stride) = (grid.cell_at(point), grid.stride());
        let place = grid.place(cell)?;
        let total = |step: IVec2| reached.totals[beside(place, step, stride)];
        if total(IVec2::ZERO) == UNREACHED {
            let exits = STEPS.into_iter().filter(|&step| total(step) != UNREACHED);
            let away = |step: IVec2| grid.center_of(cell + step) - point;
            let nearest =
                exits.map(away).min_by(|a, b| a.length_squared().total_cmp(&b.length_squared()));
            return nearest.filter(|_| grid.costs()[place] == CostGrid::WALL)?.try_normalize();
        }
        let Some(own) = reached.back(place) else {
            let (goal, cell_size) = self.goal_at(point)?;
            return Some(((goal - point) / (0.5 * cell_size)).clamp_length_max(1.0));
        };

        let within = grid.local(point) - cell.as_vec2() - 0.5;
        let side = ivec2(if within.x < 0.0 { -1 } else { 1 }, if within.y < 0.0 { -1 } else { 1 });
        let (far, mut blend) = (within.abs(), Vec2::ZERO);
        for (step, share) in [
            (IVec2::ZERO, (1.0 - far.x) * (1.0 - far.y)),
            (side * IVec2::X, far.x * (1.0 - far.y)),
            (side * IVec2::Y, (1.0 - far.x) * far.y),
            (side, far.x * far.y),
        ] {
            // A wall has no way, and one beyond a watershed would cancel this cell's.
            let way = reached.back(beside(place, step, stride)).filter(|way| way.dot(own) >= 0);
            blend += unit(way.unwrap_or(own)) * share;
        }
        // On each axis it may make for the middle of this cell. It may leave the cell only by its
        // own step, or for one that is nearer to a goal.
        let mut leaving = IVec2::ZERO;
        for (axis, along) in IVec2::AXES.into_iter().enumerate() {
            let step = along * if blend[axis] < 0.0 { -1 } else { 1 };
            if blend[axis] * within[axis] <= 0.0 {
                continue;
            } else if step.dot(own) > 0 || total(step) < total(IVec2::ZERO) {
                leaving += step;
            } else {
                blend[axis] = 0.0;
            }
        }
        let is_open = total(leaving) != UNREACHED;
        Some(blend.try_normalize().filter(|_| is_open).unwrap_or(unit(own)))
    }
}

#[inline]
fn unit(step: IVec2) -> Vec2 {
    let length = if step.x != 0 && step.y != 0 { std::f32::consts::FRAC_1_SQRT_2 } else { 1.0 };
    vec2(step.x as f32, step.y as f32) * length
}

pub(super) fn locate(
    grid: &CostGrid,
    points: impl IntoIterator<Item = Vec2>,
    goals: &mut Goals,
) -> Result<(), PathError> {
    goals.clear();
    for point in points {
        goals.push((grid.open_place(point)?, point));
    }
    // Adding zero makes both zeroes alike.
    goals.sort_unstable_by_key(|&(place, point)| {
        (place, (point + 0.0).to_array().map(f32::to_bits))
    });
    goals.dedup_by_key(|it| it.0);
    if goals.is_empty() { Err(PathError::NoGoal) } else { Ok(()) }
}

impl Clone for FlowField {
    fn clone(&self) -> Self {
        Self { current: self.current.clone(), pending: self.pending.clone(), ..Self::default() }
    }
}

impl fmt::Debug for FlowField {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let goals = self.current.as_ref().map_or(0, |it| it.goals.len());
        f.debug_struct("FlowField").field("goals", &goals).finish_non_exhaustive()
    }
}
