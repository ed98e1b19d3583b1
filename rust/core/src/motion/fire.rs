//! Members that fire other members.

use std::f32::consts::TAU;

use glam::Vec2;

use super::behaviour::{Behaviour, Role};
use super::pass::Pass;
use super::schedule::SLACK;
use super::{AimMode, Leaf, Member, MemberState, Program, Step};
use crate::math::angle::Turning;
use crate::math::lanes::ones;
use crate::math::plane::direction_or;
use crate::math::sum::Sum;
use crate::math::trig;
use crate::math::words::{Words, words};

/// What makes a [`Fire`] go off.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub enum FireTrigger {
    /// Its `delay` has passed, or its `interval` since the last volley.
    #[default]
    Timer,
    /// The member hits something.
    Hit,
    /// The member is removed by its lifetime, a hit or the bounds.
    Removal,
}

/// Fires volleys from a member. A step only reports each [`Firing`]; the owner adds the shots.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Fire {
    /// When it fires.
    pub trigger: FireTrigger,
    /// Seconds until a timer's first volley.
    pub delay: f32,
    /// Seconds between its volleys, above zero.
    pub interval: f32,
    /// How many a timer fires before the motion ends. Zero is for ever.
    pub volleys: u32,
    /// Shots in a volley.
    pub count: u32,
    /// See [`fan`].
    pub spread: f32,
    /// Of the shots, px/s.
    pub speed: f32,
    /// What `aim_offset` is measured from.
    pub aim: AimMode,
    /// Radians.
    pub aim_offset: f32,
    /// Rad/s added to the aim since a timer's first volley.
    pub spin: f32,
    /// The member goes with a timer's last volley, or with the hit.
    pub remove_parent: bool,
    /// For the owner: which motion the shots have. With none they fly straight.
    pub motion: Option<u64>,
    /// The shots' scale, as a factor of the member's.
    pub scale: f32,
    /// The shots' colour, if not the member's.
    pub color: Option<[f32; 4]>,
    /// The shots' frame of the sprite sheet, if not the member's.
    pub frame: Option<u16>,
}

impl Default for Fire {
    fn default() -> Self {
        Self {
            trigger: FireTrigger::Timer,
            delay: 0.5,
            interval: 0.5,
            volleys: 1,
            count: 8,
            spread: TAU,
            speed: 200.0,
            aim: AimMode::Relative,
            aim_offset: 0.0,
            spin: 0.0,
            remove_parent: false,
            motion: None,
            scale: 1.0,
            color: None,
            frame: None,
        }
    }
}

/// One volley that a member fires.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Firing {
    /// What it fires.
    pub fire: Fire,
    /// Seconds into the step.
    pub time: f32,
    /// Where the member is then.
    pub position: Vec2,
    /// Of length 1.
    pub aim: Vec2,
    /// The member is to be removed. Its displacement ends at `position`.
    pub removes_parent: bool,
}

impl Firing {
    /// The way that each shot goes.
    pub fn directions(&self) -> impl Iterator<Item = Vec2> + use<> {
        let aim = self.aim;
        fan(self.fire.count, self.fire.spread).map(move |angle| aim.rotate(trig::direction(angle)))
    }
}

/// The angle from the aim to each of `count` shots. A fan is centred on the aim, with `spread`
/// radians from end to end. A full turn makes a ring, whose first shot is on the aim.
pub fn fan(count: u32, spread: f32) -> impl Iterator<Item = f32> + Clone {
    let gaps = count.saturating_sub(1) as f32;
    // The ends of a wide fan never come closer than its other shots.
    let step = (spread / gaps.max(1.0)).min(TAU / (gaps + 1.0));
    let is_ring = spread >= TAU - 1e-3;
    let first = if is_ring { 0.0 } else { -step * gaps / 2.0 };
    (0..count).map(move |shot| first + step * shot as f32)
}

words! {
    struct FireState {
        /// Seconds since the last volley, or since the start.
        waited: Sum,
        fired: u32,
    }
}

