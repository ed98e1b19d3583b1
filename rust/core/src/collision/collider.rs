//! Shapes that move as one.

use std::collections::BTreeMap;
use std::ops::Range;

use glam::{Affine2, Mat2, Vec2};

use super::bounded::BoundedShape;
use super::pose::Pose;
use super::{Tick, TickKind, WHOLE_TICK, WrapDetector};
use crate::geometry::{ConvexShape, Shape};

/// The body, area or tile map that a collider belongs to.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct Owner {
    /// Hits give this back.
    pub id: u64,
    /// It is not solid.
    pub is_area: bool,
    /// It is an enemy, or part of one.
    pub is_enemy: bool,
    /// For an area, the id of the owner that it is attached to, as a hurtbox is.
    pub host: Option<u64>,
    /// The id of the outermost formation that it is in.
    pub formation: Option<u64>,
}

impl From<u64> for Owner {
    fn from(id: u64) -> Self {
        Self {
            id,
            ..Self::default()
        }
    }
}

/// A shape in a collider.
#[derive(Clone, Debug)]
pub struct ColliderShape {
    /// Its geometry.
    pub shape: Shape,
    /// Its place in the collider.
    pub transform: Affine2,
    /// The physics layers that it is on.
    pub layers: u32,
    /// The only way in which it stops things, in its own coordinates.
    pub one_way: Option<Vec2>,
}

impl From<Shape> for ColliderShape {
    fn from(shape: Shape) -> Self {
        Self {
            shape,
            transform: Affine2::IDENTITY,
            layers: 1,
            one_way: None,
        }
    }
}

/// What a piece has from its shape.
#[derive(Clone, Copy, Debug)]
pub(super) struct Surface {
    /// None, once the piece is removed.
    pub layers: u32,
    /// The only way in which it stops things, in the collider's frame. Zero for every way.
    pub one_way: Vec2,
}

/// Shapes that are replaced together, and the pieces that were cut from them.
#[derive(Debug)]
struct ShapeGroup {
    shapes: Vec<ColliderShape>,
    pieces: Range<usize>,
}

/// How a collider stood at the last tick of one kind.
#[derive(Clone, Copy, Debug)]
struct LastTick {
    pose: Pose,
    is_mirrored: bool,
    wraps: WrapDetector,
    /// A tick has nothing to do while this is set and the collider's revision is this one.
    is_at_rest: bool,
    revision: u64,
}

#[derive(Debug)]
pub(super) struct Collider {
    pub owner: Owner,
    /// In the frame of its pose, with the scale already applied. A removed one keeps its place
    /// until all are cut again, so that an edit of a large tile map costs no more than of a small.
    pub pieces: Vec<BoundedShape>,
    pub surfaces: Vec<Surface>,
    pub half_planes: Vec<u32>,
    /// The pieces that have been removed, in that order.
    pub removed: Vec<u32>,
    /// All that its pieces are on.
    pub layers: u32,
    /// The world's revision when it last changed, and when its pieces were last renumbered.
    pub revision: u64,
    pub cut_revision: u64,
    /// The world's count of updates when it last changed.
    pub changed_at: u64,
    /// Where it was at the start of this tick, and where it is.
    start: Pose,
    end: Pose,
    /// Pixels from one to the other, at an ordinary frame rate. Infinite if it stood or jumped.
    sweep_length: f32,
    last_ticks: [LastTick; 2],
    groups: BTreeMap<u64, ShapeGroup>,
    stretch: Mat2,
}

impl Collider {
    pub fn new(owner: Owner, transform: Affine2) -> Self {
        let (pose, stretch) = Pose::split(transform);
        let last = LastTick {
            pose,
            is_mirrored: stretch.determinant() < 0.0,
            wraps: WrapDetector::default(),
            is_at_rest: false,
            revision: 0,
        };
        Self {
            owner,
            pieces: Vec::new(),
            surfaces: Vec::new(),
            half_planes: Vec::new(),
            removed: Vec::new(),
            layers: 0,
            revision: 0,
            cut_revision: 0,
            changed_at: 0,
            start: pose,
            end: pose,
            sweep_length: f32::INFINITY,
            last_ticks: [last; 2],
            groups: BTreeMap::new(),
            stretch,
        }
    }

