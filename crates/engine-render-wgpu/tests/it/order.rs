//! What is in front of what.

use engine_core::*;

use crate::stage::*;

/// Overlapping bars of each kind, against a painter that sorts them by z and then by slot.
fn check_against_a_painter(count: u32, depth: fn(&mut Rng) -> f32) {
    let (mut stage, mut rng) = (Stage::new(256, 1), Rng::new(count.into()));
    let whites = [stage.square(1, WHITE), stage.square(3, WHITE)];
    let mut bars = Vec::new();
    for index in 0..count {
        let (x, z, ink) = (rng.range(0..256u32), depth(&mut rng), noise(index, 1));
        let size = vec2(8.0, 4.0);
        match whites.get(rng.range(0..3usize)) {
            Some(white) => stage.put(x as f32, 0.0, (white.size(size).tint(color(ink)).z(z),)),
            None => stage.put(x as f32, 0.0, (Shape::rect(size).fill(color(ink)).z(z),)),
        };
        bars.push((x, z, ink));
    }
    bars.sort_by(|a, b| a.1.partial_cmp(&b.1).unwrap());
    stage.draw().expect(0, |x, _| {
        bars.iter().rfind(|bar| (bar.0..bar.0 + 8).contains(&(x + 4))).map_or(BLACK, |bar| bar.2)
    });
}

#[test]
#[ignore = "needs a GPU"]
fn higher_z_and_then_higher_slot_is_in_front() {
    for count in [10, 200, 3000] {
        check_against_a_painter(count, |_| 0.0);
        check_against_a_painter(count, |rng| [-1.0, -0.0, 0.0, 2.5][rng.range(0..4usize)]);
        check_against_a_painter(count, |rng| rng.range(-1e6..1e6));
    }
}

#[test]
#[ignore = "needs a GPU"]
fn text_is_ordered_among_sprites() {
    let mut stage = Stage::new(2, 2);
    let sprite = stage.square(2, RED);
    let (block, cover) = (stage.put(1.0, 1.0, (Text::new("█"),)), stage.put(1.0, 1.0, (sprite,)));
    assert_eq!(stage.draw().at(0, 0), RED);
    stage.world().get_mut::<Text>(block).unwrap().z = 1.0;
    assert_eq!(stage.draw().at(0, 0), WHITE);
    stage.world().get_mut::<Sprite>(cover).unwrap().z = 2.0;
    assert_eq!(stage.draw().at(0, 0), RED);
}

#[test]
#[ignore = "needs a GPU"]
fn drawings_go_over_entities_of_the_same_z_only() {
    let mut stage = Stage::new(4, 2);
    let (red, green) = (stage.square(2, RED), stage.square(4, GREEN));
    stage.put(1.0, 1.0, (red,));
    stage.put(3.0, 1.0, (red.z(1.0),));
    stage.show(move |present| present.draw(green, vec2(2.0, 1.0)));
    stage.draw().expect(0, |x, _| if x < 2 { GREEN } else { RED });
}

#[test]
#[ignore = "needs a GPU"]
fn what_is_on_screen_ignores_the_camera_and_covers_the_world() {
    let mut stage = Stage::new(6, 2);
    let (red, green, blue) = (stage.square(2, RED), stage.square(2, GREEN), stage.square(9, BLUE));
    stage.put(1.0, 1.0, (red.z(-5.0), OnScreen));
    stage.put(900.0, 900.0, (blue.z(5.0), Camera::default().zoom(2.0), Rotation(1.0)));
    stage.show(move |present| present.draw_on_screen(green.z(-9.0), vec2(2.0, 1.0)));
    stage.draw().expect(0, |x, _| [RED, RED, GREEN, BLUE, BLUE, BLUE][x as usize]);
}

#[test]
#[ignore = "needs a GPU"]
fn what_is_disabled_is_not_drawn() {
    let mut stage = Stage::new(2, 2);
    let sprite = stage.square(2, RED);
    let group = stage.world().spawn_disabled((Position(Vec2::ONE),));
    stage.world().spawn_child(group, (sprite,));
    stage.world().spawn_child(group, (Shape::rect(Vec2::splat(4.0)).z(-1.0),));
    stage.world().spawn_child(group, (Text::new("█").z(-2.0),));
    assert_eq!(stage.draw().at(0, 0), BLACK);
    stage.world().enable(group);
    assert_eq!(stage.draw().at(0, 0), RED);
}
