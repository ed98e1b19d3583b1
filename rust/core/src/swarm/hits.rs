//! What happens to a member that touches something.

use glam::Vec2;

use super::MemberId;
use super::rebound::NormalMotion;
use super::shooters::Shooter;
use crate::collision::{CircleSweep, Intersection, SKIN, SweepContact, WorldView};

/// A member wedged in a corner stops for the rest of the step after this many.
const MOST_BOUNCES_A_STEP: usize = 16;
/// Pixels that a bounce leaves between a member and the surface.
const CLEARANCE: f32 = 2.0 * SKIN;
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
pub struct MemberHit {
    /// The member.
    pub id: MemberId,
    /// The id of the collider's owner.
    pub owner: u64,
    /// See [`Owner::is_enemy`](crate::collision::Owner::is_enemy).
    pub is_enemy: bool,
    /// On the collider's surface; or the member's centre, if that was already inside.
    pub position: Vec2,
    /// Out of the collider.
    pub normal: Vec2,
}

/// One member's step, which collision may cut short or turn.
pub(super) struct MemberSweep<'a> {
    pub id: MemberId,
    pub sweep: CircleSweep,
    pub velocity: &'a mut Vec2,
    /// Where its overlaps start in the list of the step before.
    pub overlaps: &'a mut u32,
    pub shooter: Option<&'a Shooter>,
    /// Seconds that the sweep takes.
    pub duration: f32,
    /// Pixels a second squared, for a bounce to allow for.
    pub gravity: Vec2,
    /// It is the way from a gun to its muzzle, on which whatever the gun is in doesn't count.
    pub is_muzzle_sweep: bool,
}

pub(super) enum SweepOutcome {
    Unchanged,
    Removed {
        end: Vec2,
    },
    /// With the normal of the last surface.
    Bounced {
        end: Vec2,
        normal: Vec2,
    },
}

/// Turns intersections into hits, one for each entry.
#[derive(Debug, Default)]
pub(super) struct HitResolver {
    pub hits: Vec<MemberHit>,
    /// Who was inside what when the last step ended. One member's are next to each other.
    were_inside: Vec<(MemberId, u64)>,
    are_inside: Vec<(MemberId, u64)>,
    intersections: Vec<Intersection>,
}

impl HitResolver {
    pub fn begin_step(&mut self) {
        std::mem::swap(&mut self.were_inside, &mut self.are_inside);
        self.are_inside.clear();
    }

