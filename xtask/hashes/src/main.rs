//! Plays each scene and prints its hash. `cargo xtask hashes` runs this on every platform, and
//! compares what it prints with `pinned.txt`.

mod digest;
mod output;
mod swarm;

type Scene = (&'static str, fn() -> u64);

/// To add one, give it a line here and run `cargo xtask hashes --pin`.
const SCENES: &[Scene] = &[("swarm", swarm::hash)];

fn main() {
    output::show_panics();
    for (name, hash) in SCENES {
        output::line(&format!("{name} {:016x}", hash()));
    }
}
