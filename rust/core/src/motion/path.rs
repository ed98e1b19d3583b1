//! Following a curve at an even speed.

use glam::Vec2;

use super::Polyline;
use super::behaviour::{Behaviour, DesiredVelocity, Movement, Offset, Role};
use super::pass::Pass;
use super::schedule::SLACK;
use super::spring::{Spring, SpringStep};
use super::tile::Tile;
use crate::math::plane::{at_least, at_most, direction_or, rounded};
use crate::math::sum::Sum;
use crate::math::words::{Words, words};

/// What a member does at the end of a [`Path`] that is not looping.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub enum AtEnd {
    /// The path is over, and takes its speed with it.
    #[default]
    Stop,
    /// The path is over, and the member keeps the velocity that it had on it.
    Continue,
    /// It goes back and forth for ever.
    PingPong,
}

/// Follows a [`Polyline`], and ends with it.
#[derive(Clone, Debug)]
pub struct Path {
    /// The way to go.
    pub line: Polyline,
    /// Px/s, not negative.
    pub speed: f32,
    /// Starts again at the end. An open line that is not `absolute` goes on from where it ended.
    pub looping: bool,
    /// What happens there otherwise.
    pub at_end: AtEnd,
    /// The points are places in the world, and the member glides onto the line: at its start, or
    /// at the nearest point if it loops. Otherwise the line is moved to start at the member.
    pub absolute: bool,
    /// A line that is not `absolute` is turned, so that its right is the member's heading.
    pub follow_heading: bool,
}

words! {
    struct PathState {
        /// In this lap.
        distance: Sum,
        /// Whole laps done. Back and forth, it is 1 on the way back.
        laps: f32,
    }
}

words! {
    struct HeadedPathState {
        progress: PathState,
        /// Zero until the first step.
        heading: Vec2,
        /// Keeps the way so far where it was, as the heading turns the way ahead.
        shift: Vec2,
    }
}

words! {
    struct AbsolutePathState {
        progress: PathState,
        spring: Spring,
        is_started: bool,
    }
}

/// What a lookup on a path needs, apart from the line.
#[derive(Clone, Copy)]
struct Course {
    length: f32,
    repeats: bool,
    ping_pongs: bool,
    /// What each lap adds to the position.
    span: Vec2,
    speed: f32,
}

impl Course {
    /// Moves on by `gain`, and returns the distance from the line's start.
    #[inline(always)]
    fn advance(self, state: &mut PathState, gain: Sum) -> f32 {
        state.distance += gain;
        let share = state.distance.high / self.length;
        let nearest = rounded(share);
        let laps = if self.repeats {
            nearest - f32::from(nearest > share)
        } else {
            0.0
        };
        state.distance += Sum::exactly(-laps * self.length);
        state.laps += laps;
        if self.ping_pongs {
            state.laps = (state.laps - 2.0 * rounded(0.5 * state.laps)).abs();
        }
        let distance = at_most(at_least(state.distance.high, 0.0), self.length);
        if self.is_returning(state) {
            self.length - distance
        } else {
            distance
        }
    }

    #[inline(always)]
    fn is_returning(self, state: &PathState) -> bool {
        self.ping_pongs & (state.laps != 0.0)
    }

    /// The point and its velocity, from the point and the direction that were `found`.
    #[inline(always)]
    fn point(self, state: &PathState, found: Offset) -> Offset {
        let speed = if self.is_returning(state) {
            -self.speed
        } else {
            self.speed
        };
        Offset {
            position: found.position,
            velocity: found.velocity * speed,
        }
    }

    /// Seconds until the end.
    #[inline(always)]
    fn time_left(self, state: &PathState) -> f32 {
        let left = state.distance.short_of(Sum::exactly(self.length));
        if left > 0.0 { left / self.speed } else { 0.0 }
    }
}

impl Path {
    /// Once along `line` at 200 px/s, from where the member stands.
    pub fn along(line: Polyline) -> Self {
        Self {
            line,
            speed: 200.0,
            looping: false,
            at_end: AtEnd::Stop,
            absolute: false,
            follow_heading: false,
        }
    }

    /// Whether the velocity of its offset stays with the member when it ends.
    pub(super) fn flies_on(&self) -> bool {
        self.at_end == AtEnd::Continue && !self.looping
    }

    #[inline]
    fn course(&self) -> Course {
        let ping_pongs = self.at_end == AtEnd::PingPong && !self.looping;
        Course {
            length: self.line.length(),
            repeats: self.looping || ping_pongs,
            ping_pongs,
            span: if self.looping {
                self.line.span()
            } else {
                Vec2::ZERO
            },
            speed: self.speed,
        }
    }

