"""Builds inputs of any size, for measuring growth. Each shape takes a count, and returns texts by path."""

import json


def repeat(text, count, between=""):
    """Repeats `text`, with the number of the copy for each `@@`, and the next number for each `@+`."""
    return between.join(text.replace("@@", str(n)).replace("@+", str(n + 1)) for n in range(count))


def files(texts, count):
    return {
        path.replace("@@", str(n)): text.replace("@@", str(n)) for n in range(count) for path, text in texts.items()
    }


def indented(text, spaces):
    return text.replace("\n", "\n" + " " * spaces).rstrip(" ")


def deployment(value='"true"'):
    return f"apiVersion: apps/v1\nkind: Deployment\nmetadata:\n  name: d@@\n  annotations:\n    {FORCE}: {value}\n"


def as_list(item, count):
    return "apiVersion: v1\nkind: List\nitems:\n" + repeat("- " + indented(item, 2), count)


def json_list(value, count, indent=None, **others):
    item = {"apiVersion": "apps/v1", "kind": "Deployment", "metadata": {"annotations": {FORCE: value}}}
    whole = {"apiVersion": "v1", **others, "kind": "List", "items": [item] * count}
    return json.dumps(whole, indent=indent, ensure_ascii=False)


def typescript(wait):
    return f'new k8s.apps.v1.Deployment("d@@", {{ metadata: {{ annotations: {{ "{WAIT}": {wait} }} }} }});\n'


def database(value, version="  password_wo_version = 1\n"):
    return f'resource "aws_db_instance" "d@@" {{\n  password_wo = {value}\n{version}}}\n'


def npm_lock(packages, members=0):
    other = {"version": "1.0.0", "resolved": "x" * 80, "integrity": "y" * 90}
    locked = {"": json.loads(PACKAGE_JSON), "node_modules/@pulumi/kubernetes": {"version": "4.17.1"}}
    locked |= {f"node_modules/x{n}": other for n in range(packages)}
    locked |= {f"p/m{n}": json.loads(MEMBER_JSON) for n in range(members)}
    return json.dumps({"lockfileVersion": 3, "packages": locked}, indent=1)


