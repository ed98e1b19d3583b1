//! Finds what each ball touches in a tick.

use smallvec::SmallVec;

use super::contact::{ContactPair, Counterpart};
use super::step::Spheres;
use super::{Fidelity, PhysicsEngine, SimWorld3D};
use crate::geometry::dim3::SurfacePoint;
use crate::predict::Perturbation;

/// Godot Physics wakes a sleeping ball once their padded boxes overlap. The padding that its broad
/// phase adds is hidden state: likely the middle figure, and between the other two. In metres.
const WAKE_PADDING: [f32; 3] = [0.06, 0.15, 0.3];

/// A ball that is this near to the start of a contact, in metres, may meet it a tick either way.
const GRAZE: f32 = 1e-5;

/// That matters only if it is closing faster than this, in m/s.
const GRAZE_SPEED: f32 = 0.05;

impl Spheres {
    /// Finds the balls that touch, and links those that wake each other.
    pub(crate) fn pair_balls(&mut self, world: &SimWorld3D) {
        let count = self.states.len();
        if count == 1 {
            return;
        }
        let is_awake = |index: &usize| !self.states[*index].asleep;
        let mut queue: SmallVec<usize, 32> = (0..count).filter(is_awake).collect();
        let mut done = 0;
        while let Some(&index) = queue.get(done) {
            done += 1;
            for other in 0..count {
                let (first, second) = (index.min(other), index.max(other));
                let (a, b) = (&world.balls[first], &world.balls[second]);
                let (centre, core) = (self.states[first].position, self.states[second].position);
                let box_gap =
                    (centre - core).abs().max_element() - (a.outer_radius + b.outer_radius) * 1.12;
                if box_gap > WAKE_PADDING[2].max(world.margin()) || queue[..done].contains(&other) {
                    continue;
                }
                let touch = SurfacePoint::beyond(core, b.radius, centre);
                self.histories[first].is_doubtful |= a.fidelity == Fidelity::FreeFlight
                    && touch.distance < a.outer_radius + world.margin();
                let is_met = touch.distance < a.radius + world.margin()
                    && (a.is_pushed_by(b) || b.is_pushed_by(a));
                let is_linked = match world.engine {
                    PhysicsEngine::Jolt(_) => is_met,
                    PhysicsEngine::Godot(_) => {
                        let is_unsure = self.perturbation == Perturbation::Reversed
                            && box_gap > WAKE_PADDING[0];
                        (a.mask & b.layer | b.mask & a.layer) != 0
                            && (box_gap < WAKE_PADDING[1]) != is_unsure
                    }
                };
                if is_met {
                    self.pairs.push(ContactPair {
                        ball: first,
                        other: Counterpart::Ball(second),
                        touch,
                    });
                }
                if is_linked {
                    self.links.push((first, second));
                    if !queue.contains(&other) {
                        queue.push(other);
                    }
                }
            }
        }
    }

    pub(crate) fn pair_solids(&mut self, world: &SimWorld3D, index: usize) {
        let (ball, motion) = (&world.balls[index], &self.states[index]);
        let (history, centre) = (&mut self.histories[index], motion.position);
        if history.is_clear(centre) {
            return;
        }
        let reach = ball.radius + world.margin();
        // Continuous detection looks a tick ahead, once a tick's motion is long for the ball.
        let stride = motion.velocity.length() * world.step;
        let is_swept = ball.fidelity == Fidelity::SlowContacts;
        let look_ahead = if is_swept && stride > 0.6 * ball.radius {
            stride
        } else {
            ball.outer_radius - ball.radius
        };
        let range = reach + look_ahead + GRAZE;
        let mut nearest = if is_swept { 0.0 } else { f32::MAX };
        for (number, solid) in world.solids.iter().enumerate() {
            if !ball.is_stopped_by(solid) {
                continue;
            }
            let mut distance = solid.placed.bounds.separation(centre);
            if let Some(speed) = solid.unmodelled.filter(|&speed| speed > 0.0) {
                history.is_doubtful |= distance < reach + speed * self.time;
                nearest = 0.0;
            }
            if distance <= range {
                distance = solid.placed.nearest_points(centre, range, |touch| {
                    let closing = -motion.velocity.dot(touch.normal);
                    if ball.fidelity == Fidelity::FreeFlight {
                        let swing = motion.spin.length() * ball.outer_radius;
                        history.is_doubtful |=
                            touch.distance <= reach + look_ahead && closing + swing > 0.0;
                    } else if is_swept && look_ahead > 0.0 && touch.distance > ball.radius {
                        history.is_doubtful |=
                            touch.distance - closing * world.step < ball.radius - 1e-3;
                    }
                    let is_close = self.perturbation == Perturbation::Reversed
                        && (touch.distance - reach).abs() < GRAZE
                        && closing > GRAZE_SPEED;
                    if (touch.distance <= reach) != is_close {
                        self.pairs.push(ContactPair {
                            ball: index,
                            other: Counterpart::Solid(number),
                            touch,
                        });
                    }
                });
            }
            nearest = nearest.min(distance);
        }
        history.clear = (centre, (nearest - range).clamp(0.0, 1e9) * 0.999);
    }

    /// Something that is being moved may still reach a ball that has come to rest.
    pub(crate) fn watch_sleeper(&mut self, world: &SimWorld3D, index: usize) {
        let (ball, centre) = (&world.balls[index], self.states[index].position);
        self.histories[index].is_doubtful |= world.solids.iter().any(|solid| {
            let travel = solid.unmodelled.unwrap_or(0.0) * self.time;
            travel > 0.0
                && ball.is_stopped_by(solid)
                && solid.placed.bounds.separation(centre) < ball.outer_radius + travel
        });
    }

    /// Godot Physics starts from the ball that woke last, takes what it lies on, and goes on to
    /// the ball that it touches. Any other order is hidden state, as is all of Jolt's.
    pub(crate) fn order_pairs(&mut self, world: &SimWorld3D) {
        let body_pair = self.pairs.iter().find_map(|pair| match pair.other {
            Counterpart::Ball(other) => Some((pair.ball, other)),
            Counterpart::Solid(_) => None,
        });
        if let Some((a, b)) = body_pair.filter(|_| matches!(world.engine, PhysicsEngine::Godot(_)))
        {
            let [woke_a, woke_b] = [a, b].map(|index| self.histories[index].woken_at);
            let first = if woke_a >= woke_b { a } else { b };
            self.pairs.sort_by_key(|pair| match pair.other {
                Counterpart::Solid(_) if pair.ball == first => 0,
                Counterpart::Ball(_) => 1,
                Counterpart::Solid(_) => 2,
            });
        }
        match self.perturbation {
            Perturbation::Reversed => self.pairs.reverse(),
            Perturbation::Shuffled if self.pairs.len() > 2 => {
                // Pairs with one body have to stay together.
                let body_pair = |m: &ContactPair| world.body_pair(m.ball, m.other);
                let next = self
                    .pairs
                    .iter()
                    .position(|m| body_pair(m) != body_pair(&self.pairs[0]));
                self.pairs.rotate_left(next.unwrap_or(1));
            }
            _ => {}
        }
    }
}
