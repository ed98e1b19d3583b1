//! Members that are fired by other members.

use std::ops::Range;

use glam::Vec2;
use smallvec::SmallVec;

use super::collide::SMALLEST_RADIUS;
use super::hits::CLEARANCE;
use super::space::Basis;
use super::stage::Slice;
use super::{
    Appearance, Environment, MemberHit, MemberId, MemberIndex, MotionKey, RemovalReason, Shot,
    ShotStyle, SpawnError, Swarm,
};
use crate::motion::{FireTrigger, Firing, Member};

/// Of children, their children and so on, in one slice. The rest wait for the next, so a chain that
/// takes no time can't hang a step.
const MOST_GENERATIONS: usize = 8;
/// Seconds. A timer that is due as its member's time is up still fires.
const SAME_MOMENT: f64 = 1e-5;
/// Scales multiply from one generation to the next, up to this.
const LARGEST_SCALE: f32 = 1000.0;
/// No member has this id.
const VOID: MemberId = MemberId(0);

/// A volley that a member's timer fired, in the swarm's own space.
#[derive(Clone, Copy, Debug)]
pub(super) struct ParentFiring {
    pub parent: MemberIndex,
    pub firing: Firing,
    /// By the swarm's clock.
    pub moment: f64,
}

/// The volleys that timers have fired. It stops listing them once they can't fit in the swarm, or a
/// million members on a fast timer would take gigabytes.
#[derive(Debug, Default)]
pub(super) struct Firings {
    list: Vec<ParentFiring>,
    /// In those that don't remove their parent, of which a member may have any number.
    shots: usize,
    has_overflowed: bool,
}

impl Firings {
    pub fn push(&mut self, timed: ParentFiring, room: usize) {
        let count = timed.firing.fire.count as usize;
        if timed.firing.removes_parent {
            self.list.push(timed);
        } else if self.shots > room {
            self.has_overflowed = true;
        } else if count > 0 {
            self.shots += count;
            self.list.push(timed);
        }
    }

    pub fn append(&mut self, other: &mut Self, room: usize) {
        (other.list.drain(..)).for_each(|timed| self.push(timed, room));
        self.has_overflowed |= std::mem::take(&mut other.has_overflowed);
        other.shots = 0;
    }
}

/// A volley that no longer needs its parent.
#[derive(Clone, Copy, Debug)]
struct ChildVolley {
    firing: Firing,
    style: ShotStyle,
    moment: f64,
    /// What set it off, if that was a hit.
    hit: Option<MemberHit>,
}

#[derive(Debug, Default)]
pub(super) struct Children {
    volleys: Vec<ChildVolley>,
    /// Of this step's hits, those that have had their chance to fire.
    pub hits_seen: usize,
    pub refusal: Option<SpawnError>,
    shots: Vec<Shot>,
    /// New members that have yet to be stepped: their group, their rows and their birth.
    newborn: Vec<(usize, Range<usize>, f64)>,
}

impl Children {
    pub fn styles(&self) -> impl Iterator<Item = ShotStyle> {
        self.volleys.iter().map(|volley| volley.style)
    }

    pub fn clear(&mut self) {
        self.volleys.clear();
    }
}

impl Swarm {
    /// Adds what members have fired in this slice, and steps it through the rest of the slice.
    pub(super) fn run_children(&mut self, slice: Slice, environment: &Environment) {
        let mut groups = self.members.groups.iter();
        if self.children.volleys.is_empty() && groups.all(|group| group.fires().next().is_none()) {
            return;
        }
        for _ in 0..MOST_GENERATIONS {
            self.gather_volleys(slice);
            if self.children.volleys.is_empty() {
                return;
            }
            let mut volleys = std::mem::take(&mut self.children.volleys);
            for volley in volleys.drain(..) {
                self.add_children(&volley, slice.after(volley.moment));
            }
            self.children.volleys = volleys;
            let mut newborn = std::mem::take(&mut self.children.newborn);
            for (group, rows, birth) in newborn.drain(..) {
                self.run(group, rows, slice.after(birth), environment);
            }
            self.children.newborn = newborn;
        }
        self.gather_volleys(slice);
    }

    /// The speed of the fastest shot that any member may fire.
    pub(super) fn fastest_child(&self) -> f32 {
        let fires = self.members.groups.iter().flat_map(|group| group.fires());
        fires.fold(0.0, |most, fire| fire.speed.abs().max(most))
    }

    pub(super) fn fire_on_removal(&mut self, index: MemberIndex, moment: f64) {
        self.trigger(index, FireTrigger::Removal, moment, None);
    }

    /// For a new shot whose last hit, on its way to the muzzle, was the end of it.
    pub(super) fn remove_at_muzzle(&mut self, index: MemberIndex, moment: f64) {
        let hit = self.findings.hits.hits.last().copied();
        self.trigger(index, FireTrigger::Hit, moment, hit);
        self.trigger(index, FireTrigger::Removal, moment, hit);
        self.remove_now(index, RemovalReason::Hit, moment);
    }

