"""Builds deployments of any size whose objects relate: long chains, wide fans, overlays and many small ones."""

from shapes import files, repeat

CONFIG_MAP = "---\napiVersion: v1\nkind: ConfigMap\nmetadata:\n  name: c@@\n  namespace: shop\n"
POD = """spec:
  selector: {matchLabels: {app: web@@}}
  template:
    metadata:
      labels: {app: web@@}
    spec:
      serviceAccountName: web@@
      containers:
        - name: web
          image: shop/web:1
          ports: [{name: http, containerPort: 80}]
          envFrom: [{configMapRef: {name: c@@}}]
"""
WORKLOAD = "---\napiVersion: apps/v1\nkind: Deployment\nmetadata:\n  name: web@@\n  namespace: shop\n" + POD
ACCOUNT = "---\napiVersion: v1\nkind: ServiceAccount\nmetadata:\n  name: web@@\n  namespace: shop\n"
SERVICE = """---
apiVersion: v1
kind: Service
metadata:
  name: web@@
  namespace: shop
spec:
  selector: {app: web@@}
  ports: [{port: 80, targetPort: http}]
"""
APP = {"config.yaml": CONFIG_MAP, "account.yaml": ACCOUNT, "web.yaml": WORKLOAD, "service.yaml": SERVICE}
FLUX = """---
apiVersion: kustomize.toolkit.fluxcd.io/v1
kind: Kustomization
metadata: {name: k@+, namespace: flux-system}
spec:
  path: ./apps/a@@
  wait: true
  sourceRef: {kind: GitRepository, name: flux-system}
  dependsOn: [{name: EARLIER}]
"""
FLUX_ROOT = """apiVersion: kustomize.toolkit.fluxcd.io/v1
kind: Kustomization
metadata: {name: k0, namespace: flux-system}
spec:
  path: ./cluster
  sourceRef: {kind: GitRepository, name: flux-system}
"""
APPLICATION = """apiVersion: argoproj.io/v1alpha1
kind: Application
metadata: {name: a@@}
spec:
  source: {repoURL: "https://example.com/shop.git", path: apps/a@@}
  destination: {namespace: shop}
"""
CHART = "apiVersion: v2\nname: shop\nversion: 1.0.0\n"
TERRAFORM = """resource "kubernetes_pod_v1" "p@+" {
  metadata { name = "p@@" }
  spec { service_account_name = "a@@" }
  depends_on = [EARLIER]
}
resource "kubernetes_service_account_v1" "a@+" {
  metadata { name = "a@@" }
  depends_on = [kubernetes_pod_v1.p@+]
}
"""
COMPOSITION = """apiVersion: apiextensions.crossplane.io/v1
kind: Composition
spec:
  compositeTypeRef: {apiVersion: ex.io/v1, kind: XShop}
  mode: Pipeline
  pipeline:
  - step: resources
    functionRef: {name: function-patch-and-transform}
    input:
      apiVersion: pt.fn.crossplane.io/v1beta1
      kind: Resources
      resources:
"""
COMPOSED = """      - name: r@+
        base: {apiVersion: ex.io/v1, kind: Part}
        patches:
        - {type: FromCompositeFieldPath, fromFieldPath: status.r@@, toFieldPath: spec.id, policy: {fromFieldPath: Required}}
        - {type: ToCompositeFieldPath, fromFieldPath: status.id, toFieldPath: status.r@+}
"""


def annotated(text, annotations):
    return text.replace("  namespace: shop\n", f"  namespace: shop\n  annotations: {{{annotations}}}\n")


def trees(count):
    """Returns Kustomize trees of four related objects each."""
    tree = APP | {"kustomization.yaml": f"resources: [{', '.join(APP)}]\n"}
    return files({f"apps/a@@/{name}": text for name, text in tree.items()}, count)


def flux(count, earlier):
    return trees(count) | {"cluster/all.yaml": FLUX_ROOT + repeat(FLUX.replace("EARLIER", earlier), count)}


def waves(count):
    wave = 'argocd.argoproj.io/sync-wave: "{}"'.format
    objects = annotated(WORKLOAD, wave("@@")) + annotated(CONFIG_MAP, wave("@+"))
    return files({"a.yaml": APPLICATION}, 1) | {"apps/a0/all.yaml": repeat(objects, count // 2)}


def hooks(count):
    job = WORKLOAD.replace("apps/v1\nkind: Deployment", "batch/v1\nkind: Job")
    hook = annotated(job, 'helm.sh/hook: pre-install, helm.sh/hook-weight: "@@"')
    return {"Chart.yaml": CHART, "templates/all.yaml": repeat(hook + CONFIG_MAP, count // 2)}


DEPLOYMENTS = {
    "flux_chain": lambda n: flux(n // 5, "k@@"),
    "flux_wide_fan": lambda n: flux(n // 5, "k0"),
    "argo_chain_of_waves": waves,
    "helm_chain_of_hooks": hooks,
    "tf_chain_of_deadlocks": lambda n: {
        "a.tf": repeat(TERRAFORM.replace("EARLIER", "kubernetes_service_account_v1.a@@"), n // 2)
    },
    "tf_wide_fan": lambda n: {"a.tf": repeat(TERRAFORM.replace("EARLIER", "kubernetes_service_account_v1.a1"), n // 2)},
    "composition_chain": lambda n: {"a.yaml": COMPOSITION + repeat(COMPOSED, n)},
    "kustomize_chain": lambda n: (
        files({"k@@/a.yaml": CONFIG_MAP}, n)
        | {f"k{level}/kustomization.yaml": f"resources: [a.yaml, ../k{level + 1}]\n" for level in range(n)}
    ),
    "overlays_of_one_base": lambda n: (
        trees(1) | files({"overlays/o@@/kustomization.yaml": "namespace: o@@\nresources: [../../apps/a0]\n"}, n)
    ),
    "many_small_trees": lambda n: trees(n // 5),
    "many_small_applications": lambda n: trees(n // 5) | files({"argo/a@@.yaml": APPLICATION}, n // 5),
    "many_small_charts": lambda n: files(
        {"c@@/Chart.yaml": CHART} | {f"c@@/templates/{name}": text for name, text in APP.items()}, n // 5
    ),
}
