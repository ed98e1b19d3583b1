//! Why a path stops being certain.

/// What a path's certainty ends on.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum DoubtReason {
    /// The shot hangs on the engine's rounding, or on the order in which it takes its contacts.
    Sensitive,
    /// A script takes part in a body's step, by `_integrate_forces` or a custom integrator.
    Script,
    /// A joint holds a body.
    Joint,
    /// Something whose motion can't be foreseen may be in the way.
    Moving,
    /// A shape, a spread of mass or a kind of body is met whose contacts are not modelled.
    Shape,
    /// Continuous collision detection steps in, in a way that is not modelled.
    Ccd,
    /// More bodies or shapes are near than one prediction takes in.
    Crowded,
    /// The physics engine, or this version of it, is not one that is modelled.
    Engine,
}

/// Why certainty ends, and at what.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Doubt {
    /// Why.
    pub reason: DoubtReason,
    /// The caller's id for the body or area at fault, or zero if there is none.
    pub collider: u64,
}

impl DoubtReason {
    /// This reason, laid to the caller's `collider`.
    pub fn at(self, collider: u64) -> Doubt {
        Doubt {
            reason: self,
            collider,
        }
    }
}
