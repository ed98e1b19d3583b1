//! The members that share a motion: an array for each kind of value.

use std::ops::Range;
use std::sync::Arc;

use glam::Vec2;

use super::column::OptionalColumn;
use super::hits::NO_OVERLAP;
use super::{Appearance, MemberId, MotionKey, ShotStyle, SwarmSettings};
use crate::motion::{MotionStatus, Program, States, StatesMut};

/// Runs the same method on every array that has one item for each member.
macro_rules! each_array {
    ($group:ident.$method:ident($argument:expr)) => {
        each_array!($group.$method($argument): positions velocities seeds ids births overlaps facings);
        each_array!(optional $group.$method($argument));
    };
    (optional $group:ident.$method:ident($argument:expr)) => {
        each_array!($group.$method($argument):
            targets headings statuses shooters data pushes carries graze_overlaps hit_counts
            displacements colors scales frames)
    };
    ($group:ident.$method:ident($argument:expr): $($array:ident)*) => {
        $($group.$array.$method($argument);)*
    };
}

/// Packed with no gaps, in the swarm's own space. Removing one moves the last into its place.
#[derive(Debug)]
pub(super) struct Group {
    pub key: MotionKey,
    pub program: Arc<Program>,
    /// In the last step there was no motion, so each member faces along its velocity.
    pub flew_straight: bool,
    pub positions: Vec<Vec2>,
    pub velocities: Vec<Vec2>,
    pub seeds: Vec<u32>,
    pub ids: Vec<MemberId>,
    /// By the swarm's clock.
    pub births: Vec<f64>,
    /// Where each one's entries start in the list of who is inside what.
    pub overlaps: Vec<u32>,
    /// The same, for being within grazing distance.
    pub graze_overlaps: OptionalColumn<u32>,
    /// In use while hits are limited.
    pub hit_counts: OptionalColumn<u32>,
    pub targets: OptionalColumn<u32>,
    /// See [`Member::heading`](crate::motion::Member::heading).
    pub headings: OptionalColumn<Vec2>,
    /// In use while motion events are asked for.
    pub statuses: OptionalColumn<MotionStatus>,
    pub shooters: OptionalColumn<u32>,
    pub data: OptionalColumn<u32>,
    /// Velocities that are added to whatever the motion does, and fade.
    pub pushes: OptionalColumn<Vec2>,
    /// What rounding took from each one's last move.
    pub carries: OptionalColumn<Vec2>,
    /// The way that each last moved, of length 1.
    pub facings: OptionalColumn<Vec2>,
    /// Each one's movement in the last tick.
    pub displacements: OptionalColumn<Vec2>,
    pub colors: OptionalColumn<[f32; 4]>,
    pub scales: OptionalColumn<f32>,
    pub frames: OptionalColumn<u16>,
    /// What the motion keeps for each member.
    pub state: States,
}

impl Group {
    pub fn new(key: MotionKey) -> Self {
        let appearance = Appearance::default();
        Self {
            key,
            program: Arc::default(),
            flew_straight: false,
            positions: Vec::new(),
            velocities: Vec::new(),
            seeds: Vec::new(),
            ids: Vec::new(),
            births: Vec::new(),
            overlaps: Vec::new(),
            graze_overlaps: OptionalColumn::new(NO_OVERLAP),
            hit_counts: OptionalColumn::new(0),
            targets: OptionalColumn::new(0),
            headings: OptionalColumn::new(Vec2::ZERO),
            statuses: OptionalColumn::new(MotionStatus::default()),
            shooters: OptionalColumn::new(0),
            data: OptionalColumn::new(0),
            pushes: OptionalColumn::new(Vec2::ZERO),
            carries: OptionalColumn::new(Vec2::ZERO),
            facings: OptionalColumn::new(Vec2::X),
            displacements: OptionalColumn::new(Vec2::ZERO),
            colors: OptionalColumn::new(appearance.color),
            scales: OptionalColumn::new(appearance.scale),
            frames: OptionalColumn::new(appearance.frame),
            state: States::default(),
        }
    }

    #[inline]
    pub fn len(&self) -> usize {
        self.positions.len()
    }

    /// Says which way a member at rest faces, and sets off under thrust.
    pub fn set_heading(&mut self, row: usize, direction: Vec2) {
        self.headings.set(row, direction, &self.positions);
        self.turn_to(row, direction);
    }

    #[inline]
    pub fn turn_to(&mut self, row: usize, direction: Vec2) {
        if let Some(facings) = &mut self.facings.values {
            facings[row] = direction.normalize_or(facings[row]);
        }
    }

    #[inline]
    pub fn appearance(&self, row: usize) -> Appearance {
        Appearance {
            color: self.colors.get(row),
            scale: self.scales.get(row),
            frame: self.frames.get(row),
        }
    }

    pub fn drop_faded_pushes(&mut self) {
        self.pushes
            .values
            .take_if(|pushes| pushes.iter().all(|push| *push == Vec2::ZERO));
    }

    pub fn remove(&mut self, row: usize) {
        each_array!(self.swap_remove(row));
        self.state.swap_remove(row);
    }

