//! What a formation reads from the scene: its entry path, its target and the screen.

use arcade_motion_core::formation::Surroundings;
use arcade_motion_core::motion::Polyline;
use glam::{Affine2, Vec2};
use godot::classes::Path2D;

use crate::runtime::prelude::*;

pub const EMPTY_PATH: &str = "The entry path has no curve, so members start in their slots. Give \
    the Path2D two or more points.";

#[derive(Default)]
pub struct SceneLinks {
    pub entry_path: NodeRef<Path2D>,
    pub target: NodeRef<Node2D>,
    pub target_group: StringName,
    pub waits: bool,
    /// The entry path's points when it was last read, and the line through them.
    line: Option<(PackedVector2Array, Option<Polyline>)>,
}

fn line_through(points: &PackedVector2Array) -> Option<Polyline> {
    Polyline::new(points.as_slice().iter().map(|point| point.glam()))
}

impl SceneLinks {
    /// The entry path's points, and the way from their space to global space.
    pub fn entry(&self) -> Option<(PackedVector2Array, Affine2)> {
        let path = self.entry_path.get()?;
        let points = path.get_curve().map(|curve| curve.get_baked_points());
        let space = direct::global_transform(path).filter(Affine2::is_finite)?;
        Some((points.unwrap_or_default(), space))
    }

    pub fn has_empty_path(&self) -> bool {
        self.entry()
            .is_some_and(|(points, _)| line_through(&points).is_none())
    }

    /// Where dives are aimed, globally.
    pub fn target(&self, formation: &Node2D) -> Option<Vec2> {
        let in_group = || {
            let from = formation.get_global_position().glam();
            let nodes = formation.get_tree().get_nodes_in_group(&self.target_group);
            (nodes.iter_shared())
                .filter_map(|node| node.try_cast::<Node2D>().ok())
                .filter(|node| node.get_world_2d() == formation.get_world_2d())
                .map(|node| node.get_global_position().glam())
                .min_by(|a, b| a.distance(from).total_cmp(&b.distance(from)))
        };
        let has_group = !self.target_group.is_empty();
        let node = self.target.sight().map(|(position, _)| position);
        node.or_else(|| has_group.then(in_group)?)
            .filter(|position| position.is_finite())
    }

    /// For one step of `formation`. It reads the path and the target only `if_flying`.
    pub fn read(&mut self, formation: &Node2D, heading: Vec2, if_flying: bool) -> Surroundings<'_> {
        let target = if_flying.then(|| self.target(formation)).flatten();
        let entry = if_flying.then(|| self.entry()).flatten();
        let entry = entry.and_then(|(points, space)| {
            self.line.take_if(|(known, _)| *known != points);
            let (_, line) = self.line.get_or_insert_with(|| {
                let line = line_through(&points);
                if line.is_none() {
                    log_warning!("{}: {EMPTY_PATH}", formation.get_path());
                }
                (points, line)
            });
            Some((line.as_ref()?, space))
        });
        Surroundings {
            to_world: formation.get_global_transform().glam(),
            to_parent: formation.get_transform().glam(),
            heading,
            entry,
            target,
        }
    }
}
