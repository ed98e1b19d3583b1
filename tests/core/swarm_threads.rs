//! A swarm gives the same bits with any number of threads.

use std::hash::{DefaultHasher, Hash, Hasher};
use std::sync::Mutex;

use arcade_motion_core::collision::{ColliderFilter, CollisionWorld};
use arcade_motion_core::math::Aabb;
use arcade_motion_core::motion::{Fire, Homing, Motion, Program, Target, Wave};
use arcade_motion_core::swarm::{Environment, InstancePlacement, OnHit, SpriteSheet, Workers};
use glam::{Affine2, Vec2, vec2};

use crate::collision::{self, Dice};
use crate::swarm::{TICK, add_ball, scatter, swarm_with};

/// Held by a test that starts threads, since another counts them.
static ONE_POOL: Mutex<()> = Mutex::new(());

/// A hash of every event and picture, and the counts of hits, grazes and removals.
fn play(on_hit: OnHit, workers: Option<&Workers>) -> (u64, [usize; 3]) {
    let fire = Fire {
        delay: 0.1,
        interval: 0.05,
        volleys: 0,
        count: 2,
        ..Fire::default()
    };
    let motion = Motion::stack([
        Homing::default().into(),
        Wave::default().into(),
        fire.into(),
    ]);
    let (mut swarm, mut dice) = (swarm_with(&Program::new(&motion).unwrap()), Dice::new(5));
    let settings = &mut swarm.settings;
    (settings.on_hit, settings.max_hits, settings.graze_radius) = (on_hit, 2, 3.0);
    settings.bounds = Some(Aabb::from_half_size(Vec2::ZERO, Vec2::splat(505.0)));
    (settings.reports_removals, settings.max_members) = (true, 50_000);
    swarm.effects.spin = 1.0;
    scatter(&mut swarm, &mut dice, 41_003, 300.0);
    let mut world = CollisionWorld::default();
    let balls: Vec<_> = (0..60)
        .map(|owner| add_ball(&mut world, owner, dice.point(500.0)))
        .collect();
    let sheet = SpriteSheet {
        frames: 6,
        frame_rate: 30.0,
    };
    let (mut hasher, mut counts) = (DefaultHasher::new(), [0; 3]);
    for tick in 0..20 {
        let place = vec2(9.0 * tick as f32, 0.0);
        world.set_transform(balls[0], Affine2::from_translation(place));
        collision::tick(&mut world);
        let environment = Environment {
            targets: &[Some(Target::at(place))],
            colliders: world.prepare_view(ColliderFilter::ALL, swarm.sweep_hint()),
            workers,
            ..Environment::default()
        };
        let events = swarm.step(if tick == 7 { 0.1 } else { TICK }, &environment);
        format!("{events:?}").hash(&mut hasher);
        counts[0] += events.hits.len();
        counts[1] += events.grazes.len();
        counts[2] += swarm.removed().len();
        format!("{:?}", swarm.removed()).hash(&mut hasher);
        let mut buffer = vec![0.0; swarm.instance_count() * swarm.layout(sheet).stride()];
        let (placement, all) = (InstancePlacement::default(), 0..swarm.instance_count());
        swarm.write_instances(sheet, placement, all, &mut buffer, workers, || {});
        buffer.iter().for_each(|it| it.to_bits().hash(&mut hasher));
    }
    assert!(swarm.members.len() > 45_000, "members have fired others");
    (hasher.finish(), counts)
}

#[test]
fn any_number_of_threads_gives_the_same_bits() {
    let _alone = ONE_POOL.lock();
    for on_hit in [OnHit::Pierce, OnHit::Bounce] {
        let alone = play(on_hit, None);
        assert!(alone.1.iter().all(|count| *count > 100), "{alone:?}");
        for count in [0, 1, 3] {
            assert_eq!(play(on_hit, Some(&Workers::new(count))), alone);
        }
    }
}

/// Godot unloads the library straight after, so no thread may still be in its code.
#[test]
#[cfg(target_os = "linux")]
fn dropping_workers_ends_their_threads() {
    // A thread's name is listed a moment after it starts, and for a moment after it is joined.
    let running = || {
        std::thread::sleep(std::time::Duration::from_millis(1));
        let threads = std::fs::read_dir("/proc/self/task").unwrap().flatten();
        let names = threads.filter_map(|it| std::fs::read_to_string(it.path().join("comm")).ok());
        names.filter(|name| name.trim() == "swarm worker").count()
    };
    let _alone = ONE_POOL.lock();
    let workers = Workers::new(5);
    assert!((0..10_000).any(|_| running() == 5));
    drop(workers);
    assert!((0..10_000).any(|_| running() == 0));
}
