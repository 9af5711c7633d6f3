//! Animations, as clips.

use std::collections::{BTreeMap, BTreeSet};
use std::sync::Arc;

use engine_core::{Interpolation, ModelAsset, Name, Property, Track};
use gltf::json::animation::{self, Animation, Channel};
use gltf::json::validation::Checked::Valid;

use super::nodes::Tree;
use super::{Source, label};
use crate::Error;

/// The times that have been read, by accessor. The tracks of a clip mostly share theirs.
type Times = BTreeMap<usize, Arc<[f32]>>;

pub(super) fn add_clips(source: &Source, tree: &Tree, model: &mut ModelAsset) -> Result<(), Error> {
    let (mut times, mut names) = (Times::new(), BTreeSet::new());
    for (index, animation) in source.root.animations.iter().enumerate() {
        let (whole, mut tracks) = (label("animation", index, &animation.name), Vec::new());
        for (place, channel) in animation.channels.iter().enumerate() {
            let at = format!("{whole}, channel {place}");
            tracks.extend(track(source, tree, &at, animation, channel, &mut times)?);
        }
        // Each has to be playable by a name of its own.
        let given = animation.name.clone().filter(|name| !name.is_empty());
        let mut name = given.unwrap_or_else(|| index.to_string());
        while !names.insert(name.clone()) {
            name = format!("{name}.{index}");
        }
        model.add_clip(Name::new(&name), tracks).map_err(|why| source.damaged(&whole, why))?;
    }
    Ok(())
}

fn track(
    source: &Source,
    tree: &Tree,
    at: &str,
    animation: &Animation,
    channel: &Channel,
    known: &mut Times,
) -> Result<Option<Track>, Error> {
    let (property, width) = match channel.target.path {
        Valid(animation::Property::Translation) => (Property::Position, 3),
        Valid(animation::Property::Rotation) => (Property::Rotation, 4),
        Valid(animation::Property::Scale) => (Property::Scale, 3),
        _ => {
            source
                .warn(format_args!("{at} moves morph weights, or something else that is ignored."));
            return Ok(None);
        }
    };
    let (index, count) = (channel.sampler.value(), animation.samplers.len());
    let sampler = animation.samplers.get(index).ok_or_else(|| {
        source.damaged(at, format_args!("sampler {index} is out of range: there are {count}."))
    })?;
    let interpolation = match sampler.interpolation {
        Valid(animation::Interpolation::Step) => Interpolation::Step,
        Valid(animation::Interpolation::Linear) => Interpolation::Linear,
        Valid(animation::Interpolation::CubicSpline) => Interpolation::Cubic,
        _ => return Err(source.damaged(at, "its `interpolation` is none that glTF has.")),
    };
    let times = match known.get(&sampler.input.value()) {
        Some(times) => times.clone(),
        None => source.numbers(at, sampler.input, &[1], false)?.0.into(),
    };
    known.insert(sampler.input.value(), times.clone());
    let (values, _) =
        source.numbers(at, sampler.output, &[width], property == Property::Rotation)?;
    let node = tree.place(source, at, channel.target.node)?;
    let track = Track::new(node, property, interpolation, times, values);
    track.map(Some).map_err(|why| source.damaged(at, why))
}
