//! Plays each scene and prints its hash. `cargo xtask hashes` runs this on every platform, and
//! compares what it prints with `pinned.txt`.

mod brawl;
mod carousel;
mod digest;
mod fair;
mod files;
mod herd;
mod hunt;
mod output;
mod parade;
mod quarry;
mod range;
mod swarm;
mod trek;
mod walkers;

type Scene = (&'static str, fn() -> u64);

/// To add one, give it a line here and run `cargo xtask hashes --pin`.
const SCENES: &[Scene] = &[
    ("swarm", swarm::hash),
    ("fair", fair::hash),
    ("swarm-saved", || files::saved(swarm::game)),
    ("fair-saved", || files::saved(fair::game)),
    ("fair-replayed", || files::replayed(fair::game)),
    ("range", range::hash),
    ("range-saved", || files::saved(range::game)),
    ("walkers", || walkers::hash(walkers::flat())),
    ("walkers-3d", || walkers::hash(walkers::solid())),
    ("parade", parade::hash),
    ("parade-saved", || files::saved(parade::game)),
    ("hunt", hunt::hash),
    ("quarry", quarry::hash),
    ("quarry-saved", || files::saved(quarry::game)),
    ("brawl", brawl::hash),
    ("brawl-saved", || files::saved(brawl::game)),
    ("herd", herd::hash),
    ("herd-saved", || files::saved(herd::game)),
    ("trek", trek::hash),
    ("trek-saved", || files::saved(trek::game)),
    ("carousel", carousel::hash),
    ("carousel-saved", || files::saved(carousel::game)),
];

fn main() {
    output::show_panics();
    for (name, hash) in SCENES {
        output::line(&format!("{name} {:016x}", hash()));
    }
}

#[cfg(test)]
mod tests {
    use engine_core::Harness;

    use super::*;

    #[test]
    fn the_engines_own_games_pass_the_check_of_saves() {
        for game in [swarm::game(), fair::game(), fair::game().headless(false)] {
            Harness::new(game).check_saves(1000).unwrap();
        }
        for game in
            [range::game(), walkers::flat(), walkers::solid(), parade::game(), quarry::game()]
        {
            Harness::new(game).check_saves(300).unwrap();
        }
        for game in [brawl::game(), herd::game(), trek::game(), carousel::game()] {
            Harness::new(game).check_saves(300).unwrap();
        }
    }
}
