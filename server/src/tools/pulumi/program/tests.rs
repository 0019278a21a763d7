mod followed;
mod forms;
mod helm;
mod imports;
mod options;
mod other_uses;
mod scenarios;
mod transforms;
