//! Contacts as Godot Physics resolves them: found late, when they already overlap, and parted by
//! a push that moves the body without changing its velocity.

use glam::Vec3;

use super::contact::{Anchor, Meeting, Other, Row};
use super::shape::{Part, Touch};
use super::simulation::Guess;
use super::{Motion, Shape, World};
use crate::predict::SleepRule;
use crate::predict::material::contact_bias;

/// The share of an overlap that one tick removes.
const PUSH: f32 = 0.8;

/// Speeds below this, in m/s, are left unsolved.
const NEGLIGIBLE: f32 = 1e-4;

/// The most speed that earlier ticks may leave in a resting contact, in m/s.
const LEFT_OVER: f32 = 1e-3;

/// The most contacts kept between two shapes.
const MAX_CONTACTS: usize = 4;

/// A normal this near to a polygon's own is taken for it.
const FACE_SNAP: f32 = 0.9998;

/// The settings under `physics/3d`.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct GodotPhysics {
    /// Passes over the contacts in each tick.
    pub iterations: u32,
    /// A contact that moves less than this keeps its impulses, in metres.
    pub recycle_radius: f32,
    /// A contact whose two points part by more than this is dropped, in metres.
    pub max_separation: f32,
    /// The overlap that is left alone, in metres.
    pub slop: f32,
    /// When a body sleeps.
    pub sleep: SleepRule,
}

impl Default for GodotPhysics {
    fn default() -> Self {
        Self {
            iterations: 16,
            recycle_radius: 0.01,
            max_separation: 0.05,
            slop: 0.01,
            sleep: SleepRule {
                linear: 0.1,
                angular: 8f32.to_radians(),
                time: 0.5,
            },
        }
    }
}

#[derive(Clone, Copy, Debug)]
struct Task {
    row: Row,
    mass: f32,
    /// The speed at which the two are to part.
    rebound: f32,
    /// The speed at which they are pushed apart.
    push: f32,
    is_settled: bool,
}

/// The contacts that last from tick to tick.
#[derive(Clone, Debug, Default)]
pub(super) struct Solver {
    /// Each with whether the last tick found it. One that it did not lives for one tick more.
    anchors: Vec<(Anchor, bool)>,
    tasks: Vec<Task>,
    /// Each ball's push, as a velocity and spin.
    pub pushes: Vec<Motion>,
}

impl Solver {
    /// Whether it holds nothing from earlier ticks.
    pub fn is_idle(&self) -> bool {
        self.anchors.is_empty() && self.pushes.is_empty()
    }

    /// Changes the velocities in `motions` and fills [`Solver::pushes`]. `before` has the motions
    /// before this tick's forces, which bounces are measured from. Returns whether the engine's
    /// answer is one that can be told.
    pub fn solve(
        &mut self,
        settings: &GodotPhysics,
        world: &World,
        meetings: &[Meeting],
        (before, motions): (&[Motion], &mut [Motion]),
        guess: Guess,
    ) -> bool {
        self.pushes.clear();
        if meetings.is_empty() && self.anchors.is_empty() {
            return true;
        }
        self.drop_stale(settings, motions);
        // Round a mesh's corner there are too many orders to try.
        let mut is_certain = !meetings
            .windows(4)
            .any(|w| (w[0].ball, w[0].other) == (w[3].ball, w[3].other));
        for meeting in meetings {
            is_certain &= self.add(settings, world, *meeting, motions);
        }
        self.prepare(settings, world, meetings, before, motions);
        // Pairs of shapes go in the order of `meetings`, and one pair's contacts by age.
        let anchors = &self.anchors;
        self.tasks.sort_by_key(|task| {
            let anchor = &anchors[task.row.anchor].0;
            let pair = |m: &Meeting| (m.ball, m.other) == (anchor.ball, anchor.other);
            meetings.iter().position(pair)
        });
        self.pushes.resize(motions.len(), Motion::default());
        // A contact that has nothing to do in one pass is left out of all later ones. Whether a resting
        // one has anything to do hangs on what is left over from earlier ticks.
        if guess == Guess::Hasty {
            for index in 0..self.tasks.len() {
                let Task { row, push, .. } = self.tasks[index];
                let shares_ball =
                    |task: &Task| task.row.anchor != row.anchor && task.row.moves(row.own.index);
                self.tasks[index].is_settled = push.max(row.velocity(motions).length()) < LEFT_OVER
                    && self.tasks.iter().any(shares_ball);
            }
        }
        for _ in 0..settings.iterations {
            let mut has_changed = false;
            for task in self.tasks.iter_mut().filter(|task| !task.is_settled) {
                let anchor = &mut self.anchors[task.row.anchor].0;
                has_changed |= task.relax(anchor, motions, &mut self.pushes);
                task.is_settled &= guess != Guess::Contrary;
            }
            if !has_changed {
                break;
            }
        }
        is_certain
    }

    fn drop_stale(&mut self, settings: &GodotPhysics, motions: &[Motion]) {
        let mut index = 0;
        while let Some((anchor, was_found)) = self.anchors.get_mut(index) {
            let (own, other) = anchor.points(motions);
            let depth = (other - own).dot(anchor.normal);
            let slip = other - own - anchor.normal * depth;
            let limit = settings.max_separation;
            if std::mem::take(was_found) && depth >= -limit && slip.length() <= limit {
                index += 1;
                continue;
            }
            // The last contact of the same pair takes its place.
            let dropped = *anchor;
            let last = self.anchors.iter().rposition(|a| a.0.joins_same(&dropped));
            let last = last.unwrap_or(index);
            self.anchors.swap(index, last);
            self.anchors.remove(last);
        }
    }