FORCE = "pulumi.com/patchForce"
WAIT = "pulumi.com/waitFor"
BAD = '"jsonpath=.status.readyReplicas"'
IGNORE = " # iac-ls: ignore[annotation-not-string]"
IMPORT = 'import * as k8s from "@pulumi/kubernetes";\n'
SOUND_PROGRAM = IMPORT + typescript('"condition=Available"')
MEMBER_JSON = '{"dependencies": {"@pulumi/kubernetes": "^4"}}'
PACKAGE_JSON = '{"dependencies": {"@pulumi/kubernetes": "^4"}, "workspaces": ["p/*"]}'
PYTHON_IMPORT = "import pulumi_kubernetes as k8s\n"
PYTHON = f'k8s.apps.v1.Deployment("d@@", metadata={{"annotations": {{"{WAIT}": {BAD}}}}})\n'
GO_START = """package main
import (
 appsv1 "github.com/pulumi/pulumi-kubernetes/sdk/v4/go/kubernetes/apps/v1"
 metav1 "github.com/pulumi/pulumi-kubernetes/sdk/v4/go/kubernetes/meta/v1"
 "github.com/pulumi/pulumi/sdk/v3/go/pulumi"
)
func f(ctx *pulumi.Context) {
"""
GO = (
    '_, err = appsv1.NewDeployment(ctx, "d@@", &appsv1.DeploymentArgs{Metadata: &metav1.ObjectMetaArgs{'
    f'Annotations: pulumi.StringMap{{"{WAIT}": pulumi.String({BAD})}}}}}})\n'
)
CSHARP = (
    'new Deployment("d@@", new() { Metadata = new ObjectMetaArgs { '
    f'Annotations = {{ {{ "{WAIT}", {BAD} }} }} }} }});\n'
)
JAVA = (
    'new Deployment("d@@", DeploymentArgs.builder().metadata(ObjectMetaArgs.builder()'
    f'.annotations(Map.of("{WAIT}", {BAD})).build()).build());\n'
)
PULUMI_YAML = f"""  r@@:
    type: kubernetes:apps/v1:Deployment
    properties:
      metadata:
        annotations:
          {WAIT}: ${{v@@}}
"""
CRD = """apiVersion: apiextensions.k8s.io/v1
kind: CustomResourceDefinition
metadata:
  name: k@@s.ex.io
spec:
  group: ex.io
  names: {kind: K@@, plural: k@@s}
  versions:
  - name: v1
    schema:
      openAPIV3Schema:
        type: object
        properties:
          status:
            type: object
            properties:
""" + repeat("              f@@: {type: string}\n", 30)
CUSTOM = (
    f"apiVersion: ex.io/v1\nkind: K@@\nmetadata:\n  name: a\n  annotations:\n    {WAIT}: jsonpath={{.status.zzz}}\n"
)
KUBECTL = "kubectl wait deploy/d@@ --for=condition=Ready --timeout=300\n"
IGNORED_KUBECTL = KUBECTL.replace("\n", " # iac-ls: ignore[timeout-duration]\n")
COMPOSITION = "apiVersion: apiextensions.crossplane.io/v1\nkind: Composition\nspec:\n  resources:\n"
COMPOSED = """  - name: r@@
    base: {apiVersion: apps/v1, kind: Deployment}
    readinessChecks:
    - {type: NonEmpty, fieldPath: status.readyReplica}
"""
KUBERNETES_MANIFEST = """resource "kubernetes_manifest" "m@@" {
  manifest = { apiVersion = "apps/v1", kind = "Deployment" }
  wait {
    fields = { "status.readyReplica" = "1" }
  }
}
"""
STORED_PASSWORD = 'resource "aws_db_instance" "d@@" {\n  password = VALUE\n}\n'
FROM_VARIABLE = 'variable "p@@" {}\n' + STORED_PASSWORD.replace("VALUE", "var.p@@")
GENERATED = """resource "random_password" "p@@" {
  length = 20
}
resource "aws_secretsmanager_secret_version" "s@@" {
  secret_id     = "s@@"
  secret_string = random_password.p@@.result
}
""" + STORED_PASSWORD.replace("VALUE", "random_password.p@@.result")
HOOK = "apiVersion: batch/v1\nkind: Job\nmetadata:\n  name: j@@\n  annotations:\n    helm.sh/hook: pre-instal\n"
RELEASE = "apiVersion: helm.toolkit.fluxcd.io/v2\nkind: HelmRelease\nmetadata:\n  name: r@@\nspec:\n  interval: 1d\n"

