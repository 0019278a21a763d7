variable "namespace" {}

variable "token" {
  sensitive = true
}

resource "helm_release" "app" {
  name          = "app"
  namespace     = var.namespace
  chart         = "./chart"
  set           = [{ name = "colour", value = "blue" }]
  set_sensitive = [{ name = "token", value = var.token }]
}
