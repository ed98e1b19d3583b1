//! What differs between versions of Godot, as far as a shot depends on it.
//!
//! Only 4.6.3 has been run. The rest follows the upstream changes that are cited.

use std::fmt;

/// The version of the engine that is running.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub struct GodotVersion {
    /// The 4 of 4.6.3.
    pub major: u8,
    /// The 6 of 4.6.3.
    pub minor: u8,
}

impl GodotVersion {
    /// The newest version whose changes to physics have been read.
    pub const NEWEST_CHECKED: Self = Self::new(4, 7);

    /// Any patch release of `major.minor`.
    pub const fn new(major: u8, minor: u8) -> Self {
        Self { major, minor }
    }

    /// What a user of this version should be told, if it is newer than any checked.
    pub fn caveat(self) -> Option<String> {
        (self > Self::NEWEST_CHECKED).then(|| {
            format!(
                "Godot {self} is newer than {}, the newest version that shot prediction has been \
                 checked against. A body may leave its line, and under Jolt the line fades at the \
                 first contact that has friction. Look for a newer Arcade Motion.",
                Self::NEWEST_CHECKED
            )
        })
    }

    /// How far along its normal Jolt puts a world boundary whose plane has this `d`. It had the
    /// sign wrong until godotengine/godot#118948.
    pub fn jolt_plane_distance(self, d: f32) -> f32 {
        if self < Self::new(4, 7) { -d } else { d }
    }

    /// The bits in which Jolt keeps each sample of a height map (godotengine/godot#117194).
    pub fn jolt_height_bits(self) -> u32 {
        if self < Self::new(4, 7) { 8 } else { 16 }
    }

    /// Whether Jolt's friction is the one that is modelled. Jolt 5.6 has another
    /// (godotengine/godot#121260, jrouwe/JoltPhysics#2039).
    pub fn has_modelled_jolt_friction(self) -> bool {
        self < Self::new(4, 8)
    }
}

impl fmt::Display for GodotVersion {
    fn fmt(&self, formatter: &mut fmt::Formatter) -> fmt::Result {
        write!(formatter, "{}.{}", self.major, self.minor)
    }
}
