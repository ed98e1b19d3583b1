//! Sweeping members against the world, and what that does to them.

use glam::Vec2;

use super::hits::{MemberSweep, SweepOutcome};
use super::tick::Slice;
use super::{Environment, OnHit, Swarm};
use crate::collision::CircleSweep;
use crate::math::lanes::ones;

/// Pixels. A point could slip between two segments, and has no side to bounce to.
const SMALLEST_RADIUS: f32 = 0.05;

impl Swarm {
    pub(super) fn largest_radius(&self) -> f32 {
        (self.settings.radius * self.members.largest_scale).max(SMALLEST_RADIUS)
    }

    /// Sweeps a block of members, and changes the displacements of those that hit.
    #[inline(never)]
    pub(super) fn collide(
        &mut self,
        first: usize,
        slice: Slice,
        environment: &Environment,
        displacements: &mut [Vec2],
    ) {
        let largest_radius = self.largest_radius();
        let members = &mut self.members;
        let smallest = if members.scales.values.is_some() {
            0.0
        } else {
            largest_radius
        };
        let near = environment.colliders.screen(
            &members.positions[first..first + displacements.len()],
            displacements,
            Vec2::new(smallest, largest_radius),
            slice.time,
            |bit, owner, lasts| {
                let id = members.ids[first + bit];
                self.resolver
                    .was_inside(id, &mut members.overlaps[first + bit], owner, lasts)
            },
        );
        for bit in ones(near) {
            let (index, start) = (first + bit, self.members.positions[first + bit]);
            match self.sweep(
                index,
                [start, displacements[bit]],
                slice,
                false,
                environment,
            ) {
                SweepOutcome::Unchanged => {}
                SweepOutcome::Removed { end } => {
                    displacements[bit] = end - start;
                    self.to_remove.push(index as u32);
                }
                SweepOutcome::Bounced { end, normal } => {
                    displacements[bit] = end - start;
                    self.members.turn_away(index, normal);
                }
            }
        }
    }

    /// Takes each new shot from its gun to the muzzle, at this share of the tick.
    pub(super) fn sweep_to_muzzles(&mut self, time: f32, environment: &Environment) {
        let mut muzzle_sweeps = std::mem::take(&mut self.pending.muzzle_sweeps);
        let instant = Slice {
            start: self.clock,
            seconds: 0.0,
            time: [time; 2],
            is_first: false,
            turns: false,
        };
        for shot in muzzle_sweeps
            .drain(..)
            .filter(|_| !environment.colliders.is_empty())
        {
            // A script may have put it somewhere else since.
            let is_at_muzzle = |index: &usize| self.members.positions[*index] == shot.muzzle;
            let Some(index) = self.members.index(shot.id).filter(is_at_muzzle) else {
                continue;
            };
            let way = [shot.gun, shot.muzzle - shot.gun];
            let outcome = self.sweep(index, way, instant, true, environment);
            self.resolver.carry_over(&mut self.members.overlaps[index]);
            match outcome {
                SweepOutcome::Unchanged => {}
                SweepOutcome::Removed { end } => {
                    self.members.positions[index] = end;
                    self.last_values.push((shot.id, self.members.values(index)));
                    self.members.remove(index);
                }
                SweepOutcome::Bounced { end, normal } => {
                    self.members.positions[index] = end;
                    self.members.turn_away(index, normal);
                }
            }
        }
        self.pending.muzzle_sweeps = muzzle_sweeps;
    }

    #[inline(always)]
    fn sweep(
        &mut self,
        index: usize,
        [start, displacement]: [Vec2; 2],
        slice: Slice,
        is_muzzle_sweep: bool,
        environment: &Environment,
    ) -> SweepOutcome {
        let (members, on_hit) = (&mut self.members, self.settings.on_hit);
        let gravity = if on_hit == OnHit::Bounce && !is_muzzle_sweep {
            environment.program.gravity(members.state_of(index))
        } else {
            Vec2::ZERO
        };
        let member = MemberSweep {
            id: members.ids[index],
            sweep: CircleSweep {
                start,
                displacement,
                radius: (self.settings.radius * members.scales.get(index)).max(SMALLEST_RADIUS),
                time: slice.time,
            },
            velocity: &mut members.velocities[index],
            overlaps: &mut members.overlaps[index],
            shooter: self.shooters.get(members.shooters.get(index)),
            duration: slice.seconds as f32,
            gravity,
            is_muzzle_sweep,
        };
        self.resolver.follow(member, on_hit, &environment.colliders)
    }
}
