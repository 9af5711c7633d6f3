use engine_core::InputEvent::{
    Compose, KeyDown, KeyRepeat, KeyUp, TouchEnd, TouchMove, TouchStart,
};
use engine_core::*;
use engine_hud::*;

use crate::stage::*;

/// Its text starts at x = 10, and 20 characters fit.
fn name_field(ui: &mut Ui, act: u32) {
    let value = ["", "one two three", "Grace"][act as usize];
    let field = Field::new(value).placeholder("Name").max_length(30).changes("edit");
    ui.text_field(field).key("hero").width(220.0).sends("name").shortcut(Key::T);
    ui.shortcut(Key::Escape, "pause");
}

fn typing(text: &'static str) -> Stage {
    let mut stage = stage(name_field);
    stage.click("Name");
    write(&mut stage, text);
    stage
}

fn write(stage: &mut Stage, text: &'static str) {
    stage.input(InputEvent::Text(text.into()));
}

fn chord(stage: &mut Stage, modifiers: &[Key], key: Key) {
    modifiers.iter().for_each(|&key| _ = stage.input(KeyDown(key)));
    stage.press(key);
    modifiers.iter().for_each(|&key| _ = stage.input(KeyUp(key)));
}

fn drag(stage: &mut Stage, from: f32, to: f32) {
    stage.down_at(from, 20.0);
    stage.move_to(to, 20.0);
    stage.up();
}

/// Types a bar over the selection, and gives the text.
fn marked(stage: &mut Stage) -> &str {
    write(stage, "|");
    stage.text("Name")
}

fn last_request(stage: &mut Stage) -> Option<TextEntry> {
    stage.game_loop().drain_outbox().last()
}

fn caret_at(x: f32) -> Option<TextEntry> {
    Some(TextEntry::on(rect(x - 1.0, 10.0, 2.0, 25.0)))
}

fn drawn_text(stage: &Stage) -> (String, Vec2) {
    let found = stage.frame().canvas.iter().find_map(|drawing| match &drawing.what {
        Drawable::Text(text) => Some((text.content.to_string(), drawing.at)),
        _ => None,
    });
    found.unwrap()
}

#[test]
fn each_edit_is_sent_and_enter_submits_and_gives_the_keys_back() {
    let mut stage = typing("Ad");
    stage.input(KeyDown(Key::A));
    write(&mut stage, "a");
    assert!(!stage.seen().held(Key::A) && stage.seen().typed().count() == 0);
    stage.input(KeyUp(Key::A));
    stage.input(KeyDown(Key::Enter));
    assert!(!stage.seen().held(Key::Enter));
    assert_eq!(last_request(&mut stage), Some(TextEntry::Off));
    let sent = [("edit", "Ad"), ("edit", "Ada"), ("name", "Ada")];
    assert_eq!(stage.messages(), sent.map(|(name, text)| Message::new(name).with(text)));
    stage.input(KeyDown(Key::A));
    assert!(stage.seen().held(Key::A));
    assert_eq!(stage.text("Name"), "Ada");
}

#[test]
fn escape_undoes_the_typing_and_only_a_second_one_reaches_a_shortcut() {
    let mut stage = stage(name_field);
    assert_eq!(drawn_text(&stage).0, "Name");
    stage.act(2);
    stage.press(Key::T);
    write(&mut stage, "X");
    assert_eq!(stage.text("Name"), "X", "it starts with all selected");
    stage.press(Key::Escape);
    assert_eq!(stage.messages(), ["X", "Grace"].map(|text| Message::new("edit").with(text)));
    stage.press(Key::Escape);
    assert_eq!(stage.sent(), ["pause"]);
}

#[test]
fn a_new_value_waits_until_the_player_has_done() {
    let mut stage = typing("Ada");
    stage.act(2);
    assert_eq!(stage.text("Name"), "Ada");
    stage.down_at(500.0, 500.0);
    assert_eq!(stage.text("Name"), "Grace");
}