MANIFESTS = {
    "docs_clean": lambda n: {"a.yaml": repeat(deployment(), n, "---\n")},
    "docs_bad": lambda n: {"a.yaml": repeat(deployment("true"), n, "---\n")},
    "list_bad": lambda n: {"a.yaml": as_list(deployment("true"), n)},
    "minjson_clean": lambda n: {"a.json": json_list("true", n)},
    "minjson_bad": lambda n: {"a.json": json_list(True, n)},
    "minjson_bad_utf8": lambda n: {"a.json": json_list(True, n, é=1)},
    "json_bad": lambda n: {"a.json": json_list(True, n, indent=2)},
    "one_map": lambda n: {"a.yaml": deployment() + repeat("    pulumi.com/x@@: a\n", n)},
    "ignores_used": lambda n: {"a.yaml": repeat(deployment("true" + IGNORE), n, "---\n")},
    "ignores_list": lambda n: {"a.yaml": as_list(deployment("true" + IGNORE), n)},
    "ignores_unused": lambda n: {"a.yaml": as_list(deployment('"true"' + IGNORE), n)},
    "helm": lambda n: {
        "Chart.yaml": "name: a\n",
        "templates/a.yaml": deployment("true")
        + "data:\n"
        + repeat("  {{- if .Values.a@@ }}\n  k@@: {{ .Values.a@@ }}\n  {{- end }}\n", n),
    },
    "broken_lines": lambda n: {"a.yaml": deployment("true") + "data:\n" + repeat("  k@@: a: b\n", n)},
    "anchors": lambda n: {
        "a.yaml": as_list(f"metadata: {{annotations: &a {{{FORCE}: true}}}}\n", 1)
        + repeat("- {apiVersion: v1, kind: Pod, metadata: {name: p@@, annotations: *a}}\n", n)
    },
    "kustomize": lambda n: {
        "kustomization.yaml": "patches:\n" + repeat("- patch: |\n    " + indented(deployment("true"), 4), n)
    },
    "hooks": lambda n: {"a.yaml": repeat(HOOK, n, "---\n")},
    "flux": lambda n: {"a.yaml": repeat(RELEASE, n, "---\n")},
    "composition": lambda n: {"a.yaml": COMPOSITION + repeat(COMPOSED, n)},
    "crds_files": lambda n: files({"crds/c@@.yaml": CRD}, n) | {"a.yaml": repeat(CUSTOM, n, "---\n")},
    "crds_onefile": lambda n: {"crds.yaml": repeat(CRD, n, "---\n"), "a.yaml": repeat(CUSTOM, n, "---\n")},
    "crds_list": lambda n: {"crds.yaml": as_list(CRD, n), "a.yaml": repeat(CUSTOM, n // 10, "---\n")},
}

PROGRAMS = {
    "pulumiyaml": lambda n: {
        "Pulumi.yaml": "name: a\nruntime: yaml\nvariables:\n"
        + repeat("  v@@: jsonpath=.status.replicas\n", n)
        + "resources:\n"
        + repeat(PULUMI_YAML, n)
    },
    "ts_bad": lambda n: {"a.ts": IMPORT + repeat(typescript(BAD), n)},
    "ts_consts": lambda n: {"a.ts": IMPORT + repeat(f"const c@@ = {BAD};\n" + typescript("c@@"), n)},
    "ts_shared": lambda n: {"a.ts": IMPORT + f"const c = {BAD};\n" + repeat(typescript("c"), n)},
    "ts_scopes": lambda n: {"a.ts": IMPORT + repeat(f"function f@@() {{ const c = {BAD};\n{typescript('c')}}}\n", n)},
    "ts_chain": lambda n: {
        "a.ts": IMPORT + f"const c0 = {BAD};\n" + repeat("const c@+ = c@@;\n", n) + typescript(f"c{n}")
    },
    "ts_assign": lambda n: {
        "a.ts": IMPORT
        + f'const a: any = {{"{FORCE}": true}};\n'
        + repeat('a["k@@"] = "v";\n', n)
        + 'new k8s.core.v1.Pod("p", {metadata: {annotations: a}});\n'
    },
    "ts_imports": lambda n: {
        "waits.ts": repeat(f"export const c@@ = {BAD};\n", n),
        "a.ts": IMPORT + 'import * as waits from "./waits";\n' + repeat(typescript("waits.c@@"), n),
    },
    "ts_ignores": lambda n: {"a.ts": IMPORT + repeat("// iac-ls: ignore[wait-for-syntax]\n" + typescript(BAD), n)},
    "py_bad": lambda n: {"a.py": PYTHON_IMPORT + repeat(PYTHON, n)},
    "go_bad": lambda n: {"a.go": GO_START + repeat(GO, n) + "}\n"},
    "cs_bad": lambda n: {"a.cs": "using Pulumi.Kubernetes.Apps.V1;\n" + repeat(CSHARP, n)},
    "java_bad": lambda n: {
        "A.java": "import com.pulumi.kubernetes.apps.v1.Deployment;\nclass A { void f() {\n" + repeat(JAVA, n) + "}}\n"
    },
}


def project(texts, count, shared=None):
    """A Pulumi project with `texts` once for each number, and the `shared` files once."""
    return {"Pulumi.yaml": "name: a\n"} | (shared or {}) | files(texts, count)


def python_file(wait, before):
    return PYTHON_IMPORT + before + PYTHON.replace(BAD, wait)


def typescript_file(wait, before):
    return IMPORT + before + typescript(wait)


def go_file(wait, before):
    return GO_START.replace("func f(", before + "func f@@(") + GO.replace(BAD, wait) + "}\n"


def csharp_file(wait, before):
    return f"using Pulumi.Kubernetes.Apps.V1;\nclass A@@ {{ {before}void F() {{\n{CSHARP.replace(BAD, wait)}}}}}\n"


def java_file(wait, before):
    start = "import com.pulumi.kubernetes.apps.v1.Deployment;\n"
    return f"{start}class A@@ {{ {before}void f() {{\n{JAVA.replace(BAD, wait)}}}}}\n"


TRANSFORMED = "App('a', opts=ResourceOptions(retain_on_delete=True, transforms=[lambda a: a.props['labels']]))\n"
HELM_VALUES = f'VALUES = {{"podAnnotations": {{"{FORCE}": "true"}}}}\nk8s.helm.v3.Release("r", values=VALUES)\n'

# Each file with a resource uses one wrong constant.
PROJECTS = {
    "py_files": lambda n: project({"a@@.py": python_file("WAIT@@", f"WAIT@@ = {BAD}\n")}, n),
    "py_files_same_name": lambda n: project({"a@@.py": python_file("WAIT", f"WAIT = {BAD}\n")}, n),
    "py_files_helper": lambda n: project({"a@@.py": python_file("wait()", f"def wait():\n    return {BAD}\n")}, n),
    "py_files_imported": lambda n: project(
        {"a@@.py": python_file("WAIT", "from c@@ import WAIT\n"), "c@@.py": f"WAIT = {BAD}\n"}, n
    ),
    "py_files_one_constant": lambda n: project(
        {"a@@.py": python_file("WAIT", "from c import WAIT\n")}, n, {"c.py": repeat("C@@ = 1\n", n) + f"WAIT = {BAD}\n"}
    ),
    # The proof of each fix reads the shared module again, so this shape is a fifth of the usual size.
    "py_files_one_module": lambda n: project(
        {"a@@.py": python_file("WAIT@@", "from c import WAIT@@\n")},
        n // 5,
        {"c.py": repeat(f"WAIT@@ = {BAD}\n", n // 5)},
    ),
    "py_files_transforms": lambda n: project({"a@@.py": python_file("WAIT", f"WAIT = {BAD}\n{TRANSFORMED}")}, n),
    "py_files_helm": lambda n: project({"a@@.py": python_file("WAIT", f"WAIT = {BAD}\n{HELM_VALUES}")}, n),
    "ts_files": lambda n: project(
        {
            "a@@.ts": typescript_file("wait@@", 'import { wait@@ } from "./c@@";\n'),
            "c@@.ts": f"export const wait@@ = {BAD};\n",
        },
        n,
    ),
    "go_files": lambda n: project({"a@@.go": go_file("wait@@", f"const wait@@ = {BAD}\n")}, n),
    "cs_files": lambda n: project(
        {"A@@.cs": csharp_file("C@@.Wait", ""), "C@@.cs": f"class C@@ {{ public const string Wait = {BAD}; }}\n"},
        n,
        {"a.csproj": ""},
    ),
    "java_files": lambda n: project({"A@@.java": java_file("WAIT", f"static final String WAIT = {BAD}; ")}, n),
}

TERRAFORM = {
    "tf_bad": lambda n: {"a.tf": repeat(database("var.p", version=""), n)},
    "tf_eph": lambda n: {
        "a.tf": repeat(
            'resource "random_password" "p@@" {\n  length = 9\n}\n' + database("random_password.p@@.result"), n
        )
    },
    "tf_chain": lambda n: {
        "a.tf": "locals {\n  l0 = random_password.a.result\n"
        + repeat("  l@+ = local.l@@\n", n)
        + "}\n"
        + repeat(database("local.l@@"), n)
    },
    "tf_locals": lambda n: {
        "a.tf": "locals {\n"
        + repeat("  l@@ = random_password.a.result\n", n)
        + "}\n"
        + repeat(database("local.l@@"), n)
    },
    "tf_map": lambda n: {
        "a.tf": 'variable "p" {\n  ephemeral = true\n}\nlocals {\n  m = {\n'
        + repeat("    k@@ = var.p\n", n)
        + "  }\n}\n"
        + repeat('resource "aws_db_instance" "d@@" {\n  username = local.m.k@@\n}\n', n)
    },
    "tf_literals": lambda n: {"a.tf": repeat(database('"secret@@"', version=""), n)},
    "tf_ignores": lambda n: {"a.tf": repeat(database("var.p # iac-ls: ignore[write-only-version]", version=""), n)},
    "tf_files": lambda n: files(
        {"f@@.tf": 'variable "p@@" {}\nlocals {\n  l@@ = var.p@@\n}\n' + database("local.l@@")}, n
    ),
    "tf_reads": lambda n: {
        "a.tf": repeat(database("var.p") + 'output "o@@" {\n  value = aws_db_instance.d@@.password_wo\n}\n', n)
    },
    "tf_waits": lambda n: {"a.tf": repeat(KUBERNETES_MANIFEST, n)},
}

# Each has a fifth as many secrets as the count.
MIGRATIONS = {
    "tf_migrate_variables": lambda n: {"a.tf": repeat(FROM_VARIABLE, n // 5)},
    "tf_migrate_generated": lambda n: {"a.tf": repeat(GENERATED, n // 5)},
    "tf_migrate_files": lambda n: files({"f@@.tf": FROM_VARIABLE}, n // 5),
}

SHARED_SECRETS = {
    "tf_one_variable": lambda n: {"a.tf": 'variable "p" {}\n' + repeat(STORED_PASSWORD.replace("VALUE", "var.p"), n)},
}

COMMANDS = {
    "shell": lambda n: {"a.sh": repeat(KUBECTL, n)},
    "shell_ignores": lambda n: {"a.sh": repeat(IGNORED_KUBECTL, n)},
    "makefile": lambda n: {"Makefile": repeat("t@@:\n\t" + KUBECTL, n)},
    "dockerfile": lambda n: {"Dockerfile": "FROM a\n" + repeat("RUN " + KUBECTL, n)},
    "markdown": lambda n: {"a.md": repeat(f"Step @@:\n\n```sh\n{KUBECTL}```\n\n", n)},
    "workflow": lambda n: {"a.yaml": "jobs:\n  a:\n    steps:\n" + repeat("    - run: |\n        " + KUBECTL, n)},
    "workflow_ignores": lambda n: {"a.yaml": "steps:\n" + repeat("- run: |\n    " + IGNORED_KUBECTL, n)},
}

LOCK_FILES = {
    "projects": lambda n: files(
        {
            "p@@/package.json": PACKAGE_JSON,
            "p@@/package-lock.json": npm_lock(50),
            "p@@/Pulumi.yaml": "name: a\nruntime: nodejs\n",
            "p@@/index.ts": SOUND_PROGRAM,
        },
        n,
    ),
    "biglock": lambda n: {"package.json": PACKAGE_JSON, "package-lock.json": npm_lock(n * 10), "a.ts": SOUND_PROGRAM},
    "monorepo": lambda n: (
        {"package.json": PACKAGE_JSON, "package-lock.json": npm_lock(n * 10, members=n // 10)}
        | files({"p/m@@/package.json": MEMBER_JSON, "p/m@@/index.ts": SOUND_PROGRAM}, n // 10)
    ),
    "yarn_lock": lambda n: {
        "package.json": MEMBER_JSON,
        "yarn.lock": repeat('x@@@^1:\n  version "1.0.0"\n\n', n * 10)
        + '"@pulumi/kubernetes@^4":\n  version "4.17.1"\n',
        "a.ts": SOUND_PROGRAM,
    },
    "pnpm_lock": lambda n: {
        "package.json": MEMBER_JSON,
        "pnpm-lock.yaml": "lockfileVersion: '9.0'\nimporters:\n  .:\n    dependencies:\n"
        + "      '@pulumi/kubernetes':\n        specifier: ^4\n        version: 4.17.1\npackages:\n"
        + repeat("  x@@@1.0.0:\n    resolution: {integrity: y}\n", n * 10),
        "a.ts": SOUND_PROGRAM,
    },
    "uv_lock": lambda n: {
        "pyproject.toml": '[project]\nname = "a"\ndependencies = ["pulumi-kubernetes"]\n',
        "uv.lock": repeat('[[package]]\nname = "x@@"\nversion = "1.0.0"\n\n', n * 10)
        + '[[package]]\nname = "pulumi-kubernetes"\nversion = "4.17.1"\n',
        "a.py": PYTHON_IMPORT + PYTHON,
    },
}

POD = "new k8s.core.v1.Pod(name, {metadata: {name}, spec: {serviceAccountName: name}}, options)"
ACCOUNT = "new k8s.core.v1.ServiceAccount(name, {metadata: {name}}, options)"
FACTORIES = f"const pod = (name, options) => {POD};\nconst account = (name, options) => {ACCOUNT};\n"
SELECTED = """new k8s.core.v1.Service("s@@", {spec: {selector: {app: "shop@@-stroe"}}});
new k8s.core.v1.Pod("p@@", {metadata: {labels: {app: "shop@@-store"}}});
"""


def typescript_project(text):
    return {"Pulumi.yaml": "name: a\nruntime: nodejs\n", "index.ts": IMPORT + text}


def chain(count):
    steps = (
        f'const a{n + 1} = account("a{n}", {{dependsOn: [pod("a{n}", {{dependsOn: [a{n}]}})]}});\n'
        for n in range(count)
    )
    return typescript_project(FACTORIES + "const a0 = account('first');\n" + "".join(steps))


ORDERS = {
    "ts_chain_of_deadlocks": lambda n: chain(n // 2),
    "ts_wide_fan": lambda n: typescript_project(
        FACTORIES + "const first = account('first');\n" + repeat('pod("p@@", {dependsOn: [first]});\n', n)
    ),
    "ts_selectors_with_typos": lambda n: typescript_project(repeat(SELECTED, n // 2)),
}

SHAPES = MANIFESTS | PROGRAMS | PROJECTS | ORDERS | TERRAFORM | MIGRATIONS | SHARED_SECRETS | COMMANDS | LOCK_FILES

# The flags that `check` gets for a shape. `--diff` works out and proves every fix, and leaves the input as it is.
FLAGS = dict.fromkeys(MIGRATIONS, ("--diff", "--unsafe-fixes", "--min-severity", "hint"))
FLAGS |= dict.fromkeys(SHARED_SECRETS, ("--format", "json"))
for name in ("py_files_same_name", "py_files_imported"):
    SHAPES |= dict.fromkeys((f"{name}_json", f"{name}_diff"), SHAPES[name])
    FLAGS |= {f"{name}_json": ("--format", "json"), f"{name}_diff": ("--diff",)}

DATA_ROW = '{"id":12,"x":1.5,"tags":["a","b"]},\n'
PLAIN = "apiVersion: v1\nkind: ConfigMap\nmetadata:\n  name: c\ndata:\n  a: b\n"


def filled(text, mebibytes):
    return text * (mebibytes * 2**20 // len(text))


# Each of these shapes takes a size in MiB.
LARGE_FILES = {
    "JSON data with the word `timeouts`": lambda size: {
        "a.json": '{"timeouts":1,"d":[\n' + filled(DATA_ROW, size) + "1]}"
    },
    "JSON data with an annotation": lambda size: {
        "a.json": f'{{"annotations":{{"{FORCE}":true}},"d":[\n' + filled(DATA_ROW, size) + "1]}"
    },
    "a YAML `List` with one finding": lambda size: {
        "a.yaml": as_list(deployment("true"), 1) + filled("- " + indented(PLAIN, 2), size)
    },
    "YAML documents that all have an annotation": lambda size: {
        "a.yaml": filled(deployment() + "spec:\n" + repeat("  field@@: a\n", 20) + "---\n", size)
    },
    "a YAML `List` whose items all have one": lambda size: {
        "a.yaml": as_list("", 0)
        + filled("- " + indented(deployment() + "spec:\n" + repeat("  field@@: a\n", 20), 2), size)
    },
}
