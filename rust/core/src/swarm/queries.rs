//! Questions about where members are.

use glam::Vec2;

use super::collide::SMALLEST_RADIUS;
use super::group::Group;
use super::hits::owners_in;
use super::{MemberId, MemberIndex, OnHit, Swarm};
use crate::math::Aabb;
use crate::math::lanes::{LANES, Vec2x4};
use crate::motion::Program;

/// Pixels a second that a motion may add to a velocity, by an offset or within a step.
const SLACK: f32 = 4000.0;

impl Swarm {
    /// The members whose hitboxes touch a global circle, in rising order.
    pub fn in_circle(&self, centre: Vec2, radius: f32) -> Vec<MemberIndex> {
        let (settings, space) = (&self.settings, self.members.space.as_ref());
        let touches = |group: &Group, row: usize| {
            let scale = self.hitbox_scale(group, row);
            let (mut position, mut reach) = (group.positions[row], settings.radius * scale);
            let mut axis = group.facings.get(row) * settings.half_axis() * scale;
            if let Some(space) = space {
                position = space.end.point_to_global(position);
                (axis, reach) = (space.end.vector_to_global(axis), reach * space.end.scale());
            }
            let offset = centre - position;
            let along = (offset.dot(axis) / axis.length_squared().max(1e-12)).clamp(-1.0, 1.0);
            (offset - axis * along).length_squared() <= (radius + reach).powi(2)
        };
        let furthest = (radius + self.largest_reach()).powi(2);
        let mut inside = Vec::new();
        for (number, group) in self.members.groups.iter().enumerate() {
            for first in (0..group.len()).step_by(LANES) {
                let offsets = Vec2x4::load(&group.positions, first) - Vec2x4::splat(centre);
                if space.is_some() || offsets.length_squared().simd_le(furthest).any() {
                    let four =
                        (first..group.len().min(first + LANES)).filter(|&row| touches(group, row));
                    inside.extend(four.map(|row| MemberIndex::new(number, row)));
                }
            }
        }
        inside
    }

    /// Whether a member was inside the collider with this owner when the last step ended.
    pub fn is_inside(&self, id: MemberId, owner: u64) -> bool {
        self.members.index(id).is_some_and(|index| {
            let first = self.members.groups[index.group()].overlaps[index.row()];
            owners_in(&self.findings.hits.are_inside, id, first).any(|inside| inside == owner)
        })
    }

    /// Gives global boxes that together hold all that members can touch in a step of `delta` real
    /// seconds: one round each of the members that `are_sparse`, and otherwise one for each motion.
    pub fn reach(&self, delta: f64, are_sparse: impl Fn(&[Vec2]) -> bool, found: &mut Vec<Aabb>) {
        let (members, pending, settings) = (&self.members, &self.pending, &self.settings);
        let fastest = |velocities: &[Vec2]| {
            let Aabb { min, max } = Aabb::around_slice(velocities);
            max.max(-min).max_element().max(0.0)
        };
        let programs = || members.groups.iter().map(|group| &*group.program);
        let keeps_speed = programs().all(Program::is_straight)
            && settings.on_hit != OnHit::Bounce
            && self.patterns.is_idle();
        let slack = if keeps_speed { 0.0 } else { SLACK } + self.fastest_child();
        let stretch = members.space.map_or(1.0, |space| space.end.stretch());
        let seconds = delta as f32 * settings.time_scale;
        let way = |speed: f32| (1.5 * speed + slack) * seconds * stretch + settings.graze_radius;
        let mut add = |local: Aabb, speed: f32| {
            let global = members.space.map_or(local, |space| space.enclose(local));
            found.push(global.grown(self.largest_reach() + way(speed)));
        };
        for group in members.groups.iter().filter(|group| group.len() > 0) {
            let speed = fastest(&group.velocities) + fastest(group.pushes.as_slice());
            let size = if are_sparse(&group.positions) {
                1
            } else {
                group.len()
            };
            for positions in group.positions.chunks(size) {
                add(Aabb::around_slice(positions), speed);
            }
        }
        for (place, speed) in self.patterns.launches() {
            add(Aabb::between(place, place), speed);
        }
        if !pending.muzzle_sweeps.is_empty() {
            let ends = pending.muzzle_sweeps.iter();
            add(
                Aabb::around(ends.flat_map(|shot| [shot.gun, shot.muzzle])),
                0.0,
            );
        }
        for volley in pending.volleys.iter().filter(|it| !it.shots.is_empty()) {
            let shots = &pending.shots[volley.shots.clone()];
            let speed = shots.iter().fold(0.0, |most, it| it.speed.abs().max(most));
            let reach = self.reach_at(volley.style.appearance.scale);
            let places = shots.iter().map(|shot| shot.position).chain(volley.gun);
            found.push(Aabb::around(places).grown(reach + way(speed)));
        }
    }

    /// What the size of one member's hitbox is multiplied by now, in the swarm's own space.
    pub(super) fn hitbox_scale(&self, group: &Group, row: usize) -> f32 {
        let age = self.members.clock - group.births[row];
        group.scales.get(row) * self.effects.scale_at(age, &self.settings)
    }

    /// The most that a member's scale comes to in the world, over its life.
    fn grown_scale(&self, scale: f32) -> f32 {
        let (ramp, space) = (&self.effects.scale_over_life, &self.members.space);
        scale
            * ramp.as_ref().map_or(1.0, |ramp| ramp.largest)
            * (space.as_ref()).map_or(1.0, |space| space.start.stretch().max(space.end.stretch()))
    }

    /// No member has a greater scale in the world, at any age.
    pub fn largest_scale(&self) -> f32 {
        self.grown_scale(self.members.largest_scale)
    }

    /// No member's hitbox goes further from its centre, in the world.
    pub fn largest_reach(&self) -> f32 {
        self.reach_at(self.members.largest_scale)
    }

    fn reach_at(&self, scale: f32) -> f32 {
        let reach = self.settings.radius + self.settings.half_axis();
        (reach * self.grown_scale(scale)).max(SMALLEST_RADIUS)
    }
}
