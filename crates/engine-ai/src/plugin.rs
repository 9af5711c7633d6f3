//! The plugin.

use std::fmt;

use engine_core::{Game, Phase, Plugin, Vec2, World};

use crate::walls::Walls;
use crate::{CostGrid, FlowField, Steering, senses, steering};

/// The plugin. It senses in `Phase::Input` and steers in `Phase::Update`, each after the systems
/// that were added before it.
///
/// ```
/// # use engine_core::*;
/// let game = Game::new("Chase").plugin(engine_ai::Ai::default());
/// ```
#[derive(Clone)]
#[must_use = "add it to a game with `Game::plugin`"]
pub struct Ai {
    /// Behind a pointer, so that a game which asks for less links less.
    whole: Option<(Build, Walls)>,
}

type Build = fn(Game, &Walls) -> Game;

impl Ai {
    /// The name of the system that steers, by which `Systems` can switch it off.
    pub const STEERING: &str = "engine.steering";
    /// Likewise of the one that senses.
    pub const SENSING: &str = "engine.sensing";

    /// Only [`Steering::toward`], with no behaviours or senses, for a smaller program.
    pub fn minimal() -> Self {
        Self { whole: None }
    }

    /// Says what stops sight, muffles sound and is [avoided](crate::Avoid), in place of the walls of
    /// the [`CostGrid`] resource. `survey` is called at most twice in a tick. The function that it
    /// gives says whether the line between two points is clear.
    ///
    /// ```
    /// # use engine_ai::*;
    /// # use engine_core::*;
    /// // An endless wall along x = 0.
    /// let ai = Ai::default().walls(|_world| |from: Vec2, to: Vec2| (from.x < 0.0) == (to.x < 0.0));
    /// ```
    pub fn walls<C: Fn(Vec2, Vec2) -> bool>(
        self,
        survey: impl Fn(&World) -> C + Send + Sync + 'static,
    ) -> Self {
        Self { whole: Some((build_whole, Walls::new(survey))) }
    }
}

impl Default for Ai {
    fn default() -> Self {
        Self { whole: Some((build_whole, Walls::of_grid())) }
    }
}

impl Plugin for Ai {
    fn build(&self, game: Game) -> Game {
        let game = game.register::<Steering>("engine.steering");
        let game = game.validate(Steering::check).simulation_only::<Steering>();
        match &self.whole {
            Some((build, walls)) => build(game, walls),
            None => game.system_named(Phase::Update, Self::STEERING, steering::chase),
        }
    }
}

fn build_whole(game: Game, walls: &Walls) -> Game {
    let [seen, avoided] = [walls.clone(), walls.clone()];
    steering::register(senses::register(game))
        .register::<CostGrid>("engine.cost_grid")
        .register::<FlowField>("engine.flow_field")
        .system_named(Phase::Input, Ai::SENSING, move |world, ctx| senses::sense(world, ctx, &seen))
        .system_named(Phase::Update, Ai::STEERING, move |world, ctx| {
            steering::blend(world, ctx, &avoided);
        })
}

impl fmt::Debug for Ai {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("Ai").field("is_minimal", &self.whole.is_none()).finish_non_exhaustive()
    }
}
