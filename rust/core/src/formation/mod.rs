//! Members that hold slots in a shape, and glide to new ones when it changes.
//!
//! Positions are in the formation's own space. A tick costs a constant time for each member.
//!
//! ```
//! use arcade_motion_core::formation::Formation;
//! use glam::{Affine2, Vec2};
//!
//! let mut formation = Formation::default();
//! formation.join("left", Vec2::ZERO);
//! formation.join("right", Vec2::ZERO);
//! formation.step(Affine2::IDENTITY, Vec2::X, 0.0);
//! assert_eq!(formation.members()[1].position, Vec2::new(30.0, 0.0));
//! ```

mod assign;
mod layout;
mod trail;

use glam::{Affine2, Vec2};
pub use layout::{FormationShape, Layout};
use trail::Trail;

use crate::math::angle::Turning;
use crate::motion::Blend;

/// Px/s. A leader that seems to gain this much within a tick has jumped.
const JUMP_SPEED: f32 = 3000.0;

/// One member, with the owner's handle to it.
#[derive(Clone, Debug)]
pub struct FormationMember<Handle> {
    /// Whatever the owner needs.
    pub handle: Handle,
    /// Where it is, px.
    pub position: Vec2,
    /// `None` from joining until the next step.
    slot: Option<usize>,
    /// From the slot to the member.
    glide: Blend,
}

/// A formation of `Handle`s. Its public fields may change at any time.
#[derive(Clone, Debug)]
pub struct Formation<Handle> {
    /// The shape and its measurements.
    pub layout: Layout,
    /// Turns the slots but not the members, radians.
    pub angle: f32,
    /// Rad/s added to that turn.
    pub spin: f32,
    /// Seconds that a member takes to reach a new slot.
    pub transition_time: f32,
    /// Whether the shape shrinks when a member leaves.
    pub close_gaps: bool,
    members: Vec<FormationMember<Handle>>,
    slots: usize,
    /// The layout of the last step; `None` while there are no members.
    shown: Option<Layout>,
    spun: Turning,
    /// The first members glide to their slots too.
    resumes: bool,
    trail: Trail,
    /// The leader's, in the world.
    velocity: Vec2,
}

impl<Handle> Default for Formation<Handle> {
    fn default() -> Self {
        Self {
            layout: Layout::default(),
            angle: 0.0,
            spin: 0.0,
            transition_time: 1.0,
            close_gaps: false,
            members: Vec::new(),
            slots: 0,
            shown: None,
            spun: Turning::default(),
            resumes: false,
            trail: Trail::default(),
            velocity: Vec2::ZERO,
        }
    }
}

impl<Handle> Formation<Handle> {
    /// The members, in the order that they joined.
    pub fn members(&self) -> &[FormationMember<Handle>] {
        &self.members
    }

    /// Adds a member. Those who join an empty formation are put straight in their slots, in order;
    /// later ones glide there from `position`.
    pub fn join(&mut self, handle: Handle, position: Vec2) {
        self.members.push(FormationMember {
            handle,
            position,
            slot: None,
            glide: Blend::default(),
        });
    }

    /// Carries on from a formation that has run for `seconds`, whose members these are copies of.
    pub fn resume(&mut self, seconds: f64) {
        self.spun.advance(self.spin, seconds);
        self.resumes = self
            .members
            .iter()
            .any(|member| member.position != Vec2::ZERO);
    }

    /// Removes the members for which `leaves` is true, and returns them.
    pub fn remove_if(&mut self, mut leaves: impl FnMut(&Handle) -> bool) -> Vec<Handle> {
        let left = self.members.extract_if(.., |member| leaves(&member.handle));
        let left = left.map(|member| member.handle).collect();
        if self.members.is_empty() {
            (self.shown, self.slots) = (None, 0);
        }
        left
    }

