//! Chromium and a native client in one match, on a server in this process.

use std::thread;
use std::time::{Duration, Instant};

use browser_tests::{Page, Picture, Visit};
use engine_core::*;
use engine_net::*;

/// The fill of the first player's fighter.
const NATIVE: Color = Color::rgb(97, 255, 143);
const APART: f32 = 150.0;

/// Starts the two side by side in the middle, where there is no wall.
fn game() -> Game {
    arena_rules::game().system(Phase::Late, |world, ctx| {
        for &Joined(player) in ctx.events.read() {
            let mut fighters = world.read::<(Entity, &Avatar)>().into_iter();
            let fighter = fighters.find(|it| it.1.0 == player).map(|it| it.0);
            ctx.commands
                .insert(fighter.unwrap(), Position(vec2(f32::from(player.0 - 1) * APART, 0.0)));
        }
    })
}

struct Native(GameLoop, Instant);

impl Native {
    fn play(&mut self) -> &World {
        thread::sleep(Duration::from_millis(5));
        let now = Instant::now();
        self.0.advance(now - std::mem::replace(&mut self.1, now));
        self.0.simulation().world()
    }

    fn sees(&mut self, player: u16) -> Option<Vec2> {
        let mut fighters = self.play().read::<(&Avatar, &Position)>().into_iter();
        fighters.find(|it| it.0.0 == PlayerId(player)).map(|it| it.1.0)
    }
}

/// How far to the left of the page's own fighter, which is in the middle, the other one is drawn.
fn drawn_apart(page: &Page) -> Option<f32> {
    let color = u32::from_be_bytes([0, NATIVE.r, NATIVE.g, NATIVE.b]);
    let is_fighter =
        |[_, y]: [f32; 2], it| (y - 135.0).abs() < 6.0 && Picture::distance(it, color) <= 6;
    page.picture().select(is_fighter).map(|patch| (240.0 - patch.center[0]) / 0.4)
}

/// The page has the other kind of connection taken away, so only one can be at work.
fn play(script: &str, native_scheme: &str) {
    let listener = Listen::development(0).open().unwrap();
    let address = listener.address("both");
    let _host = Rooms::new(|_| game()).start(listener).unwrap();
    let dialer = Dialer::new(&address.replace("https", native_scheme)).unwrap().without_fallback();
    let flags = format!("--name=Page --connect={}", address.replace('#', "%23"));
    let page = Visit::game("arena").flags(&flags).size([480, 270]).script(script).blank();
    let mut native =
        Native(GameLoop::new(game().connect(Client::new(dialer))).unwrap(), Instant::now());
    native.0.start();
    page.until("the native client has joined", || native.sees(1));

    page.go();
    page.until("it sees the page's player", || native.sees(2).filter(|at| *at == vec2(APART, 0.0)));
    let mut scores = || {
        Vec::from_iter(
            native.play().read::<&arena_rules::Score>().into_iter().map(|it| it.name.clone()),
        )
    };
    page.until("it has the page's name", || scores().into_iter().find(|name| name == "Page"));
    let is_drawn = |native: &mut Native| {
        let apart = native.sees(2)?.x - native.sees(1)?.x;
        drawn_apart(&page).filter(|drawn| (drawn - apart).abs() < 4.0)
    };
    page.until("the page draws the native player", || is_drawn(&mut native));

    page.key_down("KeyD");
    page.until("the page's player has moved", || native.sees(2).filter(|at| at.x > APART + 30.0));
    page.key_up("KeyD");
    native.0.handle().input(InputEvent::KeyDown(Key::D));
    page.until("the native player has moved", || native.sees(1).filter(|at| at.x > 40.0));
    native.0.handle().input(InputEvent::KeyUp(Key::D));
    page.until("the two agree again", || is_drawn(&mut native).filter(|it| *it > 20.0));
}

#[test]
#[ignore = "needs a browser"]
fn over_webtransport() {
    play("delete window.WebSocket", "https");
}

#[test]
#[ignore = "needs a browser"]
fn over_websocket_where_there_is_no_webtransport() {
    play("delete window.WebTransport", "wss");
}
