use engine_core::*;
use engine_world::Noise;

fn points(around: f32) -> impl Iterator<Item = Vec3> {
    let mut rng = Rng::new(0);
    (0..20_000).map(move |_| (vec3(rng.unit(), rng.unit(), rng.unit()) - 0.5) * 20_000.0 + around)
}

fn mean(values: impl Iterator<Item = f32>) -> f32 {
    values.sum::<f32>() / 20_000.0
}

#[test]
fn it_is_smooth_balanced_and_unlike_another_seeds_near_the_origin_and_far_from_it() {
    let [noise, other] = [1, 2].map(|seed| Noise::new(Rng::new(seed), 100.0));
    let samplers: [fn(&Noise, Vec3) -> f32; 2] = [|it, at| it.at(at.truncate()), Noise::at3];
    for (around, sample) in
        [0.0, -3e6].into_iter().flat_map(|it| samplers.map(|sample| (it, sample)))
    {
        let alike = |with: &Noise, shift: Vec3| {
            mean(points(around).map(|at| sample(&noise, at) * sample(with, at + shift)))
        };
        let power = alike(&noise, Vec3::ZERO);
        assert!((0.04..0.15).contains(&power), "{power}");
        assert!(mean(points(around).map(|at| sample(&noise, at))).abs() < 0.01);
        assert!(
            points(around).all(|at| (sample(&noise, at) - sample(&noise, at + 0.5)).abs() < 0.03)
        );
        for unlike in [
            alike(&other, Vec3::ZERO),
            alike(&noise, Vec3::X * 300.0),
            alike(&noise, Vec3::Y * 25_600.0),
        ] {
            assert!(unlike.abs() < 0.05 * power, "{unlike}");
        }
    }
}

#[test]
fn octaves_add_detail_and_odd_input_stays_in_range() {
    let noise = Noise::new(Rng::new(1), 100.0);
    let jaggedness =
        |noise: Noise| mean(points(0.0).map(|at| (noise.at3(at) - noise.at3(at + 0.1)).abs()));
    assert!(jaggedness(noise.octaves(6).roughness(0.8)) > 3.0 * jaggedness(noise));
    assert_eq!(noise.octaves(6).roughness(0.0).at(Vec2::ONE), noise.octaves(0).at(Vec2::ONE));
    assert_eq!([Vec2::NAN, Vec2::INFINITY].map(|at| noise.at(at)), [0.0; 2]);
    assert!(noise.octaves(255).at(Vec2::MAX).abs() <= 1.0);
}

#[test]
fn scattering_is_even_and_says_nothing_of_the_next_cell() {
    let (noise, mut counts) = (Noise::new(Rng::new(1), 1.0), [0; 16]);
    for cell in (-80..80).flat_map(|x| (-50..50).map(move |y| ivec2(x, y))) {
        let [own, next] = [cell, cell + IVec2::Y].map(|it| (noise.scatter(it) * 4.0) as usize);
        counts[4 * own + next] += 1;
    }
    assert!(counts.iter().all(|count| (880..1120).contains(count)), "{counts:?}");
}
