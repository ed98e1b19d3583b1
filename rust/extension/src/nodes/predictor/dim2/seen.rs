//! Where the guide last saw each ball. Balls seldom move while the player aims, so this tells which
//! to read first. It is only ever a hint.

use arcade_motion_core::geometry::CircleCast;
use arcade_motion_core::geometry::ConvexShape;
use arcade_motion_core::predict::backends::godot_2d::Fixture;
use glam::Vec2;
use godot::prelude::*;

/// A table has fewer, and each is looked at in every prediction.
const MOST_BALLS: usize = 64;

struct SeenBall {
    body: Rid,
    shape: i64,
    centre: Vec2,
    radius: f32,
}

#[derive(Default)]
pub struct SeenBalls(Vec<SeenBall>);

impl SeenBalls {
    /// Takes note of one of a body's shapes, if it is a disc.
    pub fn note(&mut self, body: Rid, shape: i64, fixture: &Fixture) {
        self.forget(body);
        if let [ConvexShape::Circle { centre, radius }] = fixture.pieces[..] {
            if self.0.len() == MOST_BALLS {
                self.0.remove(0);
            }
            self.0.push(SeenBall {
                body,
                shape,
                centre,
                radius,
            });
        }
    }

    pub fn forget(&mut self, body: Rid) {
        self.0.retain(|seen| seen.body != body);
    }

    /// The body and shape that would be met first, if nothing had changed.
    pub fn first_on(&self, cast: &CircleCast) -> Option<(Rid, i64)> {
        let meet = |seen: &SeenBall| {
            let distance = cast.distance_to_ball(seen.centre, seen.radius)?;
            Some((distance.to_bits(), seen.body, seen.shape))
        };
        let (_, body, shape) = self.0.iter().filter_map(meet).min()?;
        Some((body, shape))
    }
}
