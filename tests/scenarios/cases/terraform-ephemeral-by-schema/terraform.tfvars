token = "CANARY"
