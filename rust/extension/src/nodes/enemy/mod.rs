//! `EnemyWave` and `EnemyOrbital`, and the health that they share.

mod flash;
mod life;
mod orbital;
mod presence;
mod projectiles;
mod state;
mod wave;

pub use flash::shut_down;
pub use orbital::EnemyOrbital;
use state::take_damage;
pub use state::{Enemy, take_shot};
pub use wave::EnemyWave;

use crate::runtime::prelude::*;

const HIT_POINTS: std::ops::RangeInclusive<i64> = 0..=1_000_000_000;

/// The state of `node`, if it is one of our enemies.
pub fn state_of(node: &Gd<Node>) -> Option<Shared<Enemy>> {
    match node.clone().try_cast::<EnemyWave>() {
        Ok(wave) => Some(EnemyWave::state_of(&wave)),
        Err(node) => node.try_cast().ok().as_ref().map(EnemyOrbital::state_of),
    }
}

/// A `node_class!` with the health properties, methods and signals. Rust classes can't inherit.
macro_rules! enemy_class {
    (
        $(#[$($attribute:tt)*])*
        pub struct $class:ident { flight: $flight:expr }
        properties { $($properties:tt)* }
        $(computed { $($computed:tt)* } api { $($api:tt)* })?
    ) => {
        node_class! {
            $(#[$($attribute)*])*
            pub struct $class(Area2D) { state: Enemy }
            properties {
                $($properties)*
                /// Where the enemy is (x and y) and for how many seconds it has moved (z). A copy that is made
                /// with [method Node.duplicate] or a [PackedScene] carries on from there. You need not set it.
                progress: Vector3 => progress, usage STORAGE, within limits::SIGNED;
                /// Hit points. At zero the enemy dies. A dead one that is given some comes back to life,
                /// and flies on from where it is.
                #[export_group(name = "Health")]
                #[export(range = (1.0, 100.0, 1.0, or_greater))]
                hp: i64 => health.hp, within super::HIT_POINTS, then Self::heed_hp;
                /// An area or a body in this group that touches the enemy hurts it and is freed. If this
                /// is empty, any area on the collision mask does, except other enemies.
                #[export]
                projectile_group: StringName => projectiles.group;
                /// The name of a projectile's script variable or metadata that says how many hit
                /// points it costs. A projectile with neither costs one.
                #[export]
                damage_property: StringName => projectiles.damage_property;
                /// How long the enemy flashes white after the last hit. A sprite whose shader has
                /// a `flash_active` uniform flashes through that instead. Under steady fire it
                /// blinks.
                #[export(range = (0.0, 1.0, 0.01, or_greater, suffix = "s"))]
                flash_time: f32 => health.flash_time, within limits::TIME;
                /// How hard the enemy falls once it is dying.
                #[export(range = (0.0, 3000.0, 0.1, or_greater, or_less, suffix = "px/s²"))]
                fall_gravity: f32 => flight.fall_gravity, within limits::SIGNED;
                /// How long after dying the enemy despawns.
                #[export(range = (0.0, 5.0, 0.01, or_greater, suffix = "s"))]
                death_time: f32 => health.death_time, within limits::TIME;
                /// Whether the enemy is freed when it despawns. Turn this off to pool it: it is then
                /// hidden, and stays dead until you call [method revive].
                #[export_group(name = "Spawning")]
                #[export]
                free_on_death: bool => free_on_death;
                /// Whether the enemy despawns once it has been on the screen and has left it. It
                /// does not if its own swing or orbit, or its formation's dive, will bring it back.
                #[export]
                free_off_screen: bool => presence.frees, then relist_properties;
                /// How far beyond the edge of the screen all of the enemy must be, to have left.
                #[export(range = (0.0, 500.0, 0.1, or_greater, suffix = "px"))]
                screen_margin: f32 => presence.margin, within limits::SIZE;
                /// Whether the enemy holds still, holds its fire and ignores shots until it first
                /// shows on the screen. A [Mover2D] child waits with it.
                #[export]
                wait_for_screen: bool => presence.waits;
            }
            computed {
                $($($computed)*)?
                /// How fast the enemy is moving, in global pixels a second. Read-only.
                #[var(get, no_set)]
                velocity: Vector2;
                /// Whether the enemy has died or despawned, and has not been revived. Read-only.
                #[var(get, no_set)]
                is_dying: bool;
            }
            api {
                /// Sent when a hit has cost `amount` hit points. A handler that gives some back
                /// saves the enemy from a fatal hit.
                #[signal]
                fn damaged(amount: i64);

                /// Sent once, when the enemy starts to fall.
                #[signal]
                fn died();

                /// Sent when the enemy's fall is over, or when it leaves under
                /// [member free_off_screen]. It is then freed or hidden, as [member free_on_death]
                /// says.
                #[signal]
                fn despawned();

                /// Takes `amount` hit points, flashes, and dies if none are left. Does nothing to
                /// an enemy that is already dying.
                #[func(gd_self)]
                fn take_damage(this: Gd<Self>, amount: i64) {
                    let subject = concat!(stringify!($class), ".take_damage: amount");
                    if accepts(subject, &amount, super::HIT_POINTS) {
                        super::take_damage(&Self::state_of(&this), &mut this.upcast(), amount as u32);
                    }
                }

                /// Kills the enemy: it stops colliding, falls, and despawns after
                /// [member death_time].
                #[func(gd_self)]
                fn die(this: Gd<Self>) {
                    super::life::die(&Self::state_of(&this), &mut this.upcast());
                }

                /// Makes the enemy as good as new, whether it is alive, falling or despawned. It
                /// shows and collides again, has the hit points that it started with, and starts its
                /// flight afresh from where it stands at the end of this frame.
                #[func(gd_self)]
                fn revive(this: Gd<Self>) {
                    super::life::revive(&Self::state_of(&this), &mut this.upcast());
                }

                #[func(gd_self)]
                fn _settle(this: Gd<Self>) {
                    let state = Self::state_of(&this);
                    if state.schedule().is_in_tree() {
                        Enemy::settled(&state, &mut this.upcast());
                    }
                }

                #[func]
                fn get_velocity(&self) -> Vector2 {
                    self.state.borrow().velocity(&self.base()).engine()
                }

                #[func]
                fn get_is_dying(&self) -> bool {
                    self.state.borrow().health.is_dying()
                }

                $($($api)*)?
            }
        }

        #[godot_api]
        impl godot::classes::IArea2D for $class {
            fn init(base: Base<Area2D>) -> Self {
                Self::with_state(base, Enemy::new($flight))
            }

            fn on_validate_property(&self, property: &mut PropertyInfo) {
                show_only_if(self.state.borrow().presence.frees, &["screen_margin"], property);
            }
        }

        impl $class {
            fn heed_hp(&mut self) {
                let (state, mut node) = (self.state.clone(), self.to_gd().upcast::<Area2D>());
                let _released = self.base_mut();
                super::life::heed_hp(&state, &mut node);
            }
        }
    };
}
use enemy_class;
