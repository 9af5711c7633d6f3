use engine_core::*;
use engine_hud::*;

use crate::stage::*;

#[test]
fn a_bad_number_is_one_fault_that_names_its_line_and_costs_no_more_layout() {
    let mut stage = stage(|ui, _| _ = ui.label("a").width(f32::NAN));
    let line = line!() - 1;
    let laid_out = stage.laid_out();
    stage.run(5);
    let [fault] = &stage.faults()[..] else { panic!() };
    assert!(fault.contains(&format!("mistakes.rs:{line}:")) && fault.contains("NaN for its width"));
    assert_eq!((stage.rect("a"), stage.laid_out()), (rect(0.0, 0.0, 0.0, 25.0), laid_out));
}

#[test]
fn no_number_anywhere_leaves_a_rectangle_that_is_not_finite() {
    const BAD: [f32; 7] = [f32::NAN, f32::INFINITY, f32::NEG_INFINITY, -1.0, 0.0, 1e-42, 1e30];
    let mut stage = stage(|ui, act| {
        let (bad, other) = (BAD[act as usize % 7], BAD[act as usize / 7]);
        let row = ui.dialog().row().gap(bad).padding(other).text_size(bad).offset(bad, other);
        row.with(|ui| {
            ui.slider("slider", bad, other..=bad).step(other).width(Size::Share(bad));
            ui.bar(bad, Color::WHITE).name("bar").width(Size::Share(other)).max_width(bad);
            ui.label("label").wrap().size(Size::Percent(bad), other).margin(bad).opacity(bad);
            ui.toggle("toggle", true).radius(bad).border(other, Color::WHITE).min_height(bad);
            let sprite = Sprite::new(AssetId::of("skin")).frame(Region::new(0, 0, 8, 8));
            ui.panel().nine_slice(NineSlice::new(sprite, bad).scale(other)).fade_in(bad);
        });
    });
    for act in 0..49 {
        stage.act(act);
        stage.press(Key::Right);
        for name in ["slider", "bar", "label", "toggle"] {
            let Rect { min, max } = stage.rect(name);
            assert!(min.is_finite() && max.is_finite() && min.cmple(max).all(), "{name} in {act}");
            stage.click(name);
        }
    }
    for fault in stage.faults() {
        assert!(fault.starts_with("the HUD node at"), "{fault}");
    }
}

#[test]
fn two_nodes_with_one_key_are_a_fault_and_both_still_work() {
    let mut stage = stage(|ui, _| {
        ui.row()
            .with(|ui| ["a", "b"].into_iter().for_each(|it| _ = ui.button(it).key(1).sends(it)));
    });
    ["b", "a"].into_iter().for_each(|name| _ = stage.click(name));
    assert_eq!(stage.sent(), ["b", "a"]);
    let [fault] = &stage.faults()[..] else { panic!() };
    assert!(fault.contains("have the same key"), "{fault}");
}

#[test]
fn a_game_with_a_bad_viewport_or_theme_is_refused() {
    let refusal = |viewport, theme| {
        let game = game().plugin(Hud::new(viewport, |_, _| {}).theme(theme));
        game.check().unwrap_err().to_string()
    };
    let theme = Theme::default();
    assert!(refusal(Viewport::cover(vec2(0.0, 9.0)), theme).contains("viewport is [0, 9]"));
    assert!(refusal(Viewport::pixels(), theme.gap(-1.0)).contains("`gap` is -1"));
}

#[test]
#[should_panic(expected = "Did you mean \"Resume\"?")]
fn a_test_that_mistypes_a_name_is_told_the_nearest() {
    stage(|ui, _| _ = ui.button("Resume")).click("Resme");
}
