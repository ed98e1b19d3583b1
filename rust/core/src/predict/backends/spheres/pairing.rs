//! Finds what each ball touches in a tick.

use smallvec::SmallVec;

use super::contact::{ContactPair, Counterpart};
use super::step::Spheres;
use super::{Fidelity, PhysicsEngine, SimWorld3D};
use crate::geometry::dim3::SurfacePoint;
use crate::predict::{DoubtReason, Perturbation};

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
                let may_meet = a.fidelity == Fidelity::FreeFlight
                    && touch.distance < a.outer_radius + world.margin();
                self.histories[first].doubt_if(may_meet, DoubtReason::Shape, b.id);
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
        // Godot Physics' CCD looks a tick ahead, once a tick's motion is long for the ball.
        let stride = motion.velocity.length() * world.step;
        let has_ccd = ball.fidelity == Fidelity::Swept;
        let is_swept = has_ccd && matches!(world.engine, PhysicsEngine::Godot(_));
        let look_ahead = if is_swept && stride > 0.6 * ball.radius {
            stride
        } else {
            ball.outer_radius - ball.radius
        };
        let range = reach + look_ahead + GRAZE;
        let mut nearest = if has_ccd { 0.0 } else { f32::MAX };
        for (number, solid) in world.solids.iter().enumerate() {
            if !ball.is_stopped_by(solid) {
                continue;
            }
            let mut distance = solid.placed.bounds.separation(centre);
            if let Some(reason) =
                solid.threat(centre, ball.outer_radius + world.margin(), self.time)
            {
                history.doubt_if(true, reason, solid.collider);
            }
            if solid.drive.is_some() || solid.unmodelled.is_some_and(|hazard| hazard.speed > 0.0) {
                nearest = 0.0;
            }
            if distance <= range {
                distance = solid.placed.nearest_points(centre, range, |touch| {
                    let closing =
                        (solid.velocity_at(touch.point) - motion.velocity).dot(touch.normal);
                    if ball.fidelity == Fidelity::FreeFlight {
                        let swing = motion.spin.length() * ball.outer_radius;
                        let may_meet =
                            touch.distance <= reach + look_ahead && closing + swing > 0.0;
                        history.doubt_if(may_meet, DoubtReason::Shape, solid.collider);
                    } else if is_swept && look_ahead > 0.0 && touch.distance > ball.radius {
                        let may_meet = touch.distance - closing * world.step < ball.radius - 1e-3;
                        history.doubt_if(may_meet, DoubtReason::Ccd, solid.collider);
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

    /// Whether a kinematic solid has come to a ball that is asleep. When anything else that moves
    /// would wake it can't be told.
    pub(crate) fn is_disturbed(&mut self, world: &SimWorld3D, index: usize) -> bool {
        let (ball, centre) = (&world.balls[index], self.states[index].position);
        let (history, mut is_disturbed) = (&mut self.histories[index], false);
        for solid in world
            .solids
            .iter()
            .filter(|solid| ball.is_stopped_by(solid))
        {
            if let Some(reason) = solid.threat(centre, ball.outer_radius, self.time) {
                history.doubt_if(true, reason, solid.collider);
            }
            match solid.drive.as_ref().filter(|drive| drive.now.is_moving) {
                Some(drive) if drive.is_kinematic() => {
                    is_disturbed |= solid.placed.overlaps(centre, ball.radius + world.margin());
                }
                Some(_) => {
                    let is_near = solid.placed.bounds.separation(centre)
                        < 2.0 * ball.outer_radius + WAKE_PADDING[2];
                    history.doubt_if(is_near, DoubtReason::Moving, solid.collider);
                }
                None => {}
            }
        }
        is_disturbed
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
