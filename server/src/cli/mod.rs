//! The command line runs the engine, applies fixes, and writes reports.

mod check;
mod check_arguments;
mod check_file;
mod deployments;
mod eval;
mod explain;
mod live_input;
mod output;
mod patch;
mod progress;
mod report;
mod waits;
mod why;
mod write;

use std::io::{ErrorKind, Write};
use std::process::ExitCode;

use anyhow::Result;
use clap::{CommandFactory, Parser, Subcommand};
use output::{COULD_NOT_RUN, complain};
use tracing::level_filters::LevelFilter;

use crate::limits;

#[derive(Parser)]
#[command(name = "iac-ls", version, about)]
struct Arguments {
    #[command(subcommand)]
    command: Command,
}

#[derive(Subcommand)]
enum Command {
    /// Check files and folders. Exits 0 if they are clean, 1 on a warning or error, 2 if it could not run
    Check(check_arguments::CheckArguments),
    /// Try a waitFor expression on an object. Exits 0 if it holds, 1 if not, 2 on an error
    Eval(eval::EvalArguments),
    /// Show the order of each deployment, what its tool waits for, and for how long
    Waits(waits::WaitsArguments),
    /// Say why live objects are not ready. Exits 0 if every wait holds, 1 if not, 2 on an error
    Why(why::WhyArguments),
    /// Explain a rule, or list them all
    Explain { rule: Option<String> },
    /// Print the completion script for a shell
    Completions { shell: clap_complete::Shell },
    /// Run the language server on standard input and output
    Serve {
        /// Accepted for the clients that pass it
        #[arg(long)]
        stdio: bool,
    },
}

/// Runs `iac-ls` with the arguments of this process.
pub fn run() -> ExitCode {
    // The default message of a panic may quote the user's text, and so a secret.
    std::panic::set_hook(Box::new(|panic| {
        eprintln!("iac-ls: panicked at {}", panic.location().map(ToString::to_string).unwrap_or_default())
    }));
    let command = Arguments::parse().command;
    let worker = std::thread::Builder::new().stack_size(limits::STACK_BYTES).spawn(|| execute(command));
    ExitCode::from(match worker.map(std::thread::JoinHandle::join) {
        Ok(Ok(Ok(code))) => code,
        Ok(Ok(Err(error))) => {
            // A reader such as `head` may stop listening.
            if error
                .downcast_ref::<std::io::Error>()
                .is_none_or(|error| error.kind() != ErrorKind::BrokenPipe)
            {
                complain(&format!("{error:#}"));
            }
            COULD_NOT_RUN
        }
        Ok(Err(_panic)) => COULD_NOT_RUN,
        Err(error) => {
            complain(&format!("cannot start a thread: {error}"));
            COULD_NOT_RUN
        }
    })
}

fn execute(command: Command) -> Result<u8> {
    if !matches!(command, Command::Serve { .. }) {
        crate::log::start(LevelFilter::WARN, |_, line| complain(line));
    }
    match command {
        Command::Check(arguments) => check::run(&arguments),
        Command::Eval(arguments) => eval::run(&arguments),
        Command::Waits(arguments) => waits::run(&arguments),
        Command::Why(arguments) => why::run(&arguments),
        Command::Explain { rule } => explain::run(rule.as_deref()).map(|()| 0),
        Command::Completions { shell } => {
            let mut script = Vec::new();
            clap_complete::generate(shell, &mut Arguments::command(), "iac-ls", &mut script);
            Ok(std::io::stdout().write_all(&script).map(|()| 0)?)
        }
        Command::Serve { stdio: _ } => Ok(crate::lsp::serve()),
    }
}
