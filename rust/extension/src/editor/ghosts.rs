//! The see-through copies that move along the paths.

use glam::{Affine2, Vec2};
use godot::classes::{Control, RenderingServer};

use super::emitter_preview::EmitterSim;
use super::ghost_sprite::{GhostSprite, GhostSprites};
use super::paths::{FORMATION, MOTION};
use super::previews::{Preview, PreviewedNode, ScenePreviews};
use crate::runtime::prelude::*;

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
    pub fn draw(&mut self, previews: &mut ScenePreviews, step: usize, size: Vec2, ui_scale: f32) {
        // The editor draws a frame after any call to the server, so an empty layer makes none.
        if self.count > 0 {
            RenderingServer::singleton().canvas_item_clear(self.item);
        }
        let mut pen = GhostPainter {
            item: self.item,
            size,
            ui_scale,
            opacity: 0.0,
            to_screen: Affine2::IDENTITY,
            count: 0,
        };
        for (is_selected, opacity) in [(true, 0.7), (false, 0.35)] {
            for previewed in &mut previews.nodes {
                if previewed.is_shown
                    && previewed.is_selected == is_selected
                    && pen.count < MOST_GHOSTS
                {
                    (pen.opacity, pen.to_screen) = (opacity, previewed.to_screen());
                    pen.previewed(previewed, &mut previews.ghost_sprites, step);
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

struct GhostPainter {
    item: Rid,
    size: Vec2,
    ui_scale: f32,
    opacity: f32,
    to_screen: Affine2,
    count: usize,
}

impl GhostPainter {
    fn previewed(
        &mut self,
        previewed: &mut PreviewedNode,
        ghost_sprites: &mut GhostSprites,
        step: usize,
    ) {
        let Some(Preview {
            plan,
            sim,
            emitter_sim,
            ..
        }) = &mut previewed.preview
        else {
            return;
        };
        if let Some(formation_plan) = &plan.formation_plan {
            let no_art = GhostSprite::default();
            for member in sim
                .formation
                .members
                .iter()
                .filter(|member| step >= member.first_step)
            {
                let ghost_sprite = match (
                    formation_plan.children.get(member.index),
                    &formation_plan.scene,
                ) {
                    (Some(&(child, _)), _) => ghost_sprites.of_node(child),
                    (None, Some(scene)) => ghost_sprites.of_scene(scene),
                    (None, None) => &no_art,
                };
                self.ghost(ghost_sprite, member.track.pose(step), FORMATION);
            }
        } else if plan.is_driven() && sim.moves && step > 0 {
            let ghost_sprite = ghost_sprites.of_node(previewed.node.instance_id());
            self.ghost(ghost_sprite, sim.track.pose(step), MOTION);
        }
        if let Some(emitter_plan) = &plan.emitter_plan {
            let emitter_sim = emitter_sim.get_or_insert_with(|| EmitterSim::new(emitter_plan));
            emitter_sim.draw_at(step, emitter_plan, &sim.track, |ghost_sprite, pose| {
                self.ghost(ghost_sprite, pose, MOTION);
            });
        }
    }

    /// Something that has no art is a dot of `color`.
    fn ghost(&mut self, ghost_sprite: &GhostSprite, pose: Affine2, color: Color) {
        let on_screen = self.to_screen * pose;
        let place = on_screen.translation;
        let is_in_view =
            place.cmpge(Vec2::splat(-MARGIN)).all() && place.cmple(self.size + MARGIN).all();
        if !is_in_view || self.count >= MOST_GHOSTS {
            return;
        }
        self.count += 1;
        if ghost_sprite.is_empty() {
            let dot = GhostSprite::disc(6.0 * self.ui_scale, color);
            dot.draw(self.item, Affine2::from_translation(place), self.opacity);
        } else {
            ghost_sprite.draw(self.item, on_screen, self.opacity);
        }
    }
}
