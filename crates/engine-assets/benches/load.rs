//! Decoding a megatexel, from bytes in memory to an upright image.

use criterion::{Criterion, Throughput};
use engine_assets::Assets;
use engine_core::Image;

const SIDE: u32 = 1024;
/// EXIF whose one field asks for a quarter turn.
const TURNED: &[u8] = b"II*\0\x08\0\0\0\x01\0\x12\x01\x03\0\x01\0\0\0\x06\0\0\0";

fn png(rgba: &[u8], exif: Option<&'static [u8]>) -> Vec<u8> {
    let mut info = png::Info::with_size(SIDE, SIDE);
    (info.color_type, info.exif_metadata) = (png::ColorType::Rgba, exif.map(Into::into));
    let mut bytes = Vec::new();
    let encoder = png::Encoder::with_info(&mut bytes, info).unwrap();
    encoder.write_header().unwrap().write_image_data(rgba).unwrap();
    bytes
}

fn main() {
    let texel = |x: u32, y: u32| [x, y, x ^ y, (x + y) / 8].map(|channel| channel as u8);
    let rgba: Vec<_> = (0..SIDE * SIDE).flat_map(|at| texel(at % SIDE, at / SIDE)).collect();
    let files = [
        ("png", png(&rgba, None)),
        ("png_turned", png(&rgba, Some(TURNED))),
        ("qoi", qoi::encode_to_vec(&rgba, SIDE, SIDE).unwrap()),
    ];
    let mut criterion = Criterion::default().configure_from_args();
    let mut group = criterion.benchmark_group("load");
    group.throughput(Throughput::Elements((SIDE * SIDE).into()));
    for (name, bytes) in files {
        let bytes: &[u8] = bytes.leak();
        let load =
            || Assets::in_folder(".").with_bytes(name, bytes).load::<Image>(name).wait().unwrap();
        group.bench_function(name, |bencher| bencher.iter(load));
    }
    group.finish();
    criterion.final_summary();
}
