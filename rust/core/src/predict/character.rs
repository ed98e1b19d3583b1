//! A body that moves by sweeping its shape, as a character body does with `move_and_collide`.
//!
//! [`Character::step`] both predicts such a body and flies it, so the two cannot differ.

use super::ballistics::solve_slowing;
use super::{AreaEffect, Ballistics, DoubtReason, PathContact, SpaceField};
use crate::math::Vector;

/// The most surfaces that one tick's motion is carried past.
const MAX_SWEEPS: usize = 4;

/// A body that has been all but still for longer than this has stopped, in seconds. One slow tick
/// may be the turning point of a roll up a slope.
pub const REST_TIME: f32 = 0.1;

/// The most that [`CharacterRules::area_lag`] may be.
const MAX_AREA_LAG: usize = 2;

/// What stopped a sweep.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct MotionHit<V> {
    /// The point touched.
    pub position: V,
    /// The unit normal there, pointing at the body.
    pub normal: V,
    /// The part of the motion that was not made.
    pub remainder: V,
    /// The caller's id for what was hit.
    pub collider: u64,
}

/// What `move_and_slide` leaves a body with.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Slide<V> {
    /// In units/s.
    pub velocity: V,
    /// Whether it stands on a floor.
    pub is_on_floor: bool,
    /// Why the moves after this one can't be trusted, as on a floor that carries it.
    pub doubt: Option<DoubtReason>,
}

/// The result of trying a motion in the engine.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct MotionTest<V> {
    /// How far the body gets.
    pub displacement: V,
    /// What stopped it, if anything did.
    pub hit: Option<MotionHit<V>>,
    /// Set if the motion was tried by `move_and_slide`.
    pub slide: Option<Slide<V>>,
}

impl<V: Vector> MotionTest<V> {
    /// The part of its displacement that lies along `motion`, as `move_and_collide` rounds it.
    pub fn displacement_along(&self, motion: V) -> V {
        let direction = motion.normalize_or_zero();
        direction * self.displacement.dot(direction)
    }

    /// A motion that meets nothing.
    pub fn free(displacement: V) -> Self {
        Self {
            displacement,
            hit: None,
            slide: None,
        }
    }
}

/// The loop that moves a character body in each tick.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum CharacterStep {
    /// A ball with damp and friction, which rolls to rest.
    #[default]
    Ball,
    /// `move_and_collide`, then `bounce`. The rest of that tick's motion is dropped.
    Bounce,
    /// The same, with a second `move_and_collide` for the mirrored remainder.
    BounceWithRemainder,
    /// Gravity unless it is on the floor, then `move_and_slide`.
    Slide,
    /// `position += velocity * delta`, until it overlaps a body.
    Overlap,
}

impl CharacterStep {
    /// Whether it moves by `move_and_collide` and mirrors the velocity at a hit.
    pub fn mirrors(self) -> bool {
        matches!(self, Self::Bounce | Self::BounceWithRemainder)
    }
}

/// How a character body flies and bounces.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct CharacterRules<V> {
    /// Its loop.
    pub step: CharacterStep,
    /// Length of a tick in seconds.
    pub tick_length: f32,
    /// Gravity and damp outside every area. Only a [`CharacterStep::Ball`] feels damp.
    pub field: SpaceField<V>,
    /// Multiplies gravity along each axis. It is zero along a locked one.
    pub gravity_scale: V,
    /// The ticks that pass before it feels an area that it has entered.
    pub area_lag: usize,
    /// For a ball, the share of its speed into a surface that it gets back. For a step that
    /// mirrors the velocity, the factor for all of that.
    pub bounce: f32,
    /// A ball's speed lost along a surface for each unit of speed lost into it.
    pub friction: f32,
    /// A ball's speed lost each second by rolling on a ground that is not there, as in a game seen
    /// from above. In units/s²; leave it zero under gravity.
    pub deceleration: f32,
    /// Slower than this, with nothing to speed it up, it stops. In units/s.
    pub rest_speed: f32,
}

impl<V: Vector> CharacterRules<V> {
    /// A ball that flies by `ballistics`, has no bounce or friction, and never stops.
    pub fn ball(ballistics: Ballistics<V>) -> Self {
        Self {
            step: CharacterStep::Ball,
            tick_length: ballistics.step,
            field: SpaceField::uniform(ballistics.acceleration, ballistics.damp, 0.0),
            gravity_scale: V::splat(1.0),
            area_lag: 0,
            bounce: 0.0,
            friction: 0.0,
            deceleration: 0.0,
            rest_speed: 0.0,
        }
    }

