//! Runs a game in a window, offscreen or headless.
