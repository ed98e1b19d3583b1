//! One instruction's turn at a tile.

use glam::Vec2;

use super::Member;
use super::behaviour::{DesiredVelocity, Movement, Offset};
use super::mix::Slice;
use super::tile::{LeafSet, Tile, specialised};
use crate::math::plane::at_most;
use crate::math::words::{Mask, Words};

/// A behaviour gives this its formulas. They are worked out for every lane, and take effect in the
/// lanes where the instruction is running.
pub(super) struct Pass<'a, const N: usize> {
    pub tile: &'a mut Tile<N>,
    /// From the start of the instruction's own state.
    pub rows: &'a mut [[u32; N]],
    pub leaf: LeafSet,
    pub weight: f32,
    /// Seconds that the motion lasts.
    pub duration: f32,
    /// Other steering may be running with it.
    pub has_rivals: bool,
    pub slice: Slice,
}

impl<const N: usize> Pass<'_, N> {
    /// Calls `formula` with each lane, whether the instruction runs there, and its state.
    #[inline(always)]
    pub fn each<State: Words, Flags: Into<LeafSet>>(
        &mut self,
        formula: impl Fn(&mut Tile<N>, usize, Mask, &mut State) -> Flags,
    ) -> u64 {
        let leaf = self.leaf;
        self.tile.each_lane(
            self.rows,
            || State::COUNT,
            #[inline(always)]
            move |tile, rows, lane| {
                let runs = tile.runs(lane, leaf);
                let mut state = State::read(rows, lane);
                let flags = formula(tile, lane, runs, &mut state);
                state.write_if(runs, rows, lane);
                flags
            },
        )
    }

    /// Calls `work` for one running lane at a time. It may do anything.
    #[inline(always)]
    pub fn one_by_one<State: Words>(
        &mut self,
        mut work: impl FnMut(&mut Tile<N>, usize, &mut State),
    ) {
        for lane in 0..N {
            if self.tile.running.get(lane).meets(self.leaf) {
                let mut state = State::read(self.rows, lane);
                work(self.tile, lane, &mut state);
                state.write_if(Mask::ALL, self.rows, lane);
            }
        }
    }

    /// Does `work` that is seldom due, and that a vector loop can't hold.
    #[inline(always)]
    pub fn prepare<State: Words>(
        &mut self,
        is_due: impl Fn(&State) -> bool + Copy,
        work: impl Fn(&Member, &mut State),
    ) {
        let any = self.each(
            #[inline(always)]
            move |tile, lane, runs, state| {
                let flag = runs.is_set() & is_due(state);
                tile.along.set(lane, f32::from(flag));
                flag
            },
        );
        if any != 0 {
            for lane in (0..N).filter(|&lane| self.tile.along.get(lane) != 0.0) {
                let mut state = State::read(self.rows, lane);
                work(&self.tile.member(lane), &mut state);
                state.write_if(Mask::ALL, self.rows, lane);
            }
        }
    }

    #[inline(always)]
    pub fn desire<State: Words>(
        &mut self,
        formula: impl Fn(&Member, &mut State) -> (DesiredVelocity, bool),
    ) {
        self.desire_in_lane(
            #[inline(always)]
            move |tile, lane, state| formula(&tile.member(lane), state),
        );
    }

    /// The formula gives what the member wants, and whether it has arrived.
    #[inline(always)]
    pub fn desire_in_lane<State: Words>(
        &mut self,
        formula: impl Fn(&Tile<N>, usize, &mut State) -> (DesiredVelocity, bool),
    ) {
        let leaf = self.leaf;
        self.each(
            #[inline(always)]
            move |tile, lane, runs, state| {
                let (desire, arrived) = formula(tile, lane, state);
                let strength = if runs.is_set() { desire.strength } else { 0.0 };
                tile.desire
                    .set(lane, DesiredVelocity { strength, ..desire });
                tile.arrived.set(
                    lane,
                    tile.arrived
                        .get(lane)
                        .with(leaf.only_if(runs.is_set() & arrived)),
                );
            },
        );
    }

    /// The formula takes the velocity and the wanted one.
    #[inline(always)]
    pub fn approach(&mut self, formula: impl Fn(Vec2, Vec2) -> Movement) {
        let (leaf, weight) = (self.leaf, self.weight);
        specialised!(HAS_RIVALS = self.has_rivals => self.tile.each(#[inline(always)] move |tile, lane| {
            let desire = tile.desire.get(lane);
            let own = formula(tile.velocity.get(lane), desire.velocity);
            if HAS_RIVALS {
                let mut poll = tile.poll.get(lane);
                let (steers, is_first) = (poll.steering.meets(leaf), poll.weight == 0.0);
                poll.weight += if steers { weight } else { 0.0 };
                let mixed = tile.movement.get(lane).lerp(own, weight / poll.weight);
                tile.movement.set_if(tile.mask(lane, steers), lane, if is_first { own } else { mixed });
                tile.poll.set(lane, poll);
            } else {
                tile.follow(tile.mask(lane, desire.strength > 0.0), lane, desire, own);
            }
        }));
    }

    /// The formula changes the member's move.
    #[inline(always)]
    pub fn push<State: Words>(&mut self, formula: impl Fn(&Member, &mut Movement, &mut State)) {
        self.each(
            #[inline(always)]
            move |tile, lane, runs, state| {
                let mut movement = tile.movement.get(lane);
                formula(&tile.member(lane), &mut movement, state);
                tile.movement.set_if(runs, lane, movement);
            },
        );
    }

    /// The formula gives an offset to add.
    #[inline(always)]
    pub fn offset<State: Words>(
        &mut self,
        formula: impl Fn(&Tile<N>, usize, &mut State) -> Offset,
    ) {
        let weight = self.weight;
        self.each(
            #[inline(always)]
            move |tile, lane, runs, state| {
                let (own, all) = (formula(tile, lane, state), tile.offset.get(lane));
                let sum = Offset {
                    position: all.position + own.position * weight,
                    velocity: all.velocity + own.velocity * weight,
                };
                tile.offset.set_if(runs, lane, sum);
            },
        );
    }

    /// The formula gives the seconds until the instruction has something to report.
    #[inline(always)]
    pub fn time_left<State: Words>(&mut self, formula: impl Fn(&Member, &State) -> f32) {
        self.each(
            #[inline(always)]
            move |tile, lane, runs, state| {
                let least = at_most(formula(&tile.member(lane), state), tile.time_left.get(lane));
                tile.time_left.set_if(runs, lane, least);
            },
        );
    }
}

impl<const N: usize> Tile<N> {
    /// Where `mask` is set, makes the move that `desire` asks for, or else `otherwise`.
    #[inline(always)]
    pub fn follow(
        &mut self,
        mask: Mask,
        lane: usize,
        desire: DesiredVelocity,
        otherwise: Movement,
    ) {
        self.movement.set_if(
            mask,
            lane,
            if desire.is_exact {
                desire.exact
            } else {
                otherwise
            },
        );
        self.landing
            .set_if(mask.and(desire.is_exact), lane, desire.velocity);
    }

    /// The way that a member is going after its move so far, or at rest last went. It may be zero.
    #[inline(always)]
    pub fn course(&self, lane: usize) -> Vec2 {
        let mut member = Member {
            velocity: self.movement.get(lane).velocity,
            ..self.member(lane)
        };
        member.keep_heading();
        member.heading
    }
}
