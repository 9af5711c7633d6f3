//! A solar system with no window.

fn main() {}