    pub fn clear(&mut self) {
        each_array!(self.truncate(0));
        self.state.resize(0);
    }

    /// Makes room for `count` members, and gives how many more that is room for than there are.
    #[cold]
    pub fn grow(&mut self, count: usize) -> usize {
        let len = self.len();
        // Doubling a large swarm would leave up to half of its memory unused.
        let more = (count - len).max((len / 8).max(len.clamp(64, 8192)));
        each_array!(self.reserve_exact(more));
        self.state.reserve_exact(more);
        more
    }

    /// Fills in the other arrays, once `positions`, `velocities`, `seeds` and `ids` have had new
    /// members added from `first` on.
    #[inline(always)]
    pub fn complete(&mut self, first: usize, style: &ShotStyle, birth: f64) {
        let count = self.len();
        self.births.resize(count, birth);
        self.overlaps.resize(count, NO_OVERLAP);
        self.state.resize(count);
        each_array!(optional self.resize(count));
        if let Some(facings) = &mut self.facings.values {
            let velocities = self.velocities[first..].iter();
            facings.extend(velocities.map(|velocity| velocity.normalize_or(Vec2::X)));
        }
        let (like, appearance) = (&self.positions, style.appearance);
        self.colors.fill_new(first, appearance.color, like);
        self.scales.fill_new(first, appearance.scale, like);
        self.frames.fill_new(first, appearance.frame, like);
        self.shooters.fill_new(first, style.shooter, like);
        self.targets.fill_new(first, style.target, like);
        self.data.fill_new(first, style.data, like);
    }

    /// Keeps or drops the arrays that drawing needs.
    #[inline]
    pub fn sync_drawing_columns(&mut self, settings: &SwarmSettings) {
        if !settings.needs_facings() {
            self.facings.values = None;
        } else if self.facings.values.is_none() {
            let facings = self.facings.in_use(&self.positions);
            for (row, (facing, velocity)) in facings.iter_mut().zip(&self.velocities).enumerate() {
                *facing = velocity.normalize_or(self.headings.get(row).normalize_or(Vec2::X));
            }
        }
        self.displacements
            .keep_if(settings.interpolated, &self.positions);
    }

    /// Keeps or drops the arrays that a step needs.
    pub fn sync_columns(&mut self, settings: &SwarmSettings) {
        self.sync_drawing_columns(settings);
        let like = &self.positions;
        if self.program.keeps_heading() {
            self.headings.in_use(like);
        }
        self.statuses.keep_if(settings.reports_motion_events, like);
        self.graze_overlaps
            .keep_if(settings.graze_radius > 0.0, like);
        self.hit_counts.keep_if(settings.max_hits > 0, like);
    }

    /// Makes every member start its motion afresh.
    pub fn restart_motion(&mut self) {
        self.statuses.values = None;
        self.state = States::new(self.program.state_words(), self.len());
        self.state
            .reserve_exact(self.positions.capacity() - self.len());
    }
}

macro_rules! rows {
    ($($array:ident: $type:ty,)*) => {
        /// Some neighbouring members of a [`Group`], which one thread may step while another steps
        /// the rest. An array that is not in use is empty.
        pub(super) struct Rows<'a> {
            /// The first one's row in the group.
            pub first: usize,
            pub state: StatesMut<'a>,
            $(pub $array: &'a mut [$type],)*
        }

        impl Group {
            pub fn rows(&mut self, range: Range<usize>) -> (&Program, Rows<'_>) {
                let rows = Rows {
                    first: range.start,
                    state: self.state.slice(range.clone()),
                    $($array: self.$array.as_mut_slice().get_mut(range.clone()).unwrap_or_default(),)*
                };
                (&self.program, rows)
            }
        }

        impl Rows<'_> {
            /// Takes away the members before the next row that is a multiple of `size`, if any are left.
            #[inline(always)]
            pub fn split_off(&mut self, size: usize) -> Option<Self> {
                let (count, first) = ((size - self.first % size).min(self.len()), self.first);
                self.first += count;
                (count > 0).then(|| Self {
                    first,
                    state: self.state.split_off(count),
                    $($array: self.$array.split_off_mut(..count).unwrap_or_default(),)*
                })
            }
        }
    };
}

rows! {
    positions: Vec2,
    velocities: Vec2,
    seeds: u32,
    ids: MemberId,
    births: f64,
    overlaps: u32,
    graze_overlaps: u32,
    hit_counts: u32,
    targets: u32,
    headings: Vec2,
    statuses: MotionStatus,
    shooters: u32,
    pushes: Vec2,
    carries: Vec2,
    facings: Vec2,
    displacements: Vec2,
    scales: f32,
}

impl Rows<'_> {
    #[inline]
    pub fn len(&self) -> usize {
        self.positions.len()
    }

    /// After a bounce: faces a member along its new velocity, and mirrors a push into the surface.
    pub fn turn_away(&mut self, index: usize, normal: Vec2) {
        if let Some(facing) = self.facings.get_mut(index) {
            *facing = self.velocities[index].normalize_or(*facing);
        }
        if let Some(push) = self.pushes.get_mut(index) {
            *push += normal * -2.0 * push.dot(normal).min(0.0);
        }
    }
}
