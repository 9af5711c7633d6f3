//! Text into one quad for each glyph.

use engine_core::{Text, Vec2, vec2};

use super::Packer;
use super::pose::Pose;
use super::problem::{Problem, Rule};
use super::sprite::bytes;
use crate::font::{LINE_HEIGHT, Pen};
use crate::layer::{Kind, Quad};

/// No glyph reaches further than this from its pen, in ems.
const GLYPH_REACH: f32 = 2.0;

impl Packer<'_> {
    /// Lengths here are in ems, from the anchor.
    pub(super) fn text(&mut self, text: &Text, pose: Pose) -> Option<()> {
        let pose = self.check_pose(pose, text.z)?;
        self.require(&pose, "font size", text.size, Rule::NotNegative)?;
        self.require(&pose, "anchor", text.anchor, Rule::Finite)?;

        let lines = text.content.split('\n');
        let top = -text.anchor.y * lines.clone().count() as f32 * LINE_HEIGHT;
        for (number, line) in lines.enumerate() {
            let baseline = top + number as f32 * LINE_HEIGHT + self.font.baseline();
            // A bound on its width spares a line that is far out of view from being measured.
            let widest = line.len() as f32 * GLYPH_REACH * ((text.anchor.x - 0.5).abs() + 0.5);
            if self.in_view(&pose, (vec2(widest, baseline.abs()) + GLYPH_REACH) * text.size) {
                let left = -text.anchor.x * self.font.width(line);
                self.line(line, vec2(left, baseline), text, &pose)?;
            }
        }
        Some(())
    }

    fn line(&mut self, line: &str, start: Vec2, text: &Text, pose: &Pose) -> Option<()> {
        let mut pen = Pen::default();
        for character in line.chars() {
            let Some((glyph, x)) = self.font.advance(&mut pen, character) else { continue };
            if glyph.is_missing() {
                self.report(Problem::NoGlyph(character));
            }
            let before = self.records.len();
            let Some(first) = self.font.records(glyph, self.records) else { continue };
            if !self.records_fit(before) {
                self.font.start_frame();
                return None;
            }
            let quad = Quad {
                color: bytes(text.color),
                source: Kind::Glyph.at(first) | self.space,
                ..pose.quad(Vec2::splat(text.size), -(start + vec2(x, 0.0)))
            };
            self.push(quad, text.z);
        }
        Some(())
    }
}
