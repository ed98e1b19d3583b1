//! One slice of time under a fixed set of behaviours.

use glam::{BVec2, Vec2};

use super::behaviour::{Behaviour, DesiredVelocity, Movement, Role, with_leaf};
use super::pass::Pass;
use super::tile::{LeafSet, Poll, Tile};
use super::{Leaf, Obstacles, Program};
use crate::math::lanes::ones;

/// A behaviour's place in a program.
#[derive(Clone, Debug)]
pub(super) struct Instruction {
    pub behaviour: Leaf,
    /// Times those of the stacks that it is in.
    pub weight: f32,
    /// Seconds.
    pub duration: f32,
    /// Where its state starts, and how many words it has.
    pub state: usize,
    pub words: usize,
}

/// What all the members of a tile have in common during a slice.
#[derive(Clone, Copy)]
pub(super) struct Slice {
    pub seconds: f64,
    /// The same, rounded.
    pub dt: f32,
    /// See [`Member::up`](super::Member::up). Only a lone member has one.
    pub up: Vec2,
    pub flip: BVec2,
}

impl Slice {
    pub fn new(seconds: f64, up: Vec2, flip: BVec2) -> Self {
        Self {
            seconds,
            dt: seconds as f32,
            up,
            flip,
        }
    }
}

impl<const N: usize> Tile<N> {
    /// Starts a lane's slice as one of flying straight.
    #[inline(always)]
    pub fn begin(&mut self, lane: usize, running: LeafSet, dt: f32) {
        let member = self.member(lane);
        self.heading
            .set_if(self.mask(lane, member.is_moving()), lane, member.velocity);
        self.running.set(lane, running);
        self.arrived.set(lane, LeafSet::default());
        self.movement
            .set(lane, Movement::steady(member.velocity, dt));
    }
}

/// Calls a method of [`Behaviour`] for each of some instructions.
macro_rules! call_each {
    ($program:ident.$method:ident($leaves:expr, $tile:ident, $rows:ident, $slice:ident)) => {
        for index in ones($leaves) {
            let (leaf, mut pass) = $program.pass(index, $tile, $rows, $slice);
            with_leaf!(leaf, behaviour => behaviour.$method(&mut pass));
        }
    };
}

