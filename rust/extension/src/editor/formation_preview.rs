//! Playing a formation's members ahead: their entry, their slots and their dives.

use std::rc::Rc;

use arcade_motion_core::formation::{Activity, Formation, Surroundings};
use arcade_motion_core::motion::Polyline;
use glam::{Affine2, Mat2, Vec2};

use super::plan::{FormationPlan, Plan};
use super::preview_sim::{PoseTrack, duration_of};
use crate::runtime::prelude::*;

/// A larger formation is shown by this many of its members, evenly picked.
const MOST_MEMBERS_SHOWN: usize = 256;

pub struct MemberTrack {
    /// Its place among the members.
    pub index: usize,
    /// Until this step it waits to enter.
    pub first_step: usize,
    pub track: Rc<PoseTrack>,
}

#[derive(Default)]
pub struct FormationSim {
    pub members: Vec<MemberTrack>,
    /// Where they are at the start, globally.
    pub slots: Vec<Vec2>,
}

fn shown(count: usize) -> impl Iterator<Item = usize> {
    (0..count).step_by(count.div_ceil(MOST_MEMBERS_SHOWN).max(1))
}

impl FormationSim {
    pub fn of(own: &FormationPlan, plan: &Plan, leader: &PoseTrack, heading: Vec2) -> Self {
        let mut formation = Formation::default();
        (formation.layout, formation.slot_count) = (own.layout, own.slot_count);
        (formation.angle, formation.spin, formation.flights) = (own.angle, own.spin, own.flights);
        [formation.breath_amount, formation.breath_frequency] = own.breath;
        for _ in 0..own.count {
            formation.add((), Vec2::ZERO);
        }
        let entry = own.entry.as_ref().and_then(|(points, space)| {
            let points = points.as_slice().iter().map(|point| point.glam());
            Some((Polyline::new(points)?, *space))
        });
        let local = |index: usize| {
            own.children
                .get(index)
                .map_or(Affine2::IDENTITY, |one| one.1)
        };
        let mut tracks: Vec<_> = shown(own.count)
            .map(|index| (index, 0, Vec::new()))
            .collect();
        let mut slots = Vec::new();
        for (number, &pose) in leader.poses.iter().enumerate() {
            let carried = plan.carrier.as_ref().map(|track| track.carry(number));
            let carried = carried.unwrap_or_default();
            let path_carried = if own.carries_entry {
                leader.carry(number)
            } else {
                carried
            };
            let around = Surroundings {
                to_world: pose,
                to_parent: (carried * plan.space).inverse() * pose,
                heading,
                entry: (entry.as_ref()).map(|(line, space)| (line, path_carried * *space)),
                target: own.dive_target,
            };
            formation.step(&around, duration_of(number));
            if number == 0 {
                let all = shown(formation.slots()).filter_map(|slot| formation.slot_position(slot));
                slots.extend(all.map(|slot| pose.transform_point2(slot)));
            }
            for (index, first_step, poses) in &mut tracks {
                let member = &formation.members()[*index];
                *first_step += usize::from(member.activity() == Activity::Waiting);
                let mut matrix2 = local(*index).matrix2;
                if let Some((art, way)) = own.forward_angle.zip(member.velocity.try_normalize()) {
                    let art = matrix2 * Vec2::from_angle(art);
                    matrix2 = Mat2::from_angle(way.to_angle() - art.to_angle()) * matrix2;
                }
                poses.push(pose * Affine2::from_mat2_translation(matrix2, member.position));
            }
        }
        let finish = |(index, first_step, poses)| MemberTrack {
            index,
            first_step,
            track: Rc::new(PoseTrack {
                poses,
                from_rest: local(index).inverse() * leader.from_rest,
                has_target: leader.has_target,
            }),
        };
        Self {
            members: tracks.into_iter().map(finish).collect(),
            slots,
        }
    }
}
