//! Drawing a path.

use arcade_motion_core::predict::{DrawnPoint, PathLayout};
use glam::Vec2;
use godot::classes::gradient_texture_2d::Fill;
use godot::classes::{Gradient, GradientTexture2D, RenderingServer, Texture2D};
use godot::prelude::*;

use super::Dim2;
use crate::nodes::predictor::display::PathDisplay;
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
    transform: Transform2D,
    width: f32,
    dot: Option<Gd<GradientTexture2D>>,
}

impl DotCanvas {
    pub fn has_moved(&mut self, node: &Gd<Node2D>, style: &PathStyle) -> bool {
        let now = (node.get_global_transform(), width_of(node, style));
        let before = (self.transform, self.width);
        (self.transform, self.width) = now;
        now != before
    }
}

/// The size of a dot in the world.
fn width_of(node: &Gd<Node2D>, style: &PathStyle) -> f32 {
    match style.screen_width {
        0.0 => style.width,
        pixels => pixels / node.get_canvas_transform().a.length().max(1e-6),
    }
}

/// A white dot with a rim. Dots of one texture are drawn in one batch.
fn dot_texture() -> Gd<GradientTexture2D> {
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
pub fn draw(canvas: &mut Gd<Node2D>, display: &mut PathDisplay<Dim2>, style: &PathStyle) {
    let transform = canvas.get_global_transform();
    if transform.determinant() == 0.0 {
        return;
    }
    canvas.draw_set_transform_matrix(transform.affine_inverse());
    let (path, radius) = (&*display.prediction.path, display.prediction.radius);
    let is_plain_line = style.line_style == LineStyle::Line && style.texture.is_none();
    let layout = PathLayout {
        spacing: if is_plain_line { 0.0 } else { style.spacing },
        ..style.layout(display.offset)
    };
    let width = width_of(canvas, style);
    let others = layout.other_ways(path).map(|way| (way, false));
    for (way, is_own) in others.chain([(layout.own_way(path), true)]) {
        let color = |point: &DrawnPoint<Vec2>| style.color_at(point, is_own);
        let mut points: Vec<_> = way
            .iter()
            .map(|point| (point.position, color(point)))
            .collect();
        if style.line_style == LineStyle::Dots {
            let start = if is_own {
                path.positions[0]
            } else {
                points[0].0
            };
            thin_out(&mut points, (start, radius), style.spacing);
        }
        match (style.line_style, &style.texture) {
            (LineStyle::Dots, None) => {
                let dot = display.canvas.dot.get_or_insert_with(dot_texture);
                draw_round_dots(canvas, &points, dot.get_rid(), width * RIM_SCALE);
            }
            (LineStyle::Dots, Some(texture)) => draw_pictures(canvas, &points, texture, width),
            (LineStyle::Line, None) => draw_line(canvas, points, width * 0.5),
            (LineStyle::Line, Some(texture)) => {
                draw_ribbon(canvas, &points, texture, [style.spacing, width])
            }
        }
    }
    if let Some(contact) = layout.ghost_ball(path).filter(|_| radius > 0.0) {
        draw_ring(
            canvas,
            contact.body_position,
            radius,
            width / 3.0,
            style.color,
        );
    }
    match (style.mark(path), &style.marker_texture) {
        (Some(mark), Some(texture)) => {
            let size = size_of(texture, style.marker_size);
            let place = Rect2::new(mark.position.engine() - size * 0.5, size);
            canvas
                .draw_texture_rect_ex(texture, place, false)
                .modulate(style.color)
                .done();
        }
        (Some(mark), None) => draw_ring(
            canvas,
            mark.position,
            style.marker_size * 0.5,
            width * 0.5,
            style.color,
        ),
        (None, _) => {}
    }
}

/// Drops the dots that would only cover the ball, or make a blot with a bounce or the end.
fn thin_out(dots: &mut Vec<(Vec2, Color)>, (start, radius): (Vec2, f32), spacing: f32) {
    let covered = dots
        .iter()
        .take_while(|dot| dot.0.distance(start) <= radius)
        .count();
    let is_apart = |&index: &usize| {
        (dots.get(index + 1)).is_none_or(|next| next.0.distance(dots[index].0) >= 0.4 * spacing)
    };
    *dots = (covered..dots.len())
        .filter(is_apart)
        .map(|index| dots[index])
        .collect();
}

fn draw_round_dots(canvas: &Gd<Node2D>, dots: &[(Vec2, Color)], texture: Rid, width: f32) {
    let (mut server, item) = (RenderingServer::singleton(), canvas.get_canvas_item());
    let size = Vector2::splat(width);
    for &(position, color) in dots {
        let square = Rect2::new(position.engine() - size * 0.5, size);
        let dot = server.canvas_item_add_texture_rect_ex(item, square, texture);
        dot.modulate(color).done();
    }
}

/// The size of `texture` when it is drawn `width` wide.
fn size_of(texture: &Gd<Texture2D>, width: f32) -> Vector2 {
    let size = texture.get_size().coord_max(Vector2::ONE);
    size * (width / size.x)
}

/// The way that a path goes at one of its points.
fn direction_at(points: &[(Vec2, Color)], index: usize) -> Vec2 {
    let [before, after] = [index.saturating_sub(1), (index + 1).min(points.len() - 1)];
    (points[after].0 - points[before].0).normalize_or(Vec2::X)
}

fn draw_pictures(
    canvas: &mut Gd<Node2D>,
    dots: &[(Vec2, Color)],
    texture: &Gd<Texture2D>,
    width: f32,
) {
    let size = size_of(texture, width);
    for (index, &(position, color)) in dots.iter().enumerate() {
        let along = direction_at(dots, index);
        draw_stretched(
            canvas,
            texture,
            position,
            [along * size.x, along.perp() * size.y],
            color,
        );
    }
}

/// One copy of `texture` from each point to the next.
fn draw_ribbon(
    canvas: &mut Gd<Node2D>,
    points: &[(Vec2, Color)],
    texture: &Gd<Texture2D>,
    [spacing, width]: [f32; 2],
) {
    for [(from, _), (to, color)] in points.array_windows() {
        // What is left before a bounce would only be a smear.
        if from.distance(*to) > 0.1 * spacing {
            let along = to - from;
            let axes = [along, along.normalize_or_zero().perp() * width];
            draw_stretched(canvas, texture, from.midpoint(*to), axes, *color);
        }
    }
}

/// Draws `texture` with its sides along `axes`. This way of doing so suits an atlas texture too.
fn draw_stretched(
    canvas: &mut Gd<Node2D>,
    texture: &Gd<Texture2D>,
    middle: Vec2,
    [x, y]: [Vec2; 2],
    color: Color,
) {
    let to_local = canvas.get_global_transform().affine_inverse();
    canvas.draw_set_transform_matrix(
        to_local * Transform2D::from_cols(x.engine(), y.engine(), middle.engine()),
    );
    let square = Rect2::new(Vector2::splat(-0.5), Vector2::ONE);
    canvas
        .draw_texture_rect_ex(texture, square, false)
        .modulate(color)
        .done();
    canvas.draw_set_transform_matrix(to_local);
}

fn draw_ring(canvas: &mut Gd<Node2D>, centre: Vec2, radius: f32, width: f32, color: Color) {
    for (color, width) in [
        (RIM.with_alpha(RIM.a * color.a), width + 2.0),
        (color, width),
    ] {
        canvas
            .draw_circle_ex(centre.engine(), radius, color)
            .filled(false)
            .width(width)
            .antialiased(true)
            .done();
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