impl Program {
    #[inline(always)]
    fn pass<'a, const N: usize>(
        &self,
        index: usize,
        tile: &'a mut Tile<N>,
        rows: &'a mut [[u32; N]],
        slice: Slice,
    ) -> (&Leaf, Pass<'a, N>) {
        let instruction = &self.instructions[index];
        let pass = Pass {
            tile,
            rows: &mut rows[instruction.state..],
            leaf: LeafSet::new(1 << index),
            weight: instruction.weight,
            duration: instruction.duration,
            has_rivals: self.rivals >> index & 1 != 0,
            slice,
        };
        (&instruction.behaviour, pass)
    }

    /// Whether gravity pulls a member with this `up` towards its floor, and nothing flies it.
    #[inline]
    pub(super) fn walks(&self, active: u64, up: Vec2) -> bool {
        let running =
            || ones(active & self.weighted).map(|index| &self.instructions[index].behaviour);
        up != Vec2::ZERO
            && running().any(|leaf| leaf.gravity().dot(up) < 0.0)
            && !running().any(Leaf::flies)
    }

    /// Lowers each lane's `time_left` to that of its behaviours.
    #[inline]
    pub(super) fn foresee<const N: usize>(
        &self,
        tile: &mut Tile<N>,
        rows: &mut [[u32; N]],
        active: u64,
        slice: Slice,
    ) {
        call_each!(self.time_left(active & self.with_role(Role::Ends), tile, rows, slice));
    }

    /// Works out each lane's movement and offset: steering, forces, then offsets. `active` has every
    /// instruction that some lane runs.
    pub(super) fn mix<const N: usize>(
        &self,
        tile: &mut Tile<N>,
        rows: &mut [[u32; N]],
        active: u64,
        slice: Slice,
        obstacles: &dyn Obstacles,
    ) {
        let with = |role| active & self.with_role(role);
        let upright = (N == 1 && self.walks(active, slice.up)).then(|| tile.member(0));
        if let Some(member) = &upright {
            let level = member.along_ground(slice.up);
            tile.set_member(0, &level);
            tile.movement
                .set(0, Movement::steady(level.velocity, slice.dt));
        }
        if active & self.rivals != 0 {
            self.steer_together(tile, rows, active & self.rivals, slice, obstacles);
        }
        for index in ones(with(Role::Steers) & !self.rivals) {
            let (leaf, mut pass) = self.pass(index, tile, rows, slice);
            with_leaf!(leaf, behaviour => {
                behaviour.desire(&mut pass);
                behaviour.approach(&mut pass);
            });
        }
        if let Some(member) = &upright {
            // Rising and falling are left to the forces.
            let fall = Movement::steady(member.velocity - tile.velocity.get(0), slice.dt);
            let Movement {
                velocity,
                displacement,
            } = tile.movement.get(0);
            let movement = Movement {
                velocity: velocity.reject_from_normalized(slice.up) + fall.velocity,
                displacement: displacement.reject_from_normalized(slice.up) + fall.displacement,
            };
            tile.movement.set(0, movement);
            tile.set_member(0, member);
        }
        for role in [Role::Aims, Role::Pushes, Role::SetsSpeed] {
            call_each!(self.push(with(role), tile, rows, slice));
        }
        call_each!(self.offset(with(Role::Offsets), tile, rows, slice));
    }

    /// Steerers first agree on one wanted velocity, by weight, and then each moves towards it within
    /// its own limits. Averaging their accelerations instead would let a chase, which has no limit,
    /// drown out every other.
    #[inline(never)]
    fn steer_together<const N: usize>(
        &self,
        tile: &mut Tile<N>,
        rows: &mut [[u32; N]],
        rivals: u64,
        slice: Slice,
        obstacles: &dyn Obstacles,
    ) {
        let (steerers, dt) = (rivals & self.with_role(Role::Steers), slice.dt);
        tile.each(
            #[inline(always)]
            |tile, lane| {
                tile.poll.set(lane, Poll::default());
                tile.polled
                    .set(lane, DesiredVelocity::new(tile.velocity.get(lane)));
            },
        );
        for index in ones(steerers) {
            let (behaviour, mut pass) = self.pass(index, tile, rows, slice);
            with_leaf!(behaviour, behaviour => behaviour.desire(&mut pass));
            let (leaf, weight, per_second) = (pass.leaf, pass.weight, 1.0 / dt);
            tile.each(
                #[inline(always)]
                move |tile, lane| {
                    let (desire, poll) = (tile.desire.get(lane), tile.poll.get(lane));
                    // Among others, one that is landing wants only to cover what is left.
                    let is_landing = desire.is_exact & per_second.is_finite();
                    let wanted = if is_landing {
                        desire.exact.displacement * per_second
                    } else {
                        desire.velocity
                    };
                    let (weight, counts) = (
                        weight * desire.strength,
                        tile.mask(lane, desire.strength > 0.0),
                    );
                    let poll = Poll {
                        sum: poll.sum + wanted * weight,
                        weight: poll.weight + weight,
                        count: poll.count.wrapping_add(1),
                        steering: poll.steering.with(leaf),
                        faint: poll.faint.with(leaf.only_if(desire.strength < 1.0)),
                    };
                    tile.poll.set_if(counts, lane, poll);
                    tile.polled.set_if(counts, lane, desire);
                },
            );
        }
        tile.each(
            #[inline(always)]
            |tile, lane| {
                let (poll, mut desire) = (tile.poll.get(lane), tile.polled.get(lane));
                if poll.count > 1 {
                    (desire.velocity, desire.is_exact) = (poll.sum / poll.weight, false);
                }
                tile.desire.set(lane, desire);
            },
        );

        // A step of no time sees no obstacles, and must not end a detour.
        for index in ones(rivals & self.with_role(Role::Deflects)).filter(|_| dt > 0.0) {
            if let (Leaf::Avoid(avoid), mut pass) = self.pass(index, tile, rows, slice) {
                avoid.deflect_each(&mut pass, obstacles);
            }
        }

        let rivals = LeafSet::new(rivals);
        tile.each(
            #[inline(always)]
            move |tile, lane| {
                let (poll, desire) = (tile.poll.get(lane), tile.desire.get(lane));
                let runs = tile.runs(lane, rivals);
                tile.follow(runs, lane, desire, Movement::steady(desire.velocity, dt));
                let strong = poll.steering.toggled(poll.faint);
                let steering = if strong.meets(strong) {
                    strong
                } else {
                    poll.steering
                };
                tile.poll.set(
                    lane,
                    Poll {
                        weight: 0.0,
                        steering: steering.only_if(!desire.is_exact),
                        ..poll
                    },
                );
            },
        );
        call_each!(self.approach(steerers, tile, rows, slice));
    }
}
