//! Adding members, now or part of the way through the coming step.

use std::fmt;
use std::ops::Range;

use glam::Vec2;

use super::{Appearance, FURTHEST, MemberId, Shooter, Swarm, Volley, in_range};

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
#[derive(Clone, Copy, Debug)]
pub(super) struct PendingVolley {
    pub volley: Volley,
    pub shooter: u32,
    pub delay: f64,
}

/// A shot whose way from its gun to the muzzle has yet to be swept.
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
    /// In all those volleys.
    pub members: usize,
    pub muzzle_sweeps: Vec<MuzzleSweep>,
    /// Room for one volley's positions and velocities.
    scratch: (Vec<Vec2>, Vec<Vec2>),
}

impl PendingShots {
    pub fn clear(&mut self) {
        self.volleys.clear();
        self.members = 0;
        self.muzzle_sweeps.clear();
    }
}

impl Swarm {
    /// Adds all of these members or none, and gives their indices.
    // Inlined, its loops fold away for a single member.
    #[inline(always)]
    pub fn spawn(
        &mut self,
        positions: &[Vec2],
        velocities: &[Vec2],
        appearance: Appearance,
    ) -> Result<Range<usize>, SpawnError> {
        if positions.len() != velocities.len() {
            return Err(SpawnError::UnequalLengths(
                positions.len(),
                velocities.len(),
            ));
        }
        self.admit(positions.len(), positions, velocities)?;
        let first = self.members.len();
        self.sync_drawing_columns();
        self.members
            .add(positions, velocities, appearance, self.clock);
        Ok(first..self.members.len())
    }

    /// Adds a volley now, and gives its members' indices.
    pub fn fire(&mut self, volley: &Volley, shooter: &Shooter) -> Result<Range<usize>, SpawnError> {
        self.admit_volley(volley)?;
        let (first, shooter) = (self.members.len(), self.shooters.number_of(shooter));
        self.sync_drawing_columns();
        self.add_volley(volley, shooter, self.clock);
        Ok(first..self.members.len())
    }

    /// Adds a volley `delay` seconds into the coming step, so that it flies for only the rest of it.
    pub fn fire_later(
        &mut self,
        volley: &Volley,
        shooter: &Shooter,
        delay: f64,
    ) -> Result<(), SpawnError> {
        self.admit_volley(volley)?;
        let (volley, shooter) = (*volley, self.shooters.number_of(shooter));
        self.pending.members += volley.pattern.count as usize;
        let volleys = &mut self.pending.volleys;
        let place = volleys.partition_point(|earlier| earlier.delay <= delay);
        volleys.insert(
            place,
            PendingVolley {
                volley,
                shooter,
                delay,
            },
        );
        Ok(())
    }

    pub(super) fn add_volley(&mut self, volley: &Volley, shooter: u32, birth: f64) {
        let (
            members,
            PendingShots {
                scratch,
                muzzle_sweeps,
                ..
            },
        ) = (&mut self.members, &mut self.pending);
        scratch.0.clear();
        scratch.1.clear();
        scratch.extend(volley.shots());
        let first = members.len();
        members.add(&scratch.0, &scratch.1, volley.appearance, birth);
        if volley.pattern.speed == 0.0 {
            for (index, direction) in (first..).zip(volley.directions()) {
                members.set_heading(index, direction);
            }
        }
        if shooter != 0 {
            members.shooters.in_use(&members.positions)[first..].fill(shooter);
        }
        if volley.pattern.muzzle_distance > 0.0 {
            // A swarm that is held still takes no step to clear these.
            if muzzle_sweeps.len() > 2 * members.len() {
                muzzle_sweeps.retain(|shot| members.index(shot.id).is_some());
            }
            let (shots, gun) = (members.ids[first..].iter().zip(&scratch.0), volley.origin);
            muzzle_sweeps.extend(shots.map(|(&id, &muzzle)| MuzzleSweep { id, gun, muzzle }));
        }
    }

    fn admit_volley(&self, volley: &Volley) -> Result<(), SpawnError> {
        let (position, velocity) = volley.shots().next().unwrap_or_default();
        self.admit(volley.pattern.count as usize, &[position], &[velocity])
    }

    #[inline(always)]
    fn admit(
        &self,
        count: usize,
        positions: &[Vec2],
        velocities: &[Vec2],
    ) -> Result<(), SpawnError> {
        let wanted = self.members.len() + self.pending.members + count;
        if wanted > self.settings.max_members && count > 0 {
            return Err(SpawnError::Full(wanted, self.settings.max_members));
        }
        for (array, vectors) in [("position", positions), ("velocity", velocities)] {
            if let Some(index) = vectors.iter().position(|vector| !in_range(*vector)) {
                return Err(SpawnError::OutOfRange(array, index, vectors[index]));
            }
        }
        Ok(())
    }
}
