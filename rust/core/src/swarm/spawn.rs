//! Adding members, now or part of the way through the coming step.

use std::fmt;
use std::ops::Range;

use glam::Vec2;

use super::space::Basis;
use super::{Appearance, FURTHEST, MemberId, Shot, ShotStyle, Swarm, in_range};

/// Why nothing was spawned.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum SpawnError {
    /// The counts of positions and of velocities.
    UnequalLengths(usize, usize),
    /// Which array, the index in it, and the value there.
    OutOfRange(&'static str, usize, Vec2),
    /// How many there would be, and how many there may be.
    Full(usize, usize),
}

impl fmt::Display for SpawnError {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        match self {
            Self::UnequalLengths(positions, velocities) => {
                write!(
                    f,
                    "there are {positions} positions but {velocities} velocities"
                )
            }
            Self::OutOfRange(array, index, Vec2 { x, y }) => {
                write!(
                    f,
                    "{array} {index} is ({x}, {y}), but must be finite and within {FURTHEST:e}"
                )
            }
            Self::Full(wanted, most) => {
                write!(
                    f,
                    "that would make {wanted} members, but max_members is {most}"
                )
            }
        }
    }
}

impl std::error::Error for SpawnError {}

/// A volley that is to appear part of the way through the coming step.
#[derive(Clone, Debug)]
pub(super) struct PendingVolley {
    pub gun: Option<Vec2>,
    /// In [`PendingShots::shots`].
    pub shots: Range<usize>,
    pub style: ShotStyle,
    pub delay: f64,
}

/// A shot whose way from its gun to the muzzle has yet to be swept, in the swarm's own space.
#[derive(Clone, Copy, Debug)]
pub(super) struct MuzzleSweep {
    pub id: MemberId,
    pub gun: Vec2,
    pub muzzle: Vec2,
}

#[derive(Debug, Default)]
pub(super) struct PendingShots {
    /// In the order in which they appear.
    pub volleys: Vec<PendingVolley>,
    pub shots: Vec<Shot>,
    /// How many of those shots are not members yet.
    pub count: usize,
    pub muzzle_sweeps: Vec<MuzzleSweep>,
}

impl PendingShots {
    pub fn clear_volleys(&mut self) {
        self.volleys.clear();
        self.shots.clear();
        self.count = 0;
    }
}

impl Swarm {
    /// Adds all of these members or none, with the swarm's own motion, and gives their ids.
    // Inlined, its loops fold away for a single member.
    #[inline(always)]
    pub fn spawn(
        &mut self,
        positions: &[Vec2],
        velocities: &[Vec2],
        appearance: Appearance,
    ) -> Result<&[MemberId], SpawnError> {
        if positions.len() != velocities.len() {
            return Err(SpawnError::UnequalLengths(
                positions.len(),
                velocities.len(),
            ));
        }
        self.check_room(positions.len())?;
        check_range("position", positions.iter().copied())?;
        check_range("velocity", velocities.iter().copied())?;
        let style = ShotStyle {
            appearance,
            ..ShotStyle::default()
        };
        let members = &mut self.members;
        let (group, rows) = members.add(
            positions.iter().map(members.convert(Basis::point_to_local)),
            (velocities.iter()).map(members.convert(Basis::vector_to_local)),
            &style,
            members.clock,
            &self.settings,
        );
        Ok(&members.groups[group].ids[rows])
    }

    /// Adds all of these shots now or none, and gives their ids. With a `gun`, each hits what lies
    /// between that and where it starts.
    pub fn fire(
        &mut self,
        gun: Option<Vec2>,
        shots: &[Shot],
        style: ShotStyle,
    ) -> Result<&[MemberId], SpawnError> {
        self.admit(shots)?;
        let basis = self.members.space.map(|space| space.end);
        let (group, rows) = self.add_shots(gun, shots, &style, self.members.clock, basis);
        Ok(&self.members.groups[group].ids[rows])
    }

    /// As [`Self::fire`], but `delay` of the swarm's seconds into the coming step, so that the shots
    /// fly for only the rest of it.
    pub fn fire_later(
        &mut self,
        gun: Option<Vec2>,
        shots: &[Shot],
        style: ShotStyle,
        delay: f64,
    ) -> Result<(), SpawnError> {
        self.admit(shots)?;
        let pending = &mut self.pending;
        let volley = PendingVolley {
            gun,
            shots: pending.shots.len()..pending.shots.len() + shots.len(),
            style,
            delay,
        };
        pending.shots.extend_from_slice(shots);
        pending.count += shots.len();
        let place = (pending.volleys).partition_point(|earlier| earlier.delay <= delay);
        pending.volleys.insert(place, volley);
        Ok(())
    }

    /// Gives the number of their group, and their rows in it. With no `basis`, the shots are taken
    /// to be in the swarm's own space already.
    pub(super) fn add_shots(
        &mut self,
        gun: Option<Vec2>,
        shots: &[Shot],
        style: &ShotStyle,
        birth: f64,
        basis: Option<Basis>,
    ) -> (usize, Range<usize>) {
        let local = |point: Vec2| basis.map_or(point, |basis| basis.point_to_local(point));
        let direction = |shot: &Shot| match &basis {
            Some(basis) => basis.vector_to_local(shot.direction).normalize_or(Vec2::X),
            None => shot.direction,
        };
        let (number, rows) = self.members.add(
            shots.iter().map(|shot| local(shot.position)),
            shots.iter().map(|shot| direction(shot) * shot.speed),
            style,
            birth,
            &self.settings,
        );
        let group = &mut self.members.groups[number];
        let muzzle_sweeps = &mut self.pending.muzzle_sweeps;
        for (row, shot) in rows.clone().zip(shots) {
            if shot.speed == 0.0 {
                group.set_heading(row, direction(shot));
            }
            if let Some(gun) = gun.filter(|gun| *gun != shot.position) {
                muzzle_sweeps.push(MuzzleSweep {
                    id: group.ids[row],
                    gun: local(gun),
                    muzzle: group.positions[row],
                });
            }
        }
        // A swarm that is held still takes no step to clear these.
        if muzzle_sweeps.len() > 2 * self.members.len() {
            muzzle_sweeps.retain(|shot| self.members.index(shot.id).is_some());
        }
        (number, rows)
    }

    fn admit(&self, shots: &[Shot]) -> Result<(), SpawnError> {
        self.check_room(shots.len())?;
        check_range("position", shots.iter().map(|shot| shot.position))?;
        let velocities = shots.iter().map(|shot| shot.direction * shot.speed);
        check_range("velocity", velocities)
    }

    /// How many more members there may be.
    pub(super) fn room(&self) -> usize {
        self.settings.max_members.saturating_sub(self.room_taken())
    }

    /// Members that are marked for removal take none.
    #[inline(always)]
    fn room_taken(&self) -> usize {
        self.members.len() - self.removals.marks.len() + self.pending.count
    }

    /// Whether this many more would fit.
    #[inline(always)]
    pub fn check_room(&self, count: usize) -> Result<(), SpawnError> {
        let wanted = self.room_taken() + count;
        if wanted > self.settings.max_members && count > 0 {
            return Err(SpawnError::Full(wanted, self.settings.max_members));
        }
        Ok(())
    }
}

#[inline(always)]
fn check_range(array: &'static str, vectors: impl Iterator<Item = Vec2>) -> Result<(), SpawnError> {
    match vectors.enumerate().find(|(_, vector)| !in_range(*vector)) {
        Some((index, vector)) => Err(SpawnError::OutOfRange(array, index, vector)),
        None => Ok(()),
    }
}
