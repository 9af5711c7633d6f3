//! The HUD, used as a player would. With no renderer a character of size 20 is 10 wide, and its
//! line 25 tall.

mod controls;
mod cost;
mod debugging;
#[cfg(feature = "text-field")]
mod fields;
mod focus;
mod harness;
mod keys;
mod layout;
mod lists;
mod looks;
mod mistakes;
mod pointers;
mod rebinding;
mod stage;
mod touch;
mod viewports;
