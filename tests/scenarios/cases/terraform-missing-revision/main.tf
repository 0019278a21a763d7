variable "namespace" {}

variable "token" {
  ephemeral = true
}

resource "kubernetes_secret_v1" "app" {
  metadata {
    name      = "app"
    namespace = var.namespace
  }

  data_wo = { token = var.token }
}
