//! A deterministic game simulation.
