resource "aws_secretsmanager_secret_version" "made" {
  secret_id                = "made"
  secret_string_wo         = "CANARY"
  secret_string_wo_version = 1
}

data "aws_secretsmanager_secret_version" "made" {
  secret_id = aws_secretsmanager_secret_version.made.secret_id
}

resource "aws_secretsmanager_secret_version" "copy" {
  secret_id     = "copy"
  secret_string = data.aws_secretsmanager_secret_version.made.secret_string
}