    /// Advances by `dt` seconds. `to_world` places the formation's space in the world, where a
    /// snake's trail lies. A new snake's tail points away from `heading`, if that is not zero.
    pub fn step(&mut self, to_world: Affine2, heading: Vec2, dt: f64) {
        if self.members.is_empty() {
            return;
        }
        if self.shown.is_none() {
            let front = to_world.transform_vector2(Vec2::from_angle(self.angle));
            self.trail.start(
                to_world.translation,
                -heading.normalize_or(front.normalize_or_zero()),
            );
        }
        let count = self.members.len();
        let slots = if self.close_gaps {
            count
        } else {
            self.slots.max(count)
        };
        let resized = std::mem::replace(&mut self.slots, slots) != slots;
        let scale = to_world.matrix2.determinant().abs().sqrt();
        let spacing = self.layout.spacing * scale;
        self.follow_jump(to_world.translation, heading, dt as f32);
        self.trail.record(
            to_world.translation,
            spacing * slots as f32,
            spacing / 32.0 + 1e-3,
        );

        let from_world = to_world.matrix2.inverse_or_zero();
        let place = |this: &Self, slot: usize, turn: Vec2| match this.layout.shape {
            FormationShape::Snake => {
                from_world * (this.trail.behind(slot as f32 * spacing) - to_world.translation)
            }
            _ => turn.rotate(this.layout.slot(slot, slots)),
        };
        let resumes = std::mem::take(&mut self.resumes);
        match self.shown.replace(self.layout) {
            None if !resumes => (0..count).for_each(|index| self.members[index].slot = Some(index)),
            shown => {
                let reshaped = shown.is_some_and(|shown| shown.reshapes_into(&self.layout));
                if reshaped || resized || self.members[count - 1].slot.is_none() {
                    let turn = self.turn();
                    let places: Vec<_> = (0..slots).map(|slot| place(self, slot, turn)).collect();
                    self.assign_slots(&places, reshaped, resized);
                }
            }
        }
        self.spun.advance(self.spin, dt);
        let turn = self.turn();
        for index in 0..count {
            let slot = place(self, self.members[index].slot.unwrap_or(index), turn);
            let member = &mut self.members[index];
            member.position = slot + member.glide.advance(dt as f32).position;
        }
    }

    /// Takes the trail along if the leader, now at `leader`, has been put there and has not flown.
    fn follow_jump(&mut self, leader: Vec2, heading: Vec2, dt: f32) {
        let moved = leader - self.trail.head();
        let speed = self.velocity.length().max(heading.length());
        if moved.length() > (2.0 * speed + JUMP_SPEED) * dt.max(1.0 / 60.0) {
            self.trail.shift(moved - self.velocity * dt);
        } else if dt > 0.0 {
            self.velocity = moved / dt;
        }
    }

    fn turn(&self) -> Vec2 {
        Vec2::from_angle(self.angle + self.spun.radians())
    }

    /// Chooses slots among `places`, and starts each member that needs it gliding to its own.
    fn assign_slots(&mut self, places: &[Vec2], reshaped: bool, resized: bool) {
        let mut movers: Vec<_> = self.members.iter_mut().collect();
        let mut free: Vec<_> = (0..places.len()).collect();
        let chosen = if resized && !reshaped && self.layout.shape == FormationShape::Snake {
            // A snake that crosses itself must keep its order, whoever is nearest.
            movers.sort_by_key(|member| member.slot.unwrap_or(usize::MAX));
            free.clone()
        } else {
            if !reshaped && !resized {
                for slot in movers.iter().filter_map(|member| member.slot) {
                    free[slot] = usize::MAX;
                }
                free.retain(|&slot| slot != usize::MAX);
                movers.retain(|member| member.slot.is_none());
            }
            let from: Vec<_> = movers.iter().map(|member| member.position).collect();
            let to: Vec<_> = free.iter().map(|&slot| places[slot]).collect();
            assign::assign(&from, &to)
        };
        for (member, choice) in movers.into_iter().zip(chosen) {
            let slot = *member.slot.insert(free[choice]);
            let velocity = member.glide.advance(0.0).velocity;
            member.glide = Blend::new(
                member.position - places[slot],
                velocity,
                self.transition_time,
            );
        }
    }
}