    /// Returns whether its pieces were renumbered.
    pub fn set_shapes(&mut self, tag: u64, shapes: Vec<ColliderShape>) -> bool {
        for piece in self.groups.remove(&tag).map_or(0..0, |group| group.pieces) {
            self.surfaces[piece].layers = 0;
            self.removed.push(piece as u32);
        }
        if !shapes.is_empty() {
            let pieces = self.cut(&shapes);
            self.groups.insert(tag, ShapeGroup { shapes, pieces });
        }
        let is_half_empty = 2 * self.removed.len() >= self.pieces.len();
        if is_half_empty {
            self.cut_all();
        }
        is_half_empty
    }

    fn cut(&mut self, shapes: &[ColliderShape]) -> Range<usize> {
        let first = self.pieces.len();
        for shape in shapes {
            let transform = Affine2::from_mat2(self.stretch) * shape.transform;
            ConvexShape::decompose(&shape.shape, transform, |piece| {
                self.pieces.push(piece.into())
            });
            let surface = Surface {
                layers: shape.layers,
                one_way: transform
                    .transform_vector2(shape.one_way.unwrap_or_default())
                    .normalize_or_zero(),
            };
            self.surfaces.resize(self.pieces.len(), surface);
            self.layers |= shape.layers;
        }
        let added = first..self.pieces.len();
        let unbounded = added
            .clone()
            .filter(|&piece| self.pieces[piece].extent.is_none());
        self.half_planes.extend(unbounded.map(|piece| piece as u32));
        added
    }

    fn cut_all(&mut self) {
        self.pieces.clear();
        self.surfaces.clear();
        self.half_planes.clear();
        self.removed.clear();
        self.layers = 0;
        let mut groups = std::mem::take(&mut self.groups);
        for group in groups.values_mut() {
            group.pieces = self.cut(&group.shapes);
        }
        self.groups = groups;
    }

    /// Returns whether its pieces were renumbered.
    pub fn set_transform(&mut self, transform: Affine2) -> bool {
        let (pose, stretch) = Pose::split(transform);
        self.end = pose;
        let stretched = !stretch.abs_diff_eq(self.stretch, 1e-5 * stretch.x_axis.x.max(1.0));
        if stretched {
            self.stretch = stretch;
            self.cut_all();
        }
        stretched
    }

    /// Whether a tick of this kind has nothing to do.
    #[inline]
    pub fn is_at_rest(&self, kind: TickKind) -> bool {
        let last = &self.last_ticks[kind as usize];
        last.is_at_rest && last.revision == self.revision
    }

    /// Takes its way since the last tick of this kind as its movement. Returns whether that is news.
    #[inline]
    pub fn begin_tick(&mut self, tick: &Tick) -> bool {
        if self.is_at_rest(tick.kind) {
            return false;
        }
        let (last, end) = (&mut self.last_ticks[tick.kind as usize], self.end);
        let mut start = std::mem::replace(&mut last.pose, end);
        let is_mirrored = self.stretch.determinant() < 0.0;
        let flipped = std::mem::replace(&mut last.is_mirrored, is_mirrored) != is_mirrored;
        if last.wraps.is_jump(end.origin - start.origin, tick) {
            start = end;
        } else if flipped || start.x_axis.dot(end.x_axis) < 1e-3 {
            // A flip or a quarter turn in one tick is a change of facing, not a swing.
            start.x_axis = end.x_axis;
        }
        let was_moving = self.sweep_length.is_finite();
        self.start = start;
        self.sweep_length = if start == end {
            f32::INFINITY
        } else {
            start.origin.distance(end.origin) / tick.hitch()
        };
        last.is_at_rest = !was_moving && start == end && last.wraps.is_at_rest();
        last.revision = self.revision;
        was_moving || start != end
    }

    /// Whether it is tested along its way, and not only where it is.
    #[inline(always)]
    pub fn is_swept(&self, teleport_distance: f32) -> bool {
        self.sweep_length <= teleport_distance
    }

    /// Where it is at two times in the tick.
    #[inline(always)]
    pub fn poses(&self, time: [f32; 2], teleport_distance: f32) -> [Pose; 2] {
        if !self.is_swept(teleport_distance) {
            [self.end; 2]
        } else if time == WHOLE_TICK {
            [self.start, self.end]
        } else {
            time.map(|share| self.start.towards(self.end, share))
        }
    }
}
