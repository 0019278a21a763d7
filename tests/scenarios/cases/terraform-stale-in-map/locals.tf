locals {
  revision = 1
}
