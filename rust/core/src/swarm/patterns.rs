//! The members that run BulletML actions.
//!
//! They are members like any other. Their scripts are kept beside the store, and set their
//! velocities between slices. A script that waits costs next to nothing, and one that has ended is
//! dropped.

use std::collections::VecDeque;
use std::sync::{Arc, Weak};

use glam::Vec2;

use super::{FURTHEST, MemberId, RemovalReason, ShotStyle, Swarm, in_range};
use crate::bulletml::{
    Budget, Bullet, Course, Error, FRAME_RATE, Launch, Pattern, SAME_TIME, Script, Source,
};

/// Bullets that fire bullets that fire bullets, all in one frame.
const MOST_GENERATIONS: u32 = 64;

/// Bullets that a gun has fired, which appear with the first frame from `time` on.
struct PendingLaunch {
    /// By the swarm's clock.
    time: f64,
    origin: Origin,
    bullets: Vec<Bullet>,
}

/// What bullets have from the gun or the bullet that fires them, in the swarm's own space.
struct Origin {
    position: Vec2,
    style: ShotStyle,
    source: Source,
}

/// All that a frame reads of a script that does not run in it.
#[derive(Clone, Copy)]
struct Flight {
    id: MemberId,
    /// The frame in which its script next runs.
    wake: u32,
    /// As last set here. If the member has another, something else has redirected it.
    velocity: Vec2,
    course: Course,
}

#[derive(Default)]
pub(super) struct Patterns {
    /// For each script, the first frame in which it runs or its course changes.
    due: Vec<u32>,
    flights: Vec<Flight>,
    scripts: Vec<Script>,
    /// In the order of their times.
    pending: VecDeque<PendingLaunch>,
    frame: u32,
    /// When the next frame starts, by the swarm's clock.
    frame_time: f64,
    budget: Budget,
    /// A stack, with each bullet's own above it.
    fired: Vec<Bullet>,
    faults: Vec<String>,
    /// The patterns whose fault has been given.
    faulty: Vec<Weak<Pattern>>,
}

impl Patterns {
    pub fn is_idle(&self) -> bool {
        self.scripts.is_empty() && self.pending.is_empty()
    }

    pub fn clear(&mut self) {
        *self = Self {
            faulty: std::mem::take(&mut self.faulty),
            ..Self::default()
        };
    }

    /// Of the bullets that have yet to appear.
    pub fn styles(&self) -> impl Iterator<Item = ShotStyle> {
        self.pending.iter().map(|launch| launch.origin.style)
    }

    /// Where those appear, in the swarm's own space, and how fast the fastest is.
    pub fn launches(&self) -> impl Iterator<Item = (Vec2, f32)> {
        self.pending.iter().map(
            |PendingLaunch {
                 origin, bullets, ..
             }| {
                let speed = |bullet| limited(origin.source.course_of(bullet).velocity()).length();
                (
                    origin.position,
                    bullets.iter().map(speed).fold(0.0, f32::max),
                )
            },
        )
    }

    /// With no script to keep time with, frames start when the next launch does.
    fn next_frame_time(&self) -> f64 {
        match self.scripts.is_empty() {
            true => (self.pending.front()).map_or(f64::INFINITY, |launch| launch.time),
            false => self.frame_time,
        }
    }

    fn remove(&mut self, number: usize) {
        self.due.swap_remove(number);
        self.flights.swap_remove(number);
        self.scripts.swap_remove(number);
    }

    /// A fault comes back with every bullet, so only the first is kept.
    #[cold]
    fn report(&mut self, source: &Source, fault: &Error) {
        let pattern = Arc::downgrade(&source.pattern);
        if !self.faulty.iter().any(|known| known.ptr_eq(&pattern)) {
            self.faulty.retain(|known| known.strong_count() > 0);
            self.faulty.push(pattern);
            self.faults.push(source.pattern.describe(fault));
        }
    }
}

impl Swarm {
    /// Adds a pattern's bullets in the coming step. The launch is in global coordinates.
    pub fn launch(&mut self, launch: &Launch, style: ShotStyle) {
        let (time, pending) = (
            self.members.clock + launch.delay,
            &mut self.patterns.pending,
        );
        let mut source = launch.source.clone();
        if let Some(space) = &self.members.space {
            source.map(|axis| space.end.vector_to_local(axis));
        }
        let launch = PendingLaunch {
            time,
            origin: Origin {
                position: self.members.point_to_local(launch.position),
                style,
                source,
            },
            bullets: launch.bullets.to_vec(),
        };
        let place = pending.partition_point(|earlier| earlier.time <= time);
        pending.insert(place, launch);
    }

