//! The members that are stepped together, and the loop over them.
//!
//! Each formula is written for one member, and run for every lane of a tile. A swarm's tile has
//! [`TILE`] lanes and its loops compile to vector instructions; a mover's has one. So a formula must
//! call nothing that is not inlined, index nothing but its lane, and keep to 32-bit numbers.

use glam::Vec2;

use super::behaviour::{DesiredVelocity, Movement, Offset};
use super::{Member, Target};
use crate::math::widest::widest;
use crate::math::words::{Column, Mask, words};

/// How many members of a swarm are stepped together.
pub const TILE: usize = 64;

words! {
    /// A bit for each of a program's instructions.
    pub(super) struct LeafSet {
        first: u32,
        second: u32,
    }
}

impl LeafSet {
    #[inline(always)]
    pub fn new(bits: u64) -> Self {
        Self {
            first: bits as u32,
            second: (bits >> 32) as u32,
        }
    }

    #[inline(always)]
    pub fn bits(self) -> u64 {
        u64::from(self.second) << 32 | u64::from(self.first)
    }

    #[inline(always)]
    pub fn meets(self, other: Self) -> bool {
        (self.first & other.first) | (self.second & other.second) != 0
    }

    #[inline(always)]
    pub fn with(self, other: Self) -> Self {
        Self {
            first: self.first | other.first,
            second: self.second | other.second,
        }
    }

    #[inline(always)]
    pub fn toggled(self, other: Self) -> Self {
        Self {
            first: self.first ^ other.first,
            second: self.second ^ other.second,
        }
    }

    /// It is empty unless `condition` holds.
    #[inline(always)]
    pub fn only_if(self, condition: bool) -> Self {
        let mask = u32::from(condition).wrapping_neg();
        Self {
            first: self.first & mask,
            second: self.second & mask,
        }
    }
}

impl From<()> for LeafSet {
    #[inline(always)]
    fn from((): ()) -> Self {
        Self::default()
    }
}

impl From<bool> for LeafSet {
    #[inline(always)]
    fn from(flag: bool) -> Self {
        Self::new(1).only_if(flag)
    }
}

words! {
    /// What the steerers that run together have asked for so far.
    pub(super) struct Poll {
        /// Of velocities, each times its weight.
        pub sum: Vec2,
        pub weight: f32,
        pub count: u32,
        pub steering: LeafSet,
        /// Those that steer only if no other does.
        pub faint: LeafSet,
    }
}

type Vectors<const N: usize> = Column<Vec2, 2, N>;

/// What one slice of time reads and works out, for `N` members.
#[repr(C, align(64))]
pub(super) struct Tile<const N: usize> {
    /// Whether the lane holds a member that this slice is for. The others' state is left alone.
    pub is_live: Column<Mask, 1, N>,
    /// Whether the member needs more than the tile can do for it.
    pub needs_care: Column<Mask, 1, N>,
    /// Of the base, once the slice has been opened.
    pub position: Vectors<N>,
    pub velocity: Vectors<N>,
    pub heading: Vectors<N>,
    pub seed: Column<u32, 1, N>,
    /// NaN with no target.
    pub target_position: Vectors<N>,
    pub target_shift: Vectors<N>,
    pub target_velocity: Vectors<N>,
    pub running: Column<LeafSet, 2, N>,
    pub arrived: Column<LeafSet, 2, N>,
    /// Seconds until the running instructions may change.
    pub time_left: Column<f32, 1, N>,
    pub movement: Column<Movement, 4, N>,
    /// The velocity that it came at, if its move is an exact one. Otherwise NaN, under a schedule.
    pub landing: Vectors<N>,
    pub offset: Column<Offset, 4, N>,
    /// Of the steerer that was asked last.
    pub desire: Column<DesiredVelocity, 8, N>,
    pub poll: Column<Poll, 8, N>,
    /// Of the last steerer in the poll.
    pub polled: Column<DesiredVelocity, 8, N>,
    /// Where to look in a table, and what was found there, before and after the slice.
    pub along: Column<f32, 1, N>,
    pub found: [Column<Offset, 4, N>; 2],
}

