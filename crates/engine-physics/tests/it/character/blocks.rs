//! Three dimensions.

use super::*;

/// A character of 0.5 by 2 by 0.5 m, so its feet are 1 m below its position.
#[derive(Clone, Debug, PartialEq, serde::Serialize, serde::Deserialize)]
pub(super) struct Room {
    pub(super) hero: Character3,
    pub(super) motor: Platformer,
    pub(super) position: Vec3,
    pub(super) velocity: Vec3,
    pub(super) blocks: Vec<Block>,
}

pub(super) fn between(min: [f32; 3], max: [f32; 3]) -> Block {
    Block::new(Vec3::from(min).midpoint(max.into()), Vec3::from(max) - Vec3::from(min))
}

fn floor() -> Block {
    between([-50.0, -1.0, -50.0], [50.0, 0.0, 50.0])
}

impl Room {
    pub(super) fn new(feet: Vec3, blocks: impl IntoIterator<Item = Block>) -> Self {
        let (hero, motor) = (Character3::new(vec3(0.5, 2.0, 0.5)), Platformer::in_meters());
        Self {
            hero,
            motor,
            position: feet + Vec3::Y,
            velocity: Vec3::ZERO,
            blocks: Vec::from_iter(blocks),
        }
    }

    fn step(&mut self) {
        self.hero.step(&mut self.position, &mut self.velocity, &self.blocks, DT).unwrap();
        self.blocks.iter_mut().for_each(|block| block.center += block.velocity * DT);
    }

    pub(super) fn go(&mut self, by: Vec3) {
        self.velocity = by * 60.0;
        self.step();
    }

    pub(super) fn drive(&mut self, ticks: u32) {
        for _ in 0..ticks {
            self.motor.drive3(&mut self.hero, &mut self.velocity, DT).unwrap();
            self.step();
        }
    }

    #[track_caller]
    fn assert_feet(&self, expected: Vec3, tolerance: f32) {
        let feet = self.position - Vec3::Y;
        assert!(feet.distance(expected) <= tolerance, "{feet} is not {expected} ± {tolerance}");
    }
}

#[test]
fn it_slides_into_a_corner_and_names_the_blocks() {
    let walls =
        [between([2.0, 0.0, -9.0], [3.0, 9.0, 9.0]), between([-9.0, 0.0, -6.0], [9.0, 9.0, -5.0])];
    let roof = between([-9.0, 4.0, -9.0], [9.0, 5.0, 9.0]);
    let mut room = Room::new(vec3(0.0, 1.0, 0.0), [floor(), walls[0], walls[1], roof]);
    let seen = |it: Option<Touching3>| it.map(|it| (it.other, it.normal));
    room.go(vec3(4.0, -3.0, -3.0));
    room.assert_feet(vec3(1.75, 0.0, -3.0), 1e-5);
    assert_eq!(room.velocity, vec3(0.0, 0.0, -180.0));
    assert_eq!(
        [room.hero.ground(), room.hero.wall()].map(seen),
        [Some((0, Vec3::Y)), Some((1, Vec3::NEG_X))]
    );
    room.go(vec3(1e6, 1e6, -1e6));
    room.assert_feet(vec3(1.75, 2.0, -4.75), 1e-5);
    assert_eq!((seen(room.hero.ceiling()), room.velocity), (Some((3, Vec3::NEG_Y)), Vec3::ZERO));
}

#[test]
fn it_crosses_the_joints_of_a_floor_and_a_wall_without_catching() {
    let cells = (0..100).map(|n| n as f32 * 0.16);
    let tiles = cells.flat_map(|x| {
        [[-0.16, -0.16], [-0.16, 0.0], [0.0, 0.25], [1.0, 0.25]].map(|[y, z]| {
            between([x, y, z], [x + 0.16, y + if z > 0.0 { 1.0 } else { 0.16 }, z + 0.16])
        })
    });
    let mut room = Room::new(Vec3::X, tiles);
    room.velocity.x = 1.2;
    for tick in 1..=600 {
        room.velocity += vec3(0.0, -6.0, 6.0) * DT;
        room.step();
        room.assert_feet(vec3(1.0 + 0.02 * tick as f32, 0.0, 0.0), 1e-3);
        assert_near(room.position.y, 1.0, 1e-4);
        assert_eq!(
            [room.hero.ground(), room.hero.wall()].map(|it| it.unwrap().normal),
            [Vec3::Y, Vec3::NEG_Z]
        );
    }
}

#[test]
fn it_takes_stairs_at_an_angle_and_is_stopped_by_a_higher_step() {
    let stairs =
        (1..=5).map(|n| between([n as f32 * 0.4, 0.0, -50.0], [9.0, n as f32 * 0.3, 50.0]));
    let too_high = between([5.0, 0.0, -50.0], [9.0, 1.82, 50.0]);
    let mut room = Room::new(Vec3::ZERO, stairs.chain([floor(), too_high]));
    for (way, end) in [(0.1, vec3(4.75, 1.5, 6.0)), (-0.1, vec3(-1.25, 0.0, 0.0))] {
        for _ in 0..60 {
            room.go(vec3(way, 0.0, way));
            assert!(room.hero.is_grounded());
        }
        room.assert_feet(end, 1e-3);
    }
}

