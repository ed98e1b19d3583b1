//! `ShotPredictor` and `ShotPath`.

#[path = "../common/mod.rs"]
mod common;
mod drawing;
mod identity;
mod importer;
mod large_polygons;
mod node;
mod objects;
mod own;
mod parameters;
mod rounding;
mod scene_query;
mod seen;
mod space_query;
mod tiles;

pub struct Dim2;
