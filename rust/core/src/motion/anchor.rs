//! Applying global steps to a position in a parent's space, which may turn, flip and scale.

use glam::{Affine2, BVec2, DMat2, DVec2, Mat2, Vec2};

use super::Step;

/// Under this scale, a global pixel is too many local ones to be kept as the scale grows again.
const SMALL_SCALE: f32 = 0.05;
/// Under this scale the space is taken to have no size. Godot stores a scale of 0 as 0.00001.
const ZERO_SCALE: f32 = 1e-3;
/// Seconds without a change after which a scale counts as steady. A tween that runs in the physics
/// tick leaves it unchanged for several frames.
const STEADY_TIME: f32 = 0.1;

/// Where a moved thing is. Its base is fixed in its parent's space, so ancestors carry it as they
/// would any child. The motion's offset stays global, so no turn of theirs is baked into the base.
#[derive(Clone, Copy, Debug, Default)]
pub struct Anchor {
    /// In the parent's space. It is more precise than the position, so slow moves add up.
    base: DVec2,
    /// Global travel that has not joined `base`, because the scale is tiny or changing.
    pending: DVec2,
    offset: Vec2,
    /// The position that it was last given. `None` until it is first seen in this space.
    placed: Option<Vec2>,
    basis: Mat2,
    to_local: DMat2,
    /// Seconds until the scale is steady; infinite while it is tiny.
    unsteady_for: f32,
}

fn scale_of(basis: Mat2) -> Vec2 {
    Vec2::new(basis.x_axis.length(), basis.y_axis.length())
}

impl Anchor {
    /// Notes that the thing has another parent. It carries on from where it is next seen.
    pub fn change_space(&mut self) {
        self.placed = None;
    }

    /// Notes that the thing, where it stands, is at `offset` from its base.
    pub fn inherit_offset(&mut self, offset: Vec2) {
        self.pending += self.offset.as_dvec2() - offset.as_dvec2();
        self.offset = offset;
    }

    /// Moves the base by a global `displacement`.
    #[inline]
    pub fn shift(&mut self, displacement: Vec2) {
        self.pending += displacement.as_dvec2();
    }

    /// The position that the thing was last given.
    pub fn placed(&self) -> Option<Vec2> {
        self.placed
    }

    /// Notes that the thing is at `position` in `space`, `dt` seconds on, and returns the global
    /// point to step from. Anywhere but [`placed`](Self::placed), something else has moved it.
    #[inline]
    pub fn locate(&mut self, position: Vec2, space: Affine2, dt: f32) -> Vec2 {
        if self.placed.is_none() || space.matrix2 != self.basis {
            self.set_basis(space.matrix2);
        }
        match self.placed.replace(position) {
            Some(placed) => self.base += position.as_dvec2() - placed.as_dvec2(),
            None => (self.base, self.pending) = (position.as_dvec2(), -self.offset.as_dvec2()),
        }
        self.unsteady_for -= dt;
        let carried = space.as_daffine2().transform_point2(self.base);
        (carried + self.pending + self.offset.as_dvec2()).as_vec2()
    }

    /// Takes a step, after [`locate`](Self::locate), and returns the position to give the thing.
    #[inline]
    pub fn advance(&mut self, step: &Step) -> Vec2 {
        self.pending +=
            step.displacement.as_dvec2() - (step.offset.as_dvec2() - self.offset.as_dvec2());
        self.offset = step.offset;
        if self.unsteady_for <= 0.0 {
            self.base += self.to_local * std::mem::take(&mut self.pending);
        }
        *self.placed.insert(self.position())
    }

    /// Where the thing belongs in its parent's space.
    #[inline]
    pub fn position(&self) -> Vec2 {
        (self.base + self.to_local * (self.pending + self.offset.as_dvec2())).as_vec2()
    }

    /// Whether the parent's space is mirrored from left to right, or from top to bottom. Of a space
    /// that is also turned, it is the mirroring that leaves the lesser turn.
    #[inline]
    pub fn flip(&self) -> BVec2 {
        let is_mirrored = self.basis.determinant() < 0.0;
        let is_sideways = self.basis.x_axis.x < self.basis.y_axis.y;
        BVec2::new(is_mirrored && is_sideways, is_mirrored && !is_sideways)
    }

    /// A global direction, in the parent's space.
    #[inline]
    pub fn local_direction(&self, global: Vec2) -> Vec2 {
        (self.to_local * global.as_dvec2()).as_vec2()
    }

    fn set_basis(&mut self, basis: Mat2) {
        let (old, scale) = (scale_of(self.basis), scale_of(basis));
        self.unsteady_for = if scale.min_element() < SMALL_SCALE {
            f32::INFINITY
        } else if self.placed.is_none() {
            0.0
        } else if (scale / old).abs_diff_eq(Vec2::ONE, 1e-4) {
            self.unsteady_for.min(STEADY_TIME)
        } else {
            STEADY_TIME
        };
        self.basis = basis;
        self.to_local = if scale.min_element() < ZERO_SCALE {
            DMat2::ZERO
        } else {
            basis.as_dmat2().inverse_or_zero()
        };
    }
}
