//! Showing a hit on one enemy, whatever materials it shares with others.

use std::cell::RefCell;

use godot::classes::{CollisionPolygon2D, CollisionShape2D, Material, Shader, ShaderMaterial};

use crate::support::prelude::*;

/// A sprite whose own shader has this uniform flashes through it.
const UNIFORM: &str = "flash_active";
const WHITE: &str = "shader_type canvas_item;\nvoid fragment() { COLOR.rgb = vec3(1.0); }";

thread_local! {
    /// Kept, so that the shader is compiled once.
    static WHITE_MATERIAL: RefCell<Option<Gd<Material>>> = RefCell::default();
}

pub fn shut_down() {
    WHITE_MATERIAL.take();
}

fn white_material() -> Gd<Material> {
    let make = || {
        let mut shader = Shader::new_gd();
        shader.set_code(WHITE);
        let mut material = ShaderMaterial::new_gd();
        material.set_shader(&shader);
        material.upcast()
    };
    WHITE_MATERIAL.with_borrow_mut(|material| material.get_or_insert_with(make).clone())
}

/// A copy of `part`'s material with the flash on, if its shader has one.
fn own_flash(part: &Node2D) -> Option<Gd<Material>> {
    let material = part.get_material()?.try_cast::<ShaderMaterial>().ok()?;
    let uniforms = material.get_shader()?.get_shader_uniform_list();
    let named = |uniform: Variant| uniform.try_to::<VarDictionary>().ok()?.get("name");
    uniforms
        .iter_shared()
        .filter_map(named)
        .find(|name| name.to_string() == UNIFORM)?;
    let mut copy = material.duplicate_resource();
    copy.set_shader_parameter(UNIFORM, &true.to_variant());
    Some(copy.upcast())
}

fn drawn_parts(part: Gd<Node2D>, parts: &mut Vec<Gd<Node2D>>) {
    for child in part.get_children().iter_shared() {
        let is_shape = child.is_dynamic_class_of::<CollisionShape2D>()
            || child.is_dynamic_class_of::<CollisionPolygon2D>();
        if let Some(child) = child.try_cast().ok().filter(|_| !is_shape) {
            drawn_parts(child, parts);
        }
    }
    parts.push(part);
}

struct Swap {
    part: NodeRef<Node2D>,
    usual: Option<Gd<Material>>,
    flash: Gd<Material>,
}

/// The materials that a flash has put aside.
pub struct Flash(Vec<Swap>);

impl Flash {
    pub fn start(enemy: Gd<Node2D>) -> Self {
        let mut parts = Vec::new();
        drawn_parts(enemy, &mut parts);
        let mut flashes: Vec<_> = parts
            .iter()
            .filter_map(|part| Some((part.clone(), own_flash(part)?)))
            .collect();
        if flashes.is_empty() {
            flashes.extend(parts.into_iter().map(|part| (part, white_material())));
        }
        let swap = |(mut part, flash): (Gd<Node2D>, Gd<Material>)| {
            let usual = part.get_material();
            part.set_material(&flash);
            Swap {
                part: NodeRef::new(Some(part)),
                usual,
                flash,
            }
        };
        Self(flashes.into_iter().map(swap).collect())
    }

    pub fn end(self) {
        for Swap { part, usual, flash } in self.0 {
            // A script may have given it another material meanwhile.
            if let Some(part) = part.get().filter(|part| part.get_material() == Some(flash)) {
                part.clone().set_material(usual.as_ref());
            }
        }
    }
}
