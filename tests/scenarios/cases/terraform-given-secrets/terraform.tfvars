token = "CANARY-old"
