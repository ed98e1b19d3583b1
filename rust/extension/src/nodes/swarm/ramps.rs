//! A swarm's gradient and curve, read into core again whenever they are edited.

use std::sync::Arc;
use std::sync::atomic::{AtomicBool, Ordering};

use arcade_motion_core::swarm::{Effects, Ramp};
use glam::Vec4;
use godot::classes::{Curve, Gradient};

use super::methods::channels;
use crate::runtime::convert::any_thread_callable;
use crate::runtime::prelude::*;
use crate::runtime::stored::Stored;
use crate::scene::subscription::Subscription;

#[derive(Default)]
pub struct Ramps {
    pub color: Watched<Gradient>,
    pub scale: Watched<Curve>,
}

impl Ramps {
    pub fn refresh(&mut self, effects: &mut Effects) {
        if self.color.take_change() {
            effects.color_over_life = self.color.resource.clone().map(|mut gradient| {
                Ramp::new(|share| {
                    let color = Vec4::from(channels(gradient.sample(share)));
                    if color.is_finite() { color } else { Vec4::ONE }
                })
            });
        }
        if self.scale.take_change() {
            let curve = self.scale.resource.as_ref();
            let curve = curve.filter(|curve| curve.get_point_count() > 0);
            effects.scale_over_life = curve.map(|curve| {
                let (from, to) = (curve.get_min_domain(), curve.get_max_domain());
                // Unlike `clamp`, these two turn NaN into a number.
                let within = |scale: f32| limits::FACTOR.end().min(scale.max(0.0));
                Ramp::new(|share| within(curve.sample(from + (to - from) * share))).into()
            });
        }
    }
}

/// A resource that is watched for edits from when it is first read.
pub struct Watched<T: Inherits<Resource>> {
    subscription: Option<Subscription>,
    resource: Option<Gd<T>>,
    has_changed: Arc<AtomicBool>,
}

impl<T: Inherits<Resource>> Watched<T> {
    fn new(resource: Option<Gd<T>>) -> Self {
        Self {
            subscription: None,
            resource,
            has_changed: Arc::new(AtomicBool::new(true)),
        }
    }

    fn take_change(&mut self) -> bool {
        if let (None, Some(resource)) = (&self.subscription, &self.resource) {
            let has_changed = self.has_changed.clone();
            let note = any_thread_callable("arcade_motion_ramp_changed", move |_| {
                has_changed.store(true, Ordering::Relaxed);
            });
            let signal = Signal::from_object_signal(resource, "changed");
            self.subscription = Some(Subscription::new(signal, note));
        }
        self.has_changed.swap(false, Ordering::Relaxed)
    }
}

impl<T: Inherits<Resource>> Default for Watched<T> {
    fn default() -> Self {
        Self::new(None)
    }
}

impl<T: Inherits<Resource>> Stored<Option<Gd<T>>> for Watched<T> {
    fn to_property(&self) -> Option<Gd<T>> {
        self.resource.clone()
    }

    fn from_property(value: &Option<Gd<T>>) -> Result<Self, String> {
        Ok(Self::new(value.clone()))
    }
}
