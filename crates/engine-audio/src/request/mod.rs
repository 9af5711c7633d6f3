//! What a game asks of the mixer: plain data, which leaves through the outbox.

mod bus;
mod music;
mod play;
mod source;

use engine_core::{AssetTable, Ctx, Entity, Faults, Outbox, Present, Vec2};

pub use bus::Bus;
pub use music::Music;
pub use play::Play;
pub use source::SoundSource;

/// The most that a sound or a bus can be turned up: 24 dB.
pub(crate) const MAX_VOLUME: f32 = 16.0;
/// What a message calls a `Synth` that is no asset.
pub(crate) const UNNAMED: &str = "a synthesised sound";
/// In seconds.
pub(crate) const MAX_FADE: f32 = 3600.0;

/// Plays sounds from a system or a present system. It asks for the sound's asset, and sends the
/// request through the outbox.
///
/// ```
/// # use engine_audio::*;
/// # use engine_core::*;
/// fn jump(_: &mut World, ctx: &mut Ctx) {
///     ctx.music(Music::new("meadow.ogg").fade(2.0));
///     if ctx.input.pressed(Key::Space) {
///         ctx.play("jump.wav");
///     }
/// }
/// ```
pub trait Sounds: sealed::Sealed {
    /// Plays an effect: a name, an id, or a [`Play`]. An invalid one is a fault.
    fn play(&mut self, effect: impl Into<Play>);

    /// Has this be the music: a name, an id, or a [`Music`]. Asking for what plays already changes
    /// nothing, so ask in every tick, and the music is right after a load or a rewind too.
    fn music(&mut self, music: impl Into<Music>);
}

mod sealed {
    /// Keeps [`Sounds`](super::Sounds) free to gain methods.
    pub trait Sealed {}

    impl Sealed for engine_core::Ctx<'_> {}
    impl Sealed for engine_core::Present<'_> {}
}

impl Sounds for Ctx<'_> {
    fn play(&mut self, effect: impl Into<Play>) {
        play(effect.into(), self.assets, self.outbox, self.faults);
    }

    fn music(&mut self, music: impl Into<Music>) {
        set_music(music.into(), self.assets, self.outbox, self.faults);
    }
}

impl Sounds for Present<'_> {
    fn play(&mut self, effect: impl Into<Play>) {
        play(effect.into(), self.assets, self.outbox, self.faults);
    }

    fn music(&mut self, music: impl Into<Music>) {
        set_music(music.into(), self.assets, self.outbox, self.faults);
    }
}

fn play(effect: Play, assets: &mut AssetTable, outbox: &mut Outbox, faults: &mut Faults) {
    effect.source.iter().for_each(|source| source.ask(assets));
    match effect.check(assets) {
        Ok(()) => outbox.send(effect),
        Err(mistake) => faults.report(mistake),
    }
}

fn set_music(music: Music, assets: &mut AssetTable, outbox: &mut Outbox, faults: &mut Faults) {
    music.source.iter().for_each(|source| source.ask(assets));
    match music.check(assets) {
        Ok(()) => outbox.send(music),
        Err(mistake) => faults.report(mistake),
    }
}

/// Says where sounds with a position are heard from. Send it through the outbox.
///
/// ```
/// # use engine_audio::*;
/// # use engine_core::*;
/// fn spawn_hero(world: &mut World, ctx: &mut Ctx) {
///     let hero = world.spawn((Position(vec2(40.0, 90.0)),));
///     ctx.outbox.send(SoundListener::On(hero));
/// }
/// ```
#[derive(Clone, Copy, Debug, Default, PartialEq)]
#[non_exhaustive]
pub enum SoundListener {
    /// The middle of what the camera shows, or of the screen if there is no camera.
    #[default]
    Camera,
    /// An entity's position, for as long as it has one, and otherwise the camera.
    On(Entity),
    /// A point of the world.
    At(Vec2),
}
