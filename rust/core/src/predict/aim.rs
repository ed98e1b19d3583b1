//! Aiming a body whose flight may cross areas.
//!
//! The search starts from the closed form's shots, and turns each by Gauss-Newton steps. If areas
//! bend the flight too far for that, it tries directions all round and bisects between those that
//! pass on opposite sides of the target.

use std::f32::consts::TAU;

use glam::{Mat2, Vec2};

use super::clearance::Overlaps;
use super::{
    Backend, Ballistics, CharacterShot, Coverage, MotionTest, Perturbation, Simulation, WholeScene,
    solve, tick_count,
};
use crate::math::Vector;

/// The longest flight through areas that is tried, in seconds.
const HORIZON: f32 = 8.0;

/// The turn by which a direction is probed, and the most that one step corrects it by, in radians.
const PROBE: f32 = 1e-3;
const MAX_TURN: f32 = 0.3;

/// A search that fails to come nearer more often than this is circling the edge of an area.
const MAX_SETBACKS: usize = 4;

/// Directions that are nearer than this, in radians, are the same shot.
const SAME_SHOT: f32 = 0.01;

/// As [`solve`], for the first body of `world` and under its areas. The world should hold nothing else.
pub fn aim<W: Backend>(
    world: &mut W,
    target: W::Vector,
    target_velocity: W::Vector,
    speed: f32,
) -> Vec<W::Vector> {
    let Some(ballistics) = world.ballistics() else {
        return Vec::new();
    };
    let start = world.body(0).1;
    let plain = solve(&ballistics, target - start, target_velocity, speed);
    if world.is_ballistic() {
        return plain;
    }
    let flight = &mut |velocity, ticks, positions: &mut Vec<W::Vector>| {
        let (mut query, mut regions) = (WholeScene, Vec::new());
        let coverage = Coverage::new(&mut query, &mut regions);
        let mut simulation = world.simulate(coverage, velocity, Perturbation::None);
        positions.extend((0..ticks).map(|_| {
            simulation.step();
            simulation.position(0)
        }));
    };
    AimSearch::<W>::new(
        flight,
        (start, ballistics),
        [target, target_velocity],
        speed,
    )
    .run(&plain)
}

/// As [`aim`], for a character body.
pub fn aim_character<W: Backend<Vector = V>, V: Vector>(
    world: &mut W,
    shot: &CharacterShot<V>,
    [target, target_velocity]: [V; 2],
    speed: f32,
) -> Vec<V> {
    let (rules, start) = (shot.rules, world.body(0).1);
    let plain = rules.solve(start, target, target_velocity, speed);
    if world.is_ballistic() && !shot.is_on_floor {
        return plain;
    }
    let (mut query, mut regions) = (WholeScene, Vec::new());
    let mut clearance = world.clearance(Coverage::new(&mut query, &mut regions), 0.0);
    let flight = &mut |velocity, ticks, positions: &mut Vec<V>| {
        let (mut character, mut overlaps) = (shot.launched(start, velocity), Overlaps::default());
        positions.extend((0..ticks).map(|_| {
            let areas = overlaps.move_to(&mut clearance, character.felt_position(&rules), |_| {});
            character.step(
                &rules,
                areas,
                &mut |_, motion| MotionTest::free(motion),
                |_| {},
            );
            character.position
        }));
    };
    let ballistics = rules.ballistics(start, &[]);
    AimSearch::<W>::new(
        flight,
        (start, ballistics),
        [target, target_velocity],
        speed,
    )
    .run(&plain)
}

fn unit_or<V: Vector>(vector: V, fallback: V) -> V {
    let unit = vector.normalize_or_zero();
    if unit == V::ZERO { fallback } else { unit }
}

/// Where the flight in one direction comes nearest to the target.
#[derive(Clone, Copy)]
struct Approach<V> {
    direction: V,
    /// From the target to the body.
    miss: V,
    /// The body's motion in that tick, as the target sees it.
    leg: V,
    tick: usize,
}

impl<V: Vector> Approach<V> {
    fn nearer(self, other: Self) -> Self {
        if other.miss.dot(other.miss) < self.miss.dot(self.miss) {
            other
        } else {
            self
        }
    }
}

/// Adds the positions of a flight at some velocity, for some ticks, to a list.
type Flight<'a, V> = &'a mut dyn FnMut(V, usize, &mut Vec<V>);

struct AimSearch<'a, W: Backend> {
    flight: Flight<'a, W::Vector>,
    start: W::Vector,
    ballistics: Ballistics<W::Vector>,
    target: W::Vector,
    target_velocity: W::Vector,
    speed: f32,
    positions: Vec<W::Vector>,
    hits: Vec<Approach<W::Vector>>,
}

impl<'a, V: Vector, W: Backend<Vector = V>> AimSearch<'a, W> {
    fn new(
        flight: Flight<'a, V>,
        (start, ballistics): (V, Ballistics<V>),
        [target, target_velocity]: [V; 2],
        speed: f32,
    ) -> Self {
        Self {
            flight,
            start,
            ballistics,
            target,
            target_velocity,
            speed,
            positions: Vec::new(),
            hits: Vec::new(),
        }
    }