    /// What stopped a bullet's action, as a sentence. A swarm gives one fault for each pattern.
    pub fn take_pattern_fault(&mut self) -> Option<String> {
        self.patterns.faults.pop()
    }

    /// Runs the frame that starts now, if one does, with [`Swarm::targets`] as they are now. Gives
    /// the length of the coming slice, which is `longest` unless the next frame starts sooner.
    pub(super) fn run_patterns(&mut self, longest: f64) -> f64 {
        if self.patterns.next_frame_time() <= self.members.clock + SAME_TIME {
            let mut patterns = std::mem::take(&mut self.patterns);
            let mut frame = PatternFrame {
                swarm: self,
                patterns: &mut patterns,
            };
            frame.run();
            self.patterns = patterns;
        }
        let left = self.patterns.next_frame_time() - self.members.clock;
        if left < longest - SAME_TIME {
            left
        } else {
            longest
        }
    }

    /// The way from a point to a target, or zero if there is none.
    #[inline]
    fn toward(&self, target: u32, from: Vec2) -> Vec2 {
        let target = self.targets.get(target as usize).copied().flatten();
        target.map_or(Vec2::ZERO, |target| target.position - from)
    }
}

struct PatternFrame<'a> {
    swarm: &'a mut Swarm,
    patterns: &'a mut Patterns,
}

