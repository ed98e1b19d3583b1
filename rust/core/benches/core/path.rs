use arcade_motion_core::predict::Trajectory;
use divan::{Bencher, black_box};
use glam::Vec2;

#[divan::bench(args = [120, 3600])]
fn evenly_spaced_points(bencher: Bencher, ticks: usize) {
    let path = Trajectory::line(Vec2::ZERO, Vec2::new(600.0, -200.0), 1.0 / 60.0, ticks);
    bencher.bench(|| path.points(black_box(16.0)));
}
