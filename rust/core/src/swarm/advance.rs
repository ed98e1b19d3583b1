//! Turning and moving members, and keeping them within the bounds.

use std::ops::Range;

use glam::Vec2;
use wide::f32x4;

use super::rebound::NormalMotion;
use super::tick::Slice;
use super::{AtBounds, Environment, FURTHEST, Swarm};
use crate::math::Aabb;
use crate::math::lanes::{LANES, Vec2x4};
use crate::motion::{Leaf, Program, PushFade};

/// Pixels from the origin within which rounding a position takes under 0.02 px from each second's
/// movement, at 144 steps a second. Once a member is further, every member's rounding is carried.
const NEAR: f32 = 4096.0;
/// Pixels a second. A push that has faded to this is over.
const FAINTEST_PUSH: f32 = 0.01;
/// Of a push's last displacement, in finding how much of it is clear of an obstacle.
const HALVINGS: i32 = 5;

impl Swarm {
    /// Turns members the way that their motion takes them.
    #[inline(never)]
    pub(super) fn face(&mut self, batch: Range<usize>, displacements: &[Vec2]) {
        let Some(facings) = &mut self.members.facings.values else {
            return;
        };
        let facings = &mut facings[batch];
        for first in (0..displacements.len()).step_by(LANES) {
            let (heading, length) = Vec2x4::load(displacements, first).direction_and_length();
            // Any shorter, and the direction is mostly rounding.
            let moved = length.simd_gt(1e-3);
            if moved.all() {
                heading.store(facings, first);
            } else {
                Vec2x4::select(moved, heading, Vec2x4::load(facings, first)).store(facings, first);
            }
        }
    }

    /// Adds each push to its member's displacement, and lets it fade. A push ends at anything that
    /// the motion avoids.
    pub(super) fn add_pushes(
        &mut self,
        batch: Range<usize>,
        seconds: f64,
        environment: &Environment,
        displacements: &mut [Vec2],
    ) {
        let Some(pushes) = &mut self.members.pushes.values else {
            return;
        };
        let fade = PushFade::over(seconds, self.settings.push_damp);
        let Environment {
            program, obstacles, ..
        } = environment;
        let avoids = program.obstacle_mask() != 0;
        for (index, displacement) in batch.zip(displacements) {
            let push = &mut pushes[index];
            let mut added = *push * fade.time;
            let mut is_over = push.length_squared() < FAINTEST_PUSH * FAINTEST_PUSH;
            if avoids && !is_over {
                let from = self.members.positions[index] + *displacement;
                let radius = self.settings.radius * self.members.scales.get(index);
                let is_blocked = |share: f32| {
                    program.leaves().any(|leaf| {
                        matches!(leaf, Leaf::Avoid(avoid)
                            if obstacles.blocks(from, added * share, radius.max(avoid.radius), avoid.mask))
                    })
                };
                if is_blocked(1.0) {
                    (added, is_over) = (added * clear_share(is_blocked), true);
                }
            }
            *displacement += added;
            *push *= if is_over { 0.0 } else { fade.kept };
        }
    }

    /// Rounds each displacement to one that its position can take, and keeps the rest for later.
    pub(super) fn carry_rounding(&mut self, batch: Range<usize>, displacements: &mut [Vec2]) {
        let Some(carries) = &mut self.members.carries.values else {
            return;
        };
        // As plain numbers, this is done in vector instructions.
        let positions: &[f32] = bytemuck::cast_slice(&self.members.positions[batch.clone()]);
        let [carries, displacements] =
            [&mut carries[batch], displacements].map(bytemuck::cast_slice_mut::<_, f32>);
        for ((carry, position), displacement) in
            carries.iter_mut().zip(positions).zip(displacements)
        {
            let wanted = *displacement + *carry;
            *displacement = (*position + wanted) - *position;
            *carry = wanted - *displacement;
        }
    }

