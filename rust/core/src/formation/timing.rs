//! Who enters or dives when, and stepping those who are out.

use glam::Vec2;

use super::flight::{Airspace, Flight};
use super::{Activity, Formation, FormationEvent};
use crate::math::random;
use crate::motion::Offset;

/// Times a series of entries or dives.
#[derive(Clone, Copy, Debug, Default)]
pub(super) struct Clock {
    /// Seconds since the last; `None` until a series begins.
    elapsed: Option<f64>,
    count: u32,
}

impl<Handle> Formation<Handle> {
    /// Picks the next diver from the members that are in their slots.
    pub fn choose_diver(&mut self) -> Option<usize> {
        let mut ready = (0..self.members.len()).filter(|&index| self.members[index].is_in_slot());
        let key = random::combine(self.flights.seed, self.dive_clock.count);
        let choice = (key as usize).checked_rem(ready.clone().count())?;
        self.dive_clock.count = self.dive_clock.count.wrapping_add(1);
        ready.nth(choice)
    }

    pub(super) fn fly(&mut self, airspace: &Airspace, dt: f64) {
        let (mut is_entering, mut divers) = (false, 0);
        self.is_calm = true;
        for index in 0..self.members.len() {
            let member = &self.members[index];
            if member.activity() == Activity::Holding && !member.is_recalled {
                continue;
            }
            self.is_calm = false;
            self.fly_member(index, airspace, dt as f32);
            let member = &self.members[index];
            is_entering |= matches!(member.activity(), Activity::Waiting | Activity::Entering);
            divers += u32::from(member.is_diving());
        }
        match is_entering {
            true => self.dive_clock.elapsed = None,
            false => self.start_dives(airspace, divers, dt),
        }
        match is_entering && dt > 0.0 {
            true => self.start_entries(airspace, dt),
            false => self.entry_clock.elapsed = self.entry_clock.elapsed.filter(|_| is_entering),
        }
    }

    fn fly_member(&mut self, index: usize, airspace: &Airspace, mut dt: f32) {
        let member = &mut self.members[index];
        let mut last = Offset {
            position: member.position,
            velocity: member.velocity,
        };
        if std::mem::take(&mut member.is_recalled) {
            member.flight = airspace.approach(last, member.place, 0.0, false);
            // Its owner has already moved it in this tick.
            dt = 0.0;
        } else if matches!(member.flight, Flight::Waiting) {
            match airspace.entrance() {
                Some(entrance) => last.position = entrance,
                None => member.flight = Flight::Holding,
            }
        }
        let point = airspace.advance(&mut member.flight, last, member.place, dt);
        member.is_due = point.is_some();
        (member.position, member.velocity) =
            point.map_or((member.place, Vec2::ZERO), |at| (at.position, at.velocity));
        if point.is_none() {
            self.events.push(FormationEvent::Arrived(index));
        }
    }

    /// Sends off the waiting members whose time falls in this step.
    fn start_entries(&mut self, airspace: &Airspace, dt: f64) {
        let interval = f64::from(self.flights.entry_interval);
        if self.entry_clock.elapsed.is_none() {
            (self.mirror, self.entry_clock.count) = (airspace.origin_on_path(), 0);
        }
        let mut elapsed = self.entry_clock.elapsed.unwrap_or(interval).min(interval) + dt;
        for index in 0..self.members.len() {
            if elapsed >= interval && matches!(self.members[index].flight, Flight::Waiting) {
                elapsed -= interval;
                self.members[index].flight = Flight::OnPath {
                    distance: 0.0,
                    mirror: (self.entry_clock.count % 2 == 1).then_some(self.mirror),
                };
                self.entry_clock.count = self.entry_clock.count.wrapping_add(1);
                self.fly_member(index, airspace, elapsed as f32);
            }
        }
        self.entry_clock.elapsed = Some(elapsed);
    }

    /// Starts the dives that fall in this step. One that must wait for room starts once there is.
    fn start_dives(&mut self, airspace: &Airspace, divers: u32, dt: f64) {
        let interval = f64::from(self.flights.dive_interval);
        if interval == 0.0 {
            return self.dive_clock.elapsed = None;
        }
        let mut elapsed = self.dive_clock.elapsed.unwrap_or(0.0).min(interval) + dt;
        for _ in divers..self.flights.max_divers {
            let is_due = elapsed >= interval && dt > 0.0;
            let Some(index) = is_due.then(|| self.choose_diver()).flatten() else {
                break;
            };
            elapsed -= interval;
            self.members[index].flight = airspace.dive(self.members[index].position);
            self.fly_member(index, airspace, elapsed as f32);
            self.events.push(FormationEvent::DiveStarted(index));
            self.is_calm = false;
        }
        self.dive_clock.elapsed = Some(elapsed);
    }
}
