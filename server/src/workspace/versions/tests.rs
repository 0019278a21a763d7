use std::fs;

use super::*;
use crate::source::Sources;

type TestFiles<'a> = &'a [(&'a str, &'a str)];

const NOTHING: &str = "";
const PACKAGE_JSON: (&str, &str) = ("package.json", r#"{"dependencies": {"@pulumi/kubernetes": "^4.1.0"}}"#);
const NPM_LOCK: &str = r#"{"packages": {"": {"dependencies": {"a": "1"}},
    "node_modules/@pulumi/eks/node_modules/@pulumi/kubernetes": {"version": "4.9.0"},
    "node_modules/@pulumi/kubernetes": {"version": "4.17.1"},
    "apps/b/node_modules/@pulumi/kubernetes": {"version": "4.2.0"}}}"#;
const YARN_LOCK: &str = "# yarn lockfile v1\n\n\n\"@pulumi/kubernetes@4.9.0\":\n  version \"4.9.0\"\n\n\
    \"@pulumi/kubernetes@^4.0.0\", \"@pulumi/kubernetes@^4.1.0\":\n  version \"4.17.1\"\n";
const PNPM_LOCK: &str = "lockfileVersion: '9.0'\n\nimporters:\n\n  .: {}\n\n  apps/a:\n    dependencies:
      '@pulumi/kubernetes':\n        specifier: ^4.1.0\n        version: 4.17.1(typescript@5.0.0)
      left-pad:\n        specifier: ^1\n        version: 1.0.0\n\n  apps/b:\n    devDependencies:
      '@pulumi/kubernetes':\n        specifier: ^4.1.0\n        version: 4.2.0\n\npackages:\n  a@1: {}\n";
const PYPROJECT: (&str, &str) =
    ("pyproject.toml", "[project]\ndependencies = ['pulumi_kubernetes (>=4,<5)']");
const UV_LOCK: &str = "version = 1\n\n[[package]]\nname = \"pulumi-kubernetes\"\nversion = \"4.17.1\"\n\
    source = { registry = \"https://example.com/simple\" }\n";
const SDK: &str = "github.com/pulumi/pulumi-kubernetes/sdk";

fn pins_of(file: &str, tree: &[(&str, impl AsRef<[u8]>)]) -> PinnedVersions {
    let root = tempfile::tempdir().unwrap();
    for (name, contents) in tree {
        let path = root.path().join(name);
        fs::create_dir_all(path.parent().unwrap()).unwrap();
        fs::write(path, contents).unwrap();
    }
    let path = root.path().join(file);
    Versions::default().find(&Sources::default(), path.parent().unwrap(), Ecosystem::of_program(&path))
}

#[track_caller]
fn expect(file: &str, tree: TestFiles, expected: &str) {
    let pin = pins_of(file, tree).remove(&Package::PulumiKubernetes);
    let found = pin.map(|pin| format!("{} from {}", pin.written, pin.source));
    assert_eq!(found.unwrap_or_default(), expected, "{file} in {tree:#?}");
}

/// Each case is the text of `name`, and the version that comes from it.
#[track_caller]
fn expect_each(file: &str, name: &str, wrap: impl Fn(&str) -> String, cases: &[(&str, &str)]) {
    for (text, version) in cases {
        let expected = if version.is_empty() { String::new() } else { format!("{version} from {name}") };
        expect(file, &[(name, &wrap(text))], &expected);
    }
}

