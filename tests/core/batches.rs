//! Members that are stepped together, against the same members stepped alone.

use arcade_motion_core::motion::*;
use glam::{Vec2, vec2};
use proptest::prelude::*;

use crate::changes::speed;
use crate::combining::any_motion;
use crate::flight::*;

const TARGETS: [Option<Target>; 3] = [
    None,
    Some(Target {
        position: vec2(40.0, 30.0),
        shift: Vec2::ZERO,
        velocity: Vec2::ZERO,
    }),
    Some(Target {
        position: vec2(-90.0, 200.0),
        shift: vec2(0.5, 0.0),
        velocity: vec2(30.0, 0.0),
    }),
];

struct Columns {
    program: Program,
    positions: Vec<Vec2>,
    velocities: Vec<Vec2>,
    headings: Vec<Vec2>,
    seeds: Vec<u32>,
    target_numbers: Vec<u32>,
    statuses: Vec<MotionStatus>,
    states: States,
}

impl Columns {
    fn new(motion: &Motion) -> Self {
        let program = Program::new(motion).unwrap();
        Self {
            states: States::new(program.state_words(), 0),
            program,
            positions: Vec::new(),
            velocities: Vec::new(),
            headings: Vec::new(),
            seeds: Vec::new(),
            target_numbers: Vec::new(),
            statuses: Vec::new(),
        }
    }

    fn add(&mut self, member: &Member) {
        self.positions.push(member.position);
        self.velocities.push(member.velocity);
        self.headings.push(member.heading);
        self.seeds.push(member.seed);
        self.target_numbers.push(member.seed / 11 % 3);
        self.statuses.push(MotionStatus::default());
        self.states.resize(self.positions.len());
    }

    /// In batches of `size`.
    fn step(&mut self, dt: f64, size: usize) -> Vec<(usize, Report)> {
        let (count, mut reports) = (self.positions.len(), Vec::new());
        for first in (0..count).step_by(size) {
            let range = first..count.min(first + size);
            let mut displacements = vec![Vec2::ZERO; range.len()];
            let batch = Batch {
                positions: &self.positions[range.clone()],
                velocities: &mut self.velocities[range.clone()],
                headings: Some(&mut self.headings[range.clone()]),
                seeds: &self.seeds[range.clone()],
                state: self.states.slice(range.clone()),
                targets: &TARGETS,
                target_numbers: Some(&self.target_numbers[range.clone()]),
                statuses: Some(&mut self.statuses[range.clone()]),
                displacements: &mut displacements,
            };
            let report = &mut |index, report| reports.push((first + index, report));
            self.program.step_batch(batch, dt, &NoObstacles, report);
            for (position, displacement) in self.positions[range].iter_mut().zip(displacements) {
                *position += displacement;
            }
        }
        reports
    }

    fn bits(&self) -> Vec<[u32; 2]> {
        let all = self
            .positions
            .iter()
            .chain(&self.velocities)
            .chain(&self.headings);
        all.map(|vector| vector.to_array().map(f32::to_bits))
            .collect()
    }
}

fn numbered(seed: u32) -> Member {
    let way = Vec2::from_angle(seed as f32 * 2.4);
    Member {
        position: way.perp() * (seed % 60) as f32,
        velocity: way * (seed % 7 * 40) as f32,
        seed,
        ..Member::default()
    }
}

proptest! {
    #![proptest_config(ProptestConfig { cases: 400, ..seeded() })]

    #[test]
    fn any_motion_gives_the_same_bits_however_its_members_are_batched(motion in any_motion(), size in 5..200_usize) {
        let (mut alone, mut together) = (Columns::new(&motion), Columns::new(&motion));
        for tick in 0..40 {
            // Members of many ages, so that a tile's lanes are at different steps.
            for seed in tick * 4..tick * 4 + 4 {
                alone.add(&numbered(seed));
                together.add(&numbered(seed));
            }
            prop_assert_eq!(alone.step(1.0 / 60.0, 1), together.step(1.0 / 60.0, size));
            let differs = alone.bits().iter().zip(together.bits()).position(|(a, b)| *a != b);
            prop_assert_eq!(differs, None, "in tick {}", tick);
        }
    }
}

#[test]
fn a_removed_member_leaves_no_state_behind() {
    let mut columns = Columns::new(&Motion::sequence(
        [
            speed(0.0, 0.05),
            Accelerate {
                gravity: Vec2::Y,
                ..Default::default()
            }
            .into(),
        ],
        false,
    ));
    (0..70).for_each(|seed| columns.add(&numbered(seed)));
    (0..6).for_each(|_| _ = columns.step(1.0 / 60.0, 256));
    let Columns {
        states, program, ..
    } = &mut columns;
    states.resize(71);
    states.swap_remove(3);
    states.swap_remove(69);
    states.resize(66);
    states.resize(72);
    let has_moved_on = |index| program.gravity(states.member(index)) == Vec2::Y;
    let fresh: Vec<_> = (0..72).filter(|&index| !has_moved_on(index)).collect();
    assert_eq!(fresh, [3, 66, 67, 68, 69, 70, 71]);
}

#[test]
fn a_timer_fires_at_its_own_moments_at_any_tick_rate() {
    let fire = Fire {
        delay: 0.11,
        interval: 0.02,
        volleys: 3,
        spin: 10.0,
        remove_parent: true,
        ..Fire::default()
    };
    for rate in [30, 60, 144] {
        let mut columns = Columns::new(&fire.into());
        columns.add(&Member {
            velocity: vec2(0.0, 100.0),
            ..Member::default()
        });
        let mut volleys = Vec::new();
        for tick in 0..rate {
            for (_, report) in columns.step(1.0 / f64::from(rate), 1) {
                if let Report::Firing(firing) = report {
                    volleys.push((tick as f32 / rate as f32 + firing.time, firing));
                }
            }
        }
        assert_eq!(volleys.len(), 3);
        for (number, (time, firing)) in (0_u8..).zip(volleys) {
            let late = 0.02 * f32::from(number);
            assert!((time - 0.11 - late).abs() < 1e-5, "{time}");
            assert_near(firing.position, vec2(0.0, 100.0 * time), 0.001);
            assert_near(firing.aim, Vec2::from_angle(10.0 * late).perp(), 1e-5);
            assert_eq!(firing.removes_parent, number == 2);
        }
    }
}
