//! Says what each tick hears. F2 turns text entry on and off, and F3 fullscreen.

use engine_app::{App, Args, Fullscreen};
use engine_core::*;

const KEYS: [Key; 9] = {
    use Key::*;
    [W, D, Down, Space, Tab, Backspace, Enter, ControlLeft, SuperLeft]
};

#[derive(Clone, Default)]
struct Form {
    is_on: bool,
    text: String,
    draft: String,
}

pub(super) fn app(args: &mut Args) -> App {
    let game = Game::new("Input").resource(Form::default());
    let game = game.system(Phase::Input, |_, ctx| {
        (ctx.time.tick() == 1).then(|| super::say("first tick"));
    });
    let game = game.system(Phase::Input, report).system(Phase::Input, take_text);
    App::new(game).fullscreen(args.flag("--fill"))
}

fn say(line: String) {
    super::say(format_args!("heard {line}"));
}

fn report(_: &mut World, ctx: &mut Ctx) {
    let input = ctx.input;
    let mut buttons = Vec::from(KEYS.map(|key| (Button::from(key), format!("{key:?}"))));
    buttons
        .extend([MouseButton::Left, MouseButton::Right].map(|it| (it.into(), format!("{it:?}"))));
    buttons.push((PadButton::South.into(), "South".into()));
    for (button, name) in buttons {
        let repeats = matches!(button, Button::Key(key) if input.repeated(key));
        if input.pressed(button) || repeats {
            say(format!("{}{name}", if input.pressed(button) { "+" } else { "*" }));
        }
        if input.released(button) {
            say(format!("-{name}"));
        }
    }
    for event in input.pointer_events() {
        let who = if event.id == PointerId::Mouse { "mouse" } else { "finger" };
        say(format!("{who} {:?} {}", event.action, place(event.on_screen)));
        super::say(format_args!("time of {:?} {}", event.action, event.time.as_secs_f64()));
    }
    let stick = vec2(input.pad_axis(PadAxis::LeftX), input.pad_axis(PadAxis::LeftY));
    let news = [
        input.mouse_moved().then(|| format!("at {}", place(input.mouse_on_screen()))),
        (input.wheel() != Vec2::ZERO).then(|| format!("wheel {}", place(input.wheel()))),
        input.pinch().map(|pinch| format!("pinch {:.2}", pinch.scale)),
        (input.pressed(PadButton::South)).then(|| format!("stick {}", place(stick))),
        input.lost_pad().then(|| "lost pad".into()),
        input.lost_focus().then(|| "lost focus".into()),
    ];
    news.into_iter().flatten().for_each(say);
    if input.pressed(Key::F3) {
        ctx.outbox.send(Fullscreen::Toggle);
    }
}

fn take_text(world: &mut World, ctx: &mut Ctx) {
    let form = world.resource_mut::<Form>();
    form.is_on ^= ctx.input.pressed(Key::F2);
    let caret = Rect { min: vec2(30.0, 40.0), max: vec2(32.0, 60.0) };
    ctx.outbox.send(if form.is_on { TextEntry::on(caret) } else { TextEntry::Off });
    let before = form.clone();
    ctx.input.type_into(&mut form.text, 100);
    form.draft = ctx.input.draft().into();
    if (&form.text, &form.draft) != (&before.text, &before.draft) {
        say(format!("text {}[{}]", form.text, form.draft));
    }
}

/// To a tenth.
fn place(at: Vec2) -> String {
    let Vec2 { x, y } = (at * 10.0).round() / 10.0 + 0.0;
    format!("{x} {y}")
}