impl PatternFrame<'_> {
    fn run(&mut self) {
        let (now, patterns) = (self.swarm.members.clock, &mut *self.patterns);
        patterns.frame = u32::from(!patterns.scripts.is_empty()) * (patterns.frame + 1);
        patterns.frame_time = now + 1.0 / FRAME_RATE;
        patterns.budget.refill(1.0 / FRAME_RATE);
        let mut number = 0;
        while let Some(next) = self.fly_until_a_script_wakes(number) {
            number = next + usize::from(self.wake(next));
        }
        let is_due = |launch: &mut PendingLaunch| launch.time <= now + SAME_TIME;
        while let Some(mut launch) = self.patterns.pending.pop_front_if(is_due) {
            self.patterns.fired.append(&mut launch.bullets);
            self.fire(&launch.origin, 0, 0);
        }
    }

    /// Takes the changing courses from `first` on through this frame, up to one whose script must
    /// run or be dropped.
    #[inline]
    fn fly_until_a_script_wakes(&mut self, first: usize) -> Option<usize> {
        let (members, patterns) = (&mut self.swarm.members, &mut *self.patterns);
        let frame = patterns.frame;
        let flights = patterns.due[first..]
            .iter()
            .zip(&mut patterns.flights[first..]);
        for (number, (&due, flight)) in (first..).zip(flights) {
            if due > frame {
                continue;
            }
            let Some(index) = members.index(flight.id).filter(|_| flight.wake > frame) else {
                return Some(number);
            };
            let group = &mut members.groups[index.group()];
            let velocity = &mut group.velocities[index.row()];
            if *velocity != flight.velocity {
                return Some(number);
            }
            flight.course.next_frame();
            flight.velocity = limited(flight.course.velocity());
            (*velocity, group.flew_straight) = (flight.velocity, false);
        }
        None
    }

    /// Runs a script, and says whether it is kept.
    #[inline]
    fn wake(&mut self, number: usize) -> bool {
        let (swarm, patterns) = (&mut *self.swarm, &mut *self.patterns);
        let (flight, script) = (&mut patterns.flights[number], &mut patterns.scripts[number]);
        let Some(index) = swarm.members.index(flight.id) else {
            patterns.remove(number);
            return false;
        };
        let (frame, row) = (patterns.frame, index.row());
        let group = &swarm.members.groups[index.group()];
        if group.velocities[row] != flight.velocity {
            script.redirect(frame, group.velocities[row]);
        }
        let position = group.positions[row];
        let toward = swarm.toward(group.targets.get(row), position);
        let outcome = script.run(
            frame,
            toward,
            false,
            &mut patterns.budget,
            &mut patterns.fired,
        );
        let due = flight.follow(script, frame);
        let group = &mut swarm.members.groups[index.group()];
        (group.velocities[row], group.flew_straight) = (flight.velocity, false);
        if flight.velocity == Vec2::ZERO {
            group.set_heading(row, flight.course.heading.normalize_or(Vec2::X));
        }
        patterns.due[number] = due.unwrap_or_default();
        let (has_vanished, is_kept) = (outcome == Ok(true), outcome == Ok(false) && due.is_some());
        let origin = (outcome.is_err() || !patterns.fired.is_empty()).then(|| Origin {
            position,
            style: swarm.members.style(index),
            source: script.source.clone(),
        });
        if has_vanished {
            swarm.remove(index, RemovalReason::Motion);
        }
        if let Some(origin) = origin {
            self.fire_or_report(outcome.err(), &origin, 0, 0);
        }
        if !is_kept {
            self.patterns.remove(number);
        }
        is_kept
    }

    /// After a fault, what the action fired in that frame is dropped: it may be a runaway's.
    fn fire_or_report(
        &mut self,
        fault: Option<Error>,
        origin: &Origin,
        first: usize,
        generation: u32,
    ) {
        match fault {
            Some(fault) => self.patterns.report(&origin.source, &fault),
            None => self.fire(origin, first, generation),
        }
        self.patterns.fired.truncate(first);
    }

    /// Adds the fired bullets from `first` on, and takes them off the stack. Each runs its first
    /// frame before it is added, so that one which only fires and vanishes is never seen.
    fn fire(&mut self, origin: &Origin, first: usize, generation: u32) {
        let (frame, end) = (self.patterns.frame, self.patterns.fired.len());
        let toward = self.swarm.toward(origin.style.target, origin.position);
        for number in first..end {
            let bullet = self.patterns.fired[number].clone();
            let course = origin.source.course_of(&bullet);
            let Some(mut script) = Script::new(bullet, &origin.source, frame) else {
                self.add(origin, &course);
                continue;
            };
            let Patterns { budget, fired, .. } = self.patterns;
            let outcome = match generation < MOST_GENERATIONS {
                true => script.run(frame, toward, true, budget, fired),
                false => Err(script.fault("bullets fire bullets without end: add a <wait>")),
            };
            if outcome != Ok(true)
                && let Some(mut flight) = self.add(origin, &course)
                && outcome.is_ok()
                && let Some(due) = flight.follow(&script, frame)
            {
                self.patterns.due.push(due);
                self.patterns.flights.push(flight);
                self.patterns.scripts.push(script);
            }
            self.fire_or_report(outcome.err(), origin, end, generation + 1);
        }
        self.patterns.fired.truncate(first);
    }

    fn add(&mut self, origin: &Origin, course: &Course) -> Option<Flight> {
        let (swarm, velocity) = (&mut *self.swarm, limited(course.velocity()));
        if let Err(refusal) = swarm.check_room(1) {
            swarm.children.refusal = Some(refusal);
            return None;
        }
        let position = Some(origin.position).filter(|position| in_range(*position))?;
        let (birth, members) = (swarm.members.clock, &mut swarm.members);
        let (positions, velocities) = (std::iter::once(position), std::iter::once(velocity));
        let (group, rows) =
            members.add(positions, velocities, &origin.style, birth, &swarm.settings);
        let group = &mut members.groups[group];
        if velocity == Vec2::ZERO {
            group.set_heading(rows.start, course.heading.normalize_or(Vec2::X));
        }
        Some(Flight {
            id: group.ids[rows.start],
            wake: 0,
            velocity,
            course: *course,
        })
    }
}

impl Flight {
    /// Takes up the course of a script that has just run, and gives the next frame that is due.
    #[inline]
    fn follow(&mut self, script: &Script, frame: u32) -> Option<u32> {
        self.course = script.course();
        self.velocity = limited(self.course.velocity());
        self.wake = script.wake(frame)?;
        let Some(course) = script.changing_course(frame, self.wake) else {
            return Some(self.wake);
        };
        self.course = course;
        Some(frame + 1)
    }
}

#[inline]
fn limited(velocity: Vec2) -> Vec2 {
    velocity.clamp(Vec2::splat(-FURTHEST), Vec2::splat(FURTHEST))
}
