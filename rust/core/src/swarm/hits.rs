//! What happens to a member that touches something.

use glam::Vec2;

use super::MemberId;
use crate::collision::{Colliders, Contact, SKIN, Sweep, Touch};

/// A member wedged in a corner stops for the rest of the step after this many.
const MOST_BOUNCES_A_STEP: usize = 16;
pub(super) const NO_OVERLAP: u32 = u32::MAX;

/// What a member does when it hits.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum OnHit {
    /// It is gone.
    #[default]
    Remove,
    /// It flies on.
    Pierce,
    /// It rebounds with the speed that it had.
    Bounce,
}

/// A member entered a collider.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Hit {
    /// The member.
    pub id: MemberId,
    /// What the collider's part was inserted with.
    pub owner: u64,
    /// On the collider's surface; or the member's centre, if that was already inside.
    pub position: Vec2,
    /// Out of the collider.
    pub normal: Vec2,
}

/// One member's step, which collision may cut short or turn.
pub(super) struct Flight<'a> {
    pub id: MemberId,
    pub sweep: Sweep,
    pub velocity: &'a mut Vec2,
    /// Where its overlaps start in the list of the step before.
    pub overlaps: &'a mut u32,
    /// Seconds that the sweep takes.
    pub duration: f32,
}

pub(super) enum Outcome {
    Unchanged,
    Removed,
    Bounced { end: Vec2 },
}

/// Turns touches into hits, one for each entry.
#[derive(Debug, Default)]
pub(super) struct Referee {
    pub hits: Vec<Hit>,
    /// Who was inside what when the last step ended. One member's are next to each other.
    were_inside: Vec<(MemberId, u64)>,
    are_inside: Vec<(MemberId, u64)>,
    touches: Vec<Touch>,
}

impl Referee {
    pub fn begin_step(&mut self) {
        std::mem::swap(&mut self.were_inside, &mut self.are_inside);
        self.are_inside.clear();
    }

    /// Whether a member's only overlap is not a new one. If so, and it `lasts`, it is carried on.
    #[inline(always)]
    pub fn was_inside(
        &mut self,
        id: MemberId,
        overlaps: &mut u32,
        owner: u64,
        lasts: bool,
    ) -> bool {
        let was = self.were_inside.get(*overlaps as usize) == Some(&(id, owner));
        if was && lasts {
            *overlaps = self.are_inside.len() as u32;
            self.are_inside.push((id, owner));
        }
        was
    }

    #[inline(never)]
    pub fn follow(
        &mut self,
        flight: Flight,
        on_hit: OnHit,
        colliders: &Colliders,
        is_solid: &mut dyn FnMut(&Touch) -> bool,
    ) -> Outcome {
        let Flight { id, mut sweep, .. } = flight;
        let mut outcome = Outcome::Unchanged;
        let earlier = self
            .were_inside
            .get(*flight.overlaps as usize..)
            .unwrap_or_default();
        let stayed = |touch: &Touch| {
            let mut own = earlier.iter().take_while(|(member, _)| *member == id);
            touch.enter == 0.0 && own.any(|(_, owner)| *owner == touch.owner)
        };
        *flight.overlaps = self.are_inside.len() as u32;

        'bounces: for _ in 0..MOST_BOUNCES_A_STEP {
            colliders.touches(&sweep, &mut self.touches);
            // By far the most common cases, in which nothing happens.
            match self.touches[..] {
                [] => return outcome,
                [touch] if touch.exit == 1.0 && stayed(&touch) => {
                    self.are_inside.push((id, touch.owner));
                    return outcome;
                }
                _ => {}
            }
            self.touches.retain(|touch| {
                let leaving = || is_leaving(&sweep, &colliders.contact(&sweep, touch));
                stayed(touch) || is_solid(touch) && !(on_hit == OnHit::Bounce && leaving())
            });
            merge_into_entries(&mut self.touches, sweep.travel.length());

            for entry in &self.touches {
                if !stayed(entry) {
                    let contact = colliders.contact(&sweep, entry);
                    self.hits.push(Hit {
                        id,
                        owner: entry.owner,
                        position: contact.centre - contact.normal * contact.distance.max(0.0),
                        normal: contact.normal,
                    });
                    if on_hit == OnHit::Remove {
                        return Outcome::Removed;
                    }
                    // One whose centre is inside has no side to rebound to, and flies out.
                    if on_hit == OnHit::Bounce && contact.distance >= 0.0 {
                        let duration =
                            flight.duration * (1.0 - sweep.elapsed) / (1.0 - flight.sweep.elapsed);
                        rebound(flight.velocity, &contact, duration);
                        sweep = rest_of_sweep(&sweep, entry.enter, &contact);
                        let end = sweep.start + sweep.travel;
                        outcome = Outcome::Bounced { end };
                        continue 'bounces;
                    }
                }
                if entry.exit == 1.0 {
                    self.are_inside.push((id, entry.owner));
                }
            }
            return outcome;
        }
        Outcome::Bounced { end: sweep.start }
    }
}

fn is_leaving(sweep: &Sweep, contact: &Contact) -> bool {
    contact.distance >= 0.0 && (sweep.travel - contact.surface_travel).dot(contact.normal) >= 0.0
}

/// Joins the touches of one owner that run into each other, as the tiles of a wall do, and puts
/// what is left in the order in which it happens.
fn merge_into_entries(touches: &mut Vec<Touch>, length: f32) {
    touches.dedup_by(|next, entry| {
        let joined = next.owner == entry.owner && (next.enter - entry.exit) * length <= SKIN;
        if joined {
            entry.exit = entry.exit.max(next.exit);
        }
        joined
    });
    touches.sort_unstable_by_key(|entry| (entry.enter.to_bits(), entry.owner));
}

/// Mirrors a movement that goes into the surface, and makes it at least as fast as the surface.
fn deflect(movement: Vec2, normal: Vec2, surface: Vec2) -> Vec2 {
    let outward = movement.dot(normal);
    movement + normal * (outward.abs().max(surface.dot(normal)) - outward)
}

fn rebound(velocity: &mut Vec2, contact: &Contact, duration: f32) {
    let surface = contact.surface_travel / duration.max(1e-6);
    *velocity = deflect(*velocity, contact.normal, surface);
}

fn rest_of_sweep(sweep: &Sweep, done: f32, contact: &Contact) -> Sweep {
    let clearance = sweep.radius - contact.distance + 2.0 * SKIN;
    Sweep {
        start: contact.centre + contact.normal * clearance,
        travel: deflect(sweep.travel, contact.normal, contact.surface_travel) * (1.0 - done),
        radius: sweep.radius,
        elapsed: sweep.elapsed + (1.0 - sweep.elapsed) * done,
    }
}
