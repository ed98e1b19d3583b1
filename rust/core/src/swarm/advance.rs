//! Turning and moving members, and keeping them within their lifetime and the bounds.

use std::hint::select_unpredictable;

use glam::Vec2;

use super::group::Rows;
use super::rebound::NormalMotion;
use super::stage::{Findings, Stage};
use super::{AtBounds, FURTHEST, RemovalReason};
use crate::math::Aabb;
use crate::math::widest::widest;
use crate::motion::{Leaf, PushFade};

/// Pixels from the origin within which rounding a position takes under 0.02 px from each second's
/// movement, at 144 steps a second. Once a member is further, every member's rounding is carried.
const NEAR: f32 = 4096.0;
/// Pixels. The direction of a shorter move is mostly rounding.
const SHORTEST_MOVE: f32 = 1e-3;
/// Pixels a second. A push that has faded to this is over.
const FAINTEST_PUSH: f32 = 0.01;
/// Of a push's last displacement, in finding how much of it is clear of an obstacle.
const HALVINGS: i32 = 5;

impl Stage<'_> {
    /// Turns members the way that their motion takes them, or has them head if they are at rest.
    #[inline(never)]
    pub fn face(&self, rows: &mut Rows, displacements: &[Vec2]) {
        if turn_along(rows.facings, displacements) || rows.headings.is_empty() {
            return;
        }
        face_headings(rows.facings, displacements, rows.headings);
    }

    /// Adds each push to its member's displacement, and lets it fade. A push ends at anything that
    /// the motion avoids.
    pub fn add_pushes(&self, rows: &mut Rows, displacements: &mut [Vec2]) {
        if rows.pushes.is_empty() {
            return;
        }
        let fade = PushFade::over(self.slice.seconds, self.settings.push_damp);
        let (program, obstacles) = (self.program, self.obstacles);
        let avoids = program.obstacle_mask() != 0;
        for (index, (push, displacement)) in rows.pushes.iter_mut().zip(displacements).enumerate() {
            let mut added = *push * fade.time;
            let mut is_over = push.length_squared() < FAINTEST_PUSH * FAINTEST_PUSH;
            if avoids && !is_over {
                let from = rows.positions[index] + *displacement;
                let radius = self.settings.radius * rows.scales.get(index).unwrap_or(&1.0);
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

    /// Marks those whose time is up, and cuts their displacement to the time that they had left.
    pub fn expire(&self, rows: &Rows, displacements: &mut [Vec2], findings: &mut Findings) {
        let (lifetime, slice) = (self.settings.lifetime, self.slice);
        let born_by = slice.end() - lifetime + 1e-9;
        let births = rows.births.iter();
        // With no early exit this is done in vector instructions.
        if lifetime == 0.0 || !births.fold(false, |any, &birth| any | (birth <= born_by)) {
            return;
        }
        for (index, (&birth, displacement)) in rows.births.iter().zip(displacements).enumerate() {
            if birth <= born_by {
                let left = (birth + lifetime - slice.start).clamp(0.0, slice.seconds);
                *displacement *= (left / slice.seconds) as f32;
                let index = self.index_of(rows, index);
                findings.mark(index, RemovalReason::Lifetime, slice.start + left);
            }
        }
    }

    /// Rounds each displacement to one that its position can take, and keeps the rest for later.
    pub fn carry_rounding(rows: &mut Rows, displacements: &mut [Vec2]) {
        // As plain numbers, this is done in vector instructions.
        let positions: &[f32] = bytemuck::cast_slice(rows.positions);
        let [carries, displacements] =
            [&mut *rows.carries, displacements].map(bytemuck::cast_slice_mut::<_, f32>);
        for ((carry, position), displacement) in
            carries.iter_mut().zip(positions).zip(displacements)
        {
            let wanted = *displacement + *carry;
            *displacement = (*position + wanted) - *position;
            *carry = wanted - *displacement;
        }
    }

    #[inline(never)]
    pub fn advance(&self, rows: &mut Rows, displacements: &[Vec2], findings: &mut Findings) {
        let kept = f32::from(!self.slice.is_first);
        for (total, displacement) in rows.displacements.iter_mut().zip(displacements) {
            *total = *total * kept + *displacement;
        }

        let square = |half: f32| Aabb::between(Vec2::splat(-half), Vec2::splat(half));
        let world = square(FURTHEST);
        let near = if rows.carries.is_empty() {
            square(NEAR)
        } else {
            world
        };
        // While time stands still, nothing tells a member that is leaving from one on its way in.
        let bounds = self.settings.bounds.filter(|_| self.slice.seconds > 0.0);
        let bounds = bounds.unwrap_or(world);
        let ordinary = Aabb {
            min: bounds.min.max(near.min),
            max: bounds.max.min(near.max),
        };
        if move_within(rows.positions, displacements, ordinary) {
            return;
        }
        for (index, displacement) in displacements.iter().enumerate() {
            let position = rows.positions[index];
            if ordinary.contains(position) {
                continue;
            }
            let lives = bounds.contains(position)
                || world.contains(position) && self.confine(rows, index, *displacement, bounds);
            if lives {
                findings.needs_carries |= !near.contains(position);
            } else {
                let index = self.index_of(rows, index);
                findings.mark(index, RemovalReason::Bounds, self.slice.end());
            }
        }
    }

    /// Deals with a member that is out of bounds, and says whether it lives.
    fn confine(&self, rows: &mut Rows, index: usize, displacement: Vec2, bounds: Aabb) -> bool {
        let position = rows.positions[index];
        let edge = position.clamp(bounds.min, bounds.max);
        let beyond = position - edge;
        let real_seconds = self.slice.seconds as f32 / self.settings.time_scale;
        let shift = self.bounds_movement.map(|it| it.velocity * real_seconds);
        let relative = displacement - shift.unwrap_or_default();
        let leaving = beyond.cmpne(Vec2::ZERO) & (beyond * relative).cmpge(Vec2::ZERO);
        match self.settings.at_bounds {
            AtBounds::Remove => {
                let Some(movement) = self.bounds_movement else {
                    return !leaving.any();
                };
                let start = position - displacement;
                let was_inside = movement.before.contains(start) || bounds.contains(start);
                let is_far = beyond.abs().cmpgt(bounds.size());
                let is_lost = is_far & (beyond * relative).cmpgt(Vec2::ZERO);
                return !(was_inside && leaving.any() || is_lost.any());
            }
            AtBounds::Wrap => {
                let wrapped = bounds.min + (position - bounds.min).rem_euclid(bounds.size());
                rows.positions[index] = Vec2::select(leaving, wrapped, position);
            }
            AtBounds::Bounce => {
                let gravity = self.gravity(rows, index);
                for axis in (0..2).filter(|&axis| leaving.test(axis)) {
                    let (inward, depth) = (-beyond[axis].signum(), beyond[axis].abs());
                    let speed = rows.velocities[index][axis] * inward;
                    let end = if gravity[axis] != 0.0 && depth <= displacement[axis].abs() + 1e-3 {
                        NormalMotion {
                            height: -depth,
                            speed,
                        }
                        .rebound(
                            gravity[axis] * inward,
                            self.slice.seconds as f32,
                            0.0,
                        )
                    } else {
                        NormalMotion {
                            height: depth,
                            speed: speed.abs(),
                        }
                    };
                    rows.positions[index][axis] = (edge[axis] + end.height * inward)
                        .clamp(bounds.min[axis], bounds.max[axis]);
                    rows.velocities[index][axis] = end.speed * inward;
                    rows.turn_away(index, Vec2::AXES[axis] * inward);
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

widest! {
    /// Turns those that move the way that they do, and says whether all move.
    fn turn_along(facings: &mut [Vec2], displacements: &[Vec2]) -> bool {
        let mut at_rest = 0;
        for (facing, displacement) in facings.iter_mut().zip(displacements) {
            let squared = displacement.length_squared();
            let moves = squared > SHORTEST_MOVE * SHORTEST_MOVE;
            *facing = direction_if(moves, *displacement, squared, *facing);
            at_rest |= u32::from(!moves);
        }
        at_rest == 0
    }
}

widest! {
    /// Turns those at rest along their headings.
    fn face_headings(facings: &mut [Vec2], displacements: &[Vec2], headings: &[Vec2]) {
        for ((facing, displacement), heading) in facings.iter_mut().zip(displacements).zip(headings) {
            let is_at_rest = displacement.length_squared() <= SHORTEST_MOVE * SHORTEST_MOVE;
            let squared = heading.length_squared();
            *facing = direction_if(is_at_rest & (squared > 1e-24), *heading, squared, *facing);
        }
    }
}

#[inline(always)]
fn direction_if(condition: bool, vector: Vec2, length_squared: f32, otherwise: Vec2) -> Vec2 {
    let direction = vector * (1.0 / length_squared.sqrt());
    Vec2::new(
        select_unpredictable(condition, direction.x, otherwise.x),
        select_unpredictable(condition, direction.y, otherwise.y),
    )
}

widest! {
    /// Adds the displacements to the positions, and says whether all are still within `bounds`.
    fn move_within(positions: &mut [Vec2], displacements: &[Vec2], bounds: Aabb) -> bool {
        // As plain numbers, x and y need not be taken apart.
        let [min, max]: [[f32; 16]; 2] = bytemuck::cast([[bounds.min; 8], [bounds.max; 8]]);
        let (eights, rest) = positions.as_chunks_mut::<8>();
        let (moves, last_moves) = displacements.as_chunks::<8>();
        let mut outside = [0; 16];
        for (eight, moves) in eights.iter_mut().zip(moves) {
            let numbers: &mut [f32; 16] = bytemuck::cast_mut(eight);
            let moves: &[f32; 16] = bytemuck::cast_ref(moves);
            for lane in 0..16 {
                numbers[lane] += moves[lane];
                let is_inside = (numbers[lane] >= min[lane]) & (numbers[lane] <= max[lane]);
                outside[lane] |= u32::from(!is_inside).wrapping_neg();
            }
        }
        for (position, displacement) in rest.iter_mut().zip(last_moves) {
            *position += *displacement;
            outside[0] |= u32::from(!bounds.contains(*position));
        }
        outside == [0; 16]
    }
}
