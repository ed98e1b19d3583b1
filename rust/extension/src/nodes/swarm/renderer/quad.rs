//! The rectangle that each member is drawn as, and the part of the texture on it.

use arcade_motion_core::swarm::SwarmSettings;
use godot::classes::gradient_texture_2d::Fill;
use godot::classes::mesh::{ArrayType, PrimitiveType};
use godot::classes::{
    ArrayMesh, AtlasTexture, CanvasTexture, Gradient, GradientTexture2D, Texture2D,
};
use godot::obj::IndexEnum;
use godot::prelude::*;

use super::SpriteSettings;

/// What a swarm's texture comes to, once any atlas has been looked through.
#[derive(Clone, Copy, PartialEq)]
pub struct TextureRegion {
    pub texture: Rid,
    pub has_normal_map: bool,
    /// The sprite sheet's columns and rows.
    pub grid: Vector2i,
    /// The whole sheet, with any margin, in the coordinates of `texture`.
    sheet_uv: Rect2,
    /// The share of the sheet that is not an atlas's empty margin.
    content: Rect2,
    /// Of one frame, in pixels.
    size: Vector2,
    scale: f32,
}

impl TextureRegion {
    /// The size of one frame, in the coordinates of `texture`.
    pub fn frame_uv(&self) -> Vector2 {
        self.sheet_uv.size / self.grid.to_vector2()
    }
}

#[derive(Default)]
pub struct Quad {
    mesh: Option<Gd<ArrayMesh>>,
    /// The corners and texture coordinates that the mesh has.
    shape: Option<[Rect2; 2]>,
    disc: Option<Gd<Texture2D>>,
    /// A texture that is known to be neither an atlas nor a `CanvasTexture`. Casts are slow.
    plain: Option<InstanceId>,
}

impl Quad {
    pub fn region(&mut self, sprite: &SpriteSettings, settings: &SwarmSettings) -> TextureRegion {
        let mut texture = match &sprite.texture {
            Some(texture) => texture.clone(),
            None => self.disc.get_or_insert_with(disc).clone(),
        };
        let size = texture.get_size();
        let mut sheet = Rect2::new(Vector2::ZERO, size);
        let mut content = sheet;
        let mut whole = sheet;
        let is_plain = self.plain == Some(texture.instance_id_unchecked());
        while !is_plain
            && let Ok(cut) = texture.clone().try_cast::<AtlasTexture>()
            && let Some(atlas) = cut.get_atlas()
        {
            let margin = cut.get_margin();
            let region = Rect2::new(cut.get_region().position, cut.get_size() - margin.size);
            sheet.position += region.position - margin.position;
            content.position += region.position - margin.position;
            content = content.intersect(region).unwrap_or_default();
            whole.size = atlas.get_size();
            texture = atlas;
        }
        let lit = (!is_plain)
            .then(|| texture.clone().try_cast::<CanvasTexture>().ok())
            .flatten();
        if !is_plain && lit.is_none() && !texture.is_class("AtlasTexture") {
            self.plain = Some(texture.instance_id_unchecked());
        }
        TextureRegion {
            texture: texture.get_rid(),
            has_normal_map: lit.is_some_and(|lit| lit.get_normal_texture().is_some()),
            grid: sprite.grid(),
            sheet_uv: share(sheet, whole),
            content: share(content, sheet),
            size: match sprite.texture {
                Some(_) => size / sprite.grid().to_vector2(),
                None => 2.0 * Vector2::new(settings.radius + settings.half_axis(), settings.radius),
            },
            scale: sprite.texture_scale,
        }
    }

    /// Returns the mesh if it has changed. It shows a sheet's first frame, or all of the sheet if
    /// the user's shader is to cut it.
    pub fn reshape(
        &mut self,
        region: &TextureRegion,
        shader_cuts_sheet: bool,
        snaps: bool,
    ) -> Option<Rid> {
        let mut corner = -region.size / 2.0;
        if snaps {
            corner = (corner + Vector2::splat(0.5)).floor();
        }
        let mut shape = [
            Rect2::new(corner * region.scale, region.size * region.scale),
            region.sheet_uv,
        ];
        if region.grid == Vector2i::ONE {
            shape = shape.map(|whole| part(whole, region.content));
        } else if !shader_cuts_sheet {
            shape[1].size = region.frame_uv();
        }
        if self.shape.replace(shape) == Some(shape) {
            return None;
        }

        let corners = [(0.0, 0.0), (1.0, 0.0), (0.0, 1.0), (1.0, 1.0)].map(Vector2::from_tuple);
        let mut arrays = VarArray::new();
        arrays.resize(ArrayType::MAX.to_index(), &Variant::nil());
        for (array, rect) in [ArrayType::VERTEX, ArrayType::TEX_UV]
            .into_iter()
            .zip(shape)
        {
            let points = corners.map(|corner| rect.position + corner * rect.size);
            let points = PackedVector2Array::from(points);
            arrays.set(array.to_index(), &points.to_variant());
        }
        let mesh = self.mesh.get_or_insert_with(ArrayMesh::new_gd);
        mesh.clear_surfaces();
        mesh.add_surface_from_arrays(PrimitiveType::TRIANGLE_STRIP, &arrays);
        Some(mesh.get_rid())
    }
}

/// `part` in coordinates that run from 0 to 1 across `whole`.
fn share(part: Rect2, whole: Rect2) -> Rect2 {
    // A texture with no image has no size.
    let size = whole.size.coord_max(Vector2::splat(f32::MIN_POSITIVE));
    Rect2::new((part.position - whole.position) / size, part.size / size)
}

/// The inverse of [`share`].
fn part(whole: Rect2, share: Rect2) -> Rect2 {
    let position = whole.position + share.position * whole.size;
    Rect2::new(position, share.size * whole.size)
}

/// A white disc, for a swarm that has no texture.
fn disc() -> Gd<Texture2D> {
    let mut edge = Gradient::new_gd();
    edge.set_offsets(&[0.93, 1.0].into());
    edge.set_colors(&[Color::WHITE, Color::TRANSPARENT_WHITE].into());
    let mut disc = GradientTexture2D::new_gd();
    disc.set_gradient(&edge);
    disc.set_fill(Fill::RADIAL);
    disc.set_fill_from(Vector2::splat(0.5));
    disc.set_fill_to(Vector2::new(1.0, 0.5));
    // Otherwise it is painted only after this frame.
    disc.get_image();
    disc.upcast()
}
