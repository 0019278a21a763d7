variable "namespace" {}

variable "host" {}

variable "token" {
  sensitive = true
}

resource "kubernetes_secret_v1" "app" {
  metadata {
    name      = "app"
    namespace = var.namespace
  }

  data = { host = var.host, token = var.token }
}
