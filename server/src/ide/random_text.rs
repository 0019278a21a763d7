//! This module writes random tokens with non-ASCII text in every grammar, since edited fixtures stay too close to valid
//! ASCII.

/// Each frame is a file's name and a text with findings. Tokens go where `§` stands, and at one more place.
const FRAMES: &[(&str, &str)] = &[
    ("a.yaml", "apiVersion: v1\nkind: Pod\nmetadata:\n  annotations:\n    pulumi.com/waitFor: §"),
    (
        "a.yaml",
        "apiVersion: v1\nkind: Secret\nmetadata:\n  annotations:\n    pulumi.com/waitFor: '§'\n§data:\n  k: §\n",
    ),
    ("a.yaml", "kind: Job\nannotations: {helm.sh/hook: \"§\", argocd.argoproj.io/sync-options: §}\n"),
    ("a.yaml", "steps:\n- run: |\n    kubectl wait pod/a --timeout=5§\n- command: [kubectl, wait, §]\n"),
    ("templates/a.yaml", "kind: Job\nmetadata:\n  annotations:\n    {{§}}\n    pulumi.com/skipAwait: §\n"),
    (
        "kustomization.yaml",
        "patches:\n- patch: |\n    metadata:\n      annotations:\n        pulumi.com/waitFor: §\n§",
    ),
    ("a.json", "{\"kind\": \"Pod\", \"metadata\": {\"annotations\": {\"pulumi.com/waitFor\": \"§\"§}}}"),
    (
        "Pulumi.yaml",
        "resources:\n  a:\n    type: aws:rds:Instance\n    properties: {passwordWo: §}\n    options:\n      customTimeouts:\n        create: §",
    ),
    (
        "a.ts",
        "import * as k from '@pulumi/kubernetes';\n§\nnew k.core.v1.Pod('a', {metadata: {annotations: {'pulumi.com/waitFor': `§`}}});",
    ),
    (
        "a.js",
        "const k = require('@pulumi/kubernetes');\nnew k.core.v1.Secret('a', {data: {k: §}}, {customTimeouts: {create: '§'}});",
    ),
    (
        "a.py",
        "import pulumi_kubernetes as k\n§\nk.core.v1.Pod('a', metadata={'annotations': {'pulumi.com/waitFor': f'§'}})",
    ),
    (
        "a.go",
        "package a\nimport v1 \"github.com/pulumi/pulumi-kubernetes/sdk/v4/go/kubernetes/core/v1\"\nfunc f() {§\nv1.NewPod(c, \"a\", &v1.A{Metadata: m.A{Annotations: map[string]string{\"pulumi.com/waitFor\": \"§\"}}})\n}",
    ),
    (
        "a.cs",
        "using Pulumi.Kubernetes.Core.V1;\n§\nnew Pod(\"a\", new() { Metadata = new() { Annotations = { { \"pulumi.com/waitFor\", $\"§\" } } } });",
    ),
    (
        "A.java",
        "import com.pulumi.kubernetes.core.v1.Pod;\nclass A {§ Object a = new Pod(\"a\", W.builder().metadata(M.builder().annotations(Map.of(\"pulumi.com/waitFor\", \"§\")).build()).build()); }",
    ),
    (
        "a.tf",
        "resource \"aws_db_instance\" \"a\" {\n  password_wo = \"§\"\n  timeouts {\n    create = \"§\"\n  }\n§}\n",
    ),
    (
        "a.tf",
        "resource \"kubernetes_manifest\" \"a\" {\n  manifest = yamldecode(<<E\nkind: Pod§\nE\n)\n  wait {\n    fields = { \"status.§\" = \"§\" }\n  }\n}\n",
    ),
    (
        "a.k",
        "_a = §\nitems = [{\n apiVersion = 'v1'\n kind = 'Secret'\n metadata.annotations: {'krm.kcl.dev/ready' = '§'}\n data.k = §}]",
    ),
    (
        "a.yaml",
        "apiVersion: kubernetes.crossplane.io/v1alpha2\nkind: Object\nspec:\n  forProvider:\n    manifest: {apiVersion: v1, kind: Pod}\n  readiness:\n    celQuery: |\n      object.status.§.all(c, c.§)",
    ),
    ("a.tf", "locals {\n  a = [for b in var.c : \"%{if b§}${b.§}%{endif}\" if §]\n  d = { § = f(§) }\n}\n"),
    (
        "a.yaml",
        "apiVersion: apiextensions.k8s.io/v1\nkind: CustomResourceDefinition\nspec:\n  versions:\n  - schema:\n      openAPIV3Schema:\n        a: §\n§metadata:\n  annotations: {helm.sh/hook: §}\n",
    ),
    (
        "templates/a.yaml",
        "{{ define \"a§\" }}envFrom: [{secretRef: {name: §}}]{{ end }}\napiVersion: v1\nkind: Pod\nmetadata:\n  name: {{ § }}\n  annotations: {helm.sh/hook: pre-install}\nspec:\n  containers:\n  - {{ include \"a§\" . }}\n",
    ),
    (
        "a.yaml",
        "apiVersion: kustomize.toolkit.fluxcd.io/v1\nkind: Kustomization\nmetadata: {name: §}\nspec:\n  path: §\n  timeout: §\n  dependsOn: [{name: §}]\n  healthChecks: [{kind: §}]\n",
    ),
    ("a.tf.json", "{\"resource\": {\"aws_db_instance\": {\"a\": {\"password_wo\": \"${§}\"§}}}}"),
    ("a.sh", "§\nkubectl wait pod/a --for=§ --timeout=5\n§"),
    ("a.sh", "sh -c 'kubectl wait secret/a --for=jsonpath={.data§ --timeout=5'; echo {§"),
    ("Makefile", "a:\n\t§kubectl rollout status job/a§\n§"),
    ("Dockerfile", "FROM a\n§\nRUN kubectl wait pod/a --for=condition=§ --timeout=5\n§"),
    ("a.md", "§\n```sh\n§kubectl wait pod/a --timeout=5 --for=§\n```\n"),
];

