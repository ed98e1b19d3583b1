//! How a rigid body is turned.
//!
//! The engine keeps a basis. In each tick it takes the angle from that, adds to it, and makes the
//! basis again (`integrate_velocities` in Godot 4.6.3's `godot_body_2d.cpp`). That costs ten times
//! the rest of a tick of flight, so it is followed only where the last bit matters.

use std::f32::consts::TAU;

use glam::{Mat2, Vec2};

#[derive(Clone, Copy, Debug)]
pub(super) struct Rotation {
    pub angle: f32,
    basis: Mat2,
    /// The angle that `basis` was made from.
    basis_angle: f32,
    /// Whether it rounds as the engine's does.
    pub is_exact: bool,
}

impl Rotation {
    /// `basis` is the engine's own for `angle`, if that is known.
    pub fn new(angle: f32, basis: Option<Mat2>, is_exact: bool) -> Self {
        Self {
            angle,
            basis: basis.unwrap_or_else(|| basis_at(angle)),
            basis_angle: if is_exact { f32::NAN } else { angle },
            is_exact,
        }
    }

    #[inline]
    pub fn basis(&mut self) -> Mat2 {
        if !self.is_exact && self.basis_angle != self.angle {
            (self.basis, self.basis_angle) = (basis_at(self.angle), self.angle);
        }
        self.basis
    }

    #[inline]
    pub fn turn(&mut self, by: f32) {
        self.angle += by;
        if self.is_exact && self.angle != self.basis_angle {
            (self.basis, self.basis_angle) = (basis_at(self.angle), self.angle);
            self.angle = self.basis.x_axis.to_angle();
        } else if self.angle.abs() > TAU {
            self.angle %= TAU;
        }
    }
}

#[inline]
fn basis_at(angle: f32) -> Mat2 {
    match angle {
        0.0 => Mat2::IDENTITY,
        _ => Mat2::from_cols(Vec2::from_angle(angle), Vec2::from_angle(angle).perp()),
    }
}