#[test]
fn a_one_way_block_holds_only_feet_that_were_above_it_and_can_be_dropped_through() {
    for (peak, end) in [(0.98, 0.0), (1.01, 1.0)] {
        let shelves = [-2.0, 0.0].map(|x| between([x, 0.9, -2.0], [x + 2.0, 1.0, 2.0]).one_way());
        let mut room = Room::new(Vec3::ZERO, [floor(), shelves[0], shelves[1]]);
        room.motor = room.motor.jump_height(peak);
        for _ in 0..100 {
            room.motor.jump(false);
            room.drive(1);
            room.motor.jump(true);
            room.drive(50);
            room.assert_feet(Vec3::Y * end, 1e-4);
        }
        room.hero.drop_through();
        room.drive(60);
        room.assert_feet(Vec3::ZERO, 1e-4);
        room.go(Vec3::X * 5.0);
        room.go(Vec3::X * -10.0);
        room.assert_feet(Vec3::X * -5.0, 1e-4);
    }
}

#[test]
fn a_rising_block_catches_falling_feet() {
    let lift = between([-1.0, -1.2, -1.0], [1.0, -1.01, 1.0]).one_way().velocity(Vec3::Y * 2.4);
    let mut room = Room::new(Vec3::Y * -0.99, [lift]);
    room.go(Vec3::Y * -0.02);
    assert!(room.hero.is_grounded());
    room.assert_feet(Vec3::Y * -0.97, 1e-6);
}

#[test]
fn a_rider_keeps_its_place() {
    let lift = between([-1.0, -0.2, -1.0], [1.0, 0.0, 1.0]).velocity(vec3(1.8, -3.0, 1.2));
    let mut room = Room::new(Vec3::ZERO, [lift]);
    for tick in 1..=600 {
        room.drive(1);
        room.assert_feet(room.blocks[0].center + Vec3::Y * 0.1, 1e-4);
        assert!(room.hero.is_grounded());
        if tick % 60 == 0 {
            room.blocks[0].velocity *= -1.0;
        }
    }
}

#[test]
fn a_push_leaves_the_fall_alone_and_crushes_against_a_wall() {
    let ram = between([-2.0, -90.0, -9.0], [-1.0, 9.0, 9.0]).velocity(Vec3::X * 3.0);
    let mut pushed = Room::new(Vec3::ZERO, [ram, between([2.0, -90.0, -9.0], [2.002, 9.0, 9.0])]);
    let mut free = Room::new(Vec3::ZERO, []);
    for tick in 1..=54 {
        pushed.drive(1);
        free.drive(1);
        assert_eq!(pushed.velocity, free.velocity);
        let x = (0.05 * tick as f32 - 0.75).clamp(0.0, 1.75);
        pushed.assert_feet(free.position + vec3(x, -1.0, 0.0), 1e-3);
        assert_eq!(pushed.hero.is_crushed(), tick > 50);
    }
}

#[test]
fn it_digs_out_of_a_heap_of_blocks() {
    let heap = (0..1000).map(|n| {
        Block::new(vec3((n % 10) as f32, (n / 10 % 10) as f32, (n / 100) as f32), Vec3::ONE)
    });
    let mut room = Room::new(vec3(4.0, 3.0, 7.0), heap);
    room.go(Vec3::ZERO);
    room.assert_feet(vec3(4.0, 3.0, 9.75), 1e-4);
}

#[test]
fn the_motor_jumps_its_height_and_runs_no_faster_on_a_diagonal() {
    let mut room = Room::new(Vec3::ZERO, [floor()]);
    room.motor.run3(vec3(3.0, 9.0, -4.0));
    room.drive(30);
    room.motor.jump(true);
    room.drive(21);
    assert_near(room.position.y - 1.0, 1.2, 1e-4);
    assert!(room.velocity.with_y(0.0).distance(vec3(3.0, 0.0, -4.0)) < 1e-5);
}

#[test]
fn a_bad_number_is_named_and_changes_nothing() {
    type Spoiler = fn(&mut Room);
    let cases: [(Spoiler, &str); 4] = [
        (|room| room.blocks[1].size.y = -1.0, "in block 1, a part of the size is -1.0"),
        (
            |room| room.blocks[0].velocity.z = f32::INFINITY,
            "in block 0, a part of the velocity is inf",
        ),
        (|room| room.hero = room.hero.size(Vec3::ZERO), "a part of the size is 0.0"),
        (|room| room.position.x = 1e20, "a part of its position is 1e20"),
    ];
    for (spoil, message) in cases {
        let mut room = Room::new(Vec3::Y, [floor(), floor()]);
        room.velocity = Vec3::ONE;
        spoil(&mut room);
        let before = room.clone();
        let error = room.hero.step(&mut room.position, &mut room.velocity, &room.blocks, DT);
        assert!(error.as_ref().unwrap_err().to_string().contains(message), "{error:?}");
        assert_eq!(room, before);
    }
}
