//! Asking the physics space which bodies are somewhere.

use std::cell::Cell;

use glam::Affine2;
use godot::classes::{
    PhysicsDirectSpaceState2D, PhysicsServer2D, PhysicsShapeQueryParameters2D, RectangleShape2D,
};
use godot::prelude::*;

use crate::runtime::convert::ToEngine;

/// A query looks at no more shapes than this, of any kind and on any layer, and does not say so.
pub(super) const MOST_SHAPES: usize = 2048;

thread_local! {
    /// The last RID number that this module took, and how many others have been taken.
    static RIDS: Cell<(u64, u64)> = const { Cell::new((0, 0)) };
}

/// How many RIDs others have made. While this stays the same, no tile has gained a body.
fn creations() -> u64 {
    let (last, others) = RIDS.get();
    let number = godot::global::rid_allocate_id() as u64;
    let others = others.wrapping_add(number.wrapping_sub(last + 1));
    RIDS.set((number, others));
    others
}

pub(super) struct BodyQuery {
    space: Rid,
    parameters: Gd<PhysicsShapeQueryParameters2D>,
    /// From the first query of an update.
    state: Option<Gd<PhysicsDirectSpaceState2D>>,
    creations: u64,
    /// Results that were no news, since the known bodies were last excluded.
    pub wasted: usize,
}

impl BodyQuery {
    pub fn new(space: Rid) -> Self {
        let mut unit_square = RectangleShape2D::new_gd();
        unit_square.set_size(Vector2::ONE);
        let mut parameters = PhysicsShapeQueryParameters2D::new_gd();
        parameters.set_shape(&unit_square);
        Self {
            space,
            parameters,
            state: None,
            creations: 0,
            wasted: 0,
        }
    }

    /// Returns whether any body may have been made since the last call.
    pub fn begin_update(&mut self) -> bool {
        self.state = None;
        let creations = creations();
        std::mem::replace(&mut self.creations, creations) != creations
    }

    /// The body of each shape, up to `most`, in a unit square that is placed by `square`.
    pub fn bodies_in(&mut self, square: Affine2, most: usize) -> Vec<Rid> {
        if self.state.is_none() {
            // Queries miss new shapes until the next physics step, or until any body gets an impulse.
            let mut server = PhysicsServer2D::singleton();
            let body = server.body_create();
            server.body_apply_impulse(body, Vector2::ZERO);
            server.free_rid(body);
            RIDS.with(|rids| rids.update(|(last, others)| (last + 1, others)));
            self.state = server.space_get_direct_state(self.space);
        }
        let Some(state) = &mut self.state else {
            return Vec::new();
        };
        self.parameters.set_transform(square.engine());
        let results = state
            .intersect_shape_ex(&self.parameters)
            .max_results(most as i32)
            .done();
        results
            .iter_shared()
            .map(|result| result.at("rid").to())
            .collect()
    }

    /// A result costs about as much as excluding a dozen bodies does.
    pub fn is_worth_excluding(&self, known: usize) -> bool {
        self.wasted > 16 + known / 8
    }

    pub fn exclude(&mut self, bodies: &[Rid]) {
        self.wasted = 0;
        self.parameters.set_exclude(&Array::from(bodies));
    }
}
