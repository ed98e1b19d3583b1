//! Hit points, the hit flash, and dying.

/// An enemy's health.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Health {
    /// Hit points left.
    pub hp: u32,
    /// Seconds that a flash lasts, from the last hit.
    pub flash_time: f32,
    /// Seconds from dying to being gone.
    pub death_time: f32,
    /// Below zero, how long ago the flash ended.
    flash_left: f64,
    /// Seconds since the flash came on, not counting gaps too short to see as a blink.
    lit_for: f64,
    dead_for: Option<f64>,
}

impl Default for Health {
    fn default() -> Self {
        Self {
            hp: 3,
            flash_time: 0.1,
            death_time: 1.0,
            flash_left: f64::NEG_INFINITY,
            lit_for: 0.0,
            dead_for: None,
        }
    }
}

/// Times are set as `f32`, so a timer may be this far out when it should just run out.
const SLACK: f64 = 1e-6;

/// In flash times. Under steady fire the flash is on for this long, then off for as long.
const LONGEST_FLASH: f64 = 2.0;
/// In flash times. A shorter gap between two flashes is not seen as a blink.
const SHORTEST_GAP: f64 = 0.25;

impl Health {
    /// Takes a hit. Returns false, and does nothing, for no damage or with nothing left to lose.
    pub fn damage(&mut self, amount: u32) -> bool {
        let hurts = amount > 0 && self.hp > 0 && !self.is_dying();
        if hurts {
            self.hp = self.hp.saturating_sub(amount);
            let flash_time = f64::from(self.flash_time);
            if self.flash_left < -SHORTEST_GAP * flash_time || self.hp == 0 {
                self.lit_for = 0.0;
            }
            self.flash_left = flash_time;
        }
        hurts
    }

    /// Whether it has no hit points but has not yet been told to [`die`](Self::die).
    pub fn is_doomed(&self) -> bool {
        self.hp == 0 && !self.is_dying()
    }

    /// Starts dying. Returns false if it already was.
    pub fn die(&mut self) -> bool {
        let was_alive = !self.is_dying();
        self.hp = 0;
        self.dead_for.get_or_insert(0.0);
        was_alive
    }

    /// Starts a new life with `hp` hit points.
    pub fn revive(&mut self, hp: u32) {
        *self = Self {
            hp,
            flash_time: self.flash_time,
            death_time: self.death_time,
            ..Self::default()
        };
    }

    /// Runs the timers on by `dt` seconds.
    #[inline]
    pub fn advance(&mut self, dt: f64) {
        self.flash_left -= dt;
        self.lit_for += dt;
        if let Some(time) = &mut self.dead_for {
            *time += dt;
        }
    }

    /// Whether the flash is showing.
    pub fn is_flashing(&self) -> bool {
        let longest = LONGEST_FLASH * f64::from(self.flash_time);
        self.flash_left > SLACK && (self.lit_for + SLACK) % (2.0 * longest) < longest
    }

    /// Whether [`advance`](Self::advance) has anything to do.
    #[inline]
    pub fn has_timers(&self) -> bool {
        self.hp == 0
            || self.is_dying()
            || self.flash_left >= -SHORTEST_GAP * f64::from(self.flash_time)
    }

    /// Whether it has died.
    pub fn is_dying(&self) -> bool {
        self.dead_for.is_some()
    }

    /// Whether it has been dying for `death_time`.
    pub fn is_gone(&self) -> bool {
        self.dead_for
            .is_some_and(|time| time + SLACK >= f64::from(self.death_time))
    }
}
