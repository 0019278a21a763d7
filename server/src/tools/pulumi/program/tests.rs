mod forms;
mod other_uses;
mod scenarios;
