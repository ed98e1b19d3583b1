use arcade_motion_core::geometry::Shape;
use arcade_motion_core::predict::dim2::{self, Body, Complete, Dynamics, Part, Role, World};
use arcade_motion_core::predict::{Flight, Material, solve};
use divan::{Bencher, black_box};
use glam::{Affine2, Vec2};

/// A row of bouncy balls above a floor.
fn scene(balls: usize) -> World {
    let mut world = World::default();
    let material = Material {
        friction: 0.4,
        bounce: 0.4,
    };
    let body = Body {
        material,
        layer: 1,
        mask: 1,
        ..Body::default()
    };
    let role = Role::Rigid(Dynamics {
        inverse_inertia: 1.0 / 128.0,
        ..Dynamics::default()
    });
    for index in 0..balls {
        let position = Vec2::new(index as f32 * 70.0, -100.0 - index as f32);
        world.bodies.push(Body {
            role,
            position,
            ..body.clone()
        });
        world.parts.push(Part::new(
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
        .parts
        .push(Part::new(balls, &floor, Affine2::IDENTITY));
    world
}

#[divan::bench(args = [1, 16, 64])]
fn rigid_path(bencher: Bencher, balls: usize) {
    let mut world = scene(balls);
    let velocity = Vec2::new(700.0, -50.0);
    bencher.bench_local(|| dim2::predict(&mut world, &mut Complete, black_box(velocity), 120));
}

#[divan::bench]
fn solve_both_shots() -> Vec<Vec2> {
    let flight = Flight {
        acceleration: Vec2::new(0.0, 980.0),
        damp: 0.1,
        step: 1.0 / 60.0,
    };
    solve(
        &flight,
        black_box(Vec2::new(500.0, 40.0)),
        Vec2::ZERO,
        1000.0,
    )
}
