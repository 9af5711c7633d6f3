//! A whole run of Overrun, from the title to a best score that outlasts a reload.

use browser_tests::{Backend, Page, Patch, Picture, Visit};

use super::{RECORD, replay_natively};

/// The fill of a button or a card, without the focus and with it.
const BUTTON: [u32; 2] = [0x141a3c, 0x1a2b4c];
/// On the title screen only the best score has exactly this colour, and the footer at times.
const AMBER: u32 = 0xffb340;
/// And only a warning has this one.
const HARM: u32 = 0xff3b4e;
/// The ship's speed, and the area that the camera shows of the world, in its units.
const SPEED: f32 = 265.0;
const VIEW_AREA: f32 = 1160.0 * 600.0 * 1.2;
/// Device pixels for each unit of the HUD, where only the menus' buttons are looked for.
const COARSE: f32 = 0.3;

#[derive(Clone, Copy, PartialEq)]
enum Hands {
    Keys,
    Thumb,
}

#[derive(Clone, Copy, Debug, PartialEq)]
enum Menu {
    Title,
    Cards,
    Result,
}

/// A menu that is shown, and a place on its first button and on its last.
struct Shown {
    menu: Menu,
    first: [f32; 2],
    last: [f32; 2],
}

struct Player {
    page: Page,
    hands: Hands,
    size: [u32; 2],
    /// CSS pixels for each unit of the HUD.
    hud_scale: f32,
}

impl Player {
    fn new(backend: Backend, hands: Hands, flags: &str) -> Self {
        let visit = Visit::game("overrun").flags("--seed=5").flags(flags).backend(backend);
        let (visit, size, hud_scale) = match hands {
            Hands::Keys => (visit, [550, 320], 0.5),
            Hands::Thumb => (visit.phone(), [360, 684], 0.9),
        };
        let page = visit.size(size).pixel_ratio(COARSE / hud_scale).hold_clock().open();
        page.assert_backend(backend);
        Self { page, hands, size, hud_scale }
    }

    /// In frames of up to twelve ticks, since drawing is what takes the time.
    fn wait(&self, ticks: u32) {
        let frames = ticks.div_ceil(12);
        self.page.step_by(frames, f64::from(ticks) / f64::from(frames) * 1000.0 / 60.0);
    }

    /// Menus are known by the width of their buttons.
    fn menu(&self) -> Option<Shown> {
        let picture = self.page.picture();
        let pixel = self.size[0] as f32 / picture.size[0] as f32;
        let is_button = |color| BUTTON.iter().any(|&it| Picture::distance(color, it) <= 2);
        let is_border = |color| Picture::distance(color, BUTTON[0]) > 12;
        let mut stretches = Vec::new();
        for (y, row) in picture.pixels.chunks(picture.size[0] as usize).enumerate() {
            let mut x = 0;
            for stretch in row.chunk_by(|&a, &b| is_button(a) == is_button(b)) {
                let width = stretch.len() as f32 * pixel / self.hud_scale;
                // A glow on the floor can have the colour too, but it has no border.
                let end = x + stretch.len();
                let is_bordered = [x.saturating_sub(2)..x, end..row.len().min(end + 2)]
                    .map(|beside| row[beside].iter().any(|&it| is_border(it)));
                if is_button(stretch[0]) && width > 228.0 && is_bordered == [true; 2] {
                    stretches.push((width, [x + stretch.len() / 2, y].map(|it| it as f32 * pixel)));
                }
                x = end;
            }
        }
        let menu = match stretches.iter().map(|it| it.0).reduce(f32::max)? {
            ..245.0 => Menu::Title,
            245.0..265.0 => Menu::Cards,
            305.0..325.0 => Menu::Result,
            _ => return None,
        };
        Some(Shown { menu, first: stretches.first()?.1, last: stretches.last()?.1 })
    }

    fn until_menu(&self, menu: Menu) -> Shown {
        self.page.until(&format!("{menu:?} is shown"), || {
            self.wait(6);
            self.menu().filter(|shown| shown.menu == menu)
        })
    }

    fn choose(&self, key: &str, button: [f32; 2]) {
        match self.hands {
            Hands::Keys => self.page.press(key),
            Hands::Thumb => self.page.tap(button),
        }
    }

    /// The middle of what is cyan, between the gauges and the thumb.
    fn ship(&self) -> [f32; 2] {
        let height = self.size[1] as f32;
        let ship = self.page.picture().select(|[_, y], color| {
            let [_, red, green, blue] = color.to_be_bytes();
            (0.2..0.65).contains(&(y / height)) && red < 170 && green > 220 && blue > 220
        });
        ship.expect("the ship is drawn").center
    }

