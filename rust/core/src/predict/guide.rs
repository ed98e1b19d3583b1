//! The textbook pool guide: straight lines, mirror bounces, and a ghost ball.

use super::{Backend, BodyTrack, CastHit, Coverage, PathContact, Trajectory};
use crate::math::Vector;

/// How far a guide goes.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct GuideLimits {
    /// It ends at the cushion after this many reflections.
    pub max_bounces: u32,
    /// The length of a departure line that takes all of the speed.
    pub departure_length: f32,
}

/// The way of the shot at a steady `velocity`, with no gravity, damp or spin. All of it counts as
/// certain.
///
/// It is mirrored at each cushion. At the first ball, that ball leaves along the line of centres
/// and the shot at right angles to it, as equal elastic balls do.
pub(super) fn trace<W: Backend>(
    world: &mut W,
    coverage: &mut Coverage<W>,
    limits: GuideLimits,
    velocity: W::Vector,
    ticks: usize,
) -> Trajectory<W::Vector> {
    let stride = velocity * world.tick_length();
    let mut shot = Tracer::new(world, 0, stride, 0.0, ticks);
    let (speed, mut end) = (stride.length(), ticks as f32);
    let mut others = Vec::new();
    while speed > 0.0
        && let Some(hit) = shot.advance(world, coverage, end)
    {
        let into = hit.normal * shot.stride.dot(hit.normal);
        if let Some(ball) = hit.ball {
            end = end.min(shot.time + limits.departure_length / speed);
            let mut struck = Tracer::new(world, ball, into, shot.time, ticks);
            shot.stride -= into;
            for tracer in [&mut shot, &mut struck] {
                if W::CLIPS_DEPARTURES && tracer.advance(world, coverage, end).is_some() {
                    tracer.stride = Vector::ZERO;
                }
            }
            others.push(struck.finish(end));
            break;
        }
        if shot.track.contacts.len() > limits.max_bounces as usize {
            end = shot.time;
            break;
        }
        shot.stride -= into * 2.0;
    }
    Trajectory::from_tracks(shot.finish(end), others, ticks + 1)
}

/// A body that moves in straight lines. Times are in ticks.
struct Tracer<V> {
    body: usize,
    /// Where it is at `time`.
    position: V,
    /// Its motion in a tick.
    stride: V,
    time: f32,
    ticks: usize,
    track: BodyTrack<V>,
}

impl<V: Vector> Tracer<V> {
    /// A body that stands still until `time`.
    fn new(
        world: &impl Backend<Vector = V>,
        body: usize,
        stride: V,
        time: f32,
        ticks: usize,
    ) -> Self {
        let (id, position) = world.body(body);
        let mut positions = Vec::with_capacity(ticks + 1);
        positions.resize(time.ceil() as usize, position);
        let track = BodyTrack {
            body: id,
            positions,
            contacts: Vec::new(),
        };
        Self {
            body,
            position,
            stride,
            time,
            ticks,
            track,
        }
    }

    /// Moves up to the first thing that it meets before `end`, if there is one.
    fn advance<W: Backend<Vector = V>>(
        &mut self,
        world: &mut W,
        coverage: &mut Coverage<W>,
        end: f32,
    ) -> Option<CastHit<V>> {
        let hit = world.cast(
            coverage,
            self.body,
            [self.position, self.stride],
            end - self.time,
        )?;
        self.move_until(self.time + hit.time);
        self.track.contacts.push(PathContact {
            tick: (self.time as usize + 1).min(self.ticks),
            position: hit.position,
            normal: hit.normal,
            body_position: self.position,
            collider: hit.collider,
            speed: -self.stride.dot(hit.normal) / world.tick_length(),
        });
        Some(hit)
    }

    fn move_until(&mut self, end: f32) {
        let Self {
            position,
            stride,
            time,
            ..
        } = *self;
        let at = |tick: f32| position + stride * (tick - time);
        let ticks = self.track.positions.len() as u32..end.ceil() as u32;
        self.track
            .positions
            .extend(ticks.map(|tick| at(tick as f32)));
        (self.position, self.time) = (at(end), end);
    }

    /// Moves on until `end`, and stays there.
    fn finish(mut self, end: f32) -> BodyTrack<V> {
        self.move_until(end);
        self.track.positions.resize(self.ticks + 1, self.position);
        self.track
    }
}
