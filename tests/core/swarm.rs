//! The swarm's store and tick.

use std::collections::BTreeMap;
use std::f32::consts::TAU;

use allocation_counter::measure;
use arcade_motion_core::collision::{ColliderFilter, ColliderId, CollisionWorld};
use arcade_motion_core::geometry::Shape;
use arcade_motion_core::motion::{
    Chase, Flock, Homing, Member, Motion, MotionEvent, Neighbours, NoObstacles, Program, Target,
    Wave,
};
use arcade_motion_core::swarm::{
    Appearance, Environment, InstancePlacement, MemberHit, MemberIndex, MotionKey, OnHit,
    RemovalReason, Shot, ShotStyle, SpriteSheet, Swarm,
};
use glam::{Affine2, Vec2, vec2};

use crate::collision::{self, Dice};

pub const TICK: f64 = 1.0 / 60.0;
pub const PLAIN: SpriteSheet = SpriteSheet {
    frames: 1,
    frame_rate: 0.0,
};

/// A swarm with this as its own motion.
pub fn swarm_with(program: &Program) -> Swarm {
    let mut swarm = Swarm::default();
    swarm.set_motion(MotionKey::SWARM, program.clone().into());
    swarm
}

fn nth(swarm: &Swarm, place: usize) -> MemberIndex {
    let id = swarm.members.ids().nth(place).unwrap();
    swarm.members.index(id).unwrap()
}

pub fn scatter(swarm: &mut Swarm, dice: &mut Dice, count: usize, speed: f32) {
    for _ in 0..count {
        swarm
            .spawn(
                &[dice.point(500.0)],
                &[dice.point(speed)],
                Appearance::default(),
            )
            .unwrap();
    }
}

pub fn add_ball(colliders: &mut CollisionWorld, owner: u64, at: Vec2) -> ColliderId {
    let ball = Shape::Circle { radius: 16.0 }.into();
    colliders.insert(owner, vec![ball], Affine2::from_translation(at))
}

fn step<'a>(
    swarm: &'a mut Swarm,
    delta: f64,
    world: &mut CollisionWorld,
    environment: Environment,
) -> &'a [MemberHit] {
    collision::tick(world);
    let colliders = world.prepare_view(ColliderFilter::ALL, swarm.sweep_hint());
    swarm
        .step(
            delta,
            &Environment {
                colliders,
                ..environment
            },
        )
        .hits
}

#[test]
fn ids_follow_their_members_and_stay_dead() {
    let (mut swarm, mut dice) = (Swarm::default(), Dice::new(1));
    let (mut alive, mut dead) = (BTreeMap::new(), Vec::new());
    for _ in 0..5000 {
        if alive.is_empty() || dice.between(0.0, 1.0) < 0.52 {
            let position = dice.point(100.0);
            // In three groups, each of which comes and goes.
            let style = ShotStyle {
                motion: MotionKey(dice.between(0.0, 3.0) as u64),
                ..ShotStyle::default()
            };
            let shot = Shot {
                position,
                ..Shot::default()
            };
            let id = swarm.fire(None, &[shot], style).unwrap()[0];
            assert!(alive.insert(id, position).is_none());
        } else {
            let index = nth(&swarm, dice.between(0.0, alive.len() as f32) as usize);
            dead.push(swarm.members.id(index));
            alive.remove(&swarm.members.id(index)).unwrap();
            swarm.remove(index, RemovalReason::Call);
            swarm.retain_motions(|_| false);
        }
    }
    for (id, position) in alive {
        assert_eq!(
            swarm.members.position(swarm.members.index(id).unwrap()),
            position
        );
    }
    assert!(dead.iter().all(|id| swarm.members.index(*id).is_none()));
}

