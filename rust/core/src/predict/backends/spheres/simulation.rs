//! Steps the spheres from a launch, imports what they come near, and notes what they touch.

use glam::Vec3;

use super::contact::{ContactPair, Counterpart};
use super::step::Spheres;
use super::{Fidelity, PhysicsEngine, SimWorld3D, Solid};
use crate::geometry::dim3::SurfacePoint;
use crate::predict::{
    AreaEntry, Backend, Coverage, Doubt, DoubtReason, Field, PathContact, Perturbation, Simulation,
    TickOutcome,
};

/// A perturbed shot starts off by about the engine's own rounding error, in metres.
const NUDGE: Vec3 = Vec3::new(6e-6, 0.0, -8e-6);

pub(super) struct Simulation3D<'a> {
    world: &'a mut SimWorld3D,
    coverage: Coverage<'a, SimWorld3D>,
    spheres: Spheres,
    tick: usize,
    doubt: Option<(usize, Doubt)>,
    /// The first tick with any choice to make, and the first with two contacts that share a ball.
    first_choice: usize,
    first_coupling: usize,
    contacts: Vec<(usize, PathContact<Vec3>)>,
    /// Each ball and collider that have touched, with the last tick and normal at which they did.
    touching: Vec<(usize, u64, usize, Vec3)>,
    entries: Vec<AreaEntry>,
    /// Where each ball was when areas were last looked for.
    places: Vec<Vec3>,
}

impl<'a> Simulation3D<'a> {
    pub fn new(
        world: &'a mut SimWorld3D,
        coverage: Coverage<'a, SimWorld3D>,
        velocity: Vec3,
        perturbation: Perturbation,
    ) -> Self {
        let mut spheres = Spheres {
            perturbation,
            ..Spheres::default()
        };
        spheres.catch_up(world);
        // Jolt finds contacts by iteration, which is less exact than Godot Physics' closed forms.
        let scale = match world.engine {
            PhysicsEngine::Godot(_) => 1.0,
            PhysicsEngine::Jolt(_) => 3.0,
        };
        let nudge = match perturbation {
            Perturbation::None => Vec3::ZERO,
            Perturbation::Reversed => NUDGE,
            Perturbation::Shuffled => NUDGE.cross(Vec3::Y),
        };
        spheres.states[0].position += nudge * scale * world.balls[0].free_axes;
        spheres.states[0].velocity = velocity;
        spheres.histories[0].is_struck = true;
        Self {
            world,
            coverage,
            spheres,
            tick: 0,
            doubt: None,
            first_choice: usize::MAX,
            first_coupling: usize::MAX,
            contacts: Vec::new(),
            touching: Vec::new(),
            entries: Vec::new(),
            places: Vec::new(),
        }
    }

    #[inline]
    fn import_ahead(&mut self) {
        let mut has_imported = false;
        for (index, state) in self.spheres.states.iter().enumerate() {
            if !state.asleep {
                let stride = state.velocity.length() * self.world.step;
                let reach = self.world.balls[index].outer_radius + stride;
                has_imported |=
                    (self.coverage).cover_ball(self.world, state.position, reach, state.velocity);
            }
        }
        if has_imported {
            self.spheres.catch_up(self.world);
        }
    }

    fn note_coupling(&mut self) {
        let pairs = &self.spheres.pairs;
        let joins_balls = |pair: &ContactPair| matches!(pair.other, Counterpart::Ball(_));
        // The speed of a driven solid, and the sweep of a fast ball, may be out either way.
        let is_two_sided = |pair: &ContactPair| {
            self.world.balls[pair.ball].fidelity == Fidelity::Swept
                || matches!(pair.other, Counterpart::Solid(at) if self.world.solids[at].drive.is_some())
        };
        if pairs.iter().any(is_two_sided)
            || (pairs.array_windows())
                .any(|[a, b]| a.ball == b.ball || joins_balls(a) || joins_balls(b))
        {
            self.first_coupling = self.first_coupling.min(self.tick);
        }
    }

    /// Lists the areas that the shot, and the balls that it has struck, have just come into.
    fn note_entries(&mut self) {
        for (index, ball) in self.world.balls.iter().enumerate() {
            if index == self.places.len() {
                self.places.push(ball.motion.position);
            }
            let (history, position) = (
                &self.spheres.histories[index],
                self.spheres.states[index].position,
            );
            let before = std::mem::replace(&mut self.places[index], position);
            if !history.is_struck || before == position {
                continue;
            }
            for area in &self.world.areas {
                if area.holds(ball, position, ball.radius) && !area.holds(ball, before, ball.radius)
                {
                    self.entries.push(AreaEntry {
                        tick: self.tick,
                        area: area.id,
                        layer: area.layer,
                        body: ball.id,
                    });
                }
            }
        }
    }