    /// Moves each member on by `seconds`, and leaves in `found[slot]` the line's point and direction
    /// there.
    #[inline(always)]
    fn find<const N: usize>(&self, pass: &mut Pass<N>, seconds: f64, slot: usize) {
        let (course, gain) = (self.course(), Sum::new(f64::from(self.speed) * seconds));
        pass.each(
            #[inline(always)]
            move |tile, lane, _, state| tile.along.set(lane, course.advance(state, gain)),
        );
        look_up(&self.line, pass.tile, slot);
    }
}

/// A vector loop can't read a table, so this is a loop of its own.
#[inline]
fn look_up<const N: usize>(line: &Polyline, tile: &mut Tile<N>, slot: usize) {
    let found = &mut tile.found[slot];
    for lane in 0..N {
        let (position, velocity) = line.at(tile.along.get(lane));
        found.set(lane, Offset { position, velocity });
    }
}

impl Behaviour for Path {
    fn roles(&self) -> &'static [Role] {
        match (self.absolute, self.course().repeats) {
            (true, true) => &[Role::Steers],
            (true, false) => &[Role::Ends, Role::Steers],
            (false, true) => &[Role::Offsets],
            (false, false) => &[Role::Ends, Role::Offsets],
        }
    }

    fn words(&self) -> usize {
        match (self.absolute, self.follow_heading) {
            (true, _) => AbsolutePathState::COUNT,
            (false, true) => HeadedPathState::COUNT,
            (false, false) => PathState::COUNT,
        }
    }

    #[inline]
    fn time_left<const N: usize>(&self, pass: &mut Pass<N>) {
        let course = self.course();
        pass.time_left(
            #[inline(always)]
            move |_, state| course.time_left(state),
        );
    }

    #[inline]
    fn desire<const N: usize>(&self, pass: &mut Pass<N>) {
        pass.prepare(
            |state: &AbsolutePathState| !state.is_started,
            |member, state| {
                state.is_started = true;
                if self.looping {
                    state.progress.distance =
                        Sum::exactly(self.line.distance_nearest_to(member.position));
                }
            },
        );
        // Only this slice's laps count, as the line stays where it is.
        let looping = self.looping;
        self.find(pass, 0.0, 0);
        pass.each(
            #[inline(always)]
            move |_, _, _, state: &mut PathState| {
                state.laps = if looping { 0.0 } else { state.laps };
            },
        );
        self.find(pass, pass.slice.seconds, 1);
        let (course, stretch) = (self.course(), SpringStep::over(pass.slice.dt));
        let stops = !course.repeats && self.at_end == AtEnd::Stop;
        pass.desire_in_lane(
            #[inline(always)]
            move |tile, lane, state: &mut AbsolutePathState| {
                let before = tile.found[0].get(lane).position;
                let after = course.point(&state.progress, tile.found[1].get(lane));
                let point = Movement {
                    velocity: after.velocity,
                    displacement: after.position - before + course.span * state.progress.laps,
                };
                let movement =
                    state
                        .spring
                        .follow(tile.position.get(lane) - before, point, stretch);
                let mut desire = DesiredVelocity::exactly(movement);
                if stops & (course.time_left(&state.progress) <= SLACK) {
                    desire.exact.velocity = Vec2::ZERO;
                }
                (desire, false)
            },
        );
    }

    #[inline]
    fn offset<const N: usize>(&self, pass: &mut Pass<N>) {
        self.find(pass, pass.slice.seconds, 0);
        let (course, first, flip, dt) = (
            self.course(),
            self.line.first(),
            pass.slice.flip,
            pass.slice.dt,
        );
        let mirror = match (self.follow_heading, flip.any()) {
            // The heading is the one that the member has, so only left and right of it change places.
            (true, true) => Vec2::new(1.0, -1.0),
            _ => Vec2::select(flip, Vec2::NEG_ONE, Vec2::ONE),
        };
        let local = std::convert::identity(
            #[inline(always)]
            move |state: &PathState, found: Offset| {
                let point = course.point(state, found);
                Offset {
                    position: (point.position + (course.span * state.laps - first)) * mirror,
                    velocity: point.velocity * mirror,
                }
            },
        );
        if !self.follow_heading {
            return pass.offset(
                #[inline(always)]
                move |tile, lane, state| local(state, tile.found[0].get(lane)),
            );
        }
        pass.offset(
            #[inline(always)]
            move |tile, lane, state: &mut HeadedPathState| {
                let local = local(&state.progress, tile.found[0].get(lane));
                let heading = direction_or(tile.course(lane), Vec2::X);
                let before = if state.heading.length_squared() > 0.0 {
                    state.heading
                } else {
                    heading
                };
                state.shift +=
                    (before - heading).rotate(local.position - local.velocity * (0.5 * dt));
                state.heading = heading;
                let turned = local.rotated(heading);
                Offset {
                    position: turned.position + state.shift,
                    ..turned
                }
            },
        );
    }

    fn is_spent(&self, state: &[u32]) -> bool {
        self.course().time_left(&PathState::load(state)) <= SLACK
    }
}
