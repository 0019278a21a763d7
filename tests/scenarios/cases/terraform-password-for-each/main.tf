variable "namespace" {}

resource "random_password" "app" {
  length  = 24
  special = false
}

resource "kubernetes_secret_v1" "app" {
  for_each = toset(["a"])

  metadata {
    name      = each.key
    namespace = var.namespace
  }

  data = { password = random_password.app.result }
}
