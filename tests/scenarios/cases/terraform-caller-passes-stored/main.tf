variable "namespace" {}

resource "random_password" "app" {
  length  = 24
  special = false
}

module "store" {
  source    = "./store"
  namespace = var.namespace
  token     = random_password.app.result
}
