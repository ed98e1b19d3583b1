//! The see-through copies that move along the paths.

use glam::{Affine2, Vec2};
use godot::classes::{Control, RenderingServer};

use super::barrage::Barrage;
use super::likeness::{Likeness, Likenesses};
use super::paths::{FORMATION, MOTION};
use super::stage::{Actor, Preview, Stage};
use crate::support::prelude::*;

/// In one picture. The selected nodes' come first.
const MOST_GHOSTS: usize = 2000;
/// How far off the screen a ghost's origin may be while its art still shows, px.
const MARGIN: f32 = 200.0;

/// A canvas item under the editor's overlay, so that moving the ghosts redraws nothing else.
pub struct GhostLayer {
    item: Rid,
    /// How many the last picture had.
    pub count: usize,
}

impl GhostLayer {
    pub fn under(overlay: &Gd<Control>) -> Self {
        let mut server = RenderingServer::singleton();
        let item = server.canvas_item_create();
        server.canvas_item_set_parent(item, overlay.get_canvas_item());
        server.canvas_item_set_draw_behind_parent(item, true);
        Self { item, count: 0 }
    }

    /// Draws the ghosts as they are at `step`, on an overlay of `size`.
    pub fn draw(&mut self, stage: &mut Stage, step: usize, size: Vec2, ui_scale: f32) {
        // The editor draws a frame after any call to the server, so an empty layer makes none.
        if self.count > 0 {
            RenderingServer::singleton().canvas_item_clear(self.item);
        }
        let mut pen = Pen {
            item: self.item,
            size,
            ui_scale,
            opacity: 0.0,
            to_screen: Affine2::IDENTITY,
            count: 0,
        };
        for (is_selected, opacity) in [(true, 0.7), (false, 0.35)] {
            for actor in &mut stage.actors {
                if actor.is_shown && actor.is_selected == is_selected && pen.count < MOST_GHOSTS {
                    (pen.opacity, pen.to_screen) = (opacity, actor.to_screen());
                    pen.actor(actor, &mut stage.likenesses, step);
                }
            }
        }
        self.count = pen.count;
    }
}

impl Drop for GhostLayer {
    fn drop(&mut self) {
        RenderingServer::singleton().free_rid(self.item);
    }
}

struct Pen {
    item: Rid,
    size: Vec2,
    ui_scale: f32,
    opacity: f32,
    to_screen: Affine2,
    count: usize,
}

impl Pen {
    fn actor(&mut self, actor: &mut Actor, likenesses: &mut Likenesses, step: usize) {
        let Some(Preview {
            plan,
            rehearsal,
            barrage,
            ..
        }) = &mut actor.preview
        else {
            return;
        };
        if let Some(squad) = &plan.squad {
            let no_art = Likeness::default();
            for (index, track) in &rehearsal.members {
                let likeness = match (squad.children.get(*index), &squad.scene) {
                    (Some(&(child, _)), _) => likenesses.of_node(child),
                    (None, Some(scene)) => likenesses.of_scene(scene),
                    (None, None) => &no_art,
                };
                self.ghost(likeness, track.pose(step), FORMATION);
            }
        } else if plan.is_driven() && rehearsal.moves && step > 0 {
            let likeness = likenesses.of_node(actor.node.instance_id());
            self.ghost(likeness, rehearsal.track.pose(step), MOTION);
        }
        if let Some(gun) = &plan.gun {
            let (likeness, turns) = gun.shot_likeness();
            let barrage = barrage.get_or_insert_with(|| Barrage::new(gun));
            let shots = barrage.at(step, gun, &rehearsal.track);
            for (&position, velocity) in shots.positions().iter().zip(shots.velocities()) {
                let angle = if turns { velocity.to_angle() } else { 0.0 };
                self.ghost(
                    &likeness,
                    Affine2::from_angle_translation(angle, position),
                    MOTION,
                );
            }
        }
    }

    /// Something that has no art is a dot of `color`.
    fn ghost(&mut self, likeness: &Likeness, pose: Affine2, color: Color) {
        let on_screen = self.to_screen * pose;
        let place = on_screen.translation;
        let is_in_view =
            place.cmpge(Vec2::splat(-MARGIN)).all() && place.cmple(self.size + MARGIN).all();
        if !is_in_view || self.count >= MOST_GHOSTS {
            return;
        }
        self.count += 1;
        if likeness.is_empty() {
            let dot = Likeness::disc(6.0 * self.ui_scale, color);
            dot.draw(self.item, Affine2::from_translation(place), self.opacity);
        } else {
            likeness.draw(self.item, on_screen, self.opacity);
        }
    }
}
