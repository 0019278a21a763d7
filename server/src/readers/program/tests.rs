mod forms;
mod scenarios;
