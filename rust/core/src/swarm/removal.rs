//! Removing members, and keeping what can still be read of them.

use super::{MemberId, MemberIndex, MemberValues, Swarm};

/// Why a member is gone. If there is more than one reason in a slice, the first here counts.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum RemovalReason {
    /// It hit something.
    Hit,
    /// Its motion or its pattern ended it.
    Motion,
    /// Its time was up.
    Lifetime,
    /// It left the bounds.
    Bounds,
    /// The swarm's owner removed it, between steps.
    Call,
}

/// A member that is gone.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Removal {
    /// Its id.
    pub id: MemberId,
    /// Why it went.
    pub reason: RemovalReason,
    /// The last that it had.
    pub values: MemberValues,
}

/// A member that goes when the slice ends, so that every index holds until then.
#[derive(Clone, Copy, Debug)]
pub(super) struct Mark {
    pub index: MemberIndex,
    pub reason: RemovalReason,
    /// When it went, by the swarm's clock.
    pub moment: f64,
    /// One of the step's events names it.
    pub is_reported: bool,
    /// It has fired what it had for its removal.
    pub has_fired: bool,
}

impl Mark {
    pub fn new(index: MemberIndex, reason: RemovalReason, moment: f64) -> Self {
        Self {
            index,
            reason,
            moment,
            is_reported: false,
            has_fired: false,
        }
    }
}

#[derive(Debug, Default)]
pub(super) struct RemovalLog {
    /// By index, with one for each member.
    pub marks: Vec<Mark>,
    /// Of the last step, by id.
    removed: Vec<Removal>,
    /// By calls since then.
    called: Vec<Removal>,
}

impl RemovalLog {
    pub fn all(&self) -> impl Iterator<Item = &Removal> {
        self.removed.iter().chain(&self.called)
    }

    pub fn begin_step(&mut self) {
        self.removed.clear();
        self.removed.append(&mut self.called);
    }

    pub fn end_step(&mut self) {
        self.removed.sort_unstable_by_key(|removal| removal.id);
    }

    /// Takes in marks that are in any order, and that may name a member twice.
    pub fn add_marks(&mut self, new: &mut Vec<Mark>) {
        if new.is_empty() {
            return;
        }
        self.marks.append(new);
        (self.marks).sort_unstable_by_key(|mark| (mark.index, mark.reason));
        self.marks.dedup_by(|later, first| {
            let is_same = later.index == first.index;
            if is_same {
                first.moment = first.moment.min(later.moment);
                first.has_fired |= later.has_fired;
            }
            is_same
        });
    }

    pub fn mark_of(&mut self, index: MemberIndex) -> Option<&mut Mark> {
        let place = self.marks.binary_search_by_key(&index, |mark| mark.index);
        self.marks.get_mut(place.ok()?)
    }
}

impl Swarm {
    /// Removes a member now, and moves the last with the same motion into its place.
    pub fn remove(&mut self, index: MemberIndex, reason: RemovalReason) {
        let moment = self.members.clock;
        if reason != RemovalReason::Call {
            self.fire_on_removal(index, moment);
        }
        self.remove_now(index, reason, moment);
    }

    pub(super) fn remove_now(&mut self, index: MemberIndex, reason: RemovalReason, moment: f64) {
        self.log_removal(Mark {
            is_reported: reason != RemovalReason::Call,
            ..Mark::new(index, reason, moment)
        });
        self.members.remove(index);
    }

    /// Removes every member, and those still to appear.
    pub fn clear(&mut self) {
        if self.settings.reports_removals || self.effects.cancel.seconds > 0.0 {
            for group in 0..self.members.groups.len() {
                for row in 0..self.members.groups[group].len() {
                    let index = MemberIndex::new(group, row);
                    self.log_removal(Mark::new(index, RemovalReason::Call, self.members.clock));
                }
            }
        }
        self.members.clear();
        self.pending.clear_volleys();
        self.pending.muzzle_sweeps.clear();
        self.children.clear();
        self.patterns.clear();
    }

    /// With [`reports_removals`](super::SwarmSettings::reports_removals): the members that the last
    /// step removed, and those that calls removed before it, by id.
    pub fn removed(&self) -> &[Removal] {
        &self.removals.removed
    }

    /// Whether removed members have pictures that are fading, or have yet to be reported. That goes
    /// on in [`Self::skip_step`] too.
    pub fn has_unfinished_removals(&self) -> bool {
        self.afterimages.len() > 0 || !self.removals.called.is_empty()
    }

    /// Whether a member has [`values`](Self::values).
    #[inline]
    pub fn knows(&self, id: MemberId) -> bool {
        self.members.index(id).is_some() || self.values(id).is_some()
    }

    /// A member's values, if it is alive, or if the last step reported it and it is gone.
    #[inline]
    pub fn values(&self, id: MemberId) -> Option<MemberValues> {
        match self.members.index(id) {
            Some(index) => Some(self.members.values(index)),
            None => {
                let removed = &self.removals.removed;
                let place = removed.binary_search_by_key(&id, |removal| removal.id);
                place.ok().map(|place| removed[place].values)
            }
        }
    }

    pub(super) fn remove_marked(&mut self) {
        self.removals.add_marks(&mut self.findings.marks);
        if self.removals.marks.is_empty() {
            return;
        }
        let (hits, grazes) = (&self.findings.hits.hits, &self.findings.grazes.hits);
        for hit in hits.iter().chain(grazes) {
            let index = self.members.index(hit.id);
            if let Some(mark) = index.and_then(|index| self.removals.mark_of(index)) {
                mark.is_reported = true;
            }
        }
        while let Some(mark) = self.removals.marks.pop() {
            self.log_removal(mark);
            self.members.remove(mark.index);
        }
    }

    #[inline]
    fn log_removal(&mut self, mark: Mark) {
        let is_logged = mark.is_reported || self.settings.reports_removals;
        let leaves_afterimage = self.effects.cancel.seconds > 0.0
            && mark.reason != RemovalReason::Bounds
            && self.afterimages.len() < self.settings.max_members;
        if !(is_logged || leaves_afterimage) {
            return;
        }
        let (group, row) = (&self.members.groups[mark.index.group()], mark.index.row());
        let age = (mark.moment - group.births[row]) as f32;
        if leaves_afterimage {
            self.afterimages.add(group, row, age);
        }
        if is_logged {
            let log = match mark.reason {
                RemovalReason::Call => &mut self.removals.called,
                _ => &mut self.removals.removed,
            };
            let values = self.members.values(mark.index);
            log.push(Removal {
                id: group.ids[row],
                reason: mark.reason,
                values: MemberValues { age, ..values },
            });
        }
    }
}
