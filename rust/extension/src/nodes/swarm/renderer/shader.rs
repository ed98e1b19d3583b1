//! Adds to a shader's code what the engine does for a sprite, but not for a MultiMesh's instances.
//!
//! It shows one frame of a sheet. And it turns normals with the member, where the engine turns them
//! only with the whole canvas item (Godot 4.6, `canvas.glsl`, under `if (normal_used)`).

use std::ops::Range;

use godot::classes::ResourceLoader;
use godot::classes::canvas_item_material::{BlendMode, LightMode};
use godot::prelude::*;

/// The uniform for the sheet's columns and rows.
pub const GRID: &str = "swarm_grid";
/// The uniform for the size of a frame, in texture coordinates.
pub const FRAME_UV: &str = "swarm_frame_uv";

const DECLARATIONS: &str =
    "uniform ivec2 swarm_grid; uniform vec2 swarm_frame_uv; varying flat vec2 swarm_axis;";
const PICK_FRAME: &str = "int swarm_frame = int(INSTANCE_CUSTOM.z * float(swarm_grid.x * swarm_grid.y)); \
    UV += vec2(ivec2(swarm_frame % swarm_grid.x, swarm_frame / swarm_grid.x)) * swarm_frame_uv;";
const PASS_AXIS: &str = "swarm_axis = normalize(MODEL_MATRIX[0].xy);";
const TURN_NORMAL: &str =
    "NORMAL.xy = NORMAL.x * swarm_axis + NORMAL.y * vec2(-swarm_axis.y, swarm_axis.x);";
/// A normal map runs from 0 to 1, with y up.
const TURN_NORMAL_MAP: &str = "NORMAL_MAP.xy = 0.5 + (NORMAL_MAP.x - 0.5) * vec2(swarm_axis.x, -swarm_axis.y) \
    + (NORMAL_MAP.y - 0.5) * swarm_axis.yx;";

/// What the swarm's own material is made of.
#[derive(PartialEq)]
pub enum ShaderSource {
    /// A `CanvasItemMaterial`'s modes, or no material.
    Modes(Option<(BlendMode, LightMode)>),
    /// With the path that it is included from.
    Code(GString, GString),
}

#[derive(Clone, Copy, PartialEq)]
pub struct ShaderNeeds {
    pub is_sheet: bool,
    pub has_normal_map: bool,
    pub turns: bool,
}

pub struct AmendedShader {
    /// `None` if the source will do as it is.
    pub code: Option<String>,
    /// The source reads the frame's number.
    pub cuts_sheet_itself: bool,
}

pub fn amend(source: &ShaderSource, needs: ShaderNeeds) -> AmendedShader {
    let code = match source {
        ShaderSource::Modes(modes) => plain_code(*modes),
        ShaderSource::Code(code, path) => with_includes(code, path, &mut Vec::new()),
    };
    let mentions = |name| find_word(&code, name).is_some();
    let cuts_sheet_itself = mentions("INSTANCE_CUSTOM");
    let turn = if !needs.turns {
        None
    } else if mentions("NORMAL_MAP") {
        Some(TURN_NORMAL_MAP)
    } else {
        (needs.has_normal_map || mentions("NORMAL")).then_some(TURN_NORMAL)
    };
    let pick = (needs.is_sheet && !cuts_sheet_itself).then_some(PICK_FRAME);
    let vertex: String = pick.into_iter().chain(turn.and(Some(PASS_AXIS))).collect();
    let is_needed = !vertex.is_empty();
    AmendedShader {
        code: is_needed.then(|| spliced(code, &vertex, turn)).flatten(),
        cuts_sheet_itself,
    }
}

/// `None` for code that would not compile anyway.
fn spliced(mut code: String, vertex_start: &str, fragment_end: Option<&str>) -> Option<String> {
    add_to_function(&mut code, "vertex", vertex_start, "")?;
    if let Some(fragment_end) = fragment_end {
        add_to_function(&mut code, "fragment", "", fragment_end)?;
    }
    let shader_type = find_word(&code, "shader_type")?;
    let after = shader_type + code[shader_type..].find(';')? + 1;
    code.insert_str(after, DECLARATIONS);
    Some(code)
}