#[test]
fn keys_go_by_graphemes() {
    let mut stage = typing("e\u{301}👩‍👩‍👧🇫🇷🇩🇪z");
    stage.press(Key::Left);
    stage.input(KeyDown(Key::Backspace));
    assert_eq!(stage.text("Name"), "e\u{301}👩‍👩‍👧🇫🇷z");
    stage.input(KeyRepeat(Key::Backspace));
    stage.press(Key::Home);
    stage.press(Key::Right);
    stage.press(Key::Delete);
    assert_eq!(marked(&mut stage), "e\u{301}|z");
}

#[test]
fn modifiers_select_and_go_by_words() {
    use Key::*;
    type Chord = (&'static [Key], Key);
    let cases: [(&[Chord], &str); 8] = [
        (&[(&[ControlLeft], Left)], "it's two, |three"),
        (&[(&[], Home), (&[AltLeft], Right), (&[AltLeft], Right)], "it's two|, three"),
        (&[(&[ControlLeft], Backspace), (&[ControlLeft], Backspace)], "it's |"),
        (&[(&[ShiftLeft], Left), (&[ShiftRight], Left)], "it's two, thr|"),
        (&[(&[ShiftLeft, ControlLeft], Left), (&[], Left)], "it's two, |three"),
        (&[(&[], Left), (&[ShiftLeft], Home)], "|e"),
        (&[(&[SuperLeft], Left), (&[ControlLeft], Delete)], "| two, three"),
        (&[(&[ControlLeft], A)], "|"),
    ];
    for (chords, outcome) in cases {
        let mut stage = typing("it's two, three");
        chords.iter().for_each(|(modifiers, key)| chord(&mut stage, modifiers, *key));
        assert_eq!(marked(&mut stage), outcome);
    }
}

#[test]
fn text_that_reads_leftward_lies_at_the_right_and_right_goes_back_in_it() {
    let mut stage = typing("שלום");
    assert_eq!(drawn_text(&stage).1.x, 210.0 - 40.0);
    stage.press(Key::Right);
    stage.press(Key::Right);
    stage.press(Key::Left);
    assert_eq!(marked(&mut stage), "שלו|ם");
}

#[test]
fn a_pointer_places_the_caret_and_selects() {
    type Pointing = fn(&mut Stage);
    let cases: [(Pointing, &str); 5] = [
        (|stage| stage.down_at(34.0, 20.0), "on|e two three"),
        (|stage| drag(stage, 86.0, -50.0), "|three"),
        (|stage| (0..2).for_each(|_| drag(stage, 61.0, 61.0)), "one | three"),
        (|stage| (0..3).for_each(|_| drag(stage, 61.0, 61.0)), "|"),
        (
            |stage| {
                stage.input(TouchStart { id: 1, at: vec2(20.0, 20.0) });
                stage.input(TouchMove { id: 1, at: vec2(50.0, 22.0) });
                stage.input(TouchEnd { id: 1, at: vec2(60.0, 22.0) });
            },
            "o|wo three",
        ),
    ];
    for (point, outcome) in cases {
        let mut stage = stage(name_field);
        stage.act(1);
        point(&mut stage);
        assert_eq!(marked(&mut stage), outcome);
    }
}

#[test]
fn what_an_input_method_composes_is_underlined_and_is_no_part_of_the_text() {
    let mut stage = typing("ab");
    stage.press(Key::Left);
    stage.messages();
    stage.input(Compose { text: "にほん".into(), cursor: 6 });
    assert_eq!(last_request(&mut stage), caret_at(40.0));
    assert_eq!(drawn_text(&stage).0, "aにほんb");
    let underline =
        Drawable::from(Shape::rounded_rect(vec2(30.0, 2.0), 0.0).fill(Theme::default().color));
    assert!(
        stage.frame().canvas.iter().any(|it| it.what == underline && it.at == vec2(35.0, 34.0))
    );
    stage.press(Key::Backspace);
    stage.press(Key::Enter);
    assert_eq!((stage.sent(), stage.text("Name")), (vec![], "ab"));
    write(&mut stage, "日本");
    assert_eq!(drawn_text(&stage).0, "a日本b");
}

#[test]
fn long_text_scrolls_to_keep_the_caret_in_view() {
    let mut stage = typing("abcdefghijklmnopqrstuvwxyz");
    assert_eq!((drawn_text(&stage).1.x, last_request(&mut stage)), (-50.0, caret_at(210.0)));
    stage.down_at(20.0, 20.0);
    assert_eq!(marked(&mut stage), "abcdefg|hijklmnopqrstuvwxyz");
    stage.input(KeyDown(Key::Home));
    assert_eq!((drawn_text(&stage).1.x, last_request(&mut stage)), (10.0, caret_at(10.0)));
}

#[test]
fn the_limit_counts_graphemes_and_bounds_the_bytes() {
    let mut stage = typing("12345678901234567890\n123456789e!!!");
    write(&mut stage, "\u{301}");
    write(&mut stage, "?");
    assert_eq!(stage.text("Name"), "12345678901234567890123456789e\u{301}");
    (0..3).for_each(|_| _ = stage.input(InputEvent::Text("\u{301}".repeat(1000).into())));
    assert_eq!(stage.text("Name").len(), 32 + 2 * 2000);
}

#[test]
fn in_a_dialog_it_takes_typing_at_once_and_lets_the_focus_and_escape_go_on() {
    let mut stage = stage(|ui, act| {
        ui.dialog().disabled(act == 1).with(|ui| {
            ui.text_field(Field::new("").placeholder("Name").clears()).sends("say");
            ui.button("Close").sends("close").shortcut(Key::Escape).shortcut(Key::C);
        });
    });
    assert!(matches!(last_request(&mut stage), Some(TextEntry::On { .. })));
    stage.press(Key::C);
    write(&mut stage, "c");
    stage.press(PadButton::South);
    assert_eq!((stage.messages(), stage.text("Name")), (vec![Message::new("say").with("c")], ""));
    write(&mut stage, "oops");
    stage.press(Key::Escape);
    assert_eq!((stage.sent(), stage.text("Name")), (vec![], ""));
    stage.press(Key::Escape);
    assert_eq!(stage.sent(), ["close"]);
    stage.press(Key::Tab);
    assert!(stage.is_focused("Close"));
    stage.press(Key::Up);
    stage.act(1);
    assert_eq!(last_request(&mut stage), Some(TextEntry::Off));
}

#[test]
fn a_hud_reads_its_own_draft() {
    let mut stage = stage(|ui, _| {
        let length = ui.text_field(Field::new("four").placeholder("Name")).draft().len();
        ui.label(length).name("length");
    });
    assert_eq!(stage.text("length"), "4");
    stage.click("Name");
    write(&mut stage, "teen");
    assert_eq!(stage.text("length"), "8");
}

#[test]
fn a_field_whose_caret_blinks_allocates_nothing() {
    let mut stage = typing("ではこれは四十六バイトより長い文章です");
    stage.run(90);
    assert_eq!(allocation_counter::measure(|| _ = stage.run(90)).count_total, 0);
}

#[test]
fn no_run_of_edits_panics_or_passes_the_limit() {
    use unicode_segmentation::UnicodeSegmentation;
    const PIECES: [&str; 8] = ["a", " ", "\u{301}", "🇫", "\u{200d}", "👩", "ש", "ab cd"];
    const KEYS: [Key; 6] = [Key::Left, Key::Right, Key::Home, Key::Backspace, Key::Delete, Key::A];
    let (mut stage, mut rng) = (typing(""), Rng::new(6));
    let mut pick = |count: usize| rng.range(0..count as i32) as usize;
    for _ in 0..1500 {
        match pick(7) {
            0 => _ = stage.input(Compose { text: PIECES[pick(8)].into(), cursor: 0 }),
            1 => drag(&mut stage, pick(220) as f32, pick(300) as f32),
            2 | 3 => chord(&mut stage, &[Key::ShiftLeft, Key::AltLeft][pick(3)..], KEYS[pick(6)]),
            _ => write(&mut stage, PIECES[pick(8)]),
        }
        assert!(stage.text("Name").graphemes(true).count() <= 30);
    }
    assert_eq!(stage.faults(), [""; 0]);
}

/// Sets "a אבג b" as a renderer would, ten units a letter, and so as "a גבא b".
#[derive(Default)]
struct Mixed(Vec<(usize, Vec2)>);

impl Typesetter for Mixed {
    fn start_frame(
        &mut self,
        _: Option<AssetId>,
        _: &[AssetId],
        _: &AssetTable,
        _: &mut Faults,
    ) -> u64 {
        let columns = [(0, 0), (1, 1), (2, 2), (4, 4), (6, 3), (8, 5), (9, 6), (10, 7)];
        self.0 = columns.map(|(byte, column)| (byte, vec2(10.0 * column as f32, 0.0))).into();
        1
    }

    fn measure(&mut self, _: &Text, _: &AssetTable, _: &mut Faults) -> Vec2 {
        vec2(70.0, 25.0)
    }

    fn carets(&mut self, _: &Text, _: &AssetTable, _: &mut Faults) -> &[(usize, Vec2)] {
        &self.0
    }
}

#[test]
fn a_selection_across_a_change_of_direction_covers_just_its_letters() {
    let mut stage = typing("a אבג b");
    stage.game_loop().set_typesetter(|store| store.get_or_default::<Mixed>());
    stage.press(Key::Home);
    (0..2).for_each(|_| chord(&mut stage, &[Key::ShiftLeft], Key::Right));
    let wash = Some(Theme::default().accent.opacity(0.4));
    // The middles of the pieces. The text starts at 10.
    for middles in [&[20.0, 55.0][..], &[20.0, 50.0], &[20.0, 45.0], &[20.0, 50.0]] {
        chord(&mut stage, &[Key::ShiftLeft], Key::Right);
        let is_wash = |it: &&Drawing| matches!(&it.what, Drawable::Shape(it) if it.fill == wash);
        let pieces = stage.frame().canvas.iter().filter(is_wash).map(|it| it.at.x);

        assert_eq!(pieces.collect::<Vec<_>>(), middles);
    }
}

#[test]
fn a_masked_field_shows_a_dot_for_each_grapheme_and_nothing_of_its_words() {
    let stage = &mut stage(|ui, _| {
        ui.text_field(Field::new("").placeholder("Name").masked()).width(220.0).sends("code");
    });
    assert_eq!(drawn_text(stage).0, "Name");
    stage.click("Name");
    write(stage, "אe\u{301} b");
    assert_eq!(drawn_text(stage), ("••••".into(), vec2(10.0, 10.0)));
    stage.input(KeyDown(Key::Left));
    assert_eq!(last_request(stage), caret_at(40.0));
    drag(stage, 20.0, 30.0);
    assert_eq!(marked(stage), "א| b");

    stage.press(Key::End);
    stage.press(Key::Enter);
    assert_eq!(stage.messages(), [Message::new("code").with("א| b")]);
    drag(stage, 150.0, 150.0);
    chord(stage, &[Key::ControlLeft], Key::Backspace);
    assert_eq!(stage.text("Name"), "");
}

#[test]
fn escape_closes_a_dialog_without_undoing_what_the_game_has_taken() {
    let mut stage = stage(|ui, _| {
        ui.dialog().with(|ui| {
            ui.text_field(Field::new("Player").changes("edit"));
            ui.button("Back").sends("back").shortcut(Key::Escape);
        });
    });
    write(&mut stage, "A");
    stage.press(Key::Escape);
    assert_eq!(stage.sent(), ["edit", "back"]);
}