/// A straight line meets a steadily moving disc at most once, and a formula says whether it does.
#[test]
fn piercing_members_hit_exactly_what_their_lines_cross() {
    for (seed, speed, rate) in [
        (1, 150.0, 60),
        (2, 900.0, 30),
        (3, 9000.0, 60),
        (4, 60.0, 240),
        (5, 900.0, 1),
    ] {
        let (mut swarm, mut dice) = (Swarm::default(), Dice::new(seed));
        swarm.settings.on_hit = OnHit::Pierce;
        scatter(&mut swarm, &mut dice, 1000, speed);
        let mut colliders = CollisionWorld::default();
        let balls: Vec<_> = (0..60)
            .map(|owner| {
                let (start, velocity) = (
                    dice.point(500.0),
                    dice.point(200.0) * f32::from(owner % 3 == 0),
                );
                (add_ball(&mut colliders, owner, start), start, velocity)
            })
            .collect();
        let mut closest = BTreeMap::new();
        for place in 0..swarm.members.len() {
            let index = nth(&swarm, place);
            for (owner, (_, start, drift)) in (0..).zip(&balls) {
                let offset = swarm.members.position(index) - start;
                let velocity = swarm.members.velocity(index) - drift;
                let time = (-offset.dot(velocity) / velocity.length_squared()).clamp(0.0, 2.0);
                closest.insert(
                    (swarm.members.id(index), owner),
                    (offset + velocity * time).length(),
                );
            }
        }

        let mut hits = BTreeMap::new();
        for tick in 1..=2 * rate {
            for (part, start, velocity) in balls.iter().filter(|ball| ball.2 != Vec2::ZERO) {
                let at = start + velocity * tick as f32 / rate as f32;
                colliders.set_transform(*part, Affine2::from_translation(at));
            }
            let delta = 1.0 / f64::from(rate);
            for hit in step(&mut swarm, delta, &mut colliders, Environment::default()) {
                *hits.entry((hit.id, hit.owner)).or_insert(0) += 1;
            }
        }
        assert!(hits.len() > 100);
        for (pair, distance) in closest {
            let count = hits.get(&pair).copied().unwrap_or(0);
            let is_graze = (distance - 20.0).abs() < 0.03;
            assert!(
                count == u32::from(distance < 20.0) || is_graze,
                "seed {seed}: {count} hits at {distance}"
            );
        }
    }
}

#[test]
fn a_batch_of_missiles_flies_as_each_would_alone() {
    for homing in [
        Homing::default(),
        Homing {
            speed: 90.0,
            lead: true,
            turn_rate: 5.0,
        },
    ] {
        let program = Program::new(&homing.into()).unwrap();
        let (mut swarm, mut dice) = (swarm_with(&program), Dice::new(7));
        scatter(&mut swarm, &mut dice, 301, 200.0);
        let moving = Target {
            velocity: vec2(40.0, 0.0),
            ..Target::at(vec2(900.0, 0.0))
        };
        let targets = [None, Some(Target::at(vec2(0.0, 900.0))), Some(moving)];
        let mut alone = Vec::new();
        for place in 0..swarm.members.len() {
            let index = nth(&swarm, place);
            swarm.members.set_target(index, place as u32 % 3);
            let heading = swarm.members.velocity(index);
            if place % 10 == 0 {
                swarm.members.set_velocity(index, Vec2::ZERO);
            }
            let (position, velocity) =
                (swarm.members.position(index), swarm.members.velocity(index));
            alone.push(Member {
                position,
                velocity,
                heading,
                target: targets[place % 3],
                ..Member::default()
            });
        }
        for _ in 0..60 {
            swarm.step(
                TICK,
                &Environment {
                    targets: &targets,
                    ..Environment::default()
                },
            );
            for member in &mut alone {
                let displacement = program
                    .step(member, &mut [], TICK, &NoObstacles)
                    .displacement;
                member.position += displacement;
            }
        }
        for (member, position) in alone.iter().zip(swarm.members.positions()) {
            assert!(
                member.position.distance(position) < 0.01,
                "{member:?} is at {position}"
            );
        }
    }
}

#[test]
fn the_flocks_grid_finds_the_neighbours_that_brute_force_finds() {
    let flock = Flock {
        separation: 0.0,
        alignment: 0.0,
        ..Flock::default()
    };
    for (count, extent) in [(3, 30.0), (40, 200.0), (700, 700.0), (700, 3000.0)] {
        let mut dice = Dice::new(3);
        let positions: Vec<_> = (0..count).map(|_| dice.point(extent)).collect();
        let mut nudged = 0;
        Neighbours::default().nudges(
            &flock,
            &positions,
            &vec![Vec2::ZERO; count],
            |index, nudge| {
                let offsets = positions.iter().map(|position| position - positions[index]);
                let near: Vec<_> = offsets
                    .filter(|offset| offset.length() < flock.neighbor_radius)
                    .collect();
                let centre = near.iter().sum::<Vec2>() / (near.len() - 1).max(1) as f32;
                let pull = 0.1 * flock.max_speed / flock.neighbor_radius;
                assert!(
                    nudge.distance(centre * pull) < 1e-3,
                    "{count} members: {nudge} for {centre}"
                );
                nudged += 1;
            },
        );
        assert_eq!(nudged, count);
    }
}

