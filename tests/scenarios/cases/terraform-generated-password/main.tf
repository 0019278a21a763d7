locals {
  databases = 1
}

resource "random_password" "db" {
  length  = 24
  special = false
}

resource "aws_secretsmanager_secret_version" "db" {
  secret_id     = "first"
  secret_string = jsonencode({ username = "app", password = random_password.db.result })
}

resource "aws_db_instance" "db" {
  count               = local.databases
  identifier          = "app-${count.index}"
  engine              = "postgres"
  instance_class      = "db.t4g.micro"
  allocated_storage   = 20
  skip_final_snapshot = true
  username            = "app"
  password            = random_password.db.result
}
