//! Shapes that move as one.

use std::ops::Range;

use glam::{Affine2, Mat2, Vec2};

use super::piece::Piece;
use super::{Bounds, Shape};
use crate::lanes::Vec2x4;

/// A place and a direction, with no scale, so that circles stay circles in its frame.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(super) struct Pose {
    origin: Vec2,
    x_axis: Vec2,
}

impl Pose {
    pub const IDENTITY: Self = Self {
        origin: Vec2::ZERO,
        x_axis: Vec2::X,
    };

    /// Splits a transform into a pose, and the scale and skew that come before it.
    fn split(transform: Affine2) -> (Self, Mat2) {
        let pose = Self {
            origin: transform.translation,
            x_axis: transform.x_axis.normalize_or(Vec2::X),
        };
        let [x, y] = [transform.x_axis, transform.y_axis].map(|axis| pose.unturn().rotate(axis));
        (pose, Mat2::from_cols(x, y))
    }

    #[inline(always)]
    fn unturn(self) -> Vec2 {
        Vec2::new(self.x_axis.x, -self.x_axis.y)
    }

    #[inline(always)]
    pub fn to_local(self, point: Vec2) -> Vec2 {
        self.unturn().rotate(point - self.origin)
    }

    #[inline(always)]
    pub fn each_to_local(self, points: Vec2x4) -> Vec2x4 {
        Vec2x4::splat(self.unturn()).rotate(points - Vec2x4::splat(self.origin))
    }

    pub fn to_world(self, point: Vec2) -> Vec2 {
        self.origin + self.turn(point)
    }

    pub fn turn(self, direction: Vec2) -> Vec2 {
        self.x_axis.rotate(direction)
    }

    pub fn towards(self, other: Self, fraction: f32) -> Self {
        if fraction >= 1.0 {
            return other;
        }
        let x_axis = if self.x_axis == other.x_axis {
            self.x_axis
        } else {
            Vec2::from_angle(self.x_axis.angle_to(other.x_axis) * fraction).rotate(self.x_axis)
        };
        Self {
            origin: self.origin + (other.origin - self.origin) * fraction,
            x_axis,
        }
    }

    fn enclose(self, local: Bounds) -> Bounds {
        let (centre, half) = (self.to_world(local.centre()), local.size() / 2.0);
        let half = self.x_axis.abs() * half.x + self.x_axis.perp().abs() * half.y;
        Bounds::between(centre - half, centre + half)
    }
}

/// A shape in a part.
#[derive(Clone, Debug)]
pub struct TaggedShape {
    /// Any number, by which it can be taken out again.
    pub tag: u64,
    /// Its geometry.
    pub shape: Shape,
    /// Its place in the part.
    pub transform: Affine2,
}

impl From<Shape> for TaggedShape {
    fn from(shape: Shape) -> Self {
        Self {
            tag: 0,
            shape,
            transform: Affine2::IDENTITY,
        }
    }
}

#[derive(Debug)]
pub(super) struct Part {
    pub owner: u64,
    /// In the frame of the poses below, with the scale already applied.
    pub pieces: Vec<Piece>,
    /// Where it is at the start and the end of the stretch of the tick that is being tested.
    pub window: [Pose; 2],
    pub moving: bool,
    /// Its items, while it is in the grid that is seldom rebuilt.
    pub settled: Option<Range<usize>>,
    pub changed_at: u64,
    tick: [Pose; 2],
    shapes: Vec<TaggedShape>,
    /// The tag of the shape that each piece came from.
    pub tags: Vec<u64>,
    stretch: Mat2,
}

impl Part {
    pub fn new(owner: u64, shapes: Vec<TaggedShape>, transform: Affine2) -> Self {
        let (pose, stretch) = Pose::split(transform);
        let mut part = Self {
            owner,
            pieces: Vec::new(),
            window: [pose; 2],
            moving: false,
            settled: None,
            changed_at: 0,
            tick: [pose; 2],
            shapes,
            tags: Vec::new(),
            stretch,
        };
        part.cut_from(0);
        part
    }

    fn cut_from(&mut self, first: usize) {
        for tagged in &self.shapes[first..] {
            let transform = Affine2::from_mat2(self.stretch) * tagged.transform;
            Piece::cut(&tagged.shape, transform, &mut self.pieces);
            self.tags.resize(self.pieces.len(), tagged.tag);
        }
    }

    pub fn edit(&mut self, is_removed: impl Fn(u64) -> bool, added: Vec<TaggedShape>) {
        let mut tags = self.tags.iter();
        self.pieces
            .retain(|_| tags.next().is_some_and(|&tag| !is_removed(tag)));
        self.tags.retain(|&tag| !is_removed(tag));
        self.shapes.retain(|shape| !is_removed(shape.tag));
        let first = self.shapes.len();
        self.shapes.extend(added);
        self.cut_from(first);
    }

    /// Sets where this tick ends. Returns whether the pieces changed too.
    pub fn move_to(&mut self, transform: Affine2, longest_sweep: f32) -> bool {
        let (to, stretch) = Pose::split(transform);
        let from = &mut self.tick[0];
        let mirrored = stretch.determinant() * self.stretch.determinant() < 0.0;
        if from.origin.distance(to.origin) > longest_sweep {
            *from = to;
        } else if mirrored || from.x_axis.dot(to.x_axis) < 1e-3 {
            // A flip or a quarter turn in one tick is a change of facing, not a swing.
            from.x_axis = to.x_axis;
        }
        self.tick[1] = to;
        let stretched = !stretch.abs_diff_eq(self.stretch, 1e-5 * stretch.x_axis.x.max(1.0));
        if stretched {
            self.stretch = stretch;
            self.pieces.clear();
            self.tags.clear();
            self.cut_from(0);
        }
        stretched
    }

    pub fn set_window(&mut self, window: &Range<f32>) {
        let [from, to] = self.tick;
        self.window = [window.start, window.end].map(|fraction| from.towards(to, fraction));
        self.moving = from != to;
    }

    /// Makes the end of this tick the start of the next.
    pub fn rest(&mut self) {
        self.tick[0] = self.tick[1];
        self.window = self.tick;
        self.moving = false;
    }

    /// A box round all that `local` passes over in the window.
    pub fn swept_bounds(&self, local: Bounds) -> Bounds {
        let [start, end] = self.window;
        let bounds = start.enclose(local).union(end.enclose(local));
        if start.x_axis == end.x_axis {
            return bounds;
        }
        // A swing bulges past both of its ends, and a test's straight line cuts its corner.
        let arm = local.min.abs().max(local.max.abs()).length();
        let bulge = 1.0 / start.x_axis.midpoint(end.x_axis).length() - 1.0;
        bounds.grown(arm * bulge)
    }
}
