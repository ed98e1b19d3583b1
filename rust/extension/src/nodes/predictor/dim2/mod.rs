//! `ShotPredictor` and `ShotPath`.

mod character;
mod dimension;
mod drawing;
mod identity;
mod importer;
mod large_polygons;
mod node;
mod objects;
mod parameters;
mod scene_query;
mod seen;
mod space_query;
mod tiles;

pub use dimension::Dim2;
