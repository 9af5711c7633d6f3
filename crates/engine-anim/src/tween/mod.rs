//! Values that go from one to another over time.

mod component;
mod ease;
mod system;
mod value;

pub use component::{TweenFinished, Tweened, Tweens};
pub use ease::Ease;
pub(crate) use system::run;
pub use value::Tween;
