//! Ending a path, or its certainty, after it has been worked out.

use super::{Doubt, DoubtReason, PathContact, Trajectory};
use crate::math::Vector;

impl<V: Vector> Trajectory<V> {
    /// Makes the positions from `tick` on doubtful, unless some before them are.
    pub fn doubt_at(&mut self, tick: usize, doubt: Doubt) {
        if tick < self.certain_ticks {
            (self.certain_ticks, self.doubt) = (tick, Some(doubt));
        }
    }

    /// Holds each body where it first enters an area on one of the layers in `mask`. `shot` is the
    /// id of the body that is shot. Returns the tick at which that one is held, if it is.
    pub fn stop_at_areas(&mut self, shot: u64, mask: u32) -> Option<usize> {
        let mut stops: Vec<(u64, usize)> = Vec::new();
        let tick_of = |stops: &[(u64, usize)], body| {
            let stop = stops.iter().find(|stop| stop.0 == body);
            stop.map(|stop| stop.1)
        };
        self.areas.retain(|entry| {
            let stop = tick_of(&stops, entry.body);
            if stop.is_none() && entry.layer & mask != 0 {
                stops.push((entry.body, entry.tick));
            }
            stop.is_none_or(|tick| entry.tick <= tick)
        });
        let moved: Vec<u64> = self.others.iter().map(|track| track.body).collect();
        let mut knocks = Vec::new();
        let others = self.others.iter_mut();
        let tracks = others.map(|track| (track.body, &mut track.positions, &mut track.contacts));
        let mut last_stop = Some(0);
        for (body, positions, contacts) in
            tracks.chain([(shot, &mut self.positions, &mut self.contacts)])
        {
            let stop = tick_of(&stops, body);
            last_stop = last_stop.zip(stop).map(|(a, b)| a.max(b));
            let Some(tick) = stop else { continue };
            let place = positions[tick];
            positions[tick..].fill(place);
            let later = contacts.split_off(contacts.partition_point(|made| made.tick <= tick));
            let is_knock =
                |made: &&PathContact<V>| made.collider == shot || moved.contains(&made.collider);
            knocks.extend(later.iter().find(is_knock).map(|made| (made.tick, body)));
        }
        if last_stop.is_some_and(|tick| tick < self.certain_ticks) {
            (self.certain_ticks, self.doubt) = (self.positions.len(), None);
        } else {
            // Whether a body is still there to knock another is up to the game.
            for (tick, body) in knocks {
                self.doubt_at(tick, DoubtReason::Script.at(body));
            }
        }
        tick_of(&stops, shot)
    }
}
