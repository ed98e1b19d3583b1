//! One slice of time under a fixed set of behaviours.

use glam::Vec2;

use super::behaviour::{Behaviour, Desire, Glide, Offset};
use super::{Member, Obstacles};

/// A behaviour's place in a program.
#[derive(Clone, Debug)]
pub(super) struct Part<B> {
    pub behaviour: B,
    /// Times those of the stacks that it is in.
    pub weight: f32,
    /// Where its memory starts.
    pub memory: usize,
}

pub(super) struct Mixed {
    /// Of the base.
    pub travel: Vec2,
    /// Of the base at the end of the slice, before any landing stopped it.
    pub velocity: Vec2,
    pub offset: Offset,
    /// A bit for each part that has arrived.
    pub arrived: u64,
}

/// The parts whose bit is set in `mask`, each with its bit.
#[inline(always)]
pub(super) fn chosen<B>(parts: &[Part<B>], mask: u64) -> impl Iterator<Item = (u64, &Part<B>)> {
    let bits = parts
        .iter()
        .enumerate()
        .map(|(index, part)| (1 << index, part));
    bits.filter(move |(bit, _)| mask & bit != 0)
}

/// Whether gravity pulls a member with this `up` towards its floor, and nothing flies it.
#[inline(always)]
pub(super) fn walks<B: Behaviour>(parts: &[Part<B>], active: u64, up: Vec2) -> bool {
    let running = || chosen(parts, active).map(|(_, part)| &part.behaviour);
    up != Vec2::ZERO
        && running().any(|behaviour| behaviour.gravity().dot(up) < 0.0)
        && !running().any(Behaviour::flies)
}

/// Steps the `active` parts: steering, forces, then offsets. `member.position` is the base; its
/// velocity is updated.
#[inline(always)]
pub(super) fn mix<B: Behaviour>(
    parts: &[Part<B>],
    active: u64,
    member: &mut Member,
    memory: &mut [u64],
    time: f64,
    obstacles: &dyn Obstacles,
) -> Mixed {
    let dt = time as f32;
    member.keep_heading();
    let is_walking = walks(parts, active, member.up);
    let steered = if is_walking {
        &member.along_ground()
    } else {
        &*member
    };
    let (mut glide, landing, arrived) = steer(parts, active, steered, memory, time, obstacles);
    if is_walking {
        // Rising and falling are left to the forces.
        let fall = Glide::steady(member.velocity - steered.velocity, dt);
        glide.velocity = glide.velocity.reject_from_normalized(member.up) + fall.velocity;
        glide.travel = glide.travel.reject_from_normalized(member.up) + fall.travel;
    }
    for (_, part) in chosen(parts, active) {
        part.behaviour
            .push(&mut glide, member.heading, part.weight, dt);
    }
    member.velocity = glide.velocity;

    let mut offset = Offset::default();
    for (_, part) in chosen(parts, active) {
        if let Some(own) = part
            .behaviour
            .offset(glide.velocity, &mut memory[part.memory..], time)
        {
            offset.position += own.position * part.weight;
            offset.velocity += own.velocity * part.weight;
        }
    }
    Mixed {
        travel: glide.travel,
        velocity: landing.unwrap_or(glide.velocity),
        offset,
        arrived,
    }
}

/// The move that steering makes, the velocity that it came at if that move is an exact one, and a
/// bit for each part that has arrived.
///
/// Steerers first agree on one wanted velocity, by weight, and then each moves towards it within
/// its own limits. Averaging their accelerations instead would let a chase, which has no limit,
/// drown out every other.
#[inline(always)]
fn steer<B: Behaviour>(
    parts: &[Part<B>],
    active: u64,
    member: &Member,
    memory: &mut [u64],
    time: f64,
    obstacles: &dyn Obstacles,
) -> (Glide, Option<Vec2>, u64) {
    let dt = time as f32;
    let (mut arrived, mut steering, mut faint) = (0, 0u64, 0);
    let (mut sum, mut total) = (Vec2::ZERO, 0.0);
    let mut last = Desire::new(member.velocity);
    for (bit, part) in chosen(parts, active) {
        if let Some(desire) = part
            .behaviour
            .desire(member, &mut memory[part.memory..], time)
        {
            let weight = part.weight * desire.strength;
            // Among others, one that is landing wants only to cover what is left.
            let wanted = match desire.exact {
                Some(exact) if dt > 0.0 && parts.len() > 1 => exact.travel / dt,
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
    for (_, part) in chosen(parts, active) {
        let memory = &mut memory[part.memory..];
        if let Some(deflected) = part.behaviour.deflect(member, wanted, memory, obstacles) {
            (wanted, exact) = (deflected, None);
        }
    }

    let mut glide = exact.unwrap_or(Glide::steady(wanted, dt));
    if exact.is_none() && steering != 0 {
        let movers = if steering == faint {
            steering
        } else {
            steering & !faint
        };
        let mut total = 0.0;
        for (_, part) in chosen(parts, movers) {
            let own = part.behaviour.approach(member.velocity, wanted, dt);
            total += part.weight;
            glide = if total == part.weight {
                own
            } else {
                Glide {
                    velocity: glide.velocity.lerp(own.velocity, part.weight / total),
                    travel: glide.travel.lerp(own.travel, part.weight / total),
                }
            };
        }
    }
    (glide, exact.map(|_| last.velocity), arrived)
}
