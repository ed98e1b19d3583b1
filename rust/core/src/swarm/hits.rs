//! What happens to a member that touches something.

use glam::Vec2;

use super::MemberId;
use super::rebound::NormalMotion;
use super::shooters::Shooter;
use crate::collision::{CircleSweep, Intersection, SKIN, SweepContact, WorldView};

/// A member wedged in a corner stops for the rest of the step after this many.
const MOST_BOUNCES_A_STEP: usize = 16;
/// Pixels that a bounce leaves between a member and the surface.
pub(super) const CLEARANCE: f32 = 2.0 * SKIN;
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
    /// See [`Owner::is_area`](crate::collision::Owner::is_area).
    pub is_area: bool,
    /// On the collider's surface; or the member's centre, if that was already inside.
    pub position: Vec2,
    /// Out of the collider.
    pub normal: Vec2,
    /// Where the member was.
    pub centre: Vec2,
    /// The share of the step that was over.
    pub time: f32,
}

/// One member's step, which collision may cut short or turn.
pub(super) struct MemberSweep<'a> {
    pub id: MemberId,
    pub sweep: CircleSweep,
    pub velocity: &'a mut Vec2,
    /// Where its overlaps start in the list of the step before.
    pub overlaps: &'a mut u32,
    /// Who was inside what when the step before ended.
    pub were_inside: &'a [Overlap],
    pub shooter: Option<&'a Shooter>,
    pub on_hit: OnHit,
    /// It is removed at this many more hits, whatever `on_hit` says.
    pub hits_left: u32,
    /// Seconds that the sweep takes, by the swarm's clock.
    pub duration: f32,
    /// The swarm's seconds in each of the colliders'.
    pub time_scale: f32,
    /// The part of the displacement that comes of being carried along with the swarm.
    pub carry: Vec2,
    /// Pixels a second squared, for a bounce to allow for.
    pub gravity: Vec2,
    /// It is the way from a gun to its muzzle, on which whatever the gun is in doesn't count.
    pub is_muzzle_sweep: bool,
}

pub(super) enum SweepOutcome {
    Unchanged,
    /// With the share of the step that was over.
    Removed {
        end: Vec2,
        time: f32,
    },
    /// With the normal of the last surface.
    Bounced {
        end: Vec2,
        normal: Vec2,
    },
}

/// A member is inside the collider with this owner. In a list, one member's are next to each other.
pub(super) type Overlap = (MemberId, u64);

/// The owners that a member is inside, given where its overlaps start in the list.
#[inline]
pub(super) fn owners_in(list: &[Overlap], id: MemberId, first: u32) -> impl Iterator<Item = u64> {
    let rest = list.get(first as usize..).unwrap_or_default().iter();
    rest.map_while(move |&(member, owner)| (member == id).then_some(owner))
}

/// Turns intersections into hits, one for each entry.
#[derive(Debug, Default)]
pub(super) struct HitResolver {
    pub hits: Vec<MemberHit>,
    pub are_inside: Vec<Overlap>,
    intersections: Vec<Intersection>,
}

impl HitResolver {
    /// Makes what members are inside now what they `were_inside`.
    pub fn begin_slice(&mut self, were_inside: &mut Vec<Overlap>) {
        std::mem::swap(were_inside, &mut self.are_inside);
        self.are_inside.clear();
    }

    /// Takes over what another resolver found for the members that these `overlaps` belong to.
    pub fn append(&mut self, other: &mut Self, overlaps: &mut [u32]) {
        self.hits.append(&mut other.hits);
        if !other.are_inside.is_empty() {
            // A member that is inside nothing may point anywhere, as it finds no entry with its id.
            let offset = self.are_inside.len() as u32;
            for first in overlaps {
                *first = first.wrapping_add(offset);
            }
            self.are_inside.append(&mut other.are_inside);
        }
    }

    /// Makes what the member that was last followed ended inside the start of another sweep in
    /// this same slice.
    pub fn carry_over(&mut self, were_inside: &mut Vec<Overlap>, overlaps: &mut u32) {
        let first = std::mem::replace(overlaps, were_inside.len() as u32);
        were_inside.extend(self.are_inside.drain(first as usize..));
    }

    /// Whether a member's only overlap is not a new one. If so, and it `lasts`, it is carried on.
    #[inline(always)]
    pub fn was_inside(
        &mut self,
        were_inside: &[Overlap],
        overlap: Overlap,
        overlaps: &mut u32,
        lasts: bool,
    ) -> bool {
        let was = were_inside.get(*overlaps as usize) == Some(&overlap);
        if was && lasts {
            *overlaps = self.are_inside.len() as u32;
            self.are_inside.push(overlap);
        }
        was
    }

    #[inline(never)]
    pub fn follow(&mut self, mut member: MemberSweep, world: &WorldView) -> SweepOutcome {
        let MemberSweep {
            id,
            mut sweep,
            on_hit,
            were_inside,
            ..
        } = member;
        let mut outcome = SweepOutcome::Unchanged;
        let earlier = *member.overlaps;
        let stayed = |intersection: &Intersection| {
            intersection.enter == 0.0
                && owners_in(were_inside, id, earlier).any(|owner| owner == intersection.owner)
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
                    let (owner, touching) = (world.owner(entry), contact.centre + contact.offset);
                    self.hits.push(MemberHit {
                        id,
                        owner: entry.owner,
                        is_enemy: owner.is_enemy,
                        is_area: owner.is_area,
                        position: touching - contact.normal * contact.distance.max(0.0),
                        normal: contact.normal,
                        centre: contact.centre,
                        time: sweep.time_at(entry.enter),
                    });
                    member.hits_left -= 1;
                    if on_hit == OnHit::Remove || member.hits_left == 0 {
                        return SweepOutcome::Removed {
                            end: contact.centre,
                            time: sweep.time_at(entry.enter),
                        };
                    }
                    // One whose centre is inside has no side to rebound to, and flies out.
                    if on_hit == OnHit::Bounce && contact.distance >= 0.0 {
                        sweep = bounce(&sweep, entry.enter, &contact, &mut member);
                        normal = contact.normal;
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

/// Turns the member's velocity, and gives the rest of a sweep that meets a surface after the share `done`.
fn bounce(
    sweep: &CircleSweep,
    done: f32,
    contact: &SweepContact,
    member: &mut MemberSweep,
) -> CircleSweep {
    let (velocity, duration) = (&mut *member.velocity, member.duration);
    let (normal, overlap) = (contact.normal, sweep.radius - contact.distance);
    let rest = (sweep.displacement - member.carry) * (1.0 - done);
    let (inward, speed) = (rest.dot(normal), velocity.dot(normal));
    let gravity = member.gravity.dot(normal);
    let surface = (contact.surface_displacement - member.carry).dot(normal);
    let (mut outward, mut new_speed) = (inward.abs(), speed.abs());
    if gravity != 0.0 && inward <= 0.0 && duration > 0.0 {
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
        // In slow motion it takes on the surface's real speed, and no more.
        new_speed = new_speed.max(surface * member.time_scale.min(1.0) / duration.max(1e-6));
    }
    *velocity += normal * (new_speed - speed);
    member.duration *= 1.0 - done;
    member.carry *= 1.0 - done;
    // A capsule turns with its velocity, as in a mirror.
    let axis = sweep.axis_at(done).reflect(normal);
    CircleSweep {
        start: contact.centre + normal * (overlap + CLEARANCE),
        displacement: rest + member.carry + normal * (outward - inward),
        radius: sweep.radius,
        axes: [axis; 2],
        time: [sweep.time_at(done), sweep.time[1]],
    }
}
