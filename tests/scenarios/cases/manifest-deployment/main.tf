variable "namespace" {
  type = string
}

resource "kubernetes_manifest" "web" {
  manifest = {
    apiVersion = "apps/v1"
    kind       = "Deployment"
    # The provider fails an update that the controller annotates, unless the annotations change too.
    metadata = { name = "web", namespace = var.namespace, annotations = { image = "slow:1" } }
    spec = {
      selector = { matchLabels = { app = "web" } }
      template = {
        metadata = { labels = { app = "web" } }
        spec     = { containers = [{ name = "web", image = "slow:1" }] }
      }
    }
  }

  wait {
    condition {
      type   = "Ready"
      status = "True"
    }
  }

  timeouts {
    create = "40s"
    update = "40s"
  }
}