#[test]
fn a_warm_tick_allocates_nothing() {
    let motion = Motion::stack([
        Homing::default().into(),
        Wave::default().into(),
        Flock::default().into(),
    ]);
    let program = Program::new(&motion).unwrap();
    let (mut swarm, mut dice, mut colliders) = (
        swarm_with(&program),
        Dice::new(2),
        CollisionWorld::default(),
    );
    (swarm.settings.on_hit, swarm.settings.lifetime) = (OnHit::Bounce, 1.0);
    let parts: Vec<_> = (0..30)
        .map(|owner| add_ball(&mut colliders, owner, dice.point(200.0)))
        .collect();
    // These start inside the first ball, so that the lists of overlaps reach their full size early.
    let inside = [vec2(50.0, 0.0); 100];
    swarm
        .spawn(&inside, &[Vec2::ZERO; 100], Appearance::default())
        .unwrap();
    let targets = [Some(Target::at(Vec2::ZERO))];
    let mut buffer = vec![0.0; 8 * 2000];
    let mut hits = 0;
    let mut run = |ticks: std::ops::Range<u16>| {
        for tick in ticks {
            let angle = f32::from(tick % 60) * TAU / 60.0;
            colliders.set_transform(
                parts[0],
                Affine2::from_translation(Vec2::from_angle(angle) * 50.0),
            );
            // The first ticks are the busiest, so that no list has to grow later.
            let count = if tick < 300 { 30 } else { 12 };
            let shots: [Shot; 30] = std::array::from_fn(|shot| Shot {
                position: Vec2::ZERO,
                direction: Vec2::from_angle(angle + TAU * shot as f32 / count as f32),
                speed: 200.0,
            });
            swarm
                .fire_later(None, &shots[..count], ShotStyle::default(), 0.004)
                .unwrap();
            let environment = Environment {
                targets: &targets,
                ..Environment::default()
            };
            hits += step(&mut swarm, TICK, &mut colliders, environment).len();
            swarm.write_instances(
                PLAIN,
                InstancePlacement::default(),
                0..swarm.instance_count(),
                &mut buffer,
                None,
                || {},
            );
        }
    };
    run(0..600);
    assert_eq!(measure(|| run(600..900)).count_total, 0);
    assert!(hits > 1000);
}

#[test]
fn a_member_takes_under_150_bytes() {
    const COUNT: usize = 100_000;
    for (name, motion) in [
        ("homing", Homing::default().into()),
        ("wave", Wave::default().into()),
        ("flock", Flock::default().into()),
    ] {
        let program = Program::new(&motion).unwrap();
        let mut swarm = swarm_with(&program);
        let heap = measure(|| {
            scatter(&mut swarm, &mut Dice::new(1), COUNT, 100.0);
            swarm.members.set_target(nth(&swarm, 0), 1);
            swarm.step(TICK, &Environment::default());
        });
        let drawing = size_of::<f32>() * swarm.layout(PLAIN).stride();
        let bytes = heap.bytes_current as usize / COUNT + drawing;
        println!("{name}: {bytes} bytes a member");
        assert!(bytes < 150, "{name}: {bytes} bytes");
    }
}

/// 300 members, so more than one batch, each `10 + index` px from the target at 100 px/s.
#[test]
fn a_step_reports_each_motion_event_once_and_only_when_asked() {
    use MotionEvent::{Arrived, Finished, StepStarted};
    let steps = [
        Chase::default().into(),
        Motion::from(Wave::default()).lasting(0.5),
    ];
    let cases = [
        (Motion::from(Chase::default()), vec![Arrived]),
        (
            Motion::sequence(steps, false),
            vec![StepStarted(0), Arrived, StepStarted(1), Finished],
        ),
    ];
    for (motion, expected) in cases {
        let program = Program::new(&motion).unwrap();
        let environment = Environment {
            targets: &[Some(Target::at(Vec2::ZERO))],
            ..Environment::default()
        };
        let starts: Vec<_> = (10..310).map(|x| vec2(x as f32, 0.0)).collect();
        let [mut asking, mut silent] = [true, false].map(|asks| {
            let mut swarm = swarm_with(&program);
            swarm.settings.reports_motion_events = asks;
            swarm
                .spawn(&starts, &[Vec2::ZERO; 300], Appearance::default())
                .unwrap();
            swarm
        });
        let ids = asking.members.ids().collect::<Vec<_>>();
        let mut seen = BTreeMap::<_, Vec<_>>::new();
        for tick in 1..=300 {
            for &(id, event) in asking.step(TICK, &environment).motion {
                seen.entry(id).or_default().push((event, tick));
            }
            assert!(silent.step(TICK, &environment).motion.is_empty());
            if tick == 100 {
                asking.remove(nth(&asking, 0), RemovalReason::Call);
                silent.remove(nth(&silent, 0), RemovalReason::Call);
            }
        }
        assert!(asking.members.positions().eq(silent.members.positions()));
        for (id, start) in ids.iter().zip(starts) {
            assert!(
                seen[id].iter().map(|(event, _)| event).eq(&expected),
                "{:?}",
                seen[id]
            );
            let (_, tick) = seen[id]
                .iter()
                .find(|(event, _)| *event == Arrived)
                .unwrap();
            assert!(
                (*tick as f32 - 0.6 * start.x).abs() <= 1.01,
                "{start} in tick {tick}"
            );
        }
    }
}