#[test]
fn node_locks_and_installs_beat_the_range() {
    for source in [
        ("package-lock.json", NPM_LOCK),
        ("npm-shrinkwrap.json", NPM_LOCK),
        ("package-lock.json", r#"{"dependencies": {"@pulumi/kubernetes": {"version": "4.17.1"}}}"#),
        ("yarn.lock", YARN_LOCK),
        (
            "yarn.lock",
            "__metadata:\n  version: 8\n\n\"@pulumi/kubernetes@npm:^4, @pulumi/kubernetes@npm:^4.1.0\":\n  version: 4.17.1\n",
        ),
        (
            "pnpm-lock.yaml",
            "dependencies:\n  '@pulumi/kubernetes':\n    specifier: ^4.1.0\n    version: 4.17.1\n",
        ),
        ("pnpm-lock.yaml", &PNPM_LOCK.replace("  .: {}", "").replace("apps/a", ".")),
        ("node_modules/@pulumi/kubernetes/package.json", r#"{"version": "v4.17.1"}"#),
    ] {
        expect("src/index.ts", &[PACKAGE_JSON, source], &format!("4.17.1 from {}", source.0));
    }
}

#[test]
fn package_json() {
    let wrap =
        |text: &str| format!(r#"{{"devDependencies": {{{}}}}}"#, text.replace("K8S", "@pulumi/kubernetes"));
    let cases = [
        (r#""K8S": "~4.17.0""#, "~4.17.0"),
        (r#""K8S": "4.17.0", "old": "npm:K8S@3.30.0""#, "3.30.0 or 4.17.0"),
        (r#""K8S": "latest""#, NOTHING),
        (r#""K8S": "*""#, NOTHING),
        (r#""K8S": "file:../sdk""#, NOTHING),
        (r#""K8S": "github:me/fork#v4.1.0""#, NOTHING),
        (r#""K8S": "4.1.0"}, "overrides": {"K8S": "4.20.0""#, NOTHING),
        (r#""K8Sx": "0.1.6""#, NOTHING),
    ];
    expect_each("index.js", "package.json", wrap, &cases);
}

#[test]
fn a_lock_counts_while_the_project_allows_its_version() {
    for (range, expected) in
        [("^4.20.0", "^4.20.0 from package.json"), ("latest", "4.17.1 from package-lock.json")]
    {
        let manifest = PACKAGE_JSON.1.replace("^4.1.0", range);
        expect("a.ts", &[("package.json", &manifest), ("package-lock.json", NPM_LOCK)], expected);
    }
    expect(
        "a.py",
        &[("requirements.txt", "pulumi-kubernetes>=4.20"), ("uv.lock", UV_LOCK)],
        ">=4.20 from requirements.txt",
    );
}

#[test]
fn locks_that_disagree_give_their_hull() {
    let yarn = YARN_LOCK.replace("4.17.1", "4.20.0");
    let tree = [PACKAGE_JSON, ("package-lock.json", NPM_LOCK), ("yarn.lock", &yarn)];
    expect("a.ts", &tree, "4.17.1 or 4.20.0 from package-lock.json and yarn.lock");
    let range = crate::model::VersionRange::parse("4.17.1 - 4.20.0");
    assert_eq!(Some(pins_of("a.ts", &tree)[&Package::PulumiKubernetes].range), range);
}

#[test]
fn a_workspace_member_gets_its_own_copy() {
    let npm = ("package.json", r#"{"workspaces": ["apps/*"]}"#);
    let pnpm = ("pnpm-workspace.yaml", "packages:\n  - ./apps/*\n");
    for (root, lock, of_b) in [
        (npm, ("package-lock.json", NPM_LOCK), "4.2.0"),
        (npm, ("yarn.lock", YARN_LOCK), "4.17.1"),
        (pnpm, ("pnpm-lock.yaml", PNPM_LOCK), "4.2.0"),
    ] {
        let members = ["apps/a/package.json", "apps/b/package.json", "other/package.json"];
        let mut tree = vec![root, lock, ("apps/c/package.json", "{}")];
        tree.extend(members.map(|name| (name, PACKAGE_JSON.1)));
        expect("apps/a/a.ts", &tree, &format!("4.17.1 from ../../{}", lock.0));
        expect("apps/b/a.ts", &tree, &format!("{of_b} from ../../{}", lock.0));
        expect("apps/c/a.ts", &tree, NOTHING);
        expect("a.ts", &tree, NOTHING);
        expect("other/a.ts", &tree, "^4.1.0 from package.json");
    }
}

#[test]
fn nothing_is_borrowed_from_another_project() {
    let python = ("app/Pulumi.yaml", "runtime: python");
    expect("app/a.ts", &[PACKAGE_JSON, ("app/package.json", "{}")], NOTHING);
    expect("app/a.ts", &[PACKAGE_JSON, ("app/.git", "")], NOTHING);
    expect("a.py", &[PACKAGE_JSON], NOTHING);
    expect("app/a.py", &[("requirements.txt", "pulumi-kubernetes==4.1.0"), python], NOTHING);
    expect("app/a.py", &[PYPROJECT, python], ">=4,<5 from ../pyproject.toml");
}

#[test]
fn only_a_setup_script_that_builds_a_package_ends_the_search() {
    let pinned = ("requirements.txt", "pulumi-kubernetes==4.1.0");
    expect("app/a.py", &[pinned, ("app/setup.py", "def setup(): pass")], "4.1.0 from requirements.txt");
    expect("app/a.py", &[pinned, ("app/setup.py", "from setuptools import setup")], NOTHING);
}

#[test]
fn a_manifest_follows_its_pulumi_project() {
    let requirements = ("requirements.txt", "pulumi-kubernetes==4.2.0");
    for (project, expected) in [
        (("README.md", ""), NOTHING),
        (("Pulumi.yaml", "runtime: nodejs"), "^4.1.0 from package.json"),
        (("Pulumi.yml", "# A project\n---\nruntime:\n  name: python"), "4.2.0 from requirements.txt"),
        (("Pulumi.yaml", "runtime: python\nmain: infra/"), "4.3.0 from infra/requirements.txt"),
        (("Pulumi.yaml", "runtime: yaml"), NOTHING),
        (("Pulumi.yaml", ""), NOTHING),
    ] {
        let other = ("infra/requirements.txt", "pulumi-kubernetes==4.3.0");
        expect("k8s/job.yaml", &[PACKAGE_JSON, requirements, other, project], expected);
    }
}

#[test]
fn pulumi_yaml() {
    let cases = [
        ("packages: {kubernetes: 4.17.1}", "4.17.1"),
        ("packages: {kubernetes: kubernetes@v4.17.1}", "4.17.1"),
        ("packages: {kubernetes: {source: kubernetes, version: 4.17.1}}", "4.17.1"),
        ("packages: {kubernetes: {source: terraform-provider, version: 0.8.1}}", NOTHING),
        ("plugins: {providers: [{name: kubernetes, path: bin, version: 4.17.1}]}", "4.17.1"),
        ("plugins: {providers: [{name: kubernetes, path: bin}]}", NOTHING),
    ];
    expect_each("Main.yaml", "Pulumi.yaml", |text| format!("runtime: yaml\n{text}"), &cases);
}

#[test]
fn python_requirements() {
    let cases = [
        ("Pulumi_Kubernetes[a,b] == 4.17.1  # why", "4.17.1"),
        ("pulumi.kubernetes==4.17.1 \\\n  --hash=sha256:00", "4.17.1"),
        (
            "pulumi-kubernetes==4.2.0; python_version<'3.9'\npulumi-kubernetes~=4.17; os_name=='a'",
            "4.2.0 or ~=4.17",
        ),
        ("-r requirements.txt\npulumi-kubernetes>=4.0.0,<5.0.0", ">=4.0.0,<5.0.0"),
        ("pulumi-kubernetes", NOTHING),
        ("pulumi-kubernetes @ git+https://example.com/a@v4.1.0", NOTHING),
        ("# pulumi-kubernetes==4.1.0\npulumi-kubernetes-cert-manager==0.2.0", NOTHING),
    ];
    expect_each("a.py", "requirements.txt", str::to_owned, &cases);
    expect(
        "a.py",
        &[("requirements.txt", "-r b.txt"), ("b.txt", "pulumi-kubernetes==4.1.0")],
        "4.1.0 from b.txt",
    );
    let cases = [
        ("[tool.poetry.dependencies]\npulumi-kubernetes = '^4.1'", "^4.1"),
        (
            "[tool.poetry.group.a.dependencies]\npulumi_kubernetes = [{version = '4.1.0'}, {version = '4.2.0'}]",
            "4.1.0 or 4.2.0",
        ),
        ("[tool.poetry.dependencies]\npulumi-kubernetes = {git = 'a'}", NOTHING),
        ("[dependency-groups]\ninfra = ['pulumi-kubernetes<4']", "<4"),
    ];
    expect_each("a.py", "pyproject.toml", str::to_owned, &cases);
}

#[test]
fn python_locks_and_installs_beat_the_range() {
    let poetry = "[[package]]\nname = \"pulumi_kubernetes\"\nversion = \"4.17.1\"\n\n[package.dependencies]\na = \"*\"\n";
    for (source, expected) in [
        (("uv.lock", UV_LOCK), "4.17.1 from uv.lock"),
        (("uv.lock", &UV_LOCK.replace("registry", "git")), NOTHING),
        (("poetry.lock", poetry), "4.17.1 from poetry.lock"),
        (("poetry.lock", &format!("{poetry}[package.source]\ntype = \"git\"\n")), NOTHING),
        (
            ("venv/lib/python3.12/site-packages/pulumi_kubernetes-4.2.0.dist-info/RECORD", ""),
            "4.2.0 from venv",
        ),
        ((".venv/Lib/site-packages/pulumi_kubernetes-4.2.0.dist-info/RECORD", ""), "4.2.0 from .venv"),
    ] {
        expect("a.py", &[PYPROJECT, source], expected);
    }
}

#[test]
fn a_uv_workspace_shares_its_lock_with_members_that_ask() {
    let tree = [
        ("pyproject.toml", "[tool.uv.workspace]\nmembers = ['apps/*']\nexclude = ['apps/b']"),
        ("uv.lock", UV_LOCK),
        ("apps/a/pyproject.toml", PYPROJECT.1),
        ("apps/b/pyproject.toml", PYPROJECT.1),
        ("apps/c/pyproject.toml", ""),
    ];
    expect("apps/a/a.py", &tree, "4.17.1 from ../../uv.lock");
    expect("apps/b/a.py", &tree, ">=4,<5 from pyproject.toml");
    expect("apps/c/a.py", &tree, NOTHING);
}

#[test]
fn go_modules() {
    let cases = [
        ("require SDK/v4 v4.17.1", "4.17.1"),
        ("require (\n\tSDK/v3 v3.30.0 // indirect\n\tSDK/v4 v4.17.1\n)\nexclude SDK/v4 v4.20.0", "4.17.1"),
        ("require (\n\tSDK/v3 v3.30.0\n\tSDK/v4 v4.17.1\n)", "3.30.0 or 4.17.1"),
        ("require SDK/v4 v4.17.1\nreplace (\n\tSDK/v4 => SDK/v4 v4.2.0\n)", "4.2.0"),
        ("require SDK/v4 v4.17.1\nreplace SDK/v4 v4.1.0 => ../sdk", "4.17.1"),
        ("require SDK/v4 v4.17.1\nreplace SDK/v4 => ../sdk", NOTHING),
        ("require SDK/v4 v4.0.0-20240101000000-abcdefabcdef", NOTHING),
    ];
    expect_each("cmd/main.go", "go.mod", |text| text.replace("SDK", SDK), &cases);
    let [old, new] = ["4.1.0", "4.20.0"].map(|version| format!("require {SDK}/v4 v{version}"));
    let tree =
        [("go.work", "use (\n./a\n./b\n)"), ("a/go.mod", &old), ("b/go.mod", &new), ("c/go.mod", &old)];
    expect("a/main.go", &tree, "4.20.0 from ../b/go.mod");
    expect("c/main.go", &tree, "4.1.0 from go.mod");
}

#[test]
fn dotnet_projects() {
    let wrap = |text: &str| {
        format!("<Project>{}</Project>", text.replace("REF", "PackageReference Include='Pulumi.Kubernetes'"))
    };
    let cases = [
        ("<REF Version='4.*'/><!-- <REF Version='3.*'/> -->", "4.*"),
        ("<REF><Version>[4.1,4.18)</Version></PackageReference>", "[4.1,4.18)"),
        ("<PropertyGroup><V>4.17.1</V></PropertyGroup><REF Version='$(V)'/>", "4.17.1"),
        ("<PropertyGroup><V>$(V)</V></PropertyGroup><REF Version='$(V)'/>", NOTHING),
        ("<REF Version='$(Elsewhere)'/>", NOTHING),
        (&"<a>".repeat(100_000), NOTHING),
    ];
    expect_each("src/Program.cs", "App.csproj", wrap, &cases);
    let central = wrap("<PackageVersion Include='pulumi.kubernetes' Version='4.2.0'/>");
    for (item, expected) in [
        ("<REF/>", "4.2.0 from ../Directory.Packages.props"),
        ("<REF VersionOverride='4.3.0'/>", "4.3.0 from A.csproj"),
        ("", NOTHING),
    ] {
        expect("a/A.cs", &[("Directory.Packages.props", &central), ("a/A.csproj", &wrap(item))], expected);
    }
}

#[test]
fn maven_projects() {
    let wrap = |text: &str| {
        let text = text
            .replace("<SDK>", "<dependency><groupId>com.pulumi</groupId><artifactId>kubernetes</artifactId>");
        format!(
            "<project xmlns='http://maven.apache.org/POM/4.0.0'>{}</project>",
            text.replace("</SDK>", "</dependency>")
        )
    };
    let cases = [
        ("<SDK><version>(,5.0]</version></SDK>", "(,5.0]"),
        ("<properties><k.v>4.17.1</k.v></properties><SDK><version>${k.v}</version></SDK>", "4.17.1"),
        ("<SDK><version>${k.v}</version></SDK>", NOTHING),
    ];
    expect_each("src/main/java/App.java", "pom.xml", wrap, &cases);
    let parent = wrap(
        "<artifactId>p</artifactId><dependencyManagement><SDK><version>4.2.0</version></SDK></dependencyManagement>",
    );
    for (name, expected) in [("p", "4.2.0 from ../pom.xml"), ("other", NOTHING)] {
        let child = wrap(&format!("<parent><artifactId>{name}</artifactId></parent><SDK></SDK>"));
        expect("a/App.java", &[("pom.xml", &parent), ("a/pom.xml", &child)], expected);
    }
}

#[test]
fn gradle_scripts() {
    let cases = [
        ("implementation 'com.pulumi:kubernetes:4.+' // 'com.pulumi:kubernetes:3.0.0'", "4.+"),
        ("api group: 'com.pulumi', name: 'kubernetes', version: '4.17.1'", "4.17.1"),
        ("val v = \"4.17.1\"\nimplementation(\"com.pulumi:kubernetes:${v}\")", "4.17.1"),
        ("implementation(\"com.pulumi:kubernetes:$v\")", NOTHING),
        ("implementation 'com.pulumi:kubernetes:4.1' + rest", NOTHING),
    ];
    for name in gradle::SCRIPTS {
        expect_each("App.java", name, str::to_owned, &cases);
    }
    let tree = [("build.gradle", "api \"com.pulumi:kubernetes:$v\""), ("gradle.properties", "v=4.2.0")];
    expect("App.java", &tree, "4.2.0 from gradle.properties");
}

#[test]
fn each_provider_is_told_from_its_namesakes() {
    let text = "pulumi-awsx==2.0.0\npulumi-aws==6.0.0\npulumi-azure-native==3.0.0\npulumi-azure==5.0.0\npulumi-gcp==7.0.0";
    let found: Vec<_> =
        pins_of("a.py", &[("requirements.txt", text)]).into_values().map(|pin| pin.written).collect();
    assert_eq!(found, ["6.0.0", "7.0.0", "5.0.0"]);
}

#[test]
fn a_lock_is_read_however_it_is_saved_and_a_broken_one_is_passed_over() {
    let pnpm = PNPM_LOCK.replace("  .: {}", "").replace("apps/a", ".");
    for (file, project, name, text) in [
        ("a.ts", PACKAGE_JSON, "package-lock.json", NPM_LOCK),
        ("a.ts", PACKAGE_JSON, "yarn.lock", YARN_LOCK),
        ("a.ts", PACKAGE_JSON, "pnpm-lock.yaml", &pnpm),
        ("a.py", PYPROJECT, "uv.lock", UV_LOCK),
    ] {
        let pin = |bytes: &[u8]| {
            pins_of(file, &[(project.0, project.1.as_bytes()), (name, bytes)])[&Package::PulumiKubernetes]
                .clone()
        };
        let windows = format!("\u{feff}{}", text.replace('\n', "\r\n"));
        for bytes in [windows.encode_utf16().flat_map(u16::to_le_bytes).collect(), windows.into_bytes()] {
            assert_eq!(pin(&bytes).written, "4.17.1", "{name}");
        }
        let up_to_the_version = text.split_inclusive('\n').position(|line| line.contains("4.17.1")).unwrap();
        if !name.ends_with(".json") {
            let unended = text.lines().take(up_to_the_version + 1).collect::<Vec<_>>().join("\n");
            assert_eq!(pin(unended.as_bytes()).written, "4.17.1", "{unended}");
        }
        for end in 0..text.len() {
            let found = pin(&text.as_bytes()[..end]);
            assert!(
                found.written == "4.17.1" || found.source == project.0,
                "{found:?} from {}",
                &text[..end]
            );
        }
    }
}

#[test]
fn bun_gives_a_member_its_own_copy() {
    let lock = r#"{
  "lockfileVersion": 1,
  "workspaces": {
    "": {
      "name": "root",
    },
    "apps/a": {
      "name": "a",
    },
    "apps/b": {
      "name": "@team/b",
    },
  },
  "packages": {
    "@pulumi/eks": ["@pulumi/eks@2.0.0", "", { "dependencies": { "@pulumi/kubernetes": "4.9.0" } }, "sha512-"],

    "@pulumi/kubernetes": ["@pulumi/kubernetes@4.17.1", "", {}, "sha512-"],

    "@pulumi/eks/@pulumi/kubernetes": ["@pulumi/kubernetes@4.9.0", "", {}, "sha512-"],

    "@team/b/@pulumi/kubernetes": ["@pulumi/kubernetes@4.2.0", "", {}, "sha512-"],
  }
}
"#;
    expect("index.ts", &[PACKAGE_JSON, ("bun.lock", lock)], "4.17.1 from bun.lock");
    let workspace = [
        ("package.json", r#"{"workspaces": ["apps/*"]}"#),
        ("bun.lock", lock),
        ("apps/a/package.json", PACKAGE_JSON.1),
        ("apps/b/package.json", PACKAGE_JSON.1),
    ];
    expect("apps/a/index.ts", &workspace, "4.17.1 from ../../bun.lock");
    expect("apps/b/index.ts", &workspace, "4.2.0 from ../../bun.lock");
}

#[test]
fn pipenv_locks_and_declares() {
    let lock = r#"{"_meta": {"pipfile-spec": 6}, "default": {"pulumi-kubernetes": {"version": "==4.17.1"}}, "develop": {}}"#;
    let fork = lock.replace(r#"{"version""#, r#"{"git": "https://example.com/fork", "version""#);
    for (declared, lock, expected) in [
        ("pulumi_kubernetes = '*'", lock, "4.17.1 from Pipfile.lock"),
        ("pulumi-kubernetes = {version = '>=4.18'}", lock, ">=4.18 from Pipfile"),
        ("pulumi-kubernetes = '==4.2.0'", "", "4.2.0 from Pipfile"),
        ("pulumi-kubernetes = {git = 'https://example.com/fork'}", &fork, NOTHING),
    ] {
        expect(
            "__main__.py",
            &[("Pipfile", &format!("[packages]\n{declared}\n")), ("Pipfile.lock", lock)],
            expected,
        );
    }
}

#[test]
fn a_nuget_lock_settles_a_floating_version() {
    let lock = r#"{"version": 1, "dependencies": {"net8.0": {"Pulumi.Kubernetes": {"type": "Direct", "resolved": "4.17.1"}}}}"#;
    for (declared, expected) in
        [("4.*", "4.17.1 from packages.lock.json"), ("4.20.0", "4.20.0 from a.csproj")]
    {
        let project = format!(
            r#"<Project><ItemGroup><PackageReference Include="Pulumi.Kubernetes" Version="{declared}"/></ItemGroup></Project>"#
        );
        expect("Program.cs", &[("a.csproj", &project), ("packages.lock.json", lock)], expected);
    }
}

#[test]
fn a_gradle_catalog_counts_where_the_script_uses_it() {
    let found = "4.17.1 from ../gradle/libs.versions.toml";
    for (library, used, expected) in [
        ("'com.pulumi:kubernetes:4.17.1'", "libs.pulumi.k8s", found),
        ("{ module = 'com.pulumi:kubernetes', version.ref = 'k8s' }", "libs.pulumi.k8s", found),
        ("{ group = 'com.pulumi', name = 'kubernetes', version = '4.17.1' }", "libs.bundles.cloud", found),
        (
            "{ module = 'com.pulumi:kubernetes', version = { strictly = '4.17.1' } }",
            "libs.pulumi.k8s.get()",
            found,
        ),
        ("{ module = 'com.pulumi:kubernetes', version = { prefer = '4.17.1' } }", "libs.pulumi.k8s", NOTHING),
        ("{ module = 'com.pulumi:kubernetes' }", "libs.pulumi.k8s", NOTHING),
        ("'com.pulumi:kubernetes-cert-manager:4.17.1'", "libs.pulumi.k8s", NOTHING),
        ("'com.pulumi:kubernetes:4.17.1'", "libs.pulumi.k8s.extra", NOTHING),
        ("'com.pulumi:kubernetes:4.17.1'", "/* libs.pulumi.k8s */ libs.other", NOTHING),
    ] {
        let catalog = format!(
            "[versions]\nk8s = '4.17.1'\n[libraries]\npulumi-k8s = {library}\n[bundles]\ncloud = ['pulumi_k8s']\n"
        );
        let script = format!("dependencies {{ implementation({used}) }}");
        expect(
            "app/App.java",
            &[("gradle/libs.versions.toml", &catalog), ("app/build.gradle.kts", &script)],
            expected,
        );
    }
}

#[test]
fn the_members_of_a_workspace_share_one_reading_of_its_files() {
    let root = tempfile::tempdir().unwrap();
    let shared = [("package.json", r#"{"workspaces": ["apps/*"]}"#), ("package-lock.json", NPM_LOCK)];
    let members = [("apps/a", "4.17.1"), ("apps/b", "4.2.0")];
    for (member, _) in members {
        fs::create_dir_all(root.path().join(member)).unwrap();
        fs::write(root.path().join(member).join(PACKAGE_JSON.0), PACKAGE_JSON.1).unwrap();
    }
    for (name, text) in shared {
        fs::write(root.path().join(name), text).unwrap();
    }
    let (versions, sources) = (Versions::default(), Sources::default());
    for (member, version) in members {
        let pins = versions.find(&sources, &root.path().join(member), Some(Ecosystem::Node));
        assert_eq!(pins[&Package::PulumiKubernetes].written, version);
        // A second reading would find nothing.
        for (name, _) in shared {
            fs::write(root.path().join(name), "").unwrap();
        }
    }
}

#[test]
fn only_a_direct_dependency_counts_in_each_layout_of_pnpm() {
    let elsewhere = "packages:\n  /a@1.0.0:\n    dependencies:\n      '@pulumi/kubernetes': 4.9.0\n";
    for own in [
        "specifiers:\n  '@pulumi/kubernetes': ^4.1.0\ndependencies:\n  '@pulumi/kubernetes': 4.17.1_a@1.0.0\n",
        "importers:\n  .:\n    dependencies:\n      \"@pulumi/kubernetes\":\n        version: '4.17.1'\n",
        "importers:\n  .: {}\n---\nimporters:\n  .:\n    dependencies:\n      '@pulumi/kubernetes': 4.17.1\n",
    ] {
        let lock = format!("{own}{elsewhere}");
        expect("index.ts", &[PACKAGE_JSON, ("pnpm-lock.yaml", &lock)], "4.17.1 from pnpm-lock.yaml");
    }
}

#[test]
fn the_layout_of_a_lock_does_not_matter() {
    let bun = r#"/* A */ {"packages":{"@pulumi/kubernetes":[
        "@pulumi/kubernetes@4.17.1",],},} // B"#;
    let pnpm = "importers:\n    .: # A\n        dependencies: {'@pulumi/kubernetes': {specifier: ^4.1.0,
            version: 4.17.1}}\n        other: [a, {b: [c]}]\n";
    let yarn_1 = "a@1:\n    version \"1.0.0\"\n# A\n\"@pulumi/kubernetes@^4.1.0\": \n    dependencies:
        version \"2.0.0\"\n\n    version \"4.17.1\"\n";
    let yarn_2 = "__metadata: {version: 8}\n? '@pulumi/kubernetes@npm:^4.1.0'\n: version: 4.17.1 # A\n";
    for lock in [("bun.lock", bun), ("pnpm-lock.yaml", pnpm), ("yarn.lock", yarn_1), ("yarn.lock", yarn_2)] {
        expect("a.ts", &[PACKAGE_JSON, lock], &format!("4.17.1 from {}", lock.0));
    }
    for text in [
        "[[ package ]] # A\n  version='4.17.1'\n  name='pulumi-kubernetes'\n  wheels = [\n]",
        "package = [{ name = 'a' }, { name = 'pulumi-kubernetes', version = '4.17.1' }]",
    ] {
        expect("a.py", &[PYPROJECT, ("uv.lock", text)], "4.17.1 from uv.lock");
    }
    let script = "api group: 'com.pulumi',\n    name: 'kubernetes',\n    version: '4.17.1'";
    expect("App.java", &[("build.gradle", script)], "4.17.1 from build.gradle");
    expect("a.go", &[("go.mod", &format!("module a\rrequire {SDK}/v4 v4.17.1\r"))], "4.17.1 from go.mod");
}

#[test]
fn a_deeply_nested_lock_is_passed_over() {
    let deep = format!("{{\"packages\": {{\"pulumi\": {}", "[".repeat(100_000));
    for name in ["bun.lock", "pnpm-lock.yaml"] {
        expect("a.ts", &[PACKAGE_JSON, (name, &deep)], "^4.1.0 from package.json");
    }
}
