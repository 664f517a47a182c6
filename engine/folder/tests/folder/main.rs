mod archive;
mod collecting;
mod notebooks;
mod support;
