//! Drawing a path.

use arcade_motion_core::predict::{PathContact, fading, spaced_points};
use glam::Vec2;
use godot::classes::gradient_texture_2d::Fill;
use godot::classes::{Gradient, GradientTexture2D, RenderingServer};
use godot::prelude::*;

use crate::nodes::predictor::context::Prediction;
use crate::nodes::predictor::settings::{LineStyle, PathStyle};
use crate::runtime::convert::ToEngine;

/// The dark edge that keeps a path readable on a light background.
const RIM: Color = Color::from_rgba(0.0, 0.0, 0.0, 0.35);

/// The width of a dot with its rim, for each unit of its own.
const RIM_SCALE: f32 = 1.5;

/// What drawing keeps between frames.
#[derive(Default)]
pub struct DotCanvas {
    /// The node's own, which the drawing has to undo.
    pub transform: Transform2D,
    pub dot: Option<Gd<GradientTexture2D>>,
}

/// A white dot with a rim. Dots of one texture are drawn in one batch.
pub fn dot_texture() -> Gd<GradientTexture2D> {
    let edge = RIM_SCALE.recip();
    let mut gradient = Gradient::new_gd();
    gradient.set_offsets(&[edge - 0.08, edge + 0.08, 1.0].into());
    gradient.set_colors(&[Color::WHITE, RIM, Color::TRANSPARENT_BLACK].into());
    let mut texture = GradientTexture2D::new_gd();
    texture.set_gradient(&gradient);
    texture.set_width(32);
    texture.set_height(32);
    texture.set_fill(Fill::RADIAL);
    texture.set_fill_from(Vector2::splat(0.5));
    texture.set_fill_to(Vector2::new(1.0, 0.5));
    texture
}

/// Draws in world coordinates, however `canvas` itself is moved, turned or scaled.
pub fn draw(
    canvas: &mut Gd<Node2D>,
    prediction: &Prediction<Vec2>,
    path_style: &PathStyle,
    dot: &Gd<GradientTexture2D>,
) {
    let transform = canvas.get_global_transform();
    if transform.determinant() == 0.0 {
        return;
    }
    canvas.draw_set_transform_matrix(transform.affine_inverse());
    let (path, item, dot) = (&*prediction.path, canvas.get_canvas_item(), dot.get_rid());
    let mut server = RenderingServer::singleton();
    let mut draw_way = |positions: &[Vec2], contacts: &[PathContact<Vec2>], color: Color| {
        let points = spaced_points(
            positions,
            contacts,
            if path_style.line_style == LineStyle::Dots {
                path_style.spacing
            } else {
                0.0
            },
        );
        let faded = fading(&points, path.certain_ticks, path_style.fade_length);
        let shown =
            faded.map(|(position, opacity)| (position, color.with_alpha(color.a * opacity)));
        if path_style.line_style == LineStyle::Dots {
            let size = Vector2::splat(path_style.width * RIM_SCALE);
            // The first few would only cover the ball.
            let mut dots = shown
                .skip_while(|dot| dot.0.distance(positions[0]) <= prediction.radius)
                .peekable();
            while let Some((position, color)) = dots.next() {
                // One just before a bounce or the end would make a blot with it.
                if dots
                    .peek()
                    .is_some_and(|next| next.0.distance(position) < 0.4 * path_style.spacing)
                {
                    continue;
                }
                let square = Rect2::new(position.engine() - size * 0.5, size);
                server
                    .canvas_item_add_texture_rect_ex(item, square, dot)
                    .modulate(color)
                    .done();
            }
        } else {
            draw_line(canvas, shown.collect(), path_style.width * 0.5);
        }
    };
    for track in &path.others {
        draw_way(&track.positions, &track.contacts, path_style.other_color);
    }
    draw_way(&path.positions, &path.contacts, path_style.color);

    if let Some(contact) = path.ghost_ball().filter(|_| prediction.radius > 0.0) {
        let centre = contact.body_position.engine();
        let width = path_style.width / 3.0;
        for (color, width) in [
            (RIM.with_alpha(RIM.a * path_style.color.a), width + 2.0),
            (path_style.color, width),
        ] {
            canvas
                .draw_circle_ex(centre, prediction.radius, color)
                .filled(false)
                .width(width)
                .antialiased(true)
                .done();
        }
    }
}

fn draw_line(canvas: &mut Gd<Node2D>, points: Vec<(Vec2, Color)>, width: f32) {
    if points.len() < 2 {
        return;
    }
    let corners: PackedVector2Array = points.iter().map(|point| point.0.engine()).collect();
    let rim: PackedColorArray = points
        .iter()
        .map(|point| RIM.with_alpha(RIM.a * point.1.a))
        .collect();
    let colors: PackedColorArray = points.iter().map(|point| point.1).collect();
    for (colors, width) in [(rim, width + 2.0), (colors, width)] {
        canvas
            .draw_polyline_colors_ex(&corners, &colors)
            .width(width)
            .antialiased(true)
            .done();
    }
}
