//! A scripted player, and the tests.

use engine_core::*;

use crate::arena::MIDDLE;
use crate::enemies::Enemy;
use crate::screens::Choice;
use crate::ship;

/// Shoots at the nearest enemy, backs away from it, and drifts to the middle.
pub(crate) fn play(world: &World, bot: &mut Bot) {
    let Some(ship) = ship::place(world) else { return bot.dispatch(Message::of(&Choice::Play)) };
    let enemies = world.read::<&Position>().with::<Enemy>().into_iter().map(|at| at.0 - ship);
    let nearest = enemies.min_by(|a, b| a.length().total_cmp(&b.length())).unwrap_or_default();
    let aim = nearest.normalize_or_zero();
    let dodge = if nearest.length() < 220.0 { aim.perp() * 0.6 - aim } else { Vec2::ZERO };
    bot.steer("aim", aim);
    bot.steer("move", dodge + (MIDDLE - ship) / 350.0);
}

#[cfg(test)]
mod tests {
    use engine_hud::HudHarness;
    use engine_save::{DocumentStore, Storage};

    use super::*;
    use crate::enemies::Run;
    use crate::game;

    #[test]
    fn a_wall_stops_the_ship() {
        let mut test = Harness::new(game());
        test.dispatch(Message::of(&Choice::Play)).hold(Key::W).run(70);
        assert_eq!(ship::place(test.world()).unwrap().y.round(), 13.0);
    }

    #[test]
    fn the_bot_scores_and_each_tick_survives_a_rollback_and_a_save() {
        let mut test = Harness::new(game());
        test.enable_bot().check_saves(200).unwrap();
        assert!(test.world().resource::<Run>().score > 0);
    }

    #[test]
    fn the_best_score_is_there_after_a_restart() {
        let store = DocumentStore::in_memory();
        let mut test = HudHarness::serving(game(), Storage::new(store.clone()));
        test.click("Play").world_mut().resource_mut::<Run>().score = 70;
        test.run_until(3000, |world| world.current_scene() == Some("over"));
        assert_eq!(test.click("Play").text("score"), "0");
        test.quit();

        assert!(HudHarness::serving(game(), Storage::new(store)).shows("Best 70"));
    }
}
