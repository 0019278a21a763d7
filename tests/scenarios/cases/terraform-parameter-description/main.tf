resource "aws_ssm_parameter" "token" {
  name        = "token"
  description = "Before"
  type        = "SecureString"
  value       = "CANARY"
}