impl Fire {
    /// Seconds until a timer's next volley.
    #[inline(always)]
    fn wait(&self, state: &FireState) -> f32 {
        state.waited.short_of(Sum::exactly(if state.fired == 0 {
            self.delay
        } else {
            self.interval
        }))
    }

    /// The volley of a member that flies along `course`, or has that heading, after `fired` others.
    fn firing(&self, member: &Member, course: Vec2, fired: u32) -> Firing {
        let turned = Turning::over(self.spin, f64::from(self.interval) * f64::from(fired));
        let offset = (turned + Turning::new(self.aim_offset)).direction();
        let heading = direction_or(course, direction_or(member.heading, Vec2::X));
        let is_last =
            self.trigger != FireTrigger::Timer || fired.checked_add(1) == Some(self.volleys);
        Firing {
            fire: *self,
            time: 0.0,
            position: member.position,
            aim: self.aim.direction(
                offset,
                heading,
                member.target_or_none().position - member.position,
            ),
            removes_parent: self.remove_parent && is_last,
        }
    }
}

impl Behaviour for Fire {
    fn roles(&self) -> &'static [Role] {
        if self.trigger == FireTrigger::Timer {
            &[Role::Ends, Role::Pushes]
        } else {
            &[]
        }
    }

    fn words(&self) -> usize {
        if self.trigger == FireTrigger::Timer {
            FireState::COUNT
        } else {
            0
        }
    }

    #[inline]
    fn time_left<const N: usize>(&self, pass: &mut Pass<N>) {
        let fire = *self;
        pass.time_left(
            #[inline(always)]
            move |_, state| fire.wait(state),
        );
    }

    #[inline]
    fn push<const N: usize>(&self, pass: &mut Pass<N>) {
        let seconds = Sum::new(pass.slice.seconds);
        pass.each(
            #[inline(always)]
            move |_, _, _, waited: &mut Sum| *waited += seconds,
        );
    }

    fn is_spent(&self, state: &[u32]) -> bool {
        self.volleys > 0 && FireState::load(state).fired >= self.volleys
    }
}

impl Program {
    /// Every [`Fire`] in it, running or not.
    pub fn fires(&self) -> impl Iterator<Item = &Fire> {
        self.leaves().filter_map(|leaf| match leaf {
            Leaf::Fire(fire) => Some(fire),
            _ => None,
        })
    }

    /// What a member, whose state this is, fires on a hit or on its removal.
    pub fn firings(
        &self,
        trigger: FireTrigger,
        state: MemberState,
        member: &Member,
    ) -> impl Iterator<Item = Firing> + use<'_> {
        let member = *member;
        ones(self.running(state)).filter_map(move |index| {
            match &self.instructions[index].behaviour {
                Leaf::Fire(fire) if fire.trigger == trigger => {
                    Some(fire.firing(&member, member.velocity, 0))
                }
                _ => None,
            }
        })
    }

    /// Fires the timers that are due after a slice, at whose end `member` stands.
    #[inline]
    pub(super) fn fire_due(
        &self,
        member: &Member,
        step: &Step,
        state: &mut [u32],
        mut report: impl FnMut(Firing),
    ) {
        let timers = self.with_role(Role::Ends) & self.with_role(Role::Pushes);
        if timers == 0 {
            return;
        }
        for instruction in
            ones(timers & self.running((&*state).into())).map(|index| &self.instructions[index])
        {
            let state = &mut state[instruction.state..];
            let own = FireState::load(state);
            if let Leaf::Fire(fire) = &instruction.behaviour
                && fire.wait(&own) <= SLACK
                && !fire.is_spent(state)
            {
                report(fire.firing(member, step.velocity, own.fired));
                // A hitch too long to slice skips volleys.
                let waited = Sum::exactly((-fire.wait(&own)).min(0.5 * fire.interval));
                FireState {
                    waited,
                    fired: own.fired.saturating_add(1),
                }
                .store(state);
            }
        }
    }
}
