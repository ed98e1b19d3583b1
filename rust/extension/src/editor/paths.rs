//! Drawing the paths and slots on the editor's overlay.

use std::f32::consts::TAU;

use glam::{Affine2, Vec2};
use godot::classes::Control;

use super::preview_sim::RATE;
use super::previews::{Preview, ScenePreviews};
use crate::runtime::prelude::*;

pub const MOTION: Color = Color::from_rgb(0.36, 0.85, 1.0);
pub const FORMATION: Color = Color::from_rgb(1.0, 0.76, 0.3);
const SHOTS: Color = Color::from_rgb(1.0, 0.48, 0.7);
const STOP: Color = Color::from_rgb(1.0, 0.42, 0.36);
const TURN: Color = Color::from_rgb(0.5, 0.95, 0.55);

/// A point is left out if that moves the line by less than about this, px.
const TOLERANCE: f32 = 0.25;

pub fn draw(overlay: &mut Gd<Control>, previews: &ScenePreviews, ui_scale: f32) {
    let mut pen = PathPainter {
        view: Rect2::new(Vector2::ZERO, overlay.get_size()),
        overlay,
        ui_scale,
        to_screen: Affine2::IDENTITY,
        ends: Vec::new(),
        colors: Vec::new(),
    };
    for is_selected in [false, true] {
        for previewed in &previews.nodes {
            if let Some(preview) = previewed
                .preview
                .as_ref()
                .filter(|_| previewed.is_shown && previewed.is_selected == is_selected)
            {
                pen.to_screen = previewed.to_screen();
                pen.preview(preview, is_selected);
            }
        }
        pen.flush();
    }
}

struct PathPainter<'a> {
    overlay: &'a mut Gd<Control>,
    view: Rect2,
    ui_scale: f32,
    to_screen: Affine2,
    /// The thin lines of all nodes go to the engine in one call.
    ends: Vec<Vector2>,
    colors: Vec<Color>,
}

impl PathPainter<'_> {
    fn preview(&mut self, preview: &Preview, is_selected: bool) {
        let Preview {
            plan, sim, trails, ..
        } = preview;
        let faint = if is_selected { 0.8 } else { 0.55 };
        for (order, member) in sim.formation.members.iter().enumerate() {
            // Two show both streams of an entry.
            if is_selected || order < 2 && member.first_step > 0 {
                let positions = member.track.positions().skip(member.first_step);
                self.thin_line(positions, FORMATION.with_alpha(0.55));
            }
        }
        for &slot in &sim.formation.slots {
            self.ring(slot, 9.0, FORMATION.with_alpha(faint + 0.2));
        }
        if plan.boat.is_some() {
            self.manoeuvres(trails, is_selected);
        } else {
            for trail in trails {
                self.thin_line(trail.iter().copied(), SHOTS.with_alpha(faint));
            }
        }
        if plan.is_driven() && is_selected {
            self.bold_line(&sim.track.positions().collect::<Vec<_>>(), MOTION);
        } else if plan.is_driven() {
            self.thin_line(sim.track.positions(), MOTION.with_alpha(0.85));
        }
    }

    /// A boat's stop, with a ring where it comes to rest, and its turns.
    fn manoeuvres(&mut self, trails: &[Vec<Vec2>], is_selected: bool) {
        for (trail, color) in trails.iter().zip([STOP, TURN, TURN]) {
            match is_selected {
                true => self.bold_line(trail, color),
                false => self.thin_line(trail.iter().copied(), color.with_alpha(0.55)),
            }
        }
        if let Some(&rest) = trails.first().and_then(|stop| stop.last()) {
            self.ring(rest, 7.0, STOP);
        }
    }

    /// The line on screen, without the points that add nothing, fading towards its end.
    fn trace(&self, line: impl Iterator<Item = Vec2>, color: Color) -> Vec<(Vector2, Color)> {
        let points: Vec<_> = line
            .map(|point| self.to_screen.transform_point2(point))
            .collect();
        let mut kept = Vec::new();
        let mut anchor = Vec2::INFINITY;
        for (index, &point) in points.iter().enumerate() {
            let is_needed = index == 0
                || points.get(index + 1).is_none_or(|&next| {
                    let (so_far, ahead) = (point - anchor, next - point);
                    // The chord's miss grows with both its length and the turn since its start.
                    let miss = so_far.perp_dot(ahead.normalize_or_zero()).abs() / 4.0;
                    miss > TOLERANCE || so_far.dot(ahead) < 0.0 || index % RATE as usize == 0
                });
            if is_needed && point.is_finite() {
                anchor = point;
                let fade = 1.0 - 0.7 * index as f32 / points.len() as f32;
                kept.push((point.engine(), color.with_alpha(color.a * fade)));
            }
        }
        kept
    }

    fn thin_line(&mut self, line: impl Iterator<Item = Vec2>, color: Color) {
        for pair in self.trace(line, color).windows(2) {
            self.segment(pair[0].0, pair[1].0, pair[0].1);
        }
    }

    fn segment(&mut self, from: Vector2, to: Vector2, color: Color) {
        if self
            .view
            .intersects(Rect2::new(from, Vector2::ZERO).expand(to))
        {
            self.ends.extend([from, to]);
            self.colors.push(color);
        }
    }

    /// With a dot for each second.
    fn bold_line(&mut self, line: &[Vec2], color: Color) {
        let mut traced = self.trace(line.iter().copied(), color);
        traced.dedup_by(|a, b| a.0.distance_to(b.0) < 0.1);
        if traced.len() < 2 {
            return;
        }
        let points = traced.iter().map(|(point, _)| *point).collect();
        let colors = traced.iter().map(|(_, color)| *color).collect();
        self.overlay
            .draw_polyline_colors_ex(&points, &colors)
            .width(1.5 * self.ui_scale)
            .antialiased(true)
            .done();
        for &second in line.iter().step_by(RATE as usize).skip(1) {
            let place = self.to_screen.transform_point2(second).engine();
            self.overlay
                .draw_circle_ex(place, 3.0 * self.ui_scale, color)
                .antialiased(true)
                .done();
        }
    }

    fn ring(&mut self, centre: Vec2, radius: f32, color: Color) {
        const SIDES: usize = 16;
        let (centre, radius) = (
            self.to_screen.transform_point2(centre),
            radius * self.ui_scale,
        );
        let corner = |index| {
            (centre + Vec2::from_angle(index as f32 * TAU / SIDES as f32) * radius).engine()
        };
        (0..SIDES).for_each(|index| self.segment(corner(index), corner(index + 1), color));
    }

    fn flush(&mut self) {
        if !self.ends.is_empty() {
            let (ends, colors) = (
                self.ends.drain(..).collect(),
                self.colors.drain(..).collect(),
            );
            self.overlay.draw_multiline_colors(&ends, &colors);
        }
    }
}