/// These characters take two, three or four bytes. They are letters, spaces, line breaks and marks, and some change
/// length with their case.
const NON_ASCII: &[&str] = &[
    "é",
    "état",
    "İ",
    "ß",
    "\u{212a}",
    "日",
    "٣",
    "😀",
    "\u{f0001}",
    "\u{10ffff}",
    "\u{301}",
    "\u{85}",
    "\u{a0}",
    "\u{2028}",
    "\u{3000}",
    "\u{feff}",
];

/// These tokens are the signs and words of all the grammars.
const ASCII: &[&str] = &[
    "\"",
    "'",
    "`",
    "\"\"\"",
    "\\",
    "\\\n",
    "\\u00",
    "\\u00e9",
    "\\x",
    "\n",
    "\n  ",
    "\n    ",
    "\n      ",
    "\r\n",
    "\r",
    " ",
    "\t",
    "\0",
    ":",
    ": ",
    ",",
    ";",
    "-",
    "- ",
    "#",
    " # ",
    "//",
    "/*",
    "{",
    "}",
    "[",
    "]",
    "(",
    ")",
    "{{",
    "}}",
    "{{-",
    "${",
    "$(",
    "$",
    "%{",
    "$\"",
    "<<",
    "<<E\n",
    "\nE\n",
    "<",
    ">",
    "=",
    "==",
    "!",
    "?",
    "@",
    ".",
    "..",
    "*",
    "&",
    "&a ",
    "*a",
    "|",
    "|\n",
    "+",
    "---\n",
    "```",
    "a",
    "1",
    "5m",
    "true",
    "null",
    "if ",
    "--",
    "[?(@.",
    "jsonpath=",
    "jsonpath={.status.",
    "condition=",
    "pulumi.com/",
    "pulumi.com/skipAwait",
    "# iac-ls: ignore[",
];

pub struct RandomText {
    pub name: &'static str,
    pub text: String,
    /// The cursor is at the end of one of the runs of tokens.
    pub cursor: usize,
}

impl RandomText {
    /// Builds a text from any bytes, so that both `proptest` and a fuzzer can make and shrink the choices.
    pub fn from_choices(choices: &[u8]) -> Self {
        let mut choices = choices.iter().map(|&byte| usize::from(byte));
        let mut choose = |count: usize| choices.next().unwrap_or(0) % count;
        let (name, frame) = FRAMES[choose(FRAMES.len())];
        let mut frame = frame.to_owned();
        frame.insert(frame.floor_char_boundary(choose(frame.len())), '§');
        let (mut text, mut cursors) = (String::new(), Vec::new());
        for piece in frame.split_inclusive('§') {
            text.push_str(piece.trim_end_matches('§'));
            for _ in 0..if piece.ends_with('§') { choose(8).saturating_sub(2) } else { 0 } {
                let tokens = if choose(3) == 0 { NON_ASCII } else { ASCII };
                text.push_str(tokens[choose(tokens.len())]);
            }
            cursors.push(text.len());
        }
        Self { name, text, cursor: cursors[choose(cursors.len())] }
    }
}
