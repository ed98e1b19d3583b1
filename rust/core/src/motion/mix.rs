//! One slice of time under a fixed set of behaviours.

use glam::Vec2;

use super::behaviour::{Behaviour, DesiredVelocity, Movement, Offset};
use super::{Member, Obstacles};

/// A behaviour's place in a program.
#[derive(Clone, Debug)]
pub(super) struct Instruction<B> {
    pub behaviour: B,
    /// Times those of the stacks that it is in.
    pub weight: f32,
    /// Where its state starts.
    pub state: usize,
}

pub(super) struct Mixed {
    /// Of the base.
    pub displacement: Vec2,
    /// Of the base at the end of the slice, before any landing stopped it.
    pub velocity: Vec2,
    pub offset: Offset,
    /// A bit for each instruction that has arrived.
    pub arrived: u64,
}

/// The instructions whose bit is set in `mask`, each with its bit.
#[inline(always)]
pub(super) fn selected<B>(
    instructions: &[Instruction<B>],
    mask: u64,
) -> impl Iterator<Item = (u64, &Instruction<B>)> {
    let bits = instructions
        .iter()
        .enumerate()
        .map(|(index, instruction)| (1 << index, instruction));
    bits.filter(move |(bit, _)| mask & bit != 0)
}

/// Whether gravity pulls a member with this `up` towards its floor, and nothing flies it.
#[inline(always)]
pub(super) fn walks<B: Behaviour>(instructions: &[Instruction<B>], active: u64, up: Vec2) -> bool {
    let running = || selected(instructions, active).map(|(_, instruction)| &instruction.behaviour);
    up != Vec2::ZERO
        && running().any(|behaviour| behaviour.gravity().dot(up) < 0.0)
        && !running().any(Behaviour::flies)
}

/// Steps the `active` instructions: steering, forces, then offsets. `member.position` is the base; its
/// velocity is updated.
#[inline(always)]
pub(super) fn mix<B: Behaviour>(
    instructions: &[Instruction<B>],
    active: u64,
    member: &mut Member,
    state: &mut [u64],
    time: f64,
    obstacles: &dyn Obstacles,
) -> Mixed {
    let dt = time as f32;
    member.keep_heading();
    let is_walking = walks(instructions, active, member.up);
    let steered = if is_walking {
        &member.along_ground()
    } else {
        &*member
    };
    let (mut movement, landing, arrived) =
        steer(instructions, active, steered, state, time, obstacles);
    if is_walking {
        // Rising and falling are left to the forces.
        let fall = Movement::steady(member.velocity - steered.velocity, dt);
        movement.velocity = movement.velocity.reject_from_normalized(member.up) + fall.velocity;
        movement.displacement =
            movement.displacement.reject_from_normalized(member.up) + fall.displacement;
    }
    for (_, instruction) in selected(instructions, active) {
        instruction
            .behaviour
            .push(&mut movement, member.heading, instruction.weight, dt);
    }
    member.velocity = movement.velocity;

    let mut offset = Offset::default();
    for (_, instruction) in selected(instructions, active) {
        if let Some(own) =
            instruction
                .behaviour
                .offset(movement.velocity, &mut state[instruction.state..], time)
        {
            offset.position += own.position * instruction.weight;
            offset.velocity += own.velocity * instruction.weight;
        }
    }
    Mixed {
        displacement: movement.displacement,
        velocity: landing.unwrap_or(movement.velocity),
        offset,
        arrived,
    }
}

/// The move that steering makes, the velocity that it came at if that move is an exact one, and a
/// bit for each instruction that has arrived.
///
/// Steerers first agree on one wanted velocity, by weight, and then each moves towards it within
/// its own limits. Averaging their accelerations instead would let a chase, which has no limit,
/// drown out every other.
#[inline(always)]
fn steer<B: Behaviour>(
    instructions: &[Instruction<B>],
    active: u64,
    member: &Member,
    state: &mut [u64],
    time: f64,
    obstacles: &dyn Obstacles,
) -> (Movement, Option<Vec2>, u64) {
    let dt = time as f32;
    let (mut arrived, mut steering, mut faint) = (0, 0u64, 0);
    let (mut sum, mut total) = (Vec2::ZERO, 0.0);
    let mut last = DesiredVelocity::new(member.velocity);
    for (bit, instruction) in selected(instructions, active) {
        if let Some(desire) =
            instruction
                .behaviour
                .desire(member, &mut state[instruction.state..], time)
        {
            let weight = instruction.weight * desire.strength;
            // Among others, one that is landing wants only to cover what is left.
            let wanted = match desire.exact {
                Some(exact) if dt > 0.0 && instructions.len() > 1 => exact.displacement / dt,
                _ => desire.velocity,
            };
            sum += wanted * weight;
            total += weight;
            steering |= bit;
            faint |= if desire.strength < 1.0 { bit } else { 0 };
            arrived |= if desire.arrived { bit } else { 0 };
            last = desire;
        }
    }
    let alone = steering.count_ones() <= 1;
    let mut wanted = if alone { last.velocity } else { sum / total };
    let mut exact = last.exact.filter(|_| alone);
    // A step of no time sees no obstacles, and must not end a detour.
    for (_, instruction) in selected(instructions, if dt > 0.0 { active } else { 0 }) {
        let state = &mut state[instruction.state..];
        if let Some(deflected) = instruction
            .behaviour
            .deflect(member, wanted, state, obstacles)
        {
            (wanted, exact) = (deflected, None);
        }
    }

    let mut movement = exact.unwrap_or(Movement::steady(wanted, dt));
    if exact.is_none() && steering != 0 {
        let movers = if steering == faint {
            steering
        } else {
            steering & !faint
        };
        let mut total = 0.0;
        for (_, instruction) in selected(instructions, movers) {
            let own = instruction.behaviour.approach(member.velocity, wanted, dt);
            total += instruction.weight;
            movement = if total == instruction.weight {
                own
            } else {
                Movement {
                    velocity: movement
                        .velocity
                        .lerp(own.velocity, instruction.weight / total),
                    displacement: movement
                        .displacement
                        .lerp(own.displacement, instruction.weight / total),
                }
            };
        }
    }
    (movement, exact.map(|_| last.velocity), arrived)
}
