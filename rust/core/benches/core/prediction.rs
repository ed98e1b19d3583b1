use std::sync::Arc;

use arcade_motion_core::geometry::Shape;
use arcade_motion_core::predict::backends::godot_2d::*;
use arcade_motion_core::predict::*;
use divan::{Bencher, black_box};
use glam::{Affine2, Vec2};

/// A row of bouncy balls above a floor.
fn scene(balls: usize) -> SimWorld2D {
    let mut world = SimWorld2D::default();
    let material = SurfaceMaterial {
        friction: 0.4,
        bounce: 0.4,
    };
    let body = SimBody {
        material,
        layer: 1,
        mask: 1,
        ..SimBody::default()
    };
    let role = BodyRole::Rigid(Dynamics {
        inverse_inertia: 1.0 / 128.0,
        ..Dynamics::default()
    });
    for index in 0..balls {
        let position = Vec2::new(index as f32 * 70.0, -100.0 - index as f32);
        world.bodies.push(SimBody {
            role,
            position,
            ..body.clone()
        });
        world.fixtures.push(Fixture::new(
            index,
            &Shape::Circle { radius: 16.0 },
            Affine2::IDENTITY,
        ));
    }
    let floor = Shape::Rectangle {
        half_extents: Vec2::new(5000.0, 20.0),
    };
    world.bodies.push(body);
    world
        .fixtures
        .push(Fixture::new(balls, &floor, Affine2::IDENTITY));
    world
}

fn predict(
    world: &SimWorld2D,
    kind: PathKind<Vec2>,
    velocity: Vec2,
    ticks: usize,
) -> Arc<Trajectory<Vec2>> {
    PathDriver::default().predict(world.clone(), &mut WholeScene, kind, velocity, ticks)
}

#[divan::bench(args = [1, 16, 64])]
fn rigid_path(bencher: Bencher, balls: usize) {
    let world = scene(balls);
    let velocity = Vec2::new(700.0, -50.0);
    bencher.bench_local(|| predict(&world, PathKind::Rigid, black_box(velocity), 120));
}

#[divan::bench]
fn solve_both_shots() -> Vec<Vec2> {
    let ballistics = Ballistics {
        acceleration: Vec2::new(0.0, 980.0),
        damp: 0.1,
        step: 1.0 / 60.0,
    };
    solve(
        &ballistics,
        black_box(Vec2::new(500.0, 40.0)),
        Vec2::ZERO,
        1000.0,
    )
}
