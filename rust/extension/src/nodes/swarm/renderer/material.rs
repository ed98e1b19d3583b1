//! The material that members are drawn with: the swarm's own, or a stand-in with an amended shader.

use std::cell::RefCell;
use std::collections::HashMap;

use godot::classes::{
    CanvasItem, CanvasItemMaterial, Material, RenderingServer, Shader, ShaderMaterial,
};
use godot::prelude::*;

use super::item::SwarmCanvasItem;
use super::quad::TextureRegion;
use super::shader::{self, ShaderNeeds, ShaderSource};

pub struct MaterialChoice {
    pub material: Rid,
    /// The user's shader is given the whole sprite sheet, and picks the frame.
    pub shader_cuts_sheet: bool,
}

#[derive(Default)]
pub struct Materials {
    /// What the fields below were worked out for.
    key: Option<(ShaderSource, ShaderNeeds)>,
    stand_in: Option<Gd<ShaderMaterial>>,
    shader_cuts_sheet: bool,
    /// Those of the user's shader.
    uniforms: Vec<StringName>,
    /// The same, or `None` until the server has been asked.
    instance_uniforms: Option<Vec<StringName>>,
}

impl Materials {
    /// `turns` says whether members face their way.
    pub fn choose(
        &mut self,
        lineage: &[Gd<CanvasItem>],
        region: &TextureRegion,
        turns: bool,
    ) -> MaterialChoice {
        let owner = lineage.iter().find(|item| !item.get_use_parent_material());
        let own = owner.or(lineage.last()).and_then(|it| it.get_material());
        let custom = own.clone().and_then(with_shader);
        let source = match &custom {
            Some((_, shader)) => ShaderSource::Code(shader.get_code(), shader.get_path()),
            None => modes_of(own.clone()),
        };
        let needs = ShaderNeeds {
            is_sheet: region.grid != Vector2i::ONE,
            has_normal_map: region.has_normal_map,
            turns,
        };
        let key = (source, needs);
        if self.key.as_ref() != Some(&key) {
            let amended = shader::amend(&key.0, needs);
            let listed = custom
                .iter()
                .map(|it| it.1.clone().get_shader_uniform_list());
            let uniforms = listed.flat_map(|list| list.iter_shared().collect::<Vec<_>>());
            *self = Self {
                key: Some(key),
                stand_in: amended.code.map(material_with),
                shader_cuts_sheet: amended.cuts_sheet_itself,
                uniforms: uniforms.filter_map(|info| name_in(&info.to())).collect(),
                instance_uniforms: custom.is_none().then(Vec::new),
            };
        }

        if let Some(stand_in) = &mut self.stand_in {
            stand_in.set_shader_parameter(shader::GRID, &region.grid.to_variant());
            stand_in.set_shader_parameter(shader::FRAME_UV, &region.frame_uv().to_variant());
            if let Some((material, shader)) = &custom {
                copy_uniforms(&self.uniforms, material, shader, stand_in);
            }
        }
        let material = self.stand_in.clone().map(Gd::upcast).or(own);
        MaterialChoice {
            material: material.map_or(Rid::Invalid, |material| material.get_rid()),
            shader_cuts_sheet: self.shader_cuts_sheet,
        }
    }

    /// Gives `item`, which has the chosen material, the values of `node`'s instance uniforms.
    pub fn copy_instance_uniforms(&mut self, node: &Gd<CanvasItem>, item: &SwarmCanvasItem) {
        let server = RenderingServer::singleton;
        let names = self.instance_uniforms.get_or_insert_with(|| {
            let list = server().canvas_item_get_instance_shader_parameter_list(item.rid);
            list.iter_shared().filter_map(|it| name_in(&it)).collect()
        });
        for name in &*names {
            let value = node.get_instance_shader_parameter(name);
            if !value.is_nil() {
                server().canvas_item_set_instance_shader_parameter(item.rid, name, &value);
            }
        }
    }
}

fn with_shader(material: Gd<Material>) -> Option<(Gd<ShaderMaterial>, Gd<Shader>)> {
    let material = material.try_cast::<ShaderMaterial>().ok()?;
    material.get_shader().map(|shader| (material, shader))
}

fn modes_of(material: Option<Gd<Material>>) -> ShaderSource {
    let material = material.and_then(|it| it.try_cast::<CanvasItemMaterial>().ok());
    ShaderSource::Modes(material.map(|it| (it.get_blend_mode(), it.get_light_mode())))
}

fn name_in(property: &VarDictionary) -> Option<StringName> {
    Some(StringName::from(&property.get("name")?.stringify()))
}

/// A material announces no change of a uniform, so this is done for each drawn frame.
fn copy_uniforms(
    names: &[StringName],
    from: &Gd<ShaderMaterial>,
    shader: &Gd<Shader>,
    to: &mut Gd<ShaderMaterial>,
) {
    for name in names {
        let mut value = from.get_shader_parameter(name);
        if value.is_nil()
            && let Some(texture) = shader.get_default_texture_parameter(name)
        {
            value = texture.to_variant();
        }
        to.set_shader_parameter(name, &value);
    }
}

/// Compiling a shader is slow, so swarms share each for as long as any of them has it.
fn material_with(code: String) -> Gd<ShaderMaterial> {
    thread_local! {
        static SHADERS: RefCell<HashMap<String, InstanceId>> = RefCell::default();
    }
    let shader = SHADERS.with_borrow_mut(|shaders| {
        shaders.retain(|_, id| id.lookup_validity());
        let shared = shaders.get(&code).map(|&id| Gd::try_from_instance_id(id));
        shared.and_then(Result::ok).unwrap_or_else(|| {
            let mut shader = Shader::new_gd();
            shader.set_code(&code);
            shaders.insert(code, shader.instance_id());
            shader
        })
    });
    let mut material = ShaderMaterial::new_gd();
    material.set_shader(&shader);
    material
}
