//! An enemy's coming onto the screen, and leaving it.

use glam::Vec2;

use crate::nodes::body;
use crate::nodes::screen::{self, View};
use crate::runtime::prelude::*;

pub struct Presence {
    pub waits: bool,
    pub frees: bool,
    pub margin: f32,
    /// How far, in its parent's space, a formation may yet bring it back from.
    pub slack: f32,
    /// In its first tick, a camera that follows something may not be in place yet.
    has_ticked: bool,
    has_been_seen: bool,
    reach: Option<f32>,
}

impl Default for Presence {
    fn default() -> Self {
        Self {
            waits: false,
            frees: false,
            margin: 64.0,
            slack: 0.0,
            has_ticked: false,
            has_been_seen: false,
            reach: None,
        }
    }
}

impl Presence {
    #[inline]
    pub fn is_waiting(&self) -> bool {
        self.waits && !self.has_been_seen
    }

    #[inline]
    pub fn is_watching(&self) -> bool {
        self.frees || self.is_waiting()
    }

    /// For a new life.
    pub fn forget(&mut self) {
        (self.has_been_seen, self.reach) = (false, None);
    }

    /// Returns whether it has left for good. Its own flight has the `swing`, in its parent's space.
    pub fn look(&mut self, node: &Gd<Node2D>, swing: [Vec2; 2]) -> bool {
        // A formation is flying it in, or in a dive.
        let is_flown = self.slack == f32::INFINITY;
        if !std::mem::replace(&mut self.has_ticked, true) || is_flown && self.has_been_seen {
            return false;
        }
        let (view, pose) = (View::of(node), node.get_global_transform().glam());
        let shows = |radius, swing| view.shows(pose.translation, radius, swing);
        if shows(0.0, [Vec2::ZERO; 2]) {
            self.has_been_seen = true;
            return false;
        }
        let reach = *self.reach.get_or_insert_with(|| screen::reach_of(node));
        let reach = reach * screen::scale_of(pose);
        if !self.has_been_seen {
            self.has_been_seen = shows(reach, [Vec2::ZERO; 2]);
            return false;
        }
        let space = body::parent_transform(node);
        let radius = reach + self.margin + self.slack * screen::scale_of(space);
        self.frees && !shows(radius, swing.map(|swing| space.matrix2 * swing))
    }
}
