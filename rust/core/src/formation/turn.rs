//! Flying to a point by a turn and a straight line: a Dubins path whose last heading is free.

use std::f32::consts::TAU;

use glam::Vec2;

use crate::math::trig;
use crate::motion::{Blend, Offset};

/// An arc from a start, and then its tangent to a goal.
#[derive(Clone, Copy, Debug)]
pub(super) struct TurnAndLine {
    centre: Vec2,
    radius: f32,
    /// From the centre to the start, of length 1.
    radial: Vec2,
    /// 1 turns clockwise, and -1 anticlockwise.
    side: f32,
    arc_length: f32,
    line_length: f32,
}

impl TurnAndLine {
    /// The turn is tighter than `radius` if the goal would lie inside it.
    pub fn new(start: Vec2, heading: Vec2, goal: Vec2, radius: f32) -> Self {
        let way = goal - start;
        let heading = heading.normalize_or(way.normalize_or(Vec2::X));
        let side = heading.perp_dot(way).signum();
        let radius = radius.min(0.4 * way.length()).max(1e-3);
        let radial = -heading.perp() * side;
        let circle = Self {
            centre: start - radial * radius,
            radius,
            radial,
            side,
            arc_length: 0.0,
            line_length: 0.0,
        };
        circle.aimed_at(goal).unwrap_or(circle)
    }

    /// The same turn with another goal, unless that lies inside it.
    pub fn aimed_at(self, goal: Vec2) -> Option<Self> {
        let way = goal - self.centre;
        let squared = way.length_squared() - self.radius * self.radius;
        let line_length = (squared > 0.0).then(|| squared.sqrt())?;
        let exit = way.rotate(Vec2::new(self.radius, -self.side * line_length));
        let turn = trig::angle_of(Vec2::new(self.radial.dot(exit), self.radial.perp_dot(exit)))
            * self.side;
        // A goal that is dead ahead must not round to a whole lap.
        let turn = if turn < -1e-3 {
            turn + TAU
        } else {
            turn.max(0.0)
        };
        Some(Self {
            arc_length: turn * self.radius,
            line_length,
            ..self
        })
    }

    pub fn arc_length(&self) -> f32 {
        self.arc_length
    }

    pub fn length(&self) -> f32 {
        self.arc_length + self.line_length
    }

    /// The point at `distance` from the start, and the direction there.
    pub fn at(&self, distance: f32) -> (Vec2, Vec2) {
        let on_arc = distance.min(self.arc_length);
        let radial = trig::direction(self.side * on_arc / self.radius).rotate(self.radial);
        let direction = radial.perp() * self.side;
        let point = self.centre + radial * self.radius + direction * (distance - on_arc);
        (point, direction)
    }
}

/// A flight that comes to rest at the origin.
#[derive(Clone, Copy, Debug)]
pub(super) struct Approach {
    path: TurnAndLine,
    /// Its x is the distance that is left.
    left: Blend,
}

impl Approach {
    /// From `start`, at about `speed` px/s.
    pub fn new(start: Offset, speed: f32, radius: f32) -> Self {
        let path = TurnAndLine::new(start.position, start.velocity, Vec2::ZERO, radius);
        let (length, first_speed) = (path.length(), start.velocity.length());
        // In this time the cubic is never faster than the greater speed, and never overshoots.
        let duration = 1.5 * length / speed.max(first_speed);
        Self {
            path,
            left: Blend::new(Vec2::X * length, Vec2::NEG_X * first_speed, duration),
        }
    }

    /// `None` once it is there.
    pub fn advance(&mut self, dt: f32) -> Option<Offset> {
        let left = self.left.advance(dt);
        let (position, direction) = self.path.at(self.path.length() - left.position.x);
        (left.position.x > 0.0).then_some(Offset {
            position,
            velocity: direction * -left.velocity.x,
        })
    }
}
