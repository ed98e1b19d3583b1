//! Where a mover is going to take its parent, for shot prediction.

use arcade_motion_core::motion::{Leaf, NoObstacles, Step};
use glam::{Affine2, Mat2, Vec2};

use super::target::TargetMode;
use super::{Mover, Mover2D};
use crate::nodes::body;
use crate::runtime::prelude::*;

/// In global space.
pub struct MoverForecast {
    /// Where the mover's last step began.
    pub start: Vec2,
    /// Where that step ended, and where each of the next will.
    pub origins: Vec<Vec2>,
    /// The parent's basis at each of those, if the mover turns it.
    pub bases: Option<Vec<Mat2>>,
}

/// The next `ticks` physics ticks of `parent`, each of `step` seconds, if one mover drives it in
/// those and takes no notice of anything that may move.
pub fn forecast(parent: &Gd<Node2D>, step: f32, ticks: usize) -> Option<MoverForecast> {
    let children = parent.get_children();
    let mut movers = (children.iter_shared())
        .filter_map(|child| child.try_cast::<Mover2D>().ok())
        .filter(|mover| direct::can_process(mover) == Some(true))
        .map(|mover| Mover2D::state_of(&mover))
        .filter(|state| state.schedule().is_active());
    let (Some(state), None) = (movers.next(), movers.next()) else {
        return None;
    };
    let is_interpolated = parent.get_tree().is_physics_interpolation_enabled();
    if !state.schedule().runs_in_physics(is_interpolated) {
        return None;
    }
    state.borrow().forecast(parent, step, ticks)
}

impl Mover {
    fn forecast(&self, parent: &Gd<Node2D>, dt: f32, ticks: usize) -> Option<MoverForecast> {
        let (program, mut agent) = (self.motion.inspect().0, self.agent.clone());
        let mut anchor = self.driver.as_ref()?.anchor;
        // What is orbited is taken to stay put if it is still, but what is chased may be a player.
        let is_still = (agent.member.target).is_none_or(|target| target.velocity == Vec2::ZERO);
        let is_fixed = self.targeting.mode == TargetMode::Position || !self.targeting.is_set();
        let is_foreseeable = |leaf: &Leaf| match leaf {
            Leaf::Avoid(_) | Leaf::Flock(_) | Leaf::Script(_) => false,
            Leaf::Orbit(_) => is_still || !leaf.needs_target(),
            _ => (is_still && is_fixed) || !leaf.needs_target(),
        };
        if !program.leaves().all(is_foreseeable) || program.state_words() != agent.state.len() {
            return None;
        }
        let (space, start) = (body::parent_transform(parent), agent.member.position);
        let (scale, skew) = (parent.get_scale(), parent.get_skew());
        let mut rotation = parent.get_rotation();
        let mut step = Step {
            velocity: self.real_velocity,
            ..Step::default()
        };
        let poses = (0..=ticks).map(|tick| {
            if tick > 0 {
                agent.member.position = anchor.locate(anchor.position(), space, dt);
                step = agent.step(&program, dt.into(), &NoObstacles);
                anchor.advance(&step);
            }
            if let Some(direction) = step.direction().filter(|_| self.face_velocity) {
                let heading = anchor.local_direction(direction);
                rotation = body::rotation_facing(parent, self.forward_angle, heading);
            }
            let origin = anchor.position().engine();
            space * Transform2D::from_angle_scale_skew_origin(rotation, scale, skew, origin).glam()
        });
        let (origins, bases): (_, Vec<_>) =
            (poses.map(|pose: Affine2| (pose.translation, pose.matrix2))).unzip();
        Some(MoverForecast {
            start,
            origins,
            bases: self.face_velocity.then_some(bases),
        })
    }
}
