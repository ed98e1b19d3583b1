//! A member's flights out of its slot: the entry along a curve, a dive, and the way back.

use glam::{Affine2, Vec2};

use super::turn::{Approach, TurnAndLine};
use crate::motion::{Offset, Polyline};

/// How every second member's entry is mirrored.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub enum EntryMirror {
    /// It is not.
    #[default]
    None,
    /// Left for right.
    Horizontal,
    /// Top for bottom.
    Vertical,
}

/// How members enter and dive.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct FlightSettings {
    /// Along the entry path, px/s, above zero.
    pub entry_speed: f32,
    /// Seconds from one member's entry to the next.
    pub entry_interval: f32,
    /// The mirror runs through where the formation was as the entry began.
    pub entry_mirror: EntryMirror,
    /// Seconds from one dive to the next. Zero starts none.
    pub dive_interval: f32,
    /// Px/s, above zero.
    pub dive_speed: f32,
    /// No dive starts by itself while this many are under way.
    pub max_divers: u32,
    /// Decides who dives when.
    pub seed: u32,
    /// Of the turns in a dive and on the way to a slot, px.
    pub turn_radius: f32,
}

impl Default for FlightSettings {
    fn default() -> Self {
        Self {
            entry_speed: 400.0,
            entry_interval: 0.2,
            entry_mirror: EntryMirror::None,
            dive_interval: 0.0,
            dive_speed: 350.0,
            max_divers: 3,
            seed: 0,
            turn_radius: 70.0,
        }
    }
}

/// What a formation needs to know of the scene for one step.
#[derive(Clone, Copy, Debug, Default)]
pub struct Surroundings<'a> {
    /// From the formation's space to the world, where a snake's trail lies.
    pub to_world: Affine2,
    /// From the formation's space to its parent's, in which dives are flown.
    pub to_parent: Affine2,
    /// The way that it is flown. A new snake's tail points away from this, if it is not zero.
    pub heading: Vec2,
    /// The path that new members enter along, and the way from its space to the world.
    pub entry: Option<(&'a Polyline, Affine2)>,
    /// What dives aim at, in the world. With none they go straight down.
    pub target: Option<Vec2>,
}

/// What a member is doing.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Activity {
    /// It is in its slot, or gliding to it.
    Holding,
    /// It is queued for the entry path.
    Waiting,
    /// It is on the entry path, or flying from there to its slot.
    Entering,
    /// It is diving, or on its way back.
    Diving,
    /// Its owner moves it.
    Released,
}

#[derive(Clone, Debug)]
pub(super) enum Flight {
    /// It has no place of its own yet, so the next step may put it anywhere.
    New,
    Holding,
    Waiting,
    OnPath {
        distance: f32,
        /// The point in the path's space that it is mirrored about.
        mirror: Option<Vec2>,
    },
    Dive(Box<Dive>),
    /// Relative to its place in the shape.
    Approach {
        approach: Box<Approach>,
        is_entry: bool,
    },
    Released {
        is_dive: bool,
    },
}

impl Flight {
    pub fn activity(&self) -> Activity {
        match self {
            Self::New | Self::Holding => Activity::Holding,
            Self::Waiting => Activity::Waiting,
            Self::OnPath { .. } | Self::Approach { is_entry: true, .. } => Activity::Entering,
            Self::Dive(_) | Self::Approach { .. } => Activity::Diving,
            Self::Released { .. } => Activity::Released,
        }
    }

    pub fn is_dive(&self) -> bool {
        self.activity() == Activity::Diving || matches!(self, Self::Released { is_dive: true })
    }
}

/// A swoop through a point, in the space of the formation's parent.
#[derive(Clone, Debug)]
pub(super) struct Dive {
    path: TurnAndLine,
    distance: f32,
    time: f32,
}

/// Seconds that a diver takes to reach its speed.
const RUN_UP: f32 = 0.3;
/// How far down a dive with no target goes, px.
const BLIND_DIVE: f32 = 400.0;

/// All that the members' flights share in one step.
pub(super) struct Airspace<'a> {
    settings: &'a FlightSettings,
    entry: Option<(&'a Polyline, Affine2)>,
    to_parent: Affine2,
    from_parent: Affine2,
    /// In the parent's space, as are `down`.
    target: Option<Vec2>,
    down: Vec2,
    /// The formation's own velocity in its parent's space, turned into its own.
    drift: Vec2,
}

/// The inverse, or a map to the origin if there is none.
pub(super) fn inverse(transform: Affine2) -> Affine2 {
    let matrix = transform.matrix2.inverse_or_zero();
    Affine2::from_mat2_translation(matrix, -(matrix * transform.translation))
}

fn transformed(by: Affine2, point: Offset) -> Offset {
    Offset {
        position: by.transform_point2(point.position),
        velocity: by.transform_vector2(point.velocity),
    }
}

impl<'a> Airspace<'a> {
    /// `velocity` is the formation's, in its parent's space.
    pub fn new(settings: &'a FlightSettings, around: &Surroundings<'a>, velocity: Vec2) -> Self {
        let (from_world, from_parent) = (inverse(around.to_world), inverse(around.to_parent));
        let world_to_parent = around.to_parent * from_world;
        Self {
            settings,
            entry: around.entry.map(|(line, space)| (line, from_world * space)),
            to_parent: around.to_parent,
            from_parent,
            target: (around.target).map(|target| world_to_parent.transform_point2(target)),
            down: world_to_parent.matrix2.y_axis.normalize_or(Vec2::Y),
            drift: from_parent.transform_vector2(velocity),
        }
    }

