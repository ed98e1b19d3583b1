//! Predicts a character body, asking the engine only where something is near.

use super::{
    AreaEffect, AreaEntry, Backend, Character, CharacterRules, Coverage, MotionTest, PathContact,
    Trajectory, WholeScene,
};
use crate::math::Vector;

/// An area that the shot overlaps.
#[derive(Clone, Copy)]
pub struct AreaOverlap<V> {
    /// The caller's id for it.
    pub id: u64,
    /// Its collision layers.
    pub layer: u32,
    /// What it does to the shot.
    pub effect: AreaEffect<V>,
}

/// What lies round the shot, at places where it is not.
pub trait Clearance<V> {
    /// Whether the shot is sure to touch nothing as it moves from `from` by `motion`.
    fn is_clear(&mut self, from: V, motion: V) -> bool;

    /// Adds the areas that would notice the shot at a place. One may come more than once.
    fn find_areas(&mut self, at: V, found: &mut Vec<AreaOverlap<V>>);
}

/// A character body, and the means to move it.
pub struct CharacterShot<'a, V> {
    /// How it flies and bounces.
    pub rules: CharacterRules<V>,
    /// Whether its last `move_and_slide` left it on a floor.
    pub is_on_floor: bool,
    /// The engine is asked only about motions that come this near to something.
    pub margin: f32,
    /// The engine's test of a motion from a place.
    pub test_motion: &'a mut dyn FnMut(V, V) -> MotionTest<V>,
}

/// The areas that a body is in, in the order in which they act on it.
#[derive(Default)]
pub(super) struct Overlaps<V> {
    found: Vec<AreaOverlap<V>>,
    ids: Vec<u64>,
    effects: Vec<AreaEffect<V>>,
}

impl<V: Vector> Overlaps<V> {
    /// Takes the body to `at`, and tells `on_entry` of each area that it was not in before.
    #[inline]
    pub fn move_to(
        &mut self,
        clearance: &mut impl Clearance<V>,
        at: V,
        mut on_entry: impl FnMut(&AreaOverlap<V>),
    ) -> &[AreaEffect<V>] {
        self.found.clear();
        clearance.find_areas(at, &mut self.found);
        if !(self.found.is_empty() && self.ids.is_empty()) {
            // The id settles a tie in the same way for a prediction and for a flight.
            (self.found).sort_by_key(|area| std::cmp::Reverse((area.effect.priority, area.id)));
            self.found.dedup_by_key(|area| area.id);
            let entered = self.found.iter().filter(|new| !self.ids.contains(&new.id));
            entered.for_each(&mut on_entry);
            self.ids.clear();
            self.ids.extend(self.found.iter().map(|area| area.id));
            self.effects.clear();
            (self.effects).extend(self.found.iter().map(|area| area.effect));
        }
        &self.effects
    }
}

/// The areas of `world` that act on its shot at a place, highest priority first.
pub fn area_effects<W: Backend>(world: &mut W, at: W::Vector) -> Vec<AreaEffect<W::Vector>> {
    let (mut query, mut regions) = (WholeScene, Vec::new());
    let mut clearance = world.clearance(Coverage::new(&mut query, &mut regions), 0.0);
    let mut overlaps = Overlaps::default();
    overlaps.move_to(&mut clearance, at, |_| {});
    overlaps.effects
}

impl<V: Vector> CharacterShot<'_, V> {
    /// The body at the moment of launch.
    pub(super) fn launched(&self, position: V, velocity: V) -> Character<V> {
        let mut character = Character::new(position, velocity);
        character.is_on_floor = self.is_on_floor;
        character
    }

    pub(super) fn predict<W: Backend<Vector = V>>(
        &mut self,
        world: &mut W,
        mut coverage: Coverage<W>,
        velocity: V,
        ticks: usize,
    ) -> Trajectory<V> {
        let (rules, margin, (body, start)) = (self.rules, self.margin, world.body(0));
        let mut character = self.launched(start, velocity);
        let mut path = Trajectory {
            positions: Vec::with_capacity(ticks + 1),
            certain_ticks: ticks + 1,
            ..Trajectory::default()
        };
        path.positions.push(start);
        let mut clearance = world.clearance(coverage.reborrow(), margin);
        let [mut inside, mut lagging] = [Overlaps::default(), Overlaps::default()];
        inside.move_to(&mut clearance, start, |_| {});
        let mut doubt = None;
        for tick in 1..=ticks {
            if character.at_rest {
                break;
            }
            let areas = match rules.area_lag {
                0 => &inside.effects,
                _ => lagging.move_to(&mut clearance, character.felt_position(&rules), |_| {}),
            };
            // From a floor, the engine may snap it down to the next.
            let may_snap = character.is_on_floor;
            let mut sweep = |from, motion| {
                if clearance.is_clear(from, motion) && !may_snap {
                    let test = MotionTest::free(motion);
                    return match rules.step.mirrors() {
                        true => MotionTest::free(test.displacement_along(motion)),
                        false => test,
                    };
                }
                let test = (self.test_motion)(from, motion);
                if let Some(reason) = test.slide.and_then(|slide| slide.doubt) {
                    doubt.get_or_insert((
                        tick + 1,
                        reason.at(test.hit.map_or(0, |hit| hit.collider)),
                    ));
                }
                test
            };
            character.step(&rules, areas, &mut sweep, |contact| {
                path.contacts.push(PathContact { tick, ..contact });
            });
            path.positions.push(character.position);
            inside.move_to(&mut clearance, character.position, |area| {
                path.areas.push(AreaEntry {
                    tick,
                    area: area.id,
                    layer: area.layer,
                    body,
                });
            });
        }
        drop(clearance);
        path.positions.resize(ticks + 1, character.position);
        if let Some((tick, doubt)) = doubt {
            path.doubt_at(tick, doubt);
        }
        let gravity = rules.field.at(start).gravity.length();
        world.visit_unmodelled(|collider, speed, may_fall, is_within| {
            let gravity = f32::from(may_fall) * gravity;
            path.doubt_from(collider, |tick, start, stride| {
                let time = tick as f32 * rules.tick_length;
                is_within(
                    start,
                    margin + stride + (speed + 0.5 * gravity * time) * time,
                )
            });
        });
        path
    }
}
