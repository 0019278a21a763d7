//! Lists the flags of kubectl 1.34, each with its short form if it has one.

pub struct Flag {
    pub name: &'static str,
    pub short: Option<char>,
    pub takes_value: bool,
}

const fn valued(name: &'static str) -> Flag {
    Flag { name, short: None, takes_value: true }
}

const fn switch(name: &'static str) -> Flag {
    Flag { name, short: None, takes_value: false }
}

const fn short(letter: char, flag: Flag) -> Flag {
    Flag { short: Some(letter), ..flag }
}

/// Both `wait` and `rollout status` have these flags.
pub const COMMON: &[Flag] = &[
    valued("--timeout"),
    short('l', valued("--selector")),
    short('n', valued("--namespace")),
    short('f', valued("--filename")),
    short('R', switch("--recursive")),
    short('h', switch("--help")),
    short('s', valued("--server")),
    short('v', valued("--v")),
    valued("--as"),
    valued("--as-group"),
    valued("--as-uid"),
    valued("--cache-dir"),
    valued("--certificate-authority"),
    valued("--client-certificate"),
    valued("--client-key"),
    valued("--cluster"),
    valued("--context"),
    valued("--kubeconfig"),
    valued("--kuberc"),
    valued("--log-flush-frequency"),
    valued("--loglevel"),
    valued("--password"),
    valued("--profile"),
    valued("--profile-output"),
    valued("--request-timeout"),
    valued("--tls-server-name"),
    valued("--token"),
    valued("--user"),
    valued("--username"),
    valued("--vmodule"),
    switch("--disable-compression"),
    switch("--insecure-skip-tls-verify"),
    switch("--match-server-version"),
    switch("--warnings-as-errors"),
];

pub const WAIT: &[Flag] = &[
    valued("--for"),
    switch("--all"),
    short('A', switch("--all-namespaces")),
    valued("--field-selector"),
    short('o', valued("--output")),
    valued("--template"),
    switch("--allow-missing-template-keys"),
    switch("--local"),
    switch("--show-managed-fields"),
];

pub const ROLLOUT_STATUS: &[Flag] =
    &[short('w', switch("--watch")), short('k', valued("--kustomize")), valued("--revision")];

/// People write these flags, and neither command has them.
pub const MISTAKEN: [&str; 6] = ["--ignore-not-found", "--wait", "--condition", "--label", "--labels", "-t"];
