//! Stepping one member: cutting a tick into slices, and handing over between motions.

use bytemuck::{Pod, Zeroable};
use glam::Vec2;

use super::behaviour::{Behaviour, Offset, view_mut, words_of};
use super::mix::{Instruction, mix, selected, walks};
use super::schedule::{Clock, NodeKind, ScheduleEvents, ScheduleNode};
use super::{Blend, DEFAULT_BLEND_TIME, Member, NoObstacles, Obstacles, Program};

/// The longest time that steering is trusted with at once: a 30 Hz tick, and a little over.
pub(crate) const LONGEST_SLICE: f64 = 0.034;
/// Bounds the work for a long hitch, or for a loop of very short durations.
const MAX_SLICES: u32 = 128;

/// What one step did to a member.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub struct Step {
    /// The displacement to apply, px.
    pub displacement: Vec2,
    /// From the base to the member at the end of the step, px.
    pub offset: Vec2,
    /// The velocity at the end of the step, offsets included, px/s.
    pub velocity: Vec2,
    /// It is at its target, or has just reached the end of a path.
    pub arrived: bool,
    /// The whole motion is over, and the member goes straight.
    pub finished: bool,
    /// The running step of the outermost sequence, if the motion is one.
    pub sequence_step: Option<u32>,
}

impl Step {
    /// The way to face, if it is moving. One that lands on its target in every tick ends each at
    /// rest, yet has a direction.
    #[inline]
    pub fn direction(&self) -> Option<Vec2> {
        let direction = if self.velocity == Vec2::ZERO {
            self.displacement
        } else {
            self.velocity
        };
        (direction.length_squared() > 1e-4).then_some(direction)
    }
}

/// The start of a scheduled program's state.
#[derive(Clone, Copy, Pod, Zeroable)]
#[repr(C)]
pub(super) struct Header {
    /// From the base to the member, blend included.
    offset: Vec2,
    blend: Blend,
    started: u64,
}

fn clocks<'a>(root: &ScheduleNode, state: &'a mut [u64]) -> &'a mut [Clock] {
    let words = root.clocks.len() * words_of::<Clock>();
    bytemuck::cast_slice_mut(&mut state[words_of::<Header>()..][..words])
}

/// One slice with no schedule. With `has_offset`, the state starts with the last offset.
#[inline(always)]
pub(super) fn run<B: Behaviour>(
    instructions: &[Instruction<B>],
    (active, has_offset): (u64, bool),
    member: &mut Member,
    state: &mut [u64],
    dt: f64,
    obstacles: &dyn Obstacles,
) -> Step {
    let before = if has_offset {
        *view_mut(state)
    } else {
        Vec2::ZERO
    };
    let mut base = Member {
        position: member.position - before,
        ..*member
    };
    let mixed = mix(instructions, active, &mut base, state, dt, obstacles);
    (member.velocity, member.heading) = (base.velocity, base.heading);
    let mut displacement = mixed.displacement;
    if has_offset {
        *view_mut(state) = mixed.offset.position;
        displacement += mixed.offset.position - before;
    }
    Step {
        displacement,
        offset: mixed.offset.position,
        velocity: base.velocity + mixed.offset.velocity,
        arrived: mixed.arrived != 0,
        ..Step::default()
    }
}

impl Program {
    /// Advances one member by `dt` seconds. Updates its velocity and state, but not its position.
    ///
    /// A `dt` of zero only places it: an orbit round its start moves onto its circle.
    ///
    /// # Panics
    /// If `state` is shorter than [`Program::state_words`].
    #[inline]
    pub fn step(
        &self,
        member: &mut Member,
        state: &mut [u64],
        dt: f64,
        obstacles: &dyn Obstacles,
    ) -> Step {
        if self.schedule.is_none() && dt <= LONGEST_SLICE {
            return self.run_all(member, state, dt, obstacles);
        }
        let mut moving = *member;
        let mut whole = Step::default();
        let mut done = 0.0;
        for slices_left in (1..=MAX_SLICES).rev() {
            let left = dt - done;
            let mut slice = if left <= LONGEST_SLICE {
                left
            } else {
                left / (left / LONGEST_SLICE).ceil().min(f64::from(slices_left))
            };
            let share = |time: f64| if dt > 0.0 { (time / dt) as f32 } else { 1.0 };
            let target = |slice| {
                member
                    .target
                    .map(|target| target.during(share(done), share(done + slice)))
            };
            moving.target = target(slice);
            let step = match &self.schedule {
                None => self.run_all(&mut moving, state, slice, obstacles),
                Some(root) => {
                    if slices_left > 1 {
                        slice = slice.min(self.time_left(root, &moving, state));
                        moving.target = target(slice);
                    }
                    self.run_scheduled(root, &mut moving, state, slice, obstacles)
                }
            };
            moving.position += step.displacement;
            whole = Step {
                displacement: whole.displacement + step.displacement,
                arrived: whole.arrived || step.arrived,
                ..step
            };
            done += slice;
            if slice >= left {
                break;
            }
        }
        (member.velocity, member.heading) = (moving.velocity, moving.heading);
        whole
    }

