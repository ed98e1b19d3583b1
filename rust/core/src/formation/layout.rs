//! Where a formation's slots are.

use std::f32::consts::TAU;

use glam::Vec2;

use crate::math::trig;

/// A formation's outline. Before it is turned, its front is towards +x.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub enum FormationShape {
    /// A row along x, centred.
    #[default]
    Line,
    /// A row along y, centred.
    Column,
    /// A leader at the origin, and pairs behind it to either side.
    V,
    /// A circle.
    Ring,
    /// Evenly along the edges of a regular polygon.
    Polygon,
    /// Rows and columns, centred.
    Grid,
    /// A leader at the origin, and the rest along the way it came.
    Snake,
}

/// A shape and its measurements.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Layout {
    /// The outline.
    pub shape: FormationShape,
    /// Between neighbours, px; not for rings and polygons.
    pub spacing: f32,
    /// Of a ring, or to a polygon's corners, px.
    pub radius: f32,
    /// Of a polygon, at least 3.
    pub sides: u32,
    /// Of a grid. Zero makes it as square as can be.
    pub columns: u32,
}

impl Default for Layout {
    fn default() -> Self {
        Self {
            shape: FormationShape::Line,
            spacing: 60.0,
            radius: 100.0,
            sides: 4,
            columns: 0,
        }
    }
}

impl Layout {
    /// Slot `index` of `count`, before any turn. A snake is given as if it had come straight.
    pub fn slot(&self, index: usize, count: usize) -> Vec2 {
        let centred =
            |index: usize, count: usize| (index as f32 - (count as f32 - 1.0) / 2.0) * self.spacing;
        let share = index as f32 / count as f32;
        match self.shape {
            FormationShape::Line => Vec2::X * centred(index, count),
            FormationShape::Column => Vec2::Y * centred(index, count),
            FormationShape::V => {
                let side = if index % 2 == 1 { -1.0 } else { 1.0 };
                Vec2::new(-1.0, side).normalize() * (index.div_ceil(2) as f32 * self.spacing)
            }
            FormationShape::Ring => trig::direction(share * TAU) * self.radius,
            FormationShape::Polygon => {
                let along = share * self.sides as f32;
                let corner = |number: f32| trig::direction(number / self.sides as f32 * TAU);
                corner(along.floor()).lerp(corner(along.floor() + 1.0), along.fract()) * self.radius
            }
            FormationShape::Grid => {
                let columns = match self.columns {
                    0 => (count - 1).isqrt() + 1,
                    columns => count.min(columns as usize),
                };
                Vec2::new(
                    centred(index % columns, columns),
                    centred(index / columns, count.div_ceil(columns)),
                )
            }
            FormationShape::Snake => Vec2::NEG_X * (index as f32 * self.spacing),
        }
    }

    /// Whether a change to `other` moves members to other slots, and does not just stretch them.
    pub(super) fn reshapes_into(&self, other: &Self) -> bool {
        (self.shape, self.sides, self.columns) != (other.shape, other.sides, other.columns)
    }
}
