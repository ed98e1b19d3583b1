//! One step of a swarm.

use std::ops::Range;

use super::collide::Move;
use super::group::Rows;
use super::hits::SweepOutcome;
use super::space::LocalObstacles;
use super::stage::{Findings, Slice, Stage};
use super::workers::PART;
use super::{BoundsMovement, MemberHit, MemberId, SpawnError, Swarm, Workers};
use crate::bulletml::LONGEST_TICK;
use crate::collision::{SweepHint, WorldView};
use crate::motion::{LONGEST_SLICE, MotionEvent, NoObstacles, Obstacles, Target};

/// A larger swarm has left the cache by its next step.
const CACHED_MEMBERS: usize = 1 << 16;
/// A long step is sliced, so that sweeps follow a curved path and not its chord.
const MOST_SLICES: f64 = 64.0;

/// What members meet in a step, all of it global. The step changes none of it.
#[derive(Clone, Copy)]
pub struct Environment<'a> {
    /// By [`ShotStyle::target`](super::ShotStyle::target).
    pub targets: &'a [Option<Target>],
    /// What they steer round.
    pub obstacles: &'a (dyn Obstacles + Sync),
    /// What they hit, prepared with [`Swarm::sweep_hint`].
    pub colliders: WorldView<'a>,
    /// For bounds that follow something.
    pub bounds_movement: Option<BoundsMovement>,
    /// Threads to share the work with. The result is the same with any number.
    pub workers: Option<&'a Workers>,
}

impl Default for Environment<'_> {
    fn default() -> Self {
        Self {
            targets: &[],
            obstacles: &NoObstacles,
            colliders: WorldView::default(),
            bounds_movement: None,
            workers: None,
        }
    }
}

/// What happened in a step. In each list, one member's are in the order in which they happened.
#[derive(Clone, Copy, Debug)]
pub struct StepEvents<'a> {
    /// The colliders that members entered.
    pub hits: &'a [MemberHit],
    /// The colliders that they came within grazing distance of.
    pub grazes: &'a [MemberHit],
    /// Empty without [`SwarmSettings::reports_motion_events`](super::SwarmSettings).
    pub motion: &'a [(MemberId, MotionEvent)],
    /// Why a volley that a member fired was left out, if any was.
    pub refusal: Option<SpawnError>,
}

impl Swarm {
    /// What the sweeps of the coming step will be like. Ask once for each step.
    pub fn sweep_hint(&mut self) -> SweepHint {
        let reach = self.largest_reach() + self.settings.graze_radius;
        SweepHint {
            margin: self.margin.next(reach, &mut self.findings.margin_samples),
            sweeps: self.members.len(),
        }
    }

