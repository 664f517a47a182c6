mod archive;
mod collecting;
mod entry_points;
mod notebooks;
mod support;