    /// Makes what the member that was last followed ended inside the start of another sweep in
    /// this same step.
    pub fn carry_over(&mut self, overlaps: &mut u32) {
        let first = std::mem::replace(overlaps, self.were_inside.len() as u32);
        self.were_inside
            .extend(self.are_inside.drain(first as usize..));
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
        member: MemberSweep,
        on_hit: OnHit,
        world: &WorldView,
    ) -> SweepOutcome {
        let MemberSweep {
            id,
            mut sweep,
            mut duration,
            ..
        } = member;
        let mut outcome = SweepOutcome::Unchanged;
        let earlier = self
            .were_inside
            .get(*member.overlaps as usize..)
            .unwrap_or_default();
        let stayed = |intersection: &Intersection| {
            let mut own = earlier.iter().take_while(|(member, _)| *member == id);
            intersection.enter == 0.0 && own.any(|(_, owner)| *owner == intersection.owner)
        };
        *member.overlaps = self.are_inside.len() as u32;

        let mut normal = Vec2::ZERO;
        'bounces: for _ in 0..MOST_BOUNCES_A_STEP {
            world.intersections(&sweep, &mut self.intersections);
            // By far the most common cases, in which nothing happens.
            match self.intersections[..] {
                [] => return outcome,
                [intersection] if intersection.exit == 1.0 && stayed(&intersection) => {
                    self.are_inside.push((id, intersection.owner));
                    return outcome;
                }
                _ => {}
            }
            self.intersections.retain(|intersection| {
                let passes = || {
                    member
                        .shooter
                        .is_some_and(|shooter| shooter.spares(world.owner(intersection)))
                        || world.lets_through(&sweep, intersection)
                        || (on_hit == OnHit::Bounce || member.is_muzzle_sweep)
                            && is_leaving(&sweep, &world.contact(&sweep, intersection))
                };
                stayed(intersection) || !passes()
            });
            merge_into_entries(&mut self.intersections, sweep.displacement.length());

            for entry in &self.intersections {
                if !stayed(entry) {
                    let contact = world.contact(&sweep, entry);
                    if member.is_muzzle_sweep && contact.distance < 0.0 {
                        continue;
                    }
                    self.hits.push(MemberHit {
                        id,
                        owner: entry.owner,
                        is_enemy: world.owner(entry).is_enemy,
                        position: contact.centre - contact.normal * contact.distance.max(0.0),
                        normal: contact.normal,
                    });
                    if on_hit == OnHit::Remove {
                        return SweepOutcome::Removed {
                            end: contact.centre,
                        };
                    }
                    // One whose centre is inside has no side to rebound to, and flies out.
                    if on_hit == OnHit::Bounce && contact.distance >= 0.0 {
                        sweep = bounce(
                            &sweep,
                            entry.enter,
                            &contact,
                            member.velocity,
                            member.gravity,
                            duration,
                        );
                        (duration, normal) = (duration * (1.0 - entry.enter), contact.normal);
                        let end = sweep.start + sweep.displacement;
                        outcome = SweepOutcome::Bounced { end, normal };
                        continue 'bounces;
                    }
                }
                if entry.exit == 1.0 {
                    self.are_inside.push((id, entry.owner));
                }
            }
            return outcome;
        }
        SweepOutcome::Bounced {
            end: sweep.start,
            normal,
        }
    }
}

fn is_leaving(sweep: &CircleSweep, contact: &SweepContact) -> bool {
    contact.distance >= 0.0
        && (sweep.displacement - contact.surface_displacement).dot(contact.normal) >= 0.0
}

/// Joins the intersections of one owner that run into each other, as the tiles of a wall do, and puts
/// what is left in the order in which it happens.
fn merge_into_entries(intersections: &mut Vec<Intersection>, length: f32) {
    intersections.dedup_by(|next, entry| {
        let joined = next.owner == entry.owner && (next.enter - entry.exit) * length <= SKIN;
        if joined {
            entry.exit = entry.exit.max(next.exit);
        }
        joined
    });
    intersections.sort_unstable_by_key(|entry| (entry.enter.to_bits(), entry.owner));
}

/// Turns `velocity`, and gives the rest of a sweep that meets a surface after the share `done`.
fn bounce(
    sweep: &CircleSweep,
    done: f32,
    contact: &SweepContact,
    velocity: &mut Vec2,
    gravity: Vec2,
    duration: f32,
) -> CircleSweep {
    let (normal, overlap) = (contact.normal, sweep.radius - contact.distance);
    let rest = sweep.displacement * (1.0 - done);
    let (inward, speed, gravity) = (rest.dot(normal), velocity.dot(normal), gravity.dot(normal));
    let surface = contact.surface_displacement.dot(normal);
    let (mut outward, mut new_speed) = (inward.abs(), speed.abs());
    if gravity != 0.0 && inward <= 0.0 {
        let end = NormalMotion {
            height: inward - overlap,
            speed,
        };
        let end = end.rebound(gravity, duration, CLEARANCE);
        (outward, new_speed) = (end.height - CLEARANCE, end.speed);
    }
    // It leaves at least as fast as a surface that is gaining on it.
    if surface > 0.0 {
        outward = outward.max(surface * (1.0 - done));
        new_speed = new_speed.max(surface / duration.max(1e-6));
    }
    *velocity += normal * (new_speed - speed);
    let [from, to] = sweep.time;
    CircleSweep {
        start: contact.centre + normal * (overlap + CLEARANCE),
        displacement: rest + normal * (outward - inward),
        radius: sweep.radius,
        time: [from + (to - from) * done, to],
    }
}
