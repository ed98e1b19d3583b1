//! A boat's stopping distance and its turns, from full speed.

use arcade_motion_core::boat::Manoeuvres;
use glam::Vec2;

use super::plan::Plan;

/// The global paths of its stop and of its turn to each side. Nothing, if it is not a boat.
pub fn trails(plan: &Plan) -> Vec<Vec<Vec2>> {
    let Some(boat) = &plan.boat else {
        return Vec::new();
    };
    let (origin, sailed) = (plan.rest().translation, Manoeuvres::of(&boat.handling));
    let placed = |(path, side): (&Vec<Vec2>, f32)| {
        let global = |point: &Vec2| origin + boat.heading.rotate(point * Vec2::new(1.0, side));
        path.iter().map(global).collect()
    };
    let paths = [
        (&sailed.stop, 1.0),
        (&sailed.turn, 1.0),
        (&sailed.turn, -1.0),
    ];
    paths.map(placed).into()
}