    /// Its free flight at `position`, inside `areas`, which come highest priority first.
    #[inline]
    pub fn ballistics(&self, position: V, areas: &[AreaEffect<V>]) -> Ballistics<V> {
        let field = match areas {
            [] => self.field.at(position),
            _ => self.field.inside(areas.iter(), position),
        };
        let is_damped = self.step == CharacterStep::Ball;
        Ballistics {
            acceleration: field.gravity.scaled(self.gravity_scale),
            damp: if is_damped { field.linear_damp } else { 0.0 },
            step: self.tick_length,
        }
    }

    /// As [`solve`](super::solve), for a body at `start` and outside every area.
    pub fn solve(&self, start: V, target: V, target_velocity: V, speed: f32) -> Vec<V> {
        solve_slowing(
            &self.ballistics(start, &[]),
            self.deceleration,
            target - start,
            target_velocity,
            speed,
        )
    }
}

/// A character body in flight.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Character<V> {
    /// Its origin.
    pub position: V,
    /// In units/s.
    pub velocity: V,
    /// Whether it has stopped for good.
    pub at_rest: bool,
    /// Whether its last `move_and_slide` left it on a floor.
    pub is_on_floor: bool,
    /// The normals of the last two surfaces that it touched, as it may roll in a groove.
    grounds: [V; 2],
    /// Ticks in a row that it has been all but still.
    still_ticks: u32,
    /// Where it was one tick ago, and so on.
    trail: [V; MAX_AREA_LAG],
}

impl<V: Vector> Character<V> {
    /// A body at the moment of launch.
    pub fn new(position: V, velocity: V) -> Self {
        Self {
            position,
            velocity,
            at_rest: false,
            is_on_floor: false,
            grounds: [V::ZERO; 2],
            still_ticks: 0,
            trail: [position; MAX_AREA_LAG],
        }
    }

    /// The place whose areas act on it in the next tick.
    #[inline]
    pub fn felt_position(&self, rules: &CharacterRules<V>) -> V {
        match rules.area_lag {
            0 => self.position,
            lag => self.trail[lag - 1],
        }
    }

    /// Advances one tick under `areas`. `sweep(from, motion)` tries a motion without making it,
    /// and `on_contact` hears of each new touch, with a `tick` of zero.
    pub fn step(
        &mut self,
        rules: &CharacterRules<V>,
        areas: &[AreaEffect<V>],
        sweep: &mut impl FnMut(V, V) -> MotionTest<V>,
        mut on_contact: impl FnMut(PathContact<V>),
    ) {
        let step = rules.tick_length;
        if self.at_rest || step <= 0.0 {
            return;
        }
        let ballistics = rules.ballistics(self.felt_position(rules), areas);
        let (start, speed_before) = (self.position, self.velocity.length());
        self.trail = [start, self.trail[0]];
        if !self.is_on_floor {
            self.velocity = ballistics.accelerate(self.velocity);
        }
        let on_contact = &mut on_contact;
        let touched = match rules.step {
            CharacterStep::Ball => self.roll(rules, ballistics.acceleration, sweep, on_contact),
            CharacterStep::Bounce | CharacterStep::BounceWithRemainder => {
                self.mirror(rules, sweep, on_contact)
            }
            CharacterStep::Slide => self.slide(step, sweep, on_contact),
            CharacterStep::Overlap => self.pass(step, sweep, on_contact),
        };
        let speed = self.velocity.length();
        if speed >= rules.rest_speed || (self.position - start).length() >= rules.rest_speed * step
        {
            self.still_ticks = 0;
        } else if speed <= speed_before
            && (touched || ballistics.acceleration.length() <= rules.deceleration)
        {
            self.still_ticks += 1;
        }
        if self.still_ticks as f32 * step > REST_TIME {
            self.velocity = V::ZERO;
            self.at_rest = true;
        }
    }