    /// Turns the timers, hits and removals since the last call into volleys.
    fn gather_volleys(&mut self, slice: Slice) {
        self.removals.add_marks(&mut self.findings.marks);
        let mut firings = std::mem::take(&mut self.findings.firings);
        if firings.has_overflowed {
            let wanted = self.members.len() + self.pending.count + firings.shots;
            self.children.refusal = Some(SpawnError::Full(wanted, self.settings.max_members));
        }
        for timed in firings.list.drain(..) {
            let mark = self.removals.mark_of(timed.parent);
            if mark.is_none_or(|mark| timed.moment <= mark.moment + SAME_MOMENT) {
                self.queue(timed.parent, timed.firing, timed.moment, None);
            }
        }
        self.findings.firings.list = firings.list;

        let count = self.findings.hits.hits.len();
        for number in std::mem::replace(&mut self.children.hits_seen, count)..count {
            let hits = &self.findings.hits.hits;
            let (hit, next) = (hits[number], hits.get(number + 1));
            let is_last = next.is_none_or(|next| next.id != hit.id);
            let Some(index) = self.members.index(hit.id) else {
                continue;
            };
            let moment = slice.clock_at(hit.time);
            let is_spent = self.trigger(index, FireTrigger::Hit, moment, Some(hit));
            let mark = self.removals.mark_of(index);
            if is_spent || is_last && mark.is_some_and(|mark| mark.reason == RemovalReason::Hit) {
                self.trigger(index, FireTrigger::Removal, moment, Some(hit));
                self.findings.mark(index, RemovalReason::Hit, moment);
            }
            if is_spent {
                self.end_at_hit(index, number);
            }
        }
        self.removals.add_marks(&mut self.findings.marks);
        for number in 0..self.removals.marks.len() {
            let mark = &mut self.removals.marks[number];
            let is_new = !std::mem::replace(&mut mark.has_fired, true);
            let (index, moment) = (mark.index, mark.moment);
            if is_new && mark.reason != RemovalReason::Hit {
                self.fire_on_removal(index, moment);
            }
        }
        self.findings.hits.hits.retain(|hit| hit.id != VOID);
        self.children.hits_seen = self.findings.hits.hits.len();
    }

    /// Takes a member that pierced or bounced back to the hit that removed it, and voids the hits
    /// that it went on to.
    fn end_at_hit(&mut self, index: MemberIndex, number: usize) {
        let hits = &mut self.findings.hits.hits[number..];
        let MemberHit { id, centre, .. } = hits[0];
        self.members.set_position(index, centre);
        for later in hits[1..].iter_mut().take_while(|later| later.id == id) {
            later.id = VOID;
        }
    }

    /// Fires what a member has for this trigger, and says whether that removes it.
    fn trigger(
        &mut self,
        index: MemberIndex,
        trigger: FireTrigger,
        moment: f64,
        hit: Option<MemberHit>,
    ) -> bool {
        let (group, row) = (&self.members.groups[index.group()], index.row());
        if !group.fires().any(|fire| fire.trigger == trigger) {
            return false;
        }
        let target = self.targets.get(group.targets.get(row) as usize);
        let member = Member {
            position: group.positions[row],
            velocity: group.velocities[row],
            heading: group.headings.get(row),
            target: target.copied().flatten(),
            seed: group.seeds[row],
            ..Member::default()
        };
        let firings: SmallVec<Firing, 2> = group.firings(row, trigger, &member).collect();
        for firing in &firings {
            self.queue(index, *firing, moment, hit);
        }
        firings.iter().any(|firing| firing.removes_parent)
    }

    fn queue(&mut self, parent: MemberIndex, firing: Firing, moment: f64, hit: Option<MemberHit>) {
        let (fire, inherited) = (firing.fire, self.members.style(parent));
        let appearance = Appearance {
            color: fire.color.unwrap_or(inherited.appearance.color),
            scale: (fire.scale * inherited.appearance.scale).min(LARGEST_SCALE),
            frame: fire.frame.unwrap_or(inherited.appearance.frame),
        };
        let style = ShotStyle {
            appearance,
            motion: fire.motion.map_or(MotionKey::STRAIGHT, MotionKey),
            ..inherited
        };
        self.children.volleys.push(ChildVolley {
            firing,
            style,
            moment,
            hit,
        });
    }

    fn add_children(&mut self, volley: &ChildVolley, rest: Slice) {
        let ChildVolley { firing, style, .. } = volley;
        if let Err(refusal) = self.check_room(firing.fire.count as usize) {
            self.children.refusal = Some(refusal);
            return;
        }
        let basis = (self.members.space).map_or(Basis::GLOBAL, |space| space.at(rest.time[0]));
        let scale = style.appearance.scale * self.effects.scale_at(0.0, &self.settings);
        let radius = (self.settings.radius * scale * basis.scale()).max(SMALLEST_RADIUS);
        let half_axis = self.settings.half_axis() * scale;
        // They start just inside an area, which they then fly through, and just clear of a solid.
        let position = |direction: Vec2| match volley.hit {
            Some(hit) => {
                let axis = basis.vector_to_global(direction * half_axis);
                let height = match hit.is_area {
                    true => radius - CLEARANCE,
                    false => radius + CLEARANCE + axis.dot(hit.normal).abs(),
                };
                basis.point_to_local(hit.position + hit.normal * height)
            }
            None => firing.position,
        };
        let mut shots = std::mem::take(&mut self.children.shots);
        shots.clear();
        shots.extend(firing.directions().map(|direction| Shot {
            position: position(direction),
            direction,
            speed: firing.fire.speed,
        }));
        let (number, rows) = self.add_shots(None, &shots, style, rest.start, None);
        self.children.shots = shots;

        if let Some(hit) = volley.hit.filter(|hit| hit.is_area) {
            let group = &mut self.members.groups[number];
            for row in rows.clone() {
                group.overlaps[row] = self.were_inside.len() as u32;
                self.were_inside.push((group.ids[row], hit.owner));
            }
        }
        match self.children.newborn.last_mut() {
            Some((group, earlier, birth)) if (*group, *birth) == (number, rest.start) => {
                earlier.end = rows.end;
            }
            _ => self.children.newborn.push((number, rows, rest.start)),
        }
    }
}