    fn note_contacts(&mut self) {
        // A rolling ball may hop clear for a tick or two.
        self.touching.retain(|touch| touch.2 + 3 >= self.tick);
        for at in 0..self.spheres.pairs.len() {
            let ContactPair { ball, other, touch } = self.spheres.pairs[at];
            match other {
                Counterpart::Solid(index) => {
                    let solid = &self.world.solids[index];
                    if !solid.placed.is_back(&touch) {
                        self.note_touch(
                            ball,
                            solid.collider,
                            touch,
                            solid.velocity_at(touch.point),
                        );
                    }
                }
                Counterpart::Ball(index) => {
                    self.note_touch(
                        ball,
                        self.world.balls[index].id,
                        touch,
                        self.spheres.before[index].velocity,
                    );
                    let reverse = SurfacePoint {
                        normal: -touch.normal,
                        ..touch
                    };
                    self.note_touch(
                        index,
                        self.world.balls[ball].id,
                        reverse,
                        self.spheres.before[ball].velocity,
                    );
                }
            }
        }
    }

    /// `velocity` is the collider's, before the touch.
    fn note_touch(&mut self, ball: usize, collider: u64, touch: SurfacePoint, velocity: Vec3) {
        let (tick, normal) = (self.tick, touch.normal);
        let known = (self.touching.iter_mut())
            .find(|known| (known.0, known.1) == (ball, collider) && known.3.dot(normal) > 0.9);
        if let Some(known) = known {
            (known.2, known.3) = (tick, normal);
            return;
        }
        // In range is not yet touching: Jolt looks ahead, and a ball may be leaving.
        let (before, after) = (&self.spheres.before[ball], &self.spheres.states[ball]);
        if (after.velocity - before.velocity).dot(normal) > 1e-3 {
            let contact = PathContact {
                tick,
                position: touch.point,
                normal,
                body_position: before.position,
                collider,
                speed: (velocity - before.velocity).dot(normal).max(0.0),
            };
            self.contacts.push((ball, contact));
        } else if tick > 1 || after.velocity.dot(normal) > 0.05 {
            return;
        }
        self.touching.push((ball, collider, tick, normal));
    }
}

impl Drop for Simulation3D<'_> {
    fn drop(&mut self) {
        if self.spheres.has_driven {
            self.world.place_driven(|_| None);
        }
    }
}

impl Simulation<Vec3> for Simulation3D<'_> {
    #[inline]
    fn tick(&self) -> usize {
        self.tick
    }

    #[inline]
    fn step(&mut self) -> TickOutcome {
        self.tick += 1;
        // A perturbed shot is of use only while it keeps to the likeliest, which has imported all.
        let is_likeliest = self.spheres.perturbation == Perturbation::None;
        if is_likeliest && !self.coverage.is_complete {
            self.import_ahead();
        }
        self.spheres.tick(self.world);
        let is_finite = (self.spheres.states.iter()).all(|state| state.position.is_finite());
        if self.doubt.is_none() {
            let mut struck = self.spheres.histories.iter().filter(|ball| ball.is_struck);
            let doubt = (struck.find_map(|ball| ball.doubt))
                .or((is_likeliest && self.world.is_truncated).then_some(DoubtReason::Crowded.at(0)))
                .or((!is_finite).then_some(DoubtReason::Sensitive.at(0)));
            self.doubt = doubt.map(|doubt| (self.tick, doubt));
        }
        if !is_finite {
            return TickOutcome::Diverged;
        }
        if is_likeliest {
            let has_pairs = !self.spheres.pairs.is_empty();
            let mut acting = self.world.areas.iter().filter(|area| area.effect.acts());
            if has_pairs || self.world.balls.len() > 1 || acting.nth(1).is_some() {
                self.first_choice = self.first_choice.min(self.tick);
            }
            if !self.world.areas.is_empty() {
                self.note_entries();
            }
            if has_pairs {
                self.note_coupling();
                self.note_contacts();
            }
        }
        TickOutcome::Stepped
    }

    #[inline]
    fn rigid_bodies(&self) -> impl Iterator<Item = usize> {
        0..self.spheres.states.len()
    }

    fn start_of(&self, body: usize) -> (u64, Vec3) {
        self.world.body(body)
    }

    #[inline]
    fn position(&self, body: usize) -> Vec3 {
        self.spheres.states[body].position
    }

    #[inline]
    fn is_moving(&self) -> bool {
        let is_moving = |solid: &Solid| solid.unmodelled.is_some_and(|hazard| hazard.speed > 0.0);
        self.spheres.has_driven
            || self.spheres.states.iter().any(|state| !state.asleep)
            || (self.doubt.is_none() && self.world.solids.iter().any(is_moving))
    }

    fn is_struck(&self, body: usize) -> bool {
        self.spheres.histories[body].is_struck
    }

    #[inline]
    fn doubt(&self) -> Option<(usize, Doubt)> {
        self.doubt
    }

    fn sensitive_from(&self, perturbation: Perturbation) -> usize {
        match perturbation {
            Perturbation::Shuffled => self.first_coupling,
            _ => self.first_choice,
        }
    }

    fn areas(&self) -> &[AreaEntry] {
        &self.entries
    }

    fn contacts(&self) -> &[(usize, PathContact<Vec3>)] {
        &self.contacts
    }

    fn first_field(&self) -> Option<Field<Vec3>> {
        self.spheres.first_field
    }
}
