mod edits;
mod factories;
mod languages;
mod never_ready;
mod not_awaited;
mod order;
mod programs;
mod references;