    /// Whether, at any time, gravity pulls a member with this `up` towards its floor.
    pub fn falls(&self, up: Vec2) -> bool {
        selected(&self.instructions, self.weighted)
            .any(|(bit, _)| walks(&self.instructions, bit, up))
    }

    fn run_all(
        &self,
        member: &mut Member,
        state: &mut [u64],
        dt: f64,
        obstacles: &dyn Obstacles,
    ) -> Step {
        run(
            &self.instructions,
            (self.weighted, self.has_offset),
            member,
            state,
            dt,
            obstacles,
        )
    }

    /// The gravity of the motions that are running for the member whose state this is, px/s².
    pub fn gravity(&self, state: &mut [u64]) -> Vec2 {
        let running = match &self.schedule {
            Some(root) => root.active(clocks(root, state)),
            None => self.weighted,
        };
        let pulls = selected(&self.instructions, running)
            .map(|(_, instruction)| instruction.behaviour.gravity() * instruction.weight);
        pulls.sum()
    }

    /// Seconds until the running motions may change.
    fn time_left(&self, root: &ScheduleNode, member: &Member, state: &mut [u64]) -> f64 {
        let base = Member {
            position: member.position - *view_mut::<Vec2>(state),
            ..*member
        };
        let clocks = clocks(root, state);
        let (active, by_clock) = (root.active(clocks), root.time_left(clocks).max(0.0));
        selected(&self.instructions, active)
            .map(|(_, instruction)| {
                instruction
                    .behaviour
                    .time_left(&base, &state[instruction.state..])
            })
            .filter(|&time| time > 0.0)
            .fold(by_clock, f64::min)
    }

    fn run_scheduled(
        &self,
        root: &ScheduleNode,
        member: &mut Member,
        state: &mut [u64],
        dt: f64,
        obstacles: &dyn Obstacles,
    ) -> Step {
        let mut header: Header = *view_mut(state);
        let active = root.active(clocks(root, state));
        let before = header.offset;
        let mut base = Member {
            position: member.position - before,
            ..*member
        };
        if std::mem::replace(&mut header.started, 1) == 0 && self.has_sequence {
            // A sequence never jumps, not even onto the circle of an orbit that it opens with.
            let opening = self.look(active, &base, state).position;
            header.blend = Blend::new(-opening, Vec2::ZERO, DEFAULT_BLEND_TIME);
        }

        let mixed = mix(&self.instructions, active, &mut base, state, dt, obstacles);
        let blended = header.blend.advance(dt as f32);
        header.offset = mixed.offset.position + blended.position;
        let pattern = mixed.offset.velocity + blended.velocity;
        let displacement = mixed.displacement + (header.offset - before);
        let mut velocity = base.velocity + pattern;

        let spent = selected(&self.instructions, active)
            .filter(|(_, instruction)| instruction.behaviour.is_spent(&state[instruction.state..]))
            .fold(0, |mask, (bit, _)| mask | bit);
        let mut events = ScheduleEvents {
            arrived: mixed.arrived,
            spent,
            retired: 0,
            blend_time: None,
        };
        if dt > 0.0 {
            root.advance(clocks(root, state), dt, &mut events);
        }
        let clock = clocks(root, state)[0];
        if events.retired != 0 || events.blend_time.is_some() {
            base.position += mixed.displacement;
            // What a motion has added stays when it ends: it becomes part of the base.
            let kept = self.look(events.retired, &base, state).position;
            base.position += kept;
            header.offset -= kept;
            for (_, instruction) in selected(&self.instructions, events.retired) {
                state[instruction.state..][..instruction.behaviour.words()].fill(0);
            }
            if clock.ended == 0 {
                let next = self.look(root.active(clocks(root, state)), &base, state);
                velocity = mixed.velocity + pattern;
                let time = events.blend_time.unwrap_or(DEFAULT_BLEND_TIME);
                header.blend = Blend::new(
                    header.offset - next.position,
                    velocity - next.velocity,
                    time,
                );
            } else {
                velocity = base.velocity + blended.velocity;
            }
        }
        *view_mut(state) = header;
        (member.velocity, member.heading) = (base.velocity, base.heading);
        let in_sequence = matches!(root.node_kind, NodeKind::Sequence { .. }) && clock.ended == 0;
        Step {
            displacement,
            offset: header.offset,
            velocity,
            arrived: mixed.arrived | spent != 0,
            finished: clock.ended != 0,
            sequence_step: in_sequence.then_some(clock.step),
        }
    }

    /// The offset that these instructions give right now, with the whole velocity, base included.
    fn look(&self, instructions: u64, base: &Member, state: &mut [u64]) -> Offset {
        let mut base = *base;
        base.target = base.target.map(|target| target.during(1.0, 1.0));
        let mixed = mix(
            &self.instructions,
            instructions,
            &mut base,
            state,
            0.0,
            &NoObstacles,
        );
        Offset {
            position: mixed.offset.position,
            velocity: base.velocity + mixed.offset.velocity,
        }
    }
}
