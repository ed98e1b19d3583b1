//! What an emitter fires, apart from the scene. The game and the editor's preview both run this.

use std::sync::Arc;

use arcade_motion_core::bulletml::{Launch, Mounting, Pattern, Player, Progress, Repeat};
use arcade_motion_core::math::{intercept, trig};
use arcade_motion_core::swarm::{Volley, VolleyCounter, VolleyPattern, VolleyTimer};
use glam::{Affine2, Vec2};

/// The numbers that decide an emitter's shots.
#[derive(Clone, Copy, PartialEq)]
pub struct Design {
    pub volley: VolleyPattern,
    pub lead: bool,
    pub rank: f32,
    pub pattern_scale: f32,
}

impl Default for Design {
    fn default() -> Self {
        Self {
            volley: VolleyPattern::default(),
            lead: false,
            rank: 0.5,
            pattern_scale: 1.0,
        }
    }
}

/// Where an emitter and its target are, at one moment.
#[derive(Clone, Copy)]
pub struct Sighting {
    pub pose: Affine2,
    pub target: Option<Vec2>,
    /// Pixels in one of the swarm's seconds.
    pub target_velocity: Vec2,
}

impl Sighting {
    /// With no target.
    pub fn from(pose: Affine2) -> Self {
        Self {
            pose,
            target: None,
            target_velocity: Vec2::ZERO,
        }
    }

    fn is_mirrored(&self) -> bool {
        self.pose.matrix2.determinant() < 0.0
    }

    pub fn mounting(&self, design: &Design) -> Mounting {
        Mounting {
            position: self.pose.translation,
            x_axis: self.pose.x_axis.normalize_or(Vec2::X) * design.pattern_scale,
            is_mirrored: self.is_mirrored(),
            target: self.target,
        }
    }
}

/// How far an emitter has come with its design.
#[derive(Default)]
pub struct Gun {
    pub timer: VolleyTimer,
    pub counter: VolleyCounter,
    player: Option<Player>,
}

impl Gun {
    /// The next volley, to which spin has added `turn`.
    pub fn volley<'a>(
        &mut self,
        design: &Design,
        curve: &'a [Vec2],
        sighting: &Sighting,
        turn: f32,
    ) -> Volley<'a> {
        let (origin, is_mirrored) = (sighting.pose.translation, sighting.is_mirrored());
        let toward = sighting.target.map(|target| target - origin);
        let toward = match toward.filter(|toward| toward.try_normalize().is_some()) {
            Some(toward) if design.lead => {
                intercept::lead(toward, sighting.target_velocity, design.volley.speed)
            }
            Some(toward) => toward,
            None => sighting.pose.x_axis,
        };
        Volley {
            pattern: design.volley,
            curve,
            origin,
            aim: trig::angle_of(toward) + if is_mirrored { -turn } else { turn },
            is_mirrored,
            key: self.counter.next_key(&design.volley, origin),
        }
    }

    /// Another pattern ends the runs of the last, and has all the emitter's `volleys` for itself.
    pub fn set_pattern(&mut self, pattern: Option<Arc<Pattern>>) {
        let current = self.player.as_ref().map(Player::pattern);
        if current.map(Arc::as_ptr) != pattern.as_ref().map(Arc::as_ptr) {
            self.player = pattern.map(Player::new);
            self.counter.in_burst = 0;
        }
    }

    pub fn has_pattern(&self) -> bool {
        self.player.is_some()
    }

    /// Lets `delta` seconds of the pattern pass. `sighting` is asked about moments in them.
    pub fn play(
        &mut self,
        design: &Design,
        emitting: bool,
        delta: f64,
        sighting: &dyn Fn(f64) -> Sighting,
        launch: &mut dyn FnMut(Launch),
    ) -> Progress {
        let Some(player) = &mut self.player else {
            return Progress::default();
        };
        let (volley, counter) = (&design.volley, &mut self.counter);
        let mut repeat = Repeat::NEVER;
        if emitting {
            repeat = Repeat {
                runs: counter.left(volley),
                interval: volley.interval,
                seed: counter.seed(volley, sighting(0.0).pose.translation),
            };
        } else {
            player.stop(volley.interval);
        }
        let mounting = |delay| sighting(delay).mounting(design);
        let progress = player.advance(delta, design.rank, repeat, &mounting, launch);
        counter.in_burst = counter.in_burst.saturating_add(progress.started as u32);
        progress
    }

    /// Starts one more run of the pattern, and says whether there was room for it. With `is_fixed`
    /// it stays where `sighting` says.
    pub fn start_run(&mut self, design: &Design, sighting: &Sighting, is_fixed: bool) -> bool {
        let seed = self.counter.seed(&design.volley, sighting.pose.translation);
        let fixed = is_fixed.then(|| sighting.mounting(design));
        (self.player.as_mut()).is_some_and(|player| player.start(seed, fixed))
    }

    /// Whether it has fired all the volleys that it may.
    pub fn has_finished(&self, design: &Design) -> bool {
        self.counter.left(&design.volley) == 0
            && !self.player.as_ref().is_some_and(Player::is_playing)
    }

    /// For an emitter that is turned off.
    pub fn stop(&mut self, design: &Design) {
        self.counter.in_burst = 0;
        if let Some(player) = &mut self.player {
            player.stop(design.volley.interval);
        }
    }

    pub fn reseed(&mut self) {
        self.counter.reseed();
        if let Some(player) = &mut self.player {
            player.reseed();
        }
    }
}
