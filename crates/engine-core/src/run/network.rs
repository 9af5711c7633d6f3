//! Where a connection to other machines plugs into the loop.

use std::any::Any;
use std::time::Duration;

use parking_lot::Mutex;

use crate::{Game, GameError, Simulation, TickInput};

/// A game's end of its connections, which a [`GameLoop`](crate::GameLoop) serves around each live
/// tick. `engine-net` has a server and a client.
pub trait Network: Any + Send {
    /// Called once, after the start systems. An error refuses the game.
    fn start(&mut self, simulation: &mut Simulation) -> Result<(), GameError>;

    /// Called at each advance, before its ticks. It returns how fast ticks are to fall due, from
    /// 0.5 to 2 times the tick rate, by which a client keeps in step with its server.
    fn advance(&mut self, simulation: &mut Simulation, elapsed: Duration) -> f32;

    /// Called with the input of this device's first player, and of the [others](TickInput::set_others)
    /// as they were last set. A [`Tape`](crate::Tape) sees it as this leaves it.
    fn before_tick(&mut self, simulation: &mut Simulation, input: &mut TickInput);

    /// Called when the tick is done.
    fn after_tick(&mut self, simulation: &mut Simulation);
}

/// The lock is never taken. It lets a game be shared between threads.
pub(crate) type Connection = Mutex<Option<Box<dyn Network>>>;

impl Game {
    /// Makes this run of the game a server or a client. Only a [`GameLoop`](crate::GameLoop), and so
    /// any host, serves the connection. It ends when the game is dropped or swapped out.
    pub fn connect(mut self, network: impl Network) -> Self {
        *self.connection.get_mut() = Some(Box::new(network));
        self.networked()
    }

    /// Whether it has been [connected](Game::connect).
    pub fn is_connected(&self) -> bool {
        self.connection.lock().is_some()
    }
}
