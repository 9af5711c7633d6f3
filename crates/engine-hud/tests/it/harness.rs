use std::cell::RefCell;
use std::rc::Rc;

use engine_core::*;
use engine_hud::*;

#[derive(Clone, Debug, PartialEq, serde::Serialize, serde::Deserialize)]
enum Order {
    Undo,
    Buy { item: u8, count: usize },
    Mute(bool),
    Pick(Option<u8>),
}

fn shop(_: &World, ui: &mut Ui) {
    ui.column().with(|ui| {
        ui.button("Undo").sends_variant(&Order::Undo);
        ui.button("Buy").sends_variant(&Order::Buy { item: 7, count: 2 });
        ui.toggle("Mute", false).sends_variant(&Order::Mute(false));
        ui.button("Nothing").sends_variant(&Order::Pick(None));
        ui.button("Break").sends("break");
    });
    ui.panel().anchor(Anchor::Bottom).disabled(true).with(|ui| _ = ui.button("Sell"));
}

fn game() -> Game {
    let obey = |_: &mut World, ctx: &mut Ctx| {
        ctx.messages_of::<Order>().for_each(|order| ctx.outbox.send(order));
        if ctx.messages.iter().any(|it| it.name == "break") {
            ctx.faults.report("it broke");
        }
    };
    let game = Game::new("Shop").plugin(Hud::new(Viewport::pixels(), shop));
    game.on_start(|_, ctx| ctx.outbox.send(Order::Pick(Some(0)))).system(Phase::Input, obey)
}

struct Till(Rc<RefCell<Vec<Order>>>);

impl Service for Till {
    fn serve(&mut self, game_loop: &mut GameLoop) {
        self.0.borrow_mut().extend(game_loop.drain_outbox());
    }

    fn finish(self: Box<Self>, _: &mut GameLoop) -> Result<(), Box<dyn std::error::Error>> {
        self.0.borrow_mut().reverse();
        Ok(())
    }
}

#[test]
fn variants_reach_the_game_and_a_service_misses_no_request() {
    let orders = Rc::default();
    let mut test = HudHarness::serving(game(), Till(Rc::clone(&orders)));
    test.click("Undo").click("Buy").click("Mute").click("Nothing").run(3);
    test.quit();
    let (buy, first) = (Order::Buy { item: 7, count: 2 }, Order::Pick(Some(0)));
    assert_eq!(*orders.borrow(), [Order::Pick(None), Order::Mute(true), buy, Order::Undo, first]);
}

#[test]
#[should_panic = "it broke"]
fn a_fault_fails_the_test() {
    HudHarness::new(game()).click("Break");
}

#[test]
#[should_panic = "\"Sell\" is disabled"]
fn so_does_a_click_on_what_is_disabled() {
    let mut test = HudHarness::new(game());
    assert!(test.is_disabled("Sell") && !test.is_disabled("Buy"));
    test.click("Sell");
}

#[test]
#[should_panic = "cannot put its value in the variant `Buy`"]
fn a_control_refuses_a_variant_that_its_value_would_not_fill() {
    let slider = |_: &World, ui: &mut Ui| {
        ui.slider("Count", 1.0, 0.0..=9.0).sends_variant(&Order::Buy { item: 7, count: 1 });
    };
    HudHarness::new(Game::new("Shop").plugin(Hud::new(Viewport::pixels(), slider)));
}

#[test]
fn a_node_knows_when_it_is_hovered_and_when_it_has_the_focus() {
    fn hud(_: &World, ui: &mut Ui) {
        ui.modal().with(|ui| {
            for name in ["One", "Two"] {
                let button = ui.button(name);
                let (is_hovered, is_focused) = (button.is_hovered(), button.is_focused());
                button.sends("pressed");
                for (_, state) in
                    [(is_hovered, "hovered"), (is_focused, "focused")].iter().filter(|it| it.0)
                {
                    ui.label(format_args!("{name} {state}")).anchor(Anchor::Bottom);
                }
            }
        });
    }
    let mut test = HudHarness::new(Game::new("Two").plugin(Hud::new(Viewport::pixels(), hud)));
    let states = |test: &mut HudHarness| {
        test.run(2);
        ["One hovered", "One focused", "Two hovered", "Two focused"].map(|it| test.shows(it))
    };
    assert_eq!(states(&mut test), [false, true, false, false]);
    assert_eq!(states(test.press(Key::Tab)), [false, false, false, true]);
    let over = test.rect("Two").center();
    assert_eq!(states(test.input(InputEvent::MouseMove(over))), [false, false, true, true]);
}
