terraform {
  required_version = ">= 1.11"
}

resource "random_password" "orders" {
  length = 32
}

resource "aws_db_instance" "orders" {
  engine            = "postgres"
  instance_class    = "db.t4g.medium"
  allocated_storage = 100
  username          = "orders"
  password_wo       = random_password.orders.result

  timeouts {
    create = "90 min"
  }
}

resource "kubernetes_manifest" "orders_tls" {
  manifest = {
    apiVersion = "cert-manager.io/v1"
    kind       = "Certificate"
    metadata   = { name = "orders", namespace = "default" }
    spec       = { secretName = "orders-tls", dnsNames = ["orders.example.com"], issuerRef = { name = "internal" } }
  }

  wait {
    condition {
      type   = "Ready"
      status = true
    }
  }
}