fn plain_code(modes: Option<(BlendMode, LightMode)>) -> String {
    let (blend, light) = modes.unwrap_or((BlendMode::MIX, LightMode::NORMAL));
    let blend = match blend {
        BlendMode::ADD => "add",
        BlendMode::SUB => "sub",
        BlendMode::MUL => "mul",
        BlendMode::PREMULT_ALPHA => "premul_alpha",
        _ => "mix",
    };
    let light = match light {
        LightMode::UNSHADED => ", unshaded",
        LightMode::LIGHT_ONLY => ", light_only",
        _ => "",
    };
    format!("shader_type canvas_item; render_mode blend_{blend}{light};")
}

/// Puts code at the start and at the end of `void name()`. The preprocessor may keep any one of its
/// definitions or none, so each gets the code, and one more is added in case none is kept.
fn add_to_function(code: &mut String, name: &str, start: &str, end: &str) -> Option<()> {
    let is_definition = |&at: &usize| code[..at].trim_end().ends_with("void");
    let definitions: Vec<_> = words(code, name).filter(is_definition).collect();
    for at in definitions.into_iter().rev() {
        let body = body_after(code, at)?;
        code.insert_str(body.end, end);
        code.insert_str(body.start, &format!("\n#define swarm_has_{name}\n{start}"));
    }
    code.push_str(&format!(
        "\n#ifndef swarm_has_{name}\nvoid {name}() {{ {start} {end} }}\n#endif\n"
    ));
    Some(())
}

/// What lies between the next brace and its partner.
fn body_after(code: &str, at: usize) -> Option<Range<usize>> {
    let start = at + code[at..].find('{')? + 1;
    let mut depth = 1;
    let length = code[start..].find(|letter| {
        depth += i32::from(letter == '{') - i32::from(letter == '}');
        depth == 0
    })?;
    Some(start..start + length)
}

fn find_word(code: &str, word: &str) -> Option<usize> {
    words(code, word).next()
}

/// Where `word` occurs as a whole name.
fn words(code: &str, word: &str) -> impl Iterator<Item = usize> {
    let joins = |letter: char| letter.is_alphanumeric() || letter == '_';
    let places = code.match_indices(word).map(|(at, _)| at);
    places.filter(move |&at| {
        !code[..at].ends_with(joins) && !code[at + word.len()..].starts_with(joins)
    })
}

/// `code` without comments, and with the text of each file that it includes, which counts once, as
/// in the engine. `open` lists the files that lead to this one.
fn with_includes(code: &GString, path: &GString, open: &mut Vec<GString>) -> String {
    let code = without_comments(&code.to_string());
    let lines = code.lines().map(|line| match included_by(line, path) {
        Some(file) if !open.contains(&file.get_path()) => {
            let (path, guard) = (
                file.get_path(),
                format!("swarm_file_{}", file.get_path().hash_u32()),
            );
            open.push(path.clone());
            let text = with_includes(&file.get("code").stringify(), &path, open);
            open.pop();
            format!("#ifndef {guard}\n#define {guard}\n{text}\n#endif")
        }
        _ => line.into(),
    });
    lines.collect::<Vec<_>>().join("\n")
}

/// The `ShaderInclude` that a line of the file at `path` names, if there is one.
fn included_by(line: &str, path: &GString) -> Option<Gd<Resource>> {
    let quoted = line.trim().strip_prefix("#include")?;
    let mut name = GString::from(quoted.trim().trim_matches('"'));
    if name.is_relative_path() {
        name = path.get_base_dir().path_join(&name);
    }
    let mut loader = ResourceLoader::singleton();
    loader.exists(&name).then(|| loader.load(&name))?
}

fn without_comments(mut code: &str) -> String {
    let mut kept = String::new();
    // A path in quotes has two slashes.
    while let Some(at) = ["//", "/*", "\""]
        .iter()
        .filter_map(|it| code.find(it))
        .min()
    {
        kept.push_str(&code[..at]);
        let (start, end) = match code.as_bytes()[at..] {
            [b'"', ..] => ("\"", "\""),
            [_, b'/', ..] => ("//", "\n"),
            _ => ("/*", "*/"),
        };
        let rest = &code[at + start.len()..];
        let (inside, rest) = rest.split_once(end).unwrap_or((rest, ""));
        match start {
            "//" => kept.push('\n'),
            "/*" => kept.push(' '),
            _ => kept.extend([start, inside, end]),
        }
        code = rest;
    }
    kept + code
}
