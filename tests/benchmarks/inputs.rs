//! Builds the texts that are measured, each with a place in its middle to type at and to complete at.

pub struct Input {
    pub uri: String,
    pub language: &'static str,
    pub text: String,
}

impl Input {
    /// Returns the line and column just after the first `marker` in the second half.
    pub fn after(&self, marker: &str) -> (usize, usize) {
        let lines = self.text.lines().enumerate().skip(self.text.lines().count() / 2);
        lines.filter_map(|(line, text)| Some((line, text.find(marker)? + marker.len()))).next().unwrap()
    }
}

/// Returns a manifest with 20 lines for each Deployment.
pub fn manifest(deployments: usize) -> Input {
    let one = |n| {
        format!(
            "---
apiVersion: apps/v1
kind: Deployment
metadata:
  name: web-{n}
  annotations:
    pulumi.com/waitFor: \"jsonpath={{.status.updatedReplicas}}=2\"
spec:
  replicas: 2
  selector:
    matchLabels:
      app: web-{n}
  template:
    metadata:
      labels:
        app: web-{n}
    spec:
      containers:
        - name: web
          image: shop/web:1.{n}
"
        )
    };
    Input {
        uri: "untitled:manifest.yaml".into(),
        language: "yaml",
        text: (0..deployments).map(one).collect(),
    }
}

/// Returns a program with 20 lines for each Deployment.
pub fn program(deployments: usize) -> Input {
    let one = |n| {
        format!(
            "const labels{n} = {{ app: \"web-{n}\" }};
export const web{n} = new k8s.apps.v1.Deployment(\"web-{n}\", {{
  metadata: {{
    annotations: {{
      \"pulumi.com/waitFor\": \"jsonpath={{.status.updatedReplicas}}=2\",
    }},
  }},
  spec: {{
    replicas: 2,
    selector: {{ matchLabels: labels{n} }},
    template: {{
      metadata: {{ labels: labels{n} }},
      spec: {{
        containers: [
          {{ name: \"web\", image: \"shop/web:1.{n}\" }},
        ],
      }},
    }},
  }},
}});
"
        )
    };
    let text = format!(
        "import * as k8s from \"@pulumi/kubernetes\";\n{}",
        (0..deployments).map(one).collect::<String>()
    );
    Input { uri: "untitled:index.ts".into(), language: "typescript", text }
}
