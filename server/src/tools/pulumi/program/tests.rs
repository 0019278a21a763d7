mod forms;
mod helm;
mod other_uses;
mod scenarios;
