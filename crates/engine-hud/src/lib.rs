//! A game's HUD and menus: layout, widgets, a theme, and input from mouse, fingers, keys and pads.
//!
//! One function declares the HUD each frame, from the world. It cannot change the world: it sends
//! messages, which replays record and bots can send too.
//!
//! ```
//! use engine_core::*;
//! use engine_hud::*;
//!
//! #[derive(Clone)]
//! struct Gold(u32);
//!
//! fn hud(world: &World, ui: &mut Ui) {
//!     ui.label(format_args!("{} gold", world.resource::<Gold>().0)).margin(16.0);
//!     ui.button("Dig").sends("dig").anchor(Anchor::BottomRight).margin(16.0);
//! }
//!
//! fn dig(world: &mut World, ctx: &mut Ctx) {
//!     let digs = ctx.messages.iter().filter(|message| message.name == "dig");
//!     world.resource_mut::<Gold>().0 += digs.count() as u32;
//! }
//!
//! let game = Game::new("Mine").resource(Gold(0)).system(Phase::Update, dig);
//! let game = game.plugin(Hud::new(Viewport::contain(vec2(1280.0, 720.0)), hud));
//!
//! let mut test = HudHarness::new(game);
//! test.click("Dig");
//! assert!(test.shows("1 gold"));
//! # Ok::<(), GameError>(())
//! ```
//!
//! | To | Start at |
//! |---|---|
//! | add a HUD | [`Hud`], [`Viewport`] |
//! | declare widgets | [`Ui`], [`Field`], [`TouchStick`] |
//! | place, style and wire them | [`Node`], [`Anchor`], [`Size`], [`Area`] |
//! | change the look | [`Theme`], [`Style`], [`NineSlice`] |
//! | write a widget | [`Node::on`], [`Event`], [`Node::paint`], [`Canvas`] |
//! | test and debug it | [`HudHarness`], [`HudDebug`] |

#![cfg_attr(docsrs, feature(doc_cfg))]
#![warn(missing_debug_implementations)]

mod debug;
mod declare;
mod harness;
mod hud;
mod layout;
mod look;
mod route;
mod running;
mod storage;
mod tree;
mod viewport;
mod widgets;

pub use debug::HudDebug;
pub use declare::{Node, Ui};
pub use harness::HudHarness;
pub use hud::{Hud, HudSound};
pub use layout::{Anchor, Size};
pub use look::{Canvas, NineSlice, Style, Theme, When};
pub use route::{Event, EventKind};
pub use running::locate;
pub use viewport::{Area, HudView, Viewport};
pub use widgets::TouchStick;
#[cfg(feature = "text-field")]
pub use widgets::field::Field;

/// Runs the examples of the manual.
#[cfg(doctest)]
#[doc = include_str!("../../../docs/hud.md")]
struct Manual;

#[cfg(all(doctest, feature = "text-field"))]
#[doc = include_str!("../../../docs/widgets.md")]
struct Widgets;