impl<const N: usize> Tile<N> {
    pub const EMPTY: Self = Self {
        is_live: Column::ZERO,
        needs_care: Column::ZERO,
        position: Column::ZERO,
        velocity: Column::ZERO,
        heading: Column::ZERO,
        seed: Column::ZERO,
        target_position: Column::ZERO,
        target_shift: Column::ZERO,
        target_velocity: Column::ZERO,
        running: Column::ZERO,
        arrived: Column::ZERO,
        time_left: Column::ZERO,
        movement: Column::ZERO,
        landing: Column::ZERO,
        offset: Column::ZERO,
        desire: Column::ZERO,
        poll: Column::ZERO,
        polled: Column::ZERO,
        along: Column::ZERO,
        found: [Column::ZERO; 2],
    };

    /// Set if the lane is live and `condition` holds.
    #[inline(always)]
    pub fn mask(&self, lane: usize, condition: bool) -> Mask {
        self.is_live.get(lane).and(condition)
    }

    /// Set if the lane runs any of these instructions.
    #[inline(always)]
    pub fn runs(&self, lane: usize, leaves: LeafSet) -> Mask {
        self.mask(lane, self.running.get(lane).meets(leaves))
    }

    /// Without the `up` and `flip` that all lanes share.
    #[inline(always)]
    pub fn member(&self, lane: usize) -> Member {
        let target = Target {
            position: self.target_position.get(lane),
            shift: self.target_shift.get(lane),
            velocity: self.target_velocity.get(lane),
        };
        Member {
            position: self.position.get(lane),
            velocity: self.velocity.get(lane),
            heading: self.heading.get(lane),
            target: (!target.position.x.is_nan()).then_some(target),
            seed: self.seed.get(lane),
            ..Member::default()
        }
    }

    #[inline(always)]
    pub fn set_member(&mut self, lane: usize, member: &Member) {
        self.is_live.set(lane, Mask::ALL);
        self.position.set(lane, member.position);
        self.velocity.set(lane, member.velocity);
        self.heading.set(lane, member.heading);
        self.seed.set(lane, member.seed);
        let target = member.target.unwrap_or(Target::NONE);
        self.target_position.set(lane, target.position);
        self.target_shift.set(lane, target.shift);
        self.target_velocity.set(lane, target.velocity);
    }

    /// Calls `formula` for each lane, with the first `words` of `rows`, and joins what it returns.
    #[inline(always)]
    pub fn each_lane<Flags: Into<LeafSet>>(
        &mut self,
        rows: &mut [[u32; N]],
        words: impl Fn() -> usize,
        formula: impl Fn(&mut Self, &mut [[u32; N]], usize) -> Flags,
    ) -> u64 {
        self.widest(
            rows,
            #[inline(always)]
            move |tile, rows| {
                // Cut to a constant length here, the rows need no checks in the loop.
                let rows = &mut rows[..words()];
                let mut joined = LeafSet::default();
                for lane in 0..N {
                    joined = joined.with(formula(tile, rows, lane).into());
                }
                joined.bits()
            },
        )
    }

    /// [`each_lane`](Self::each_lane) for a formula that has no state.
    #[inline(always)]
    pub fn each<Flags: Into<LeafSet>>(
        &mut self,
        formula: impl Fn(&mut Self, usize) -> Flags,
    ) -> u64 {
        self.each_lane(
            &mut [],
            || 0,
            #[inline(always)]
            move |tile, _, lane| formula(tile, lane),
        )
    }

    /// Runs `work`, compiled for the widest vector instructions that the processor has.
    #[inline(always)]
    pub fn widest(
        &mut self,
        rows: &mut [[u32; N]],
        work: impl FnOnce(&mut Self, &mut [[u32; N]]) -> u64,
    ) -> u64 {
        if const { N == 1 } {
            work(self, rows)
        } else {
            dispatch(self, rows, work)
        }
    }
}

widest! {
    // The tile and the rows are arguments, not captured, so the compiler knows that they don't overlap.
    #[inline(always)]
    fn dispatch<const N: usize>(
        tile: &mut Tile<N>,
        rows: &mut [[u32; N]],
        work: impl FnOnce(&mut Tile<N>, &mut [[u32; N]]) -> u64,
    ) -> u64 {
        work(tile, rows)
    }
}

/// Compiles `$body` twice, with `$flag` a constant. A vector loop works out both sides of any other
/// condition.
macro_rules! specialised {
    ($flag:ident = $value:expr => $body:expr) => {
        if $value {
            const $flag: bool = true;
            $body
        } else {
            const $flag: bool = false;
            $body
        }
    };
}
pub(super) use specialised;
