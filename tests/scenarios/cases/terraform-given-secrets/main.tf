variable "token" {
  sensitive = true
}

data "aws_secretsmanager_secret_version" "given" {
  secret_id = "given"
}

resource "aws_secretsmanager_secret_version" "token" {
  secret_id     = "token"
  secret_string = var.token
}

resource "aws_secretsmanager_secret_version" "copy" {
  secret_id     = "copy"
  secret_string = var.token
}

resource "aws_secretsmanager_secret_version" "literal" {
  secret_id     = "literal"
  secret_string = "CANARY-literal"
}

resource "aws_secretsmanager_secret_version" "read" {
  secret_id     = "read"
  secret_string = data.aws_secretsmanager_secret_version.given.secret_string
}
