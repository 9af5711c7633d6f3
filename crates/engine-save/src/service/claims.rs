//! The keys that a game's plugins store under. Two that shared one would each set the other's file aside.

use engine_core::Game;

#[derive(Clone, Default)]
struct Claims(Vec<(String, &'static str)>);

/// Notes that `plugin` stores under `key`, or refuses the game if another does.
pub(super) fn claim(game: Game, key: &str, plugin: &'static str) -> Game {
    let mut claims = game.attached::<Claims>().cloned().unwrap_or_default();
    if let Some((_, other)) = claims.0.iter().find(|(taken, _)| taken == key) {
        return game.refuse(format_args!(
            "`{other}` and `{plugin}` would both store under the key {key:?}. Give each its own."
        ));
    }
    claims.0.push((key.into(), plugin));
    game.attach(claims)
}
