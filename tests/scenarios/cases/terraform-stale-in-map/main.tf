variable "namespace" {}

variable "token" {
  ephemeral = true
}

resource "kubernetes_secret_v1" "app" {
  metadata {
    name      = "app"
    namespace = var.namespace
  }

  data_wo          = { token = "old-${var.token}" }
  data_wo_revision = local.revision
}

resource "helm_release" "app" {
  name            = "app"
  namespace       = var.namespace
  chart           = "./chart"
  set_wo          = [{ name = "token", value = "old-${var.token}" }]
  set_wo_revision = 1
}
