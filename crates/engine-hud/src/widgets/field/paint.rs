//! Draws a field, scrolls it to its caret, and tells the host where that is.

use std::ops::Range;
use std::{fmt, mem};

use engine_core::{Name, Phrase, Rect, Text, TextEntry, Vec2, vec2};
use unicode_segmentation::UnicodeSegmentation;

use super::Editor;
use super::draft::reads_leftward;
use crate::Canvas;

/// Of the caret and of the line under what is composed, in text sizes.
const THICKNESS: f32 = 0.1;
/// The caret shows for the first part of each second.
const BLINK: f32 = 0.6;
const DOT: &str = "•";

pub(super) fn paint(canvas: &mut Canvas<'_, '_>, placeholder: &Name) {
    let mut editor = mem::take(canvas.state::<Editor>());
    editor.paint(canvas, placeholder);
    *canvas.state() = editor;
}

impl Editor {
    fn paint(&mut self, canvas: &mut Canvas<'_, '_>, placeholder: &Name) {
        let (inner, lettering) = (canvas.inner(), canvas.item.lettering);
        let (is_editing, is_composing) = (self.original.is_some(), !self.composed.0.is_empty());
        let (marked, caret) = self.show();
        let mut text = Text::new(self.drawn()).size(lettering.size).anchor(Vec2::ZERO);
        text.font = lettering.font;
        self.carets.clear();
        self.carets.extend(canvas.present.carets(&text).iter().map(|it| (it.0, it.1.x)));
        if self.draft.is_masked {
            let bytes = self.shown.grapheme_indices(true).map(|it| it.0).chain([self.shown.len()]);
            self.carets.iter_mut().zip(bytes).for_each(|(caret, byte)| caret.0 = byte);
        }
        let caret = self.carets.iter().rfind(|it| it.0 <= caret).map_or(0.0, |it| it.1);
        let size = canvas.present.measure(&text);
        self.scroll(size.x, inner.size().x, is_editing.then_some(caret));

        if is_editing {
            canvas.outline(canvas.rect(), canvas.look.radius, 2.0, canvas.accent());
        }
        let (thickness, rect) = (THICKNESS * lettering.size, canvas.rect());
        let min = vec2(inner.min.x - thickness, rect.min.y);
        let max = vec2(inner.max.x + thickness, rect.max.y);
        let outer = canvas.clip.unwrap_or(rect);
        let min = min.max(outer.min);
        canvas.clip = Some(Rect { min, max: max.min(outer.max).max(min) });

        let corner = vec2(inner.min.x + self.shift, inner.center().y - size.y / 2.0);
        let strip = |span: Range<f32>, top: f32| Rect {
            min: corner + vec2(span.start, top),
            max: corner + vec2(span.end, size.y),
        };
        if is_editing {
            let (top, color) = match is_composing {
                true => (size.y - thickness, canvas.color()),
                false => (0.0, canvas.accent().opacity(0.4)),
            };
            self.each_span(marked, |span| canvas.fill(strip(span, top), 0.0, color));
        }
        if self.shown.is_empty() {
            let side = f32::from(reads_leftward(placeholder));
            text.content = placeholder.into();
            let hint = text.color(canvas.color().opacity(0.4)).anchor(vec2(side, 0.0));
            canvas.draw(hint, vec2(inner.min.x + side * inner.size().x, corner.y));
        } else {
            canvas.draw(text.color(canvas.color()), corner);
        }
        if is_editing {
            let caret = strip(caret - thickness / 2.0..caret + thickness / 2.0, 0.0);
            if (canvas.item.kept.age - self.touched).fract() < BLINK {
                canvas.fill(caret, 0.0, canvas.color());
            }
            // In every frame, since the host ends text entry at a load or a rewind.
            canvas.present.outbox.send(TextEntry::on(canvas.view.rect_to_screen(caret)));
        }
    }

    /// Brings `shown` up to date. Returns its bytes that are selected or composed, and its caret.
    fn show(&mut self) -> (Range<usize>, usize) {
        let (text, (composed, cursor)) = (&self.draft.text, &self.composed);
        let selection @ Range { start, end } = self.draft.selection();
        let (middle, caret) = match composed.is_empty() {
            true => (&text[selection], self.draft.caret),
            false => (composed.as_str(), start + cursor),
        };
        let (before, after) = (&text[..start], &text[end..]);
        let rest = self.shown.strip_prefix(before).and_then(|rest| rest.strip_prefix(middle));
        if rest != Some(after) {
            self.shown = Phrase::from(format_args!("{before}{middle}{after}"));
        }
        (start..start + middle.len(), caret)
    }

    fn drawn(&mut self) -> &Phrase {
        if !self.draft.is_masked {
            return &self.shown;
        }
        let count = self.shown.graphemes(true).count();
        if self.dots.len() != count * DOT.len() {
            let dots = fmt::from_fn(|f| (0..count).try_for_each(|_| f.write_str(DOT)));
            self.dots = Phrase::from(format_args!("{dots}"));
        }
        &self.dots
    }

    /// Text lies at the side that it is read from, unless the caret would then be out of view.
    fn scroll(&mut self, width: f32, room: f32, caret: Option<f32>) {
        // Spaces at the end may hang beyond the measure.
        let (left, right) =
            self.carets.iter().fold((0.0, width), |(min, max), it| (it.1.min(min), it.1.max(max)));
        let (flush_left, flush_right) = (-left, room - right);
        self.shift = match caret.filter(|_| right - left > room) {
            Some(at) => self.shift.min(room - at).max(-at).min(flush_left).max(flush_right),
            None if !self.draft.is_masked && reads_leftward(&self.shown) => flush_right,
            None => flush_left,
        };
    }

    /// Where some bytes lie, from the text's left. In mixed directions they are in several pieces.
    fn each_span(&self, bytes: Range<usize>, mut draw: impl FnMut(Range<f32>)) {
        let count = self.carets.len().saturating_sub(1);
        let x = |index: usize| self.carets[index].1;
        let goes_back = |at: usize| at < count && (x(at + 1) - x(at)) * (x(count) - x(0)) < 0.0;
        // A run against the line's direction has its first and last carets changed over, as each
        // stays beside the text around it.
        let edge = |at: usize, is_start: bool| match is_start {
            true if !goes_back(at) && goes_back(at + 1) => {
                (at + 1..count).find(|&at| !goes_back(at)).map_or(count, |last| last + 1)
            }
            false if !goes_back(at) && at > 0 && goes_back(at - 1) => {
                (0..at).rfind(|&at| !goes_back(at)).unwrap_or(0)
            }
            _ => at + usize::from(!is_start),
        };
        let mut piece: Option<Range<f32>> = None;
        for at in (0..count).filter(|&at| bytes.contains(&self.carets[at].0)) {
            let (from, to) = (x(edge(at, true)), x(edge(at, false)));
            let span = from.min(to)..from.max(to);
            piece = Some(match piece {
                Some(it) if span.start <= it.end && it.start <= span.end => {
                    it.start.min(span.start)..it.end.max(span.end)
                }
                other => {
                    other.into_iter().for_each(&mut draw);
                    span
                }
            });
        }
        piece.into_iter().for_each(draw);
    }
}