    /// Lets `delta` real seconds pass. At a time scale of 0 members stay put, and still collide.
    pub fn step(&mut self, delta: f64, environment: &Environment) -> StepEvents<'_> {
        self.begin_step(delta);
        let total = delta * f64::from(self.settings.time_scale);
        let longest = total / (total / LONGEST_SLICE).ceil().clamp(1.0, MOST_SLICES);
        let (step_start, mut past, mut next_volley) = (self.members.clock, 0.0, 0);
        loop {
            let share = |time: f64| (time / total.max(f64::MIN_POSITIVE)) as f32;
            let mut seconds = longest.min(total - past);
            if !self.patterns.is_idle() && past < LONGEST_TICK && seconds > 0.0 {
                self.place_targets([share(past); 2], delta, environment);
                seconds = self.run_patterns(seconds);
            }
            let is_last = past + seconds >= total * (1.0 - 1e-9);
            let slice = Slice {
                start: self.members.clock,
                seconds,
                time: [
                    share(past),
                    if is_last { 1.0 } else { share(past + seconds) },
                ],
                is_first: past == 0.0,
            };
            self.begin_slice(slice, delta, environment);
            for group in 0..self.members.groups.len() {
                self.run_group(group, slice, environment);
            }
            while let Some(volley) = self.pending.volleys.get(next_volley)
                && (volley.delay < past + seconds || is_last)
            {
                let rest = slice.after(step_start + volley.delay);
                self.run_volley(next_volley, rest, environment);
                next_volley += 1;
            }
            self.run_children(slice, environment);
            self.members.clock += seconds;
            self.remove_marked();
            past += seconds;
            if is_last {
                break;
            }
        }
        self.pending.clear_volleys();
        for group in &mut self.members.groups {
            group.drop_faded_pushes();
        }
        self.end_step();
        StepEvents {
            hits: &self.findings.hits.hits,
            grazes: &self.findings.grazes.hits,
            motion: &self.findings.motion_events,
            refusal: self.children.refusal.take(),
        }
    }

    /// For a tick of `delta` real seconds with no step. It reports what calls have removed.
    pub fn skip_step(&mut self, delta: f64) {
        self.begin_step(delta);
        self.end_step();
    }

    fn begin_step(&mut self, delta: f64) {
        self.findings.hits.hits.clear();
        self.findings.grazes.hits.clear();
        self.findings.motion_events.clear();
        self.children.hits_seen = 0;
        self.removals.begin_step();
        (self.afterimages).advance(delta, self.effects.cancel.seconds);
        if let Some(space) = &mut self.members.space {
            space.skip_flip();
        }
    }

    fn end_step(&mut self) {
        self.removals.end_step();
        self.release_unused_shooters();
        if let Some(space) = &mut self.members.space {
            space.start = space.end;
        }
    }

    fn begin_slice(&mut self, slice: Slice, delta: f64, environment: &Environment) {
        self.findings.hits.begin_slice(&mut self.were_inside);
        self.findings.grazes.begin_slice(&mut self.were_grazing);
        self.place_targets(slice.time, delta, environment);
        self.sweep_to_muzzles(slice, environment);
    }

    /// For the part of the step between these two shares of it.
    fn place_targets(&mut self, [from, to]: [f32; 2], delta: f64, environment: &Environment) {
        let space = self.members.space;
        let during = |mut target: Target| {
            if let Some(space) = &space {
                target = space.target_to_local(target, delta as f32);
            }
            target.velocity /= self.settings.time_scale.max(1e-3);
            target.during(from, to)
        };
        self.targets.clear();
        (self.targets).extend(environment.targets.iter().map(|it| it.map(during)));
    }

    /// Steps all of a group's members.
    fn run_group(&mut self, number: usize, slice: Slice, environment: &Environment) {
        let group = &mut self.members.groups[number];
        let count = group.len();
        if count > 0 {
            if slice.seconds > 0.0 {
                let (positions, velocities) = (&group.positions, &group.velocities);
                let neighbours = &mut self.neighbours;
                (group.program).sense_flocks(neighbours, positions, velocities, group.state.all());
            }
            self.run(number, 0..count, slice, environment);
        }
        let group = &mut self.members.groups[number];
        group.flew_straight =
            group.program.is_straight() && (group.flew_straight || slice.seconds > 0.0);
    }

    /// Adds one of the pending volleys, and steps it through the `rest` of a slice.
    fn run_volley(&mut self, number: usize, rest: Slice, environment: &Environment) {
        let volley = self.pending.volleys[number].clone();
        let shots = std::mem::take(&mut self.pending.shots);
        let basis = self.members.space.map(|space| space.at(rest.time[0]));
        let due = &shots[volley.shots];
        let (group, rows) = self.add_shots(volley.gun, due, &volley.style, rest.start, basis);
        self.pending.count -= due.len();
        self.pending.shots = shots;
        self.sweep_to_muzzles(rest, environment);
        let survivors = rows.start..self.members.groups[group].len();
        self.run(group, survivors, rest, environment);
    }

    /// Steps some of a group's members through a slice.
    pub(super) fn run(
        &mut self,
        group: usize,
        range: Range<usize>,
        slice: Slice,
        environment: &Environment,
    ) {
        let is_large = Workers::are_worth_it(range.len());
        if let Some(workers) = environment.workers.filter(|_| is_large) {
            let mut parts = std::mem::take(&mut self.part_findings);
            let count = range.len() / PART + 2;
            parts.resize_with(count.max(parts.len()), Findings::default);
            self.with_stage(
                group,
                range.clone(),
                slice,
                environment,
                |stage, mut all, _| {
                    let jobs = std::iter::from_fn(|| all.split_off(PART)).zip(&mut parts);
                    workers.for_each(jobs, |(rows, findings)| stage.run(rows, findings), || {});
                },
            );
            let room = self.room();
            let (_, mut all) = self.members.groups[group].rows(range);
            for (rows, findings) in std::iter::from_fn(|| all.split_off(PART)).zip(&mut parts) {
                self.findings.append(findings, rows, room);
            }
            self.part_findings = parts;
        } else {
            self.with_stage(group, range, slice, environment, |stage, rows, findings| {
                stage.run(rows, findings);
            });
        }
        if std::mem::take(&mut self.findings.needs_carries) {
            let group = &mut self.members.groups[group];
            group.carries.in_use(&group.positions);
        }
    }

    fn with_stage<Outcome>(
        &mut self,
        number: usize,
        range: Range<usize>,
        slice: Slice,
        environment: &Environment,
        act: impl FnOnce(&Stage, Rows, &mut Findings) -> Outcome,
    ) -> Outcome {
        let (largest_scale, room) = (self.largest_scale(), self.room());
        let space = self.members.space.map(|space| space.during(slice.time));
        let local_obstacles = space.map(|space| LocalObstacles {
            global: environment.obstacles,
            basis: space.end,
        });
        let group = &mut self.members.groups[number];
        group.sync_columns(&self.settings);
        let turns = !(group.flew_straight && group.program.is_straight());
        let is_cold = range.len() > CACHED_MEMBERS;
        let (program, rows) = group.rows(range);
        let stage = Stage {
            group: number,
            program,
            settings: &self.settings,
            effects: &self.effects,
            slice,
            turns,
            targets: &self.targets,
            obstacles: match &local_obstacles {
                Some(obstacles) => obstacles,
                None => environment.obstacles,
            },
            colliders: environment.colliders,
            space,
            bounds_movement: environment.bounds_movement,
            largest_scale,
            shooters: &self.shooters,
            were_inside: &self.were_inside,
            were_grazing: &self.were_grazing,
            room,
            samples_margin: self.margin.wants_samples(),
            is_cold,
        };
        act(&stage, rows, &mut self.findings)
    }

    /// Takes each new shot from its gun to the muzzle, at the moment when `slice` starts.
    fn sweep_to_muzzles(&mut self, slice: Slice, environment: &Environment) {
        let mut muzzle_sweeps = std::mem::take(&mut self.pending.muzzle_sweeps);
        let instant = Slice {
            seconds: 0.0,
            time: [slice.time[0]; 2],
            ..slice
        };
        let collides = !environment.colliders.is_empty();
        for shot in muzzle_sweeps.drain(..).filter(|_| collides) {
            let Some(index) = self.members.index(shot.id) else {
                continue;
            };
            let (number, row) = (index.group(), index.row());
            // A script may have put it somewhere else since.
            if self.members.groups[number].positions[row] != shot.muzzle {
                continue;
            }
            let way = Move {
                start: shot.gun,
                displacement: shot.muzzle - shot.gun,
                old_facing: None,
            };
            let sweep = |stage: &Stage, mut rows: Rows, findings: &mut Findings| {
                stage.hit(&mut rows, 0, way, true, findings)
            };
            let outcome = self.with_stage(number, row..row + 1, instant, environment, sweep);
            let group = &mut self.members.groups[number];
            (self.findings.hits).carry_over(&mut self.were_inside, &mut group.overlaps[row]);
            if let SweepOutcome::Removed { end, .. } | SweepOutcome::Bounced { end, .. } = outcome {
                group.positions[row] = end;
            }
            if let SweepOutcome::Removed { .. } = outcome {
                self.remove_at_muzzle(index, slice.start);
            }
        }
        self.pending.muzzle_sweeps = muzzle_sweeps;
    }
}