    /// Where the formation is in the entry path's space.
    pub fn origin_on_path(&self) -> Vec2 {
        self.entry
            .map_or(Vec2::ZERO, |(_, space)| inverse(space).translation)
    }

    /// Where the entry path starts, for a member that is not mirrored.
    pub fn entrance(&self) -> Option<Vec2> {
        let (line, space) = self.entry?;
        Some(space.transform_point2(line.at(0.0).0))
    }

    /// A dive from `position`. It sets off away from its goal, and turns outwards.
    pub fn dive(&self, position: Vec2) -> Flight {
        let start = self.to_parent.transform_point2(position);
        let goal = self.target.unwrap_or(start + self.down * BLIND_DIVE);
        let away = (start - goal).normalize_or(-self.down);
        let outwards = away.perp_dot(start - self.to_parent.translation).signum();
        let heading = away + away.perp() * outwards;
        Flight::Dive(Box::new(Dive {
            path: TurnAndLine::new(start, heading, goal, self.settings.turn_radius),
            distance: 0.0,
            time: 0.0,
        }))
    }

    /// The flight to `place` of a member that was at `from`, `ago` seconds before this step's end.
    pub fn approach(&self, from: Offset, place: Vec2, ago: f32, is_entry: bool) -> Flight {
        let start = Offset {
            position: from.position - place + self.drift * ago,
            velocity: from.velocity - self.drift,
        };
        let speed = match is_entry {
            true => self.settings.entry_speed,
            false => self.settings.dive_speed,
        };
        let approach = Box::new(Approach::new(start, speed, self.settings.turn_radius));
        Flight::Approach { approach, is_entry }
    }

    /// Flies on for `dt` seconds from `last`. `None` if the member is at its `place` in the shape.
    pub fn advance(
        &self,
        flight: &mut Flight,
        last: Offset,
        place: Vec2,
        dt: f32,
    ) -> Option<Offset> {
        let is_entry = flight.activity() == Activity::Entering;
        let (point, time_over) = match flight {
            Flight::New | Flight::Holding => return None,
            Flight::Waiting | Flight::Released { .. } => return Some(last),
            Flight::OnPath { distance, mirror } => self
                .follow_path(distance, *mirror, dt)
                .unwrap_or((last, dt)),
            Flight::Dive(dive) => self.swoop(dive, dt),
            Flight::Approach { approach, .. } => {
                let Some(gap) = approach.advance(dt) else {
                    *flight = Flight::Holding;
                    return None;
                };
                return Some(Offset {
                    position: place + gap.position,
                    velocity: gap.velocity,
                });
            }
        };
        if time_over < 0.0 {
            return Some(point);
        }
        *flight = self.approach(point, place, time_over, is_entry);
        self.advance(flight, point, place, time_over)
    }

    /// The point, and the seconds since the path ended, which are negative until it has.
    fn follow_path(
        &self,
        distance: &mut f32,
        mirror: Option<Vec2>,
        dt: f32,
    ) -> Option<(Offset, f32)> {
        let ((line, space), speed) = (self.entry?, self.settings.entry_speed);
        *distance += speed * dt;
        let (mut position, mut direction) = line.at(distance.min(line.length()));
        if let Some(centre) = mirror {
            let flip = match self.settings.entry_mirror {
                EntryMirror::None => Vec2::ONE,
                EntryMirror::Horizontal => Vec2::new(-1.0, 1.0),
                EntryMirror::Vertical => Vec2::new(1.0, -1.0),
            };
            (position, direction) = (centre + (position - centre) * flip, direction * flip);
        }
        let velocity = direction * speed;
        let time_over = ((*distance - line.length()) / speed).min(dt);
        Some((transformed(space, Offset { position, velocity }), time_over))
    }

    /// As [`follow_path`](Self::follow_path). The aim follows the target until the turn is over.
    fn swoop(&self, dive: &mut Dive, dt: f32) -> (Offset, f32) {
        let is_turning = |path: &TurnAndLine| dive.distance < path.arc_length();
        if is_turning(&dive.path)
            && let Some(path) = self.target.and_then(|target| dive.path.aimed_at(target))
            && is_turning(&path)
        {
            dive.path = path;
        }
        let at_full_speed =
            |time: f32| time.min(RUN_UP).powi(2) / (2.0 * RUN_UP) + (time - RUN_UP).max(0.0);
        let speed = self.settings.dive_speed;
        dive.distance += speed * (at_full_speed(dive.time + dt) - at_full_speed(dive.time));
        dive.time += dt;
        let (position, direction) = dive.path.at(dive.distance.min(dive.path.length()));
        let velocity = direction * (speed * (dive.time / RUN_UP).min(1.0));
        let time_over = (dive.distance - dive.path.length()) / speed;
        let point = transformed(self.from_parent, Offset { position, velocity });
        (point, time_over)
    }
}
