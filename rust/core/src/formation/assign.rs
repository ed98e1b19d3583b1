//! Giving each member a near slot of its own.

use glam::Vec2;

/// Groups up to this size are improved pair by pair, at a quadratic cost.
const SMALL_GROUP: usize = 64;
const MAX_PASSES: usize = 16;

/// For each of `members`, the index of one of `slots`, of which there are at least as many.
///
/// Large sets are halved along their longer side. Within a small group, no two members would both
/// be better off swapping (by squared distance), so their straight paths don't collide.
pub(super) fn assign(members: &[Vec2], slots: &[Vec2]) -> Vec<usize> {
    // A slot that stays empty is held by a stand-in that is as happy anywhere.
    let mut holders: Vec<(Vec2, usize)> = slots.iter().copied().zip(0..).collect();
    let mut places = holders.clone();
    for (holder, &member) in holders.iter_mut().zip(members) {
        holder.0 = member;
    }
    pair_up(&mut holders, &mut places, members.len());
    let mut chosen = vec![0; slots.len()];
    for (holder, place) in holders.iter().zip(&places) {
        chosen[holder.1] = place.1;
    }
    chosen.truncate(members.len());
    chosen
}

fn pair_up(holders: &mut [(Vec2, usize)], places: &mut [(Vec2, usize)], members: usize) {
    if holders.len() > SMALL_GROUP {
        let (low, high) = places
            .iter()
            .fold((Vec2::MAX, Vec2::MIN), |(low, high), place| {
                (low.min(place.0), high.max(place.0))
            });
        let (axis, half) = ((high - low).max_position(), holders.len() / 2);
        for side in [&mut *holders, &mut *places] {
            side.select_nth_unstable_by(half, |a, b| a.0[axis].total_cmp(&b.0[axis]));
        }
        pair_up(&mut holders[..half], &mut places[..half], members);
        pair_up(&mut holders[half..], &mut places[half..], members);
        return;
    }
    let cost = |holder: (Vec2, usize), place: (Vec2, usize)| {
        if holder.1 < members {
            holder.0.distance_squared(place.0)
        } else {
            0.0
        }
    };
    for _ in 0..MAX_PASSES {
        let mut improved = false;
        for a in 0..holders.len() {
            for b in 0..a {
                let kept = cost(holders[a], places[a]) + cost(holders[b], places[b]);
                if cost(holders[a], places[b]) + cost(holders[b], places[a]) < kept * 0.9999 {
                    places.swap(a, b);
                    improved = true;
                }
            }
        }
        if !improved {
            break;
        }
    }
}
