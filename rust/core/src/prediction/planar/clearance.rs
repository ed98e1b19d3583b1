//! Telling empty space from the rest, so that a character ball need only ask the engine near things.

use glam::Vec2;

use super::{Aabb, BoundingVolume, Form, Scenery, World};

/// What is near is gathered for this many motions at a time.
const LOOKAHEAD: f32 = 24.0;

/// Answers whether motions of the world's first body are sure to touch nothing.
pub struct Clearance<'a> {
    world: &'a mut World,
    scenery: &'a mut dyn Scenery,
    /// The body's forms, turned as the body is.
    forms: Vec<Form>,
    reach: f32,
    margin: f32,
    range: Aabb,
    /// The box, part and form of all that `range` touches.
    near: Vec<(Aabb, usize, usize)>,
}

impl<'a> Clearance<'a> {
    /// Anything within `margin` pixels counts as touched.
    pub fn new(world: &'a mut World, scenery: &'a mut dyn Scenery, margin: f32) -> Self {
        let facing = Vec2::from_angle(world.bodies[0].angle);
        let forms = world.parts_of(0).flat_map(|part| &part.forms);
        Self {
            forms: forms.map(|form| form.placed(facing, Vec2::ZERO)).collect(),
            reach: world.reach(0) + margin,
            world,
            scenery,
            margin,
            range: Aabb::new_invalid(),
            near: Vec::new(),
        }
    }

    /// Whether the body is sure to touch nothing as it moves from `from` by `motion`.
    #[inline]
    pub fn is_clear(&mut self, from: Vec2, motion: Vec2) -> bool {
        let to = from + motion;
        let swept = Aabb::new(from.min(to) - self.reach, from.max(to) + self.reach);
        if !self.range.contains(&swept) {
            self.gather(
                swept
                    .merged(&swept.translated(motion * LOOKAHEAD))
                    .loosened(self.reach),
            );
        }
        // Far from the origin, the engine's own rounding is wider than any fixed allowance.
        let margin = self.margin + from.abs().max_element() * 4.0 * f32::EPSILON;
        self.near
            .iter()
            .filter(|near| near.0.intersects(&swept))
            .all(|&(_, part, form)| {
                self.forms.iter().all(|mine| {
                    let gap = mine
                        .placed(Vec2::X, from)
                        .gap(&self.world.parts[part].forms[form]);
                    gap.width - motion.dot(gap.axis).max(0.0) > margin
                })
            })
    }

    fn gather(&mut self, range: Aabb) {
        self.range = range;
        self.scenery.survey(range, self.world);
        self.near.clear();
        let parts = self.world.parts.iter().enumerate();
        for (index, part) in
            parts.filter(|(_, part)| part.body != 0 && part.bounds.intersects(&range))
        {
            let boxes = part
                .forms
                .iter()
                .enumerate()
                .map(|(at, form)| (form.bounds(), index, at));
            self.near
                .extend(boxes.filter(|near| near.0.intersects(&range)));
        }
    }
}
