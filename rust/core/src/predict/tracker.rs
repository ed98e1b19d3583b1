//! Noticing that a static body is being moved, as by a tween. The engine sees no velocity in that.

use crate::math::Vector;

/// A body counts as moving for this long after its last move, in seconds. It may only be pausing.
const LONGEST_PAUSE: f64 = 1.0;

/// A character that has stood still for longer than this has stopped, in seconds.
const LONGEST_STEP: f32 = 0.1;

/// Where a body is.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub struct Placement<V> {
    /// Its origin.
    pub origin: V,
    /// Two of its axes.
    pub axes: [V; 2],
}

/// The fastest that a body has been seen to move.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub struct ObservedMotion<V> {
    /// In units/s.
    pub velocity: V,
    /// In rad/s, with no sign.
    pub spin: f32,
}

/// What has been seen of one body.
#[derive(Clone, Copy, Debug, Default)]
pub struct MotionTracker<V> {
    /// With the physics tick.
    last: Option<(Placement<V>, u64)>,
    moved_at: u64,
    moves: u8,
    motion_seen: ObservedMotion<V>,
}

impl<V: Vector> MotionTracker<V> {
    /// Takes in where it is in `tick`, and gives its motion if it is on the move. One move
    /// alone is only a change of place.
    pub fn observe(
        &mut self,
        placement: Placement<V>,
        tick: u64,
        step: f32,
    ) -> Option<ObservedMotion<V>> {
        let (before, then) = *self.last.get_or_insert((placement, tick));
        if tick > then {
            self.last = Some((placement, tick));
            if placement != before {
                let time = (tick - then) as f32 * step;
                let velocity = (placement.origin - before.origin) / time;
                if velocity.length() > self.motion_seen.velocity.length() {
                    self.motion_seen.velocity = velocity;
                }
                for (now, before) in placement.axes.into_iter().zip(before.axes) {
                    let turn = (now - before).length() / now.length();
                    self.motion_seen.spin = self.motion_seen.spin.max(turn / time);
                }
                (self.moves, self.moved_at) = (self.moves.saturating_add(1), tick);
            } else if (tick - self.moved_at) as f64 * f64::from(step) > LONGEST_PAUSE {
                (self.moves, self.motion_seen) = (0, ObservedMotion::default());
            }
        }
        self.motion_seen()
    }

    /// Its motion, if it is on the move.
    pub fn motion_seen(&self) -> Option<ObservedMotion<V>> {
        (self.moves > 1).then_some(self.motion_seen)
    }

    /// Forgets how a character moved, if it has stopped by `tick`. Unlike a platform at its
    /// turning point, it is then no likelier to move than one that has stood for long.
    pub fn forget_if_stopped(&mut self, tick: u64, step: f32) {
        if tick.saturating_sub(self.moved_at) as f32 * step > LONGEST_STEP {
            (self.moves, self.motion_seen) = (0, ObservedMotion::default());
        }
    }

    /// Whether it has changed place lately, even once.
    pub fn has_moved(&self) -> bool {
        self.moves > 0
    }
}
