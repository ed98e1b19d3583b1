//! The motions that a swarm's members have: its own, its emitters' and those of their children.

use std::collections::{BTreeMap, BTreeSet};

use arcade_motion_core::motion::Program;
use arcade_motion_core::swarm::{MotionKey, Swarm};

use crate::resources::{Change, MotionRef, MotionResource};
use crate::runtime::convert::id_of;
use crate::runtime::prelude::*;
use crate::runtime::stored::Stored;

/// A motion's key is its resource's instance id.
#[derive(Default)]
pub struct Motions {
    /// The swarm's own.
    pub own: MotionRef,
    others: BTreeMap<MotionKey, MotionRef>,
}

impl Motions {
    /// The key for shots that are to have `motion`. If that is empty, they have the swarm's own.
    pub fn key_of(&mut self, motion: &MotionRef) -> MotionKey {
        let MotionResource(resource) = motion.to_property();
        resource.map_or(MotionKey::SWARM, |resource| {
            let key = MotionKey(id_of(resource.instance_id()));
            self.add(key);
            key
        })
    }

    /// Gives the swarm every motion that is new or has been edited, and says whether any was.
    /// `pass` is as for [`MotionRef::refresh`].
    pub fn refresh(&mut self, swarm: &mut Swarm, pass: Option<u64>) -> bool {
        let mut has_changed = false;
        loop {
            let mut children = Vec::new();
            let others = self.others.iter_mut().map(|(key, motion)| (*key, motion));
            for (key, motion) in others.chain([(MotionKey::SWARM, &mut self.own)]) {
                let (program, change) = motion.refresh(pass);
                if change != Change::None {
                    has_changed = true;
                    children.extend(child_keys(program));
                    swarm.set_motion(key, program.clone());
                }
                if change == Change::Restart {
                    swarm.restart_motion(key);
                }
            }
            let known = self.others.len();
            children.into_iter().for_each(|key| self.add(key));
            if self.others.len() == known {
                return has_changed;
            }
        }
    }

    /// Takes out the motions that no member has or can fire. Drop them with nothing borrowed.
    pub fn release_unused(&mut self, swarm: &mut Swarm) -> Vec<MotionRef> {
        if self.others.is_empty() {
            return Vec::new();
        }
        let programs: BTreeMap<_, _> = swarm.motions().collect();
        let mut to_visit: Vec<_> = swarm.motions_in_use().chain([MotionKey::SWARM]).collect();
        let mut wanted = BTreeSet::new();
        while let Some(key) = to_visit.pop() {
            if let Some(program) = programs.get(&key).filter(|_| wanted.insert(key)) {
                to_visit.extend(child_keys(program));
            }
        }
        swarm.retain_motions(|key| wanted.contains(&key));
        let unused = self.others.extract_if(.., |key, _| !wanted.contains(key));
        unused.map(|(_, motion)| motion).collect()
    }

    fn add(&mut self, key: MotionKey) {
        self.others.entry(key).or_insert_with(|| {
            let resource = Gd::try_from_instance_id(InstanceId::from_i64(key.0 as i64));
            MotionRef::from_property(&MotionResource(resource.ok())).unwrap_or_default()
        });
    }
}

/// The motions that a program's members give to what they fire.
fn child_keys(program: &Program) -> impl Iterator<Item = MotionKey> {
    program
        .fires()
        .filter_map(|fire| fire.motion)
        .map(MotionKey)
}
