//! The way that a snake's leader came.

use std::collections::VecDeque;

use glam::Vec2;

#[derive(Clone, Debug, Default)]
pub(super) struct Trail {
    /// Newest first, each with the distance that the leader had come by then. The first is where
    /// the leader is now.
    points: VecDeque<(Vec2, f64)>,
    /// The way that the trail goes on beyond its oldest point.
    backwards: Vec2,
}

impl Trail {
    /// Starts at `leader`, as if it had come from `backwards` for ever.
    pub fn start(&mut self, leader: Vec2, backwards: Vec2) {
        self.points = [(leader, 0.0); 2].into();
        self.backwards = backwards;
    }

    pub fn has_started(&self) -> bool {
        !self.points.is_empty()
    }

    /// Where the leader was last.
    pub fn head(&self) -> Vec2 {
        self.points[0].0
    }

    /// Moves the whole trail.
    pub fn shift(&mut self, by: Vec2) {
        self.points.iter_mut().for_each(|point| point.0 += by);
    }

    /// Records that the leader is at `leader`. Keeps `length` px, in points at least `grain` apart.
    pub fn record(&mut self, leader: Vec2, length: f32, grain: f32) {
        if self.points[0].1 - self.points[1].1 < f64::from(grain) {
            self.points.pop_front();
        }
        let (last, so_far) = self.points[0];
        let distance = so_far + f64::from(leader.distance(last));
        self.points.push_front((leader, distance));
        while self.points.len() > 2
            && distance - self.points[self.points.len() - 2].1 > f64::from(length)
        {
            let dropped = self.points.pop_back().map_or(leader, |point| point.0);
            let oldest = self.points[self.points.len() - 1].0;
            self.backwards = (dropped - oldest).normalize_or(self.backwards);
        }
    }

    /// The point that is `distance` behind the leader.
    pub fn behind(&self, distance: f32) -> Vec2 {
        let wanted = self.points[0].1 - f64::from(distance);
        let older = self
            .points
            .partition_point(|point| point.1 >= wanted)
            .max(1);
        let (from, start) = self.points[older - 1];
        match self.points.get(older) {
            Some(&(to, end)) => from.lerp(to, ((start - wanted) / (start - end)) as f32),
            None => from + self.backwards * (start - wanted) as f32,
        }
    }
}
