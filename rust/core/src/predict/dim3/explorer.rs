//! Reads a level piece by piece, so that a shot pays only for the part that it visits.

use glam::Vec3;

use super::World;

/// One look at the scene covers this much of a body's flight, in seconds.
const LOOK_AHEAD: f32 = 1.0;

/// Allows for contacts that start early, and for balls that wake each other. In metres.
const SPARE: f32 = 0.5;

/// Keeps track of which parts of the scene a [`World`] holds.
pub struct Explorer<'a> {
    look: &'a mut dyn FnMut(Vec3, f32, &mut World) -> bool,
    known: Vec<(Vec3, f32)>,
    pub(super) is_complete: bool,
}

impl<'a> Explorer<'a> {
    /// `look(centre, radius, world)` adds the solids and sleeping balls in that sphere which the
    /// world lacks, and returns whether it found them all.
    pub fn new(look: &'a mut dyn FnMut(Vec3, f32, &mut World) -> bool) -> Self {
        Self {
            look,
            known: Vec::new(),
            is_complete: true,
        }
    }

    /// Makes sure that `world` holds all within `reach` of `centre`. Returns whether it had to look.
    #[inline]
    pub(super) fn cover(
        &mut self,
        world: &mut World,
        centre: Vec3,
        reach: f32,
        velocity: Vec3,
    ) -> bool {
        let reach = reach * 1.5 + SPARE;
        let holds = |&(middle, radius): &(Vec3, f32)| {
            radius >= reach
                && middle.distance_squared(centre) <= (radius - reach) * (radius - reach)
        };
        if self.known.iter().rev().any(holds) {
            return false;
        }
        let half = velocity * (0.5 * LOOK_AHEAD);
        let (middle, radius) = (centre + half, 1.5 * half.length() + 2.0 * reach);
        self.is_complete &= (self.look)(middle, radius, world);
        self.known.push((middle, radius));
        true
    }
}