    /// [`CharacterStep::Ball`]. Like the other steps, it returns whether it touched anything.
    #[inline]
    fn roll(
        &mut self,
        rules: &CharacterRules<V>,
        gravity: V,
        sweep: &mut impl FnMut(V, V) -> MotionTest<V>,
        on_contact: &mut impl FnMut(PathContact<V>),
    ) -> bool {
        let step = rules.tick_length;
        if rules.deceleration > 0.0 {
            let speed = self.velocity.length();
            let kept = (1.0 - rules.deceleration * step / speed).max(0.0);
            self.velocity = self.velocity * kept;
        }
        let mut motion = self.velocity * step;
        let mut touched = false;
        for _ in 0..MAX_SWEEPS {
            let Some(hit) = self.advance(sweep, motion) else {
                break;
            };
            touched = true;
            let share_left = (hit.remainder.length() / (self.velocity.length() * step)).min(1.0);
            let approach = -self.velocity.dot(hit.normal);
            // Gravity alone presses a rolling ball this fast; bouncing that back would never end.
            let pressing = -3.0 * step * gravity.dot(hit.normal);
            let is_impact = approach > pressing.max(0.0);
            if self.touch(hit.normal) || is_impact {
                on_contact(self.contact(&hit));
            }
            if approach > 0.0 {
                let bounce = if is_impact { rules.bounce } else { 0.0 };
                self.rebound(hit.normal, approach, bounce, rules.friction);
            }
            motion = self.velocity * (step * share_left);
            if motion == V::ZERO {
                break;
            }
        }
        touched
    }

    fn rebound(&mut self, normal: V, approach: f32, bounce: f32, friction: f32) {
        let along = self.velocity + normal * approach;
        let kept = (along.length() - friction * (1.0 + bounce) * approach).max(0.0);
        self.velocity = along.normalize_or_zero() * kept + normal * (approach * bounce);
    }

    fn mirror(
        &mut self,
        rules: &CharacterRules<V>,
        sweep: &mut impl FnMut(V, V) -> MotionTest<V>,
        on_contact: &mut impl FnMut(PathContact<V>),
    ) -> bool {
        let Some(hit) = self.advance(sweep, self.velocity * rules.tick_length) else {
            return false;
        };
        on_contact(self.contact(&hit));
        // In the engine's order (`Vector2::bounce`), so that rounding agrees too.
        let bounced = |vector: V| -(hit.normal * 2.0 * vector.dot(hit.normal) - vector);
        self.velocity = bounced(self.velocity) * rules.bounce;
        if rules.step == CharacterStep::BounceWithRemainder {
            self.advance(sweep, bounced(hit.remainder));
        }
        true
    }

    fn slide(
        &mut self,
        step: f32,
        sweep: &mut impl FnMut(V, V) -> MotionTest<V>,
        on_contact: &mut impl FnMut(PathContact<V>),
    ) -> bool {
        let test = sweep(self.position, self.velocity * step);
        self.position += test.displacement;
        self.is_on_floor = test.slide.is_some_and(|slide| slide.is_on_floor);
        match test.hit {
            Some(hit) if self.touch(hit.normal) => on_contact(self.contact(&hit)),
            None if !self.is_on_floor => self.grounds = [V::ZERO; 2],
            _ => {}
        }
        if let Some(slide) = test.slide {
            self.velocity = slide.velocity;
        }
        self.is_on_floor || test.hit.is_some()
    }

    fn pass(
        &mut self,
        step: f32,
        sweep: &mut impl FnMut(V, V) -> MotionTest<V>,
        on_contact: &mut impl FnMut(PathContact<V>),
    ) -> bool {
        let (from, motion) = (self.position, self.velocity * step);
        self.position += motion;
        // Only where a tick ends counts: an area jumps a wall that is thinner than its stride.
        let Some(overlap) = sweep(self.position, V::ZERO).hit else {
            return false;
        };
        on_contact(self.contact(&sweep(from, motion).hit.unwrap_or(overlap)));
        self.at_rest = true;
        true
    }

    #[inline]
    fn advance(
        &mut self,
        sweep: &mut impl FnMut(V, V) -> MotionTest<V>,
        motion: V,
    ) -> Option<MotionHit<V>> {
        let test = sweep(self.position, motion);
        self.position += test.displacement;
        test.hit
    }

    /// Remembers a surface, and says whether it is unlike the last ones.
    fn touch(&mut self, normal: V) -> bool {
        let [last, other] = self.grounds.map(|ground| ground.dot(normal) > 0.9);
        self.grounds = [normal, self.grounds[usize::from(last)]];
        !(last || other)
    }

    fn contact(&self, hit: &MotionHit<V>) -> PathContact<V> {
        PathContact {
            tick: 0,
            position: hit.position,
            normal: hit.normal,
            body_position: self.position,
            collider: hit.collider,
            speed: (-self.velocity.dot(hit.normal)).max(0.0),
        }
    }
}
