//! Which of a ball's touches on one body Jolt keeps, and with what normals. It hides the seams
//! between a mesh's triangles, and between the boxes of one body, so that a ball rolls over them.
//!
//! Imitates Jolt 5.4.0's `Collision/InternalEdgeRemovingCollector.h`, and the merging of manifolds
//! in `PhysicsSystem.cpp`.

use glam::Vec3;
use smallvec::SmallVec;

use super::JoltSettings;
use crate::geometry::dim3::{Feature, Shape3D};
use crate::predict::backends::spheres::SimWorld3D;
use crate::predict::backends::spheres::contact::{ContactPair, Counterpart};

/// The cosine of 1°: a normal this near to a face's own is on that face.
const ON_FACE: f32 = 0.999_848;

/// The cosine of 5°: contacts with normals this near share the mean of them.
const SHARED_NORMAL: f32 = 0.996_194_7;

type Corners = SmallVec<Vec3, 4>;

struct Candidate {
    pair: ContactPair,
    /// From the ball's centre to the touched point, which a shared normal does not change.
    toward: Vec3,
    face: Corners,
    is_on_face: bool,
}

/// Calls `keep(pair, toward)` for each contact made of `group`, the touches of one ball on one
/// body. Returns whether they are sure to be the engine's.
pub(crate) fn resolve(
    settings: &JoltSettings,
    world: &SimWorld3D,
    group: &[ContactPair],
    mut keep: impl FnMut(&ContactPair, Vec3),
) -> bool {
    if let [only] = group
        && only.touch.feature == Feature::Surface
    {
        keep(only, -only.touch.normal);
        return true;
    }
    let mut is_certain = true;
    let mut candidates = SmallVec::<Candidate, 6>::new();
    for pair in group.iter().copied() {
        let Counterpart::Solid(index) = pair.other else {
            continue;
        };
        let (placed, touch) = (&world.solids[index].placed, &pair.touch);
        if placed.is_back(touch) {
            continue;
        }
        let toward = -touch.normal;
        let mut face = Corners::from_iter(placed.box_face(touch.normal).into_iter().flatten());
        let is_on_face = match touch.feature {
            Feature::Surface => true,
            Feature::Rim(normal) => {
                if let Shape3D::Hull(hull) = &placed.shape {
                    is_certain &= hull.has_exact_edges && group.len() == 1;
                }
                normal.dot(touch.normal) > ON_FACE
            }
            Feature::Triangle(triangle, corners) => {
                face.extend(triangle.0);
                // Without edge removal Jolt smooths a mesh's edges in another way, not modelled here.
                is_certain &= settings.removes_internal_edges || corners == 0b111;
                triangle.normal().dot(touch.normal) > ON_FACE
            }
        };
        candidates.push(Candidate {
            pair,
            toward,
            face,
            is_on_face,
        });
    }
    // A hull's face hides the edges beside it too, but its corners are not known here.
    is_certain &= candidates.iter().all(|c| c.is_on_face)
        || candidates.len() == 1
        || candidates.iter().all(|c| !c.face.is_empty());
    if settings.removes_internal_edges {
        remove_internal_edges(&mut candidates);
    }
    while let Some(first) = candidates.first().map(|c| c.pair.touch.normal) {
        let is_shared = |c: &Candidate| c.pair.touch.normal.dot(first) >= SHARED_NORMAL;
        let shared = || candidates.iter().filter(|c| is_shared(c));
        let sum: Vec3 = shared().map(|c| c.pair.touch.normal).sum();
        for candidate in shared() {
            let mut pair = candidate.pair;
            pair.touch.normal = sum.normalize();
            keep(&pair, candidate.toward);
        }
        candidates.remove(0);
        candidates.retain(|candidate| !is_shared(candidate));
    }
    is_certain
}

/// Drops each touch on an edge or corner that belongs to a face touched before it. Touches on
/// faces come first, and then the deepest.
fn remove_internal_edges(candidates: &mut SmallVec<Candidate, 6>) {
    let rank = |c: &Candidate| {
        if c.is_on_face {
            f32::MIN
        } else {
            c.pair.touch.distance
        }
    };
    candidates.sort_by(|a, b| rank(a).total_cmp(&rank(b)));
    let mut covered = SmallVec::<Vec3, 24>::new();
    candidates.retain(|candidate| {
        let is_covered =
            |corner: &Vec3| covered.iter().any(|c| c.distance_squared(*corner) <= 1e-8);
        let is_internal = !candidate.is_on_face
            && nearest_feature(&candidate.face, candidate.pair.touch.point)
                .is_some_and(|ends| ends.iter().all(is_covered));
        covered.extend(&candidate.face);
        !is_internal
    });
}

/// The ends of the edge of `face` that is nearest to `point`, or one corner twice.
fn nearest_feature(face: &[Vec3], point: Vec3) -> Option<[Vec3; 2]> {
    let features = (0..face.len()).map(|index| {
        let (from, to) = (face[index], face[(index + 1) % face.len()]);
        match (point - from).dot(to - from) / from.distance_squared(to) {
            ..1e-5 => (from, [from, from]),
            0.99999.. => (to, [to, to]),
            share => (from.lerp(to, share), [from, to]),
        }
    });
    features
        .min_by(|a, b| a.0.distance(point).total_cmp(&b.0.distance(point)))
        .map(|(_, ends)| ends)
}
