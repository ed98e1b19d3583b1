//! Sweeping members against the world, and what that does to them.

use std::ops::Range;

use glam::Vec2;

use super::group::Rows;
use super::hits::{MemberSweep, SweepOutcome};
use super::stage::{Findings, Stage};
use super::{OnHit, RemovalReason, margin};
use crate::collision::{BLOCK, CircleSweep};
use crate::math::lanes::ones;

/// Pixels. A point could slip between two segments, and has no side to bounce to.
pub(super) const SMALLEST_RADIUS: f32 = 0.05;

/// Which of a member's two outlines is swept.
#[derive(Clone, Copy, PartialEq)]
enum Outline {
    Hitbox,
    Graze,
}

/// A member's straight move, in the swarm's own space.
#[derive(Clone, Copy)]
pub(super) struct Move {
    pub start: Vec2,
    pub displacement: Vec2,
    /// The way that it faced before, if that may have been another.
    pub old_facing: Option<Vec2>,
}

impl Stage<'_> {
    /// Sweeps a batch of members, and changes the displacements of those that hit.
    #[inline(never)]
    pub fn collide(
        &self,
        rows: &mut Rows,
        displacements: &mut [Vec2],
        old_facings: &[Vec2],
        findings: &mut Findings,
    ) {
        if self.is_cold {
            warm(rows.ids);
            warm(rows.overlaps);
        }
        let radii = self.radii(rows);
        for first in (0..rows.len()).step_by(BLOCK) {
            let block = first..rows.len().min(first + BLOCK);
            let move_of = |rows: &Rows, displacements: &[Vec2], index: usize| Move {
                start: rows.positions[index],
                displacement: displacements[index],
                old_facing: old_facings.get(index).copied(),
            };
            let near = self.screen(
                rows,
                displacements,
                block.clone(),
                Outline::Hitbox,
                radii,
                findings,
            );
            for index in ones(near).map(|bit| first + bit) {
                let way = move_of(rows, displacements, index);
                match self.hit(rows, index, way, false, findings) {
                    SweepOutcome::Unchanged => {}
                    SweepOutcome::Removed { end, time } => {
                        displacements[index] = end - way.start;
                        let moment = self.slice.clock_at(time);
                        findings.mark(self.index_of(rows, index), RemovalReason::Hit, moment);
                    }
                    SweepOutcome::Bounced { end, .. } => displacements[index] = end - way.start,
                }
            }
            if !rows.graze_overlaps.is_empty() {
                let near = self.screen(rows, displacements, block, Outline::Graze, radii, findings);
                for index in ones(near).map(|bit| first + bit) {
                    self.graze(rows, index, move_of(rows, displacements, index), findings);
                }
            }
        }
    }

    /// Of a circle that every hitbox holds, and of one that holds every hitbox.
    fn radii(&self, rows: &Rows) -> Vec2 {
        let settings = self.settings;
        let are_alike = rows.scales.is_empty() && self.effects.scale_over_life.is_none();
        let space_scale = self.space.as_ref().map_or(1.0, |space| space.end.scale());
        let least = settings.radius * f32::from(are_alike) * space_scale;
        let greatest = (settings.radius + settings.half_axis()) * self.largest_scale;
        Vec2::new(least, greatest).max(Vec2::splat(SMALLEST_RADIUS))
    }

    /// Gives a bit for each member of a block that needs a real test.
    #[inline(always)]
    fn screen(
        &self,
        rows: &mut Rows,
        displacements: &[Vec2],
        block: Range<usize>,
        outline: Outline,
        mut radii: Vec2,
        findings: &mut Findings,
    ) -> u64 {
        let mut moves = [
            &rows.positions[block.clone()],
            &displacements[block.clone()],
        ];
        let mut global;
        if let Some(space) = &self.space {
            global = [[Vec2::ZERO; BLOCK]; 2];
            for (index, (start, displacement)) in moves[0].iter().zip(moves[1]).enumerate() {
                global[0][index] = space.start.point_to_global(*start);
                global[1][index] =
                    space.end.point_to_global(start + displacement) - global[0][index];
            }
            moves = global.each_ref().map(|all| &all[..block.len()]);
        }
        let (resolver, were_inside, overlaps) = match outline {
            Outline::Hitbox => {
                if self.samples_margin {
                    margin::sample(moves[1], &mut findings.margin_samples);
                }
                (&mut findings.hits, self.were_inside, &mut *rows.overlaps)
            }
            Outline::Graze => {
                radii += self.settings.graze_radius;
                let overlaps = &mut *rows.graze_overlaps;
                (&mut findings.grazes, self.were_grazing, overlaps)
            }
        };
        let (ids, overlaps) = (&rows.ids[block.clone()], &mut overlaps[block]);
        let was_inside = |bit: usize, owner, lasts| {
            resolver.was_inside(were_inside, (ids[bit], owner), &mut overlaps[bit], lasts)
        };
        (self.colliders).screen(moves[0], moves[1], radii, self.slice.time, was_inside)
    }

    /// Follows one member's hitbox. The outcome is in the swarm's own space, and a bounce has turned
    /// the member already.
    #[inline(always)]
    pub fn hit(
        &self,
        rows: &mut Rows,
        index: usize,
        way: Move,
        is_muzzle_sweep: bool,
        findings: &mut Findings,
    ) -> SweepOutcome {
        let (settings, space) = (self.settings, self.space.as_ref());
        let to_global = |vector| space.map_or(vector, |space| space.end.vector_to_global(vector));
        let to_local = |vector| space.map_or(vector, |space| space.end.vector_to_local(vector));
        let gravity = if settings.on_hit == OnHit::Bounce && !is_muzzle_sweep {
            to_global(self.gravity(rows, index))
        } else {
            Vec2::ZERO
        };
        let mut velocity = to_global(rows.velocities[index]);
        let hits_left = |count: &u32| settings.max_hits.saturating_sub(*count).max(1);
        let member = MemberSweep {
            id: rows.ids[index],
            sweep: self.sweep_of(rows, index, way),
            velocity: &mut velocity,
            overlaps: &mut rows.overlaps[index],
            were_inside: self.were_inside,
            shooter: self.shooters.get(rows.shooters, index),
            on_hit: settings.on_hit,
            hits_left: rows.hit_counts.get(index).map_or(u32::MAX, hits_left),
            duration: self.slice.seconds as f32,
            time_scale: settings.time_scale,
            carry: space.map_or(Vec2::ZERO, |space| space.carry(way.start)),
            gravity,
            is_muzzle_sweep,
        };
        let earlier = findings.hits.hits.len();
        let mut outcome = findings.hits.follow(member, &self.colliders);
        if let Some(count) = rows.hit_counts.get_mut(index) {
            *count += (findings.hits.hits.len() - earlier) as u32;
        }
        match &mut outcome {
            SweepOutcome::Unchanged => {}
            SweepOutcome::Removed { end, time } => {
                if let Some(space) = space {
                    let [from, to] = self.slice.time;
                    let share = (*time - from) / (to - from).max(1e-12);
                    *end = space.at(share).point_to_local(*end);
                }
            }
            SweepOutcome::Bounced { end, normal } => {
                *end = space.map_or(*end, |space| space.end.point_to_local(*end));
                rows.velocities[index] = to_local(velocity);
                rows.turn_away(index, to_local(*normal).normalize_or_zero());
            }
        }
        outcome
    }

    #[inline(never)]
    fn graze(&self, rows: &mut Rows, index: usize, way: Move, findings: &mut Findings) {
        let mut sweep = self.sweep_of(rows, index, way);
        sweep.radius += self.settings.graze_radius;
        let member = MemberSweep {
            id: rows.ids[index],
            sweep,
            velocity: &mut Vec2::default(),
            overlaps: &mut rows.graze_overlaps[index],
            were_inside: self.were_grazing,
            shooter: self.shooters.get(rows.shooters, index),
            on_hit: OnHit::Pierce,
            hits_left: u32::MAX,
            duration: 0.0,
            time_scale: 0.0,
            carry: Vec2::ZERO,
            gravity: Vec2::ZERO,
            is_muzzle_sweep: false,
        };
        findings.grazes.follow(member, &self.colliders);
    }

    /// A member's hitbox on its way through the world.
    #[inline(always)]
    fn sweep_of(&self, rows: &Rows, index: usize, way: Move) -> CircleSweep {
        let settings = self.settings;
        let mut scale = rows.scales.get(index).map_or(1.0, |scale| *scale);
        if self.effects.scale_over_life.is_some() {
            let age = self.slice.end() - rows.births[index];
            scale *= self.effects.scale_at(age, settings);
        }
        let mut sweep = CircleSweep {
            time: self.slice.time,
            ..CircleSweep::new(way.start, way.displacement, settings.radius * scale)
        };
        if settings.half_axis() > 0.0 {
            let facing = rows.facings[index];
            // A quarter turn or more in one slice is a change of facing, not a swing.
            let old_facing = way.old_facing.filter(|old| old.dot(facing) > 1e-3);
            sweep.axes = [old_facing.unwrap_or(facing), facing]
                .map(|facing| facing * settings.half_axis() * scale);
        }
        if let Some(space) = &self.space {
            sweep.start = space.start.point_to_global(way.start);
            sweep.displacement =
                space.end.point_to_global(way.start + way.displacement) - sweep.start;
            sweep.radius *= space.end.scale();
            sweep.axes = [
                space.start.vector_to_global(sweep.axes[0]),
                space.end.vector_to_global(sweep.axes[1]),
            ];
        }
        sweep.radius = sweep.radius.max(SMALLEST_RADIUS);
        sweep
    }
}

/// Reads from each cache line. Memory gives those far sooner in a row than one here and one there.
fn warm<T: Copy>(items: &[T]) {
    for item in items.iter().step_by(64 / size_of::<T>()) {
        std::hint::black_box(*item);
    }
}