    /// Searches from the closed form's `plain` shots.
    fn run(mut self, plain: &[V]) -> Vec<V> {
        let mut nearly_plain = 0;
        for direction in plain.iter().map(|shot| shot.normalize_or_zero()) {
            let start = self.fly(direction);
            let best = self.refine(start);
            let is_near = (best.direction - direction).length() < MAX_TURN;
            nearly_plain += usize::from(self.keep(best) && is_near);
        }
        if nearly_plain < 2 {
            let offset = self.target - self.start;
            let up = unit_or(-self.ballistics.acceleration, Vector::Y);
            let ahead = unit_or(offset - up * offset.dot(up), up.tangents()[0]);
            // Once more, as the first is mostly rounding for a target overhead.
            self.scan(unit_or(ahead - up * ahead.dot(up), up.tangents()[0]), up);
        }
        self.hits.sort_by_key(|hit| hit.tick);
        let quickest = self.hits.iter().take(2);
        quickest.map(|hit| hit.direction * self.speed).collect()
    }

    fn fly(&mut self, direction: V) -> Approach<V> {
        let step = self.ballistics.step;
        self.positions.clear();
        (self.flight)(
            direction * self.speed,
            tick_count(HORIZON, step),
            &mut self.positions,
        );
        let mut from = self.start - self.target;
        let mut nearest = Approach {
            direction,
            miss: from,
            leg: V::ZERO,
            tick: 0,
        };
        for (tick, &position) in (1..).zip(&self.positions) {
            let to = position - self.target - self.target_velocity * (tick as f32 * step);
            let leg = to - from;
            let share = (-from.dot(leg) / leg.dot(leg).max(f32::MIN_POSITIVE)).clamp(0.0, 1.0);
            let here = Approach {
                direction,
                miss: from + leg * share,
                leg,
                tick,
            };
            nearest = if tick == 1 {
                here
            } else {
                nearest.nearer(here)
            };
            from = to;
        }
        nearest
    }

    /// Keeps a shot that hits, unless it is known. Returns whether it did.
    fn keep(&mut self, shot: Approach<V>) -> bool {
        let is_same = |hit: &Approach<V>| (hit.direction - shot.direction).length() < SAME_SHOT;
        let is_kept = shot.miss.length() < W::TOLERANCES.aim && !self.hits.iter().any(is_same);
        self.hits.extend(is_kept.then_some(shot));
        is_kept
    }

    /// The nearest shot that Gauss-Newton steps from `shot` reach.
    fn refine(&mut self, mut shot: Approach<V>) -> Approach<V> {
        let (mut best, mut setbacks) = (shot, 0);
        for _ in 0..16 {
            let Approach {
                direction, miss, ..
            } = shot;
            if miss.length() < W::TOLERANCES.aim_goal || setbacks > MAX_SETBACKS {
                break;
            }
            let axes @ [u, v] = direction.tangents();
            let [du, dv] = axes.map(|axis| {
                if axis == V::ZERO {
                    return V::ZERO;
                }
                (self
                    .fly((direction + axis * PROBE).normalize_or_zero())
                    .miss
                    - miss)
                    / PROBE
            });
            let normal = Mat2::from_cols_array(&[du.dot(du), du.dot(dv), du.dot(dv), dv.dot(dv)]);
            // In 2D, or with a locked axis, one way of turning has no effect.
            let damped = normal + Mat2::IDENTITY * (1e-5 * (normal.x_axis.x + normal.y_axis.y));
            let Some(inverse) = damped.try_inverse() else {
                break;
            };
            let turn = (inverse * Vec2::new(du.dot(miss), dv.dot(miss))).clamp_length_max(MAX_TURN);
            shot = self.fly(unit_or(direction - u * turn.x - v * turn.y, direction));
            setbacks += usize::from(shot.miss.length() >= best.miss.length());
            best = best.nearer(shot);
        }
        best
    }

    /// Searches all round the plane of two unit vectors at right angles.
    fn scan(&mut self, ahead: V, up: V) {
        let in_plane = |vector: V| Vec2::new(vector.dot(ahead), vector.dot(up));
        let side = |shot: &Approach<V>| in_plane(shot.leg).perp_dot(in_plane(shot.miss)) < 0.0;
        let fan: Vec<_> = (0..=W::AIM_DIRECTIONS)
            .map(|index| Vec2::from_angle(index as f32 * TAU / W::AIM_DIRECTIONS as f32))
            .map(|turn| self.fly(ahead * turn.x + up * turn.y))
            .collect();
        for &(mut ends) in fan.array_windows().filter(|[a, b]| side(a) != side(b)) {
            let mut best = ends[0];
            for _ in 0..16 {
                best = ends[0].nearer(ends[1]);
                let flat = in_plane(best.miss);
                let aside = (best.miss - ahead * flat.x - up * flat.y).length();
                // In 3D a side wind carries a shot out of the plane, where bisecting can't follow.
                if flat.length() < aside.max(W::TOLERANCES.aim_goal) {
                    best = self.refine(best);
                    break;
                }
                let middle = self.fly((ends[0].direction + ends[1].direction).normalize_or_zero());
                ends[usize::from(side(&middle) != side(&ends[0]))] = middle;
            }
            self.keep(best);
        }
        // A target at the edge of reach, or out of the plane, may be passed on one side only.
        let is_new = |shot: &&Approach<V>| {
            (self.hits.iter()).all(|hit| (hit.direction - shot.direction).length() > MAX_TURN)
        };
        if self.hits.len() < 2
            && let Some(nearest) = fan.iter().filter(is_new).copied().reduce(Approach::nearer)
        {
            let best = self.refine(nearest);
            self.keep(best);
        }
    }
}