    /// Steers for 0.4 seconds, and checks that the ship went as far as it should, and that way.
    fn fly(&self, key: &str, way: [f32; 2]) {
        let before = self.ship();
        let thumb = [180.0, 580.0];
        let pushed = [0, 1].map(|axis| thumb[axis] + 60.0 * way[axis]);
        if self.hands == Hands::Keys {
            self.page.key_down(key);
            self.wait(24);
            self.page.key_up(key);
        } else {
            self.page.touch_start(0, thumb);
            self.page.touch_move(0, pushed);
            self.wait(24);
            self.page.touch_end(0, pushed);
        }
        // It takes as long to stop as it took to reach its speed.
        self.wait(12);
        let after = self.ship();
        let zoom = ((self.size[0] * self.size[1]) as f32 / VIEW_AREA).sqrt();
        let moved = [0, 1].map(|axis| (after[axis] - before[axis]) / zoom);
        let miss = [0, 1].map(|axis| moved[axis] - way[axis] * SPEED * 0.4);
        assert!(miss[0].hypot(miss[1]) < 25.0, "steered {way:?}, and it moved by {moved:?}");
    }

    /// Takes the first card of each offer, and otherwise stays where it is.
    fn play_to_the_end(&self) -> Shown {
        // A run has 60 seconds and three offers.
        for _ in 0..40 {
            self.wait(120);
            match self.menu() {
                Some(shown) if shown.menu == Menu::Result => return shown,
                Some(shown) => self.choose("Digit1", shown.first),
                None => {}
            }
        }
        panic!("the run did not end");
    }

    fn is_above_footer(&self, [_, y]: [f32; 2]) -> bool {
        y < self.size[1] as f32 - 30.0 * self.hud_scale
    }

    /// The solid pixels of its letters and digits.
    fn best_score(&self, title: &Picture) -> Option<Patch> {
        title.select(|at, color| self.is_above_footer(at) && Picture::distance(color, AMBER) <= 8)
    }

    /// The title screen, with pixels enough for its letters to have solid strokes.
    fn sharp_title(&self) -> Picture {
        self.until_menu(Menu::Title);
        // It fades in.
        self.wait(24);
        self.set_detail(1.0);
        self.wait(1);
        let picture = self.page.picture();
        self.set_detail(COARSE);
        picture
    }

    /// Sets the device's pixels for each unit of the HUD.
    fn set_detail(&self, pixels: f32) {
        self.page.resize(self.size, pixels / self.hud_scale);
    }
}

fn play(backend: Backend, hands: Hands, flags: &str) {
    let player = Player::new(backend, hands, flags);
    let page = &player.page;
    assert_eq!(player.best_score(&player.sharp_title()), None, "there is a best score already");

    player.choose("Enter", player.until_menu(Menu::Title).first);
    // The shock wave of the start has the ship's colour.
    player.wait(48);
    page.resize(player.size, 1.0);
    player.wait(1);
    player.fly("ArrowRight", [1.0, 0.0]);
    player.fly("KeyW", [0.0, -1.0]);

    player.set_detail(COARSE);
    let result = player.play_to_the_end();
    player.choose("Escape", result.last);
    let before = player.sharp_title();
    let best = player.best_score(&before).expect("the title shows a best score");

    if flags == RECORD {
        let end = replay_natively(page, "overrun");
        let points = &end["overrun.records"]["scores"][0]["points"];
        assert!(points.as_i64() > Some(0), "{end}");
    }

    page.reload();
    let after = page.until("the best score is back", || {
        Some(player.sharp_title()).filter(|title| player.best_score(title).is_some())
    });
    // The same letters and digits, though other chasers pass behind them.
    let differ = before.select(|at, color| {
        let off = [color, after.at(at)].map(|it| Picture::distance(it, AMBER));
        player.is_above_footer(at) && off[0].min(off[1]) <= 8 && off[0].max(off[1]) > 24
    });
    assert!(best.count > 100 && differ.is_none(), "{differ:?} of {best:?} changed");
}

#[test]
#[ignore = "needs a browser"]
fn by_keys_on_webgl2_and_replayed_natively() {
    play(Backend::WebGl2, Hands::Keys, RECORD);
}

#[test]
#[ignore = "needs a browser"]
fn by_keys_on_webgpu() {
    play(Backend::WebGpu, Hands::Keys, "");
}

#[test]
#[ignore = "needs a browser"]
fn by_touch_on_webgl2() {
    play(Backend::WebGl2, Hands::Thumb, "");
}

#[test]
#[ignore = "needs a browser"]
fn by_touch_on_webgpu_and_replayed_natively() {
    play(Backend::WebGpu, Hands::Thumb, RECORD);
}

#[test]
#[ignore = "needs a browser"]
fn the_title_warns_of_a_browser_that_keeps_nothing() {
    let player = Player::new(Backend::WebGl2, Hands::Keys, "");
    let warning = || {
        let is_warning = |_, color| Picture::distance(color, HARM) <= 8;
        player.sharp_title().select(is_warning).map_or(0, |patch| patch.count)
    };
    assert_eq!(warning(), 0);
    player.page.add_script("delete window.indexedDB");
    player.page.reload();
    assert!(warning() > 100);
}