    #[inline(never)]
    pub(super) fn advance(
        &mut self,
        batch: Range<usize>,
        slice: Slice,
        program: &Program,
        displacements: &[Vec2],
    ) {
        let members = &mut self.members;
        if let Some(totals) = &mut members.displacements.values {
            let kept = f32::from(!slice.is_first);
            for (total, displacement) in totals[batch.clone()].iter_mut().zip(displacements) {
                *total = *total * kept + *displacement;
            }
        }

        let square = |half: f32| Aabb::between(Vec2::splat(-half), Vec2::splat(half));
        let world = square(FURTHEST);
        let near = if members.carries.values.is_some() {
            world
        } else {
            square(NEAR)
        };
        let bounds = self.settings.bounds.unwrap_or(world);
        let ordinary = Aabb {
            min: bounds.min.max(near.min),
            max: bounds.max.min(near.max),
        };
        if move_within(
            &mut members.positions[batch.clone()],
            displacements,
            ordinary,
        ) {
            return;
        }
        for (index, displacement) in batch.zip(displacements) {
            let position = self.members.positions[index];
            if ordinary.contains(position) {
                continue;
            }
            let lives = bounds.contains(position)
                || world.contains(position)
                    && self.confine(index, *displacement, bounds, slice, program);
            if !lives {
                self.to_remove.push(index as u32);
            } else if !near.contains(position) {
                self.members.carries.in_use(&self.members.positions);
            }
        }
    }

    /// Deals with a member that is out of bounds, and says whether it lives.
    fn confine(
        &mut self,
        index: usize,
        displacement: Vec2,
        bounds: Aabb,
        slice: Slice,
        program: &Program,
    ) -> bool {
        let members = &mut self.members;
        let position = members.positions[index];
        let edge = position.clamp(bounds.min, bounds.max);
        let beyond = position - edge;
        let leaving = beyond.cmpne(Vec2::ZERO) & (beyond * displacement).cmpge(Vec2::ZERO);
        match self.settings.at_bounds {
            AtBounds::Remove => return !leaving.any(),
            AtBounds::Wrap => {
                let wrapped = bounds.min + (position - bounds.min).rem_euclid(bounds.size());
                members.positions[index] = Vec2::select(leaving, wrapped, position);
            }
            AtBounds::Bounce => {
                let gravity = program.gravity(members.state_of(index));
                for axis in (0..2).filter(|&axis| leaving.test(axis)) {
                    let (inward, depth) = (-beyond[axis].signum(), beyond[axis].abs());
                    let speed = members.velocities[index][axis] * inward;
                    let end = if gravity[axis] != 0.0 && depth <= displacement[axis].abs() + 1e-3 {
                        NormalMotion {
                            height: -depth,
                            speed,
                        }
                        .rebound(
                            gravity[axis] * inward,
                            slice.seconds as f32,
                            0.0,
                        )
                    } else {
                        NormalMotion {
                            height: depth,
                            speed: speed.abs(),
                        }
                    };
                    members.positions[index][axis] = (edge[axis] + end.height * inward)
                        .clamp(bounds.min[axis], bounds.max[axis]);
                    members.velocities[index][axis] = end.speed * inward;
                    members.turn_away(index, Vec2::AXES[axis] * inward);
                }
            }
        }
        true
    }
}

/// Nearly the largest share of a way that is not blocked.
fn clear_share(is_blocked: impl Fn(f32) -> bool) -> f32 {
    (1..=HALVINGS).fold(0.0, |clear, halving| {
        let further = clear + 0.5_f32.powi(halving);
        if is_blocked(further) { clear } else { further }
    })
}

/// Adds the displacements to the positions, and says whether all are still within `bounds`.
fn move_within(positions: &mut [Vec2], displacements: &[Vec2], bounds: Aabb) -> bool {
    let [min, max] = [bounds.min, bounds.max].map(|corner| bytemuck::cast::<_, f32x4>([corner; 2]));
    let ((pairs, odd), (moves, odd_move)) = (
        positions.as_chunks_mut::<2>(),
        displacements.as_chunks::<2>(),
    );
    let mut inside = min.simd_le(max);
    for (pair, displacement) in pairs.iter_mut().zip(moves) {
        let moved = bytemuck::cast::<_, f32x4>(*pair) + bytemuck::cast::<_, f32x4>(*displacement);
        inside &= moved.simd_ge(min) & moved.simd_le(max);
        *pair = bytemuck::cast(moved);
    }
    let last = odd
        .iter_mut()
        .zip(odd_move)
        .all(|(position, displacement)| {
            *position += *displacement;
            bounds.contains(*position)
        });
    last && inside.all()
}