    fn add(
        &mut self,
        settings: &GodotPhysics,
        world: &World,
        mut meeting: Meeting,
        motions: &[Motion],
    ) -> bool {
        let arm = meeting.touch.normal * -world.balls[meeting.ball].radius;
        let mut is_certain = true;
        if let Other::Solid(index) = meeting.other {
            let placed = &world.solids[index].placed;
            let face = match (&placed.shape, meeting.touch.part) {
                _ if placed.is_back(&meeting.touch) => return true,
                (Shape::Hull(_), Part::Rim(face)) => Some(face),
                (_, Part::Triangle(triangle, _)) => Some(triangle.normal()),
                (Shape::Box { .. } | Shape::Cylinder { .. }, _) => {
                    // With its centre inside one of these, rounding error picks the ball's normal.
                    is_certain = meeting.touch.distance > 0.0;
                    None
                }
                _ => None,
            };
            if let Some(face) = face {
                snap(
                    &mut meeting.touch,
                    face,
                    motions[meeting.ball].position + arm,
                );
            }
        }
        let mut new = Anchor::new(&meeting, arm, motions);
        let pair = || (0..self.anchors.len()).filter(|&i| self.anchors[i].0.joins_same(&new));
        if let Some(old) =
            pair().find(|&i| self.anchors[i].0.is_near(&new, settings.recycle_radius))
        {
            new.impulses = self.anchors[old].0.impulses;
            self.anchors[old] = (new, true);
        } else if pair().count() < MAX_CONTACTS {
            self.anchors.push((new, true));
        } else {
            let depth = |i: usize| depth_of(&self.anchors[i].0, motions);
            let shallowest = pair().min_by(|&a, &b| depth(a).total_cmp(&depth(b)));
            if let Some(old) = shallowest.filter(|&old| depth(old) < depth_of(&new, motions)) {
                self.anchors[old] = (new, true);
            }
        }
        is_certain
    }

    fn prepare(
        &mut self,
        settings: &GodotPhysics,
        world: &World,
        meetings: &[Meeting],
        before: &[Motion],
        motions: &mut [Motion],
    ) {
        self.tasks.clear();
        for (index, (anchor, _)) in self.anchors.iter().enumerate() {
            let still_meet = |m: &Meeting| (m.ball, m.other) == (anchor.ball, anchor.other);
            let arms = anchor.points(motions);
            let depth = (arms.1 - arms.0).dot(anchor.normal);
            if depth <= 0.0 || !meetings.iter().any(still_meet) {
                continue;
            }
            let row = Row::new((index, anchor), arms, world, motions, false);
            let impulses = anchor.impulses;
            row.apply(anchor.normal * impulses.normal + impulses.friction, motions);
            let other_bias = match anchor.other {
                Other::Solid(index) => world.solids[index].bias,
                Other::Ball(index) => world.balls[index].bias,
            };
            let bias = contact_bias([world.balls[anchor.ball].bias, other_bias], PUSH);
            self.tasks.push(Task {
                row,
                mass: row.mass_along(anchor.normal),
                // The engine never records an earlier velocity for a static body.
                rebound: -row.material.bounce * row.own_velocity(before).dot(anchor.normal),
                push: bias / world.step * (depth - settings.slop).max(0.0),
                is_settled: false,
            });
        }
    }
}

impl Task {
    /// One pass over one contact. Returns whether it changed anything that matters.
    #[inline]
    fn relax(
        &mut self,
        anchor: &mut Anchor,
        motions: &mut [Motion],
        pushes: &mut [Motion],
    ) -> bool {
        let (row, normal, total) = (&self.row, anchor.normal, &mut anchor.impulses);
        let mut change = 0.0;
        self.is_settled = true;

        let shortfall = self.push - row.own_velocity(pushes).dot(normal);
        if shortfall.abs() > NEGLIGIBLE {
            let extra = (shortfall * self.mass).max(-total.push);
            total.push += extra;
            row.apply(normal * extra, pushes);
            change += extra.abs();
            self.is_settled = false;
        }

        let parting = row.velocity(motions).dot(normal);
        if parting.abs() > NEGLIGIBLE {
            let extra = ((self.rebound - parting) * self.mass).max(-total.normal);
            total.normal += extra;
            row.apply(normal * extra, motions);
            change += extra.abs();
            self.is_settled = false;
        }

        let slip = row.velocity(motions).reject_from_normalized(normal);
        let (direction, speed) = slip.normalize_and_length();
        if speed > NEGLIGIBLE {
            let mut friction = total.friction - slip * row.mass_along(direction);
            let (length, limit) = (friction.length(), total.normal * row.material.friction);
            if length > limit.max(1e-5) {
                friction *= limit / length;
            }
            row.apply(friction - total.friction, motions);
            change += (friction - total.friction).abs().element_sum();
            total.friction = friction;
            self.is_settled = false;
        }
        change > 1e-6 * self.mass
    }
}

fn depth_of(anchor: &Anchor, motions: &[Motion]) -> f32 {
    let (own, other) = anchor.points(motions);
    (other - own).dot(anchor.normal)
}

/// Moves a touch that is all but on `face` onto its plane, under the ball's `deepest` point.
fn snap(touch: &mut Touch, face: Vec3, deepest: Vec3) {
    let alignment = face.dot(touch.normal);
    if alignment.abs() > FACE_SNAP {
        touch.normal = face * alignment.signum();
        touch.point = deepest + touch.normal * (touch.point - deepest).dot(touch.normal);
    }
}
