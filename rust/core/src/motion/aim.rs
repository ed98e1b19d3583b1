//! Turning to a new heading.

/// What an angle is measured from.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub enum AimMode {
    /// The way to the target; or the heading, if there is no target.
    #[default]
    Target,
    /// The right.
    Absolute,
    /// The heading.
    Relative,
}
